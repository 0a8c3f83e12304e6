//! A run of cells in one colour.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

use crate::puzzles::common::by_type::by_type;
use crate::show::words::escaped;

/// The mark of a run that names no colour.
pub(super) const BLACK: char = '#';

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Run {
    pub length: u32,
    pub colour: char,
}

enum Written {
    Number(u32),
    Text(String),
}

by_type!(Written, "a whole number from 0, or text such as `3a`", number: Written::Number, text: Written::Text);

impl Run {
    pub fn black(length: u32) -> Self {
        Run {
            length,
            colour: BLACK,
        }
    }
}

impl FromStr for Run {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text
            .strip_suffix(|mark: char| mark.is_ascii_alphabetic())
            .unwrap_or(text);
        let length = digits
            .parse()
            .map_err(|_| format!("`{:.40}` is no whole number from 0", escaped(text)))?;
        Ok(Run {
            length,
            colour: text[digits.len()..].chars().next().unwrap_or(BLACK),
        })
    }
}

impl TryFrom<Written> for Run {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        match written {
            Written::Number(length) => Ok(Run::black(length)),
            Written::Text(text) => text.parse(),
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.length,
            String::from_iter((self.colour != BLACK).then_some(self.colour))
        )
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.colour {
            BLACK => serializer.serialize_u32(self.length),
            _ => serializer.collect_str(self),
        }
    }
}

impl JsonSchema for Run {
    fn schema_name() -> Cow<'static, str> {
        "NonogramRun".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "integer", "minimum": 0}, {"type": "string", "pattern": "^[0-9]+[a-zA-Z]?$"}]})
    }
}
