//! No exact cover, by a tree of cases. The certificate names the item at each node, in preorder.
//!
//! A node has one case for each option that may still cover its item, in which those before it
//! are ruled out, and a last case in which they all are. The cases end early once the item cannot
//! be covered often enough. The last is impossible if it wastes more than the [`slack`].
//!
//! A tree that *remembers* skips a case that leaves the same room in every item as an earlier one.

use rustc_hash::FxHashSet;

use super::weights::{Weights, by_item, slack, times};
use super::{Checked, Flaw, index};
use crate::control::{Control, Ticker};
use crate::model::{Bounds, ExactCover, Lists, Use};

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    /// Primary items, each with the one that takes its place, so that equal pieces are not permuted.
    pub merges: Vec<(u32, u32)>,
    /// These and the branches speak of the [`merged`] model.
    pub weights: Weights,
    pub remembers: bool,
    pub branches: Vec<u32>,
}

impl Tree {
    pub(super) fn check(&self, cover: &ExactCover, control: &Control) -> Checked {
        let cover = merged(cover, &self.merges, control)?;
        let mut walk = Walk::new(&cover, &self.weights, self.remembers, control)?;
        for &item in &self.branches {
            if !walk.branch(item)? {
                return Ok(());
            }
        }
        Err(Flaw::False("the tree ends with a case still open".into()))
    }
}

/// A model that has a solution if `cover` has: merged items add up their bounds, and of equal
/// options that cannot be chosen together one is kept.
pub(crate) fn merged(
    cover: &ExactCover,
    merges: &[(u32, u32)],
    control: &Control,
) -> Checked<ExactCover> {
    control.reserve(16 * (cover.options.entries().len() + 4 * cover.options.len()))?;
    let mut names = Vec::from_iter(0..cover.items as u32);
    for &(item, other) in merges {
        let primary = |item| index(item, cover.primary(), "primary item");
        names[primary(item)?] = primary(other)? as u32;
    }
    let mut merged = cover.without_options();
    merged.bounds.fill(Bounds::exactly(0));
    for (own, &name) in cover.bounds.iter().zip(&names) {
        let sum = &mut merged.bounds[name as usize];
        // No item is in as many options as a sum that saturates.
        (sum.low, sum.high) = (
            sum.low.saturating_add(own.low),
            sum.high.saturating_add(own.high),
        );
    }
    let (mut seen, mut ticker) = (FxHashSet::default(), control.ticker());
    for (number, option) in cover.options.iter().enumerate() {
        ticker.tick_by(option.len() as u64)?;
        let renamed = |used: &Use| Use {
            item: names[used.item as usize],
            ..*used
        };
        let mut option = Vec::from_iter(option.iter().map(renamed));
        option.sort_unstable();
        let repeats = option.windows(2).any(|pair| pair[0].item == pair[1].item);
        ensure!(!repeats, "option {number} has two items that are merged");

        if !excludes_itself(&merged, &option) || seen.insert(option.clone()) {
            merged.options.push(option);
        }
    }
    Ok(merged)
}

fn excludes_itself(cover: &ExactCover, option: &[Use]) -> bool {
    option
        .iter()
        .any(|used| used.colour == 0 && times(cover, used.item as usize).high <= 1)
}

/// Whether the room that is left in the items tells which options may still be chosen, given that
/// each branch is on an item with room for just one.
pub(crate) fn can_remember(cover: &ExactCover) -> bool {
    !cover.has_colours()
        && cover
            .options
            .iter()
            .all(|option| excludes_itself(cover, option))
}

/// A depth-first walk through the cases.
pub(crate) struct Walk<'a> {
    cover: &'a ExactCover,
    /// The options that have each item.
    holders: Lists,
    pub items: Vec<Item>,
    pub slack: i128,
    is_out: Vec<bool>,
    /// The options that are chosen or ruled out, in order.
    out: Vec<u32>,
    path: Vec<Node>,
    /// The room in the items in each case so far, if the tree remembers.
    met: Option<FxHashSet<Box<[u64]>>>,
    ticker: Ticker<'a>,
    /// The entries that were looked at since the last tick.
    work: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub bounds: Bounds,
    /// What it wastes for each time that it might be covered, and is not.
    pub weight: i64,
    /// The chosen options that have it without a colour, and the options that may yet be chosen.
    pub covered: u32,
    pub live: u32,
    /// Whether the walk is in the last case of a node on it.
    pub is_closed: bool,
}

impl Item {
    /// How many more times it may be covered.
    pub fn room(&self) -> u32 {
        if self.is_closed {
            0
        } else {
            self.bounds.high - self.covered
        }
    }

    /// Whether it can no longer be covered often enough.
    pub fn is_short(&self) -> bool {
        self.covered + self.live < self.bounds.low
    }
}

struct Node {
    item: usize,
    /// How many of the item's options are dealt with.
    passed: usize,
    /// The option of the case in hand. The last case has none.
    chosen: Option<u32>,
    /// What to return to after that case.
    out: usize,
    slack: i128,
}

