//! The structure of JSON: an object's members, repeated fields, depth, and where a path leads.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::puzzle::Source;

/// A field of an object, with its value still as text.
pub(crate) struct Member<'a> {
    pub name: Cow<'a, str>,
    pub value: &'a RawValue,
    /// The name as it is written.
    pub key: &'a str,
}

/// The members of an object, in order.
pub(crate) struct Object<'a>(pub Vec<Member<'a>>);

impl<'a> Object<'a> {
    /// The object that is all of `source`, if no field is repeated at any depth.
    pub fn parse(source: &Source<'a>) -> Result<Self> {
        let text = source.text();
        let object: Object = serde_json::from_str(text).map_err(|cause| {
            // Skipping over values describes their faults less well than reading them.
            audit(source, text).err().unwrap_or_else(|| {
                syntax_error(source, text, &cause)
                    .with_help("a file holds one object, or one a line")
            })
        })?;
        let mut seen = HashSet::new();
        for member in &object.0 {
            if !seen.insert(&member.name) {
                return Err(source.error(member.key, repeated(&member.name)));
            }
            // Other values are spared a second reading: their depth shows when they are used.
            if member.value.get().contains('{') || is_remark(&member.name) {
                audit(source, member.value.get())?;
            }
        }
        Ok(object)
    }

    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        let member = self.0.iter().find(|member| member.name == name);
        member.map(|member| member.value)
    }
}

/// Whether this is a field that any file may have at its top, for people and editors.
fn is_remark(name: &str) -> bool {
    matches!(name, "$schema" | "comment")
}

fn repeated(name: &str) -> String {
    format!("the field `{name}` is given twice")
}

/// Refuses `part`, a slice of the source, if it is malformed or too deep, or repeats a field.
pub(crate) fn audit(source: &Source<'_>, part: &str) -> Result<()> {
    match serde_json::from_str::<Audited>(part) {
        Ok(_) => Ok(()),
        Err(cause) => Err(syntax_error(source, part, &cause)),
    }
}

/// serde's words, without the position that it appends.
fn bare_message(cause: &serde_json::Error) -> String {
    let mut text = cause.to_string();
    if cause.line() > 0 {
        text.truncate(text.rfind(" at line ").unwrap_or(text.len()));
    }
    match &text[..] {
        // serde_json takes 127 levels, and reads a member's value apart from its object.
        "recursion limit exceeded" => crate::json::TOO_DEEP.into(),
        _ => text,
    }
}

fn syntax_error(source: &Source<'_>, part: &str, cause: &serde_json::Error) -> Error {
    if cause.is_eof() {
        let end = &part[part.trim_end().len()..];
        return source.error(end, "the JSON ends before it is complete");
    }
    let lines = part
        .split_inclusive('\n')
        .take(cause.line().saturating_sub(1));
    let at = lines.map(str::len).sum::<usize>() + cause.column();
    let rest = &part[part.floor_char_boundary(at.saturating_sub(1))..];
    let error = source.error(rest, bare_message(cause));
    match rest.chars().next() {
        Some('\'' | '“' | '”' | '„' | '‘') => {
            error.with_help("JSON takes straight double quotes")
        }
        Some('/' | '#') => {
            error.with_help("JSON has no comments, but a model may have a field `comment`")
        }
        _ => error,
    }
}

/// Where in `text` the value at a path such as `tubes[2][0]` is, or else the nearest around it.
/// In a string, `character` names a place from 1.
pub(super) fn find<'a>(text: &'a str, path: &str, character: Option<usize>) -> Option<&'a str> {
    let (mut value, mut rest, mut found) = (text, path, None);
    while let Some((place, inner, after)) = step(value, rest) {
        (found, value, rest) = (Some(place), inner, after);
    }
    match character.zip(value.strip_prefix('"').filter(|_| rest.is_empty())) {
        Some((character, string)) => (1..character).try_fold(string, |s, _| after_character(s)),
        None => None,
    }
    .or(found)
}

