//! The puzzles that there are, and those in a file.

use engine::{Control, Document, Error, Input, Instance, Request, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ENGINE;

/// One puzzle of a file.
#[derive(Deserialize)]
pub struct Source {
    name: String,
    format: Option<String>,
    index: usize,
}

impl Source {
    fn open(&self, bytes: Vec<u8>, control: &Control) -> Result<Document> {
        let input = Input::bytes(&self.name, bytes);
        ENGINE.open(self.format.iter().fold(input, Input::format), control)
    }

    fn read(&self, document: &Document) -> Result<Instance> {
        let absent =
            || Error::input(format!("there is no puzzle {}", self.index + 1)).in_file(&self.name);
        ENGINE.read(&document.entries().nth(self.index).ok_or_else(absent)?)
    }

    pub fn load(&self, bytes: Vec<u8>, control: &Control) -> Result<Instance> {
        self.read(&self.open(bytes, control)?)
    }

    pub fn describe(&self, bytes: Vec<u8>, control: &Control) -> Result<Value> {
        let document = self.open(bytes, control)?;
        let instance = self.read(&document)?;
        Ok(json!({
            "puzzle": instance.name(),
            "puzzles": document.entries().count(),
            "model": model(&instance, control)?,
            "warnings": instance.warnings(),
            "playable": instance.play().is_some(),
        }))
    }
}

pub fn model(instance: &Instance, control: &Control) -> Result<String> {
    let mut text = Vec::new();
    ENGINE.export(instance, "json", control, &mut text)?;
    Ok(String::from_utf8_lossy(&text).into())
}

/// Each puzzle with its rules, which are what its schema says of it.
pub fn catalogue(control: &Control) -> Result<Value> {
    let catalogue = ENGINE.catalogue(control)?;
    let puzzles = catalogue.puzzles.iter().map(|puzzle| {
        let rules = json!(ENGINE.schema(Some(puzzle.name))?)["description"].take();
        Ok(json!({"name": puzzle.name, "rules": rules, "examples": puzzle.examples, "formats": puzzle.formats}))
    });
    Ok(json!({"puzzles": puzzles.collect::<Result<Vec<_>>>()?}))
}

/// A built-in model, and its solution for the gallery.
pub fn example(name: &str, control: &Control) -> Result<Value> {
    let instance = ENGINE.load(Input::example(name), control)?;
    let report = ENGINE.report(&instance, &Request::solve(), control)?;
    let first = report.solutions.first();
    Ok(json!({
        "model": model(&instance, control)?,
        "svg": first.and_then(|solution| Some(solution.picture()?.to_svg())),

    }))
}
