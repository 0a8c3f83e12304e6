//! The forms of an entry of `constraints`, and of a wish that a solution breaks.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::puzzles::common::by_type::by_type;

/// A condition in a subset of Python's expressions, such as `x + y <= 9`, or an object that has one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Rule {
    Plain(String),
    Detailed(RuleDetails),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(super) struct RuleDetails {
    /// The condition.
    rule: String,
    /// What results call it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Makes it a wish, which may be broken at this cost. Each turn of an outer `all` costs that much.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    penalty: Option<u32>,
}

by_type!(Rule, "a condition as a string, or an object with `rule`",
    text: Rule::Plain, object: Rule::Detailed);

impl Rule {
    pub fn text(&self) -> &str {
        let (Rule::Plain(text) | Rule::Detailed(RuleDetails { rule: text, .. })) = self;
        text
    }

    fn details(&self) -> Option<&RuleDetails> {
        match self {
            Rule::Plain(_) => None,
            Rule::Detailed(own) => Some(own),
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.details()?.name.as_deref()
    }

    pub fn penalty(&self) -> Option<u32> {
        self.details()?.penalty
    }

    /// Its name, or else its condition on one line.
    pub fn title(&self) -> String {
        self.name()
            .unwrap_or(self.text())
            .split_whitespace()
            .join(" ")
    }

    /// The field of its condition, if it is the entry of this `index`.
    pub fn field(&self, index: usize) -> String {
        format!(
            "constraints[{index}]{}",
            self.details().map_or("", |_| ".rule")
        )
    }
}

/// A wish, or one turn of it, that does not hold.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Broken {
    pub constraint: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What the names of its loops are, as in `n = 2, d = 5`.
    #[serde(default, rename = "where", skip_serializing_if = "String::is_empty")]
    pub turn: String,
    pub penalty: u32,
}

/// What follows a rule in a sentence, to say which `turn` of it is meant.
pub(super) fn at_turn(turn: &str) -> String {
    if turn.is_empty() {
        String::new()
    } else {
        format!(" where {turn}")
    }
}
