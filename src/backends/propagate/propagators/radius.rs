//! Where connected vertices are limited in number, those that are too far away are ruled out.
//!
//! A vertex's *distance* is the fewest undecided vertices on a way to it from a chosen one, which a
//! 0-1 breadth-first search finds. It cannot be more than the number that may still be chosen.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;

use super::survivors::Survivors;
use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::Subscriptions;
use crate::backends::propagate::store::{Atom, Domains, Explanation, Outcome, Store};
use crate::backends::propagate::tuning::work;
use crate::model::Lists;

const FAR: i32 = i32::MAX / 4;

#[derive(Clone)]
pub struct Radius {
    vertices: Arc<[Atom]>,
    neighbours: Arc<Lists>,
    /// How many may be chosen.
    most: i64,
    survivors: Survivors,
    walk: Walk,
}

#[derive(Clone)]
struct Walk {
    /// For each vertex: 0 if it is chosen, 1 if it is undecided, and else [`FAR`].
    costs: Vec<i32>,
    distances: Vec<i32>,
    open: VecDeque<u32>,
}

fn cost_of(truth: Option<bool>) -> i32 {
    truth.map_or(1, |is_chosen| if is_chosen { 0 } else { FAR })
}

impl Walk {
    fn new(costs: Vec<i32>) -> Self {
        Walk {
            distances: vec![FAR; costs.len()],
            open: VecDeque::new(),
            costs,
        }
    }

    /// Finds the distances up to `most`, and returns the work that this took.
    fn run(&mut self, neighbours: &Lists, start: u32, most: i32) -> u64 {
        self.distances[start as usize] = 0;
        self.open.push_back(start);
        let mut steps = 0;
        while let Some(vertex) = self.open.pop_front() {
            let distance = self.distances[vertex as usize];
            for &next in &neighbours[vertex as usize] {
                let cost = self.costs[next as usize];
                steps += work::BIT;
                if self.distances[next as usize] == FAR && distance + cost <= most {
                    self.distances[next as usize] = distance + cost;
                    match cost {
                        0 => self.open.push_front(next),
                        _ => self.open.push_back(next),
                    }
                }
            }
        }
        steps
    }
}

impl Radius {
    pub fn new(vertices: Arc<[Atom]>, neighbours: Arc<Lists>, most: i64) -> Self {
        Radius {
            walk: Walk::new(vec![1; vertices.len()]),
            survivors: Survivors::default(),
            vertices,
            neighbours,
            most,
        }
    }
}

impl Propagate for Radius {
    fn traits(&self) -> Traits {
        Priority::Slow.required().idempotent_if(true)
    }

    fn attach(&mut self, store: &mut Store, listen: &mut Subscriptions) {
        self.survivors = Survivors::new(self.vertices.len(), store);
        self.vertices.iter().for_each(|&atom| listen.atom(atom));
    }

    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let walk = &mut self.walk;
        let reset = |vertex: usize, truth| {
            (walk.costs[vertex], walk.distances[vertex]) = (cost_of(truth), FAR)
        };
        let chosen = self.survivors.sweep(&self.vertices, store, reset);
        let Some((root, count)) = chosen.filter(|own| own.1 < self.most) else {
            return Ok(());
        };
        store.work += walk.run(&self.neighbours, root, (self.most - count) as i32);
        let is_far = |vertex: usize| walk.distances[vertex] == FAR;
        self.survivors.rule_out(&self.vertices, is_far, store, id)
    }

    /// The chosen vertices, and each that is ruled out where a short enough way would first meet one.
    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let cost = |&atom: &Atom| cost_of(why.is_decided(atom).then(|| why.holds(atom)));
        let mut out = Walk::new(self.vertices.iter().map(cost).collect());
        let mut chosen = out.costs.iter().positions(|&cost| cost == 0);
        let root = chosen.next().expect("a vertex is chosen");
        let spare = (self.most - 1 - chosen.count() as i64) as i32;
        let left = spare - out.costs[hint as usize / 2];
        let but_for_search = |(atom, &cost): (&Atom, &i32)| {
            if why.is_unchanged(atom.cell()) {
                cost
            } else {
                cost.min(1)
            }
        };
        let mut back = Walk::new(
            self.vertices
                .iter()
                .zip(&out.costs)
                .map(but_for_search)
                .collect(),
        );
        why.spend(out.run(&self.neighbours, root as u32, spare));
        why.spend(back.run(&self.neighbours, hint / 2, left));
        for (vertex, (&atom, &cost)) in self.vertices.iter().zip(&out.costs).enumerate() {
            let is_near =
                |&next: &u32| out.distances[next as usize] + back.distances[vertex] <= left;
            match cost {
                0 => why.add(atom),
                FAR if self.neighbours[vertex].iter().any(is_near) => why.add(!atom),
                _ => {}
            }
        }
    }
}
