//! All-different constraints that a walk keeps from its start, as a value changes hands only by a swap.

use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::state::State;
use crate::backends::propagate::tuning::walk::DEALING_TRIES;
use crate::control::Random;
use crate::model::Constraints;
use crate::model::constraints::{Constraint, View};

pub struct Permutations {
    /// For each variable, the one such constraint that it is in, if any.
    pub groups: Vec<Option<u32>>,
    /// The variable of each group that has each value.
    holders: FxHashMap<(u32, i64), u32>,
}

impl Permutations {
    /// Gives different values to the variables of each constraint that suits, at random.
    pub fn deal(model: &Constraints, state: &mut State<'_>, random: &mut Random) -> Self {
        let (mut groups, mut holders) = (vec![None; model.domains().len()], FxHashMap::default());
        let domain = |own: u32| &model.domains()[own as usize];
        for (group, constraint) in (0..).zip(model.constraints()) {
            let Constraint::AllDifferent(views) = constraint else {
                continue;
            };
            let mut members = state.scopes[group as usize].to_vec();
            let is_plain = |own: &View| {
                own.scale == 0 || (own.scale, own.offset) == (views[0].scale, views[0].offset)
            };
            let is_free = |&own: &u32| {
                state.sources[own as usize].is_none() && groups[own as usize].is_none()
            };
            let widest = members
                .iter()
                .map(|&own| domain(own))
                .max_by_key(|own| own.size());
            let Some(widest) = widest.filter(|own| own.size() <= 2 * views.len() as u128) else {
                continue;
            };
            if !views.iter().all(is_plain) || !members.iter().all(is_free) {
                continue;
            }
            let mut left = Vec::from_iter(widest.values());
            left.shuffle(random);
            members.sort_by_cached_key(|&own| domain(own).size());
            for member in members {
                let mut places = (0..left.len()).rev().take(DEALING_TRIES);
                let found = places.find(|&at| domain(member).contains(left[at]));
                if let Some(value) = found.map(|at| left.swap_remove(at)) {
                    state.set(member, value);
                    groups[member as usize] = Some(group);
                    holders.insert((group, value), member);
                }
            }
        }
        Permutations { groups, holders }
    }

    /// The variable that must give up `value` if `variable` is to take it.
    pub fn holder(&self, variable: u32, value: i64) -> Option<u32> {
        self.holders
            .get(&(self.groups[variable as usize]?, value))
            .copied()
    }

    pub fn note_change(&mut self, variable: u32, old: i64, new: i64) {
        if let Some(group) = self.groups[variable as usize] {
            if self.holder(variable, old) == Some(variable) {
                self.holders.remove(&(group, old));
            }
            self.holders.insert((group, new), variable);
        }
    }
}
