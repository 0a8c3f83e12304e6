//! The one call behind every front: a puzzle and a request in, a report out.

use std::ops::ControlFlow;

use super::run::Question;
use super::{Engine, Instance, Outcome, Status};
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::io::difference::Sample;
use crate::io::read::Input;
use crate::io::report::{Report, ShardIdentity};
use crate::io::solution::Solution;
use crate::model::{Query, Shard};
use crate::prove::Evidence;
use crate::puzzle::Score;
use crate::puzzle::erased::AnySolution;
use crate::show::words::{counted, grouped};

/// What is asked of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Request {
    task: Task,
    /// The most solutions that are wanted.
    limit: Option<u64>,
    wants_conflict: bool,
    is_up_to_symmetry: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    Solve,
    List,
    Unique,
    Hint,
    Count(Query),
}

impl Request {
    fn of(task: Task) -> Self {
        Request {
            task,
            limit: None,
            wants_conflict: false,
            is_up_to_symmetry: task == Task::Count(Query::CountUpToSymmetry),
        }
    }

    /// One solution, the best where there is an objective; or all, for a puzzle that
    /// [lists them](crate::Puzzle::LISTS_ALL).
    pub fn solve() -> Self {
        Self::of(Task::Solve)
    }

    /// Every solution, or up to `limit` of them, which is at least one.
    pub fn list(limit: Option<u64>) -> Self {
        Request {
            limit: limit.map(|most| most.max(1)),
            ..Self::of(Task::List)
        }
    }

    /// A solution, and a second one if there is any.
    pub fn unique() -> Self {
        Request {
            limit: Some(2),
            ..Self::of(Task::Unique)
        }
    }

    /// The next step of a best solution.
    pub fn hint() -> Self {
        Self::of(Task::Hint)
    }

    /// The number of solutions.
    pub fn count() -> Self {
        Self::of(Task::Count(Query::Count))
    }

    /// The number of solutions that the puzzle's symmetries do not turn into each other.
    pub fn count_up_to_symmetry() -> Self {
        Self::of(Task::Count(Query::CountUpToSymmetry))
    }

    /// The number of solutions in part `part`, from 1, of `parts` similar parts.
    pub fn count_shard(part: u32, parts: u32) -> Result<Self> {
        if !(1..=parts).contains(&part) || parts > Shard::MOST_PARTS {
            return Err(Error::input(format!(
                "a shard is K/N, with K from 1 to N and N at most {}",
                grouped(Shard::MOST_PARTS)
            )));
        }
        Ok(Self::of(Task::Count(Query::CountShard(Shard {
            part,
            parts,
        }))))
    }

    /// The same, with a minimal [conflict](Report::conflict) if there is no solution and the
    /// puzzle has [rules](crate::Puzzle::rules).
    pub fn why(mut self) -> Self {
        self.wants_conflict = true;
        self
    }

    /// The same, where a list, a test of uniqueness or a whole count takes as one the solutions that
    /// the puzzle's symmetries turn into each other.
    pub fn up_to_symmetry(mut self) -> Self {
        match self.task {
            Task::Count(Query::Count) => {
                return Request {
                    wants_conflict: self.wants_conflict,
                    ..Self::count_up_to_symmetry()
                };
            }
            Task::List | Task::Unique => self.is_up_to_symmetry = true,
            _ => {}
        }
        self
    }

    pub(crate) fn query(&self, instance: &Instance) -> Query {
        match self.task {
            Task::Solve if instance.puzzle.lists_all() => Query::All,
            Task::Solve | Task::Hint => Query::Best,
            Task::List | Task::Unique => Query::All,
            Task::Count(query) => query,
        }
    }
}

/// Hears of each solution, with the backend that found it, and says whether to go on.
type Visit<'a> = &'a mut dyn FnMut(&str, Result<Solution>) -> Result<ControlFlow<()>>;

