//! Algorithm X on sparse bitsets, for models of any size.
//!
//! The search covers the item with the fewest options left, in each way. Taking an option rules out
//! its rivals 64 at a time, and only then works out what each primary item has lost.
//!
//! Source: Knuth's SSXCC, and DLX3 for multiplicities. Like SSXCC we backtrack by restoring saved
//! sizes, but an item's options are not a sparse set: they are a fixed [row](rows) under one set of
//! [`live`] options, so a secondary item costs nothing until it is claimed. We branch in two, on
//! taking an option or doing without it, and find the item by a [`tournament`]. Set-up is linear
//! and nothing recurses.

mod hand_over;
mod live;
mod rows;
mod tournament;

use rand::RngExt;

use super::dense::{Dense, Remainder, each_bit};
use super::size::Size;
use super::tuning::{CYCLES_PER_TICK, HAND_OVER_FACTOR, loading_cycles, sparse_cycles};
use super::walk::{Halt, Walk, decision};
use crate::backends::common::simd::Kernel;
use crate::control::{Control, Random};
use crate::error::Stop;
use crate::model::Bounds;
use hand_over::HandOver;
use live::Live;
use rows::Block;
pub(super) use rows::Rows;

/// The ranks of items that need not be covered again, with live options and without.
const OPTIONAL: u32 = u32::MAX - 1;
const DONE: u32 = u32::MAX;

/// What to do at a node.
pub(super) enum Next {
    Dead,
    Solution,
    /// Take an option of this item, in this many ways; `None` if it may also be left as it is.
    Branch(u32, Option<u32>),
}

/// A state to come back to.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    live: live::Mark,
    taken: usize,
}

pub(super) struct Sparse<'a> {
    rows: &'a Rows<'a>,
    kernel: Kernel,
    live: Live,
    /// How often each item has been covered.
    used: Vec<u32>,
    taken: Vec<u32>,
    /// The state with nothing taken.
    root: Mark,
    /// The latest decisions, each with the state after it.
    decided: Vec<(u32, Mark)>,
    /// Its number of options is that of the root.
    size: Size,
    /// Items with more branches than this count as equal, so that at 2 the search takes the
    /// items in their order.
    pub most_branches: u32,
}

impl<'a> Sparse<'a> {
    /// Each thread of a count makes one of these, so it takes no ticks.
    pub fn new(rows: &'a Rows<'a>, kernel: Kernel, control: &Control) -> Result<Self, Stop> {
        let cover = rows.cover;
        let mut sparse = Sparse {
            rows,
            kernel,
            live: Live::new(rows, control)?,
            used: control.filled(0, cover.items)?,
            taken: Vec::new(),
            root: Mark::default(),
            decided: Vec::new(),
            size: Size::of(cover),
            most_branches: OPTIONAL - 1,
        };
        for item in (0..cover.primary()).filter(|&item| cover.bounds[item].high == 0) {
            sparse.live.doom(rows.of_item(item as u32), &[]);
            sparse.size.primary_items -= 1;
        }
        sparse.remove_doomed();
        sparse.root = sparse.mark();
        Ok(sparse)
    }

    fn size(&self) -> Size {
        let options = self.live.options;
        Size {
            options,
            ..self.size
        }
    }

    fn left(&self, item: usize) -> Bounds {
        let (bounds, used) = (self.rows.cover.bounds[item], self.used[item]);
        Bounds {
            low: bounds.low.saturating_sub(used),
            high: bounds.high.saturating_sub(used),
        }
    }

    /// Whether taking one option of a primary item rules out its others.
    pub fn is_exclusive(&self, item: u32) -> bool {
        self.left(item as usize).high == 1
    }

    fn doom(&mut self, option: u32) {
        let (options, index) = (1 << (option % 64), option / 64);
        self.live.doom(&[Block { options, index }], &[]);
    }

    fn remove_doomed(&mut self) {
        self.kernel.vectorised(
            #[inline(always)]
            || self.live.remove_doomed(self.rows),
        );
    }

    pub fn hide(&mut self, option: u32) {
        self.doom(option);
        self.remove_doomed();
    }

    /// Puts a live option into the solution. Returns whether its items had room for it.
    pub fn take(&mut self, option: u32) -> bool {
        let (rows, mut fits) = (self.rows, true);
        self.doom(option);
        self.taken.push(option);
        for &used in &rows.cover.options[option as usize] {
            let times = &mut self.used[used.item as usize];
            *times += 1;
            // A secondary item has lost its rivals once it has a colour.
            let mut is_full = *times == 1;
            if let Some(bounds) = rows.cover.bounds.get(used.item as usize) {
                fits &= *times <= bounds.high;
                is_full = *times == bounds.high;
                self.size.capacity = self.size.capacity.wrapping_sub(1);
                self.size.primary_items -= usize::from(is_full);
            }
            if is_full {
                (self.live).doom(rows.of_item(used.item), rows.agreeing(used));
            }
        }
        self.remove_doomed();
        fits
    }

