//! A puzzle that is being entered, and the file that it goes back into.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::registry::REMARKS;
use super::{Engine, Instance};
use crate::error::{Error, Result};
use crate::io::model_file;
use crate::io::read::json::Object;
use crate::io::read::{Document, Entry, Reading};
use crate::json;
use crate::puzzle::erased::AnyPuzzle;
use crate::puzzle::{Edit, Editor, Panel, Selection};
use crate::show::Picture;

/// A puzzle that need not be valid yet, with the `comment` of its model.
pub struct Draft {
    puzzle: Arc<dyn AnyPuzzle>,
    remarks: Map<String, Value>,
}

/// What an editor shows after an edit.
#[non_exhaustive]
pub struct Edited {
    /// The puzzle, with its spots.
    pub picture: Picture,
    /// Its tools, keys and settings.
    pub panel: Panel,
    /// To be handed back with the next edit.
    pub selection: Selection,
    /// Whether the puzzle is now another.
    pub is_changed: bool,
    /// Why it is not, if the edit was meant to change it.
    pub refusal: Option<String>,
}

impl Draft {
    /// The `puzzle` field of its model.
    pub fn name(&self) -> &str {
        self.puzzle.kind_path().unwrap_or(self.puzzle.name())
    }

    /// The `comment` of its model.
    pub fn comment(&self) -> Option<&Value> {
        self.remarks.get("comment")
    }

    /// Takes `instance` as its puzzle, and keeps its comment.
    pub fn replace(&mut self, instance: Instance) {
        self.puzzle = instance.puzzle;
    }

    /// Makes the `edit`, if there is one. It gives `None` if the puzzle cannot be entered by touch.
    pub fn edit(&mut self, selection: Selection, edit: Option<Edit>) -> Option<Edited> {
        let puzzle = Arc::get_mut(&mut self.puzzle)?;
        let mut pass = |selection, edit| {
            let mut editor = Editor::new(selection, edit);
            let picture = puzzle.edit(&mut editor)?;
            Some((picture, editor, puzzle.to_json().ok()?))
        };
        // An editor may spell the fields its own way, which is no change.
        let (mut picture, mut editor, before) = pass(selection, None)?;
        let (mut is_changed, mut refusal) = (false, None);
        if edit.is_some() {
            let (_, changed, after) = pass(editor.selection, edit)?;
            (is_changed, refusal) = (before != after, changed.refusal);
            (picture, editor, _) = pass(changed.selection, None)?;
        }
        Some(Edited {
            picture,
            panel: editor.panel,
            selection: editor.selection,
            is_changed,
            refusal,
        })
    }

    /// Its model, on one line or laid out for people.
    fn model(&self, is_one_line: bool) -> Result<String> {
        let (mut line, mut remarks) = (self.puzzle.to_json()?, Vec::new());
        if !self.remarks.is_empty() {
            json::write(&mut remarks, &self.remarks)?;
            // They follow the field `puzzle`, which is the first.
            let mut name = Vec::new();
            json::write(&mut name, self.name())?;
            let (end, last) = (r#"{"puzzle":"#.len() + name.len(), remarks.len() - 1);
            line.splice(end..end, [b",", &remarks[1..last]].concat());
        }
        let text = if is_one_line {
            line
        } else {
            model_file::laid_out(&line)?
        };
        Ok(String::from_utf8_lossy(&text).trim_end().into())
    }
}

impl Engine {
    /// The puzzle in `entry`. If that is a model, its fields need only have the right types.
    pub fn draft(&self, entry: &Entry<'_>) -> Result<Draft> {
        let (mut source, mut remarks) = (entry.source(), Map::new());
        let (mut unvalidated, kept) = (None, &REMARKS[1..]);
        match entry.reading {
            Reading::Json(implied) => {
                let object = Object::parse(&source).map_err(|error| entry.locate(error))?;
                let field =
                    |name: &str| serde_json::from_str::<Value>(object.get(name)?.get()).ok();
                remarks.extend(
                    kept.iter()
                        .filter_map(|&name| Some((name.into(), field(name)?))),
                );
                let name = field("puzzle");
                let name = name.as_ref().and_then(Value::as_str).or(implied);
                unvalidated = name
                    .filter(|_| entry.settings.is_empty())
                    .and_then(|name| self.puzzle_named(name).ok()?.read_json(entry.text).ok());
            }
            Reading::Text(format) => {
                if let Some(Ok(Value::Object(fields))) = self
                    .model_format_of(format)
                    .map(|own| (own.read)(&mut source))
                {
                    remarks.extend(fields.into_iter().filter(|own| kept.contains(&&*own.0)));
                }
            }
        }
        let puzzle = unvalidated.map_or_else(|| self.read(entry).map(|own| own.puzzle), Ok)?;
        Ok(Draft { puzzle, remarks })
    }

    /// All the puzzles of `document` as a file of models, in which a draft may take the place of the
    /// one of some index. What is JSON already stays as it is written. Any other puzzle that
    /// cannot be read is an error or, beside a draft, keeps its place as a `comment` with its text.
    pub fn model_file(
        &self,
        document: &Document,
        changed: Option<(usize, &Draft)>,
    ) -> Result<String> {
        let (whole, is_collection) = (document.text(), document.entries().nth(1).is_some());
        let is_kept = |entry: Entry<'_>| {
            matches!(entry.reading, Reading::Json(None)) && entry.settings.is_empty()
        };
        if document.entries().all(is_kept) {
            let Some((index, draft)) = changed else {
                return Ok(whole.into());
            };
            let entry = document.entries().nth(index);
            let old = entry
                .ok_or_else(|| Error::input("there is no such puzzle"))?
                .text
                .trim();
            let start = old.as_ptr().addr() - whole.as_ptr().addr();
            let model = draft.model(document.has_a_puzzle_a_line())?;
            return Ok([&whole[..start], &model, &whole[start + old.len()..]].concat());
        }
        let model = |(index, entry): (usize, Entry<'_>)| {
            let model = match changed {
                Some((own, draft)) if own == index => draft.model(is_collection),
                _ => match self.draft(&entry) {
                    Err(_) if changed.is_some() => {
                        let comment = ["This could not be read.", entry.text.trim_end()];
                        Ok(json!({"comment": comment}).to_string())
                    }
                    draft => draft?.model(is_collection),
                },
            };
            Ok(model? + "\n")
        };
        document.entries().enumerate().map(model).collect()
    }
}
