//! A grid with cages, as integer constraints.

use itertools::Itertools;

use super::houses::Houses;
use super::{Filled, Sudoku, rows_of};
use crate::control::Control;
use crate::encode::{Encoding, Integers};
use crate::error::Result;
use crate::puzzles::common::digits::require_sum;

pub(super) fn encode<'a>(puzzle: &Sudoku, control: &'a Control) -> Result<Encoding<'a, Filled>> {
    let (houses, clues, model) = (Houses::of(puzzle), puzzle.clues(), Integers::new(control));
    let (side, highest) = (houses.side, houses.side as i64);
    let range = |clue: u8| {
        if clue == 0 {
            1..=highest
        } else {
            clue.into()..=clue.into()
        }
    };
    let digits: Vec<_> = clues
        .iter()
        .enumerate()
        .map(|(cell, &clue)| model.variable(cell, range(clue)))
        .try_collect()?;
    let digits_of = |cells: &[usize]| cells.iter().map(|&cell| digits[cell]).collect_vec();
    let cages = puzzle.cages.iter().map(|cage| {
        (
            cage.cells
                .iter()
                .map(|[row, col]| row * side + col)
                .collect_vec(),
            i64::from(cage.sum),
        )
    });
    let cages = cages.collect_vec();
    for (cells, sum) in &cages {
        require_sum(&model, &digits_of(cells), *sum, highest)?;
    }
    for house in houses.all() {
        let mut cells = houses.cells(house).collect_vec();
        model.all_different(digits_of(&cells))?;
        // The rule of 45: what the cages within a house leave of its sum is that of its other cells.
        let within = cages
            .iter()
            .filter(|(own, _)| own.iter().all(|cell| cells.contains(cell)))
            .collect_vec();
        cells.retain(|cell| !within.iter().any(|(own, _)| own.contains(cell)));
        if !within.is_empty() {
            let left = highest * (highest + 1) / 2 - within.iter().map(|(_, sum)| sum).sum::<i64>();
            require_sum(&model, &digits_of(&cells), left, highest)?;
        }
    }
    let clash = houses.clash(&clues, |digit| puzzle.display.mark(digit));
    model.explain(clash.unwrap_or(
        "every way to fill the blanks repeats a digit or misses the sum of a cage".into(),
    ));
    model.decode(|digits| Filled {
        grid: rows_of(
            &digits
                .into_iter()
                .map(|(_, digit)| digit as u8)
                .collect_vec(),
        ),
    })
}