impl Engine {
    /// Reads the one puzzle in `input` and answers `request`. The limits cover the reading too.
    pub fn answer(&self, input: Input, request: &Request, options: &Options) -> Result<Report> {
        let control = Control::new(options);
        let document = self.open(input, &control)?;
        let entry = document.only()?;
        let report = self.report(&self.read(&entry)?, request, &control);
        report.map_err(|error| entry.locate(error))
    }

    /// Answers `request` about a puzzle that has been read.
    pub fn report(
        &self,
        instance: &Instance,
        request: &Request,
        control: &Control,
    ) -> Result<Report> {
        let mut solutions = Vec::new();
        let mut report = self.stream(instance, request, control, |_, solution| {
            solutions.push(solution);
            Ok(ControlFlow::Continue(()))
        })?;
        report.solutions = solutions;
        Ok(report)
    }

    /// Like [`Engine::report`], but keeps no solution: each goes to `visit` as it is found, with
    /// the name of its backend. If `visit` breaks or fails, the run ends.
    pub fn stream(
        &self,
        instance: &Instance,
        request: &Request,
        control: &Control,
        mut visit: impl FnMut(&str, Solution) -> Result<ControlFlow<()>>,
    ) -> Result<Report> {
        self.stream_or_refuse(instance, request, control, &mut |backend, shown| {
            visit(backend, shown?)
        })
    }

    /// As [`Engine::run`], with solutions that know their puzzle.
    pub(crate) fn run_instance(
        &self,
        instance: &Instance,
        question: Question,
        control: &Control,
        receiver: &mut dyn FnMut(&str, Solution) -> ControlFlow<()>,
    ) -> Result<Outcome<AnySolution>> {
        if let Some(refusal) = instance
            .no_count
            .as_ref()
            .filter(|_| question.query.is_count())
        {
            return Err(refusal.clone());
        }
        self.run(
            &*instance.puzzle,
            question,
            control,
            &mut |backend, solution| receiver(backend, Solution::new(&instance.puzzle, solution)),
        )
    }

