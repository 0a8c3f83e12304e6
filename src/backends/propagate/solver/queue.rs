//! The propagators that wait to run, cheapest first, and the budgets of the optional ones.
//!
//! An optional propagator only strengthens what others already enforce, so it may be skipped. It
//! pays for its runs from an account, which gets a small share of all work, and a reward whenever
//! it prunes or fails. So the strong rules run where they pay, and cost little elsewhere.

use std::collections::VecDeque;

use crate::backends::propagate::propagators::{Priority, Traits};
use crate::backends::propagate::tuning::{
    FAILURE_REWARD, FIRST_CREDIT, IDLE_SHARE, PRUNING_REWARD,
};

const PRIORITIES: usize = Priority::Slowest as usize + 1;

#[derive(Clone, Copy, Debug)]
struct Slot {
    traits: Traits,
    is_queued: bool,
    /// The work at which its account is out of debt. In credit, that is in the past.
    solvent_at: i64,
}

#[derive(Clone, Debug)]
pub struct Queue {
    slots: Vec<Slot>,
    lists: [VecDeque<u32>; PRIORITIES],
    /// A bit for each list that has an entry.
    filled: u32,
    /// The work that must pass for an account to gain one unit.
    patience: i64,
    /// Whether those in debt run all the same.
    pub is_lavish: bool,
}

impl Queue {
    pub fn new(traits: impl Iterator<Item = Traits>, is_thrifty: bool) -> Self {
        let slot = |traits: Traits| Slot {
            traits,
            is_queued: false,
            solvent_at: 0,
        };
        let mut slots = Vec::from_iter(traits.map(slot));
        let optional = slots.iter().filter(|slot| slot.traits.is_optional).count();
        let patience = IDLE_SHARE * optional as i64 * i64::from(is_thrifty);
        for slot in &mut slots {
            slot.solvent_at = -FIRST_CREDIT * patience;
        }
        Queue {
            slots,
            lists: Default::default(),
            filled: 0,
            patience,
            is_lavish: false,
        }
    }

    #[inline]
    pub fn traits(&self, propagator: u32) -> Traits {
        self.slots[propagator as usize].traits
    }

    /// Queues a propagator, unless it is in debt when the work so far is `now`.
    #[inline]
    pub fn push(&mut self, propagator: u32, now: u64) {
        let slot = &mut self.slots[propagator as usize];
        if !slot.is_queued && (slot.solvent_at <= now as i64 || self.is_lavish) {
            slot.is_queued = true;
            self.lists[slot.traits.priority as usize].push_back(propagator);
            self.filled |= 1 << slot.traits.priority as u32;
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let list = self.lists.get_mut(self.filled.trailing_zeros() as usize)?;
        let propagator = list.pop_front()?;
        if list.is_empty() {
            self.filled &= self.filled - 1;
        }
        self.slots[propagator as usize].is_queued = false;
        Some(propagator)
    }

    #[inline]
    pub fn clear(&mut self) {
        while self.pop().is_some() {}
    }

    /// Settles a run of an optional propagator. A failure takes the search `usual` work.
    pub fn charge(&mut self, propagator: u32, run: Run, usual: u64, now: u64) {
        let reward = match run {
            Run {
                has_failed: true, ..
            } => FAILURE_REWARD,
            Run {
                has_pruned: true, ..
            } => PRUNING_REWARD,
            _ => 0.0,
        };
        let debt = run.work as i64 - (reward * usual as f64) as i64;
        let slot = &mut self.slots[propagator as usize];
        // Credit is capped, so that early luck does not pay for long.
        let most = (FIRST_CREDIT + 16 * run.work as i64).saturating_mul(self.patience);
        let solvent_at = (slot.solvent_at).saturating_add(debt.saturating_mul(self.patience));
        slot.solvent_at = solvent_at.max((now as i64).saturating_sub(most));
    }
}

/// What a run of a propagator took and gave.
#[derive(Clone, Copy)]
pub struct Run {
    pub work: u64,
    pub has_pruned: bool,
    pub has_failed: bool,
}
