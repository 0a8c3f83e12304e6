//! Shortens a learnt clause without adding a level to it.
//!
//! *Shrinking* replaces many literals of one level by that level's unique implication point. Where
//! they are few, or that would bring in literals that the clause does not imply, *recursive minimisation*
//! drops each literal that the others imply.

use super::Lit;
use super::arena::ClauseRef;
use super::formula::Formula;
use super::tuning::{LEAST_SHRUNK, MINIMISED_DEPTH};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// It is false whenever the clause is.
    Implied,
    NotImplied,
}

#[derive(Default)]
pub(super) struct Minimiser {
    marks: Vec<Mark>,
    marked: Vec<Lit>,
    /// The variables that the level in hand is being shrunk through.
    is_resolved: Vec<bool>,
    resolved: Vec<Lit>,
    /// For each level of the clause, one more than the first position of the trail that the clause
    /// has there. Nothing before that can be implied. Other levels have 0.
    firsts: Vec<u32>,
    /// The level and position of each literal but the first, in the order of the trail.
    sorted: Vec<(u32, u32)>,
    work: u64,
}

impl Minimiser {
    pub fn grow(&mut self, variables: usize) {
        self.marks.resize(variables, Mark::None);
        self.is_resolved.resize(variables, false);
    }

    /// Puts the literals after the first in descending order of level, and returns their levels'
    /// number.
    pub fn minimise(&mut self, clause: &mut Vec<Lit>, formula: &mut Formula) -> u32 {
        let trail = &formula.trail;
        if self.firsts.len() < trail.level() as usize {
            self.firsts.resize(trail.level() as usize, 0);
        }
        let mut sorted = std::mem::take(&mut self.sorted);
        for literal in clause.drain(1..) {
            self.mark(literal, Mark::Implied);
            sorted.push((trail.of(literal).level, trail.of(literal).position));
        }
        sorted.sort_unstable_by_key(|&(_, position)| position);
        let mut levels = 0;
        for block in sorted.chunk_by(|one, next| one.0 == next.0) {
            let (level, first) = block[0];
            self.firsts[level as usize] = first + 1;
            levels += 1;
            if block.len() >= LEAST_SHRUNK
                && let Some(point) = self.shrink(block, formula)
            {
                clause.push(point);
                continue;
            }
            for &(_, position) in block {
                let literal = !trail.literals[position as usize];
                if position == first || !self.has_implied_reason(literal, 0, formula) {
                    clause.push(literal);
                }
            }
        }
        clause[1..].reverse();
        for (level, _) in sorted.drain(..) {
            self.firsts[level as usize] = 0;
        }
        for literal in self.marked.drain(..) {
            self.marks[literal.variable()] = Mark::None;
        }
        self.sorted = sorted;
        formula.work += std::mem::take(&mut self.work);
        levels
    }

    #[inline]
    fn mark(&mut self, literal: Lit, mark: Mark) {
        self.marks[literal.variable()] = mark;
        self.marked.push(literal);
    }

    #[inline]
    fn is_implied(&mut self, literal: Lit, depth: u32, formula: &Formula) -> bool {
        match self.marks[literal.variable()] {
            Mark::Implied => return true,
            Mark::NotImplied => return false,
            Mark::None => {}
        }
        let assignment = formula.trail.of(literal);
        if assignment.level == 0 {
            return true;
        }
        let first = self.firsts[assignment.level as usize];
        if first == 0 || assignment.position < first || depth > MINIMISED_DEPTH {
            return false;
        }
        let is_implied = self.has_implied_reason(literal, depth, formula);
        let mark = if is_implied {
            Mark::Implied
        } else {
            Mark::NotImplied
        };
        self.mark(literal, mark);
        is_implied
    }

    /// `literal` must come after the first of its level, so that it has a reason.
    fn has_implied_reason(&mut self, literal: Lit, depth: u32, formula: &Formula) -> bool {
        self.work += 1;
        let mut antecedents = formula.trail.antecedents(literal, &formula.arena).iter();
        antecedents.all(|&antecedent| self.is_implied(antecedent, depth + 1, formula))
    }

    /// The one literal that can stand for a level's `block`, if there is one.
    fn shrink(&mut self, block: &[(u32, u32)], formula: &Formula) -> Option<Lit> {
        let trail = &formula.trail;
        for &(_, position) in block {
            self.resolve_on(!trail.literals[position as usize]);
        }
        let (level, last) = block[block.len() - 1];
        let (mut position, mut done) = (last as usize + 1, 0);
        let point = 'walk: loop {
            let is_resolved = |literal: &Lit| self.is_resolved[literal.variable()];
            position = (trail.literals[..position].iter().rposition(is_resolved))
                .expect("a literal is left open");
            let literal = !trail.literals[position];
            done += 1;
            if done == self.resolved.len() {
                break Some(literal);
            }
            debug_assert!(trail.of(literal).reason != ClauseRef::NONE);
            self.work += 1;
            for &antecedent in trail.antecedents(literal, &formula.arena) {
                if trail.of(antecedent).level == level {
                    self.resolve_on(antecedent);
                } else if !self.is_implied(antecedent, 1, formula) {
                    break 'walk None;
                }
            }
        };
        if point.is_some() {
            self.firsts[level as usize] = position as u32 + 1;
        }
        while let Some(literal) = self.resolved.pop() {
            self.is_resolved[literal.variable()] = false;
            if point.is_some() {
                self.mark(literal, Mark::Implied);
            }
        }
        point
    }

    #[inline]
    fn resolve_on(&mut self, literal: Lit) {
        if !std::mem::replace(&mut self.is_resolved[literal.variable()], true) {
            self.resolved.push(literal);
        }
    }
}
