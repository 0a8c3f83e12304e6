//! Sudokus of a line each, alone or among other columns.

use itertools::Itertools;

use super::{is_blank, marks, square};
use crate::error::Result;
use crate::puzzle::Source;
use crate::puzzles::common::grid;
use crate::puzzles::common::table::{Cell, Row, Table, sample};

/// The side of the grid that has about so many cells.
fn side_near(cells: usize) -> usize {
    (cells + cells.isqrt()).isqrt()
}

/// Whether `word` is nearly all cells of a grid of about its length.
fn is_like_puzzle(word: &str) -> bool {
    let side = side_near(word.len());
    let is_cell = |mark: &str| match mark.as_bytes() {
        [digit @ b'1'..=b'9'] => usize::from(digit - b'0') <= side,
        [letter] if letter.is_ascii_alphabetic() && side >= 10 => usize::from(letter & 31) <= side,
        _ => is_blank(mark),
    };
    let strays = word.matches(|_| true).filter(|mark| !is_cell(mark)).count();
    // A row of a large grid is no longer than this, and has a line to itself.
    (side == 4 && strays == 0 || (6..=25).contains(&side) && strays <= 2)
        && word.len().abs_diff(side * side) <= side
}

fn blanks(word: &str) -> usize {
    word.matches(|_| true).filter(|mark| is_blank(mark)).count()
}

/// The words of a row that may be its puzzle or its answer.
fn candidates<'r>(row: &'r Row<'_>) -> Vec<&'r str> {
    let words = row
        .filled()
        .flat_map(|cell| cell.split([' ', '\t']))
        .filter(|word| word.len() >= 12);
    words
        .filter(|word| is_like_puzzle(word))
        .max_set_by_key(|word| side_near(word.len()))
}

/// The cells of the puzzle in `row`. Beside its answer, it is the one with blanks.
pub(super) fn cells<'r>(row: &'r Row<'_>, source: &Source<'_>) -> Result<Vec<Cell<'r>>> {
    let words = candidates(row);
    // An answer in `0` to `F` has a zero for each row.
    let mut open = words
        .iter()
        .filter(|word| blanks(word) > side_near(word.len()))
        .unique();
    if let Some(second) = open.nth(1) {
        return Err(source.error(second, "this line has a second puzzle"));
    }
    // Where only an answer can be read, its puzzle is the one to be refused.
    let is_like = |word: &&str| {
        words
            .first()
            .is_some_and(|full| 4 * word.len() >= 3 * full.len() && word.len() <= 2 * full.len())
    };
    let is_mangled = |word: &&str| {
        word.contains("E+") || is_like(word) && !word.bytes().all(|mark| mark.is_ascii_hexdigit())
    };
    // Blanks typed as spaces have parted a column into words.
    let unread = row
        .filled()
        .chain(row.text.split([',', ';', '\t']))
        .filter(|word| !words.iter().any(|read| word.contains(read)))
        .find(is_mangled);
    if let Some(word) = unread
        .filter(|_| words.iter().all(|word| blanks(word) <= word.len() / 16) && !words.is_empty())
    {
        let error = source.error(
            word,
            "this column is no puzzle that can be read, and the other is a full grid",
        );
        return Err(error
            .with_help("a blank is `.` or `0`, and a spreadsheet must keep the column as text"));
    }
    let own = marks(&row.cells);
    // Its rows may have spaces between them.
    let is_spaced = words
        .first()
        .is_none_or(|word| word.len() <= 25 && [256, 625].contains(&own.len()));
    Ok(
        match words.into_iter().rev().max_by_key(|word| blanks(word)) {
            Some(word) if !is_spaced => word.matches(|_| true).map(Cell::from).collect(),
            _ => own,
        },
    )
}

fn is_whole(row: &Row<'_>) -> bool {
    candidates(row).iter().any(|word| word.len() > 30)
        || [36, 81, 256, 625].contains(&marks(&row.cells).len())
}

pub(super) fn is_title(row: &Row<'_>) -> bool {
    square::is_title(row) && candidates(row).is_empty() && !is_whole(row) || grid::is_header(row)
}

/// Whether the lines are puzzles, and not the rows of one.
pub(super) fn is_collection(text: &str) -> bool {
    let rows = grid::rows(sample(text)).filter(|row| row.width() > 0 && !is_title(row));
    let rows = rows.take(17).collect_vec();
    let small = |row: &Row<'_>| {
        let own = candidates(row)
            .first()
            .map_or_else(|| marks(&row.cells).concat(), |&word| word.into());
        Some(own).filter(|own| own.len() == 16 && is_like_puzzle(own))
    };
    // Sixteen lines of sixteen cells are one grid, if its columns allow that.
    let clashes = |lines: &[String], at: usize| {
        !lines
            .iter()
            .map(|line| &line[at..=at])
            .filter(|mark| !is_blank(mark))
            .all_unique()
    };
    let are_small = |lines: Vec<String>| lines.len() != 16 || (0..16).any(|at| clashes(&lines, at));
    let is_ruled = |row: &Row<'_>| {
        !row.text
            .contains(|mark: char| mark.is_alphanumeric() || mark == '.')
    };
    rows.iter()
        .take(3)
        .any(|row| !is_ruled(row) && is_whole(row))
        || rows
            .iter()
            .map(small)
            .collect::<Option<_>>()
            .is_some_and(are_small)
}

/// The text of each puzzle.
pub(super) fn lines(text: &str) -> Vec<&str> {
    let is_puzzle = |line: &&str| {
        // Most lines are spared being read twice.
        let cells = line
            .bytes()
            .filter(|mark| matches!(mark, b'.' | b'0'..=b'9'))
            .count();
        let is_plain = cells >= 81 && !line.contains([',', ';', '\t', '#']);
        is_plain
            || grid::rows(line)
                .next()
                .is_some_and(|row| row.width() > 0 && !is_title(&row))
    };
    match text.contains('"') {
        true => Table::new(text)
            .rows()
            .map(|row| row.text)
            .filter(is_puzzle)
            .collect(),
        false => text.lines().filter(is_puzzle).collect(),
    }
}
