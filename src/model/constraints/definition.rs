//! What each constraint means. No backend uses this, so it can judge their answers.

use itertools::Itertools;

use super::{Constraint, Literal, Relation, Task, View};

impl Constraint {
    /// Whether it holds when each variable has its `assigned` value, which is in its domain.
    pub(crate) fn holds(&self, assigned: &[i64]) -> bool {
        let value = |view: &View| i128::from(view.at(assigned[view.variable as usize]));
        let is_true =
            |literal: &Literal| (assigned[literal.variable as usize] == 1) == literal.is_positive;
        let agrees =
            |holds: bool, reified: &Option<Literal>| holds == reified.as_ref().is_none_or(is_true);
        let floor = |a: i128, b: i128| (a * b.signum()).div_euclid(b.abs());
        let fits = |tasks: &[Task], capacity: i64| {
            let changes = tasks.iter().flat_map(|task| {
                let (start, demand) = (value(&task.start), i128::from(task.demand));
                [
                    (start, demand),
                    (start + i128::from(task.duration), -demand),
                ]
            });
            let mut load = 0;
            changes.sorted_unstable().all(|(_, change)| {
                load += change;
                load <= capacity.into()
            })
        };
        match self {
            Constraint::Linear {
                terms,
                relation,
                constant,
                reified,
            } => {
                let term = |&(k, v): &(i64, u32)| i128::from(k) * i128::from(assigned[v as usize]);
                let order = terms
                    .iter()
                    .map(term)
                    .sum::<i128>()
                    .cmp(&(*constant).into());
                let holds = match relation {
                    Relation::Equal => order.is_eq(),
                    Relation::NotEqual => order.is_ne(),
                    Relation::AtMost => order.is_le(),
                };
                agrees(holds, reified)
            }
            Constraint::Member {
                value: view,
                set,
                reified,
            } => agrees(set.contains(value(view) as i64), reified),
            Constraint::Clause { literals, reified } => {
                agrees(literals.iter().any(is_true), reified)
            }
            Constraint::Parity { literals, is_odd } => {
                (literals.iter().filter(|l| is_true(l)).count() % 2 == 1) == *is_odd
            }
            Constraint::Product {
                factors: [a, b],
                result,
            } => value(a) * value(b) == value(result),
            Constraint::Quotient {
                dividend,
                divisor,
                result,
            } => value(divisor) != 0 && floor(value(dividend), value(divisor)) == value(result),
            Constraint::Remainder {
                dividend,
                divisor,
                result,
            } => {
                let (a, b) = (value(dividend), value(divisor));
                b != 0 && a - b * floor(a, b) == value(result)
            }
            Constraint::Absolute {
                value: view,
                result,
            } => value(view).abs() == value(result),
            Constraint::Maximum { values, result } => {
                values.iter().map(value).max() == Some(value(result))
            }
            Constraint::Element {
                index,
                entries,
                result,
            } => {
                let entry = usize::try_from(value(index))
                    .ok()
                    .and_then(|at| entries.get(at));
                entry.map(value) == Some(value(result))
            }
            Constraint::AllDifferent(views) => views.iter().map(value).all_unique(),
            Constraint::Table { values, rows } => {
                let row = values.iter().map(|view| value(view) as i64).collect_vec();
                rows.chunks(values.len()).contains(&&row[..])
            }
            Constraint::Regular { values, automaton } => {
                let end = values.iter().try_fold(0, |state, view| {
                    let steps = &automaton.transitions;
                    let at = steps.binary_search_by_key(&(state, value(view)), |step| {
                        (step.0, step.1.into())
                    });
                    Some(steps[at.ok()?].2)
                });
                end.is_some_and(|state| automaton.accepting[state as usize])
            }
            Constraint::Circuit(next) => {
                let step = |&at: &i128| next.get(usize::try_from(at).ok()?).map(value);
                let walk = std::iter::successors(Some(0), step)
                    .skip(1)
                    .take(next.len());
                walk.sorted_unstable().eq(0..next.len() as i128)
            }
            Constraint::NoOverlap(tasks) => fits(tasks, 1),
            Constraint::Cumulative { tasks, capacity } => fits(tasks, *capacity),
            Constraint::Resource { tasks, capacity } => {
                let task = |[start, duration, demand]: &[View; 3]| Task {
                    start: *start,
                    duration: value(duration) as i64,
                    demand: value(demand) as i64,
                };
                let running = tasks
                    .iter()
                    .map(task)
                    .filter(|own| own.duration > 0 && own.demand > 0);
                value(capacity) >= 0 && fits(&running.collect_vec(), value(capacity) as i64)
            }
            Constraint::Connected { vertices, edges } => {
                let mut is_left = vertices.iter().map(is_true).collect_vec();
                let steps = edges
                    .iter()
                    .flat_map(|&[a, b]| [(a as usize, b as usize), (b as usize, a as usize)]);
                let neighbours = steps.into_group_map();
                let mut open = Vec::from_iter(vertices.iter().position(is_true));
                while let Some(at) = open.pop() {
                    if std::mem::take(&mut is_left[at]) {
                        open.extend(neighbours.get(&at).into_iter().flatten());
                    }
                }
                !is_left.contains(&true)
            }
            Constraint::RegionSizes {
                sizes,
                joins,
                edges,
            } => {
                let joined = edges.iter().zip(joins).filter(|own| value(own.1) > 0);
                let neighbours = joined
                    .flat_map(|(&[a, b], _)| [(a, b), (b, a)])
                    .into_group_map();
                let mut is_left = vec![true; sizes.len()];
                (0..sizes.len() as u32).all(|start| {
                    let (mut open, mut region) = (vec![start], Vec::new());
                    while let Some(at) = open.pop() {
                        if std::mem::take(&mut is_left[at as usize]) {
                            region.push(value(&sizes[at as usize]));
                            open.extend(neighbours.get(&at).into_iter().flatten());
                        }
                    }
                    region.iter().all(|&size| size == region.len() as i128)
                })
            }
        }
    }
}
