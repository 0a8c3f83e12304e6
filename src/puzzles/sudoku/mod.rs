//! Sudoku of any side from 4 to 25, also with jigsaw regions, diagonals and killer cages.

mod alphabet;
mod encoder;
mod fields;
mod game;
mod generator;
mod houses;
mod killer;
mod parse;
mod picture;
mod rules;
mod views;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::Result;
use crate::puzzle::{Dealer, Format, Game, Hint, Puzzle, Source};
use crate::show::{Picture, Text};
pub use fields::Sudoku;
use houses::Houses;

const SIDES: RangeInclusive<usize> = 4..=25;
/// The mark of each digit, after that of a blank.
const MARKS: &[u8; 26] = b".123456789ABCDEFGHIJKLMNOP";

/// A solution: the rows of the `grid`.
#[derive(Serialize, Deserialize)]
pub struct Filled {
    grid: Vec<String>,
}

/// The digit of a mark, which is zero for a blank.
fn digit_of(mark: char) -> Option<usize> {
    const DIGITS: [Option<u8>; 128] = {
        let (mut digits, mut digit) = ([None; 128], 0);
        digits[b'0' as usize] = Some(0);
        while digit < MARKS.len() {
            digits[MARKS[digit] as usize] = Some(digit as u8);
            digit += 1;
        }
        digits
    };
    DIGITS.get(mark as usize)?.map(usize::from)
}

fn rows_of(digits: &[u8]) -> Vec<String> {
    let marks = digits.iter().map(|&digit| MARKS[usize::from(digit)]);
    let (marks, side) = (
        String::from_utf8(marks.collect()).expect("marks are ASCII"),
        digits.len().isqrt(),
    );
    (0..side)
        .map(|row| marks[row * side..][..side].into())
        .collect()
}

/// For rows that hold nothing but marks.
fn digits_in(rows: &[String]) -> Vec<u8> {
    let mut digits = Vec::with_capacity(rows.iter().map(String::len).sum());
    (rows.iter()).for_each(|row| digits.extend_from_slice(row.as_bytes()));
    for mark in &mut digits {
        *mark = mark.saturating_sub(if *mark < b'A' { b'0' } else { b'A' - 10 });
    }
    digits
}

/// The blanks. Those that see the most digits come first, as they are the easiest to reason out.
fn easiest_first(puzzle: &Sudoku) -> Vec<usize> {
    let (houses, clues, mut held) = (Houses::of(puzzle), puzzle.clues(), [[0u32; 25]; 4]);
    for (cell, digit) in clues.iter().enumerate() {
        houses
            .around(cell)
            .for_each(|[kind, number]| held[kind][number] |= 1 << digit);
    }
    let seen = |cell: usize| {
        houses
            .around(cell)
            .fold(0, |all, [kind, number]| all | held[kind][number])
    };
    let blanks = clues.iter().positions(|&clue| clue == 0);
    blanks
        .sorted_by_cached_key(|&cell| Reverse(seen(cell).count_ones()))
        .collect()
}

impl Puzzle for Sudoku {
    const NAME: &'static str = "sudoku";
    const EXAMPLE: &'static str = include_str!("../../../models/sudoku.json");
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("jigsaw", include_str!("../../../models/jigsaw.json")),
        ("killer", include_str!("../../../models/killer.json")),
    ];
    const FORMATS: &'static [Format<Self>] = &[parse::FORMAT];

    type Solution = Filled;

    fn validate(&self) -> Result<()> {
        self.validate_fields()
    }

    fn warnings(&self) -> Vec<String> {
        let has = |mark: char| self.parts().iter().any(|part| part.contains(mark));
        let counts_from_zero = has('0') && has('.') && has('A');
        Vec::from_iter(
            counts_from_zero
                .then(|| "both `0` and `.` are read as blank; the digits start at 1".into()),
        )
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Filled>> {
        match self.cages.is_empty() {
            true => encoder::encode(self, control),
            false => killer::encode(self, control),
        }
    }

    fn check(&self, filled: &Filled) -> Result<(), String> {
        rules::check(self, filled)
    }

    fn render(&self, filled: &Filled) -> Text {
        views::text(self, &digits_in(&filled.grid), false)
    }

    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<Filled>> {
        Some(parse::digits(source, self.display).map(|digits| Filled {
            grid: rows_of(&digits),
        }))
    }

    fn picture(&self, filled: &Filled) -> Option<Picture> {
        Some(picture::draw(self, &digits_in(&filled.grid)))
    }

    fn hint(&self, filled: &Filled) -> Option<Hint<Filled>> {
        let (digits, blanks, side) = (digits_in(&filled.grid), easiest_first(self), self.side());
        let (mut step, mut shown, mut words) = (vec![0; digits.len()], self.clues(), String::new());
        if let Some(&cell) = blanks.first() {
            (step[cell], shown[cell]) = (digits[cell], digits[cell]);
            let mark = self.display.mark(digits[cell]);
            words = format!(
                "Write {mark} in row {}, column {}.\n",
                cell / side + 1,
                cell % side + 1
            );
        }
        let mut text = views::text(self, &shown, true);
        text.push(words);
        Some(Hint::new(
            Filled {
                grid: rows_of(&step),
            },
            blanks.len() as u64,
            text,
        ))
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        Some(Box::new(game::Filling::new(self)))
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        generator::deal(dealer)
    }
}
