//! One run: encode, route, solve, decode, check, and say no more than was proved.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::classes::Classes;
use super::fingerprint::fingerprint;
use super::portfolio::{Entries, Field, Raced};
use super::reason::Testimony;
use super::route::Route;
use super::{Engine, Outcome, Status};
use crate::backend::Findings;
use crate::control::{Control, Counters};
use crate::encode::{Decoder, Explainer, Window};
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::model::{Count, Kind, Model, Objective, Query};
use crate::prove::Evidence;
use crate::puzzle::Score;
use crate::puzzle::erased::{AnyEncoding, AnyPuzzle, AnySolution};

/// The most that is spent before a count on finding a solution to check.
const SAMPLE_TICKS: u64 = 20_000;
const SAMPLE_TIME: Duration = Duration::from_millis(500);

/// Takes each checked solution, with the name of the backend that found it.
pub(crate) type Receiver<'a> = &'a mut dyn FnMut(&str, AnySolution) -> ControlFlow<()>;

/// What is asked of a puzzle. A backend lists every solution, and the engine sorts them into classes.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub query: Query,
    pub is_up_to_symmetry: bool,
}

impl From<Query> for Question {
    fn from(query: Query) -> Self {
        Question {
            query,
            is_up_to_symmetry: query == Query::CountUpToSymmetry,
        }
    }
}

struct Run<'a> {
    engine: &'a Engine,
    puzzle: &'a dyn AnyPuzzle,
    query: Query,
    control: &'a Control,
    receiver: Receiver<'a>,
    outcome: Outcome<AnySolution>,
    delivered: u64,
    /// The cost of the one solution delivered, and the lower bound, as the model has them.
    cost: Option<i128>,
    bound: Option<i128>,
    /// Those of all stages so far.
    counters: Counters,
    is_up_to_symmetry: bool,
    classes: Option<Classes>,
}

/// One stage of an [`Encoding`], with a model that other threads can share.
struct Encoded<'a> {
    model: Arc<Model>,
    decode: Decoder<'a, AnySolution>,
    explain: Option<Explainer<'a>>,
    /// What every solution of this stage costs.
    staged_cost: Option<i128>,
    is_maximised: bool,
    window: Option<Window<'a>>,
}

/// What the backends reported about one model.
struct Searched {
    stopped: Option<Stop>,
    count: Count,
    bound: Option<i128>,
    testimony: Testimony,
}

impl Engine {
    /// Answers a question about a valid puzzle. The solutions go to `receiver`, not into the outcome.
    pub(crate) fn run(
        &self,
        puzzle: &dyn AnyPuzzle,
        Question {
            query,
            is_up_to_symmetry,
        }: Question,
        control: &Control,
        receiver: Receiver<'_>,
    ) -> Result<Outcome<AnySolution>> {
        let outcome = Outcome::unknown();
        let mut run = Run {
            engine: self,
            puzzle,
            query,
            control,
            receiver,
            outcome,
            delivered: 0,
            cost: None,
            bound: None,
            counters: Counters::default(),
            is_up_to_symmetry,
            classes: None,
        };
        if let Err(error) = run.stages() {
            run.outcome.stopped = Some(as_stop(error)?);
            run.outcome.at_least = query.is_count().then(Count::default);
        }
        run.outcome.set_costs(run.cost, run.bound);
        run.outcome.elapsed = control.elapsed();
        Ok(run.outcome)
    }

    /// The first of the puzzle's encodings for which `accept`, given its number too, finds a use.
    /// If there is none, the error is the refusal of the main one.
    pub(super) fn first_encoding<'a, T>(
        puzzle: &'a dyn AnyPuzzle,
        control: &'a Control,
        accept: &mut dyn FnMut(usize, AnyEncoding<'a>) -> Result<T>,
    ) -> Result<T> {
        let mut attempt = |encoder| accept(encoder, puzzle.encode_part(encoder, control)?);
        let is_refusal = |result: &Result<T>| {
            result
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Unsupported)
        };
        let main = attempt(0);
        if !is_refusal(&main) {
            return main;
        }
        let mut others = (1..puzzle.encoders()).map(attempt);
        others.find(|result| !is_refusal(result)).unwrap_or(main)
    }
}

