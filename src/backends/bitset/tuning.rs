//! The tuning numbers of `bitset`.
//!
//! No finished status or count depends on them, though which solution comes first may. Those
//! marked *split* decide how a count is cut into shards, so shards from before and after a change
//! cannot be merged.

use super::size::Size;
use crate::backends::common::simd::Kernel;

/// When each method takes over. Tests lower these, so that every method runs on models small
/// enough for brute force.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub kernel: Kernel,
    pub repacking: Repacking,
    /// The most options that the dense search takes. It is compiled for up to 4,096.
    pub dense_options: usize,
    /// The nodes of a trial search, which settles small models before anything is prepared.
    pub trial_nodes: u64,
    /// The short searches from random places that come before an exhaustive one.
    pub restarts: usize,
    /// Dynamic programming that expects more steps than this is compared with the search.
    pub dp_steps: u64,
    /// The nodes of a branching rule's first turn.
    pub turn_nodes: u64,
    /// A failure of fewer nodes is cheaper to find again than to remember.
    pub memo_nodes: u64,
    /// The nodes that fail under a node before it gets a linear program.
    pub lp_nodes: u64,
}

impl Tuning {
    pub fn new(kernel: Kernel) -> Self {
        Tuning {
            kernel,
            repacking: Repacking::WhereItPays,
            dense_options: 4_096,
            trial_nodes: 4_000,
            restarts: 24,
            dp_steps: 400_000,
            turn_nodes: 50_000,
            memo_nodes: 12,
            lp_nodes: 20_000,
        }
    }
}

// Work is estimated in cycles, from the model and the node alone.

pub(super) const CYCLES_PER_TICK: u64 = 320;
/// A walk looks at its limits once in so many.
pub(super) const CYCLES_PER_CHECK: u64 = 1024 * CYCLES_PER_TICK;

/// A node of the dense search, with so many open units and counters and `width` words of options, if
/// screening by sizes takes `sizing` cycles.
#[inline(always)]
pub(super) fn node_cycles([open, counters]: [usize; 2], width: usize, sizing: usize) -> u64 {
    let screening = screening_cycles(open / 4, width).min(sizing.saturating_mul(2));
    (140 + 20 * width + screening + counters * (6 + width)) as u64
}

/// A node that is counted in a batch.
#[inline(always)]
pub(super) fn batched_cycles(open: usize) -> u64 {
    35 + 2 * open as u64
}

/// Building the tables of the dense search.
pub(super) fn loading_cycles(size: Size) -> u64 {
    let words = size.options.div_ceil(64);
    (2_000 + 20 * size.options * size.longest_option + 6 * size.primary_items * words) as u64
}

/// A part of a model takes so many times as long, as its items must be numbered afresh.
pub(super) const HAND_OVER_FACTOR: u64 = 3;

/// The rows of the sparse search take a tick for so many entries of the model.
pub(super) const ENTRIES_PER_TICK: u64 = 3;

/// The steps of the sparse search.
pub(super) mod sparse_cycles {
    pub const NODE: u64 = 400;
    /// Reading a block of a row.
    pub const BLOCK: u64 = 5;
    /// Changing a word, or an item's size, and changing it back.
    pub const WORD: u64 = 40;
    pub const ITEM: u64 = 60;
    /// So many of a word's items are counted in the time that one option is looked through.
    pub const OWNERS_PER_OPTION: usize = 8;
}

// The dense search.

/// The most primary items that its tables have room for. A multiple of 64.
pub(super) const DENSE_UNITS: usize = 1024;
/// The most options in a solution, as it recurses once for each that it branches on.
pub(super) const DENSE_DEPTH: u64 = 600;
/// The most that its options times the length of the longest may be.
pub(super) const DENSE_ENTRIES: usize = 1 << 17;
/// A thread keeps the tables of a model of up to so many options and items, for the next one.
pub(super) const MOST_KEPT: usize = 512;
/// The usual size of a subtree is a moving average over about so many.
pub(super) const SUBTREE_MEMORY: u64 = 16;
/// Subtrees whose options fit a word are counted in batches while they usually have so many nodes.
pub(super) const BATCHED_SUBTREE: u64 = if cfg!(test) { 3 } else { 12 };
pub(super) const FIRST_SMALL_SUBTREE: u64 = SUBTREE_MEMORY * BATCHED_SUBTREE;
/// The most nodes of a batch.
pub(super) const BATCH: usize = if cfg!(test) { 3 } else { 32 };

