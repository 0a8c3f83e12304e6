//! The text of one puzzle, and the places in it.

use std::path::Path;

use super::{KnownFormat, Setting, json};
use crate::error::{Error, ErrorKind};
use crate::json::is_within;
use crate::puzzle::Source;
use crate::show::words::escaped;

/// How an [`Entry`] is read.
#[derive(Clone, Copy)]
pub(crate) enum Reading {
    /// As JSON, of this puzzle unless it names one.
    Json(Option<&'static str>),
    Text(KnownFormat),
}

/// The text of one puzzle in a [`Document`](super::Document).
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(crate) file: &'a str,
    pub(crate) text: &'a str,
    pub(crate) first_line: usize,
    pub(crate) is_whole_file: bool,
    /// Whether it is the first in a file whose format was told from its content.
    pub(crate) is_guessed: bool,
    /// That of its file, if it is the first there and that is not UTF-8.
    pub(crate) encoding: Option<&'static str>,
    pub(crate) ending: &'a str,
    pub(crate) reading: Reading,
    pub(crate) settings: &'a [Setting],
    pub(crate) folder: Option<&'a Path>,
}

impl<'a> Entry<'a> {
    pub(crate) fn source(&self) -> Source<'a> {
        let mut source = Source::new(self.text, self.first_line);
        (source.ending, source.settings) = (self.ending, self.settings);
        source
    }

    /// The line that says how it was read, if its format was guessed, its encoding is not UTF-8 or
    /// its reader made `assumptions`.
    pub(crate) fn announcement(&self, assumptions: &[String]) -> Option<String> {
        let format = match self.reading {
            Reading::Text(format) => format.name,
            Reading::Json(_) => "json",
        };
        let mut clauses = vec![match self.is_guessed {
            true => format!("read as --format {format}, going by its content"),
            false => format!("read as {format}"),
        }];
        clauses.extend(self.encoding.map(|name| format!("in the encoding {name}")));
        clauses.extend_from_slice(assumptions);
        (self.is_guessed || clauses.len() > 1).then(|| clauses.join(", "))
    }

    /// Whether it begins as an object or a list does.
    pub(crate) fn is_json(&self) -> bool {
        self.text.trim_start().starts_with(['{', '['])
    }

    /// The file, and the line if there are other puzzles in it.
    pub fn label(&self) -> String {
        match self.is_whole_file {
            true => self.file.into(),
            false => format!("{}:{}", self.file, self.first_line),
        }
    }

    /// Completes the place of an error about this puzzle: its file, and the line and column of
    /// its JSON path.
    pub fn locate(&self, error: Error) -> Error {
        error.map_each(&|own| self.locate_one(own))
    }

    fn locate_one(&self, mut error: Error) -> Error {
        let is_input = error.kind() == ErrorKind::Input;
        if error.place().file.is_some() {
            return error;
        } else if matches!(self.reading, Reading::Text(format) if format.name == "toml")
            && error.place().line.is_none()
        {
            error = self.source().locate_in_toml(error);
        }
        let place = error.place_mut();
        place.file = Some(self.file.into());
        let is_set = |path: &mut String| self.settings.iter().any(|(key, _)| is_within(path, key));
        if let Some(path) = place.field.take_if(is_set) {
            place.field = Some(format!("-D {path}"));
        }
        if let (Reading::Json(_), None, Some(path)) = (self.reading, place.line, &place.field)
            && let Some(part) = json::find(self.text, path, place.character)
        {
            let found = self.source().error(part, "");
            (place.line, place.column) = (found.place().line, found.place().column);
        }
        if !self.is_whole_file {
            place.line.get_or_insert(self.first_line);
        }
        let index = place
            .line
            .and_then(|line| line.checked_sub(self.first_line));
        let line = index.and_then(|index| self.text.lines().nth(index));
        if let Some(line) = line.filter(|line| is_input && !line.trim().is_empty()) {
            place.excerpt = Some(excerpt(line, place.column.unwrap_or(1)));
        }
        error
    }
}

/// What is safe to show of `line`, before `column` and from it on.
fn excerpt(line: &str, column: usize) -> [String; 2] {
    const REACH: usize = 45;
    let at = line.char_indices().nth(column.saturating_sub(1));
    let (before, after) = line.split_at(at.map_or(line.len(), |(at, _)| at));
    let shown = |text: &str| escaped(&text.replace('\t', " "));
    [
        match before.char_indices().nth_back(REACH) {
            Some((cut, _)) => format!("…{}", shown(&before[cut..])),
            None => shown(before),
        },
        match after.char_indices().nth(REACH) {
            Some((cut, _)) => format!("{}…", shown(&after[..cut])),
            None => shown(after),
        },
    ]
}
