//! Filtering by 2-factors: what follows from a tour being a 2-factor in one piece.
//!
//! Given one 2-factor of a bipartite graph, an edge differs in another exactly if it lies on an
//! alternating cycle, whose edges are in turn chosen and not. Strongly connected components show
//! which do, as in matching-based filtering for all-different. Source for Tarjan's algorithm:
//! cp-algorithms, "Strongly connected components".
//!
//! Any other graph is replaced by its bipartite double cover. That has a 2-factor for each of the
//! graph's, and may have more, so what is ruled out there is ruled out here.

use super::propagation::Edges;
use super::residual::Residual;
use super::tuning::{EDGES_PER_SETTLED, FILTER_ROUNDS};
use super::two_factor::{Draft, TwoFactor};
use super::{Halt, NONE};
use crate::backends::common::union_find::UnionFind;
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Lists, Witness};

/// A bipartite graph, and a 2-factor of it.
pub(super) struct Factored {
    pub links: Lists,
    pub is_left: Vec<bool>,
    pub factor: TwoFactor,
    /// The circuit's vertices, of which a double has each twice.
    names: Vec<u32>,
}

/// The circuit's number for a vertex or for its copy.
fn name(names: &[u32], vertex: usize) -> u32 {
    names[vertex.checked_sub(names.len()).unwrap_or(vertex)]
}

impl Factored {
    /// `None` proves that there is no 2-factor.
    fn new(residual: Residual, draft: &Draft, control: &Control) -> Result<Option<Self>, Stop> {
        let (factored, is_complete) = Self::attempt(residual, draft, control)?;
        Ok(is_complete.then_some(factored))
    }

    /// Also says whether the factor is complete. If not, no path helps the first vertex that lacks an edge.
    pub fn attempt(
        residual: Residual,
        draft: &Draft,
        control: &Control,
    ) -> Result<(Self, bool), Stop> {
        control.check()?;
        let (sides, count) = (residual.bipartition(), residual.links.len());
        let (mut links, mut need) = (residual.links, residual.need);
        if sides.is_none() {
            let entries = 2 * links.entries().len();
            control.reserve(4 * entries + 64 * count)?;
            let mut double = Lists::with_capacity(2 * count, entries);
            for shift in [count as u32, 0] {
                (links.iter()).for_each(|ends| double.push(ends.iter().map(|to| to + shift)));
            }
            (links, need) = (double, need.repeat(2));
        }
        control.check()?;
        let named = |at: u32| name(&residual.names, at as usize);
        let mut factor = TwoFactor::greedy(&links, &need, draft, named, &mut control.ticker())?;
        let is_complete = factor.complete(&links, 0, &mut control.ticker())?;
        Ok((
            Factored {
                is_left: sides.unwrap_or_else(|| (0..2 * count).map(|at| at < count).collect()),
                links,
                factor,
                names: residual.names,
            },
            is_complete,
        ))
    }

    /// Keeps the factor for the next to build on, unless it is only a double's.
    fn keep_as(&self, draft: &mut Draft, edges: &Edges<'_>) {
        if self.links.len() == self.names.len() {
            *draft = Draft::of(&self.factor, &self.names, edges.circuit().links.len());
        }
    }

    /// Numbers the strongly connected components by Tarjan's algorithm, where chosen edges lead
    /// left and the others right. No edge leads to a higher number.
    pub fn components(&self, control: &Control) -> Result<Vec<u32>, Stop> {
        let mut ticker = control.ticker();
        let count = self.links.len() as u32;
        // When a vertex was entered. From `count` on, the component that it was then put into.
        let mut number = vec![NONE; count as usize];
        let mut finished = count;
        let (mut entered, mut open, mut stack) = (0, Vec::new(), Vec::new());
        for root in 0..count {
            let mut next = Some(root).filter(|&root| number[root as usize] == NONE);
            loop {
                if let Some(vertex) = next.take() {
                    ticker.tick()?;
                    number[vertex as usize] = entered;
                    open.push(vertex);
                    stack.push((vertex, 0u32, entered));
                    entered += 1;
                }
                let Some((vertex, nth, earliest)) = stack.last_mut() else {
                    break;
                };
                if let Some(&to) = self.links[*vertex as usize].get(*nth as usize) {
                    *nth += 1;
                    if self.factor.has(*vertex, to) != self.is_left[*vertex as usize] {
                        *earliest = number[to as usize].min(*earliest);
                        next = (number[to as usize] == NONE).then_some(to);
                    }
                    continue;
                }
                let (vertex, reached) = (*vertex, *earliest);
                stack.pop();
                if reached == number[vertex as usize] {
                    let from = open.iter().rposition(|&at| at == vertex).unwrap_or(0);
                    (open.drain(from..)).for_each(|at| number[at as usize] = finished);
                    finished += 1;
                } else if let Some((_, _, earliest)) = stack.last_mut() {
                    *earliest = reached.min(*earliest);
                }
            }
        }
        Ok(number)
    }

