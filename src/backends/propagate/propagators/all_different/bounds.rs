//! Bounds consistency, by Hall intervals, in O(n log n) for domains of any width.
//!
//! In the order of their greatest values, the variables each take the first free value from their
//! least. A run of taken values that ends at the latest one's greatest is a Hall interval. The runs
//! are kept by union-find. The upper bounds are the same on the negated variables.
//!
//! Source: Choco's `PropAllDiffBC`, which follows López-Ortiz, Quimper, Tromp and van Beek.

use crate::backends::propagate::propagators::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{Domains, Explanation, Int, Outcome, Store};
use crate::backends::propagate::tuning::work;

#[derive(Clone, Copy)]
struct Member {
    x: Int,
    low: i64,
    high: i64,
    bucket: u32,
}

/// The values from one least value up to the next.
#[derive(Clone, Copy)]
struct Bucket {
    /// Its first value that is free.
    free: i64,
    end: i64,
    /// Where the run of taken values before `free` begins.
    run: i64,
    /// A later bucket, once it is full.
    next: u32,
}

#[derive(Clone)]
pub struct HallIntervals {
    /// The variables, and their negatives. Each list stays sorted by greatest value.
    sides: [Vec<Member>; 2],
    /// For each side, the members' places by least value.
    by_low: [Vec<u32>; 2],
    buckets: Vec<Bucket>,
    /// The widest Hall intervals so far, in order.
    intervals: Vec<(i64, i64)>,
    is_optional: bool,
}

fn first_with_room(buckets: &mut [Bucket], mut at: usize) -> usize {
    while buckets[at].next as usize != at {
        buckets[at].next = buckets[buckets[at].next as usize].next;
        at = buckets[at].next as usize;
    }
    at
}

/// The members that lie within an interval do so.
fn explain_within(members: &[Member], (low, high): (i64, i64), why: &mut Explanation<'_>) {
    why.spend(members.len() as u64);
    for member in members
        .iter()
        .filter(|member| low <= member.low && member.high <= high)
    {
        why.between(member.x, low, high);
    }
}

impl HallIntervals {
    /// The values are far from the ends of 64 bits.
    pub fn new(sides: [Vec<Int>; 2]) -> Self {
        let member = |x| Member {
            x,
            low: 0,
            high: 0,
            bucket: 0,
        };
        HallIntervals {
            // Nothing else moves a bound past a value that is taken, if there can be no hole.
            is_optional: sides[0].iter().all(|x| x.has_holes()),
            by_low: [(); 2].map(|()| (0..sides[0].len() as u32).collect()),
            sides: sides.map(|side| side.into_iter().map(member).collect()),
            buckets: Vec::new(),
            intervals: Vec::new(),
        }
    }

    fn raise_mins(&mut self, side: usize, store: &mut Store) -> Outcome {
        let (members, by_low, buckets) = (
            &mut self.sides[side],
            &mut self.by_low[side],
            &mut self.buckets,
        );
        for member in members.iter_mut() {
            (member.low, member.high) = store.bounds(member.x);
        }
        store.work += work::sorting(members.len());
        members.sort_unstable_by_key(|member| member.high);
        by_low.sort_unstable_by_key(|&at| members[at as usize].low);
        buckets.clear();
        for &at in by_low.iter() {
            let member = &mut members[at as usize];
            if buckets.last().is_none_or(|last| last.free < member.low) {
                buckets
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.end = member.low);
                buckets.push(Bucket {
                    free: member.low,
                    end: i64::MAX,
                    run: member.low,
                    next: buckets.len() as u32,
                });
            }
            member.bucket = buckets.len() as u32 - 1;
        }
        self.intervals.clear();
        for (at, member) in members.iter().enumerate() {
            let mut own = first_with_room(buckets, member.bucket as usize);
            let Bucket { free, end, run, .. } = buckets[own];
            if free > member.high {
                let all = &members[..=at];
                return store.fail_because(|why| explain_within(all, (run, member.high), why));
            }
            let after = self.intervals.partition_point(|hall| hall.1 < member.low);
            if let Some(&hall) = self
                .intervals
                .get(after)
                .filter(|hall| hall.0 <= member.low)
            {
                let reason = store.because(|why| {
                    explain_within(&members[..at], hall, why);
                    why.at_least(member.x, hall.0);
                });
                store.set_min(member.x, hall.1 + 1, reason)?;
                // The change wakes it again.
                if store.is_run_over() {
                    break;
                }
            }
            buckets[own].free += 1;
            if free + 1 == end {
                buckets[own].next += 1;
                own = first_with_room(buckets, own);
                buckets[own].run = run;
            }
            if buckets[own].free > member.high {
                self.intervals
                    .truncate(self.intervals.partition_point(|hall| hall.0 < run));
                self.intervals.push((run, member.high));
            }
        }
        Ok(())
    }
}

impl Propagate for HallIntervals {
    fn traits(&self) -> Traits {
        match self.is_optional {
            true => Priority::Slow.optional(),
            false => Priority::Slow.required(),
        }
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        listen.ints(self.sides[0].iter().map(|member| &member.x), event::BOUNDS);
    }

    fn propagate(&mut self, store: &mut Store, _id: u32) -> Outcome {
        self.raise_mins(0, store)?;
        self.raise_mins(1, store)
    }
}
