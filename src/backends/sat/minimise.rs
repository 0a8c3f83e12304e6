//! Weighted MaxSAT: finds a solution in which the true literals weigh least.
//!
//! [Core-guided search](super::core_guided) raises the bound, and [descent](super::descent) finds
//! ever better solutions. Either may be far quicker than the other, so they take turns of growing
//! length on one solver, and a stopped run has made progress on both.

use super::Verdict;
use super::core_guided::CoreGuided;
use super::descent::Descent;
use super::session::Session;
use super::tuning::{FIRST_TURN, TURN_GROWTH};
use crate::backend::Findings;
use crate::error::{Result, Stop};
use crate::model::{Lists, Rung, holds};

/// What is known of the least weight. Weights leave out the model's base cost.
pub(super) struct Minimiser<'m, 'a, 'f> {
    pub session: &'m mut Session<'a>,
    findings: &'m mut Findings<'f>,
    pub ladders: &'m Lists<Rung>,
    /// The weight of the best solution, which may be another backend's.
    pub best: i128,
    /// No solution weighs less.
    pub bound: i128,
}

pub(super) fn fewest(session: &mut Session<'_>, findings: &mut Findings<'_>) -> Result<()> {
    let originals = 1..=session.numbering.originals() as i32;
    let ladders = originals.map(|literal| [(1, literal)]).collect();
    minimise(session, &ladders, findings)
}

/// The session must have every variable of its model.
pub(super) fn cheapest(session: &mut Session<'_>, findings: &mut Findings<'_>) -> Result<()> {
    minimise(session, &session.cnf.costs, findings)
}

fn minimise(
    session: &mut Session<'_>,
    ladders: &Lists<Rung>,
    findings: &mut Findings<'_>,
) -> Result<()> {
    let Some(values) = session.solve(&[])? else {
        return Ok(());
    };
    let mut minimiser = Minimiser {
        session,
        findings,
        ladders,
        best: i128::MAX,
        bound: 0,
    };
    minimiser.report(&values)?;
    let (mut cores, mut descent) = (CoreGuided::new(ladders), Descent::new(ladders));
    let mut turn = FIRST_TURN;
    while minimiser.is_open()? {
        cores.take_turn(&mut minimiser, turn)?;
        descent.take_turn(&mut minimiser, turn)?;
        turn = turn.saturating_add(turn / TURN_GROWTH);
    }
    Ok(())
}

impl Minimiser<'_, '_, '_> {
    /// Whether a better solution may still exist.
    pub fn is_open(&mut self) -> Result<bool, Stop> {
        let base = self.session.cnf.base_cost();
        if let Some(cost) = self.session.control.cost_to_beat() {
            self.best = self.best.min(cost - base);
        }
        let bound = base + self.bound;
        let sufficient = self.session.control.sufficient_bound();
        if self.bound < self.best && sufficient.is_some_and(|enough| bound >= enough.into()) {
            return Err(Stop::GaveUp);
        }
        Ok(self.bound < self.best)
    }

    /// Asks for a solution with the `assumed` literals, and reports it if it is the best so far.
    pub fn ask(&mut self, assumed: &[i32], budget: &mut u64) -> Result<Verdict> {
        let verdict = self.session.solve_within(assumed, budget)?;
        if let Verdict::Solved(values) = &verdict {
            self.report(values)?;
        }
        Ok(verdict)
    }

    fn report(&mut self, values: &[bool]) -> Result<(), Stop> {
        let paid = (self.ladders.entries().iter()).filter(|rung| holds(rung.1, values));
        let weight = paid.map(|rung| rung.0).sum();
        if weight < self.best {
            self.best = weight;
            self.findings
                .solution(&self.session.numbering.answer(values))?;
        }
        Ok(())
    }

    /// Records that no solution that is better than the best weighs less than `bound`.
    pub fn raise_bound(&mut self, bound: i128) {
        self.bound = self.bound.max(bound.min(self.best));
        let base = self.session.cnf.base_cost();
        self.findings.lower_bound(base + self.bound);
    }
}
