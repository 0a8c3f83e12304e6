//! Finds the grids in a text: squares of cells among titles, rules, labels and empty margins.

use itertools::{Itertools, iproduct};

use super::{is_blank, marks};
use crate::puzzles::common::grid::{self, is_header, is_sequence};
use crate::puzzles::common::table::{Cell, Row};

/// Where empty cells leave the side in doubt, the earliest is taken.
const SIDES_BY_USE: [usize; 22] = [
    9, 16, 25, 6, 4, 12, 8, 10, 5, 7, 15, 20, 14, 18, 24, 21, 22, 11, 13, 17, 19, 23,
];
/// No grid takes more lines, with a blank one after each row.
const MOST_LINES: usize = 60;

/// Whether a row is words, and no row of a large grid, which has letters too.
pub(super) fn is_title(row: &Row<'_>) -> bool {
    let letters = || {
        row.text
            .chars()
            .filter(|&mark| mark.is_alphabetic() && !matches!(mark, 'x' | 'X'))
    };
    let is_large_row = || {
        let cells = marks(&row.cells).len();
        let is_digit =
            |letter: char| letter.is_ascii() && usize::from(letter as u8 & 31) <= cells + 1;
        (10..=26).contains(&cells)
            && (letters().all_unique() || row.text.contains(['.', '0']))
            && letters().all(is_digit)
            && letters().map(char::is_lowercase).all_equal()
    };
    let is_mark = |mark: char| mark.is_ascii_digit() || is_blank(mark.encode_utf8(&mut [0; 4]));
    let is_word = |word: &str| {
        word.chars()
            .filter(|&mark| mark.is_alphabetic() && !is_mark(mark))
            .count()
            > 2
    };
    (grid::is_title(row, &is_mark) || row.filled().skip(1).any(is_word)) && !is_large_row()
}

/// A line may give the side, or the sides of a box, which no row is short enough to be.
fn is_size(row: &Row<'_>) -> bool {
    let is_side = |size: &str| size.len() <= 2 && size.parse::<u8>().is_ok_and(|size| size > 1);
    row.cells.len() <= 2 && row.width() > 0 && row.filled().all(is_side)
}

/// The rows of a text, without the rules that are drawn between them, or the state of a game that
/// a `.sdk` file goes on with.
pub(super) fn rows(text: &str) -> Vec<Row<'_>> {
    let mut rows = grid::rows(text.split("\n[State]").next().unwrap_or(text)).collect_vec();
    if let Some(first) = rows
        .iter()
        .position(|row| row.width() > 0)
        .filter(|&first| is_size(&rows[first]))
    {
        rows.remove(first);
    }
    // Where a dash is a blank, as many dashes as a row has cells are a row.
    let is_dashed = |row: &&Row<'_>| {
        row.text.contains('-') && row.text.contains(char::is_numeric) && !is_title(row)
    };
    let dashed_width = rows
        .iter()
        .find(is_dashed)
        .map(|row| marks(&row.cells).len());
    rows.retain(|row| {
        let is_drawn = ["--", "- +", "==", "─", "━", "═"]
            .iter()
            .any(|rule| row.text.contains(rule));
        let is_blanks = || !row.text.contains('+') && dashed_width == Some(marks(&row.cells).len());
        !is_drawn || row.text.contains(char::is_alphanumeric) || is_blanks()
    });
    rows
}

/// The ways to take the places of a line that belong to a grid: all, those from the first that is
/// used to the last, or, if blanks are written out, just those that are used.
fn choices(is_used: &[bool], has_written_blanks: bool) -> Vec<Vec<usize>> {
    let used = is_used.iter().positions(|&is_used| is_used).collect_vec();
    let span = used
        .first()
        .zip(used.last())
        .map(|(&first, &last)| (first..=last).collect());
    match has_written_blanks {
        true => vec![used],
        false => [(0..is_used.len()).collect()]
            .into_iter()
            .chain(span)
            .collect(),
    }
}