impl<'a> Walk<'a> {
    pub fn new(
        cover: &'a ExactCover,
        weights: &Weights,
        remembers: bool,
        control: &'a Control,
    ) -> Checked<Self> {
        ensure!(
            !remembers || can_remember(cover),
            "a tree of this model cannot remember"
        );
        control.reserve(4 * cover.options.entries().len() + 40 * cover.items)?;
        let options = &cover.options;
        let holders = options.transposed_within(cover.items, |used| used.item as usize, control)?;
        let item = |(item, weight): (usize, i64)| Item {
            bounds: times(cover, item),
            weight: weight.max(0),
            covered: 0,
            live: holders[item].len() as u32,
            is_closed: false,
        };
        let items = by_item(cover, weights, control)?.into_iter().enumerate();
        let mut walk = Walk {
            cover,
            items: items.map(item).collect(),
            holders,
            slack: slack(cover, weights, control)?,
            is_out: vec![false; options.len()],
            out: Vec::new(),
            path: Vec::new(),
            met: remembers.then(FxHashSet::default),
            ticker: control.ticker(),
            work: 0,
        };
        for item in (0..cover.primary()).filter(|&item| cover.bounds[item].high == 0) {
            walk.rule_out_rivals(Use::plain(item as u32));
        }
        Ok(walk)
    }

    /// Splits the case in hand on `item`, and goes to the next open one. Returns whether there is any.
    pub fn branch(&mut self, item: u32) -> Checked<bool> {
        let item = index(item, self.items.len(), "item")?;
        let (own, most) = (
            self.items[item],
            if self.met.is_some() { 1 } else { u32::MAX },
        );
        ensure!(
            own.is_short() || (1..=most).contains(&own.room()),
            "item {item} has not the room for a branch"
        );
        let mut node = Node {
            item,
            passed: 0,
            chosen: None,
            out: 0,
            slack: self.slack,
        };
        let mut has_cases = true;
        loop {
            if has_cases && self.enter_next_case(&mut node) {
                self.ticker
                    .tick_by(1 + std::mem::take(&mut self.work) / 16)?;
                self.path.push(node);
                if self.is_new()? {
                    return Ok(true);
                }
            }
            let Some(parent) = self.path.pop() else {
                return Ok(false);
            };
            node = parent;
            self.leave_case(&node);
            has_cases = node.chosen.is_some();
        }
    }

    /// Each case has less room than those above it, so one that was met before has been refuted.
    fn is_new(&mut self) -> Checked<bool> {
        let Some(met) = &mut self.met else {
            return Ok(true);
        };
        self.ticker.tick_by(self.items.len() as u64 / 64)?;
        let (mut key, mut word, mut free) = (Vec::new(), 0, u64::BITS);
        for item in &self.items {
            let bits = u32::BITS - item.bounds.high.leading_zeros();
            if bits > free {
                key.push(std::mem::take(&mut word));
                free = u64::BITS;
            }
            (word, free) = (word << bits | u64::from(item.room()), free - bits);
        }
        key.push(word);
        Ok(met.insert(key.into()))
    }

    fn enter_next_case(&mut self, node: &mut Node) -> bool {
        let (item, holders) = (self.items[node.item], &self.holders[node.item]);
        if item.is_short() {
            return false;
        }
        let rest = holders[node.passed..].iter();
        node.passed += rest
            .take_while(|&&option| self.is_out[option as usize])
            .count();
        self.work += node.passed as u64 / 8;
        node.chosen = holders.get(node.passed).copied();
        let Some(option) = node.chosen else {
            let waste = i128::from(item.weight) * i128::from(item.room());
            if waste <= self.slack {
                (node.out, self.slack) = (self.out.len(), self.slack - waste);
                self.items[node.item].is_closed = true;
            }
            return self.items[node.item].is_closed;
        };
        // It stays out in the later cases.
        self.rule_out(option);
        node.out = self.out.len();
        for &used in &self.cover.options[option as usize] {
            let item = &mut self.items[used.item as usize];
            item.covered += u32::from(used.colour == 0);
            if used.colour != 0 || item.covered == item.bounds.high {
                self.rule_out_rivals(used);
            }
        }
        true
    }

    fn leave_case(&mut self, node: &Node) {
        let uses = |option: u32| &self.cover.options[option as usize];
        for option in self.out.drain(node.out..) {
            self.is_out[option as usize] = false;
            for used in uses(option) {
                self.items[used.item as usize].live += 1;
            }
        }
        for used in node.chosen.into_iter().flat_map(uses) {
            self.items[used.item as usize].covered -= u32::from(used.colour == 0);
        }
        (self.items[node.item].is_closed, self.slack) = (false, node.slack);
    }

    /// Rules out the options that have this item, unless they give it the same colour.
    fn rule_out_rivals(&mut self, used: Use) {
        for at in self.holders.range(used.item as usize) {
            let option = self.holders.entries()[at];
            self.work += self.cover.options[option as usize].len() as u64;
            if used.colour == 0 || !self.cover.options[option as usize].contains(&used) {
                self.rule_out(option);
            }
        }
    }

    #[inline]
    fn rule_out(&mut self, option: u32) {
        if !std::mem::replace(&mut self.is_out[option as usize], true) {
            self.out.push(option);
            for used in &self.cover.options[option as usize] {
                self.items[used.item as usize].live -= 1;
            }
        }
    }
}
