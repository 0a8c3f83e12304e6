//! The global constraints, but for those that [`Decomposer`] and [`Supports`] write.

use itertools::Itertools;

use super::Translator;
use crate::clauses::{Decomposer, Supports, WeightedSum};
use crate::error::Result;
use crate::model::constraints::Relation::{AtMost, NotEqual};
use crate::model::constraints::{Literal, Region, Sum, Task, View};
use crate::model::{Lists, Rung};
use crate::reduce::Purpose;

impl Translator<'_> {
    /// Each value is taken at most once, and at least once where there is none to spare.
    pub(super) fn all_different(&mut self, views: &[View]) -> Result<()> {
        let (ordered, wide): (Vec<View>, Vec<View>) =
            views.iter().partition(|&&view| self.size(view).is_some());
        let takers = self.takers(&ordered)?;
        if takers.len() < ordered.len() {
            return self.writer.clause([]);
        }
        let fewest = usize::from(takers.len() == ordered.len());
        for literals in takers.values() {
            self.writer.between(literals, fewest..=1)?;
        }
        for (at, &view) in wide.iter().enumerate() {
            for &other in ordered.iter().chain(&wide[..at]) {
                self.post(Sum::from(view) - other, NotEqual)?;
            }
        }
        Ok(())
    }

    pub(super) fn circuit(&mut self, next: &[View]) -> Result<()> {
        let arcs = self.successor_arcs(next)?;
        match self.purpose {
            Purpose::Solving => self.cuts.circuits.push(arcs),
            Purpose::Export => arcs.write_positions(&mut self.writer)?,
        }
        Ok(())
    }

    /// The demand is bounded at each time at which a task may start (the *time decomposition*) or,
    /// if those are too many, at the start of each task (the *task decomposition*).
    pub(super) fn cumulative(&mut self, tasks: &[Task], capacity: i64) -> Result<()> {
        let starts = tasks.iter().map(|task| self.values(task.start));
        if let Some(starts) = starts.collect::<Option<Vec<_>>>() {
            for time in starts.into_iter().flatten().sorted_unstable().dedup() {
                let (time, mut demands) = (i128::from(time), Vec::new());
                for task in tasks {
                    let is_waiting = self.at_least(task.start, time + 1)?;
                    let is_unfinished =
                        self.at_least(task.start, time + 1 - i128::from(task.duration))?;
                    demands.push((task.demand.into(), self.both(-is_waiting, is_unfinished)?));
                }
                self.limit_demand(demands, capacity.into())?;
            }
            return Ok(());
        }
        for (at, starting) in tasks.iter().enumerate() {
            let mut demands = vec![(starting.demand.into(), self.truth)];
            for task in tasks[..at].iter().chain(&tasks[at + 1..]) {
                let has_begun = self.at_most(task.start, starting.start)?;
                let has_ended =
                    self.at_most(Sum::from(task.start) + task.duration, starting.start)?;
                demands.push((task.demand.into(), self.writer.both(has_begun, -has_ended)?));
            }
            self.limit_demand(demands, capacity.into())?;
        }
        Ok(())
    }

    /// The task decomposition, where sizes vary.
    pub(super) fn resource(&mut self, tasks: &[[View; 3]], capacity: View) -> Result<()> {
        self.post(Sum::default() - capacity, AtMost)?;
        for &[time, ..] in tasks {
            let mut load = Sum::default() - capacity;
            for &[start, duration, demand] in tasks {
                let (has_begun, has_ended) = (
                    self.at_most(start, time)?,
                    self.at_most(Sum::from(start) + duration, time)?,
                );
                let (is_within, has_demand) =
                    (self.both(has_begun, -has_ended)?, self.at_least(demand, 1)?);
                let runs = self.both(is_within, has_demand)?;
                let runs = self.indicator(runs);
                load = load + self.long_multiplication(runs, demand)?;
            }
            self.post(load, AtMost)?;
        }
        Ok(())
    }

    fn limit_demand(&mut self, demands: Vec<Rung>, mut capacity: i128) -> Result<()> {
        self.writer.tick_by(demands.len())?;
        let mut open = Lists::default();
        for (demand, runs) in demands {
            match self.writer.value(runs) {
                Some(true) => capacity -= demand,
                Some(false) => {}
                None => open.push([(demand, runs)]),
            }
        }
        self.require_weighted(self.truth, &mut WeightedSum::new(open), (capacity, true))
    }

    pub(super) fn connected(&mut self, vertices: &[Literal], edges: &[[u32; 2]]) -> Result<()> {
        let region = Region::new(self.literals(vertices)?, edges);
        match self.purpose {
            Purpose::Solving => self.cuts.regions.push(region),
            Purpose::Export => self.write_distances(&region)?,
        }
        Ok(())
    }

    /// Gives each chosen vertex its distance from the first chosen one, and any other zero. A
    /// distance above zero needs a chosen neighbour that is nearer, and none is nearer by two.
    fn write_distances(&mut self, Region { chosen, neighbours }: &Region) -> Result<()> {
        let distances = chosen
            .iter()
            .map(|_| self.fresh_integer(0, chosen.len() as i128 - 1));
        let distances: Vec<View> = distances.try_collect()?;
        let mut has_earlier = -self.truth;
        for (vertex, around) in neighbours.iter().enumerate() {
            let (is_chosen, distance) = (chosen[vertex], distances[vertex]);
            let is_far = self.at_least(distance, 1)?;
            self.writer
                .define_any(-is_far, &[-is_chosen, -has_earlier])?;
            has_earlier = self.writer.any(&[has_earlier, is_chosen])?;
            let mut ways = vec![-is_far];
            for other in around.iter().map(|&other| other as usize) {
                let is_edge = self.both(is_chosen, chosen[other])?;
                self.require(is_edge, Sum::from(distance) - distances[other] - 1, AtMost)?;
                let is_nearer = self.at_most(Sum::from(distances[other]) + 1, distance)?;
                ways.push(self.writer.both(is_edge, is_nearer)?);
            }
            self.writer.clause(ways)?;
        }
        Ok(())
    }
}
