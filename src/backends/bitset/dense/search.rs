//! The recursion of the dense search, compiled once for each width and kind of vector.

use std::array::from_fn;

use super::batch::{self, Branching};
use super::layout::{Layout, Remainder};
use super::node::{Bits, Node};
use super::sizes::Sizes;
use super::table::{Columns, Table, each_bit, ones};
use super::{Dense, Packer};
use crate::backends::bitset::pruning::{Key, Pruning};
use crate::backends::bitset::tuning::{
    BATCHED_SUBTREE, Repacking, SUBTREE_MEMORY, extraction_cycles, node_cycles, packing_cycles,
    repacking_pays, screening_cycles, sizing_cycles, sizing_pays,
};
use crate::backends::bitset::walk::{Halt, Walk, decision};
use crate::backends::common::simd::{Vector, extract_bit_by_bit};
use crate::model::ExactCover;

/// Evaluates `$body` with the constant `$w` set to `$width`, a result of [`width_for`], so that
/// loops over a bitset unroll and small ones stay in registers.
macro_rules! at_width {
    ($width:expr, $w:ident => $body:expr) => {
        at_width!($width, $w => $body, 1 2 3 4 6 8 12 16 32 64)
    };
    ($width:expr, $w:ident => $body:expr, $($words:literal)*) => {
        match $width {
            $($words => {
                const $w: usize = $words;
                $body
            })*
            _ => unreachable!("a dense model has at most 64 words of options"),
        }
    };
}

/// The least width that is compiled and holds `options` bits.
#[inline(always)]
fn width_for(options: usize) -> usize {
    const NARROW: [u8; 13] = [1, 1, 2, 3, 4, 6, 6, 8, 8, 12, 12, 12, 12];
    let words = options.div_ceil(64);
    NARROW
        .get(words)
        .map_or(words.next_power_of_two(), |&width| width.into())
}

pub(super) struct Searcher<V> {
    layout: Layout,
    root: Table<V>,
    scratch: Scratch<V>,
}

/// What a search keeps from one walk to the next.
struct Scratch<V> {
    packer: Packer,
    branchings: Vec<Branching>,
    /// For the root's table, with the cycles that a screening by them takes.
    sizes: Sizes<V>,
    sizing_cycles: usize,
    /// Tables whose memory can be used again.
    spare: Vec<Table<V>>,
    /// For each number of open units, [`SUBTREE_MEMORY`] times the recent size of a subtree.
    usual_nodes: Vec<u64>,
}

impl<V: Vector> Searcher<V> {
    pub fn new(packer: Packer) -> Self {
        let scratch = Scratch {
            packer,
            branchings: Vec::new(),
            sizes: Sizes::new(),
            sizing_cycles: 0,
            spare: Vec::new(),
            usual_nodes: Vec::new(),
        };
        Searcher {
            layout: Layout::default(),
            root: Table::default(),
            scratch,
        }
    }

    fn fill_root(&mut self) {
        let (layout, scratch) = (&self.layout, &mut self.scratch);
        let (options, width) = (layout.choices.len(), width_for(layout.choices.len()));
        let unit_uses = layout
            .choices
            .iter()
            .map(|choice| choice.units as usize)
            .sum();
        scratch.sizing_cycles =
            sizing_cycles([layout.units, options], [unit_uses, layout.rows.len()]);
        let pays = sizing_pays(scratch.sizing_cycles, layout.units, width)
            || scratch.packer.repacking == Repacking::Never;
        let root = &mut self.root;
        root.fill(layout, width);
        root.is_sized = pays
            && at_width!(width, W => V::enter(
                #[inline(always)]
                || scratch.sizes.fill::<W>(layout, root),
            ));
        if !root.is_sized {
            scratch.sizing_cycles = usize::MAX;
            root.fill_columns(width);
        }
        // Until one has been seen, a subtree is taken to be a few nodes for each open unit.
        let known = self.scratch.usual_nodes.len() as u64;
        self.scratch
            .usual_nodes
            .extend((known..=self.layout.units as u64).map(|open| SUBTREE_MEMORY * open));
    }
}

impl<V: Vector> Dense for Searcher<V> {
    fn load(&mut self, remainder: &Remainder<'_>) {
        self.layout.fill(remainder);
        self.fill_root();
    }

