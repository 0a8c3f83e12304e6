//! `engine flatzinc`, the command that MiniZinc runs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueHint};

use super::arguments::Sources;
use super::page::Page;
use super::record::Record;
use super::{Context, Exit};
use crate::control::{Control, Options};
use crate::error::{ErrorKind, Result};
use crate::io::report::Report;
use crate::model::Objective;
use crate::solve::Request;

/// Solve a FlatZinc file with the flags and exit codes that MiniZinc expects
#[derive(Args)]
#[command(
    args_override_self = true,
    after_help = "\
Examples:
  engine flatzinc -a model.fzn"
)]
pub(super) struct FlatZinc {
    /// The FlatZinc file
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Print every solution, or every better one if there is an objective
    #[arg(short)]
    all: bool,
    /// Print up to this many solutions of a model with no objective; 0 is all
    #[arg(short, value_name = "N")]
    number: Option<u64>,
    /// Print every better solution
    #[arg(short)]
    intermediate: bool,
    /// Allow any search, which is always so: annotations are taken as advice
    #[arg(short = 'f')]
    _free: bool,
    /// Print statistics
    #[arg(short)]
    statistics: bool,
    /// Use at most this many threads
    #[arg(short, value_name = "N", default_value_t = 1)]
    parallel: usize,
    /// Seed every random choice
    #[arg(
        short,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    random_seed: i128,
    /// Stop after this long; 0 is never, and MiniZinc gives less if its time is already up
    #[arg(
        short,
        value_name = "MILLISECONDS",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    time_limit: i64,
}

impl FlatZinc {
    pub fn run(self, context: Context<'_>) -> Result<Exit> {
        match self.answer(&context) {
            // MiniZinc takes any other code for a crash, and reads the status from the text.
            Ok(()) => Ok(Exit::Done),
            Err(error) if matches!(error.kind(), ErrorKind::Stopped(_)) => {
                context.console.print(b"=====UNKNOWN=====\n");
                Ok(Exit::Done)
            }
            Err(error) => Err(error),
        }
    }

    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let control = Arc::new(Control::new(&Options {
            time_limit: (self.time_limit != 0)
                .then(|| Duration::from_millis(self.time_limit.max(0) as u64)),
            threads: Some(self.parallel.max(1)),
            seed: self.random_seed as u64,
            interrupt: Some(context.console.interrupt.clone()),
            wants_stats: self.statistics,
            wants_improvements: self.all || self.intermediate,
            ..Options::default()
        }));
        let sources = Sources {
            files: vec![self.file.clone()],
            format: Some("fzn".into()),
            ..Sources::default()
        };
        let instance = context.only(&sources, &control)?;
        let objective = || {
            instance
                .puzzle
                .encode_part(0, &control)
                .map(|own| own.model.objective())
        };
        let request = match (self.all || self.number.is_some()) && objective()? == Objective::Any {
            true => Request::list(self.number.filter(|&most| most > 0)),
            false => Request::solve(),
        };
        let mut page = Page::new(context.console, None);
        let mut record = Record::new(&mut page, &instance);
        let report = record.run(&context.engine, &request, &control, |_| Ok(()));
        let found = record.found;
        if let Ok(report) = &report {
            report.conclusion().inspect(|text| page.text(text));
            if self.statistics {
                page.line(statistics(report, found));
            }
        }
        page.finish();
        report.map(drop)
    }
}

fn statistics(report: &Report, solutions: u64) -> String {
    let mut text = String::new();
    let mut add = |name: &str, value: &dyn std::fmt::Display| {
        text += &format!("%%%mzn-stat: {name}={value}\n");
    };
    add("solveTime", &report.elapsed.as_secs_f64());
    add("nSolutions", &solutions);
    report.objective.inspect(|value| add("objective", value));
    report.bound.inspect(|value| add("objectiveBound", value));
    (report.stats.iter()).for_each(|(name, value)| add(name, value));
    text + "%%%mzn-stat-end"
}
