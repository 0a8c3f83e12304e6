//! The states after one step, in groups of equal degrees, and the way to the next layer.
//!
//! A step changes few slots, so groups that differ in any other never meet. Each job takes some whole
//! classes of groups that can, and frees them as it ends. So two layers are never held at once.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::degrees::set_with_room;
use super::mates::{Coding, Mates};
use super::merger::Merger;
use super::steps::{Degrees, Move, Step};
use super::tuning::{MERGES_PER_TICK, SHARED_JOBS, WORDS_PER_JOB};
use crate::control::Control;
use crate::error::Stop;
use crate::platform::threads;

pub(super) type State = (Degrees, Mates);

/// The states that have the same degrees.
#[derive(Clone)]
pub(super) struct Group {
    pub degrees: Degrees,
    /// The words of the number of ways to a state. There is none where no count is wanted.
    pub limbs: usize,
    /// Each state's mates and then its ways, the lowest word first.
    pub words: Box<[u32]>,
}

#[derive(Clone)]
pub(super) struct Layer {
    coding: &'static Coding,
    groups: Vec<Group>,
}

impl Layer {
    pub fn first(width: usize, is_counted: bool) -> Self {
        let (coding, limbs) = (Coding::of_width(width), usize::from(is_counted));
        let words = [vec![0; coding.words], vec![1; limbs]].concat().into();
        let groups = vec![Group {
            degrees: 0,
            limbs,
            words,
        }];
        Layer { coding, groups }
    }

    pub fn states(&self) -> usize {
        let states = |group: &Group| self.coding.states(group).len();
        self.groups.iter().map(states).sum()
    }

    pub fn bytes(&self) -> usize {
        let bytes = |group: &Group| size_of::<Group>() + size_of_val(&*group.words);
        self.groups.iter().map(bytes).sum()
    }

    /// The ways to all of its states.
    pub fn ways(&self) -> BigUint {
        let states = (self.groups.iter()).flat_map(|group| self.coding.states(group));
        states.map(|(_, ways)| BigUint::from_slice(ways)).sum()
    }

    /// The next layer, which has only the `possible` degrees.
    pub fn after(
        mut self,
        step: &Step,
        possible: &[Degrees],
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut allowed = set_with_room(possible.len(), control)?;
        allowed.extend(possible);
        control.reserve(3 * possible.len() * size_of::<Group>())?;
        control.ticker().tick_by(5 + possible.len() as u64 / 2)?;
        let class = |group: &Group| group.degrees & !step.touched;
        (self.groups).sort_unstable_by_key(|group| (class(group), group.degrees));
        let (mut jobs, mut words): (Vec<Vec<Group>>, _) = (Vec::new(), usize::MAX);
        for (_, alike) in &self.groups.into_iter().chunk_by(class) {
            if words >= WORDS_PER_JOB {
                jobs.push(Vec::new());
                words = 0;
            }
            let last = jobs.len() - 1;
            jobs[last].extend(alike.inspect(|group| words += 8 + group.words.len()));
        }
        let workers = if jobs.len() < SHARED_JOBS {
            1
        } else {
            control.threads()
        };
        let advance = |job: Vec<Group>| advance(&job, step, &allowed, self.coding, control);
        let made = threads::try_map(workers, jobs.into_iter(), advance)?;
        self.groups = made.into_iter().flatten().collect();
        Ok(self)
    }

    /// Each state of this layer that `step` takes to the given one, with the move.
    pub fn before(&self, step: &Step, (degrees, mates): State) -> Vec<(Move, State)> {
        let (mut found, may_close) = (Vec::new(), step.whole == Some(degrees));
        let is_near = |group: &&Group| (group.degrees ^ degrees) & !step.touched == 0;
        for group in self.groups.iter().filter(is_near) {
            step.moves(group.degrees, |made| {
                let leads_there =
                    |&old: &Mates| self.coding.joined(old, made.joined, may_close) == Some(mates);
                if made.degrees == degrees {
                    let states = self.coding.states(group).map(|(old, _)| old);
                    found.extend(
                        states
                            .filter(leads_there)
                            .map(|old| (made, (group.degrees, old))),
                    );
                }
            });
        }
        found
    }
}

/// The groups that `sources` lead to, which no other group does.
fn advance(
    sources: &[Group],
    step: &Step,
    allowed: &FxHashSet<Degrees>,
    coding: &Coding,
    control: &Control,
) -> Result<Vec<Group>, Stop> {
    let (mut moves, mut ticker) = (Vec::with_capacity(2 * sources.len()), control.ticker());
    for source in sources {
        step.moves(source.degrees, |made| {
            if allowed.contains(&made.degrees) {
                moves.push((made, source));
            }
        });
    }
    moves.sort_by_key(|(made, _)| made.degrees);
    let (mut groups, mut merger) = (Vec::new(), Merger::default());
    for alike in moves.chunk_by(|a, b| a.0.degrees == b.0.degrees) {
        let degrees = alike[0].0.degrees;
        let words: usize = alike.iter().map(|(_, source)| source.words.len()).sum();
        ticker.tick_by((1 + alike.len() / 2 + words / (3 * MERGES_PER_TICK)) as u64)?;
        control.reserve(16 * words)?;
        let group = match alike {
            [(Move { joined: None, .. }, source)] => Group {
                degrees,
                ..(*source).clone()
            },
            _ => merger.merge(alike, coding, step.whole == Some(degrees)),
        };
        if !group.words.is_empty() {
            groups.push(group);
        }
    }
    Ok(groups)
}
