//! The dense core of a component: its checks, solved for the variables that were set aside.

use std::ops::Range;

use super::Context;
use super::component::Component;
use super::matrix::{Matrix, has, ones};
use super::peeling::NONE;
use crate::error::Stop;

pub(super) struct Core<'a> {
    component: Component<'a>,
    context: Context<'a>,
    /// In reduced echelon form.
    rows: Matrix,
    /// The check that each row began as.
    checks: Vec<usize>,
    pivots: Vec<usize>,
    /// The other columns.
    free: Vec<usize>,
}

impl<'a> Core<'a> {
    pub fn new(component: Component<'a>, context: Context<'a>) -> Result<Self, Stop> {
        let mut checks = component.checks.clone();
        let mut rows = component.rows(&checks, 0, context.control)?;
        let pivots = rows.eliminate(component.aside, &mut checks, context)?;
        let control = context.control;
        control.add_to_counter("set_aside", component.aside as u64);
        control.add_to_counter("free_variables", (component.aside - pivots.len()) as u64);
        let is_free = |column: &usize| pivots.binary_search(column).is_err();
        Ok(Core {
            free: (0..component.aside).filter(is_free).collect(),
            component,
            context,
            rows,
            checks,
            pivots,
        })
    }

    /// The dimensions of the null space.
    pub fn dimensions(&self) -> usize {
        self.free.len()
    }

    /// The columns that are not free, each with the step of a check. Those checks are independent.
    pub fn pivots(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pivots.iter().copied().zip(self.checks.iter().copied())
    }

    pub fn variables(&self) -> usize {
        self.component.variables()
    }

    /// Equations that add up to 0 = 1, but for those that define constants.
    pub fn contradiction(&self) -> Result<Option<Vec<usize>>, Stop> {
        let (component, control) = (&self.component, self.context.control);
        let (rank, constant) = (self.pivots.len(), component.aside);
        let mut zero_rows = rank..self.rows.height();
        let Some(false_row) = zero_rows.find(|&row| has(self.rows.row(row), constant)) else {
            return Ok(None);
        };
        // Eliminating once more, with a column for each check, shows which ones that row sums.
        let mut checks = [&self.checks[..rank], &[self.checks[false_row]]].concat();
        checks.sort_unstable();
        let mut rows = component.rows(&checks, checks.len(), control)?;
        (0..checks.len()).for_each(|row| rows.flip(row, constant + 1 + row));
        rows.eliminate(constant, &mut checks.clone(), self.context)?;
        let summed = ones(rows.row(rank)).filter(|&column| column > constant);
        let summed = summed.map(|column| checks[column - constant - 1]);
        component.equations_behind(summed, control).map(Some)
    }

    /// Gives `visit` each variable, with its value where all the free ones are 0.
    pub fn one_solution(&self, mut visit: impl FnMut(usize, bool)) -> Result<(), Stop> {
        let constant = [self.component.aside];
        self.evaluate(&constant, 1, |variable, bits| visit(variable, bits == 1))
    }

    /// Gives `visit` each variable, with a bit for each of these free ones, at most 64, that says
    /// whether it flips the variable. The order is always the same.
    pub fn flips(&self, free: Range<usize>, visit: impl FnMut(usize, u64)) -> Result<(), Stop> {
        self.evaluate(&self.free[free], 0, visit)
    }

    /// Bit `i` stands for the assignment in which only `columns[i]` is 1.
    fn evaluate(
        &self,
        columns: &[usize],
        one: u64,
        mut visit: impl FnMut(usize, u64),
    ) -> Result<(), Stop> {
        let mut seeds = vec![0; self.component.aside + 1];
        for (bit, &column) in columns.iter().enumerate() {
            seeds[column] = 1 << bit;
            for (row, &pivot) in self.pivots.iter().enumerate() {
                seeds[pivot] |= u64::from(has(self.rows.row(row), column)) << bit;
            }
        }
        let (seed, control) = (|column: usize| [seeds[column]], self.context.control);
        self.component
            .forwards(seed, [one], control, |_, step, [bits]| {
                if step.variable != NONE {
                    visit(step.variable as usize, bits);
                }
            })
    }
}
