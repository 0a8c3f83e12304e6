//! Failed literal probing: a literal that propagates to a conflict is false.

use crate::cdcl::Lit;
use crate::cdcl::analysis::Analysis;
use crate::cdcl::formula::Formula;
use crate::cdcl::reduce::Tiers;
use crate::error::Result;

/// Probes the literals in turn from `next`, for so much `work` or once round.
pub(super) fn probe(
    formula: &mut Formula,
    analysis: &mut Analysis,
    next: &mut usize,
    work: u64,
) -> Result<()> {
    let (literals, end) = (2 * formula.variables(), formula.work + work);
    // What a probe implies without a conflict cannot fail either.
    let mut is_implied = vec![false; literals];
    let mut unused = Tiers::default();
    for _ in 0..literals {
        if !formula.propagate_root() || formula.work >= end {
            break;
        }
        formula.spend(1)?;
        *next = (*next + 1) % literals;
        let probe = Lit::from_index(*next);
        if is_implied[*next]
            || !formula.is_open(probe.variable())
            || formula.watches.implied_by(probe).next().is_none()
        {
            continue;
        }
        formula.trail.decide(probe);
        let Some(conflict) = formula.propagate() else {
            (formula.trail).backtrack_with(0, |literal| is_implied[literal.index()] = true);
            continue;
        };
        analysis.learn(conflict, formula, &mut unused);
        let id = formula.prove_by_trail(&analysis.clause, conflict);
        formula.trail.backtrack(0);
        formula.counts.failed += 1;
        formula.add(&analysis.clause, None, id);
    }
    Ok(())
}
