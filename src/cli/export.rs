//! `engine export`.

use std::sync::Arc;

use clap::Args;

use super::arguments::{Limits, Sources};
use super::{Context, Exit, monitor};
use crate::control::Control;
use crate::error::Result;

/// Print the puzzle as a model file or as text, or its encoding for another solver
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine export level.tubes --to json
  engine generate fillit | engine export - --to fillit
  engine export --example queens --to dlx
  engine export --example sudoku --to cnf > sudoku.cnf")]
pub(super) struct Export {
    #[command(flatten)]
    sources: Sources,
    /// What to print: json; the puzzle's own text format (such as fillit, sudoku, tubes or akari); a link; or an
    /// exact cover (dlx), clauses (cnf) or integer constraints (mzn) for another solver
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    to: String,
    #[command(flatten)]
    limits: Limits,
}

impl Export {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        context.know_format(&self.sources)?;
        let options = context.options(&self.limits)?;
        let (engine, console) = (&context.engine, &**context.console);
        engine.check_export_format(&self.to)?;
        let format = if self.to == "json" && console.is_json {
            "jsonl"
        } else {
            &self.to
        };
        let has_parts = engine
            .formats()
            .iter()
            .any(|own| own.name == format && own.parts.is_some());
        if has_parts || format.starts_with("json") {
            return context.each(&self.sources, &options, &|instance, control, page| {
                let warnings = engine.export(instance, format, control, &mut page.out)?;
                page.warn(&warnings);
                // A blank line parts one puzzle from the next.
                page.out
                    .extend((has_parts && page.among_others.is_some()).then_some(b'\n'));
                Ok(Exit::Done)
            });
        }
        let control = Arc::new(Control::new(&options));
        let instance = context.only(&self.sources, &control)?;
        let warnings = console.showing(monitor::figures(&control), || {
            engine.export(&instance, format, &control, &mut &*console)
        })?;
        context.warn(&warnings);
        Ok(Exit::Done)
    }
}
