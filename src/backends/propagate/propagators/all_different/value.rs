//! Value consistency, and the values that only one variable can take.

use std::sync::Arc;

use crate::backends::propagate::propagators::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{
    Domains, Explanation, Int, Outcome, Reason, Store, is_single, lowest,
};
use crate::backends::propagate::tuning::work;

/// Takes each fixed variable's value from the others. Small variables in a short list use
/// [differences](crate::backends::propagate::solver::listeners::Difference) instead.
#[derive(Clone)]
pub struct Distinct {
    members: Arc<[Int]>,
    /// Each value of a member with few, and that member's place, in order.
    holders: Arc<[[i64; 2]]>,
    /// The places of the other members, with those that have been dealt with first. The memo is how
    /// many. `ranks` says where each place is in that list.
    wide: Vec<u32>,
    ranks: Vec<u32>,
    memo: u32,
    has_holes: bool,
    /// The places that may have been fixed since the last run.
    pending: Vec<u32>,
}

impl Distinct {
    pub fn new(members: Arc<[Int]>, store: &Store) -> Self {
        let (mut holders, mut wide, mut ranks) = (Vec::new(), Vec::new(), Vec::new());
        for (place, &x) in (0..).zip(members.iter()) {
            if x.has_holes() && store.spare(x) < (members.len() as u64 / 2).min(64) {
                holders.extend(store.values(x).map(|value| [value, i64::from(place)]));
                ranks.push(u32::MAX);
            } else {
                ranks.push(wide.len() as u32);
                wide.push(place);
            }
        }
        holders.sort_unstable();
        Distinct {
            holders: holders.into(),
            wide,
            ranks,
            memo: 0,
            has_holes: members.iter().all(|x| x.has_holes()),
            pending: (0..members.len() as u32).rev().collect(),
            members,
        }
    }

    /// Counts a member as dealt with, if it is wide. Returns how many are, unless it already was.
    fn retire(&mut self, place: u32, store: &mut Store) -> Option<usize> {
        let (done, rank) = (store.memo(self.memo) as usize, self.ranks[place as usize]);
        if rank == u32::MAX {
            return Some(done);
        }
        if (rank as usize) < done {
            return None;
        }
        self.ranks.swap(place as usize, self.wide[done] as usize);
        self.wide.swap(rank as usize, done);
        store.set_memo(self.memo, done as i64 + 1);
        Some(done + 1)
    }
}

impl Propagate for Distinct {
    fn traits(&self) -> Traits {
        Priority::Fast.required()
    }

    fn attach(&mut self, store: &mut Store, listen: &mut Subscriptions) {
        self.memo = store.new_memos([0]);
        listen.members(&self.members, event::FIXED);
    }

    fn notice(&mut self, member: u32) {
        self.pending.push(member);
    }

    fn is_unfinished(&self) -> bool {
        !self.pending.is_empty()
    }

    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        while !store.is_run_over()
            && let Some(place) = self.pending.pop()
        {
            let Some(value) = store.value(self.members[place as usize]) else {
                continue;
            };
            let Some(done) = self.retire(place, store) else {
                continue;
            };
            let holders = &self.holders[self.holders.partition_point(|one| one[0] < value)..];
            let narrow = holders.iter().take_while(|one| one[0] == value);
            // Without holes, it may have kept the value of an earlier one.
            let wide = &self.wide[if self.has_holes { done } else { 0 }..];
            for other in narrow.map(|one| one[1] as u32).chain(wide.iter().copied()) {
                store.work += work::TERM;
                if other != place {
                    store.remove(self.members[other as usize], value, Reason::new(id, place))?;
                }
            }
        }
        Ok(())
    }

    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        why.domain(self.members[hint as usize]);
    }

    fn is_entailed(&self, store: &Store) -> bool {
        self.has_holes
            && self
                .members
                .iter()
                .filter(|&&x| !store.is_fixed(x))
                .nth(1)
                .is_none()
    }
}

/// Fails if the variables have fewer values between them than they number. If they have just as
/// many, each value is taken, so one that only one variable has is that one's.
#[derive(Clone)]
pub struct HiddenSingles {
    members: Arc<[Int]>,
    /// The least value of any, from which the windows are counted.
    base: i64,
    /// For each window, the values that only one variable has, if that one is not fixed.
    singles: Vec<u64>,
}

impl HiddenSingles {
    pub fn new(members: Arc<[Int]>, base: i64, windows: usize) -> Self {
        HiddenSingles {
            members,
            base,
            singles: vec![0; windows],
        }
    }

    fn windows(&self) -> impl Iterator<Item = i64> + use<> {
        let base = self.base;
        (0..self.singles.len() as i64).map(move |window| base + 64 * window)
    }

    /// The members are within the values that they have, and none but `own` has `value`.
    fn explain_within(&self, single: Option<(Int, i64)>, why: &mut Explanation<'_>) {
        for from in self.windows() {
            let union = self
                .members
                .iter()
                .fold(0, |all, &x| all | why.window(x, from));
            self.members
                .iter()
                .for_each(|&x| why.lacks_window(x, from, !union));
        }
        if let Some((own, value)) = single {
            self.members
                .iter()
                .filter(|&&x| x != own)
                .for_each(|&x| why.lacks(x, value));
        }
    }
}

impl Propagate for HiddenSingles {
    fn traits(&self) -> Traits {
        Priority::Linear.optional()
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        listen.ints(self.members.iter(), event::ANY);
    }

    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let mut values = 0;
        store.work += work::FLAG * (self.members.len() * self.singles.len()) as u64;
        for (from, singles) in self.windows().zip(&mut self.singles) {
            let (mut once, mut twice) = (0, 0);
            for &x in self.members.iter() {
                let bits = store.window(x, from);
                twice |= if store.is_fixed(x) { bits } else { once & bits };
                once |= bits;
            }
            values += once.count_ones() as usize;
            *singles = once & !twice;
        }
        if values < self.members.len() {
            return store.fail(Reason::new(id, u32::MAX));
        }
        if values > self.members.len() {
            return Ok(());
        }
        for (from, &singles) in self
            .windows()
            .zip(&self.singles)
            .filter(|window| *window.1 != 0)
        {
            store.work += work::FLAG * self.members.len() as u64;
            for (place, &x) in (0..).zip(self.members.iter()) {
                let own = store.window(x, from) & singles;
                if own != 0 {
                    let value = from + lowest(own);
                    let hint = place << 16 | (value - self.base) as u32;
                    store.impose(!x.differs(value), Reason::new(id, hint))?;
                    if !is_single(own) {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let own = self.members.get(hint as usize >> 16);
        self.explain_within(own.map(|&x| (x, self.base + i64::from(hint as u16))), why);
    }
}
