//! What several puzzles share.

pub(super) mod by_type;
pub(super) mod digits;
pub(super) mod drawing;
pub(super) mod grid;
pub(super) mod lines;
pub(super) mod no_tour;
pub(super) mod palette;
pub(super) mod spelling;
pub(super) mod table;
pub(super) mod tiles;

/// A game's whole view is built for each key, which lags on a larger board.
pub(super) const MOST_PLAYED_CELLS: u64 = 1 << 16;
