//! The exact search, by the multi-path method: take an edge or ban it, at the vertex that has the
//! fewest to spare. Paths grow anywhere, and merge.
//!
//! Source: Knuth's SSHAM. We choose the vertex within a window of a breadth-first order, and now
//! and then test what is left for a cut vertex and for a 2-factor.

use super::filtering;
use super::propagation::{Edges, cycle_through};
use super::tuning::{
    BRANCHING_WINDOW, TEST_OVERHEAD, TICKS_PER_FOUR_CHANGES, VERTICES_PER_TEST_NODE,
};
use crate::backend::Findings;
use crate::backends::common::work_split::{Part, Tree};
use crate::control::{Control, Ticker};
use crate::error::Stop;
use crate::model::Count;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Found,
    Exhausted,
    OutOfNodes,
}

/// As a [`Tree`], a part is pairs of a vertex and the lowest of the neighbours that it takes.
pub(super) struct Search<'a> {
    edges: Edges<'a>,
    control: &'a Control,
    ticker: Ticker<'a>,
    /// Edges that are taken and have yet to be banned, each with the mark before it.
    choices: Vec<(u32, u32, u32)>,
    /// For each vertex, its place in a cycle to follow; or nothing.
    known_places: Vec<u32>,
    /// Settling the ends of a path first makes every degree count, but multiplies a refutation
    /// that does not depend on them.
    hubs_first: bool,
    nodes_per_test: u64,
    untested_nodes: u64,
    nodes: u64,
}

impl<'a> Search<'a> {
    /// From a root where everything forced has been taken.
    pub fn new(edges: Edges<'a>, nodes_per_test: u64, control: &'a Control) -> Self {
        Search {
            edges,
            control,
            ticker: control.ticker(),
            choices: Vec::new(),
            known_places: Vec::new(),
            hubs_first: true,
            nodes_per_test,
            untested_nodes: 0,
            nodes: 0,
        }
    }

    fn next_vertex(&self) -> Option<u32> {
        let (edges, circuit) = (&self.edges, self.edges.circuit());
        let mut hubs = circuit.first_hub..circuit.links.len() as u32;
        let hub = hubs.find(|&hub| self.hubs_first && edges.need(hub) > 0);
        hub.or_else(|| {
            let mut best = None;
            for vertex in edges.unfinished().take(BRANCHING_WINDOW) {
                let degree = edges.degree(vertex);
                if degree == 2 {
                    return Some(vertex);
                }
                // Two of three edges are a choice of three, like one of three.
                let choices = degree + (degree - 3) * (edges.need(vertex) - 1);
                if best.is_none_or(|(fewest, _)| choices < fewest) {
                    best = Some((choices, vertex));
                }
            }
            best.map(|(_, vertex)| vertex)
        })
    }

    fn next_edge(&self, vertex: u32) -> u32 {
        let is_known = |other: u32| {
            let apart = self.known_places[vertex as usize]
                .abs_diff(self.known_places[other as usize]) as usize;
            apart == 1 || apart == self.known_places.len() - 1
        };
        let spare = |&other: &u32| match !self.known_places.is_empty() && is_known(other) {
            true => 0,
            false => self.edges.degree(other) - self.edges.need(other),
        };
        let other = self.edges.live(vertex).min_by_key(spare);
        other.expect("an unfinished vertex has edges to spare")
    }

