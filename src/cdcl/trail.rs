//! The assignment, in the order in which it was made.

use super::Lit;
use super::arena::{Arena, ClauseRef};

/// When and why a variable got its value.
#[derive(Clone, Copy)]
pub(super) struct Assignment {
    pub level: u32,
    pub position: u32,
    /// `NONE` for a decision. In a long reason the implied literal is the first. At the root it may
    /// be `NONE` too, or have been collected.
    pub reason: ClauseRef,
    /// The other literal of a binary reason, which saves a visit to the clause, or else `NONE`.
    pub other: Lit,
}

#[derive(Clone, Default)]
pub(super) struct Trail {
    /// For each literal: 1 if it is true, -1 if it is false, and else 0.
    pub values: Vec<i8>,
    pub assignments: Vec<Assignment>,
    pub literals: Vec<Lit>,
    /// The watches of so many of the literals have been visited.
    pub propagated: usize,
    /// Where each level after the root starts.
    pub starts: Vec<u32>,
}

impl Trail {
    pub fn grow(&mut self, variables: usize) {
        let unassigned = Assignment {
            level: 0,
            position: 0,
            reason: ClauseRef::NONE,
            other: Lit::NONE,
        };
        self.values.resize(2 * variables, 0);
        self.assignments.resize(variables, unassigned);
    }

    #[inline]
    pub fn value(&self, literal: Lit) -> i8 {
        self.values[literal.index()]
    }

    #[inline]
    pub fn is_assigned(&self, variable: usize) -> bool {
        self.values[2 * variable] != 0
    }

    #[inline]
    pub fn level(&self) -> u32 {
        self.starts.len() as u32
    }

    #[inline]
    pub fn of(&self, literal: Lit) -> &Assignment {
        &self.assignments[literal.variable()]
    }

    /// Where the levels up to `level` end.
    #[inline]
    pub fn end_of(&self, level: u32) -> usize {
        (self.starts.get(level as usize)).map_or(self.literals.len(), |&start| start as usize)
    }

    /// The decision of the level after `level`.
    pub fn decision_after(&self, level: u32) -> Lit {
        self.literals[self.end_of(level)]
    }

    /// The false literals that implied the value of `literal`'s variable.
    #[inline]
    pub fn antecedents<'a>(&'a self, literal: Lit, arena: &'a Arena) -> &'a [Lit] {
        let assignment = self.of(literal);
        match assignment.other {
            Lit::NONE => &arena.literals(assignment.reason)[1..],
            _ => std::slice::from_ref(&assignment.other),
        }
    }

    #[inline]
    pub fn assign(&mut self, literal: Lit, reason: ClauseRef, other: Lit) {
        self.values[literal.index()] = 1;
        self.values[(!literal).index()] = -1;
        self.assignments[literal.variable()] = Assignment {
            level: self.level(),
            position: self.literals.len() as u32,
            reason,
            other,
        };
        self.literals.push(literal);
    }

    pub fn open_level(&mut self) {
        self.starts.push(self.literals.len() as u32);
    }

    pub fn decide(&mut self, literal: Lit) {
        self.open_level();
        self.assign(literal, ClauseRef::NONE, Lit::NONE);
    }

    /// Undoes the levels above `level`, and tells `undone` of each literal.
    #[inline]
    pub fn backtrack_with(&mut self, level: u32, mut undone: impl FnMut(Lit)) {
        let end = self.end_of(level);
        for literal in self.literals.drain(end..) {
            self.values[literal.index() & !1..][..2].fill(0);
            undone(literal);
        }
        self.starts.truncate(level as usize);
        self.propagated = self.propagated.min(end);
    }

    pub fn backtrack(&mut self, level: u32) {
        self.backtrack_with(level, |_| {});
    }
}
