//! A tournament tree: finds the item of least rank without looking at them all.
//!
//! Each node holds the lesser of its two children. A leaf is a block of items and not one, and is
//! brought up to date only when the least is asked for, as a node of the search changes many
//! neighbouring ranks.

use crate::backends::bitset::tuning::TOURNAMENT_BLOCK;

const NOTHING: u64 = u64::MAX;

/// A tournament over blocks of items.
pub(super) struct Tournament {
    ranks: Vec<u32>,
    /// The items whose ranks may have changed.
    touched: Vec<u32>,
    /// A binary tree whose second half is the blocks. A node has the least `rank << 32 | item`.
    tree: Vec<u64>,
    is_stale: Vec<bool>,
    stale: Vec<usize>,
}

impl Tournament {
    pub fn new(items: usize) -> Self {
        let blocks = items.div_ceil(TOURNAMENT_BLOCK);
        Tournament {
            ranks: vec![0; items],
            touched: (0..items as u32).collect(),
            tree: vec![NOTHING; 2 * blocks.next_power_of_two()],
            is_stale: vec![true; blocks],
            stale: (0..blocks).collect(),
        }
    }

    /// Notes that the rank of `item` may have changed.
    #[inline]
    pub fn touch(&mut self, item: usize) {
        self.touched.push(item as u32);
    }

    fn block(&self, block: usize) -> std::ops::Range<usize> {
        TOURNAMENT_BLOCK * block..self.ranks.len().min(TOURNAMENT_BLOCK * (block + 1))
    }

    /// The least rank, and the first item that has it.
    #[inline(always)]
    pub fn least(&mut self, rank: impl Fn(usize) -> u32) -> Option<(u32, u32)> {
        for item in self.touched.drain(..).map(|item| item as usize) {
            self.ranks[item] = rank(item);
            if !std::mem::replace(&mut self.is_stale[item / TOURNAMENT_BLOCK], true) {
                self.stale.push(item / TOURNAMENT_BLOCK);
            }
        }
        while let Some(block) = self.stale.pop() {
            self.is_stale[block] = false;
            // Two passes with no branch, which become a few vector instructions.
            let (ranks, mut rank, mut places) = (&self.ranks[self.block(block)], u32::MAX, 0u32);
            for &own in ranks {
                rank = rank.min(own);
            }
            for (place, &own) in ranks.iter().enumerate() {
                places |= u32::from(own == rank) << place;
            }
            let item = (TOURNAMENT_BLOCK * block) as u32 + places.trailing_zeros();
            let mut least = u64::from(rank) << 32 | u64::from(item);
            let mut node = self.tree.len() / 2 + block;
            while node > 0 && self.tree[node] != least {
                self.tree[node] = least;
                least = least.min(self.tree[node ^ 1]);
                node /= 2;
            }
        }
        let key = self.tree[1];
        (key != NOTHING).then_some(((key >> 32) as u32, key as u32))
    }

    /// In ascending order, the items of every block that had a rank below `bound` at the latest
    /// [`Tournament::least`].
    pub fn ranked_below(&self, bound: u32) -> impl Iterator<Item = usize> {
        let (leaves, mut nodes) = (self.tree.len() / 2, vec![1]);
        let blocks = std::iter::from_fn(move || {
            while let Some(node) = nodes.pop() {
                match node {
                    _ if (self.tree[node] >> 32) as u32 >= bound => {}
                    _ if node >= leaves => return Some(node - leaves),
                    _ => nodes.extend([2 * node + 1, 2 * node]),
                }
            }
            None
        });
        blocks.flat_map(|block| self.block(block))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::cases(50))]

        #[test]
        fn the_least_rank_follows_every_change(
            mut ranks in prop::collection::vec(0..50u32, 1..200),
            changes in prop::collection::vec((0..200usize, 0..50u32), 40),
        ) {
            let mut tournament = Tournament::new(ranks.len());
            for (item, rank) in changes {
                let item = item % ranks.len();
                ranks[item] = rank;
                tournament.touch(item);
                prop_assert_eq!(tournament.least(|item| ranks[item]), ranks.iter().copied().zip(0..).min());
                let low: Vec<_> = tournament.ranked_below(3).filter(|&item| ranks[item] < 3).collect();
                prop_assert_eq!(low, (0..ranks.len()).filter(|&item| ranks[item] < 3).collect::<Vec<_>>());
            }
        }
    }
}
