//! The tuning numbers of `astar` and `bfs`. No finished status, objective or count depends on them.

use crate::backend::Share;

/// The part of `astar` in the portfolio. It leads on most spaces, where the head start does not count.
/// On a tree it guards `dfs` against a wrong first turn.
pub(super) const SHARE: Share = Share::percent(60).after(600_000);

/// How the proof of `astar` and its beams take turns. Tests lower these.
pub(super) struct Tuning {
    /// The visits of the proof before the first beam.
    pub head_start: u64,
    /// The width of the first beam. Each is twice as wide as the last.
    pub first_width: usize,
    /// The visits of the proof for each of a beam, whose visits cost several times as much.
    pub proof_share: u64,
    /// The states that a proof may store before its outlook is judged.
    pub patience: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning {
            head_start: 1 << 14,
            first_width: 8,
            proof_share: 32,
            patience: 1 << 23,
        }
    }
}

impl Tuning {
    /// The visits of the proof's next turn, given its own so far and those of the last beam. For
    /// a caller who is pressed for a first solution, the turn is short.
    pub fn proof_turn(&self, proof_visits: u64, beam_visits: u64, is_pressed: bool) -> u64 {
        match is_pressed {
            true => (2 * beam_visits).max(proof_visits / 4 + 1),
            false => (beam_visits * self.proof_share).max(proof_visits),
        }
    }
}

// The proof.

/// It pauses for its outlook to be judged so many times in [`Tuning::patience`] visits.
pub(super) const OUTLOOKS: u64 = 8;
/// It expands up to so many states together. A large search mostly waits for memory, and several
/// states can wait at once.
pub(super) const BATCH_STATES: usize = 8;
/// Those states have at most so many words in all.
pub(super) const BATCH_WORDS: usize = 512;

// The beams.

/// Sorting the states of a wider beam would keep the limits waiting.
pub(super) const MOST_WIDTH: usize = 1 << 20;
/// With the proof out of memory and no time limit, beams get [`Tuning::patience`] visits over this.
pub(super) const LAST_BEAMS_SHARE: u64 = 8;

/// How deep a beam may go, given the proved `bound`. In an endless space, one that is astray must
/// end some time.
pub(super) fn most_depth(bound: u64) -> u32 {
    u32::try_from(4 * bound + 256).unwrap_or(u32::MAX)
}

// Hindsight.

/// The most goals that are gathered, and the most states that are visited for them once there is one.
pub(super) const MOST_GOALS: usize = 400;
pub(super) const MOST_GATHERED: u32 = 5_000;
/// The goals that are tried, and the cases in each round. Half of the goals go on to the next round.
pub(super) const TRIED_GOALS: usize = 32;
pub(super) const ROUND_CASES: [u64; 4] = [16, 24, 48, 96];
/// A sequel that takes more visits than this counts as unsolved.
pub(super) const SEQUEL_VISITS: u32 = 1_500;
