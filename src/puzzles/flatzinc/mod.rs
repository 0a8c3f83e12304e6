//! FlatZinc, the language into which MiniZinc compiles a model for its solvers.

mod bounds;
mod builtins;
mod encoder;
mod json;
mod parser;
mod program;
mod resolve;
mod rules;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Format, Puzzle, Score, Source};
use crate::show::Text;
use program::{Output, Program};

/// A FlatZinc model over integers and Booleans.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct FlatZinc {
    /// The text of the model.
    #[serde(serialize_with = "tidied")]
    source: String,
    #[serde(skip)]
    program: OnceLock<Result<Program>>,
    /// Whether `source` is a whole file, whose lines are then the places of faults.
    #[serde(skip)]
    is_file: bool,
}

/// A solution: the `values` of the outputs by name, and those of all the `variables` in order.
#[derive(Debug, Serialize, Deserialize)]
pub struct Assignment {
    values: IndexMap<String, Value>,
    variables: Vec<i64>,
}

impl Assignment {
    fn of(program: &Program, variables: Vec<i64>) -> Self {
        let shown = |output: &Output| (output.name.clone(), shown(output, &variables));
        let values = program.outputs.iter().map(shown).collect();
        Assignment { values, variables }
    }
}

fn shown(output: &Output, variables: &[i64]) -> Value {
    let values = output.value.atoms().iter();
    let mut values = values.map(|&atom| match rules::value(atom, variables) {
        value if output.is_bool => Value::from(value == 1),
        value => Value::from(value),
    });
    match output.index_sets.is_empty() {
        true => values.next().unwrap_or_default(),
        false => values.collect(),
    }
}

/// Writes the same text however the file was laid out.
fn tidied<S: Serializer>(source: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&Source::new(source, 1).lines().join("\n"))
}

fn fits(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('%'));
    let openings = ["var ", "array ", "array[", "predicate ", "int:", "solve "];
    first.is_some_and(|line| line.contains(';') && openings.iter().any(|own| line.starts_with(own)))
}

fn read(source: &mut Source<'_>) -> Result<FlatZinc> {
    // `engine flatzinc` gets either form, under any name.
    if source.text().trim_start().starts_with('{') {
        return json::read(source);
    }
    let puzzle = FlatZinc {
        source: source.text().into(),
        program: OnceLock::new(),
        is_file: true,
    };
    puzzle.validate().map(|()| puzzle)
}

impl FlatZinc {
    fn program(&self) -> Result<&Program> {
        let program = self.program.get_or_init(|| {
            resolve::program(&self.source).map_err(|fault| {
                let offset = fault.at.as_ptr().addr() - self.source.as_ptr().addr();
                self.locate(Error::input(fault.cause), offset)
            })
        });
        program.as_ref().map_err(Error::clone)
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.source[..offset].matches('\n').count()
    }

    /// Places `error` at this byte of the source.
    fn locate(&self, error: Error, offset: usize) -> Error {
        let before = self.source[..offset].chars();
        if !self.is_file {
            return error.in_field("source").at_character(1 + before.count());
        }
        let column = 1 + before.rev().take_while(|&own| own != '\n').count();
        error.on_line(self.line_at(offset)).in_column(column)
    }
}

impl Puzzle for FlatZinc {
    const NAME: &'static str = "flatzinc";
    const TITLE: Option<&'static str> = Some("FlatZinc");
    const EXAMPLE: &'static str = include_str!("../../../models/flatzinc.json");
    const FORMATS: &'static [Format<Self>] = &[
        Format::new("fzn", &["fzn"], fits, read),
        Format::new("json", &[], json::fits, json::read),
    ];
    type Solution = Assignment;

    fn validate(&self) -> Result<()> {
        self.program().map(drop)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Assignment>> {
        encoder::encode(self, self.program()?, control)
    }

    fn check(&self, assignment: &Assignment) -> Result<(), String> {
        let program = self.program().map_err(|error| error.to_string())?;
        let (Assignment { values, variables }, wanted) = (assignment, program.variables.len());
        if variables.len() != wanted {
            return Err(format!("`variables` must have {wanted} values"));
        }
        for (variable, &value) in program.variables.iter().zip(variables) {
            if (variable.domain.as_ref()).is_some_and(|domain| !domain.contains(value)) {
                return Err(format!(
                    "{} cannot be {value}",
                    variable.called(&self.source)
                ));
            }
        }
        if let Some(broken) = (program.calls.iter()).find(|call| !rules::holds(call, variables)) {
            let line = self.line_at(broken.offset);
            return Err(format!("the constraint on line {line} does not hold"));
        }
        let differs = |own: &&Output| values.get(&own.name) != Some(&shown(own, variables));
        match program.outputs.iter().find(differs) {
            Some(output) => Err(format!("`{}` is not what `variables` give", output.name)),
            None => Ok(()),
        }
    }

    fn cost(&self, assignment: &Assignment) -> Option<impl Into<Score>> {
        let (atom, is_maximised) = self.program().ok()?.objective?;
        let value = rules::value(atom, &assignment.variables).into();
        Some(match is_maximised {
            true => Score::Gain(value),
            false => Score::Cost(value),
        })
    }

    fn render(&self, assignment: &Assignment) -> Text {
        let mut text = Text::default();
        for output in self.program().map_or(&[][..], |program| &program.outputs) {
            let (name, sets) = (&output.name, &output.index_sets);
            match &assignment.values[name] {
                Value::Array(values) => {
                    let ranges = sets.iter().map(|(low, high)| format!("{low}..{high}"));
                    let (ranges, values) = (ranges.format(", "), values.iter().format(", "));
                    let sides = sets.len();
                    text.push(format!("{name} = array{sides}d({ranges}, [{values}]);\n"));
                }
                value => text.push(format!("{name} = {value};\n")),
            }
        }
        text.push("----------\n");
        text
    }

    fn render_plainly(&self, assignment: &Assignment) -> Text {
        let mut text = Text::default();
        for output in self.program().map_or(&[][..], |program| &program.outputs) {
            let (name, row) = (&output.name, output.index_sets.last());
            let width = row.map_or(1, |&(low, high)| high.abs_diff(low) as usize + 1);
            match &assignment.values[name] {
                Value::Array(values) => {
                    let rows = values.chunks(width).map(|row| row.iter().join(", "));
                    text.push(format_args!("{name}:\n  {}\n", rows.format("\n  ")));
                }
                value => text.push(format_args!("{name}: {value}\n")),
            }
        }
        text
    }

    fn render_none(&self, is_proved: bool) -> Option<Text> {
        let word = if is_proved {
            "UNSATISFIABLE"
        } else {
            "UNKNOWN"
        };
        Some(format!("====={word}=====").into())
    }

    fn render_end(&self) -> Option<Text> {
        Some("==========".to_string().into())
    }
}
