//! `engine hint`.

use std::ops::ControlFlow;

use clap::Args;

use super::arguments::{Limits, Sources};
use super::record::Record;
use super::{Context, Exit};
use crate::error::{Error, Result};
use crate::model::Query;
use crate::show::words::counted;
use crate::solve::Status;

/// Show the next step of a best solution, and how many are left
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine hint level.tubes
  engine hint --example toggle -D start=110100000")]
pub(super) struct Hint {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    limits: Limits,
}

impl Hint {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        let options = context.options(&self.limits)?;
        context.each(&self.sources, &options, &|puzzle, control, page| {
            let mut record = Record::new(page, puzzle);
            let mut steps_left = None;
            let mut outcome = record.run(
                &context.engine,
                Query::Best,
                control,
                &mut |record, solution| {
                    let unable = || Error::unsupported(format!("{} gives no hints", puzzle.name()));
                    let hint = solution.hint()?.ok_or_else(unable)?;
                    steps_left = Some(hint.steps_left);
                    if record.page.is_json() {
                        record.page.element("solutions", |out| {
                            out.extend(&hint.step);
                            Ok(())
                        })?;
                    } else {
                        record.page.text(&hint.text);
                    }
                    Ok(ControlFlow::Break(()))
                },
            )?;
            if let Some(steps) = steps_left {
                // A bound on the cost says nothing of the steps, where the two are not the same.
                let is_cost = outcome.objective == steps_left;
                let is_optimal = outcome.status == Status::Optimal;
                outcome.bound = if is_optimal {
                    steps_left
                } else {
                    outcome.bound.filter(|_| is_cost)
                };
                outcome.objective = steps_left;
                if !record.page.is_json() {
                    let doubt = if outcome.stopped.is_some() {
                        ", and fewer may do"
                    } else {
                        ""
                    };
                    record
                        .page
                        .line(format!("{} left{doubt}", counted(steps, "step")));
                }
            }
            record.conclude(&outcome)
        })
    }
}
