//! Conflict analysis: resolves a conflict with the reasons of its level until one literal of that
//! level is left, the first *unique implication point*.

use super::Lit;
use super::arena::{ClauseRef, Header, flag};
use super::formula::Formula;
use super::minimise::Minimiser;
use super::reduce::Tiers;
use super::trail::Trail;
use super::tuning::REASON_SIDE_FACTOR;

#[derive(Default)]
pub(super) struct Analysis {
    is_seen: Vec<bool>,
    /// A literal of each variable that had a part in the conflict.
    pub involved: Vec<Lit>,
    /// The learnt clause. Its first literal is of the conflict's level, and its second of the next
    /// highest.
    pub clause: Vec<Lit>,
    minimiser: Minimiser,
    /// For each level, the number of the last count of levels that met it.
    level_stamps: Vec<u64>,
    stamp: u64,
}

impl Analysis {
    pub fn grow(&mut self, variables: usize) {
        self.is_seen.resize(variables, false);
        self.minimiser.grow(variables);
    }

    fn forget(&mut self) {
        for literal in self.involved.drain(..) {
            self.is_seen[literal.variable()] = false;
        }
    }

    /// Returns the level of a variable that is new to this analysis, and else 0.
    #[inline]
    fn see(&mut self, literal: Lit, trail: &Trail) -> u32 {
        if self.is_seen[literal.variable()] {
            return 0;
        }
        let level = trail.of(literal).level;
        if level > 0 {
            self.is_seen[literal.variable()] = true;
            self.involved.push(literal);
        }
        level
    }

    /// Derives [`Self::clause`] from a conflict above the root, and returns its LBD.
    pub fn learn(&mut self, conflict: ClauseRef, formula: &mut Formula, tiers: &mut Tiers) -> u32 {
        self.forget();
        self.clause.clear();
        self.clause.push(Lit::NONE);
        let Formula { trail, arena, .. } = formula;
        let (level, mut position) = (trail.level(), trail.literals.len());
        if self.level_stamps.len() <= level as usize {
            self.level_stamps.resize(level as usize + 1, 0);
        }
        let (mut open, mut reason, mut other) = (0, conflict, [Lit::NONE]);
        self.clause[0] = loop {
            let literals = match other {
                [Lit::NONE] => {
                    let (header, literals) = arena.clause_mut(reason);
                    self.note_use(header, literals, trail, tiers);
                    formula.work += 1;
                    &*literals
                }
                _ => &other,
            };
            for &literal in literals {
                match self.see(literal, trail) {
                    0 => {}
                    own if own == level => open += 1,
                    _ => self.clause.push(literal),
                }
            }
            let is_seen = |literal: &Lit| self.is_seen[literal.variable()];
            position = (trail.literals[..position].iter().rposition(is_seen))
                .expect("a conflict has a literal of its level");
            let latest = trail.literals[position];
            open -= 1;
            if open == 0 {
                break !latest;
            }
            (reason, other) = (trail.of(latest).reason, [trail.of(latest).other]);
        };
        formula.work += self.involved.len() as u64 / 2;
        self.minimiser.minimise(&mut self.clause, formula)
    }

    /// Keeps a learnt clause alive, and lowers its LBD if it spans fewer levels now.
    #[inline]
    fn note_use(&mut self, header: &mut Header, clause: &[Lit], trail: &Trail, tiers: &mut Tiers) {
        if !header.is(flag::LEARNT) {
            return;
        }
        header.set_life(Header::FULL_LIFE);
        if header.lbd > 1 {
            self.stamp += 1;
            let mut levels = 0;
            for &literal in clause {
                let stamp = &mut self.level_stamps[trail.of(literal).level as usize];
                levels += u32::from(std::mem::replace(stamp, self.stamp) != self.stamp);
            }
            header.lbd = (levels - 1).min(header.lbd.into()) as u8;
        }
        tiers.note_use(header.lbd);
    }

    /// Adds the reasons of the learnt clause to what is [involved](Self::involved), unless they
    /// are too many. Returns whether it did.
    pub fn involve_reasons(&mut self, formula: &Formula) -> bool {
        let (trail, before) = (&formula.trail, self.involved.len());
        for place in 0..self.clause.len() {
            let literal = self.clause[place];
            if trail.of(literal).reason == ClauseRef::NONE {
                continue;
            }
            for &antecedent in trail.antecedents(literal, &formula.arena) {
                self.see(antecedent, trail);
            }
            if self.involved.len() > REASON_SIDE_FACTOR * before {
                for literal in self.involved.drain(before..) {
                    self.is_seen[literal.variable()] = false;
                }
                return false;
            }
        }
        true
    }

    /// Makes [`Self::clause`] the negations of the decisions that have falsified `literals`.
    pub fn blame_decisions(&mut self, literals: &[Lit], formula: &Formula) {
        self.forget();
        self.clause.clear();
        let trail = &formula.trail;
        for &literal in literals.iter().filter(|&&one| trail.value(one) < 0) {
            self.see(literal, trail);
        }
        let mut next = 0;
        while let Some(&literal) = self.involved.get(next) {
            next += 1;
            if trail.of(literal).reason == ClauseRef::NONE {
                self.clause.push(literal);
                continue;
            }
            for &antecedent in trail.antecedents(literal, &formula.arena) {
                self.see(antecedent, trail);
            }
        }
    }
}
