//! The tuning numbers of `propagate`.
//!
//! No finished status, cost or count depends on them, though which solution comes first may. Those
//! of compiling and branching decide how a count is cut into shards, so shards from before and after
//! a change cannot be merged.

use super::find::Method;
use crate::backend::Share;
use crate::cdcl::Schedule;
use crate::model::{Model, Objective, Query};

/// When each method takes over. Tests lower these, so that every method runs on models small enough
/// for brute force.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The widest domain that is one word. At most 64.
    pub small_values: u64,
    /// The widest domain that can have holes, but for an index, which has a value for each entry.
    pub paged_values: u64,
    /// The longest all-different that is written out as pairs.
    pub pairwise_members: usize,
    /// The most tasks of a resource whose pairs get a Boolean each.
    pub ordered_tasks: usize,
    /// The most rows of a function that is turned into a table.
    pub tabulated_rows: u64,
    /// The most rows of a table of three columns that are read one by one.
    pub triple_rows: usize,
    /// The most transitions, times the symbols that are open, of an automaton that is unrolled
    /// although it could be run on sets of states. Learning gains from variables for the states.
    pub unrolled_arcs: usize,
    /// Whether optional work waits until it is likely to pay.
    pub is_thrifty: bool,
    /// Whether each of the searches takes part in a listing or a count.
    pub learns: bool,
    pub backtracks: bool,
    /// The work of the first turn, on a small model.
    pub first_turn: u64,
    /// The conflicts of the shortest run between restarts.
    pub restart_conflicts: u64,
    /// The conflicts after which learnt nogoods are first dropped, on a small model.
    pub reduce_conflicts: u64,
    /// With more solutions than this, learning is unlikely to win a count.
    pub few_solutions: u64,
    /// The fewest parts that a count is cut into, for its threads.
    pub least_parts: usize,
}

impl Tuning {
    pub const DEFAULT: Tuning = Tuning {
        small_values: 64,
        paged_values: 1 << 13,
        pairwise_members: 64,
        ordered_tasks: 120,
        tabulated_rows: 1024,
        triple_rows: 160,
        unrolled_arcs: 3_000,
        is_thrifty: true,
        learns: true,
        backtracks: true,
        first_turn: 1_000_000,
        restart_conflicts: 20,
        reduce_conflicts: 400,
        few_solutions: 100,
        least_parts: 64,
    };

    /// That of learning, where the model's own nogoods have so many atoms. A reduction visits them all.
    pub fn schedule(&self, atoms: usize) -> Schedule {
        Schedule {
            reluctant_period: self.restart_conflicts,
            reduce_interval: self.reduce_conflicts + atoms as u64 / 32,
            mode_interval: 0,
        }
    }

    /// The work of the first turn, on a model that took `effort` to compile.
    pub fn first_stretch(&self, effort: u64) -> u64 {
        self.first_turn + effort * u64::from(self.is_thrifty) / 4
    }

    /// The work of a search before it may have such a model compiled again.
    pub fn first_review(&self, effort: u64) -> u64 {
        self.first_turn + 2 * effort * u64::from(self.is_thrifty)
    }

    /// Whether a depth-first search with so much work left is not worth going on with.
    pub fn is_hopeless(&self, remaining: f64, turn: u64) -> bool {
        self.is_thrifty && remaining > 1e5 * turn as f64
    }

    /// Whether a count with so much work left should go on threads, and leave learning behind.
    pub fn is_near(&self, remaining: f64, spent: u64) -> bool {
        remaining < 30.0 * spent as f64 && spent > 30 * self.first_turn
    }
}

// Turns.

/// The ticks that `bitset` gets on an exact cover before this backend is set up.
const COVER_HEAD_START: u64 = 500_000;

