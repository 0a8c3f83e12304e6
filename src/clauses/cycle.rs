//! One cycle through every vertex of a directed graph, in clauses over a literal for each arc.
//!
//! Every vertex has one arc in and one out, which makes a set of cycles. To leave a single cycle, a
//! solver is told lazily that an arc must leave each subtour that it finds (subtour elimination).
//! A formula that must be whole numbers the vertices along the cycle instead.

use itertools::Itertools;

use super::ClauseWriter;
use crate::error::Result;
use crate::model::{Arcs, limit_entries};

impl Arcs {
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