    fn load_plain(&mut self, cover: &ExactCover) {
        self.layout.fill_plain(cover);
        self.fill_root();
    }

    fn explore(
        &mut self,
        decisions: &[u32],
        pruning: Option<&mut Pruning<'_>>,
        walk: &mut Walk<'_>,
    ) -> Result<(), Halt> {
        let (depth, root) = (walk.chosen.len(), &self.root);
        let mut search = Search::new(&self.layout, &mut self.scratch, pruning, walk);
        at_width!(width_for(root.choices.len()), W => {
            if root.is_sized {
                // The pruned search has rules of its own.
                let is_free = search.pruning.is_none() && search.walk.weighs_failures;
                let all = Node::<W>::whole(root.choices.len(), 0).live;
                search.scratch.sizes.restart(&all, is_free);
            }
            if let Some(mut node) = search.decide::<W>(root, decisions) {
                search.descend(root, &mut node)?;
            }
        });
        walk.chosen.truncate(depth);
        Ok(())
    }

    fn compatible(&mut self, decisions: &[u32], walk: &mut Walk<'_>) -> Vec<u32> {
        let mut search = Search::new(&self.layout, &mut self.scratch, None, walk);
        let mut options = Vec::new();
        at_width!(width_for(self.root.choices.len()), W => {
            if let Some(node) = search.decide::<W>(&self.root, decisions) {
                each_bit(&node.live, |bit| options.push(self.layout.choices[bit].option));
            }
        });
        options
    }
}

/// One walk.
struct Search<'s, 'g, 'w, V> {
    layout: &'s Layout,
    scratch: &'s mut Scratch<V>,
    pruning: Option<&'s mut Pruning<'g>>,
    walk: &'s mut Walk<'w>,
    /// How often each counter has been covered, and the counters in the order of that.
    used: Vec<u32>,
    trail: Vec<u32>,
    /// The memo's key at the nearest branching above, and how many options were chosen there.
    keyed: (Key, usize),
    /// What a node is charged under the nearest branching above.
    node_cycles: u64,
    /// Whether the next subtree that fits a word may be counted in batches.
    may_batch: bool,
    /// What the latest screening found.
    open: Columns,
    single: Columns,
}

impl<'s, 'g, 'w, V: Vector> Search<'s, 'g, 'w, V> {
    fn new(
        layout: &'s Layout,
        scratch: &'s mut Scratch<V>,
        pruning: Option<&'s mut Pruning<'g>>,
        walk: &'s mut Walk<'w>,
    ) -> Self {
        let (used, trail) = (vec![0; layout.counters.len()], Vec::new());
        let (open, single) = Default::default();
        Search {
            node_cycles: node_cycles(
                [layout.units, layout.counters.len()],
                width_for(layout.choices.len()),
                scratch.sizing_cycles,
            ),
            may_batch: layout.suits_batches && walk.only_counts(),
            layout,
            scratch,
            pruning,
            walk,
            used,
            trail,
            keyed: Default::default(),
            open,
            single,
        }
    }

    /// The node that `decisions` lead to, unless they clash.
    fn decide<const W: usize>(&mut self, root: &Table<V>, decisions: &[u32]) -> Option<Node<W>> {
        let choices = &self.layout.choices;
        let mut node = Node::whole(choices.len(), self.layout.units);
        for (option, is_taken) in decisions.iter().copied().map(decision::read) {
            let is_in_place = choices
                .get(option as usize)
                .is_some_and(|c| c.option == option);
            let search = || {
                choices
                    .binary_search_by_key(&option, |choice| choice.option)
                    .ok()
            };
            let bit = is_in_place.then_some(option as usize).or_else(search);
            match bit.filter(|&bit| node.has(bit)) {
                Some(bit) if is_taken => self.take(root, bit, &mut node).then_some(())?,
                Some(bit) => node.remove(bit),
                None if is_taken => return None,
                None => {}
            }
        }
        Some(node)
    }

