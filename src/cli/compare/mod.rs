//! `engine compare`.

mod bars;
mod cactus;
mod folders;
mod measure;
mod row;
mod runner;
mod spreadsheet;
mod summary;
mod time_axis;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use clap::{Args, ValueHint};
use itertools::Itertools;

use super::arguments::{Limits, Sources};
use super::page::Page;
use super::{Context, Exit, record, solver};
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::io::files::Sort;
use crate::io::messages::line;
use crate::io::{files, svg};
use crate::platform::threads::locked;
use crate::solve::route::AUTO;
use crate::solve::{Claims, Instance};
use measure::Ending;
use row::{Comparison, Row};
use runner::Runner;

const TIME_LIMIT: Duration = Duration::from_secs(10);
/// So many puzzles are drawn as a cactus plot, and fewer as bars.
const MANY_PUZZLES: usize = 3;

/// Run the default and every backend that applies, each in a process of its own, and print a table
#[derive(Args)]
#[command(
    mut_arg("time_limit", |flag| flag.help("Stop each run after this long [default: 10]")),
    mut_arg("files", |files| files.help("Puzzle files, or folders of them; `-` is standard input")),
    mut_arg("solver", |flag| flag.help("Add a SAT solver, with any arguments; several are `external`, `external-2` and so on")),
    mut_arg("backend", |flag| flag.hide(true)),
    after_help = "\
Examples:
  engine compare --example toggle
  engine compare --example queens --count --repeat 5 --svg times.svg
  engine compare suite --csv runs.csv --svg cactus.svg --solver cadical --solver 'cadical --plain'"
)]
pub(super) struct Compare {
    #[command(flatten)]
    sources: Sources,
    /// Run these backends and no others
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    backends: Vec<String>,
    /// Compare counting, not solving
    #[arg(long)]
    count: bool,
    /// Run each backend this many times, and give the median and the spread
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    /// Write a row for each run into this file
    #[arg(long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    csv: Option<PathBuf>,
    /// Draw the times into this file: as bars, or for three puzzles or more as a cactus plot
    #[arg(long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    /// Be one run of a comparison
    #[arg(long, hide = true)]
    measure: bool,
}

impl Compare {
    pub fn run(mut self, mut context: Context<'_>) -> Result<Exit> {
        let limit = *self.limits.budget.time_limit.get_or_insert(TIME_LIMIT);
        let options = context.options(&self.limits)?;
        if self.measure {
            return measure::run(&context, &self.sources, &options, self.count);
        }
        context.know_format(&self.sources)?;
        self.backends.extend(self.limits.backend.take());
        for name in &self.backends {
            context.check_backend(name)?;
        }
        if !self.backends.is_empty() {
            let solvers = (0..self.limits.solver.len()).map(solver::backend_name);
            self.backends.extend(solvers);
        }
        let outputs = [
            (&self.svg, svg::is_ours as Sort),
            (&self.csv, spreadsheet::is_ours),
        ];
        for (out, sort) in outputs {
            out.iter()
                .try_for_each(|out| files::check_output(out, sort))?;
        }
        let is_output = |file: &Path| {
            outputs
                .iter()
                .any(|&(_, sort)| files::is_output(file, sort))
        };
        self.sources.files = folders::expanded(self.sources.files, is_output)?;
        if self
            .svg
            .iter()
            .zip(&self.csv)
            .any(|(svg, csv)| files::are_same(svg, csv))
        {
            return Err(Error::input("--svg and --csv name the same file"));
        }
        // Puzzles that were solved side by side would disturb each other's times.
        let one_at_a_time = Options {
            time_limit: None,
            ..options.threads(1)
        };
        let comparisons = Mutex::new(Vec::new());
        let exit = context.each(&self.sources, &one_at_a_time, &|puzzle, control, page| {
            let rows = self.rows(&context, puzzle, control)?;
            let exit = self.report(puzzle, &rows, page);
            let only_file = || {
                self.sources
                    .files
                    .first()
                    .map(|file| file.display().to_string())
            };
            let file = page
                .among_others
                .map(|entry| entry.label())
                .or_else(only_file);
            let puzzle = puzzle.name();
            let source = file.unwrap_or(puzzle.into());
            locked(&comparisons).push(Comparison {
                source,
                puzzle,
                rows,
            });
            exit
        })?;
        let comparisons = locked(&comparisons);
        if comparisons.len() > 1 {
            // With --json, each line of standard output is a puzzle's.
            match (summary::as_text(&comparisons, limit), context.console) {
                (text, console) if console.is_json => console.note(&text),
                (text, console) => console.print(text.as_bytes()),
            }
        }
        self.write_files(&comparisons).map(|()| exit)
    }

