//! Iterative-deepening A*: depth-first search up to a cost that rises, with pattern databases.
//!
//! It remembers no states, so it suits a task in which few repeat once [needless moves](MovePruning) are
//! left out. An iteration is cut into parts for the threads. Every part of a batch is searched to its
//! end, so the work and the plan are the same on any number of them.

use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use super::best_first::DEAD_END;
use super::meter::Meter;
use super::move_pruning::MovePruning;
use super::pdb::{PatternDatabases, Sums};
use super::simplify::Simplified;
use super::standing::Standing;
use super::successors::Successors;
use super::symmetry::Symmetries;
use super::tuning::{BATCH_PARTS, MOST_PARTS, REPEATING_PACE, SAMPLES, TRIAL_WAYS, Tuning};
use crate::control::Random;
use crate::error::{Error, Result, Stop};
use crate::model::Task;
use crate::platform::threads;

pub(super) fn admit(task: &Task) -> Result<()> {
    match task.operators.iter().any(|own| own.cost == 0) {
        true => Err(Error::unsupported(
            "ida does not take moves that cost nothing",
        )),
        false => Ok(()),
    }
}

#[derive(Clone, Copy)]
struct Iteration<'a> {
    successors: &'a Successors<'a>,
    pruning: &'a MovePruning,
    /// For each operator, its number in the task that the pruning is for.
    wholes: &'a [u32],
    sums: &'a Sums,
    /// The highest f-value that is searched.
    threshold: u64,
}

/// What the search under one way has found.
#[derive(Default)]
struct Outcome {
    plan: Option<Vec<u32>>,
    /// The least f-value above the threshold.
    next: Option<u64>,
    /// The ways that it has left for later, being as long as it was to go.
    parts: Vec<Vec<u32>>,
    nodes: u64,
    work: u64,
}

impl Iteration<'_> {
    fn search(self, way: &[u32], longest: usize, meter: &mut Meter<'_>) -> Result<Outcome, Stop> {
        let (task, costs) = (self.successors.task, &self.successors.costs);
        let (width, mut outcome, mut next_threshold) =
            (task.start.len(), Outcome::default(), u64::MAX);
        let (mut states, mut way, mut cost) =
            (task.start.repeat(2), way.to_vec(), task.cost_of(way));
        for &operator in &way {
            let (state, next) = states.split_at_mut(width);
            self.successors.apply(operator, state, next);
            state.copy_from_slice(next);
        }
        // The operators that are left to try, and where those of each state on the way begin.
        let (mut untried, mut firsts) = (Vec::new(), vec![0]);
        self.successors.applicable(&states[..width], &mut untried);
        let mut work = 0;
        while let Some(&first) = firsts.last() {
            let Some(operator) = (untried.len() > first).then(|| untried.pop()).flatten() else {
                firsts.pop();
                cost -= way.pop().map_or(0, |own| u64::from(costs[own as usize]));
                continue;
            };
            let whole = |own: u32| self.wholes[own as usize];
            if way
                .last()
                .is_some_and(|&last| self.pruning.is_needless(whole(last), whole(operator)))
            {
                continue;
            }
            let (state, next) =
                states[(firsts.len() - 1) * width..][..2 * width].split_at_mut(width);
            work += self.successors.apply(operator, state, next);
            let depth = cost + u64::from(costs[operator as usize]);
            let spare = self
                .threshold
                .saturating_sub(depth)
                .min(u64::from(DEAD_END - 1)) as u32;
            let estimate = self.sums.estimate_up_to(next, spare, &mut work);
            if depth + u64::from(estimate) > self.threshold || estimate == DEAD_END {
                next_threshold = next_threshold.min(if estimate == DEAD_END {
                    u64::MAX
                } else {
                    depth + u64::from(estimate)
                });
            } else if estimate == 0 && task.goal.holds_in(next) {
                outcome.plan = Some([&way[..], &[operator]].concat());
                break;
            } else if way.len() + 1 == longest {
                outcome.parts.push([&way[..], &[operator]].concat());
            } else {
                firsts.push(untried.len());
                work += 15 + self.successors.applicable(next, &mut untried);
                way.push(operator);
                cost = depth;
                states.resize(states.len().max((firsts.len() + 1) * width), 0);
                outcome.nodes += 1;
                meter.spend(std::mem::take(&mut work))?;
            }
        }
        meter.spend(work + 100 + 20 * way.len())?;
        Ok(Outcome {
            next: Some(next_threshold).filter(|&own| own < u64::MAX),
            work: meter.work,
            ..outcome
        })
    }
}

