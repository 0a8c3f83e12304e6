//! Pattern databases, made additive by *saturated cost partitioning*: each takes only the costs that its
//! distances need, and leaves the rest to the next.
//!
//! They grow in step with a search. Each attempt makes one more sum of tables, by one of two ways to
//! choose patterns, and it is kept if it raises the estimates of some states that the search has met.
//!
//! Source: Seipp, Keller and Helmert, "Saturated Cost Partitioning for Optimal Classical Planning".

mod clusters;
mod projection;
mod refinement;
mod relations;
mod sums;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::best_first::DEAD_END;
use super::meter::Meter;
use super::simplify::Simplified;
use super::symmetry::Symmetries;
use super::tuning::{
    LEAST_REFINING_WORK, MOST_ENTRIES, MOST_MIRRORS, MOST_TABLED_VALUES, MOST_TABLES, RAISED_SHARE,
    Tuning, pause_before,
};
use crate::control::Random;
use crate::error::Stop;
use clusters::Clusters;
use projection::Projection;
use relations::Relations;
pub(super) use sums::Sums;
use sums::{Sum, Table};

/// One way to choose patterns, and how it has done.
#[derive(Clone, Copy)]
struct Source {
    /// Those of its next attempt, and about what that will take.
    entries: u64,
    next_work: u64,
    work: u64,
    /// Its attempts in a row that have been of no use.
    failures: u32,
}

pub(super) struct PatternDatabases<'a> {
    pub sums: Sums,
    /// Those under which each new sum is also looked up.
    pub mirrors: Option<Symmetries>,
    relations: Relations<'a>,
    /// The variables that the goal tests and a pattern may have.
    goals: Vec<u32>,
    costs: Vec<u32>,
    clusters: Option<Clusters>,
    /// Refinement, and clusters.
    sources: [Source; 2],
    least_pause: u64,
    random: Random,
}

/// A sum that is being made, with the costs that are left.
struct Attempt<'s> {
    sum: Sum,
    costs: Vec<u32>,
    samples: &'s [Vec<u32>],
}

