//! The chosen vertices are connected.
//!
//! A depth-first search from a chosen vertex, over those not yet ruled out, must reach every chosen
//! one. What it does not reach is ruled out, and an articulation point with chosen vertices on both
//! sides is chosen. That takes a pass over the graph, so it is optional until every vertex is decided.
//! Source: cp-algorithms, on articulation points.

use std::sync::Arc;

use super::survivors::Survivors;
use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::Subscriptions;
use crate::backends::propagate::store::{Atom, Domains, Explanation, Outcome, Reason, Store};
use crate::backends::propagate::tuning::work;
use crate::model::Lists;

/// The numbers that a vertex has before the search gives it one.
const UNSEEN: u32 = 0;
const RULED_OUT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Visit {
    vertex: u32,
    /// Where its next neighbour is among all the entries, and where they end.
    next: u32,
    end: u32,
    /// The least number that its subtree has an edge to.
    low: u32,
    has_chosen: bool,
}

#[derive(Clone)]
pub struct Connected {
    pub vertices: Arc<[Atom]>,
    pub neighbours: Arc<Lists>,
    /// For the copy that waits until every vertex is decided: one that may not be yet.
    waits_for: Option<usize>,
    survivors: Survivors,
    numbers: Vec<u32>,
    stack: Vec<Visit>,
}

impl Connected {
    pub fn new(vertices: Arc<[Atom]>, neighbours: Arc<Lists>) -> Self {
        Connected {
            waits_for: None,
            survivors: Survivors::default(),
            numbers: vec![UNSEEN; vertices.len()],
            stack: Vec::new(),
            vertices,
            neighbours,
        }
    }

    /// The copy that enforces the constraint.
    pub fn last_check(&self) -> Self {
        Connected {
            waits_for: Some(0),
            ..self.clone()
        }
    }

    fn enter(&mut self, vertex: u32, number: u32, store: &Store) {
        let range = self.neighbours.range(vertex as usize);
        self.numbers[vertex as usize] = number;
        self.stack.push(Visit {
            vertex,
            next: range.start as u32,
            end: range.end as u32,
            low: number,
            has_chosen: store.holds(self.vertices[vertex as usize]),
        });
    }
}

impl Propagate for Connected {
    fn traits(&self) -> Traits {
        match self.waits_for {
            Some(_) => Priority::Slow.required(),
            None => Priority::Slow.optional(),
        }
    }

    fn attach(&mut self, store: &mut Store, listen: &mut Subscriptions) {
        self.survivors = Survivors::new(self.vertices.len(), store);
        self.vertices.iter().for_each(|&atom| listen.atom(atom));
    }

    /// A hint is twice a vertex of the side that is cut off, and one more if a vertex was chosen.
    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        if let Some(watched) = self.waits_for {
            let mut round = (watched..self.vertices.len()).chain(0..watched).enumerate();
            let is_open = |atom: Atom| !store.holds(atom) && !store.holds(!atom);
            if let Some((passed, open)) = round.find(|&(_, vertex)| is_open(self.vertices[vertex]))
            {
                store.work += work::FLAG * passed as u64;
                self.waits_for = Some(open);
                return Ok(());
            }
        }
        let reset = |vertex: usize, truth| {
            self.numbers[vertex] = if truth == Some(false) {
                RULED_OUT
            } else {
                UNSEEN
            };
        };
        let Some((root, _)) = self.survivors.sweep(&self.vertices, store, reset) else {
            return Ok(());
        };
        let mut count = 1;
        self.stack.clear();
        self.enter(root, count, store);
        while let Some(visit) = self.stack.last_mut() {
            if visit.next < visit.end {
                let neighbour = self.neighbours.entries()[visit.next as usize];
                visit.next += 1;
                store.work += work::BIT;
                match self.numbers[neighbour as usize] {
                    UNSEEN => {
                        count += 1;
                        self.enter(neighbour, count, store);
                    }
                    number => visit.low = visit.low.min(number),
                }
                continue;
            }
            let child = *visit;
            self.stack.pop();
            store.work += 2 * work::TERM;
            let Some(parent) = self.stack.last_mut() else {
                break;
            };
            if child.has_chosen && child.low >= self.numbers[parent.vertex as usize] {
                let atom = self.vertices[parent.vertex as usize];
                store.impose(atom, Reason::new(id, 2 * parent.vertex + 1))?;
            }
            parent.low = parent.low.min(child.low);
            parent.has_chosen |= child.has_chosen;
        }
        let is_unseen = |vertex: usize| self.numbers[vertex] == UNSEEN;
        self.survivors
            .rule_out(&self.vertices, is_unseen, store, id)
    }

    /// The vertices that are ruled out around one side, and a chosen vertex on each side.
    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let (own, is_cut_vertex) = (hint / 2, hint % 2 == 1);
        let mut is_met = vec![false; self.vertices.len()];
        let atom = |vertex: u32| self.vertices[vertex as usize];
        let all = 0..self.vertices.len() as u32;
        // The search was rooted at the first chosen vertex, so the last is likely on the small side.
        let last_chosen = || {
            all.clone()
                .rfind(|&vertex| vertex != own && why.holds(atom(vertex)))
        };
        let start = if is_cut_vertex {
            last_chosen().unwrap_or(own)
        } else {
            own
        };
        (is_met[own as usize], is_met[start as usize]) = (true, true);
        let mut met = vec![start];
        let mut at = 0;
        while let Some(&vertex) = met.get(at) {
            at += 1;
            for &neighbour in &self.neighbours[vertex as usize] {
                match std::mem::replace(&mut is_met[neighbour as usize], true) {
                    true => {}
                    false if why.holds(!atom(neighbour)) => why.add(!atom(neighbour)),
                    false => met.push(neighbour),
                }
            }
        }
        let is_chosen = |vertex: &u32| why.holds(atom(*vertex));
        let lateness = |vertex: &u32| why.lateness(atom(*vertex).cell());
        let inside = met.iter().copied().filter(is_chosen).min_by_key(lateness);
        let outside = all
            .filter(|&vertex| !is_met[vertex as usize])
            .filter(is_chosen)
            .min_by_key(lateness);
        debug_assert!(outside.is_some());
        let witnesses = inside.filter(|_| is_cut_vertex).into_iter().chain(outside);
        witnesses.for_each(|vertex| why.add(atom(vertex)));
    }
}