    fn write_files(&self, all: &[Comparison]) -> Result<()> {
        if let Some(out) = self.csv.as_ref().filter(|_| !all.is_empty()) {
            files::write(out, |file| spreadsheet::write(all, file))?;
        }
        if let Some(out) = self.svg.as_ref().filter(|_| !all.is_empty()) {
            let picture = match all.len() {
                MANY_PUZZLES.. => cactus::cactus(&summary::standings(all), all.len()),
                _ => bars::bars(all),
            };
            files::write(out, |file| svg::write(&[picture], file))?;
        }
        Ok(())
    }

    fn rows(
        &self,
        context: &Context<'_>,
        puzzle: &Instance,
        control: &Control,
    ) -> Result<Vec<Row>> {
        let names = match self.backends.is_empty() {
            true => (context.engine.backends().map(|b| b.name()).chain([AUTO])).collect_vec(),
            false => self.backends.iter().map(|b| &b[..]).unique().collect(),
        };
        let runner = Runner::new(puzzle, &self.limits, self.count, control)?;
        let mut rows = Vec::new();
        for name in names {
            let doing = format!("running {name}");
            let repeats = || runner.repeatedly(name, self.repeat.into());
            let endings = context.console.showing(move || doing.clone(), repeats)?;
            let mut solvers = self.limits.solver.iter().enumerate();
            let solver = solvers.find(|(index, _)| solver::backend_name(*index) == name);
            rows.push(Row {
                backend: name.into(),
                solver: solver.map(|(_, command)| command.to_string_lossy().into()),
                endings,
            });
            if rows.iter().any(Row::is_interrupted) {
                break;
            }
        }
        let is_vain = self.backends.is_empty() && !rows.iter().any(Row::applies);
        match rows
            .first()
            .and_then(|row| row.ending().trouble())
            .filter(|_| is_vain)
        {
            Some(why) => Err(Error::unsupported(format!("no backend can do this; {why}"))),
            None => Ok(rows),
        }
    }

    fn report(&self, puzzle: &Instance, rows: &[Row], page: &mut Page<'_>) -> Result<Exit> {
        let fault = fault(rows);
        if page.is_json() {
            page.field("puzzle", puzzle.name())?;
            page.optional("file", page.among_others.map(|entry| entry.label()))?;
            page.field("agree", fault.is_none())?;
            page.field("runs", row::as_json(rows))?;
        } else {
            if let Some(entry) = page.among_others {
                page.line(format!("# {}", line(&entry.label())));
            }
            let is_shown = |row: &&Row| row.applies() || !self.backends.is_empty();
            let (shown, others): (Vec<_>, Vec<_>) = rows.iter().partition(is_shown);
            page.line(row::as_table(&shown));
            for row in shown {
                let stats = row.ending().run().map(|run| {
                    run.stats
                        .iter()
                        .map(|(name, &number)| (name, number))
                        .collect_vec()
                });
                let stats = stats
                    .filter(|all| !all.is_empty())
                    .map(|all| record::figures(&all));
                let solver = row.solver.clone().filter(|_| self.limits.solver.len() > 1);
                for remark in [solver, row.ending().trouble(), stats]
                    .into_iter()
                    .flatten()
                {
                    page.line(line(&format!("{}: {remark}", row.backend)));
                }
            }
            if !others.is_empty() {
                let names = others.iter().map(|row| &row.backend).join(",");
                page.line(format!(
                    "The others do not apply; --backends {names} says why."
                ));
            }
        }
        match fault {
            Some(fault) => Err(Error::internal(fault)),
            None if rows.iter().any(Row::is_interrupted) => Ok(Exit::Stopped),
            None => Ok(Exit::Done),
        }
    }
}

/// A wrong answer, or two that cannot both be right.
fn fault(rows: &[Row]) -> Option<String> {
    let mut runs = Vec::new();
    for row in rows {
        for ending in &row.endings {
            match ending {
                Ending::Ran(run) => runs.push((&row.backend, run.claims.clone())),
                Ending::Wrong(why) => return Some(format!("{} is wrong: {why}", row.backend)),
                Ending::Unsupported(_) | Ending::Failed(_) => {}
            }
        }
    }
    Claims::disagreement(&runs).map(|both| format!("the backends disagree: {both}"))
}
