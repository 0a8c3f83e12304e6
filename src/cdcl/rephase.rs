//! Rephasing: now and then the search starts from other values, so that it does not stay in one
//! region for ever.

use super::branching::Branching;
use super::formula::Formula;
use super::tuning::walk_work;
use super::walk::walk;
use crate::control::Random;
use crate::error::Result;

#[derive(Clone, Copy)]
enum Source {
    Best,
    Walk,
    All(bool),
}

const CYCLE: [Source; 6] = [
    Source::Best,
    Source::Walk,
    Source::All(false),
    Source::Best,
    Source::Walk,
    Source::All(true),
];

pub(super) struct Rephaser {
    random: Random,
    /// The work of the search when the last walk was made.
    walked_at: u64,
}

impl Rephaser {
    pub fn new(random: Random) -> Self {
        Rephaser {
            random,
            walked_at: 0,
        }
    }

    /// The formula must be at its root, after `searched` work of the search and `count` rephasings.
    pub fn rephase(
        &mut self,
        branching: &mut Branching,
        formula: &mut Formula,
        searched: u64,
        count: u64,
    ) -> Result<()> {
        match CYCLE[count as usize % CYCLE.len()] {
            Source::Best => {
                branching.saved.clone_from(&branching.best.phases);
                branching.best.length = 0;
            }
            Source::All(phase) => branching.saved.fill(phase),
            Source::Walk => {
                formula.collect()?;
                if formula.is_refuted {
                    return Ok(());
                }
                formula.counts.walks += 1;
                let since = searched - std::mem::replace(&mut self.walked_at, searched);
                walk(
                    formula,
                    &mut branching.saved,
                    walk_work(since),
                    &mut self.random,
                )?;
            }
        }
        branching.target.phases.clone_from(&branching.saved);
        branching.target.length = 0;
        Ok(())
    }
}
