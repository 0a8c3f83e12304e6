//! Finds the tours, by going back through the layers from the last state.

use std::ops::ControlFlow;

use super::layer::Layer;
use super::steps::{Arc, Steps};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::Graph;

/// Gives `visit` each tour until it breaks off. `layers` are those before each step, and the last
/// step must lead to a state. Every state was reached from the first, so no way back is in vain.
pub(super) fn tours(
    graph: &Graph,
    steps: &Steps,
    layers: &[Layer],
    control: &Control,
    mut visit: impl FnMut(&[u32]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut arcs, mut ticker) = (Vec::new(), control.ticker());
    // The steps that are left to undo, the state, the move from it, and the arcs chosen after that.
    let mut pending = vec![(layers.len(), (0, 0), None, 0)];
    while let Some((left, state, made, kept)) = pending.pop() {
        arcs.truncate(kept);
        arcs.extend(made.into_iter().flat_map(|made| steps.all[left].arcs(made)));
        if let Some(at) = left.checked_sub(1) {
            ticker.tick_by(2 + layers[at].bytes() as u64 / 2048)?;
            let ways = layers[at].before(&steps.all[at], state).into_iter().rev();
            pending.extend(ways.map(|(made, earlier)| (at, earlier, Some(made), arcs.len())));
            continue;
        }
        let mut tour = tour_of(graph, &arcs)
            .ok_or_else(|| Error::internal("frontier cannot retrace its tour"))?;
        for _ in 0..steps.tours_per_cycle {
            if visit(&tour)?.is_break() {
                return Ok(());
            }
            tour.reverse();
        }
    }
    Ok(())
}

/// The tour that the cycle of `arcs` stands for.
fn tour_of(graph: &Graph, arcs: &[Arc]) -> Option<Vec<u32>> {
    // For each vertex of the cycle, the next and the one before. Either will do if it is undirected.
    let mut links = vec![[None; 2]; arcs.len()];
    for arc in arcs {
        for side in 0..2 {
            let own = &mut links[arc[side] as usize];
            own[side ^ usize::from(own[side].is_some())] = Some(arc[1 - side]);
        }
    }
    let hub = (!graph.is_closed()).then_some(graph.vertices() as u32);
    let from = |start: u32, side: usize| {
        let onward = |&(before, at): &(u32, u32)| {
            let next = links[at as usize]
                .into_iter()
                .flatten()
                .find(|&next| next != before);
            Some((at, next?))
        };
        let first = links[start as usize][side].map(|next| (start, next));
        let mut cycle = Vec::from_iter(
            std::iter::successors(first, onward)
                .take(links.len())
                .map(|(_, at)| at),
        );
        // It ends with `start`, which may be the hub or the vertex that is to come first.
        match hub {
            Some(_) => cycle.truncate(graph.vertices()),
            None => cycle.rotate_right(usize::from(graph.last().is_none())),
        }
        cycle
    };
    let start = hub.or(graph.last()).or(graph.first()).unwrap_or(0);
    let has_its_ends = |tour: &Vec<u32>| {
        graph.first().is_none_or(|first| tour.starts_with(&[first]))
            && graph.last().is_none_or(|last| tour.ends_with(&[last]))
    };
    // An undirected cycle leaves for the lower neighbour, as with every backend.
    let [next, before] = links[start as usize];
    let side = usize::from(!graph.is_directed() && before < next);
    [side, 1 - side]
        .map(|side| from(start, side))
        .into_iter()
        .find(has_its_ends)
}
