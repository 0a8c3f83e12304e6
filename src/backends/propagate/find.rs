//! Finds one solution, or the best: the searches take turns, and share what they find.
//!
//! Turns grow, and are measured in work. A depth-first search gets more of it the nearer its own
//! estimate puts it to the end, and starts again with its weights while that is hopeless.

use super::compile::{Problem, Purpose, Role};
use super::relaxation::Relaxation;
use super::search::depth_first::DepthFirst;
use super::search::learner::Learner;
use super::search::{Incumbent, Progress};
use super::solver::Solver;
use super::store::{Domains, Store};
use super::tuning::{SETUP_WORK_PER_TICK, Tuning, relaxed_share, shares};
use super::{Job, prepare};
use crate::backend::Findings;
use crate::control::Ticker;
use crate::error::Stop;

/// What outlasts a compiled model.
struct Record<'a, 'b> {
    job: Job<'a>,
    findings: &'a mut Findings<'b>,
    ticker: Ticker<'a>,
    /// The cost to beat, and the best answer of this backend's own, which is empty if it has none.
    best: Option<(i128, Vec<u32>)>,
    /// The work of the next turn.
    turn: u64,
}

/// How a round of turns ended.
enum Ending {
    Finished,
    /// The model should be compiled again, with these bounds.
    Outgrown(Vec<(i64, i64)>),
}

pub fn find(job: Job<'_>, findings: &mut Findings<'_>) -> Result<(), Stop> {
    let purpose = Purpose {
        minimises: true,
        is_projected: false,
    };
    let mut record = Record {
        job,
        findings,
        ticker: job.control.ticker(),
        best: None,
        turn: 0,
    };
    let mut bounds = job.declared_bounds();
    while let Some(problem) = prepare(job, bounds, purpose)? {
        match record.take_turns(&problem, job.tuning)? {
            Ending::Finished => break,
            Ending::Outgrown(tighter) => bounds = tighter,
        }
    }
    Ok(())
}

impl Record<'_, '_> {
    /// Reports the solution in `store`. Returns it, unless any one is enough.
    fn improve(&mut self, problem: &Problem, store: &mut Store) -> Result<Option<Incumbent>, Stop> {
        let answer = problem.plan.answer(store);
        self.findings.solution(&answer)?;
        store.work += 8 * answer.len() as u64;
        let Some(cost) = self.job.cost_of(&answer) else {
            return Ok(None);
        };
        self.best = Some((cost, answer));
        let values = problem
            .plan
            .variables
            .iter()
            .map(|variable| store.min(variable.int));
        Ok(Some(Incumbent {
            cost,
            values: values.collect(),
        }))
    }

    /// Reports that no solution that is better than the best has a level below `level`.
    fn bound(&mut self, problem: &Problem, level: Option<i64>) {
        if let Some((objective, level)) = problem.plan.objective.zip(level) {
            let best = self.best.as_ref().map_or(i128::MAX, |best| best.0);
            self.findings
                .lower_bound(objective.cost_from(level).min(best));
        }
    }

    /// Gives a search one turn of `work`. Returns whether it has finished.
    fn turn<S: Search>(
        &mut self,
        problem: &Problem,
        search: &mut S,
        best: &mut Option<Incumbent>,
        work: u64,
    ) -> Result<bool, Stop> {
        let (until, control) = (search.solver().store.work + work, self.job.control);
        if let Some(cost) = control.cost_to_beat()
            && best.as_ref().is_none_or(|own| cost < own.cost)
        {
            let values = best.take().map(|own| own.values).unwrap_or_default();
            *best = Some(Incumbent { cost, values });
            self.best.get_or_insert_default().0 = cost;
        }
        loop {
            let progress = search.run(best.as_ref(), until, &mut self.ticker);
            search.solver().count(control);
            self.bound(problem, search.least_level());
            match progress? {
                Progress::Paused => return Ok(false),
                Progress::Exhausted => return Ok(true),
                Progress::Solution => *best = self.improve(problem, &mut search.solver().store)?,
            }
            if best.is_none() {
                return Ok(true);
            }
        }
    }

