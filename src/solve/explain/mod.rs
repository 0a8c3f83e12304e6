//! Solves a puzzle of deduction as a person would.

mod chain;
mod playing;
mod reasoner;
#[cfg(test)]
mod tests;
mod wording;

use std::ops::ControlFlow;

use itertools::Itertools;
use serde_json::Value;
use serde_json::value::to_raw_value;

use super::request::reported;
use super::{Engine, Instance, Outcome, Status};
use crate::backend::{Predicate, Reply};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::io::explanation::{Explanation, Step};
use crate::io::read::Entry;
use crate::io::read::json::audit;
use crate::io::report::Report;
use crate::io::solution::Solution;
use crate::model::{Kind, Model, Query};
use crate::puzzle::erased::AnyPuzzle;
use crate::puzzle::{Focus, Loader, Logic};
use crate::show::Text;
use crate::show::words::{counted, escaped};
pub use playing::Reason;
use reasoner::Reasoner;
use wording::Teller;

/// No further step is drawn once the pictures have this many shapes.
const MOST_SHAPES: usize = 200_000;
/// In a rating, a rule about much of the puzzle counts as this many rules more.
const GLOBAL_COST: usize = 4;
const SEVERAL: &str = "several solutions remain, and they agree on no further value";

/// Hears of each step, with what is then known.
type Visit<'a> = &'a mut dyn FnMut(Step, &Focus, &dyn Logic, &[Option<i64>]) -> ControlFlow<()>;

/// Gives what has been entered already.
type Entries<'a> = &'a dyn Fn(&dyn Logic) -> Result<Vec<Predicate>>;

/// How a run of steps has ended.
enum End {
    /// With whether the solution is unique, the number of variables that were open at the start, and
    /// the cost of each step.
    Reasoned {
        is_unique: bool,
        open: usize,
        costs: Vec<usize>,
    },
    /// The puzzle or the position has no solution, for this reason and by these entries.
    Refuted(String, Vec<Predicate>),
}

/// From the cubic mean of the costs, as the hardest steps are what stops a person.
fn difficulty(costs: &[usize]) -> f64 {
    let cubes: f64 = costs.iter().map(|&cost| (cost.max(1) as f64).powi(3)).sum();
    let rating = 1.0 + (cubes / costs.len().max(1) as f64).max(1.0).log2() / 3.0;
    (100.0 * rating).round() / 100.0
}

/// Names the first of `entries` that no solution has together with those before it. `core` are some
/// that cannot all be right.
fn mistake(teller: &mut Teller<'_, '_>, entries: &[Predicate], core: &[Predicate]) -> Result<End> {
    let suspects = entries
        .iter()
        .copied()
        .filter(|own| core.contains(own))
        .collect_vec();
    for &own in &suspects {
        if let Reply::Refuted(_) = teller.reasoner.solve(&[own])? {
            let reason = format!(
                "the position has a mistake: it is not so that {}",
                teller.clauses(&[own])
            );
            return Ok(End::Refuted(reason, vec![own]));
        }
    }
    let reason = format!(
        "the position has a mistake: it cannot be that {}",
        teller.clauses(&suspects)
    );
    Ok(End::Refuted(reason, suspects))
}

impl Engine {
    /// No step tells more than `most_facts`.
    fn reason(
        &self,
        puzzle: &dyn AnyPuzzle,
        entries: Entries<'_>,
        most_facts: usize,
        control: &Control,
        visit: Visit<'_>,
    ) -> Result<End> {
        let unable = || {
            Error::unsupported(format!(
                "{} is no puzzle of deduction, so it has no steps to explain",
                puzzle.name()
            ))
        };
        let (mut logic, selecting) = (
            puzzle.logic().ok_or_else(unable)??,
            control.with_selectors(),
        );
        let encoding = logic.encode(&selecting)?;
        let (Model::Constraints(model), logic) = (&encoding.model, &*logic) else {
            return Err(unable());
        };
        let mut entries = entries(logic)?;
        let variables = model.originals() - encoding.selectors.len();
        entries
            .iter()
            .chain(&logic.givens())
            .try_for_each(|own| own.variable_among(variables).map(drop))?;
        let solver = Loader::load(self, &encoding.model, &selecting)?;
        let reasoner = &mut Reasoner::new(solver, model, &encoding.selectors, variables);
        logic
            .givens()
            .into_iter()
            .for_each(|given| reasoner.learn(given));
        if let Reply::Refuted(_) = reasoner.solve(&[])? {
            return Ok(End::Refuted(
                "the puzzle has no solution".into(),
                Vec::new(),
            ));
        }
        entries.retain(|own| {
            reasoner.known[own.variable as usize].is_none_or(|value| !own.holds_at(value))
        });
        let solution = match reasoner.solve(&entries)? {
            Reply::Solved(solution) => solution,
            Reply::Refuted(core) => {
                return mistake(&mut Teller { reasoner, logic }, &entries, &core);
            }
            Reply::Paused => return Err(Error::internal("a solver with no budget has paused")),
        };
        entries.into_iter().for_each(|entry| reasoner.learn(entry));
        let open = (0..variables)
            .filter(|&own| reasoner.known[own].is_none() && logic.shows(own, solution[own]))
            .count();
        reasoner.survey(solution)?;
        let mut costs = Vec::new();
        while let Some(mut deduction) = reasoner.next()? {
            control.check()?;
            if deduction.facts.len() > most_facts {
                deduction.facts.sort_by_key(|own| {
                    !(own.is_within && logic.shows(own.variable as usize, own.low))
                });
                deduction.facts.truncate(most_facts);
            }
            let globals = deduction
                .rules
                .iter()
                .filter(|&&rule| reasoner.is_global(rule))
                .count();
            costs.push(reasoner.cost(&deduction) + GLOBAL_COST * globals);
            let (step, focus) = Teller { reasoner, logic }.tell(&deduction)?;
            if visit(step, &focus, logic, &reasoner.known).is_break() {
                break;
            }
        }
        Ok(End::Reasoned {
            is_unique: !reasoner.is_forced.contains(&false),
            open,
            costs,
        })
    }

