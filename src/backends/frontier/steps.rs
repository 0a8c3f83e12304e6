//! Turns a graph into steps, each of which finishes one vertex.
//!
//! A path becomes a cycle through a *hub*, one more vertex that is joined to each possible end and
//! is finished last. A vertex has a *slot* while it is in the frontier.

use itertools::Itertools;

use super::mates::MOST_SLOTS;
use super::tuning::weight;
use crate::backends::common::cuthill_mckee::cuthill_mckee;
use crate::backends::common::narrow_order::narrow_order;
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Graph, Lists};

/// Two bits for each slot, one for each edge that its vertex has been given. In a directed graph they
/// are [`IN`] and [`OUT`]. In an undirected one the lower is used first.
pub(super) type Degrees = u64;

const IN: u64 = 1;
const OUT: u64 = 2;
/// Either bit will do.
const EITHER: u64 = 0;
const FULL: u64 = IN | OUT;

/// A step from one vertex to another, which in an undirected graph may also be taken back.
pub(super) type Arc = [u32; 2];

/// An edge from the vertex of a step to a later one.
#[derive(Clone, Copy)]
struct Edge {
    arc: Arc,
    slot: u8,
    /// The bit that it takes at the earlier vertex, and at the later.
    bits: [u64; 2],
}

pub(super) struct Step {
    /// None if no earlier vertex is a neighbour. A new vertex of the frontier may inherit it.
    slot: Option<u8>,
    edges: Vec<Edge>,
    /// An edge that every tour has.
    fixed: Option<usize>,
    /// The bits that no later edge can supply.
    due: Degrees,
    /// The degrees at which the cycle is whole, if all later vertices are in the frontier.
    pub whole: Option<Degrees>,
    /// The bits that it can change.
    pub touched: Degrees,
}

/// One way to finish the vertex of a step.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub degrees: Degrees,
    /// The slots that the new edges join, unless every end keeps its slot and its mate.
    pub joined: Option<[u8; 2]>,
    edges: [Option<u8>; 2],
}

pub(super) struct Steps {
    pub all: Vec<Step>,
    /// The slots that are used.
    pub width: usize,
    /// Two where a cycle stands for a path in each direction, and none if the ends cannot be joined.
    pub tours_per_cycle: u8,
}

/// A vertex's two bits with `bit` added, if it is free.
#[inline(always)]
fn with(own: u64, bit: u64) -> Option<u64> {
    let bit = if bit == EITHER { own + 1 } else { bit };
    (bit <= OUT && own & bit == 0).then_some(own | bit)
}

impl Edge {
    #[inline(always)]
    fn added(&self, own: u64, others: Degrees) -> Option<(u64, Degrees)> {
        let theirs = with(others >> (2 * self.slot) & FULL, self.bits[1])?;
        Some((with(own, self.bits[0])?, others | theirs << (2 * self.slot)))
    }
}

impl Step {
    /// Gives `visit` each way on from `degrees` that leaves no vertex short of edges.
    #[inline(always)]
    pub fn moves(&self, degrees: Degrees, mut visit: impl FnMut(Move)) {
        let (own, others) = self.slot.map_or((0, degrees), |slot| {
            (
                degrees >> (2 * slot) & FULL,
                degrees & !(FULL << (2 * slot)),
            )
        });
        let mut offer = |degrees: Degrees, joined, edges: [Option<usize>; 2]| {
            if degrees & self.due == self.due
                && (self.fixed.is_none() || edges.contains(&self.fixed))
            {
                let edges = edges.map(|edge| edge.map(|index| index as u8));
                visit(Move {
                    degrees,
                    joined,
                    edges,
                });
            }
        };
        if own == FULL {
            return offer(others, None, [None; 2]);
        }
        for (index, first) in self.edges.iter().enumerate() {
            let Some((own, others)) = first.added(own, others) else {
                continue;
            };
            if own == FULL {
                let ends = self.slot.filter(|&slot| slot != first.slot);
                offer(
                    others,
                    ends.map(|slot| [slot, first.slot]),
                    [Some(index), None],
                );
                continue;
            }
            let earlier = self.edges[..index].iter().enumerate();
            // There and back would be a cycle of two.
            for (other, second) in earlier.filter(|(_, second)| second.slot != first.slot) {
                if let Some((_, others)) = second.added(own, others) {
                    offer(
                        others,
                        Some([first.slot, second.slot]),
                        [Some(index), Some(other)],
                    );
                }
            }
        }
    }

    pub fn arcs(&self, made: Move) -> impl Iterator<Item = Arc> {
        (made.edges.into_iter().flatten()).map(|index| self.edges[usize::from(index)].arc)
    }
}

/// The arcs of the cycle that stands for a tour, and one that it must have.
fn arcs_of(graph: &Graph) -> (Vec<Arc>, Option<Arc>) {
    let (hub, is_directed) = (graph.vertices() as u32, graph.is_directed());
    let from = |vertex: u32| graph.neighbours(vertex).iter().map(move |&to| [vertex, to]);
    let once = |[from, to]: &Arc| is_directed || from < to;
    let mut arcs = (0..hub).flat_map(from).filter(once).collect_vec();
    let (first, last) = (graph.first(), graph.last());
    if graph.is_closed() {
        return (arcs, last.zip(first).map(Arc::from));
    }
    let may_be = |end: Option<u32>, vertex: u32| end.is_none_or(|end| end == vertex);
    for vertex in 0..hub {
        let (begins, ends) = (may_be(first, vertex), may_be(last, vertex));
        arcs.extend((begins && is_directed).then_some([hub, vertex]));
        arcs.extend((ends || (begins && !is_directed)).then_some([vertex, hub]));
    }
    let fixed = first.or(last).filter(|_| !is_directed);
    (arcs, fixed.map(|end| [end, hub]))
}

