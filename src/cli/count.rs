//! `engine count`.

use clap::Args;

use super::arguments::{Limits, Sources};
use super::record::Record;
use super::{Context, Exit};
use crate::error::{Error, Result};
use crate::solve::Request;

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
    shard: Option<Request>,
    #[command(flatten)]
    limits: Limits,
}

impl Count {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        context.know_format(&self.sources)?;
        let options = context.options(&self.limits)?;
        let request = match self.shard {
            Some(shard) => shard,
            None if self.up_to_symmetry => Request::count_up_to_symmetry(),
            None => Request::count(),
        };
        context.each(&self.sources, &options, &|instance, control, page| {
            Record::new(page, instance).print(&context.engine, &request, control)
        })
    }
}

fn shard(text: &str) -> Result<Request> {
    let numbers = text.split_once('/');
    let numbers = numbers.and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    let (part, parts) = numbers.ok_or_else(|| Error::input("expected K/N, such as 3/16"))?;
    Request::count_shard(part, parts)
}