    fn branch_and_bound<'p>(
        &mut self,
        problem: &'p Problem,
    ) -> Result<Option<DepthFirst<'p>>, Stop> {
        let mut work = 0;
        let relaxation = Relaxation::new(self.job.model, problem, &mut work);
        self.ticker.tick_by(work / SETUP_WORK_PER_TICK)?;
        Ok(relaxation
            .map(|own| DepthFirst::new(problem, &[Role::Order, Role::Original]).relaxed(own)))
    }

    fn take_turns(&mut self, problem: &Problem, tuning: &Tuning) -> Result<Ending, Stop> {
        let (plan, control) = (&problem.plan, self.job.control);
        self.bound(
            problem,
            plan.objective
                .map(|objective| problem.root.store.min(objective.level)),
        );
        let mut best = self.best.as_ref().map(|(cost, answer)| Incumbent {
            cost: *cost,
            values: match answer.is_empty() {
                true => Vec::new(),
                false => plan.values_in(answer, &problem.root.store),
            },
        });
        self.turn = self
            .turn
            .max(tuning.first_turn + plan.effort * u64::from(tuning.is_thrifty) / 4);
        let (mut advised, mut learner, mut plain) = (None, None, None);
        let (mut spent, mut relaxed, mut is_relaxed) = (0, None, !tuning.relaxes);
        loop {
            let remaining = |search: &Option<DepthFirst<'_>>| {
                search.as_ref().map_or(f64::INFINITY, DepthFirst::outlook)
            };
            let (mut work, nearest) = (self.turn, remaining(&advised).min(remaining(&plain)));
            // An easy model is over before it has paid for a relaxation.
            if (spent > 0 || !tuning.is_thrifty) && !std::mem::replace(&mut is_relaxed, true) {
                relaxed = self.branch_and_bound(problem)?;
            }
            if let Some(search) = &mut relaxed {
                let closed = closed_gap(problem, search, best.as_ref());
                let (share, divisor) = relaxed_share(closed, work);
                if tuning.is_hopeless(search.remaining(), work) && search.remaining().is_finite() {
                    search.restart();
                }
                if self.turn(problem, search, &mut best, share)? {
                    return Ok(Ending::Finished);
                }
                work = work.div_ceil(divisor);
            }
            if !plan.advice.is_empty() {
                let share = if advised.is_none() {
                    work
                } else {
                    shares(remaining(&advised), work)[0]
                };
                let new = || DepthFirst::new(problem, &[Role::Original]).advised(control.random());
                if self.turn(problem, advised.get_or_insert_with(new), &mut best, share)? {
                    return Ok(Ending::Finished);
                }
            }
            let learner =
                learner.get_or_insert_with(|| Learner::new(problem, tuning, control.random()));
            if tuning.learns && self.turn(problem, learner, &mut best, shares(nearest, work)[1])? {
                return Ok(Ending::Finished);
            }
            spent += work;
            let root = learner.solver.store.at_root();
            if spent >= 2 * plan.effort * u64::from(tuning.is_thrifty)
                && plan.is_outgrown(&root, tuning)
            {
                return Ok(Ending::Outgrown(plan.bounds(&root)));
            }
            if tuning.backtracks {
                let share = if plain.is_none() {
                    work / 2
                } else {
                    shares(remaining(&plain), work)[0]
                };
                let plain = plain.get_or_insert_with(|| {
                    DepthFirst::new(problem, &[Role::Order, Role::Original])
                });
                if tuning.is_hopeless(plain.remaining(), work) {
                    plain.restart();
                }
                if self.turn(problem, plain, &mut best, share)? {
                    return Ok(Ending::Finished);
                }
            }
            self.turn += self.turn.div_ceil(2);
        }
    }
}

/// How much of the gap between propagation's bound and the best solution the LP bound has closed.
fn closed_gap(problem: &Problem, search: &DepthFirst<'_>, best: Option<&Incumbent>) -> f64 {
    let Some((objective, proved)) = problem.plan.objective.zip(search.least_level) else {
        return 0.5;
    };
    let plain = problem.root.store.min(objective.level);
    match best {
        Some(best) => {
            (proved - plain) as f64 / (objective.level_below(best.cost) + 1 - plain) as f64
        }
        None if proved > plain => 0.5,
        None => 0.0,
    }
}

/// What a turn needs of a search.
trait Search {
    fn run(
        &mut self,
        best: Option<&Incumbent>,
        until: u64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Progress, Stop>;
    fn solver(&mut self) -> &mut Solver;
    /// The least level of the objective that it has not ruled out, if it knows one.
    fn least_level(&self) -> Option<i64>;
}

impl Search for Learner<'_> {
    fn run(
        &mut self,
        best: Option<&Incumbent>,
        until: u64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Progress, Stop> {
        Learner::run(self, best, until, ticker)
    }

    fn solver(&mut self) -> &mut Solver {
        &mut self.solver
    }

    fn least_level(&self) -> Option<i64> {
        Learner::least_level(self)
    }
}

impl Search for DepthFirst<'_> {
    fn run(
        &mut self,
        best: Option<&Incumbent>,
        until: u64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Progress, Stop> {
        DepthFirst::run(self, best, until, ticker)
    }

    fn solver(&mut self) -> &mut Solver {
        &mut self.solver
    }

    fn least_level(&self) -> Option<i64> {
        self.least_level
    }
}
