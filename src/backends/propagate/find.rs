//! The searches for one solution, or for the best. Each is a contender of the portfolio.

use std::sync::{Arc, Mutex};

use super::backtrack::backtrack;
use super::compile::{Problem, Purpose};
use super::exchange::Part;
use super::guess::Guesser;
use super::improve::improve;
use super::record::Recorder;
use super::session::Session;
use super::tuning::{self, Tuning};
use super::walk::walk;
use super::{Job, NAME, cores, prepare};
use crate::backend::{Backend, Findings, Log, Reply, Share};
use crate::backends::incremental::descent;
use crate::backends::incremental::minimiser::Minimising;
use crate::control::{Control, ProofFormat};
use crate::error::{Error, Result};
use crate::model::{Constraints, Feature, Kind, Model, Query};
use crate::platform::threads::locked;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Depth first, by the author's advice.
    Advised,
    /// Learning, among the solutions that the author thinks likely.
    Guessing,
    Learning,
    DepthFirst,
    /// Depth first, with the LP bound.
    BranchAndBound,
    /// Learning, with the LP bound.
    Relaxed,
    Cores,
    Neighbourhoods,
    /// A second learner, which trades nogoods with the first, so that a long run has work for two cores.
    Twin,
    /// Local search.
    Walking,
}

/// A compiled model, which is `None` if it has been refuted, and the ticks that it took.
type Compiled = (Option<Arc<Problem>>, Option<Recorder>, u64);

pub struct Finder {
    pub method: Method,
    pub tuning: Tuning,
    pub is_first: bool,
    /// What the first of the searches to start has compiled.
    pub compiled: Arc<Mutex<Option<Compiled>>>,
}

impl Finder {
    /// Whoever finds the model compiled is charged for it all the same, so that it makes no
    /// difference to the turns who came first.
    fn compile(&self, job: Job<'_>) -> Result<(Option<Arc<Problem>>, Option<Recorder>)> {
        let control = job.control;
        let copy =
            |own: &mut Compiled| (own.0.clone(), own.1.as_mut().map(Recorder::branch), own.2);
        let known = locked(&self.compiled).as_mut().map(copy);
        if let Some((problem, recorder, ticks)) = known {
            control.ticker().tick_by(ticks)?;
            return Ok((problem, recorder));
        }
        let is_recorded = control.options().proof == Some(ProofFormat::Certificate);
        let (mut recorder, before) = (
            is_recorded.then(Recorder::default),
            control.progress().ticks(),
        );
        let problem = prepare(
            job,
            job.declared_bounds(),
            Purpose::MINIMISING,
            &mut recorder,
        )?;
        let own = (
            problem.map(Arc::new),
            recorder,
            control.progress().ticks() - before,
        );
        let (problem, recorder, _) = copy(locked(&self.compiled).get_or_insert(own));
        Ok((problem, recorder))
    }
}

impl Backend for Finder {
    fn name(&self) -> &str {
        NAME
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Constraints]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[Feature::HelperVariables, Feature::Cheapest]
    }

    fn share(&self, model: &Model, _: Query) -> Share {
        tuning::share_of_search(self.method, self.is_first, model).recording()
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let job = Job::new(model, query, &self.tuning, control)?;
        control.set_pace(tuning::first_pace(self.method, job.model.cost().is_some()));
        if self.method == Method::Walking {
            return walk(job, findings);
        }
        let recorder = match (self.compile(job)?, self.method) {
            ((None, recorder), _) => recorder,
            ((Some(problem), recorder), Method::Learning) => learn(
                job,
                Session::new(job, &problem, recorder).taking(Part::Leader),
                findings,
            )?,
            ((Some(problem), _), Method::Guessing) => {
                let answer = Guesser::new(job, &problem).run(u64::MAX)?;
                answer
                    .as_ref()
                    .map_or(Ok(()), |own| findings.solution(own))?;
                return match answer.filter(|_| job.model.cost().is_none()) {
                    Some(_) => Ok(()),
                    None => Err(Error::unsupported("a guess proves nothing")),
                };
            }
            ((Some(problem), _), Method::Neighbourhoods) => {
                return improve(job, &problem, findings);
            }
            ((Some(_), Some(_)), Method::Cores | Method::Relaxed | Method::Twin) => {
                return Err(Error::unsupported("this search keeps no record"));
            }
            ((Some(problem), _), Method::Cores) => return cores::minimise(job, &problem, findings),
            ((Some(problem), _), Method::Twin) => learn(
                job,
                Session::new(job, &problem, None).taking(Part::Twin),
                findings,
            )?,
            ((Some(problem), _), Method::Relaxed) => {
                let mut session = Session::new(job, &problem, None).taking(Part::Guest);
                if !session.relax(&problem) {
                    return Err(Error::unsupported("the model has no linear relaxation"));
                }
                learn(job, session, findings)?
            }
            ((Some(problem), recorder), method) => {
                return backtrack(job, method, problem, recorder, findings);
            }
        };
        findings.recorded(recorder.and_then(|own| own.into_record(Log::default())));
        Ok(())
    }
}

/// Returns the recorder if it has a refutation.
fn learn(
    job: Job<'_>,
    mut session: Session<'_>,
    findings: &mut Findings<'_>,
) -> Result<Option<Recorder>> {
    if job.model.cost().is_some() {
        descent::minimise(&mut session, job.control, findings)?;
        // A record must go on to the conflict, even if the bound has met the best before.
        if session.learner.recorder.is_none() {
            return Ok(None);
        }
    }
    loop {
        match session.solve_below(None, &mut { tuning::REVIEWED_CONFLICTS })? {
            Reply::Solved(values) => {
                return Ok(findings
                    .solution(&Constraints::answer(values))
                    .map(|()| None)?);
            }
            Reply::Refuted(_) => return Ok(session.learner.recorder),
            Reply::Paused => {}
        }
    }
}
