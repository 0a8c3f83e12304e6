//! The arcs of a directed graph, each with a literal, and the subtours that an assignment makes of them.

use itertools::Itertools;

use super::{Lists, holds};

pub(crate) struct Arcs {
    /// Where the arcs out of each vertex lead, ascending.
    pub heads: Lists,
    /// Says of each of those that the cycle takes it.
    pub literals: Vec<i32>,
    /// The vertex from which the cycle is numbered.
    pub root: u32,
}

impl Arcs {
    pub fn vertices(&self) -> std::ops::Range<u32> {
        0..self.heads.len() as u32
    }

    /// The literal and the head of each arc out of `tail`.
    pub fn leaving(&self, tail: u32) -> impl Iterator<Item = (i32, u32)> {
        let arcs = self.heads.range(tail as usize);
        arcs.map(|arc| (self.literals[arc], self.heads.entries()[arc]))
    }

    pub fn literal(&self, tail: u32, head: u32) -> Option<i32> {
        let at = self.heads[tail as usize].binary_search(&head).ok()?;
        Some(self.literals[self.heads.range(tail as usize).start + at])
    }

    pub fn successors(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<Option<u32>> {
        let chosen = |tail| self.heads.range(tail).find(|&arc| is_chosen(arc));
        let heads = (0..self.heads.len()).map(|tail| Some(self.heads.entries()[chosen(tail)?]));
        heads.collect()
    }

    /// The vertices of each cycle that `values` make, if they make several.
    pub fn subtours(&self, values: &[bool]) -> Vec<Vec<u32>> {
        let next = self.successors(|arc| holds(self.literals[arc], values));
        let mut is_seen = vec![false; next.len()];
        let cycle = |start| {
            let walk = std::iter::successors(Some(start), |&vertex| next[vertex as usize]);
            walk.take_while(|&vertex| !std::mem::replace(&mut is_seen[vertex as usize], true))
                .collect_vec()
        };
        let cycles = self
            .vertices()
            .map(cycle)
            .filter(|cycle| !cycle.is_empty())
            .collect_vec();
        if cycles.len() == 1 {
            Vec::new()
        } else {
            cycles
        }
    }

    /// For each of those, the clause that some arc leaves it.
    pub fn cuts(&self, values: &[bool]) -> Vec<Vec<i32>> {
        let cycles = self.subtours(values);
        if cycles.is_empty() {
            return Vec::new();
        }
        let mut cycle_of = vec![0; self.heads.len()];
        for (number, cycle) in cycles.iter().enumerate() {
            cycle
                .iter()
                .for_each(|&vertex| cycle_of[vertex as usize] = number);
        }
        let mut cuts = vec![Vec::new(); cycles.len()];
        for (tail, &cycle) in (0..).zip(&cycle_of) {
            let exits = self
                .leaving(tail)
                .filter(|&(_, head)| cycle_of[head as usize] != cycle);
            cuts[cycle].extend(exits.map(|(arc, _)| arc));
        }
        cuts
    }
}
