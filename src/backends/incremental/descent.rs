//! Model-improving (SAT-UNSAT) search: asks for a solution that is better than the best.
//!
//! Source: PySAT's `lsu.py`, which asks for one that is better by 1. We *gallop*: the step doubles
//! with each success, up to half the way to the bound, so that a wide range of costs takes few
//! questions. A *probe* gallops up from the bound, where a refutation is easiest, so that a stopped
//! run has a bound too.

use super::minimiser::{Minimiser, Minimising};
use super::tuning::{
    QUESTION_CONFLICTS, QUESTION_SLICE, SLICES_PER_PROBE, UNPAUSED_DESCENT_CONFLICTS,
};
use crate::backend::{Findings, Reply};
use crate::control::Control;
use crate::error::Result;

/// How far below the cost just under the best the next question is, and how far above the bound.
#[derive(Default)]
pub(crate) struct Descent {
    down: i128,
    up: i128,
}

impl Descent {
    /// Asks one question, which must be open.
    fn improve<S: Minimising + ?Sized>(
        &mut self,
        known: &mut Minimiser<'_, '_, S>,
        budget: &mut u64,
    ) -> Result<()> {
        self.down = self.down.min(known.gap().map_or(0, |gap| (gap - 1) / 2));
        self.down = match known.ask_below(known.best.map(|best| best - 1 - self.down), budget)? {
            Reply::Solved(_) => 2 * self.down + 1,
            Reply::Refuted(_) => self.down / 2,
            Reply::Paused => 0,
        };
        Ok(())
    }

    fn probe<S: Minimising + ?Sized>(
        &mut self,
        known: &mut Minimiser<'_, '_, S>,
        mut budget: u64,
    ) -> Result<()> {
        while let Some(gap @ 2..) = known.gap().filter(|_| budget > 0) {
            self.up = self.up.min((gap - 1) / 2);
            self.up = match known.ask_below(Some(known.bound + self.up), &mut budget)? {
                Reply::Refuted(_) => 2 * self.up + 1,
                _ => self.up / 4,
            };
            budget = budget.saturating_sub(QUESTION_CONFLICTS);
        }
        Ok(())
    }

    pub fn take_turn<S: Minimising>(
        &mut self,
        known: &mut Minimiser<'_, '_, S>,
        mut budget: u64,
    ) -> Result<()> {
        while budget > 0 && known.is_open()? {
            self.improve(known, &mut budget)?;
            budget = budget.saturating_sub(match known.solver.can_pause() {
                true => QUESTION_CONFLICTS,
                false => UNPAUSED_DESCENT_CONFLICTS,
            });
        }
        Ok(())
    }
}

/// Finds the cheapest solution by descent and probes alone.
pub(crate) fn minimise(
    solver: &mut dyn Minimising,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<()> {
    let (known, mut descent) = (
        &mut Minimiser::new(solver, control, findings),
        Descent::default(),
    );
    let mut slices = 0_u64;
    while known.is_open()? {
        descent.improve(known, &mut { QUESTION_SLICE })?;
        slices += u64::from(descent.down == 0);
        if descent.down == 0 && slices.is_multiple_of(SLICES_PER_PROBE) {
            descent.probe(known, QUESTION_SLICE)?;
        }
    }
    Ok(())
}
