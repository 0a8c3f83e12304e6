//! A board on its way to having one solution.

use itertools::Itertools;

use super::layout::Layout;
use super::recipe::{Filler, Recipe};
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Predicate, Reply};
use crate::puzzles::kinds::Board;
use crate::puzzles::kinds::fields::{cell, side_length};
use crate::puzzles::kinds::file::{Form, PartShape};
use crate::puzzles::kinds::rules::Givens;
use crate::puzzles::language::evaluate::Evaluator;
use crate::puzzles::language::fields::Nested;

/// The conflicts that one question about wishes may take, and all those about other solutions.
const WISH_BUDGET: u64 = 200;
const BUDGET: u64 = 5_000;

pub(super) struct Dealing<'d, 'a> {
    /// The size and the rules.
    pub usual: &'d Board,
    pub recipe: &'d Recipe,
    pub dealer: &'d mut Dealer<'a, Board>,
    pub drafts: usize,
}

pub(super) struct Draft {
    pub layout: Layout,
    pub board: Board,
    /// One solution, and another if there is any.
    pub values: Vec<i64>,
    pub other: Vec<i64>,
    /// The variables in which solutions differ.
    pub open: Vec<usize>,
}

impl Dealing<'_, '_> {
    /// The data of `board` and then that of a deal. `values` are a solution, if there is one yet.
    pub fn data(&self, board: &Board, layout: &Layout, values: &[i64]) -> Vec<Nested> {
        let cells = layout.random.len();
        let (mut part, mut rank, mut area) = (vec![0; cells], vec![0; cells], vec![0; cells]);
        for (number, own) in (0..).zip(&layout.parts) {
            (0..)
                .zip(own)
                .for_each(|(at, &cell)| (part[cell], rank[cell]) = (number, at));
        }
        for (cell, own) in part.iter_mut().enumerate().filter(|_| self.has_loop()) {
            let [row, col] = layout.place(cell);
            let is_met = |pair| layout.has_line(pair);
            *own = i64::from(
                is_met([[row, col], [row, col + 1]])
                    || is_met([[row, col], [row + 1, col]])
                    || row > 0 && is_met([[row - 1, col], [row, col]]),
            );
        }
        for start in (0..cells).filter(|_| board.kind.values.is_some() && !values.is_empty()) {
            let (mut group, mut done) = (Vec::from_iter((area[start] == 0).then_some(start)), 0);
            while let Some(&cell) = group.get(done) {
                area[cell] = 1;
                group.extend(layout.beside(cell).filter(|&own| {
                    values[own] == values[start] && std::mem::replace(&mut area[own], 1) == 0
                }));
                done += 1;
            }
            group.iter().for_each(|&own| area[own] = group.len() as i64);
        }
        let grid = |numbers: &[i64]| {
            numbers
                .chunks(board.size[1])
                .map(|row| row.iter().copied().collect::<Nested>())
                .collect()
        };
        let parts = layout
            .parts
            .iter()
            .map(|own| {
                own.iter()
                    .map(|&own| cell(layout.place(own)))
                    .collect::<Nested>()
            })
            .collect();
        board
            .data
            .iter()
            .cloned()
            .chain([
                grid(&layout.random),
                parts,
                grid(&part),
                grid(&rank),
                grid(&area),
            ])
            .collect()
    }

    fn has_loop(&self) -> bool {
        self.usual
            .kind
            .file
            .deal
            .iter()
            .flat_map(|deal| &deal.parts)
            .any(|parts| parts.shape == PartShape::Loop)
    }

