//! dom/wdeg: branch on the variable with the fewest values for the failures that it has had a part in.
//!
//! The weights are on variables and not on constraints, so a score takes no sum. The variable that
//! was decided last is blamed too, since the constraint that fails may have only helpers.
//!
//! Source: Choco's `DomOverWDeg`, which follows Boussemart, Hemery, Lecoutre and Sais.

use crate::backends::propagate::compile::Plan;
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Domains, Int, Reason, Store};
use crate::backends::propagate::tuning::{MOST_BLAMED, MOST_COMPARED, work};

#[derive(Clone)]
pub struct WeightedDegree {
    /// For each of the plan's variables, and one more for cells that have none.
    pub weights: Vec<f32>,
    /// The candidates with their numbers, tier by tier. Those known to be fixed come first.
    order: Vec<(Int, u32)>,
    ends: Vec<usize>,
    /// How many are known to be fixed.
    memo: u32,
}

impl WeightedDegree {
    pub fn new(plan: &Plan, solver: &mut Solver) -> Self {
        let mut weights = vec![1.0; plan.variables.len() + 1];
        for (cell, &variable) in (0..).zip(&plan.variable_of) {
            let listeners: usize = solver
                .listeners
                .of(cell)
                .iter()
                .map(|range| range.len())
                .sum();
            weights[variable as usize] += listeners as f32;
        }
        WeightedDegree {
            weights,
            order: Vec::new(),
            ends: Vec::new(),
            memo: solver.store.new_memos([0]),
        }
    }

    /// Sets the candidates. No variable is chosen while an earlier tier has an open one.
    pub fn set_tiers(&mut self, plan: &Plan, tiers: &[Vec<u32>]) {
        self.order.clear();
        self.ends.clear();
        for tier in tiers {
            self.order.extend(
                tier.iter()
                    .map(|&number| (plan.variables[number as usize].int, number)),
            );
            self.ends.push(self.order.len());
        }
    }

    /// The variable to branch on, with its tier.
    #[inline]
    pub fn choose(&mut self, store: &mut Store) -> Option<(u32, usize)> {
        let first = store.memo(self.memo) as usize;
        let (mut fixed, mut at, mut chosen) = (first, first, None);
        for (tier, &end) in self.ends.iter().enumerate() {
            let mut best = u64::MAX;
            while at < end.min(fixed + MOST_COMPARED) {
                let (x, number) = self.order[at];
                store.work += work::CANDIDATE * u64::from(x.pages);
                match store.spare(x) {
                    0 => {
                        self.order.swap(fixed, at);
                        fixed += 1;
                    }
                    spare => {
                        let score =
                            (spare.min(1 << 40) as i64 + 1) as f32 / self.weights[number as usize];
                        // Positive floats are in the order of their bits. Ties go to the first.
                        best = best.min(u64::from(score.to_bits()) << 32 | u64::from(number));
                    }
                }
                at += 1;
            }
            if best != u64::MAX {
                chosen = Some((best as u32, tier));
                break;
            }
        }
        store.set_memo(self.memo, fixed as i64);
        store.work += work::CANDIDATE * (at - first) as u64;
        chosen
    }

    /// Adds to the weights after a failure, which followed a decision on the cell `decided`.
    pub fn blame(&mut self, plan: &Plan, solver: &Solver, decided: u32) {
        let (atom, reason) = solver.store.failure;
        let mut bump = |cell: u32| self.weights[plan.variable_of[cell as usize] as usize] += 1.0;
        bump(decided);
        match (solver.culprit, reason.source()) {
            (Some(propagator), _) => {
                let scope = &solver.scopes[propagator as usize];
                scope
                    .iter()
                    .filter(|_| scope.len() <= MOST_BLAMED)
                    .for_each(|&cell| bump(cell));
            }
            (_, Reason::NOGOOD) => {
                solver
                    .nogoods
                    .atoms(reason.hint)
                    .iter()
                    .take(MOST_BLAMED)
                    .for_each(|atom| bump(atom.cell()));
            }
            (_, Reason::DIFFERENCE) => [atom.cell(), reason.hint].into_iter().for_each(bump),
            (_, Reason::PRECEDENCE) => {
                let precedence = solver.listeners.precedences[reason.hint as usize / 2];
                [precedence.condition.cell(), precedence.from, precedence.to]
                    .into_iter()
                    .for_each(bump);
            }
            _ => {}
        }
    }
}
