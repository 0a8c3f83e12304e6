//! A solution of any puzzle.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::error::Result;
use crate::puzzle::Score;
use crate::puzzle::erased::{AnyPuzzle, AnySolution};
use crate::show::{Picture, Text};

/// A checked solution of any puzzle. It serialises as it does in a result.
pub struct Solution {
    puzzle: Arc<dyn AnyPuzzle>,
    value: AnySolution,
    /// The text of a hint, whose value is no whole solution and so cannot be drawn or scored.
    step: Option<Text>,
}

impl Solution {
    pub(crate) fn new(puzzle: &Arc<dyn AnyPuzzle>, value: AnySolution) -> Self {
        Solution {
            puzzle: puzzle.clone(),
            value,
            step: None,
        }
    }

    /// A hint, which is no whole solution.
    pub(crate) fn step(puzzle: &Arc<dyn AnyPuzzle>, value: AnySolution, text: Text) -> Self {
        Solution {
            step: Some(text),
            ..Solution::new(puzzle, value)
        }
    }

    pub(crate) fn into_value(self) -> AnySolution {
        self.value
    }

    fn whole(&self) -> Option<&AnySolution> {
        self.step.is_none().then_some(&self.value)
    }

    /// As the command line prints it.
    pub fn text(&self) -> Text {
        let step = self.step.clone();
        step.unwrap_or_else(|| self.puzzle.render(&self.value))
    }

    /// The same for people, where that follows a protocol for programs.
    pub fn plain_text(&self) -> Text {
        let step = self.step.clone();
        step.unwrap_or_else(|| self.puzzle.render_plainly(&self.value))
    }

    /// Its objective, if the puzzle gives its solutions a [cost](crate::Puzzle::cost).
    pub fn objective(&self) -> Option<i128> {
        self.score().map(Score::value)
    }

    pub(crate) fn score(&self) -> Option<Score> {
        self.puzzle.cost(self.whole()?)
    }

    /// As a picture, if the puzzle has one.
    pub fn picture(&self) -> Option<Picture> {
        self.puzzle.picture(self.whole()?)
    }

    /// What sets its `text` apart from the solution before it. A single line needs nothing, nor does
    /// a text that marks its own end.
    pub(crate) fn gap_before(&self, text: &Text, index: u64) -> &'static str {
        let has_lines = || text.as_str().trim_end().contains('\n');
        match index > 0 && has_lines() && self.puzzle.render_end().is_none() {
            true => "\n",
            false => "",
        }
    }

    pub(crate) fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        self.puzzle.write_solution(&self.value, out)
    }

    /// Its next step alone and the number of steps left, if the puzzle gives hints.
    pub(crate) fn hint(&self) -> Option<(Solution, u64)> {
        let hint = self.puzzle.hint(&self.value)?;
        Some((
            Solution::step(&self.puzzle, hint.step, hint.text),
            hint.steps_left,
        ))
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.puzzle
            .solution_fields(&self.value)
            .serialize(serializer)
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
