//! Says whether what is left of a model is small enough for the dense search.

use super::tuning::{DENSE_DEPTH, DENSE_ENTRIES, DENSE_UNITS};
use crate::model::ExactCover;

/// The size of what is left of a model.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub options: usize,
    pub longest_option: usize,
    pub primary_items: usize,
    /// How many more times the primary items can be covered, in all.
    pub capacity: u64,
}

impl Size {
    pub fn of(cover: &ExactCover) -> Self {
        Size {
            options: cover.options.len(),
            longest_option: cover.options.longest(),
            primary_items: cover.primary(),
            capacity: Self::capacity_of(cover),
        }
    }

    pub fn capacity_of(cover: &ExactCover) -> u64 {
        cover.bounds.iter().map(|own| u64::from(own.high)).sum()
    }

    pub fn is_dense(self, most_options: usize) -> bool {
        self.options <= most_options
            && self.options * self.longest_option <= DENSE_ENTRIES
            && self.primary_items <= DENSE_UNITS
            && self.capacity.min(self.options as u64) <= DENSE_DEPTH
    }
}