/// The ends of random walks from the start, of up to `length` moves.
fn samples(
    successors: &Successors<'_>,
    is_needless: &dyn Fn(u32, u32) -> bool,
    length: u64,
    random: &mut Random,
    meter: &mut Meter<'_>,
) -> Result<Vec<Vec<u32>>, Stop> {
    let (mut samples, mut operators) = (Vec::new(), Vec::new());
    for walk in 0..SAMPLES as u64 / 2 {
        let (mut state, mut next, mut last) = (
            successors.task.start.clone(),
            successors.task.start.clone(),
            None,
        );
        for _ in 0..2 * walk * length.min(100) / SAMPLES as u64 {
            operators.clear();
            meter.spend(20 + successors.applicable(&state, &mut operators))?;
            operators.retain(|&own| last.is_none_or(|last| !is_needless(last, own)));
            if let Some(&operator) = operators.choose(random) {
                last = Some(operator);
                successors.apply(operator, &state, &mut next);
                std::mem::swap(&mut state, &mut next);
            }
        }
        samples.push(state);
    }
    Ok(samples)
}

/// Whether many of the shortest ways from the start end in the same states.
fn often_repeats(
    successors: &Successors<'_>,
    pruning: &MovePruning,
    meter: &mut Meter<'_>,
) -> Result<bool, Stop> {
    let (mut ends, mut done, mut operators) =
        (vec![(successors.task.start.clone(), None)], 0, Vec::new());
    while let Some((state, last)) = ends.get(done).cloned().filter(|_| ends.len() < TRIAL_WAYS) {
        done += 1;
        meter.spend(successors.applicable(&state, &mut operators))?;
        for operator in operators
            .drain(..)
            .filter(|&own| last.is_none_or(|last| !pruning.is_needless(last, own)))
        {
            let next = &mut ends.push_mut((state.clone(), Some(operator))).0;
            meter.spend(100 + state.len() + successors.apply(operator, &state, next))?;
        }
    }
    Ok(10 * FxHashSet::from_iter(ends.iter().map(|own| &own.0)).len() < 9 * ends.len())
}

/// `plain` is the task before it gained any places, on which more of its moves are seen to commute.
pub(super) fn search(
    problem: &Simplified,
    plain: &Simplified,
    symmetries: Option<Symmetries>,
    tuning: Tuning,
    standing: &mut Standing<'_, '_>,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let (successors, control) = (&Successors::new(&problem.task, meter)?, meter.control);
    let wholes = &Vec::from_iter(
        problem
            .origins
            .iter()
            .map(|own| plain.origins.partition_point(|other| other < own) as u32),
    );
    let (pruning, mut tables) = (
        &MovePruning::new(&plain.task, meter)?,
        PatternDatabases::new(problem, tuning, meter)?,
    );
    tables.mirrors = symmetries;
    if often_repeats(&Successors::new(&plain.task, meter)?, pruning, meter)? {
        standing.keenness = REPEATING_PACE;
    }
    let (mut random, mut growth_due, mut nodes) = (control.random(), 0, 0);
    let mut threshold = Some(u64::from(successors.least_cost));
    while let Some(bound) = threshold.take() {
        standing.raise(bound);
        let wanted = (std::mem::take(&mut nodes) * 4 / tuning.part_nodes).min(MOST_PARTS) as usize;
        let (mut parts, mut length) = (vec![Vec::new()], 0);
        while !parts.is_empty() {
            // Until there are enough parts, each is only cut into those that are one move longer.
            length += 1;
            let longest = if parts.len() < wanted {
                length
            } else {
                usize::MAX
            };
            for batch in std::mem::take(&mut parts).chunks(BATCH_PARTS) {
                standing.keep_up(meter, true)?;
                if standing.is_settled() {
                    return Ok(());
                } else if meter.work >= growth_due {
                    let samples = samples(
                        successors,
                        &|a, b| pruning.is_needless(wholes[a as usize], wholes[b as usize]),
                        bound / u64::from(successors.least_cost.max(1)),
                        &mut random,
                        meter,
                    )?;
                    growth_due = tables.grow(&samples, meter)?.1 + meter.work;
                }
                let iteration = Iteration {
                    successors,
                    pruning,
                    wholes,
                    sums: &tables.sums,
                    threshold: bound,
                };
                let workers = if longest == usize::MAX {
                    control.threads()
                } else {
                    1
                };
                for outcome in threads::try_map(workers, batch.iter(), |way| {
                    iteration.search(way, longest, &mut Meter::new(control))
                })? {
                    if let Some(plan) = outcome.plan {
                        standing.report(&plan)?;
                    }
                    threshold = threshold.into_iter().chain(outcome.next).min();
                    parts.extend(outcome.parts);
                    (nodes, meter.nodes, meter.work) = (
                        nodes + outcome.nodes,
                        meter.nodes + outcome.nodes,
                        meter.work + outcome.work,
                    );
                }
            }
        }
        // A way with more moves than there are states has come round to one of them.
        let states = problem
            .task
            .sizes
            .iter()
            .fold(1_u64, |all, &size| all.saturating_mul(size.into()));
        threshold = threshold.filter(|_| {
            bound / u64::from(successors.costs.iter().copied().max().unwrap_or(1)) < states
        });
    }
    Ok(())
}
