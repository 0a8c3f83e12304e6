//! Each vertex's size is that of its region.
//!
//! The edges that are sure to join make the *core* of a region, which bounds its size from below. The
//! edges that still may join bound it from above, where only a vertex that can have the size
//! counts. A core that must grow takes its last way out. Only cores near a change are looked at.

use std::sync::Arc;

use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{Domains, Explanation, Int, Outcome, Store};
use crate::backends::propagate::tuning::work;
use crate::model::Lists;

/// How far past its least size the room of a region is explored, for an upper bound.
const LOOKAHEAD: i64 = 8;
const NO_EDGE: u32 = u32::MAX;

struct Graph {
    sizes: Vec<Int>,
    joins: Vec<Int>,
    edges: Arc<[[u32; 2]]>,
    /// The edges at each vertex.
    incident: Lists,
}

/// The vertices that a breadth-first search has met, each with the edge that it came by.
#[derive(Clone)]
struct Flood {
    met: Vec<(u32, u32)>,
    is_met: Vec<bool>,
}

impl Graph {
    fn around(&self, vertex: u32) -> impl Iterator<Item = (u32, u32)> {
        let across = move |&edge: &u32| {
            (
                self.edges[edge as usize][0] ^ self.edges[edge as usize][1] ^ vertex,
                edge,
            )
        };
        self.incident[vertex as usize].iter().map(across)
    }

    fn is_joined(&self, edge: u32, domains: &impl Domains) -> bool {
        domains.min(self.joins[edge as usize]) > 0
    }

    /// Whether a region of a size within these bounds may take an edge to a vertex.
    fn is_open(
        &self,
        (vertex, edge): (u32, u32),
        (least, most): (i64, i64),
        domains: &impl Domains,
    ) -> bool {
        let other = self.sizes[vertex as usize];
        domains.max(self.joins[edge as usize]) > 0
            && if least == most {
                domains.contains(other, least)
            } else {
                domains.max(other) >= least
            }
    }
}

impl Flood {
    /// Meets up to `most` vertices, and returns how many.
    fn run(
        &mut self,
        graph: &Graph,
        start: u32,
        most: i64,
        passes: impl Fn((u32, u32)) -> bool,
    ) -> i64 {
        self.met
            .drain(..)
            .for_each(|(vertex, _)| self.is_met[vertex as usize] = false);
        self.met.push((start, NO_EDGE));
        self.is_met[start as usize] = true;
        let mut done = 0;
        while let Some(&(vertex, _)) = self.met.get(done) {
            for step in graph.around(vertex) {
                if self.met.len() as i64 >= most {
                    return self.met.len() as i64;
                } else if !self.is_met[step.0 as usize] && passes(step) {
                    self.is_met[step.0 as usize] = true;
                    self.met.push(step);
                }
            }
            done += 1;
        }
        self.met.len() as i64
    }

    /// The steps from what has been met to what has not.
    fn exits(&self, graph: &Graph) -> impl Iterator<Item = (u32, u32)> {
        let steps = self
            .met
            .iter()
            .flat_map(|&(vertex, _)| graph.around(vertex));
        steps.filter(|step| !self.is_met[step.0 as usize])
    }

    fn explain_joins(&self, graph: &Graph, why: &mut Explanation<'_>) {
        for &(_, edge) in &self.met[1..] {
            why.at_least(graph.joins[edge as usize], 1);
        }
    }

    /// Why a region has no exit `but` one, where its `size` is at least `needed`. The exact size is
    /// named only if it must be, or else each large one would have to be refuted by itself.
    fn explain_walls(
        &self,
        graph: &Graph,
        size: Int,
        mut needed: i64,
        but: u32,
        why: &mut Explanation<'_>,
    ) {
        let (least, is_given) = (
            why.min(size),
            why.is_fixed(size) && size.cells().all(|own| why.is_unchanged(own)),
        );
        let walls = || {
            let exits = self.exits(graph).filter(|own| own.1 != but);
            exits.map(|(vertex, edge)| (graph.sizes[vertex as usize], graph.joins[edge as usize]))
        };
        for (other, _) in walls().filter(|own| why.max(own.1) > 0) {
            needed = needed.max(why.max(other).saturating_add(1));
        }
        let is_exact = is_given || needed > least;
        why.at_least(size, needed.min(least));
        if is_exact {
            why.between(size, least, least);
        }
        for (other, join) in walls() {
            match is_exact {
                true if !why.contains(other, least) => why.lacks(other, least),
                false if why.max(join) > 0 => why.at_most(other, needed - 1),
                _ => why.at_most(join, 0),
            }
        }
    }
}

#[derive(Clone)]
pub struct RegionSizes {
    graph: Arc<Graph>,
    core: Flood,
    room: Flood,
    /// The vertices whose cores are to be looked at.
    pending: Vec<u32>,
    is_pending: Vec<bool>,
}

