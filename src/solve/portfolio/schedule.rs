//! Whose turn it is, and who has won. It is a state machine, and knows nothing of threads.
//!
//! Each contender's work, divided by its share, is its time on a common clock, and rounds are
//! fixed stretches of that clock. Whatever a contender reports, its end too, takes effect in the
//! round that its time is then in. So the course of a run is the same in whatever order the turns
//! of a round are really taken.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::lessons::Lessons;
use super::listing::Listing;
use super::memory::Ledger;
use super::seat::{Best, Dismissal, Host, LEAD, Meter, Phase, Seat, is_decisive};
use super::tuning::{closing_time, end_of_round};
use crate::backend::Share;
use crate::control::{Control, Progress, ProofFormat};
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::model::Query;

/// The end of the only round of a contender that has no company.
const NEVER: u128 = 1 << 90;

/// Why the run is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The ending of this seat settles it.
    Ended(usize),
    /// The best solution meets the best bound.
    Met,
    /// A contender gave up, and the others have had their last turn.
    Closed,
    /// Every contender has dropped out.
    NoneLeft,
    /// A limit of the whole run was reached, or the caller wants no more.
    Halted(Stop),
}

pub(super) struct Schedule {
    pub seats: Vec<Seat>,
    /// The time at which this round ends.
    end: u128,
    /// The threads that may be at work at once.
    threads: usize,
    /// The most solutions that anyone had listed or counted when this round began.
    known: u64,
    /// The best solution of the earlier rounds with the seat that found it, and their best bound.
    pub incumbent: Option<(usize, Best)>,
    pub bound: Option<i128>,
    pub lessons: Lessons,
    /// Where each new incumbent is sent, with the seat that found it.
    pub improvements: Option<Sender<(usize, Vec<u32>)>>,
    pub listing: Listing,
    pub ledger: Ledger,
    /// Who dropped out and why.
    pub dropped: Vec<(usize, Error)>,
    /// Those that ran out of memory in company, and are owed a try alone.
    crowded_out: Vec<usize>,
    /// A time limit asks for all that can be done until then.
    may_close: bool,
    closing: Option<u128>,
    wants_proof: bool,
    pub verdict: Option<Verdict>,
    progress: Arc<Progress>,
}

impl Schedule {
    /// The first round, with the lead running.
    pub fn new(shares: impl Iterator<Item = Share>, query: Query, control: &Control) -> Self {
        let progress = control.progress().clone();
        let seat = |(index, share): (usize, Share)| match query {
            Query::Best => Seat::new(index, share.per_solution(0), &progress),
            _ => Seat::new(index, share, &progress),
        };
        let mut seats: Vec<Seat> = shares.enumerate().map(seat).collect();
        let is_alone = seats.len() == 1;
        let end = if is_alone { NEVER } else { end_of_round(0) };
        seats[LEAD].phase = Phase::Running;
        seats[LEAD].allow_until(end);
        Schedule {
            listing: Listing::new(seats.len(), query == Query::All && !is_alone),
            seats,
            end,
            threads: 1,
            known: 0,
            incumbent: None,
            bound: None,
            lessons: Lessons::default(),
            improvements: None,
            ledger: Ledger::default(),
            dropped: Vec::new(),
            crowded_out: Vec::new(),
            may_close: control.options().time_limit.is_none(),
            closing: None,
            wants_proof: control.options().proof == Some(ProofFormat::Certificate),
            verdict: None,
            progress,
        }
    }

    /// Whether the work of this seat so far falls within this round.
    pub fn is_due(&self, index: usize) -> bool {
        self.seats[index].time(self.known) < self.end
    }

