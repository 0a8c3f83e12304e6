//! A bound on a weighted sum as a reduced multi-valued decision diagram (MDD), in clauses.
//!
//! Each level is one ladder. A node says that its level and the later ones add up to at most some
//! number. It stands for the whole interval of numbers that mean the same, so equal nodes are made
//! once. Unit propagation on its clauses removes every value that the bound rules out. We write
//! both directions of each node's definition, so that the count of solutions is kept.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::gcd;

use super::ClauseWriter;
use crate::error::Result;
use crate::model::{Lists, Rung};

pub(super) struct Diagram {
    levels: Vec<Level>,
}

struct Level {
    /// What the ladder adds when none, one, two… of its literals are true.
    heights: Vec<i128>,
    literals: Vec<i32>,
    /// The most that this level and the later ones add.
    rest: i128,
    /// By the low ends of their intervals.
    nodes: BTreeMap<i128, Node>,
}

/// `literal` says that the rest is at most any one number from `low` to `high`.
#[derive(Clone, Copy)]
struct Node {
    low: i128,
    high: i128,
    literal: i32,
}

/// Beyond any sum, and safe to add one to.
const FAR: i128 = 1 << 125;

impl Diagram {
    /// The heaviest weights go first, which leaves the fewest different remainders. Among equals
    /// the longest ladder goes last, where it needs no nodes.
    pub fn new(ladders: &Lists<Rung>) -> Self {
        let order = |ladder: &&[Rung]| (Reverse(ladder.iter().map(|r| r.0).min()), ladder.len());
        let mut rest = 0;
        let level = |ladder: &[Rung]| {
            let mut heights = vec![0];
            for (weight, _) in ladder {
                heights.push(heights[heights.len() - 1] + weight);
            }
            rest += heights[ladder.len()];
            Level {
                heights,
                literals: ladder.iter().map(|rung| rung.1).collect(),
                rest,
                nodes: BTreeMap::new(),
            }
        };
        let sorted = ladders.iter().sorted_by_cached_key(order);
        let mut levels = sorted.rev().map(level).collect_vec();
        levels.reverse();
        Diagram { levels }
    }

    /// No more edges than this are needed for `bound`, which is from zero to below the total.
    pub fn most_edges(&self, bound: i128) -> u128 {
        let total = self.levels[0].rest;
        let size = |level: &Level| level.heights.len() as u128;
        let mut ways_on = vec![1u128; self.levels.len() + 1];
        for (at, level) in self.levels.iter().enumerate().rev() {
            ways_on[at] = ways_on[at + 1].saturating_mul(size(level));
        }
        let (mut edges, mut ways_here, mut unit) = (0u128, 1u128, 0);
        for (level, ways_on) in self.levels.iter().zip(ways_on).dropping_back(1) {
            // Remainders that are still undecided lie this close together, `unit` apart.
            let spread = (level.rest.min(total - level.rest)).min(bound.min(total - bound));
            let width = ((spread / unit.max(1)) as u128 + 1).min(ways_here.min(ways_on));
            edges = edges.saturating_add(width.saturating_mul(size(level)));
            ways_here = ways_here.saturating_mul(size(level));
            unit = level.heights.iter().copied().fold(unit, gcd);
        }
        edges
    }

    /// If `condition` is true, the sum is at most `bound` if `is_at_most`, and else above it.
    pub fn require(
        &mut self,
        condition: i32,
        bound: i128,
        is_at_most: bool,
        writer: &mut ClauseWriter<'_>,
    ) -> Result<()> {
        let truth = writer.constant(true)?;
        // A long sum has more levels than the call stack has room for.
        let (mut open, mut children) = (vec![(0, bound)], Vec::new());
        while let Some(&(level, most)) = open.last() {
            if level > 0 && self.node(level, most, truth).is_some() {
                open.pop();
                continue;
            }
            let (heights, waiting) = (&self.levels[level].heights, open.len());
            writer.tick_by(1 + heights.len() / 2)?;
            children.clear();
            for height in heights {
                match self.node(level + 1, most - height, truth) {
                    Some(child) => children.push(child),
                    None => open.push((level + 1, most - height)),
                }
            }
            if open.len() > waiting {
                continue;
            }
            open.pop();
            match level {
                0 => self.levels[0].link(condition, &children, is_at_most, writer)?,
                _ => self.levels[level].add_node(&children, writer)?,
            }
        }
        Ok(())
    }

    /// The node for "the levels from `level` on add at most `most`", if it has been made.
    fn node(&self, level: usize, most: i128, truth: i32) -> Option<Node> {
        let node = |low, high, literal| Some(Node { low, high, literal });
        let rest = self.levels.get(level).map_or(0, |level| level.rest);
        if most < 0 {
            return node(-FAR, -1, -truth);
        }
        if most >= rest {
            return node(rest, FAR, truth);
        }
        let here = &self.levels[level];
        if level + 1 == self.levels.len() {
            let above = here.heights.partition_point(|&height| height <= most);
            let (low, high) = (here.heights[above - 1], here.heights[above] - 1);
            return node(low, high, -here.literals[above - 1]);
        }
        let (_, &nearest) = here.nodes.range(..=most).next_back()?;
        (most <= nearest.high).then_some(nearest)
    }
}

impl Level {
    /// `children` has the node that each height leads to.
    fn add_node(&mut self, children: &[Node], writer: &mut ClauseWriter<'_>) -> Result<()> {
        let (mut low, mut high, mut literal) = (-FAR, FAR, children[0].literal);
        for (child, height) in children.iter().zip(&self.heights) {
            (low, high) = (low.max(child.low + height), high.min(child.high + height));
        }
        if children.iter().any(|child| child.literal != literal) {
            literal = writer.fresh()?;
            self.link(literal, children, true, writer)?;
            self.link(-literal, children, false, writer)?;
        }
        self.nodes.insert(low, Node { low, high, literal });
        Ok(())
    }

    /// If `condition` is true, so is the child of each height that the ladder reaches. Or, unless
    /// `is_at_most`, the child of each height that it does not pass is false.
    fn link(
        &self,
        condition: i32,
        children: &[Node],
        is_at_most: bool,
        writer: &mut ClauseWriter<'_>,
    ) -> Result<()> {
        let mut start = 0;
        for run in children.chunk_by(|a, b| a.literal == b.literal) {
            let (child, end) = (run[0].literal, start + run.len());
            let (escape, child) = match is_at_most {
                true => (self.literals[..start].last().map(|reached| -reached), child),
                false => (self.literals.get(end - 1).copied(), -child),
            };
            writer.clause(escape.into_iter().chain([-condition, child]))?;
            start = end;
        }
        Ok(())
    }
}
