//! The encoder: declares the variables, and adds an operator for each turn of each move.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::ground::{Grounder, Value};
use super::program::{Assignment, Program, Rule};
use super::{Moves, Plan, Step};
use crate::control::Control;
use crate::encode::{Encoding, Operators, Term};
use crate::error::{Error, ErrorKind, Result};
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::syntax::{Expr, Form, Subscript, mistake};
use crate::puzzles::language::{Declared, Given, Values};

/// The entries of all the variables are its *cells*, in order.
struct Encoder<'a> {
    grounder: Grounder<'a>,
    program: &'a Program,
    cells: Vec<Term>,
    /// Each variable, with the number of each cell in place of its value.
    numbered: Vec<Value>,
    /// The parts of `always`, which hold in every state that is reached.
    kept: Vec<Term>,
}

pub(super) fn encode<'a>(
    model: &'a Moves,
    program: &'a Program,
    control: &'a Control,
) -> Result<Encoding<'a, Plan>> {
    let grounder = Grounder::new(
        Operators::new(control),
        model.data.values().map(Value::from).collect(),
        control,
    );
    let mut encoder = Encoder {
        grounder,
        program,
        cells: Vec::new(),
        numbered: Vec::new(),
        kept: Vec::new(),
    };
    encoder.declare(&Vec::from_iter(
        model.variables.keys().map(|name| &model.start[name]),
    ))?;
    if let Some(always) = &program.always {
        encoder.kept = encoder.grounder.parts(always)?;
    }
    for part in encoder.grounder.parts(&program.goal)? {
        encoder.grounder.task.goal(part);
    }
    for (name, rule) in model.moves.keys().zip(&program.moves) {
        let place = |error: Error| match (error.kind(), &error.place().field) {
            (ErrorKind::Input, None) => error.in_field(format!("{}.for", rule.field)),
            _ => error,
        };
        for locals in encoder.grounder.turns(&rule.loops).map_err(place)? {
            let with = rule
                .names()
                .cloned()
                .zip(locals.iter().map(Value::to_nested))
                .collect();
            (encoder.grounder.locals, encoder.grounder.is_strict) = (locals, false);
            encoder.add(
                rule,
                Step {
                    name: name.clone(),
                    with,
                },
            )?;
        }
        (encoder.grounder.locals, encoder.grounder.is_strict) = (Vec::new(), true);
    }
    encoder.grounder.task.decode(|moves| Plan { moves })
}

/// Marks the variables that `expr` uses to choose an entry of a list.
fn mark_indices(expr: &Expr, is_index: bool, marks: &mut [bool]) {
    match &expr.form {
        Form::Variable(place) => marks[*place] |= is_index,
        Form::Subscripts(whole, subscripts) => {
            mark_indices(whole, is_index, marks);
            for subscript in subscripts {
                if let Subscript::Index(index) = subscript {
                    mark_indices(index, true, marks);
                }
            }
        }
        _ => expr
            .parts()
            .into_iter()
            .for_each(|own| mark_indices(own, is_index, marks)),
    }
}

