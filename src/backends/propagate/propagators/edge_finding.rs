//! A resource for one task at a time: overload checking, edge finding and detectable precedences.
//!
//! Each rule finds a set of tasks that must all run before another, which then starts no earlier
//! than they can end. These are the quadratic forms, which for the usual few tasks are quicker than
//! those with trees. Latest ends are found by the same rules, with time reversed.
//!
//! Source: Pumpkin's `DisjunctivePropagator`, which follows Vilím and has the trees.

use super::cumulative::Job;
use super::{Priority, Propagate, Rotation, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{Explanation, Outcome, Store};
use crate::backends::propagate::tuning::work;

/// Times are far from the ends of 64 bits.
#[derive(Clone)]
pub struct EdgeFinding {
    /// The tasks, and their mirror images. Each list stays sorted by earliest start.
    sides: [Vec<Job>; 2],
    /// For each task, the earliest end of those from it on that are due by some time, and the first
    /// of them that counts.
    ends: Vec<(i64, usize)>,
    turns: [Rotation; 2],
}

/// The earliest end of those `jobs` that are `among` some, and the place of the first that counts.
fn earliest_end(jobs: &[Job], among: impl Fn(usize, &Job) -> bool) -> (i64, usize) {
    let (mut end, mut first) = (i64::MIN, 0);
    for (at, job) in jobs.iter().enumerate().filter(|(at, job)| among(*at, job)) {
        if job.earliest >= end {
            (end, first) = (job.earliest, at);
        }
        end += job.duration;
    }
    (end, first)
}

/// The tasks that must end by `due` start no earlier than `from`, and end by `to`.
fn explain_window(jobs: &[Job], due: i64, (from, to): (i64, i64), why: &mut Explanation<'_>) {
    why.spend(jobs.len() as u64);
    for job in jobs.iter().filter(|job| job.latest_end() <= due) {
        why.between(job.start, from, to - job.duration);
    }
}

impl EdgeFinding {
    pub fn new(sides: [Vec<Job>; 2]) -> Self {
        EdgeFinding {
            ends: vec![(0, 0); sides[0].len()],
            sides,
            turns: Default::default(),
        }
    }

    /// A task that cannot end by `due` along with the tasks that must, runs after them all.
    fn find_edges(jobs: &[Job], due: i64, ends: &mut [(i64, usize)], store: &mut Store) -> Outcome {
        let (mut load, mut end) = (0, (i64::MIN, 0));
        for (at, job) in jobs.iter().enumerate().rev() {
            if job.latest_end() <= due {
                load += job.duration;
                end = end.max((job.earliest + load, at));
                if end.0 > due {
                    let window = (job.earliest, end.0 - 1);
                    return store.fail_because(|why| explain_window(&jobs[at..], due, window, why));
                }
            }
            ends[at] = end;
        }
        // The same for the sets that begin at an earlier task, and all that are due after it.
        let mut before = (i64::MIN, 0);
        for (at, job) in jobs.iter().enumerate() {
            if job.latest_end() <= due {
                before = before.max((job.earliest + load, at));
                load -= job.duration;
                continue;
            }
            let (reach, first) = match before.0 + job.duration > due {
                true => before,
                false => (job.earliest + load, at),
            };
            let (end, last_set) = ends[first];
            if reach + job.duration > due && end > job.earliest {
                let reason = store.because(|why| {
                    let window = (jobs[first].earliest, reach + job.duration - 1);
                    why.at_least(job.start, window.0);
                    explain_window(&jobs[first..last_set], due, window, why);
                    explain_window(
                        &jobs[last_set..],
                        due,
                        (jobs[last_set].earliest, window.1),
                        why,
                    );
                });
                store.set_min(job.start, end, reason)?;
                if store.is_run_over() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// A task runs after all those that must start before it can end.
    fn detect_precedences(jobs: &[Job], own: usize, store: &mut Store) -> Outcome {
        let job = jobs[own];
        let is_before = |at: usize, other: &Job| at != own && other.latest < job.earliest_end();
        let (end, first) = earliest_end(jobs, is_before);
        if end <= job.earliest {
            return Ok(());
        }
        let reason = store.because(|why| {
            let others = (first..jobs.len()).filter(|&at| is_before(at, &jobs[at]));
            let latest = others
                .clone()
                .map(|at| jobs[at].latest)
                .fold(i64::MIN, i64::max);
            why.at_least(job.start, latest + 1 - job.duration);
            others.for_each(|at| why.between(jobs[at].start, jobs[first].earliest, latest));
        });
        store.set_min(job.start, end, reason)
    }
}

impl Propagate for EdgeFinding {
    fn traits(&self) -> Traits {
        Priority::Slowest.optional()
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        listen.ints(self.sides[0].iter().map(|job| &job.start), event::BOUNDS);
    }

    fn propagate(&mut self, store: &mut Store, _id: u32) -> Outcome {
        for (jobs, turns) in self.sides.iter_mut().zip(&mut self.turns) {
            jobs.iter_mut().for_each(|job| job.read(store));
            jobs.sort_unstable_by_key(|job| job.earliest);
            store.work += work::sorting(jobs.len()) / 2;
            for own in turns.over(jobs.len()) {
                store.work += 2 * work::BIT * jobs.len() as u64;
                Self::find_edges(jobs, jobs[own].latest_end(), &mut self.ends, store)?;
                Self::detect_precedences(jobs, own, store)?;
                if turns.stops_after(own, store) {
                    break;
                }
            }
        }
        Ok(())
    }
}
