//! Finds one solution, or lists them, with no dependence on the number of threads.
//!
//! A short search comes first, then the modular invariants. A model whose states repeat goes to the
//! pruned search. Any other gets randomised restarts, which guard against the heavy tail of an
//! early wrong turn, and then an exhaustive search.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::completion::Completion;
use super::frontier::Frontier;
use super::invariants;
use super::presolve::Presolved;
use super::pruning::key_steps;
use super::sparse::Rows;
use super::tree::{self, CoverTree};
use super::tuning::{
    EXHAUSTIVE_PARTS, OPTIONS_PER_RESTART_ROUND, OPTIONS_PER_SHARED_DIVE, SHARED_DIVE_FACTOR,
    Tuning,
};
use super::walk::{Verdict, Walk, finished};
use crate::backend::Findings;
use crate::backends::common::work_split;
use crate::control::Control;
use crate::error::Stop;
use crate::model::{ExactCover, Witness};
use crate::platform::threads::{self, locked};

/// One solution, or why there is none. Cheap methods go first.
pub(super) fn any_solution(
    cover: &ExactCover,
    tuning: Tuning,
    control: &Control,
) -> Result<Result<Vec<u32>, Witness>, Stop> {
    let nodes = tuning.attempt_nodes(cover);
    match Verdict::of(control, nodes, |walk| tree::explore(cover, tuning, walk))? {
        Verdict::Found(answer) => return Ok(Ok(answer)),
        Verdict::Impossible => return Ok(Err(Witness::Exhausted)),
        Verdict::OutOfNodes => {}
    }
    hard_solution(cover, tuning, control)
}

/// The same for a model that a short search has not settled.
fn hard_solution(
    cover: &ExactCover,
    tuning: Tuning,
    control: &Control,
) -> Result<Result<Vec<u32>, Witness>, Stop> {
    if let Some(witness) = invariants::refutation(cover, control)? {
        return Ok(Err(witness));
    }
    // Memoisation pays if the search meets the same states again and again, and can tell.
    let has_repeating_states = |model: &Presolved| {
        key_steps(model.cover()).is_some()
            && (model.cover().has_multiplicities() || Frontier::new(cover, control).is_some())
    };
    let answer = match Presolved::new(cover, tuning).filter(has_repeating_states) {
        Some(model) => match Completion::new(&model, tuning, control)? {
            Some(mut completion) => completion.any_solution()?,
            None => None,
        },
        None => {
            let rows = tree::rows(cover, control)?;
            match restart(&rows, tuning, control)? {
                Verdict::Found(answer) => Some(answer),
                Verdict::Impossible => None,
                Verdict::OutOfNodes => exhaust(&rows, tuning, control)?,
            }
        }
    };
    Ok(answer.ok_or(Witness::Exhausted))
}

/// Reports every solution, in constant memory.
pub(super) fn list(
    cover: &ExactCover,
    tuning: Tuning,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<(), Stop> {
    let mut report = |answer: &[u32]| findings.solution(answer);
    let mut walk = Walk::new(control, tuning.attempt_nodes(cover), Some(&mut report));
    walk.goes_on_once_solved = true;
    if finished(tree::explore(cover, tuning, &mut walk))? {
        return Ok(());
    }
    drop(walk);
    match hard_solution(cover, tuning, control)? {
        Err(witness) => findings.refute(witness),
        // Other solutions tend to lie near this one, so the listing starts from it.
        Ok(first) => {
            let mut walk = Walk::new(control, Walk::ENDLESS, Some(&mut report));
            let rows = tree::rows(cover, control)?;
            finished(CoverTree::new(&rows, tuning, control)?.explore_from_here(&first, &mut walk))?;
        }
    }
    Ok(())
}

/// Short searches from other places. An early wrong turn can cost any time at all, while most
/// parts of the tree of a model with many solutions have one close by.
fn restart(rows: &Rows<'_>, tuning: Tuning, control: &Control) -> Result<Verdict, Stop> {
    let cover = rows.cover;
    let mut tree = CoverTree::new(rows, tuning, control)?;
    // Filling a board from one side leaves no pockets behind.
    tree.sparse.most_branches = 2;
    let nodes = tuning.trial_nodes(cover);
    let in_order = Verdict::of(control, nodes, |walk| tree.explore(&[], walk))?;
    if in_order != Verdict::OutOfNodes {
        return Ok(in_order);
    }
    drop(tree);
    let mut tree = CoverTree::new(rows, tuning, control)?;
    let (mut random, options) = (control.random(), cover.options.len());
    let bottom = (options / 2).min(tuning.dense_options / 2);
    let mut middle = tree.sparse.mark();
    // A large model costs much to descend, so most of its rounds start from part of the way down.
    for round in 0..tuning.restarts * (1 + options / OPTIONS_PER_RESTART_ROUND) {
        if round % tuning.restarts.min(1 + options / OPTIONS_PER_SHARED_DIVE) == 0 {
            tree.sparse.decide(&[]);
            tree.sparse
                .dive(SHARED_DIVE_FACTOR * bottom, &mut random, control)?;
            middle = tree.sparse.mark();
        }
        tree.sparse.undo(middle);
        tree.sparse.dive(bottom, &mut random, control)?;
        if let found @ Verdict::Found(_) =
            Verdict::of(control, nodes, |walk| tree.explore_from_here(&[], walk))?
        {
            return Ok(found);
        }
    }
    Ok(Verdict::OutOfNodes)
}

/// The first solution of the first part that has one. Threads take the parts in order, and leave
/// one as soon as an earlier one is solved.
fn exhaust(rows: &Rows<'_>, tuning: Tuning, control: &Control) -> Result<Option<Vec<u32>>, Stop> {
    let new_tree = || CoverTree::new(rows, tuning, control);
    let parts = work_split::split(
        &mut new_tree()?,
        vec![Vec::new()],
        EXHAUSTIVE_PARTS,
        control,
    )?;
    let first_settled = Arc::new(AtomicUsize::new(usize::MAX));
    let search = |tree: &mut Result<CoverTree<'_>, Stop>,
                  (index, part): (usize, &work_split::Part)| {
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
    let is_open = |_: &_| first_settled.load(Relaxed) == usize::MAX;
    let open = Mutex::new(parts.iter().enumerate().take_while(is_open));
    let worker = || {
        let mut tree = new_tree();
        std::iter::from_fn(|| locked(&open).next()).find_map(|part| search(&mut tree, part))
    };
    let settled = threads::run(control.threads().min(parts.len()), worker);
    // A stop in an earlier part does not undo a solution.
    let rank = |(index, settled): &(usize, Result<Vec<u32>, Stop>)| (settled.is_err(), *index);
    let settled = settled.into_iter().flatten().min_by_key(rank);
    settled.map(|(_, answer)| answer).transpose()
}
