//! Puts the engine's questions to a Pumpkin session.

use pumpkin_core::predicates::{Predicate as Bound, PredicateConstructor};

use super::session::{Objective, Session};
use crate::backend::{Incremental, Predicate, Reply};
use crate::backends::incremental::minimiser::Minimising;
use crate::error::{Error, Result};
use crate::model::Constraints;

impl Session<'_> {
    fn costs_at_most(&self, most: i128) -> Bound {
        let Objective { id, unit, constant } = self.objective;
        let level = (most - constant).div_euclid(unit);
        match level < self.solver.lower_bound(&id).into() {
            true => Bound::trivially_false(),
            false => {
                id.upper_bound_predicate(level.min(self.solver.upper_bound(&id).into()) as i32)
            }
        }
    }
}

/// It has only what listing needs, so a clause says where variables are not, and nothing is assumed.
impl Incremental for Session<'_> {
    fn add(&mut self, clause: &[Predicate]) -> Result<()> {
        let mut bounds = Vec::new();
        for &predicate in clause {
            let id = self.ids[predicate.variable_among(self.ids.len())?];
            match i32::try_from(predicate.low) {
                Ok(value) if !predicate.is_within && predicate.low == predicate.high => {
                    bounds.push(id.disequality_predicate(value));
                }
                _ => return Err(Error::unsupported("pumpkin takes no such clause")),
            }
        }
        self.require(bounds)
    }

    fn solve(&mut self, assumed: &[Predicate], budget: &mut u64) -> Result<Reply> {
        match assumed {
            [] => self.solve_within(&[], budget),
            _ => Err(Error::unsupported("pumpkin takes no assumptions")),
        }
    }
}

impl Minimising for Session<'_> {
    fn answer(&self, values: &[i64]) -> (Vec<u32>, i128) {
        let answer = Constraints::answer(values.iter().copied());
        let cost = self.model.cost_of(&answer).unwrap_or(0);
        (answer, cost)
    }

    fn least_cost(&self) -> i128 {
        let Objective { id, unit, constant } = self.objective;
        constant + unit * i128::from(self.solver.lower_bound(&id))
    }

    fn solve_below(&mut self, most: Option<i128>, budget: &mut u64) -> Result<Reply> {
        let bound = most.map(|most| self.costs_at_most(most));
        let reply = self.solve_within(bound.as_slice(), budget)?;
        if let (Reply::Refuted(_), Some(bound)) = (&reply, bound) {
            self.require(vec![!bound])?;
        }
        Ok(reply)
    }

    fn improve_on(&mut self, cost: i128, _: Option<Vec<u32>>) -> Result<()> {
        self.require(vec![self.costs_at_most(cost - 1)])
    }
}
