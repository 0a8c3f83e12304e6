//! Deals nonograms that have one solution.

use itertools::iproduct;

use super::Nonogram;
use crate::error::Result;
use crate::puzzle::Dealer;

const MOST_SIDE: usize = 100;

/// Paints random blots, and adds cells until the clues allow nothing else. Only the number of
/// solutions is used, so no backend has a say in what a seed deals.
pub(super) fn deal(dealer: &mut Dealer<'_, Nonogram>) -> Result<Nonogram> {
    let (rows, cols) = (
        dealer.size("rows", 10, 1..=MOST_SIDE)?,
        dealer.size("cols", 10, 1..=MOST_SIDE)?,
    );
    let noise = Vec::from_iter((0..(rows + 1) * (cols + 1)).map(|_| dealer.below(100)));
    // Neighbours share half of their noise, which makes runs of some length.
    let darkness = |(row, col): (usize, usize)| {
        iproduct!(0..2, 0..2)
            .map(|(down, right)| noise[(row + down) * (cols + 1) + col + right])
            .sum::<usize>()
    };
    let mut cells = Vec::from_iter(iproduct!(0..rows, 0..cols));
    cells.sort_by_cached_key(|&cell| darkness(cell));
    // A larger picture must be fuller for its lines to settle it.
    let mut filled = (cells.len() * (50 + rows.max(cols) / 5)).div_ceil(100);
    loop {
        let mut grid = vec![vec![b'.'; cols]; rows];
        cells
            .iter()
            .take(filled)
            .for_each(|&(row, col)| grid[row][col] = b'#');
        let puzzle = Nonogram::of(&grid, cols);
        if dealer.solutions(&puzzle, 2)?.len() == 1 {
            return Ok(puzzle);
        }
        filled += cells.len().div_ceil(100);
    }
}
