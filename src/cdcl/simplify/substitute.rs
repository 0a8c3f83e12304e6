//! Equivalent literal substitution.
//!
//! Binary clauses are implications, and the literals of a strongly connected component of those are
//! equivalent. One of them, the *representative*, takes the place of the others.

use super::extension::Extension;
use crate::cdcl::Lit;
use crate::cdcl::arena::ClauseRef;
use crate::cdcl::formula::{Formula, Status};
use crate::error::Result;

pub(super) fn substitute(formula: &mut Formula, extension: &mut Extension) -> Result<()> {
    formula.collect()?;
    if formula.is_refuted {
        return Ok(());
    }
    let representatives = representatives(formula)?;
    let is_own = |literal: Lit| representatives[literal.index()] == literal;
    let literals = (0..representatives.len()).map(Lit::from_index);
    let is_replaced = |literal: Lit, formula: &Formula| {
        !is_own(literal) && formula.status[literal.variable()] == Status::Active
    };
    if !literals
        .clone()
        .any(|literal| is_replaced(literal, formula))
    {
        return Ok(());
    }
    let mut given = formula.arena.all();
    let Some(links) = link(&representatives, formula)? else {
        return Ok(());
    };
    let (mut lemma, mut chain) = (Vec::new(), Vec::new());
    while let Some(clause) = given.next(&formula.arena) {
        formula.spend(1)?;
        let old = formula.arena.literals(clause);
        if !old.iter().any(|&literal| is_replaced(literal, formula)) {
            continue;
        }
        lemma.clear();
        chain.clear();
        for &literal in old {
            if is_replaced(literal, formula) {
                lemma.push(representatives[literal.index()]);
                chain.push(links[literal.index()]);
            } else {
                lemma.push(literal);
            }
        }
        chain.push(clause);
        formula.derive_unwatched(&mut lemma, &chain, clause);
        formula.discard(clause);
    }
    for literal in literals.filter(|&literal| !is_own(literal)) {
        // A frozen variable stays, and its links keep it equivalent.
        if formula.status[literal.variable()] != Status::Frozen {
            extension.set_aside(!literal, links[literal.index()], formula);
            formula.status[literal.variable()] = Status::Eliminated;
            formula.counts.substituted += u64::from(literal.is_positive());
        }
    }
    formula.collect_unwatched()
}

/// For each literal that has another representative, derives the clause by which it implies that.
/// `None` means that a literal is equivalent to its negation, which has refuted the formula.
fn link(representatives: &[Lit], formula: &mut Formula) -> Result<Option<Vec<ClauseRef>>> {
    let mut links = vec![ClauseRef::NONE; representatives.len()];
    let mut queue = Vec::new();
    for (index, &own) in representatives.iter().enumerate() {
        queue.extend((own.index() == index).then_some(own));
        // Each of these is known to imply `own`.
        while let Some(literal) = queue.pop() {
            formula.spend(1)?;
            for place in 0..formula.watches.of(literal).len() {
                let watch = formula.watches.of(literal)[place];
                let cause = !watch.blocker;
                if !watch.is_binary()
                    || cause == own
                    || representatives[cause.index()] != own
                    || links[cause.index()] != ClauseRef::NONE
                {
                    continue;
                }
                if cause == !own {
                    return Ok(refute(own, formula));
                }
                links[cause.index()] = watch.clause();
                if literal != own {
                    let (lemma, chain) = ([!cause, own], [watch.clause(), links[literal.index()]]);
                    let id = formula.prove_by_chain(&lemma, &chain);
                    links[cause.index()] = formula.arena.push(&lemma, None, id);
                }
                queue.push(cause);
            }
        }
    }
    Ok(Some(links))
}

/// Refutes a formula in which `literal` and its negation imply each other.
fn refute<T>(literal: Lit, formula: &mut Formula) -> Option<T> {
    formula.trail.decide(literal);
    let conflict = formula.propagate().expect("it implies its negation");
    let id = formula.prove_by_trail(&[!literal], conflict);
    formula.trail.backtrack(0);
    formula.add(&[!literal], None, id);
    assert!(!formula.propagate_root(), "its negation implies it");
    None
}

/// Each literal's representative, by Tarjan's algorithm. It is a frozen variable if one can be.
fn representatives(formula: &mut Formula) -> Result<Vec<Lit>> {
    const DONE: u32 = u32::MAX;
    let literals = 2 * formula.variables();
    let mut representatives = Vec::from_iter((0..literals).map(Lit::from_index));
    // One more than the lowest place on the stack that each literal reaches, or 0 before its visit.
    let mut lows = vec![0; literals];
    // The path has each literal's place on the stack, and its next watch.
    let (mut stack, mut path) = (Vec::new(), Vec::<(usize, usize)>::new());
    for root in (0..literals).map(Lit::from_index) {
        let mut next = Some(root).filter(|root| lows[root.index()] == 0);
        loop {
            if let Some(literal) = next.take() {
                formula.spend(1 + formula.watches.of(!literal).len() / 8)?;
                path.push((stack.len(), 0));
                stack.push(literal);
                lows[literal.index()] = stack.len() as u32;
            }
            let Some((place, visited)) = path.last_mut() else {
                break;
            };
            let literal = stack[*place];
            for watch in &formula.watches.of(!literal)[*visited..] {
                if watch.is_binary() {
                    match lows[watch.blocker.index()] {
                        0 => {
                            next = Some(watch.blocker);
                            break;
                        }
                        low => lows[literal.index()] = low.min(lows[literal.index()]),
                    }
                }
                *visited += 1;
            }
            if next.is_some() {
                continue;
            }
            if lows[literal.index()] as usize == *place + 1 {
                let rank = |one: &Lit| (formula.status[one.variable()] != Status::Frozen, *one);
                let (_, chosen) =
                    (stack[*place..].iter().map(rank).min()).unwrap_or((true, literal));
                for member in stack.drain(*place..) {
                    (representatives[member.index()], lows[member.index()]) = (chosen, DONE);
                }
            }
            path.pop();
        }
    }
    Ok(representatives)
}
