//! What each global constraint means.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Evaluator, Fault, Item, Outcome};
use crate::puzzles::language::syntax::{Expr, Global};

pub(super) const MISMATCH: Fault =
    Fault::Malformed("the lists of a global constraint do not match");

fn entry(list: &[i64], at: i64) -> Option<i64> {
    list.get(usize::try_from(at).ok()?).copied()
}

fn is_subcircuit(next: &[i64]) -> bool {
    let moving = (0..)
        .zip(next)
        .filter(|(at, own)| at != *own)
        .map(|own| own.0)
        .collect_vec();
    moving.first().is_none_or(|&first| {
        let mut walk =
            std::iter::successors(entry(next, first), |&at| entry(next, at)).take(moving.len());
        walk.position(|at| at == first) == Some(moving.len() - 1)
    })
}

fn are_routes(next: &[i64], demands: &[i64], capacities: &[i64]) -> bool {
    let fits = |(depot, &capacity): (i64, &i64)| {
        let onward = |&at: &i64| entry(next, at).filter(|&own| own >= capacities.len() as i64);
        let route = std::iter::successors(Some(depot), onward);
        route
            .filter_map(|at| entry(demands, at))
            .map(i128::from)
            .sum::<i128>()
            <= capacity.into()
    };
    is_circuit(next) && (0..).zip(capacities).all(fits)
}

fn are_apart(rectangles: Vec<[i128; 4]>) -> bool {
    let overlap = |[a, b]: [&[i128; 4]; 2]| {
        (0..2).all(|k| a[k].max(b[k]) < (a[k] + a[k + 2]).min(b[k] + b[k + 2]))
    };
    rectangles.iter().all(|own| own[2] >= 0 && own[3] >= 0)
        && !rectangles.iter().array_combinations().any(overlap)
}

fn is_circuit(next: &[i64]) -> bool {
    let step = |&at: &i64| entry(next, at);
    let mut walk = std::iter::successors(step(&0), step).take(next.len());
    next.len() >= 2 && walk.position(|at| at == 0) == Some(next.len() - 1)
}

fn fits(starts: &[i64], durations: &[i64], demands: &[i64], capacity: i64) -> Outcome<bool> {
    if starts.len() != durations.len() || starts.len() != demands.len() {
        return Err(MISMATCH);
    }
    if durations
        .iter()
        .chain(demands)
        .chain([&capacity])
        .any(|&own| own < 0)
    {
        return Ok(false);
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

    fn schedule(
        &mut self,
        starts: &[i64],
        durations: &[i64],
        demands: &[i64],
        capacity: i64,
    ) -> Outcome<bool> {
        self.resources.push(
            itertools::izip!(starts, durations, demands)
                .map(|own| [*own.0, *own.1, *own.2])
                .collect(),
        );
        fits(starts, durations, demands, capacity)
    }

    pub(super) fn global(&mut self, global: Global, arguments: &[Expr]) -> Outcome<bool> {
        let xs = if global.flattens() {
            self.leaves(&arguments[0])
        } else {
            self.numbers(&arguments[0])
        }?;
        match global {
            Global::AllDifferent => Ok(xs.iter().all_unique()),
            Global::Table => Ok(self.rows(&arguments[1], xs.len())?.contains(&xs)),
            Global::Circuit => Ok(is_circuit(&xs)),
            Global::NoOverlap => {
                let durations = self.numbers(&arguments[1])?;
                self.schedule(&xs, &durations, &vec![1; xs.len()], 1)
            }
            Global::Cumulative => {
                let (durations, demands) =
                    (self.numbers(&arguments[1])?, self.numbers(&arguments[2])?);
                let capacity = self.number(&arguments[3])?;
                self.schedule(&xs, &durations, &demands, capacity)
            }
            Global::Subcircuit => Ok(is_subcircuit(&xs)),
            Global::Routes => Ok(are_routes(
                &xs,
                &self.numbers(&arguments[1])?,
                &self.numbers(&arguments[2])?,
            )),
            Global::Inverse => {
                let ys = self.numbers(&arguments[1])?;
                Ok(xs.len() == ys.len() && (0..).zip(xs).all(|(i, x)| entry(&ys, x) == Some(i)))
            }
            Global::Precede => {
                let first = |value: &i64| xs.iter().position(|own| own == value);
                let mut pairs = self.numbers(&arguments[1])?.into_iter().tuple_windows();
                Ok(pairs.all(|(a, b)| {
                    first(&b).is_none_or(|later| first(&a).is_some_and(|own| own < later))
                }))
            }
            Global::Cardinality => {
                let (values, counts, found) = (
                    self.numbers(&arguments[1])?,
                    self.numbers(&arguments[2])?,
                    xs.iter().counts(),
                );
                Ok(values
                    .iter()
                    .map(|own| found.get(own).map_or(0, |&count| count as i64))
                    .eq(counts))
            }
            Global::BinPacking => {
                let (weights, loads) = (self.numbers(&arguments[1])?, self.numbers(&arguments[2])?);
                let mut left = loads.iter().map(|&own| i128::from(own)).collect_vec();
                let packs = |(&bin, weight): (&i64, i64)| {
                    left.get_mut(usize::try_from(bin).ok()?)
                        .map(|own| *own -= i128::from(weight))
                };
                Ok(xs.iter().zip(weights).try_for_each(packs).is_some()
                    && left.iter().all(|&own| own == 0))
            }
            Global::NoOverlap2d => {
                let rest: Vec<_> = arguments[1..]
                    .iter()
                    .map(|own| self.numbers(own))
                    .try_collect()?;
                self.step(xs.len().pow(2))?;
                Ok(are_apart(
                    itertools::izip!(xs, &rest[0], &rest[1], &rest[2])
                        .map(|(x, y, w, h)| [x, *y, *w, *h].map(i128::from))
                        .collect(),
                ))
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