    pub fn mark(&self) -> Mark {
        Mark {
            live: self.live.mark(),
            taken: self.taken.len(),
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        let cover = self.rows.cover;
        for option in self.taken.drain(mark.taken..) {
            for used in &cover.options[option as usize] {
                let times = &mut self.used[used.item as usize];
                if let Some(bounds) = cover.bounds.get(used.item as usize) {
                    self.size.primary_items += usize::from(*times == bounds.high);
                    self.size.capacity = self.size.capacity.wrapping_add(1);
                }
                *times -= 1;
            }
        }
        self.live.undo(mark.live);
    }

    /// Goes to the node that `decisions` lead to from the root. Returns whether there is one.
    pub fn decide(&mut self, decisions: &[u32]) -> bool {
        // Neighbouring parts begin alike, and their first decisions hide the most.
        let pairs = self.decided.iter().zip(decisions);
        let shared = pairs
            .take_while(|(made, wanted)| made.0 == **wanted)
            .count();
        self.decided.truncate(shared);
        self.undo(self.decided.last().map_or(self.root, |made| made.1));
        for &wanted in &decisions[shared..] {
            let (option, is_taken) = decision::read(wanted);
            match (self.live.has(option), is_taken) {
                (true, true) if self.take(option) => {}
                (_, true) => return false,
                (true, false) => self.hide(option),
                (false, false) => {}
            }
            self.decided.push((wanted, self.mark()));
        }
        true
    }

    /// Looks at the first item among those with the fewest branches.
    pub fn next(&mut self) -> Next {
        let (sizes, used, bounds) = (&self.live.sizes, &self.used, &self.rows.cover.bounds);
        let rank = |item: usize| {
            let (size, need) = (sizes[item], bounds[item].low.saturating_sub(used[item]));
            match (need, size) {
                (0, 0) => DONE,
                (0, _) => OPTIONAL,
                // An option that counts twice is in the size twice, so this holds for it too.
                _ => (size + 1).saturating_sub(need).min(self.most_branches),
            }
        };
        let tournament = &mut self.live.tournament;
        let least = self.kernel.vectorised(
            #[inline(always)]
            || tournament.least(rank),
        );
        match least {
            None | Some((DONE, _)) => Next::Solution,
            Some((0, _)) => Next::Dead,
            Some((OPTIONAL, item)) => Next::Branch(item, None),
            Some((branches, item)) => Next::Branch(item, Some(branches)),
        }
    }

    /// The option of `item` to try first, if it has any.
    pub fn any_option(&self, item: u32) -> Option<u32> {
        self.live.among(self.rows.of_item(item)).next()
    }

    /// The same for an item that [`Sparse::next`] has named.
    pub fn first_option(&self, item: u32) -> u32 {
        self.any_option(item)
            .expect("the search branches on items with options")
    }

    /// Takes random options of the scarcest items, until at most `options` are live or there is no
    /// way on. Returns Knuth's estimate of the nodes of the tree, from that one path.
    pub fn dive(
        &mut self,
        options: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<f64, Stop> {
        let (mut level, mut nodes, mut ticker) = (1.0, 0.0, control.ticker());
        while self.live.options > options
            && let Next::Branch(item, branches) = self.next()
        {
            let (branches, mark, before) = (branches.unwrap_or(1), self.mark(), self.live.cycles);
            level *= f64::from(branches);
            nodes += level;
            let place = random.random_range(0..branches) as usize;
            // An option that has the item twice leaves fewer than there are branches.
            let option = (self.live.among(self.rows.of_item(item)).nth(place))
                .unwrap_or_else(|| self.first_option(item));
            if !self.take(option) {
                self.undo(mark);
                break;
            }
            ticker.tick_by(2 + (self.live.cycles - before) / CYCLES_PER_TICK)?;
        }
        Ok(nodes)
    }

    /// Walks the tree under the current node, starting with the branch that takes `first`, which
    /// is part of a solution. Subtrees of at most `dense_options` options may be left to `dense`.
    /// The state is left anywhere.
    pub fn explore(
        &mut self,
        first: &[u32],
        dense: &mut dyn Dense,
        dense_options: usize,
        walk: &mut Walk<'_>,
    ) -> Result<(), Halt> {
        // Each level has taken an option, and will do without it afterwards.
        let mut levels: Vec<(Mark, u32)> = Vec::new();
        for &option in first {
            walk.control.check()?;
            levels.push((self.mark(), option));
            self.take(option);
        }
        let (mut hand_over, began, mut nodes) = (HandOver::new(dense_options), self.live.cycles, 0);
        let mut charged = began;
        loop {
            self.live.cycles += sparse_cycles::NODE;
            walk.nodes(
                1,
                self.live.cycles - std::mem::replace(&mut charged, self.live.cycles),
            )?;
            nodes += 1;
            match self.next() {
                Next::Dead => {}
                Next::Solution => {
                    walk.chosen.clone_from(&self.taken);
                    walk.solution()?;
                }
                Next::Branch(..) if self.size().is_dense(hand_over.options) => {
                    walk.chosen.clone_from(&self.taken);
                    let loading = self.load(dense);
                    walk.nodes(0, loading)?;
                    let before = (walk.nodes, walk.cycles);
                    dense.explore(&[], None, walk)?;
                    let if_sparse = (walk.nodes - before.0) * ((charged - began) / nodes);
                    let gain = if_sparse as i64 - (walk.cycles - before.1) as i64;
                    hand_over.learn(self.live.options, loading, gain);
                }
                Next::Branch(item, _) => {
                    let option = self.first_option(item);
                    levels.push((self.mark(), option));
                    if self.take(option) {
                        continue;
                    }
                }
            }
            let Some((mark, option)) = levels.pop() else {
                return Ok(());
            };
            self.undo(mark);
            self.hide(option);
        }
    }

    /// Gives what is left to `dense`, and returns roughly the cycles that this took.
    fn load(&self, dense: &mut dyn Dense) -> u64 {
        let live = &self.live;
        let open = (live.tournament.ranked_below(DONE)).filter(|&item| live.sizes[item] > 0);
        let items: Vec<(u32, Bounds)> = open.map(|item| (item as u32, self.left(item))).collect();
        let mut options = Vec::with_capacity(live.options);
        each_bit(&live.words, |option| options.push(option as u32));
        dense.load(&Remainder {
            cover: self.rows.cover,
            items: &items,
            options: &options,
            heaviest: self.rows.heaviest,
        });
        live.words.len() as u64 + HAND_OVER_FACTOR * loading_cycles(self.size())
    }
}
