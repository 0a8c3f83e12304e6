//! Conflict-driven clause learning: the one search that learns, and the SAT solver that is built on it.
//!
//! The [`search`] runs on any [`Theory`]. That of plain clauses is [`boolean`], which propagates and
//! [learns](analysis) on a [`formula`], and between restarts [reduces](reduce) the learnt clauses,
//! [rephases](rephase) and [simplifies](simplify). The [`solver`] asks it questions, and can record
//! every clause that is derived in a [`derivation`]. All effort is measured in work and never in time,
//! so a run can be repeated.

mod analysis;
mod arena;
mod boolean;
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
mod search;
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
pub(crate) use reduce::{FULL_LIFE, Tiers, least_promising};
pub(crate) use restarts::Average;
pub(crate) use search::{Ending, Search, Theory};
pub(crate) use solver::{Solver, Verdict};
pub(crate) use tuning::{Schedule, Tuning};
pub(crate) use vsids::Vsids;
