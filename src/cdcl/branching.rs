//! Chooses the next decision: a variable by the order of the [`Mode`], and a value by its phases.
//!
//! A variable's *saved phase* is the value that it last had. The stable mode prefers its *target
//! phase*, which it had in the longest trail without a conflict since the last rephasing.

use super::Lit;
use super::formula::Formula;
use super::restarts::Mode;
use super::trail::Trail;
use super::tuning::ACTIVITY_DECAY;
use super::vmtf::Vmtf;
use super::vsids::Vsids;

/// The values of the longest trail without a conflict, laid over those of shorter ones.
#[derive(Default)]
pub(super) struct Longest {
    pub phases: Vec<bool>,
    pub length: usize,
}

impl Longest {
    fn offer(&mut self, literals: &[Lit]) {
        if literals.len() > self.length {
            self.length = literals.len();
            for literal in literals {
                self.phases[literal.variable()] = literal.is_positive();
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Branching {
    pub mode: Mode,
    queue: Vmtf,
    heap: Vsids,
    pub saved: Vec<bool>,
    pub target: Longest,
    /// Like the target, but it is kept until it is rephased to.
    pub best: Longest,
    bumped: Vec<(u64, u32)>,
}

impl Branching {
    pub fn grow(&mut self, variables: usize) {
        let before = self.saved.len();
        self.queue.grow(variables);
        self.heap.grow(variables);
        for phases in [
            &mut self.saved,
            &mut self.target.phases,
            &mut self.best.phases,
        ] {
            phases.resize(variables, true);
        }
        (before..variables).for_each(|variable| self.reopen(variable));
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        (0..self.saved.len())
            .rev()
            .for_each(|variable| self.reopen(variable));
    }

    pub fn suggest(&mut self, literals: &[Lit]) {
        for phases in [
            &mut self.saved,
            &mut self.target.phases,
            &mut self.best.phases,
        ] {
            (literals.iter()).for_each(|own| phases[own.variable()] = own.is_positive());
        }
    }

    /// Takes note that `variable` is open again.
    #[inline]
    pub fn reopen(&mut self, variable: usize) {
        match self.mode {
            Mode::Focused => self.queue.reopen(variable),
            Mode::Stable => self.heap.reopen(variable),
        }
    }

    pub fn backtrack(&mut self, level: u32, trail: &mut Trail) {
        trail.backtrack_with(level, |literal| {
            self.saved[literal.variable()] = literal.is_positive();
            self.reopen(literal.variable());
        });
    }

    /// Takes note of a conflict at the last level of `trail`, and of the literals in it.
    pub fn note_conflict(&mut self, involved: &[Lit], trail: &Trail) {
        let variables = involved.iter().map(|literal| literal.variable());
        if self.mode == Mode::Stable {
            let consistent = &trail.literals[..trail.end_of(trail.level() - 1)];
            self.target.offer(consistent);
            self.best.offer(consistent);
            variables.for_each(|variable| self.heap.bump(variable));
            return self.heap.decay(ACTIVITY_DECAY);
        }
        // They keep their order among themselves.
        let stamped = variables.map(|variable| (self.queue.stamp(variable), variable as u32));
        self.bumped.extend(stamped);
        self.bumped.sort_unstable_by_key(|&(stamp, _)| stamp);
        for (_, variable) in self.bumped.drain(..) {
            self.queue.bump(variable as usize);
        }
    }

    #[inline]
    fn next_variable(&mut self, formula: &mut Formula) -> Option<usize> {
        let mut passed = 0;
        let is_open = |variable| {
            passed += 1;
            formula.is_open(variable)
        };
        let (next, work) = match self.mode {
            Mode::Focused => (self.queue.next(is_open), passed / 4),
            Mode::Stable => (self.heap.next(is_open), 2 * passed),
        };
        formula.work += work;
        next
    }

    /// `None` means that every variable has a value.
    #[inline]
    pub fn decision(&mut self, formula: &mut Formula) -> Option<Lit> {
        let variable = self.next_variable(formula)?;
        let phases = match self.mode {
            Mode::Focused => &self.saved,
            Mode::Stable => &self.target.phases,
        };
        Some(Lit::new(variable, phases[variable]))
    }

    /// Trail reuse: the level, of `least` or more, up to which a restart would decide the same
    /// variables again.
    pub fn reused_level(&mut self, least: u32, formula: &mut Formula) -> u32 {
        let (next, trail) = (self.next_variable(formula), &formula.trail);
        let comes_later = |&level: &u32| {
            let decided = trail.decision_after(level).variable();
            next.is_some_and(|next| match self.mode {
                Mode::Focused => self.queue.stamp(decided) < self.queue.stamp(next),
                Mode::Stable => self.heap.activity(decided) <= self.heap.activity(next),
            })
        };
        (least..trail.level())
            .find(comes_later)
            .unwrap_or(trail.level())
    }
}