/// The part of `propagate` in the portfolio. `model` is the puzzle's own.
pub fn share(model: &Model, query: Query) -> Share {
    match (model, query) {
        (Model::Constraints(_), Query::Best | Query::All) => Share::FULL,
        (Model::Constraints(_), _) => Share::FULL.on_all_threads(),
        (_, Query::Best) if model.objective() == Objective::Cheapest => Share::FULL,
        // Its learning search is the first to finish on many tilings.
        (Model::ExactCover(_), Query::Best | Query::All) => {
            let entries = model.entries() as u64;
            (Share::percent(75).after(COVER_HEAD_START + 6 * entries)).per_solution(entries / 8)
        }
        _ => Share::NONE,
    }
}

/// The part of one of its searches in that. All but the first wait until the model is likely to be
/// compiled, and an easy model is over before it has paid for those that suit hard ones. One learner is
/// a little quicker than two, so the twin waits for about a second.
pub fn share_of_search(method: Method, is_first: bool, model: &Model) -> Share {
    let wait = match method {
        Method::Twin => 8_000_000,
        Method::Walking => 300_000,
        Method::Cores | Method::Neighbourhoods => 150_000,
        Method::Relaxed => 100_000,
        Method::BranchAndBound => 10_000,
        _ => 15_000,
    };
    let has_cost = model.objective() != Objective::Any;
    Share::percent(match method {
        Method::Guessing => 200,
        Method::Learning | Method::Twin => 100,
        Method::Advised | Method::DepthFirst if !has_cost => 40,
        Method::Relaxed | Method::Cores | Method::Neighbourhoods => 32,
        Method::Advised | Method::DepthFirst | Method::BranchAndBound => 24,
        Method::Walking => 20,
    })
    .after(if is_first {
        0
    } else {
        wait + 6 * model.entries() as u64
    })
}

/// A search that seldom wins has its whole share for so much work, before it is judged.
pub const TRIAL_WORK: u64 = 40_000_000;

/// The pace of the learner with the LP until then, or until its first conflict.
pub const RELAXED_TRIAL_PACE: u64 = 50;

/// A depth-first search that has taken so many times an estimate of its work left is taken to need
/// so many times its work so far.
pub const BROKEN_PROMISE: f64 = 2.0;
pub const OVERRUN_FACTOR: f64 = 1000.0;

/// At this pace, a depth-first search has about as much time as learning.
pub const NEAR_PACE: u64 = 400;

/// The pace of a search until its first stretch is over.
pub fn first_pace(method: Method, has_cost: bool) -> u64 {
    match method {
        Method::BranchAndBound => NEAR_PACE,
        Method::Advised | Method::DepthFirst if !has_cost => NEAR_PACE,
        _ => 100,
    }
}

/// What becomes of the `pace` of a depth-first search that has done only so much `work`. Small models are
/// often its to win, and a large one hardly feels the loss.
pub fn early_pace(pace: u64, work: u64, has_cost: bool) -> u64 {
    match (has_cost, work) {
        // The size of a tree says little about how soon a solution turns up in it.
        (false, ..50_000_000) => pace.max(NEAR_PACE),
        (true, ..15_000_000) if pace >= 30 => (8 * pace).min(3 * NEAR_PACE),
        _ => pace,
    }
}

/// The pace of a depth-first search, in percent of its share, when it has about so much work left.
pub fn pace(remaining: f64, turn: u64) -> u64 {
    match remaining / turn as f64 {
        ..8.0 => 1200,
        ..30.0 => NEAR_PACE,
        ..150.0 => 100,
        ..1000.0 => 20,
        _ => 8,
    }
}

/// The same for branch and bound. `closed` is how much of the gap between propagation's bound and the
/// best solution its root has closed.
pub fn relaxed_pace(closed: f64) -> u64 {
    match closed {
        0.85.. => 300,
        0.5.. => 33,
        0.2.. => 10,
        _ => 3,
    }
}

/// The work of a depth-first search and of learning, in a turn, when the former has about so much left.
pub fn shares(remaining: f64, turn: u64) -> [u64; 2] {
    match remaining / turn as f64 {
        ..30.0 => [turn, turn.div_ceil(6)],
        ..1000.0 => [turn.div_ceil(2), turn.div_ceil(2)],
        _ => [turn.div_ceil(10), turn],
    }
}

