//! Finds one tour, by going back through the layers from the last state.

use super::layer::Layer;
use super::steps::Steps;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::Graph;

/// `layers` are those before each step, and the last step must lead to a state.
pub(super) fn tour(
    graph: &Graph,
    steps: &Steps,
    layers: &[Layer],
    control: &Control,
) -> Result<Vec<u32>> {
    let lost = || Error::internal("frontier cannot retrace its tour");
    // For each vertex of the cycle, the next and the one before. Either will do if it is undirected.
    let mut links = vec![[None; 2]; layers.len()];
    let (mut state, mut ticker) = ((0, 0), control.ticker());
    for (step, layer) in steps.all.iter().zip(layers).rev() {
        ticker.tick_by(1 + layer.bytes() as u64 / 4096)?;
        let (made, earlier) = layer.before(step, state).ok_or_else(lost)?;
        state = earlier;
        for arc in step.arcs(made) {
            for side in 0..2 {
                let own = &mut links[arc[side] as usize];
                own[side ^ usize::from(own[side].is_some())] = Some(arc[1 - side]);
            }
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
    (0..2)
        .map(|side| from(start, side))
        .find(has_its_ends)
        .ok_or_else(lost)
}
