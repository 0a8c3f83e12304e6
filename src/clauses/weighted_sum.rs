//! Pseudo-Boolean constraints as clauses: bounds on a weighted sum of literals.
//!
//! The terms come in *ladders*, where each literal implies the one before it, as those of an
//! integer in the order encoding do. A bound is written with a totalizer if all weights are equal,
//! else with a [decision diagram](super::decision_diagram) if that is small enough, and else with
//! adders. All three are kept, so that later bounds on the same sum share their clauses.

use itertools::Itertools;
use num_integer::gcd;

use super::ClauseWriter;
use super::cardinality::Cardinality;
use super::decision_diagram::Diagram;
use super::tuning::EDGES_PER_RUNG;
use crate::error::Result;
use crate::model::{Lists, Rung};

/// A sum whose weights add up to less than 2¹²⁴.
pub(crate) struct WeightedSum {
    ladders: Lists<Rung>,
    total: i128,
    diagram: Option<Diagram>,
    /// How many literals are true, and the top of that count.
    counted: Option<(Cardinality, usize)>,
    added: Option<Cardinality>,
}

impl WeightedSum {
    pub fn new(ladders: Lists<Rung>) -> Self {
        WeightedSum {
            total: ladders.entries().iter().map(|rung| rung.0).sum(),
            ladders,
            diagram: None,
            counted: None,
            added: None,
        }
    }

    /// If `condition` is true, the sum is at most `bound` if `is_at_most`, and else above it.
    /// A diagram may have `allowance` edges.
    pub fn require(
        &mut self,
        condition: i32,
        (bound, is_at_most): (i128, bool),
        allowance: usize,
        writer: &mut ClauseWriter<'_>,
    ) -> Result<()> {
        if !(0..self.total).contains(&bound) {
            return match (bound >= 0) == is_at_most {
                true => Ok(()),
                false => writer.clause([-condition]),
            };
        }
        let rungs = self.ladders.entries();
        writer.tick_by(1 + rungs.len() / 8)?;
        let is_count = rungs.len() == self.ladders.len() && rungs.iter().map(|r| r.0).all_equal();
        // A totalizer for "nearly all" would be needlessly high, and a diagram is not.
        if !is_count || self.total - bound <= bound / 2 {
            return self.by_weight(condition, (bound, is_at_most), allowance, writer);
        }
        let most = (bound / rungs[0].0) as usize;
        let counted = match self.counted.take().filter(|&(_, top)| top > most) {
            Some(counted) => counted,
            None => {
                // One to spare serves the other half of an equation.
                let (literals, top) = (rungs.iter().map(|rung| rung.1).collect_vec(), most + 2);
                (writer.cardinality(&literals, top)?, top)
            }
        };
        let (count, _) = self.counted.insert(counted);
        compare(count, condition, (most as i128, is_at_most), writer)
    }

    fn by_weight(
        &mut self,
        condition: i32,
        (bound, is_at_most): (i128, bool),
        allowance: usize,
        writer: &mut ClauseWriter<'_>,
    ) -> Result<()> {
        let ladders = &self.ladders;
        let diagram = self.diagram.get_or_insert_with(|| Diagram::new(ladders));
        let affordable = (allowance as u128).max(EDGES_PER_RUNG * ladders.entries().len() as u128);
        if self.added.is_none() && diagram.most_edges(bound) <= affordable {
            return diagram.require(condition, bound, is_at_most, writer);
        }
        let added = match self.added.take() {
            Some(added) => added,
            None => writer.add_up(ladders)?,
        };
        compare(
            self.added.insert(added),
            condition,
            (bound, is_at_most),
            writer,
        )
    }
}

fn compare(
    number: &Cardinality,
    condition: i32,
    (bound, is_at_most): (i128, bool),
    writer: &mut ClauseWriter<'_>,
) -> Result<()> {
    let clauses = match is_at_most {
        true => number.at_most(bound as u128),
        false => number.at_least(bound as u128 + 1),
    };
    let write = |clause: Vec<i32>| writer.clause(clause.into_iter().chain([-condition]));
    clauses.into_iter().try_for_each(write)
}

