//! The constraints on graphs.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Compiler;
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::connected::Connected;
use crate::backends::propagate::propagators::radius::Radius;
use crate::backends::propagate::propagators::region_sizes::RegionSizes;
use crate::backends::propagate::store::{Atom, Domains};
use crate::backends::propagate::tuning::LEAST_RADIUS;
use crate::model::Lists;
use crate::model::constraints::{Literal, View};

impl Compiler<'_> {
    pub fn region_sizes(&mut self, sizes: &[View], joins: &[View], edges: &Arc<[[u32; 2]]>) {
        let regions = RegionSizes::new(self.ints(sizes), self.ints(joins), edges.clone());
        self.spend(edges.len());
        self.post(Propagator::RegionSizes(Box::new(regions)));
    }

    pub fn connected(&mut self, vertices: &[Literal], edges: &[[u32; 2]]) {
        let vertices: Arc<[Atom]> = vertices.iter().map(|&literal| self.atom(literal)).collect();
        let ends: Lists = edges.iter().copied().collect();
        let at_vertices = ends.transposed(vertices.len(), |&end| end as usize);
        let across = |(vertex, own): (u32, &[u32])| {
            Vec::from_iter(
                own.iter()
                    .map(|&edge| edges[edge as usize][0] ^ edges[edge as usize][1] ^ vertex),
            )
        };
        let neighbours = (0..).zip(at_vertices.iter()).map(across).collect();
        self.spend(edges.len());
        let connected = Connected::new(vertices, Arc::new(neighbours));
        self.post(Propagator::Connected(Box::new(connected.last_check())));
        self.post(Propagator::Connected(Box::new(connected)));
    }

    /// Finds the connected vertices that a sum limits in number. A record cannot rest on both at once.
    pub fn find_radii(&mut self) {
        let mut graphs = FxHashMap::default();
        let key = |atoms: &mut dyn Iterator<Item = Atom>| {
            let open = atoms.filter(|&atom| !self.store.is_decided(atom));
            let left = |atom: Atom| atom.with(atom.bits() & self.store.word(atom.cell()));
            let key = open.map(left).sorted_unstable().collect_vec();
            // Ruling one vertex out must not choose another.
            let is_plain = |own: &Atom| !own.is_bound() && !self.store.is_page(own.cell());
            (key.iter().all(is_plain) && key.iter().map(|own| own.cell()).all_unique())
                .then_some(key)
        };
        for own in self.propagators.iter().filter(|_| self.recorder.is_none()) {
            if let Propagator::Connected(graph) = own {
                graphs.extend(key(&mut graph.vertices.iter().copied()).map(|key| (key, graph)));
            }
        }
        let mut radii = Vec::new();
        for own in self.propagators.iter().filter(|_| !graphs.is_empty()) {
            if let Propagator::Sum(sum) = own
                && sum.terms.is_empty()
                && self.store.holds(sum.condition)
                && sum.flags.iter().all(|flag| flag.0 == 1)
                && let Some(key) = key(&mut sum.flags.iter().map(|flag| flag.1))
                && let Some(graph) = graphs.get(&key)
                && let spare @ LEAST_RADIUS.. = sum.bound
                    - sum
                        .flags
                        .iter()
                        .filter(|flag| self.store.holds(flag.1))
                        .count() as i64
            {
                let chosen = graph
                    .vertices
                    .iter()
                    .filter(|&&atom| self.store.holds(atom));
                radii.push(Radius::new(
                    graph.vertices.clone(),
                    graph.neighbours.clone(),
                    spare + chosen.count() as i64,
                ));
            }
        }
        for radius in radii {
            self.post(Propagator::Radius(Box::new(radius)));
        }
    }
}
