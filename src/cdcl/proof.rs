//! Finds for each derived clause the *hints* that LRAT asks for, and records both.

use super::Lit;
use super::arena::{Arena, ClauseRef};
use super::derivation::{ClauseId, Derivation, Grounds};
use super::trail::Trail;

pub(super) struct Proof {
    pub derivation: Derivation,
    /// The unit clause of each variable that has a value at the root.
    units: Vec<ClauseId>,
    /// So many literals of the root have one.
    proved: usize,
    hints: Vec<ClauseId>,
    is_seen: Vec<bool>,
    seen: Vec<Lit>,
    positions: Vec<u32>,
}

impl Proof {
    pub fn new(derivation: Derivation) -> Self {
        Proof {
            derivation,
            units: Vec::new(),
            proved: 0,
            hints: Vec::new(),
            is_seen: Vec::new(),
            seen: Vec::new(),
            positions: Vec::new(),
        }
    }

    pub fn grow(&mut self, variables: usize) {
        self.units.resize(variables, 0);
        self.is_seen.resize(variables, false);
    }

    pub fn note_unit(&mut self, literal: Lit, id: ClauseId) {
        self.units[literal.variable()] = id;
    }

    /// Derives a unit clause for each literal that has been propagated at the root.
    pub fn prove_units(&mut self, trail: &Trail, arena: &Arena) {
        while self.proved < trail.end_of(0) {
            let literal = trail.literals[self.proved];
            self.proved += 1;
            let reason = trail.of(literal).reason;
            if reason != ClauseRef::NONE {
                let units = trail.antecedents(literal, arena).iter();
                self.hints.clear();
                (self.hints).extend(units.map(|unit| self.units[unit.variable()]));
                self.hints.push(arena.id(reason));
                self.units[literal.variable()] = self
                    .derivation
                    .push(&[literal], Grounds::Hints(&self.hints));
            }
        }
    }

    /// Derives `lemma` from the clauses of `chain`, which propagate in turn.
    pub fn resolve<'c>(
        &mut self,
        lemma: &[Lit],
        chain: impl Iterator<Item = (ClauseId, &'c [Lit])> + Clone,
        trail: &Trail,
    ) -> ClauseId {
        self.begin(lemma);
        for &literal in chain.clone().flat_map(|(_, literals)| literals) {
            if trail.value(literal) < 0 && self.see(literal) {
                self.hints.push(self.units[literal.variable()]);
            }
        }
        self.hints.extend(chain.map(|(id, _)| id));
        self.finish(lemma)
    }

    /// Derives `lemma` from the reasons on the trail that lead from its literals to `conflict`.
    pub fn follow_trail(
        &mut self,
        lemma: &[Lit],
        conflict: ClauseRef,
        trail: &Trail,
        arena: &Arena,
    ) -> ClauseId {
        self.begin(lemma);
        self.positions.clear();
        let mut next = self.seen.len();
        for &literal in arena.literals(conflict) {
            self.see(literal);
        }
        while let Some(&literal) = self.seen.get(next) {
            next += 1;
            let assignment = trail.of(literal);
            if assignment.level == 0 {
                self.hints.push(self.units[literal.variable()]);
                continue;
            }
            self.positions.push(assignment.position);
            for &antecedent in trail.antecedents(literal, arena) {
                self.see(antecedent);
            }
        }
        self.positions.sort_unstable();
        let reasons =
            (self.positions.iter()).map(|&at| trail.of(trail.literals[at as usize]).reason);
        (self.hints).extend(reasons.chain([conflict]).map(|clause| arena.id(clause)));
        self.finish(lemma)
    }

    fn begin(&mut self, lemma: &[Lit]) {
        self.hints.clear();
        for &literal in lemma {
            self.see(literal);
        }
    }

    /// Returns whether the variable is new to this lemma.
    #[inline]
    fn see(&mut self, literal: Lit) -> bool {
        let is_new = !std::mem::replace(&mut self.is_seen[literal.variable()], true);
        if is_new {
            self.seen.push(literal);
        }
        is_new
    }

    fn finish(&mut self, lemma: &[Lit]) -> ClauseId {
        for literal in self.seen.drain(..) {
            self.is_seen[literal.variable()] = false;
        }
        self.derivation.push(lemma, Grounds::Hints(&self.hints))
    }
}