    /// Gives `visit` each edge, with whether it is in every 2-factor or in none, if either.
    fn verdicts(
        &self,
        control: &Control,
        mut visit: impl FnMut(u32, u32, Option<bool>),
    ) -> Result<(), Stop> {
        let components = self.components(control)?;
        let name = |vertex| name(&self.names, vertex);
        for from in (0..self.links.len()).filter(|&from| self.is_left[from]) {
            for &to in &self.links[from] {
                let is_settled = components[from] != components[to as usize];
                let verdict = is_settled.then(|| self.factor.has(from as u32, to));
                visit(name(from), name(to as usize), verdict);
            }
        }
        control.check()
    }
}

/// Applies a verdict. Returns whether that is possible.
fn settle(edges: &mut Edges<'_>, a: u32, b: u32, verdict: Option<bool>) -> bool {
    match verdict {
        Some(true) => return edges.require(a, b),
        Some(false) => edges.ban(a, b),
        None => {}
    }
    true
}

/// Takes the edges that are in every 2-factor and bans those in none, or refutes the circuit.
pub(super) fn at_the_root(
    edges: &mut Edges<'_>,
    draft: &mut Draft,
    control: &Control,
) -> Result<(), Halt> {
    let circuit = edges.circuit();
    let factored = Factored::new(Residual::plain(circuit, control)?, draft, control)?;
    let factored = factored.ok_or(Halt::NoTour(Witness::NoLoops))?;
    factored.keep_as(draft, edges);
    let mut pieces = UnionFind::new(circuit.links.len());
    for &[a, b] in &circuit.fixed {
        pieces.union(a, b);
    }
    let mut is_possible = true;
    factored.verdicts(control, |a, b, verdict| {
        if verdict != Some(false) {
            pieces.union(a, b);
        }
        is_possible &= settle(edges, a, b, verdict);
    })?;
    drop(factored);
    if let Some(apart) = (0..circuit.first_hub).find(|&vertex| pieces.find(vertex) != 0) {
        let witness = Witness::SeparateLoops(0, circuit.original(apart));
        return Err(Halt::NoTour(witness));
    }
    let refuted = || Halt::NoTour(Witness::Exhausted);
    for _ in 0..FILTER_ROUNDS {
        if !is_possible || !edges.propagate() {
            return Err(refuted());
        }
        if edges.left() == 0 {
            break;
        }
        let (before, residual) = (edges.mark(), Residual::new(edges, control)?);
        is_possible = residual.is_biconnected();
        let factored = Factored::new(residual, draft, control)?.ok_or_else(refuted)?;
        factored.keep_as(draft, edges);
        factored.verdicts(control, |a, b, verdict| {
            is_possible &= settle(edges, a, b, verdict);
        })?;
        // In a large graph, a few more edges settled are not worth another round.
        if edges.mark() - before <= edges.left() / EDGES_PER_SETTLED {
            break;
        }
    }
    is_possible.then_some(()).ok_or_else(refuted)
}

/// Whether what is left has no cut vertex and may have a 2-factor.
pub(super) fn is_possible(edges: &Edges<'_>, control: &Control) -> Result<bool, Stop> {
    if edges.left() == 0 {
        return Ok(true);
    }
    let residual = Residual::new(edges, control)?;
    Ok(residual.is_biconnected() && Factored::new(residual, &Draft::default(), control)?.is_some())
}
