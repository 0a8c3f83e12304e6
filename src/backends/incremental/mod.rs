//! The methods that are written once, for every solver that is [`Incremental`].

pub(super) mod core_guided;
pub(super) mod descent;
pub(super) mod minimiser;
#[cfg(test)]
pub(super) mod tests;
mod tuning;

use crate::backend::{Incremental, Predicate, Reply};
use crate::error::Result;

/// What tells one solution from another.
#[derive(Clone, Copy)]
pub(crate) struct Identity {
    /// The values of so many first variables.
    pub shown: usize,
    /// Whether those that are not 0 are enough.
    pub is_antichain: bool,
}

impl Identity {
    pub fn of_first(shown: usize) -> Self {
        Identity {
            shown,
            is_antichain: false,
        }
    }
}

/// Looks for a solution, and rules it out for good. This is how a solver that learns lists, counts
/// and shows a solution to be unique.
pub(crate) fn next_solution(
    solver: &mut dyn Incremental,
    identity: Identity,
    assumed: &[Predicate],
    budget: &mut u64,
) -> Result<Reply> {
    let reply = solver.solve(assumed, budget)?;
    if let Reply::Solved(values) = &reply {
        let shown = (0..).zip(&values[..identity.shown]);
        let telling = shown.filter(|&(_, &value)| value != 0 || !identity.is_antichain);
        let differs = |(variable, &value): (u32, &i64)| !Predicate::equal(variable, value);
        solver.add(&Vec::from_iter(telling.map(differs)))?;
    }
    Ok(reply)
}
