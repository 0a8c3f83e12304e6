//! What several puzzles share.

pub(super) mod by_type;
pub(super) mod canvas;
pub(super) mod data;
pub(super) mod digits;
pub(super) mod drawing;
pub(super) mod grid;
pub(super) mod json;
pub(super) mod lines;
pub(super) mod no_tour;
pub(super) mod palette;
pub(super) mod position;
pub(super) mod row_checks;
pub(super) mod scene;
pub(super) mod spelling;
pub(super) mod table;
pub(super) mod tiles;

use crate::error::{Error, Result};

/// A game's whole view is built for each key, which lags on a larger board.
pub(super) const MOST_PLAYED_CELLS: u64 = 1 << 16;

/// The files of these names in `models/`, as further examples of a puzzle in a folder of its own.
macro_rules! examples {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../models/", $name, ".json")))),*]
    };
}

pub(super) use examples;

/// Fails with all the errors of some results, which stay as they are.
macro_rules! all_ok {
    ($($result:expr),+ $(,)?) => {
        $crate::puzzles::common::all_of(&[$($result.as_ref().err()),+])
    };
}

pub(super) use all_ok;

/// The body of [`all_ok`].
pub(super) fn all_of(errors: &[Option<&Error>]) -> Result<()> {
    Error::all(errors.iter().flatten().copied().cloned())
}
