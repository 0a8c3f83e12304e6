//! Knuth's Algorithm X on doubly linked lists (DLX), from the `dancing-links` crate.
//!
//! Source: Knuth's DLX1, and the crate. We leave its search as it is, and only work round its
//! limits.
//!
//! The crate cannot be cancelled, but it asks at every node which columns are optional. To stop it,
//! the answer becomes "all of them": it then returns a false solution, which is dropped. Building
//! its matrix takes time in proportion to options × items and cannot be stopped at all, so a model
//! that is large by that measure is refused.

mod tuning;

use std::cell::Cell;

use dancing_links::Solver;

use super::common::lex_first;
use super::wrong_kind;
use crate::backend::{Backend, Findings};
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::model::{ExactCover, Feature, Kind, Model, Objective, Query};
use crate::show::words::grouped;
use tuning::{BYTES_PER_ENTRY, MOST_OPTIONS_TIMES_ITEMS, NODES_PER_CHECK};

pub(crate) struct DancingLinks;

impl Backend for DancingLinks {
    fn name(&self) -> &str {
        "dancing-links"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::ExactCover]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[Feature::Listing, Feature::Counting, Feature::FirstInOrder]
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::ExactCover(cover) = model else {
            return Err(wrong_kind(model));
        };
        if cover.options.len().saturating_mul(cover.items) > MOST_OPTIONS_TIMES_ITEMS {
            return Err(Error::unsupported(format!(
                "dancing-links does not handle a model whose options × items are above {}",
                grouped(MOST_OPTIONS_TIMES_ITEMS)
            )));
        }
        let any = |cover: &ExactCover| any_solution(cover, control);
        Ok(match (query, model.objective()) {
            (Query::Best, Objective::FirstInOrder) => lex_first::solve(cover, findings, any),
            (Query::All, Objective::FirstInOrder) => lex_first::list(cover, findings, any),
            (Query::Best, _) => any(cover)?.map_or(Ok(()), |found| findings.solution(&found)),
            (Query::All, _) => each_solution(cover, control, |found| findings.solution(&found)),
            _ => each_solution(cover, control, |_| {
                findings.add(1);
                Ok(())
            }),
        }?)
    }
}

fn any_solution(cover: &ExactCover, control: &Control) -> Result<Option<Vec<u32>>, Stop> {
    let mut first = None;
    let ending = each_solution(cover, control, |found| {
        first = Some(found);
        Err(Stop::Enough)
    });
    match first {
        Some(_) => Ok(first),
        None => ending.map(|()| None),
    }
}

fn each_solution(
    cover: &ExactCover,
    control: &Control,
    mut visit: impl FnMut(Vec<u32>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    control.check()?;
    // The crate overlooks the empty cover.
    if cover.primary() == 0 {
        return visit(Vec::new());
    }
    control.reserve((cover.options.entries().len() + cover.items) * BYTES_PER_ENTRY)?;
    let matrix = Matrix::new(cover, control);
    for rows in Solver::new(&matrix) {
        matrix.stopped.get().map_or(Ok(()), Err)?;
        visit(rows.into_iter().copied().collect())?;
    }
    matrix.stopped.get().map_or(Ok(()), Err)
}

/// A cover as the crate sees it, with one more column after the items, which no row has.
struct Matrix<'a> {
    cover: &'a ExactCover,
    control: &'a Control,
    rows: Vec<u32>,
    columns: Vec<u32>,
    /// The crate asks about every row and column, so the columns of the last row are marked.
    marked_row: Cell<Option<u32>>,
    marks: Vec<Cell<u32>>,
    /// The columns below this must be covered.
    required: Cell<u32>,
    nodes: Cell<u64>,
    stopped: Cell<Option<Stop>>,
}

impl<'a> Matrix<'a> {
    fn new(cover: &'a ExactCover, control: &'a Control) -> Self {
        Matrix {
            cover,
            control,
            rows: (0..cover.options.len() as u32).collect(),
            columns: (0..=cover.items as u32).collect(),
            marked_row: Cell::new(None),
            marks: vec![Cell::new(u32::MAX); cover.items + 1],
            required: Cell::new(cover.primary() as u32),
            nodes: Cell::new(0),
            stopped: Cell::new(None),
        }
    }

