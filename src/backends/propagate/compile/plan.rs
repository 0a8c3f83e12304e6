//! What compiling leaves for the searches: their variables, and the way back to the model's.

use super::presolve::Usage;
use super::variables::Affine;
use super::{Objective, polarity};
use crate::backends::propagate::store::{Atom, Domains, Int, Store};
use crate::backends::propagate::tuning::Tuning;
use crate::model::Constraints;
use crate::model::constraints::{ValueOrder, VariableOrder};

/// What one of the model's variables has become.
#[derive(Clone, Copy, Debug)]
pub enum Binding {
    Int(Int),
    /// It is this value, or one more if the atom holds.
    Flag(Atom, i64),
}

impl Binding {
    pub fn bounds(self, store: &impl Domains) -> (i64, i64) {
        match self {
            Binding::Int(x) => store.bounds(x),
            Binding::Flag(atom, low) => (
                low + i64::from(store.holds(atom)),
                low + i64::from(!store.holds(!atom)),
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Original,
    /// Which of two tasks is first.
    Order,
    Helper,
    /// Of an automaton.
    State,
}

/// A variable that the search may branch on. A solution fixes them all.
#[derive(Clone, Debug)]
pub struct Variable {
    pub int: Int,
    pub role: Role,
    pub(super) usage: Usage,
    /// About how the cost goes with its value.
    pub slope: f32,
    /// Where single values have costs: the bits of its cell, the cheapest first.
    pub ranking: Option<Box<[u8]>>,
}

impl Variable {
    pub(super) fn new(int: Int, role: Role, usage: Usage) -> Self {
        Variable {
            int,
            role,
            usage,
            slope: 0.0,
            ranking: None,
        }
    }

    /// Whether it is when a task starts.
    pub fn is_time(&self) -> bool {
        self.usage.is_time
    }

    /// The value that is likely to cost least.
    #[inline]
    pub fn preferred(&self, store: &Store) -> i64 {
        let is_left = |&&bit: &&u8| store.word(self.int.cell) >> bit & 1 == 1;
        match self
            .ranking
            .as_ref()
            .and_then(|bits| bits.iter().find(is_left))
        {
            Some(&bit) => self.int.offset + i64::from(bit),
            None if self.slope < 0.0 => store.max(self.int),
            None => store.min(self.int),
        }
    }
}

/// One of the author's branchings.
pub struct Advice {
    pub ints: Vec<Int>,
    pub variable_order: VariableOrder,
    pub value_order: ValueOrder,
}

/// All that searches share and never change.
pub struct Plan {
    pub bindings: Vec<Binding>,
    pub variables: Vec<Variable>,
    /// For each cell, its place in `variables`, or that list's length.
    pub variable_of: Vec<u32>,
    pub objective: Option<Objective>,
    pub advice: Vec<Advice>,
    /// What the author [guesses](super::guess) of a solution.
    pub guesses: Vec<Atom>,
    /// Each Boolean that says whether one task starts before another, and those two starts.
    pub(super) orders: Vec<[Int; 3]>,
    /// Those of which only one [side](polarity) is enforced.
    pub(super) halved: Vec<polarity::Comparison>,
    pub is_projected: bool,
    /// The work that compiling took.
    pub effort: u64,
}

impl Plan {
    /// The value of each of the model's variables, in the solution that `store` holds.
    pub fn solution(&self, store: &Store) -> Vec<i64> {
        let mut values = Vec::from_iter(self.bindings.iter().map(|own| own.bounds(store).0));
        self.halved.iter().for_each(|own| own.correct(&mut values));
        values
    }

    /// The same as the model's answer.
    pub fn answer(&self, store: &Store) -> Vec<u32> {
        Constraints::answer(self.solution(store))
    }

    /// Atoms that hold just where the model's variables are as in `answer`.
    pub fn atoms_of(&self, answer: &[u32]) -> Vec<Atom> {
        let atoms = |(binding, value): (&Binding, i64)| match *binding {
            Binding::Int(x) => [x.at_least(value), x.at_most(value)],
            Binding::Flag(atom, low) => [if value == low { !atom } else { atom }, Atom::TRUE],
        };
        self.bindings
            .iter()
            .zip(Constraints::values(answer))
            .flat_map(atoms)
            .collect()
    }

    /// The place in `variables` of the one that has `cell`.
    pub fn number_of(&self, cell: u32) -> Option<usize> {
        let number = *self.variable_of.get(cell as usize)? as usize;
        (number < self.variables.len()).then_some(number)
    }

    pub fn is_solved(&self, store: &Store) -> bool {
        self.variables.iter().all(|own| store.is_fixed(own.int))
    }

    /// The value of each variable in the solution that `store` holds.
    pub fn values(&self, store: &Store) -> Vec<i64> {
        self.variables
            .iter()
            .map(|own| store.min(own.int))
            .collect()
    }

    /// The bounds of the model's variables.
    pub fn bounds(&self, domains: &impl Domains) -> Vec<(i64, i64)> {
        self.bindings
            .iter()
            .map(|binding| binding.bounds(domains))
            .collect()
    }

    /// The values that `answer` gives the variables, as far as they are the model's or orders.
    pub fn values_in(&self, answer: &[u32], store: &Store) -> Vec<i64> {
        let mut values = Vec::from_iter(
            self.variables
                .iter()
                .map(|variable| variable.preferred(store)),
        );
        for (variable, binding) in (0..).zip(&self.bindings) {
            if let Binding::Int(x) = *binding
                && let number = self.variable_of[x.cell as usize] as usize
                && self.variables.get(number).is_some_and(|own| own.int == x)
            {
                values[number] = Constraints::value(answer, variable);
            }
        }
        for &[order, first, second] in &self.orders {
            let start = |x: Int| match self.number_of(x.cell) {
                Some(number) => Affine::from(x)
                    .at(values[number].saturating_sub(self.variables[number].int.offset)),
                None => x.offset.into(),
            };
            values[self.variable_of[order.cell as usize] as usize] =
                (start(first) < start(second)).into();
        }
        values
    }

    /// Whether compiling again, for the domains in `store`, would make a much better model.
    pub fn is_outgrown(&self, store: &impl Domains, tuning: &Tuning) -> bool {
        let own = || {
            self.variables
                .iter()
                .filter(|variable| variable.role != Role::State)
        };
        let open = own()
            .filter(|variable| !store.is_fixed(variable.int))
            .count();
        let would_shrink = |variable: &&Variable| {
            let span = store.max(variable.int).abs_diff(store.min(variable.int));
            span > 0 && variable.usage.shape(span, tuning) < variable.int.shape
        };
        open > 0 && (2 * open <= own().count() || 4 * own().filter(would_shrink).count() >= open)
    }
}
