//! The tuning numbers of the planners. No finished status or cost depends on them.
//!
//! Work is counted in nanoseconds, roughly.

use super::Method;
use crate::backend::Share;
use crate::model::{Model, Objective, Task};

/// When each method takes over. Tests lower these, so that every method runs on small tasks.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// The work of the search that comes before any analysis.
    pub blind_work: u64,
    /// The least work of a search between two attempts to improve its pattern databases.
    pub least_pause: u64,
    /// The entries of the first pattern databases, together.
    pub first_entries: u64,
    /// The nodes of an iteration of IDA* that make one part for the threads.
    pub part_nodes: u64,
}

impl Tuning {
    pub const DEFAULT: Tuning = Tuning {
        blind_work: 1_500_000,
        least_pause: 500_000,
        first_entries: 2_000,
        part_nodes: 20_000,
    };

    pub fn blind_work(&self, task: &Task) -> u64 {
        self.blind_work + self.blind_work / 1_000 * task.operators.len() as u64
    }
}

// Turns.

pub(super) fn share(method: Method, model: &Model) -> Share {
    let (is_ranked, wait) = (
        model.objective() != Objective::Any,
        30_000 + 50 * model.entries() as u64,
    );
    let ranked = |percent, otherwise| Share::percent(if is_ranked { percent } else { otherwise });
    match method {
        Method::PatternDatabases => Share::FULL,
        Method::Invariants => Share::percent(30).after(wait),
        Method::LandmarkCut => ranked(60, 0).after(2 * wait),
        Method::IterativeDeepening => ranked(100, 0).after(3 * wait).on_all_threads(),
        Method::Bidirectional => ranked(100, 25).after(2 * wait),
        Method::Greedy => ranked(10, 100).after(if is_ranked { 8 * wait } else { wait }),
        // These two are parts of the share above.
        Method::GreedyByPlans | Method::GreedyByTables => Share::percent(50),
    }
}

/// The pace of a search whose bound is behind another's, and that was last level when it had done
/// the work `level` of all its `work`.
pub(super) fn trailing_pace(level: u64, work: u64) -> u64 {
    (50 * level / work.max(1)).max(4)
}

/// That of a greedy search, for a caller who may not wait for the proof.
pub(super) const PRESSED_PACE: u64 = 800;

/// The work between two looks at what the other backends have found.
pub(super) const NEWS_WORK: u64 = if cfg!(test) { 300 } else { 500_000 };
pub(super) const WORK_PER_TICK: u64 = 100;

// Analysis.

/// The most values of all variables together among which mutexes are looked for, and the most work.
pub(super) const MOST_FACTS: usize = 8_192;
pub(super) const MOST_MUTEX_WORK: u64 = 2_000_000_000;
/// Dead ends are not looked for if an operator has more effects on values than this.
pub(super) const MOST_REGRESSED_OUTCOMES: usize = 200;
/// The most steps in which goal states are listed.
pub(super) const MOST_GOAL_STEPS: usize = 1 << 17;
/// The most operators that a task may have once they are split by the piece that moves.
pub(super) const MOST_SPLIT_OPERATORS: usize = 20_000;
pub(super) const MOST_SYMMETRY_WORK: u64 = 200_000_000;
/// A group of symmetries of up to this order is listed whole.
pub(super) const MOST_LISTED_SYMMETRIES: usize = 16;
/// The most terms of the equations of an invariant.
pub(super) const MOST_INVARIANT_TERMS: usize = 1 << 22;

// Searches.

/// With up to so many operators, all are tested at once.
pub(super) const FEW_OPERATORS: usize = if cfg!(test) { 3 } else { 192 };
/// A variable with more values is tested for each operator in turn, and is in no pattern.
pub(super) const MOST_TABLED_VALUES: u32 = if cfg!(test) { 5 } else { 1_024 };
/// The most operators whose pairs IDA* compares.
pub(super) const MOST_PAIRED_OPERATORS: usize = 3_000;
/// The parts of an iteration that run between two looks at the other backends.
pub(super) const BATCH_PARTS: usize = 16;
pub(super) const MOST_PARTS: u64 = 100_000;
/// The most old states that one operator may have for a new one, in a search backwards.
pub(super) const MOST_PREDECESSORS: usize = 64;
pub(super) const MOST_RELAXED_OPERATORS: usize = 1 << 21;

// Pattern databases.

/// The states by which a new sum of tables is judged.
pub(super) const SAMPLES: usize = 200;
/// A further sum must raise the estimate of one sample in so many.
pub(super) const RAISED_SHARE: usize = 20;
/// An attempt at refinement may take half of all the work so far, or this much.
pub(super) const LEAST_REFINING_WORK: u64 = 10_000_000;
/// The work of the search before an attempt that will take about so much. Large tables wait for memory,
/// and gain less.
pub(super) fn pause_before(work: u64) -> u64 {
    if work < 1_500_000_000 {
        work / 2
    } else {
        2 * work
    }
}

/// The most entries of one table.
pub(super) const MOST_ENTRIES: u64 = 1 << 27;
/// The most tables that are looked up for one state.
pub(super) const MOST_TABLES: usize = 60;
/// The most variables among which clusters are chosen with care, and in how many tries.
pub(super) const MOST_CLUSTERED: usize = 40;
pub(super) const CLUSTERING_TRIES: usize = 8;
/// The most symmetries under which IDA* looks up its tables.
pub(super) const MOST_MIRRORS: usize = 3;
/// IDA* looks at so many ways, and takes so many percent of its share if fewer than nine in ten differ.
pub(super) const TRIAL_WAYS: usize = 2_000;
pub(super) const REPEATING_PACE: u64 = 8;
