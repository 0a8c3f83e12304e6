//! A second reading of JSON that the quick one has refused.
//!
//! It takes `4.0` as a whole number, as the schema does. And as it knows what each field asks for,
//! it words a fault in JSON's terms and not Rust's.

use std::fmt;

use itertools::Itertools;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::json::{Object, bare_message};
use crate::error::Error;
use crate::show::words::{counted, escaped, grouped};

/// From here on, whole numbers that differ are rounded to one.
const EXACT: f64 = (1u64 << 53) as f64;

/// Why a value does not suit its field.
#[derive(Debug)]
pub(crate) struct Fault {
    pub error: Error,
    /// Whether it is a number where one is wanted, but none that the field can hold.
    pub is_out_of_range: bool,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Fault {
            error,
            is_out_of_range: false,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.error
    }
}

impl From<serde_json::Error> for Fault {
    fn from(cause: serde_json::Error) -> Self {
        Error::input(bare_message(&cause)).into()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for Fault {}

fn unknown(what: &str, name: &str, known: &[&str]) -> Fault {
    let listed = known.iter().map(|name| format!("`{name}`")).join(", ");
    let error = Error::input(format!("unknown {what} `{name}`"));
    let error = error.with_help(format!("expected one of {listed}"));
    error.suggesting(name, known.iter().copied()).into()
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Error::input(cause.to_string()).into()
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Unit => "null".into(),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "an object".into(),
            Unexpected::Str(text) => format!("the text \"{:.40}\"", escaped(text)),
            other => other.to_string(),
        };
        Self::custom(format_args!("expected {wanted}, not {found}"))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        unknown("value", name, known)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        unknown("field", name, known)
    }
}

/// A well-formed value.
#[derive(Clone, Copy)]
pub(super) struct Json<'de>(pub &'de RawValue);

impl<'de> IntoDeserializer<'de, Fault> for Json<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Json<'de> {
    fn begins(self, mark: char) -> bool {
        self.0.get().starts_with(mark)
    }

    fn is_not(self, wanted: impl fmt::Display) -> Fault {
        let found = match self.0.get() {
            _ if self.begins('[') => "a list".into(),
            _ if self.begins('{') => "an object".into(),
            text if self.begins('"') => format!("the text {:.42}", escaped(text)),
            text => format!("{text:.40}"),
        };
        de::Error::custom(format_args!("expected {wanted}, not {found}"))
    }

    fn whole(self) -> Option<i128> {
        let text = self.0.get();
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < EXACT;
        let rounded = || Some(text.parse().ok().filter(is_whole)? as i128);
        text.parse().ok().or_else(rounded)
    }

    fn within<T: TryFrom<i128>>(
        self,
        low: impl fmt::Display,
        high: impl fmt::Display,
    ) -> Result<T, Fault> {
        let number = self.whole().and_then(|number| number.try_into().ok());
        number.ok_or_else(|| {
            let is_out_of_range = self.0.get().parse::<f64>().is_ok();
            let fault = match is_out_of_range {
                true => self.is_not(format!(
                    "a whole number from {} to {}",
                    grouped(low),
                    grouped(high)
                )),
                false => self.is_not("a whole number"),
            };
            Fault {
                is_out_of_range,
                ..fault
            }
        })
    }

    fn elements(self) -> Result<Vec<&'de RawValue>, Fault> {
        serde_json::from_str(self.0.get()).map_err(|_| self.is_not("a list"))
    }

    fn members(self) -> Result<impl de::MapAccess<'de, Error = Fault>, Fault> {
        let Object(members) =
            serde_json::from_str(self.0.get()).map_err(|_| self.is_not("an object"))?;
        let pairs = members
            .into_iter()
            .map(|member| (member.name, Json(member.value)));
        Ok(MapDeserializer::new(pairs))
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.within(<$type>::MIN, <$type>::MAX)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Json<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self
            .whole()
            .map(|whole| (u64::try_from(whole), i64::try_from(whole)))
        {
            Some((Ok(number), _)) => return visitor.visit_u64(number),
            Some((_, Ok(number))) => return visitor.visit_i64(number),
            _ if self.begins('[') => return self.deserialize_seq(visitor),
            _ if self.begins('{') => return self.deserialize_map(visitor),
            _ => {}
        }
        match serde_json::from_str(self.0.get())? {
            Value::String(text) => visitor.visit_string(text),
            Value::Bool(truth) => visitor.visit_bool(truth),
            other => match other.as_f64() {
                Some(number) => visitor.visit_f64(number),
                None => visitor.visit_unit(),
            },
        }
    }

    whole_numbers!(
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128
    );

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.get() {
            "null" => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        SeqDeserializer::new(self.elements()?.into_iter().map(Json)).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.elements()?.len() {
            found if found == length => self.deserialize_seq(visitor),
            found => Err(de::Error::custom(format_args!(
                "expected a list of {}, not of {found}",
                counted(length, "value")
            ))),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(self.members()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        known: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match serde_json::from_str::<String>(self.0.get()) {
            Ok(name) => visitor.visit_enum(name.into_deserializer()),
            _ if self.begins('{') => {
                visitor.visit_enum(MapAccessDeserializer::new(self.members()?))
            }
            _ => Err(self.is_not(format!("one of `{}`", known.join("`, `")))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct tuple_struct identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    enum Way {
        North,
    }

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default)]
    struct Fields {
        size: u8,
        cells: Vec<[i32; 2]>,
        way: Option<Way>,
        name: String,
    }

    fn read(text: &str) -> Result<Fields, Fault> {
        Fields::deserialize(Json(serde_json::from_str(text).unwrap()))
    }

    #[test]
    fn a_whole_number_may_have_a_point_or_an_exponent() {
        let fields = read(r#"{"size": 4.0, "cells": [[-1.0, 1e2]], "way": "North"}"#).unwrap();
        assert_eq!(
            (fields.size, fields.cells, fields.way),
            (4, vec![[-1, 100]], Some(Way::North))
        );
    }

    #[test]
    fn faults_are_in_the_terms_of_json() {
        for (text, said, is_out_of_range) in [
            (
                r#"{"size":4.5}"#,
                "expected a whole number from 0 to 255, not 4.5",
                true,
            ),
            (
                r#"{"size":-1}"#,
                "expected a whole number from 0 to 255, not -1",
                true,
            ),
            (
                r#"{"size":"4"}"#,
                "expected a whole number, not the text \"4\"",
                false,
            ),
            (r#"{"cells":{}}"#, "expected a list, not an object", false),
            (
                r#"{"cells":[[1,2,3]]}"#,
                "expected a list of 2 values, not of 3",
                false,
            ),
            (
                r#"{"way":"Norht"}"#,
                "unknown value `Norht` (did you mean `North`?)",
                false,
            ),
            (r#"{"way":1}"#, "expected one of `North`, not 1", false),
            (r#"{"name":null}"#, "expected a string, not null", false),
            ("[1]", "expected an object, not a list", false),
        ] {
            let fault = read(text).unwrap_err();
            assert_eq!(
                (&*fault.to_string(), fault.is_out_of_range),
                (said, is_out_of_range)
            );
        }
    }
}
