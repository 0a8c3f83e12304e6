//! Conflict-driven clause learning: the incremental SAT solver below the backends.
//!
//! The [`solver`] decides, propagates and [learns](analysis) on a [`formula`]. Between restarts it
//! [reduces](reduce) the learnt clauses, [rephases](rephase) and [simplifies](simplify). Every clause
//! that is derived can be recorded in a [`derivation`]. All effort is measured in work and never in time,
//! so a run can be repeated.

mod analysis;
mod arena;
mod branching;
mod counts;
mod derivation;
mod formula;
mod literal;
mod minimise;
mod proof;
mod reduce;
mod rephase;
mod restarts;
mod simplify;
mod solver;
#[cfg(test)]
mod tests;
mod trail;
mod tuning;
mod variables;
mod vmtf;
mod vsids;
mod walk;
mod watches;

pub(crate) use derivation::{ClauseId, Derivation, Grounds};
use literal::Lit;
pub(crate) use restarts::luby;
pub(crate) use solver::{Solver, Verdict};
pub(crate) use tuning::Tuning;
