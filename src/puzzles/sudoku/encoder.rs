//! A grid as an exact cover: an option for each digit that the clues allow in a cell.

use std::sync::OnceLock;

use itertools::{Itertools, iproduct};

use super::houses::{BOX, COLUMN, DIAGONAL, House, Houses, ROW};
use super::{Filled, Sudoku, rows_of};
use crate::control::Control;
use crate::encode::{Cover, Encoding, Prepared};
use crate::error::Result;
use crate::model::Witness;

/// What must be done once: to fill a cell, or to put a digit into a house.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Duty(u32);

/// The kind of a duty that is about a cell, beside those of the houses.
const CELL: usize = 4;

impl Duty {
    fn cell(row: usize, column: usize) -> Self {
        Self::digit([CELL, row], column)
    }

    fn digit([kind, number]: House, digit: usize) -> Self {
        Duty(u32::from_le_bytes([
            kind as u8,
            number as u8,
            digit as u8,
            0,
        ]))
    }

    fn parts(self) -> [usize; 3] {
        let [kind, place, other, _] = self.0.to_le_bytes().map(usize::from);
        [kind, place, other]
    }
}

/// A digit in a cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Entry(u16);

impl Entry {
    fn new(cell: usize, digit: usize) -> Self {
        Entry((32 * cell + digit) as u16)
    }

    fn digit(self) -> u8 {
        self.0 as u8 % 32
    }
}

/// The cover of an empty grid.
fn rules(houses: &Houses, control: &Control) -> Result<Prepared<Duty, Entry>> {
    let (side, mut cover) = (houses.side, Cover::new(control));
    cover.exactly_once(iproduct!(0..side, 0..side).map(|(row, column)| Duty::cell(row, column)))?;
    cover.exactly_once(
        iproduct!(houses.all(), 1..side + 1).map(|(house, digit)| Duty::digit(house, digit)),
    )?;
    for (cell, digit) in iproduct!(0..side * side, 1..=side) {
        let duties = houses.around(cell).map(|house| Duty::digit(house, digit));
        cover.option(
            Entry::new(cell, digit),
            [Duty::cell(cell / side, cell % side)]
                .into_iter()
                .chain(duties),
        )?;
    }
    cover.prepare()
}

pub(super) fn encode<'a>(puzzle: &'a Sudoku, control: &'a Control) -> Result<Encoding<'a, Filled>> {
    // Collections are of the classic sizes, so the cover of each is built only once.
    static CLASSIC: [OnceLock<Prepared<Duty, Entry>>; 4] = [const { OnceLock::new() }; _];
    let (houses, clues) = (Houses::of(puzzle), puzzle.clues());
    let own = OnceLock::new();
    let kept = if houses.is_classic() {
        &CLASSIC[houses.box_size[0] - 2]
    } else {
        &own
    };
    let empty = match kept.get() {
        Some(empty) => empty,
        None => rules(&houses, control).map(|empty| kept.get_or_init(|| empty))?,
    };
    // Which cells have clues cannot be foreseen, so they are gathered without a branch.
    let (mut given, mut count) = (vec![Entry(0); clues.len()], 0);
    for (cell, &digit) in clues.iter().enumerate() {
        given[count] = Entry::new(cell, digit.into());
        count += usize::from(digit > 0);
    }
    given.truncate(count);
    let mut cover = empty.given(control, given)?;
    state_symmetries(&mut cover, &houses, &clues)?;
    cover.explain(move |witness| Some(reason(puzzle, witness)));
    cover.decode(|entries| Filled {
        grid: rows_of(&entries.into_iter().map(Entry::digit).collect_vec()),
    })
}

fn reason(puzzle: &Sudoku, witness: Witness<Duty>) -> String {
    let (houses, mark) = (Houses::of(puzzle), |digit| puzzle.display.mark(digit));
    let unmet = if let Witness::Uncoverable(duty) = witness {
        Some(duty.parts())
    } else {
        None
    };
    houses.clash(&puzzle.clues(), mark).unwrap_or_else(|| match unmet {
        Some([CELL, row, column]) => format!("the clues leave no digit for row {}, column {}", row + 1, column + 1),
        Some([kind, number, digit]) => format!("the clues leave no place for {} in {}", mark(digit as u8), houses.name([kind, number])),
        None => {
            let last = if puzzle.regions.is_some() { "region" } else { "box" };
            let diagonal = if puzzle.diagonals { ", diagonal" } else { "" };
            format!("every way to fill the blanks repeats a digit in a row, column{diagonal} or {last}")
        }
    })
}

/// States each rotation and reflection that leaves the clues and the boxes as they are.
fn state_symmetries(
    cover: &mut Cover<'_, Duty, Entry>,
    houses: &Houses,
    clues: &[u8],
) -> Result<()> {
    let side = houses.side;
    cover.no_symmetry();
    for (swaps, down, across) in iproduct!([false, true], [false, true], [false, true]).skip(1) {
        let moved = |[row, column]: [usize; 2]| {
            let flip = |index: usize, flips: bool| if flips { side - 1 - index } else { index };
            let (row, column) = (flip(row, down), flip(column, across));
            if swaps { [column, row] } else { [row, column] }
        };
        let number = |[row, column]: [usize; 2]| row * side + column;
        let mut pairs =
            iproduct!(0..side, 0..side).map(|cell| [cell.into(), moved(cell.into())].map(number));
        if !pairs
            .clone()
            .all(|[cell, image]| clues[cell] == clues[image])
        {
            continue;
        }
        let mut boxes = vec![None; side];
        let keeps_box = |pair: [usize; 2]| {
            let [own, image] = pair.map(|cell| houses.region(cell));
            *boxes[own].get_or_insert(image) == image
        };
        if houses.counts()[BOX] == 0 || pairs.all(keeps_box) {
            cover.symmetry(|duty| match duty.parts() {
                [kind @ (ROW | COLUMN), line, digit] => {
                    let kind = kind ^ usize::from(swaps);
                    Duty::digit([kind, moved([line; 2])[kind]], digit)
                }
                [BOX, own, digit] => Duty::digit([BOX, boxes[own].unwrap_or(own)], digit),
                [DIAGONAL, own, digit] => {
                    Duty::digit([DIAGONAL, own ^ usize::from(down != across)], digit)
                }
                [_, row, column] => {
                    let [row, column] = moved([row, column]);
                    Duty::cell(row, column)
                }
            })?;
        }
    }
    Ok(())
}