    /// Like [`Engine::stream`], where `visit` is also told of a solution that cannot be shown as asked.
    pub(crate) fn stream_or_refuse(
        &self,
        instance: &Instance,
        request: &Request,
        control: &Control,
        visit: Visit<'_>,
    ) -> Result<Report> {
        let (puzzle, query) = (&instance.puzzle, request.query(instance));
        if request.task == Task::Hint && puzzle.logic().is_some() {
            let mut report = self.hint_from(instance, None, control)?;
            let backend = report.backend.clone().unwrap_or_default();
            report
                .solutions
                .drain(..)
                .try_for_each(|step| visit(&backend, Ok(step)).map(drop))?;
            return Ok(report);
        }
        let (mut found, mut samples, mut steps_left) = (0, Vec::new(), None);
        let (mut is_cut, mut least, mut last) = (false, None, None);
        let ends_in_words = puzzle.render_end().is_some();
        let mut take = |backend: &str, mut solution: Solution| {
            found += 1;
            if let Some(rank) = ends_in_words
                .then(|| solution.score())
                .flatten()
                .map(Score::rank)
            {
                (least, last) = (
                    Some(least.map_or(rank, |own: i128| own.min(rank))),
                    Some(rank),
                );
            }
            if request.task == Task::Unique {
                samples.push(Sample::of(&solution)?);
            } else if request.task == Task::Hint {
                let Some((step, steps)) = solution.hint() else {
                    let refusal = Error::unsupported(format!("{} gives no hints", puzzle.name()));
                    return visit(backend, Err(refusal)).map(|_| true);
                };
                (solution, steps_left) = (step, Some(steps));
            }
            is_cut = visit(backend, Ok(solution))?.is_break() || Some(found) == request.limit;
            Ok(is_cut)
        };
        let mut fault: Option<Error> = None;
        let question = Question {
            query,
            is_up_to_symmetry: request.is_up_to_symmetry,
        };
        let outcome =
            self.run_instance(
                instance,
                question,
                control,
                &mut |backend, solution| match take(backend, solution)
                    .map_err(|error| fault = Some(error))
                {
                    Ok(false) => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                },
            );
        let mut report = reported(instance, query, fault.map_or(outcome, Err)?);
        if let Some(reason) = report.reason.as_mut()
            && let Some((remedy, would_do)) = self.remedy(&**puzzle, control)?
        {
            *reason += &format!("; {remedy}");
            report.has_remedy = would_do;
            report.elapsed = control.elapsed();
        }
        let is_last = match query {
            // Readers of such words take the solution before them for the best.
            Query::All => report.stopped.is_none() && !is_cut && last == least,
            _ => query == Query::Best && report.status == Status::Optimal,
        };
        match (&samples[..], steps_left) {
            ([first, second], _) => {
                let (path, text) = first.difference(second)?;
                (report.unique, report.differs_at) = (Some(false), Some(path));
                report.remark = Some(text);
            }
            ([_], _) if report.stopped.is_none() && !is_cut => {
                report.unique = Some(true);
                let proviso = if request.is_up_to_symmetry {
                    ", up to symmetry"
                } else {
                    ""
                };
                report.remark = Some(format!("unique: there is no other solution{proviso}").into());
            }
            (_, Some(steps)) => count_in_steps(&mut report, steps),
            _ if found == 0 && !query.is_count() => {
                let reason = report.reason.as_ref().map(|reason| format!(": {reason}"));
                let usual = || format!("{}{}", report.status, reason.unwrap_or_default()).into();
                report.remark = Some(
                    puzzle
                        .render_none(report.stopped.is_none())
                        .unwrap_or_else(usual),
                );
            }
            _ if is_last => report.remark = puzzle.render_end(),
            _ => {}
        }
        if request.wants_conflict && report.status == Status::Unsolvable {
            self.say_why(&**puzzle, &mut report, control)?;
            report.elapsed = control.elapsed();
        }
        Ok(report)
    }
}

pub(super) fn reported(instance: &Instance, query: Query, outcome: Outcome<AnySolution>) -> Report {
    Report {
        puzzle: instance.name(),
        backend: outcome.backend,
        solutions: Vec::new(),
        status: outcome.status,
        objective: outcome.objective,
        bound: outcome.bound,
        is_maximised: outcome.is_maximised,
        count: outcome.count,
        at_least: outcome.at_least,
        unique: None,
        differs_at: None,
        reason: outcome.reason,
        has_remedy: false,
        conflict: None,
        conflict_cases: Vec::new(),
        steps: Vec::new(),
        proof: None,
        unproved: None,
        stopped: outcome.stopped,
        model: outcome.model,
        elapsed: outcome.elapsed,
        stats: outcome.stats,
        warnings: instance.warnings.clone(),
        evidence: Evidence {
            puzzle: instance.address(),
            ..outcome.evidence
        },
        is_count: query.is_count(),
        is_up_to_symmetry: query == Query::CountUpToSymmetry,
        shard: query.shard().map(|Shard { part, parts }| ShardIdentity {
            part,
            parts,
            model: outcome.model_hash,
            split: outcome.split_hash,
        }),
        origin: None,
        remark: None,
    }
}

/// Makes the objective of a hint its number of steps.
fn count_in_steps(report: &mut Report, steps: u64) {
    let cost = report.objective.replace(steps.into());
    report.is_maximised = false;
    report.bound = match report.status {
        Status::Optimal => report.objective,
        // A bound on the cost says nothing of the steps, where the two are not the same.
        _ => report.bound.filter(|_| cost == report.objective),
    };
    let doubt = report.stopped.map_or("", |_| ", and fewer may do");
    report.remark = Some(format!("{} left{doubt}", counted(steps, "step")).into());
}
