//! A board's size, its numbers and flags, and clearing it.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::puzzle::Editor;
use crate::puzzles::common::palette::NAMED;
use crate::puzzles::kinds::Board;
use crate::puzzles::kinds::fields::{EMPTY, place_of, side_length};
use crate::puzzles::kinds::file::Form;
use crate::puzzles::language::fields::Nested;
use crate::show::words::titled;

const MOST_COLOURS: usize = 12;
const BLACK: u32 = 0x262b33;

impl Board {
    /// Gives `None` for a board whose sides are not among `sides`.
    pub(super) fn set_up(
        &mut self,
        editor: &mut Editor,
        fields: &[usize],
        sides: RangeInclusive<usize>,
    ) -> Option<()> {
        let [rows, cols] =
            Some(self.size).filter(|own| own.iter().all(|own| sides.contains(own)))?;
        let is_square = rows == cols
            && self
                .kind
                .file
                .needs
                .values()
                .any(|own| own.starts_with("rows == cols"));
        self.resize(match is_square {
            true => [editor.number("Size", rows, sides); 2],
            false => [
                editor.number("Rows", rows, sides.clone()),
                editor.number("Columns", cols, sides),
            ],
        });
        for &field in fields {
            let (name, datum) = (titled(self.kind.forms[field].0), &self.data[2 + field]);
            self.data[2 + field] = match (self.form(field), datum.as_number()) {
                (Form::Flag, Some(value)) => i64::from(editor.flag(&name, value != 0)).into(),
                (Form::Number, Some(value)) => {
                    let ends = self.kind.file.fields[field]
                        .numbers
                        .unwrap_or([0, i32::MAX.into()]);
                    let [value, least, most] =
                        [value, ends[0], ends[1]].map(|own| own.clamp(0, i32::MAX.into()) as usize);
                    (editor.number(&name, value, least..=most) as i64).into()
                }
                (Form::Colours, _) => {
                    let (old, usual) = (
                        datum.entries(),
                        [BLACK].into_iter().chain(NAMED.iter().map(|own| own.1)),
                    );
                    let count =
                        editor.number(&name, old.len().max(1), 1..=MOST_COLOURS.max(old.len()));
                    let colours = old
                        .iter()
                        .cloned()
                        .chain(usual.skip(old.len()).map(|own| i64::from(own).into()));
                    colours
                        .take(if old.is_empty() && count == 1 {
                            0
                        } else {
                            count
                        })
                        .collect()
                }
                _ => continue,
            };
        }
        if editor.command("Clear") {
            let blank = self.kind.blank_of(self.size).ok()?;
            for (at, datum) in blank.data.into_iter().enumerate().skip(2) {
                if !matches!(
                    self.kind.forms.get(at - 2),
                    Some((_, Form::Flag | Form::Number | Form::Colours))
                ) {
                    self.data[at] = datum;
                }
            }
            editor.selection.spots.clear();
        }
        Some(())
    }

    /// Keeps all that still fits. A region at an edge grows with the board.
    fn resize(&mut self, size: [usize; 2]) {
        let old = std::mem::replace(&mut self.size, size);
        self.data
            .splice(..2, size.map(|own| Nested::Number(own as i64)));
        let padded = |list: &Nested, length: usize, blank: Nested| -> Nested {
            list.entries()
                .iter()
                .cloned()
                .pad_using(length, |_| blank.clone())
                .take(length)
                .collect()
        };
        for (at, datum) in self.data[2..].iter_mut().enumerate() {
            // The signs come after the fields.
            let (name, form) = self
                .kind
                .forms
                .get(at)
                .copied()
                .unwrap_or(("sign", Form::Grid));
            *datum = match form {
                Form::Grid => padded(datum, size[0], Nested::List(Vec::new()))
                    .entries()
                    .iter()
                    .map(|row| padded(row, size[1], EMPTY.into()))
                    .collect(),
                Form::Regions if !datum.entries().is_empty() => {
                    let row = |row: usize| datum.entries()[row.min(old[0] - 1)].entries();
                    (0..size[0])
                        .map(|own| {
                            Nested::from_iter(
                                (0..size[1]).map(|col| row(own)[col.min(old[1] - 1)].clone()),
                            )
                        })
                        .collect()
                }
                Form::Outside => padded(datum, side_length(name, size), EMPTY.into()),
                Form::Runs => padded(datum, side_length(name, size), Nested::List(Vec::new())),
                Form::Groups => {
                    let fits = |group: &&Nested| {
                        group
                            .entries()
                            .iter()
                            .filter_map(place_of)
                            .all(|own| own[0] < size[0] && own[1] < size[1])
                    };
                    datum.entries().iter().filter(fits).cloned().collect()
                }
                _ => continue,
            };
        }
    }
}