impl ClauseWriter<'_> {
    fn add_up(&mut self, ladders: &Lists<Rung>) -> Result<Cardinality> {
        let bits = ladders.iter().map(|ladder| self.in_binary(ladder));
        let bits: Vec<Rung> = bits.flatten_ok().try_collect()?;
        self.adder_network(bits.into_iter().map(|(weight, bit)| (weight as u128, bit)))
    }

    /// The height of a ladder as a sum of few independent terms: its bits, in units of the greatest
    /// divisor of its weights.
    pub fn in_binary(&mut self, ladder: &[Rung]) -> Result<Vec<Rung>> {
        let unit = ladder.iter().map(|rung| rung.0).fold(0, gcd);
        let mut heights = vec![0];
        for (weight, _) in ladder {
            heights.push(heights[heights.len() - 1] + weight / unit);
        }
        let width = (i128::BITS - heights[ladder.len()].leading_zeros()) as usize;
        if ladder.len() <= width {
            return Ok(ladder.to_vec());
        }
        let mut bits = Vec::new();
        for place in 0..width {
            let (bit, mut start) = (self.fresh()?, 0);
            // The bit is the same for a whole run of heights, which two literals pick out.
            for run in heights.chunk_by(|a, b| (a ^ b) >> place & 1 == 0) {
                let below = ladder[..start].last().map(|rung| -rung.1);
                start += run.len();
                let above = ladder.get(start - 1).map(|rung| rung.1);
                let value = if run[0] >> place & 1 == 1 { bit } else { -bit };
                self.clause(below.into_iter().chain(above).chain([value]))?;
            }
            bits.push((unit << place, bit));
        }
        Ok(bits)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::control::Control;

    /// The weights of each ladder.
    fn ladders() -> impl Strategy<Value = Vec<Vec<i128>>> {
        prop_oneof![
            vec(vec(1..4i128, 1..6), 0..4),
            vec(vec(1..40i128, 1..3), 0..6),
            vec(Just(vec![3]), 0..8),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(400))]

        #[test]
        fn every_encoding_decides_each_bound_and_keeps_the_count(
            weights in ladders(), shares in vec(0..=24i128, 1..4), has_adders: bool,
        ) {
            let control = Control::for_tests();
            let mut literals = 1..;
            let rungs = |ladder: &Vec<i128>| ladder.iter().copied().zip(&mut literals).collect_vec();
            let ladders: Lists<Rung> = weights.iter().map(rungs).collect();
            let first_condition = ladders.entries().len();
            let mut writer = ClauseWriter::new(first_condition + shares.len(), &control);
            for pair in ladders.iter().flat_map(|ladder| ladder.windows(2)) {
                writer.clause([pair[0].1, -pair[1].1])?;
            }
            let mut sum = WeightedSum::new(ladders.clone());
            if has_adders {
                sum.added = Some(writer.add_up(&ladders)?);
            }
            let bounds = shares.iter().map(|share| share * sum.total / 20 - 1).collect_vec();
            for (condition, &bound) in (first_condition as i32 + 1..).zip(&bounds) {
                sum.require(condition, (bound, true), usize::MAX, &mut writer)?;
                sum.require(-condition, (bound, false), usize::MAX, &mut writer)?;
            }
            let answers = writer.finish().all_answers();
            let assignments: usize = weights.iter().map(|ladder| ladder.len() + 1).product();
            prop_assert_eq!(answers.len(), assignments);
            prop_assert!(answers.iter().all_unique());
            for ones in answers {
                let chosen = ones.iter().filter_map(|&one| ladders.entries().get(one as usize));
                let weight: i128 = chosen.map(|rung| rung.0).sum();
                for (condition, &bound) in (first_condition as u32..).zip(&bounds) {
                    prop_assert_eq!(ones.contains(&condition), weight <= bound);
                }
            }
        }
    }
}
