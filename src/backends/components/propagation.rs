//! Unit propagation with two watched literals, and clause learning at the first unique implication
//! point.
//!
//! A count must finish every branch that it has begun, so nothing jumps back. The latest learned
//! clause is instead tried again as each branch begins.

use super::tuning::{ACTIVITY_HALF_LIFE, FIRST_FORGETTING, FORGETTING_GROWTH, LASTING_LENGTH};
use super::{Literal, variable};

const NO_REASON: u32 = u32::MAX;

#[derive(Default)]
struct Clause {
    /// The first two are watched. There is none once it is forgotten.
    literals: Box<[Literal]>,
    was_used: bool,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another of its literals, whose truth spares a look at the clause.
    blocker: Literal,
}

pub(super) struct Propagator {
    /// By literal.
    values: Vec<Option<bool>>,
    watches: Vec<Vec<Watch>>,
    /// By variable.
    levels: Vec<u32>,
    reasons: Vec<u32>,
    is_seen: Vec<bool>,
    pub activities: Vec<u32>,
    trail: Vec<Literal>,
    propagated: usize,
    /// Where each level begins in the trail.
    starts: Vec<usize>,
    /// The model's, and then the learned ones.
    clauses: Vec<Clause>,
    originals: usize,
    forgotten: Vec<u32>,
    most_learned: usize,
    latest: Option<u32>,
    /// Literals that hold in every solution.
    units: Vec<Literal>,
    has_empty_clause: bool,
    pub conflicts: u64,
    /// The literals and watches that have been looked at.
    pub visits: u64,
}

impl Propagator {
    pub fn new(variables: usize) -> Self {
        Propagator {
            values: vec![None; 2 * variables],
            watches: vec![Vec::new(); 2 * variables],
            levels: vec![0; variables],
            reasons: vec![NO_REASON; variables],
            is_seen: vec![false; variables],
            activities: vec![0; variables],
            trail: Vec::new(),
            propagated: 0,
            starts: Vec::new(),
            clauses: Vec::new(),
            originals: 0,
            forgotten: Vec::new(),
            most_learned: FIRST_FORGETTING,
            latest: None,
            units: Vec::new(),
            has_empty_clause: false,
            conflicts: 0,
            visits: 0,
        }
    }

    /// Adds one of the model's clauses, before any branch.
    pub fn add_original(&mut self, literals: &[Literal]) {
        self.add(literals);
        self.originals = self.clauses.len();
    }

    fn add(&mut self, literals: &[Literal]) -> Option<u32> {
        let &[first, second, ..] = literals else {
            self.has_empty_clause |= literals.is_empty();
            self.units.extend(literals);
            return None;
        };
        let clause = self.forgotten.pop().unwrap_or_else(|| {
            self.clauses.push(Clause::default());
            self.clauses.len() as u32 - 1
        });
        self.clauses[clause as usize] = Clause {
            literals: literals.into(),
            was_used: true,
        };
        for (watched, blocker) in [(first, second), (second, first)] {
            self.watches[watched as usize].push(Watch { clause, blocker });
        }
        Some(clause)
    }

    #[inline(always)]
    pub fn value(&self, literal: Literal) -> Option<bool> {
        self.values[literal as usize]
    }

    #[inline(always)]
    pub fn is_open(&self, variable: u32) -> bool {
        self.value(2 * variable).is_none()
    }

    #[inline(always)]
    fn assign(&mut self, literal: Literal, reason: u32) {
        self.values[literal as usize] = Some(true);
        self.values[literal as usize ^ 1] = Some(false);
        self.levels[variable(literal)] = self.starts.len() as u32;
        self.reasons[variable(literal)] = reason;
        self.trail.push(literal);
    }

    /// Propagates the model's own units, which is never undone. Returns whether that met no conflict.
    pub fn settle_root(&mut self) -> bool {
        let is_consistent =
            !self.has_empty_clause && self.assign_units() && self.propagate().is_none();
        self.units.clear();
        is_consistent
    }

    fn assign_units(&mut self) -> bool {
        self.visits += self.units.len() as u64;
        for at in 0..self.units.len() {
            let unit = self.units[at];
            if self.value(unit).is_none() {
                self.assign(unit, NO_REASON);
                self.levels[variable(unit)] = 0;
            }
        }
        (self.units.iter()).all(|&unit| self.value(unit) == Some(true))
    }

    /// Opens a level in which the open literal `decision` is true. Returns whether that met no
    /// conflict. Either way, [`Self::retreat`] must follow.
    pub fn decide(&mut self, decision: Literal) -> bool {
        if self.clauses.len() - self.originals - self.forgotten.len() > self.most_learned {
            self.forget();
        }
        self.starts.push(self.trail.len());
        self.assign(decision, NO_REASON);
        if !self.assign_units() {
            return false;
        }
        let Some(conflict) = self.try_latest().or_else(|| self.propagate()) else {
            return true;
        };
        self.learn(conflict);
        false
    }