fn as_stop(error: Error) -> Result<Stop> {
    match error.kind() {
        ErrorKind::Stopped(stop) => Ok(stop),
        _ => Err(error),
    }
}

/// Refuses a query that has no meaning for this encoding, whatever the backend.
fn admit(
    puzzle: &str,
    encoding: &AnyEncoding<'_>,
    query: Query,
    is_up_to_symmetry: bool,
) -> Result<()> {
    let refuse = |why: &str| Err(Error::unsupported(format!("{puzzle} {why}")));
    let is_endless = matches!(&encoding.model, Model::Space(space) if !space.is_tree)
        || encoding.model.kind() == Kind::Task;
    if query != Query::Best && (is_endless || encoding.stage.is_some()) {
        return refuse("asks for one best solution, so there is nothing to count or list");
    }
    let is_symmetric = matches!(&encoding.model, Model::ExactCover(c) if c.symmetries.is_some());
    if is_up_to_symmetry && !is_symmetric {
        return refuse("states no symmetries");
    }
    Ok(())
}

impl<'a> Run<'a> {
    fn stages(&mut self) -> Result<()> {
        let (puzzle, control) = (self.puzzle, self.control);
        control.check()?;
        // Once a solution has been handed on, no other encoding may begin again.
        let too_late = Engine::first_encoding(puzzle, control, &mut |encoder, encoding| {
            self.outcome.evidence = Evidence {
                encoder,
                ..Evidence::default()
            };
            match self.stages_from(encoding) {
                Err(error) if self.delivered > 0 => Ok(Some(error)),
                ending => ending.map(|()| None),
            }
        })?;
        too_late.map_or(Ok(()), Err)
    }

    fn stages_from(&mut self, mut encoding: AnyEncoding<'a>) -> Result<()> {
        if let Some(whole) = encoding.whole.take().filter(|_| self.query != Query::Best) {
            encoding = whole()?;
        }
        loop {
            admit(
                self.puzzle.name(),
                &encoding,
                self.query,
                self.is_up_to_symmetry,
            )?;
            if let (Model::ExactCover(cover), Query::All, true) =
                (&encoding.model, self.query, self.is_up_to_symmetry)
            {
                self.classes = Some(Classes::of(cover, self.control)?);
            }
            if self.query.shard().is_some() {
                encoding = encoding.complete()?;
            }
            let stage = encoding.stage;
            let encoded = Encoded {
                model: Arc::new(encoding.model),
                decode: encoding.decode,
                explain: encoding.explain,
                staged_cost: stage.as_ref().map(|stage| stage.cost.into()),
                is_maximised: encoding.is_maximised,
                window: encoding.window,
            };
            self.bound = encoded.staged_cost;
            self.outcome.is_maximised = encoded.is_maximised;
            (self.control.progress().is_maximised).store(encoded.is_maximised, Relaxed);
            let mut report = self.search(&encoded)?;
            let is_settled = self.query == Query::Best && self.delivered > 0 && self.cost.is_none();
            let to_beat = self.cost.filter(|_| self.query == Query::Best);
            if !is_settled
                && encoded
                    .window
                    .as_ref()
                    .is_some_and(|own| !(own.has_all_below)(to_beat))
            {
                report.stopped.get_or_insert(Stop::Unbounded);
                return self.conclude(report, &encoded).map(|()| self.bound = None);
            }
            let is_refuted = report.stopped.is_none() && self.delivered == 0;
            if is_refuted && report.count.is_zero() && self.query.shard().is_none() {
                let refuted = report.testimony.check(&encoded.model, self.control)?;
                self.outcome.evidence.refuted.push(refuted);
            }
            self.outcome.evidence.record = report.testimony.record.take();
            match stage.filter(|_| is_refuted) {
                Some(stage) => encoding = (stage.next)()?,
                None => return self.conclude(report, &encoded),
            }
        }
    }

