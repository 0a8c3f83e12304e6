//! Inprocessing: simplifies the formula at its root, for a share of the search's work.

mod congruence;
mod definitions;
mod eliminate;
mod extension;
mod factor;
mod failed_literals;
mod occurrences;
mod substitute;
mod subsume;
mod vivify;

use super::Lit;
use super::analysis::Analysis;
use super::formula::Formula;
use super::tuning::{
    ELIMINATING_PERCENT, LEAST_SEARCHED, MOST_ADDED_CLAUSES, PROBING_PERCENT, VIVIFYING_PERCENT,
    congruence_pause,
};
use crate::error::Result;
use extension::Extension;
use factor::Factoring;
use occurrences::Occurrences;

#[derive(Default)]
pub(super) struct Simplifier {
    extension: Extension,
    factoring: Factoring,
    /// The work of the search before which congruent gates are not looked for again.
    congruence_due: u64,
    /// The literal with which probing goes on.
    next_probe: usize,
    /// How many more clauses an elimination may add than it removes.
    added_clauses: usize,
    /// The work of the search when each was last done.
    probed_at: u64,
    eliminated_at: u64,
}

impl Simplifier {
    /// Finds what propagation alone can show. `tiers` has the greatest LBD of the first two tiers.
    pub fn probe(
        &mut self,
        formula: &mut Formula,
        analysis: &mut Analysis,
        tiers: [u8; 2],
        searched: u64,
    ) -> Result<()> {
        let since = searched - std::mem::replace(&mut self.probed_at, searched);
        let since = since.max(LEAST_SEARCHED);
        substitute::substitute(formula, &mut self.extension)?;
        if searched >= self.congruence_due && !formula.is_refuted {
            let before = formula.work;
            let merged = congruence::close(formula)?;
            formula.counts.congruent += merged;
            self.congruence_due = searched + congruence_pause(merged > 0) * (formula.work - before);
            substitute::substitute(formula, &mut self.extension)?;
        }
        failed_literals::probe(
            formula,
            analysis,
            &mut self.next_probe,
            since * PROBING_PERCENT / 100,
        )?;
        vivify::vivify(formula, analysis, tiers, since * VIVIFYING_PERCENT / 100)?;
        substitute::substitute(formula, &mut self.extension)
    }

    pub fn eliminate(&mut self, formula: &mut Formula, searched: u64) -> Result<()> {
        let since = searched - std::mem::replace(&mut self.eliminated_at, searched);
        let work = since.max(LEAST_SEARCHED) * ELIMINATING_PERCENT / 100;
        formula.collect()?;
        if formula.is_refuted {
            return Ok(());
        }
        formula.watches.detach_all();
        let (mut occurrences, added) = (Occurrences::new(formula)?, self.added_clauses);
        if formula.may_add_variables() {
            formula.counts.added += self.factoring.run(&mut occurrences, formula, added, work)?;
        }
        let is_complete =
            eliminate::eliminate(occurrences, formula, &mut self.extension, added, work)?;
        formula.collect_unwatched()?;
        if is_complete && self.added_clauses < MOST_ADDED_CLAUSES {
            self.added_clauses = (2 * self.added_clauses).max(1);
            formula.is_touched.fill(true);
        }
        Ok(())
    }

    /// Gives the eliminated variables their values in `solution`. Returns the work.
    pub fn extend(&self, solution: &mut [bool]) -> usize {
        self.extension.extend(solution)
    }

    /// Brings back the eliminated variables among `literals`.
    pub fn restore(&mut self, literals: &[Lit], formula: &mut Formula) {
        self.extension.restore(literals, formula);
    }
}
