//! Presolve: rewrites a model into one that is quicker to search for one solution. It keeps whether
//! there is a solution, and not the count.

mod identical_items;
mod slack;

use super::size::Size;
use super::tuning::{PRESOLVE_ENTRIES, Tuning};
use crate::model::ExactCover;
pub(super) use identical_items::{IdenticalItems, identical_groups};
pub(super) use slack::SlackSums;
use slack::with_slack;

/// A model with its identical items merged and its slack made options, where it has either.
pub(super) struct Presolved {
    pub identical: IdenticalItems,
    /// The merged model with slack options, if it takes them.
    pub slackened: Option<ExactCover>,
}

impl Presolved {
    /// `None` if the result is too large for the dense search.
    pub fn new(cover: &ExactCover, tuning: Tuning) -> Option<Self> {
        (cover.options.entries().len() <= PRESOLVE_ENTRIES).then_some(())?;
        let identical = IdenticalItems::new(cover);
        let slackened = with_slack(&identical.merged);
        let presolved = Presolved {
            identical,
            slackened,
        };
        Size::of(presolved.cover())
            .is_dense(tuning.dense_options)
            .then_some(presolved)
    }

    pub fn cover(&self) -> &ExactCover {
        self.slackened.as_ref().unwrap_or(&self.identical.merged)
    }

    /// The items in their own order, and in any other that the encoder suggests. Where there are
    /// holes, its own order has only cells.
    pub fn item_orders(&self) -> Vec<Vec<u32>> {
        let merged = &self.identical.merged;
        let is_piece = |item: u32| {
            merged
                .bounds
                .get(item as usize)
                .is_some_and(|b| b.low == b.high)
        };
        let own =
            (0..merged.items as u32).filter(|&item| self.slackened.is_none() || !is_piece(item));
        std::iter::once(own.collect())
            .chain(merged.item_orders().map(<[u32]>::to_vec))
            .collect()
    }
}
