//! The fields of a board, from JSON to the data that the rules read, and back.

use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::file::{Field, Form};
use super::{Kind, Place};
use crate::error::{Error, Result, nearest};
use crate::puzzles::common::all_ok;
use crate::puzzles::common::row_checks::validate_rectangle;
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::names::FIRST_NAME;
use crate::show::words::{escaped, listed_in_full};

/// The value of `.`, which is the first name of every kind.
pub(super) const EMPTY: i64 = FIRST_NAME;
/// What else people type for an empty cell.
const BLANKS: [&str; 6] = [".", "", "-", "_", "__", "·"];
const REGION_NAMES: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The cells of a row that is parted by spaces or, with none, has a character for each.
pub(crate) fn cells_of(row: &str) -> Vec<&str> {
    match row.trim() {
        row if row.contains(char::is_whitespace) => row.split_whitespace().collect(),
        row => row.split_inclusive(|_| true).collect(),
    }
}

/// The cells of each row of a field, which is a string or a list.
pub(crate) fn table(value: &Value, name: &str) -> Result<Vec<Vec<String>>> {
    let cell = |cell: &Value| match cell {
        Value::Null => ".".into(),
        Value::String(text) => text.trim().into(),
        _ => cell.to_string(),
    };
    let row = |(index, row): (usize, &Value)| match row {
        Value::String(text) => Ok(cells_of(text).into_iter().map(String::from).collect()),
        Value::Array(cells) => Ok(cells.iter().map(cell).collect()),
        _ => Err(Error::input("a row is a string, or a list of cells")
            .in_field(format!("{name}[{index}]"))),
    };
    let rows: Vec<Vec<String>> =
        Error::gather(list(value, name, "rows")?.iter().enumerate().map(row))?;
    validate_rectangle(rows.iter().map(Vec::len), name).map(|()| rows)
}

fn list<'v>(value: &'v Value, name: &str, what: &str) -> Result<&'v [Value]> {
    value
        .as_array()
        .map(Vec::as_slice)
        .ok_or_else(|| Error::input(format!("expected a list of {what}")).in_field(name))
}

/// What `read` makes of each entry of a list.
fn each(
    value: &Value,
    name: &str,
    what: &str,
    read: &dyn Fn(&Value, &str) -> Result<Nested>,
) -> Result<Nested> {
    let entries = list(value, name, what)?.iter().enumerate();
    Error::gather(entries.map(|(index, own)| read(own, &format!("{name}[{index}]"))))
        .map(Nested::List)
}

pub(super) fn filled([rows, cols]: [usize; 2], value: i64) -> Nested {
    (0..rows)
        .map(|_| (0..cols).map(|_| value).collect::<Nested>())
        .collect()
}

pub(super) fn place_of(cell: &Nested) -> Option<Place> {
    let [Nested::Number(row), Nested::Number(col)] = cell.entries() else {
        return None;
    };
    Some([(*row).try_into().ok()?, (*col).try_into().ok()?])
}

pub(super) fn cell(place: Place) -> Nested {
    place.into_iter().map(|own| own as i64).collect()
}

/// How many clues a side of the grid has.
pub(super) fn side_length(name: &str, size: [usize; 2]) -> usize {
    size[usize::from(matches!(name, "top" | "bottom"))]
}

impl Field {
    fn number(&self, text: &str) -> Option<i64> {
        let [least, most] = self.numbers?;
        text.parse()
            .ok()
            .filter(|number| (least..=most).contains(number) && !text.starts_with('+'))
    }

    fn choices(&self) -> String {
        let signs = Vec::from_iter(self.signs.chars().map(|sign| format!("`{sign}`")));
        let signs = if signs.is_empty() {
            String::new()
        } else {
            format!(
                " (perhaps with {} after it)",
                listed_in_full(&signs, " or ")
            )
        };
        let number = self
            .numbers
            .map(|[least, most]| format!("a number from {least} to {most}{signs}"));
        let marks = ["."]
            .into_iter()
            .chain(self.marks.split_whitespace())
            .map(|mark| format!("`{mark}`"));
        listed_in_full(&marks.chain(number).collect_vec(), " or ")
    }

