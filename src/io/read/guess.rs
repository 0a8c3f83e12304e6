//! Tells a file's format from its ending and its content.

use itertools::Itertools;

use super::document::is_content;
use crate::error::{Error, Result};
use crate::puzzle::{Format, Splitter, Verifier};

/// What the name of a packed file has after that of its content.
pub(crate) const PACKED_ENDINGS: [&str; 3] = [".gz", ".bz2", ".xz"];

const JSON_NAMES: [&str; 2] = ["json", "jsonl"];

/// What choosing needs to know of a puzzle's [`Format`](crate::Format).
#[derive(Clone, Copy)]
pub(crate) struct KnownFormat {
    pub puzzle: &'static str,
    pub name: &'static str,
    pub fits: fn(&str) -> bool,
    pub verify_strictly: Option<Verifier>,
    endings: &'static [&'static str],
    pub parts: Option<Splitter>,
    pub is_written: bool,
}

impl KnownFormat {
    /// `puzzle` is empty for a format that may hold any.
    pub fn of<P>(puzzle: &'static str, format: &Format<P>) -> Self {
        KnownFormat {
            puzzle,
            name: format.name,
            fits: format.fits,
            verify_strictly: format.verify_strictly,
            endings: format.endings,
            parts: format.parts,
            is_written: format.write.is_some(),
        }
    }

    /// Whether it reads another program's JSON, which has no `puzzle` field.
    pub fn is_json(&self) -> bool {
        self.name == "json"
    }
}

/// What `--format` takes.
pub(crate) fn format_names(formats: &[KnownFormat]) -> impl Iterator<Item = &'static str> {
    let own = formats.iter().map(|format| format.name);
    JSON_NAMES.into_iter().chain(own).unique()
}

/// The format with a strict form that `name` names or, without a name, the only one.
pub(crate) fn strict(
    name: Option<&str>,
    formats: &[KnownFormat],
) -> Result<(&'static str, Verifier)> {
    let all = formats
        .iter()
        .filter_map(|f| Some((f.name, f.verify_strictly?)));
    let mut names = all.clone().map(|(name, _)| name);
    let chosen = all.filter(|&(own, _)| name.is_none_or(|name| name == own));
    chosen.exactly_one().map_err(|_| {
        Error::input(format!(
            "--strict is for the format {} alone",
            names.join(" or ")
        ))
    })
}

pub(crate) enum Choice {
    Json,
    JsonLines,
    Text(KnownFormat),
    /// The same, where only the content speaks for the format.
    Guess(KnownFormat),
}

/// The format that `--format` names.
pub(crate) fn named(name: &str, formats: &[KnownFormat]) -> Result<Choice> {
    match (name, formats.iter().rfind(|format| format.name == name)) {
        ("json", _) => Ok(Choice::Json),
        ("jsonl", _) => Ok(Choice::JsonLines),
        (_, Some(&format)) => Ok(Choice::Text(format)),
        (_, None) => Err(Error::input(format!("there is no format `{name}`"))
            .with_help(format!(
                "the formats are {}",
                format_names(formats).join(", ")
            ))
            .suggesting(name, format_names(formats))),
    }
}

/// The ending of the file called `file`, in small letters and after any packer's is taken off.
pub(super) fn ending_of(file: &str) -> String {
    let file = file.to_ascii_lowercase();
    let mut unpacked = PACKED_ENDINGS
        .iter()
        .filter_map(|own| file.strip_suffix(own));
    let name_and_ending = unpacked.next().unwrap_or(&file).rsplit_once('.');
    name_and_ending.map_or("", |(_, ending)| ending).into()
}

/// The format of a file with this `ending`. Where nothing decides between two, that is an error.
pub(super) fn guessed(ending: &str, text: &str, formats: &[KnownFormat]) -> Result<Choice> {
    if matches!(ending, "mzn" | "dzn") {
        let help = "run `engine minizinc DIR`, and then `minizinc --solver engine`";
        return Err(Error::input("a MiniZinc model must be flattened first").with_help(help));
    } else if text.trim_start().starts_with("<?xml") && !formats.iter().any(|own| (own.fits)(text))
    {
        return Err(Error::input(
            "the file is XML, but in no format that is read",
        ));
    }
    if matches!(ending, "jsonl" | "ndjson") {
        return Ok(Choice::JsonLines);
    }
    // A collection may begin with comments.
    let remarks = text
        .split_inclusive('\n')
        .take_while(|line| !is_content(line));
    let content = text[remarks.map(str::len).sum()..].trim_start();
    let opened = content.strip_prefix('{').map(str::trim_start);
    if ending == "json" || opened.is_some_and(|rest| rest.starts_with('"')) {
        return Ok(Choice::Json);
    }
    let own = formats.iter().filter(|format| !format.is_json());
    let mut candidates: Vec<_> = own
        .clone()
        .filter(|f| f.endings.contains(&ending))
        .collect();
    match candidates[..] {
        [&only] => return Ok(Choice::Text(only)),
        [] if opened.is_some() => return Ok(Choice::Json),
        [] => candidates.extend(own),
        _ => {}
    }
    candidates.retain(|format| (format.fits)(text));
    // A format for any puzzle begins in a way of its own, which a grid only resembles by chance.
    if candidates.iter().any(|format| format.puzzle.is_empty()) {
        candidates.retain(|format| format.puzzle.is_empty());
    }
    match candidates[..] {
        [&only] => Ok(Choice::Guess(only)),
        [] => Err(
            Error::input("the format cannot be told from the name or the content").with_help(
                format!(
                    "name it with --format: {}",
                    format_names(formats).join(", ")
                ),
            ),
        ),
        _ => {
            let mut flags = candidates.iter().map(|f| format!("--format {}", f.name));
            Err(Error::input(format!(
                "the format is ambiguous: {} would fit",
                flags.join(" or ")
            )))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guess(file: &str, text: &str) -> String {
        let format = |name, endings, fits| KnownFormat {
            puzzle: name,
            name,
            fits,
            verify_strictly: None,
            endings,
            parts: None,
            is_written: false,
        };
        let formats = [
            format("ones", &["one"], |text| text.contains('1')),
            format("twos", &["two"], |text| text.contains('2')),
        ];
        match guessed(&ending_of(file), text, &formats) {
            Ok(Choice::Text(format)) => format.name.into(),
            Ok(Choice::Guess(format)) => format!("{}?", format.name),
            Ok(Choice::Json) => "json".into(),
            Ok(Choice::JsonLines) => "jsonl".into(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn the_ending_decides_before_the_content() {
        assert_eq!(guess("A.ONE.xz", "2"), "ones");
        assert_eq!(guess("a.txt", "2"), "twos?");
        assert_eq!(guess("a.one", "{ \"puzzle\""), "json");
        assert_eq!(guess("a", "# week 1\n{\"puzzle\""), "json");
    }

    #[test]
    fn an_ambiguous_text_names_the_formats_that_fit() {
        assert!(guess("a", "12").contains("--format ones or --format twos"));
        assert!(guess("a", "3").contains("json, jsonl, ones, twos"));
    }
}
