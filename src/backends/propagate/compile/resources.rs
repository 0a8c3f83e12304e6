//! Resources that tasks share.
//!
//! Where tasks run one at a time, each pair gets a Boolean for which is first. Those are what the
//! search decides and learns about, and they do not depend on the scale of time.

use itertools::Itertools;

use super::expression::{Expression, NARROW};
use super::{Compiler, Role};
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::cumulative::{Energy, Job, TimeTable};
use crate::backends::propagate::propagators::edge_finding::EdgeFinding;
use crate::backends::propagate::record::Meaning;
use crate::backends::propagate::store::{Atom, Domains};
use crate::model::constraints::{Task, View};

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
        let given = Vec::from_iter(tasks.iter().map(&mut job));
        let places = Vec::from_iter((0..tasks.len()).sorted_by_cached_key(|&at| -tasks[at].demand));
        let jobs = Vec::from_iter(places.iter().map(|&at| given[at]));
        self.require(Atom::constant(
            jobs.iter().all(|job| job.demand <= capacity),
        ));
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
            (places.iter().array_combinations())
                .for_each(|pair| self.order(&given, pair.map(|&at| at)));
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
                let rivals = places[..alone].iter().map(|&at| at as i128);
                let numbers = [self.origin.into()].into_iter().chain(rivals);
                let sequence = self.derive(|recorder| recorder.derive("sequence", numbers));
                let edges = Box::new(EdgeFinding::new([jobs[..alone].to_vec(), mirror]));
                self.under(sequence, |own| own.post(Propagator::EdgeFinding(edges)));
            }
        }
        if alone < jobs.len() && horizon < NARROW / i128::from(capacity) {
            self.post(Propagator::Energy(Box::new(Energy::new(jobs, capacity))));
        }
    }

    pub fn varying_resource(&mut self, tasks: &[[View; 3]], capacity: View) {
        let (room, mut jobs, mut sizes) = (self.int(capacity), Vec::new(), Vec::new());
        self.require(room.at_least(0));
        for task in tasks {
            let [start, duration, demand] = task.map(|view| self.int(view));
            jobs.push(Job {
                start,
                duration: 0,
                demand: 0,
                earliest: 0,
                latest: 0,
            });
            sizes.push([duration, demand]);
        }
        if !self.is_refuted && !jobs.is_empty() {
            self.post(Propagator::TimeTable(Box::new(TimeTable::of_varying(
                jobs, sizes, room,
            ))));
        }
    }

    /// One of two tasks ends before the other starts.
    fn order(&mut self, jobs: &[Job], places: [usize; 2]) {
        let [a, b] = places.map(|at| &jobs[at]);
        self.spend(8);
        if a.latest_end() <= b.earliest || b.latest_end() <= a.earliest {
            return;
        }
        let (order, resource) = (self.fresh((0, 1), false, Role::Order), self.origin);
        self.orders.push([order, a.start, b.start]);
        self.mean(order, |recorder| {
            Meaning::Variable(recorder.new_variables(1))
        });
        let numbers = [resource.into(), places[0] as i128, places[1] as i128];
        // The line makes two constraints.
        let origins = [
            self.derive(|own| own.derive("order", numbers)),
            self.derive(|own| own.new_constraints(1)),
        ];
        let is_first = order.at_least(1);
        for ((first, second, condition), origin) in [(a, b, is_first), (b, a, !is_first)]
            .into_iter()
            .zip(origins)
        {
            let terms = [(1, first.start.into()), (-1, second.start.into())];
            let overlap = Expression::of(terms, first.duration.into());
            self.under(origin, |own| own.at_most_zero(overlap, condition));
        }
    }
}