    pub(super) fn schema(&self, form: Form) -> Value {
        let list = |items: Value| json!({"type": "array", "items": items});
        let (whole, rows) = (
            json!({"type": "integer", "minimum": 0}),
            list(json!({"type": ["string", "array"]})),
        );
        let (mut schema, description) = match form {
            Form::Grid => (
                rows,
                format!("Rows of cells, each of which is {}.", self.choices()),
            ),
            Form::Regions => (
                rows,
                "Rows of names. The cells of one name make a region.".into(),
            ),
            Form::Outside => (
                list(json!({"type": ["integer", "string", "null"]})),
                "The clues along this side, with `null` for none.".into(),
            ),
            Form::Runs => (
                list(list(list(whole))),
                "For each line its runs, as `[length, colour]`.".into(),
            ),
            Form::Groups => (
                list(list(list(whole))),
                "Groups of cells, each cell as `[row, col]`.".into(),
            ),
            Form::Colours => (
                list(json!({"type": "string"})),
                "The colours from 1, such as `#cc0000`.".into(),
            ),
            Form::Number => (whole, "A whole number.".into()),
            Form::Flag => (
                json!({"type": "boolean"}),
                "Whether this rule applies.".into(),
            ),
        };
        schema["description"] = description.into();
        self.default
            .iter()
            .for_each(|default| schema["default"] = default.clone());
        schema
    }
}

impl Kind {
    /// The value of a cell, and its sign.
    pub(super) fn clue(&self, field: &Field, text: &str) -> Result<[i64; 2], String> {
        let spelt = |text| field.also.get(text).map_or(text, String::as_str);
        let signed = || {
            let (number, sign) = text.split_at(text.char_indices().next_back()?.0);
            let sign =
                Some(spelt(sign)).filter(|&sign| !sign.is_empty() && field.signs.contains(sign))?;
            let number = if number == "?" && field.marks.contains('?') {
                self.names.number("?").ok()
            } else {
                field.number(number)
            };
            Some([number?, self.names.number(sign).ok()?])
        };
        let mark = field
            .marks
            .split_whitespace()
            .find(|&mark| mark == spelt(text));
        let plain = mark
            .and_then(|mark| self.names.number(mark).ok())
            .or_else(|| field.number(text));
        let plain = plain.or(BLANKS.contains(&spelt(text)).then_some(EMPTY));
        (plain.map(|value| [value, EMPTY]).or_else(signed)).ok_or_else(|| {
            format!(
                "a cell is {}, and not `{:.40}`",
                field.choices(),
                escaped(text)
            )
        })
    }

    pub(super) fn spelling(&self, value: i64) -> String {
        self.names
            .name(value)
            .map_or_else(|| value.to_string(), String::from)
    }

    fn size_of(&self, fields: &Map<String, Value>) -> Result<[usize; 2]> {
        let mut size = [None; 2];
        for &(name, form) in &self.forms {
            match (form, fields.get(name)) {
                (Form::Grid | Form::Regions, Some(value)) if value != &json!([]) => {
                    return table(value, name).map(|rows| [rows.len(), rows[0].len()]);
                }
                (Form::Outside | Form::Runs, Some(Value::Array(clues))) => {
                    size[side_length(name, [0, 1])] = Some(clues.len()).filter(|&own| own > 0)
                }
                _ => {}
            }
        }
        let first = self.forms.first().map_or("grid", |own| own.0);
        let (rows, cols) = size[0].zip(size[1]).ok_or_else(|| {
            Error::input(format!("missing field `{first}`, with at least one cell"))
        })?;
        crate::model::board_cells(rows as u64, cols as u64).map(|_| [rows, cols])
    }

    /// What a field is when a model leaves it out.
    pub(super) fn absent(&self, index: usize, size: [usize; 2]) -> Result<Nested> {
        let ((name, form), field) = (self.forms[index], &self.file.fields[index]);
        match (form, &field.default) {
            (_, Some(default)) => self
                .field(index, default, size, &mut None)
                .map_err(|error| self.locate(error.in_field(format!("fields.{name}.default")))),
            (Form::Grid, _) => Ok(filled(size, EMPTY)),
            (Form::Outside, _) => Ok((0..side_length(name, size)).map(|_| EMPTY).collect()),
            (Form::Flag, _) => Ok(0.into()),
            (Form::Regions | Form::Number, _) => {
                Err(Error::input(format!("missing field `{name}`")))
            }
            _ => Ok(Nested::List(Vec::new())),
        }
    }

