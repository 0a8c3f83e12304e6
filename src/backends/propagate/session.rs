//! The search that learns, as an incremental solver of integer constraints.

use rustc_hash::FxHashMap;

use super::compile::{Binding, Problem, Purpose};
use super::exchange::{Exchange, Part};
use super::record::{NO_CONSTRAINT, Recorder};
use super::relaxation::Relaxation;
use super::search::learner::Learner;
use super::store::{Atom, Domains};
use super::tuning::{self, work};
use super::{Job, prepare};
use crate::backend::{Incremental, Lesson, Predicate, Reply};
use crate::backends::incremental::minimiser::Minimising;
use crate::cdcl::{Ending, Schedule, Search};
use crate::error::Result;
use crate::model::Constraints;

pub struct Session<'a> {
    job: Job<'a>,
    search: Search,
    pub learner: Learner<'a>,
    /// What the first levels of the trail stand for.
    assumed: Vec<Atom>,
    /// Variables of its own, each of which is true just when two atoms are.
    conjunctions: FxHashMap<[Atom; 2], Atom>,
    /// Those that are numbered after the model's variables.
    booleans: Vec<Atom>,
    /// The cost to beat, and an answer that has it, if one is known.
    best: Option<(i128, Option<Vec<u32>>)>,
    /// The work at which it next asks whether to compile the model again.
    review: u64,

    exchange: Option<Exchange>,
}

impl<'a> Session<'a> {
    pub fn new(job: Job<'a>, problem: &Problem, recorder: Option<Recorder>) -> Self {
        Session {
            job,
            search: Search::new(job.tuning.schedule(problem.root.nogoods.size())),
            learner: Learner::new(problem, recorder, job.control),
            assumed: Vec::new(),
            conjunctions: FxHashMap::default(),
            booleans: Vec::new(),

            exchange: None,
            best: None,
            review: problem.plan.effort + job.tuning.first_review(problem.plan.effort),
        }
    }

    /// It trades nogoods with other searches, unless it keeps a record.
    pub fn taking(self, part: Part) -> Self {
        let exchange = self.learner.recorder.is_none().then(|| Exchange::new(part));
        self.within(exchange)
    }

    /// A twin searches in other ways than its leader, and leaves it to that when to compile again.
    fn within(mut self, exchange: Option<Exchange>) -> Self {
        if exchange.as_ref().is_some_and(|own| own.part == Part::Twin) {
            self.search = Search::new(Schedule {
                mode_interval: tuning::TWINS_MODE_INTERVAL,
                ..self.job.tuning.schedule(self.learner.solver.nogoods.size())
            });
            (self.learner.bumps_all, self.review) = (true, u64::MAX);
        }
        Session { exchange, ..self }
    }

    pub fn work(&self) -> u64 {
        self.learner.solver.store.work
    }

    /// Two atoms that both hold just when the variable of `predicate` is within its bounds. The
    /// second is the true one if the first can say it all.
    fn ends(&self, predicate: Predicate) -> Result<[Atom; 2]> {
        let (bindings, Predicate { low, high, .. }) = (&self.learner.plan.bindings, predicate);
        let root = self.learner.solver.store.at_root();
        let variable = predicate.variable_among(bindings.len() + self.booleans.len())?;
        let own = || Binding::Flag(self.booleans[variable - bindings.len()], 0);
        let only = match bindings.get(variable).copied().unwrap_or_else(own) {
            Binding::Flag(atom, least) => {
                match [least, least + 1].map(|own| (low..=high).contains(&own)) {
                    [false, true] => atom,
                    [true, false] => !atom,
                    [truth, _] => Atom::constant(truth),
                }
            }
            Binding::Int(x) if low == high && x.has_holes() => !x.differs(low),
            Binding::Int(x) => match [x.at_least(low), x.at_most(high)] {
                [from, to] if root.holds(from) => to,
                [from, to] if root.holds(to) => from,
                [from, to] if from.cell() == to.cell() => from.and(to),
                both => return Ok(both),
            },
        };
        Ok([only, Atom::TRUE])
    }

