//! A search among the solutions that the author thinks likely. This is also known as streamlining.
//!
//! Advice to make one Boolean true is a *guess*. A search that takes it at the root learns far shorter
//! nogoods than one that decides it, but proves nothing. Once refuted, it drops its last guess.

use super::Job;
use super::compile::Problem;
use super::record::NO_CONSTRAINT;
use super::session::Session;
use super::tuning::REVIEWED_CONFLICTS;
use crate::backend::{Incremental, Reply};
use crate::error::Result;
use crate::model::Constraints;
use crate::model::constraints::{Branching, Literal, ValueOrder};

pub fn of(branching: &Branching, model: &Constraints) -> Option<Literal> {
    let ([view], ValueOrder::Greatest) = (&branching.views[..], branching.value_order) else {
        return None;
    };
    let domain = model.domains().get(view.variable as usize)?;
    (view.scale != 0 && (domain.low(), domain.high()) == (0, 1)).then_some(Literal {
        variable: view.variable,
        is_positive: view.scale > 0,
    })
}

pub struct Guesser<'a, 'p> {
    job: Job<'a>,
    problem: &'p Problem,
    /// How many of the guesses it still takes.
    kept: usize,
    session: Option<Session<'a>>,
}

impl<'a, 'p> Guesser<'a, 'p> {
    pub fn new(job: Job<'a>, problem: &'p Problem) -> Self {
        Guesser {
            job,
            problem,
            kept: problem.plan.guesses.len(),
            session: None,
        }
    }

    /// Searches for about so much `work`, and gives the answer that it finds. It finds only one.
    pub fn run(&mut self, mut work: u64) -> Result<Option<Vec<u32>>> {
        while self.kept > 0 && work > 0 {
            let session = self.session.get_or_insert_with(|| {
                let mut session = Session::new(self.job, self.problem, None);
                for &guess in &self.problem.plan.guesses[..self.kept] {
                    session.learner.forbid(vec![!guess], NO_CONSTRAINT);
                }
                session
            });
            let before = session.work();
            let reply = session.solve(&[], &mut { REVIEWED_CONFLICTS })?;
            work = work.saturating_sub(session.work() - before);
            match reply {
                Reply::Solved(values) => {
                    (self.kept, self.session) = (0, None);
                    return Ok(Some(Constraints::answer(values)));
                }
                Reply::Refuted(_) => (self.kept, self.session) = (self.kept - 1, None),
                Reply::Paused => {}
            }
        }
        Ok(None)
    }
}
