//! Named values, such as `'cat'`. Each stands for a number far below any that a puzzle uses.

use std::fmt;

use indexmap::IndexSet;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::fields::Nested;
use crate::error::{Error, Result};
use crate::puzzles::common::by_type::by_type;
use crate::show::words::escaped;

pub(crate) const FIRST_NAME: i64 = i32::MIN as i64;

/// The numbers that the names of some loops stand for at one of their turns.
pub(crate) type Turn = Vec<(String, i64)>;

/// The named values of a model, in the order in which it first has them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names(IndexSet<String>);

/// A whole number, a name, or a list of such, nested to any depth.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Datum {
    Number(i64),
    Name(String),
    List(Vec<Datum>),
}

by_type!(Datum, "a whole number that fits 64 bits with its sign, a name, or a list",
    number: Datum::Number, text: Datum::Name, list: Datum::List);

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Datum::Number(number) => number.fmt(f),
            Datum::Name(name) => f.pad(&escaped(name)),
            Datum::List(entries) => write!(f, "[{}]", entries.iter().format(", ")),
        }
    }
}

impl Names {
    pub fn add(&mut self, name: &str) -> i64 {
        FIRST_NAME + self.0.insert_full(name.into()).0 as i64
    }

    pub fn number(&self, name: &str) -> Result<i64> {
        let unknown = || {
            Error::input(format!("there is no value `{}`", escaped(name)))
                .with_help("a value in quotes is one of a variable's `names`, or a name in `data`")
                .suggesting(name, self.0.iter().map(String::as_str))
        };
        Ok(FIRST_NAME + self.0.get_index_of(name).ok_or_else(unknown)? as i64)
    }

    pub fn name(&self, number: i64) -> Option<&str> {
        let place = usize::try_from(number.checked_sub(FIRST_NAME)?).ok()?;
        self.0.get_index(place).map(String::as_str)
    }

    /// Such as `nurse = ann, day = 2`.
    pub fn turn(&self, turn: &Turn) -> String {
        turn.iter()
            .map(|(name, value)| format!("{name} = {}", self.datum(*value)))
            .join(", ")
    }

    pub fn datum(&self, number: i64) -> Datum {
        self.name(number)
            .map_or(Datum::Number(number), |name| Datum::Name(name.into()))
    }
}

impl Datum {
    pub fn numbered(&self, number_of: &mut dyn FnMut(&str) -> Result<i64>) -> Result<Nested> {
        Ok(match self {
            Datum::Number(number) => Nested::Number(*number),
            Datum::Name(name) => Nested::Number(number_of(name)?),
            Datum::List(entries) => Nested::List(
                entries
                    .iter()
                    .map(|own| own.numbered(number_of))
                    .try_collect()?,
            ),
        })
    }
}
