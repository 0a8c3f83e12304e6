//! The rules that refute tasks on a resource.

use itertools::Itertools;

use super::domains::{Domains, Slot};
use crate::model::constraints::{Task, View};

/// A task, with the times between which it starts.
#[derive(Clone, Copy)]
struct Span {
    slot: Slot,
    earliest: i128,
    latest: i128,
    duration: i128,
    demand: i128,
}

fn spans(tasks: &[Task], domains: &Domains) -> Vec<Span> {
    let span = |task: &Task| {
        let start = domains.term(task.start);
        let (earliest, latest) = domains.bounds(start);
        Span {
            slot: start.measure.slot(),
            earliest,
            latest,
            duration: task.duration.into(),
            demand: task.demand.into(),
        }
    };
    tasks.iter().map(span).collect()
}

/// Time-tabling: whether each task has a start at which it fits beside the times at which the
/// others are sure to run.
pub(super) fn allows_profile(tasks: &[Task], capacity: i64, domains: &Domains) -> bool {
    let (spans, capacity) = (spans(tasks, domains), i128::from(capacity));
    let sure = spans
        .iter()
        .map(|own| (own.latest, own.earliest + own.duration, own.demand));
    let changes = sure.filter(|(from, to, _)| from < to);
    let changes = changes.flat_map(|(from, to, demand)| [(from, demand), (to, -demand)]);
    let (mut profile, mut load) = (Vec::new(), 0);
    for ((from, change), (to, _)) in changes.sorted_unstable().tuple_windows() {
        load += change;
        profile.extend((from < to).then_some((from, to, load)));
    }
    spans.iter().all(|own| {
        let mut start = own.earliest;
        for &(from, to, load) in &profile[profile.partition_point(|part| part.1 <= start)..] {
            if from >= start + own.duration {
                break;
            }
            let is_counted = own.latest <= from && to <= own.earliest + own.duration;
            if load + if is_counted { 0 } else { own.demand } > capacity {
                start = to;
            }
        }
        start <= own.latest && own.demand <= capacity
    })
}

/// The same where sizes vary, with each task at its smallest and the capacity at its greatest.
pub(super) fn allows_least_sizes(tasks: &[[View; 3]], capacity: View, domains: &Domains) -> bool {
    let bounds = |view: View| domains.bounds(domains.term(view));
    let least = |&[start, duration, demand]: &[View; 3]| Task {
        start,
        duration: bounds(duration).0 as i64,
        demand: bounds(demand).0 as i64,
    };
    let running = tasks
        .iter()
        .map(least)
        .filter(|own| own.duration > 0 && own.demand > 0);
    bounds(capacity).1 >= 0
        && allows_profile(&running.collect_vec(), bounds(capacity).1 as i64, domains)
}

/// Whether the resource can hold all that must run from `from` until `to`.
pub(super) fn allows_energy(
    tasks: &[Task],
    capacity: i64,
    (from, to): (i64, i64),
    domains: &Domains,
) -> bool {
    let (from, to) = (i128::from(from), i128::from(to.max(from)));
    let mut room = i128::from(capacity) * (to - from);
    spans(tasks, domains).iter().all(|own| {
        let at_either_end = (own.earliest + own.duration - from).min(to - own.latest);
        room -= own.demand * at_either_end.clamp(0, own.duration.min(to - from));
        room >= 0
    })
}

/// The earliest end of some tasks that run one at a time, and are in the order of their starts.
fn earliest_end<'s>(spans: impl Iterator<Item = &'s Span>) -> i128 {
    spans.fold(i128::MIN, |end, own| end.max(own.earliest) + own.duration)
}

/// For tasks that run one at a time: whether those that are due by each time can end by then, and
/// whether one that starts by `slot` can wait for those that must run before it. The same with time
/// reversed.
pub(super) fn allows_sequence(tasks: &[Task], slot: Slot, domains: &Domains) -> bool {
    let mut spans = spans(tasks, domains);
    let due = |span: &Span| span.latest + span.duration;
    for _ in 0..2 {
        spans.sort_unstable_by_key(|span| span.earliest);
        let overloads = |time: i128, extra: Option<usize>| {
            let is_in = |(at, span): &(usize, &Span)| due(span) <= time || Some(*at) == extra;
            earliest_end(spans.iter().enumerate().filter(is_in).map(|own| own.1)) > time
        };
        for (at, own) in spans.iter().enumerate().filter(|own| own.1.slot == slot) {
            // Edge finding: it ends last among tasks that cannot all end in time along with it.
            let passed = (spans.iter().map(due)).filter(|&time| overloads(time, Some(at)));
            let passed = passed.max();
            let others = spans[..at].iter().chain(&spans[at + 1..]);
            let is_before = |other: &&Span| {
                Some(due(other)) <= passed || other.latest < own.earliest + own.duration
            };
            if earliest_end(others.filter(is_before)) > own.latest {
                return false;
            }
        }
        if spans.iter().any(|span| overloads(due(span), None)) {
            return false;
        }
        for span in &mut spans {
            (span.earliest, span.latest) = (-due(span), -span.earliest - span.duration);
        }
    }
    true
}
