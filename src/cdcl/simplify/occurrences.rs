//! Lists of all the irredundant clauses of each literal, for the techniques that cannot do
//! with watches.

use crate::cdcl::Lit;
use crate::cdcl::arena::{Arena, ClauseRef, flag};
use crate::cdcl::formula::Formula;
use crate::error::Result;

#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    pub clause: ClauseRef,
    /// Its [`signature`].
    pub variables: u32,
}

/// A bit for each variable of a clause, which tells most clauses apart without a visit.
pub(super) fn signature(literals: &[Lit]) -> u32 {
    (literals.iter()).fold(0, |bits, literal| bits | 1 << (literal.variable() % 32))
}

/// The lists keep garbage until they are [flushed](Self::flush).
pub(super) struct Occurrences {
    lists: Vec<Vec<Occurrence>>,
    /// The clauses that have yet to be tried for subsuming others.
    pub fresh: Vec<ClauseRef>,
}

impl Occurrences {
    pub fn new(formula: &mut Formula) -> Result<Self> {
        formula.control.reserve(2 * formula.arena.bytes())?;
        let arena = &formula.arena;
        let mut counts = vec![0u32; 2 * formula.variables()];
        let is_listed = |arena: &Arena, clause| !arena.header(clause).is(flag::LEARNT);
        for clause in arena.all().iter(arena).filter(|&one| is_listed(arena, one)) {
            for literal in arena.literals(clause) {
                counts[literal.index()] += 1;
            }
        }
        let empty = |count: u32| Vec::with_capacity(count as usize);
        let mut occurrences = Occurrences {
            lists: counts.into_iter().map(empty).collect(),
            fresh: Vec::new(),
        };
        let mut clauses = arena.all();
        while let Some(clause) = clauses.next(&formula.arena) {
            if is_listed(&formula.arena, clause) {
                occurrences.connect(clause, &formula.arena);
                formula.spend(formula.arena.literals(clause).len())?;
            }
        }
        Ok(occurrences)
    }

    pub fn grow(&mut self, variables: usize) {
        self.lists.resize(2 * variables, Vec::new());
    }

    pub fn connect(&mut self, clause: ClauseRef, arena: &Arena) {
        let variables = signature(arena.literals(clause));
        for literal in arena.literals(clause) {
            let list = &mut self.lists[literal.index()];
            // Doubling every list would set the solver's peak of memory.
            if list.len() == list.capacity() {
                list.reserve_exact(2 + list.len() / 4);
            }
            list.push(Occurrence { clause, variables });
        }
        if !arena.header(clause).is(flag::SUBSUMING) {
            self.fresh.push(clause);
        }
    }

    pub fn of(&self, literal: Lit) -> &[Occurrence] {
        &self.lists[literal.index()]
    }

    pub fn flush(&mut self, literal: Lit, formula: &mut Formula) {
        let list = &mut self.lists[literal.index()];
        formula.work += list.len() as u64;
        list.retain(|one| !formula.arena.is_garbage(one.clause));
    }

    pub fn forget(&mut self, literal: Lit) {
        self.lists[literal.index()] = Vec::new();
    }
}
