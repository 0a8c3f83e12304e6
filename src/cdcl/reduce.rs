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
pub(crate) struct Tiers([u64; 256]);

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

/// The reductions that a clause of the first tier outlives after a use.
pub(crate) const FULL_LIFE: u8 = Header::FULL_LIFE;

/// Which of the `learnt` clauses to delete. Each comes with its LBD, its size and what is left of
/// its life. `reductions` counts this one too.
pub(crate) fn least_promising<T: Ord + Copy>(
    learnt: &[(T, u8, u32, u8)],
    tiers: &Tiers,
    reductions: u64,
) -> impl Iterator<Item = T> + use<T> {
    let [first, second] = tiers.limits();
    let candidates = learnt.iter().filter_map(|&(clause, lbd, size, life)| {
        let is_kept = lbd <= first && life > 0 || lbd <= second && life >= FULL_LIFE - 1;
        (!is_kept).then_some((Reverse((lbd, size)), clause))
    });
    let mut candidates = Vec::from_iter(candidates);
    let deleted = (candidates.len() as f64 * deleted_share(reductions)) as usize;
    if deleted < candidates.len() {
        candidates.select_nth_unstable(deleted);
    }
    candidates.into_iter().take(deleted).map(|own| own.1)
}

/// The formula must be at its root.
pub(super) fn reduce(formula: &mut Formula, tiers: &Tiers, reductions: u64) -> Result<()> {
    let (mut clauses, mut learnt) = (formula.arena.unsettled(), Vec::new());
    while let Some(clause) = clauses.next(&formula.arena) {
        let header = formula.arena.header_mut(clause);
        let life = header.life();
        header.set_life(life.saturating_sub(1));
        learnt.extend((header.is(flag::LEARNT)).then_some((clause, header.lbd, header.size, life)));
    }
    for clause in least_promising(&learnt, tiers, reductions) {
        formula.arena.discard(clause);
        formula.counts.deleted += 1;
    }
    formula.collect()
}
