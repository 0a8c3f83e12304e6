//! The backend for integer constraints: propagation, with and without learning.
//!
//! A model is [compiled](compile) into cells of a [`store`] and [`propagators`], which a [`solver`]
//! runs to a fixed point. Two kinds of [`search`] take turns to [`find`] a solution, to
//! [list](enumerate) them or to [`count`] them. The one that learns answers questions in a [`session`].
//! A [`walk`] looks for a first solution, learners [`exchange`] nogoods, a [`relaxation`] bounds the
//! cost, and a [`record`] of the search is its certificate.

mod backtrack;
mod compile;
mod components;
mod cores;
mod count;
mod enumerate;
mod exchange;
mod find;
mod guess;
mod improve;
mod propagators;
mod record;
mod relaxation;
mod search;
mod session;
mod solver;
mod store;
#[cfg(test)]
mod tests;
mod tuning;
mod walk;

use std::sync::Arc;

use super::wrong_kind;
use crate::backend::{Backend, Findings, Incremental, Share};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::{Constraints, Feature, Kind, Model, Objective, Query};
use crate::platform::threads;
use compile::{Problem, Purpose};
use find::{Finder, Method};
use record::Recorder;
use session::{Refuted, Session};
use tuning::{MOST_RECOMPILED_WORK, Tuning};

const NAME: &str = "propagate";

pub(crate) struct Propagate(Tuning);

impl Default for Propagate {
    fn default() -> Self {
        Propagate(Tuning::DEFAULT)
    }
}

/// What one call is about.
#[derive(Clone, Copy)]
struct Job<'a> {
    model: &'a Constraints,
    /// Whether helpers are free, so that solutions must be told apart without them.
    is_projected: bool,
    tuning: &'a Tuning,
    control: &'a Control,
}

impl<'a> Job<'a> {
    fn new(
        model: &'a Model,
        query: Query,
        tuning: &'a Tuning,
        control: &'a Control,
    ) -> Result<Self> {
        let Model::Constraints(integers) = model else {
            return Err(wrong_kind(model));
        };
        Ok(Job {
            model: integers,
            is_projected: model.features(query).contains(&Feature::HelperVariables),
            tuning,
            control,
        })
    }

    /// Compiles the model without its objective.
    fn prepare_for_solutions(self) -> Result<Option<Problem>, Stop> {
        let purpose = Purpose {
            minimises: false,
            is_projected: self.is_projected,
        };
        prepare(self, self.declared_bounds(), purpose, &mut None)
    }

    fn declared_bounds(&self) -> Vec<(i64, i64)> {
        self.model
            .domains()
            .iter()
            .map(|domain| (domain.low(), domain.high()))
            .collect()
    }
}

/// Compiles the model, and once more if its root has narrowed so much that that is worth it.
fn prepare(
    job: Job<'_>,
    bounds: Vec<(i64, i64)>,
    purpose: Purpose,
    recorder: &mut Option<Recorder>,
) -> Result<Option<Problem>, Stop> {
    let mut compile = |bounds| {
        Problem::new(
            job.model,
            bounds,
            purpose,
            job.tuning,
            recorder,
            job.control.ticker(),
        )
    };
    match compile(bounds)? {
        Some(Problem { plan, root })
            if plan.effort <= MOST_RECOMPILED_WORK && plan.is_outgrown(&root.store, job.tuning) =>
        {
            compile(plan.bounds(&root.store))
        }
        first => Ok(first),
    }
}

impl Propagate {
    fn finders(&self, methods: impl IntoIterator<Item = Method>) -> impl Iterator<Item = Finder> {
        let compiled = Arc::default();
        methods
            .into_iter()
            .enumerate()
            .map(move |(place, method)| Finder {
                method,
                tuning: self.0,
                is_first: place == 0,
                compiled: Arc::clone(&compiled),
            })
    }
}

impl Backend for Propagate {
    fn name(&self) -> &str {
        NAME
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Constraints]
    }

    fn features(&self, _kind: Kind) -> &[Feature] {
        use Feature::*;
        &[Listing, Counting, Shards, HelperVariables, Cheapest]
    }

    fn share(&self, model: &Model, query: Query) -> Share {
        tuning::share(model, query)
    }

    fn searches(&self, model: &Model, query: Query) -> Vec<Arc<dyn Backend>> {
        let has_branching = |is_guess: bool| {
            matches!(model, Model::Constraints(own)
                if own.branchings().iter().any(|one| guess::of(one, own).is_some() == is_guess))
        };
        let has_cost = matches!(model.objective(), Objective::Cheapest | Objective::Fewest);
        let methods = [
            (Method::Guessing, has_branching(true)),
            (Method::Advised, has_branching(false)),
            (Method::Learning, true),
            (Method::DepthFirst, true),
            (Method::BranchAndBound, has_cost),
            (Method::Relaxed, true),
            (Method::Cores, has_cost),
            (Method::Neighbourhoods, has_cost),
            (Method::Twin, has_cost && threads::CAN_START),
            (Method::Walking, true),
        ];
        let methods = methods
            .into_iter()
            .filter(|own| own.1 && query == Query::Best);
        let finders = self.finders(methods.map(|own| own.0));
        finders.map(|finder| Arc::new(finder) as _).collect()
    }

    fn incremental<'a>(
        &'a self,
        model: &'a Model,
        control: &'a Control,
    ) -> Result<Box<dyn Incremental + 'a>> {
        let job = Job::new(model, Query::Best, &self.0, control)?;
        Ok(match job.prepare_for_solutions()? {
            Some(problem) => Box::new(Session::new(job, &problem, None)),
            None => Box::new(Refuted),
        })
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let job = Job::new(model, query, &self.0, control)?;
        match query {
            Query::Best => (self.finders([Method::Learning]))
                .try_for_each(|own| own.solve(model, query, control, findings)),
            Query::All => enumerate::list(job, findings),
            _ => count::count(job, query.shard(), findings),
        }
    }
}
