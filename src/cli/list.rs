//! `engine list`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use itertools::Itertools;
use serde::Serialize;

use super::{Context, Exit, table};
use crate::control::{Control, Options};
use crate::error::{ErrorKind, Result};
use crate::model::Query;
use crate::solve::Engine;
use crate::solve::registry::PuzzleType;

/// List the puzzles and backends
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine list
  engine list --json")]
pub(super) struct List {
    /// Add the backend `external`, which runs this SAT solver
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    solver: Option<PathBuf>,
}

#[derive(Serialize)]
struct Listing<'a> {
    puzzles: Vec<PuzzleRow<'a>>,
    backends: Vec<BackendRow<'a>>,
}

#[derive(Serialize)]
struct PuzzleRow<'a> {
    name: &'a str,
    backends: Vec<&'a str>,
    formats: Vec<&'a str>,
    examples: Vec<&'a str>,
}

#[derive(Serialize)]
struct BackendRow<'a> {
    name: &'a str,
    models: Vec<String>,
}

impl List {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        context.add_solver(self.solver.as_ref());
        let engine = &context.engine;
        let control =
            Control::new(&Options::default().interrupt(context.console.interrupt.clone()));
        let backends = engine.backends().map(|backend| BackendRow {
            name: backend.name(),
            models: backend.models().iter().map(ToString::to_string).collect(),
        });
        let listing = Listing {
            puzzles: engine
                .puzzles()
                .map(|kind| row(engine, kind, &control))
                .try_collect()?,
            backends: backends.collect(),
        };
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

/// A backend is listed if it takes one of the puzzle's examples.
fn row<'a>(engine: &'a Engine, kind: &dyn PuzzleType, control: &Control) -> Result<PuzzleRow<'a>> {
    let examples = kind
        .examples()
        .into_iter()
        .map(|(name, _)| name)
        .collect_vec();
    let mut puzzles = Vec::new();
    for name in &examples {
        for entry in engine.example(name)?.entries() {
            puzzles.push(engine.read(&entry, &[])?.0);
        }
    }
    let mut backends = Vec::new();
    for backend in engine.backends() {
        for puzzle in &puzzles {
            match puzzle.kind_for(engine, backend, Query::Best, control) {
                Err(error) if error.kind() == ErrorKind::Unsupported => continue,
                taken => taken?,
            };
            backends.push(backend.name());
            break;
        }
    }
    let own = kind.formats().into_iter().map(|format| format.name);
    Ok(PuzzleRow {
        name: kind.name(),
        backends,
        formats: ["json"].into_iter().chain(own).unique().collect(),
        examples,
    })
}
