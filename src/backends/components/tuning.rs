//! The tuning numbers of `components`. No finished status or count depends on them.

use crate::backend::Share;
use crate::model::{Model, Query};

/// Its part in the portfolio. `model` is the puzzle's own.
pub(super) fn share(model: &Model, query: Query) -> Share {
    let head_start = match (model, query) {
        (Model::Cnf(cnf), Query::Count) if cnf.shows_few() => return Share::percent(60),
        (Model::Cnf(_), Query::Count) => return Share::FULL,
        (Model::ExactCover(cover), Query::Count)
            if model.entries() > SPARSE_OPTIONS * cover.items =>
        {
            DENSE_HEAD_START
        }
        // It finds structure that neither a search nor a frontier does.
        (Model::ExactCover(_) | Model::Constraints(_), Query::Count) => HEAD_START,
        _ => return Share::NONE,
    };
    Share::percent(30).after(head_start + 10 * model.entries() as u64)
}

/// The ticks that a count of another model gets before it is also tried as clauses.
const HEAD_START: u64 = 1_000_000;
/// A cover whose items have more options than this, on average, seldom falls into components.
const SPARSE_OPTIONS: usize = 10;
const DENSE_HEAD_START: u64 = 30_000_000;

/// What the clauses take in all their forms.
pub(super) const BYTES_PER_LITERAL: usize = 64;
pub(super) const BYTES_PER_VARIABLE: usize = 128;
/// The literals and watches that are looked at in a tick.
pub(super) const VISITS_PER_TICK: u64 = 12;
/// What a branch costs beside those.
pub(super) const TICKS_PER_BRANCH: u64 = 2;

// Learning.

/// Unused clauses are forgotten once there are so many learned ones, and then at a growing number.
pub(super) const FIRST_FORGETTING: usize = if cfg!(test) { 2 } else { 4_000 };
/// That number grows by one part in so many.
pub(super) const FORGETTING_GROWTH: usize = 16;
/// A learned clause of up to so many literals is never forgotten.
pub(super) const LASTING_LENGTH: usize = if cfg!(test) { 1 } else { 4 };
/// The activities are halved after so many conflicts.
pub(super) const ACTIVITY_HALF_LIFE: u64 = 128;

// Choosing a variable. Its score is the sum of three.

/// For each clause of the component that has it.
pub(super) const OCCURRENCE_SCORE: u64 = 16;
/// For each recent conflict that it was in.
pub(super) const ACTIVITY_SCORE: u64 = 48;

/// For each level that it is nearer the root of a decomposition of this size and width. The narrower
/// that is, the more strictly it is followed.
pub(super) fn level_score(variables: usize, width: usize) -> u64 {
    (1 << (3 * variables / (2 * width.max(1))).min(26)) / 4
}

// The decomposition.

/// A wider one would not help.
pub(super) const MOST_WIDTH: usize = 80;
/// An order is only advice to the search, so it is never worth more than so many states.
pub(super) const MOST_AT_STAKE: f64 = 1e8;
/// None is looked for if the clauses join more pairs of variables than this.
pub(super) const MOST_PAIRS: usize = 1 << 24;
/// A variable of a bag multiplies the components by about so many sixteenths of a power of two.
pub(super) const VARIABLE_WEIGHT: u32 = 8;
/// A tree is cut into pieces of so many variables for each value that a bag can have.
pub(super) const PIECE_PER_STATE: usize = if cfg!(test) { 1 } else { 32 };
/// So many pieces make one of the next size.
pub(super) const PIECE_GROWTH: usize = 4;

/// The memory that the cache takes is asked for in steps of so many bytes.
pub(super) const CACHE_STEP: usize = 1 << 20;