    /// If all the backends of a race refuse the model, it goes to those that are left.
    fn search(&mut self, encoded: &Encoded<'_>) -> Result<Searched> {
        let mut entries = Entries::new(self.engine, &encoded.model, self.control)?;
        loop {
            let field = entries.next_field(&encoded.model, self.query, self.control)?;
            match self.race(field, encoded) {
                Err(error) if error.kind() == ErrorKind::Unsupported && self.delivered == 0 => {
                    entries.note_refusal(error);
                }
                searched => return searched,
            }
        }
    }

    fn race(&mut self, field: Field, encoded: &Encoded<'_>) -> Result<Searched> {
        let (query, control) = (self.query, self.control);
        self.outcome.is_ordered = encoded.model.objective() == Objective::FirstInOrder;
        if query.shard().is_some() {
            let model = field.lead.model(&encoded.model);
            self.outcome.model_hash = Some(fingerprint(self.puzzle, model)?);
        }
        if query.is_count() {
            self.check_sample(&field.lead, encoded)?;
        }
        let mut fault = None;
        let mut receive = |backend: &str, answer: &[u32]| {
            // A slow reader can make few solutions take long, and the backend would not notice.
            if self.delivered % 16 == 15 {
                control.check_time()?;
            }
            match self.deliver(backend, encoded, answer) {
                Ok(ControlFlow::Continue(())) => return Ok(()),
                Ok(ControlFlow::Break(())) => {}
                Err(error) => fault = Some(error),
            }
            Err(Stop::Enough)
        };
        let raced = field.race(&encoded.model, query, control, &mut receive);
        let Raced {
            backend,
            kind,
            mut size,
            counters,
            stopped,
            best,
            reported,
            witnessed,
        } = fault.map_or(raced, Err)?;
        // Only the last of a run of improvements is worth decoding.
        if let (Query::Best, Some(answer)) = (query, best) {
            let _ = self.deliver(&backend, encoded, &answer)?;
        }
        self.counters.add_all(&counters);
        size.add_all(&self.counters);
        let outcome = &mut self.outcome;
        (outcome.backend, outcome.model) = (Some(backend.clone()), Some(kind));
        (outcome.split_hash, outcome.stats) = (reported.split, size.0);
        Ok(Searched {
            stopped,
            count: reported.count,
            bound: reported.bound,
            testimony: Testimony {
                backend,
                witness: reported.witness,
                record: reported.record,
                kind,
                reduced: witnessed,
            },
        })
    }

    /// A count takes the encoder on trust, so one solution is checked if one is cheap to find.
    fn check_sample(&self, route: &Route, encoded: &Encoded<'_>) -> Result<()> {
        let mut queries = [Query::All, Query::Best].into_iter();
        let Some(query) = queries.find(|&query| route.takes(&encoded.model, query)) else {
            return Ok(());
        };
        let control = self.control.for_side_search(SAMPLE_TICKS, SAMPLE_TIME);
        let mut sample = None;
        let mut keep = |answer: &[u32]| {
            sample = Some(answer.to_vec());
            Err(Stop::Enough)
        };
        let mut findings = Findings::new(control.progress(), &mut keep);
        // Whatever keeps the backend from finding one is left for the count itself to meet.
        let _ = (route.backend).solve(route.model(&encoded.model), query, &control, &mut findings);
        sample.map_or(Ok(()), |answer| {
            let answer = route.lift(&encoded.model, &answer)?;
            self.checked(route.backend.name(), encoded, &answer)
                .map(drop)
        })
    }

