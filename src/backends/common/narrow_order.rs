//! Orders the vertices of a graph so that the *frontier* stays small: those that are not yet placed,
//! but have a neighbour that is. Its least possible size is the graph's pathwidth.
//!
//! A beam search adds a vertex at a time, and keeps the partial orders that promise the fewest states
//! to a dynamic programme. The beam is widened while that is cheap beside the work that is at stake.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::tuning::{
    BEAM_GROWTH, BEAM_STARTS, FEW_NEIGHBOURS, HOPEFUL_BEAM, STATES_PER_ORDERING_TICK, STEPS_AHEAD,
    WIDEST_BEAM,
};
use crate::control::{Control, Ticker};
use crate::error::Stop;
use crate::model::Lists;

/// About 2 to the power of `weight / 16`. Unlike `exp2`, it is the same on every machine.
pub(crate) fn states(weight: u32) -> f64 {
    f64::from_bits(u64::from(1023 * 16 + weight.min(900 * 16)) << 48)
}

/// An order whose frontier never has more than `most_width` vertices, if one is found.
///
/// `by_levels` is the graph's [Cuthill–McKee](super::cuthill_mckee) order. A vertex of the frontier
/// multiplies the states by its `weight`, given how many of its neighbours are placed and not.
/// No order can save more than `most_at_stake` states, as the caller can do without one.
pub(crate) fn narrow_order(
    graph: &Lists,
    by_levels: &[u32],
    most_width: usize,
    weight: impl Fn(u32, u32) -> u32,
    most_at_stake: f64,
    control: &Control,
) -> Result<Option<Vec<u32>>, Stop> {
    let mut search = Search {
        graph,
        by_levels,
        most_width,
        weight,
        placed_neighbours: control.filled(0, graph.len())?,
        ticker: control.ticker(),
        ticks: 0,
    };
    let mut best: Option<(f64, Vec<u32>)> = None;
    let mut offer = |found: Option<(f64, Vec<u32>)>| {
        best = (best.take().into_iter().chain(found)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.as_ref().map(|(states, _)| *states)
    };
    for order in [(0..graph.len() as u32).collect(), by_levels.to_vec()] {
        offer(search.states_of(&order)?.map(|states| (states, order)));
    }
    let mut width = 1;
    while width <= WIDEST_BEAM && control.reserve(9 * width * graph.len()).is_ok() {
        search.ticks = 0;
        let at_stake = offer(search.beam(width)?);
        width *= BEAM_GROWTH;
        let worth = (search.ticks * BEAM_GROWTH as u64) as f64 * STATES_PER_ORDERING_TICK;
        if most_at_stake < worth || at_stake.map_or(width > HOPEFUL_BEAM, |states| states < worth) {
            break;
        }
    }
    Ok(best.map(|(_, order)| order))
}

/// The start of an order.
#[derive(Clone)]
struct Partial {
    is_placed: Vec<u64>,
    /// Each vertex with the number of its neighbours that are placed, the oldest first.
    frontier: Vec<(u32, u32)>,
    weight: u32,
    /// The states of all its frontiers.
    states: f64,
    /// Of the set of its vertices.
    hash: u64,
    /// All vertices before this one of `by_levels` are placed.
    cursor: usize,
}

impl Partial {
    fn empty(vertices: usize) -> Self {
        Partial {
            is_placed: vec![0; vertices.div_ceil(64)],
            frontier: Vec::new(),
            weight: 0,
            states: 0.0,
            hash: 0,
            cursor: 0,
        }
    }

    fn has(&self, vertex: u32) -> bool {
        self.is_placed[vertex as usize / 64] >> (vertex % 64) & 1 == 1
    }

    fn hash_with(&self, vertex: u32) -> u64 {
        let mixed = FxBuildHasher.hash_one(vertex + 1);
        self.hash ^ FxBuildHasher.hash_one(mixed ^ mixed >> 32)
    }
}

/// One more vertex for one of the beam.
#[derive(Clone, Copy)]
struct Extension {
    rank: f64,
    parent: u32,
    vertex: u32,
}

struct Search<'a, F> {
    graph: &'a Lists,
    by_levels: &'a [u32],
    most_width: usize,
    weight: F,
    /// For the frontier of the partial order in hand, and else zero.
    placed_neighbours: Vec<u32>,
    ticker: Ticker<'a>,
    ticks: u64,
}