    /// Puts a live option into the solution. Returns whether its counters had room for it.
    #[inline(always)]
    fn take<const W: usize>(&mut self, table: &Table<V>, bit: usize, node: &mut Node<W>) -> bool {
        let number = usize::from(table.choices[bit]);
        let (choice, mut after) = (&self.layout.choices[number], *node);
        self.layout.each_kill(
            number,
            #[inline(always)]
            |row| after.remove_all(table.row(row)),
        );
        if table.is_sized {
            self.scratch.sizes.cover(self.layout, number);
        }
        after.open -= choice.units as usize;
        self.walk.chosen.push(choice.option);
        let mut fits = true;
        if choice.counters > 0 {
            after.remove(bit);
            let counters = &self.layout.rows[(choice.start + choice.kills) as usize..];
            for &row in &counters[..choice.counters as usize] {
                let counter = row as usize - self.layout.units;
                self.trail.push(counter as u32);
                self.used[counter] += 1;
                let high = self.layout.counters[counter].high;
                fits &= self.used[counter] <= high;
                if self.used[counter] == high {
                    after.remove_all(table.row(row));
                }
            }
        }
        *node = after;
        fits
    }

    /// Walks the tree under `node`.
    fn descend<const W: usize>(
        &mut self,
        table: &Table<V>,
        node: &mut Node<W>,
    ) -> Result<(), Halt> {
        if !V::enter(
            #[inline(always)]
            || self.settle(table, node),
        )? {
            return Ok(());
        }
        if node.live == [0; W] {
            return self.walk.solution();
        }
        let (nodes, open) = (self.walk.nodes, node.open);
        let (above, mut key) = (self.keyed, None);
        if let Some(pruning) = &self.pruning {
            key = pruning.key_after(above.0, &self.walk.chosen[above.1..]);
            match key {
                Some(key) if pruning.has_failed(&key) => return Ok(()),
                Some(key) => self.keyed = (key, self.walk.chosen.len()),
                None => {}
            }
        }
        let (row, options) = V::enter(
            #[inline(always)]
            || (self.choose(table, node), ones(&node.live)),
        );
        let width = width_for(options);
        let is_small = self.may_batch && width == 1;
        let is_batched = is_small && self.walk.small_subtree >= SUBTREE_MEMORY * BATCHED_SUBTREE;
        self.may_batch ^= is_small;
        let cycles_above = self.node_cycles;
        self.node_cycles = node_cycles([open, self.used.len()], width, self.scratch.sizing_cycles);
        if (is_batched && (W > 1 || table.is_sized))
            || self.is_worth_repacking::<W>(table, options, open)
        {
            let (live, narrowed) = (&node.live[..], (options, open));
            self.expand_narrower(table, live, narrowed, row, is_batched)?;
        } else {
            self.expand(table, node, row, is_batched)?;
        }
        self.node_cycles = cycles_above;
        let nodes = self.walk.nodes - nodes;
        if is_small {
            let usual = &mut self.walk.small_subtree;
            (*usual, self.may_batch) = (*usual - *usual / SUBTREE_MEMORY + nodes, true);
        }
        let usual = &mut self.scratch.usual_nodes[open];
        *usual = *usual - *usual / SUBTREE_MEMORY + nodes;
        if let Some((pruning, key)) = self.pruning.as_mut().zip(key) {
            self.keyed = above;
            pruning.note_failure(key, nodes, self.walk.control);
        }
        Ok(())
    }

    /// As [`Search::expand`], on a table of only the `live` options. It is kept out of line, so that
    /// it is compiled once and not for each width of `wide`.
    #[inline(never)]
    fn expand_narrower(
        &mut self,
        wide: &Table<V>,
        live: &[u64],
        (options, open): (usize, usize),
        row: Option<u32>,
        is_batched: bool,
    ) -> Result<(), Halt> {
        let mut narrow = self.scratch.spare.pop().unwrap_or_default();
        let ending = at_width!(width_for(options), N => {
            self.repack::<N>(&mut narrow, wide, live);
            self.expand(&narrow, &mut Node::<N>::whole(options, open), row, is_batched)
        });
        self.scratch.spare.push(narrow);
        ending
    }

    fn repack<const N: usize>(&self, narrow: &mut Table<V>, wide: &Table<V>, live: &[u64]) {
        V::enter(
            #[inline(always)]
            || match self.scratch.packer.has_fast_extract {
                true => narrow.repack::<N>(wide, live, &self.open, self.layout, V::extract),
                false => {
                    narrow.repack::<N>(wide, live, &self.open, self.layout, extract_bit_by_bit)
                }
            },
        );
    }

