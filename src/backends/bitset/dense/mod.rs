//! Algorithm X on bitsets, for models of up to some thousands of options.
//!
//! The search covers the item with the fewest live options, in each way. Source: Knuth's DLX1, and
//! DLX3 for multiplicities. In place of his linked lists, a node is the set of live options, copied
//! at each level, so there is little to undo. Forced options are taken in batches, and the live
//! ones are packed into fewer words where the subtree is likely to repay that.

mod batch;
mod layout;
mod node;
mod search;
mod sizes;
mod table;

use super::pruning::Pruning;
use super::tuning::Repacking;
use super::walk::{Halt, Walk};
use crate::backends::common::simd::{Job, Kernel, Vector};
use crate::model::{Bounds, ExactCover};
pub(super) use layout::Remainder;
pub(super) use table::each_bit;

/// The dense search, for one kind of vector.
pub(super) trait Dense: Send {
    /// Takes on a remainder whose [`Size`](super::size::Size) is dense.
    fn load(&mut self, remainder: &Remainder<'_>);

    /// The same for a whole model with no colours or multiplicities.
    fn load_plain(&mut self, cover: &ExactCover);

    /// Walks the tree under `decisions`, which name options of the remainder.
    fn explore(
        &mut self,
        decisions: &[u32],
        pruning: Option<&mut Pruning<'_>>,
        walk: &mut Walk<'_>,
    ) -> Result<(), Halt>;

    /// The options that clash with none of `decisions`, ascending.
    fn compatible(&mut self, decisions: &[u32], walk: &mut Walk<'_>) -> Vec<u32>;
}

impl dyn Dense {
    /// Takes on a whole model, with its items in the order of `ranks` if there are any.
    pub fn load_whole(&mut self, cover: &ExactCover, heaviest: u32, ranks: Option<&[u32]>) {
        let is_plain = !cover.has_multiplicities() && !cover.has_colours();
        // An item that no option has would only be an empty row.
        if is_plain && ranks.is_none() && cover.items <= cover.options.entries().len() {
            return self.load_plain(cover);
        }
        let is_open = |&(_, bounds): &(u32, Bounds)| bounds.high > 0;
        let mut items: Vec<_> = (0..)
            .zip(cover.bounds.iter().copied())
            .filter(is_open)
            .collect();
        if let Some(ranks) = ranks {
            items.sort_by_cached_key(|&(item, _)| ranks[item as usize]);
        }
        let mut options: Vec<u32> = (0..cover.options.len() as u32).collect();
        if items.len() < cover.primary() {
            let is_barred =
                |item: u32| cover.bounds.get(item as usize).is_some_and(|b| b.high == 0);
            options.retain(|&option| {
                !cover.options[option as usize]
                    .iter()
                    .any(|used| is_barred(used.item))
            });
        }
        self.load(&Remainder {
            cover,
            items: &items,
            options: &options,
            heaviest,
        });
    }
}

/// When and how the live options are packed.
#[derive(Clone, Copy)]
pub(super) struct Packer {
    pub repacking: Repacking,
    pub has_fast_extract: bool,
}

impl Job for Packer {
    type Output = Box<dyn Dense>;

    fn run<V: Vector>(self) -> Box<dyn Dense> {
        Box::new(search::Searcher::<V>::new(self))
    }
}

pub(super) fn new(kernel: Kernel, repacking: Repacking) -> Box<dyn Dense> {
    kernel.dispatch(Packer {
        repacking,
        has_fast_extract: kernel.has_fast_extract(),
    })
}
