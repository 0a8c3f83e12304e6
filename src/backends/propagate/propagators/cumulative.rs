//! A resource of some capacity: time-tabling, and a check of energy.
//!
//! The times at which tasks are sure to run make a profile, and no task may start where it would
//! overload that. Source: Pumpkin's time-table propagators. The check of energy is our addition.

use super::{Priority, Propagate, Rotation, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{Domains, Explanation, Int, Outcome, Store};
use crate::backends::propagate::tuning::work;

/// A task, with its earliest and latest start when they were last read.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub start: Int,
    pub duration: i64,
    pub demand: i64,
    pub earliest: i64,
    pub latest: i64,
}

impl Job {
    #[inline]
    pub fn read(&mut self, store: &Store) {
        (self.earliest, self.latest) = store.bounds(self.start);
    }

    #[inline]
    pub fn earliest_end(&self) -> i64 {
        self.earliest + self.duration
    }

    #[inline]
    pub fn latest_end(&self) -> i64 {
        self.latest + self.duration
    }

    /// Whether it is sure to run all the time from `from` until `to`.
    #[inline]
    fn covers(&self, from: i64, to: i64) -> bool {
        self.latest <= from && to <= self.earliest_end()
    }

    /// Adds that it ends after `time`.
    fn ends_after(&self, time: i64, why: &mut Explanation<'_>) {
        why.at_least(self.start, time.saturating_sub(self.duration - 1));
    }
}

/// A stretch of time in which the same tasks are sure to run, and the capacity that they leave.
#[derive(Clone, Copy)]
struct Segment {
    from: i64,
    to: i64,
    free: i64,
}

/// Time-tabling. A task is sure to run from its latest start to its earliest end. Those parts make
/// a profile, and each task is pushed past the stretches that have no room for it. A push is
/// explained by as short a stretch as will do. Any times that fit 64 bits are safe.
#[derive(Clone)]
pub struct TimeTable {
    /// Where sizes are fixed: the greatest demand first, and none above the capacity.
    jobs: Vec<Job>,
    /// Where they vary, each task's duration and demand. The jobs then have their least.
    sizes: Vec<[Int; 2]>,
    /// With its greatest value when it was last read.
    room: Int,
    capacity: i64,
    /// When the free capacity changes, and by minus how much.
    events: Vec<(i64, i64)>,
    profile: Vec<Segment>,
    turns: Rotation,
}

impl TimeTable {
    pub fn new(mut jobs: Vec<Job>, capacity: i64) -> Self {
        jobs.sort_by_cached_key(|job| -job.demand);
        TimeTable {
            capacity,
            ..Self::of_varying(jobs, Vec::new(), Int::constant(capacity))
        }
    }

    /// `room` cannot be negative.
    pub fn of_varying(jobs: Vec<Job>, sizes: Vec<[Int; 2]>, room: Int) -> Self {
        TimeTable {
            jobs,
            sizes,
            room,
            capacity: 0,
            events: Vec::new(),
            profile: Vec::new(),
            turns: Rotation::default(),
        }
    }

    /// Adds that a task is as large as it was read to be.
    fn explain_size(&self, at: usize, why: &mut Explanation<'_>) {
        if let Some(&[duration, demand]) = self.sizes.get(at) {
            why.at_least(duration, self.jobs[at].duration);
            why.at_least(demand, self.jobs[at].demand);
        }
    }

    /// Tasks other than `own` leave less than `needed` from `from` until `to`.
    fn explain_full(
        &self,
        own: usize,
        needed: i64,
        (from, to): (i64, i64),
        why: &mut Explanation<'_>,
    ) {
        let mut free = self.capacity;
        why.spend(self.jobs.len() as u64);
        why.at_most(self.room, self.capacity);
        for (at, job) in self.jobs.iter().enumerate() {
            if free >= needed && at != own && job.demand > 0 && job.covers(from, to) {
                free -= job.demand;
                self.explain_size(at, why);
                why.at_most(job.start, from);
                job.ends_after(to - 1, why);
            }
        }
    }

