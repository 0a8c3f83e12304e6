//! Counts solutions by the method that suits the model's shape: a search, or dynamic programming.
//!
//! They are compared by Knuth's estimate of a search tree's size, which multiplies the numbers of
//! branches along random paths. Source: Knuth's DANCE-RANDOM. We use it only to choose, so a few
//! paths are enough.

use rand::SeedableRng;

use super::completion::Completion;
use super::frontier::Frontier;
use super::presolve::Presolved;
use super::sparse::{Rows, Sparse};
use super::tree::{self, CoverTree, SPLITTING_RULE};
use super::tuning::{ESTIMATE_PATHS, HOPELESS_NODES, NOTABLE_NODES, Tuning, dp_steps_a_node};
use super::walk::{Verdict, Walk, finished};
use super::{frontier_dp, invariants, item_order};
use crate::backend::Findings;
use crate::backends::common::work_split;
use crate::control::{Control, Random};
use crate::error::Stop;
use crate::model::{Count, ExactCover, Shard, Witness};

/// Adds the solutions of `cover` to `total`; when stopped, those found until then. Returns the
/// witness if there is a short proof that there is none.
pub(super) fn count(
    cover: &ExactCover,
    tuning: Tuning,
    control: &Control,
    total: &mut Count,
) -> Result<Option<Witness>, Stop> {
    control.estimate_done(0.0);
    let mut walk = Walk::new(control, tuning.trial_nodes(cover), None);
    let ending = finished(tree::explore(cover, tuning, &mut walk));
    if ending != Ok(false) {
        *total += walk.solutions.into();
        return ending.map(|_| None);
    }
    let found = walk.solutions;
    drop(walk);
    if found == 0
        && let Some(witness) = invariants::refutation(cover, control)?
    {
        return Ok(Some(witness));
    }
    let without_search = || {
        let rows = tree::rows(cover, control)?;
        Ok((without_search(&rows, found > 0, tuning, control)?, rows))
    };
    match without_search().inspect_err(|_: &Stop| *total += found.into())? {
        (Some(count), _) => *total += count,
        (None, rows) => {
            let new_tree = || CoverTree::new(&rows, tuning, control);
            work_split::count(new_tree, vec![Vec::new()], control, total)?
        }
    }
    Ok(None)
}

/// Counts one shard. It always searches: dynamic programming has no parts to count apart.
pub(super) fn count_shard(
    cover: &ExactCover,
    shard: Shard,
    tuning: Tuning,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<(), Stop> {
    let rows = tree::rows(cover, control)?;
    let new_tree = || CoverTree::new(&rows, tuning, control);
    let own = work_split::of_shard(
        &mut new_tree()?,
        Vec::new(),
        (shard, SPLITTING_RULE),
        control,
        findings,
    )?;
    if invariants::refutation(cover, control)?.is_some() {
        return Ok(());
    }
    let mut total = Count::default();
    let ending = work_split::count(new_tree, own, control, &mut total);
    findings.add(total);
    ending
}

/// The count by a presolve or by dynamic programming, unless the search is likely to be quicker.
fn without_search(
    rows: &Rows<'_>,
    has_solution: bool,
    tuning: Tuning,
    control: &Control,
) -> Result<Option<Count>, Stop> {
    let cover = rows.cover;
    let by_dp = |frontier: &Option<Frontier>, most_steps: f64| {
        let Some(frontier) = frontier.as_ref().filter(|_| tuning.dp_steps > 0) else {
            return Ok(None);
        };
        let count = frontier_dp::count(frontier, control, most_steps);
        control.estimate_done(0.0);
        count
    };
    let mut frontier = Frontier::new(cover, control);
    if let Some(count) = by_dp(&frontier, tuning.dp_steps as f64)? {
        return Ok(Some(count));
    }
    let nodes = estimate_nodes(rows, tuning, control)?;
    let search_steps = nodes * dp_steps_a_node(cover.options.len());
    if nodes >= NOTABLE_NODES {
        if !has_solution && is_refuted_by_presolve(cover, tuning, control)? {
            return Ok(Some(Count::default()));
        }
        frontier = item_order::narrowest(cover, frontier, search_steps, control)?;
    }
    by_dp(&frontier, search_steps)
}

/// Whether a short turn of the search for one solution, with all its pruning, shows there is none.
fn is_refuted_by_presolve(
    cover: &ExactCover,
    tuning: Tuning,
    control: &Control,
) -> Result<bool, Stop> {
    let Some(model) = Presolved::new(cover, tuning) else {
        return Ok(false);
    };
    match Completion::new(&model, tuning, control)? {
        Some(mut completion) => Ok(completion.attempt(tuning.turn_nodes)? == Verdict::Impossible),
        None => Ok(true),
    }
}

/// Knuth's estimate of the size of the search tree, from random paths down it.
fn estimate_nodes(rows: &Rows<'_>, tuning: Tuning, control: &Control) -> Result<f64, Stop> {
    let mut sparse = Sparse::new(rows, tuning.kernel, control)?;
    let (mut random, mut sum) = (Random::seed_from_u64(0), 0.0);
    for _ in 0..ESTIMATE_PATHS {
        sparse.decide(&[]);
        sum += sparse.dive(0, &mut random, control)?;
        // No search would ever end, so there is no need to know more.
        if sum > HOPELESS_NODES {
            break;
        }
    }
    Ok(sum / f64::from(ESTIMATE_PATHS))
}
