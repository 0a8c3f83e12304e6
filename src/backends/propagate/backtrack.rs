//! Runs a depth-first search for one solution or the best, and sets its pace in the portfolio.
//!
//! It works in stretches that grow. The nearer its own estimate puts it to the end, the more of its
//! share it takes, and while the end is hopeless it starts again with its weights.

use std::sync::Arc;

use super::compile::{Problem, Purpose, Role};
use super::find::Method;
use super::record::Recorder;
use super::record::tree::Tree;
use super::relaxation::Relaxation;
use super::search::depth_first::DepthFirst;
use super::search::{Incumbent, Progress};
use super::store::Domains;
use super::tuning::{self, NEAR_PACE, SETUP_WORK_PER_TICK, work};
use super::{Job, prepare};
use crate::backend::{Findings, Log};
use crate::control::Ticker;
use crate::error::{Error, Result};

/// What outlasts a compiled model.
struct Backtracker<'a, 'b> {
    job: Job<'a>,
    method: Method,
    findings: &'a mut Findings<'b>,
    ticker: Ticker<'a>,
    best: Option<Incumbent>,
    /// The answer of the best solution, if that is known.
    answer: Option<Vec<u32>>,
    tree: Option<Tree>,
    /// The work that a search at full pace does in the next stretch.
    stretch: u64,
}

pub fn backtrack(
    job: Job<'_>,
    method: Method,
    mut problem: Arc<Problem>,
    recorder: Option<Recorder>,
    findings: &mut Findings<'_>,
) -> Result<()> {
    let mut backtracker = Backtracker {
        job,
        method,
        findings,
        ticker: job.control.ticker(),
        best: None,
        answer: None,
        tree: recorder.map(Tree::new),
        stretch: job.tuning.first_stretch(problem.plan.effort),
    };
    while let Some(bounds) = backtracker.search(&problem)? {
        let mut recorder = backtracker.tree.take().map(|tree| tree.recorder);
        let Some(tighter) = prepare(job, bounds, Purpose::MINIMISING, &mut recorder)? else {
            backtracker
                .findings
                .recorded(recorder.and_then(|own| own.into_record(Log::default())));
            return Ok(());
        };
        (problem, backtracker.tree) = (Arc::new(tighter), recorder.map(Tree::new));
    }
    let record = backtracker.tree.and_then(Tree::into_record);
    backtracker.findings.recorded(record);
    Ok(())
}

impl Backtracker<'_, '_> {
    /// Searches to the end, or returns the bounds with which the model should be compiled again.
    fn search(&mut self, problem: &Problem) -> Result<Option<Vec<(i64, i64)>>> {
        let (tuning, plan, mut search) = (self.job.tuning, &*problem.plan, self.start(problem)?);
        if let Some((best, answer)) = self.best.as_mut().zip(self.answer.as_ref()) {
            best.values = plan.values_in(answer, &problem.root.store);
        }
        let (review, mut reviewed) = (plan.effort + tuning.first_review(plan.effort), None);
        let has_cost = plan.objective.is_some();
        let mut pace = tuning::first_pace(self.method, has_cost);
        self.job.control.set_pace(pace);
        loop {
            let work = self.stretch.saturating_mul(pace.min(100)).div_ceil(100);
            if self.run(problem, &mut search, work)? {
                return Ok(None);
            }
            let cost = self.best.as_ref().map(|best| best.cost);
            if search.solver.store.work >= review
                && std::mem::replace(&mut reviewed, cost) != cost
                && let Some(bounds) = self.outgrown(problem)?
            {
                return Ok(Some(bounds));
            }
            self.stretch = self.stretch.saturating_add(self.stretch.div_ceil(2));
            pace = match self.method {
                Method::BranchAndBound => tuning::relaxed_pace(self.closed_gap(problem, &search))
                    .max(tuning::pace(search.outlook(), self.stretch).min(NEAR_PACE) / 2),
                _ => tuning::pace(search.outlook(), self.stretch),
            };
            let done = search.solver.store.work;
            self.job
                .control
                .set_pace(tuning::early_pace(pace, done, has_cost));
            let may_restart = match self.method {
                Method::BranchAndBound => search.remaining().is_finite(),
                method => method == Method::DepthFirst,
            };
            if may_restart && tuning.is_hopeless(search.remaining(), self.stretch) {
                search.restart();
                self.forget_tree();
            }
        }
    }