/// When to pack the live options into fewer words. Only tests force the choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Repacking {
    WhereItPays,
    Always,
    /// It keeps sizes wherever it can, too.
    Never,
}

/// Roughly the cycles of a node, with `groups` vectors of items and `width` words of options.
#[inline(always)]
pub(super) fn screening_cycles(groups: usize, width: usize) -> usize {
    (groups + 2) * (3 * width + 4)
}

/// Roughly the cycles of a screening by sizes, for options with so many units and items in all.
pub(super) fn sizing_cycles([units, options]: [usize; 2], [unit_uses, uses]: [usize; 2]) -> usize {
    let (size, length) = (
        unit_uses.div_ceil(units.max(1)),
        uses.div_ceil(options.max(1)),
    );
    40 + units / 6 + 2 * size * length * (length + 3)
}

/// Whether to keep sizes. It decides the ticks, so it goes by one kind of vector on any processor.
pub(super) fn sizing_pays(sizing: usize, units: usize, width: usize) -> bool {
    3 * sizing < 2 * screening_cycles(units.div_ceil(8), width)
}

/// Roughly the cycles to extract the live bits of a word, with the load and store around it.
#[inline(always)]
pub(super) fn extraction_cycles(has_fast_extract: bool) -> usize {
    if has_fast_extract { 3 } else { 20 }
}

/// Roughly the cycles to pack `options` into `width` words, in `rows` rows that each take
/// `extraction` cycles to read.
#[inline(always)]
pub(super) fn packing_cycles(
    rows: usize,
    extraction: usize,
    width: usize,
    options: usize,
) -> usize {
    rows * (extraction + 3 * width + 4) + 3 * options + 100
}

/// Packing must save a fifth of each node, and in a subtree of `nodes` twice what it costs.
#[inline(always)]
pub(super) fn repacking_pays(nodes: u64, [wide, narrow]: [usize; 2], packing: usize) -> bool {
    5 * narrow <= 4 * wide && nodes * (wide - narrow) as u64 > 2 * packing as u64
}

// The sparse search.

/// The size at which the dense search takes over changes once that has saved or lost so many times
/// the cost of building its tables.
pub(super) const HAND_OVER_PATIENCE: u64 = 2;
/// It never shrinks below so many options.
pub(super) const LEAST_HAND_OVER: usize = 64;
/// The options of an item past this many stay together in one part. *Split.*
pub(super) const MOST_CHILDREN: usize = 64;
/// Items are ranked so many at a time, and only when one of them has changed. At most 32.
pub(super) const TOURNAMENT_BLOCK: usize = 32;

// Finding one solution.

/// A trial search gets its nodes once more for every so many options that a solution may have.
pub(super) const TRIAL_DOUBLING_DEPTH: u64 = 2_000;
/// The first search for a solution gets the nodes of so many more trials.
pub(super) const ATTEMPT_TRIALS: u64 = 4;
/// There is one more round of restarts for every so many options.
pub(super) const OPTIONS_PER_RESTART_ROUND: usize = 30_000;
/// One more restart shares the top of a random dive for every so many options.
pub(super) const OPTIONS_PER_SHARED_DIVE: usize = 4_000;
/// That top ends with so many times the options at which a restart begins to search.
pub(super) const SHARED_DIVE_FACTOR: usize = 16;
/// The parts of an exhaustive search. It cannot follow the threads, as it decides which solution
/// comes first.
pub(super) const EXHAUSTIVE_PARTS: usize = 512;
/// Each turn of a branching rule is longer than the last by one part in so many.
pub(super) const TURN_GROWTH: u64 = 8;
/// The memo is emptied at this size. Its table then has 2²² slots of 33 bytes.
pub(super) const MEMO_STATES: usize = 3_600_000;

