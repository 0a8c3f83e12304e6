//! A table of every way in which a tube can come to be filled, so that a tube is one small number.
//!
//! Items only ever land on their own colour or in an empty tube. So below its top run, a tube is
//! always the lower part of one that was there at the start, and the table is short: some two
//! hundred entries for twenty colours, which lets a tube take one byte. Plain interning would
//! number tubes as the search meets them. Here all are numbered beforehand, in an order that makes
//! a move an addition: first an empty tube of each size, and then the others by their top colours,
//! where adding an item of the top colour adds one to the number.

use indexmap::IndexSet;
use itertools::iproduct;
use rustc_hash::FxBuildHasher;

use super::Rule;
use crate::control::Control;
use crate::error::Result;
use crate::model::limit_entries;

/// One way to fill a tube.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Tube {
    pub top: u32,
    pub bottom: u32,
    /// The length of the top run.
    pub run: u32,
    pub room: u32,
    /// The number of what is left without the top run.
    pub below: u32,
    /// The moves that it takes to empty it, or to uncover a hidden item in it, for the [heuristic](super::heuristic).
    pub cost: u32,
    /// How many fewer it takes if its bottom colour gathers here.
    pub saving: u32,
    /// The number of the empty tube of its size.
    pub empty: u32,
}

/// The narrowest integer that can number the table.
pub(super) trait Number: Copy + Ord + Into<u32> + 'static {
    fn narrow(number: u32) -> Self;
}

macro_rules! numbers {
    ($($integer:ty)*) => {$(
        impl Number for $integer {
            #[inline]
            fn narrow(number: u32) -> Self {
                number as Self
            }
        }
    )*};
}

numbers!(u8 u16 u32);

/// A move, with the places and the numbers of its source and its target.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub places: [usize; 2],
    pub before: [u32; 2],
    pub after: [u32; 2],
    pub count: u32,
}

pub(super) struct TubeTable {
    pub all: Vec<Tube>,
    /// How many sizes there are.
    pub empties: u32,
    /// For each colour and size, the number of one item of it alone.
    pub singles: Vec<u32>,
    /// The number of each tube at the start.
    pub start: Vec<u32>,
    /// For each colour, the most tubes that it can end in.
    pub homes: Vec<u32>,
    /// Whether that is more than one for any.
    pub has_shared_colours: bool,
}

/// A level in numbers.
pub(super) struct Level {
    /// Bottom first.
    pub tubes: Vec<Vec<u32>>,
    pub sizes: Vec<u32>,
    /// The items of each colour.
    pub totals: Vec<u32>,
    /// As in [`TubeTable`].
    pub homes: Vec<u32>,
    pub hidden: Option<u32>,
    pub rule: Rule,
}

/// The cost of a tube in which there is nothing to uncover.
pub(super) const NEVER: u32 = u32::MAX;

/// The tubes that differ only in the length of their top run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Family {
    colour: u32,
    empty: u32,
    /// The family and the top run of what is below.
    below: Option<(usize, u32)>,
    /// The items below.
    height: u32,
}

impl TubeTable {
    pub fn new(level: Level, control: &Control) -> Result<Self> {
        let (mut ticker, totals) = (control.ticker(), &level.totals);
        let sizes: IndexSet<u32, FxBuildHasher> = level.sizes.iter().copied().collect();
        let (empties, pure_families) = (sizes.len() as u32, totals.len() * sizes.len());
        limit_entries(pure_families as u64)?;
        let pure = |(colour, empty)| Family {
            colour,
            empty,
            below: None,
            height: 0,
        };
        let mut families: IndexSet<_, FxBuildHasher> =
            iproduct!(0..totals.len() as u32, 0..empties)
                .map(pure)
                .collect();
        let mut start = Vec::new();
        for (tube, size) in level.tubes.iter().zip(&level.sizes) {
            let (mut below, mut height, empty) =
                (None, 0, sizes.get_index_of(size).unwrap_or(0) as u32);
            for run in tube.chunk_by(|a, b| a == b) {
                ticker.tick()?;
                let family = Family {
                    colour: run[0],
                    empty,
                    below,
                    height,
                };
                below = Some((families.insert_full(family).0, run.len() as u32));
                height += run.len() as u32;
            }
            start.push((below, empty));
        }

        let longest = |family: &Family| {
            totals[family.colour as usize].min(sizes[family.empty as usize] - family.height)
        };
        let count =
            u64::from(empties) + families.iter().map(|f| u64::from(longest(f))).sum::<u64>();
        limit_entries(count)?;
        let mut by_colour = Vec::from_iter(0..families.len());
        by_colour.sort_by_cached_key(|&family| families[family].colour);
        let (mut firsts, mut next) = (vec![0; families.len()], empties);
        for family in by_colour {
            firsts[family] = next;
            next += longest(&families[family]);
        }
        let number = |(top, empty): (Option<(usize, u32)>, u32)| {
            top.map_or(empty, |(f, run)| firsts[f] + run - 1)
        };

        control.reserve(count as usize * size_of::<Tube>())?;
        let mut all = Vec::with_capacity(count as usize);
        let cost = level.hidden.map_or(0, |_| NEVER);
        all.extend((0..).zip(&sizes).map(|(empty, &room)| Tube {
            room,
            empty,
            cost,
            ..Tube::default()
        }));
        while all.len() < count as usize {
            ticker.tick()?;
            all.push(Tube::default());
        }
        // A family comes after the one below it, so that is already filled in.
        for (family, &first) in families.iter().zip(&firsts) {
            let below = number((family.below, family.empty));
            for run in 1..=longest(family) {
                ticker.tick()?;
                let tube = all[below as usize].topped(below, family.colour, run, &level);
                all[(first + run - 1) as usize] = tube;
            }
        }
        Ok(TubeTable {
            all,
            empties,
            singles: firsts[..pure_families].to_vec(),
            start: start.into_iter().map(number).collect(),
            has_shared_colours: level.homes.iter().any(|&homes| homes > 1),
            homes: level.homes,
        })
    }
}

impl Tube {
    /// This tube, whose number is `own`, with a run of another colour than its top.
    fn topped(self, own: u32, colour: u32, run: u32, level: &Level) -> Self {
        let (is_empty, is_ball) = (own == self.empty, level.rule == Rule::Ball);
        let (moves, total) = (if is_ball { run } else { 1 }, level.totals[colour as usize]);
        let has_one_home = level.homes[colour as usize] == 1;
        Tube {
            top: colour,
            bottom: if is_empty { colour } else { self.bottom },
            run,
            room: self.room - run,
            below: own,
            cost: if level.hidden == Some(colour) {
                0
            } else {
                self.cost.saturating_add(moves)
            },
            saving: match is_empty {
                true if has_one_home && self.room < total => 0,
                true => moves,
                false if is_ball && has_one_home && colour == self.bottom => {
                    self.saving.saturating_sub(run)
                }
                false => self.saving,
            },
            empty: self.empty,
        }
    }
}