    /// Solves a puzzle of deduction step by step, always with the simplest reason that it finds. It
    /// tells only what is forced. `position` is a part-solved answer to start from, that was
    /// [opened](Self::open) as `json`. With `is_drawn`, the steps get [pictures](Explanation::svg).
    pub fn explain(
        &self,
        instance: &Instance,
        position: Option<&Entry<'_>>,
        is_drawn: bool,
        control: &Control,
    ) -> Result<Explanation> {
        let (mut steps, mut pictures, mut shapes) = (Vec::new(), Vec::new(), 0);
        let end = self.reason(
            &*instance.puzzle,
            &|logic| entries_in(position, logic),
            usize::MAX,
            control,
            &mut |step, focus, logic, known| {
                steps.push(step);
                if is_drawn
                    && shapes < MOST_SHAPES
                    && let Some(picture) = logic.picture(known, focus)
                {
                    shapes += picture.shapes.len();
                    pictures.push(picture);
                }
                ControlFlow::Continue(())
            },
        );
        let (status, unique, difficulty, reason, stopped) = match end {
            Ok(End::Reasoned {
                is_unique: true,
                costs,
                ..
            }) => (
                Status::Solved,
                Some(true),
                Some(difficulty(&costs)),
                None,
                None,
            ),
            Ok(End::Reasoned { .. }) => (
                Status::Feasible,
                Some(false),
                None,
                Some(SEVERAL.into()),
                None,
            ),
            Ok(End::Refuted(reason, _)) => (Status::Unsolvable, None, None, Some(reason), None),
            Err(error) if let ErrorKind::Stopped(stop) = error.kind() => {
                (Status::Unknown, None, None, None, Some(stop))
            }
            Err(error) => return Err(error),
        };
        let (puzzle, warnings) = (instance.name(), instance.warnings.clone());
        Ok(Explanation {
            puzzle,
            status,
            unique,
            difficulty,
            steps,
            reason,
            stopped,
            warnings,
            pictures,
        })
    }

    /// The next step of a puzzle of deduction, with its reason, from a `position` as in [`Self::explain`].
    /// Its one solution holds only what the step finds. If the position has a mistake, the status is
    /// `Unsolvable` and the reason names the entry.
    pub fn hint_from(
        &self,
        instance: &Instance,
        position: Option<&Entry<'_>>,
        control: &Control,
    ) -> Result<Report> {
        let (mut steps, mut shown) = (Vec::new(), None);
        let end = self.reason(
            &*instance.puzzle,
            &|logic| entries_in(position, logic),
            usize::MAX,
            control,
            &mut |step, focus, logic, known| {
                steps.push(step);
                let mut found = vec![None; known.len()];
                focus.found.iter().for_each(|&own| {
                    found[own] = known[own].filter(|&value| logic.shows(own, value))
                });
                let is_shown = found.iter().any(Option::is_some);
                shown = Some((logic.written(&found), logic.text(known, focus)));
                if is_shown {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        let mut report = reported(instance, Query::Best, Outcome::unknown());
        (report.elapsed, report.model) = (control.elapsed(), Some(Kind::Constraints));
        let (is_unique, open) = match end {
            Ok(End::Reasoned {
                is_unique, open, ..
            }) => (is_unique, open),
            Ok(End::Refuted(reason, _)) => {
                report.remark = Some(format!("unsolvable: {}", escaped(&reason)).into());
                (report.status, report.reason) = (Status::Unsolvable, Some(reason));
                return Ok(report);
            }
            Err(error) if let ErrorKind::Stopped(stop) = error.kind() => {
                (report.stopped, report.remark) = (Some(stop), Some("unknown".to_owned().into()));
                return Ok(report);
            }
            Err(error) => return Err(error),
        };
        (report.status, report.objective, report.unique) =
            (Status::Solved, Some(open as i128), Some(is_unique));
        let remark = if shown.is_none() && !is_unique {
            SEVERAL.into()
        } else {
            format!("{} left", counted(open, "step"))
        };
        let blank = || Some((instance.puzzle.logic()?.ok()?.written(&[]), Text::default()));
        if let Some((found, mut text)) = shown.or_else(blank) {
            steps
                .iter()
                .for_each(|step| text.push(format_args!("{}\n", escaped(&step.text))));
            let json = to_raw_value(&found).map_err(|cause| Error::internal(cause.to_string()))?;
            report.solutions.push(Solution::step(
                &instance.puzzle,
                instance.puzzle.solution_from_json(&json)?,
                text,
            ));
        }
        (report.steps, report.remark) = (steps, Some(remark.into()));
        Ok(report)
    }
}

fn entries_in(position: Option<&Entry<'_>>, logic: &dyn Logic) -> Result<Vec<Predicate>> {
    position.map_or(Ok(Vec::new()), |own| {
        read_position(own, logic).map_err(|error| own.locate(error))
    })
}

/// The entries of a bare solution, or of the first in a result.
fn read_position(position: &Entry<'_>, logic: &dyn Logic) -> Result<Vec<Predicate>> {
    let source = position.source();
    audit(&source, source.text())
        .map_err(|error| error.with_help("give the position as JSON, in the form of a solution"))?;
    let value: Value =
        serde_json::from_str(source.text()).map_err(|cause| Error::input(cause.to_string()))?;
    logic.entries(value.pointer("/solutions/0").unwrap_or(&value))
}
