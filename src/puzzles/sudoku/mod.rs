//! Sudoku of any side from 4 to 25, also with jigsaw regions, diagonals and killer cages.

mod alphabet;
mod encoder;
mod fields;
mod grid;
mod houses;
mod killer;
mod parse;
mod rules;
mod views;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::Result;
use crate::puzzle::{Dealer, Editor, Format, Game, Logic, Puzzle, Source};
use crate::puzzles::OnGrid;
use crate::show::{Picture, Text};
pub use fields::Sudoku;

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
        views::text(self, &digits_in(&filled.grid))
    }

    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<Filled>> {
        Some(parse::digits(source, self.display).map(|digits| Filled {
            grid: rows_of(&digits),
        }))
    }

    fn picture(&self, solution: &Self::Solution) -> Option<Picture> {
        self.grid_picture(solution)
    }

    fn unsolved_picture(&self) -> Option<Picture> {
        self.grid_unsolved_picture()
    }

    fn logic(&self) -> Option<Result<Box<dyn Logic + '_>>> {
        Some(self.grid_logic())
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        self.grid_edit(editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        self.grid_game()
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        grid::blank(dealer)?.grid_deal(dealer)
    }
}
