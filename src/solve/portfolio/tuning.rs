//! The tuning numbers of the portfolio. They decide which backend answers, and never what is
//! claimed. Times are in ticks of a full share.

/// The lead has so long to itself, whatever the others ask for. Starting a thread is then cheap
/// beside what has been spent.
pub(super) const HEAD_START: u128 = 1 << 14;
/// The shortest round, beside which a change of threads costs little.
const SHORTEST_ROUND: u128 = 1 << 14;
/// The longest round, so that a solution or a bound is passed on within about a tenth of a second.
const LONGEST_ROUND: u128 = 1 << 20;
/// Between the two, the time so far doubles in so many rounds. A power of two.
const ROUNDS_PER_DOUBLING: u128 = 8;

/// The end of the round that `time` is in.
pub(super) fn end_of_round(time: u128) -> u128 {
    let length = (1 << time.max(1).ilog2()) / ROUNDS_PER_DOUBLING;
    (time + 1).next_multiple_of(length.clamp(SHORTEST_ROUND, LONGEST_ROUND))
}

/// When the run ends, if at `time` a backend has given up and those left have lesser shares.
pub(super) fn closing_time(time: u128) -> u128 {
    end_of_round(2 * time + (1 << 23))
}

/// The oldest lessons are dropped once all of them hold more than this.
pub(super) const MOST_LESSON_BYTES: usize = if cfg!(test) { 1 << 10 } else { 1 << 23 };

// Listing.

/// The listing goes to one backend once so many solutions have been listed.
pub(super) const MOST_MERGED: usize = if cfg!(test) { 64 } else { 4_096 };
/// The same for the words that they take in all.
pub(super) const MOST_MERGED_WORDS: usize = 1 << 22;
/// Passing a solution on costs a tick for so many of its words.
pub(super) const WORDS_PER_TICK: usize = 8;

// Memory.

/// The lead is dropped only if it has taken so many times the memory of any other backend.
pub(super) const LEADS_MEMORY: u64 = 8;
/// A backend that ran out gets another try, alone, if the others held one byte for so many of its.
pub(super) const CROWDING: u64 = 4;
/// Backends run one at a time once they have taken one part in so many of the memory, as it is
/// then known who takes the rest.
pub(super) const SHARED_MEMORY: u64 = 8;
