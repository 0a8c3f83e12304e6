//! A solution of any puzzle.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::error::Result;
use crate::puzzle::{Puzzle, Score};
use crate::show::{Picture, Text, json};

/// A checked solution of any puzzle. It serialises as it does in a result.
pub struct Solution(Box<dyn AnySolution>);

impl Solution {
    pub(crate) fn new<P: Puzzle>(puzzle: &Arc<P>, value: P::Solution) -> Self {
        let (puzzle, step) = (puzzle.clone(), None);
        Solution(Box::new(Solved {
            puzzle,
            value,
            step,
        }))
    }

    /// As the command line prints it.
    pub fn text(&self) -> Text {
        self.0.text()
    }

    /// Its objective, if the puzzle [scores](crate::Puzzle::score) its solutions.
    pub fn objective(&self) -> Option<i128> {
        self.0.score().map(Score::value)
    }

    /// As a picture, if the puzzle has one.
    pub fn picture(&self) -> Option<Picture> {
        self.0.picture()
    }

    /// What sets its `text` apart from the solution before it. A single line needs nothing.
    pub(crate) fn gap_before(&self, text: &Text, index: u64) -> &'static str {
        match index > 0 && text.as_str().trim_end().contains('\n') && !self.0.is_delimited() {
            true => "\n",
            false => "",
        }
    }

    pub(crate) fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        self.0.write_json(out)
    }

    /// Its next step alone and the number of steps left, if the puzzle gives hints.
    pub(crate) fn hint(&self) -> Option<(Solution, u64)> {
        self.0.hint()
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.value().serialize(serializer)
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

trait AnySolution: Send {
    fn value(&self) -> &dyn erased_serde::Serialize;

    /// Spares a listing a virtual call for each number.
    fn write_json(&self, out: &mut Vec<u8>) -> Result<()>;

    fn text(&self) -> Text;

    fn score(&self) -> Option<Score>;

    /// Whether its text marks its own end.
    fn is_delimited(&self) -> bool;

    fn picture(&self) -> Option<Picture>;

    fn hint(&self) -> Option<(Solution, u64)>;
}

struct Solved<P: Puzzle> {
    puzzle: Arc<P>,
    value: P::Solution,
    /// The text of a hint, whose value is no whole solution and so cannot be drawn.
    step: Option<Text>,
}

impl<P: Puzzle> AnySolution for Solved<P> {
    fn value(&self) -> &dyn erased_serde::Serialize {
        &self.value
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        json::write(out, &self.value)
    }

    fn text(&self) -> Text {
        let step = self.step.clone();
        step.unwrap_or_else(|| self.puzzle.render(&self.value))
    }

    fn score(&self) -> Option<Score> {
        self.puzzle
            .score(&self.value)
            .filter(|_| self.step.is_none())
    }

    fn is_delimited(&self) -> bool {
        self.puzzle.render_end().is_some()
    }

    fn picture(&self) -> Option<Picture> {
        let whole = self.step.is_none().then_some(&self.value)?;
        self.puzzle.picture(whole)
    }

    fn hint(&self) -> Option<(Solution, u64)> {
        let hint = self.puzzle.hint(&self.value)?;
        let step = Solved {
            puzzle: self.puzzle.clone(),
            value: hint.step,
            step: Some(hint.text),
        };
        Some((Solution(Box::new(step)), hint.steps_left))
    }
}