    pub(super) fn field(
        &self,
        index: usize,
        value: &Value,
        size: [usize; 2],
        signs: &mut Option<Nested>,
    ) -> Result<Nested> {
        let ((name, form), field) = (self.forms[index], &self.file.fields[index]);
        let refusal = |cause: String, path: &str| Error::input(cause).in_field(path);
        let pair = |value: &Value, what: &str, ends: [usize; 2], path: &str| {
            let pair = serde_json::from_value::<Place>(value.clone())
                .ok()
                .filter(|own| own[0] < ends[0] && own[1] < ends[1]);
            pair.map(cell)
                .ok_or_else(|| refusal(format!("expected {what}"), path))
        };
        let is_side = matches!(form, Form::Outside | Form::Runs);
        match form {
            _ if is_side && list(value, name, "clues")?.len() != side_length(name, size) => {
                Err(refusal(
                    format!(
                        "this side of the grid has {} clues, with `null` for none",
                        side_length(name, size)
                    ),
                    name,
                )
                .with_help("in a text file, each side has a line of its own above the grid"))
            }
            Form::Regions if value == &json!([]) && field.default.as_ref() == Some(value) => {
                Ok(Nested::List(Vec::new()))
            }
            Form::Grid | Form::Regions => {
                let (rows, mut regions) = (table(value, name)?, IndexSet::new());
                if [rows.len(), rows[0].len()] != size {
                    return Err(refusal(
                        format!(
                            "this is {} × {}, but the board is {} × {}",
                            rows.len(),
                            rows[0].len(),
                            size[0],
                            size[1]
                        ),
                        name,
                    ));
                }
                let clue = |(row, col): (usize, usize)| match form {
                    Form::Regions => Ok([regions.insert_full(&rows[row][col]).0 as i64, EMPTY]),
                    _ => self.clue(field, &rows[row][col]).map_err(|cause| {
                        refusal(
                            format!("in column {}, {cause}", col + 1),
                            &format!("{name}[{row}]"),
                        )
                    }),
                };
                let clues = Error::gather(itertools::iproduct!(0..size[0], 0..size[1]).map(clue))?;
                let [values, own] = [0, 1].map(|part| {
                    clues
                        .chunks(size[1])
                        .map(|row| row.iter().map(|clue| clue[part]).collect::<Nested>())
                        .collect()
                });
                if !field.signs.is_empty() {
                    *signs = Some(own);
                }
                Ok(values)
            }
            Form::Outside => each(value, name, "clues", &|clue, path| {
                let text = table(&json!([[clue]]), path)?.concat().concat();
                self.clue(field, &text)
                    .map(|own| own[0].into())
                    .map_err(|cause| refusal(cause.replacen("cell", "clue", 1), path))
            }),
            Form::Runs => each(value, name, "clues", &|runs, path| {
                each(runs, path, "runs", &|run, path| {
                    pair(run, "[length, colour]", [usize::MAX >> 1; 2], path)
                })
            }),
            Form::Groups => each(value, name, "groups", &|group, path| {
                let cells = each(group, path, "cells", &|own, path| {
                    pair(own, "a cell of the grid, as [row, col] from 0", size, path)
                })?;
                match (cells.entries(), field.size) {
                    (all, Some(size)) if all.len() != size => {
                        Err(refusal(format!("each group has {size} cells"), path))
                    }
                    (all, _) if all.is_empty() || !all.iter().all_unique() => Err(refusal(
                        "a group has some cells, and none twice".into(),
                        path,
                    )),
                    _ => Ok(cells),
                }
            }),
            Form::Colours => each(value, name, "colours", &|colour, path| {
                let digits = colour
                    .as_str()
                    .and_then(|own| own.strip_prefix('#'))
                    .filter(|own| own.len() == 6);
                digits
                    .and_then(|own| u32::from_str_radix(own, 16).ok())
                    .map(|own| i64::from(own).into())
                    .ok_or_else(|| refusal("expected a colour such as `#cc0000`".into(), path))
            }),
            Form::Flag => value
                .as_bool()
                .map(|own| i64::from(own).into())
                .ok_or_else(|| refusal("expected `true` or `false`".into(), name)),
            Form::Number => {
                let [least, most] = field.numbers.unwrap_or([0, i32::MAX.into()]);
                value
                    .as_i64()
                    .filter(|own| (least..=most).contains(own))
                    .map(Nested::from)
                    .ok_or_else(|| {
                        refusal(
                            format!("expected a whole number from {least} to {most}"),
                            name,
                        )
                    })
            }
        }
    }

