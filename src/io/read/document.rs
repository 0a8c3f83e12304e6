//! A file as text of a known format, and the puzzles in it.

use std::ops::Range;
use std::path::PathBuf;

use encoding_rs::UTF_8;
use itertools::Itertools;
use serde::de::IgnoredAny;

use super::guess::{Choice, ending_of, guessed, named};
use super::{Entry, KnownFormat, Reading, Setting, text, unpack};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::puzzle::{Source, Splitter};

/// How a text falls into puzzles.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Whole,
    /// A JSON object a line.
    Lines,
    /// Indented JSON objects, each with its closing brace at the start of a line.
    Objects,
    /// As its format has found.
    Parts,
}

/// The text of one file, of a known format, from [`Engine::open`](crate::Engine::open).
pub struct Document {
    name: String,
    text: String,
    reading: Reading,
    layout: Layout,
    parts: Vec<Range<usize>>,
    is_guessed: bool,
    ending: String,
    /// Its name, unless it is UTF-8.
    encoding: Option<&'static str>,
    pub(crate) settings: Vec<Setting>,
    /// That of its file, if it was given by a path.
    pub(crate) folder: Option<PathBuf>,
}

impl Document {
    /// Unpacks and decodes the file called `name`, and finds its format unless `format` names it.
    pub(crate) fn new(
        name: &str,
        content: Vec<u8>,
        format: Option<&str>,
        formats: &[KnownFormat],
        control: &Control,
    ) -> Result<Self> {
        let (text, encoding) = text::decoded(&unpack::unpacked(content, control)?)?;
        let ending = ending_of(name);
        let choice = match format {
            Some(format) => named(format, formats)?,
            None => guessed(&ending, &text, formats)?,
        };
        let (is_guessed, mut parts) = (matches!(choice, Choice::Guess(_)), Vec::new());
        let (reading, layout) = match choice {
            Choice::Json => (Reading::Json(None), json_layout(&text, false)),
            Choice::JsonLines => (Reading::Json(None), json_layout(&text, true)),
            Choice::Text(format) | Choice::Guess(format) => {
                parts = places(&text, format.parts)?;
                let layout = match parts.len() {
                    2.. => pass_over_gaps(&text, &parts).map(|()| Layout::Parts)?,
                    _ => Layout::Whole,
                };
                (Reading::Text(format), layout)
            }
        };
        let mut document = Document {
            name: name.into(),
            text,
            reading,
            layout,
            parts,
            is_guessed,
            ending,
            encoding: (encoding != UTF_8).then(|| encoding.name()),
            settings: Vec::new(),
            folder: None,
        };
        // Comments alone are left for the reader to refuse.
        if document.entries().next().is_none() {
            document.layout = Layout::Whole;
        }
        Ok(document)
    }

    /// A built-in model of `puzzle`.
    pub(crate) fn example(name: &str, puzzle: &'static str, model: &str) -> Self {
        Document {
            name: format!("example {name}"),
            text: model.into(),
            reading: Reading::Json(Some(puzzle)),
            layout: Layout::Whole,
            parts: Vec::new(),
            is_guessed: false,
            ending: String::new(),
            encoding: None,
            settings: Vec::new(),
            folder: None,
        }
    }

    /// Cuts answers that are no JSON into parts, as `split` does their puzzles.
    #[cfg(feature = "cli")]
    pub(crate) fn split_answers(&mut self, split: Option<Splitter>) -> Result<()> {
        if self.entries().all(|answer| !answer.is_json()) {
            self.parts = places(&self.text, split)?;
            self.layout = if self.parts.len() > 1 {
                Layout::Parts
            } else {
                Layout::Whole
            };
        }
        Ok(())
    }

