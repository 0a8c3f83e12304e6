//! The tuning numbers of the SAT driver. Other people's solvers run with their own defaults.

use crate::backend::Share;
use crate::model::{Model, Objective, Query};

/// A solver is started afresh once it has twice the model's variables, and so many more.
pub(super) const NEGLIGIBLE_VARIABLES: usize = 256;

/// What a solver allocates for each variable, all at once if the first clause has the highest.
pub(super) const BYTES_PER_VARIABLE: usize = 160;
/// The memory that a solver has taken is read once in so many ticks.
pub(super) const MEMORY_INTERVAL: u64 = 40_000;
/// One part in so many of the memory that was spare at first is kept for collecting garbage.
pub(super) const GARBAGE_ROOM: u64 = 5;

// Taking turns.

/// The part of `cdcl` in the portfolio. `model` is the puzzle's own.
pub(super) fn share(model: &Model, query: Query) -> Share {
    let entries = model.entries() as u64;
    let percent = match (model, query) {
        (Model::Cnf(_), Query::Best | Query::All) => return Share::FULL,
        (Model::Cnf(cnf), _) if cnf.shows_few() => return Share::FULL,
        // Resolution needs exponential size for parity.
        (Model::Gf2(_), Query::Best) if model.objective() == Objective::Fewest => 1,
        (Model::Gf2(_), _) => return Share::NONE,
        // `propagate` learns too, and needs no clauses for its sums.
        (Model::Constraints(_), Query::Best) if model.objective() != Objective::Any => 10,
        (Model::Constraints(_), _) => 20,
        (_, Query::Best) if model.objective() == Objective::Cheapest => SECOND_SHARE,
        (_, Query::Best | Query::All) => 100,
        _ => SECOND_SHARE,
    };
    // It can answer nothing before it has been loaded.
    let head_start = if query.is_count() {
        COUNTING_HEAD_START
    } else {
        HEAD_START
    };
    let share = Share::percent(percent).after(head_start + HEAD_START_PER_ENTRY * entries);
    match model {
        // Here a solution takes a pass over the model, or another backend multiplies free variables too.
        Model::ExactCover(_) | Model::Graph(_) | Model::Constraints(_) => {
            share.per_solution(TICKS_PER_SOLUTION + entries)
        }
        _ => share,
    }
}

/// The share, in percent, where another backend is usually faster.
const SECOND_SHARE: u32 = 40;
/// The ticks that the backends made for a model get before a SAT solver is set up.
const HEAD_START: u64 = 500_000;
/// It wins a count only where the solutions are few and hard to find, which is rare.
const COUNTING_HEAD_START: u64 = 2_500_000;
const HEAD_START_PER_ENTRY: u64 = 6;
/// What a solution and its blocking clause cost in the smallest model.
const TICKS_PER_SOLUTION: u64 = 200;

/// What the steps of `batsat` cost.
pub(super) mod batsat_ticks {
    pub fn of_decision(literals: usize) -> u64 {
        1 + literals as u64
    }

    pub fn of_conflict(literals: usize) -> u64 {
        70 + 2 * literals as u64
    }
}