    /// Hands the solution that an answer stands for on, once it is checked.
    fn deliver(
        &mut self,
        backend: &str,
        encoded: &Encoded<'_>,
        answer: &[u32],
    ) -> Result<ControlFlow<()>> {
        if self
            .classes
            .as_mut()
            .is_some_and(|classes| !classes.admits(answer))
        {
            return Ok(ControlFlow::Continue(()));
        }
        let (solution, score) = self.checked(backend, encoded, answer)?;
        if self.query == Query::Best && self.delivered > 0 {
            if score.map(Score::rank) >= self.cost {
                return Ok(ControlFlow::Continue(()));
            }
            // An improvement takes the place of the one before.
            self.delivered = 0;
        }
        self.delivered += 1;
        self.cost = score.filter(|_| self.delivered == 1).map(Score::rank);
        let best = score.filter(|_| self.delivered == 1);
        self.outcome.evidence.best = best.map(|score| (answer.to_vec(), score.value()));
        self.outcome.is_maximised = matches!(score, Some(Score::Gain(_)));
        Ok((self.receiver)(backend, solution))
    }

    /// The solution that an answer stands for, and its score, if both pass the puzzle's check.
    fn checked(
        &self,
        backend: &str,
        encoded: &Encoded<'_>,
        answer: &[u32],
    ) -> Result<(AnySolution, Option<Score>)> {
        let modelled = encoded.staged_cost.or_else(|| encoded.model.cost(answer));
        let modelled = modelled.map(|cost| Score::of_cost(cost, encoded.is_maximised));
        let solution = (encoded.decode)(answer);
        self.puzzle.check(&solution).map_err(|rule| {
            Error::internal(format!(
                "the answer from {backend} fails the check of {}: {rule}",
                self.puzzle.name()
            ))
        })?;
        let score = self.puzzle.cost(&solution).or(modelled);
        if let Some((score, modelled)) = score.zip(modelled).filter(|(a, b)| a != b) {
            return Err(Error::internal(format!(
                "a solution of {} has {score}, but {modelled} in its model",
                self.puzzle.name()
            )));
        }
        Ok((solution, score))
    }

    fn conclude(&mut self, report: Searched, encoded: &Encoded<'_>) -> Result<()> {
        let (query, outcome) = (self.query, &mut self.outcome);
        let trivial_bound = encoded.model.trivial_bound();
        let is_minimised = encoded.staged_cost.is_some() || trivial_bound.is_some();
        if query == Query::Best && is_minimised && encoded.staged_cost.is_none() {
            self.bound = report.bound.max(trivial_bound);
        }
        if self
            .cost
            .zip(self.bound)
            .is_some_and(|(cost, bound)| cost < bound)
        {
            return Err(Error::internal(
                "the backend's lower bound is above its own solution",
            ));
        }
        let is_ranked = query == Query::Best || encoded.model.has_one_cost_each();
        let has_solution = self.delivered > 0 || !report.count.is_zero();
        outcome.stopped = report.stopped.filter(|&stop| stop != Stop::Enough);
        outcome.status = match report.stopped {
            Some(Stop::Enough) if query == Query::All && has_solution => Status::Solved,
            Some(Stop::Enough) => return Err(Error::internal("the backend stopped for no reason")),
            Some(_) if self.delivered > 0 => Status::Feasible,
            Some(_) => Status::Unknown,
            None if !has_solution && query.shard().is_none() => Status::Unsolvable,
            // A finished list of one also proves that one the best.
            None if is_minimised && self.delivered == 1 && is_ranked => Status::Optimal,
            None => Status::Solved,
        };
        match outcome.status {
            Status::Optimal => self.bound = self.cost,
            Status::Unsolvable => {
                outcome.reason = Some(report.testimony.reason(encoded.explain.as_ref()));
                self.bound = None;
            }
            _ => {}
        }
        match report.stopped {
            _ if !query.is_count() => {}
            None => outcome.count = Some(report.count),
            Some(_) => outcome.at_least = Some(report.count),
        }
        Ok(())
    }
}
