//! `engine schema`.

use clap::Args;
use schemars::SchemaGenerator;
use serde_json::{Value, json};

use super::{Context, Exit};
use crate::error::Result;
use crate::solve::registry::PuzzleType;

/// Print the JSON Schema of model files, for an editor to complete and check them
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine schema > engine.schema.json
  engine schema toggle")]
pub(super) struct Schema {
    /// The kind of puzzle [default: any]
    puzzle: Option<String>,
}

impl Schema {
    pub fn run(self, context: Context<'_>) -> Result<Exit> {
        let mut generator = SchemaGenerator::default();
        let mut schema = match &self.puzzle {
            Some(name) => of_one(context.engine.puzzle_named(name)?, &mut generator),
            None => of_any(
                &context.engine.puzzles().collect::<Vec<_>>(),
                &mut generator,
            ),
        };
        let definitions = generator.take_definitions(true);
        if !definitions.is_empty() {
            schema["$defs"] = definitions.into();
        }
        if let Some(fields) = schema.as_object_mut() {
            fields.shift_insert(0, "$schema".into(), json!(generator.settings().meta_schema));
        }
        match context.console.is_json {
            true => context.console.print_json(&schema)?,
            false => context.console.print(format!("{schema:#}\n").as_bytes()),
        }
        Ok(Exit::Done)
    }
}

fn names(kind: &dyn PuzzleType) -> Vec<&'static str> {
    [&[kind.name()], kind.aliases()].concat()
}

/// The puzzle's own fields, and those that the reader takes for every puzzle.
fn of_one(kind: &dyn PuzzleType, generator: &mut SchemaGenerator) -> Value {
    let mut schema = kind.schema(generator);
    schema.ensure_object();
    let mut schema = schema.to_value();
    schema["title"] = kind.name().into();
    schema["properties"]["puzzle"] =
        json!({"description": "The kind of puzzle.", "enum": names(kind)});
    schema["properties"]["comment"] = json!({"description": "Anything, for people to read."});
    schema["properties"]["$schema"] = json!({"description": "Where an editor finds this schema."});
    match schema["required"].as_array_mut() {
        Some(required) => required.insert(0, "puzzle".into()),
        None => schema["required"] = json!(["puzzle"]),
    }
    if schema.get("additionalProperties").is_none() {
        schema["unevaluatedProperties"] = false.into();
    }
    schema
}

/// Choosing by the `puzzle` field lets an editor name the fault within the right puzzle.
fn of_any(kinds: &[&dyn PuzzleType], generator: &mut SchemaGenerator) -> Value {
    let cases = kinds.iter().map(|&kind| {
        let test = json!({"properties": {"puzzle": {"enum": names(kind)}}, "required": ["puzzle"]});
        json!({"if": test, "then": of_one(kind, generator)})
    });
    json!({
        "title": "A model file",
        "type": "object",
        "properties": {"puzzle": {"enum": kinds.iter().flat_map(|&kind| names(kind)).collect::<Vec<_>>()}},
        "required": ["puzzle"],
        "allOf": cases.collect::<Vec<_>>(),
    })
}
