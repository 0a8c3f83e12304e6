//! The clauses of `circuit` and `connected` that are too many to write down, found when broken.
//!
//! For `circuit` they are subtour cuts. For `connected` they are *vertex separators*: two chosen
//! vertices need a chosen one in any set that parts them.

use itertools::Itertools;

use crate::model::{Arcs, Lists, holds};

/// The constraints of a model whose clauses come lazily.
#[derive(Default)]
pub(crate) struct LazyCuts {
    pub circuits: Vec<Arcs>,
    pub regions: Vec<Region>,
}

/// A `connected` constraint over literals.
pub(crate) struct Region {
    pub chosen: Vec<i32>,
    /// Without loops or repeats.
    pub neighbours: Lists,
}

impl LazyCuts {
    pub fn is_empty(&self) -> bool {
        self.circuits.is_empty() && self.regions.is_empty()
    }

    /// Clauses that hold in every solution and that `values` breaks; none if it keeps them all.
    pub fn broken(&self, values: &[bool]) -> Vec<Vec<i32>> {
        let subtours = self.circuits.iter().flat_map(|arcs| arcs.cuts(values));
        let separators = self.regions.iter().flat_map(|region| region.cuts(values));
        let without_repeats = |cut: Vec<i32>| cut.into_iter().unique().collect();
        subtours.chain(separators).map(without_repeats).collect()
    }
}

impl Region {
    /// Separators are trimmed only where that takes no more steps than this for all parts together.
    const MOST_TRIMMING: usize = 1 << 22;

    pub fn new(chosen: Vec<i32>, edges: &[[u32; 2]]) -> Self {
        let mut neighbours = vec![Vec::new(); chosen.len()];
        for &[a, b] in edges.iter().filter(|[a, b]| a != b) {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        let distinct = |list: Vec<u32>| list.into_iter().sorted_unstable().dedup();
        let neighbours = neighbours.into_iter().map(distinct).collect();
        Region { chosen, neighbours }
    }

    /// What can be reached from `start` through vertices that `enter` lets in, each once.
    fn flood(&self, start: u32, mut enter: impl FnMut(usize) -> bool) -> Vec<u32> {
        let mut reached = Vec::from_iter(enter(start as usize).then_some(start));
        let mut done = 0;
        while let Some(&vertex) = reached.get(done) {
            let around = self.neighbours[vertex as usize].iter();
            reached.extend(around.filter(|&&next| enter(next as usize)));
            done += 1;
        }
        reached
    }

    fn cuts(&self, values: &[bool]) -> Vec<Vec<i32>> {
        let cut = |(ends, between): ([u32; 2], Vec<u32>)| {
            let between = between.into_iter().map(|v| self.chosen[v as usize]);
            between
                .chain(ends.map(|end| -self.chosen[end as usize]))
                .collect()
        };
        self.separators(values).into_iter().map(cut).collect()
    }

    /// If the chosen vertices fall into parts, a vertex of each part and one of the next, with the
    /// vertices that keep them apart.
    pub fn separators(&self, values: &[bool]) -> Vec<([u32; 2], Vec<u32>)> {
        let mut is_open = self.chosen.iter().map(|&l| holds(l, values)).collect_vec();
        let starts = 0..self.chosen.len() as u32;
        let parts = starts.map(|start| self.flood(start, |at| std::mem::take(&mut is_open[at])));
        let parts = parts.filter(|part| !part.is_empty()).collect_vec();
        if parts.len() < 2 {
            return Vec::new();
        }
        let work = parts
            .len()
            .saturating_mul(self.neighbours.entries().len() + is_open.len());
        let cut = |(part, other): (&Vec<u32>, &Vec<u32>)| {
            let around = part.iter().flat_map(|&v| &self.neighbours[v as usize]);
            let outside = around.filter(|&&v| !holds(self.chosen[v as usize], values));
            let mut separator = outside.copied().unique().collect_vec();
            if work <= Self::MOST_TRIMMING {
                self.trim(&mut separator, other[0]);
            }
            ([part[0], other[0]], separator)
        };
        parts
            .iter()
            .zip(parts.iter().cycle().skip(1))
            .map(cut)
            .collect()
    }

    /// Keeps those of a `separator` that a path from `start` can meet first.
    fn trim(&self, separator: &mut Vec<u32>, start: u32) {
        let (mut is_wall, mut is_met) = (
            vec![false; self.chosen.len()],
            vec![false; self.chosen.len()],
        );
        separator.iter().for_each(|&v| is_wall[v as usize] = true);
        self.flood(start, |at| {
            !std::mem::replace(&mut is_met[at], true) && !is_wall[at]
        });
        separator.retain(|&v| is_met[v as usize]);
    }
}
