//! Hamiltonian paths and cycles: quick ways to find one, quick proofs that there is none, and an
//! exact search behind both.
//!
//! The stages are [`prechecks`], the rule of [`warnsdorff`], [`filtering`] by 2-factors, and then
//! [`patching`] in turns with the [`search`](mod@search).

mod circuit;
mod evidence;
mod filtering;
mod patching;
mod prechecks;
mod propagation;
mod residual;
mod search;
mod splay_paths;
#[cfg(test)]
pub(super) mod tests;
mod tuning;
mod two_factor;
mod warnsdorff;

use super::common::work_split::{self, Part, Tree};
use super::wrong_kind;
use crate::backend::{Backend, Findings, Share};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::{Count, Feature, Graph, Kind, Model, Query, Witness};
use circuit::Circuit;
pub(crate) use evidence::{potentials, witness};
use patching::Patcher;
use prechecks::Prechecks;
use propagation::Edges;
use search::{Ending, Search};
use tuning::Tuning;
use two_factor::Draft;
use warnsdorff::Attempt;

/// No vertex.
const NONE: u32 = u32::MAX;
/// What the numbers of a part mean: see [`Search`].
const SPLIT_RULE: &str = "hamilton: each pair is a vertex and its lowest edge, 1";

pub(super) const FEATURES: &[Feature] = &[
    Feature::Listing,
    Feature::Counting,
    Feature::Shards,
    Feature::Directed,
];

pub(crate) struct Warnsdorff;

impl Backend for Warnsdorff {
    fn name(&self) -> &str {
        "warnsdorff"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Graph]
    }

    fn features(&self, _kind: Kind) -> &[Feature] {
        FEATURES
    }

    fn share(&self, _: &Model, query: Query) -> Share {
        match query {
            Query::Best | Query::All => Share::FULL,
            _ => Share::FULL.on_all_threads(),
        }
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        match model {
            Model::Graph(graph) => Ok(Tuning::DEFAULT.solve(graph, query, control, findings)?),
            _ => Err(wrong_kind(model)),
        }
    }
}

