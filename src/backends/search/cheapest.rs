//! Plain A* for moves with costs. With no heuristic it is uniform-cost search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::backend::Findings;
use crate::backends::common::pace::Pace;
use crate::backends::common::store::{Store, deeper, hash};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Space, Witness};

pub(super) fn search(
    space: &Space,
    heuristic: &dyn Fn(&[u32]) -> u32,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<()> {
    let (mut store, mut pace) = (Store::new(&space.start, control)?, Pace::new(control));
    let (mut open, mut bound) = (BinaryHeap::from([(Reverse(0), 0, 0)]), 0);
    let (mut successors, mut costs) = (Vec::new(), Vec::new());
    while let Some((Reverse(f_value), depth, id)) = open.pop() {
        let state = store.arena.state(id);
        if store.arena.depth(id) < depth {
            continue;
        } else if space.is_goal(state) {
            return Ok(findings.solution(&store.arena.path(id))?);
        } else if f_value > bound {
            bound = f_value;
            findings.lower_bound(bound);
        }
        successors.clear();
        space.expand_with_costs(state, &mut successors, &mut costs);
        for (next, cost) in successors
            .chunks_exact(space.start.len())
            .zip(costs.drain(..))
        {
            let depth = deeper(depth, cost)?;
            if let Some(child) = store.reach(next, hash(next), id, depth)? {
                open.push((
                    Reverse(u64::from(depth) + u64::from(heuristic(next))),
                    depth,
                    child,
                ));
            }
        }
        pace.step(successors.len())?;
    }
    findings.refute(Witness::Reachable(store.arena.len().into()));
    Ok(())
}
