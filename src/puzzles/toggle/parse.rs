//! The `toggle` text format: the start, as rows of digits or of `x` and `-`.

use itertools::Itertools;

use super::Toggle;
use super::fields::{Board, HOLE, Pattern, states_in_words};
use crate::error::Result;
use crate::model::board_cells;
use crate::puzzle::{Format, Source};
use crate::puzzles::common::grid::{self, Rectangle};
use crate::puzzles::common::table::sample;

pub(super) const FORMAT: Format<Toggle> = Format::new("toggle", &["toggle"], fits, read)
    .in_parts(boards)
    .written_by(write);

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
    let board = Rectangle::new(first, &is_light);
    let rows = board.rows().collect_vec();
    let marks = || {
        rows.iter()
            .flat_map(|row| row.filled())
            .flat_map(str::chars)
    };
    let is_only = |notation: &str| marks().all(|mark| notation.contains(mark));
    let has = |wanted: char| marks().any(|mark| digit(mark) == Some(wanted));
    // Under titles, nothing but ones is as likely a list of clues.
    (has('0') || !text.contains(char::is_alphabetic))
        && (rows.len() > 1 || !text.trim().contains('\n') && !text.contains('['))
        && (is_only("01") || is_only("xX-.–"))
        && has('1')
}

fn is_rule(line: &str) -> bool {
    line.trim().len() > 2 && line.trim().chars().all(|mark| "-=".contains(mark))
}

/// A title, a rule or a blank line parts two boards, unless every row has a blank line after it.
fn boards(text: &str) -> Vec<&str> {
    // Each run of rows with what is above it: its first row, its last, and how many are cells.
    let mut runs: Vec<(&str, &str, usize)> = Vec::new();
    let (mut is_parted, mut is_titled) = (false, false);
    // Among digits, dashes are a rule, and a comment between two rows names the next board.
    let has_digits = grid::rows(sample(text)).any(|row| {
        row.filled()
            .flat_map(str::chars)
            .all(|mark| mark.is_ascii_digit())
            && row.width() > 0
    });
    let mut end = 0;
    for row in grid::rows(text) {
        let start = row.text.as_ptr().addr() - text.as_ptr().addr();
        let is_named = text[end..start].lines().any(|comment| {
            comment.contains(char::is_numeric) && comment.contains(char::is_alphabetic)
        });
        is_parted |= is_named && runs.last().is_some_and(|run| run.2 > 1);
        end = start + row.text.len();
        let is_rule = has_digits && is_rule(row.text);
        let is_title = grid::is_title(&row, &|mark| digit(mark).is_some());
        match runs.last_mut() {
            _ if row.width() == 0 || is_rule => is_parted = true,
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
    let (mut rows, mut notation) = (Vec::<String>::new(), None);
    let is_numeric = |row: &str| row.contains(char::is_numeric);
    // Whether `0 1 2` numbers the columns depends on the states.
    let states = source
        .setting("states")
        .and_then(|states| states.parse::<f64>().ok())
        .map_or(2, |states| (states as u8).clamp(2, 9));
    let is_state = |mark| digit(mark).is_some_and(|digit| digit < char::from(b'0' + states));
    Rectangle::new(source.text(), &is_state).read(source, &states_in_words(states), |row| {
        if *notation.get_or_insert(is_numeric(&row)) != is_numeric(&row) && !row.contains('.') {
            return Err(source.error(
                source.text(),
                "some rows are digits, and others are `x`, `-` or `.`",
            ));
        }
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

/// The format has no target, so it writes the start from which the same presses reach all zeros.
fn write(puzzle: &Toggle, left_out: &mut Vec<&'static str>) -> Result<String> {
    let is_plus = matches!(&puzzle.pattern, Pattern::Named(name) if name == "plus");
    let others = [
        ("pattern", !is_plus),
        ("wrap", puzzle.wrap),
        ("holes", !puzzle.holes.is_empty()),
        ("states", puzzle.states > 2),
    ];
    left_out.extend(
        others
            .into_iter()
            .filter(|field| field.1)
            .map(|field| field.0),
    );
    let digit = |(start, target)| match start {
        HOLE => '0',
        _ => char::from(b'0' + (start + puzzle.states - target) % puzzle.states),
    };
    let digits = puzzle
        .start_cells()
        .into_iter()
        .zip(puzzle.target_cells())
        .map(digit);
    Ok(digits
        .chunks(puzzle.width())
        .into_iter()
        .flat_map(|row| row.chain(['\n']))
        .collect())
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
            "# level 1\n01\n11\n# level 2\n10\n00",
            "01\n11\n---\n10\n00",
        ] {
            assert_eq!(starts(text), ["01/11", "10/00"]);
        }
    }

    #[test]
    fn what_is_no_sign_of_lights_does_not_fit() {
        for text in [
            "012",
            "#...\n",
            "....\n....",
            ".1..\n1...",
            "ROWS\n[1 1]\n[1 1]",
        ] {
            assert!(!fits(text), "{text}");
        }
    }
}
