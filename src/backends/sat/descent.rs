//! Model-improving (SAT-UNSAT) search: asks for a solution that is better than the best.
//!
//! Source: PySAT's `lsu.py`, which asks for one that is better by 1. We *gallop*: the step doubles
//! with each success, up to half the way to the bound, so that large weights take few questions. A
//! step that is refuted raises the bound, and after one that takes a whole turn it is 1 again.

use super::Verdict;
use super::minimise::Minimiser;
use super::tuning::{DIAGRAM_EDGES, QUESTION_CONFLICTS, UNPAUSED_DESCENT_CONFLICTS};
use crate::clauses::WeightedSum;
use crate::error::Result;
use crate::model::{Lists, Rung};

pub(super) struct Descent {
    sum: WeightedSum,
    /// The edges that a decision diagram of the sum may still take.
    allowance: usize,
    step: i128,
    /// The greatest weight that was last asked for, and the literal that requires it.
    question: Option<(i128, i32)>,
}

impl Descent {
    pub fn new(ladders: &Lists<Rung>) -> Self {
        Descent {
            sum: WeightedSum::new(ladders.clone()),
            allowance: DIAGRAM_EDGES,
            step: 1,
            question: None,
        }
    }

    pub fn take_turn(&mut self, known: &mut Minimiser<'_, '_, '_>, mut budget: u64) -> Result<()> {
        while budget > 0 && known.is_open()? {
            self.step = self.step.min((known.best - known.bound + 1) / 2);
            let most = known.best - self.step;
            let is_light = self.at_most(most, known)?;
            match known.ask(&[is_light], &mut budget)? {
                Verdict::Solved(_) => self.step *= 2,
                Verdict::Refuted => {
                    known.raise_bound(most + 1);
                    self.step = (self.step + 1) / 2;
                }
                Verdict::Paused => self.step = 1,
            }
            budget = budget.saturating_sub(match known.session.can_pause() {
                true => QUESTION_CONFLICTS,
                false => UNPAUSED_DESCENT_CONFLICTS,
            });
        }
        Ok(())
    }

    /// A literal that requires a weight of at most `most`. The one before it is retired.
    fn at_most(&mut self, most: i128, known: &mut Minimiser<'_, '_, '_>) -> Result<i32> {
        match self.question {
            Some((asked, literal)) if asked == most => return Ok(literal),
            Some((_, literal)) => known.session.add(&[-literal]),
            None => {}
        }
        let literal = known.session.extend(|writer| {
            let literal = writer.fresh()?;
            self.sum
                .require(literal, (most, true), self.allowance, writer)?;
            self.allowance = self.allowance.saturating_sub(writer.written() / 2);
            Ok(literal)
        })?;
        self.question = Some((most, literal));
        Ok(literal)
    }
}
