//! Deals sudokus that have one solution.

use itertools::Itertools;

use super::fields::Cage;
use super::houses::{BOX, Houses};
use super::{SIDES, Sudoku, digits_in};
use crate::error::{Error, Result};
use crate::puzzle::Dealer;

/// Fills a grid at random, and then blanks each cell that leaves the solution unique.
pub(super) fn deal(dealer: &mut Dealer<'_, Sudoku>) -> Result<Sudoku> {
    let like = dealer.template();
    let regions: Option<Vec<String>> = dealer.setting("regions")?;
    let usual = regions
        .as_ref()
        .map(Vec::len)
        .filter(|side| SIDES.contains(side));
    let side = dealer.size("size", usual.or(like.map(Sudoku::side)).unwrap_or(9), SIDES)?;
    let mut puzzle = like
        .cloned()
        .unwrap_or_else(|| Sudoku::of_line(".".repeat(side * side)));
    puzzle.diagonals = dealer.setting("diagonals")?.unwrap_or(puzzle.diagonals);
    puzzle.regions = regions.or(puzzle.regions);
    let had_cages = !std::mem::take(&mut puzzle.cages).is_empty();
    let has_cages = dealer.setting("cages")?.unwrap_or(had_cages);
    puzzle.validate_fields()?;
    let Some(digits) = filled(&puzzle, dealer)? else {
        return Err(Error::input(
            "no grid keeps these rules, whatever its clues",
        ));
    };
    if has_cages {
        puzzle.cages = cages(&digits, side, dealer);
    }
    // On a large grid, proving a solution unique gets out of hand as the clues thin out.
    let fewest = match side {
        25 => 330,
        16 => 110,
        10.. => side * side * (25 + side + side / 8) / 100,
        _ => 0,
    };
    let mut cells = (0..digits.len()).collect_vec();
    dealer.shuffle(&mut cells);
    dealer.thin(&cells, fewest, |kept| {
        let mut clues = vec![0; digits.len()];
        kept.iter().for_each(|&cell| clues[cell] = digits[cell]);
        puzzle.with_clues(&clues)
    })
}

/// A random grid under the rules of `puzzle`, unless they allow none.
fn filled(puzzle: &Sudoku, dealer: &mut Dealer<'_, Sudoku>) -> Result<Option<Vec<u8>>> {
    let houses = Houses::of(puzzle);
    let (side, [high, _]) = (houses.side, houses.box_size);
    // The boxes on the diagonal share no row or column, so any digits will do for them. With other
    // rules, that is sure of only one house.
    let is_boxed = puzzle.regions.is_none() && !puzzle.diagonals && houses.counts()[BOX] > 0;
    let is_free = |house: usize| {
        house == 0 || is_boxed && house.is_multiple_of(high + 1) && house / (high + 1) < high
    };
    loop {
        let mut boxes = vec![(1..=side as u8).collect_vec(); side];
        boxes.iter_mut().for_each(|digits| dealer.shuffle(digits));
        let seed = |house: usize| boxes[house].pop().filter(|_| is_free(house)).unwrap_or(0);
        let seeded = (0..side * side)
            .map(|cell| houses.region(cell))
            .map(seed)
            .collect_vec();
        match dealer.solutions(&puzzle.with_clues(&seeded), 1)?.pop() {
            None if is_boxed => {}
            filled => return Ok(filled.map(|filled| digits_in(&filled.grid))),
        }
    }
}

/// Cuts a full grid into random cages of up to four cells.
fn cages(digits: &[u8], side: usize, dealer: &mut Dealer<'_, Sudoku>) -> Vec<Cage> {
    let mut free = (0..side)
        .cartesian_product(0..side)
        .map(<[usize; 2]>::from)
        .collect_vec();
    dealer.shuffle(&mut free);
    let (mut cages, digit) = (Vec::new(), |&[row, col]: &[usize; 2]| {
        u32::from(digits[row * side + col])
    });
    while let Some(first) = free.pop() {
        let mut cells = vec![first];
        for _ in 0..1 + dealer.below(3) {
            let touches =
                |a: &[usize; 2], b: &[usize; 2]| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1;
            let fits = |next: &[usize; 2]| {
                cells.iter().any(|own| touches(own, next))
                    && !cells.iter().map(digit).contains(&digit(next))
            };
            cells.extend(free.iter().position(fits).map(|at| free.remove(at)));
        }
        cells.sort_unstable();
        cages.push(Cage {
            sum: cells.iter().map(digit).sum(),
            cells,
        });
    }
    cages.sort_by_cached_key(|cage| cage.cells[0]);
    cages
}