    fn build_profile(&mut self, store: &mut Store) -> Outcome {
        self.events.clear();
        self.capacity = store.max(self.room);
        for (job, sizes) in self.jobs.iter_mut().zip(&self.sizes) {
            [job.duration, job.demand] = sizes.map(|size| store.min(size).max(0));
        }
        for job in &mut self.jobs {
            job.read(store);
            if job.latest < job.earliest_end() && job.demand > 0 {
                self.events
                    .extend([(job.latest, job.demand), (job.earliest_end(), -job.demand)]);
            }
        }
        store.work += work::TERM * self.jobs.len() as u64 + work::sorting(self.events.len()) / 2;
        self.events.sort_unstable();
        self.profile.clear();
        let (mut from, mut free) = (i64::MIN, self.capacity);
        for &(to, demand) in &self.events {
            if from < to
                && if self.sizes.is_empty() {
                    free < self.jobs[0].demand
                } else {
                    free < self.capacity
                }
            {
                self.profile.push(Segment { from, to, free });
            }
            (from, free) = (to, free - demand);
            if free < 0 {
                return store
                    .fail_because(|why| self.explain_full(usize::MAX, 0, (to, to + 1), why));
            }
        }
        Ok(())
    }

    fn push(&self, own: usize, store: &mut Store) -> Outcome {
        let job = self.jobs[own];
        let blocks =
            |segment: &&Segment| segment.free < job.demand && !job.covers(segment.from, segment.to);
        let mut start = job.earliest;
        let first = self.profile.partition_point(|segment| segment.to <= start);
        let mut looked = 0;
        for segment in self.profile[first..].iter() {
            looked += 1;
            if segment.from >= start + job.duration || store.is_run_over() && start > job.earliest {
                break;
            }
            if blocks(&segment) && start < segment.to {
                let from = segment.to.min(start + job.duration) - 1;
                let reason = store.because(|why| {
                    job.ends_after(from, why);
                    self.explain_size(own, why);
                    self.explain_full(own, job.demand, (from, segment.to), why);
                });
                store.set_min(job.start, segment.to, reason)?;
                start = segment.to;
            }
        }
        let mut end = job.latest_end();
        let last = self.profile.partition_point(|segment| segment.from < end);
        for segment in self.profile[..last].iter().rev() {
            looked += 1;
            if segment.to <= end - job.duration || store.is_run_over() && end < job.latest_end() {
                break;
            }
            if blocks(&segment) && segment.from < end {
                let to = segment.from.max(end - job.duration) + 1;
                let reason = store.because(|why| {
                    why.at_most(job.start, to - 1);
                    self.explain_size(own, why);
                    self.explain_full(own, job.demand, (segment.from, to), why);
                });
                store.set_wide_max(
                    job.start,
                    i128::from(segment.from) - i128::from(job.duration),
                    reason,
                )?;
                end = segment.from;
            }
        }
        store.work += work::BIT * looked + 3 * work::TERM;
        Ok(())
    }

    /// Keeps a task whose size varies to what the resource has room for.
    fn shrink(&self, own: usize, store: &mut Store) -> Outcome {
        let (job, [duration, demand]) = (self.jobs[own], self.sizes[own]);
        if job.duration > 0 && store.max(demand) > self.capacity {
            let reason = store.because(|why| {
                why.at_least(duration, 1);
                why.at_most(self.room, self.capacity);
            });
            store.set_max(demand, self.capacity, reason)?;
        }
        let first = self
            .profile
            .partition_point(|segment| segment.to <= job.latest);
        for segment in &self.profile[first..] {
            let time = segment.from.max(job.latest);
            let is_sure = time < job.earliest_end();
            let free = segment.free + if is_sure { job.demand } else { 0 };
            store.work += work::TERM;
            if time.abs_diff(job.earliest) >= store.max(duration).max(0) as u64 {
                break;
            } else if is_sure && free < store.max(demand) {
                let reason = store.because(|why| {
                    why.at_most(job.start, time);
                    job.ends_after(time, why);
                    why.at_least(duration, job.duration);
                    self.explain_full(own, free + 1, (time, time + 1), why);
                });
                store.set_max(demand, free, reason)?;
            } else if free < job.demand {
                let reason = store.because(|why| {
                    why.between(job.start, job.earliest, time);
                    why.at_least(demand, job.demand);
                    self.explain_full(own, job.demand, (time, time + 1), why);
                });
                store.set_max(duration, time - job.earliest, reason)?;
            }
        }
        Ok(())
    }

