//! A state, what may be done to it, and where to get, all written as expressions.

mod encoder;
mod game;
mod ground;
mod numbers;
mod program;
mod replay;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::by_type::by_type;
use super::common::examples;
use super::language::fields::{Amount, Declaration, Nested};
use super::language::names::Names;
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Editor, Game, Hint, Puzzle, Score};
use crate::show::words::{counted, grouped, listed};
use crate::show::{Picture, Text};
pub(super) use game::Walk;
use program::Program;

/// Find the cheapest moves from a start to a goal.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Moves {
    /// Names for whole numbers, and for lists of them nested to any depth.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "BTreeMap<String, Nested>")]
    data: IndexMap<String, Nested>,
    /// The values that each variable may take, and its shape if it is an array.
    #[schemars(with = "BTreeMap<String, Declaration>")]
    variables: IndexMap<String, Declaration>,
    /// Names for expressions, such as `total`, and functions, such as `near(a, b)`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "BTreeMap<String, String>")]
    define: IndexMap<String, String>,
    /// The value that each variable has at first.
    #[schemars(with = "BTreeMap<String, Nested>")]
    start: IndexMap<String, Nested>,
    /// The kinds of move, by name.
    #[schemars(with = "BTreeMap<String, Move>")]
    moves: IndexMap<String, Move>,
    /// A condition that every state must meet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    always: Option<String>,
    /// The condition that the last state must meet.
    goal: String,
    #[serde(skip)]
    pub(super) names: Names,
    #[serde(skip)]
    program: OnceLock<Result<Arc<Program>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Move {
    /// The loops of a comprehension over constants, without the first `for`. Each turn is one move.
    #[serde(rename = "for", default, skip_serializing_if = "Option::is_none")]
    loops: Option<String>,
    /// The condition under which the move is allowed.
    #[serde(rename = "if", default, skip_serializing_if = "Option::is_none")]
    condition: Option<String>,
    /// Variables, rows or entries, and their new values. All are worked out in the old state.
    #[schemars(with = "BTreeMap<String, NewValue>")]
    set: IndexMap<String, NewValue>,
    /// What the move costs, which may be 0. By default, 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cost: Option<Amount>,
    /// How the move reads in text, with expressions in braces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    say: Option<String>,
}

/// An expression, or the numbers that it would stand for.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
enum NewValue {
    Number(i64),
    Expression(String),
    List(Vec<Nested>),
}

by_type!(NewValue, "an expression as a string, a whole number, or a list",
    number: NewValue::Number, text: NewValue::Expression, list: NewValue::List);

impl fmt::Display for NewValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            NewValue::Number(number) => write!(f, "{number}"),
            NewValue::Expression(text) => f.write_str(text),
            NewValue::List(entries) => write!(f, "[{}]", entries.iter().format(", ")),
        }
    }
}

/// A solution: the `moves`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub(super) moves: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Step {
    #[serde(rename = "move")]
    name: String,
    /// What the names of its `for` stand for.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    with: IndexMap<String, Nested>,
}

impl Moves {
    fn program(&self) -> Result<&Program> {
        let program = self
            .program
            .get_or_init(|| Program::new(self).map(Arc::new));
        program.as_deref().map_err(Error::clone)
    }

    /// A line for each of the first moves of a valid plan.
    fn lines(&self, plan: &Plan, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let _ = replay::replay(
            self,
            &plan.moves[..most.min(plan.moves.len())],
            &mut |made| lines.push(made.describe()),
        );
        lines
    }
}

impl Puzzle for Moves {
    const NAME: &'static str = "moves";
    const OBJECTIVE: &'static str = "a cost";
    const EXAMPLE: &'static str = include_str!("../../../models/moves.json");
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] =
        examples!("jugs", "river-crossing", "hanoi", "pancakes", "pocket-cube");
    type Solution = Plan;

    fn validate(&self) -> Result<()> {
        replay::validate_start(self, self.program()?)
    }

    fn warnings(&self) -> Vec<String> {
        let unused = self.program().map_or(&[][..], |program| &program.unused);
        Vec::from_iter(
            (!unused.is_empty()).then(|| format!("no expression uses {}", listed(unused.iter()))),
        )
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Plan>> {
        encoder::encode(self, self.program()?, control)
    }

    fn check(&self, plan: &Plan) -> Result<(), String> {
        replay::check(self, &plan.moves).map(drop)
    }

    fn cost(&self, plan: &Plan) -> Option<impl Into<Score>> {
        replay::check(self, &plan.moves).ok()
    }

    fn render(&self, plan: &Plan) -> Text {
        let (count, cost) = (
            plan.moves.len(),
            replay::check(self, &plan.moves).unwrap_or_default(),
        );
        let mut text = Text::from(counted(count, "move"));
        if cost != count as i128 {
            text.push(format_args!(", at a cost of {}", grouped(cost)));
        }
        for (number, line) in (1..).zip(self.lines(plan, count)) {
            text.push(format_args!(
                "\n{number:>digits$}. {line}",
                digits = count.to_string().len()
            ));
        }
        text
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        self.program = OnceLock::new();
        numbers::edit(self, editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        Some(Box::new(Walk::new(self.clone())?))
    }

    fn hint(&self, plan: &Plan) -> Option<Hint<Plan>> {
        let step = Plan {
            moves: Vec::from_iter(plan.moves.first().cloned()),
        };
        let text = self
            .lines(plan, 1)
            .pop()
            .unwrap_or_else(|| "The start meets the goal.".into());
        Some(Hint::new(step, plan.moves.len() as u64, text.into()))
    }
}
