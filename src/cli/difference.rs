//! Where two solutions differ.

use itertools::{EitherOrBoth, Itertools};
use serde_json::Value;
use unicode_width::UnicodeWidthChar;

use super::page::Page;
use crate::error::{Error, Result};
use crate::show::{Style, Text};
use crate::solve::erased::AnySolution;

/// A solution, kept for comparing.
pub(super) struct Sample {
    json: Vec<u8>,
    text: Text,
}

impl Sample {
    pub fn of(solution: &dyn AnySolution) -> Result<Self> {
        let (mut json, text) = (Vec::new(), solution.text());
        solution.write_json(&mut json)?;
        Ok(Sample { json, text })
    }

    /// Says that this solution is not unique, and where `other` departs from it.
    pub fn show_difference(&self, other: &Sample, page: &mut Page<'_>) -> Result<()> {
        let [ours, theirs] =
            [self, other].map(|sample| serde_json::from_slice(&sample.json).unwrap_or_default());
        let path = first_difference(&ours, &theirs).ok_or_else(|| {
            Error::internal("the model gives one solution twice, so it cannot show uniqueness")
        })?;
        let path = path.trim_start_matches('.');
        if page.is_json() {
            page.field("unique", false)?;
            return page.field("differs_at", path);
        }
        page.line(format!(
            "\nnot unique: the second solution first differs at `{path}`"
        ));
        page.text(&marked(self.text.as_str(), other.text.as_str()));
        Ok(())
    }
}

/// The JSON path of the first place where two values differ.
fn first_difference(ours: &Value, theirs: &Value) -> Option<String> {
    match (ours, theirs) {
        _ if ours == theirs => None,
        (Value::Array(ours), Value::Array(theirs)) => {
            let same = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
            let inner = ours.get(same).zip(theirs.get(same));
            let inner = inner.and_then(|(ours, theirs)| first_difference(ours, theirs));
            Some(format!("[{same}]{}", inner.unwrap_or_default()))
        }
        (Value::Object(fields), Value::Object(_)) => {
            let inner = |(name, value)| {
                Some(format!(
                    ".{name}{}",
                    first_difference(value, &theirs[name])?
                ))
            };
            Some(fields.iter().find_map(inner).unwrap_or_default())
        }
        _ => Some(String::new()),
    }
}

/// The first few lines of `theirs` that differ from `ours`, with a mark under each difference.
fn marked(ours: &str, theirs: &str) -> Text {
    const MOST_LINES: usize = 25;
    let pairs = ours
        .lines()
        .zip_longest(theirs.lines())
        .map(EitherOrBoth::or_default);
    let mut changed = pairs.zip(1..).filter(|((ours, theirs), _)| ours != theirs);
    let mut text = Text::default();
    for ((ours, theirs), number) in changed.by_ref().take(MOST_LINES) {
        let mut marks = String::new();
        for pair in ours.chars().zip_longest(theirs.chars()) {
            let (old, new) = pair.or(' ', ' ');
            let mark = if old == new { ' ' } else { '^' };
            marks.extend(std::iter::repeat_n(mark, new.width().unwrap_or(0)));
        }
        text.push(format_args!("line {number:<4} {theirs}\n{:10}", ""));
        text.styled(marks.trim_end(), Style::default().bold());
        text.push('\n');
    }
    if changed.next().is_some() {
        text.push("and in further lines\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_first_difference_has_a_path_and_each_has_a_mark() {
        let [ours, theirs] = [2, 3].map(|last| json!({"side": 1, "cells": [[0], [1, last]]}));
        assert_eq!(first_difference(&ours, &theirs).unwrap(), ".cells[1][1]");
        assert_eq!(first_difference(&ours, &ours), None);
        assert_eq!(
            marked("ab\ncde", "ab\nxdy").as_str(),
            "line 2    xdy\n          ^ ^\n"
        );
    }
}
