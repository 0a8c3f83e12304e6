//! The command line with a puzzle and a backend from outside.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::*;
use crate::backend::{Backend, Findings};
use crate::control::Control;
use crate::encode::Encoding;
use crate::io::read::Document;
use crate::model::{Kind, Model, Query};
use crate::puzzle::Puzzle;

/// Denies no unknown field, and has a broken encoder.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Careless {
    #[serde(default)]
    label: String,
    #[serde(default)]
    parts: Vec<Part>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Part {
    weight: u8,
}

impl Puzzle for Careless {
    const NAME: &'static str = "careless";
    const EXAMPLE: &'static str = "{}";
    type Solution = ();

    fn encode<'a>(&'a self, _: &'a Control) -> Result<Encoding<'a, ()>> {
        panic!("the encoder is broken")
    }

    fn check(&self, _: &()) -> Result<(), String> {
        Ok(())
    }
}

struct Broken;

impl Backend for Broken {
    fn name(&self) -> &str {
        "broken"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Cnf]
    }

    fn solve(&self, _: &Model, _: Query, _: &Control, _: &mut Findings<'_>) -> Result<()> {
        panic!("the backend is broken")
    }
}

fn engine() -> Engine {
    Engine::standard().puzzle::<Careless>().backend(Broken)
}

/// The model as it is written again, or the refusal.
fn read(fields: &str, settings: &[(&str, &str)]) -> String {
    let mut document = Document::example("a", Careless::NAME, fields);
    document.settings = settings
        .iter()
        .map(|&(k, v)| (k.into(), v.into()))
        .collect();
    match engine().read(&document.only().unwrap()) {
        Ok(instance) => String::from_utf8(instance.puzzle.to_json().unwrap()).unwrap(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_arguments_are_consistent() {
    <Arguments as clap::CommandFactory>::command().debug_assert();
}

#[test]
fn an_unknown_field_is_refused_at_any_depth_though_the_type_allows_it() {
    assert_eq!(
        read("{\"parts\": [{\"weight\": 1},\n {\"wieght\": 2}]}", &[]),
        "example a: line 2, column 3: parts[1].wieght: unknown field `wieght` (did you mean `weight`?)"
    );
    assert!(read(r#"{"parts": [{"weight": 1, "comment": 0}]}"#, &[]).contains("unknown field"));
    assert!(read(r#"{"comment": [], "$schema": ""}"#, &[]).starts_with('{'));
}

#[test]
fn a_setting_is_json_where_that_suits_its_field_and_else_text() {
    assert_eq!(
        read(
            r#"{"label": "old"}"#,
            &[("label", "12"), ("parts", r#"[{"weight":7}]"#)]
        ),
        r#"{"puzzle":"careless","label":"12","parts":[{"weight":7}]}"#
    );
    assert!(read("{}", &[("label", "[1]")]).contains(r#""label":"[1]""#));
    assert_eq!(
        read(r#"{"parts": []}"#, &[("parts", r#"[{"weight":300}]"#)]),
        "example a: -D parts[0].weight: expected a whole number from 0 to 255, not 300"
    );
}

#[test]
fn a_panic_in_a_puzzle_or_a_backend_is_a_fault() {
    for words in [
        "engine solve --example careless",
        "engine solve --example sat --backend broken",
    ] {
        let console = Arc::new(Console::new(true));
        let command = Arguments::parse_from(words.split(' ')).command;
        assert_eq!(
            command
                .run(Context {
                    engine: engine(),
                    console: &console
                })
                .unwrap(),
            Exit::Fault
        );
    }
}
