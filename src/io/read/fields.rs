//! From an entry to a typed puzzle: no unknown field, `-D` applied, and validated.

use indexmap::IndexMap;
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Deserializer};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::explain::{Fault, Json};
use super::json::{Object, audit, is_remark};
use crate::error::{Error, Result};
use crate::puzzle::{Puzzle, Setting, Source};

/// The most names in its key, as JSON nests no deeper.
const MOST_NAMES: usize = 128;

/// The puzzle in `source`, by its format of this name.
pub(crate) fn from_text<P: Puzzle>(format: &str, source: &mut Source<'_>) -> Result<P> {
    let settings = source.settings;
    let format = P::FORMATS.iter().find(|own| own.name == format);
    let format = format.ok_or_else(|| Error::internal("a puzzle was given another's format"))?;
    let puzzle = (format.read)(source)?;
    if settings.is_empty() {
        return puzzle.validate().map(|()| puzzle);
    }
    let fields = serde_json::to_string(&puzzle).map_err(|e| Error::internal(e.to_string()))?;
    let written = Source::new(&fields, 1);
    from_object(&Object::parse(&written)?, &written, settings)
}

/// The puzzle with the fields of `object`, which is the text of `source`.
pub(crate) fn from_object<P: Puzzle>(
    object: &Object<'_>,
    source: &Source<'_>,
    settings: &[Setting],
) -> Result<P> {
    let puzzle = with_settings::<P>(object, settings).and_then(|p| p.validate().map(|()| p));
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

/// Whether `path` names the field `outer`, or something inside it.
pub(super) fn is_within(path: &str, outer: &str) -> bool {
    (path.strip_prefix(outer)).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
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
        let path = Vec::from_iter(key.split('.').take(MOST_NAMES + 1));
        let old = changed
            .get(path[0])
            .map(|old| &**old)
            .or(object.get(path[0]));
        let new = set_inside(old, &path[1..], value).filter(|_| path.len() <= MOST_NAMES);
        let refusal = || Error::input("no object has this field").in_field(key);
        changed.insert(path[0], new.ok_or_else(refusal)?);
    }
    Ok(changed)
}

/// Each setting is tried as JSON, and as text if its field refuses that.
fn with_settings<P: Puzzle>(object: &Object<'_>, settings: &[Setting]) -> Result<P> {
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
        let mut object = object.clone();
        for (name, value) in &changed {
            object.set(name, value);
        }
        let members = object.0.iter().map(|member| (&*member.name, member.value));
        let own = members.filter(|&(name, _)| name != "puzzle" && !is_remark(name));
        let quick = MapDeserializer::<_, serde_json::Error>::new(own.clone());
        let careful = || MapDeserializer::new(own.map(|(name, value)| (name, Json(value))));
        let error = match read_twice(quick, careful, field_names::<P>) {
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

/// The value of `json`, in which every field is known, whether or not its type denies unknown ones.
pub(crate) fn deserialize<T: DeserializeOwned>(json: &RawValue) -> Result<T, Fault> {
    read_twice(json, || Json(json), Vec::new)
}

/// Reads `quick`, and if that fails `careful`, which is the same value. For a misspelt field,
/// `known` gives the names to suggest.
fn read_twice<'de, T: DeserializeOwned, D: Deserializer<'de, Error = Fault>>(
    quick: impl Deserializer<'de>,
    careful: impl FnOnce() -> D,
    known: fn() -> Vec<String>,
) -> Result<T, Fault> {
    let mut has_unknown = false;
    if let (Ok(value), false) = (
        serde_ignored::deserialize(quick, |_| has_unknown = true),
        has_unknown,
    ) {
        return Ok(value);
    }
    let mut unknown = None;
    let mut note = |path: serde_ignored::Path<'_>| {
        if let (None, serde_ignored::Path::Map { key, .. }) = (&unknown, &path) {
            unknown = Some((key.clone(), written(&path)));
        }
    };
    let value =
        serde_path_to_error::deserialize(serde_ignored::Deserializer::new(careful(), &mut note));
    // A misspelt field explains a missing one, so it is reported first.
    if let Some((name, path)) = unknown {
        let error = Error::input(format!("unknown field `{name}`")).in_field(path);
        return Err(error
            .suggesting(&name, known().iter().map(String::as_str))
            .into());
    }
    value.map_err(|cause| {
        let path = cause.path().iter().next().map(|_| cause.path().to_string());
        let fault = cause.into_inner();
        Fault {
            error: path.into_iter().fold(fault.error, Error::in_field),
            ..fault
        }
    })
}

fn written(path: &serde_ignored::Path<'_>) -> String {
    use serde_ignored::Path;
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}[{index}]", written(parent)),
        Path::Map { parent, key } => match written(parent) {
            outer if outer.is_empty() => key.clone(),
            outer => format!("{outer}.{key}"),
        },
        Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => written(parent),
    }
}

/// The names of the puzzle's fields, at any depth.
fn field_names<P: Puzzle>() -> Vec<String> {
    let schema = schemars::schema_for!(P).to_value();
    let (mut names, mut pending) = (Vec::new(), vec![&schema]);
    while let Some(value) = pending.pop() {
        if let Value::Object(fields) = &value["properties"] {
            names.extend(fields.keys().cloned());
        }
        pending.extend(
            value
                .as_object()
                .into_iter()
                .flat_map(|object| object.values()),
        );
        pending.extend(value.as_array().into_iter().flatten());
    }
    names
}
