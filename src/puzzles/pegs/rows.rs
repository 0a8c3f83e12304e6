//! A board as its rows: drawn closely, drawn with a space between holes, or from a spreadsheet.

use itertools::Itertools;

use super::{HOLE, PEG, Pegs};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};
use crate::puzzles::common::scene::marks;
use crate::puzzles::common::table::{SEPARATORS, Table};
use crate::show::words::escaped;

pub(super) const FORMAT: Format<Pegs> =
    Format::new("pegs", &["pegs"], |_| false, read).written_by(write);

/// What a typed character stands for.
fn mark(typed: char) -> Option<char> {
    match typed {
        'o' | 'O' => Some(PEG),
        '.' => Some(HOLE),
        '#' => Some('#'),
        ' ' | '\u{a0}' => Some(' '),
        _ => None,
    }
}

/// A row, perhaps with a slip in it.
fn is_row(line: &str) -> bool {
    let typed = line
        .chars()
        .filter(|own| !own.is_whitespace() && !SEPARATORS.contains(own) && *own != '"');
    let (good, bad): (Vec<char>, Vec<char>) = typed.partition(|&own| mark(own).is_some());
    good.iter().any(|&own| own != '#') && good.len() > bad.len()
}

fn read(source: &mut Source<'_>) -> Result<Pegs> {
    let lines = source.text().lines().collect_vec();
    let Some((first, last)) = lines
        .iter()
        .positions(|own| is_row(own))
        .minmax()
        .into_option()
    else {
        return Err(source.error(source.text(), "there is no row of pegs `o` and holes `.`"));
    };
    let (rows, others) = (
        &lines[first..=last],
        lines[..first].iter().chain(&lines[last + 1..]),
    );
    source.pass_over(
        &mut others
            .copied()
            .filter(|own| own.contains(char::is_alphanumeric)),
        &mut rows.iter().copied(),
    )?;
    let is_word = |line: &str| {
        line.chars()
            .filter(|own| own.is_alphabetic())
            .unique()
            .count()
            > 1
    };
    let touching = [first.wrapping_sub(1), last + 1]
        .into_iter()
        .filter_map(|own| lines.get(own));
    if let Some(other) = touching.copied().find(|own| {
        !is_word(own) && own.contains(|own: char| mark(own).is_none() && !SEPARATORS.contains(&own))
    }) {
        return Err(source.error(
            other,
            "this line looks like a row of the board, whose cells are `o`, `.`, `#` or a space",
        ));
    }
    if let Some(blank) = rows.iter().find(|own| own.trim().is_empty()) {
        return Err(source
            .error(blank, "a board has no blank line in it")
            .with_help("write `#` for a row that has no holes"));
    }
    let is_table = rows.iter().all(|own| own.trim().contains(SEPARATORS));
    let cell = |text: &str| match text
        .chars()
        .exactly_one()
        .ok()
        .or(text.is_empty().then_some(' '))
        .and_then(mark)
    {
        Some(own) => Ok(own),
        None => Err(source.error(
            text,
            format!(
                "a cell is `o`, `.`, `#` or a space, and not `{:.20}`",
                escaped(text)
            ),
        )),
    };
    let row = |line: &&str| match Table::new(line).rows().next().filter(|_| is_table) {
        Some(row) => Error::gather(row.cells.iter().map(|own| cell(own))),
        None => Error::gather(line.trim_end().matches(|_| true).map(cell)),
    };
    let mut board = Error::gather(rows.iter().map(|line| row(line).map(String::from_iter)))?;
    let columns = Vec::from_iter(
        marks(&board)
            .filter(|own| own.1 != ' ')
            .map(|own| own.0[1] as usize),
    );
    let margin = columns.iter().copied().min().unwrap_or(0);
    let are_apart = !board.iter().any(|own| {
        own.chars()
            .tuple_windows()
            .any(|(a, b)| a != ' ' && b != ' ')
    });
    if are_apart && columns.iter().any(|own| (own - margin) % 2 == 1) {
        return Err(source
            .error(rows[0], "the holes of these rows do not line up in columns")
            .with_help("only boards of squares are supported"));
    }
    for row in &mut board {
        *row = row
            .replace('#', " ")
            .trim_end()
            .chars()
            .skip(margin)
            .step_by(1 + usize::from(are_apart))
            .collect();
    }
    Ok(Pegs { board, end: None })
}

fn write(puzzle: &Pegs, left_out: &mut Vec<&'static str>) -> Result<String> {
    left_out.extend(puzzle.end.map(|_| "end"));
    Ok(puzzle
        .board
        .iter()
        .map(|row| format!("{}\n", if row.trim().is_empty() { "#" } else { row }))
        .collect())
}
