//! Anytime A*: the fewest moves, by a proof that raises the bound and ever wider beams that lower
//! the best solution, until the two meet.
//!
//! The proof is [A* with partial expansion](super::partial_expansion), which alone has no solution
//! to show before its end. Turns are measured in states visited and never in time, so a run always
//! takes the same course until a limit stops it.
//!
//! Source: NetworkX's `astar_path`, for plain A*.

use super::partial_expansion::{Event, PartialExpansion};
use super::tuning::{LAST_BEAMS_SHARE, MOST_WIDTH, OUTLOOKS, SHARE, Tuning, most_depth};
use super::{beam, cheapest, hindsight};
use crate::backend::{Backend, Findings, Share};
use crate::backends::common::store::MOST_STATES;
use crate::backends::wrong_kind;
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::model::{Feature, Kind, Model, Objective, Query, Space, Witness};

/// The cost of the best solution while there is none.
const NONE: u64 = u64::MAX;

#[derive(Default)]
pub(crate) struct Astar(pub(super) Tuning);

impl Backend for Astar {
    fn name(&self) -> &str {
        "astar"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Space]
    }

    fn features(&self, _kind: Kind) -> &[Feature] {
        &[Feature::Fewest, Feature::Cheapest, Feature::RepeatedStates]
    }

    fn share(&self, model: &Model, _: Query) -> Share {
        match model {
            Model::Space(_) => SHARE,
            _ => Share::NONE,
        }
    }

    fn solve(
        &self,
        model: &Model,
        _query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::Space(space) = model else {
            return Err(wrong_kind(model));
        };
        if space.is_goal(&space.start) {
            return Ok(findings.solution(&space.start)?);
        }
        if space.objective == Objective::Cheapest {
            return cheapest::search(space, &|state| space.lower_bound(state), control, findings);
        } else if space.has_sequels() {
            return hindsight::search(space, control, findings);
        }
        let mut search = Search {
            space,
            control,
            findings,
            best: NONE,
            bound: 0,
            width: Some(self.0.first_width),
        };
        match search.prove(&self.0) {
            Err(error) if error.kind() == ErrorKind::Stopped(Stop::MemoryLimit) => {
                search.improve(&self.0)
            }
            ending => ending,
        }
    }
}

struct Search<'a, 'f> {
    space: &'a Space,
    control: &'a Control,
    findings: &'a mut Findings<'f>,
    best: u64,
    bound: u64,
    /// That of the next beam, unless another is of no use.
    width: Option<usize>,
}

impl Search<'_, '_> {
    fn prove(&mut self, tuning: &Tuning) -> Result<()> {
        let mut proof = PartialExpansion::new(self.space, self.control)?;
        let mut growth = Growth::default();
        let mut next_beam = tuning.head_start;
        loop {
            self.bound = proof.bound.min(self.best);
            self.findings.lower_bound(self.bound);
            if self.is_settled()? {
                return Ok(());
            }
            let pause = next_beam.min(proof.visits + tuning.patience.div_ceil(OUTLOOKS));
            match proof.advance(self.best, pause)? {
                Event::Found(path) => self.report(&path)?,
                Event::Raised => growth.record(proof.states()),
                Event::Exhausted => {
                    if self.best == NONE {
                        self.findings.refute(Witness::Reachable(proof.states()));
                    }
                    return Ok(());
                }
                Event::Paused if proof.visits >= next_beam => {
                    let visits = self.run_beam()?;
                    next_beam =
                        proof.visits + tuning.proof_turn(proof.visits, visits, self.is_pressed());
                }
                Event::Paused => {
                    let may_give_up = !self.has_time_limit() && self.best != NONE;
                    if may_give_up
                        && proof.states() >= tuning.patience
                        && growth.is_hopeless(proof.states(), self.best - self.bound)
                    {
                        return Err(Stop::GaveUp.into());
                    }
                }
            }
        }
    }

    /// Goes on with beams alone, in the memory that the proof has given back.
    fn improve(&mut self, tuning: &Tuning) -> Result<()> {
        let mut visits = 0;
        while self.width.is_some()
            && (self.has_time_limit() || visits < tuning.patience / LAST_BEAMS_SHARE)
        {
            visits += self.run_beam()?;
            if self.is_settled()? {
                return Ok(());
            }
        }
        Err(Stop::MemoryLimit.into())
    }

    fn has_time_limit(&self) -> bool {
        self.control.time_left().is_some()
    }

    /// Whether there is no solution yet for a caller who may not wait for the proof. The beams
    /// then get most of the time.
    fn is_pressed(&self) -> bool {
        self.best == NONE && (self.has_time_limit() || self.control.sufficient_bound().is_some())
    }

    /// Whether the best solution is proved so. It is an error if the caller needs no more.
    fn is_settled(&self) -> Result<bool, Stop> {
        let sufficient = self.control.sufficient_bound();
        let is_enough = sufficient.is_some_and(|bound| self.bound >= bound && self.best != NONE);
        match self.best <= self.bound {
            false if is_enough => Err(Stop::GaveUp),
            is_proved => Ok(is_proved),
        }
    }

    /// Runs the next beam, and returns its visits.
    fn run_beam(&mut self) -> Result<u64> {
        let Some(width) = self.width else {
            return Ok(0);
        };
        let most_depth = most_depth(self.bound);
        let beam = beam::search(self.space, width, (self.best, most_depth), self.control)?;
        if let Some(path) = &beam.path {
            self.report(path)?;
        }
        self.width = (!beam.was_whole && width < MOST_WIDTH).then_some(2 * width);
        Ok(beam.visits)
    }

    /// Reports a solution better than any before. Its states test that the heuristic is admissible.
    fn report(&mut self, path: &[u32]) -> Result<()> {
        let states = path.chunks_exact(self.space.start.len());
        self.best = states.len() as u64 - 1;
        for (left, state) in states.rev().enumerate() {
            let bound = self.space.lower_bound(state);
            if bound as usize > left {
                return Err(Error::internal(format!(
                    "the encoder's lower bound is {bound} for a state that is {left} from a goal"
                )));
            }
        }
        Ok(self.findings.solution(path)?)
    }
}

/// The states that the proof had stored when its bound last rose, and the time before.
#[derive(Default)]
struct Growth([u64; 2]);

impl Growth {
    fn record(&mut self, states: u64) {
        self.0 = [states, self.0[0]];
    }

    /// Whether raising the bound by `gap` would take far more states than can be stored. Growth
    /// tends to slow and the best solution to fall, so only half of the gap is reckoned with.
    fn is_hopeless(&self, states: u64, gap: u64) -> bool {
        let [last, earlier] = self.0.map(|states| states.max(1) as f64);
        let factor = (last / earlier).max(states as f64 / last);
        states as f64 * factor.powf((gap - 1) as f64 / 2.0) > MOST_STATES as f64
    }
}
