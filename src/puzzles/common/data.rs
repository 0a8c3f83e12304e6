//! A table as the `data` of a model.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::grid::is_header;
use super::table::{Row, Table};
use crate::error::Result;
use crate::puzzle::Source;
use crate::show::words::escaped;

fn is_numeric(cell: &str) -> bool {
    cell.contains(|mark: char| mark.is_ascii_digit())
        && !cell.contains(|mark: char| mark.is_alphabetic() && !"eE".contains(mark))
}

/// A list of rows or, for a single column, of its cells. A cell is a whole number or a name. A first
/// row of names above a column of numbers is a header.
pub fn read_table(source: &Source<'_>) -> Result<Value> {
    let rows = Table::new(source.text())
        .rows()
        .filter(|row| row.width() > 0);
    let (comments, kept): (Vec<_>, Vec<_>) = rows.partition(|row| row.is_comment);
    source.pass_over(
        &mut comments.iter().map(|row| row.text),
        &mut kept.iter().map(|row| row.text),
    )?;
    let has_header = kept.split_first().is_some_and(|(first, others)| {
        let is_numbers = |col: usize| {
            !others.is_empty()
                && others
                    .iter()
                    .all(|row| row.cells.get(col).is_some_and(|cell| is_numeric(cell)))
        };
        !first.filled().any(is_numeric) && (0..first.width()).any(is_numbers)
            || first.cells[0].is_empty() && is_header(first)
    });
    let cells = |row: &Row<'_>| {
        row.check_quotes(source)?;
        let is_typed = row.cells.len() == 1
            && row
                .text
                .split_whitespace()
                .all(|word| word.parse::<i64>().is_ok());
        let words = if is_typed {
            Vec::from_iter(row.text.split_whitespace())
        } else {
            row.cells[..row.width()]
                .iter()
                .map(|cell| &**cell)
                .collect()
        };
        let value = |cell: &str| {
            let whole = cell
                .split_once(['.', ','])
                .filter(|own| matches!(own.1, "0" | "00"))
                .map_or(cell, |own| own.0);
            match whole.replace('−', "-").parse::<i64>() {
                Ok(number) => Ok(Value::from(number)),
                Err(_) if cell.is_empty() => {
                    Err(source.error(row.text, "this row has an empty cell"))
                }
                Err(_) if is_numeric(cell) => Err(source.error(
                    row.text,
                    format!("`{}` is no whole number that fits 64 bits", escaped(cell)),
                )),
                Err(_) => Ok(cell.into()),
            }
        };
        words.into_iter().map(value).collect::<Result<Vec<_>>>()
    };
    let rows = kept[usize::from(has_header)..]
        .iter()
        .map(cells)
        .collect::<Result<Vec<_>>>()?;
    // A single mark among numbers is usual in a grid, but a word there is a slip or a missing value.
    let cells = || {
        rows.iter()
            .zip(&kept[usize::from(has_header)..])
            .flat_map(|(cells, row)| {
                cells
                    .iter()
                    .enumerate()
                    .map(move |(col, cell)| (row, col, cell))
            })
    };
    let numeric: FxHashSet<usize> = cells()
        .filter(|own| own.2.is_number())
        .map(|own| own.1)
        .collect();
    for (row, _, cell) in cells().filter(|own| numeric.contains(&own.1)) {
        if let Some(word) = cell.as_str().filter(|word| word.chars().count() > 1) {
            return Err(source.error(
                row.text,
                format!("`{}` stands in a column of numbers", escaped(word)),
            ));
        }
    }
    match rows.iter().map(Vec::len).max() {
        None => Err(source.error(source.text(), "the table has no rows")),
        Some(1) => Ok(rows.concat().into()),
        _ => Ok(rows.into()),
    }
}
