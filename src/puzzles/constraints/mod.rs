//! Integer variables under constraints that are written as expressions.

mod draw;
mod encoder;
mod gantt;
mod logic;
mod program;
mod rule;
#[cfg(test)]
mod tests;
mod warm_start;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Logic, Puzzle, Score};
use crate::puzzles::common::examples;
use crate::puzzles::language::fields::Declaration;
use crate::puzzles::language::names::Datum;
use crate::show::words::listed;
use crate::show::{Picture, Text};
use program::Program;
use rule::{Broken, Rule};

/// Give each variable a whole number, so that every constraint holds.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Constraints {
    /// Names for whole numbers and named values, and for lists of them nested to any depth.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "BTreeMap<String, Datum>")]
    data: IndexMap<String, Datum>,
    /// The values that each variable may take, and its shape if it is an array.
    #[schemars(with = "BTreeMap<String, Declaration>")]
    variables: IndexMap<String, Declaration>,
    /// Names for expressions, such as `total`, and functions, such as `near(a, b)`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "BTreeMap<String, String>")]
    define: IndexMap<String, String>,
    /// The variables that tell solutions apart. By default, all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    show: Option<Vec<String>>,
    /// The conditions. All must hold, but for those with a penalty.
    #[serde(default)]
    constraints: Vec<Rule>,
    /// An expression that is to be as low as it can be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    minimise: Option<String>,
    /// The same as `minimise`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    minimize: Option<String>,
    /// An expression that is to be as high as it can be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    maximise: Option<String>,
    /// The same as `maximise`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    maximize: Option<String>,
    /// A result or a solution, whole or in part, whose values are tried first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    warm_start: Option<Value>,
    #[serde(skip)]
    program: OnceLock<Result<Program>>,
}

/// A solution: the `values` of all the variables, and any wishes that are `broken`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Assignment {
    values: IndexMap<String, Datum>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    broken: Option<Vec<Broken>>,
}

impl Constraints {
    fn program(&self) -> Result<&Program> {
        let program = self.program.get_or_init(|| Program::new(self));
        program.as_ref().map_err(Error::clone)
    }

    /// Each objective that is given, with its field.
    fn objectives(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let fields = [
            ("minimise", &self.minimise),
            ("minimize", &self.minimize),
            ("maximise", &self.maximise),
            ("maximize", &self.maximize),
        ];
        (fields.into_iter()).filter_map(|(field, text)| Some((field, text.as_deref()?)))
    }
}

impl Puzzle for Constraints {
    const NAME: &'static str = "constraints";
    const EXAMPLE: &'static str = include_str!("../../../models/constraints.json");
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] = examples!(
        "zebra",
        "magic-square",
        "golomb-ruler",
        "roster",
        "job-shop"
    );
    type Solution = Assignment;

    fn validate(&self) -> Result<()> {
        self.program().map(drop)
    }

    fn warnings(&self) -> Vec<String> {
        let unused = self.program().map_or(&[][..], |program| &program.unused);
        let warning = || format!("no expression uses {}", listed(unused.iter()));
        Vec::from_iter((!unused.is_empty()).then(warning))
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Assignment>> {
        encoder::encode(self, self.program()?, true, control)
    }

    fn check(&self, assignment: &Assignment) -> Result<(), String> {
        let program = self.program().map_err(|error| error.to_string())?;
        program.check(self, assignment)
    }

    fn cost(&self, assignment: &Assignment) -> Option<impl Into<Score>> {
        let program = self.program().ok()?;
        let value = program.objective_of(self, assignment)?;
        Some(match program.objective {
            Some((_, true)) => Score::Gain(value),
            _ => Score::Cost(value),
        })
    }

    fn render(&self, assignment: &Assignment) -> Text {
        draw::text(self, assignment)
    }

    fn logic(&self) -> Option<Result<Box<dyn Logic + '_>>> {
        Some(
            self.program()
                .map(|program| Box::new(logic::Deductions::new(self, program)) as _),
        )
    }

    fn rules(&self) -> Vec<String> {
        let words = |own: &Rule| {
            own.name()
                .map_or(own.text().into(), |name| format!("{name}: {}", own.text()))
        };
        self.constraints.iter().map(words).collect()
    }

    fn with_rules(&self, kept: &[usize]) -> Option<Self> {
        // A wish rules nothing out.
        let binding = |own: &Rule| {
            own.penalty()
                .map_or(own.clone(), |_| Rule::Plain("True".into()))
        };
        let kept = kept
            .iter()
            .map(|&rule| self.constraints.get(rule).map(binding));
        Some(Constraints {
            data: self.data.clone(),
            variables: self.variables.clone(),
            define: self.define.clone(),
            show: None,
            constraints: kept.collect::<Option<_>>()?,
            minimise: None,
            minimize: None,
            maximise: None,
            maximize: None,
            warm_start: None,
            program: OnceLock::new(),
        })
    }

    fn picture(&self, assignment: &Assignment) -> Option<Picture> {
        Some(gantt::picture(self, assignment).unwrap_or_else(|| draw::picture(self, assignment)))
    }
}