impl<F: Fn(u32, u32) -> u32> Search<'_, F> {
    fn weight_of(&self, vertex: u32, placed: u32) -> u32 {
        match placed {
            0 => 0,
            _ => (self.weight)(placed, self.graph[vertex as usize].len() as u32 - placed),
        }
    }

    fn tick_for(&mut self, neighbours: usize) -> Result<(), Stop> {
        let ticks = 1 + neighbours as u64 / 20;
        self.ticks += ticks;
        self.ticker.tick_by(ticks)
    }

    /// Adds `vertex`, and returns whether the frontier is still small enough.
    fn place(&mut self, partial: &mut Partial, vertex: u32) -> Result<bool, Stop> {
        let neighbours = &self.graph[vertex as usize];
        self.tick_for(
            partial.is_placed.len() / 16 + 4 * (neighbours.len() + partial.frontier.len()),
        )?;
        partial.hash = partial.hash_with(vertex);
        partial.is_placed[vertex as usize / 64] |= 1 << (vertex % 64);
        partial.frontier.retain(|&(other, _)| other != vertex);
        for &next in neighbours {
            match partial.frontier.iter().position(|own| own.0 == next) {
                Some(at) => partial.frontier[at].1 += 1,
                None if partial.has(next) => {}
                None if partial.frontier.len() == self.most_width => return Ok(false),
                None => partial.frontier.push((next, 1)),
            }
        }
        let weights = partial.frontier.iter();
        partial.weight = weights
            .map(|&(own, placed)| self.weight_of(own, placed))
            .sum();
        partial.states += states(partial.weight);
        while (self.by_levels.get(partial.cursor)).is_some_and(|&next| partial.has(next)) {
            partial.cursor += 1;
        }
        Ok(true)
    }

    fn states_of(&mut self, order: &[u32]) -> Result<Option<f64>, Stop> {
        let mut partial = Partial::empty(order.len());
        for &vertex in order {
            if !self.place(&mut partial, vertex)? {
                return Ok(None);
            }
        }
        Ok(Some(partial.states))
    }

    /// The vertices worth placing next: those of the frontier, and their neighbours.
    fn candidates(&self, partial: &Partial, candidates: &mut Vec<u32>) {
        let frontier = partial.frontier.iter().map(|&(vertex, _)| vertex);
        candidates.clear();
        candidates.extend(frontier.clone());
        let near = frontier.map(|vertex| &self.graph[vertex as usize]);
        for &next in near.filter(|all| all.len() <= FEW_NEIGHBOURS).flatten() {
            if !partial.has(next) && !candidates.contains(&next) {
                candidates.push(next);
            }
        }
        if candidates.is_empty() {
            let rest = &self.by_levels[partial.cursor..];
            let starts = if partial.cursor == 0 { BEAM_STARTS } else { 0 };
            let ends = rest
                .iter()
                .take(starts.max(1))
                .chain(rest.iter().rev().take(starts));
            candidates.extend(ends.filter(|&&vertex| !partial.has(vertex)));
        }
    }

    fn extend(
        &mut self,
        (parent, partial): (u32, &Partial),
        candidates: &[u32],
        extensions: &mut Vec<Extension>,
    ) -> Result<(), Stop> {
        let frontier = || partial.frontier.iter().copied();
        frontier().for_each(|(own, placed)| self.placed_neighbours[own as usize] = placed);
        let (known, mut looked_at) = (extensions.len(), 0);
        for &vertex in candidates {
            let own = self.placed_neighbours[vertex as usize];
            let (mut weight, mut entering) = (partial.weight - self.weight_of(vertex, own), 0);
            looked_at += 2 + self.graph[vertex as usize].len();
            for &next in self.graph[vertex as usize]
                .iter()
                .filter(|&&next| !partial.has(next))
            {
                let placed = self.placed_neighbours[next as usize];
                weight = weight + self.weight_of(next, placed + 1) - self.weight_of(next, placed);
                entering += usize::from(placed == 0);
            }
            // A vertex that brings nothing new in loses nothing by going now.
            let is_free = entering == 0 && weight <= partial.weight && own > 0;
            if is_free {
                extensions.truncate(known);
            }
            if partial.frontier.len() + entering - usize::from(own > 0) <= self.most_width {
                extensions.push(Extension {
                    rank: partial.states + STEPS_AHEAD * states(weight),
                    parent,
                    vertex,
                });
            }
            if is_free {
                break;
            }
        }
        frontier().for_each(|(own, _)| self.placed_neighbours[own as usize] = 0);
        self.tick_for(2 * looked_at)
    }

    /// The best order that a beam of this width finds, after its states.
    fn beam(&mut self, width: usize) -> Result<Option<(f64, Vec<u32>)>, Stop> {
        let mut beam = vec![Partial::empty(self.graph.len())];
        // For each step, the parent and the vertex of each partial order.
        let mut history: Lists<[u32; 2]> = Lists::default();
        let (mut candidates, mut extensions, mut seen) =
            (Vec::new(), Vec::new(), FxHashSet::default());
        for _ in 0..self.graph.len() {
            extensions.clear();
            for (parent, partial) in (0..).zip(&beam) {
                self.candidates(partial, &mut candidates);
                self.extend((parent, partial), &candidates, &mut extensions)?;
            }
            self.tick_for(8 * extensions.len())?;
            extensions.sort_by(|a, b| a.rank.total_cmp(&b.rank));
            seen.clear();
            let is_new =
                |own: &&Extension| seen.insert(beam[own.parent as usize].hash_with(own.vertex));
            let mut next = Vec::new();
            for own in extensions.iter().filter(is_new).take(width) {
                let mut partial = beam[own.parent as usize].clone();
                self.place(&mut partial, own.vertex)?;
                history.add([own.parent, own.vertex]);
                next.push(partial);
            }
            history.close();
            if next.is_empty() {
                return Ok(None);
            }
            beam = next;
        }
        let mut at = 0;
        let back = |step: &[[u32; 2]]| {
            let [parent, vertex] = step[at];
            at = parent as usize;
            vertex
        };
        let mut order: Vec<u32> = history.iter().rev().map(back).collect();
        order.reverse();
        Ok(Some((beam[0].states, order)))
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use proptest::prelude::*;

    use super::*;
    use crate::backends::common::cuthill_mckee::cuthill_mckee;

    fn order_of(graph: &Lists, most_width: usize) -> Option<Vec<u32>> {
        let control = Control::for_tests();
        let by_levels = cuthill_mckee(graph, &control).unwrap();
        narrow_order(graph, &by_levels, most_width, |_, _| 16, f64::MAX, &control).unwrap()
    }

    fn width(graph: &Lists, order: &[u32]) -> usize {
        let frontier = |placed: usize| {
            let near = order[..placed].iter().flat_map(|&own| &graph[own as usize]);
            near.filter(|next| order[placed..].contains(next))
                .unique()
                .count()
        };
        (0..order.len()).map(frontier).max().unwrap_or(0)
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(100))]

        #[test]
        fn an_order_has_each_vertex_once_and_keeps_to_its_width(
            edges in prop::collection::vec([0..14u32, 0..14u32], 0..30),
            most_width in 1..14usize,
        ) {
            let graph = Lists::from_iter(edges).joined(14);
            let order = order_of(&graph, most_width);
            prop_assert!(order.is_some() || most_width < 13);
            if let Some(order) = order {
                prop_assert!(order.iter().copied().sorted().eq(0..14));
                prop_assert!(width(&graph, &order) <= most_width);
            }
        }

        #[test]
        fn a_shuffled_grid_is_swept_along_its_long_side(names in Just((0..120).collect_vec()).prop_shuffle()) {
            let cells = || iproduct!(0..20, 0..6).map(|(row, column)| 6 * row + column);
            let right = cells().filter(|cell| cell % 6 < 5).map(|cell| [cell, cell + 1]);
            let edges = right.chain(cells().take(114).map(|cell| [cell, cell + 6]));
            let graph = Lists::from_iter(edges.map(|edge| edge.map(|cell: usize| names[cell]))).joined(120);
            prop_assert!(width(&graph, &order_of(&graph, 30).unwrap()) <= 7);
        }
    }
}
