//! `engine count`.

use std::ops::ControlFlow;

use clap::Args;
use serde::Serialize;

use super::arguments::{Limits, Sources};
use super::record::Record;
use super::{Context, Exit};
use crate::error::Result;
use crate::model::{Query, Shard};
use crate::show::words::grouped;

/// Count the solutions without keeping them
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine count --example queens -D size=12
  engine count --example queens --up-to-symmetry
  engine count model.dlx --shard 3/16 --json > part-3.json")]
pub(super) struct Count {
    #[command(flatten)]
    sources: Sources,
    /// Count once the solutions that rotations and reflections turn into each other
    #[arg(long)]
    up_to_symmetry: bool,
    /// Count part K, from 1, of N similar parts, for `engine merge` to add up
    #[arg(long, value_name = "K/N", value_parser = shard, conflicts_with = "up_to_symmetry")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: Limits,
}

/// What tells a shard's result from any other. A hash is missing if the run stopped before it.
#[derive(Serialize)]
struct Identity<'a> {
    part: u32,
    parts: u32,
    model: Option<&'a str>,
    split: Option<&'a str>,
}

impl Count {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        let options = context.options(&self.limits)?;
        let query = match self.shard {
            Some(shard) => Query::CountShard(shard),
            None if self.up_to_symmetry => Query::CountUpToSymmetry,
            None => Query::Count,
        };
        context.each(&self.sources, &options, &|puzzle, control, page| {
            let mut record = Record::new(page, puzzle);
            let outcome = record.run(&context.engine, query, control, &mut |_, _| {
                Ok(ControlFlow::Continue(()))
            })?;
            if record.page.is_json() {
                let identity = self.shard.map(|Shard { part, parts }| Identity {
                    part,
                    parts,
                    model: outcome.model_hash.as_deref(),
                    split: outcome.split_hash.as_deref(),
                });
                record.page.optional("shard", identity)?;
                record
                    .page
                    .optional("up_to_symmetry", self.up_to_symmetry.then_some(true))?;
            }
            record.conclude(&outcome)
        })
    }
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    match numbers {
        Some((part @ 1.., parts @ ..=Shard::MOST_PARTS)) if part <= parts => {
            Ok(Shard { part, parts })
        }
        _ => Err(format!(
            "expected K/N, such as 3/16, with K from 1 to N and N at most {}",
            grouped(Shard::MOST_PARTS)
        )),
    }
}
