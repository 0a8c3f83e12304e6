//! What a text holds, and changing that by touch.

use engine::edit::{Edit, Selection};
use engine::{Control, Error, Result};
use serde_json::{Value, json};

use crate::games::learnt;
use crate::messages;
use crate::source::{Opened, Source};

/// Of a longer collection, only the puzzle that is shown is read beyond these.
const MOST_CHECKED: usize = 500;
const MOST_PRINTED: usize = 24;

fn is_full(error: &Error) -> bool {
    1 + error.others().len() >= Error::MOST
}

/// A fault is part of the answer, as a text that has one can still be mended or leafed through.
pub fn read(source: &Source, bytes: Vec<u8>, control: &Control) -> Value {
    let opened = match source.open(bytes, control) {
        Ok(opened) => opened,
        Err(error) => {
            let others = Vec::from_iter(error.others().iter().map(messages::of_error));
            return json!({"count": 1, "index": 0, "error": messages::of_error(&error), "otherErrors": others, "mayHaveMore": is_full(&error), "warnings": []});
        }
    };
    let (engine, instance) = (opened.engine(), opened.instance());
    let others = opened
        .document
        .entries()
        .enumerate()
        .take(MOST_CHECKED)
        .filter(|own| own.0 != opened.index);
    let errors = instance
        .as_ref()
        .err()
        .cloned()
        .into_iter()
        .chain(others.filter_map(|own| engine.read(&own.1).err()));
    let errors = Error::all(errors).err();
    let other_errors = errors
        .iter()
        .flat_map(|first| [first].into_iter().chain(first.others()));
    let other_errors = other_errors
        .skip(usize::from(instance.is_err()))
        .map(messages::of_error);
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
    json!({
        "count": count,
        "checked": count.min(MOST_CHECKED),
        "index": opened.index,
        "puzzle": draft.as_ref().map(|own| own.name()),
        "comment": draft.as_ref().and_then(|own| own.comment()).map(|own| own.as_str().map_or_else(|| own.to_string(), String::from)),
        "error": instance.as_ref().err().map(messages::of_error),
        "otherErrors": Vec::from_iter(other_errors),
        "mayHaveMore": errors.as_ref().is_some_and(is_full),
        "warnings": Vec::from_iter(valid.iter().flat_map(|own| own.warnings()).map(warning)),
        "isKind": opened.own.is_kind,
        "hasEditor": edited.is_some(),
        "remedy": edited.and_then(|own| own.panel.remedy),
        "hasGame": valid.is_some_and(|own| own.play().is_some()),
        "hasLogic": valid.is_some_and(|own| own.has_logic()),
        "svg": picture.map(|own| own.to_svg()),
    })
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
