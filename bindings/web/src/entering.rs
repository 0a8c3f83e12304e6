//! What a text holds, and changing that by touch.

use engine::edit::{Edit, Selection};
use engine::{Control, Error, Result};
use serde_json::{Value, json};

use crate::games::learnt;
use crate::messages;
use crate::source::{Opened, Source};

/// Of a longer collection, only the puzzle that is shown is read beyond these.
const MOST_CHECKED: usize = 500;
/// In a longer text, each puzzle is read only up to its first error.
const LONGEST_GATHERED: usize = 200_000;
const MOST_PRINTED: usize = 24;

/// A fault is part of the answer, as a text that has one can still be mended or leafed through.
pub fn read(source: &Source, bytes: Vec<u8>, control: &Control) -> Value {
    let is_short = bytes.len() <= LONGEST_GATHERED;
    let opened = match gathering_if(is_short, || source.open(bytes, control)) {
        Ok(opened) => opened,
        Err(error) => {
            return with_errors(
                json!({"count": 1, "index": 0, "warnings": []}),
                Some(error),
                Vec::new(),
                is_short,
            );
        }
    };
    let (engine, instance) = (
        opened.engine(),
        gathering_if(is_short, || opened.instance()),
    );
    let entries = opened.document.entries().enumerate().take(MOST_CHECKED);
    let others = entries.filter(|own| own.0 != opened.index);
    let others = others.filter_map(|own| gathering_if(is_short, || engine.read(&own.1)).err());
    let others = others.take(Error::MOST).collect();
    let mut draft = opened.entry().and_then(|own| engine.draft(&own)).ok();
    let (valid, count) = (instance.as_ref().ok(), opened.document.entries().count());
    let warning = |text: &String| {
        let mut message = messages::of_text(text);
        message["isSlip"] = json!(!text.contains(": read as "));
        message
    };
    let edited = draft
        .as_mut()
        .and_then(|own| own.edit(Selection::default(), None));
    let picture = valid
        .and_then(|own| own.picture())
        .or(edited.as_ref().map(|own| own.picture.clone()));
    let reading = json!({
        "count": count,
        "checked": count.min(MOST_CHECKED),
        "index": opened.index,
        "puzzle": draft.as_ref().map(|own| own.name()),
        "comment": draft.as_ref().and_then(|own| own.comment()).map(|own| own.as_str().map_or_else(|| own.to_string(), String::from)),
        "warnings": Vec::from_iter(valid.iter().flat_map(|own| own.warnings()).map(warning)),
        "isKind": opened.own.is_kind,
        "hasEditor": edited.is_some(),
        "remedy": edited.and_then(|own| own.panel.remedy),
        "hasGame": valid.is_some_and(|own| own.play().is_some()),
        "hasLogic": valid.is_some_and(|own| own.has_logic()),
        "svg": picture.map(|own| own.to_svg()),
    });
    with_errors(reading, instance.err(), others, is_short)
}

fn gathering_if<T>(is_short: bool, read: impl FnOnce() -> Result<T>) -> Result<T> {
    if is_short {
        Error::gathering(read)
    } else {
        read()
    }
}

/// A `reading` with the error of its `own` puzzle, and those of the `others` in its text.
fn with_errors(
    mut reading: Value,
    own: Option<Error>,
    others: Vec<Error>,
    is_short: bool,
) -> Value {
    let all = own
        .iter()
        .chain(&others)
        .flat_map(|first| [first].into_iter().chain(first.others()));
    let mut all = Vec::from_iter(all.take(Error::MOST).map(messages::of_error));
    reading["mayHaveMore"] = json!(all.len() == Error::MOST || own.is_some() && !is_short);
    reading["error"] = json!(own.map(|_| all.remove(0)));
    reading["otherErrors"] = all.into();
    reading
}

/// What a game has learnt in the choices `spots` is part of what is edited, and so outlasts the edit.
pub fn edit(
    opened: &Opened,
    spots: &[usize],
    selection: Selection,
    edit: Option<Edit>,
) -> Result<Value> {
    let mut draft = learnt(opened, spots)?;
    let Some(edited) = draft.edit(selection, edit) else {
        return Ok(json!({"svg": null}));
    };
    Ok(json!({
        "svg": edited.picture.to_svg(),
        "panel": edited.panel,
        "selection": edited.selection,
        "refusal": edited.refusal,
        "changed": edited.is_changed.then(|| opened.rewritten(Some(&draft))).transpose()?,
    }))
}

/// The puzzles that can be read, from the one that is shown, unsolved.
pub fn sheet(opened: &Opened) -> Result<Value> {
    let mut pictures = Vec::new();
    for entry in opened
        .document
        .entries()
        .skip(opened.index)
        .take(MOST_PRINTED)
    {
        let drawn = || {
            Some(
                opened
                    .engine()
                    .draft(&entry)
                    .ok()?
                    .edit(Selection::default(), None)?
                    .picture,
            )
        };
        pictures.extend(
            opened
                .engine()
                .read(&entry)
                .ok()
                .and_then(|own| own.picture().or_else(drawn))
                .map(|own| own.to_svg()),
        );
    }
    Ok(json!({"svgs": pictures}))
}
