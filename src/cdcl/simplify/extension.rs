//! The clauses of the eliminated variables, in the order of their elimination.
//!
//! Taken backwards, they extend a solution of the simplified formula to one of the original. They
//! are *restored* if the caller names such a variable again.

use crate::cdcl::arena::ClauseRef;
use crate::cdcl::formula::{Formula, Status};
use crate::cdcl::{ClauseId, Lit};
use crate::model::Lists;

#[derive(Default)]
pub(super) struct Extension {
    /// The first literal of each is that of the eliminated variable.
    clauses: Lists<Lit>,
    ids: Vec<ClauseId>,
}

impl Extension {
    /// Takes `clause` out of the formula. Making `witness` true is what will satisfy it.
    pub fn set_aside(&mut self, witness: Lit, clause: ClauseRef, formula: &mut Formula) {
        let others = (formula.arena.literals(clause).iter()).filter(|&&one| one != witness);
        self.clauses
            .push([&witness].into_iter().chain(others).copied());
        self.ids.push(formula.arena.id(clause));

        formula.discard(clause);
    }

    /// Returns the work.
    pub fn extend(&self, solution: &mut [bool]) -> usize {
        for clause in self.clauses.iter().rev() {
            if !(clause.iter()).any(|one| solution[one.variable()] == one.is_positive()) {
                solution[clause[0].variable()] = clause[0].is_positive();
            }
        }
        self.clauses.len()
    }

    /// A restored clause may have variables that were eliminated later, which come back with it.
    pub fn restore(&mut self, literals: &[Lit], formula: &mut Formula) {
        let activate = |literals: &[Lit], formula: &mut Formula| {
            for literal in literals {
                let status = &mut formula.status[literal.variable()];
                if *status == Status::Eliminated {
                    *status = Status::Active;
                }
            }
        };
        activate(literals, formula);
        let before = std::mem::take(self);
        for (clause, id) in before.clauses.iter().zip(before.ids) {
            formula.work += 1;
            if formula.status[clause[0].variable()] == Status::Eliminated {
                self.clauses.push(clause.iter().copied());
                self.ids.push(id);
            } else {
                activate(clause, formula);
                formula.add_given(&mut clause.to_vec(), id);
            }
        }
    }
}