    /// Hands out the turns that can begin now, and ends the rounds that are over.
    pub fn advance(&mut self, control: &Control) {
        self.threads = match self.ledger.is_tight() {
            true => 1,
            false => control.threads(),
        };
        while self.verdict.is_none() && !self.listing.is_behind() {
            let winner = (0..self.seats.len()).find(|&index| self.has_won(index));
            let ahead = winner.unwrap_or(self.seats.len());
            let has_all_begun = (0..ahead).all(|index| self.try_to_begin_turn(index));
            if !has_all_begun || self.seats[..ahead].iter().any(Seat::is_busy) {
                return;
            }
            match winner {
                Some(winner) => self.conclude(Verdict::Ended(winner)),
                None => self.end_round(),
            }
        }
    }

    fn has_won(&self, index: usize) -> bool {
        matches!(&self.seats[index].phase, Phase::Ended(ending) if is_decisive(ending, index))
            && self.is_due(index)
    }

    /// Returns false if the seat has a turn to take, but there is no thread free for it.
    fn try_to_begin_turn(&mut self, index: usize) -> bool {
        let next = match self.seats[index].phase {
            Phase::Unstarted if self.is_due(index) => Phase::Called,
            Phase::Parked if self.is_due(index) => Phase::Running,
            _ => return true,
        };
        let width = |seat: &Seat| match seat.share.uses_threads {
            true => self.threads,
            false => 1,
        };
        let busy = self.seats.iter().filter(|seat| seat.is_busy());
        if busy.map(width).sum::<usize>() + width(&self.seats[index]) > self.threads {
            return false;
        }
        self.seats[index].phase = next;
        self.seats[index].allow_until(self.end);
        true
    }

    fn end_round(&mut self) {
        for index in 0..self.seats.len() {
            self.publish(index);
            self.known = self.known.max(self.seats[index].meter.progress.solutions());
            if self.is_due(index)
                && let Phase::Ended(Err(error)) = &self.seats[index].phase
            {
                self.drop_out(index, error.clone());
            }
        }
        if self.listing.is_behind() {
            self.free_the_caller();
        }
        if self.listing.is_full() {
            let found = |&index: &usize| self.seats[index].meter.progress.solutions();
            let left = (0..self.seats.len()).filter(|&index| !self.seats[index].is_out());
            if let Some(most_prolific) = left.rev().max_by_key(found) {
                self.hand_listing_to(most_prolific);
            }
        }
        let cost = self.incumbent.as_ref().and_then(|(_, best)| best.cost);
        // Such a search ends as soon as it hears of the solution, and is then the certificate.
        let is_awaited = |seat: &Seat| seat.share.records && !seat.is_out() && seat.bound >= cost;
        if cost.is_some()
            && self.bound >= cost
            && !(self.wants_proof && self.seats.iter().any(is_awaited))
        {
            return self.conclude(Verdict::Met);
        }
        self.begin_round();
    }

    fn begin_round(&mut self) {
        if self.seats.iter().all(Seat::is_out)
            && let Some(index) = self.crowded_out.pop()
        {
            self.dropped.retain(|&(other, _)| other != index);
            self.begin_afresh(index);
        }
        let left = || self.seats.iter().filter(|seat| !seat.is_out());
        let Some(earliest) = left().map(|seat| seat.time(self.known)).min() else {
            return self.conclude(Verdict::NoneLeft);
        };
        let outweighs_the_rest = |(index, error): &(usize, Error)| {
            error.kind() == ErrorKind::Stopped(Stop::GaveUp)
                && left().all(|seat| seat.share.percent < self.seats[*index].share.percent)
        };
        if self.may_close && self.dropped.iter().any(outweighs_the_rest) {
            self.closing.get_or_insert(closing_time(self.end));
        }
        let begin = earliest.max(self.end);
        match self.closing {
            Some(closing) if begin >= closing => self.conclude(Verdict::Closed),
            _ => self.end = end_of_round(begin),
        }
    }

