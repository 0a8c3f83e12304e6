//! The search, and the calls by which clauses are added and questions are asked.

use super::analysis::Analysis;
use super::arena::ClauseRef;
use super::branching::Branching;
use super::formula::{Formula, Status};
use super::reduce::{Tiers, reduce};
use super::rephase::Rephaser;
use super::restarts::{Average, Mode, Restarts};
use super::simplify::Simplifier;
use super::tuning::{REASON_SIDE_DECISIONS, SLOW_WINDOW, Tuning, growth, simplifying_scale};
use super::variables::Variables;
use super::{ClauseId, Derivation, Grounds, Lit};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::Lists;

/// How a question with a budget has ended.
#[derive(Debug)]
pub(crate) enum Verdict {
    /// With the value of each variable.
    Solved(Vec<bool>),
    Refuted,
    /// The budget has run out. The next question goes on with all that has been learnt.
    Paused,
}

/// A task that recurs.
#[derive(Default)]
struct Period {
    /// The number of conflicts at which it is due, and how often it has been done.
    due: u64,
    count: u64,
}

impl Period {
    fn after(due: u64) -> Self {
        Period { due, count: 0 }
    }

    /// Takes note that it is done. `interval` is given how often it has been.
    fn advance(&mut self, conflicts: u64, interval: impl FnOnce(u64) -> u64) {
        self.count += 1;
        self.due = conflicts + interval(self.count).max(1);
    }
}

/// After an error the solver must not be used again.
pub(crate) struct Solver<'a> {
    formula: Formula<'a>,
    tuning: &'a Tuning,
    analysis: Analysis,
    branching: Branching,
    restarts: Restarts,
    rephaser: Rephaser,
    simplifier: Simplifier,
    mode: Mode,
    /// One for each mode.
    tiers: [Tiers; 2],
    reductions: Period,
    rephasings: Period,
    probings: Period,
    eliminations: Period,
    focused_turns: Period,
    /// The work of the search when the mode began, and the work that the mode before it took.
    mode_start: u64,
    last_mode_work: u64,
    /// The work that was not the search's.
    other_work: u64,
    variables: Variables,
    /// The decisions for each conflict, and their number at the last one.
    decision_rate: Average,
    decided_before: u64,
    /// The conflicts for which reasons are not bumped, and how many that will be next time.
    reason_delay: (u64, u64),
    has_searched: bool,
    given: ClauseId,
    /// The clauses that have been added since the last search. They may name eliminated variables,
    /// which are restored all at once.
    waiting: Lists<Lit>,
    waiting_ids: Vec<ClauseId>,
    clause: Vec<Lit>,
    core: Vec<i32>,
}

impl<'a> Solver<'a> {
    pub fn new(control: &'a Control, tuning: &'a Tuning) -> Self {
        Solver {
            formula: Formula::new(control),
            tuning,
            analysis: Analysis::default(),
            branching: Branching::default(),
            restarts: Restarts::default(),
            rephaser: Rephaser::new(control.random()),
            simplifier: Simplifier::default(),
            mode: Mode::Focused,
            tiers: Default::default(),
            reductions: Period::after(tuning.reduce_interval(1)),
            rephasings: Period::after(tuning.rephase_interval(1)),
            probings: Period::after(tuning.first_probe),
            eliminations: Period::after(tuning.first_elimination),
            focused_turns: Period::after(tuning.mode_interval(1)),
            mode_start: 0,
            last_mode_work: 0,
            other_work: 0,
            variables: Variables::default(),
            decision_rate: Average::default(),
            decided_before: 0,
            reason_delay: (0, 0),
            has_searched: false,
            given: 0,
            waiting: Lists::default(),
            waiting_ids: Vec::new(),
            clause: Vec::new(),

            core: Vec::new(),
        }
    }

    /// Records all that is derived. It must be called before there is any variable.
    pub fn record_in(&mut self, derivation: Derivation) {
        self.formula.record_in(derivation);
    }

    /// Makes sure that the caller has so many variables.
    pub fn grow(&mut self, variables: usize) {
        let total = self.variables.grow(variables, self.formula.variables());
        if total > self.formula.variables() {
            self.formula.grow(total);
            self.adopt_variables();
        }
    }

    fn adopt_variables(&mut self) {
        self.analysis.grow(self.formula.variables());
        self.branching.grow(self.formula.variables());
    }

    /// Turns literals as in DIMACS into the solver's own.
    fn import(&mut self, literals: &[i32], own: &mut Vec<Lit>) {
        let highest = literals.iter().map(|literal| literal.unsigned_abs()).max();
        self.grow(highest.unwrap_or(0) as usize);
        own.clear();
        own.extend(literals.iter().map(|&one| self.variables.import(one)));
    }

