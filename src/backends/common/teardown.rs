//! A solver frees its clauses one by one, which on a large model takes a good part of a second.

use super::tuning::TEARDOWN_PER_CLAUSE;
use crate::control::Control;

/// Keeps time in hand for freeing the clauses that have been loaded so far.
#[inline]
pub(crate) fn note_loaded(clauses: usize, control: &Control) {
    if clauses % (1 << 16) == (1 << 16) - 1 {
        control.keep_time_to_end(TEARDOWN_PER_CLAUSE * clauses as u32);
    }
}