    /// Undoes the latest level.
    pub fn retreat(&mut self) {
        self.propagated = self.starts.pop().unwrap_or(0);
        for literal in self.trail.drain(self.propagated..) {
            self.values[literal as usize] = None;
            self.values[literal as usize ^ 1] = None;
        }
    }

    /// Returns the latest learned clause if it is false.
    fn try_latest(&mut self) -> Option<u32> {
        let latest = self.latest?;
        let literals = self.clauses[latest as usize].literals.iter().copied();
        let mut possible = literals.filter(|&literal| self.value(literal) != Some(false));
        match (possible.next(), possible.next()) {
            (None, _) => return Some(latest),
            (Some(only), None) if self.value(only).is_none() => self.assign(only, latest),
            _ => self.latest = None,
        }
        None
    }

    /// Returns a clause that is false, if it meets one.
    fn propagate(&mut self) -> Option<u32> {
        let mut conflict = None;
        while let (None, Some(&literal)) = (conflict, self.trail.get(self.propagated)) {
            self.propagated += 1;
            let falsified = literal ^ 1;
            let mut watches = std::mem::take(&mut self.watches[falsified as usize]);
            self.visits += 4 + watches.len() as u64;
            watches.retain_mut(|watch| {
                if conflict.is_some() || self.value(watch.blocker) == Some(true) {
                    return true;
                }
                self.visits += 3;
                let (literals, values) = (
                    &mut self.clauses[watch.clause as usize].literals,
                    &self.values,
                );
                let other = literals[0] ^ literals[1] ^ falsified;
                watch.blocker = other;
                if values[other as usize] == Some(true) {
                    return true;
                }
                if let Some(at) =
                    (2..literals.len()).find(|&at| values[literals[at] as usize] != Some(false))
                {
                    (literals[0], literals[1], literals[at]) = (other, literals[at], falsified);
                    self.watches[literals[1] as usize].push(*watch);
                    return false;
                }
                match self.value(other) {
                    None => self.assign(other, watch.clause),
                    _ => conflict = Some(watch.clause),
                }
                true
            });
            self.watches[falsified as usize] = watches;
        }
        conflict
    }

    fn learn(&mut self, conflict: u32) {
        self.conflicts += 1;
        if self.conflicts.is_multiple_of(ACTIVITY_HALF_LIFE) {
            self.activities.iter_mut().for_each(|own| *own /= 2);
        }
        let (level, mut trail) = (self.starts.len() as u32, self.trail.iter().rev());
        let (mut clause, mut learned, mut unresolved, mut met) =
            (conflict, Vec::new(), 0, Vec::new());
        // A clause that was false before this level has nothing to teach.
        let implication_point = loop {
            let reason = &mut self.clauses[clause as usize];
            reason.was_used = true;
            self.visits += 4 + 2 * reason.literals.len() as u64;
            for &literal in &reason.literals {
                let own = variable(literal);
                if self.levels[own] > 0 && !std::mem::replace(&mut self.is_seen[own], true) {
                    met.push(own);
                    self.activities[own] += 1;
                    match self.levels[own] == level {
                        true => unresolved += 1,
                        false => learned.push(literal),
                    }
                }
            }
            let next = trail.find(|&&literal| self.is_seen[variable(literal)]);
            match next.filter(|_| unresolved > 0) {
                Some(&literal) if unresolved > 1 => clause = self.reasons[variable(literal)],
                last => break last.copied(),
            }
            unresolved -= 1;
        };
        let is_implied = |literal: &Literal| {
            let reason = self.clauses.get(self.reasons[variable(*literal)] as usize);
            let is_known = |&other: &Literal| {
                self.is_seen[variable(other)] || self.levels[variable(other)] == 0
            };
            reason.is_some_and(|reason| reason.literals.iter().all(is_known))
        };
        learned.retain(|literal| !is_implied(literal));
        met.into_iter().for_each(|own| self.is_seen[own] = false);
        if let Some(literal) = implication_point {
            learned.push(literal ^ 1);
            learned.sort_by_key(|&own| std::cmp::Reverse(self.levels[variable(own)]));
            self.latest = self.add(&learned);
        }
    }

    /// Drops the long learned clauses that no conflict has needed since the last time.
    fn forget(&mut self) {
        for &literal in &self.trail {
            if let Some(reason) = self
                .clauses
                .get_mut(self.reasons[variable(literal)] as usize)
            {
                reason.was_used = true;
            }
        }
        for (number, clause) in (0..).zip(&mut self.clauses).skip(self.originals) {
            if !std::mem::take(&mut clause.was_used) && clause.literals.len() > LASTING_LENGTH {
                *clause = Clause::default();
                self.forgotten.push(number);
            }
        }
        for watches in &mut self.watches {
            watches.retain(|watch| !self.clauses[watch.clause as usize].literals.is_empty());
        }
        self.visits += (self.watches.len() + 4 * self.clauses.len()) as u64;
        let kept = self.clauses.len() - self.originals - self.forgotten.len();
        self.most_learned =
            (self.most_learned + self.most_learned / FORGETTING_GROWTH).max(kept + kept / 2);
        self.latest = None;
    }
}