    /// Makes what this seat has found known to all.
    pub fn publish(&mut self, index: usize) {
        let seat = &self.seats[index];
        self.bound = self.bound.max(seat.bound);
        let is_better = |(finder, old): &(usize, Best)| match old.cost {
            Some(cost) => seat.cost().is_some_and(|own| own < cost),
            None => index <= *finder,
        };
        if self.incumbent.as_ref().is_none_or(is_better)
            && let Some(best) = &seat.best
        {
            self.incumbent = Some((index, best.clone()));
            let sent = (self.improvements.as_ref()).map(|to| to.send((index, best.answer.clone())));
            if sent.is_some_and(|sent| sent.is_err()) {
                self.conclude(Verdict::Halted(Stop::Interrupt));
            }
        }
        (self.seats[index].lessons.drain(..)).for_each(|own| self.lessons.push(index, own));
        self.listing.publish(index);
    }

    fn drop_out(&mut self, index: usize, error: Error) {
        let seat = &mut self.seats[index];
        seat.phase = Phase::Out;
        let is_out_of_memory = error.kind() == ErrorKind::Stopped(Stop::MemoryLimit);
        if std::mem::take(&mut seat.was_crowded) && is_out_of_memory && self.listing.can_merge() {
            self.crowded_out.insert(0, index);
        }
        self.dropped.push((index, error));
    }

    /// Readies a seat for a new attempt, whose clock starts now.
    fn begin_afresh(&mut self, index: usize) {
        let seat = &mut self.seats[index];
        (seat.start, seat.reached) = (self.end, 0);
        (seat.host, seat.phase) = (Host::Thread, Phase::Unstarted);
        seat.meter = Meter::new(&self.progress);
    }

    /// Solutions are handed over on the caller's thread, so the lead must leave it if another
    /// contender has any, or has to run there.
    pub fn free_the_caller(&mut self) {
        let lead = &mut self.seats[LEAD];
        if lead.host == Host::Caller && matches!(lead.phase, Phase::Running | Phase::Parked) {
            lead.halt(Phase::Leaving(Dismissal::Moving));
        }
    }

    /// Leaves the rest of a listing to one contender, as no more can be remembered for merging.
    pub fn hand_listing_to(&mut self, owner: usize) {
        self.listing.hand_to(owner);
        self.crowded_out.clear();
        self.dropped.retain(|&(index, _)| index == owner);
        for (index, seat) in self.seats.iter_mut().enumerate() {
            match seat.phase {
                _ if index == owner => {}
                Phase::Ended(_) => seat.phase = Phase::Out,
                _ => seat.dismiss(Stop::GaveUp),
            }
        }
    }

    /// Takes note that the attempt in this seat has returned, and has freed its memory.
    pub fn end_attempt(&mut self, index: usize, ending: Result<()>) {
        let seat = &mut self.seats[index];
        seat.held = 0;
        let stop = match ending.as_ref().map_err(Error::kind) {
            Err(ErrorKind::Stopped(stop)) => Some(stop),
            _ => None,
        };
        let is_halt = stop.is_some_and(|stop| !matches!(stop, Stop::GaveUp | Stop::MemoryLimit));
        match seat.phase {
            Phase::Leaving(Dismissal::TurnOver) => {
                seat.reached = seat.meter.progress.paced_ticks().max(1);
                (seat.meter, seat.phase) = (Meter::new(&self.progress), Phase::Unstarted);
            }
            Phase::Leaving(Dismissal::Moving) => self.begin_afresh(index),
            _ if self.listing.is_anothers(index) => seat.phase = Phase::Out,
            _ => seat.phase = Phase::Ended(ending),
        }
        if let Some(stop) = stop.filter(|_| is_halt) {
            self.conclude(Verdict::Halted(stop));
        }
    }

    /// Ends the run, unless it has ended.
    pub fn conclude(&mut self, verdict: Verdict) {
        if self.verdict.is_some() {
            return;
        }
        self.verdict = Some(verdict);
        let stop = match verdict {
            Verdict::Halted(stop) => stop,
            _ => Stop::GaveUp,
        };
        self.seats.iter_mut().for_each(|seat| seat.dismiss(stop));
    }
}
