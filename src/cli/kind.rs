//! `engine kind`.

use clap::Args;

use super::{Context, Exit};
use crate::error::Result;
use crate::solve::is_kind_file;

/// Print the file of a built-in kind of puzzle, to read or to make your own from
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine kind akari > mine.toml
  engine generate mine.toml")]
pub(super) struct Kind {
    /// The kind, such as akari
    name: String,
}

impl Context<'_> {
    /// Registers the kind that `name` is the file of, if it is one.
    pub fn know_kind(&mut self, name: &str) -> Result<()> {
        if is_kind_file(name) {
            self.engine = self.engine.clone().kind_file(name)?;
        }
        Ok(())
    }
}

impl Kind {
    pub fn run(self, context: Context<'_>) -> Result<Exit> {
        let text = context.engine.kind_text(&self.name)?;
        match context.console.is_json {
            true => context
                .console
                .print_json(&serde_json::json!({"puzzle": self.name, "text": text}))?,
            false => context.console.print(text.as_bytes()),
        }
        Ok(Exit::Done)
    }
}