    /// The capacity is at least the peak of the profile.
    fn widen(&self, store: &mut Store) -> Outcome {
        let peak = self.profile.iter().min_by_key(|segment| segment.free);
        let Some(peak) = peak.filter(|own| self.capacity - own.free > store.min(self.room)) else {
            return Ok(());
        };
        let reason = store.because(|why| {
            self.explain_full(usize::MAX, peak.free + 1, (peak.from, peak.from + 1), why)
        });
        store.set_min(self.room, self.capacity - peak.free, reason)
    }
}

impl Propagate for TimeTable {
    fn traits(&self) -> Traits {
        Priority::Slow.required()
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        let starts = self.jobs.iter().map(|job| &job.start);
        listen.ints(
            starts.chain(self.sizes.as_flattened()).chain([&self.room]),
            event::BOUNDS,
        );
    }

    fn propagate(&mut self, store: &mut Store, _id: u32) -> Outcome {
        self.build_profile(store)?;
        self.widen(store)?;
        let least_free = self.profile.iter().map(|segment| segment.free).min();
        let is_crowded =
            |job: &Job| !self.sizes.is_empty() || least_free.is_some_and(|free| free < job.demand);
        for own in self.turns.over(self.jobs.partition_point(is_crowded)) {
            let job = &self.jobs[own];
            if !self.sizes.is_empty() {
                self.shrink(own, store)?;
            }
            if job.earliest < job.latest && job.duration > 0 {
                self.push(own, store)?;
            }
            if self.turns.stops_after(own, store) {
                break;
            }
        }
        Ok(())
    }
}

/// Overload checking. From one task's earliest start to another's latest end, the resource must
/// hold the tasks that lie within, and the sure parts of the others. Times and energies are far
/// from the ends of 64 bits.
#[derive(Clone)]
pub struct Energy {
    /// From when until when it last found too much to run.
    pub overloaded: [i64; 2],
    jobs: Vec<Job>,
    capacity: i64,
    turns: Rotation,
}

impl Energy {
    pub fn new(jobs: Vec<Job>, capacity: i64) -> Self {
        Energy {
            overloaded: [0; 2],
            jobs,
            capacity,
            turns: Rotation::default(),
        }
    }

    /// For how long a task must run between `from` and `to`.
    fn overlap(job: &Job, from: i64, to: i64) -> i64 {
        (job.earliest_end() - from)
            .min(to - job.latest)
            .min(job.duration)
            .min(to - from)
    }

    fn explain_overload(&self, from: i64, to: i64, why: &mut Explanation<'_>) {
        let energy = |job| Self::overlap(job, from, to).max(0) * job.demand;
        let mut excess =
            self.jobs.iter().map(energy).sum::<i64>() - self.capacity * (to - from) - 1;
        for job in &self.jobs {
            let overlap = Self::overlap(job, from, to).max(0);
            let eased = overlap.min(excess / job.demand);
            excess -= eased * job.demand;
            if overlap > eased {
                why.between(
                    job.start,
                    from + overlap - eased - job.duration,
                    to - overlap + eased,
                );
            }
        }
    }
}

impl Propagate for Energy {
    fn traits(&self) -> Traits {
        Priority::Slowest.optional()
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        listen.ints(self.jobs.iter().map(|job| &job.start), event::BOUNDS);
    }

    fn propagate(&mut self, store: &mut Store, _id: u32) -> Outcome {
        self.jobs.iter_mut().for_each(|job| job.read(store));
        self.jobs.sort_unstable_by_key(|job| -job.earliest);
        store.work += work::sorting(self.jobs.len());
        for own in self.turns.over(self.jobs.len()) {
            let last = self.jobs[own];
            if last.earliest == last.latest {
                continue;
            }
            let (to, mut energy, mut tightest) = (last.latest_end(), 0, (i64::MAX, 0));
            // This counts the tasks that start no earlier than the window.
            for job in self.jobs.iter().filter(|job| job.earliest < to) {
                energy += job.demand * job.duration.min(to - job.latest).max(0);
                tightest =
                    tightest.min((self.capacity * (to - job.earliest) - energy, job.earliest));
            }
            let (from, jobs) = (tightest.1, self.jobs.iter());
            let energy: i64 = jobs
                .map(|job| Self::overlap(job, from, to).max(0) * job.demand)
                .sum();
            store.work += 2 * work::BIT * self.jobs.len() as u64;
            if energy > self.capacity * (to - from) {
                self.overloaded = [from, to];
                return store.fail_because(|why| self.explain_overload(from, to, why));
            }
            if self.turns.stops_after(own, store) {
                break;
            }
        }
        Ok(())
    }
}