    /// All of it, unpacked and decoded.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn has_a_puzzle_a_line(&self) -> bool {
        self.layout == Layout::Lines
    }

    /// The text of each puzzle: at least one, each found only when it is asked for.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> + Send {
        let (mut parts, mut last) = (self.parts.iter().cloned(), 0..0);
        let mut first_line = 1;
        let pieces = std::iter::from_fn(move || {
            let rest = &self.text[last.end..];
            let up_to = |length: Option<usize>| last.end..last.end + length.unwrap_or(rest.len());
            let next = match self.layout {
                Layout::Parts => parts.next()?,
                _ if rest.is_empty() => return None,
                Layout::Whole => up_to(None),
                Layout::Lines => up_to(rest.find('\n').map(|at| at + 1)),
                Layout::Objects => up_to(end_of_object(rest)),
            };
            first_line += self.text[last.start..next.start].matches('\n').count();
            last = next.clone();
            Some(Entry {
                file: &self.name,
                text: &self.text[next],
                first_line,
                is_whole_file: self.layout == Layout::Whole,
                is_guessed: false,
                encoding: None,
                ending: &self.ending,
                reading: self.reading,
                settings: &self.settings,
                folder: self.folder.as_deref(),
            })
        });
        let pieces = pieces.filter(|entry| self.layout != Layout::Lines || is_content(entry.text));
        let mut entries = pieces.peekable();
        if let Some(first) = entries.peek_mut() {
            (first.is_guessed, first.encoding) = (self.is_guessed, self.encoding);
        }
        entries
    }

    /// The text of its one puzzle. It is an error if there are several.
    pub fn only(&self) -> Result<Entry<'_>> {
        self.entries().exactly_one().map_err(|_| {
            Error::input("there are several puzzles, where only one can be taken")
                .in_file(&self.name)
        })
    }
}

/// Where in `text` the puzzles are that `split` finds.
fn places(text: &str, split: Option<Splitter>) -> Result<Vec<Range<usize>>> {
    let parts = split.map(|split| split(text)).unwrap_or_default();
    let mut end = 0;
    let place = |part: &&str| {
        let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr());
        let start = start.filter(|&start| start >= end && start + part.len() <= text.len())?;
        end = start + part.len();
        Some(start..end)
    };
    let places: Option<_> = parts.iter().map(place).collect();
    places.ok_or_else(|| Error::internal("a format's parts are not slices of the text, in order"))
}

/// No reader sees the lines between the `parts`, so it is made sure here that none could be data.
fn pass_over_gaps(text: &str, parts: &[Range<usize>]) -> Result<()> {
    let starts = parts.iter().map(|part| part.start).chain([text.len()]);
    let ends = [0].into_iter().chain(parts.iter().map(|part| part.end));
    let gaps = ends
        .zip(starts)
        .flat_map(|(from, to)| text[from..to].lines());
    // A rule that is drawn between two puzzles holds nothing.
    let mut gaps = gaps.filter(|line| line.contains(char::is_alphanumeric));
    let mut rows = parts.iter().flat_map(|part| text[part.clone()].lines());
    Source::new(text, 1).pass_over(&mut gaps, &mut rows)
}

pub(super) fn is_content(line: &str) -> bool {
    line.trim_start().chars().next().is_some_and(|c| c != '#')
}

/// Where the next object begins, after the end of this one.
fn end_of_object(text: &str) -> Option<usize> {
    text.match_indices("\n}").find_map(|(at, brace)| {
        let next = text[at + brace.len()..].trim_start();
        next.starts_with('{').then_some(text.len() - next.len())
    })
}

/// In one object of several lines, neither the first line nor the last is a whole object.
fn json_layout(text: &str, is_named_lines: bool) -> Layout {
    let is_whole =
        |line: &str| line.starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok();
    let mut lines = text.lines().map(str::trim).filter(|line| is_content(line));
    match (lines.next(), lines.next_back()) {
        (Some(first), Some(last))
            if first != "{" && (is_named_lines || is_whole(first) || is_whole(last)) =>
        {
            Layout::Lines
        }
        (_, None) if is_named_lines => Layout::Lines,
        (_, Some(_)) if end_of_object(text).is_some() => Layout::Objects,
        _ => Layout::Whole,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_lines(name: &str, text: &str) -> Vec<usize> {
        let document = Document::new(name, text.into(), None, &[], &Control::for_tests()).unwrap();
        document.entries().map(|entry| entry.first_line).collect()
    }

    #[test]
    fn json_falls_into_its_puzzles_whatever_the_ending() {
        assert_eq!(first_lines("a.json", "{}\n\n# note\n{}"), [1, 4]);
        assert_eq!(first_lines("a", "{\"cut\":\n{}\n"), [1, 2]);
        assert_eq!(first_lines("a.jsonl", "{\n \"a\": 1\n}\n\n{\n}\n"), [1, 5]);
        assert_eq!(first_lines("a.json", "{\"a\":[\n{}\n]}"), [1]);
    }

    #[test]
    fn comments_alone_are_still_an_entry_to_refuse() {
        assert_eq!(first_lines("a.jsonl", "# nothing\n"), [1]);
    }
}
