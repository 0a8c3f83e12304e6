//! Moves the borders of a board whose regions are its only clues.
//!
//! A cell that one solution fills and another leaves empty changes region. That rules out the first,
//! and keeps the second. Cells go to large regions, as small ones leave few choices.

use indexmap::IndexMap;
use itertools::Itertools;

use super::draft::{Dealing, Draft};
use super::layout::Layout;
use crate::error::Result;

/// One cell changes region for so many in which solutions differ.
const OPEN_CELLS_PER_SHIFT: usize = 4;

impl Layout {
    /// The cells that can be reached from `start`, each with the one that it is reached from.
    fn flood(&self, start: usize, passes: impl Fn(usize) -> bool) -> IndexMap<usize, usize> {
        let (mut reached, mut done) = (IndexMap::from([(start, start)]), 0);
        while let Some((&from, _)) = reached.get_index(done) {
            for next in self.beside(from).filter(|&own| passes(own)) {
                reached.entry(next).or_insert(from);
            }
            done += 1;
        }
        reached
    }

    /// Gives a cell to the nearest other part, with the way there and all that this cuts off. Only
    /// cells that are 0 in `values` may move.
    fn shift(&mut self, cell: usize, values: &[i64]) -> Option<()> {
        let mut parts = vec![0; self.random.len()];
        for (number, part) in self.parts.iter().enumerate() {
            part.iter().for_each(|&own| parts[own] = number);
        }
        let own = parts[cell];
        let before = self.flood(cell, |next| parts[next] == own && values[next] == 0);
        let (end, other) = before.keys().find_map(|&end| {
            let others = self
                .beside(end)
                .map(|next| parts[next])
                .filter(|&other| other != own);
            Some((end, others.max_by_key(|&other| self.parts[other].len())?))
        })?;
        let way =
            std::iter::successors(Some(end), |&at| (at != cell).then(|| before[&at])).collect_vec();
        let anchor = *self.parts[own].iter().find(|&&at| values[at] != 0)?;
        let kept = self.flood(anchor, |next| parts[next] == own && !way.contains(&next));
        let (kept, moved): (Vec<_>, Vec<_>) = self.parts[own]
            .iter()
            .partition(|&at| kept.contains_key(at));
        moved.iter().all(|&at: &usize| values[at] == 0).then(|| {
            self.parts[own] = kept;
            self.parts[other].extend(moved);
        })
    }

    fn is_beside_larger(&self, cell: usize) -> bool {
        let size = |cell: usize| self.parts.iter().find(|part| part.contains(&cell));
        let own = size(cell);
        self.beside(cell)
            .map(size)
            .any(|other| other != own && other.map(Vec::len) >= own.map(Vec::len))
    }
}

impl Dealing<'_, '_> {
    pub fn shifted(&mut self, draft: &Draft) -> Result<Option<Draft>> {
        let mut pair = [&draft.values, &draft.other];
        self.dealer.shuffle(&mut pair);
        let ([kept, other], mut layout) = (pair, draft.layout.clone());
        let is_empty = |&own: &usize| own < layout.random.len() && kept[own] == 0;
        let mut cells = draft.open.iter().copied().filter(is_empty).collect_vec();
        self.dealer.shuffle(&mut cells);
        cells.sort_by_cached_key(|&own| (other[own] == 0, !layout.is_beside_larger(own)));
        let shifts = cells
            .into_iter()
            .filter_map(|cell| layout.shift(cell, kept));
        self.drafts += 1;
        if shifts
            .take(1 + draft.open.len() / OPEN_CELLS_PER_SHIFT)
            .count()
            == 0
        {
            return Ok(None);
        }
        let blank = self.blank(&layout)?;
        self.surveyed(layout, blank, kept.clone(), usize::MAX)
    }
}
