//! Puts together what the contenders have shown, once they have all ended.

use std::sync::Arc;

use super::schedule::{Schedule, Verdict};
use super::seat::{LEAD, Phase, Seat};
use super::table::Table;
use crate::backend::Reported;
use crate::control::Counters;
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::model::{Kind, Query};
use crate::reduce::Reduced;

/// What a race has shown about the original model.
pub(in crate::solve) struct Raced {
    /// The backend that found the solution (of a listing, the first), or else the one that
    /// finished, or else the one that counted the most.
    pub backend: String,
    /// The kind of model that this backend saw, the size of that, and the backend's counters.
    pub kind: Kind,
    pub size: Counters,
    pub counters: Counters,
    /// Why the work is not complete.
    pub stopped: Option<Stop>,
    pub best: Option<Vec<u32>>,
    pub reported: Reported,
    /// The reduced model that the witness in that speaks of.
    pub witnessed: Option<Arc<Reduced>>,
}

pub(super) fn of(schedule: &mut Schedule, table: &Table) -> Result<Raced> {
    let verdict = schedule.verdict.expect("the table has been cleared");
    let is_complete = |seat: &Seat| matches!(seat.phase, Phase::Ended(Ok(())));
    // Work that was complete before a limit stands, though its round had not come.
    let finisher = match verdict {
        Verdict::Ended(index) => Some(index),
        Verdict::Halted(Stop::Enough) => None,
        Verdict::Halted(_) => schedule.seats.iter().position(is_complete),
        _ => None,
    };
    let stopped = match (finisher, verdict) {
        (Some(finisher), _) => accept(schedule, finisher, table).map(|()| None)?,
        (_, Verdict::Halted(stop)) => Some(stop),
        (_, Verdict::Closed) => Some(Stop::GaveUp),
        (_, Verdict::NoneLeft) => Some(why_none_is_left(schedule)?),
        _ => None,
    };
    if finisher.is_none() && matches!(verdict, Verdict::Halted(stop) if stop != Stop::Enough) {
        (0..schedule.seats.len()).for_each(|index| schedule.publish(index));
    }
    let count = |&index: &usize| {
        let reported = schedule.seats[index].reported.as_ref();
        reported
            .map(|reported| &reported.count.0)
            .filter(|count| count.bits() > 0)
    };
    let furthest = || (0..schedule.seats.len()).rev().max_by_key(count);
    let reporter = finisher.or_else(furthest).unwrap_or(LEAD);
    let (finder, best) = schedule.incumbent.take().unzip();
    let author = (schedule.listing.first).or(finder).unwrap_or(reporter);
    let reported = schedule.seats[reporter].reported.take();
    let witnessed = schedule.seats[reporter].witnessed.take();
    let (plan, mut counters) = (&table.contenders[author].plan, Counters::default());
    for (contender, seat) in table.contenders.iter().zip(&schedule.seats) {
        if contender.plan.backend.name() == plan.backend.name()
            && table.control.options().wants_stats
        {
            counters.add_all(&seat.counters);
            counters.add("ticks", seat.meter.progress.ticks());
        }
    }
    let seat = &mut schedule.seats[author];
    Ok(Raced {
        backend: plan.backend.name().into(),
        kind: plan.kind(table.model.kind()),
        size: std::mem::take(&mut seat.size),
        counters,
        stopped,
        best: best.map(|best| best.answer),
        witnessed,
        reported: Reported {
            bound: schedule.bound,
            ..reported.unwrap_or_default()
        },
    })
}

/// Takes the findings of the contender that finished, unless another's show them to be wrong.
fn accept(schedule: &mut Schedule, finisher: usize, table: &Table) -> Result<()> {
    let seat = &schedule.seats[finisher];
    if let Phase::Ended(Err(error)) = &seat.phase {
        return Err(error.clone());
    }
    // It claims that nothing is cheaper than its own best and than what it was told to beat.
    let proved = seat.cost().into_iter().chain(seat.told).min();
    let refutes = |other: &Seat| match (&other.best, proved) {
        (None, _) => false,
        (Some(best), Some(proved)) => best.cost < Some(proved),
        (Some(_), None) => seat.best.is_none(),
    };
    let has_listed_too_few = seat.meter.progress.solutions() < schedule.listing.merged();
    let is_refuted = match table.query {
        Query::Best => schedule.seats.iter().any(refutes),
        _ => has_listed_too_few,
    };
    if is_refuted {
        let name = table.contenders[finisher].plan.backend.name();
        let cause = format!("{name} has ruled out a solution that another backend found");
        return Err(Error::internal(cause));
    }
    if seat.best.is_some() && seat.cost() == proved {
        schedule.incumbent = None;
    }
    schedule.publish(finisher);
    Ok(())
}

/// The stop of the first contender that got to work. It is an error if they all refused.
fn why_none_is_left(schedule: &mut Schedule) -> Result<Stop> {
    schedule.dropped.sort_by_cached_key(|&(index, _)| index);
    let mut errors = schedule.dropped.iter().map(|(_, error)| error);
    let first = errors.clone().next().cloned();
    let stop = errors.find_map(|error| match error.kind() {
        ErrorKind::Stopped(stop) => Some(stop),
        _ => None,
    });
    stop.ok_or_else(|| first.unwrap_or_else(|| Error::internal("no backend has run")))
}
