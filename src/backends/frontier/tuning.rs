//! The tuning numbers of `frontier`. No finished status or count depends on them.

use crate::backend::Share;
use crate::model::{Model, Query};

/// Its part in the portfolio. It steps aside at once on a wide graph, so its share costs the others
/// only where it has a chance.
pub(super) fn share(model: &Model, query: Query) -> Share {
    let setting_up = model.entries() as u64;
    match query {
        Query::Best | Query::All => Share::percent(60).after(FINDING_HEAD_START + 20 * setting_up),
        _ => Share::FULL.on_all_threads().after(setting_up),
    }
}

/// The ticks that a search for tours gets first. On most graphs it needs no more to find one.
const FINDING_HEAD_START: u64 = 500_000;

/// By how many sixteenths of a power of two a vertex of the frontier multiplies the states, when so
/// many of its edges have been decided and so many have not. It depends on the degrees left open.
pub(super) fn weight(decided: u32, undecided: u32) -> u32 {
    match (decided.min(2) + undecided.min(2)).saturating_sub(1) {
        ..=1 => 10,
        2 => 20,
        _ => 27,
    }
}

/// The degrees that are worked out in a tick.
pub(super) const MOVES_PER_TICK: u64 = 5;
/// The states that are merged in a tick.
pub(super) const MERGES_PER_TICK: usize = 9;
/// A thread takes about so many words of states at a time.
pub(super) const WORDS_PER_JOB: usize = if cfg!(test) { 4 } else { 1 << 14 };
/// Fewer jobs are not worth starting threads for.
pub(super) const SHARED_JOBS: usize = 4;
