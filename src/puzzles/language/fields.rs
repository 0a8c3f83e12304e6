//! The forms of `data` and `variables` in a model file.

use std::fmt;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::puzzles::common::by_type::by_type;

/// A whole number, or a list of such, nested to any depth.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Nested {
    Number(i64),
    List(Vec<Nested>),
}

/// A whole number, or an expression over `data`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Amount {
    Number(i64),
    Expression(String),
}

/// A list of numbers, or an expression over `data` that gives one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Amounts {
    Listed(Vec<Amount>),
    Expression(String),
}

/// `[low, high]`, or an object with `range`, `values` or `names`, and perhaps `shape`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Declaration {
    Short(#[schemars(length(equal = 2))] Vec<Amount>),
    Long(Details),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(crate) struct Details {
    /// The least value and the greatest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(equal = 2))]
    pub range: Option<Vec<Amount>>,
    /// The values, in place of a range.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values: Option<Amounts>,
    /// Named values, such as `["cat", "dog"]`, in place of a range.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub names: Option<Vec<String>>,
    /// The sides of an array of variables, such as `[rows, cols]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shape: Vec<Amount>,
}

by_type!(Nested, "a whole number that fits 64 bits with its sign, or a list",
    number: Nested::Number, list: Nested::List);
by_type!(Amount, "a whole number that fits 64 bits with its sign, or an expression as a string",
    number: Amount::Number, text: Amount::Expression);
by_type!(Amounts, "a list, or an expression as a string",
    text: Amounts::Expression, list: Amounts::Listed);
by_type!(Declaration, "[low, high], or an object with `range` or `values`",
    list: Declaration::Short, object: Declaration::Long);

impl fmt::Display for Nested {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Nested::Number(number) => write!(f, "{number}"),
            Nested::List(entries) => write!(f, "[{}]", entries.iter().format(", ")),
        }
    }
}

impl Nested {
    pub fn as_number(&self) -> Option<i64> {
        match self {
            Nested::Number(number) => Some(*number),
            Nested::List(_) => None,
        }
    }

    /// The entry that a `path` of indices leads to.
    pub fn at_mut(&mut self, path: &[usize]) -> Option<&mut Nested> {
        path.iter().try_fold(self, |whole, &index| match whole {
            Nested::List(entries) => entries.get_mut(index),
            Nested::Number(_) => None,
        })
    }

    /// A number has none.
    pub fn entries(&self) -> &[Nested] {
        match self {
            Nested::Number(_) => &[],
            Nested::List(entries) => entries,
        }
    }
}

impl From<i64> for Nested {
    fn from(number: i64) -> Self {
        Nested::Number(number)
    }
}

impl<T: Into<Nested>> FromIterator<T> for Nested {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Nested::List(entries.into_iter().map(Into::into).collect())
    }
}

impl Declaration {
    pub fn names(&self) -> &[String] {
        match self {
            Declaration::Long(Details {
                names: Some(names), ..
            }) => names,
            _ => &[],
        }
    }
}
