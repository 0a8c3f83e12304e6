//! Prechecks: necessary conditions for a tour that take linear time.
//!
//! The graph must be connected, and have no more dead ends than a path has free ends. If it is
//! bipartite, a tour alternates between its sides, so their sizes must suit the ends asked for.
//! Source for that test: cp-algorithms, "Check whether a graph is bipartite". We start its
//! breadth-first search at the graph's middle, as Warnsdorff's rule needs those distances too.

use itertools::Itertools;

use super::{Halt, NONE};
use crate::backends::common::union_find::UnionFind;
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Graph, Witness};

/// Of a directed graph, it holds nothing.
#[derive(Default)]
pub(super) struct Prechecks {
    /// The vertex farthest from the corners, which are the vertices of least degree.
    pub middle: u32,
    /// Each vertex's distance from the middle.
    pub depth: Vec<u32>,
    /// If the graph is bipartite, how many vertices have an even depth and how many an odd one.
    bipartition: Option<[usize; 2]>,
}

/// The result of a breadth-first search.
pub(super) struct Distances {
    /// [`NONE`] for a vertex that is not reached.
    pub of: Vec<u32>,
    farthest: u32,
    has_odd_cycle: bool,
}

pub(super) fn distances(
    graph: &Graph,
    mut queue: Vec<u32>,
    control: &Control,
) -> Result<Distances, Stop> {
    control.reserve(8 * graph.vertices())?;
    let (mut of, mut ticker) = (vec![NONE; graph.vertices()], control.ticker());
    queue.iter().for_each(|&source| of[source as usize] = 0);
    queue.reserve(graph.vertices());
    let (mut done, mut has_odd_cycle) = (0, false);
    while let Some(&vertex) = queue.get(done) {
        ticker.tick_by(1 + graph.neighbours(vertex).len() as u64 / 64)?;
        done += 1;
        let here = of[vertex as usize];
        for &next in graph.neighbours(vertex) {
            let there = &mut of[next as usize];
            has_odd_cycle |= *there == here;
            if *there == NONE {
                *there = here + 1;
                queue.push(next);
            }
        }
    }
    Ok(Distances {
        of,
        farthest: queue.last().copied().unwrap_or(0),
        has_odd_cycle,
    })
}

/// All the tours of one vertex or two, where a cycle is not made of different edges.
pub(super) fn tiny_tours(graph: &Graph) -> Vec<Vec<u32>> {
    let is_tour = |tour: &Vec<u32>| {
        let (first, last) = (tour[0], tour[tour.len() - 1]);
        let mut steps = tour
            .iter()
            .chain(graph.is_closed().then_some(&first))
            .tuple_windows();
        steps.all(|(&from, to)| graph.neighbours(from).contains(to))
            && graph.first().is_none_or(|wanted| wanted == first)
            && graph.last().is_none_or(|wanted| wanted == last)
    };
    let orders = (0..graph.vertices() as u32).permutations(graph.vertices());
    let most = if graph.is_closed() { 1 } else { 2 };
    orders.filter(is_tour).take(most).collect()
}

fn refute_if(is_refuted: bool, witness: impl FnOnce() -> Witness) -> Result<(), Halt> {
    match is_refuted {
        true => Err(Halt::NoTour(witness())),
        false => Ok(()),
    }
}

impl Prechecks {
    /// For a graph of at least three vertices.
    pub fn new(graph: &Graph, control: &Control) -> Result<Self, Halt> {
        let has_one_end = graph.first().is_some() && graph.first() == graph.last();
        refute_if(has_one_end, || Witness::Exhausted)?;
        if graph.is_directed() {
            return directed(graph).map(|()| Prechecks::default());
        }
        let vertices = || 0..graph.vertices() as u32;
        let corners = vertices().min_set_by_key(|&vertex| graph.neighbours(vertex).len());
        let (corner, has_leaves) = (corners[0], graph.neighbours(corners[0]).len() == 1);
        let mut leaves = if has_leaves {
            corners.clone()
        } else {
            Vec::new()
        };
        let middle = distances(graph, corners, control)?.farthest;
        let from_middle = distances(graph, vec![middle], control)?;
        let depth = from_middle.of;
        let is_unreached = |&vertex: &u32| depth[vertex as usize] == NONE;
        if let Some(apart) = [corner].into_iter().chain(vertices()).find(is_unreached) {
            return Err(Halt::NoTour(Witness::Disconnected(apart, middle)));
        }

        let given = [graph.first(), graph.last()];
        let mut free_ends = 0;
        if !graph.is_closed() {
            leaves.retain(|&leaf| !given.contains(&Some(leaf)));
            free_ends = given.iter().filter(|end| end.is_none()).count();
        }
        refute_if(leaves.len() > free_ends, || Witness::DeadEnds(leaves))?;

        let odd = depth.iter().filter(|&&depth| depth % 2 == 1).count();
        let prechecks = Prechecks {
            middle,
            bipartition: (!from_middle.has_odd_cycle).then_some([depth.len() - odd, odd]),
            depth,
        };
        prechecks.sides_allow(graph).map(|()| prechecks)
    }

    /// Always 0 where the graph is not bipartite.
    pub fn side(&self, vertex: u32) -> usize {
        (self.bipartition).map_or(0, |_| self.depth[vertex as usize] as usize % 2)
    }

    pub fn has_equal_sides(&self) -> bool {
        self.bipartition.is_some_and(|[even, odd]| even == odd)
    }

    /// Whether the sides let a path end at `vertex`, given what is known of its other end.
    pub fn can_end(&self, vertex: u32, other_end: Option<u32>) -> bool {
        let side = self.side(vertex);
        match self.bipartition {
            None => true,
            Some([even, odd]) if even == odd => other_end.is_none_or(|end| self.side(end) != side),
            Some(sizes) => sizes[side] == sizes[1 - side] + 1,
        }
    }

    fn sides_allow(&self, graph: &Graph) -> Result<(), Halt> {
        let Some([even, odd]) = self.bipartition else {
            return Ok(());
        };
        let can_end = |end: Option<u32>, other| end.is_none_or(|end| self.can_end(end, other));
        let alternates = even.abs_diff(odd) <= usize::from(!graph.is_closed())
            && can_end(graph.first(), graph.last())
            && can_end(graph.last(), graph.first());
        refute_if(!alternates, || {
            let (even, odd) = (0..graph.vertices() as u32).partition(|&at| self.side(at) == 0);
            Witness::sides(even, odd)
        })
    }
}

fn directed(graph: &Graph) -> Result<(), Halt> {
    let vertices = || 0..graph.vertices() as u32;
    let mut sets = UnionFind::new(graph.vertices());
    let mut is_entered = vec![false; graph.vertices()];
    for from in vertices() {
        for &to in graph.neighbours(from) {
            sets.union(from, to);
            is_entered[to as usize] = true;
        }
    }
    if let Some(apart) = vertices().find(|&vertex| sets.find(vertex) != 0) {
        return Err(Halt::NoTour(Witness::Disconnected(0, apart)));
    }
    let sources = vertices().filter(|&vertex| !is_entered[vertex as usize]);
    let sinks = vertices().filter(|&vertex| graph.neighbours(vertex).is_empty());
    for (mut stuck, end) in [
        (sources.collect_vec(), graph.first()),
        (sinks.collect(), graph.last()),
    ] {
        stuck.retain(|&vertex| graph.is_closed() || Some(vertex) != end);
        let room = usize::from(!graph.is_closed() && end.is_none());
        refute_if(stuck.len() > room, || Witness::DeadEnds(stuck))?;
    }
    Ok(())
}
