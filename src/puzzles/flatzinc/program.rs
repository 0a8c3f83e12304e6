//! A FlatZinc model with its names resolved. A Boolean is 0 or 1.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::builtins::Builtin;
use crate::encode::{ValueOrder, VariableOrder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Atom {
    Fixed(i64),
    Variable(u32),
}

#[derive(Clone, Debug)]
pub(super) enum Set {
    Range(RangeInclusive<i64>),
    /// Ascending, and not empty.
    Listed(Arc<[i64]>),
}

impl Set {
    pub const EMPTY: Set = Set::Range(RangeInclusive::new(1, 0));

    pub fn contains(&self, value: i64) -> bool {
        match self {
            Set::Range(range) => range.contains(&value),
            Set::Listed(values) => values.binary_search(&value).is_ok(),
        }
    }

    /// From the least value to the greatest.
    pub fn hull(&self) -> RangeInclusive<i64> {
        match self {
            Set::Range(range) => range.clone(),
            Set::Listed(values) => values[0]..=values[values.len() - 1],
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Argument {
    One(Atom),
    Many(Arc<[Atom]>),
    Set(Set),
}

impl Argument {
    pub fn atoms(&self) -> &[Atom] {
        match self {
            Argument::One(atom) => std::slice::from_ref(atom),
            Argument::Many(atoms) => atoms,
            Argument::Set(_) => &[],
        }
    }
}

/// How a constraint is tied to a Boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reification {
    /// The Boolean is true just when the constraint holds.
    Full,
    /// The constraint holds if the Boolean is true.
    Half,
}

/// A constraint, whose arguments are known to fit its builtin.
#[derive(Debug)]
pub(super) struct Call {
    pub builtin: Builtin,
    pub arguments: Box<[Argument]>,
    pub reified: Option<(Reification, Atom)>,
    /// Where it is in the text, in bytes.
    pub offset: usize,
}

impl Call {
    pub fn atom(&self, place: usize) -> Atom {
        self.atoms(place)[0]
    }

    pub fn atoms(&self, place: usize) -> &[Atom] {
        self.arguments[place].atoms()
    }

    pub fn number(&self, place: usize) -> i64 {
        self.numbers(place).next().unwrap_or_default()
    }

    /// The first index of an array, which is 1 unless this argument gives it.
    pub fn first_index(&self, place: usize) -> i64 {
        if place < self.arguments.len() {
            self.number(place)
        } else {
            1
        }
    }

    pub fn numbers(&self, place: usize) -> impl Iterator<Item = i64> + Clone {
        self.atoms(place).iter().filter_map(|&atom| match atom {
            Atom::Fixed(number) => Some(number),
            Atom::Variable(_) => None,
        })
    }

    pub fn set(&self, place: usize) -> Set {
        match &self.arguments[place] {
            Argument::Set(set) => set.clone(),
            _ => Set::EMPTY,
        }
    }
}

#[derive(Debug)]
pub(super) struct Variable {
    /// `None` for a `var int`.
    pub domain: Option<Set>,
    pub is_output: bool,
    /// Where its name is in the text, in bytes.
    pub name: Range<usize>,
    /// The same for the first array that has it and was named by the author.
    pub array: Option<Range<usize>>,
}

/// How the names begin that MiniZinc makes up.
pub(super) const INTRODUCED: &str = "X_INTRODUCED_";

impl Variable {
    /// In its author's words, as far as `text` has them.
    pub fn called(&self, text: &str) -> String {
        match (&text[self.name.clone()], self.array.clone()) {
            (name, Some(array)) if name.starts_with(INTRODUCED) => {
                format!("an entry of `{:.40}`", &text[array])
            }
            (name, _) => format!("`{name:.40}`"),
        }
    }
}

#[derive(Debug)]
pub(super) struct Output {
    pub name: String,
    /// Empty unless it is an array.
    pub index_sets: Vec<(i64, i64)>,
    pub value: Argument,
    pub is_bool: bool,
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub variables: Vec<Variable>,
    pub calls: Vec<Call>,
    pub outputs: Vec<Output>,
    /// The values that the search tries first.
    pub warm_start: Vec<(Atom, i64)>,
    /// What is optimised, and whether it is maximised.
    pub objective: Option<(Atom, bool)>,
    pub searches: Vec<(Argument, VariableOrder, ValueOrder)>,
}
