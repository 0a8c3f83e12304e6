//! Probing: an atom whose propagation fails is false at the root.
//!
//! A large model is often many small ones that are loosely joined. The search redoes them all after
//! each long jump back, whereas a probe touches only one. Probing pays from an account, which gets a
//! small share of the search's work and a reward for each failure.

use itertools::Itertools;

use super::half_with;
use super::learner::Learner;
use crate::backends::propagate::compile::{Plan, Role, Variable};
use crate::backends::propagate::store::{Atom, Domains, Store};
use crate::backends::propagate::tuning::{probing, work};
use crate::cdcl::{Theory, Tiers};
use crate::error::Result;

/// Some variables that take turns.
#[derive(Default)]
struct Round {
    variables: Vec<u32>,
    next: usize,
    /// The work that it has spent, less its rewards.
    debt: i64,
    /// The turns since the last failure.
    barren: usize,
}

#[derive(Default)]
pub struct Prober {
    /// The original variables, and the others. Either may be by far the more rewarding.
    rounds: [Round; 2],
    /// For each cell of a Boolean, the words that it has had in this round. They cannot fail.
    seen: Vec<u8>,
    /// The work of the search before which it does not run.
    due: u64,
}

impl Prober {
    fn refill(&mut self, plan: &Plan, store: &Store) {
        self.seen.clear();
        self.seen.resize(store.cell_count(), 0);
        for (round, is_original) in self.rounds.iter_mut().zip([true, false]) {
            // To chip single values off a wide domain is of little use.
            let suits =
                |own: &Variable| own.int.is_small() && (own.role == Role::Original) == is_original;
            if round.variables.is_empty() {
                round
                    .variables
                    .extend(plan.variables.iter().positions(suits).map(|own| own as u32));
            }
            round.barren = 0;
        }
    }
}

impl Learner<'_> {
    /// Probes if that is due after the search has done so much work, and returns whether it was.
    pub(super) fn probe(&mut self, searched: u64) -> Result<bool> {
        if self.conflicts() < probing::FIRST_CONFLICTS || searched < self.prober.due {
            return Ok(false);
        }
        self.backtrack(0);
        let allowed = (searched / probing::IDLE_SHARE) as i64;
        let reward = probing::REWARD * (searched / self.conflicts()) as i64;
        let relaxation = self.relaxation.take();
        self.prober.refill(&self.plan, &self.solver.store);
        let is_ready = |own: &Round| own.debt < allowed && own.barren < own.variables.len();
        while let Some(which) = self
            .prober
            .rounds
            .iter()
            .position(is_ready)
            .filter(|_| !self.is_refuted)
        {
            let (before, round) = (self.work(), &self.prober.rounds[which]);
            let has_failed = self.probe_variable(round.variables[round.next] as usize)?;
            let round = &mut self.prober.rounds[which];
            round.debt += (self.solver.store.work - before) as i64;
            if has_failed {
                (round.debt, round.barren) = (round.debt - reward, 0);
            } else {
                (round.next, round.barren) =
                    ((round.next + 1) % round.variables.len(), round.barren + 1);
                if round.next == 0 {
                    self.prober.seen.fill(0);
                }
            }
        }
        self.relaxation = relaxation;
        // Credit is not hoarded.
        self.prober
            .rounds
            .iter_mut()
            .for_each(|own| own.debt = own.debt.max(allowed));
        self.prober.due = searched + searched / 2;
        Ok(true)
    }

    /// Returns whether one of its atoms has failed.
    fn probe_variable(&mut self, number: usize) -> Result<bool> {
        let (x, store) = (self.plan.variables[number].int, &mut self.solver.store);
        store.work += work::CANDIDATE;
        let (low, high) = store.bounds(x);
        if low == high {
            return Ok(false);
        }
        let atoms = [
            !x.at_most(low),
            x.at_most(low),
            half_with(store, x, high),
            x.at_least(high),
        ];
        for atom in atoms
            .into_iter()
            .take(if store.spare(x) == 1 { 2 } else { 4 })
        {
            if self.fails(atom)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fails(&mut self, atom: Atom) -> Result<bool> {
        let (store, seen) = (&mut self.solver.store, &mut self.prober.seen);
        let word = store.word(atom.cell());
        if word == 3 && seen[atom.cell() as usize] & !atom.bits() as u8 != 0 {
            return Ok(false);
        }
        store.decide(atom);
        let tiers = &mut Tiers::default();
        if self.propagate(tiers)?.is_some() {
            while !self.is_refuted && self.propagate(tiers)?.is_some() {}
            return Ok(true);
        }
        let store = &self.solver.store;
        for change in &store.trail()[store.end_of(0)..] {
            if !change.is_bound && change.old == 3 {
                self.prober.seen[change.cell as usize] |= store.word(change.cell) as u8;
            }
        }
        // The values of a probe are not worth remembering.
        self.solver.backtrack(0);
        self.backtrack(0);
        Ok(false)
    }
}