// Presolve.

/// No merging brings a model of more entries down to a dense one.
pub(super) const PRESOLVE_ENTRIES: usize = 1 << 21;
/// An item with a longer option is not merged, as comparing costs the square of the length.
pub(super) const LONGEST_COMPARED: usize = 64;
/// The invariants on the slack that are followed at once, a byte each.
pub(super) const SLACK_LANES: usize = 16;
/// How many of those lanes each of the first moduli gets. Its weightings are summed into them.
pub(super) const SLACK_SHARES: [usize; 4] = [8, 3, 3, 2];

// Modular invariants.

/// Each prime, and the power of it that is a modulus. The small primes find colourings that only
/// work modulo the size of a piece. The large one stands in for the rationals.
pub(super) const PRIME_POWERS: [(u32, u32); 5] =
    [(2, 64), (3, 27), (5, 25), (7, 7), (32_749, 32_749)];
/// Elimination is given up after it has handled so many terms for each entry of the model.
pub(super) const INVARIANT_WORK_PER_ENTRY: usize = 60;
/// The terms that it may handle beyond those.
pub(super) const INVARIANT_BASE_WORK: usize = 200_000;

// The LP bound.

/// The largest tableau that is worth its pivots.
pub(super) const LP_CELLS: usize = 400_000;
/// The simplex method is cut off after so many pivots for each row.
pub(super) const LP_PIVOTS_PER_ROW: usize = 20;
/// Smaller coefficients count as zero.
pub(super) const LP_TOLERANCE: f64 = 1e-7;
/// Dual values are rounded up to multiples of one in this many.
pub(super) const LP_SCALE: f64 = (1 << 20) as f64;
/// So many updates of a tableau's cells take a tick.
pub(super) const LP_OPERATIONS_PER_TICK: usize = 400;
/// So many updates of a tableau's cells count as a node of the search.
pub(super) const LP_OPERATIONS_PER_NODE: usize = 200;
/// The search gets so many nodes for each that a fruitless linear program was worth.
pub(super) const NODES_PER_LP_NODE: u64 = 4;

// Counting.

/// An item whose options lie further apart than this is shared by the whole board.
pub(super) const LONGEST_STRETCH: u32 = 128;
/// In dynamic programming each thread sends states to every other, so many more would not pay.
pub(super) const DP_THREADS: usize = 16;
/// Fewer states at an item are not worth starting threads for.
pub(super) const DP_SHARED_STATES: usize = if cfg!(test) { 2 } else { 1_000 };
/// The random paths from which the size of the search tree is estimated.
pub(super) const ESTIMATE_PATHS: u32 = 48;
/// The estimate ends early once its paths add up to this.
pub(super) const HOPELESS_NODES: f64 = 1e20;
/// A search of fewer nodes is not worth a presolve, nor the hunt for a better order of items.
pub(super) const NOTABLE_NODES: f64 = if cfg!(test) { 0.0 } else { 2e7 };
/// Another order must promise so many times fewer states than the model's own.
pub(super) const REORDERING_GAIN: f64 = if cfg!(test) { 1.0 } else { 4.0 };
/// An order is not looked for if the options join more pairs of items than this.
pub(super) const MOST_ITEM_PAIRS: usize = 1 << 24;
/// An item of the frontier multiplies the states by about so many sixteenths of a power of two.
pub(super) const ITEM_WEIGHT: u32 = 11;

/// The steps of dynamic programming that take as long as a node of the search: under one where the
/// options fit a few words, and several where there are thousands.
pub(super) fn dp_steps_a_node(options: usize) -> f64 {
    (options as f64 / 400.0).clamp(0.4, 6.0)
}

/// The steps to expect of `items` more, after one that took `steps`. The states thin out towards
/// the end.
pub(super) fn dp_steps_left(steps: u64, items: usize) -> u64 {
    steps * items as u64 * 2 / 3
}

/// The ticks that the backends made for another kind of model get before it is tried as a cover.
pub(super) const HEAD_START: u64 = 50_000;
