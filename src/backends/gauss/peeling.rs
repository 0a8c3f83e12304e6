//! Peeling, the sparse phase of structured Gaussian elimination: puts a system into triangular
//! form, but for a few variables that are set aside.
//!
//! An equation with one unknown left defines that unknown. When there is none, a variable is set
//! aside (*inactivated*), as if it were known. An equation that loses its last unknown to another
//! is a *check* on those set aside. On a grid this is light chasing, and sets aside about one line
//! of cells.
//!
//! Source: ApCoCoA's `Slinalg.SGEF`, which sets aside the heaviest columns and adds rows to each
//! other. We set aside a variable of the oldest equation with two unknowns, which keeps the front
//! compact, and record steps in place of changing rows, so nothing fills in.

use std::collections::VecDeque;
use std::ops::Range;

use crate::control::Control;
use crate::error::Stop;
use crate::model::{Gf2, Lists};

pub(super) const NONE: u32 = u32::MAX;

/// A run of steps, each of which is the sum of some earlier ones and a constant.
#[derive(Default)]
pub(super) struct Peeled {
    pub steps: Vec<Step>,
    pub sources: Lists,
    pub odd: Vec<bool>,
    /// Where each component ends. The first holds the variables that need none set aside. They
    /// are constants, so no step has them as sources, and they join no components.
    ends: Vec<u32>,
}

/// A variable set aside has no equation, and a check has no variable.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub variable: u32,
    pub equation: u32,
}

struct Peeler<'a> {
    system: &'a Gf2,
    uses: &'a Lists,
    unknowns: Vec<u32>,
    step_of: Vec<u32>,
    /// The steps below this are constants.
    constants: u32,
    /// Equations with one unknown, and with two. Taking the oldest keeps the front compact.
    singles: VecDeque<u32>,
    pairs: VecDeque<u32>,
    /// A scan for the component's unknowns: the next step, and what is left of the equations of
    /// the step before it and of the variables of one of those.
    scan: (usize, &'a [u32], &'a [u32]),
    peeled: Peeled,
}

impl Peeler<'_> {
    fn record(&mut self, variable: u32, equation: u32) {
        let peeled = &mut self.peeled;
        let mut odd = false;
        if equation != NONE {
            odd = self.system.odd[equation as usize];
            for &member in &self.system.equations[equation as usize] {
                match self.step_of[member as usize] {
                    NONE => {}
                    step if step < self.constants => odd ^= peeled.odd[step as usize],
                    step => peeled.sources.add(step),
                }
            }
        }
        peeled.sources.close();
        peeled.odd.push(odd);
        peeled.steps.push(Step { variable, equation });
    }

    fn settle(&mut self, variable: u32, definition: u32) {
        self.record(variable, definition);
        self.step_of[variable as usize] = self.peeled.steps.len() as u32 - 1;
        for &equation in &self.uses[variable as usize] {
            self.unknowns[equation as usize] -= 1;
            match self.unknowns[equation as usize] {
                2 => self.pairs.push_back(equation),
                1 => self.singles.push_back(equation),
                0 if equation != definition => self.record(NONE, equation),
                _ => {}
            }
        }
    }

    fn unknown_of(&self, equation: u32) -> Option<u32> {
        let mut members = self.system.equations[equation as usize].iter().copied();
        members.find(|&member| self.step_of[member as usize] == NONE)
    }

    /// The next variable that an equation defines, with that equation.
    fn defined(&mut self) -> Option<(u32, u32)> {
        loop {
            let equation = self.singles.pop_front()?;
            if let Some(variable) = self.unknown_of(equation) {
                return Some((variable, equation));
            }
        }
    }

    /// An unknown of the current component, if possible one that lets another be defined.
    fn next_to_set_aside(&mut self) -> Option<u32> {
        while let Some(equation) = self.pairs.pop_front() {
            if self.unknowns[equation as usize] == 2 {
                return self.unknown_of(equation);
            }
        }
        let (step, equations, members) = &mut self.scan;
        loop {
            if let Some(&member) = members.split_off_first() {
                if self.step_of[member as usize] == NONE {
                    return Some(member);
                }
            } else if let Some(&equation) = equations.split_off_first() {
                if self.unknowns[equation as usize] > 0 {
                    *members = &self.system.equations[equation as usize];
                }
            } else {
                let variable = self.peeled.steps.get(*step)?.variable;
                *step += 1;
                if variable != NONE {
                    *equations = &self.uses[variable as usize];
                }
            }
        }
    }
}

impl Peeled {
    pub fn new(system: &Gf2, control: &Control) -> Result<Self, Stop> {
        let (equations, variables) = (&system.equations, system.variables);
        let (entries, size) = (equations.entries().len(), variables.max(equations.len()));
        control.reserve(8 * entries + 25 * size)?;
        let uses =
            equations.transposed_within(variables, |&variable| variable as usize, control)?;
        let mut peeler = Peeler {
            system,
            uses: &uses,
            unknowns: equations.iter().map(|list| list.len() as u32).collect(),
            step_of: vec![NONE; variables],
            constants: NONE,
            singles: VecDeque::new(),
            pairs: VecDeque::new(),
            scan: (0, &[], &[]),
            peeled: Peeled::default(),
        };
        peeler.peeled.sources = Lists::with_capacity(size + size / 8, entries);
        peeler.peeled.steps.reserve(size + size / 8);
        for (equation, members) in (0..).zip(equations.iter()) {
            match members.len() {
                0 => peeler.record(NONE, equation),
                1 => peeler.singles.push_back(equation),
                _ => {}
            }
        }
        let (mut ticker, mut untouched) = (control.ticker(), 0..variables as u32);
        for _ in 0..variables {
            ticker.tick()?;
            if let Some((variable, equation)) = peeler.defined() {
                peeler.settle(variable, equation);
                continue;
            }
            let steps = peeler.peeled.steps.len();
            if peeler.constants == NONE {
                (peeler.constants, peeler.scan.0) = (steps as u32, steps);
                peeler.pairs.clear();
            }
            let variable = peeler.next_to_set_aside().or_else(|| {
                peeler.peeled.ends.push(steps as u32);
                untouched.find(|&variable| peeler.step_of[variable as usize] == NONE)
            });
            peeler.settle(variable.expect("a variable is left"), NONE);
        }
        let mut peeled = peeler.peeled;
        peeled.ends.push(peeled.steps.len() as u32);
        Ok(peeled)
    }

    /// The steps of each part of the system that shares no unknown with another.
    pub fn components(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].iter().chain(&self.ends);
        starts
            .zip(&self.ends)
            .map(|(&from, &to)| from as usize..to as usize)
    }

    /// Adds the equations that define the constants in the sum of `equations`, so that the sum
    /// has no variable left. Any other variable must already cancel.
    pub fn with_constants(&self, system: &Gf2, mut equations: Vec<usize>) -> Vec<usize> {
        let mut is_left = vec![false; system.variables];
        let add = |is_left: &mut [bool], equation: usize| {
            for &member in &system.equations[equation] {
                is_left[member as usize] ^= true;
            }
        };
        equations.iter().for_each(|&at| add(&mut is_left, at));
        for step in self.steps[..self.ends[0] as usize].iter().rev() {
            if step.variable != NONE && is_left[step.variable as usize] {
                add(&mut is_left, step.equation as usize);
                equations.push(step.equation as usize);
            }
        }
        equations.sort_unstable();
        equations
    }
}
