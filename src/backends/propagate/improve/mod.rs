//! Large neighbourhood search: keeps most of the best solution, and solves for the rest.
//!
//! It proves nothing. All its questions go to one solver that learns, so what refutes one
//! neighbourhood helps with the next. Source: Shaw's method, with sizes adapted as in CP-SAT.

mod neighbourhoods;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Job;
use super::compile::{Objective, Problem};
use super::session::Session;
use super::store::{Atom, Domains};
use super::tuning::{REVIEWED_CONFLICTS, lns, work};
use crate::backend::Findings;
use crate::cdcl::Ending;
use crate::control::Random;
use crate::error::{Error, Result};
use neighbourhoods::{Neighbourhoods, Recipe, Solution};

/// A recipe, and how it has fared.
struct Arm {
    recipe: Recipe,
    /// The part of the variables that it frees.
    freed: f64,
    tries: f64,
    gains: f64,
    work: f64,
}

struct Improver<'a, 'm, 'f> {
    job: Job<'a>,
    objective: Objective,
    session: Session<'a>,
    findings: &'m mut Findings<'f>,
    random: Random,
    /// A solution that is as good as any, and its cost.
    current: Solution,
    best: i128,
    /// Its work when the best cost last fell.
    last_gain: u64,
}

fn no_proof() -> Error {
    Error::unsupported("a search of neighbourhoods proves nothing")
}

pub fn improve(job: Job<'_>, problem: &Problem, findings: &mut Findings<'_>) -> Result<()> {
    let objective = problem
        .plan
        .objective
        .filter(Objective::is_exact)
        .ok_or_else(no_proof)?;
    let mut improver = Improver {
        job,
        objective,
        session: Session::new(job, problem, None),
        findings,
        random: job.control.random(),
        current: Solution::default(),
        best: i128::MAX,
        last_gain: 0,
    };
    improver.start()?;
    let mut neighbourhoods = Neighbourhoods::new(problem);
    let arm = |recipe| Arm {
        recipe,
        freed: lns::FIRST_FREED,
        tries: 0.0,
        gains: 0.0,
        work: 1.0,
    };
    let (mut arms, mut idle) = (Vec::from_iter(neighbourhoods.recipes().map(arm)), 0);
    loop {
        improver.catch_up()?;
        let promise = |arm: &Arm| (arm.gains + 1.0) / arm.work;
        let arm = arms
            .iter_mut()
            .max_by(|a, b| promise(a).total_cmp(&promise(b)))
            .ok_or_else(no_proof)?;
        let (before, best) = (improver.session.work(), improver.best);
        let store = &mut improver.session.learner.solver.store;
        let (kept, freed) = neighbourhoods.choose(
            arm.recipe,
            arm.freed,
            &improver.current,
            store,
            &mut improver.random,
        );
        let budget = lns::CONFLICTS * (1 + idle / lns::PATIENCE);
        let is_exhausted = improver.explore(kept, &freed, budget)?;
        if is_exhausted && arm.freed >= 1.0 {
            return Err(no_proof());
        }
        let (work, has_gained) = (improver.session.work(), improver.best < best);
        arm.tries += 1.0;
        arm.work += (work - before) as f64;
        arm.gains = arm.gains * 0.98 + f64::from(has_gained);
        let factor = 1.0 + (1.0 / arm.tries.sqrt()).max(0.05);
        arm.freed = if is_exhausted {
            arm.freed * factor
        } else {
            arm.freed / factor
        }
        .clamp(1e-4, 1.0);
        idle = if has_gained { 0 } else { idle + 1 };
        job.control.add_to_counter("neighbourhoods", 1);
        job.control.set_pace(lns::pace(improver.last_gain, work));
    }
}

impl Improver<'_, '_, '_> {
    /// Looks for a first solution from random values, unless another search finds one.
    fn start(&mut self) -> Result<()> {
        self.job.control.set_pace(lns::FIRST_PACE);
        self.session.learner.scramble(&mut self.random);
        while self.best == i128::MAX {
            match self.session.run(Vec::new(), &mut { REVIEWED_CONFLICTS })? {
                Ending::Solved => self.adopt()?,
                Ending::Refuted(_) => return Err(no_proof()),
                Ending::Paused => self.catch_up()?,
            }
        }
        Ok(())
    }

    /// Goes over to another search's solution, if that is better.
    fn catch_up(&mut self) -> Result<()> {
        let is_behind = self
            .job
            .control
            .cost_to_beat()
            .is_some_and(|cost| cost < self.best);
        if let Some(answer) = is_behind.then(|| self.findings.answer_to_beat()).flatten() {
            let values = self.session.learner.plan.atoms_of(&answer);
            if let Ending::Solved = self.session.run(values, &mut { u64::MAX })? {
                self.adopt()?;
            }
        }
        Ok(())
    }

    /// Makes the solution in the store the current one.
    fn adopt(&mut self) -> Result<()> {
        let (learner, objective) = (&mut self.session.learner, self.objective);
        let (plan, store) = (&learner.plan, &learner.solver.store);
        let answer = plan.answer(store);
        let cost = self.job.model.cost_of(&answer).unwrap_or_default();
        self.current = Solution::of(store);
        learner.targets = plan.values(store);
        let store = &mut learner.solver.store;
        store.work += work::ANSWERED * (answer.len() + store.cell_count()) as u64;
        if cost < self.best {
            if self
                .job
                .control
                .cost_to_beat()
                .is_none_or(|known| cost < known)
            {
                self.findings.solution(&answer)?;
            }
            (self.best, self.last_gain) = (cost, store.work);
            learner.at_root(|solver| {
                objective.improve_on(cost + 1, objective.level_below(cost + 1), solver)
            });
        }
        Ok(())
    }

    /// Looks for better solutions in which all that is `kept` holds, and returns whether there are no
    /// more. If there is none, it may move to one that is as good and differs in what is `freed`.
    fn explore(&mut self, mut kept: Vec<Atom>, freed: &[u32], mut budget: u64) -> Result<bool> {
        kept.shuffle(&mut self.random);
        self.session.learner.solver.store.work += work::HEAP * kept.len() as u64;
        let (best, mut step) = (self.best, 0);
        let is_greedy: bool = self.random.random();
        loop {
            if is_greedy {
                self.session.learner.forget_values();
            }
            let bound = self
                .objective
                .level
                .at_most(self.objective.level_below(self.best - step));
            step = match self
                .session
                .run([&kept[..], &[bound]].concat(), &mut budget)?
            {
                Ending::Solved => self.adopt().map(|()| 2 * step + 1)?,
                Ending::Refuted(_) if step > 0 => step / 4,
                Ending::Refuted(_) => break,
                Ending::Paused => return Ok(false),
            };
        }
        if self.best == best && self.random.random() {
            let learner = &self.session.learner;
            let store = &learner.solver.store;
            let open = freed
                .iter()
                .map(|&own| learner.plan.variables[own as usize].int);
            let open = Vec::from_iter(open.filter(|&x| !store.is_fixed(x) && x.has_holes()));
            if let Some(&x) = open.choose(&mut self.random) {
                kept.push(x.differs(self.current.min(x)));
                if let Ending::Solved = self.session.run(kept, &mut { budget / 2 })? {
                    self.adopt()?;
                }
            }
        }
        Ok(true)
    }
}