    fn start<'p>(&mut self, problem: &'p Problem) -> Result<DepthFirst<'p>> {
        let plain = || DepthFirst::new(problem, &[Role::Order, Role::Original]);
        match self.method {
            Method::Advised => {
                Ok(DepthFirst::new(problem, &[Role::Original]).advised(self.job.control.random()))
            }
            Method::BranchAndBound => {
                let mut work = 0;
                let is_exact = problem.plan.objective.is_some_and(|own| own.is_exact());
                let relaxation = is_exact
                    .then(|| Relaxation::new(self.job.model, problem, true, &mut work))
                    .flatten();
                self.ticker.tick_by(work / SETUP_WORK_PER_TICK)?;
                let unsuited = || Error::unsupported("the model has no linear relaxation");
                Ok(plain().relaxed(relaxation.ok_or_else(unsuited)?))
            }
            _ => Ok(plain()),
        }
    }

    fn forget_tree(&mut self) {
        self.tree = self.tree.take().map(|tree| Tree::new(tree.recorder));
    }

    /// Does so much work. Returns whether the search has finished.
    fn run(&mut self, problem: &Problem, search: &mut DepthFirst<'_>, work: u64) -> Result<bool> {
        let (control, plan) = (self.job.control, &problem.plan);
        let end = search.solver.store.work.saturating_add(work);
        while search.solver.store.work < end {
            if let Some(cost) = control.cost_to_beat()
                && self.best.as_ref().is_none_or(|own| cost < own.cost)
            {
                self.answer = self.findings.answer_to_beat();
                let values = self
                    .answer
                    .as_ref()
                    .map(|own| plan.values_in(own, &problem.root.store));
                self.best = Some(Incumbent {
                    cost,
                    values: values.unwrap_or_default(),
                });
            }
            let until = end.min(search.solver.store.work + self.job.tuning.first_turn);
            let progress = search.run_below(
                self.best.as_ref(),
                until,
                self.tree.as_mut(),
                &mut self.ticker,
            );
            search.solver.count(control);
            if let Some((objective, level)) = plan.objective.zip(search.least_level) {
                let best = self.best.as_ref().map_or(i128::MAX, |best| best.cost);
                self.findings
                    .lower_bound(objective.cost_from(level).min(best));
            }
            match progress? {
                Progress::Paused => continue,
                Progress::Exhausted => return Ok(true),
                Progress::Solution => {}
            }
            let store = &mut search.solver.store;
            let answer = self.answer.insert(plan.answer(store));
            self.findings.solution(answer)?;
            store.work += work::ANSWERED * plan.bindings.len() as u64;
            let Some(cost) = self.job.model.cost_of(answer) else {
                self.tree = None;
                return Ok(true);
            };
            self.best = Some(Incumbent {
                cost,
                values: plan.values(store),
            });
        }
        Ok(false)
    }

    /// The bounds of a better solution, if they make the model worth compiling again. They cross if
    /// there is none.
    fn outgrown(&mut self, problem: &Problem) -> Result<Option<Vec<(i64, i64)>>> {
        let (plan, mut root) = (&problem.plan, problem.root.clone());
        let Some((objective, best)) = plan.objective.zip(self.best.as_ref()) else {
            return Ok(None);
        };
        root.store.work += root.size();
        let is_consistent = objective
            .improve_on(best.cost, objective.level_below(best.cost), &mut root)
            .is_ok()
            && root.propagate(&mut self.ticker)?;
        root.report(&mut self.ticker)?;
        if is_consistent && !plan.is_outgrown(&root.store, self.job.tuning) {
            return Ok(None);
        }
        if let Some(tree) = &mut self.tree {
            tree.recorder.root(&mut root, is_consistent);
        }
        Ok(Some(match is_consistent {
            true => plan.bounds(&root.store),
            false => vec![(1, 0); plan.bindings.len()],
        }))
    }

    /// How much of the gap between propagation's bound and the best solution the LP bound has closed.
    fn closed_gap(&self, problem: &Problem, search: &DepthFirst<'_>) -> f64 {
        let Some((objective, proved)) = problem.plan.objective.zip(search.least_level) else {
            return 0.5;
        };
        let plain = problem.root.store.min(objective.level);
        match &self.best {
            Some(best) => {
                (proved - plain) as f64 / (objective.level_below(best.cost) + 1 - plain) as f64
            }
            None if proved > plain => 0.5,
            None => 0.0,
        }
    }
}