    /// The size and the data of a board.
    pub(super) fn data(&self, fields: &Value) -> Result<([usize; 2], Vec<Nested>)> {
        let fields = fields
            .as_object()
            .ok_or_else(|| Error::input("expected an object"))?;
        let known = || self.forms.iter().map(|own| own.0);
        let unknown = fields
            .keys()
            .filter(|name| !self.file.fields.contains_key(*name));
        let is_misspelt = unknown.clone().any(|name| nearest(name, known()).is_some());
        let names = Error::all(unknown.map(|name| {
            let error = Error::input(format!("unknown field `{}`", escaped(name)))
                .with_help(format!("the fields are {}", known().join(", ")));
            error.suggesting(name, known()).in_field(name)
        }));
        // Without the field that was meant, others may seem wrong.
        if is_misspelt {
            names.clone()?;
        }
        let mut signs = None;
        let read = self.size_of(fields).and_then(|size| {
            let field = |(index, name)| match fields.get(name) {
                Some(value) => self.field(index, value, size, &mut signs),
                None => self.absent(index, size),
            };
            Ok((size, Error::gather(known().enumerate().map(field))?))
        });
        let (size, own) = all_ok!(names, read).and(read)?;
        let mut data = Vec::from_iter(size.map(|side| Nested::Number(side as i64)));
        data.extend(own);
        data.extend(
            self.file
                .has_signs()
                .then(|| signs.unwrap_or_else(|| filled(size, EMPTY))),
        );
        Ok((size, data))
    }

    /// The cells of a grid or of regions, as a model file spells them.
    pub(super) fn spelt(&self, index: usize, data: &[Nested]) -> Vec<Vec<String>> {
        let numbers = |grid: &Nested| {
            Vec::from_iter(grid.entries().iter().map(|row| {
                row.entries()
                    .iter()
                    .filter_map(Nested::as_number)
                    .collect_vec()
            }))
        };
        let rows = numbers(&data[2 + index]);
        let signs = data
            .get(2 + self.forms.len())
            .filter(|_| !self.file.fields[index].signs.is_empty())
            .map(numbers);
        let regions = IndexSet::<i64>::from_iter(rows.iter().flatten().copied());
        let cell = |row: usize, col: usize| match (
            self.forms[index].1,
            regions.get_index_of(&rows[row][col]).unwrap_or(0),
        ) {
            (Form::Regions, region) if regions.len() <= REGION_NAMES.len() => {
                char::from(REGION_NAMES[region]).into()
            }
            (Form::Regions, region) => (region + 1).to_string(),
            _ => {
                let sign = signs
                    .as_ref()
                    .map(|own| own[row][col])
                    .filter(|&sign| sign != EMPTY && rows[row][col] != EMPTY);
                self.spelling(rows[row][col])
                    + &sign.map(|own| self.spelling(own)).unwrap_or_default()
            }
        };
        (0..rows.len())
            .map(|row| (0..rows[row].len()).map(|col| cell(row, col)).collect())
            .collect()
    }

    pub(super) fn written(&self, index: usize, data: &[Nested]) -> Value {
        let numbers = data[2 + index]
            .entries()
            .iter()
            .filter_map(Nested::as_number);
        match self.forms[index].1 {
            Form::Grid | Form::Regions => aligned(&self.spelt(index, data)),
            Form::Outside => numbers
                .map(|own| {
                    if own == EMPTY {
                        Value::Null
                    } else {
                        json!(self.names.datum(own))
                    }
                })
                .collect(),
            Form::Colours => numbers.map(|own| format!("#{own:06x}")).collect(),
            Form::Flag => (data[2 + index] != 0.into()).into(),
            _ => json!(data[2 + index]),
        }
    }
}

/// Rows as strings, with spaces only if some cell is longer than a character.
fn aligned(rows: &[Vec<String>]) -> Value {
    match rows
        .iter()
        .flatten()
        .map(|cell| cell.chars().count())
        .max()
        .unwrap_or(1)
    {
        1 => rows.iter().map(|row| row.concat()).collect(),
        _ if rows[0].len() == 1 => json!(rows),
        width => rows
            .iter()
            .map(|row| row.iter().map(|cell| format!("{cell:>width$}")).join(" "))
            .collect(),
    }
}
