//! The search tree of a model: sparse near its root, dense below, and split into numbered parts.

use std::cell::Cell;

use super::dense::Dense;
use super::size::Size;
use super::sparse::{Next, Rows, Sparse};
use super::tuning::{
    ENTRIES_PER_TICK, MOST_CHILDREN, MOST_KEPT, Repacking, Tuning, loading_cycles,
};
use super::walk::{Halt, Walk, decision, finished};
use crate::backends::common::simd::Kernel;
use crate::backends::common::work_split::{Part, Tree};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Count, ExactCover};

/// Names what a part's numbers mean, for the hash in a shard's result.
pub(super) const SPLITTING_RULE: &str = "exact cover: options taken and excluded";

/// The most times that one option has one item. It is above one only in the models that stand
/// for symmetric solutions, where such uses lie side by side.
fn heaviest(cover: &ExactCover) -> u32 {
    if !cover.has_multiplicities() {
        return 1;
    }
    let runs = cover
        .options
        .iter()
        .flat_map(|uses| uses.chunk_by(|a, b| a == b));
    runs.map(|run| run.len() as u32).max().unwrap_or(1)
}

/// What the workspaces of one model share.
pub(super) fn rows<'a>(cover: &'a ExactCover, control: &Control) -> Result<Rows<'a>, Stop> {
    let ticks = cover.options.entries().len() as u64 / ENTRIES_PER_TICK;
    control.ticker().tick_by(ticks)?;
    Rows::new(cover, heaviest(cover), control)
}

/// Walks the whole tree on this thread.
pub(super) fn explore(cover: &ExactCover, tuning: Tuning, walk: &mut Walk<'_>) -> Result<(), Halt> {
    let size = Size::of(cover);
    if !size.is_dense(tuning.dense_options) {
        let rows = rows(cover, walk.control)?;
        return CoverTree::new(&rows, tuning, walk.control)?.explore(&[], walk);
    }
    walk.nodes(0, loading_cycles(size))?;
    let setup = (tuning.kernel, tuning.repacking);
    let spare = SPARE.take().filter(|(old, _)| *old == setup);
    let mut dense = spare.map_or_else(|| tuning.dense(), |(_, dense)| dense);
    dense.load_whole(cover, heaviest(cover), None);
    let ending = dense.explore(&[], None, walk);
    if size.options.max(cover.items) <= MOST_KEPT {
        SPARE.set(Some((setup, dense)));
    }
    ending
}

type Spare = ((Kernel, Repacking), Box<dyn Dense>);

thread_local! {
    /// The workspace of the last small model. Allocating one takes as long as an easy search.
    static SPARE: Cell<Option<Spare>> = const { Cell::new(None) };
}

/// One thread's workspace.
pub(super) struct CoverTree<'a> {
    pub sparse: Sparse<'a>,
    dense: Box<dyn Dense>,
    tuning: Tuning,
    control: &'a Control,
}

impl<'a> CoverTree<'a> {
    pub fn new(rows: &'a Rows<'a>, tuning: Tuning, control: &'a Control) -> Result<Self, Stop> {
        let sparse = Sparse::new(rows, tuning.kernel, control)?;
        Ok(CoverTree {
            sparse,
            dense: tuning.dense(),
            tuning,
            control,
        })
    }

    pub fn explore(&mut self, part: &[u32], walk: &mut Walk<'_>) -> Result<(), Halt> {
        if !self.sparse.decide(part) {
            return Ok(());
        }
        self.explore_from_here(&[], walk)
    }

    /// Walks the tree under the current node, starting with the branch that takes `first`.
    pub fn explore_from_here(&mut self, first: &[u32], walk: &mut Walk<'_>) -> Result<(), Halt> {
        self.sparse
            .explore(first, &mut *self.dense, self.tuning.dense_options, walk)
    }
}

impl Tree for CoverTree<'_> {
    fn children(&mut self, part: &[u32]) -> Result<Option<Vec<Part>>, Stop> {
        let (sparse, mut path) = (&mut self.sparse, part.to_vec());
        let mut is_alive = sparse.decide(part);
        let mut ticker = self.control.ticker();
        let (item, branches) = loop {
            ticker.tick_by(16)?;
            match is_alive.then(|| sparse.next()) {
                None | Some(Next::Dead) => return Ok(Some(Vec::new())),
                Some(Next::Solution) => return Ok(None),
                Some(Next::Branch(item, Some(1))) => {
                    let option = sparse.first_option(item);
                    path.push(decision::take(option));
                    is_alive = sparse.take(option);
                }
                Some(Next::Branch(item, branches)) => break (item, branches),
            }
        };
        let (stem, mut children) = (path.len(), Vec::new());
        let wanted = branches.map_or(1, |branches| branches as usize);
        for _ in 0..wanted.min(MOST_CHILDREN) {
            let Some(option) = sparse.any_option(item) else {
                break;
            };
            let before = if sparse.is_exclusive(item) {
                &path[..stem]
            } else {
                &path
            };
            children.push([before, &[decision::take(option)]].concat());
            path.push(decision::exclude(option));
            sparse.hide(option);
        }
        if branches.is_none() || wanted > MOST_CHILDREN {
            children.push(path);
        }
        Ok(Some(children))
    }

    fn count(&mut self, part: &[u32], total: &mut Count) -> Result<(), Stop> {
        let mut walk = Walk::new(self.control, Walk::ENDLESS, None);
        walk.shown = Some(0);
        let ending = self.explore(part, &mut walk);
        walk.show_solutions();
        *total += walk.solutions.into();
        finished(ending).map(drop)
    }
}
