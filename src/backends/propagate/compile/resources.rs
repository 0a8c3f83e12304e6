//! Resources that tasks share, and connected graphs.
//!
//! Where tasks run one at a time, each pair gets a Boolean for which is first. Those are what the
//! search decides and learns about, and they do not depend on the scale of time.

use std::sync::Arc;

use itertools::Itertools;

use super::expression::{Expression, NARROW};
use super::{Compiler, Role};
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::connected::Connected;
use crate::backends::propagate::propagators::cumulative::{Energy, Job, TimeTable};
use crate::backends::propagate::propagators::edge_finding::EdgeFinding;
use crate::backends::propagate::store::{Atom, Domains};
use crate::model::Lists;
use crate::model::constraints::{Literal, Task};

impl Compiler<'_> {
    pub fn resource(&mut self, tasks: &[Task], capacity: i64) {
        let mut job = |task: &Task| {
            let start = self.int(task.start);
            let (earliest, latest) = self.store.bounds(start);
            Job {
                start,
                duration: task.duration,
                demand: task.demand,
                earliest,
                latest,
            }
        };
        let mut jobs = Vec::from_iter(tasks.iter().map(&mut job));
        jobs.sort_by_cached_key(|job| -job.demand);
        self.is_refuted |= jobs.first().is_some_and(|job| job.demand > capacity);
        if self.is_refuted
            || jobs.iter().map(|job| i128::from(job.demand)).sum::<i128>() <= capacity.into()
        {
            return;
        }
        // No two of the first tasks fit together.
        let alone = 1 + jobs
            .windows(2)
            .take_while(|pair| pair[0].demand > capacity - pair[1].demand)
            .count();
        let pairs = (alone * (alone - 1) / 2) as u64;
        let is_ordered = alone <= self.tuning.ordered_tasks && pairs <= self.budget.orders;
        if is_ordered && alone == jobs.len() {
            self.budget.orders -= pairs;
            jobs.iter()
                .array_combinations()
                .for_each(|pair| self.order(pair));
        } else {
            self.post(Propagator::TimeTable(Box::new(TimeTable::new(
                jobs.clone(),
                capacity,
            ))));
        }
        let reach = |job: &Job| i128::from(job.earliest).abs().max(job.latest_end().into());
        let horizon = jobs.iter().map(reach).fold(0, i128::max)
            + jobs
                .iter()
                .map(|job| i128::from(job.duration))
                .sum::<i128>();
        if alone >= 3 && horizon < NARROW {
            let mirrored = |job: &Job| {
                Some(Job {
                    start: job.start.taken_from((-job.duration).into())?,
                    ..*job
                })
            };
            if let Some(mirror) = jobs[..alone].iter().map(mirrored).collect() {
                self.post(Propagator::EdgeFinding(Box::new(EdgeFinding::new([
                    jobs[..alone].to_vec(),
                    mirror,
                ]))));
            }
        }
        if alone < jobs.len() && horizon < NARROW / i128::from(capacity) {
            self.post(Propagator::Energy(Box::new(Energy::new(jobs, capacity))));
        }
    }

    /// One of two tasks ends before the other starts.
    fn order(&mut self, [a, b]: [&Job; 2]) {
        self.spend(8);
        if a.latest_end() <= b.earliest || b.latest_end() <= a.earliest {
            return;
        }
        let is_first = self.fresh_atom(Role::Order);
        for (first, second, condition) in [(a, b, is_first), (b, a, !is_first)] {
            let terms = [(1, first.start.into()), (-1, second.start.into())];
            self.at_most_zero(Expression::of(terms, first.duration.into()), condition);
        }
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
}