    /// `board` with what `fillers` give, each of which sees the board as it was.
    pub fn filled(
        &self,
        board: &Board,
        fillers: &[Filler],
        layout: &Layout,
        values: &[i64],
    ) -> Result<Board> {
        let variables = if values.is_empty() {
            Vec::new()
        } else {
            board.variables(board.unrolled()?, values)
        };
        let (data, mut filled) = (self.data(board, layout, values), board.data.clone());
        let (cells, lines) = (
            board.places().map(|own| [cell(own)]).collect_vec(),
            (0..board.size[0].max(board.size[1]) as i64)
                .map(|own| [own.into()])
                .collect_vec(),
        );
        let mut evaluator = Evaluator::new(&data, &variables, []);
        for Filler {
            datum,
            name,
            form,
            value,
        } in fillers
        {
            let mut at =
                |locals| board.worked(&value.field, evaluator.at(locals).value(&value.expr));
            filled[*datum] = match form {
                Form::Grid | Form::Regions => cells
                    .chunks(board.size[1])
                    .map(|row| {
                        row.iter()
                            .map(|own| at(&own[..]))
                            .collect::<Result<Nested>>()
                    })
                    .collect(),
                Form::Outside | Form::Runs => lines[..side_length(name, board.size)]
                    .iter()
                    .map(|own| at(&own[..]))
                    .collect(),
                _ => at(&[]),
            }?;
            let are_numbers =
                |list: &Nested| list.entries().iter().all(|own| own.as_number().is_some());
            if *form == Form::Outside && !are_numbers(&filled[*datum])
                || matches!(form, Form::Grid | Form::Regions)
                    && !filled[*datum].entries().iter().all(are_numbers)
            {
                return Err(board.kind.locate(
                    Error::input("this must give a number or a mark, and not a list")
                        .in_field(&value.field),
                ));
            }
        }
        Ok(Board::new(board.kind.clone(), board.size, filled))
    }

    pub fn blank(&self, layout: &Layout) -> Result<Board> {
        self.filled(self.usual, &self.recipe.blank, layout, &[])
    }

    /// What the layout asks of each variable, in a random order.
    fn wishes(&self, blank: &Board, layout: &Layout, data: &[Nested]) -> Result<Vec<Predicate>> {
        let (unrolled, cells) = (
            blank.unrolled()?,
            blank.places().map(|own| [cell(own)]).collect_vec(),
        );
        let (mut evaluator, mut wishes) = (Evaluator::new(data, [], []), Vec::new());
        for (own, values) in unrolled
            .values
            .iter()
            .enumerate()
            .filter(|own| own.1.fixed().is_none())
        {
            let pair = unrolled.pairs.get_index(own.wrapping_sub(unrolled.cells));
            let chance = pair.map_or_else(
                || layout.random[own],
                |pair| {
                    pair.iter()
                        .map(|end| layout.random[(end[0] * blank.size[1] + end[1]) % cells.len()])
                        .sum::<i64>()
                        / 2
                },
            );
            let value = match (pair, &self.recipe.wish) {
                (Some(&pair), _) if self.has_loop() => layout.has_line(pair).into(),
                (None, Some(wish)) => {
                    blank.worked(&wish.field, evaluator.at(&cells[own]).number(&wish.expr))?
                }
                _ => {
                    values.ends[0]
                        + (chance >> 8)
                            % values.ends[1]
                                .saturating_sub(values.ends[0])
                                .saturating_add(1)
                }
            };
            wishes.push(((chance >> 4) % 9973, Predicate::equal(own as u32, value)));
        }
        Ok(wishes.into_iter().sorted().map(|own| own.1).collect())
    }

    /// A solution of `blank` that keeps many wishes, the earlier first. Those of `kept` come before the layout's.
    fn answer(
        &self,
        blank: &Board,
        layout: &Layout,
        kept: Vec<Predicate>,
    ) -> Result<Option<Vec<i64>>> {
        let data = self.data(blank, layout, &[]);
        let encoding = blank.model(
            Givens::Fixed,
            self.recipe.holds.as_ref().map(|own| (own, &data[..])),
            self.dealer.control(),
            drop,
        )?;
        let (mut solver, variables) = (
            self.dealer.incremental(&encoding)?,
            blank.unrolled()?.values.len(),
        );
        let mut wishes = kept
            .into_iter()
            .chain(self.wishes(blank, layout, &data)?)
            .unique_by(|own| own.variable)
            .collect_vec();
        loop {
            match solver.solve(
                &wishes,
                &mut if wishes.is_empty() {
                    BUDGET
                } else {
                    WISH_BUDGET
                },
            )? {
                Reply::Solved(values) => return Ok(Some(values[..variables].into())),
                Reply::Refuted(core)
                    if let Some(last) = wishes.iter().rposition(|own| core.contains(own)) =>
                {
                    _ = wishes.remove(last)
                }
                Reply::Paused if !wishes.is_empty() => wishes.truncate(wishes.len() * 2 / 3),
                _ => return Ok(None),
            }
        }
    }

