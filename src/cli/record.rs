//! A result on its page: the solutions as they come, then the claims.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::Serialize;

use super::page::Page;
use super::{Exit, messages};
use crate::control::Control;
use crate::error::Result;
use crate::model::Query;
use crate::show::words::{counted, grouped};
use crate::solve::erased::{AnyPuzzle, AnySolution};
use crate::solve::{Engine, Outcome};

type Visitor<'v, 'a, 'p> =
    &'v mut dyn FnMut(&mut Record<'a, 'p>, &dyn AnySolution) -> Result<ControlFlow<()>>;

/// The result of one run.
pub(super) struct Record<'a, 'p> {
    pub page: &'a mut Page<'p>,
    puzzle: &'a dyn AnyPuzzle,
    /// How many solutions the run has found.
    pub found: u64,
}

#[derive(Serialize)]
struct Stats {
    seconds: f64,
}

impl<'a, 'p> Record<'a, 'p> {
    pub fn new(page: &'a mut Page<'p>, puzzle: &'a dyn AnyPuzzle) -> Self {
        Record {
            page,
            puzzle,
            found: 0,
        }
    }

    /// Answers `query`, and leaves it to `visit` to show each solution.
    pub fn run(
        &mut self,
        engine: &Engine,
        query: Query,
        control: &Control,
        visit: Visitor<'_, 'a, 'p>,
    ) -> Result<Outcome<()>> {
        let (puzzle, mut fault) = (self.puzzle, None);
        let outcome = puzzle.run(engine, query, control, &mut |backend, solution| {
            self.found += 1;
            let begun = if self.found == 1 {
                self.begin(Some(backend))
            } else {
                Ok(())
            };
            begun
                .and_then(|()| visit(self, solution))
                .unwrap_or_else(|error| {
                    fault = Some(error);
                    ControlFlow::Break(())
                })
        });
        let outcome = fault.map_or(outcome, Err)?;
        if self.found == 0 {
            self.begin(outcome.backend.as_deref())?;
            if self.page.is_json() && !query.is_count() {
                self.page.field("solutions", [(); 0])?;
            }
        }
        Ok(outcome)
    }

    fn begin(&mut self, backend: Option<&str>) -> Result<()> {
        if self.page.is_json() {
            self.page.field("puzzle", self.puzzle.name())?;
            self.page.optional("backend", backend)?;
        } else if let Some(entry) = self.page.among_others {
            self.page
                .line(format!("# {}", messages::line(&entry.label())));
        }
        Ok(())
    }

    /// Prints a solution, set apart from the one before unless it is a single line.
    pub fn show(&mut self, solution: &dyn AnySolution) -> Result<()> {
        if self.page.is_json() {
            self.page
                .element("solutions", |out| solution.write_json(out))?;
        } else {
            let text = solution.text();
            if self.found > 1 && text.as_str().trim_end().contains('\n') {
                self.page.line("");
            }
            self.page.text(&text);
        }
        Ok(())
    }

    /// Prints what the run has shown.
    pub fn conclude(&mut self, outcome: &Outcome<()>) -> Result<Exit> {
        if self.page.is_json() {
            self.fields(outcome)?;
        } else if let Some(count) = &outcome.count {
            self.page.line(count.to_string());
        } else if let Some(count) = &outcome.at_least {
            self.page.line(format!("at least {count}"));
        } else if self.found == 0
            && let Some(text) = self.puzzle.render_none(outcome.stopped.is_none())
        {
            self.page.text(&text);
        } else if self.found == 0 {
            let reason = outcome.reason.as_ref().map(|reason| format!(": {reason}"));
            self.page
                .line(format!("{}{}", outcome.status, reason.unwrap_or_default()));
        }
        let has_summary = self.page.console.is_watched && self.page.among_others.is_none();
        if has_summary || (outcome.stopped.is_some() && !self.page.is_json()) {
            let label = self.page.among_others.map(|entry| entry.label() + ": ");
            let summary = label.unwrap_or_default() + &self.summary(outcome, has_summary);
            self.page.note(&(messages::line(&summary) + "\n"));
        }
        Ok(outcome.status.into())
    }

    fn fields(&mut self, outcome: &Outcome<()>) -> Result<()> {
        let page = &mut *self.page;
        page.field("status", outcome.status)?;
        page.optional("objective", outcome.objective)?;
        page.optional("bound", outcome.bound)?;
        page.optional("count", outcome.count.as_ref())?;
        page.optional("at_least", outcome.at_least.as_ref())?;
        page.optional("reason", outcome.reason.as_ref())?;
        page.optional("stopped", outcome.stopped)?;
        page.optional("message", outcome.stopped.map(messages::stopped))?;
        page.optional("model", outcome.model.map(|kind| kind.to_string()))?;
        if let Some(entry) = page.among_others {
            page.field("file", entry.file)?;
            page.optional("line", (!entry.is_whole_file).then_some(entry.first_line))?;
        }
        let seconds = outcome.elapsed.as_micros() as f64 / 1e6;
        page.field("stats", Stats { seconds })
    }

    fn summary(&self, outcome: &Outcome<()>, is_timed: bool) -> String {
        let mut parts = vec![outcome.status.to_string()];
        parts.extend((self.found > 1).then(|| counted(self.found, "solution")));
        parts.extend(
            outcome
                .objective
                .map(|cost| format!("objective {}", grouped(cost))),
        );
        let bound = outcome.bound.filter(|_| outcome.stopped.is_some());
        parts.extend(bound.map(|bound| format!("lower bound {}", grouped(bound))));
        if is_timed {
            let backend = outcome.backend.as_ref().map(|name| format!(" on {name}"));
            parts.push(duration(outcome.elapsed) + &backend.unwrap_or_default());
        }
        let why = outcome.stopped.map(messages::stopped);
        let why = why.or_else(|| outcome.count.as_ref().and(outcome.reason.clone()));
        parts.join(", ") + &why.map(|why| format!(": {why}")).unwrap_or_default()
    }
}

/// A time as people read it.
pub(super) fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds => format!("{:.1} ms", seconds * 1e3),
    }
}