    fn atom(&mut self, predicate: Predicate) -> Result<Atom> {
        let (ends, learner) = (self.ends(predicate)?, &mut self.learner);
        let is_within = match ends {
            [only, Atom::TRUE] => only,
            both => *self.conjunctions.entry(both).or_insert_with(|| {
                learner.backtrack(0);
                let own = learner.solver.fresh_atom();
                for nogood in [
                    vec![own, !both[0]],
                    vec![own, !both[1]],
                    vec![!own, both[0], both[1]],
                ] {
                    learner.forbid(nogood, NO_CONSTRAINT);
                }
                own
            }),
        };
        Ok(if predicate.is_within {
            is_within
        } else {
            !is_within
        })
    }

    /// Looks for a solution in which all that is `assumed` holds, and leaves it in the store.
    pub fn run(&mut self, assumed: Vec<Atom>, budget: &mut u64) -> Result<Ending> {
        if assumed != self.assumed {
            let kept = assumed
                .iter()
                .zip(&self.assumed)
                .take_while(|(new, old)| new == old)
                .count();
            self.learner
                .backtrack(self.learner.solver.store.level().min(kept as u32));
            self.assumed = assumed;
        }
        let ending = self.search.run(&mut self.learner, &self.assumed, budget);
        self.learner.solver.count(self.job.control);
        ending
    }

    /// A new variable that is 0 or 1, and that only clauses can speak of.
    pub fn new_boolean(&mut self) -> Predicate {
        self.learner.backtrack(0);
        self.booleans.push(self.learner.solver.fresh_atom());
        Predicate::equal(
            (self.learner.plan.bindings.len() + self.booleans.len() - 1) as u32,
            1,
        )
    }

    /// From now on it bounds the cost by the LP too. Returns whether there is one.
    pub fn relax(&mut self, problem: &Problem) -> bool {
        self.learner.plain_bound = self.least_cost();
        self.job.control.set_pace(tuning::RELAXED_TRIAL_PACE);
        let work = &mut self.learner.solver.store.work;
        self.learner.relaxation =
            Relaxation::new(self.job.model, problem, false, work).map(Box::new);
        self.learner.relaxation.is_some()
    }

    /// A core has those of `predicates` that stand at the places of its atoms.
    fn ask(
        &mut self,
        assumed: Vec<Atom>,
        predicates: &[Predicate],
        budget: &mut u64,
    ) -> Result<Reply> {
        let ending = self.run(assumed, budget);
        let (plan, store) = (&self.learner.plan, &mut self.learner.solver.store);
        Ok(match ending? {
            Ending::Solved if self.learner.is_probing => Reply::Solved(Vec::new()),
            Ending::Solved => {
                store.work += work::ANSWERED * plan.bindings.len() as u64;
                Reply::Solved(plan.solution(store))
            }
            Ending::Refuted(places) => Reply::Refuted(
                places
                    .iter()
                    .filter_map(|&at| predicates.get(at).copied())
                    .collect(),
            ),
            Ending::Paused => Reply::Paused,
        })
    }

    /// Compiles the model again if the root has outgrown it. All that was added or learnt is lost.
    fn review(&mut self) -> Result<()> {
        let (job, learner) = (self.job, &mut self.learner);
        self.review += self.review.div_ceil(2);
        if learner.is_refuted
            || !self.booleans.is_empty()
            || !(learner.plan).is_outgrown(&learner.solver.store.at_root(), job.tuning)
        {
            return Ok(());
        }
        learner.backtrack(0);
        learner.settle_root(true);
        let bounds = learner.plan.bounds(&learner.solver.store);
        self.compile_within(bounds)
    }

    fn compile_within(&mut self, bounds: Vec<(i64, i64)>) -> Result<()> {
        let (job, learner) = (self.job, &mut self.learner);
        let Some(problem) = prepare(
            job,
            bounds.clone(),
            Purpose::MINIMISING,
            &mut learner.recorder,
        )?
        else {
            learner.is_refuted = true;
            return Ok(());
        };
        let (recorder, best) = (learner.recorder.take(), self.best.take());
        let (is_relaxed, plain_bound) = (learner.relaxation.is_some(), learner.plain_bound);
        let exchange = self
            .exchange
            .take()
            .and_then(|own| own.after_compiling(&bounds));
        *self = Session::new(job, &problem, recorder).within(exchange);
        if is_relaxed {
            self.relax(&problem);
            self.learner.plain_bound = plain_bound;
        }
        if let Some((cost, answer)) = best {
            self.aim_below(cost, answer);
        }
        Ok(())
    }

