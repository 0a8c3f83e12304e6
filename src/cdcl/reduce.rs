//! Deletes the learnt clauses that are least likely to be used.
//!
//! They are in three *tiers* by LBD. The first tier outlives several reductions without a use, the
//! second one, and the third none. The limits of the tiers follow the LBDs of the clauses in use.

use std::cmp::Reverse;

use super::arena::{Header, flag};
use super::formula::Formula;
use super::tuning::{TIER_PERCENTS, deleted_share};
use crate::error::Result;

/// How often clauses of each LBD have been used.
#[derive(Clone)]
pub(super) struct Tiers([u64; 256]);

impl Default for Tiers {
    fn default() -> Self {
        Tiers([0; 256])
    }
}

impl Tiers {
    #[inline]
    pub fn note_use(&mut self, lbd: u8) {
        self.0[usize::from(lbd)] += 1;
    }

    /// The greatest LBD of the first tier, and of the second.
    pub fn limits(&self) -> [u8; 2] {
        let total: u64 = self.0.iter().sum();
        TIER_PERCENTS.map(|percent| {
            let mut uses = 0;
            let is_enough = |&lbd: &u8| {
                uses += self.0[usize::from(lbd)];
                100 * uses >= percent * total
            };
            (0..u8::MAX).find(is_enough).unwrap_or(u8::MAX - 1)
        })
    }
}

/// The formula must be at its root, and `reductions` counts this one too.
pub(super) fn reduce(formula: &mut Formula, tiers: &Tiers, reductions: u64) -> Result<()> {
    let ([first, second], arena) = (tiers.limits(), &mut formula.arena);
    let (mut clauses, mut candidates) = (arena.unsettled(), Vec::new());
    while let Some(clause) = clauses.next(arena) {
        let header = arena.header_mut(clause);
        let life = header.life();
        header.set_life(life.saturating_sub(1));
        let is_kept = !header.is(flag::LEARNT)
            || header.lbd <= first && life > 0
            || header.lbd <= second && life >= Header::FULL_LIFE - 1;
        if !is_kept {
            candidates.push((Reverse((header.lbd, header.size)), clause));
        }
    }
    let deleted = (candidates.len() as f64 * deleted_share(reductions)) as usize;
    if deleted < candidates.len() {
        candidates.select_nth_unstable(deleted);
    }
    for &(_, clause) in &candidates[..deleted] {
        arena.discard(clause);
    }
    formula.counts.deleted += deleted as u64;
    formula.collect()
}
