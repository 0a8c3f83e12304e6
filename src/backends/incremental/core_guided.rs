//! Core-guided search (OLL): raises a lower bound by sets of literals of which one must be paid.
//!
//! All weighted literals are assumed false. A refutation names a *core* of them, whose least weight
//! goes to the bound and comes off each. A totalizer over the core then gives new literals of that
//! weight, for a second true one, a third, and so on. *Stratification* assumes the heavy literals
//! first, *hardening* forbids those that would cost as much as the best solution, and totalizers
//! wait until no further core is found without them.
//!
//! Source: the description of EvalMaxSAT, after RC2. We treat a totalizer's outputs and an
//! integer's order literals alike, as a ladder of which only the lowest unpaid rung is assumed.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::descent::Descent;
use super::minimiser::{Minimiser, Minimising};
use super::tuning::{
    FIRST_TURN, MINIMISING_CONFLICTS, MOST_MINIMISED, QUESTION_CONFLICTS, TURN_GROWTH,
};
use crate::backend::{Findings, Predicate, Reply};
use crate::control::Control;
use crate::error::{Error, Result};

/// A weight above zero, which is paid where the predicate holds.
pub(crate) type Rung = (i128, Predicate);

/// A solver whose objective is its [least cost](Minimising::least_cost) and weighted predicates.
pub(crate) trait Counting: Minimising {
    /// Groups in which each rung implies the one before it.
    fn ladders(&self) -> Vec<Vec<Rung>>;

    /// For each count from 1 up to `top`, a new predicate that holds just when so many `inputs` do.
    fn count(&mut self, inputs: &[Predicate], top: usize) -> Result<Vec<Predicate>>;

    /// Adds the `clause` that its last core has shown, for which `weight` is paid.
    fn add_core(&mut self, clause: &[Predicate], weight: i128) -> Result<()>;

    /// Rules out a rung that no better solution could pay for.
    fn harden(&mut self, rung: Predicate) -> Result<()>;
}

