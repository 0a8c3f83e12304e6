//! A report on its page: the solutions as they come, then the claims.

use std::ops::ControlFlow;
use std::time::Duration;

use super::Exit;
use super::page::Page;
use crate::control::Control;
use crate::error::Result;
use crate::io::messages::line;
use crate::io::report::Report;
use crate::io::solution::Solution;
use crate::model::Query;
use crate::show::words::{counted, grouped};
use crate::solve::{Engine, Instance, Request};

/// The result of one run.
pub(super) struct Record<'a, 'p> {
    pub page: &'a mut Page<'p>,
    instance: &'a Instance,
    /// How many solutions have been shown.
    pub found: u64,
}

impl<'a, 'p> Record<'a, 'p> {
    pub fn new(page: &'a mut Page<'p>, instance: &'a Instance) -> Self {
        Record {
            page,
            instance,
            found: 0,
        }
    }

    /// Answers `request` and prints the whole result.
    pub fn print(mut self, engine: &Engine, request: &Request, control: &Control) -> Result<Exit> {
        let report = self.run(engine, request, control, |_| Ok(()))?;
        self.conclude(report)
    }

    /// Answers `request`, and prints each solution once `inspect` has seen it.
    pub fn run(
        &mut self,
        engine: &Engine,
        request: &Request,
        control: &Control,
        mut inspect: impl FnMut(&Solution) -> Result<()>,
    ) -> Result<Report> {
        let is_list =
            request.query(self.instance) == Query::All || control.options().wants_improvements;
        engine.stream_or_refuse(self.instance, request, control, &mut |backend, solution| {
            self.show(
                Some(backend),
                solution.and_then(|own| inspect(&own).map(|()| own)),
            )?;
            if is_list {
                self.page.release();
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    pub fn show(&mut self, backend: Option<&str>, solution: Result<Solution>) -> Result<()> {
        if self.found == 0 {
            self.begin(backend)?;
        }
        let solution = solution?;
        if self.page.is_json() {
            self.page
                .element("solutions", |out| solution.write_json(out))?;
        } else {
            let text = solution.text();
            self.page
                .out
                .extend(solution.gap_before(&text, self.found).bytes());
            self.page.text(&text);
        }
        self.found += 1;
        Ok(())
    }

    fn begin(&mut self, backend: Option<&str>) -> Result<()> {
        if self.page.is_json() {
            self.page.field("puzzle", self.instance.name())?;
            self.page.optional("backend", backend)?;
        } else if let Some(entry) = self.page.among_others {
            self.page.line(format!("# {}", line(&entry.label())));
        }
        Ok(())
    }

    /// Prints what the run has shown.
    pub fn conclude(mut self, mut report: Report) -> Result<Exit> {
        if self.page.is_json() {
            report.origin = self.page.among_others.map(|entry| {
                (
                    entry.file.into(),
                    (!entry.is_whole_file).then_some(entry.first_line),
                )
            });
            match self.found {
                0 => self.page.fields(&report)?,
                _ => self.page.fields(report.claims())?,
            }
        } else {
            if self.found == 0 {
                self.begin(None)?;
            }
            report.conclusion().inspect(|text| self.page.text(text));
        }
        let has_summary = self.page.console.is_watched && self.page.among_others.is_none();
        if has_summary || (report.stopped.is_some() && !self.page.is_json()) {
            let label = self.page.among_others.map(|entry| entry.label() + ": ");
            let summary = label.unwrap_or_default() + &self.summary(&report, has_summary);
            self.page.note(&(line(&summary) + "\n"));
        }
        if !report.stats.is_empty() && !self.page.is_json() {
            let label = self.page.among_others.map(|entry| entry.label() + ": ");
            let backend = report.backend.as_deref().unwrap_or_default();
            let (label, figures) = (label.unwrap_or_default(), figures(&report.stats));
            let time = duration(report.elapsed);
            let stats = format!("{label}{backend}: {figures}, time {time}");
            self.page.note(&(line(&stats) + "\n"));
        }
        Ok(report.status.into())
    }

    fn summary(&self, report: &Report, is_timed: bool) -> String {
        let mut parts = vec![report.status.to_string()];
        parts.extend((self.found > 1).then(|| counted(self.found, "solution")));
        parts.extend(
            report
                .objective
                .map(|cost| format!("objective {}", grouped(cost))),
        );
        let bound = report.bound.filter(|_| report.stopped.is_some());
        let side = if report.is_maximised {
            "upper"
        } else {
            "lower"
        };
        parts.extend(bound.map(|bound| format!("{side} bound {}", grouped(bound))));
        if is_timed {
            let backend = report.backend.as_ref().map(|name| format!(" on {name}"));
            parts.push(duration(report.elapsed) + &backend.unwrap_or_default());
        }
        let why = report.message();
        let why = why.or_else(|| report.count.as_ref().and(report.reason.clone()));
        parts.join(", ")
            + &why
                .map(|why| {
                    format!(
                        "{} {why}",
                        if report.unproved.is_some() { ";" } else { ":" }
                    )
                })
                .unwrap_or_default()
    }
}

/// Named numbers on one line.
pub(super) fn figures(stats: &[(impl AsRef<str>, u64)]) -> String {
    let figure =
        |(name, number): &(_, u64)| format!("{} {}", AsRef::<str>::as_ref(name), grouped(number));
    stats.iter().map(figure).collect::<Vec<_>>().join(", ")
}

/// A time as people read it.
pub(super) fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds => format!("{:.1} ms", seconds * 1e3),
    }
}
