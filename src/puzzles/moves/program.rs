//! A model with its strings parsed and its names resolved.

use super::{Move, Moves};
use crate::error::{Error, Result};
use crate::puzzles::common::all_ok;
use crate::puzzles::language::Declared;
use crate::puzzles::language::fields::Amount;
use crate::puzzles::language::resolve::{Resolver, Role, Statement};
use crate::puzzles::language::syntax::{Expr, Form, Loop, Subscript, mistake};
use crate::puzzles::language::wording::Wording;

#[derive(Clone, Debug)]
pub(super) struct Program {
    pub variables: Vec<Declared>,
    pub moves: Vec<Rule>,
    pub always: Option<Statement>,
    pub goal: Statement,
    /// The fields of the data and variables that no expression names.
    pub unused: Vec<String>,
}

/// One kind of move.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub field: String,
    pub loops: Vec<Loop>,
    pub condition: Option<Statement>,
    pub assignments: Vec<Assignment>,
    pub cost: Statement,
    pub wording: Option<Wording>,
}

/// One line of `set`.
#[derive(Clone, Debug)]
pub(super) struct Assignment {
    /// The place of the variable, and the indices into it.
    pub variable: usize,
    pub indices: Vec<Expr>,
    pub value: Statement,
}

impl Program {
    pub fn new(model: &Moves) -> Result<Self> {
        let mut resolver = Resolver::new(
            model.data.keys().map(String::as_str),
            model.variables.keys().map(String::as_str),
            &model.names,
        )?;
        let defined = resolver.define("define", &model.define);
        let variables = resolver.declarations(&model.variables);
        let moves = model
            .moves
            .iter()
            .map(|(name, own)| Rule::new(format!("moves.{name}"), own, &mut resolver));
        let moves = Error::gather(moves);
        let always = model
            .always
            .as_ref()
            .map(|text| resolver.statement("always".into(), text, Role::Value))
            .transpose();
        let goal = resolver.statement("goal".into(), &model.goal, Role::Value);
        all_ok!(defined, variables, moves, always, goal)?;
        Ok(Program {
            variables: variables?,
            moves: moves?,
            always: always?,
            goal: goal?,
            unused: resolver.unused(),
        })
    }

    /// Every expression that reads the state.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let of_moves = self.moves.iter().flat_map(|own| {
            own.condition
                .iter()
                .chain([&own.cost])
                .chain(own.assignments.iter().map(|own| &own.value))
        });
        of_moves
            .chain(&self.always)
            .chain([&self.goal])
            .map(|own| &own.expr)
    }
}

impl Rule {
    fn new(field: String, given: &Move, resolver: &mut Resolver<'_>) -> Result<Self> {
        let inner = |part: &str| format!("{field}.{part}");
        let loops = given
            .loops
            .as_ref()
            .map_or(Ok(Vec::new()), |text| resolver.enter(&inner("for"), text))?;
        let mut statement =
            |part: &str, text: &str| resolver.statement(inner(part), text, Role::Value);
        let condition = given
            .condition
            .as_ref()
            .map(|text| statement("if", text))
            .transpose();
        let assignments = Error::gather(given.set.iter().map(|(target, value)| {
            let part = format!("set.{target}");
            let (variable, indices) = statement(&part, target)
                .and_then(|own| path(own.expr))
                .map_err(|error| in_target(&error, inner("set"), target))?;
            Ok(Assignment {
                variable,
                indices,
                value: statement(&part, &value.to_string())?,
            })
        }));
        let cost = match given.cost.as_ref().unwrap_or(&Amount::Number(1)) {
            Amount::Number(number) => statement("cost", &number.to_string()),
            Amount::Expression(text) => statement("cost", text),
        };
        let wording = given
            .say
            .as_ref()
            .map(|text| resolver.wording(&inner("say"), text, Role::Value))
            .transpose();
        resolver.leave(&loops);
        all_ok!(condition, assignments, cost, wording)?;
        Ok(Rule {
            field,
            loops,
            condition: condition?,
            assignments: assignments?,
            cost: cost?,
            wording: wording?,
        })
    }

    /// What its loops bind, in order. A later name may shadow an earlier one.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.loops.iter().flat_map(|own| &own.names)
    }
}

/// A target is a key, so the place of a mistake in it goes into the words.
fn in_target(error: &Error, field: String, target: &str) -> Error {
    let place = error
        .place()
        .character
        .map(|own| format!(", at character {own}"))
        .unwrap_or_default();
    let moved = Error::input(format!(
        "in the target `{target}`{place}: {}",
        error.cause()
    ))
    .in_field(field);
    error.help().into_iter().fold(moved, Error::with_help)
}

fn path(target: Expr) -> Result<(usize, Vec<Expr>)> {
    let index = |subscript| match subscript {
        Subscript::Index(index) => Ok(index),
        Subscript::Slice(_) => Err(mistake(target.at, "a slice cannot be set")
            .with_help("set the whole list, as in `ys + xs[k:]`")),
    };
    match target.form {
        Form::Variable(place) => Ok((place, Vec::new())),
        Form::Subscripts(whole, subscripts) if let Form::Variable(place) = whole.form => Ok((
            place,
            subscripts.into_iter().map(index).collect::<Result<_>>()?,
        )),
        _ => Err(mistake(
            target.at,
            "only a variable, or a row or an entry of one, can be set",
        )),
    }
}