impl Steps {
    /// For a connected graph of at least three vertices. `None` if no order is narrow enough.
    pub fn new(graph: &Graph, control: &Control) -> Result<Option<Self>, Stop> {
        let (vertices, entries) = (graph.vertices(), graph.neighbours.entries().len());
        // A graph of this width has fewer edges.
        if entries > 2 * MOST_SLOTS * vertices {
            return Ok(None);
        }
        control.reserve(64 * entries + 100 * vertices)?;
        let ignoring_direction = graph.is_directed().then(|| {
            let arcs = arcs_of(graph).0.into_iter();
            Lists::from_iter(arcs.filter(|arc| !arc.contains(&(vertices as u32)))).joined(vertices)
        });
        let joined = ignoring_direction.as_ref().unwrap_or(&graph.neighbours);
        let hubs = usize::from(!graph.is_closed());
        let by_levels = cuthill_mckee(joined, control)?;
        let order = narrow_order(
            joined,
            &by_levels,
            MOST_SLOTS - hubs,
            weight,
            f64::MAX,
            control,
        )?;
        let with_hub = |order: Vec<u32>| {
            order
                .into_iter()
                .chain(vertices as u32..)
                .take(vertices + hubs)
        };
        (order.map(|order| Self::along(graph, &with_hub(order).collect_vec(), control))).transpose()
    }

    fn along(graph: &Graph, order: &[u32], control: &Control) -> Result<Self, Stop> {
        let (arcs, fixed) = arcs_of(graph);
        let mut places = vec![0; order.len()];
        (order.iter().enumerate()).for_each(|(place, &vertex)| places[vertex as usize] = place);
        let earlier = |&[from, to]: &Arc| [places[from as usize].min(places[to as usize])];
        let by_step = Lists::from_iter(arcs.iter().map(earlier)).transposed(order.len(), |&at| at);
        // For each vertex, the arcs out of it and into it that are yet to be decided.
        let mut undecided = vec![[0u32; 2]; order.len()];
        for (side, &vertex) in arcs.iter().flat_map(|arc| arc.iter().enumerate()) {
            undecided[vertex as usize][side] += 1;
        }
        let is_directed = graph.is_directed();
        let is_fixed = |[from, to]: Arc| {
            fixed == Some([from, to]) || (!is_directed && fixed == Some([to, from]))
        };
        let (mut slots, mut all): (Vec<Option<u32>>, _) = (Vec::new(), Vec::new());
        let (slot_of, mut ticker) = (
            |slots: &[Option<u32>], holder| slots.iter().position(|&own| own == holder),
            control.ticker(),
        );
        for (place, (&vertex, own)) in order.iter().zip(by_step.iter()).enumerate() {
            ticker.tick_by(2 + own.len() as u64)?;
            let slot = slot_of(&slots, Some(vertex)).inspect(|&slot| slots[slot] = None);
            let edge = |&index: &u32| {
                let arc = arcs[index as usize];
                let side = usize::from(arc[0] == vertex);
                let later = arc[side];
                undecided[later as usize][side] -= 1;
                let known = slot_of(&slots, Some(later)).or_else(|| slot_of(&slots, None));
                let slot = known.unwrap_or(slots.len());
                slots.resize(slots.len().max(slot + 1), None);
                slots[slot] = Some(later);
                let bits = match is_directed {
                    true => [[IN, OUT], [OUT, IN]][side],
                    false => [EITHER; 2],
                };
                let slot = slot as u8;
                Edge { arc, slot, bits }
            };
            let edges = own.iter().map(edge).collect_vec();
            let held = || {
                (0..)
                    .zip(&slots)
                    .filter_map(|(slot, own)| Some((2 * slot, (*own)?)))
            };
            let due = |(shift, holder): (u32, u32)| {
                let bits = match undecided[holder as usize] {
                    [out, into] if is_directed => {
                        OUT * u64::from(out == 0) + IN * u64::from(into == 0)
                    }
                    [out, into] => FULL >> (out + into).min(2),
                };
                bits << shift
            };
            let slot = slot.map(|slot| slot as u8);
            let changed = edges.iter().map(|edge| edge.slot).chain(slot);
            let is_last_frontier = held().count() == order.len() - place - 1;
            all.push(Step {
                slot,
                fixed: edges.iter().position(|edge| is_fixed(edge.arc)),
                due: held().map(due).sum(),
                whole: is_last_frontier.then(|| held().map(|(shift, _)| FULL << shift).sum()),
                touched: changed.fold(0, |bits, slot| bits | FULL << (2 * slot)),
                edges,
            });
        }
        let tours_per_cycle = match fixed {
            Some(_) => all.iter().any(|step: &Step| step.fixed.is_some()).into(),
            None => 1 + u8::from(!graph.is_closed() && !is_directed),
        };
        Ok(Steps {
            all,
            width: slots.len(),
            tours_per_cycle,
        })
    }
}