    /// Keeps the variables of `literals` from being eliminated, and brings back those that are.
    fn freeze(&mut self, literals: &[Lit]) {
        self.backtrack(0);
        let status = &self.formula.status;
        if (literals.iter()).any(|literal| status[literal.variable()] == Status::Eliminated) {
            self.simplifier.restore(literals, &mut self.formula);
            self.branching.set_mode(self.mode);
        }
        for literal in literals {
            self.formula.status[literal.variable()] = Status::Frozen;
        }
    }

    /// Adds the next of the given clauses.
    pub fn add_given(&mut self, clause: &[i32]) {
        self.given = self.given.wrapping_add(1);
        self.add_with(clause, None);
    }

    /// Adds a clause that is none of the given ones. A derivation keeps its `reason`.
    pub fn add_premise(&mut self, clause: &[i32], reason: &[u32]) {
        self.add_with(clause, Some(reason));
    }

    fn add_with(&mut self, literals: &[i32], reason: Option<&[u32]>) {
        let mut clause = std::mem::take(&mut self.clause);
        self.import(literals, &mut clause);

        let id = match self.formula.proof.as_mut().zip(reason) {
            Some((proof, reason)) => proof.derivation.push(&clause, Grounds::Premise(reason)),
            None => self.given,
        };
        if self.has_searched {
            self.waiting.push(clause.iter().copied());
            self.waiting_ids.push(id);
        } else if !self.formula.arena.is_full() {
            self.formula.add_given(&mut clause, id);
        }
        self.clause = clause;
    }

