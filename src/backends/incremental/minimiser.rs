//! What is known of the least cost, while a solver is asked for ever cheaper solutions.

use crate::backend::{Findings, Incremental, Lesson, Reply};
use crate::control::Control;
use crate::error::{Result, Stop};

/// A solver that knows its model's objective.
pub(crate) trait Minimising: Incremental {
    /// The model's answer for the values of a solution, and its cost.
    fn answer(&self, values: &[i64]) -> (Vec<u32>, i128);

    /// No solution that it has not been told to skip costs less.
    fn least_cost(&self) -> i128;

    /// Looks for a solution that costs at most `most`, or for any.
    fn solve_below(&mut self, most: Option<i128>, budget: &mut u64) -> Result<Reply>;

    /// It may skip every solution that costs `cost` or more. One that does is the last that it has
    /// found, unless another backend's `answer` is given.
    fn improve_on(&mut self, cost: i128, answer: Option<Vec<u32>>) -> Result<()>;

    /// Takes in what other searches have passed on, and returns what it has for them. All of that
    /// holds for the solutions that it has not been told to skip.
    fn confer(&mut self, _heard: Vec<Lesson>) -> Result<Option<Lesson>> {
        Ok(None)
    }

    /// Whether it keeps to a budget.
    fn can_pause(&self) -> bool {
        true
    }
}

pub(crate) struct Minimiser<'m, 'f, S: ?Sized> {
    pub solver: &'m mut S,
    findings: &'m mut Findings<'f>,
    control: &'m Control,
    /// The cost of the best solution, which may be another backend's.
    pub best: Option<i128>,
    /// No solution that is better than that costs less.
    pub bound: i128,
}

impl<'m, 'f, S: Minimising + ?Sized> Minimiser<'m, 'f, S> {
    pub fn new(solver: &'m mut S, control: &'m Control, findings: &'m mut Findings<'f>) -> Self {
        findings.lower_bound(solver.least_cost());
        Minimiser {
            bound: solver.least_cost(),
            best: None,
            solver,
            findings,
            control,
        }
    }

    /// How many costs are left that a better solution could have, if there is a solution.
    pub fn gap(&self) -> Option<i128> {
        Some(self.best? - self.bound)
    }

    fn is_better(&self, cost: i128) -> bool {
        self.best.is_none_or(|best| cost < best)
    }

    /// Whether a better solution may still exist.
    pub fn is_open(&mut self) -> Result<bool> {
        // A lesson may rest on a solution, so the cost to beat is read after it.
        let heard = self.findings.lessons();
        if let Some(cost) = self
            .control
            .cost_to_beat()
            .filter(|&cost| self.is_better(cost))
        {
            self.best = Some(cost);
            self.solver
                .improve_on(cost, self.findings.answer_to_beat())?;
        }
        if let Some(lesson) = self.solver.confer(heard)? {
            self.findings.pass_on(lesson);
        }
        let is_open = self.bound < self.best.unwrap_or(i128::MAX);
        let sufficient = self
            .control
            .sufficient_bound()
            .filter(|_| self.best.is_some());
        match is_open && sufficient.is_some_and(|enough| self.bound >= enough.into()) {
            true => Err(Stop::GaveUp.into()),
            false => Ok(is_open),
        }
    }

    /// Reports the solution of a reply, if it has one that is the best so far.
    pub fn note(&mut self, reply: Reply) -> Result<Reply> {
        if let Reply::Solved(values) = &reply
            && let (answer, cost) = self.solver.answer(values)
            && self.is_better(cost)
        {
            self.best = Some(cost);
            self.findings.solution(&answer)?;
            self.solver.improve_on(cost, None)?;
        }
        Ok(reply)
    }

    /// Asks for a solution that costs at most `most`, or for any.
    pub fn ask_below(&mut self, most: Option<i128>, budget: &mut u64) -> Result<Reply> {
        let reply = self.solver.solve_below(most, budget)?;
        self.raise_bound(match (&reply, most) {
            (Reply::Refuted(_), Some(most)) => self.solver.least_cost().max(most + 1),
            (Reply::Refuted(_), None) => i128::MAX,
            _ => self.solver.least_cost(),
        });
        self.note(reply)
    }

    pub fn raise_bound(&mut self, bound: i128) {
        let bound = bound.min(self.best.unwrap_or(i128::MAX));
        if self.bound < bound && bound < i128::MAX {
            self.findings.lower_bound(bound);
        }
        self.bound = self.bound.max(bound);
    }
}
