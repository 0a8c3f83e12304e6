//! Finds for each derived clause the *hints* that LRAT asks for, and records both.

use super::Lit;
use super::arena::{Arena, ClauseRef};
use super::derivation::{ClauseId, Derivation, Grounds};
use super::trail::Trail;

pub(super) struct Proof {
    pub derivation: Derivation,
    /// The unit clause of each variable that has a value at the root.
    pub units: Vec<ClauseId>,
    /// So many literals of the root have one.
    proved: usize,
    hints: Vec<ClauseId>,
    /// For each variable that the lemma in hand has met, its false literal, and else `NONE`.
    falsified: Vec<Lit>,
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
            falsified: Vec::new(),
            seen: Vec::new(),
            positions: Vec::new(),
        }
    }

    pub fn grow(&mut self, variables: usize) {
        self.units.resize(variables, 0);
        self.falsified.resize(variables, Lit::NONE);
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

    /// Derives `lemma` from the clauses of `chain`, which propagate in turn. The values of the root
    /// may make some of them needless.
    pub fn resolve<'c>(
        &mut self,
        lemma: &[Lit],
        chain: impl Iterator<Item = (ClauseId, &'c [Lit])>,
        trail: &Trail,
    ) -> ClauseId {
        self.begin(lemma);
        for (id, literals) in chain {
            if literals
                .iter()
                .any(|&one| self.falsified[one.variable()] == !one)
            {
                continue;
            }
            let mut unit = None;
            for &literal in literals {
                if self.falsified[literal.variable()] == literal {
                    continue;
                } else if trail.value(literal) < 0 {
                    self.see(literal);
                    self.hints.push(self.units[literal.variable()]);
                } else {
                    unit = Some(literal);
                }
            }
            self.hints.push(id);
            match unit {
                Some(unit) => self.see(!unit),
                None => break,
            }
        }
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

    #[inline]
    fn see(&mut self, literal: Lit) {
        if self.falsified[literal.variable()] == Lit::NONE {
            self.falsified[literal.variable()] = literal;
            self.seen.push(literal);
        }
    }

    fn finish(&mut self, lemma: &[Lit]) -> ClauseId {
        for literal in self.seen.drain(..) {
            self.falsified[literal.variable()] = Lit::NONE;
        }
        self.derivation.push(lemma, Grounds::Hints(&self.hints))
    }
}