    /// Walks the trees under the options of `row`.
    #[inline(always)]
    fn expand<const W: usize>(
        &mut self,
        table: &Table<V>,
        node: &mut Node<W>,
        row: Option<u32>,
        is_batched: bool,
    ) -> Result<(), Halt> {
        let Some(row) = row.filter(|_| W == 1 && is_batched) else {
            return self.branch(table, node, row);
        };
        let root = Branching {
            live: node.live[0],
            untried: node.among(table.row(row))[0],
            open: node.open,
        };
        let stack = &mut self.scratch.branchings;
        V::enter(
            #[inline(always)]
            || batch::count(root, (table, self.layout), stack, self.walk),
        )
    }

    /// Takes forced options until there is none. Returns whether the node is still alive.
    #[inline(always)]
    fn settle<const W: usize>(
        &mut self,
        table: &Table<V>,
        node: &mut Node<W>,
    ) -> Result<bool, Halt> {
        let mut is_confined = false;
        loop {
            self.walk.nodes(1, self.node_cycles)?;
            if !self.used.is_empty() && !self.counters_can_be_met(table, node, &mut is_confined) {
                return Ok(false);
            }
            let forced = match table.is_sized {
                // No option is left, so the sizes will not be read again.
                true if node.live == [0; W] => return Ok(node.open == 0),
                true => self.scratch.sizes.screen(&node.live, self.layout, table),
                false => self.screen(table, node),
            };
            let Some(forced) = forced.filter(|forced| *forced != [0; W]) else {
                return Ok(forced.is_some());
            };
            for bit in Bits::new(forced) {
                if !node.has(bit) || !self.take(table, bit, node) {
                    return Ok(false);
                }
            }
        }
    }

    /// The options that are some unit's last, or `None` if a unit has run out.
    #[inline(always)]
    fn screen<const W: usize>(&mut self, table: &Table<V>, node: &Node<W>) -> Option<[u64; W]> {
        let (coverable, is_forced) = table.screen(&node.live, &mut self.open, &mut self.single);
        let mut forced = [0; W];
        if coverable < node.open || !is_forced {
            return (coverable == node.open).then_some(forced);
        }
        each_bit(&self.single[..table.units.len().div_ceil(64)], |column| {
            let row = table.row::<W>(table.units[column]);
            forced = from_fn(|word| forced[word] | row[word]);
        });
        Some(node.among(&forced))
    }

    #[inline(always)]
    fn counters_can_be_met<const W: usize>(
        &self,
        table: &Table<V>,
        node: &mut Node<W>,
        is_confined: &mut bool,
    ) -> bool {
        for (row, need) in self.needs() {
            let live = node.among(table.row(row));
            if ones(&live) * (self.layout.heaviest as usize) < need {
                return false;
            }
        }
        let Some(slack) = self
            .pruning
            .as_ref()
            .and_then(|pruning| pruning.slack.as_ref())
        else {
            return true;
        };
        // The item for holes is the last, and so is its counter.
        let counter = self.used.len() - 1;
        let row = (self.layout.units + counter) as u32;
        let left = self.layout.counters[counter].high - self.used[counter];
        if left > 1 || self.layout.items[row as usize] != slack.item || (left == 1 && *is_confined)
        {
            return true;
        }
        *is_confined = true;
        let owed = slack.owed(&self.walk.chosen);
        let mut unfit = [0; W];
        each_bit(&node.among(table.row(row)), |bit| {
            let option = self.layout.choices[usize::from(table.choices[bit])].option;
            unfit[bit / 64] |= u64::from(!slack.pays(option, &owed)) << (bit % 64);
        });
        node.remove_all(&unfit);
        match left {
            0 => owed.is_paid(),
            _ => node.among(table.row(row)) != [0; W],
        }
    }

    /// The rows of the counters that are not yet covered often enough, and by how much.
    #[inline(always)]
    fn needs(&self) -> impl Iterator<Item = (u32, usize)> {
        let counters = self.layout.counters.iter().zip(&self.used);
        let needs = counters.map(|(bounds, &used)| bounds.low.saturating_sub(used) as usize);
        (self.layout.units as u32..)
            .zip(needs)
            .filter(|&(_, need)| need > 0)
    }

