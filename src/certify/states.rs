//! No way to a goal, or none shorter, by a closed set of states.
//!
//! Each state has a depth, and none is a goal. The set has the start, and whatever one move leads
//! to, at most one deeper. Only a state that its depth and lower bound put too far is left out.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Checked, Reader};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Space, Successors};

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

    /// Adds a state, unless it is there.
    fn add(&mut self, depth: u32, state: &[u32], control: &Control) -> Checked {
        if self.find(state).is_some() {
            return Ok(());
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
        Ok(())
    }
}

/// Gives `visit` the states that a way of fewer than `fewest` moves, or any way, could go on to
/// from the state and depth in `row`. That must be no goal.
fn expand(
    space: &Space,
    row: &[u32],
    fewest: Option<u32>,
    next: &mut Successors,
    mut visit: impl FnMut(&[u32]) -> Checked,
) -> Checked {
    let (depth, state) = (row[0], &row[1..]);
    ensure!(!space.is_goal(state), "a goal is reached at depth {depth}");
    next.clear();
    let Some(fewest) = fewest else {
        space.expand(state, &mut next.states);
        return next.states.chunks_exact(state.len()).try_for_each(visit);
    };
    let Some(most) = fewest.checked_sub(depth.saturating_add(2)) else {
        return Ok(());
    };
    space.expand_partly(state, 0..=most, next);
    let mut near = next.iter(state.len()).filter(|&(_, bound)| bound <= most);
    near.try_for_each(|(state, _)| visit(state))
}

/// The smallest closed set, found breadth first. It is a flaw if it has a goal.
pub(crate) fn closure(space: &Space, fewest: Option<u32>, control: &Control) -> Checked<States> {
    let (mut states, mut ticker) = (States::new(space), control.ticker());
    let (mut row, mut next, mut done) = (Vec::new(), Successors::default(), 0);
    states.add(0, &space.start, control)?;
    while done < states.len() {
        states.row(done).clone_into(&mut row);
        expand(space, &row, fewest, &mut next, |state| {
            states.add(row[0] + 1, state, control)
        })?;
        ticker.tick_by(8 + next.states.len() as u64 / 8)?;
        done += 1;
    }
    Ok(states)
}

/// A state is expanded only once it is reached, as the rules may not be given any other.
pub(crate) fn check(
    space: &Space,
    fewest: Option<u32>,
    reader: &mut Reader<'_>,
    control: &Control,
) -> Checked {
    let mut states = States::new(space);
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
        expand(space, row, fewest, &mut next, |state| {
            let is_near = |&found: &usize| states.row(found)[0] <= row[0].saturating_add(1);
            let found = states.find(state).filter(is_near);
            ensure!(found.is_some(), "a move from state {number} leaves the set");
            open.extend(found.filter(|&found| !is_expanded[found]));
            Ok(())
        })?;
        ticker.tick_by(8 + next.states.len() as u64 / 8)?;
    }
    Ok(())
}