    /// Goes back to the root, and takes in the waiting clauses and the variables of `assumed`.
    fn prepare(&mut self, assumed: &[Lit]) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        self.freeze(&[waiting.entries(), assumed].concat());
        for (clause, id) in waiting.iter().zip(std::mem::take(&mut self.waiting_ids)) {
            self.formula.spend(2 + clause.len() / 4)?;
            clause.clone_into(&mut self.clause);
            self.formula.add_given(&mut self.clause, id);
        }
        match self.formula.arena.is_full() {
            true => Err(Stop::GaveUp.into()),
            false => Ok(()),
        }
    }

    /// Ends the record, if there is one.
    pub fn take_derivation(&mut self) -> Option<Derivation> {
        let mut derivation = self.formula.proof.take()?.derivation;
        let name = |variable| Some(self.variables.outer(variable)? as u32);
        derivation.names = (0..self.formula.variables()).map(name).collect();
        Some(derivation)
    }

    /// Assumptions that cannot all be true, after [`Verdict::Refuted`].
    pub fn failed(&self) -> &[i32] {
        &self.core
    }

    /// Looks for a solution in which the `assumptions` are true, and takes its conflicts off
    /// `budget`.
    pub fn search(&mut self, assumptions: &[i32], budget: &mut u64) -> Result<Verdict> {
        let mut assumed = Vec::new();
        self.import(assumptions, &mut assumed);
        self.prepare(&assumed)?;
        self.has_searched = true;
        self.core.clear();
        while !self.formula.is_refuted {
            if let Some(conflict) = self.formula.propagate() {
                self.learn(conflict);
                *budget = budget.saturating_sub(1);
            } else if *budget == 0 {
                return Ok(Verdict::Paused);
            } else if self.maintain(assumed.len() as u32)? {
                continue;
            } else if let Some(&literal) = assumed.get(self.formula.trail.level() as usize) {
                match self.formula.trail.value(literal) {
                    0 => self.formula.trail.decide(literal),
                    1 => self.formula.trail.open_level(),
                    _ => {
                        self.analysis.blame_decisions(&[literal], &self.formula);
                        let level = |&own: &Lit| self.formula.trail.of(own).level;
                        // A level is decided by the assumption of its number.
                        let levels = self.analysis.clause.iter().map(level);
                        let places = levels
                            .map(|own| own - 1)
                            .chain([self.formula.trail.level()]);
                        self.core
                            .extend(places.map(|place| assumptions[place as usize]));
                        break;
                    }
                }
            } else if let Some(literal) = self.branching.decision(&mut self.formula) {
                self.formula.counts.decisions += 1;
                self.formula.trail.decide(literal);
            } else {
                return self.solution().map(Verdict::Solved);
            }
            self.formula.spend(1)?;
        }
        Ok(Verdict::Refuted)
    }

    fn solution(&mut self) -> Result<Vec<bool>> {
        let values = self.formula.trail.values.iter().step_by(2);
        let mut values = Vec::from_iter(values.map(|&value| value > 0));
        let work = self.simplifier.extend(&mut values);
        self.formula.spend(work + values.len() / 8)?;
        Ok(self.variables.select(&values))
    }

    fn backtrack(&mut self, level: u32) {
        self.branching.backtrack(level, &mut self.formula.trail);
    }

    fn learn(&mut self, conflict: ClauseRef) {
        self.formula.counts.conflicts += 1;
        if self.formula.trail.level() == 0 {
            return self.formula.refute(conflict);
        }
        let tiers = &mut self.tiers[self.mode as usize];
        let lbd = self.analysis.learn(conflict, &mut self.formula, tiers);
        let id = self.formula.prove_by_trail(&self.analysis.clause, conflict);
        self.restarts.note_conflict(self.mode, lbd);
        self.involve_reasons();
        let trail = &self.formula.trail;
        self.branching.note_conflict(&self.analysis.involved, trail);
        let second = self.analysis.clause.get(1).copied();
        self.backtrack(second.map_or(0, |literal| trail.of(literal).level));
        let (clause, lbd) = (&self.analysis.clause, lbd.min(u8::MAX.into()) as u8);
        if let Some(reason) = self.formula.add(clause, Some(lbd), id) {
            let other = second.filter(|_| clause.len() == 2).unwrap_or(Lit::NONE);
            self.formula.trail.assign(clause[0], reason, other);
        }
    }

    /// Where conflicts come after few decisions, the reasons of the learnt clause are bumped too.
    /// That is tried ever more seldom while they prove too many.
    fn involve_reasons(&mut self) {
        let decided = self.formula.counts.decisions
            - std::mem::replace(&mut self.decided_before, self.formula.counts.decisions);
        self.decision_rate.add(decided as f64, SLOW_WINDOW);
        let (left, delay) = &mut self.reason_delay;
        if *left > 0 {
            *left -= 1;
        } else if self.decision_rate.value < REASON_SIDE_DECISIONS {
            *delay = match self.analysis.involve_reasons(&self.formula) {
                true => *delay / 2,
                false => *delay + 1,
            };
            *left = *delay;
        }
    }

    fn search_work(&self) -> u64 {
        self.formula.work - self.other_work
    }

    /// Does a task that is due between decisions, and returns whether there was one.
    #[inline]
    fn maintain(&mut self, assumptions: u32) -> Result<bool> {
        let is_due = |period: &Period| self.formula.counts.conflicts >= period.due;
        let is_turn_over = match self.mode {
            Mode::Focused => is_due(&self.focused_turns),
            Mode::Stable => self.search_work() - self.mode_start >= self.last_mode_work,
        };
        let task = if is_due(&self.reductions) {
            Self::reduce
        } else if is_turn_over {
            Self::switch_mode
        } else if self.mode == Mode::Stable && is_due(&self.rephasings) {
            Self::rephase
        } else if is_due(&self.probings) {
            Self::probe
        } else if is_due(&self.eliminations) {
            Self::eliminate
        } else {
            if self.restarts.is_due(self.mode) {
                self.restarts.note_restart(self.mode, self.tuning);
                self.formula.counts.restarts += 1;
                let level = self.branching.reused_level(assumptions, &mut self.formula);
                self.backtrack(level);
            }
            return Ok(false);
        };
        self.backtrack(0);
        let before = self.formula.work;
        task(self)?;
        self.other_work += self.formula.work - before;
        Ok(true)
    }

    fn reduce(&mut self) -> Result<()> {
        (self.reductions).advance(self.formula.counts.conflicts, |count| {
            self.tuning.reduce_interval(count)
        });
        let tiers = &self.tiers[self.mode as usize];
        reduce(&mut self.formula, tiers, self.reductions.count)
    }

    /// The stable mode gets as much work as the focused mode has just had.
    fn switch_mode(&mut self) -> Result<()> {
        self.last_mode_work = self.search_work() - self.mode_start;
        self.mode_start = self.search_work();
        self.mode = match self.mode {
            Mode::Focused => Mode::Stable,
            Mode::Stable => {
                (self.focused_turns).advance(self.formula.counts.conflicts, |count| {
                    self.tuning.mode_interval(count)
                });
                Mode::Focused
            }
        };
        self.branching.set_mode(self.mode);
        self.restarts.begin_mode(self.mode, self.tuning);
        self.formula.spend(self.formula.variables())
    }

    fn rephase(&mut self) -> Result<()> {
        let (searched, count) = (self.search_work(), self.rephasings.count);
        (self.rephasings).advance(self.formula.counts.conflicts, |count| {
            self.tuning.rephase_interval(count)
        });
        (self.rephaser).rephase(&mut self.branching, &mut self.formula, searched, count)
    }

    fn probe(&mut self) -> Result<()> {
        let (searched, tiers) = (self.search_work(), self.tiers[0].limits());
        (self.simplifier).probe(&mut self.formula, &mut self.analysis, tiers, searched)?;
        let scale = simplifying_scale(&self.formula);
        (self.probings).advance(self.formula.counts.conflicts, |count| {
            scale * self.tuning.probe_interval * growth(count, 1) / 100
        });
        Ok(())
    }

    fn eliminate(&mut self) -> Result<()> {
        let searched = self.search_work();
        self.simplifier.eliminate(&mut self.formula, searched)?;
        self.adopt_variables();
        let scale = simplifying_scale(&self.formula);
        (self.eliminations).advance(self.formula.counts.conflicts, |count| {
            scale * self.tuning.eliminate_interval * growth(count, 2) / 100
        });
        Ok(())
    }
}
