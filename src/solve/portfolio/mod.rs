//! An algorithm portfolio: the backends that suit a model take turns, and the first to finish
//! answers. `docs/methods/portfolio.md` describes it.
//!
//! Turns are measured in ticks and never in time, so the answer is the same on any machine and on
//! any number of threads. The [`schedule`] decides, the [`table`] carries that out with threads,
//! and an [`attempt`] is one backend at work.

mod attempt;
mod entries;
mod lessons;
mod listing;
mod memory;
mod result;
mod schedule;
mod seat;
mod table;
#[cfg(test)]
mod tests;
mod tuning;

use std::sync::{Arc, mpsc};

use super::route::{Plan, Route};
use crate::backend::Share;
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::{Model, Query};
use crate::platform::threads;
pub(super) use entries::{Entries, Field};
pub(super) use result::Raced;
use seat::LEAD;
use table::Table;

/// Takes each answer of a listing, with the name of the backend that found it.
pub(super) type Receiver<'a> = &'a mut dyn FnMut(&str, &[u32]) -> Result<(), Stop>;

/// A backend that takes turns.
struct Contender {
    plan: Plan,
    share: Share,
}

/// Leaves no thread behind, even if the lead or the receiver panics.
struct Clearing<'a>(&'a Table);

impl Drop for Clearing<'_> {
    fn drop(&mut self) {
        self.0.clear();
    }
}

impl Field {
    /// Answers `query` about `model`. `receiver` is called on this thread, and not after it fails.
    /// It gets the solutions of a listing, or the improvements if the options ask for those.
    pub fn race(
        self,
        model: &Arc<Model>,
        query: Query,
        control: &Control,
        receiver: Receiver<'_>,
    ) -> Result<Raced> {
        let table = Table::new(model.clone(), query, self.contenders, control);
        let is_ranked = query == Query::Best && model.trivial_bound().is_some();
        if !is_ranked || !control.options().wants_improvements || !threads::CAN_START {
            return race_at(&table, self.lead, receiver);
        }
        let (sender, improvements) = mpsc::channel();
        table.lock().improvements = Some(sender);
        let search = || {
            let _closing = Closing(&table);
            race_at(&table, self.lead, &mut |_, _| Ok(()))
        };
        threads::beside(search, || {
            let name = |seat: usize| table.contenders[seat].plan.backend.name();
            // A receiver that fails closes the channel, which ends the search.
            let _ = (improvements.into_iter()).try_for_each(|(by, it)| receiver(name(by), &it));
        })
    }
}

/// Ends the stream of improvements, even if the search panics.
struct Closing<'a>(&'a Table);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        self.0.lock().improvements = None;
    }
}

fn race_at(table: &Arc<Table>, lead: Route, receiver: Receiver<'_>) -> Result<Raced> {
    let mut refusal = None;
    let mut until_refused = |backend: &str, answer: &[u32]| {
        refusal = refusal.or_else(|| receiver(backend, answer).err());
        refusal.map_or(Ok(()), Err)
    };
    let clearing = Clearing(table);
    table.run(LEAD, Some(lead), Some(&mut until_refused));
    table.serve(&mut until_refused);
    drop(clearing);
    let mut schedule = table.lock();
    let raced = result::of(&mut schedule, table)?;
    drop(table.deliver_backlog(schedule, &mut until_refused));
    let stopped = refusal.or(raced.stopped);
    Ok(Raced { stopped, ..raced })
}
