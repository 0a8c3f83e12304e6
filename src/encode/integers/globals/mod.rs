//! The global constraints. Those here are constraints of the model as they stand.

mod bin_packing;
mod cardinality;
mod graphs;
mod inverse;
mod lexicographic;
mod precedence;
mod rectangles;
mod routes;
mod subcircuit;
mod tasks;

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::graph::Term;
use super::writer::Writer;
use super::{Int, Integers, Operand};
use crate::error::{Error, Result};
use crate::model::constraints::{Automaton, Constraint, View};
pub use graphs::Seed;

/// A constraint that waits for the views of its terms.
pub(super) struct Global {
    pub terms: Vec<Term>,
    pub make: Maker,
    pub rule: Option<usize>,
}

type Maker = Box<dyn FnOnce(Vec<View>, &mut Writer) -> Constraint>;

/// The tables and automata so far. Equal ones are stored once.
#[derive(Default)]
pub(super) struct Shared {
    tables: FxHashSet<Arc<[i64]>>,
    automata: FxHashSet<Arc<Automaton>>,
}

pub(super) fn shared<T: Hash + Eq + ?Sized>(known: &mut FxHashSet<Arc<T>>, new: Arc<T>) -> Arc<T> {
    known.get(&new).cloned().unwrap_or_else(|| {
        known.insert(new.clone());
        new
    })
}

pub(super) fn slip(cause: &str) -> Result<()> {
    Err(Error::internal(format!("the encoder gives {cause}")))
}

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    pub(super) fn normalised<'m>(
        &'m self,
        operands: impl IntoIterator<Item = impl Operand<'m>>,
    ) -> Vec<Term> {
        let terms = self.store.terms(operands).into_iter();
        let normalised = |term| self.store.int(|graph| Ok(graph.normalised(term))).term;
        terms.map(normalised).collect()
    }

    /// `size` counts the constants that the constraint holds.
    pub(super) fn post(
        &self,
        terms: Vec<Term>,
        size: usize,
        make: impl FnOnce(Vec<View>, &mut Writer) -> Constraint + 'static,
    ) -> Result<()> {
        self.store.attempt(|graph| {
            graph.entries += (terms.len() + size) as u64;
            Ok(())
        });
        let (make, rule) = (Box::new(make), self.stated.borrow().rule);
        (self.stated.borrow_mut().globals).push(Global { terms, make, rule });
        self.check()
    }

    fn ints<'m>(&'m self, operands: impl IntoIterator<Item = impl Operand<'m>>) -> Vec<Int<'m>> {
        let operands = self.store.gather(operands).into_iter();
        operands.map(|own| own.int(&self.store)).collect()
    }

    fn settle(&self, holds: bool) -> Result<()> {
        self.require(self.constant(holds.into()).eq(1))
    }

    /// No two of `values` are equal.
    pub fn all_different<'m>(
        &'m self,
        values: impl IntoIterator<Item = impl Operand<'m>>,
    ) -> Result<()> {
        match self.normalised(values) {
            terms if terms.len() < 2 => self.check(),
            terms => self.post(terms, 0, |views, _| Constraint::AllDifferent(views)),
        }
    }

    /// `values` are one of `rows`, each of which must be as long.
    pub fn table<'m>(
        &'m self,
        values: impl IntoIterator<Item = impl Operand<'m>>,
        rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    ) -> Result<()> {
        let (terms, rows) = (self.normalised(values), self.store.gather(rows));
        if rows.iter().any(|row| row.as_ref().len() != terms.len()) {
            return slip("a table a row of another length");
        }
        if terms.is_empty() || rows.is_empty() {
            return self.settle(!rows.is_empty());
        }
        let cells = (self.store).gather(rows.iter().flat_map(|row| row.as_ref().iter().copied()));
        let rows = shared(&mut self.shared.borrow_mut().tables, cells.into());
        self.post(terms, rows.len(), |values, _| Constraint::Table {
            values,
            rows,
        })
    }

    /// Reading `values` from the state `start` ends in one of `accepting`. A transition is a
    /// state, a value and the next state. A state and a value may lead to just one next state, and
    /// a word that finds no transition is refused.
    pub fn regular<'m, S: Hash + Eq>(
        &'m self,
        values: impl IntoIterator<Item = impl Operand<'m>>,
        transitions: impl IntoIterator<Item = (S, i64, S)>,
        start: S,
        accepting: impl IntoIterator<Item = S>,
    ) -> Result<()> {
        let terms = self.normalised(values);
        let mut states = IndexSet::<S, FxBuildHasher>::from_iter([start]);
        let mut number = |state| states.insert_full(state).0 as u32;
        let transitions = transitions.into_iter();
        let numbered = transitions.map(|(from, value, to)| (number(from), value, number(to)));
        let mut transitions = self.store.gather(numbered);
        transitions.sort_unstable();
        transitions.dedup();
        let mut steps = transitions.iter().tuple_windows();
        if steps.any(|(a, b)| (a.0, a.1) == (b.0, b.1)) {
            return slip("an automaton two transitions for one state and value");
        }
        let mut automaton = Automaton {
            accepting: vec![false; states.len()],
            transitions,
        };
        for state in self.store.gather(accepting) {
            (states.get_index_of(&state)).inspect(|&state| automaton.accepting[state] = true);
        }
        let automaton = shared(&mut self.shared.borrow_mut().automata, automaton.into());
        self.post(terms, automaton.transitions.len(), |values, _| {
            Constraint::Regular { values, automaton }
        })
    }

    /// Going from each place to the one that its entry of `next` names, from 0, visits them all in
    /// one cycle. With fewer than two places there is no such cycle.
    pub fn circuit<'m>(&'m self, next: impl IntoIterator<Item = impl Operand<'m>>) -> Result<()> {
        let terms = self.normalised(next);
        if terms.len() < 2 {
            return self.settle(false);
        }
        for &term in &terms {
            self.require(
                self.store
                    .int(|_| Ok(term))
                    .is_within(0..=terms.len() as i64 - 1),
            )?;
        }
        self.post(terms, 0, |views, _| Constraint::Circuit(views))
    }
}