/// Either method may be far quicker than the other, so cores and descent take turns of growing
/// length, and a stopped run has made progress on both. Returns the cost that none is below.
pub(crate) fn minimise<S: Counting>(
    solver: &mut S,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<Option<i128>> {
    let (mut cores, mut descent) = (CoreGuided::new(solver), Descent::default());
    let (known, mut turn) = (&mut Minimiser::new(solver, control, findings), FIRST_TURN);
    while known.is_open()? {
        if known.best.is_none() {
            known.ask_below(None, &mut { FIRST_TURN })?;
            continue;
        }
        if !cores.take_turn(known, turn)? {
            return Err(Error::internal("a solution weighs more than its cores"));
        }
        descent.take_turn(known, turn)?;
        turn = turn.saturating_add(turn / TURN_GROWTH);
    }
    Ok(known.best)
}

/// The cost of a solution is always `paid`, and what the ladders and pending cores add to it.
pub(crate) struct CoreGuided {
    paid: i128,
    ladders: Vec<Ladder>,
    /// Cores that have no totalizer yet, each with the weight that was paid for it.
    pending: Vec<(i128, Vec<Predicate>)>,
    /// Lighter literals are not assumed yet.
    stratum: i128,
}

struct Ladder {
    /// What is left to pay, the lowest rung last.
    rungs: Vec<Rung>,
    /// If these are the lowest outputs of a totalizer that has further ones.
    counter: Option<Counter>,
}

struct Counter {
    inputs: Vec<Predicate>,
    weight: i128,
    /// The outputs that have been rungs.
    used: usize,
}

impl CoreGuided {
    pub fn new(solver: &impl Counting) -> Self {
        let ladder = |rungs: Vec<Rung>| Ladder {
            rungs: rungs.into_iter().rev().collect(),
            counter: None,
        };
        let mut search = CoreGuided {
            paid: solver.least_cost(),
            ladders: solver.ladders().into_iter().map(ladder).collect(),
            pending: Vec::new(),
            stratum: i128::MAX,
        };
        search.lower_stratum();
        search
    }

    fn lowest_rungs(&self) -> impl Iterator<Item = Rung> {
        self.ladders
            .iter()
            .filter_map(|ladder| ladder.rungs.last().copied())
    }

    /// Takes in the heaviest literals that are not assumed yet, and says whether there are any.
    fn lower_stratum(&mut self) -> bool {
        let weights = self.lowest_rungs().map(|rung| rung.0);
        let next = weights.filter(|&weight| weight < self.stratum).max();
        self.stratum = next.map_or(1, |weight| weight / 2 + 1);
        next.is_some()
    }

    pub fn paid(&self) -> i128 {
        self.paid
    }

    /// Returns false once a solution weighs more than the ladders can tell.
    pub fn take_turn(
        &mut self,
        known: &mut Minimiser<'_, '_, impl Counting>,
        mut budget: u64,
    ) -> Result<bool> {
        while budget > 0 && known.is_open()? {
            self.harden(known)?;
            let heavy = self.lowest_rungs().filter(|rung| rung.0 >= self.stratum);
            let assumed = heavy.map(|rung| !rung.1).collect_vec();
            let reply = known.solver.solve(&assumed, &mut budget)?;
            match known.note(reply)? {
                Reply::Refuted(core) => self.pay(&minimised(core, known, &mut budget)?, known)?,
                Reply::Solved(_) if !self.pending.is_empty() => self.relax_pending(known)?,
                Reply::Solved(_) if !self.lower_stratum() && known.best > Some(self.paid) => {
                    return Ok(false);
                }
                Reply::Solved(_) | Reply::Paused => {}
            }
            budget = budget.saturating_sub(QUESTION_CONFLICTS);
        }
        Ok(true)
    }

    fn harden(&mut self, known: &mut Minimiser<'_, '_, impl Counting>) -> Result<()> {
        let gap = known.best.map_or(i128::MAX, |best| best - self.paid);
        let is_over = |ladder: &mut Ladder| ladder.rungs.last().is_none_or(|rung| rung.0 >= gap);
        let over = self.ladders.extract_if(.., is_over);
        (over.filter_map(|mut ladder| ladder.rungs.pop()))
            .try_for_each(|rung| known.solver.harden(rung.1))
    }

    /// `core` has assumptions, which are the negatives of lowest rungs.
    fn pay(
        &mut self,
        core: &[Predicate],
        known: &mut Minimiser<'_, '_, impl Counting>,
    ) -> Result<()> {
        let core = FxHashSet::from_iter(core.iter().map(|&assumed| !assumed));
        let rungs = self.lowest_rungs().filter(|rung| core.contains(&rung.1));
        let (weights, literals): (Vec<i128>, Vec<Predicate>) = rungs.unzip();
        let Some(weight) = weights.into_iter().min() else {
            // Hardening has left no solution, so none is better than the best.
            known.raise_bound(i128::MAX);
            return Ok(());
        };
        self.paid += weight;
        known.raise_bound(self.paid);
        known.solver.add_core(&literals, weight)?;
        for ladder in &mut self.ladders {
            if let Some(rung) = ladder
                .rungs
                .last_mut()
                .filter(|rung| core.contains(&rung.1))
            {
                rung.0 -= weight;
                ladder.rungs.pop_if(|rung| rung.0 == 0);
                ladder.refill(known)?;
            }
        }
        if literals.len() > 1 {
            self.pending.push((weight, literals));
        }
        Ok(())
    }

    fn relax_pending(&mut self, known: &mut Minimiser<'_, '_, impl Counting>) -> Result<()> {
        for (weight, inputs) in self.pending.drain(..) {
            let used = 1;
            let mut ladder = Ladder {
                rungs: Vec::new(),
                counter: Some(Counter {
                    inputs,
                    weight,
                    used,
                }),
            };
            ladder.refill(known)?;
            self.ladders.push(ladder);
        }
        Ok(())
    }
}

impl Ladder {
    /// Once all rungs are paid, counts twice as high. Most cores never need more than a few.
    fn refill(&mut self, known: &mut Minimiser<'_, '_, impl Counting>) -> Result<()> {
        let Some(counter) = self.counter.as_mut().filter(|_| self.rungs.is_empty()) else {
            return Ok(());
        };
        let top = 2 * counter.used + 1;
        let outputs = known.solver.count(&counter.inputs, top)?;
        let further = outputs[counter.used..].iter().rev();
        self.rungs = further.map(|&output| (counter.weight, output)).collect();
        counter.used = outputs.len();
        self.counter
            .take_if(|counter| counter.used == counter.inputs.len());
        Ok(())
    }
}

/// Drops each assumption without which a brief search still refutes the rest.
fn minimised(
    mut core: Vec<Predicate>,
    known: &mut Minimiser<'_, '_, impl Counting>,
    budget: &mut u64,
) -> Result<Vec<Predicate>> {
    if !known.solver.can_pause() || core.len() > MOST_MINIMISED {
        return Ok(core);
    }
    let mut needed = 0;
    while needed < core.len() && core.len() > 1 {
        let rest = [&core[..needed], &core[needed + 1..]].concat();
        let mut brief = MINIMISING_CONFLICTS;
        let reply = known.solver.solve(&rest, &mut brief)?;
        if let Reply::Refuted(smaller) = known.note(reply)? {
            needed = core[..needed]
                .iter()
                .filter(|one| smaller.contains(one))
                .count();
            core.retain(|one| smaller.contains(one));
        } else {
            needed += 1;
        }
        *budget = budget.saturating_sub(1 + MINIMISING_CONFLICTS - brief);
    }
    Ok(core)
}
