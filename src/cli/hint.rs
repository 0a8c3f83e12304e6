//! `engine hint`.

use clap::Args;

use super::arguments::{Limits, Sources};
use super::explain::Position;
use super::record::Record;
use super::{Context, Exit};
use crate::error::Result;
use crate::solve::Request;

/// Show the next step, and how many are left. For a logic puzzle, give its reason
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine hint level.tubes
  engine hint --example toggle -D start=110100000")]
pub(super) struct Hint {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    position: Position,
    #[command(flatten)]
    limits: Limits,
}

impl Hint {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        let options = context.options(&self.limits)?;
        context.know_format(&self.sources)?;
        if self.position.from.is_some() {
            return self.position.with_puzzle(
                &context,
                &self.sources,
                &options,
                &|instance, position, control, page| {
                    let mut report = context.engine.hint_from(instance, position, control)?;
                    let mut record = Record::new(page, instance);
                    report
                        .solutions
                        .drain(..)
                        .try_for_each(|step| record.show(report.backend.as_deref(), Ok(step)))?;
                    record.conclude(report)
                },
            );
        }
        context.each(&self.sources, &options, &|instance, control, page| {
            Record::new(page, instance).print(&context.engine, &Request::hint(), control)
        })
    }
}
