//! Branch and bound by questions: is there a solution that costs at most so much?
//!
//! Most of the work goes to the *descent*, which asks for a little less than the best. The rest goes
//! to *probing* a little above the bound, where a refutation is easiest, so that a stopped run has
//! a bound too. Both gallop: a step doubles with each success.

use pumpkin_core::predicates::PredicateConstructor;

use super::session::{Objective, Session, Verdict};
use super::tuning::{FIRST_TURN, PROBING_SHARE, TURN_GROWTH};
use crate::backend::Findings;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::Constraints;

struct Minimiser<'m, 'a, 'f> {
    session: &'m mut Session<'a>,
    model: &'m Constraints,
    findings: &'m mut Findings<'f>,
    objective: Objective,
    /// The values of the objective's variable that may still give a better solution.
    low: i64,
    high: i64,
}

pub(super) fn cheapest(
    session: &mut Session<'_>,
    model: &Constraints,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<()> {
    let objective =
        (session.objective).ok_or_else(|| Error::internal("the cost was not loaded"))?;
    let mut known = Minimiser {
        low: session.least(objective.id).into(),
        high: session.greatest(objective.id).into(),
        session,
        model,
        findings,
        objective,
    };
    let (mut turn, mut down, mut up) = (FIRST_TURN, 0, 0);
    while known.low <= known.high {
        if let Some(cost) = control.cost_to_beat() {
            known.beat(cost)?;
        }
        let mut budget = turn;
        while budget > 0 && known.low <= known.high {
            down = down.min((known.high - known.low) / 2);
            down = match known.ask(known.high - down, &mut budget)? {
                Verdict::Solved(_) => 2 * down + 1,
                Verdict::Refuted => down / 2,
                Verdict::Paused => 0,
            };
        }
        budget = turn / PROBING_SHARE;
        while budget > 0 && known.low < known.high {
            up = up.min((known.high - known.low) / 2);
            up = match known.ask(known.low + up, &mut budget)? {
                Verdict::Refuted => 2 * up + 1,
                _ => up / 4,
            };
        }
        turn = turn.saturating_add(turn / TURN_GROWTH);
    }
    Ok(())
}

impl Minimiser<'_, '_, '_> {
    fn ask(&mut self, most: i64, budget: &mut u64) -> Result<Verdict> {
        let Objective { id, unit, constant } = self.objective;
        let assumed = (most < self.high).then(|| id.upper_bound_predicate(most as i32));
        let verdict = self.session.solve_within(assumed.as_slice(), budget)?;
        match &verdict {
            Verdict::Solved(values) => {
                let answer = Constraints::answer(values.iter().copied());
                self.findings.solution(&answer)?;
                self.model
                    .cost_of(&answer)
                    .map_or(Ok(()), |cost| self.beat(cost))?;
            }
            Verdict::Refuted => {
                self.low = most + 1;
                self.session
                    .add(vec![id.lower_bound_predicate(self.low as i32)])?;
            }
            Verdict::Paused => self.low = self.low.max(self.session.least(id).into()),
        }
        let bound = self.low.min(self.high + 1);
        self.findings
            .lower_bound(constant + unit * i128::from(bound));
        Ok(verdict)
    }

    /// Rules out the solutions that cost `cost` or more.
    fn beat(&mut self, cost: i128) -> Result<()> {
        let Objective { id, unit, constant } = self.objective;
        let most = (cost - 1 - constant).div_euclid(unit);
        if most < self.high.into() {
            self.high = most.max(i128::from(self.low) - 1) as i64;
            self.session
                .add(vec![id.upper_bound_predicate(self.high as i32)])?;
        }
        Ok(())
    }
}
