//! `engine export`.

use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::arguments::{Limits, Sources};
use super::{Context, Exit, layout};
use crate::control::Control;
use crate::error::Result;

/// Print the puzzle as a model file, or its encoding for another solver
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine export level.tubes --to json
  engine export --example queens --to dlx
  engine export --example sudoku --to cnf > sudoku.cnf")]
pub(super) struct Export {
    #[command(flatten)]
    sources: Sources,
    /// What to print
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    to: Target,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// A model file
    Json,
}

impl Export {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        let options = context.options(&self.limits)?;
        let control = Arc::new(Control::new(&options));
        let puzzle = context.only(&self.sources, &control)?;
        context
            .console
            .print(&layout::model_file(&*puzzle, context.console.is_json)?);
        Ok(Exit::Done)
    }
}
