//! No way to a goal, or none cheaper, by a closed set of states.
//!
//! Each state has a depth, and none is a goal. The set has the start, and whatever one move leads to,
//! deeper by at most the move's cost. Only a state that its depth and lower bound put too far is left out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Checked, Reader};
use crate::control::Control;
use crate::error::{Error, Stop};
use crate::model::{Objective, Space, Successors};

/// States with their depths, numbered in the order in which they were added.
pub(crate) struct States {
    width: usize,
    /// Each state's depth and words.
    rows: Vec<u32>,
    numbers: HashTable<u32>,
}

impl States {
    fn new(space: &Space) -> Self {
        States {
            width: 1 + space.start.len(),
            rows: Vec::new(),
            numbers: HashTable::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn row(&self, number: usize) -> &[u32] {
        &self.rows[number * self.width..][..self.width]
    }

    fn find(&self, state: &[u32]) -> Option<usize> {
        let is_it = |&number: &u32| self.row(number as usize)[1..] == *state;
        let found = self.numbers.find(FxBuildHasher.hash_one(state), is_it);
        found.map(|&number| number as usize)
    }

    /// Adds a state, or gives it a lower depth. Returns its number if it has done either.
    fn add(&mut self, depth: u32, state: &[u32], control: &Control) -> Checked<Option<usize>> {
        if let Some(known) = self.find(state) {
            let old = &mut self.rows[known * self.width];
            return Ok((depth < std::mem::replace(old, depth.min(*old))).then_some(known));
        }
        let number = u32::try_from(self.len()).map_err(|_| Stop::MemoryLimit)?;
        if self.len() == self.numbers.capacity() {
            control.reserve(12 * self.len())?;
        }
        self.rows.push(depth);
        self.rows.extend(state);
        let words = |number: u32| &self.rows[number as usize * self.width..][1..self.width];
        let hash = |&number: &u32| FxBuildHasher.hash_one(words(number));
        self.numbers.insert_unique(hash(&number), number, hash);
        Ok(Some(number as usize))
    }
}

/// Gives `visit` the depths and states that a way of a cost below `best`, or any way, could go on to
/// from the depth and state in `row`. That must be no goal.
fn expand(
    space: &Space,
    row: &[u32],
    best: Option<u32>,
    next: &mut Successors,
    mut visit: impl FnMut(u32, &[u32]) -> Checked,
) -> Checked {
    let (depth, state) = (row[0], &row[1..]);
    ensure!(!space.is_goal(state), "a goal is reached at depth {depth}");
    next.clear();
    let Some(best) = best else {
        space.expand(state, &mut next.states);
        return (next.states.chunks_exact(state.len()))
            .try_for_each(|own| visit(depth.saturating_add(1), own));
    };
    if space.objective == Objective::Cheapest {
        let mut costs = Vec::new();
        space.expand_with_costs(state, &mut next.states, &mut costs);
        let moves = (costs.iter().map(|&cost| depth.saturating_add(cost)))
            .zip(next.states.chunks_exact(state.len()));
        let mut near =
            moves.filter(|&(depth, own)| depth.saturating_add(space.lower_bound(own)) < best);
        return near.try_for_each(|(depth, own)| visit(depth, own));
    }
    let Some(most) = best.checked_sub(depth.saturating_add(2)) else {
        return Ok(());
    };
    space.expand_partly(state, 0..=most, next);
    let mut near = next.iter(state.len()).filter(|&(_, bound)| bound <= most);
    near.try_for_each(|(state, _)| visit(depth + 1, state))
}

/// `cost` as a depth.
fn as_depth(cost: Option<i128>) -> Checked<Option<u32>> {
    let past = |_| Error::unsupported("a set of states takes no cost past 4,294,967,295");
    Ok(cost.map(u32::try_from).transpose().map_err(past)?)
}

/// The smallest closed set, found in order of depth. It is a flaw if it has a goal.
pub(crate) fn closure(space: &Space, best: Option<i128>, control: &Control) -> Checked<States> {
    let (mut states, mut ticker, best) = (States::new(space), control.ticker(), as_depth(best)?);
    let (mut row, mut next, mut open) = (
        Vec::new(),
        Successors::default(),
        BinaryHeap::from([Reverse((0, 0))]),
    );
    states.add(0, &space.start, control)?;
    while let Some(Reverse((depth, number))) = open.pop() {
        states.row(number as usize).clone_into(&mut row);
        if row[0] == depth {
            expand(space, &row, best, &mut next, |depth, state| {
                open.extend(
                    states
                        .add(depth, state, control)?
                        .map(|own| Reverse((depth, own as u32))),
                );
                Ok(())
            })?;
            ticker.tick_by(8 + next.states.len() as u64 / 8)?;
        }
    }
    Ok(states)
}

/// A state is expanded only once it is reached, as the rules may not be given any other.
pub(crate) fn check(
    space: &Space,
    best: Option<i128>,
    reader: &mut Reader<'_>,
    control: &Control,
) -> Checked {
    let (mut states, best) = (States::new(space), as_depth(best)?);
    while let Some(row) = reader.take::<u32>("state")? {
        ensure!(row.len() == states.width, "a state has the wrong length");
        states.add(row[0], &row[1..], control)?;
    }
    let start = states
        .find(&space.start)
        .filter(|&start| states.row(start)[0] == 0);
    ensure!(
        start.is_some(),
        "the set does not have the start at depth 0"
    );
    let (mut open, mut is_expanded) = (Vec::from_iter(start), vec![false; states.len()]);
    let (mut next, mut ticker) = (Successors::default(), control.ticker());
    while let Some(number) = open.pop() {
        if std::mem::replace(&mut is_expanded[number], true) {
            continue;
        }
        let row = states.row(number);
        expand(space, row, best, &mut next, |depth, state| {
            let is_near = |&found: &usize| states.row(found)[0] <= depth;
            let found = states.find(state).filter(is_near);
            ensure!(found.is_some(), "a move from state {number} leaves the set");
            open.extend(found.filter(|&found| !is_expanded[found]));
            Ok(())
        })?;
        ticker.tick_by(8 + next.states.len() as u64 / 8)?;
    }
    Ok(())
}