/// A part of a count should take so many times the work of copying the solver for it.
pub const COPIES_PER_PART: u64 = 30;
pub const MOST_PARTS: usize = 4096;

// Compiling.

/// How much of what is not linear in the model a compilation may make in all.
#[derive(Clone, Copy)]
pub struct Budget {
    pub paged_values: u64,
    pub differences: u64,
    pub orders: u64,
    pub tabulated_rows: u64,
}

pub const BUDGET: Budget = Budget {
    paged_values: 1 << 26,
    differences: 1 << 21,
    orders: 1 << 17,
    tabulated_rows: 1 << 19,
};
/// A model that took more work than this is compiled again only once the search has taken longer.
pub const MOST_RECOMPILED_WORK: u64 = 30_000_000;
/// The most operations on words that a run of an automaton on sets of states may take.
pub const MOST_SHIFTED_WORDS: usize = 1 << 22;
/// Parities of up to so many atoms are written out as nogoods.
pub const MOST_SPELLED_OUT: usize = 3;
/// Connected vertices get a rule for distances if so many more may be chosen.
pub const LEAST_RADIUS: i64 = if cfg!(test) { 1 } else { 3 };
/// The most sets of different values that are listed for a sum.
pub const MOST_VALUE_SETS: usize = 200;

// Optional propagators.

/// Those that achieve nothing take one part in so many of the work, between them.
pub const IDLE_SHARE: i64 = 16;
/// The work that each may do before it has earned any.
pub const FIRST_CREDIT: i64 = 20_000;
/// What a failure and a pruning earn, as shares of the work that the search takes for a failure.
pub const FAILURE_REWARD: f64 = 2.0;
pub const PRUNING_REWARD: f64 = 0.25;

// Branching.

/// A variable with more values than this is halved, unless it can have holes.
pub const MOST_ENUMERATED: u64 = 64;
/// The most open variables that dom/wdeg compares at a node.
pub const MOST_COMPARED: usize = 1024;
/// A failure of a longer constraint says too little about each variable to add to their weights.
pub const MOST_BLAMED: usize = 32;

// Learning.

pub const ACTIVITY_DECAY: f64 = 0.9;

/// The conflicts over which the depth of a guide is averaged.
pub const DEPTH_WINDOW: f64 = 300.0;
/// One run in so many goes to the next guide, whatever its depth.
pub const RUNS_PER_TRIAL: usize = 3;
/// The conflicts of the twin's first turn in the focused mode. The other learners are always stable.
pub const TWINS_MODE_INTERVAL: u64 = if cfg!(test) { 4 } else { 1_000 };

/// So many conflicts pass before the work of a search is looked at again.
pub const REVIEWED_CONFLICTS: u64 = if cfg!(test) { 2 } else { 20 };
/// How far back, and through how long a constraint, an atom of a nogood is traced in order to drop it.
pub const MINIMISED_DEPTH: u32 = 12;
pub const MINIMISED_SCOPE: usize = 24;
/// A bound that moves more often in one propagation is creeping, and its conflict is not analysed.
pub const CREEPING_STEPS: usize = if cfg!(test) { 4 } else { 500 };

/// The nogoods that searches pass on.
pub mod exchange {
    pub const MOST_LBD: u32 = 12;
    pub const MOST_ATOMS: usize = 40;
    pub const GUEST_ATOMS: usize = 3;
    /// In conflicts.
    pub const INTERVAL: u64 = if cfg!(test) { 1 } else { 150 };
}

/// Local search.
pub mod walk {
    /// A step tries so many variables, and at most so many changes of each.
    pub const CULPRITS: usize = 3;
    pub const PROPOSALS: u128 = 16;
    /// The part of its added weight that a constraint loses when it is picked for that.
    pub const FADING: f64 = 0.3;
    /// A variable of a permutation that can take none of so many values is left out of it.
    pub const DEALING_TRIES: usize = 64;
    /// A change may read all rows of all tables, so a model with more entries in them is declined.
    pub const MOST_TABLE_ENTRIES: usize = 1 << 17;
    /// The work of a random choice.
    pub const STEP_WORK: u64 = 15;
    pub const REVIEWED_STEPS: u64 = 16;
    /// It gives up once no fewer constraints have been broken for so many ticks, for each unit of the
    /// first turn's work.
    pub const PATIENCE: u64 = 100;

