//! The backends for planning tasks. Each derives all that it uses from the task.
//!
//! A task is first [simplified](simplify) by its [`mutexes`], and may gain variables for the
//! [`places`] of its pieces. [`best_first`] search runs on that with [pattern databases](pdb) or a
//! [`relaxation`], and up to [`symmetry`]. [`ida`] needs little memory, and [`bidirectional`] search no
//! heuristic. Some tasks are refuted at once by their [`invariants`](mod@invariants).

mod best_first;
mod bidirectional;
mod facts;
mod ida;
mod invariants;
mod meter;
mod move_pruning;
mod mutexes;
mod pdb;
mod places;
mod regression;
mod relaxation;
mod simplify;
mod standing;
mod successors;
mod symmetry;
#[cfg(test)]
mod tests;
mod tuning;

use std::sync::Arc;

use super::wrong_kind;
use crate::backend::{Backend, Findings, Share};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Feature, Kind, Model, Objective, Query, Task, Witness};
use best_first::{BestFirst, Blind, Heuristic, Order};
pub(crate) use invariants::invariants;
use meter::Meter;
use pdb::PatternDatabases;
use relaxation::{LandmarkCut, RelaxedPlan};
use simplify::{Simplified, simplified};
use standing::Standing;
use symmetry::Symmetries;
use tuning::Tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    PatternDatabases,
    LandmarkCut,
    IterativeDeepening,
    Bidirectional,
    /// The next two take turns in its place.
    Greedy,
    GreedyByPlans,
    GreedyByTables,
    Invariants,
}

#[derive(Clone, Copy)]
pub(crate) struct Planner {
    method: Method,
    tuning: Tuning,
}

impl Planner {
    pub fn new(method: Method) -> Self {
        Planner {
            method,
            tuning: Tuning::DEFAULT,
        }
    }

    /// Whether a short search of the task as it stands has settled it.
    fn is_easy(
        &self,
        task: &Task,
        standing: &mut Standing<'_, '_>,
        meter: &mut Meter<'_>,
    ) -> Result<bool> {
        let (mut search, until) = (
            BestFirst::new(task, None, Order::Cheapest, meter)?,
            self.tuning.blind_work(task),
        );
        let is_finished = search.run(&mut Blind, until, standing, meter)?;
        if is_finished && standing.best().is_none() {
            standing
                .findings
                .refute(Witness::Reachable(search.states()));
        }
        Ok(is_finished)
    }

    /// Searches to the end with pattern databases that grow.
    fn search_by_tables(
        &self,
        problem: &Simplified,
        symmetries: Option<&Symmetries>,
        order: Order,
        standing: &mut Standing<'_, '_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let mut search = BestFirst::new(&problem.task, symmetries, order, meter)?;
        let mut tables = PatternDatabases::new(problem, self.tuning, meter)?;
        loop {
            let (has_improved, pause) = tables.grow(&search.samples(), meter)?;
            search.begin_estimates(has_improved);
            if search.run(&mut &tables.sums, meter.work + pause, standing, meter)? {
                return Ok(());
            }
        }
    }
}

impl Backend for Planner {
    fn name(&self) -> &str {
        match self.method {
            Method::PatternDatabases => "pdb",
            Method::LandmarkCut => "lmcut",
            Method::IterativeDeepening => "ida",
            Method::Bidirectional => "bidirectional",
            Method::Greedy | Method::GreedyByPlans | Method::GreedyByTables => "greedy",
            Method::Invariants => "invariants",
        }
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Task]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[Feature::Cheapest]
    }

    fn share(&self, model: &Model, _: Query) -> Share {
        tuning::share(self.method, model)
    }

    fn searches(&self, _: &Model, _: Query) -> Vec<Arc<dyn Backend>> {
        let search = |method| Arc::new(Planner { method, ..*self }) as Arc<dyn Backend>;
        match self.method {
            Method::Greedy => vec![
                search(Method::GreedyByPlans),
                search(Method::GreedyByTables),
            ],
            _ => Vec::new(),
        }
    }

    fn solve(
        &self,
        model: &Model,
        _: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::Task(task) = model else {
            return Err(wrong_kind(model));
        };
        if self.method == Method::Invariants {
            return invariants::refute(task, control, findings);
        }
        let (meter, standing) = (
            &mut Meter::new(control),
            &mut Standing::new(task, control, findings),
        );
        if task.goal.holds_in(&task.start) {
            return standing.report(&[]);
        } else if self.method == Method::IterativeDeepening {
            ida::admit(task)?;
        }
        // IDA* alone would go round the cycles of a small task that has no plan. In the portfolio it
        // leaves the short search to the tables, or it would fall behind before it has begun.
        let is_alone =
            self.method == Method::IterativeDeepening && control.options().backend.is_some();
        if (self.method == Method::PatternDatabases || is_alone)
            && self.is_easy(task, standing, meter)?
        {
            return Ok(());
        }
        let may_stop = control.time_left().is_some() || control.sufficient_bound().is_some();
        let is_greedy = matches!(self.method, Method::GreedyByPlans | Method::GreedyByTables);
        if is_greedy && may_stop && task.objective != Objective::Any {
            control.set_pace(tuning::PRESSED_PACE);
        }
        let Some(mut plain) = simplified(task, meter)? else {
            return Ok(());
        };
        let mut with_places = match self.method {
            Method::LandmarkCut
            | Method::Bidirectional
            | Method::Greedy
            | Method::GreedyByPlans => None,
            _ => places::with_places(&plain, meter)?,
        };
        let symmetries = match self.method {
            Method::Bidirectional => None,
            _ => Symmetries::find(with_places.as_mut().unwrap_or(&mut plain), meter)?,
        };
        let (problem, alike) = (with_places.as_ref().unwrap_or(&plain), symmetries.as_ref());
        standing.origins.clone_from(&problem.origins);
        let (order, mut heuristic): (_, Box<dyn Heuristic>) = match self.method {
            Method::IterativeDeepening => {
                return ida::search(problem, &plain, symmetries, self.tuning, standing, meter);
            }
            Method::Bidirectional => return bidirectional::search(problem, standing, meter),
            Method::LandmarkCut => (
                Order::Cheapest,
                Box::new(LandmarkCut::new(&problem.task, meter)?),
            ),
            Method::Greedy | Method::GreedyByPlans => (
                Order::Nearest,
                Box::new(RelaxedPlan::new(&problem.task, meter)?),
            ),
            Method::GreedyByTables => {
                return self.search_by_tables(problem, alike, Order::Nearest, standing, meter);
            }
            _ => return self.search_by_tables(problem, alike, Order::Cheapest, standing, meter),
        };
        BestFirst::new(&problem.task, alike, order, meter)?
            .run(&mut *heuristic, u64::MAX, standing, meter)
            .map(drop)
    }
}
