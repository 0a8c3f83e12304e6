//! The tuning numbers of `warnsdorff`, and of `dfs` on graphs.
//!
//! No finished status or count depends on them, though which tour comes first may. Those marked
//! *split* decide how a count is cut into shards, so shards from before and after a change cannot
//! be merged.

use rand::RngExt;

use crate::control::Random;

/// Which methods run, and how eagerly. Tests try each alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// Whether Warnsdorff's rule is tried first.
    pub walks: bool,
    /// Whether subtour patching takes turns with the search.
    pub patches: bool,
    /// Whether edges are filtered by 2-factors before the search. *Split.*
    pub filters: bool,
    /// The search tests what is left for a 2-factor and for cut vertices after so many nodes for
    /// each vertex that is left.
    pub nodes_per_test: u64,
    /// The nodes of the first turn that the search gets. Each turn has twice those of the last.
    pub first_turn: u64,
}

impl Tuning {
    pub const DEFAULT: Tuning = Tuning {
        walks: true,
        patches: true,
        filters: true,
        nodes_per_test: 16,
        first_turn: 1 << 10,
    };
}

// Warnsdorff's rule and rotations.

/// The work allowed for each vertex, in vertices moved: for the dead ends, and as much again for
/// reaching the end. Past that, patching is quicker.
pub(super) const WORK_PER_VERTEX: usize = 112;
/// What a rotation costs beside the vertices that it moves, and a breadth-first search for each.
pub(super) const ROTATION_OVERHEAD: usize = 16;
/// Most dead ends are left within so many rotations, with no map to steer by.
pub(super) const UNGUIDED_ROTATIONS: usize = 64;
/// One rotation in this many is chosen at random.
pub(super) const RANDOM_ROTATION_ODDS: u32 = 4;
/// Shorter pieces than this are no better a start for a 2-factor than greedy choices.
pub(super) const VERTICES_PER_PIECE: usize = 100;

// Filtering by 2-factors.

/// Each round can enable another, but later ones seldom repay a pass over the graph. *Split.*
pub(super) const FILTER_ROUNDS: usize = 6;
/// A round must settle more than one edge for every so many left, or it is the last. *Split.*
pub(super) const EDGES_PER_SETTLED: usize = 1024;
/// A residual graph with under one vertex in so many is renumbered through a hash map.
pub(super) const SPARSE_RESIDUAL: usize = 64;

// Subtour patching.

/// A move takes about as long as so many nodes of the exact search.
pub(super) const NODES_PER_MOVE: u64 = 2;
/// One move in this many is kept even if it makes one more subtour, to get out of a corner.
pub(super) const SETBACK_ODDS: u32 = 50;
/// The most borders between one pair of subtours that a round tries.
pub(super) const BORDERS_PER_PAIR: usize = 4;
/// The rounds without a merge that a turn gets on top of its nodes.
pub(super) const IDLE_ROUNDS: usize = 8;

/// Finding the borders for a round is a pass over the graph, which has to be worth its while.
pub(super) fn moves_per_round(vertices: usize) -> usize {
    vertices / 32 + 16
}

/// How far from a border a move is tried: on it half of the time, and else up to three steps away.
pub(super) fn steps_from_border(random: &mut Random) -> u32 {
    random.random_range(0..6u32).saturating_sub(2)
}

/// The vertices that the search for a mending path may reach. Far searches are so rare that they
/// take a small share of the time.
pub(super) fn mending_reach(random: &mut Random) -> usize {
    64 << (random.random::<u32>().trailing_zeros() * 3 / 4)
}

// The exact search.

/// It branches among the first so many unfinished vertices. That bounds the cost of the choice, and
/// keeps the decided part of the graph in one piece. *Split.*
pub(super) const BRANCHING_WINDOW: usize = 40;
/// A test of what is left costs as much as if it had so many more vertices.
pub(super) const TEST_OVERHEAD: u64 = 16;
/// A test uses up a node of the turn for every so many vertices.
pub(super) const VERTICES_PER_TEST_NODE: u64 = 4;
/// What taking or banning four edges and undoing that costs.
pub(super) const TICKS_PER_FOUR_CHANGES: u64 = 2;
