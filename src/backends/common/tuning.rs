//! The tuning numbers of what several backends share. They are all that `dfs` has for states.
//!
//! No finished result depends on them. Those marked *split* decide how a count is cut into shards,
//! so shards from before and after a change cannot be merged.

// Splitting a search tree.

/// Parts vary a lot in size, so a shard needs many for its share to be fair. *Split.*
pub(super) const PARTS_PER_SHARD: usize = 64;
/// The fewest parts of a count, and the most. Enough that the last leaves the other threads idle
/// only briefly.
pub(super) const PARTS_OF_A_COUNT: [usize; 2] = [96, 8192];
/// The ticks that a part should take, so that setting it up costs little beside that.
pub(super) const TICKS_PER_PART: f64 = 100_000.0;
/// So many ticks of a count are spent on one thread, to tell how large it is.
pub(super) const SAMPLE_TICKS: u64 = if cfg!(test) { 1_000 } else { 50_000 };
/// For that the first part is cut into so many, and the first of those again, so many times.
pub(super) const SAMPLE_PARTS: usize = 4;
pub(super) const SAMPLE_DEPTH: usize = 4;
/// The most nodes that are replaced by their children, for each part wanted. *Split.*
pub(super) const SPLITS_PER_PART: usize = 8;

// Checking the limits in a search of states.

/// The most words of successors that are built between two checks.
pub(super) const WORDS_PER_CHECK: usize = 1 << 14;
/// So many words of successors take a tick to build and to store.
pub(super) const WORDS_PER_TICK: usize = 4;
/// The most expansions between two checks.
pub(super) const STEPS_PER_CHECK: usize = 16;

// Finding a narrow order.

/// Each beam is so many times as wide as the last, up to the widest.
pub(super) const BEAM_GROWTH: usize = 8;
pub(super) const WIDEST_BEAM: usize = 4096;
/// Where no order is narrow enough, no beam is wider than this.
pub(super) const HOPEFUL_BEAM: usize = 64;
/// A wider beam is tried if there are so many states at stake for each tick that it would take.
pub(super) const STATES_PER_ORDERING_TICK: f64 = 60.0;
/// A partial order is ranked as if its present frontier lasted for so many steps.
pub(super) const STEPS_AHEAD: f64 = 6.0;
/// An order may begin with any of so many vertices at each far end of the graph.
pub(super) const BEAM_STARTS: usize = 4;
/// Only a vertex of the frontier with up to so many neighbours makes candidates of those.
pub(super) const FEW_NEIGHBOURS: usize = 16;

// Numbering the variables of clauses.

/// With more variables than so many for each literal, they are renumbered through a hash map.
pub(super) const SPARSE_VARIABLES: usize = 4;
/// Each variable that is in no clause doubles the count. This many make it 301,030 digits long,
/// and a count with more is refused.
pub(super) const MOST_FREE_VARIABLES: usize = 1_000_000;

// Ending on time.

/// About what freeing a clause takes, with its share of the solver's last step, which cannot be cut.
pub(super) const TEARDOWN_PER_CLAUSE: std::time::Duration = std::time::Duration::from_nanos(60);

// The store of states.

/// Records lie in blocks of at most about this many words, so that growing never moves them.
pub(super) const BLOCK_WORDS: usize = 1 << 18;
/// The slots of a new hash table. A power of two.
pub(super) const FIRST_SLOTS: usize = 64;
/// The table doubles when more than so many eighths of it are full.
pub(super) const FULLEST_EIGHTHS: usize = 5;

/// The blocks that must still fit in memory for one to be added to `blocks`. This margin ends the
/// search before the limit ends the run, which can then go on with a leaner method.
pub(super) fn spare_blocks(blocks: usize) -> usize {
    blocks / 16 + 2
}
