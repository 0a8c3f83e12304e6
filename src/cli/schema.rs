//! `engine schema`.

use clap::Args;

use super::{Context, Exit};
use crate::error::Result;

/// Print the JSON Schema of model files, for an editor to complete and check them
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine schema > engine.schema.json
  engine schema toggle")]
pub(super) struct Schema {
    /// The kind of puzzle [default: any]
    puzzle: Option<String>,
}

impl Schema {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        self.puzzle
            .iter()
            .try_for_each(|name| context.know_kind(name))?;
        let schema = context.engine.schema(self.puzzle.as_deref())?;
        match context.console.is_json {
            true => context.console.print_json(&schema)?,
            false => context.console.print(format!("{schema:#}\n").as_bytes()),
        }
        Ok(Exit::Done)
    }
}
