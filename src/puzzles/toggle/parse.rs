//! The `toggle` text format: the start, as rows of digits or of `x` and `-`.

use itertools::Itertools;

use super::Toggle;
use super::fields::Board;
use crate::error::Result;
use crate::model::board_cells;
use crate::puzzle::{Format, Source};
use crate::puzzles::common::grid::{self, Rectangle};
use crate::puzzles::common::table::sample;

pub(super) const FORMAT: Format<Toggle> =
    Format::new("toggle", &["toggle"], fits, read).in_parts(boards);

/// The digit that a mark stands for.
fn digit(mark: char) -> Option<char> {
    match mark {
        'x' | 'X' => Some('1'),
        '-' | '.' | '–' => Some('0'),
        _ => mark.is_ascii_digit().then_some(mark),
    }
}

fn is_light(mark: char) -> bool {
    matches!(digit(mark), Some('0' | '1'))
}

/// Lights in one notation, of which some are on.
fn fits(text: &str) -> bool {
    let first = boards(sample(text)).first().copied().unwrap_or_default();
    let rows = Rectangle::new(first, &is_light).rows().collect_vec();
    let marks = || {
        rows.iter()
            .flat_map(|row| row.filled())
            .flat_map(str::chars)
    };
    let is_only = |notation: &str| marks().all(|mark| notation.contains(mark));
    (is_only("01") || is_only("xX-.–")) && marks().any(|mark| digit(mark) == Some('1'))
}

/// A title or a blank line parts two boards, unless every row has a blank line after it.
fn boards(text: &str) -> Vec<&str> {
    // Each run of rows with what is above it: its first row, its last, and how many are cells.
    let mut runs: Vec<(&str, &str, usize)> = Vec::new();
    let (mut is_parted, mut is_titled) = (false, false);
    for row in grid::rows(text) {
        let is_title = grid::is_title(&row, &|mark| digit(mark).is_some());
        match runs.last_mut() {
            _ if row.width() == 0 => is_parted = true,
            Some((_, last, rows)) if *rows == 0 || !(is_parted || is_title) => {
                (*last, *rows, is_parted) = (row.text, *rows + usize::from(!is_title), false);
            }
            last => {
                is_titled |= is_title && last.is_some();
                runs.push((row.text, row.text, usize::from(!is_title)));
                is_parted = false;
            }
        }
    }
    if !is_titled && runs.iter().all(|&(.., rows)| rows <= 1) {
        return vec![text];
    }
    runs.into_iter()
        .map(|(first, last, _)| grid::spanning(text, first, last))
        .collect()
}

fn read(source: &mut Source<'_>) -> Result<Toggle> {
    let mut rows: Vec<String> = Vec::new();
    Rectangle::new(source.text(), &is_light).read(source, "0 or 1", |row| {
        let row = String::from_iter(row.chars().filter_map(digit));
        board_cells(rows.len() as u64 + 1, row.len() as u64)?;
        rows.push(row);
        Ok(())
    })?;
    let board = Toggle::plain(rows.len() as u64, rows[0].len() as u64);
    Ok(Toggle {
        start: Some(Board::Rows(rows)),
        ..board
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(text: &str) -> Vec<String> {
        let start = |board| match read(&mut Source::new(board, 1)).unwrap().start {
            Some(Board::Rows(rows)) => rows.join("/"),
            other => panic!("{other:?}"),
        };
        boards(text).into_iter().map(start).collect()
    }

    #[test]
    fn lights_are_digits_or_crosses() {
        for text in ["101\n000", "x-x\n---", "X . X\n. . .", "101\n\n000\n\n"] {
            assert!(fits(text), "{text}");
            assert_eq!(starts(text), ["101/000"]);
        }
    }

    #[test]
    fn blank_lines_and_titles_part_boards() {
        for text in [
            "01\n11\n\n10\n00",
            "Level 1\n\n01\n11\nLevel 2\n10\n00",
            "0,1\n1,1\n,\n# next\n1,0\n0,0",
        ] {
            assert_eq!(starts(text), ["01/11", "10/00"]);
        }
    }

    #[test]
    fn what_is_no_sign_of_lights_does_not_fit() {
        for text in ["012", "#...\n", "....\n....", ".1..\n1..."] {
            assert!(!fits(text), "{text}");
        }
    }
}
