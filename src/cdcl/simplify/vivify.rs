//! Vivification: makes the literals of a clause false one by one, and propagates.
//!
//! If that ends in a conflict, or makes another of its literals true, the decisions that were
//! needed give a clause that may be shorter. Clauses are sorted so that one can reuse the decisions
//! of the one before.

use std::cmp::Reverse;

use crate::cdcl::Lit;
use crate::cdcl::analysis::Analysis;
use crate::cdcl::arena::{ClauseRef, Header, flag};
use crate::cdcl::formula::Formula;
use crate::cdcl::tuning::VIVIFYING_TENTHS;
use crate::error::Result;
use crate::model::Lists;

/// `tiers` has the greatest LBD of the first two tiers.
pub(super) fn vivify(
    formula: &mut Formula,
    analysis: &mut Analysis,
    [first, second]: [u8; 2],
    work: u64,
) -> Result<()> {
    let group_of = |header: &Header| match header.is(flag::LEARNT) {
        true => usize::from(header.lbd > first) + usize::from(header.lbd > second),
        false => 3,
    };
    // What one group leaves of its share goes to the next.
    let mut end = formula.work;
    for (group, tenths) in VIVIFYING_TENTHS.into_iter().enumerate() {
        formula.collect()?;
        if formula.is_refuted {
            break;
        }
        end = end.max(formula.work) + work * tenths / 10;
        let candidates = candidates(formula, end - formula.work, |header| {
            group_of(header) == group
        })?;
        for (clause, literals) in candidates.in_order() {
            if formula.work >= end || formula.is_refuted {
                break;
            }
            formula.spend(1 + literals.len() / 4)?;
            formula.arena.header_mut(clause).set(flag::VIVIFIED, true);
            vivify_clause(clause, literals, formula, analysis);
        }
        formula.trail.backtrack(0);
    }
    Ok(())
}

struct Candidates {
    clauses: Vec<ClauseRef>,
    /// Those of each clause, the most frequent first.
    literals: Lists<Lit>,
    /// Each literal's place in the order of frequency.
    ranks: Vec<u32>,
}

/// The long clauses of a group that have not had their turn, or all of it if none is left. They are
/// no more than `work` could be enough for.
fn candidates(
    formula: &mut Formula,
    work: u64,
    is_in_group: impl Fn(&Header) -> bool,
) -> Result<Candidates> {
    let arena = &mut formula.arena;
    let is_candidate = |header: &Header| header.size > 2 && is_in_group(header);
    let all = arena.all().iter(arena);
    let mut clauses = Vec::from_iter(all.filter(|&clause| is_candidate(arena.header(clause))));
    if (clauses.iter()).all(|&clause| arena.header(clause).is(flag::VIVIFIED)) {
        for &clause in &clauses {
            arena.header_mut(clause).set(flag::VIVIFIED, false);
        }
    }
    clauses.retain(|&clause| !arena.header(clause).is(flag::VIVIFIED));
    clauses.truncate(work as usize / 32);
    let mut counts = vec![0u32; 2 * formula.status.len()];
    for &clause in &clauses {
        for literal in arena.literals(clause) {
            counts[literal.index()] += 1;
        }
    }
    let ranks = Vec::from_iter(counts.into_iter().map(|count| !count));
    let (mut literals, mut sorted) = (Lists::default(), Vec::new());
    for &clause in &clauses {
        formula.arena.literals(clause).clone_into(&mut sorted);
        sorted.sort_unstable_by_key(|literal| (ranks[literal.index()], *literal));
        literals.push(sorted.iter().copied());
        formula.spend(sorted.len())?;
    }
    Ok(Candidates {
        clauses,
        literals,
        ranks,
    })
}

impl Candidates {
    fn in_order(&self) -> impl Iterator<Item = (ClauseRef, &[Lit])> {
        let key = |&place: &usize| {
            let literals = self.literals[place].iter();
            literals.map(|&literal| (self.ranks[literal.index()], literal))
        };
        let mut order = Vec::from_iter(0..self.clauses.len());
        order.sort_by(|one, other| key(one).cmp(key(other)));
        (order.into_iter()).map(|place| (self.clauses[place], &self.literals[place]))
    }
}

fn vivify_clause(
    clause: ClauseRef,
    literals: &[Lit],
    formula: &mut Formula,
    analysis: &mut Analysis,
) {
    // The levels up to this one have decided literals of the clause.
    let mut level = 0;
    let (mut conflict, mut implied) = (None, None);
    for &literal in literals {
        let trail = &mut formula.trail;
        if trail.value(literal) != 0 && trail.of(literal).level <= level {
            if trail.value(literal) > 0 {
                implied = Some(literal);
                break;
            }
            continue;
        }
        level += 1;
        if level <= trail.level() && trail.decision_after(level - 1) == !literal {
            continue;
        }
        trail.backtrack(level - 1);
        trail.decide(!literal);
        conflict = formula.propagate();
        if conflict.is_some() {
            break;
        }
    }
    let trail = &formula.trail;
    if implied.is_some_and(|literal| trail.of(literal).level == 0) {
        return formula.discard(clause);
    }
    let reason = conflict.or(implied.map(|literal| trail.of(literal).reason));
    let reason = reason.expect("the clause itself propagates its last literal");
    analysis.blame_decisions(formula.arena.literals(reason), formula);
    let lemma = &mut analysis.clause;
    lemma.extend(implied);
    if lemma.len() < literals.len() {
        let id = formula.prove_by_trail(lemma, reason);
        formula.counts.vivified += 1;
        lemma.sort_unstable_by_key(|&literal| Reverse(formula.trail.of(literal).position));
        // Both watches must be unassigned.
        let second = lemma.get(1).map(|&literal| formula.trail.of(literal).level);
        formula.trail.backtrack(second.map_or(0, |level| level - 1));
        let lbd = formula.inherited_lbd(clause, lemma.len());
        if let Some(shorter) = formula.add(lemma, lbd, id) {
            formula.arena.header_mut(shorter).set(flag::VIVIFIED, true);
        } else {
            formula.propagate_root();
        }
        formula.discard(clause);
    } else if conflict.is_some() {
        formula.trail.backtrack(level - 1);
    } else if reason != clause && formula.arena.header(clause).is(flag::LEARNT) {
        // Other clauses propagate what it would.
        formula.discard(clause);
    }
}
