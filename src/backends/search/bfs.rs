//! Breadth-first search: visits the states in order of depth, so the first goal is a nearest one.
//!
//! Where moves have costs, it is [uniform-cost search](super::cheapest).
//!
//! Source: cp-algorithms, "Breadth-first search". Our store is also the queue.
//!
//! It uses no heuristic, partial expansion or subtree count, so it is a check on those. It shares
//! its [store](crate::backends::common::store) with `astar`, so it is no check on that: a fault there could mislead
//! both.

use crate::backend::{Backend, Findings};
use crate::backends::common::pace::Pace;
use crate::backends::common::store::{Arena, Store, hash};
use crate::backends::wrong_kind;
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::{Feature, Kind, Model, Objective, Query, Space, Witness};

pub(crate) struct Bfs;

impl Backend for Bfs {
    fn name(&self) -> &str {
        "bfs"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Space]
    }

    fn features(&self, _kind: Kind) -> &[Feature] {
        use Feature::*;
        &[Fewest, Cheapest, RepeatedStates, Listing, Counting]
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::Space(space) = model else {
            return Err(wrong_kind(model));
        };
        if query == Query::Best && space.objective == Objective::Cheapest {
            return super::cheapest::search(space, &|_| 0, control, findings);
        } else if query == Query::Best {
            return Ok(nearest_goal(space, control, findings)?);
        }
        let mut goals = 0;
        let ending = each_goal(space, control, |arena, id| match query {
            Query::All => findings.solution(&arena.path(id)),
            _ => {
                goals += 1;
                Ok(())
            }
        });
        if query.is_count() {
            findings.add(goals);
        }
        Ok(ending?)
    }
}

/// States are stored in order of depth, so the store is also the queue.
fn nearest_goal(space: &Space, control: &Control, findings: &mut Findings<'_>) -> Result<(), Stop> {
    if space.is_goal(&space.start) {
        return findings.solution(&space.start);
    }
    let mut store = Store::new(&space.start, control)?;
    let (mut pace, mut successors) = (Pace::new(control), Vec::new());
    let (mut parent, mut depth) = (0, 0);
    while parent < store.arena.len() {
        if store.arena.depth(parent) == depth {
            depth += 1;
            findings.lower_bound(depth);
        }
        successors.clear();
        space.expand(store.arena.state(parent), &mut successors);
        for next in successors.chunks_exact(space.start.len()) {
            if let Some(id) = store.reach(next, hash(next), parent, depth)?
                && space.is_goal(next)
            {
                return findings.solution(&store.arena.path(id));
            }
        }
        pace.step(successors.len())?;
        parent += 1;
    }
    findings.refute(Witness::Reachable(parent.into()));
    Ok(())
}

/// Visits the goals of a tree, the nearest first.
fn each_goal(
    space: &Space,
    control: &Control,
    mut visit: impl FnMut(&Arena<'_>, u32) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut arena = Arena::new(&space.start, control);
    let (mut pace, mut successors) = (Pace::new(control), Vec::new());
    let mut parent = 0;
    while parent < arena.len() {
        if space.is_goal(arena.state(parent)) {
            visit(&arena, parent)?;
        }
        successors.clear();
        space.expand(arena.state(parent), &mut successors);
        let depth = arena.depth(parent) + 1;
        for next in successors.chunks_exact(space.start.len()) {
            arena.push(next, parent, depth)?;
        }
        pace.step(successors.len())?;
        parent += 1;
    }
    Ok(())
}