    fn aim_below(&mut self, cost: i128, answer: Option<Vec<u32>>) {
        if let Some(answer) = &answer {
            self.learner.targets =
                (self.learner.plan).values_in(answer, &self.learner.solver.store);
        }
        if let Some(objective) = self.learner.plan.objective {
            (self.learner)
                .at_root(|solver| objective.improve_on(cost, objective.level_below(cost), solver));
        }
        self.best = Some((cost, answer));
    }
}

impl Incremental for Session<'_> {
    fn add(&mut self, clause: &[Predicate]) -> Result<()> {
        let mut nogood = Vec::new();
        for &predicate in clause {
            match predicate.is_within {
                true => nogood.push(!self.atom(predicate)?),
                false => nogood.extend(self.ends(predicate)?),
            }
        }
        self.learner.forbid(nogood, NO_CONSTRAINT);
        Ok(())
    }

    fn solve(&mut self, assumed: &[Predicate], budget: &mut u64) -> Result<Reply> {
        let atoms = assumed.iter().map(|&predicate| self.atom(predicate));
        let atoms = atoms.collect::<Result<_>>()?;
        self.ask(atoms, assumed, budget)
    }

    fn propagate(
        &mut self,
        assumed: &[Predicate],
        candidates: &[Predicate],
    ) -> Result<Reply<Vec<Predicate>>> {
        // An earlier search may have left its decisions on the trail.
        self.learner.backtrack(
            self.learner
                .solver
                .store
                .level()
                .min(self.assumed.len() as u32),
        );
        (self.learner.is_probing, self.learner.solver.queue.is_lavish) = (true, true);
        let reply = self.solve(assumed, &mut { u64::MAX });
        (self.learner.is_probing, self.learner.solver.queue.is_lavish) = (false, false);
        if let Reply::Refuted(core) = reply? {
            return Ok(Reply::Refuted(core));
        }
        let (store, mut seen) = (&self.learner.solver.store, Vec::new());
        for &candidate in candidates {
            let ends = self.ends(candidate)?;
            seen.extend(Some(candidate).filter(|own| match own.is_within {
                true => ends.iter().all(|&end| store.holds(end)),
                false => ends.iter().any(|&end| store.holds(!end)),
            }));
        }
        Ok(Reply::Solved(seen))
    }
}

impl Minimising for Session<'_> {
    fn answer(&self, values: &[i64]) -> (Vec<u32>, i128) {
        let answer = Constraints::answer(values.iter().copied());
        let cost = self.job.model.cost_of(&answer).unwrap_or(0);
        (answer, cost)
    }

    fn least_cost(&self) -> i128 {
        let root = self.learner.solver.store.at_root();
        (self.learner.plan.objective).map_or(0, |own| own.cost_from(root.min(own.level)))
    }

    fn solve_below(&mut self, most: Option<i128>, budget: &mut u64) -> Result<Reply> {
        if self.work() >= self.review {
            self.review()?;
        }
        let root = self.learner.solver.store.at_root();
        let bound = (self.learner.plan.objective.zip(most))
            .map(|(own, most)| own.level.at_most(own.level_below(most + 1)));
        self.ask(
            Vec::from_iter(bound.filter(|&atom| !root.holds(atom))),
            &[],
            budget,
        )
    }

    fn improve_on(&mut self, cost: i128, answer: Option<Vec<u32>>) -> Result<()> {
        let (plan, store) = (&self.learner.plan, &self.learner.solver.store);
        let own = (answer.is_none() && plan.is_solved(store))
            .then(|| (plan.answer(store), plan.values(store)));
        match own {
            Some((answer, values)) => {
                self.aim_below(cost, Some(answer));
                self.learner.targets = values;
            }
            None => self.aim_below(cost, answer),
        }
        Ok(())
    }

    fn confer(&mut self, heard: Vec<Lesson>) -> Result<Option<Lesson>> {
        if let Some(bounds) = self.exchange.as_mut().and_then(|own| own.hear(heard)) {
            self.compile_within(bounds)?;
        }
        Ok((self.exchange.as_mut()).and_then(|own| own.trade(&mut self.learner)))
    }
}

/// Stands for a model that compiling has refuted.
pub struct Refuted;

impl Incremental for Refuted {
    fn add(&mut self, _: &[Predicate]) -> Result<()> {
        Ok(())
    }

    fn solve(&mut self, _: &[Predicate], _: &mut u64) -> Result<Reply> {
        Ok(Reply::Refuted(Vec::new()))
    }
}