/// The rest of a string as it is written, after one character or the escapes for one.
fn after_character(string: &str) -> Option<&str> {
    string.get(match string.as_bytes() {
        [
            b'\\',
            b'u',
            b'd' | b'D',
            b'8' | b'9' | b'a' | b'b' | b'A' | b'B',
            ..,
        ] => 12..,
        [b'\\', b'u', ..] => 6..,
        [b'\\', ..] => 2..,
        _ => string.chars().next()?.len_utf8()..,
    })
}

/// Follows the first step of `path`: where it begins, its value, and the rest of the path.
fn step<'a, 'p>(value: &'a str, path: &'p str) -> Option<(&'a str, &'a str, &'p str)> {
    if path.is_empty() {
        return None;
    }
    if value.starts_with('[') {
        let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
        let elements: Vec<&RawValue> = serde_json::from_str(value).ok()?;
        let element = elements.get(index.parse::<usize>().ok()?)?.get();
        return Some((element, element, rest));
    }
    // A name may itself hold dots and brackets, so the longest that fits is taken.
    let path = path.strip_prefix('.').unwrap_or(path);
    let Object(members) = serde_json::from_str(value).ok()?;
    let fitting = members.iter().filter_map(|member| {
        let rest = path.strip_prefix(&*member.name)?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some((
            member.key,
            member.value.get(),
            rest,
        ))
    });
    fitting.min_by_key(|(_, _, rest)| rest.len())
}

/// A field's name, borrowed unless it has escapes.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, _>()? {
            let key = key.get();
            let Name(name) = serde_json::from_str(key).map_err(de::Error::custom)?;
            self.0.push(Member { name, value, key });
        }
        Ok(self)
    }
}

/// Any value in which no object repeats a field.
struct Audited;

impl<'de> Deserialize<'de> for Audited {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Audited)
    }
}

macro_rules! accept {
    ($($method:ident($($plain:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $plain)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Audited {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    accept!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element::<Audited>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some(Name(name)) = map.next_key()? {
            if let Some(name) = seen.replace(name) {
                return Err(de::Error::custom(repeated(&name)));
            }
            map.next_value::<Audited>()?;
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> Option<String> {
        let error = Object::parse(&Source::new(text, 1)).err();
        error.map(|error| error.to_string())
    }

    #[test]
    fn a_repeated_field_is_refused_at_any_depth_and_in_any_spelling() {
        assert_eq!(
            refusal("{\"a\":1,\n\"\\u0061\":2}").unwrap(),
            "line 2, column 1: the field `a` is given twice"
        );
        assert_eq!(
            refusal("{\n\"é\":[{\"b\":1,\"b\":1}]}").unwrap(),
            "line 2, column 15: the field `b` is given twice"
        );
        assert_eq!(refusal(r#"{"a":[{"a":1},{"a":1}]}"#), None);
    }

    #[test]
    fn nesting_is_taken_up_to_the_limit() {
        let nested = |depth: usize| {
            format!(
                "{{\"comment\":{}{}}}",
                "[".repeat(depth - 1),
                "]".repeat(depth - 1)
            )
        };
        assert_eq!(refusal(&nested(128)), None);
        assert!(refusal(&nested(129)).unwrap().contains("128"));
        assert!(
            refusal(&nested(100_000)[..100_000])
                .unwrap()
                .contains("128")
        );
    }

    #[test]
    fn a_path_leads_to_its_value_or_the_nearest_around_it() {
        let text = r#" {"a": [1, [2, {"b": 0, "b.c": 3}]]}"#;
        assert_eq!(find(text, "a[1][0]", None), Some("2"));
        assert_eq!(find(text, "a[1][1].b.c", None), Some("\"b.c\""));
        assert_eq!(find(text, "a[7]", None), Some("\"a\""));
        assert_eq!(find(text, "z", None), None);
    }

    #[test]
    fn a_character_of_a_string_is_found_past_its_escapes() {
        let text = r#"{"a": "é\n\u00e9\ud83d\ude00xy"}"#;
        assert_eq!(find(text, "a", Some(5)), Some("xy\""));
        assert_eq!(find(text, "a", Some(99)), Some("\"a\""));
    }
}