/// The cells of the square of `side` that `rows` make, once `skipped` cells are taken off each.
fn framed<'a>(rows: &[&Row<'a>], skipped: usize, side: usize) -> Option<Vec<Cell<'a>>> {
    let lines = rows
        .iter()
        .map(|row| marks(row.cells.get(skipped..).unwrap_or_default()))
        .collect_vec();
    let is_filled =
        |line: &[Cell<'_>], at: usize| line.get(at).is_some_and(|cell| !cell.is_empty());
    let width = lines.iter().map(Vec::len).max()?;
    let used_columns = (0..width)
        .map(|at| lines.iter().any(|line| is_filled(line, at)))
        .collect_vec();
    let used_rows = lines
        .iter()
        .map(|line| (0..width).any(|at| is_filled(line, at)))
        .collect_vec();
    let is_used = |at: &usize| used_columns[*at];
    let is_full = |line: &Vec<Cell<'_>>| {
        (0..width)
            .filter(is_used)
            .map(|at| is_filled(line, at))
            .all_equal()
    };
    let has_written_blanks = lines.iter().all(is_full)
        && lines
            .iter()
            .flatten()
            .any(|cell| !cell.is_empty() && is_blank(cell));
    let fitting = |used: &[bool]| {
        choices(used, has_written_blanks)
            .into_iter()
            .find(|places| places.len() == side)
    };
    let (down, across) = (fitting(&used_rows)?, fitting(&used_columns)?);
    iproduct!(down, &across)
        .map(|(row, &column)| lines[row].get(column).cloned())
        .collect()
}

/// The cells of the grid that is all of `rows`, if they make one.
pub(super) fn square<'a>(rows: &[Row<'a>]) -> Option<Vec<Cell<'a>>> {
    let rows = rows
        .iter()
        .filter(|row| !row.cells.is_empty() && !is_title(row))
        .collect_vec();
    let first = rows.iter().position(|row| row.width() > 0).unwrap_or(0);
    let header = rows
        .get(first)
        .filter(|row| is_header(row) || is_sequence(marks(&row.cells).iter().map(|cell| &**cell)));
    // The rows, and the cells before each, that are left with no labels and with them.
    let mut framings = vec![(&rows[..], 0)];
    for rows in [Some(&rows[..]), header.map(|_| &rows[first + 1..])]
        .into_iter()
        .flatten()
    {
        let filled = || rows.iter().filter(|row| row.width() > 0);
        let label = filled()
            .filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty()))
            .all_equal_value();
        let is_labelled =
            |&at: &usize| filled().count() >= 4 && is_sequence(filled().map(|row| &*row.cells[at]));
        framings.extend(label.ok().filter(is_labelled).map(|at| (rows, at + 1)));
    }
    let below = header.map(|_| &rows[first + 1..]);
    match (below, framings.last()) {
        // With both, the first box would have two ones, so they are no clues.
        (Some(below), Some(&(rows, 1..)))
            if rows.len() == below.len() && header.is_some_and(|row| row.filled().count() >= 4) =>
        {
            framings.drain(..framings.len() - 1);
        }
        _ => framings.extend(below.map(|below| (below, 0))),
    }
    let mut all = iproduct!(SIDES_BY_USE, framings.iter().rev())
        .filter(|(side, (rows, _))| rows.len() >= *side);
    all.find_map(|(side, &(rows, skipped))| framed(rows, skipped, side))
}

/// The text of each grid. Rows that make none are a part too, for the reader to refuse.
pub(super) fn grids(text: &str) -> Vec<&str> {
    let rows = rows(text);
    let sections = rows
        .split(is_title)
        .filter(|rows| rows.iter().any(|row| row.width() > 0));
    let whole = |rows: &[Row<'_>]| grid::spanning(text, rows[0].text, rows[rows.len() - 1].text);
    sections.flat_map(split).map(whole).collect()
}

/// Cuts at blank lines where that leaves a grid, and else into runs of as many rows as columns.
fn split<'r, 'a>(mut rest: &'r [Row<'a>]) -> Vec<&'r [Row<'a>]> {
    let mut parts = Vec::new();
    while let Some(first) = rest.iter().position(|row| row.width() > 0) {
        let ends_block = |&end: &usize| rest.get(end).is_none_or(|row| row.width() == 0);
        let ends = (first + 1..=rest.len().min(first + MOST_LINES)).filter(ends_block);
        let is_grid = |&(start, end): &(usize, usize)| square(&rest[start..end]).is_some();
        let whole = Some((0, rest.len())).filter(|_| rest.len() <= MOST_LINES);
        let found = whole
            .into_iter()
            .chain(iproduct!(ends, [0, first]).map(|(end, start)| (start, end)))
            .find(is_grid);
        if let Some((start, end)) = found {
            parts.push(&rest[start..end]);
            rest = &rest[end..];
            continue;
        }
        rest = &rest[first..];
        let (length, side) = (
            rest.iter().take_while(|row| row.width() > 0).count(),
            marks(&rest[0].cells).len(),
        );
        let is_stack = side >= 4 && length.is_multiple_of(side);
        // The bands of a faulty grid stay together, so that its fault can be named.
        let length = if 2 * length > side || side < 4 && rest.len() > MOST_LINES {
            length
        } else {
            rest.len()
        };
        parts.extend(rest[..length].chunks(if is_stack { side } else { length }));
        rest = &rest[length..];
    }
    parts
}
