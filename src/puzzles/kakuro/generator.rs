//! Deals kakuros that have one solution. Only the number of solutions is ever used, so no backend
//! has a say in what a seed deals.

use itertools::{Itertools, iproduct};

use super::{Cell, Kakuro, Place};
use crate::error::Result;
use crate::puzzle::Dealer;

const MOST_SIDE: usize = 30;
/// A run is cut, where that can be done, if it is longer than this.
const USUAL_RUN: usize = 4;
/// How many changes are tried to do without one given digit.
const CHANGES: usize = 60;
/// Solutions are counted up to this, to tell whether a change helps.
const MOST_COUNTED: usize = 12;

/// The digit of each cell, which is 0 for a black one. The first row and column are black.
#[derive(Clone)]
struct Digits(Vec<Vec<u8>>);

impl Digits {
    /// The digits from `place` on, and not its own, up to a black cell.
    fn beyond(&self, [row, col]: Place, [down, right]: [isize; 2]) -> impl Iterator<Item = u8> {
        let digit = move |steps: isize| {
            self.0
                .get(row.checked_add_signed(steps * down)?)?
                .get(col.checked_add_signed(steps * right)?)
        };
        (1..)
            .map_while(digit)
            .copied()
            .take_while(|&digit| digit > 0)
    }

    /// The other digits in the two runs of a cell.
    fn rivals(&self, place: Place) -> [Vec<u8>; 2] {
        [[1, 0], [0, 1]].map(|[down, right]| {
            self.beyond(place, [down, right])
                .chain(self.beyond(place, [-down, -right]))
                .collect()
        })
    }

    fn whites(&self) -> Vec<Place> {
        let places = iproduct!(0..self.0.len(), 0..self.0[0].len()).map(Place::from);
        places.filter(|&[row, col]| self.0[row][col] > 0).collect()
    }

    fn puzzle(&self, given: &[Place]) -> Kakuro {
        let sum =
            |place, way| Some(self.beyond(place, way).map(u32::from).sum()).filter(|&sum| sum > 0);
        let cell = |place: Place| match self.0[place[0]][place[1]] {
            0 => Cell::Black([sum(place, [1, 0]), sum(place, [0, 1])]),
            digit => Cell::White(given.contains(&place).then_some(digit)),
        };
        let row = |row: usize| (0..self.0[0].len()).map(|col| cell([row, col])).collect();
        Kakuro {
            grid: (0..self.0.len()).map(row).collect(),
        }
    }
}

/// Black cells in pairs about the centre, which leave no run of one cell.
fn layout(rows: usize, cols: usize, dealer: &mut Dealer<'_, Kakuro>) -> Digits {
    let mut layout = Digits(
        (0..rows)
            .map(|row| (0..cols).map(|col| u8::from(row * col > 0)).collect())
            .collect(),
    );
    let mut places = layout.whites();
    dealer.shuffle(&mut places);
    for [row, col] in places.iter().cycle().take(2 * places.len()).copied() {
        let mut cut = layout.clone();
        (cut.0[row][col], cut.0[rows - row][cols - col]) = (0, 0);
        let is_long = layout
            .rivals([row, col])
            .iter()
            .any(|others| others.len() >= USUAL_RUN);
        if is_long
            && cut
                .whites()
                .into_iter()
                .all(|place| cut.rivals(place).iter().all(|others| !others.is_empty()))
        {
            layout = cut;
        }
    }
    layout
}

/// Fills a layout with digits that lean to one end, as extreme sums have few sets of digits.
fn filled(mut digits: Digits, dealer: &mut Dealer<'_, Kakuro>) -> Option<Digits> {
    const OPEN: u8 = 10;
    let whites = digits.whites();
    whites
        .iter()
        .for_each(|&[row, col]| digits.0[row][col] = OPEN);
    for [row, col] in whites {
        let rivals = digits.rivals([row, col]).concat();
        let mut free = (1..=9)
            .filter(|digit| !rivals.contains(digit))
            .collect_vec();
        let known = rivals.iter().filter(|&&digit| digit != OPEN);
        let lean =
            known.map(|&digit| i32::from(digit) - 5).sum::<i32>() + dealer.below(13) as i32 - 6;
        if lean > 0 {
            free.reverse();
        }
        digits.0[row][col] = *free.get(dealer.below(free.len().min(3)).min(dealer.below(3)))?;
    }
    Some(digits)
}

/// The same layout with other digits near `place`, for which those `given` are enough. It keeps each
/// random change that leaves no more solutions.
fn mended(
    mut digits: Digits,
    place: Place,
    given: &[Place],
    dealer: &mut Dealer<'_, Kakuro>,
) -> Result<Option<Digits>> {
    let is_near = |other: &Place| other[0].abs_diff(place[0]).max(other[1].abs_diff(place[1])) <= 2;
    let near = digits.whites().into_iter().filter(is_near).collect_vec();
    let mut fewest = dealer.solutions(&digits.puzzle(given), MOST_COUNTED)?.len();
    for _ in 0..CHANGES {
        let ([row, col], mut changed) = (near[dealer.below(near.len())], digits.clone());
        let rivals = digits.rivals([row, col]).concat();
        let free = (1..=9)
            .filter(|digit| !rivals.contains(digit) && *digit != digits.0[row][col])
            .collect_vec();
        changed.0[row][col] = free
            .get(dealer.below(free.len()))
            .copied()
            .unwrap_or(digits.0[row][col]);
        let count = dealer
            .solutions(&changed.puzzle(given), (fewest + 1).min(MOST_COUNTED))?
            .len();
        if count <= fewest {
            (digits, fewest) = (changed, count);
        }
        if fewest == 1 {
            return Ok(Some(digits));
        }
    }
    Ok(None)
}

/// Begins with every digit given, and takes each away if the solution stays unique. Where it does
/// not, other digits nearby may do. Any that are still needed stay given.
pub(super) fn deal(dealer: &mut Dealer<'_, Kakuro>) -> Result<Kakuro> {
    let (rows, cols) = (
        dealer.size("rows", 9, 3..=MOST_SIDE)?,
        dealer.size("cols", 9, 3..=MOST_SIDE)?,
    );
    let mut digits = loop {
        dealer.control().check()?;
        if let Some(digits) = filled(layout(rows, cols, dealer), dealer) {
            break digits;
        }
    };
    let mut given = digits.whites();
    dealer.shuffle(&mut given);
    for may_change in [false, true, true] {
        for place in given.clone() {
            let fewer = given
                .iter()
                .copied()
                .filter(|&other| other != place)
                .collect_vec();
            if dealer.solutions(&digits.puzzle(&fewer), 2)?.len() == 1 {
                given = fewer;
            } else if may_change
                && let Some(better) = mended(digits.clone(), place, &fewer, dealer)?
            {
                (digits, given) = (better, fewer);
            }
        }
    }
    Ok(digits.puzzle(&given))
}
