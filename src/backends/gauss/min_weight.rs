//! Minimum-weight decoding: finds the solution with the fewest ones, or else a good one and a
//! bound.
//!
//! The solutions are a coset of a linear code, the null space. Each of its blocks goes to the
//! [Walsh-Hadamard transform](walsh_hadamard) if it is small, and else to [information
//! sets](super::information_sets) in rounds of doubling effort.

use super::blocks::Block;
use super::dense_core::Core;
use super::information_sets::Decoder;
use super::tuning::{DIMENSIONS_A_SECOND, Tuning};
use super::{Context, packing_bound, walsh_hadamard};
use crate::backend::Findings;
use crate::error::Stop;
use crate::model::Gf2;

pub(super) struct MinWeight<'a> {
    system: &'a Gf2,
    tuning: Tuning,
    context: Context<'a>,
    /// The best solution so far. Outside the open blocks it is proved best.
    values: Vec<bool>,
    open: Vec<(Block, Decoder<'a>)>,
    /// The ones of the last solution reported, and the last bound.
    reported: (u64, u64),
}

impl<'a> MinWeight<'a> {
    pub fn new(system: &'a Gf2, tuning: Tuning, context: Context<'a>) -> Result<Self, Stop> {
        Ok(MinWeight {
            system,
            tuning,
            context,
            values: context.control.filled(false, system.variables)?,
            open: Vec::new(),
            reported: (u64::MAX, 0),
        })
    }

    /// Takes in one component.
    pub fn add(&mut self, core: &Core<'_>) -> Result<(), Stop> {
        let mut ones = 0;
        core.one_solution(|variable, value| {
            self.values[variable] = value;
            ones += usize::from(value);
        })?;
        if core.dimensions() == 0 || ones == 0 {
            return Ok(());
        }
        for block in Block::all_of(core, self.tuning.basis_bits, self.context.control)? {
            if block.dimensions <= self.tuning.at_once {
                walsh_hadamard::minimise(&block, &mut self.values, self.context)?;
            } else {
                let decoder = Decoder::new(&block, &self.values, self.context)?;
                self.open.push((block, decoder));
            }
        }
        Ok(())
    }

    /// Closes the open blocks, as far as the budget and the limits allow.
    pub fn finish(mut self, findings: &mut Findings<'_>) -> Result<(), Stop> {
        let control = self.context.control;
        let mut random = control.random();
        let mut budget = self.tuning.first_budget;
        let mut ending = Ok(());
        // The first round of decoding comes before any transform, as it settles light solutions.
        for round in 0u64.. {
            if self.report(findings)? {
                break;
            }
            ending?;
            let is_enough = |wanted| self.reported.1 >= wanted || self.reported.0 < wanted;
            if control.sufficient_bound().is_some_and(is_enough) {
                return Err(Stop::GaveUp);
            }
            let open = self.open.iter().enumerate();
            let smallest = open.min_by_key(|(_, (block, _))| block.dimensions);
            let within_reach = |block: &Block| round > 0 && self.can_transform(block, budget);
            if let Some((at, _)) = smallest.filter(|(_, (block, _))| within_reach(block)) {
                ending = walsh_hadamard::minimise(&self.open[at].0, &mut self.values, self.context);
                if ending.is_ok() {
                    self.open.swap_remove(at);
                }
                continue;
            }
            if budget > self.tuning.last_budget && control.time_left().is_none() {
                return Err(Stop::GaveUp);
            }
            let share = budget / self.open.len() as u64;
            ending = self.open.iter_mut().try_for_each(|(block, decoder)| {
                let ending = decoder.improve(share, &mut random);
                decoder.write(block, &mut self.values);
                ending.and_then(|()| control.check())
            });
            self.open.retain(|(_, open)| open.bound < open.weight);
            budget = budget.saturating_mul(2);
        }
        Ok(())
    }

    /// A block past the usual size is transformed if decoding has had its turn and time allows.
    fn can_transform(&self, block: &Block, budget: u64) -> bool {
        let control = self.context.control;
        let seconds = (block.dimensions as f64 - DIMENSIONS_A_SECOND).exp2();
        let fits = |left: std::time::Duration| seconds < left.as_secs_f64();
        let had_its_turn = budget > self.tuning.last_budget && block.dimensions < 64;
        block.dimensions <= self.tuning.transformed
            || (had_its_turn && control.time_left().is_some_and(fits))
    }

    /// Reports what has improved. Returns whether the solution is proved best.
    fn report(&mut self, findings: &mut Findings<'_>) -> Result<bool, Stop> {
        let values = (0..).zip(&self.values);
        let ones = Vec::from_iter(values.filter_map(|(at, &is_one)| is_one.then_some(at)));
        if (ones.len() as u64) < self.reported.0 {
            self.reported.0 = ones.len() as u64;
            findings.solution(&ones)?;
        }
        if self.open.is_empty() {
            return Ok(true);
        }
        let mut is_open = vec![false; self.values.len()];
        for &variable in self.open.iter().flat_map(|(block, _)| &block.variables) {
            is_open[variable as usize] = true;
        }
        let settled = ones.iter().filter(|&&at| !is_open[at as usize]).count() as u64;
        let decoded: u64 = self.open.iter().map(|(_, decoder)| decoder.bound).sum();
        let packed = packing_bound::least_ones(self.system, &is_open, &self.values);
        self.reported.1 = self.reported.1.max(settled + decoded.max(packed));
        findings.lower_bound(self.reported.1);
        Ok(self.reported.1 >= self.reported.0)
    }
}