/// Answers `query` by exact search, with its filtering but with no heuristic ahead of it.
pub(super) fn search(
    graph: &Graph,
    query: Query,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<(), Stop> {
    let tuning = Tuning {
        walks: false,
        patches: false,
        ..Tuning::DEFAULT
    };
    tuning.solve(graph, query, control, findings)
}

/// All the tours of a graph that is tiny or fails the [`prechecks`]. Any other is connected.
pub(super) fn evident_tours(
    graph: &Graph,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<Option<Vec<Vec<u32>>>, Stop> {
    if graph.vertices() <= 2 {
        return Ok(Some(prechecks::tiny_tours(graph)));
    }
    match Prechecks::new(graph, control) {
        Ok(_) => Ok(None),
        Err(Halt::Stopped(stop)) => Err(stop),
        Err(Halt::NoTour(witness)) => {
            findings.refute(witness);
            Ok(Some(Vec::new()))
        }
    }
}

/// Why a stage has nothing to hand on.
enum Halt {
    NoTour(Witness),
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Stopped(stop)
    }
}

impl Tuning {
    fn solve(
        self,
        graph: &Graph,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<(), Stop> {
        let known = match self.answer(graph, query, control, findings) {
            Ok(known) => known,
            Err(Halt::Stopped(stop)) => return Err(stop),
            Err(Halt::NoTour(witness)) => {
                findings.refute(witness);
                Some(Vec::new())
            }
        };
        let Some(tours) = known else { return Ok(()) };
        match query {
            Query::Best => tours.iter().take(1).try_for_each(|t| findings.solution(t)),
            Query::All => tours.iter().try_for_each(|tour| findings.solution(tour)),
            _ => count(|| Ok(Known(tours.len())), query, control, findings),
        }
    }

    /// Either reports to `findings`, or returns tours enough to answer `query` from.
    fn answer(
        self,
        graph: &Graph,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<Option<Vec<Vec<u32>>>, Halt> {
        if graph.vertices() <= 2 {
            return Ok(Some(prechecks::tiny_tours(graph)));
        }
        let prechecks = Prechecks::new(graph, control)?;
        let walked = match self.walks && !graph.is_directed() {
            true => warnsdorff::tour(graph, &prechecks, control)?,
            false => Attempt::Nowhere,
        };
        let (mut draft, tour) = match walked {
            Attempt::Tour(tour) if query == Query::Best => return Ok(Some(vec![tour])),
            Attempt::Tour(tour) => (Draft::along(&tour, graph.vertices()), Some(tour)),
            Attempt::Pieces(order) => (Draft::along(&order, graph.vertices()), None),
            Attempt::Nowhere => (Draft::default(), None),
        };
        let circuit = Circuit::new(graph, &prechecks, control)?;
        drop(prechecks);
        let mut edges = Edges::new(&circuit, control)?;
        // A listing that has a tour to start from stays near it, and gains little from filtering.
        if self.filters && (query != Query::All || tour.is_none()) {
            filtering::at_the_root(&mut edges, &mut draft, control)?;
        }
        if !edges.propagate() {
            return Err(Halt::NoTour(Witness::Exhausted));
        }
        edges.make_root();
        let far_ends = circuit.far_ends(control)?;
        // Even a count looks for one tour first, as that is the quicker way to see there is none.
        let cycle = match tour {
            Some(tour) => circuit.cycle_of(&tour),
            None => self.find(&mut edges, draft, far_ends, control)?,
        };
        if query == Query::Best {
            return Ok(Some(vec![circuit.tour_of(&cycle)]));
        }
        edges.set_order(&circuit.breadth_first_order(far_ends[0], control)?);
        if query == Query::All {
            control.reserve(edges.bytes())?;
            let mut search = Search::new(edges, self.nodes_per_test, control);
            search.list(&cycle, findings)?;
        } else {
            let new_search = || {
                control.reserve(edges.bytes())?;
                Ok(Search::new(edges.clone(), self.nodes_per_test, control))
            };
            count(new_search, query, control, findings)?;
        }
        Ok(None)
    }

    /// Patching and searching take ever longer turns, until one finds a cycle or the search ends.
    fn find(
        self,
        edges: &mut Edges<'_>,
        draft: Draft,
        far_ends: [u32; 2],
        control: &Control,
    ) -> Result<Vec<u32>, Halt> {
        let (circuit, mut random) = (edges.circuit(), control.random());
        let mut nodes = self.first_turn;
        let mut patcher = None;
        loop {
            if self.patches && patcher.is_none() {
                edges.set_order(&circuit.breadth_first_order(far_ends[0], control)?);
                patcher = Patcher::new(edges, &draft, &mut random, control)?;
            }
            let mut stuck = None;
            if let Some(patcher) = &mut patcher {
                if let Some(cycle) = patcher.run(edges, nodes, &mut random, control)? {
                    return Ok(cycle);
                }
                stuck = patcher
                    .stuck_at(&mut random)
                    .filter(|&at| at < circuit.first_hub);
            }
            // An obstacle is refuted quickly only by a search that begins near it.
            let origins = stuck
                .into_iter()
                .chain(circuit.given_ends())
                .chain(far_ends);
            let origins = Vec::from_iter(origins);
            for (nth, &origin) in origins.iter().enumerate() {
                edges.set_order(&circuit.breadth_first_order(origin, control)?);
                control.reserve(edges.bytes())?;
                let mut search = Search::new(edges.clone(), self.nodes_per_test, control);
                match search.find(nodes, nth + 1 == origins.len())? {
                    Ending::Found => return Ok(search.cycle()),
                    Ending::Exhausted => return Err(Halt::NoTour(Witness::Exhausted)),
                    Ending::OutOfNodes => {}
                }
            }
            nodes = nodes.saturating_mul(2);
        }
    }
}

/// A count that needs no search, as a tree so that one shard gets it.
struct Known(usize);

impl Tree for Known {
    fn children(&mut self, _part: &[u32]) -> Result<Option<Vec<Part>>, Stop> {
        Ok(None)
    }

    fn count(&mut self, _part: &[u32], total: &mut Count) -> Result<(), Stop> {
        *total += Count::from(self.0 as u64);
        Ok(())
    }
}

fn count<T: Tree>(
    new_tree: impl Fn() -> Result<T, Stop> + Sync,
    query: Query,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<(), Stop> {
    let root = Part::new();
    let own = match query.shard() {
        Some(shard) => {
            let rule = (shard, SPLIT_RULE);
            work_split::of_shard(&mut new_tree()?, root, rule, control, findings)?
        }
        None => vec![root],
    };
    let mut total = Count::default();
    let ending = work_split::count(new_tree, own, control, &mut total);
    findings.add(total);
    ending
}
