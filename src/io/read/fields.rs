//! From an entry to a valid puzzle, with `-D` applied.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::value::{RawValue, to_raw_value};

use super::json::{Object, audit};
use crate::error::{Error, Result};
use crate::json::{Fault, MOST_LEVELS, is_within};
use crate::puzzle::erased::AnyPuzzle;
use crate::puzzle::{Setting, Source};

/// Makes a puzzle of one type from the well-formed JSON of a model. It has not been validated.
type FromJson<'a> = &'a dyn Fn(&str) -> Result<Arc<dyn AnyPuzzle>, Fault>;

/// A `puzzle` that was read from a text format, with the `settings` applied to it.
pub(crate) fn with_settings(
    puzzle: Arc<dyn AnyPuzzle>,
    from_json: FromJson<'_>,
    settings: &[Setting],
) -> Result<Arc<dyn AnyPuzzle>> {
    if settings.is_empty() {
        return puzzle.validate().map(|()| puzzle);
    }
    let fields = puzzle.to_json()?;
    let fields = String::from_utf8_lossy(&fields);
    let written = Source::new(&fields, 1);
    from_object(&Object::parse(&written)?, &written, from_json, settings)
}

/// The puzzle with the fields of `object`, which is the text of `source`.
pub(crate) fn from_object(
    object: &Object<'_>,
    source: &Source<'_>,
    from_json: FromJson<'_>,
    settings: &[Setting],
) -> Result<Arc<dyn AnyPuzzle>> {
    let puzzle = match settings {
        [] => from_json(source.text()).map_err(Error::from),
        _ => changed_by(settings, object, from_json),
    };
    let puzzle = puzzle.and_then(|own| own.validate().map(|()| own));
    puzzle.or_else(|mut error| {
        if setting_at(&error, settings).is_some() {
            // The fault is not in the file, so the path must not be looked up there.
            let field = &mut error.place_mut().field;
            *field = field.take().map(|path| format!("-D {path}"));
        } else {
            // Too deep a list is a better account of the fault than its type.
            for member in &object.0 {
                audit(source, member.value.get())?;
            }
        }
        Err(error)
    })
}

/// Which of the settings gave the field that is at fault.
fn setting_at(error: &Error, settings: &[Setting]) -> Option<usize> {
    let path = error.place().field.as_ref()?;
    (settings.iter()).rposition(|(key, _)| is_within(path, key) || is_within(key, path))
}

/// The object `outer`, or else a new one, with `value` at the end of the `path` of names.
fn set_inside(outer: Option<&RawValue>, path: &[&str], value: &RawValue) -> Option<Box<RawValue>> {
    let [name, rest @ ..] = path else {
        return Some(value.to_owned());
    };
    let text = outer.map_or("{}", RawValue::get);
    let mut members: IndexMap<String, &RawValue> = serde_json::from_str(text).ok()?;
    let inner = set_inside(members.get(*name).copied(), rest, value)?;
    members.insert(name.to_string(), &inner);
    to_raw_value(&members).ok()
}

/// The fields that the settings change, with their new values. A key such as `data.n` changes a
/// part of its field.
fn changed_fields<'s>(
    object: &Object<'_>,
    settings: impl Iterator<Item = (&'s str, &'s RawValue)>,
) -> Result<IndexMap<&'s str, Box<RawValue>>> {
    let mut changed = IndexMap::<_, Box<RawValue>>::new();
    for (key, value) in settings {
        let path = Vec::from_iter(key.split('.').take(MOST_LEVELS + 1));
        let old = changed
            .get(path[0])
            .map(|old| &**old)
            .or(object.get(path[0]));
        let new = set_inside(old, &path[1..], value).filter(|_| path.len() <= MOST_LEVELS);
        let refusal = || Error::input("no object has this field").in_field(key);
        changed.insert(path[0], new.ok_or_else(refusal)?);
    }
    Ok(changed)
}

/// Each setting is tried as JSON, and as text if its field refuses that.
fn changed_by(
    settings: &[Setting],
    object: &Object<'_>,
    from_json: FromJson<'_>,
) -> Result<Arc<dyn AnyPuzzle>> {
    let as_text = |text: &str| to_raw_value(text).expect("any string can be JSON");
    let mut values = Vec::new();
    for (key, text) in settings {
        let value = RawValue::from_string(text.clone()).unwrap_or_else(|_| as_text(text));
        audit(&Source::new(value.get(), 1), value.get())
            .map_err(|error| Error::input(error.cause()).in_field(key))?;
        values.push(value);
    }
    let mut refusals: Vec<Option<Error>> = vec![None; settings.len()];
    loop {
        let pairs = settings.iter().zip(&values);
        let changed = changed_fields(object, pairs.map(|((key, _), value)| (&**key, &**value)))?;
        let kept = object
            .0
            .iter()
            .filter(|own| !changed.contains_key(&*own.name));
        let members = (kept.map(|own| format!("{}:{}", own.key, own.value))).chain(
            changed
                .iter()
                .map(|(name, value)| format!("{}:{value}", as_text(name))),
        );
        let error = match from_json(&format!("{{{}}}", members.format(","))) {
            Ok(puzzle) => return Ok(puzzle),
            Err(fault) => fault.error,
        };
        let Some(index) = setting_at(&error, settings) else {
            return Err(error);
        };
        if let Some(as_json) = refusals[index].replace(error) {
            return Err(as_json);
        }
        if !values[index].get().starts_with('"') {
            values[index] = as_text(&settings[index].1);
        }
    }
}
