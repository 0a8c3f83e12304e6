//! A puzzle that is solved by deduction.

use serde_json::Value;

use super::Predicate;
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::Result;
use crate::show::{Picture, Text};

/// What a variable stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// What is in the cell `[row, col]`.
    Cell([usize; 2]),
    /// How many lines join two places.
    Line([[usize; 2]; 2]),
    /// Anything else, by its name.
    Named(String),
}

/// The variables that a step is about.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Focus {
    /// Those of which it finds something.
    pub found: Vec<usize>,
    /// Those whose known values it rests on.
    pub grounds: Vec<usize>,
    /// Those that its rules speak of, unless that is much of the puzzle.
    pub scope: Vec<usize>,
}

/// What [`Engine::explain`](crate::Engine::explain) needs of a puzzle. A puzzle [on a grid](crate::puzzles::OnGrid)
/// has all of it.
///
/// Variables are numbered from 0 in the order in which they were declared. `known` has the value of
/// each, if that is known.
pub trait Logic {
    /// Integer constraints, in which each rule at each place [begins](crate::encode::Integers::begin_rule)
    /// with a number of its own. It is called once, before the other methods.
    fn encode<'c>(&mut self, control: &'c Control) -> Result<Encoding<'c, ()>>;

    /// The name of a rule, and what it says at its place, as a clause with no full stop.
    fn rule(&self, rule: usize) -> [String; 2];

    /// What a variable stands for.
    fn unknown(&self, variable: usize) -> Unknown;

    /// The clause that each of `variables` has one of `values` or, unless `is_among`, none of them.
    fn words(&self, variables: &[usize], values: &[i64], is_among: bool) -> String;

    /// The values that the puzzle shows from the start, and that its model leaves open.
    fn givens(&self) -> Vec<Predicate> {
        Vec::new()
    }

    /// What has been entered in a position that has the form of a solution.
    fn entries(&self, position: &Value) -> Result<Vec<Predicate>>;

    /// What is known, in the form of a solution. An empty list stands for nothing at all, and may be
    /// given before [`Self::encode`] is called.
    fn written(&self, known: &[Option<i64>]) -> Value;

    /// Whether this value shows in that form. A hint goes on until it has found one that does.
    fn shows(&self, _variable: usize, _value: i64) -> bool {
        true
    }

    /// The position as text.
    fn text(&self, _known: &[Option<i64>], _focus: &Focus) -> Text {
        Text::default()
    }

    /// The position as a picture.
    fn picture(&self, _known: &[Option<i64>], _focus: &Focus) -> Option<Picture> {
        None
    }
}
