//! The constraints, as plain data.

use std::sync::Arc;

use super::{Domain, Literal, View};

/// What must hold of some variables. Unless it says otherwise, one variable may stand in several
/// of its places, and a list may be empty.
///
/// Where there is a `reified` literal, that is true just when the rest holds. A backend refuses a
/// constraint that it does not know with [`Error::unsupported`](crate::Error::unsupported).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its own fields")]
pub enum Constraint {
    /// The sum of the `terms` stands in `relation` to `constant`. Each term is a coefficient other
    /// than zero, with a variable that no other has.
    Linear {
        terms: Vec<(i64, u32)>,
        relation: Relation,
        constant: i64,
        reified: Option<Literal>,
    },
    /// `value` is in `set`.
    Member {
        value: View,
        set: Domain,
        reified: Option<Literal>,
    },
    /// One of the `literals` is true.
    Clause {
        literals: Vec<Literal>,
        reified: Option<Literal>,
    },
    /// The number of true `literals` is odd if `is_odd`, and else even.
    Parity {
        literals: Vec<Literal>,
        is_odd: bool,
    },
    /// `result` is the product of the `factors`. Every product of their bounds fits 64 bits.
    Product { factors: [View; 2], result: View },
    /// `divisor` is not zero, and `result` is `dividend` over it, rounded down.
    Quotient {
        dividend: View,
        divisor: View,
        result: View,
    },
    /// `divisor` is not zero, and `result` is what that rounding leaves: zero, or of its sign.
    Remainder {
        dividend: View,
        divisor: View,
        result: View,
    },
    /// `result` is `value` without its sign.
    Absolute { value: View, result: View },
    /// `result` is the greatest of the `values`, of which there is at least one.
    Maximum { values: Vec<View>, result: View },
    /// `index` is the place, from 0, of one of the `entries`, and `result` is that one.
    Element {
        index: View,
        entries: Vec<View>,
        result: View,
    },
    /// No two are equal.
    AllDifferent(Vec<View>),
    /// The `values`, of which there is at least one, are one of the `rows`. Those stand end to
    /// end, and may repeat.
    Table { values: Vec<View>, rows: Arc<[i64]> },
    /// The `automaton` accepts the `values`.
    Regular {
        values: Vec<View>,
        automaton: Arc<Automaton>,
    },
    /// Going from each place to the one that its view names, from 0, visits them all in one cycle.
    /// There are at least two.
    Circuit(Vec<View>),
    /// No two tasks run at once. Their demands are 1.
    NoOverlap(Vec<Task>),
    /// At no time do the running `tasks` demand more than `capacity`, which is not negative.
    Cumulative { tasks: Vec<Task>, capacity: i64 },
    /// The true `vertices`, if any, are joined by those `edges` that have both ends among them.
    /// An edge is two places in `vertices`, and may repeat or be a loop.
    Connected {
        vertices: Vec<Literal>,
        edges: Arc<[[u32; 2]]>,
    },
    /// Each of `sizes` is the number of vertices that its own is joined to, itself included. An
    /// edge is two places in `sizes`, and joins them where its entry of `joins` is above zero.
    RegionSizes {
        sizes: Vec<View>,
        joins: Vec<View>,
        edges: Arc<[[u32; 2]]>,
    },
    /// `capacity` is not negative, and at no time do the running `tasks` demand more. Each is a start,
    /// a duration and a demand, and runs only if the last two are above zero. Every end fits 64 bits.
    Resource {
        tasks: Vec<[View; 3]>,
        capacity: View,
    },
}

impl Constraint {
    /// Visits the variable of each of its places.
    pub(crate) fn for_each_variable(&self, mut visit: impl FnMut(u32)) {
        let of = |literal: &Literal| literal.variable;
        let (views, truths): (Vec<View>, Vec<u32>) = match self {
            Constraint::Linear { terms, reified, .. } => {
                return terms
                    .iter()
                    .map(|own| own.1)
                    .chain(reified.iter().map(of))
                    .for_each(visit);
            }
            Constraint::Clause { literals, reified } => {
                return literals.iter().chain(reified).map(of).for_each(visit);
            }
            Constraint::Parity { literals, .. }
            | Constraint::Connected {
                vertices: literals, ..
            } => return literals.iter().map(of).for_each(visit),
            Constraint::Member { value, reified, .. } => {
                (vec![*value], reified.iter().map(of).collect())
            }
            Constraint::Product {
                factors: [a, b],
                result,
            }
            | Constraint::Quotient {
                dividend: a,
                divisor: b,
                result,
            }
            | Constraint::Remainder {
                dividend: a,
                divisor: b,
                result,
            } => (vec![*a, *b, *result], vec![]),
            Constraint::Absolute { value, result } => (vec![*value, *result], vec![]),
            Constraint::Maximum { values, result } => ([values, &[*result][..]].concat(), vec![]),
            Constraint::Element {
                index,
                entries,
                result,
            } => ([entries, &[*index, *result][..]].concat(), vec![]),
            Constraint::AllDifferent(values)
            | Constraint::Circuit(values)
            | Constraint::Table { values, .. }
            | Constraint::Regular { values, .. } => (values.clone(), vec![]),
            Constraint::NoOverlap(tasks) | Constraint::Cumulative { tasks, .. } => {
                (tasks.iter().map(|own| own.start).collect(), vec![])
            }
            Constraint::RegionSizes { sizes, joins, .. } => ([&sizes[..], joins].concat(), vec![]),
            Constraint::Resource { tasks, capacity } => {
                ([tasks.as_flattened(), &[*capacity]].concat(), vec![])
            }
        };
        views
            .iter()
            .filter(|own| own.scale != 0)
            .map(|own| own.variable)
            .chain(truths)
            .for_each(&mut visit);
    }
}

/// How a sum stands to a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// `=`
    Equal,
    /// `≠`
    NotEqual,
    /// `≤`
    AtMost,
}

impl Relation {
    pub(crate) fn holds<T: Ord>(self, sum: T, constant: T) -> bool {
        match self {
            Relation::Equal => sum == constant,
            Relation::NotEqual => sum != constant,
            Relation::AtMost => sum <= constant,
        }
    }
}

/// Runs from `start` until, but not at, `start` plus `duration`. That end fits 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Task {
    /// When it starts.
    pub start: View,
    /// How long it runs, which is above zero.
    pub duration: i64,
    /// How much of the resource it takes, which is above zero.
    pub demand: i64,
}

/// A deterministic finite automaton, whose states are numbered from 0. It starts in state 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Automaton {
    /// For each state, whether a word may end there.
    pub accepting: Vec<bool>,
    /// A state, a value and the next state, in ascending order. No two have the same state and
    /// value, and a word that finds none is refused.
    pub transitions: Vec<(u32, i64, u32)>,
}
