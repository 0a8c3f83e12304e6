//! Plain clauses, as a theory of the search.

use super::Lit;
use super::analysis::Analysis;
use super::arena::ClauseRef;
use super::branching::Branching;
use super::derivation::ClauseId;
use super::formula::{Formula, Status};
use super::reduce::{Tiers, reduce};
use super::rephase::Rephaser;
use super::restarts::{Average, Mode};
use super::search::{Period, Theory};
use super::simplify::Simplifier;
use super::tuning::{REASON_SIDE_DECISIONS, SLOW_WINDOW, Tuning, growth, simplifying_scale};
use crate::control::Control;
use crate::error::Result;

pub(super) struct Boolean<'a> {
    pub formula: Formula<'a>,
    tuning: &'a Tuning,
    analysis: Analysis,
    pub branching: Branching,
    rephaser: Rephaser,
    pub simplifier: Simplifier,
    rephasings: Period,
    probings: Period,
    eliminations: Period,
    /// The decisions for each conflict, and their number at the last one.
    decision_rate: Average,
    decided_before: u64,
    /// The conflicts for which reasons are not bumped, and how many that will be next time.
    reason_delay: (u64, u64),
    /// In a proof, the lemma that the last assumptions to be blamed cannot all be true.
    pub core_lemma: ClauseId,
}

impl<'a> Boolean<'a> {
    pub fn new(control: &'a Control, tuning: &'a Tuning) -> Self {
        Boolean {
            formula: Formula::new(control),
            tuning,
            analysis: Analysis::default(),
            branching: Branching::default(),
            rephaser: Rephaser::new(control.random()),
            simplifier: Simplifier::default(),
            rephasings: Period::after(tuning.rephase_interval(1)),
            probings: Period::after(tuning.first_probe),
            eliminations: Period::after(tuning.first_elimination),
            decision_rate: Average::default(),
            decided_before: 0,
            reason_delay: (0, 0),
            core_lemma: 0,
        }
    }

    /// Makes room for the variables that the formula has gained.
    pub fn adopt_variables(&mut self) {
        self.analysis.grow(self.formula.variables());
        self.branching.grow(self.formula.variables());
    }

    /// Keeps the variables of `literals` from being eliminated, and brings back those that are.
    pub fn freeze(&mut self, literals: &[Lit]) {
        self.backtrack(0);
        let status = &self.formula.status;
        if (literals.iter()).any(|literal| status[literal.variable()] == Status::Eliminated) {
            self.simplifier.restore(literals, &mut self.formula);
            self.branching.set_mode(self.branching.mode);
        }
        for literal in literals {
            self.formula.status[literal.variable()] = Status::Frozen;
        }
    }

    fn backtrack(&mut self, level: u32) {
        self.branching.backtrack(level, &mut self.formula.trail);
    }

