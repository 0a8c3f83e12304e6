//! A source that is TOML.

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::to_raw_value;
use toml::de::{DeTable, DeValue};

use super::Source;
use crate::error::{Error, Result};
use crate::json;

/// Follows the first step of `path`: where it begins, its value, and the rest of the path.
fn step<'v, 't, 'p>(
    value: &'v DeValue<'t>,
    path: &'p str,
) -> Option<(usize, &'v toml::Spanned<DeValue<'t>>, &'p str)> {
    if let DeValue::Array(entries) = value {
        let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
        let entry = entries.get(index.parse::<usize>().ok()?)?;
        return Some((entry.span().start, entry, rest));
    }
    // A key may itself hold dots and brackets, so the longest that fits is taken.
    let fitting = value.as_table()?.iter().filter_map(|(key, inner)| {
        let rest = path
            .strip_prefix('.')
            .unwrap_or(path)
            .strip_prefix(&**key.get_ref())?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some((key.span().start, inner, rest))
    });
    fitting.min_by_key(|own| own.2.len())
}

impl Source<'_> {
    /// Reads the whole text as TOML. An error names its field and its line.
    pub fn read_toml<T: DeserializeOwned>(&self) -> Result<T> {
        let value: Value =
            toml::from_str(self.text()).map_err(|cause| self.syntax_errors(&cause))?;
        let json = to_raw_value(&value).map_err(|cause| Error::internal(cause.to_string()))?;
        json::read_file(json.get(), &[], |_| Ok(()))
            .map_err(|fault| self.locate_in_toml(fault.error))
    }

    /// The `first` that the parser has found, and one for each other line that has any.
    fn syntax_errors(&self, first: &toml::de::Error) -> Error {
        let text = self.text();
        let start = |cause: &toml::de::Error| cause.span().map_or(0, |span| span.start);
        let placed = |cause: &toml::de::Error| {
            self.error(text.get(start(cause)..).unwrap_or(text), cause.message())
        };
        // After a lost bracket or quote, sound lines would be refused too.
        let count = |mark: &str| text.matches(mark).count();
        let is_balanced = || {
            count("[") == count("]")
                && count("{") == count("}")
                && ["\"", "\"\"\""].iter().all(|own| count(own) % 2 == 0)
        };
        if !Error::is_gathering() || !is_balanced() {
            return placed(first);
        }
        let mut all = DeTable::parse_recoverable(text).1;
        all.sort_by_key(start);
        let is_on_one_line = |a: &&_, b: &&_| {
            text.get(start(a)..start(b))
                .is_none_or(|own| !own.contains('\n'))
        };
        // The parser may also miss the end of an array that has a slip in it.
        let lines = all
            .iter()
            .dedup_by(is_on_one_line)
            .take_while_inclusive(|own| !own.message().contains("array"));
        Error::all(lines.map(placed))
            .err()
            .unwrap_or_else(|| placed(first))
    }

    /// Gives an error the line and column of its field, where the text is TOML.
    pub fn locate_in_toml(&self, error: Error) -> Error {
        let Ok(table) = DeTable::parse(self.text()) else {
            return error;
        };
        let whole = DeValue::Table(table.into_inner());
        error.map_each(&|own| self.locate_in_table(&whole, own))
    }

    fn locate_in_table(&self, whole: &DeValue<'_>, mut error: Error) -> Error {
        let path = error.place().field.clone().unwrap_or_default();
        let (mut value, mut rest, mut found) = (whole, &path[..], None);
        while let Some((start, inner, after)) = step(value, rest).filter(|_| !rest.is_empty()) {
            let written = self.text().get(inner.span()).unwrap_or_default();
            let inside = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"]
                .iter()
                .find_map(|quote| written.strip_prefix(quote));
            let character = error
                .place()
                .character
                .zip(inside)
                .filter(|_| after.is_empty());
            let offset = character.and_then(|(at, inside)| {
                Some(
                    inside.char_indices().nth(at.checked_sub(1)?)?.0 + written.len() - inside.len(),
                )
            });
            (found, value, rest) = (
                Some(offset.map_or(start, |own| inner.span().start + own)),
                inner.get_ref(),
                after,
            );
        }
        if let Some(part) = found.and_then(|start| self.text().get(start..)) {
            let there = self.error(part, "");
            (error.place_mut().line, error.place_mut().column) =
                (there.place().line, there.place().column);
        }
        error
    }
}