    /// It slows down as its `ticks` outgrow those at its last gain.
    pub fn pace(last_gain: u64, ticks: u64) -> u64 {
        (200 * (last_gain + 10_000) / ticks.max(1)).clamp(15, 100)
    }
}

/// Large neighbourhood search.
pub mod lns {
    pub const FIRST_FREED: f64 = 0.15;
    /// The conflicts that a neighbourhood may take, and the fruitless ones after which it may take as
    /// many more.
    pub const CONFLICTS: u64 = 50;
    pub const PATIENCE: u64 = 100;
    /// Until there is a solution.
    pub const FIRST_PACE: u64 = 20;

    /// It slows down as its `work` outgrows that at the last better solution.
    pub fn pace(last_gain: u64, work: u64) -> u64 {
        let ratio = (last_gain + 20_000_000) as f64 / work as f64;
        (100.0 * ratio * ratio).clamp(6.0, 100.0) as u64
    }
}

/// Core-guided search.
pub mod cores {
    pub const FEWEST_TERMS: usize = if cfg!(test) { 1 } else { 4 };
    /// Of all the terms together.
    pub const MOST_RUNGS: usize = if cfg!(test) { 24 } else { 1 << 18 };
    /// In conflicts.
    pub const TURN: u64 = if cfg!(test) { 3 } else { 50 };

    /// `closed` is how much of its gap to the best solution, if any, the last half of its work has closed.
    pub fn pace(closed: Option<f64>) -> u64 {
        match closed {
            Some(0.3..) => 150,
            Some(0.15..) => 60,
            None | Some(0.01..) => 20,
            _ => 6,
        }
    }
}

pub mod probing {
    /// An easy model is over before it has had so many conflicts.
    pub const FIRST_CONFLICTS: u64 = if cfg!(test) { 1 } else { 100 };
    /// A round that finds nothing takes one part in so many of the search's work.
    pub const IDLE_SHARE: u64 = if cfg!(test) { 1 } else { 32 };
    /// A failure earns the work of so many conflicts.
    pub const REWARD: i64 = 20;
}

/// The LP bound.
pub mod lp {
    /// No coefficient or bound is larger, and no multiplier. With at most so many entries, the exact
    /// sum of the rows then fits 128 bits.
    pub const LARGEST_NUMBER: i128 = 1 << 30;
    pub const LARGEST_MULTIPLIER: f64 = (1_u64 << 40) as f64;
    pub const MOST_ENTRIES: usize = 1 << 20;
    /// A variable with more values gets no column for each.
    pub const MOST_VALUES: u64 = 256;
    /// The most rows of the simplex method, and of the program with its cuts.
    pub const MOST_ROWS: usize = 10_000;
    pub const MOST_POOLED: usize = 30_000;
    /// The pivots between two factorisations.
    pub const MOST_UPDATES: usize = if cfg!(test) { 3 } else { 40 };

    // Cuts: the rounds of a series, and what a round may take and add.
    pub const MOST_ROUNDS: usize = 50;
    pub const STALLED_ROUNDS: usize = 5;
    pub const ROUND_WORK: u64 = 10_000_000;
    pub const MOST_CUTS: usize = 100;
    pub const ROUND_ENTRIES: usize = 4_000;
    pub const LONGEST_CUT: usize = 500;
    pub const LARGEST_CUT_NUMBER: i128 = 1 << 17;
    /// How far a cut must be from the point that it cuts off.
    pub const LEAST_EFFICACY: f64 = 2e-3;
    /// Rounding tries so many divisors, and multiplies a row by at most so much.
    pub const MOST_DIVISORS: usize = 6;
    pub const MOST_SCALING: i128 = if cfg!(test) { 4 } else { 60 };
    /// It has so many factors that most multipliers times it are whole.
    pub const GOMORY_SCALE: f64 = 720_720.0 * 256.0;