    /// The row to branch on; `None` if every item is covered often enough.
    #[inline(always)]
    fn choose<const W: usize>(&mut self, table: &Table<V>, node: &Node<W>) -> Option<u32> {
        if table.is_sized {
            self.scratch.sizes.find_open(&mut self.open);
        }
        // For a fixed item order, the units were loaded in that order.
        if node.open > 0
            && self
                .pruning
                .as_ref()
                .is_some_and(|pruning| pruning.item_order().is_some())
        {
            let word = self.open.iter().position(|&word| word != 0)?;
            return Some(table.units[64 * word + self.open[word].trailing_zeros() as usize]);
        }
        let mut best = match (node.open, table.is_sized) {
            (0, _) => None,
            (_, true) => Some(self.scratch.sizes.scarcest()),
            (_, false) => Some(table.scarcest(&node.live)),
        };
        for (row, need) in self.needs() {
            let branches = (ones(&node.among(table.row(row))) + 1).saturating_sub(need);
            if best.is_none_or(|(_, fewest)| branches < fewest) {
                best = Some((row, branches));
            }
        }
        best.map(|(row, _)| row)
    }

    /// Weighs, in rough cycles, what narrower screenings would save against what packing costs.
    #[inline(always)]
    fn is_worth_repacking<const W: usize>(
        &self,
        table: &Table<V>,
        options: usize,
        open: usize,
    ) -> bool {
        let width = width_for(options);
        let (wide, narrow) = (
            match table.is_sized {
                true => self.scratch.sizing_cycles,
                false => screening_cycles(table.groups(), W),
            },
            screening_cycles(open.div_ceil(V::LANES), width),
        );
        let packing = packing_cycles(
            open + table.other_rows(),
            extraction_cycles(self.scratch.packer.has_fast_extract) * W,
            width,
            options,
        );
        let nodes = self.scratch.usual_nodes[open] / SUBTREE_MEMORY;
        match self.scratch.packer.repacking {
            // Where to pack depends on the processor, and must not change the choices.
            _ if table.is_sized && self.scratch.sizes.weighs_failures() => false,
            Repacking::WhereItPays => repacking_pays(nodes, [wide, narrow], packing),
            forced => forced == Repacking::Always,
        }
    }

    /// Tries each live option of `row` in turn, and then does without it.
    fn branch<const W: usize>(
        &mut self,
        table: &Table<V>,
        node: &mut Node<W>,
        row: Option<u32>,
    ) -> Result<(), Halt> {
        V::enter(
            #[inline(always)]
            || {
                let candidates = row.map_or(node.live, |row| node.among(table.row(row)));
                let is_unit = row.is_some_and(|row| (row as usize) < self.layout.units);
                let (depth, trail) = (self.walk.chosen.len(), self.trail.len());
                let mut lp_due = self
                    .pruning
                    .as_ref()
                    .map_or(u64::MAX, |pruning| pruning.lp_due(self.walk.nodes));
                if row.is_none() {
                    self.walk.solution()?;
                }
                let sized = node.live;
                if table.is_sized {
                    self.scratch.sizes.save();
                }
                for (tried, bit) in Bits::new(candidates).enumerate() {
                    if table.is_sized && tried > 0 {
                        self.scratch.sizes.restore(&sized);
                    }
                    let mut child = *node;
                    if self.take(table, bit, &mut child) {
                        self.descend(table, &mut child)?;
                    }
                    self.walk.chosen.truncate(depth);
                    if !self.used.is_empty() {
                        self.trail
                            .drain(trail..)
                            .for_each(|counter| self.used[counter as usize] -= 1);
                    }
                    // The other options of a unit rule this one out by themselves.
                    if !is_unit {
                        node.remove(bit);
                    }
                    if self.walk.nodes >= lp_due {
                        lp_due = u64::MAX;
                        if self.is_lp_infeasible(table, &node.live)? {
                            break;
                        }
                    }
                }
                if table.is_sized {
                    self.scratch.sizes.forget();
                }
                Ok(())
            },
        )
    }

    #[cold]
    fn is_lp_infeasible(&mut self, table: &Table<V>, live: &[u64]) -> Result<bool, Halt> {
        let mut options = Vec::new();
        each_bit(live, |bit| {
            options.push(self.layout.choices[usize::from(table.choices[bit])].option)
        });
        match &mut self.pruning {
            Some(pruning) => Ok(pruning.is_lp_infeasible(&options, self.walk)?),
            None => Ok(false),
        }
    }
}
