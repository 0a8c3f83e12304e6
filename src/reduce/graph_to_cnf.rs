//! Hamiltonian paths and cycles as clauses, with lazy subtour elimination: one variable for each
//! direction of each edge.
//!
//! A path is a cycle through one extra vertex. [`Arcs`] has the clauses.
//!
//! It keeps existence and count. A graph has no cost.

use std::sync::Arc;

use super::{Preserved, Purpose, Reduced, Reduction, wrong_kind};
use crate::clauses::ClauseWriter;
use crate::control::Control;
use crate::error::Result;
use crate::model::constraints::LazyCuts;
use crate::model::{Arcs, Graph, Kind, Lists, Model, literal_of};

pub(crate) const GRAPH_TO_CNF: Reduction = Reduction {
    from: Kind::Graph,
    to: Kind::Cnf,
    preserves: |_| Preserved::COUNT_AND_COST,
    apply,
};

fn apply(model: &Model, purpose: Purpose, control: &Control) -> Result<Reduced> {
    let Model::Graph(graph) = model else {
        return Err(wrong_kind(model));
    };
    control.reserve(28 * (graph.neighbours.entries().len() + 2 * graph.vertices()))?;
    let cuts = Arc::new(LazyCuts {
        circuits: vec![arcs_of(graph)],
        regions: Vec::new(),
    });
    let arcs = &cuts.circuits[0];
    let mut writer = ClauseWriter::new(arcs.heads.entries().len(), control);
    arcs.write_degrees(1, &mut writer)?;
    if graph.closed && !graph.directed && graph.first.and(graph.last).is_none() {
        write_one_direction(arcs, &mut writer)?;
    }
    if purpose == Purpose::Export {
        arcs.write_positions(&mut writer)?;
    }
    let mut cnf = writer.finish();
    cnf.is_antichain = true;
    if purpose == Purpose::Solving {
        cnf.set_cuts(cuts.clone());
    }
    // The root is the extra vertex of a path, or the end of a cycle that has only that given.
    let skipped = usize::from(!graph.closed || (graph.first.is_none() && graph.last.is_some()));
    let vertices = graph.vertices();
    let labelled = cuts.clone();
    let relabel = move |names: Vec<String>| {
        let name = |vertex: u32, extra| names.get(vertex as usize).map_or(extra, String::as_str);
        let steps = (0..)
            .zip(labelled.circuits[0].heads.iter())
            .filter(|_| !names.is_empty());
        let steps = steps.flat_map(|(tail, heads)| heads.iter().map(move |&head| (tail, head)));
        steps
            .map(|(tail, head)| format!("{} -> {}", name(tail, "(start)"), name(head, "(end)")))
            .collect()
    };
    let lift = move |chosen: &[u32]| {
        let arcs = &cuts.circuits[0];
        let next = arcs.successors(|arc| chosen.binary_search(&(arc as u32)).is_ok());
        let walk = std::iter::successors(Some(arcs.root), |&vertex| next[vertex as usize]);
        let walk = walk.skip(skipped).take(vertices);
        walk.filter(|&v| (v as usize) < vertices).collect()
    };
    Ok(Reduced {
        model: Model::Cnf(cnf),
        lift: Box::new(lift),
        lower: None,
        relabel: Box::new(relabel),
    })
}

/// A directed graph whose Hamiltonian cycles are the model's solutions.
fn arcs_of(graph: &Graph) -> Arcs {
    let extra = graph.vertices() as u32;
    let may_be = |end: Option<u32>, vertex: u32| end.is_none_or(|end| end == vertex);
    let mut heads = Lists::default();
    for vertex in 0..extra {
        let neighbours = graph.neighbours(vertex).iter().copied();
        if graph.closed {
            let is_last = graph.last == Some(vertex);
            heads.push(neighbours.filter(|&head| !is_last || may_be(graph.first, head)));
        } else {
            heads.push(neighbours.chain(may_be(graph.last, vertex).then_some(extra)));
        }
    }
    let mut root = graph.first.or(graph.last).unwrap_or(0);
    if !graph.closed {
        heads.push((0..extra).filter(|&vertex| may_be(graph.first, vertex)));
        root = extra;
    }
    let literals = (0..heads.entries().len() as u32).map(literal_of).collect();
    Arcs {
        heads,
        literals,
        root,
    }
}

/// Of a cycle's two directions, keeps the one that leaves the root for the lower neighbour.
fn write_one_direction(arcs: &Arcs, writer: &mut ClauseWriter<'_>) -> Result<()> {
    let mut has_left = Vec::new();
    for (there, neighbour) in arcs.leaving(arcs.root) {
        has_left.push(there);
        has_left = vec![writer.any(&has_left)?];
        if let Some(back) = arcs.literal(neighbour, arcs.root) {
            writer.clause([-back, has_left[0]])?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::option;
    use proptest::prelude::*;

    use super::*;

    fn graphs() -> impl Strategy<Value = Graph> {
        let ends = [
            option::weighted(0.3, 0..60u32),
            option::weighted(0.3, 0..60u32),
        ];
        let shape = (1..=6u32, any::<[u64; 2]>(), any::<[bool; 2]>(), ends);
        shape.prop_map(|(size, [a, b], [directed, closed], [first, last])| {
            let has = |from: u32, to: u32| {
                let (from, to) = if directed || from < to {
                    (from, to)
                } else {
                    (to, from)
                };
                (from != to || size == 1) && (a | b) >> (8 * from + to) & 1 == 1
            };
            let neighbours = (0..size).map(|from| (0..size).filter(move |&to| has(from, to)));
            Graph {
                neighbours: neighbours.collect(),
                directed,
                closed,
                first: first.map(|first| first % size),
                last: last.map(|last| last % size),
            }
        })
    }

    /// The orders of visits that obey the model, however many stand for one cycle.
    fn walks(graph: &Graph) -> Vec<Vec<u32>> {
        let size = graph.vertices();
        let orders = (0..size as u32).permutations(size).filter(|order| {
            let mut steps = (1..size + usize::from(graph.closed)).map(|at| (at - 1, at % size));
            steps.all(|(from, to)| graph.neighbours(order[from]).contains(&order[to]))
                && graph.first.is_none_or(|first| order[0] == first)
                && graph.last.is_none_or(|last| order[size - 1] == last)
        });
        orders.collect()
    }

    /// What is the same for walks that are one solution.
    fn identity(graph: &Graph, walk: &[u32]) -> Vec<[u32; 2]> {
        let back = graph.closed.then(|| [walk[walk.len() - 1], walk[0]]);
        let steps = walk.windows(2).map(|step| [step[0], step[1]]).chain(back);
        let is_unordered = graph.closed && !graph.directed;
        let steps = steps.map(|[a, b]| {
            if is_unordered && a > b {
                [b, a]
            } else {
                [a, b]
            }
        });
        steps.sorted().collect()
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn the_solutions_are_kept_one_for_one(graph in graphs()) {
            let walks = walks(&graph);
            let identities = |walks: &[Vec<u32>]| {
                walks.iter().map(|walk| identity(&graph, walk)).sorted().collect_vec()
            };
            let wanted = identities(&walks).into_iter().dedup().collect_vec();
            for purpose in [Purpose::Solving, Purpose::Export] {
                let found = GRAPH_TO_CNF.answers_of_clauses(&Model::Graph(graph.clone()), purpose);
                prop_assert!(found.iter().all(|walk| walks.contains(walk)));
                prop_assert_eq!(&identities(&found), &wanted);
            }
        }
    }
}
