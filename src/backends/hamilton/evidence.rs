//! What 2-factors can give to a certificate.

use super::filtering::Factored;
use super::prechecks::Prechecks;
use super::residual::Residual;
use super::two_factor::Draft;
use super::{Circuit, Edges, Halt, filtering};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Graph, Lists, Witness};

/// The witness that is found without a search, if any.
pub(crate) fn witness(graph: &Graph, control: &Control) -> Result<Witness, Stop> {
    let filter = || {
        let circuit = Circuit::new(graph, &Prechecks::new(graph, control)?, control)?;
        let mut edges = Edges::new(&circuit, control)?;
        filtering::at_the_root(&mut edges, &mut Draft::default(), control)
    };
    match (graph.vertices() > 2).then(filter) {
        Some(Err(Halt::Stopped(stop))) => Err(stop),
        Some(Err(Halt::NoTour(witness))) => Ok(witness),
        _ => Ok(Witness::Exhausted),
    }
}

/// Dual values of the problem of giving each node the `edges` that it needs, and whether the graph
/// is bipartite. Only then can they refute every such problem that has no solution.
///
/// If there is none, they mark a set that breaks Hall's condition. Else they rank the strongly
/// connected components, which makes every edge that is in no solution negative.
pub(crate) fn potentials(
    edges: &[[u32; 2]],
    need: &[u8],
    control: &Control,
) -> Result<(Vec<i32>, bool), Stop> {
    control.reserve(32 * edges.len() + 64 * need.len())?;
    let (nodes, pairs) = (need.len(), Lists::from_iter(edges.iter().copied()));
    let incident = pairs.transposed_within(nodes, |&node| node as usize, control)?;
    let other = |node: u32, edge: u32| edges[edge as usize][0] ^ edges[edge as usize][1] ^ node;
    let links = (0..).zip(incident.iter());
    let residual = Residual {
        names: (0..nodes as u32).collect(),
        links: links
            .map(|(node, own)| own.iter().map(move |&edge| other(node, edge)))
            .collect(),
        need: need.to_vec(),
        mates: Vec::new(),
    };
    let (factored, is_complete) = Factored::attempt(residual, &Draft::default(), control)?;
    let Factored {
        links,
        is_left,
        factor,
        ..
    } = &factored;
    let mut values = vec![0; links.len()];
    if is_complete {
        for (node, rank) in factored.components(control)?.into_iter().enumerate() {
            let rank = (rank as usize - links.len()) as i32;
            values[node] = if is_left[node] { -rank } else { rank };
        }
    } else {
        let mut open = Vec::from_iter((0..links.len() as u32).find(|&node| factor.lacks(node)));
        values[open[0] as usize] = 1;
        while let Some(node) = open.pop() {
            let own = values[node as usize];
            for &next in &links[node as usize] {
                if values[next as usize] == 0 && factor.has(node, next) == (own < 0) {
                    values[next as usize] = -own;
                    open.push(next);
                }
            }
        }
    }
    let with_copy = |node: usize| values[node] + values.get(nodes + node).unwrap_or(&0);
    Ok(((0..nodes).map(with_copy).collect(), links.len() == nodes))
}
