//! Bounded variable elimination: replaces the clauses of a variable by all their resolvents on it,
//! if those are hardly more. The variables with the fewest resolvents are tried first.
//!
//! Where some clauses [define](super::definitions) the variable, two others need not be resolved
//! with each other, as their resolvent follows from the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::definitions::Neighbourhood;
use super::extension::Extension;
use super::occurrences::Occurrences;
use super::subsume::subsume;
use crate::cdcl::Lit;
use crate::cdcl::arena::{ClauseRef, flag};
use crate::cdcl::formula::{Formula, Status};
use crate::cdcl::tuning::{MOST_OCCURRENCES, MOST_RESOLVENT_SIZE};
use crate::error::Result;
use crate::model::Lists;

struct Eliminator<'e, 'a> {
    formula: &'e mut Formula<'a>,
    extension: &'e mut Extension,
    occurrences: Occurrences,
    added_clauses: usize,
    is_marked: Vec<bool>,
    near: Neighbourhood,
    resolvents: Lists<Lit>,
    parents: Vec<[ClauseRef; 2]>,
}

/// A variable may add `added_clauses` more than it removes. Returns whether `work` was enough to
/// try every variable.
pub(super) fn eliminate(
    occurrences: Occurrences,
    formula: &mut Formula,
    extension: &mut Extension,
    added_clauses: usize,
    work: u64,
) -> Result<bool> {
    let mut eliminator = Eliminator {
        occurrences,
        is_marked: vec![false; 2 * formula.variables()],
        formula,
        extension,
        added_clauses,
        near: Neighbourhood::default(),
        resolvents: Lists::default(),
        parents: Vec::new(),
    };
    let is_complete = eliminator.run(work)?;
    drop(eliminator);
    let mut clauses = formula.arena.unsettled();
    while let Some(clause) = clauses.next(&formula.arena) {
        let is_gone = |one: &Lit| formula.status[one.variable()] == Status::Eliminated;
        if formula.arena.header(clause).is(flag::LEARNT)
            && formula.arena.literals(clause).iter().any(is_gone)
        {
            formula.discard(clause);
        }
    }
    Ok(is_complete)
}

impl Eliminator<'_, '_> {
    fn run(&mut self, work: u64) -> Result<bool> {
        self.subsume(self.formula.work + work)?;
        // What is left must not take the turn of the resolvents.
        self.occurrences.fresh.clear();
        let end = self.formula.work + work;
        loop {
            let variables = 0..self.formula.variables();
            let candidates = variables.filter(|&variable| self.is_candidate(variable));
            let entry = |variable| Reverse((self.cost(variable), variable as u32));
            let mut queue = BinaryHeap::from_iter(candidates.map(entry));
            self.formula
                .spend(self.formula.variables() / 8 + queue.len())?;
            if queue.is_empty() {
                return Ok(true);
            }
            while let Some(Reverse((cost, variable))) = queue.pop() {
                if self.formula.work >= end || self.formula.is_refuted {
                    return Ok(false);
                }
                self.formula.spend(4)?;
                let pivot = Lit::new(variable as usize, true);
                for literal in [pivot, !pivot] {
                    self.occurrences.flush(literal, self.formula);
                }
                if self.cost(pivot.variable()) > cost {
                    queue.push(Reverse((self.cost(pivot.variable()), variable)));
                } else if self.is_candidate(pivot.variable()) {
                    self.formula.is_touched[pivot.variable()] = false;
                    if self.resolve_all(pivot)? {
                        self.replace(pivot);
                        self.subsume(end)?;
                    }
                }
            }
        }
    }

    fn subsume(&mut self, end: u64) -> Result<()> {
        subsume(
            &mut self.occurrences,
            &mut self.is_marked,
            self.formula,
            end,
        )
    }

    fn is_candidate(&self, variable: usize) -> bool {
        self.formula.is_touched[variable]
            && self.formula.status[variable] == Status::Active
            && self.formula.is_open(variable)
    }

    fn cost(&self, variable: usize) -> usize {
        let count = |is_positive| self.occurrences.of(Lit::new(variable, is_positive)).len();
        count(true).saturating_mul(count(false)) + count(true) + count(false)
    }

    /// Works out the resolvents on `pivot`, and returns whether they are within the bounds.
    fn resolve_all(&mut self, pivot: Lit) -> Result<bool> {
        self.near.gather(pivot.variable(), &self.occurrences);
        self.resolvents.truncate(0);
        self.parents.clear();
        let removed = self.near.sides[0].len() + self.near.sides[1].len();
        if self.near.sides.iter().any(Vec::is_empty) {
            return Ok(true);
        }
        let is_long = |own: &(ClauseRef, bool)| {
            self.formula.arena.literals(own.0).len() > MOST_RESOLVENT_SIZE
        };
        if removed > MOST_OCCURRENCES || self.near.sides.iter().flatten().any(is_long) {
            return Ok(false);
        }
        let is_defined =
            (self.near).mark_definition(pivot.variable(), &mut self.is_marked, &self.formula.arena);
        self.formula.work += std::mem::take(&mut self.near.work);
        for place in 0..self.near.sides[0].len() {
            let (first, is_defining) = self.near.sides[0][place];
            self.mark(first, pivot, true);
            let is_bounded = (0..self.near.sides[1].len()).all(|place| {
                let (second, is_also_defining) = self.near.sides[1][place];
                is_defined && !is_defining && !is_also_defining
                    || self.resolve(pivot, [first, second]) <= MOST_RESOLVENT_SIZE
                        && self.parents.len() <= removed + self.added_clauses
            });
            self.mark(first, pivot, false);
            self.formula.spend(1)?;
            if !is_bounded {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn mark(&mut self, clause: ClauseRef, pivot: Lit, mark: bool) {
        for literal in self.formula.arena.literals(clause) {
            self.is_marked[literal.index()] = mark;
        }
        self.is_marked[pivot.index()] = false;
    }

    /// Keeps the resolvent of `parents` unless it is a tautology, and returns its size. The first
    /// parent is marked.
    fn resolve(&mut self, pivot: Lit, parents: [ClauseRef; 2]) -> usize {
        let [first, second] = parents.map(|parent| self.formula.arena.literals(parent));
        self.formula.work += 1 + second.len() as u64 / 8;
        if second.iter().any(|&one| self.is_marked[(!one).index()]) {
            return 0;
        }
        let further = second.iter().filter(|one| !self.is_marked[one.index()]);
        let literals = first.iter().chain(further).copied();
        (self.resolvents).push(literals.filter(|one| one.variable() != pivot.variable()));
        self.parents.push(parents);
        self.resolvents[self.parents.len() - 1].len()
    }

    /// Puts the resolvents in place of the clauses of `pivot`.
    fn replace(&mut self, pivot: Lit) {
        let mut lemma = Vec::new();
        for (resolvent, parents) in self.resolvents.iter().zip(&self.parents) {
            resolvent.clone_into(&mut lemma);
            self.formula.work += 2 + lemma.len() as u64;
            if let Some(clause) = self
                .formula
                .derive_unwatched(&mut lemma, parents, parents[0])
            {
                self.occurrences.connect(clause, &self.formula.arena);
            }
        }
        for (side, literal) in self.near.sides.iter().zip([pivot, !pivot]) {
            for &(clause, _) in side {
                self.extension.set_aside(literal, clause, self.formula);
            }
            self.occurrences.forget(literal);
        }
        self.formula.status[pivot.variable()] = Status::Eliminated;
        self.formula.counts.eliminated += 1;
    }
}