    #[cold]
    fn mark(&self, row: u32) {
        self.marked_row.set(Some(row));
        for used in &self.cover.options[row as usize] {
            self.marks[used.item as usize].set(row);
        }
    }

    /// Called at the last column, when the crate has made its choice for this node. If the
    /// required columns vanished any earlier, it would find none to branch on, and panic.
    fn end_node(&self) {
        self.nodes.update(|nodes| nodes + 1);
        if !self.nodes.get().is_multiple_of(NODES_PER_CHECK) {
            return;
        }
        self.control.progress().add_ticks(NODES_PER_CHECK);
        if let Err(stop) = self.control.check() {
            self.stopped.set(Some(stop));
            self.required.set(0);
        }
    }
}

impl Drop for Matrix<'_> {
    fn drop(&mut self) {
        self.control.add_to_counter("nodes", self.nodes.get());
    }
}

impl dancing_links::ExactCover for Matrix<'_> {
    type Possibility = u32;
    type Constraint = u32;

    #[inline]
    fn satisfies(&self, &row: &u32, &column: &u32) -> bool {
        if self.marked_row.get() != Some(row) {
            self.mark(row);
        }
        self.marks[column as usize].get() == row
    }

    #[inline]
    fn is_optional(&self, &column: &u32) -> bool {
        if column < self.required.get() {
            return false;
        }
        if column as usize == self.cover.items {
            self.end_node();
        }
        true
    }

    fn possibilities(&self) -> &[u32] {
        &self.rows
    }

    fn constraints(&self) -> &[u32] {
        &self.columns
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::backend::Transcript;
    use crate::control::Options;
    use crate::error::ErrorKind;
    use crate::model::{Bounds, Use, small_covers};

    /// `items` items, each with `ways` options of its own.
    fn independent(items: u32, ways: usize) -> ExactCover {
        let options = (0..items).flat_map(|item| vec![[Use::plain(item)]; ways]);
        ExactCover {
            bounds: vec![Bounds::ONCE; items as usize],
            items: items as usize,
            options: options.collect(),
            ..ExactCover::default()
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(400))]

        #[test]
        fn answers_are_those_of_brute_force(cover in small_covers(true)) {
            let wanted = cover.answers_in_order();
            let run = |objective, query| {
                let model = Model::ExactCover(ExactCover { objective, ..cover.clone() });
                Transcript::complete(&DancingLinks, &model, query)
            };
            prop_assert_eq!(run(Objective::Any, Query::Count).count, (wanted.len() as u64).into());
            prop_assert_eq!(run(Objective::Any, Query::Best).answers.len(), wanted.len().min(1));
            let all = run(Objective::Any, Query::All).answers;
            let all = all.into_iter().update(|answer| answer.sort()).sorted();
            prop_assert!(all.eq(wanted.iter().cloned().sorted()));
            let first = run(Objective::FirstInOrder, Query::Best).answers.pop();
            prop_assert_eq!(first.as_ref(), wanted.first());
            prop_assert_eq!(run(Objective::FirstInOrder, Query::All).answers, wanted);
        }
    }

    #[test]
    fn an_interrupt_at_any_node_ends_the_search_with_no_false_solution() {
        for patience in 1..100 {
            let flag = Arc::new(AtomicBool::new(false));
            let control = Control::new(&Options::default().interrupt(flag.clone()));
            let mut seen = 0;
            let ending = each_solution(&independent(40, 2), &control, |found| {
                assert_eq!(found.len(), 40);
                seen += 1;
                flag.store(seen >= patience, Relaxed);
                Ok(())
            });
            assert_eq!(ending, Err(Stop::Interrupt));
        }
    }

    #[test]
    fn a_model_whose_set_up_would_outlast_a_limit_is_refused() {
        let model = Model::ExactCover(independent(20_000, 1));
        let control = Control::for_tests();
        let solve = |found: &mut Findings| DancingLinks.solve(&model, Query::Best, &control, found);
        let error = Transcript::of(&control, solve).ending.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}
