//! A puzzle solved step by step, as JSON, text and SVG.

use indexmap::IndexMap;
use serde::Serialize;

use super::status::Status;
use super::{messages, svg};
use crate::error::Stop;
use crate::show::words::escaped;
use crate::show::{Picture, Text};

/// The steps by which a person would solve a puzzle. It serialises as `engine explain` prints it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The kind of puzzle.
    pub puzzle: &'static str,
    /// It is `Solved` if the steps settle everything, and `Feasible` if they end before that.
    pub status: Status,
    /// Whether there is just one solution, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unique: Option<bool>,
    /// A number from 1 that is higher for a puzzle whose steps need more rules at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<f64>,
    /// In order.
    pub steps: Vec<Step>,
    /// Why the steps do not settle everything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Why the run did not finish.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    /// What was guessed in reading, and what looks like a slip.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) pictures: Vec<Picture>,
}

/// One deduction. What it finds follows from its rules and the earlier steps alone.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The cells that it settles, each as `[row, col, value]`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<[i64; 3]>,
    /// The values that it rules out, in the same form.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ruled_out: Vec<[i64; 3]>,
    /// The lines that it draws, each as its two ends.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<[[usize; 2]; 2]>,
    /// The places where it finds that no further line can be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub no_lines: Vec<[[usize; 2]; 2]>,
    /// The variables that it settles, where those are no cells or lines.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub values: IndexMap<String, i64>,
    /// The values that it rules out for such variables.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub not_values: IndexMap<String, Vec<i64>>,
    /// The names of the rules that it rests on.
    pub rules: Vec<String>,
    /// The deduction in words.
    pub text: String,
}

impl Explanation {
    /// As the command line prints it without `--json`.
    pub fn text(&self) -> Text {
        let (mut text, digits) = (Text::default(), self.steps.len().to_string().len());
        for (number, step) in (1..).zip(&self.steps) {
            text.push(format_args!("{number:>digits$}. {}\n", escaped(&step.text)));
        }
        let why = self.reason.clone().or(self.stopped.map(messages::stopped));
        match (why, self.difficulty) {
            (Some(why), _) => text.push(format_args!("{}: {}\n", self.status, escaped(&why))),
            (_, Some(difficulty)) => {
                text.push(format_args!("solved, at a difficulty of {difficulty}\n"))
            }
            _ => {}
        }
        text
    }

    /// A picture of each step, or of the first ones where they are very many, if they were [drawn](crate::Engine::explain).
    pub fn pictures(&self) -> &[Picture] {
        &self.pictures
    }

    /// The steps as numbered pictures in an SVG document, if they were [drawn](crate::Engine::explain).
    pub fn svg(&self) -> Option<String> {
        (!self.pictures.is_empty()).then(|| {
            let numbered = (1..)
                .zip(&self.pictures)
                .map(|(number, own): (usize, _)| own.clone().captioned(number));
            svg::sheet(&Vec::from_iter(numbered))
        })
    }
}
