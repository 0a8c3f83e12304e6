//! A model as a puzzle of deduction. Each turn of an `all` is a rule of its own.

use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::Constraints;
use super::encoder::labels;
use super::program::Program;
use super::rule::at_turn;
use crate::control::Control;
use crate::encode::{Encoding, Integers};
use crate::error::{Error, Result};
use crate::puzzle::{Logic, Predicate, Unknown};
use crate::puzzles::language::names::Turn;
use crate::puzzles::language::unroll::Unroller;
use crate::show::words::listed_in_full;

pub(super) struct Deductions<'p> {
    puzzle: &'p Constraints,
    program: &'p Program,
    /// Those of the variables that are shown.
    labels: IndexSet<String>,
    /// For each rule, its constraint and what the names of its loops are.
    turns: Vec<(usize, Turn)>,
}

impl<'p> Deductions<'p> {
    pub fn new(puzzle: &'p Constraints, program: &'p Program) -> Self {
        Deductions {
            puzzle,
            program,
            labels: IndexSet::new(),
            turns: Vec::new(),
        }
    }

    fn read(&self, label: String, value: &Value, entries: &mut Vec<Predicate>) -> Result<()> {
        let refusal = |cause: &str| Error::input(cause).in_field(format!("values.{label}"));
        let number = match value {
            Value::Null => return Ok(()),
            Value::Array(list) => {
                return list
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, own)| self.read(format!("{label}[{at}]"), own, entries));
            }
            Value::String(name) => self
                .program
                .names
                .number(name)
                .map_err(|error| refusal(error.cause()))?,
            _ => value
                .as_i64()
                .ok_or_else(|| refusal("expected a whole number, a name or `null`"))?,
        };
        let variable = self
            .labels
            .get_index_of(&label)
            .ok_or_else(|| refusal("no variable that is shown has this name"))?;
        entries.push(Predicate::equal(variable as u32, number));
        Ok(())
    }
}

impl Logic for Deductions<'_> {
    fn encode<'c>(&mut self, control: &'c Control) -> Result<Encoding<'c, ()>> {
        let (model, program) = (Integers::new(control), self.program);
        let mut unroller = Unroller::new(&model, &program.data, control);
        let shapes = unroller.declare(&program.variables, &program.shown)?;
        unroller.refuse_if_huge(program.constraints.iter().map(|own| &own.1))?;
        for &(index, ref constraint) in &program.constraints {
            unroller.require_by_turns(constraint, &mut |names| {
                model.begin_rule(Some(self.turns.len()));
                self.turns.push((index, names));
            })?;
        }
        drop(unroller);
        let named = itertools::izip!(self.puzzle.variables.keys(), shapes, &program.shown)
            .filter(|own| *own.2);
        self.labels = named
            .flat_map(|(name, shape, _)| labels(name, shape))
            .collect();
        model.decode(|_| ())
    }

    fn rule(&self, rule: usize) -> [String; 2] {
        let (index, turn) = &self.turns[rule];
        let (title, place) = (
            self.puzzle.constraints[*index].title(),
            at_turn(&self.program.names.turn(turn)),
        );
        [
            format!("constraints[{index}]"),
            format!("`{title}` holds{place}"),
        ]
    }

    fn unknown(&self, variable: usize) -> Unknown {
        Unknown::Named(self.labels[variable].clone())
    }

    fn words(&self, variables: &[usize], values: &[i64], is_among: bool) -> String {
        let names = variables
            .iter()
            .map(|&own| format!("`{}`", self.labels[own]))
            .collect_vec();
        let values = values
            .iter()
            .map(|&own| self.program.names.datum(own).to_string())
            .collect_vec();
        let (verb, not) = (
            if names.len() == 1 { "is" } else { "are" },
            if is_among { "" } else { " not" },
        );
        format!(
            "{} {verb}{not} {}",
            listed_in_full(&names, " and "),
            listed_in_full(&values, " or ")
        )
    }

    fn entries(&self, position: &Value) -> Result<Vec<Predicate>> {
        let values = position["values"].as_object().ok_or_else(|| {
            Error::input("a position has `values`, with `null` for each that is open")
        })?;
        let mut entries = Vec::new();
        let is_hidden = |name: &str| {
            self.puzzle
                .variables
                .get_index_of(name)
                .is_some_and(|own| !self.program.shown[own])
        };
        for (name, value) in values.iter().filter(|own| !is_hidden(own.0)) {
            self.read(name.clone(), value, &mut entries)?;
        }
        Ok(entries)
    }

    fn written(&self, known: &[Option<i64>]) -> Value {
        let found = self.labels.iter().zip(known).filter_map(|(label, value)| {
            Some((label.clone(), json!(self.program.names.datum((*value)?))))
        });
        json!({"values": Map::from_iter(found)})
    }
}
