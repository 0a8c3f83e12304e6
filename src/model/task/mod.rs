//! A planning task: variables, operators with costs, and a goal.

mod diagram;
mod goals;
mod invariants;
mod layout;
#[cfg(test)]
pub(crate) mod small;
mod space;

use std::sync::Arc;

use super::Objective;
pub use diagram::{Branch, Diagram};
pub use invariants::Invariants;
pub(crate) use invariants::Parity;
pub(crate) use layout::Layout;

/// Find operators that lead from the start to a goal, at the least total cost.
///
/// A *state* gives each variable a value from 0 up to its size. Variables and operators are numbered
/// from 0, and an answer is the operators in the order in which they are applied.
#[derive(Clone, Debug)]
pub struct Task {
    pub(crate) sizes: Vec<u32>,
    pub(crate) start: Vec<u32>,
    pub(crate) operators: Arc<[Operator]>,
    pub(crate) goal: Condition,
    /// `Cheapest`, or `Any` if every operator costs 1 and any plan will do.
    pub(crate) objective: Objective,
}

/// One move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Operator {
    /// Where it may be applied.
    pub condition: Condition,
    /// What it changes, by ascending variable. All the values are worked out in the old state.
    pub effects: Vec<Effect>,
    /// It may be 0.
    pub cost: u32,
}

/// What a state must meet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Condition {
    /// At most one for each variable, in ascending order.
    pub tests: Vec<Test>,
    /// What cannot be said of single variables. Each must come to 1.
    pub rest: Vec<Arc<Diagram>>,
}

/// The values that one variable may have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Test {
    /// Its number.
    pub variable: u32,
    /// Those that pass.
    pub values: Values,
}

/// Some of the values of a variable.
#[derive(Clone, Debug)]
pub enum Values {
    /// Just this one.
    One(u32),
    /// Those at which this is true.
    Among(Arc<[bool]>),
}

/// The new value of one variable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// Its number.
    pub variable: u32,
    /// What it becomes.
    pub value: Formula,
}

/// A value that may depend on the old state.
#[derive(Clone, Debug)]
pub enum Formula {
    /// Always this.
    Constant(u32),
    /// The entry of the table at the value of this variable.
    Lookup(u32, Arc<[u32]>),
    /// What the diagram comes to.
    Diagram(Arc<Diagram>),
}

impl Values {
    /// Whether `value` is one of them.
    #[inline]
    pub fn contains(&self, value: u32) -> bool {
        match self {
            Values::One(own) => *own == value,
            Values::Among(is_allowed) => is_allowed[value as usize],
        }
    }

    /// Those at which `is_allowed` is true, in their simplest form.
    pub(crate) fn of(is_allowed: Vec<bool>) -> Self {
        let mut allowed = (0..).zip(&is_allowed).filter(|own| *own.1);
        match (allowed.next(), allowed.next()) {
            (Some((value, _)), None) => Values::One(value),
            _ => Values::Among(is_allowed.into()),
        }
    }
}

impl Formula {
    /// Its value in `state`.
    #[inline]
    pub fn value_in(&self, state: &[u32]) -> u32 {
        match self {
            Formula::Constant(value) => *value,
            Formula::Lookup(source, table) => table[state[*source as usize] as usize],
            Formula::Diagram(diagram) => diagram.value_in(state),
        }
    }

    /// The variable whose value it is, if it only copies one.
    pub(crate) fn copied(&self) -> Option<u32> {
        match self {
            Formula::Lookup(source, table) if table.iter().copied().eq(0..table.len() as u32) => {
                Some(*source)
            }
            _ => None,
        }
    }
}

impl Condition {
    /// Whether `state` meets it.
    #[inline]
    pub fn holds_in(&self, state: &[u32]) -> bool {
        let passes = |test: &Test| test.values.contains(state[test.variable as usize]);
        self.tests.iter().all(passes) && self.rest.iter().all(|own| own.value_in(state) == 1)
    }

    pub(crate) fn test_of(&self, variable: u32) -> Option<&Values> {
        let place = self
            .tests
            .binary_search_by_key(&variable, |test| test.variable);
        Some(&self.tests[place.ok()?].values)
    }

    /// The one value that a test leaves to `variable`.
    pub(crate) fn fixed(&self, variable: u32) -> Option<u32> {
        match self.test_of(variable)? {
            Values::One(value) => Some(*value),
            Values::Among(_) => None,
        }
    }

    pub(crate) fn allows(&self, variable: u32, value: u32) -> bool {
        self.test_of(variable).is_none_or(|own| own.contains(value))
    }

    /// Puts this in place of any test that `variable` has.
    pub(crate) fn set_test(&mut self, variable: u32, values: Values) {
        match self
            .tests
            .binary_search_by_key(&variable, |test| test.variable)
        {
            Ok(place) => self.tests[place].values = values,
            Err(place) => self.tests.insert(place, Test { variable, values }),
        }
    }
}

impl Operator {
    /// The state that it leads to from `state`, if it may be applied there.
    pub fn successor(&self, state: &[u32]) -> Option<Vec<u32>> {
        let mut next = self.condition.holds_in(state).then(|| state.to_vec())?;
        for effect in &self.effects {
            next[effect.variable as usize] = effect.value.value_in(state);
        }
        Some(next)
    }

    pub(crate) fn effect_on(&self, variable: u32) -> Option<&Formula> {
        let place = self
            .effects
            .binary_search_by_key(&variable, |effect| effect.variable);
        Some(&self.effects[place.ok()?].value)
    }
}

impl Task {
    /// The most that one operator may cost.
    pub(crate) const MOST_COST: u32 = 1_000_000_000;

    /// How many values each variable has.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The first state.
    pub fn start(&self) -> &[u32] {
        &self.start
    }

    /// The moves.
    pub fn operators(&self) -> &[Operator] {
        &self.operators
    }

    /// What the last state must meet.
    pub fn goal(&self) -> &Condition {
        &self.goal
    }

    pub(crate) fn cost_of(&self, plan: &[u32]) -> u64 {
        plan.iter()
            .map(|&own| u64::from(self.operators[own as usize].cost))
            .sum()
    }

    /// The cheapest operator that leads from `state` to `next`.
    pub(crate) fn operator_between(
        &self,
        state: &[u32],
        next: &[u32],
        among: impl Iterator<Item = u32>,
    ) -> Option<u32> {
        let operator = |number: u32| &self.operators[number as usize];
        let leading = among.filter(|&own| {
            operator(own)
                .successor(state)
                .is_some_and(|own| own == next)
        });
        leading.min_by_key(|&own| operator(own).cost)
    }
}
