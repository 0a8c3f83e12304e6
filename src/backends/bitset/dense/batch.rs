//! Counts a subtree whose options fit one word, many nodes at a time.
//!
//! So deep in the tree a node is little work, and most of its time goes on branches that the
//! processor guesses wrong. A count may visit the nodes in any order. So here they wait on a stack,
//! and a batch of them is expanded with no branch that depends on what they hold.

use super::layout::Layout;
use super::table::Table;
use crate::backends::bitset::tuning::{BATCH, batched_cycles};
use crate::backends::bitset::walk::{Halt, Walk};
use crate::backends::common::simd::Vector;

/// A node with options left to try.
#[derive(Clone, Copy, Default)]
pub(super) struct Branching {
    pub live: u64,
    /// Those of its scarcest unit. There is at least one.
    pub untried: u64,
    pub open: usize,
}

/// Adds the solutions under `root` to the walk. Each option must have a unit, and none a counter.
#[inline(always)]
pub(super) fn count<V: Vector>(
    root: Branching,
    (table, layout): (&Table<V>, &Layout),
    stack: &mut Vec<Branching>,
    walk: &mut Walk<'_>,
) -> Result<(), Halt> {
    let (mut rivals, mut units) = ([0u64; 64], [0u8; 64]);
    for (bit, &choice) in table.choices.iter().enumerate().take(64) {
        let choice = &layout.choices[usize::from(choice)];
        let rows = &layout.rows[choice.start as usize..][..choice.kills as usize];
        rivals[bit] = rows
            .iter()
            .fold(0, |all, &row| all | table.row::<1>(row)[0]);
        units[bit] = choice.units as u8;
    }
    let (mut batch, mut size, mut height) = ([Branching::default(); BATCH], 1, 0);
    batch[0] = root;
    while size > 0 {
        if stack.len() < height + 2 * BATCH {
            stack.resize(height + 2 * BATCH, root);
        }
        let (stack, mut solutions) = (&mut stack[..], 0);
        for node in &batch[..size] {
            let bit = node.untried.trailing_zeros() as usize % 64;
            let untried = node.untried & node.untried.wrapping_sub(1);
            stack[height] = Branching { untried, ..*node };
            height += usize::from(untried != 0);
            let (live, open) = (
                node.live & !rivals[bit],
                node.open - usize::from(units[bit]),
            );
            let (row, coverable) = table.scarcest_in_word(live);
            stack[height] = Branching {
                live,
                untried: live & table.row::<1>(row)[0],
                open,
            };
            height += usize::from((coverable == open) & (open > 0));
            solutions += u64::from(open == 0);
        }
        walk.solutions += solutions;
        walk.nodes(size as u64, size as u64 * batched_cycles(root.open))?;
        size = height.min(BATCH);
        height -= size;
        // Copying a whole batch is quicker than finding out how much to copy.
        batch.copy_from_slice(&stack[height..][..BATCH]);
    }
    Ok(())
}
