//! Follows the author's branchings.

use rand::RngExt;

use super::{half_with, towards};
use crate::backends::propagate::compile::Plan;
use crate::backends::propagate::store::{Atom, Domains, Int, Store};
use crate::backends::propagate::tuning::work;
use crate::control::Random;
use crate::model::constraints::{ValueOrder, VariableOrder};

pub struct Advisor {
    /// For each branching, how many of its first variables are fixed.
    memo: u32,
    random: Random,
}

// The generator has no `Clone`, as it may also serve for secrets.
impl Clone for Advisor {
    fn clone(&self) -> Self {
        Advisor {
            memo: self.memo,
            random: Random::deserialize_state(&self.random.serialize_state()),
        }
    }
}

impl Advisor {
    pub fn new(plan: &Plan, store: &mut Store, random: Random) -> Self {
        let memo = store.new_memos(plan.advice.iter().map(|_| 0));
        Advisor { memo, random }
    }

    /// The next decision, if the advice has one left. `weight` is of a variable's failures.
    pub fn decide(
        &mut self,
        plan: &Plan,
        store: &mut Store,
        weight: impl Fn(usize) -> f64,
    ) -> Option<Atom> {
        for (memo, advice) in (self.memo..).zip(&plan.advice) {
            let rest = &advice.ints[store.memo(memo) as usize..];
            let fixed = rest.iter().take_while(|&&x| store.is_fixed(x)).count();
            store.set_memo(memo, store.memo(memo) + fixed as i64);
            let compared = if advice.variable_order == VariableOrder::Input {
                1
            } else {
                rest.len()
            };
            store.work += work::CANDIDATE * (fixed + compared) as u64;
            let key = |&x: &Int| match advice.variable_order {
                VariableOrder::Input => 0,
                VariableOrder::SmallestDomain => store.spare(x).into(),
                VariableOrder::LargestDomain => -i128::from(store.spare(x)),
                VariableOrder::SmallestValue => store.min(x).into(),
                VariableOrder::LargestValue => -i128::from(store.max(x)),
                VariableOrder::WeightedDegree => {
                    let score = (store.spare(x) as f64 + 1.0)
                        / weight(plan.variable_of[x.cell as usize] as usize);
                    score.to_bits().into()
                }
            };
            let open = rest[fixed..]
                .iter()
                .take(compared)
                .copied()
                .filter(|&x| !store.is_fixed(x));
            if let Some(x) = open.min_by_key(key) {
                return Some(self.first_branch(store, x, advice.value_order));
            }
        }
        None
    }

    fn first_branch(&mut self, store: &Store, x: Int, order: ValueOrder) -> Atom {
        let (low, high) = store.bounds(x);
        let nth = |place: u64| match x.has_holes() {
            true => store.values(x).nth(place as usize).unwrap_or(low),
            false => low.wrapping_add_unsigned(place),
        };
        match order {
            ValueOrder::Least => towards(store, x, low),
            ValueOrder::Greatest => towards(store, x, high),
            ValueOrder::Median => towards(store, x, nth(store.spare(x) / 2)),
            ValueOrder::Random => {
                towards(store, x, nth(self.random.random_range(0..=store.spare(x))))
            }
            ValueOrder::LowerHalf => half_with(store, x, low),
            ValueOrder::UpperHalf => half_with(store, x, high),
        }
    }
}