impl Encoder<'_> {
    fn given(&mut self, given: &Given) -> Result<i64> {
        match given {
            Given::Number(number) => Ok(*number),
            Given::Computed(own) => self
                .grounder
                .constant(&own.expr, "a bound")
                .map_err(|error| own.blame(error)),
        }
    }

    fn variable(&mut self, declared: &Declared, start: i64) -> Result<Term> {
        let made = match &declared.values {
            Values::Range(low, high) => {
                let values = self.given(low)?..=self.given(high)?;
                self.grounder.task.variable(values, start)
            }
            Values::Listed(values) => {
                let values: Vec<_> = values.iter().map(|own| self.given(own)).try_collect()?;
                self.grounder.task.variable(values, start)
            }
            Values::Computed(own) => {
                let values = self
                    .grounder
                    .numbers(&own.expr)
                    .map_err(|error| own.blame(error))?;
                self.grounder
                    .task
                    .variable(values.into_iter().filter_map(Term::as_constant), start)
            }
        };
        made.map_err(|error| {
            if error.kind() == ErrorKind::Input {
                error.in_field(&declared.field)
            } else {
                error
            }
        })
    }

    /// A function is small if the variables that choose among others come before those.
    fn declare(&mut self, starts: &[&Nested]) -> Result<()> {
        let (program, mut is_index) = (self.program, vec![false; starts.len()]);
        program
            .expressions()
            .for_each(|own| mark_indices(own, false, &mut is_index));
        let indices = program
            .moves
            .iter()
            .flat_map(|own| &own.assignments)
            .flat_map(|own| &own.indices);
        indices.for_each(|own| mark_indices(own, true, &mut is_index));
        let starts = Vec::from_iter(starts.iter().map(|&own| Value::from(own)));
        self.numbered.clone_from(&starts);
        for place in (0..starts.len()).sorted_by_key(|&own| {
            if is_index[own] {
                starts[own].flattened().len()
            } else {
                usize::MAX
            }
        }) {
            let mut numbers = self.cells.len() as i64..;
            self.numbered[place] =
                starts[place].mapped(&mut |_| numbers.next().unwrap_or_default().into());
            for start in starts[place]
                .flattened()
                .into_iter()
                .filter_map(Term::as_constant)
            {
                let cell = self.variable(&program.variables[place], start)?;
                self.cells.push(cell);
            }
        }
        self.grounder.variables = self.state(&self.cells);
        Ok(())
    }

    /// The variables, with these values in their cells.
    fn state(&self, cells: &[Term]) -> Vec<Value> {
        self.numbered
            .iter()
            .map(|own| {
                own.mapped(&mut |number| cells[number.as_constant().unwrap_or_default() as usize])
            })
            .collect()
    }

    /// Notes where each cell is written and its new value, and adds the conditions under which that is allowed.
    fn assign(
        &mut self,
        assignment: &Assignment,
        written: &mut BTreeMap<usize, (Term, Term)>,
        conditions: &mut Vec<Term>,
    ) -> Result<()> {
        let (grounder, mut target) = (
            &mut self.grounder,
            self.numbered[assignment.variable].clone(),
        );
        for index in &assignment.indices {
            target = grounder.index(&target, index)?;
        }
        let value = grounder.value(&assignment.value.expr)?;
        conditions.append(&mut grounder.guards);
        if conditions.contains(&0.into()) {
            return Ok(());
        } else if !target.has_shape_of(&value) {
            return Err(mistake(
                0,
                "this value does not have the shape of its target",
            ));
        }
        let task = &grounder.task;
        for (cell, new) in target.flattened().into_iter().zip(value.flattened()) {
            for number in task.values(cell)? {
                let (is_it, old) = (task.is(cell, number), self.cells[number as usize]);
                let (is_written, value) = written.entry(number as usize).or_insert((0.into(), old));
                let is_twice = task.choose(*is_written, is_it, 0.into());
                if is_twice != 0.into() {
                    conditions.push(task.choose(
                        is_twice,
                        task.combine(*value, new, |a, b| (a == b).into()),
                        1.into(),
                    ));
                }
                (*is_written, *value) = (
                    task.choose(is_it, 1.into(), *is_written),
                    task.choose(is_it, new, *value),
                );
            }
        }
        task.check()
    }

    fn add(&mut self, rule: &Rule, step: Step) -> Result<()> {
        let mut conditions = rule
            .condition
            .as_ref()
            .map_or(Ok(Vec::new()), |own| self.grounder.parts(own))?;
        let mut written = BTreeMap::new();
        for assignment in &rule.assignments {
            if conditions.contains(&0.into()) {
                return Ok(());
            }
            self.assign(assignment, &mut written, &mut conditions)
                .map_err(|error| assignment.value.blame(error))?;
        }
        let cost = self
            .grounder
            .number(&rule.cost.expr)
            .map_err(|error| rule.cost.blame(error))?;
        conditions.append(&mut self.grounder.guards);
        if let Some(always) = self
            .program
            .always
            .as_ref()
            .filter(|_| !conditions.contains(&0.into()))
        {
            let (task, mut cells) = (&self.grounder.task, self.cells.clone());
            for (&number, &(_, new)) in &written {
                // The move is not allowed where it leaves a domain, so any value will do there.
                let domain = task.values(cells[number])?;
                cells[number] = task.map(new, |own| {
                    if domain.binary_search(&own).is_ok() {
                        own
                    } else {
                        domain[0]
                    }
                });
            }
            let (next, locals) = (
                self.state(&cells),
                std::mem::take(&mut self.grounder.locals),
            );
            let now = std::mem::replace(&mut self.grounder.variables, next);
            let parts = self.grounder.parts(always)?.into_iter().enumerate();
            conditions.extend(
                parts
                    .filter(|(place, own)| self.kept.get(*place) != Some(own))
                    .map(|own| own.1),
            );
            (self.grounder.variables, self.grounder.locals) = (now, locals);
        }
        // A cost may be negative in a state that `always` rules out.
        let task = &self.grounder.task;
        let cost = match task.values(cost)?.first() {
            Some(..0) => self
                .kept
                .iter()
                .fold(cost, |cost, &part| task.choose(part, cost, 0.into())),
            _ => cost,
        };
        let changes = written
            .into_iter()
            .map(|(number, (_, new))| (self.cells[number], new));
        self.grounder
            .task
            .add_costing(step, conditions, changes, cost)
            .map_err(|error| match error.kind() {
                ErrorKind::Input if error.cause().starts_with("the cost") => rule.cost.blame(error),
                ErrorKind::Input => error.in_field(&rule.field),
                _ => error,
            })
    }
}
