//! The global constraints, and what their arguments must be.

use itertools::Itertools;

use super::Unroller;
use super::value::List;
use crate::encode::Int;
use crate::error::Result;
use crate::puzzles::language::syntax::{Expr, Global, mistake};
use crate::show::words::grouped;

const LATER_ARGUMENT: &str = "an argument after the first";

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

    /// A number of at least `least` for each of `tasks` tasks.
    fn sizes(&mut self, expr: &Expr, tasks: usize, least: i64, what: &str) -> Result<Vec<i64>> {
        let sizes = self.numbers(expr)?;
        let cause = match sizes.iter().find(|&&size| size < least) {
            _ if sizes.len() != tasks => {
                let (given, tasks) = (grouped(sizes.len()), grouped(tasks));
                format!("each of the {tasks} starts needs a {what}, but the list has {given}")
            }
            Some(size) => format!("a {what} must be at least {least}, and one is {size}"),
            None => return Ok(sizes),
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
        let durations = self.sizes(&arguments[1], starts.len(), 0, "duration")?;
        let demands = self.sizes(&arguments[2], starts.len(), 0, "demand")?;
        match self.constant_of(&arguments[3], LATER_ARGUMENT)? {
            ..0 => Err(mistake(arguments[3].at, "the capacity is negative")),
            capacity => {
                (self.model).cumulative(itertools::izip!(starts, durations, demands), capacity)
            }
        }
    }

    pub(super) fn global(&mut self, global: Global, arguments: &[Expr]) -> Result<()> {
        let (first, model) = (&arguments[0], self.model);
        let xs = match global {
            Global::Table
            | Global::Circuit
            | Global::NoOverlap
            | Global::Cumulative
            | Global::Regular => {
                let list = self.list_of(first)?;
                self.count(list.len())?;
                self.ints(&list, first.at)?
            }
            _ => self.flattened(first)?,
        };
        let posted = match global {
            Global::AllDifferent => model.all_different(xs),
            Global::Circuit => model.circuit(xs),
            Global::Table => {
                let form = format!("a row of {} numbers", grouped(xs.len()));
                model.table(&xs, self.rows(&arguments[1], xs.len(), &form)?)
            }
            Global::NoOverlap => {
                let durations = self.sizes(&arguments[1], xs.len(), 1, "duration")?;
                model.no_overlap(xs.into_iter().zip(durations))
            }
            Global::Regular => self.regular(xs, arguments),
            Global::Cumulative => self.cumulative(xs, arguments),
            _ => self.on_graph(global, xs, arguments),
        };
        self.checked(first.at).and(posted)
    }
}
