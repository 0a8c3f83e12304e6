//! The tuning numbers of clause learning. None can change whether there is a solution.

use super::formula::Formula;

/// The intervals of the search, in conflicts, before they have grown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub reluctant_period: u64,
    pub reduce_interval: u64,
    /// With 0, the search stays in its stable mode.
    pub mode_interval: u64,
}

impl Schedule {
    pub(super) fn reduce_interval(&self, count: u64) -> u64 {
        self.reduce_interval * (100 * count).isqrt() / 10
    }

    pub(super) fn mode_interval(&self, count: u64) -> u64 {
        self.mode_interval * growth(count, 4) / 100
    }
}

/// The same with those of the tasks on plain clauses. Tests make them short.
pub(crate) struct Tuning {
    pub schedule: Schedule,
    pub rephase_interval: u64,
    pub first_probe: u64,
    pub first_elimination: u64,
    pub probe_interval: u64,
    pub eliminate_interval: u64,
}

impl Tuning {
    pub const DEFAULT: Tuning = Tuning {
        schedule: Schedule {
            reluctant_period: 1024,
            reduce_interval: 700,
            mode_interval: 1000,
        },
        rephase_interval: 1000,
        first_probe: 100,
        first_elimination: 2000,
        probe_interval: 100,
        eliminate_interval: 500,
    };

    pub(super) fn rephase_interval(&self, count: u64) -> u64 {
        self.rephase_interval * growth(count, 3) / 100
    }
}

/// A hundred times the logarithm of `number + 9` to the base 10. It is worked out in integers, as
/// floating logarithms differ between platforms.
fn log_percent(number: u64) -> u64 {
    let number = number + 9;
    let whole = number.ilog2();
    let sixteenths = 16 * u64::from(whole) + ((16 * number) >> whole) - 16;
    (sixteenths * 100 / 52).max(100)
}

/// `count` times a `power` of its logarithm, in percent.
pub(super) fn growth(count: u64, power: u32) -> u64 {
    (0..power).fold(100 * count, |product, _| product * log_percent(count) / 100)
}

/// Simplifying is put off where there are many clauses for each variable, as it then costs more
/// and gains less.
pub(super) fn simplifying_scale(formula: &Formula) -> u64 {
    let open = (0..formula.variables()).filter(|&variable| formula.is_open(variable));
    let log = log_percent((formula.arena.irredundant / open.count().max(1)) as u64);
    25 + 45 * log * log / 100_000
}

// The search.

/// The conflicts over which the LBD is averaged.
pub(super) const FAST_WINDOW: f64 = 33.0;
pub(super) const SLOW_WINDOW: f64 = 1e5;
/// The focused mode restarts when the fast average is so many times the slow one.
pub(super) const RESTART_MARGIN: f64 = 1.1;
pub(super) const ACTIVITY_DECAY: f64 = 0.95;
/// Shrinking makes a clause less general, which on tours costs more than a few literals save.
pub(super) const LEAST_SHRUNK: usize = if cfg!(test) { 2 } else { 8 };
pub(super) const MINIMISED_DEPTH: u32 = 200;
/// Reasons are bumped while there are fewer decisions than this for each conflict, and if they
/// make the bumped variables at most so many times as many.
pub(super) const REASON_SIDE_DECISIONS: f64 = 10.0;
pub(super) const REASON_SIDE_FACTOR: usize = 10;
/// The first tier has the LBDs of so many percent of all uses, and likewise the first two.
pub(super) const TIER_PERCENTS: [u64; 2] = [50, 90];

/// The share of the clauses that a reduction may delete which it does.
pub(super) fn deleted_share(reductions: u64) -> f64 {
    0.9 - 40.0 / log_percent(reductions) as f64
}

// Work.

pub(super) const WORK_PER_CHECK: u64 = 4096;

/// A cache line takes longer to reach in a large formula.
pub(super) fn work_per_tick(arena_bytes: usize) -> u64 {
    if arena_bytes < 4 << 20 { 6 } else { 3 }
}

// Local search.

pub(super) const WALK_BYTES_PER_ARENA_BYTE: usize = 2;

/// The work of a walk, when the search has done so much since the last.
pub(super) fn walk_work(searched: u64) -> u64 {
    searched / 20 + if cfg!(test) { 100 } else { 500_000 }
}

/// The weight of a flip by the number of clauses that it breaks. Longer clauses want a steeper fall.
pub(super) fn break_weights(literals: usize, clauses: usize) -> Vec<f32> {
    let base = match (literals as f32 / clauses as f32).round() as u32 {
        ..=3 => 2.5,
        4 => 2.85,
        5 => 3.7,
        6 => 5.1,
        _ => 7.4,
    };
    let weights = std::iter::successors(Some(1.0), |weight| Some(weight / base));
    weights.take(32).collect()
}

// Simplifying.

/// Each technique gets so many percent of the search's work since its last turn, which is counted
/// as at least this much.
pub(super) const LEAST_SEARCHED: u64 = 10_000_000;
pub(super) const PROBING_PERCENT: u64 = 2;
pub(super) const VIVIFYING_PERCENT: u64 = 10;
/// Subsumption, factoring and elimination get this much each.
pub(super) const ELIMINATING_PERCENT: u64 = 10;
/// The tenths of its work that vivification gives each tier, and then the irredundant clauses.
pub(super) const VIVIFYING_TENTHS: [u64; 4] = [3, 3, 1, 3];

/// Congruence closure cannot be cut short, so it waits until the search has done so many times its
/// work.
pub(super) fn congruence_pause(has_merged: bool) -> u64 {
    match has_merged {
        _ if cfg!(test) => 0,
        true => 10,
        false => 100,
    }
}

pub(super) const MOST_FACTORED_SIZE: usize = 5;
pub(super) const MOST_SUBSUMING_SIZE: usize = 100;
pub(super) const MOST_OCCURRENCES: usize = 1000;
pub(super) const MOST_RESOLVENT_SIZE: usize = 100;
/// The most clauses that eliminating one variable may add, beyond those that it removes.
pub(super) const MOST_ADDED_CLAUSES: usize = 16;
/// Gates are looked for at variables with up to so many clauses.
pub(super) const MOST_GATE_OCCURRENCES: usize = 200;
/// The inputs of a definition are taken from so many clauses.
pub(super) const MOST_DEFINING_SEEDS: usize = 12;
