//! Judges anyone's answer by the puzzle's rules.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Engine, Instance, Request};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::io::read::Entry;
use crate::io::read::json::{Object, audit};
use crate::json;
use crate::puzzle::erased::AnyPuzzle;
use crate::puzzle::{Score, Source};
use crate::show::words::counted;

/// Whether an answer keeps the rules. It prints and serialises as `engine check` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The kind of puzzle.
    pub puzzle: &'static str,
    /// Whether every solution in the answer keeps every rule.
    pub valid: bool,
    /// The cost of the best of its solutions, if they are valid and have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<i128>,
    /// The first rule that it breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Whether it is the very solution that is [asked for](crate::Puzzle::WANTED), where that is
    /// known. Only [`Engine::check`] finds out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wanted: Option<bool>,
    /// The same in words, with that solution if it is another.
    #[serde(skip)]
    remark: String,
    #[serde(skip)]
    first: Value,
    /// What else is amiss in a valid answer.
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    solutions: usize,
    #[serde(skip)]
    score: Option<Score>,
}

impl Verdict {
    fn broken(self, rule: String) -> Self {
        let (valid, rule) = (false, Some(rule));
        Verdict {
            valid,
            rule,
            ..self
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let many = counted(self.solutions, "solution");
        match (&self.rule, self.score, self.solutions) {
            (Some(rule), ..) => write!(f, "invalid: {rule}"),
            (_, None, 1) => write!(f, "valid"),
            (_, Some(score), 1) => write!(f, "valid, at {score}"),
            (_, None, _) => write!(f, "valid: {many}"),
            (_, Some(score), _) => write!(f, "valid: {many}, the best at {score}"),
        }?;
        f.write_str(&self.remark)
    }
}

impl Instance {
    /// Judges a result, a bare solution or [its text](crate::Puzzle::read_solution), that was
    /// [opened](crate::Engine::open) as `json`. It is an error if the answer has none of these forms.
    pub fn check(&self, answer: &Entry<'_>) -> Result<Verdict> {
        judge(&*self.puzzle, answer).map_err(|error| answer.locate(error))
    }
}

impl Engine {
    /// Like [`Instance::check`]. Where [one solution](crate::Puzzle::WANTED) is asked for, it also
    /// solves the puzzle to say whether a valid answer is that one.
    pub fn check(
        &self,
        instance: &Instance,
        answer: &Entry<'_>,
        control: &Control,
    ) -> Result<Verdict> {
        let mut verdict = instance.check(answer)?;
        let Some(what) = instance.puzzle.wanted().filter(|_| verdict.valid) else {
            return Ok(verdict);
        };
        let report = self.report(instance, &Request::solve(), control)?;
        let best = report.solutions.last().filter(|_| report.stopped.is_none());
        verdict.wanted =
            best.map(|best| serde_json::to_value(best).is_ok_and(|best| best == verdict.first));
        verdict.remark = match (best, verdict.wanted) {
            (_, Some(true)) => format!(", and {what}"),
            (Some(best), _) => format!(
                ", but not {what}, which is:\n{}",
                best.text().as_str().trim_end()
            ),
            (None, _) => format!("; the search was stopped before it knew whether this is {what}"),
        };
        Ok(verdict)
    }
}

fn judge(puzzle: &dyn AnyPuzzle, answer: &Entry<'_>) -> Result<Verdict> {
    let printed = (!answer.is_json()).then(|| puzzle.read_solution(&mut answer.source()));
    let as_json = |solution| {
        let json = serde_json::value::to_raw_value(puzzle.solution_fields(&solution));
        json.map_err(|cause| Error::internal(cause.to_string()))
    };
    let printed = printed.flatten().map(|own| as_json(own?)).transpose()?;
    let source = printed
        .as_ref()
        .map_or_else(|| answer.source(), |json| Source::new(json.get(), 1));
    audit(&source, source.text()).map_err(|error| {
        match printed.is_none() && !answer.is_json() {
            true => error.with_help("give the answer as JSON, as `solve --json` prints it"),
            false => error,
        }
    })?;
    let result = Object::parse(&source)
        .ok()
        .filter(|object| object.get("solutions").is_some());
    let member = |name| result.as_ref().and_then(|result| result.get(name));
    if let Some(name) = member("puzzle").map(json::read::<String>).transpose()?
        && name != puzzle.name()
    {
        let cause = format!(
            "this is a result of {name}, but the puzzle is {}",
            puzzle.name()
        );
        return Err(Error::input(cause).in_field("puzzle"));
    }
    let solutions: Vec<&RawValue> = match member("solutions") {
        Some(list) => serde_json::from_str(list.get()).unwrap_or_default(),
        None => serde_json::from_str(source.text()).into_iter().collect(),
    };
    if solutions.is_empty() {
        return Err(
            Error::input("the result has no list of solutions to judge").in_field("solutions")
        );
    }
    let mut verdict = Verdict {
        puzzle: puzzle.name(),
        valid: true,
        objective: None,
        rule: None,
        wanted: None,
        remark: String::new(),
        first: puzzle
            .wanted()
            .and_then(|_| serde_json::from_str(solutions[0].get()).ok())
            .unwrap_or_default(),
        solutions: solutions.len(),
        score: None,
        warnings: Vec::new(),
    };
    let mut costs = Vec::new();
    for (index, solution) in solutions.iter().enumerate() {
        let judged = puzzle.judge_json(solution).map_err(|error| match result {
            None => error,
            Some(_) => {
                let inner = error.place().field.as_ref().map(|path| format!(".{path}"));
                error.in_field(format!("solutions[{index}]{}", inner.unwrap_or_default()))
            }
        });
        match judged? {
            Ok(cost) => costs.extend(cost),
            Err(rule) if solutions.len() == 1 => return Ok(verdict.broken(rule)),
            Err(rule) => return Ok(verdict.broken(format!("solution {}: {rule}", index + 1))),
        }
    }
    verdict.score = costs.into_iter().min_by_key(|score| score.rank());
    verdict.objective = verdict.score.map(Score::value);
    if let Some((claim, cost)) = member("objective").zip(verdict.objective)
        && claim.get() != cost.to_string()
    {
        let text = format!(
            "{}: the objective is given as {claim}, but is {cost}",
            answer.label()
        );
        verdict.warnings.push(text);
    }
    Ok(verdict)
}