impl RegionSizes {
    pub fn new(sizes: Vec<Int>, joins: Vec<Int>, edges: Arc<[[u32; 2]]>) -> Self {
        let (ends, vertices): (Lists, _) = (edges.iter().copied().collect(), sizes.len());
        let incident = ends.transposed(vertices, |&end| end as usize);
        let flood = Flood {
            met: Vec::new(),
            is_met: vec![false; vertices],
        };
        RegionSizes {
            graph: Arc::new(Graph {
                sizes,
                joins,
                edges,
                incident,
            }),
            core: flood.clone(),
            room: flood,
            pending: (0..vertices as u32).collect(),
            is_pending: vec![true; vertices],
        }
    }

    fn examine(&mut self, vertex: u32, store: &mut Store) -> Outcome {
        let (graph, core, room) = (&*self.graph, &mut self.core, &mut self.room);
        let count = core.run(graph, vertex, i64::MAX, |step| {
            graph.is_joined(step.1, store)
        });
        store.work += 12 * work::TERM * count as u64;
        let size_of = |vertex: u32| graph.sizes[vertex as usize];
        for &(own, _) in &core.met {
            self.is_pending[own as usize] = false;
            let least = count.min(store.max(size_of(own)).saturating_add(1));
            if least > store.min(size_of(own)) {
                room.run(graph, own, least, |step| graph.is_joined(step.1, store));
                let reason = store.because(|why| room.explain_joins(graph, why));
                store.set_min(size_of(own), least, reason)?;
            }
        }
        let members = core.met.iter().map(|own| own.0);
        let neediest = members
            .clone()
            .max_by_key(|&own| store.min(size_of(own)))
            .unwrap_or(vertex);
        let tightest = members
            .min_by_key(|&own| store.max(size_of(own)))
            .unwrap_or(vertex);
        let (size, most) = (size_of(neediest), store.max(size_of(tightest)));
        let ends @ (least, _) = store.bounds(size);

        let explored = store.max(size).min(least.saturating_add(LOOKAHEAD));
        let reached = room.run(graph, neediest, explored, |step| {
            graph.is_open(step, ends, store)
        });
        store.work += 8 * work::TERM * reached as u64;
        if reached < least {
            return store
                .fail_because(|why| room.explain_walls(graph, size, reached + 1, NO_EDGE, why));
        } else if reached < explored {
            let reason =
                store.because(|why| room.explain_walls(graph, size, i64::MIN, NO_EDGE, why));
            store.set_max(size, reached, reason)?;
        }
        let (mut ways, mut way) = (0, NO_EDGE);
        for (other, edge) in core.exits(graph) {
            let join = graph.joins[edge as usize];
            if store.max(join) <= 0 {
                continue;
            }
            let spare = most - count;
            let needed = spare.saturating_add(1);
            if spare < 4 * LOOKAHEAD
                && store.min(join) <= 0
                && room.run(graph, other, needed, |step| {
                    graph.is_joined(step.1, store) && !core.is_met[step.0 as usize]
                }) > spare
            {
                let reason = store.because(|why| {
                    why.at_most(size_of(tightest), most);
                    core.explain_joins(graph, why);
                    room.explain_joins(graph, why);
                });
                store.set_max(join, 0, reason)?;
            } else if graph.is_open((other, edge), ends, store) {
                (ways, way) = (ways + 1, edge);
            }
        }
        if ways == 1 && count < least {
            let reason = store.because(|why| core.explain_walls(graph, size, count + 1, way, why));
            store.set_min(graph.joins[way as usize], 1, reason)?;
        }
        Ok(())
    }

    fn mark(&mut self, vertex: u32) {
        if !std::mem::replace(&mut self.is_pending[vertex as usize], true) {
            self.pending.push(vertex);
        }
    }
}

impl Propagate for RegionSizes {
    fn traits(&self) -> Traits {
        Priority::Slow.required()
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        listen.members(
            &[&self.graph.sizes[..], &self.graph.joins].concat(),
            event::ANY,
        );
    }

    fn notice(&mut self, member: u32) {
        match (member as usize).checked_sub(self.graph.sizes.len()) {
            Some(edge) => self.graph.edges[edge]
                .into_iter()
                .for_each(|end| self.mark(end)),
            None => self.mark(member),
        }
    }

    fn is_unfinished(&self) -> bool {
        !self.pending.is_empty()
    }

    fn propagate(&mut self, store: &mut Store, _id: u32) -> Outcome {
        while let Some(vertex) = self.pending.pop() {
            if self.is_pending[vertex as usize] {
                self.examine(vertex, store)?;
                if store.is_run_over() {
                    break;
                }
            }
        }
        Ok(())
    }
}
