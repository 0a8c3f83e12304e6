//! The global constraints, and what their arguments must be.

use itertools::{Itertools, izip};

use super::Unroller;
use super::value::List;
use crate::encode::Int;
use crate::error::Result;
use crate::puzzles::language::syntax::{Expr, Global, mistake};
use crate::show::words::grouped;

const LATER_ARGUMENT: &str = "this argument";

impl<'m> Unroller<'m> {
    /// The numbers in a list and in all the lists inside it.
    pub(super) fn flattened(&mut self, expr: &Expr) -> Result<Vec<Int<'m>>> {
        let (mut open, mut ints) = (vec![(self.list_of(expr)?, 0)], Vec::new());
        while let Some((list, done)) = open.last_mut() {
            *done += 1;
            match list.get(*done - 1) {
                None => drop(open.pop()),
                Some(inner) if inner.is_list() => open.push((self.list(inner, expr.at)?, 0)),
                Some(number) => ints.push(self.int(&number, expr.at)?),
            }
            self.count(1)?;
        }
        Ok(ints)
    }

    fn numbers(&mut self, expr: &Expr) -> Result<Vec<i64>> {
        let list = self.value(expr)?;
        self.constants(list, expr.at, LATER_ARGUMENT)
    }

    fn amounts(&mut self, expr: &Expr) -> Result<Vec<u32>> {
        let unfit = |own| {
            mistake(
                expr.at,
                format!(
                    "an amount must be from 0 to {}, and one is {own}",
                    grouped(u32::MAX)
                ),
            )
        };
        self.numbers(expr)?
            .into_iter()
            .map(|own| own.try_into().map_err(|_| unfit(own)))
            .collect()
    }

    /// Lists of `width` constants each. `form` says what one holds.
    pub(super) fn rows(&mut self, expr: &Expr, width: usize, form: &str) -> Result<Vec<Vec<i64>>> {
        let rows: List<'m> = self.list_of(expr)?;
        self.count(rows.len())?;
        let rows = rows.iter().enumerate().map(|(index, row)| {
            let row = (row.is_list()).then(|| self.constants(row, expr.at, LATER_ARGUMENT));
            let unfit = || mistake(expr.at, format!("entry {index} of this list is not {form}"));
            (row.transpose()?.filter(|row| row.len() == width)).ok_or_else(unfit)
        });
        rows.collect()
    }

    /// A list of numbers, which may vary.
    fn plain(&mut self, expr: &Expr) -> Result<Vec<Int<'m>>> {
        let list = self.list_of(expr)?;
        self.count(list.len())?;
        self.ints(&list, expr.at)
    }

    /// One for each of `count` others. Unless it `is_signed`, it is a size.
    fn each_one(
        &mut self,
        expr: &Expr,
        count: usize,
        what: &str,
        is_signed: bool,
    ) -> Result<Vec<Int<'m>>> {
        let own = self.plain(expr)?;
        let cause = match own
            .iter()
            .map(|own| *own.bounds().end())
            .find(|&most| most < 0 && !is_signed)
        {
            _ if own.len() != count => {
                format!(
                    "each of the {} entries needs a {what}, but the list has {}",
                    grouped(count),
                    grouped(own.len())
                )
            }
            Some(size) => format!("a {what} must be at least 0, and one is {size}"),
            None => return Ok(own),
        };
        Err(mistake(expr.at, cause))
    }

    fn regular(&mut self, word: Vec<Int<'m>>, arguments: &[Expr]) -> Result<()> {
        let moves = self.rows(&arguments[1], 3, "`[state, value, next]`")?;
        let moves = moves.iter().map(|step| (step[0], step[1], step[2]));
        let mut pairs = moves.clone().sorted_unstable().dedup().tuple_windows();
        if let Some(((state, value, _), _)) = pairs.find(|(a, b)| (a.0, a.1) == (b.0, b.1)) {
            let cause = format!("the state {state} has two moves for the value {value}");
            return Err(mistake(arguments[1].at, cause));
        }
        let start = self.constant_of(&arguments[2], LATER_ARGUMENT)?;
        (self.model).regular(word, moves, start, self.numbers(&arguments[3])?)
    }

    fn cumulative(&mut self, starts: Vec<Int<'m>>, arguments: &[Expr]) -> Result<()> {
        let durations = self.each_one(&arguments[1], starts.len(), "duration", false)?;
        let demands = self.each_one(&arguments[2], starts.len(), "demand", false)?;
        let capacity = self.value(&arguments[3])?;
        match self.int(&capacity, arguments[3].at)? {
            own if *own.bounds().end() < 0 => {
                Err(mistake(arguments[3].at, "the capacity is negative"))
            }
            capacity => self
                .model
                .cumulative(izip!(starts, durations, demands), capacity),
        }
    }

    pub(super) fn global(&mut self, global: Global, arguments: &[Expr]) -> Result<()> {
        let (first, model) = (&arguments[0], self.model);
        let xs = if global.flattens() {
            self.flattened(first)
        } else {
            self.plain(first)
        }?;
        let count = xs.len();
        let posted = match global {
            Global::AllDifferent => model.all_different(xs),
            Global::Circuit => model.circuit(xs),
            Global::Subcircuit => model.subcircuit(xs),
            Global::Routes => {
                self.each_one(&arguments[1], count, "demand", false)?;
                let (demands, capacities) =
                    (self.amounts(&arguments[1])?, self.amounts(&arguments[2])?);
                if !(1..=count).contains(&capacities.len()) {
                    return Err(mistake(
                        arguments[2].at,
                        "there must be at least one capacity, and an entry of `xs` for the depot of each",
                    ));
                }
                model.routes(izip!(xs, demands), &capacities)
            }
            Global::Inverse => {
                model.inverse(xs, self.each_one(&arguments[1], count, "partner", true)?)
            }
            Global::Precede => model.value_precede(xs, self.numbers(&arguments[1])?),
            Global::Table => {
                let form = format!("a row of {} numbers", grouped(count));
                model.table(&xs, self.rows(&arguments[1], count, &form)?)
            }
            Global::NoOverlap => model.no_overlap(izip!(
                xs,
                self.each_one(&arguments[1], count, "duration", false)?
            )),
            Global::NoOverlap2d => {
                let ys = self.each_one(&arguments[1], count, "`y`", true)?;
                let widths = self.each_one(&arguments[2], count, "width", false)?;
                let heights = self.each_one(&arguments[3], count, "height", false)?;
                model.no_overlap_2d(izip!(xs, ys, widths, heights).map(Into::into))
            }
            Global::Cardinality => {
                let values = self.numbers(&arguments[1])?;
                let counts = self.each_one(&arguments[2], values.len(), "count", true)?;
                model.global_cardinality(xs, izip!(values, counts))
            }
            Global::BinPacking => {
                self.each_one(&arguments[1], count, "weight", true)?;
                model.bin_packing(
                    izip!(xs, self.numbers(&arguments[1])?),
                    self.plain(&arguments[2])?,
                )
            }
            Global::Regular => self.regular(xs, arguments),
            Global::Cumulative => self.cumulative(xs, arguments),
            _ => self.on_graph(global, xs, arguments),
        };
        self.checked(first.at).and(posted)
    }
}
