//! One cycle through every vertex of a directed graph, in clauses over a literal for each arc.
//!
//! Every vertex has one arc in and one out, which makes a set of cycles. To leave a single cycle, a
//! solver is told lazily that an arc must leave each subtour that it finds (subtour elimination).
//! A formula that must be whole numbers the vertices along the cycle instead.

use itertools::Itertools;

use super::{ClauseWriter, Lists, holds, limit_entries};
use crate::error::Result;

pub(crate) struct Arcs {
    /// Where the arcs out of each vertex lead, ascending.
    pub heads: Lists,
    /// Says of each of those that the cycle takes it.
    pub literals: Vec<i32>,
    /// The vertex from which the cycle is numbered.
    pub root: u32,
}

impl Arcs {
    fn vertices(&self) -> std::ops::Range<u32> {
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

    /// `most_leaving` is 1, unless the literals already allow no more than one arc out of a vertex.
    pub fn write_degrees(&self, most_leaving: usize, writer: &mut ClauseWriter<'_>) -> Result<()> {
        let tails = self.heads.transposed(self.heads.len(), |&h| h as usize);
        for vertex in self.vertices() {
            let leaving = self.leaving(vertex).map(|(arc, _)| arc);
            writer.between(&leaving.collect_vec(), 1..=most_leaving)?;
            let entering = tails[vertex as usize].iter();
            let entering = entering.filter_map(|&tail| self.literal(tail, vertex));
            writer.between(&entering.collect_vec(), 1..=1)?;
            // Cycles of two are by far the commonest short ones.
            for (there, head) in self.leaving(vertex).filter(|&(_, head)| head > vertex) {
                if let Some(back) = self.literal(head, vertex).filter(|_| self.heads.len() > 2) {
                    writer.clause([-there, -back])?;
                }
            }
        }
        Ok(())
    }

    /// Gives the root the number 0, and each other vertex one more than the one before it, in
    /// binary. A cycle that misses the root is too short for its numbers to wrap round.
    pub fn write_positions(&self, writer: &mut ClauseWriter<'_>) -> Result<()> {
        let width = self.heads.len().next_power_of_two().ilog2() as usize;
        limit_entries((6 * width * self.heads.entries().len()) as u64)?;
        let bits = (0..width * self.heads.len()).map(|_| writer.fresh());
        let bits: Vec<i32> = bits.try_collect()?;
        let position = |vertex: u32| &bits[width * vertex as usize..][..width];
        for &bit in position(self.root) {
            writer.clause([-bit])?;
        }
        for tail in self.vertices() {
            let following = plus_one(position(tail), writer)?;
            for (arc, head) in self.leaving(tail).filter(|&(_, head)| head != self.root) {
                for (&a, &b) in following.iter().zip(position(head)) {
                    writer.clause([-arc, -a, b])?;
                    writer.clause([-arc, a, -b])?;
                }
            }
        }
        Ok(())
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

/// The bits of a number plus one, the lowest first, without the last carry.
fn plus_one(bits: &[i32], writer: &mut ClauseWriter<'_>) -> Result<Vec<i32>> {
    let Some((&lowest, higher)) = bits.split_first() else {
        return Ok(Vec::new());
    };
    let (mut sum, mut carry) = (vec![-lowest], lowest);
    for &bit in higher {
        sum.push(writer.parity(&[bit, carry])?);
        carry = writer.both(bit, carry)?;
    }
    Ok(sum)
}