    /// `None` if `values` are no solution of the board, or solutions differ in more than `most` variables.
    pub fn surveyed(
        &self,
        layout: Layout,
        board: Board,
        values: Vec<i64>,
        most: usize,
    ) -> Result<Option<Draft>> {
        if board.check_needs().is_err()
            || board.unrolled()?.values.len() != values.len()
            || board.judge(&values).is_err()
        {
            return Ok(None);
        }
        let encoding = board.model(Givens::Fixed, None, self.dealer.control(), drop)?;
        let (mut solver, mut budget) = (
            self.dealer.incremental(&encoding)?,
            BUDGET + 10 * values.len() as u64,
        );
        let (mut settled, mut open, mut other) =
            ((0..values.len()).collect_vec(), Vec::new(), Vec::new());
        while open.len() <= most {
            solver.add(
                &settled
                    .iter()
                    .map(|&own| !Predicate::equal(own as u32, values[own]))
                    .collect_vec(),
            )?;
            match solver.solve(&[], &mut budget)? {
                Reply::Solved(found) => other = found,
                Reply::Refuted(_) => {
                    drop(solver);
                    return Ok(Some(Draft {
                        layout,
                        board,
                        values,
                        other,
                        open,
                    }));
                }
                Reply::Paused => break,
            }
            open.extend(settled.extract_if(.., |&mut own| other[own] != values[own]));
        }
        Ok(None)
    }

    /// `kept` gives the values that the answer should keep, for the blank board.
    fn draft(
        &mut self,
        layout: Layout,
        kept: &dyn Fn(&Board) -> Vec<Predicate>,
        most: usize,
    ) -> Result<Option<Draft>> {
        self.dealer.control().check()?;
        let blank = self.blank(&layout)?;
        self.drafts += 1;
        // A need that the usual board fails too is one of size.
        if let Err(error) = blank.check_needs() {
            return if self.usual.check_needs().is_err() {
                Err(error)
            } else {
                Ok(None)
            };
        }
        let Some(values) = self.answer(&blank, &layout, kept(&blank))? else {
            return Ok(None);
        };
        let board = self.filled(&blank, &self.recipe.clues, &layout, &values)?;
        self.surveyed(layout, board, values, most)
    }

    pub fn first_draft(&mut self, layout: Layout) -> Result<Option<Draft>> {
        self.draft(layout, &|_| Vec::new(), usize::MAX)
    }

    /// A draft that differs near an open variable, if it has no more of those.
    pub fn stirred(&mut self, draft: &Draft) -> Result<Option<Draft>> {
        let (unrolled, mut layout, board) =
            (draft.board.unrolled()?, draft.layout.clone(), &draft.board);
        let cell_of = |own: usize| {
            unrolled
                .pairs
                .get_index(own.wrapping_sub(unrolled.cells))
                .map_or(own, |[[row, col], _]| {
                    row.min(&(board.size[0] - 1)) * board.size[1] + col.min(&(board.size[1] - 1))
                })
        };
        if self.recipe.clues.is_empty()
            && self
                .recipe
                .blank
                .iter()
                .all(|own| own.form == Form::Regions)
        {
            return self.shifted(draft);
        }
        let mut stirred = Vec::new();
        for _ in 0..1 + self.dealer.below(1 + draft.open.len() / 40) {
            let cell = cell_of(draft.open[self.dealer.below(draft.open.len())]);
            stirred.extend(layout.stir(cell, self.dealer));
        }
        let (is_kept, has_loop) = (
            |own: usize| !stirred.contains(&cell_of(own)),
            self.has_loop(),
        );
        let kept = |blank: &Board| {
            let same = |own: usize| match unrolled.pairs.get_index(own.wrapping_sub(unrolled.cells))
            {
                Some(pair) => {
                    Some(unrolled.cells + blank.unrolled().ok()?.pairs.get_index_of(pair)?)
                }
                None => Some(own),
            };
            let kept = (0..draft.values.len()).filter(|&own| !has_loop && is_kept(own));
            kept.filter_map(|own| Some(Predicate::equal(same(own)? as u32, draft.values[own])))
                .collect()
        };
        self.draft(layout, &kept, draft.open.len())
    }

    pub fn with_spare_clues(&self, draft: Draft) -> Result<Option<Draft>> {
        if self.recipe.spare.is_empty() {
            return Ok(None);
        }
        let board = self.filled(
            &draft.board,
            &self.recipe.spare,
            &draft.layout,
            &draft.values,
        )?;
        self.surveyed(draft.layout, board, draft.values, 0)
    }
}