    /// So many rows are added at first, and no fewer are worth thinning.
    pub const FIRST_CROWD: usize = if cfg!(test) { 2 } else { 24 };
    /// A node gets no more steps than so many for each row.
    pub const STEPS_PER_ROW: usize = 30;
    /// The work after which the method lets the limits be checked.
    pub const SLICE_WORK: u64 = if cfg!(test) { 300 } else { 1_000_000 };
    /// At one node.
    pub const MOST_NARROWINGS: u32 = 32;
    /// A fraction above this is rounded up first, as choosing something decides more than not.
    pub const ROUNDING: f64 = 0.3;

    // Tolerances, where the largest number of each row and of the cost is 1.
    pub const FEASIBILITY: f64 = 1e-7;
    pub const LEAST_PIVOT: f64 = 1e-7;
    pub const LEAST_VIOLATION: f64 = 1e-4;
    pub const INTEGRALITY: f64 = 1e-5;
    pub const TIE: f64 = 1e-9;
    pub const NEGLIGIBLE: f64 = 1e-12;
    pub const PIVOT_THRESHOLD: f64 = 0.1;
    pub const PERTURBATION: f64 = 1e-5;
    /// The method starts afresh if its bound is this far from the exact one.
    pub const MOST_DRIFT: f64 = 1e-3;
}

// Work.

/// The work that takes a tick. The figures below are the least that a step takes, and a model of many
/// `cells` waits for memory too.
pub fn work_per_tick(cells: usize) -> u64 {
    if cells < 1_000 { 75 } else { 45 }
}

/// The same for compiling and copying, which mostly allocate.
pub const SETUP_WORK_PER_TICK: u64 = 30;
pub const WORK_PER_REPORT: u64 = 6_400;
/// The work after which a propagator ends its run, so that the limits can be checked.
pub const MOST_RUN_WORK: u64 = if cfg!(test) { 1_000 } else { 5_000_000 };

/// About how many nanoseconds each step takes.
pub mod work {
    pub const NODE: u64 = 25;
    pub const CANDIDATE: u64 = 2;
    /// A change of a cell, with its undoing; and telling its listeners.
    pub const CHANGE: u64 = 6;
    pub const EVENT: u64 = 10;
    pub const WAKE: u64 = 2;
    pub const ADDEND: u64 = 4;
    pub const PRECEDENCE: u64 = 3;
    pub const DIFFERENCE: u64 = 2;
    pub const WATCH: u64 = 2;
    pub const NOGOOD: u64 = 20;
    /// Calling a propagator, and its steps.
    pub const RUN: u64 = 15;
    pub const BIT: u64 = 2;
    pub const FLAG: u64 = 2;
    pub const TERM: u64 = 4;
    pub const WIDE_TERM: u64 = 20;
    pub const ARITHMETIC: u64 = 30;
    pub const CONFLICT: u64 = 200;
    pub const EXPLANATION: u64 = 20;
    pub const EXPLANATION_READ: u64 = 3;
    pub const STORED_ATOM: u64 = 6;
    pub const NEEDED_ATOM: u64 = 8;
    pub const ANALYSED: u64 = 15;
    pub const ANSWERED: u64 = 16;
    pub const PHASE: u64 = 3;
    pub const HEAP: u64 = 40;
    pub const REBUILT_ATOM: u64 = 10;
    pub const COMPILED_PART: u64 = 20;
    pub const COPIED_PART: u64 = 4;
    pub const LP_ENTRY: u64 = 1;
    pub const LP_EXACT_ENTRY: u64 = 3;
    pub const LP_NEW_ENTRY: u64 = 5;
    pub const LP_BUILT_ENTRY: u64 = 60;
    pub const LP_VARIABLE: u64 = 4;
    pub const LP_CANDIDATE: u64 = 8;

    pub const LP_ROUNDED_ENTRY: u64 = 150;

    /// Reading so many things, sorting them, and going through them once.
    pub fn sorting(count: usize) -> u64 {
        count as u64 * (10 + 3 * u64::from((count + 1).ilog2()))
    }
}
