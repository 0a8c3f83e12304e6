//! Bounded variable addition: factors out what many clauses have in common.
//!
//! If each of some *factors*, which are literals, forms a clause with each of some *quotients*, a
//! new variable for "all the factors are true" replaces the product of their numbers by the sum.
//! That shortens a pairwise at-most-one, and lets learnt clauses speak of whole groups.

use std::collections::BinaryHeap;

use super::occurrences::{Occurrences, signature};
use crate::cdcl::Lit;
use crate::cdcl::arena::ClauseRef;
use crate::cdcl::formula::Formula;
use crate::cdcl::tuning::MOST_FACTORED_SIZE;
use crate::error::Result;

/// `clause` is the quotient of this number, and `factor`.
#[derive(Clone, Copy)]
struct Match {
    factor: Lit,
    quotient: u32,
    clause: ClauseRef,
}

/// What outlasts one round.
#[derive(Default)]
pub(super) struct Factoring {
    /// For each literal, how many clauses it had when it was last tried in vain.
    tried: Vec<u32>,
    /// For each literal, a count or a mark that is 0 between uses.
    counts: Vec<u32>,
}

impl Factoring {
    /// Adds variables that each save more than `least_saving` clauses, for so much `work`. Returns
    /// their number.
    pub fn run(
        &mut self,
        occurrences: &mut Occurrences,
        formula: &mut Formula,
        least_saving: usize,
        work: u64,
    ) -> Result<u64> {
        let (end, before) = (formula.work + work, formula.variables());
        let entry = |literal: Lit, lists: &Occurrences| (lists.of(literal).len() as u32, literal);
        let all = (0..2 * before).map(|index| entry(Lit::from_index(index), occurrences));
        self.tried.resize(2 * before, 2);
        let mut queue = BinaryHeap::from_iter(all.filter(|own| own.0 > self.tried[own.1.index()]));
        while formula.work < end
            && let Some((count, first)) = queue.pop()
        {
            self.counts.resize(2 * formula.variables(), 0);
            self.tried.resize(2 * formula.variables(), 2);
            occurrences.flush(first, formula);
            if entry(first, occurrences).0 < count {
                queue.push(entry(first, occurrences));
                continue;
            }
            let matches = self.matches(first, occurrences, formula)?;
            let (factors, product) = self.largest_product(first, matches, formula)?;
            if saving(factors.len(), product.len() / factors.len()) <= least_saving {
                self.tried[first.index()] = count.max(2);
                continue;
            }
            let all_true = replace(&factors, &product, occurrences, formula);
            queue.extend([first, all_true, !all_true].map(|own| entry(own, occurrences)));
        }
        Ok((formula.variables() - before) as u64)
    }

    /// The clauses that differ from one of `first` only in that literal, and those of `first`
    /// themselves, in the order of their quotients.
    fn matches(
        &mut self,
        first: Lit,
        occurrences: &Occurrences,
        formula: &mut Formula,
    ) -> Result<Vec<Match>> {
        let (mut matches, mut own) = (Vec::new(), Vec::new());
        for (quotient, base) in (0..).zip(occurrences.of(first)) {
            formula.spend(2)?;
            if formula.arena.literals(base.clause).len() > MOST_FACTORED_SIZE {
                continue;
            }
            formula.arena.literals(base.clause).clone_into(&mut own);
            own.retain(|&literal| literal != first);
            let rarest = own
                .iter()
                .map(|&one| occurrences.of(one))
                .min_by_key(|list| list.len());
            let Some(rarest) = rarest else {
                continue;
            };
            // The quotient is marked 1, and its factors 2, so that none is matched twice.
            let (variables, start) = (signature(&own), matches.len());
            own.iter().for_each(|one| self.counts[one.index()] = 1);
            formula.work += rarest.len() as u64 / 8;
            for other in rarest
                .iter()
                .filter(|other| variables & !other.variables == 0)
            {
                formula.work += 1;
                let literals = formula.arena.literals(other.clause);
                if literals.len() != own.len() + 1 || formula.arena.is_garbage(other.clause) {
                    continue;
                }
                let mut further = literals.iter().filter(|one| self.counts[one.index()] != 1);
                if let (Some(&factor), None) = (further.next(), further.next())
                    && factor != !first
                    && std::mem::replace(&mut self.counts[factor.index()], 2) == 0
                {
                    let clause = other.clause;
                    matches.push(Match {
                        factor,
                        quotient,
                        clause,
                    });
                }
            }
            let factors = matches[start..].iter().map(|found| &found.factor);
            own.iter()
                .chain(factors)
                .for_each(|one| self.counts[one.index()] = 0);
        }
        Ok(matches)
    }

    /// Adds the factor that keeps the most quotients, while that saves more. Returns the factors,
    /// and their clauses in the order of their quotients.
    fn largest_product(
        &mut self,
        first: Lit,
        mut matches: Vec<Match>,
        formula: &mut Formula,
    ) -> Result<(Vec<Lit>, Vec<Match>)> {
        let (mut factors, mut saved) = (vec![first], 0);
        let mut is_kept = vec![false; matches.last().map_or(0, |last| last.quotient as usize + 1)];
        loop {
            formula.spend(matches.len() / 2)?;
            matches
                .iter()
                .for_each(|one| self.counts[one.factor.index()] += 1);
            for &factor in &factors {
                (self.counts[factor.index()], self.counts[(!factor).index()]) = (0, 0);
            }
            let best = matches
                .iter()
                .map(|one| (self.counts[one.factor.index()], one.factor))
                .max();
            matches
                .iter()
                .for_each(|one| self.counts[one.factor.index()] = 0);
            let more = |count: u32| saving(factors.len() + 1, count as usize);
            let Some((count, factor)) =
                best.filter(|best| best.0 > 1 && (more(best.0) > saved || saved == 0))
            else {
                break;
            };
            saved = more(count);
            factors.push(factor);
            is_kept.fill(false);
            for one in matches.iter().filter(|one| one.factor == factor) {
                is_kept[one.quotient as usize] = true;
            }
            matches.retain(|one| is_kept[one.quotient as usize]);
        }
        factors
            .iter()
            .for_each(|factor| self.counts[factor.index()] = 1);
        matches.retain(|one| self.counts[one.factor.index()] == 1);
        factors
            .iter()
            .for_each(|factor| self.counts[factor.index()] = 0);
        Ok((factors, matches))
    }
}

fn saving(factors: usize, quotients: usize) -> usize {
    (factors * quotients).saturating_sub(factors + quotients)
}

/// Returns the new literal, which stands for all the `factors` being true.
fn replace(
    factors: &[Lit],
    product: &[Match],
    occurrences: &mut Occurrences,
    formula: &mut Formula,
) -> Lit {
    let (all_true, definition) = formula.define_conjunction(factors);
    occurrences.grow(formula.variables());
    for &implication in &definition[1..] {
        occurrences.connect(implication, &formula.arena);
    }
    for row in product.chunks(factors.len()) {
        let mut lemma = formula.arena.literals(row[0].clause).to_vec();
        lemma.retain(|&literal| literal != row[0].factor);
        lemma.push(all_true);
        let mut chain = Vec::from_iter(row.iter().map(|one| one.clause));
        chain.push(definition[0]);
        let id = formula.prove_by_chain(&lemma, &chain);
        occurrences.connect(formula.arena.push(&lemma, None, id), &formula.arena);
    }
    for clause in product.iter().map(|one| one.clause).chain([definition[0]]) {
        formula.discard(clause);
    }
    formula.work += 4 * product.len() as u64;
    all_true
}
