//! Finds one solution, or lists them, with no dependence on the number of threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::frontier::Frontier;
use super::oracle::{Oracle, Rewritten};
use super::tree::{self, CoverTree};
use super::walk::{Halt, Verdict, Walk, finished};
use super::{Method, invariants};
use crate::backend::{Findings, parts};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{ExactCover, Witness};

/// The parts of an exhaustive search. It is fixed, as it decides which solution comes first.
const PARTS: usize = 512;

/// One solution, or why there is none. Cheap methods go first.
pub(super) fn any_solution(
    cover: &ExactCover,
    method: Method,
    control: &Control,
) -> Result<Result<Vec<u32>, Witness>, Stop> {
    let nodes = method.attempt_nodes(cover);
    match Verdict::of(control, nodes, |walk| tree::explore(cover, method, walk))? {
        Verdict::Found(answer) => return Ok(Ok(answer)),
        Verdict::Impossible => return Ok(Err(Witness::Exhausted)),
        Verdict::OutOfNodes => {}
    }
    if let Some(witness) = invariants::refutation(cover, control)? {
        return Ok(Err(witness));
    }
    let is_narrow = || Frontier::new(cover, control).is_some();
    let answer =
        match Rewritten::new(cover, method).filter(|model| model.has_repeating_states(is_narrow)) {
            Some(model) => match Oracle::new(&model, method, control)? {
                Some(mut oracle) => oracle.any_solution()?,
                None => None,
            },
            None => match restart(cover, method, control)? {
                Some((shuffled, answer)) => answer.map(|answer| shuffled.lift(&answer)),
                None => exhaust(cover, method, control)?,
            },
        };
    Ok(answer.ok_or(Witness::Exhausted))
}

/// Reports every solution, in constant memory.
pub(super) fn list(
    cover: &ExactCover,
    method: Method,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<(), Stop> {
    let mut report = |answer: &[u32]| findings.solution(answer);
    let mut walk = Walk::new(control, method.attempt_nodes(cover), Some(&mut report));
    walk.goes_on_once_solved = true;
    if finished(tree::explore(cover, method, &mut walk))? {
        return Ok(());
    }
    drop(walk);
    if let Some(witness) = invariants::refutation(cover, control)? {
        findings.refute(witness);
        return Ok(());
    }
    // The order in which one solution came quickly is a good one to list them in.
    let ending = match restart(cover, method, control)? {
        Some((_, None)) => Ok(()),
        Some((shuffled, Some(_))) => {
            let mut report = |answer: &[u32]| findings.solution(&shuffled.lift(answer));
            shuffled.explore(
                method,
                &mut Walk::new(control, Walk::ENDLESS, Some(&mut report)),
            )
        }
        None => {
            let mut report = |answer: &[u32]| findings.solution(answer);
            tree::explore(
                cover,
                method,
                &mut Walk::new(control, Walk::ENDLESS, Some(&mut report)),
            )
        }
    };
    finished(ending).map(drop)
}

/// A model with its options in another order, and a rule to branch by.
struct Shuffled {
    cover: ExactCover,
    originals: Vec<u32>,
    sweeps: bool,
}

impl Shuffled {
    fn explore(&self, method: Method, walk: &mut Walk<'_>) -> Result<(), Halt> {
        let mut tree = CoverTree::new(&self.cover, method, walk.control)?;
        if self.sweeps {
            tree.sparse.most_branches = 2;
        }
        tree.explore(&[], walk)
    }

    fn lift(&self, answer: &[u32]) -> Vec<u32> {
        answer
            .iter()
            .map(|&option| self.originals[option as usize])
            .collect()
    }
}

/// An order, and what a short search in it has settled.
type Settled = (Shuffled, Option<Vec<u32>>);

/// Short searches in other orders. An early wrong turn can cost any time at all, while most
/// orders of a model with many solutions make none.
fn restart(cover: &ExactCover, method: Method, control: &Control) -> Result<Option<Settled>, Stop> {
    let mut random = control.random();
    for round in 0..method.restarts {
        if control
            .reserve(size_of_val(cover.options.entries()))
            .is_err()
        {
            break;
        }
        let mut originals: Vec<u32> = (0..cover.options.len() as u32).collect();
        if round > 0 {
            originals.shuffle(&mut random);
        }
        let mut reordered = cover.without_options();
        let mut ticker = control.ticker();
        for &option in &originals {
            ticker.tick()?;
            reordered
                .options
                .push(cover.options[option as usize].iter().copied());
        }
        let shuffled = Shuffled {
            cover: reordered,
            originals,
            sweeps: round % 4 == 0,
        };
        match Verdict::of(control, method.attempt_nodes(cover), |walk| {
            shuffled.explore(method, walk)
        })? {
            Verdict::Found(answer) => return Ok(Some((shuffled, Some(answer)))),
            Verdict::Impossible => return Ok(Some((shuffled, None))),
            Verdict::OutOfNodes => {}
        }
    }
    Ok(None)
}

/// The first solution of the first part that has one. Threads take the parts in order, and leave
/// one as soon as an earlier one is solved.
fn exhaust(
    cover: &ExactCover,
    method: Method,
    control: &Control,
) -> Result<Option<Vec<u32>>, Stop> {
    let new_tree = || CoverTree::new(cover, method, control);
    let parts = parts::split(&mut new_tree()?, vec![Vec::new()], PARTS, control)?;
    let first_settled = Arc::new(AtomicUsize::new(usize::MAX));
    let search = |tree: &mut Result<CoverTree<'_>, Stop>, (index, part): (usize, &parts::Part)| {
        let verdict = Verdict::of(control, Walk::ENDLESS, |walk| {
            walk.race = Some((index, first_settled.clone()));
            tree.as_mut().map_err(|stop| *stop)?.explore(part, walk)
        });
        let settled = match verdict {
            Ok(Verdict::Found(answer)) => Ok(answer),
            Ok(_) => return None,
            Err(stop) => Err(stop),
        };
        first_settled.fetch_min(index, Relaxed);
        Some((index, settled))
    };
    let settled = control.in_pool(|| {
        let open = parts
            .iter()
            .enumerate()
            .take_while(|_| first_settled.load(Relaxed) == usize::MAX);
        // A stop in an earlier part does not undo a solution.
        let rank = |(index, settled): &(usize, Result<Vec<u32>, Stop>)| (settled.is_err(), *index);
        open.par_bridge()
            .map_init(new_tree, search)
            .flatten()
            .min_by_key(rank)
    })?;
    settled.map(|(_, answer)| answer).transpose()
}
