//! JSON to and from the fields of puzzles and solutions.

mod fault;
mod gather;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use fault::Fault;
pub(crate) use gather::is_within;
pub(crate) use read::{read, read_file};
pub(crate) use write::write;

/// The deepest that lists and objects may nest.
pub(crate) const MOST_LEVELS: usize = 128;
pub(crate) const TOO_DEEP: &str = "the JSON is nested past the limit of 128 levels";
