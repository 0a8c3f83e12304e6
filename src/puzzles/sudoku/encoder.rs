//! A grid as an exact cover: an option for each digit that the clues allow in a cell.

use std::sync::OnceLock;

use itertools::{Itertools, iproduct};

use super::{Filled, MARKS, SIDES, houses, rows_of};
use crate::control::Control;
use crate::encode::{Cover, Encoding, Prepared};
use crate::error::Result;
use crate::model::Witness;

/// What must be done once: to fill a cell, or to put a digit into a row, column or box.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Duty(u32);

impl Duty {
    const KINDS: [&str; 3] = ["row", "column", "box"];

    fn cell(row: usize, column: usize) -> Self {
        Self::digit(3, row, column)
    }

    fn digit(kind: usize, house: usize, digit: usize) -> Self {
        Duty(u32::from_le_bytes([
            kind as u8,
            house as u8,
            digit as u8,
            0,
        ]))
    }

    fn unmet(self) -> String {
        let [kind, place, other, _] = self.0.to_le_bytes().map(usize::from);
        match Self::KINDS.get(kind) {
            Some(kind) => format!(
                "the clues leave no place for {} in {kind} {}",
                char::from(MARKS[other]),
                place + 1
            ),
            None => format!(
                "the clues leave no digit for row {}, column {}",
                place + 1,
                other + 1
            ),
        }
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

/// The cover of an empty grid. It is built when the first puzzle of its size comes.
fn rules(side: usize, control: &Control) -> Result<&'static Prepared<Duty, Entry>> {
    static RULES: [OnceLock<Prepared<Duty, Entry>>; SIDES.len()] = [const { OnceLock::new() }; _];
    let kept = &RULES[side.isqrt() - 2];
    if let Some(rules) = kept.get() {
        return Ok(rules);
    }
    let mut cover = Cover::new(control);
    cover.exactly_once(iproduct!(0..side, 0..side).map(|(row, column)| Duty::cell(row, column)))?;
    cover.exactly_once(
        iproduct!(0..3, 0..side, 1..side + 1)
            .map(|(kind, house, digit)| Duty::digit(kind, house, digit)),
    )?;
    for ((cell, houses), digit) in iproduct!(houses(side).enumerate(), 1..=side) {
        let within = |kind: usize| Duty::digit(kind, houses[kind], digit);
        let duties = [
            Duty::cell(houses[0], houses[1]),
            within(0),
            within(1),
            within(2),
        ];
        cover.option(Entry::new(cell, digit), duties)?;
    }
    let rules = cover.prepare()?;
    Ok(kept.get_or_init(|| rules))
}

pub(super) fn encode(clues: Vec<u8>, control: &Control) -> Result<Encoding<'_, Filled>> {
    // Which cells have clues cannot be foreseen, so they are gathered without a branch.
    let (mut given, mut count) = (vec![Entry(0); clues.len()], 0);
    for (cell, &digit) in clues.iter().enumerate() {
        given[count] = Entry::new(cell, digit.into());
        count += usize::from(digit > 0);
    }
    given.truncate(count);
    let mut cover = rules(clues.len().isqrt(), control)?.given(control, given)?;
    state_symmetries(&mut cover, &clues)?;
    cover.explain(move |witness| Some(reason(&clues, witness)));
    cover.decode(|entries| Filled {
        grid: rows_of(&entries.into_iter().map(Entry::digit).collect_vec()),
    })
}

fn reason(clues: &[u8], witness: Witness<Duty>) -> String {
    let given = houses(clues.len().isqrt())
        .zip(clues.iter().copied().map(usize::from))
        .filter(|&(_, digit)| digit > 0);
    let uses =
        given.flat_map(|(houses, digit)| (0..3).map(move |kind| (kind, houses[kind], digit)));
    match (uses.duplicates().next(), witness) {
        (Some((kind, house, digit)), _) => {
            format!(
                "{} {} has the clue {} twice",
                Duty::KINDS[kind],
                house + 1,
                char::from(MARKS[digit])
            )
        }
        (None, Witness::Uncoverable(duty)) => duty.unmet(),
        _ => "every way to fill the blanks repeats a digit in a row, column or box".into(),
    }
}

/// States each rotation and reflection that leaves the clues as they are.
fn state_symmetries(cover: &mut Cover<'_, Duty, Entry>, clues: &[u8]) -> Result<()> {
    let side = clues.len().isqrt();
    cover.no_symmetry();
    for (swaps, down, across) in iproduct!([false, true], [false, true], [false, true]).skip(1) {
        let moved = |[row, column]: [usize; 2], side: usize| {
            let flip = |index: usize, flips: bool| if flips { side - 1 - index } else { index };
            let (row, column) = (flip(row, down), flip(column, across));
            if swaps { [column, row] } else { [row, column] }
        };
        let clue = |[row, column]: [usize; 2]| clues[row * side + column];
        if iproduct!(0..side, 0..side)
            .all(|cell| clue(cell.into()) == clue(moved(cell.into(), side)))
        {
            cover.symmetry(|duty| {
                let [kind, house, other, _] = duty.0.to_le_bytes().map(usize::from);
                let (line, wide) = (kind ^ usize::from(swaps), side.isqrt());
                match kind {
                    0 | 1 => Duty::digit(line, moved([house; 2], side)[line], other),
                    2 => {
                        let [band, stack] = moved([house / wide, house % wide], wide);
                        Duty::digit(kind, band * wide + stack, other)
                    }
                    _ => {
                        let [row, column] = moved([house, other], side);
                        Duty::cell(row, column)
                    }
                }
            })?;
        }
    }
    Ok(())
}
