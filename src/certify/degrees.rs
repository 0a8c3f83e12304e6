//! No tour, by *potentials*: a number for each node, where an edge is worth those of its two ends.
//!
//! A tour takes a known number of edges at each node, so its worth is known. If even all the edges
//! of positive worth fall short of that, there is no tour. Otherwise a tour can take no edge that
//! loses more than they have to spare, and the other edges may fall into pieces.

use super::tour::may_be;
use super::{Checked, index};
use crate::control::Control;
use crate::model::Graph;

/// An undirected graph in which every tour is a cycle through all the nodes.
///
/// The nodes are the vertices and, for a path, one more that joins its ends. In a directed graph
/// each of those is the way out, and the ways in follow them in the same order.
pub(crate) struct Degrees {
    /// The edges that the cycle must take, and those that it may.
    fixed: Vec<[u32; 2]>,
    pub edges: Vec<[u32; 2]>,
    /// How many of the latter it takes at each node.
    pub need: Vec<u8>,
}

impl Degrees {
    pub fn new(graph: &Graph, control: &Control) -> Checked<Self> {
        ensure!(graph.vertices() > 2, "potentials need three vertices");
        control.reserve(8 * graph.neighbours.entries().len() + 40 * graph.vertices())?;
        let hub = graph.vertices() as u32;
        let nodes = hub + u32::from(!graph.closed);
        let closing = graph.last.zip(graph.first).filter(|_| graph.closed);
        let steps = (0..hub).flat_map(|a| graph.neighbours(a).iter().map(move |&b| [a, b]));
        let ends = (0..hub).filter(|_| !graph.closed);
        let (mut fixed, mut edges) = (Vec::new(), Vec::new());
        if graph.directed {
            let is_open = |&[a, b]: &[u32; 2]| closing.is_none_or(|end| a != end.0 || b == end.1);
            let starts = ends.clone().filter(|&v| may_be(graph.first, v));
            let stops = ends.filter(|&v| may_be(graph.last, v));
            let through_hub = starts.map(|v| [hub, v]).chain(stops.map(|v| [v, hub]));
            edges.extend(
                steps
                    .filter(is_open)
                    .chain(through_hub)
                    .map(|[a, b]| [a, nodes + b]),
            );
            fixed.extend((0..nodes).map(|node| [node, nodes + node]));
        } else {
            let given = graph.first.into_iter().chain(graph.last);
            fixed.extend(closing.map(|(a, b)| [a.min(b), a.max(b)]));
            fixed.extend(given.filter(|_| !graph.closed).map(|end| [end, hub]));
            let all = steps.filter(|[a, b]| a < b).chain(ends.map(|v| [v, hub]));
            edges.extend(all.filter(|edge| !fixed.contains(edge)));
        }
        let mut need = vec![2; (nodes as usize) << u32::from(graph.directed)];
        (fixed.as_flattened().iter()).for_each(|&node| need[node as usize] -= 1);
        control.check()?;
        Ok(Degrees { fixed, edges, need })
    }

    pub fn check(&self, potentials: &[i32], apart: Option<[u32; 2]>, control: &Control) -> Checked {
        let nodes = self.need.len();
        ensure!(potentials.len() == nodes, "{nodes} potentials are needed");
        let of = |node: u32| i64::from(potentials[node as usize]);
        let worth = |&[a, b]: &[u32; 2]| of(a) + of(b);
        let needed = (0..)
            .zip(&self.need)
            .map(|(node, &need)| of(node) * i64::from(need));
        let most = self.edges.iter().map(|edge| worth(edge).max(0));
        let spare = most.sum::<i64>() - needed.sum::<i64>();
        let Some([a, b]) = apart else {
            ensure!(spare < 0, "the edges are worth enough for a tour");
            return Ok(());
        };
        // A union-find forest.
        let (mut parents, mut ticker) = (Vec::from_iter(0..nodes), control.ticker());
        let root = |parents: &mut [usize], mut node: usize| {
            while parents[node] != node {
                parents[node] = parents[parents[node]];
                node = parents[node];
            }
            node
        };
        let usable = self
            .edges
            .iter()
            .filter(|edge| spare + worth(edge).min(0) >= 0);
        for edge in usable.chain(&self.fixed) {
            ticker.tick()?;
            let [one, other] = edge.map(|node| root(&mut parents, node as usize));
            parents[one.max(other)] = one.min(other);
        }
        let (one, other) = (index(a, nodes, "node")?, index(b, nodes, "node")?);
        let is_apart = spare < 0 || root(&mut parents, one) != root(&mut parents, other);
        ensure!(is_apart, "the edges that are left join {a} and {b}");
        Ok(())
    }
}
