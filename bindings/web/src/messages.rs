//! The engine's messages, with what they say of the command line turned into offers of the page.

use engine::Error;
use serde_json::{Value, json};

use crate::source::{RULES, UNNAMED};

/// What a message says of a flag or a command, and what the page says in its place.
const REWORDED: [(&str, &str); 5] = [
    (
        "name it with --format:",
        "choose its format in the menu, among",
    ),
    (
        "the file of a kind is read only for a model that is given by its path",
        "this model names a kind file, so open that file too",
    ),
    ("; --time-limit keeps dealing", ""),
    (" (-D goal=… asks for another)", ""),
    ("read as --format ", "read as "),
];

/// Takes `flag` out of `text`, and returns the words that followed it.
fn take_flags(text: &mut String, flag: &str) -> Vec<String> {
    let is_in_word = |own: char| own.is_alphanumeric() || "-_=".contains(own);
    let words = text
        .split(flag)
        .skip(1)
        .filter_map(|rest| rest.split(|own| !is_in_word(own)).next());
    let words = words.map(String::from).collect();
    *text = text.replace(flag, "");
    words
}

/// `text` for the page, with an offer for each format or setting that it suggests.
pub fn of_text(text: &str) -> Value {
    let text = match text.strip_prefix(UNNAMED) {
        Some(rest) if rest.starts_with(": ") => rest[2..].into(),
        Some(rest) if rest.starts_with(':') => format!("line {}", &rest[1..]),
        _ => text.into(),
    };
    let mut text = REWORDED
        .iter()
        .fold(text, |text, (old, new)| text.replace(old, new));
    let formats = take_flags(&mut text, "--format ").into_iter();
    let mut offers = Vec::from_iter(
        formats.map(|own| json!({"label": format!("Read as {own}"), "format": own})),
    );
    for setting in take_flags(&mut text, "-D ") {
        let offer = |(key, value): (&str, &str)| json!({"label": format!("Set {key} to {value}"), "settings": {key: value}});
        offers.extend(setting.split_once('=').map(offer));
    }
    json!({"text": text, "offers": offers})
}

pub fn of_error(error: &Error) -> Value {
    let (mut message, place) = (of_text(&error.to_string()), error.place());
    message["line"] = json!(place.line);
    message["column"] = json!(place.column);
    message["isInRules"] = json!(place.file.as_deref() == Some(RULES));
    message
}

/// A reason for "unsolvable" without the setting of its remedy, which the page offers as a button.
pub fn without_setting(reason: &str) -> String {
    let parts = reason
        .split_once(" (-D ")
        .and_then(|(before, rest)| Some([before, rest.split_once(')')?.1]));
    parts.map_or_else(|| reason.into(), |own| own.concat())
}
