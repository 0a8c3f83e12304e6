//! `engine list`.

use std::ffi::OsString;

use clap::{Args, ValueHint};

use super::{Context, Exit, table};
use crate::control::{Control, Options};
use crate::error::Result;

/// List the puzzles and backends
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine list
  engine list --json")]
pub(super) struct List {
    /// Add the backend `external`, which runs this SAT solver
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    solver: Vec<OsString>,
}

impl List {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        context.add_solvers(&self.solver)?;
        let engine = &context.engine;
        let control =
            Control::new(&Options::default().interrupt(context.console.interrupt.clone()));
        let listing = engine.catalogue(&control)?;
        if context.console.is_json {
            context.console.print_json(&listing)?;
            return Ok(Exit::Done);
        }
        let puzzles = listing.puzzles.iter().map(|row| {
            let lists = [&row.backends, &row.formats, &row.examples].map(|names| names.join(", "));
            [&[row.name.into()], &lists[..]].concat()
        });
        let backends = listing
            .backends
            .iter()
            .map(|row| vec![row.name.into(), row.models.join(", ")]);
        let puzzles = table::aligned(&["Puzzle", "Backends", "Formats", "Examples"], puzzles);
        let backends = table::aligned(&["Backend", "Models"], backends);
        context
            .console
            .print(format!("{puzzles}\n\n{backends}\n").as_bytes());
        Ok(Exit::Done)
    }
}