    /// Goes on to the next cycle, with at most `failures` dead ends on the way.
    fn advance(&mut self, mut is_alive: bool, mut failures: u64) -> Result<Ending, Stop> {
        loop {
            let before = self.edges.mark();
            self.nodes += 1;
            if is_alive {
                let Some(vertex) = self.next_vertex() else {
                    return Ok(Ending::Found);
                };
                let other = self.next_edge(vertex);
                self.choices.push((before as u32, vertex, other));
                let work = self.edges.degree(vertex) + self.edges.degree(other);
                self.ticker.tick_by(1 + u64::from(work) / 64)?;
                self.edges.take(vertex, other);
                is_alive = self.edges.propagate();
                continue;
            }
            let Some((mark, vertex, other)) = self.choices.pop() else {
                return Ok(Ending::Exhausted);
            };
            let changes = before as u64 - u64::from(mark);
            self.ticker
                .tick_by(1 + changes * TICKS_PER_FOUR_CHANGES / 4)?;
            let work = 1 + changes / 64;
            let Some(fewer) = failures.checked_sub(work) else {
                return Ok(Ending::OutOfNodes);
            };
            failures = fewer;
            self.edges.undo_to(mark as usize);
            self.edges.ban(vertex, other);
            is_alive = self.edges.propagate();
            self.untested_nodes += work;
            let left = self.edges.left() as u64;
            if is_alive && self.untested_nodes / (left + TEST_OVERHEAD) >= self.nodes_per_test {
                // While the tests refute, they go on up the tree.
                is_alive = filtering::is_possible(&self.edges, self.control)?;
                if is_alive {
                    self.untested_nodes = 0;
                }
                failures = failures.saturating_sub(left / VERTICES_PER_TEST_NODE);
            }
        }
    }

    /// Looks for one cycle, for about so many nodes beside those that lead to it.
    pub fn find(&mut self, nodes: u64, hubs_first: bool) -> Result<Ending, Stop> {
        self.hubs_first = hubs_first;
        self.advance(true, nodes)
    }

    /// The cycle just found.
    pub fn cycle(&self) -> Vec<u32> {
        cycle_through(0, |at| [0, 1].map(|nth| self.edges.taken(at)[nth])).collect()
    }

    /// Reports every tour. The search heads straight for `known`, a cycle, and so begins where
    /// there are likely to be more.
    pub fn list(&mut self, known: &[u32], findings: &mut Findings<'_>) -> Result<(), Stop> {
        self.known_places = vec![0; known.len()];
        for (place, &vertex) in (0..).zip(known) {
            self.known_places[vertex as usize] = place;
        }
        let (circuit, mut is_first) = (self.edges.circuit(), true);
        while self.advance(std::mem::take(&mut is_first), u64::MAX)? == Ending::Found {
            let mut tour = circuit.tour_of(&self.cycle());
            findings.solution(&tour)?;
            if circuit.is_mirrored() {
                tour.reverse();
                findings.solution(&tour)?;
            }
            self.ticker.tick_by(tour.len() as u64 / 16)?;
        }
        Ok(())
    }

    /// Goes from the root to a part. Returns whether it may have a cycle.
    fn enter(&mut self, part: &[u32]) -> bool {
        self.choices.clear();
        self.untested_nodes = 0;
        self.edges.undo_to(0);
        part.as_chunks().0.iter().all(|&[vertex, other]| {
            let lower = Vec::from_iter(self.edges.live(vertex).take_while(|&to| to < other));
            lower.into_iter().for_each(|to| self.edges.ban(vertex, to));
            self.edges.take(vertex, other);
            self.edges.propagate()
        })
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        self.control.add_to_counter("nodes", self.nodes);
    }
}

impl Tree for Search<'_> {
    fn children(&mut self, part: &[u32]) -> Result<Option<Vec<Part>>, Stop> {
        if !self.enter(part) {
            return Ok(Some(Vec::new()));
        }
        Ok(self.next_vertex().map(|vertex| {
            let child = |other| [part, &[vertex, other]].concat();
            self.edges.live(vertex).map(child).collect()
        }))
    }

    fn count(&mut self, part: &[u32], total: &mut Count) -> Result<(), Stop> {
        let (mut is_alive, mut cycles) = (self.enter(part), 0u64);
        let ending = loop {
            match self.advance(std::mem::take(&mut is_alive), u64::MAX) {
                Ok(Ending::Found) => cycles += 1,
                ending => break ending,
            }
        };
        let tours = cycles << u32::from(self.edges.circuit().is_mirrored());
        self.control.progress().add_solutions(tours);
        *total += Count::from(tours);
        ending.map(drop)
    }
}
