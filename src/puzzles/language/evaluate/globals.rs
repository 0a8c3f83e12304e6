//! What each global constraint means.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Evaluator, Fault, Item, Outcome};
use crate::puzzles::language::syntax::{Expr, Global};

pub(super) const MISMATCH: Fault =
    Fault::Malformed("the lists of a global constraint do not match");

fn is_circuit(next: &[i64]) -> bool {
    let step = |&at: &i64| next.get(usize::try_from(at).ok()?).copied();
    let mut walk = std::iter::successors(step(&0), step).take(next.len());
    next.len() >= 2 && walk.position(|at| at == 0) == Some(next.len() - 1)
}

fn fits(starts: &[i64], durations: &[i64], demands: &[i64], capacity: i64) -> Outcome<bool> {
    if starts.len() != durations.len() || starts.len() != demands.len() {
        return Err(MISMATCH);
    }
    let changes = itertools::izip!(starts, durations, demands).flat_map(|task| {
        let [start, duration, demand] = [task.0, task.1, task.2].map(|&part| i128::from(part));
        [(start, demand), (start + duration, -demand)]
    });
    // At one time, the tasks that end sort before those that start.
    let mut load = 0;
    Ok(changes.sorted_unstable().all(|(_, change)| {
        load += change;
        load <= capacity.into()
    }))
}

impl Evaluator<'_> {
    /// The numbers at any depth, in order.
    pub(super) fn leaves(&mut self, expr: &Expr) -> Outcome<Vec<i64>> {
        let (mut pending, mut leaves) = (vec![self.item(expr)?], Vec::new());
        while let Some(item) = pending.pop() {
            if let Item::Number(number) = item {
                leaves.push(number);
            } else {
                self.step(item.entries()?.len())?;
                pending.extend(item.entries()?);
            }
        }
        leaves.reverse();
        Ok(leaves)
    }

    pub(super) fn rows(&mut self, expr: &Expr, width: usize) -> Outcome<Vec<Vec<i64>>> {
        let rows = self.item(expr)?;
        self.step(rows.entries()?.len())?;
        let rows = rows.entries()?.map(|row| match self.numbers_in(&row)? {
            row if row.len() == width => Ok(row),
            _ => Err(MISMATCH),
        });
        rows.collect()
    }

    pub(super) fn global(&mut self, global: Global, arguments: &[Expr]) -> Outcome<bool> {
        let xs = match global {
            Global::Table
            | Global::Circuit
            | Global::NoOverlap
            | Global::Cumulative
            | Global::Regular => self.numbers(&arguments[0])?,
            _ => self.leaves(&arguments[0])?,
        };
        match global {
            Global::AllDifferent => Ok(xs.iter().all_unique()),
            Global::Table => Ok(self.rows(&arguments[1], xs.len())?.contains(&xs)),
            Global::Circuit => Ok(is_circuit(&xs)),
            Global::NoOverlap => fits(&xs, &self.numbers(&arguments[1])?, &vec![1; xs.len()], 1),
            Global::Cumulative => {
                let (durations, demands) =
                    (self.numbers(&arguments[1])?, self.numbers(&arguments[2])?);
                fits(&xs, &durations, &demands, self.number(&arguments[3])?)
            }
            Global::Regular => {
                let moves = self.rows(&arguments[1], 3)?.into_iter();
                let moves: FxHashMap<_, _> = moves.map(|m| ((m[0], m[1]), m[2])).collect();
                let (start, accepting) =
                    (self.number(&arguments[2])?, self.numbers(&arguments[3])?);
                let end = (xs.iter()).try_fold(start, |state, &x| moves.get(&(state, x)).copied());
                Ok(end.is_some_and(|state| accepting.contains(&state)))
            }
            _ => self.on_graph(global, &xs, arguments),
        }
    }
}
