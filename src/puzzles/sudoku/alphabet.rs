//! The marks that the digits of a large grid are written in.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::puzzles::common::table::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Alphabet {
    /// `1` to `9` and then letters: `1` to `G` for 16 × 16.
    #[default]
    FromOne,
    /// `0` to `F` for 16 × 16.
    FromZero,
    /// `A` to `P` for 16 × 16.
    Letters,
}

pub(super) fn is_blank(mark: &str) -> bool {
    matches!(
        mark,
        "" | "." | ".." | "0" | "00" | "__" | "--" | "_" | "*" | "-" | "x" | "X"
    )
}

/// What a mark is worth as a number, in which `A` is 10.
fn value(mark: &str) -> Option<u8> {
    u8::from_str_radix(mark, if mark.len() == 1 { 36 } else { 10 }).ok()
}

impl Alphabet {
    pub fn is_usual(&self) -> bool {
        *self == Alphabet::FromOne
    }

    /// The alphabet that the marks of a whole grid are in.
    pub fn of(marks: &[Cell<'_>]) -> Self {
        let side = marks.len().isqrt();
        let clues = || marks.iter().filter(|mark| !is_blank(mark));
        let values = || clues().filter_map(|mark| value(mark)).map(usize::from);
        let is_lettered = clues().all(|mark| !mark.contains(char::is_numeric));
        // Zeros that stood for blanks would have to hide every one of the highest digit, and more.
        let zeros = marks.iter().filter(|&mark| mark == "0").count();
        let lines = |line: fn(usize, usize) -> usize| {
            marks
                .iter()
                .positions(|mark| mark == "0")
                .map(|cell| line(cell, side))
                .all_unique()
        };
        let has_blanks = marks.iter().any(|mark| mark != "0" && is_blank(mark));
        let are_apart = lines(|cell, side| cell / side) && lines(|cell, side| cell % side);
        match side {
            ..10 => Alphabet::FromOne,
            _ if is_lettered && values().any(|value| value > side) => Alphabet::Letters,
            _ if (has_blanks || are_apart)
                && (1..=side).contains(&zeros)
                && !values().any(|value| value == side) =>
            {
                Alphabet::FromZero
            }
            _ => Alphabet::FromOne,
        }
    }

    /// The digit of a mark in a grid of `side`: from 1, and 0 for a blank.
    pub fn digit(self, mark: &str, side: usize) -> Option<u8> {
        let digit = match (self, mark) {
            (Alphabet::FromZero, "0") => 1,
            (Alphabet::Letters, "x" | "X") if side >= 24 => 24,
            _ if is_blank(mark) => return Some(0),
            (Alphabet::FromOne, _) => value(mark)?,
            (Alphabet::FromZero, _) => value(mark)? + 1,
            (Alphabet::Letters, _) => value(mark)?.checked_sub(9)?,
        };
        (usize::from(digit) <= side).then_some(digit)
    }

    /// The mark of a digit, and `.` for 0.
    pub fn mark(self, digit: u8) -> char {
        let marks = match self {
            Alphabet::FromOne => b".123456789ABCDEFGHIJKLMNOP",
            Alphabet::FromZero => b".0123456789ABCDEFGHIJKLMNO",
            Alphabet::Letters => b".ABCDEFGHIJKLMNOPQRSTUVWXY",
        };
        marks[usize::from(digit)].into()
    }
}
