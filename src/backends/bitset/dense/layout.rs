//! Numbers the items of what is left of a model as the rows of a bit table.

use rustc_hash::FxHashMap;

use crate::model::{Bounds, ExactCover, Use};

/// What is left of a model below some node.
pub(in crate::backends::bitset) struct Remainder<'a> {
    pub cover: &'a ExactCover,
    /// The primary items that can still be covered, and how often. Ties go to the earlier.
    pub items: &'a [(u32, Bounds)],
    /// The live options, ascending. Each has only such primary items.
    pub options: &'a [u32],
    /// The most times that one option has one item.
    pub heaviest: u32,
}

/// An option's rows, which are `Layout::rows[start..]`: first `kills` that it rules out whole,
/// `units` of them units, and then `counters`.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub option: u32,
    pub start: u32,
    pub kills: u32,
    pub units: u32,
    pub counters: u32,
}

/// The rows are, in order: *units* (to be covered exactly once), *counters* (any other
/// multiplicity above one), and *claims* (an item that is covered at most once, or its colour).
#[derive(Default)]
pub(super) struct Layout {
    pub choices: Vec<Choice>,
    pub rows: Vec<u32>,
    /// The item of each row.
    pub items: Vec<u32>,
    pub units: usize,
    pub counters: Vec<Bounds>,
    /// For each claim of a colour, its row and the row of the bare item.
    pub colours: Vec<(u32, u32)>,
    pub heaviest: u32,
    /// Whether there is no counter, and each option has from 1 to 255 units.
    pub suits_batches: bool,
    /// The row of each item. An entry counts only if `items` agrees, so none needs clearing.
    row_of: Vec<u32>,
}

impl Layout {
    pub fn fill(&mut self, remainder: &Remainder<'_>) {
        let cover = remainder.cover;
        self.row_of.resize(cover.items.max(self.row_of.len()), 0);
        self.items.clear();
        self.items.reserve(remainder.items.len());
        self.counters.clear();
        self.colours.clear();
        self.heaviest = remainder.heaviest;
        // An item that some option has twice must be counted, even with one use left.
        let is_single = |item: u32, left: Bounds| {
            left.high == 1 && (remainder.heaviest == 1 || cover.bounds[item as usize].high == 1)
        };
        for &(item, left) in remainder.items {
            if is_single(item, left) && left.low == 1 {
                self.row(item);
            }
        }
        self.units = self.items.len();
        for &(item, left) in remainder.items {
            if !is_single(item, left) {
                self.row(item);
                self.counters.push(left);
            }
        }
        self.choices.clear();
        self.choices.reserve(remainder.options.len());
        self.rows.clear();
        let typical = remainder
            .options
            .first()
            .map_or(0, |&first| cover.options[first as usize].len());
        self.rows.reserve(typical * remainder.options.len());
        let mut coloured = FxHashMap::default();
        for &option in remainder.options {
            self.add_choice(option, &cover.options[option as usize], &mut coloured);
        }
        let has_units = |choice: &Choice| (1..256).contains(&choice.units);
        self.suits_batches = self.counters.is_empty() && self.choices.iter().all(has_units);
    }

    /// The same for a whole model with no colours or multiplicities, whose items can be the rows.
    pub fn fill_plain(&mut self, cover: &ExactCover) {
        self.items.clear();
        self.items.extend(0..cover.items as u32);
        self.counters.clear();
        self.colours.clear();
        (self.units, self.heaviest) = (cover.primary(), 1);
        self.rows.clear();
        (self.rows).extend(cover.options.entries().iter().map(|used| used.item));
        self.choices.clear();
        self.choices.extend((0..cover.options.len()).map(|option| {
            let range = cover.options.range(option);
            let units = match cover.items == self.units {
                true => range.len(),
                false => (self.rows[range.clone()].iter())
                    .filter(|&&row| (row as usize) < self.units)
                    .count(),
            };
            Choice {
                option: option as u32,
                start: range.start as u32,
                kills: range.len() as u32,
                units: units as u32,
                counters: 0,
            }
        }));
        self.suits_batches = self.units < 256 || self.choices.iter().all(|own| own.units < 256);
    }

    /// Gives `visit` the rows that a choice rules out whole.
    #[inline(always)]
    pub fn each_kill(&self, choice: usize, mut visit: impl FnMut(u32)) {
        let choice = &self.choices[choice];
        // Four is the commonest length, and a loop over so few costs as much as its work.
        match self.rows[choice.start as usize..][..choice.kills as usize] {
            [a, b, c, d] => {
                visit(a);
                visit(b);
                visit(c);
                visit(d);
            }
            ref rows => {
                for &row in rows {
                    visit(row);
                }
            }
        }
    }

    /// The row of `item`, which is added if it has none.
    #[inline(always)]
    fn row(&mut self, item: u32) -> u32 {
        let row = &mut self.row_of[item as usize];
        if self.items.get(*row as usize) != Some(&item) {
            *row = self.items.len() as u32;
            self.items.push(item);
        }
        *row
    }

    fn add_choice(&mut self, option: u32, uses: &[Use], coloured: &mut FxHashMap<Use, u32>) {
        let start = self.rows.len();
        let counter_rows = self.units as u32..(self.units + self.counters.len()) as u32;
        let (mut units, mut counters) = (0, 0);
        for &used in uses {
            let mut row = self.row(used.item);
            if used.colour != 0 {
                let bare = row;
                row = *coloured.entry(used).or_insert_with(|| {
                    self.colours.push((self.items.len() as u32, bare));
                    self.items.push(u32::MAX);
                    self.items.len() as u32 - 1
                });
            }
            units += u32::from(row < counter_rows.start);
            counters += u32::from(counter_rows.contains(&row));
            self.rows.push(row);
        }
        if counters > 0 {
            self.rows[start..].sort_by_key(|row| counter_rows.contains(row));
        }
        self.choices.push(Choice {
            option,
            start: start as u32,
            kills: uses.len() as u32 - counters,
            units,
            counters,
        });
    }
}