    fn learn(&mut self, conflict: ClauseRef, tiers: &mut Tiers) -> u32 {
        self.formula.counts.conflicts += 1;
        if self.formula.trail.level() == 0 {
            self.formula.refute(conflict);
            return 0;
        }
        let lbd = self.analysis.learn(conflict, &mut self.formula, tiers);
        let id = self.formula.prove_by_trail(&self.analysis.clause, conflict);
        self.involve_reasons();
        let trail = &self.formula.trail;
        self.branching.note_conflict(&self.analysis.involved, trail);
        let second = self.analysis.clause.get(1).copied();
        self.backtrack(second.map_or(0, |literal| trail.of(literal).level));
        let (clause, capped) = (&self.analysis.clause, lbd.min(u8::MAX.into()) as u8);
        if let Some(reason) = self.formula.add(clause, Some(capped), id) {
            let other = second.filter(|_| clause.len() == 2).unwrap_or(Lit::NONE);
            self.formula.trail.assign(clause[0], reason, other);
        }
        lbd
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

    fn rephase(&mut self, searched: u64) -> Result<()> {
        let count = self.rephasings.count;
        (self.rephasings).advance(self.formula.counts.conflicts, |count| {
            self.tuning.rephase_interval(count)
        });
        (self.rephaser).rephase(&mut self.branching, &mut self.formula, searched, count)
    }

    fn probe(&mut self, searched: u64, tiers: &Tiers) -> Result<()> {
        (self.simplifier).probe(
            &mut self.formula,
            &mut self.analysis,
            tiers.limits(),
            searched,
        )?;
        let scale = simplifying_scale(&self.formula);
        (self.probings).advance(self.formula.counts.conflicts, |count| {
            scale * self.tuning.probe_interval * growth(count, 1) / 100
        });
        Ok(())
    }

    fn eliminate(&mut self, searched: u64) -> Result<()> {
        self.simplifier.eliminate(&mut self.formula, searched)?;
        self.adopt_variables();
        let scale = simplifying_scale(&self.formula);
        (self.eliminations).advance(self.formula.counts.conflicts, |count| {
            scale * self.tuning.eliminate_interval * growth(count, 2) / 100
        });
        Ok(())
    }
}

impl Theory for Boolean<'_> {
    type Literal = Lit;

    fn is_refuted(&self) -> bool {
        self.formula.is_refuted
    }

    fn level(&self) -> u32 {
        self.formula.trail.level()
    }

    fn work(&self) -> u64 {
        self.formula.work
    }

    #[inline]
    fn propagate(&mut self, tiers: &mut Tiers) -> Result<Option<u32>> {
        let Some(conflict) = self.formula.propagate() else {
            return Ok(None);
        };
        let lbd = self.learn(conflict, tiers);
        self.formula.spend(1).map(|()| Some(lbd))
    }

    fn assume(&mut self, literal: Lit) -> Result<bool> {
        match self.formula.trail.value(literal) {
            0 => self.formula.trail.decide(literal),
            1 => self.formula.trail.open_level(),
            _ => return Ok(false),
        }
        self.formula.spend(1).map(|()| true)
    }

    fn blame(&mut self, literal: Lit) -> Vec<u32> {
        self.analysis.blame_decisions(&[literal], &self.formula);
        self.core_lemma = self.formula.prove_implied(!literal, &self.analysis.clause);
        let level = |&own: &Lit| self.formula.trail.of(own).level;
        self.analysis.clause.iter().map(level).collect()
    }

    #[inline]
    fn decide(&mut self) -> Result<bool> {
        let Some(literal) = self.branching.decision(&mut self.formula) else {
            return Ok(false);
        };
        self.formula.counts.decisions += 1;
        self.formula.trail.decide(literal);
        self.formula.spend(1).map(|()| true)
    }

    fn restart(&mut self, level: u32) {
        self.formula.counts.restarts += 1;
        let reused = self.branching.reused_level(level, &mut self.formula);
        self.backtrack(reused);
    }

    fn reduce(&mut self, tiers: &Tiers, reductions: u64) -> Result<()> {
        self.backtrack(0);
        reduce(&mut self.formula, tiers, reductions)
    }

    fn set_mode(&mut self, mode: Mode) -> Result<()> {
        self.backtrack(0);
        self.branching.set_mode(mode);
        self.formula.spend(self.formula.variables())
    }

    #[inline]
    fn inprocess(&mut self, searched: u64, tiers: &Tiers) -> Result<bool> {
        let is_due = |period: &Period| self.formula.counts.conflicts >= period.due;
        let rephases = self.branching.mode == Mode::Stable && is_due(&self.rephasings);
        let (probes, eliminates) = (is_due(&self.probings), is_due(&self.eliminations));
        if !(rephases || probes || eliminates) {
            return Ok(false);
        }
        self.backtrack(0);
        match (rephases, probes) {
            (true, _) => self.rephase(searched),
            (_, true) => self.probe(searched, tiers),
            _ => self.eliminate(searched),
        }
        .map(|()| true)
    }
}
