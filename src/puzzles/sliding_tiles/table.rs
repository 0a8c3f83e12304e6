//! The tiles as a table, typed or from a spreadsheet.

use itertools::{Itertools, iproduct};

use super::{SlidingTiles, validate_tiles};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};
use crate::puzzles::common::grid::{is_header, is_sequence, pass_over_others, rows};
use crate::puzzles::common::table::Row;
use crate::show::words::escaped;

pub(super) const FORMAT: Format<SlidingTiles> =
    Format::new("sliding-tiles", &["tiles"], |_| false, read).written_by(write);

/// A mark for the gap, or an empty cell, is 0.
fn tile(cell: &str) -> Option<usize> {
    let is_gap = cell.chars().all(|mark| "._-*".contains(mark)) || cell.eq_ignore_ascii_case("x");
    if is_gap { Some(0) } else { cell.parse().ok() }
}

/// The tiles of `rows`, from the column `first` on.
fn tiles(source: &Source<'_>, rows: &[Row<'_>], first: usize) -> Result<Vec<Vec<usize>>> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let numbers = |row: &Row<'_>| {
        row.check_quotes(source)?;
        let cells = row.cells.iter().take(width).skip(first);
        Error::gather(cells.map(|cell| {
            tile(cell)
                .ok_or_else(|| source.error(cell, format!("`{:.20}` is no tile", escaped(cell))))
        }))
    };
    let tiles: Vec<Vec<usize>> = Error::gather(rows.iter().map(numbers))?;
    let placed = |error: Error| {
        let place = error
            .place()
            .field
            .as_ref()
            .and_then(|own| own.split(['[', ']']).nth(1)?.parse::<usize>().ok());
        source.error(
            place.map_or(source.text(), |own| rows[own].text),
            error.cause(),
        )
    };
    validate_tiles(&tiles, "tiles").map_err(|error| error.map_each(&placed))?;
    pass_over_others(source, &rows.iter().map(|own| own.text).collect_vec()).map(|()| tiles)
}

/// A header and a column of row numbers are left out only if the table cannot be read with them, as
/// each tile must be there just once.
fn read(source: &mut Source<'_>) -> Result<SlidingTiles> {
    let is_title = |row: &Row<'_>| {
        row.filled().filter(|own| tile(own).is_some()).count() * 2 <= row.filled().count()
    };
    let rows = rows(source.text())
        .filter(|own| own.width() > 0)
        .skip_while(is_title)
        .collect_vec();
    let margin = rows
        .iter()
        .map(|own| own.cells.iter().take_while(|cell| cell.is_empty()).count())
        .min()
        .unwrap_or(0);
    let has_labels = |rows: &[Row<'_>]| is_sequence(rows.iter().map(|own| &*own.cells[margin]));
    let bodies = [
        Some(&rows[..]),
        rows.split_first()
            .filter(|own| is_header(own.0))
            .map(|own| own.1),
    ];
    let ways = iproduct!(bodies.into_iter().flatten(), [false, true])
        .filter(|&(body, is_labelled)| !is_labelled || has_labels(body));
    let readings =
        ways.map(|(body, is_labelled)| tiles(source, body, margin + usize::from(is_labelled)));
    let tiles = readings
        .find_or_first(Result::is_ok)
        .unwrap_or(Ok(Vec::new()))?;
    Ok(SlidingTiles {
        tiles,
        target: None,
    })
}

fn write(puzzle: &SlidingTiles, left_out: &mut Vec<&'static str>) -> Result<String> {
    left_out.extend(puzzle.target.as_ref().map(|_| "target"));
    Ok(puzzle
        .tiles
        .iter()
        .map(|row| format!("{}\n", row.iter().format(" ")))
        .collect())
}