impl<'a> PatternDatabases<'a> {
    pub fn new(
        problem: &'a Simplified,
        tuning: Tuning,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stop> {
        let task = &problem.task;
        let tested = task.goal.tests.iter().map(|own| own.variable);
        let read = task
            .goal
            .rest
            .iter()
            .flat_map(|own| own.variables.iter().copied())
            .filter(|_| task.goal.tests.is_empty());
        let relations = Relations::new(problem, meter)?;
        Ok(PatternDatabases {
            sums: Sums::default(),
            mirrors: None,
            goals: tested
                .chain(read)
                .unique()
                .filter(|&own| {
                    Self::may_have(problem, own) && !relations.changers[own as usize].is_empty()
                })
                .collect(),
            relations,
            costs: task.operators.iter().map(|own| own.cost).collect(),
            clusters: None,
            sources: [Source {
                entries: tuning.first_entries,
                next_work: 0,
                work: 0,
                failures: 0,
            }; 2],
            least_pause: tuning.least_pause,
            random: meter.control.random(),
        })
    }

    fn may_have(problem: &Simplified, variable: u32) -> bool {
        !problem.is_shadowed[variable as usize]
            && (2..=MOST_TABLED_VALUES).contains(&problem.task.sizes[variable as usize])
    }

    /// Makes one attempt. Returns whether the estimates have improved, and the work that the search should
    /// do before the next.
    pub fn grow(
        &mut self,
        samples: &[Vec<u32>],
        meter: &mut Meter<'_>,
    ) -> Result<(bool, u64), Stop> {
        let (which, before) = (self.next_source(), meter.work);
        let entries = self.sources[which].entries;
        let mut attempt = Attempt {
            sum: Sum::default(),
            costs: self.costs.clone(),
            samples,
        };
        let made = match which {
            0 => self.add_refined(entries, &mut attempt, meter),
            _ => self.add_clustered(entries, &mut attempt, meter),
        };
        let (source, has_room) = (self.sources[which], made != Err(Stop::MemoryLimit));
        made.or_else(|stop| {
            if has_room {
                Err(stop)
            } else {
                meter.control.check()
            }
        })?;
        let mirrors = self
            .mirrors
            .iter()
            .flat_map(|own| &own.symmetries)
            .take(MOST_MIRRORS);
        let mirrored = Vec::from_iter(mirrors.map(|images| {
            Sum {
                tables: attempt
                    .sum
                    .tables
                    .iter()
                    .map(|own| own.mirrored(images))
                    .collect(),
                ..attempt.sum
            }
        }));
        let is_kept = self.offer([attempt.sum].into_iter().chain(mirrored), samples, meter)?;
        let work = meter.work - before;
        let factor = self.growth(which);
        self.sources[which] = Source {
            entries: if has_room {
                (entries * factor / 2).min(MOST_ENTRIES)
            } else {
                entries / 8
            },
            work: source.work + work,
            next_work: work * factor / 2,
            failures: if is_kept { 0 } else { source.failures + 1 },
        };
        let failures = self.sources[0].failures.min(self.sources[1].failures);
        let pause = pause_before(self.sources[self.next_source()].next_work) << failures.min(3);
        Ok((is_kept, pause.max(self.least_pause)))
    }

    /// The one that will have taken less work, for all that it has done.
    fn next_source(&self) -> usize {
        let [refining, clustering] = self
            .sources
            .map(|own| (own.work + own.next_work) << own.failures.min(4));
        usize::from(clustering < refining)
    }

    /// Twice the factor by which the entries of a source grow. Clusters gain a variable each time.
    fn growth(&self, source: usize) -> u64 {
        let size = self
            .goals
            .first()
            .map_or(2, |&own| self.relations.problem.task.sizes[own as usize]);
        if source == 0 {
            5
        } else {
            2 * u64::from(size.clamp(3, 25))
        }
    }

    /// Gives `projection` its share of the costs, unless it is 0 on every sample.
    fn add(
        &self,
        projection: &Projection,
        is_saturated: bool,
        attempt: &mut Attempt<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        if attempt
            .samples
            .iter()
            .any(|own| projection.distances[projection.number_of(own) as usize] > 0)
        {
            match is_saturated {
                true => projection.saturate(&mut attempt.costs, &self.relations, meter)?,
                false => projection.take_whole(&mut attempt.costs),
            }
            meter.spend(2 * projection.distances.len())?;
            let table = attempt.sum.tables.push_mut(Table::new(projection));
            attempt.sum.work += table.work();
        }
        Ok(())
    }

    fn add_clustered(
        &mut self,
        entries: u64,
        attempt: &mut Attempt<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let clusters = match &self.clusters {
            Some(known) => known,
            None => self.clusters.insert(Clusters::new(
                &self.goals,
                &self.costs,
                &mut self.relations,
                meter,
            )?),
        };
        let hub = clusters.hub;
        for mut pattern in clusters.patterns(entries, &mut self.random, meter)? {
            let mut costs = vec![0; attempt.costs.len()];
            for &own in pattern
                .iter()
                .flat_map(|&own| &self.relations.changers[own as usize])
            {
                costs[own as usize] = attempt.costs[own as usize];
            }
            // As the lowest digit, it keeps the entries of neighbouring states in one line of the cache.
            pattern.splice(..0, hub.map(|own| own.0));
            let projection = Projection::new(&pattern, &costs, false, &mut self.relations, meter)?;
            self.add(&projection, false, attempt, meter)?;
        }
        Ok(())
    }

    /// Grows a pattern from each variable of the goal in turn, under the costs that are left. The first
    /// few share most of the entries.
    fn add_refined(
        &mut self,
        entries: u64,
        attempt: &mut Attempt<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let mut goals = self.goals.clone();
        goals.shuffle(&mut self.random);
        let large = 1 << self.random.random_range(0..=goals.len().max(1).ilog2());
        let (mut covered, end) = (
            Vec::new(),
            meter.work + LEAST_REFINING_WORK.max(meter.work / 2),
        );
        for pass in 0..2 {
            for &goal in &goals {
                if pass == 0 && covered.contains(&goal) {
                    continue;
                }
                let is_large = pass == 0 && attempt.sum.tables.len() < large;
                let most = entries / if is_large { large } else { 4 * goals.len() } as u64;
                let projection = self.refined(goal, (most, end), attempt, meter)?;
                covered.extend(&projection.pattern);
                self.add(&projection, true, attempt, meter)?;
            }
        }
        Ok(())
    }

    /// The pattern stops growing at so many entries, or before the work would be at `end`.
    fn refined(
        &mut self,
        goal: u32,
        (most_entries, end): (u64, u64),
        attempt: &Attempt<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Projection, Stop> {
        let problem = self.relations.problem;
        let start = attempt
            .samples
            .choose(&mut self.random)
            .unwrap_or(&problem.task.start);
        let mut pattern = vec![goal];
        loop {
            let before = meter.work;
            let projection =
                Projection::new(&pattern, &attempt.costs, true, &mut self.relations, meter)?;
            let room = (most_entries / projection.distances.len() as u64)
                .min(end.saturating_sub(meter.work) / (meter.work - before));
            let may_add = |own: u32| {
                Self::may_have(problem, own)
                    && u64::from(problem.task.sizes[own as usize]) <= room
                    && !pattern.contains(&own)
            };
            match refinement::flaws(
                &projection,
                start,
                &attempt.costs,
                &may_add,
                &self.relations,
                &mut self.random,
                meter,
            )?
            .choose(&mut self.random)
            {
                Some(&flaw) => pattern.push(flaw),
                None => return Ok(projection),
            }
        }
    }

    /// Chooses among the sums and some `fresh` ones, each time the one that adds most to the estimates of the samples.
    /// Returns whether any of those is kept.
    fn offer(
        &mut self,
        fresh: impl Iterator<Item = Sum>,
        samples: &[Vec<u32>],
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        let newest = self.sums.0.len();
        let mut offered = Vec::from_iter(self.sums.0.drain(..).chain(fresh).enumerate().map(
            |(number, sum)| {
                (
                    number,
                    Vec::from_iter(samples.iter().map(|own| sum.estimate(own))),
                    sum,
                )
            },
        ));
        meter.spend(samples.len() * offered.iter().map(|own| 10 + own.2.work).sum::<usize>())?;
        // A dead end counts as much as doubling the highest estimate.
        let highest = offered
            .iter()
            .flat_map(|own| &own.1)
            .filter(|&&own| own != DEAD_END)
            .max()
            .map_or(0, |&own| 2 * u64::from(own))
            + 1;
        let (mut best, mut tables, mut is_kept) = (vec![0; samples.len()], 0, false);
        let worth = |own: u32| u64::from(own).min(highest);
        let gain = |estimates: &[u32], best: &[u32]| {
            estimates
                .iter()
                .zip(best)
                .map(|(&own, &best)| worth(own).saturating_sub(worth(best)))
                .sum::<u64>()
        };
        while let Some(place) = offered
            .iter()
            .position_max_by_key(|own| (gain(&own.1, &best), usize::MAX - own.2.work))
        {
            let (number, estimates, sum) = offered.swap_remove(place);
            let raised = estimates
                .iter()
                .zip(&best)
                .filter(|(own, best)| own > best)
                .count();
            tables += sum.tables.len();
            if raised == 0
                || !self.sums.0.is_empty()
                    && (tables > MOST_TABLES || raised * RAISED_SHARE < samples.len())
            {
                break;
            }
            best.iter_mut()
                .zip(estimates)
                .for_each(|(best, own)| *best = own.max(*best));
            is_kept |= number >= newest;
            self.sums.0.push(sum);
        }
        Ok(is_kept)
    }
}
