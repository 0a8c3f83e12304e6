//! One contender from its start to its end: builds its route, runs its backend, and reports in turn.

use std::sync::Arc;

use super::Receiver;
use super::listing::Listed;
use super::seat::{Best, Meter};
use super::table::Table;
use super::tuning::WORDS_PER_TICK;
use crate::backend::{Company, Findings, Lesson};
use crate::control::{Control, Counters, Turns};
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::model::{Query, Witness};
use crate::platform::threads;
use crate::solve::route::Route;

#[derive(Clone)]
pub(super) struct Attempt {
    table: Arc<Table>,
    seat: usize,
    meter: Arc<Meter>,
}

impl Turns for Attempt {
    fn await_turn(&self) -> Result<(), Stop> {
        match self.meter.is_within_allowance() {
            true => Ok(()),
            false => self.table.await_turn(self.seat).1,
        }
    }

    fn make_room(&self, bytes: u64) -> bool {
        self.table.make_room(self.seat, bytes)
    }

    fn cost_to_beat(&self) -> Option<i128> {
        let (mut schedule, _) = self.table.await_turn(self.seat);
        let cost = schedule.incumbent.as_ref()?.1.cost;
        schedule.seats[self.seat].told = cost;
        cost
    }
}

impl Company for (&Attempt, &Route) {
    fn hear_bound(&self, bound: i128) {
        let Attempt { table, seat, .. } = self.0;
        let (mut schedule, _) = table.await_turn(*seat);
        let seat = &mut schedule.seats[*seat];
        let bound = seat.told.map_or(bound, |told| told.min(bound));
        seat.bound = seat.bound.max(Some(bound));
        table.control.progress().raise_bound(bound);
    }

    fn best_bound(&self) -> Option<i128> {
        self.0.table.await_turn(self.0.seat).0.bound
    }

    fn hear_lesson(&self, lesson: Lesson) {
        let (mut schedule, _) = self.0.table.await_turn(self.0.seat);
        // A contender with no company has one round, in which they would pile up.
        if schedule.seats.len() > 1 {
            schedule.seats[self.0.seat].lessons.push(lesson);
        }
    }

    fn lessons_after(&self, heard: &mut usize) -> Vec<Lesson> {
        let (schedule, _) = self.0.table.await_turn(self.0.seat);
        schedule.lessons.after(heard, self.0.seat)
    }

    fn best_answer(&self) -> Option<Vec<u32>> {
        let (schedule, _) = self.0.table.await_turn(self.0.seat);
        let answer = schedule.incumbent.as_ref()?.1.answer.clone();
        drop(schedule);
        self.1.lower(answer)
    }
}

impl Attempt {
    pub fn new(table: &Arc<Table>, seat: usize) -> Self {
        let mut schedule = table.lock();
        schedule.listing.begin_attempt(seat);
        let (table, meter) = (table.clone(), schedule.seats[seat].meter.clone());
        Attempt { table, seat, meter }
    }

    /// `route` is given if it has been built.
    pub fn run(&self, route: Option<Route>, receiver: Option<Receiver<'_>>) -> Result<()> {
        let table = &*self.table;
        let contender = &table.contenders[self.seat];
        let has_one_thread = table.contenders.len() > 1 && !contender.share.uses_threads;
        let (turns, progress) = (Box::new(self.clone()), self.meter.progress.clone());
        let control = table.control.in_turns(turns, progress, has_one_thread);
        let plan = &contender.plan;
        let build = || plan.build(&table.model, table.query, &table.reductions, &control);
        self.solve(&route.map_or_else(build, Ok)?, &control, receiver)
    }

    fn solve(&self, route: &Route, control: &Control, mut to: Option<Receiver<'_>>) -> Result<()> {
        let (original, query) = (&*self.table.model, self.table.query);
        let (model, name) = (route.model(original), route.backend.name());
        let (mut fault, mut refusal) = (None, None);
        // With no thread to wait for improvements, the lead hands on its own.
        let is_ranked = query == Query::Best && original.trivial_bound().is_some();
        let hands_on = !threads::CAN_START && is_ranked && control.options().wants_improvements;
        let mut receive = |answer: &[u32]| {
            let lifted = route.lift(original, answer).map_err(|error| {
                fault = Some(error);
                Stop::Enough
            })?;
            let taken = match query {
                Query::All => self.list(&lifted, to.as_mut().map(|to| &mut **to as _)),
                _ => {
                    let handed = to.as_mut().filter(|_| hands_on).map(|to| to(name, &lifted));
                    self.improve(lifted.into_owned());
                    handed.unwrap_or(Ok(()))
                }
            };
            taken.inspect_err(|&stop| refusal = Some(stop))
        };
        let company = (self, route);
        let mut findings = Findings::new(control.progress(), &mut receive).among(&company);
        let ending = route.backend.solve(model, query, control, &mut findings);
        let reported = findings.finish();
        fault.map_or(Ok(()), Err)?;
        if !model.is_well_formed_witness(&reported.witness) {
            let cause = format!("{name} gave a witness that does not fit its model");
            return Err(Error::internal(cause));
        }

        let seat = &mut self.table.lock().seats[self.seat];
        seat.witnessed = route
            .reduced()
            .filter(|_| reported.witness != Witness::Exhausted);
        seat.reported = Some(reported);
        if control.options().wants_stats {
            let sizes = model.dimensions().into_iter();
            seat.size = Counters(sizes.map(|(name, size)| (name, size as u64)).collect());
            seat.counters = control.counters();
        }
        match (ending, refusal) {
            // A solution that was not taken leaves the work incomplete, whatever the backend says.
            (Ok(()), Some(stop)) => Err(stop.into()),
            (Err(error), None) if error.kind() == ErrorKind::Stopped(Stop::Enough) => {
                Err(Error::internal("the backend stopped for no reason"))
            }
            (ending, _) => ending,
        }
    }

    /// A solution is kept even when the attempt must end, for a stopped run to show.
    fn improve(&self, answer: Vec<u32>) {
        let cost = self.table.model.cost(&answer);
        let (mut schedule, _) = self.table.await_turn(self.seat);
        let seat = &mut schedule.seats[self.seat];
        if seat.cost().is_none_or(|old| cost <= Some(old)) {
            seat.best = Some(Best { answer, cost });
        }
        // A contender with no company has one round, so its solutions would wait for its end.
        if schedule.improvements.is_some() && schedule.seats.len() == 1 {
            schedule.publish(self.seat);
        }
    }

    fn list(&self, answer: &[u32], receiver: Option<Receiver<'_>>) -> Result<(), Stop> {
        let table = &self.table;
        (self.meter.progress).add_ticks(1 + (answer.len() / WORDS_PER_TICK) as u64);
        let (mut schedule, turn) = table.await_turn(self.seat);
        turn?;
        let key = (schedule.listing.needs_keys()).then(|| table.model.identity(answer));
        let Some(receiver) = receiver else {
            let answer = answer.to_vec();
            schedule.listing.hold(self.seat, Listed { answer, key });
            return Ok(());
        };
        let is_new = schedule.listing.admit(self.seat, key);
        if schedule.listing.is_full() {
            schedule.hand_listing_to(self.seat);
            table.proceed(&mut schedule);
        }
        drop(schedule);
        match is_new {
            true => receiver(table.contenders[self.seat].plan.backend.name(), answer),
            false => Ok(()),
        }
    }
}
