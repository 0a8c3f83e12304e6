//! The Cuthill–McKee order: breadth first from a far end of the graph, and the neighbours of a vertex
//! by rising degree. No edge then joins vertices that are far apart in the order.
//!
//! Source: NetworkX, `cuthill_mckee_ordering`. We find the far end by two more such passes.

use crate::control::Control;
use crate::error::Stop;
use crate::model::Lists;

/// All the vertices of an undirected graph, one connected part after another.
pub(crate) fn cuthill_mckee(graph: &Lists, control: &Control) -> Result<Vec<u32>, Stop> {
    const PASSES: u8 = 3;
    let mut passes = control.filled(0u8, graph.len())?;
    let (mut order, mut ticker) = (Vec::with_capacity(graph.len()), control.ticker());
    let degree = |vertex: &u32| graph[*vertex as usize].len();
    for first in 0..graph.len() as u32 {
        let (begun, mut start) = (order.len(), first);
        for pass in passes[first as usize] + 1..=PASSES {
            order.truncate(begun);
            order.push(start);
            passes[start as usize] = pass;
            let mut level = begun..begun + 1;
            while !level.is_empty() {
                start = (order[level.clone()].iter().copied().min_by_key(degree)).unwrap_or(start);
                for at in level.clone() {
                    let (neighbours, known) = (&graph[order[at] as usize], order.len());
                    ticker.tick_by(1 + neighbours.len() as u64 / 32)?;
                    let is_new =
                        |&&next: &&u32| std::mem::replace(&mut passes[next as usize], pass) != pass;
                    order.extend(neighbours.iter().filter(is_new));
                    order[known..].sort_by_key(degree);
                }
                level = level.end..order.len();
            }
        }
    }
    Ok(order)
}
