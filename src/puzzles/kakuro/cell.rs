//! A cell of a kakuro, as a model file has it.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::puzzles::common::by_type::by_type;
use crate::show::words::escaped;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "String")]
pub(super) enum Cell {
    /// A cell of a run, with its digit if that is given.
    White(Option<u8>),
    /// The sums of the runs below it and to its right.
    Black([Option<u32>; 2]),
}

enum Written {
    Number(i64),
    Text(String),
}

by_type!(Written, "a cell as text, or a digit", number: Written::Number, text: Written::Text);

impl TryFrom<Written> for Cell {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let text = match written {
            Written::Number(number) => number.to_string(),
            Written::Text(text) => text,
        };
        let sum = |sum: &str| {
            Some(sum.trim())
                .filter(|sum| !sum.is_empty())
                .map(str::parse)
                .transpose()
                .ok()
        };
        let cell = match (text.trim().as_bytes(), text.split_once('\\')) {
            (b".", _) => Some(Cell::White(None)),
            (b"#", _) => Some(Cell::Black([None; 2])),
            (&[digit @ b'1'..=b'9'], _) => Some(Cell::White(Some(digit - b'0'))),
            (_, clue) => {
                clue.and_then(|(down, across)| Some(Cell::Black([sum(down)?, sum(across)?])))
            }
        };
        cell.ok_or_else(|| {
            format!(
                "`{:.40}` is not `.`, `#`, a digit from 1 to 9, or sums such as `16\\7`",
                escaped(&text)
            )
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sum = |sum: Option<u32>| sum.map(|sum| sum.to_string()).unwrap_or_default();
        match *self {
            Cell::White(None) => f.write_str("."),
            Cell::White(Some(digit)) => digit.fmt(f),
            Cell::Black([None, None]) => f.write_str("#"),
            Cell::Black([down, across]) => write!(f, "{}\\{}", sum(down), sum(across)),
        }
    }
}

impl From<Cell> for String {
    fn from(cell: Cell) -> Self {
        cell.to_string()
    }
}

impl JsonSchema for Cell {
    fn schema_name() -> Cow<'static, str> {
        "KakuroCell".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [
            {"type": "string", "pattern": "^ *([.#1-9]|[0-9]* *\\\\ *[0-9]*) *$"},
            {"type": "integer", "minimum": 1, "maximum": 9},
        ]})
    }
}
