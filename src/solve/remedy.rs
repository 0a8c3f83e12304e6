//! Says whether an unsolvable puzzle would be solvable with the change that players ask about.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Engine, Status};
use crate::control::Control;
use crate::error::{ErrorKind, Result};
use crate::model::Query;
use crate::puzzle::erased::AnyPuzzle;

/// The answer is an aside, and is worth no more than this.
const MOST_TICKS: u64 = 20_000_000;
const MOST_TIME: Duration = Duration::from_secs(60);

impl Engine {
    /// A clause on what the puzzle's [eased](crate::Puzzle::eased) form comes to, if it has one, and
    /// whether that is solvable.
    pub(super) fn remedy(
        &self,
        puzzle: &dyn AnyPuzzle,
        control: &Control,
    ) -> Result<Option<(String, bool)>> {
        let Some((eased, change)) = puzzle.eased().filter(|(eased, _)| eased.validate().is_ok())
        else {
            return Ok(None);
        };
        let control = control
            .for_side_search(MOST_TICKS, MOST_TIME)
            .satisfied_by_bound(0);
        let status = match self.run(&*eased, Query::Best.into(), &control, &mut |_, _| {
            ControlFlow::Break(())
        }) {
            Err(error) if error.kind() == ErrorKind::Internal => return Err(error),
            outcome => outcome.map_or(Status::Unknown, |outcome| outcome.status),
        };
        Ok(Some(match status {
            Status::Unsolvable => (format!("{change} would not do either"), false),
            Status::Unknown => (format!("it is not known whether {change} would do"), false),
            _ => (format!("{change} would do"), true),
        }))
    }
}
