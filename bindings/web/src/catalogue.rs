//! The puzzles that there are, and what can be done with each.

use engine::edit::Selection;
use engine::{Control, ErrorKind, Input, Options, Request, Result};
use serde_json::{Value, json};

use crate::source::{ENGINE, Equipped};
use crate::within;

/// The groups of the gallery, in order. What can be done with a puzzle says which it is in.
const GROUPS: [&str; 4] = [
    "Puzzles of moves",
    "Logic puzzles",
    "Placing pieces",
    "Models and file formats",
];
/// A question that does not apply is refused long before this.
const PROBE_SECONDS: f64 = 0.1;

/// A built-in model, with its comment.
pub fn example(name: &str, control: &Control) -> Result<String> {
    let document = ENGINE.open(Input::example(name), control)?;
    match document.text().contains("\"puzzle\"") {
        true => Ok(document.text().into()),
        false => ENGINE.model_file(&document, None),
    }
}

/// Each puzzle with its example and a picture of that. The build asks for this, and the page has it from the start.
pub fn gallery(control: &Control) -> Result<Value> {
    let (catalogue, mut puzzles) = (ENGINE.catalogue(control)?, Vec::new());
    for name in catalogue.puzzles.iter().map(|own| own.name) {
        let document = ENGINE.open(Input::example(name), control)?;
        let (entry, text) = (document.only()?, example(name, control)?);
        let (instance, has_editor) = (
            ENGINE.read(&entry)?,
            ENGINE
                .draft(&entry)?
                .edit(Selection::default(), None)
                .is_some(),
        );
        let group = match instance.play() {
            Some(_) => usize::from(instance.has_logic()),
            None => 3 - usize::from(has_editor),
        };
        let solution = ENGINE
            .report(&instance, &Request::solve(), control)?
            .solutions
            .pop();
        let pictures = [instance.picture(), solution.and_then(|own| own.picture())];
        // A moving picture would distract.
        let svg = pictures
            .into_iter()
            .rev()
            .flatten()
            .map(|own| own.to_svg())
            .find(|own| !own.contains("<animateTransform"));
        puzzles.push(json!({
            "name": name,
            "title": ENGINE.about(name)?.title,
            "rules": ENGINE.schema(Some(name))?["description"],
            "group": GROUPS[group],
            "text": text,
            "svg": svg,
        }));
    }
    let mut formats = Vec::from_iter(catalogue.puzzles.iter().flat_map(|own| &own.formats));
    formats.sort();
    formats.dedup();
    Ok(json!({"groups": GROUPS, "puzzles": puzzles, "formats": formats}))
}

fn applies<T>(outcome: Result<T>) -> bool {
    !outcome.is_err_and(|error| error.kind() == ErrorKind::Unsupported)
}

/// What holds for every puzzle of one kind. Its example shows which questions apply.
pub fn about(
    Equipped { engine, kind, .. }: &Equipped,
    name: &str,
    options: Options,
) -> Result<Value> {
    let (mut about, probe) = (json!(engine.about(name)?), || {
        within(PROBE_SECONDS, options.clone())
    });
    let (counts, deals, is_rated) = match kind {
        Some(kind) => (!kind.has_moves(), true, true),
        None => {
            let sample = engine.load(Input::example(name), &Control::new(&options))?;
            let has_cost = || {
                engine
                    .report(&sample, &Request::solve(), &within(1.0, options.clone()))
                    .is_ok_and(|own| own.objective.is_some())
            };
            (
                applies(engine.report(&sample, &Request::unique(), &probe())),
                applies(engine.deal(&sample, &within(0.0, options.clone()))),
                sample.has_logic() || has_cost(),
            )
        }
    };
    about["schema"] = engine.schema(Some(name))?;
    about["kindText"] = json!(engine.kind_text(name).ok());
    (about["counts"], about["deals"], about["isRated"]) =
        (counts.into(), deals.into(), is_rated.into());
    Ok(about)
}
