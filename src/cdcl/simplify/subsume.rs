//! Backward subsumption: a clause makes every clause that contains it needless. If one literal has
//! the other sign there, *self-subsuming resolution* takes that literal out.

use super::occurrences::{Occurrences, signature};
use crate::cdcl::Lit;
use crate::cdcl::arena::{ClauseRef, flag};
use crate::cdcl::formula::Formula;
use crate::cdcl::tuning::{MOST_OCCURRENCES, MOST_SUBSUMING_SIZE};
use crate::error::Result;

/// Tries the fresh clauses until the work comes to `end`. `is_marked` is all false before and after.
pub(super) fn subsume(
    occurrences: &mut Occurrences,
    is_marked: &mut [bool],
    formula: &mut Formula,
    end: u64,
) -> Result<()> {
    let (mut own, mut lemma) = (Vec::new(), Vec::new());
    while formula.work < end
        && !formula.is_refuted
        && let Some(clause) = occurrences.fresh.pop()
    {
        formula.spend(2)?;
        formula.arena.header_mut(clause).set(flag::SUBSUMING, true);
        formula.arena.literals(clause).clone_into(&mut own);
        formula.work += own.len() as u64 / 8;
        let count = |one: Lit| occurrences.of(one).len() + occurrences.of(!one).len();
        let rarest = own.iter().copied().min_by_key(|&literal| count(literal));
        let Some(rarest) = rarest.filter(|&rarest| {
            count(rarest) <= MOST_OCCURRENCES
                && own.len() <= MOST_SUBSUMING_SIZE
                && !formula.arena.is_garbage(clause)
        }) else {
            continue;
        };
        formula.work += count(rarest) as u64 / 8;
        own.iter()
            .for_each(|literal| is_marked[literal.index()] = true);
        let variables = signature(&own);
        for literal in [rarest, !rarest] {
            for place in 0..occurrences.of(literal).len() {
                let other = occurrences.of(literal)[place];
                if variables & !other.variables != 0 || other.clause == clause {
                    continue;
                }
                formula.spend(1 + formula.arena.literals(other.clause).len() / 8)?;
                let Some(clash) = compare(own.len(), is_marked, other.clause, formula) else {
                    continue;
                };
                if clash != Lit::NONE {
                    lemma.clear();
                    let kept = formula.arena.literals(other.clause).iter();
                    lemma.extend(kept.filter(|&&one| one != clash));
                    let chain = [clause, other.clause];
                    if let Some(shorter) = formula.derive_unwatched(&mut lemma, &chain, clause) {
                        occurrences.connect(shorter, &formula.arena);
                    }
                }
                formula.discard(other.clause);
                formula.counts.subsumed += 1;
            }
        }
        own.iter()
            .for_each(|literal| is_marked[literal.index()] = false);
    }
    Ok(())
}

/// If `other` has all the `size` marked literals, `NONE`. If it has the negation of one of them
/// instead, that negation.
fn compare(size: usize, is_marked: &[bool], other: ClauseRef, formula: &Formula) -> Option<Lit> {
    let literals = formula.arena.literals(other);
    if literals.len() < size || formula.arena.is_garbage(other) {
        return None;
    }
    let (mut shared, mut clash) = (0, Lit::NONE);
    for &literal in literals {
        if is_marked[(!literal).index()] {
            if std::mem::replace(&mut clash, literal) != Lit::NONE {
                return None;
            }
            shared += 1;
        }
        shared += usize::from(is_marked[literal.index()]);
    }
    (shared == size).then_some(clash)
}
