//! Deals slitherlinks that have one solution. Only the number of solutions is ever used, so no
//! backend has a say in what a seed deals.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use super::{Point, Slitherlink, beside};
use crate::error::Result;
use crate::puzzle::Dealer;

const MOST_SIDE: usize = 40;
/// The share of clues, in percent, below which proofs get slow and puzzles dull.
const FEWEST_CLUES: usize = 45;

/// Grows a winding region of up to `most` cells, that has no hole and whose corners never touch.
fn region(cells: &[Point], most: usize, dealer: &mut Dealer<'_, Slitherlink>) -> FxHashSet<Point> {
    let mut inside = FxHashSet::from_iter([cells[dealer.below(cells.len())]]);
    for _ in 0..300 * cells.len() {
        let [row, col] = cells[dealer.below(cells.len())];
        let ring = [
            (-1, -1),
            (-1, 0),
            (-1, 1),
            (0, 1),
            (1, 1),
            (1, 0),
            (1, -1),
            (0, -1),
        ];
        let ring = ring.map(|(down, right)| {
            inside.contains(&[
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(right),
            ])
        });
        let changes = ring
            .iter()
            .circular_tuple_windows()
            .filter(|(a, b)| a != b)
            .count();
        let touching = ring
            .iter()
            .skip(1)
            .step_by(2)
            .filter(|&&is_inside| is_inside)
            .count();
        // A cell that touches the region on one side lengthens the loop.
        if changes == 2
            && (touching == 1 || touching == 2 && dealer.below(60) == 0)
            && inside.len() < most
        {
            inside.insert([row, col]);
        }
    }
    inside
}

/// Begins with every clue, and takes each away if the solution stays unique.
pub(super) fn deal(dealer: &mut Dealer<'_, Slitherlink>) -> Result<Slitherlink> {
    let (rows, cols) = (
        dealer.size("rows", 7, 2..=MOST_SIDE)?,
        dealer.size("cols", 7, 2..=MOST_SIDE)?,
    );
    let cells = iproduct!(0..rows, 0..cols).map(Point::from).collect_vec();
    let puzzle = |marks: &[char]| Slitherlink {
        grid: marks.chunks(cols).map(String::from_iter).collect(),
    };
    let mut most = (3 * cells.len()).div_ceil(5);
    let marks = loop {
        let inside = region(&cells, most, dealer);
        // On a tiny grid, all the clues of a large region may also fit another.
        most = most.saturating_sub(1);
        let lines = |cell: &Point| {
            beside(*cell)
                .iter()
                .filter(|&other| inside.contains(other) != inside.contains(cell))
                .count()
        };
        let marks = cells
            .iter()
            .map(|cell| char::from(b'0' + lines(cell) as u8))
            .collect_vec();
        if dealer.solutions(&puzzle(&marks), 2)?.len() == 1 {
            break marks;
        }
    };
    let mut places = (0..marks.len()).collect_vec();
    dealer.shuffle(&mut places);
    dealer.thin(&places, FEWEST_CLUES * marks.len() / 100, |kept| {
        let mut shown = vec!['.'; marks.len()];
        kept.iter().for_each(|&place| shown[place] = marks[place]);
        puzzle(&shown)
    })
}
