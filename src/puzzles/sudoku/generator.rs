//! Deals sudokus that have one solution.

use itertools::Itertools;

use super::{SIDES, Sudoku, digits_in, houses};
use crate::error::{Error, Result};
use crate::puzzle::Dealer;

/// Fills a grid at random, and then blanks each cell that leaves the solution unique.
pub(super) fn deal(dealer: &mut Dealer<'_, Sudoku>) -> Result<Sudoku> {
    let side = dealer.size("size", 9, 4..=25)?;
    if !SIDES.contains(&side) {
        return Err(Error::input(format!(
            "size is {side}, but must be 4, 9, 16 or 25"
        )));
    }
    let mut clues = loop {
        // The boxes on the diagonal share no row or column, so any digits will do for them.
        let mut boxes = vec![(1..=side as u8).collect_vec(); side];
        boxes.iter_mut().for_each(|digits| dealer.shuffle(digits));
        let is_diagonal = |house: usize| house.is_multiple_of(side.isqrt() + 1);
        let seed = |[_, _, house]: [usize; 3]| {
            boxes[house]
                .pop()
                .filter(|_| is_diagonal(house))
                .unwrap_or(0)
        };
        let seeded = Sudoku::with_clues(&houses(side).map(seed).collect_vec());
        if let Some(filled) = dealer.solutions(&seeded, 1)?.pop() {
            break digits_in(&filled.grid);
        }
    };
    // On a large grid, proving a solution unique gets out of hand as the clues thin out.
    let fewest = match side {
        25 => 330,
        16 => 110,
        _ => 0,
    };
    let (mut cells, mut given) = ((0..clues.len()).collect_vec(), clues.len());
    dealer.shuffle(&mut cells);
    for cell in cells {
        let digit = std::mem::take(&mut clues[cell]);
        if given > fewest && dealer.solutions(&Sudoku::with_clues(&clues), 2)?.len() == 1 {
            given -= 1;
        } else {
            clues[cell] = digit;
        }
    }
    Ok(Sudoku::with_clues(&clues))
}
