//! The one way from well-formed JSON to typed values.
//!
//! It refuses unknown fields, takes `4.0` as a whole number as JSON Schema does, and gives each
//! fault its path. The generic methods are thin, since they are compiled for every type of field.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use serde_json::value::RawValue;

use super::fault::{Fault, unknown};
use super::{MOST_LEVELS, TOO_DEEP};
use crate::error::Error;
use crate::show::words::{counted, escaped, grouped};

/// From here on, whole numbers that differ are rounded to one.
const EXACT: f64 = (1u64 << 53) as f64;

/// The value that `json` holds.
pub(crate) fn read<T: DeserializeOwned>(json: &RawValue) -> Result<T, Fault> {
    read_without(json.get(), &[])
}

/// The same for a text that is known to be well-formed. The fields at its top that are named in
/// `left_out` are passed over.
pub(crate) fn read_without<T: DeserializeOwned>(
    json: &str,
    left_out: &'static [&'static str],
) -> Result<T, Fault> {
    T::deserialize(&mut Reader {
        rest: json.trim_start(),
        levels: 0,
        left_out,
        is_at_key: false,
        is_ignored: false,
        may_ignore: true,
    })
}

struct Reader<'de> {
    /// What is still to be read. It begins with a value or a bracket.
    rest: &'de str,
    levels: usize,
    left_out: &'static [&'static str],
    /// The key of a map is in quotes even where it is a number.
    is_at_key: bool,
    /// Whether the type has had no use for the last value.
    is_ignored: bool,
    /// Whether the next value is anything but that of an unknown field.
    may_ignore: bool,
}

enum Token<'de> {
    Null,
    Truth(bool),
    Natural(u64),
    Negative(i64),
    Fraction(f64),
    Text(Cow<'de, str>),
    List,
    Object,
}

fn whole_number(text: &str) -> Option<i128> {
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < EXACT;
    let rounded = || Some(text.parse().ok().filter(is_whole)? as i128);
    text.parse().ok().or_else(rounded)
}

impl<'de> Reader<'de> {
    /// Goes past so many bytes, and past the spaces and separators after them.
    fn advance(&mut self, bytes: usize) {
        let rest = &self.rest[bytes..];
        let is_filler = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b':');
        self.rest = &rest[rest.bytes().take_while(is_filler).count()..];
    }

    /// The text of the next value.
    fn peek(&self) -> &'de str {
        let ends_word = |byte: u8| byte.is_ascii_whitespace() || b",]}".contains(&byte);
        if !self.rest.starts_with(['"', '[', '{']) {
            return &self.rest[..self.rest.bytes().take_while(|&b| !ends_word(b)).count()];
        }
        let is_plain = |byte: &u8| !matches!(byte, b'"' | b'\\');
        if self.rest.starts_with('"') {
            let end = 1 + self.rest[1..].bytes().take_while(is_plain).count();
            if self.rest[end..].starts_with('"') {
                return &self.rest[..=end];
            }
        }
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter::<&RawValue>();
        values.next().and_then(Result::ok).map_or("", RawValue::get)
    }

    fn skip(&mut self) {
        self.advance(self.peek().len());
    }

    #[cold]
    fn is_not(&self, wanted: &dyn fmt::Display) -> Fault {
        let found = match self.peek() {
            text if text.starts_with('[') => "a list".into(),
            text if text.starts_with('{') => "an object".into(),
            text if text.starts_with('"') => format!("the text {:.42}", escaped(text)),
            text => format!("{text:.40}"),
        };
        de::Error::custom(format_args!("expected {wanted}, not {found}"))
    }

    fn text(&self) -> Result<(Cow<'de, str>, usize), Fault> {
        let quoted = self.peek();
        let text = match quoted.contains('\\') {
            false => quoted[1..quoted.len() - 1].into(),
            true => Cow::Owned(serde_json::from_str(quoted).map_err(|_| self.is_not(&"text"))?),
        };
        Ok((text, quoted.len()))
    }

    /// Reads the next value, unless it is a list or an object.
    fn token(&mut self) -> Result<Token<'de>, Fault> {
        match self.rest.as_bytes().first() {
            Some(b'[') => return Ok(Token::List),
            Some(b'{') => return Ok(Token::Object),
            Some(b'"') => {
                let (text, length) = self.text()?;
                self.advance(length);
                return Ok(Token::Text(text));
            }
            _ => {}
        }
        let word = self.peek();
        let whole = whole_number(word).map(|whole| (whole.try_into(), whole.try_into()));
        let token = match (word, whole) {
            (_, Some((Ok(number), _))) => Token::Natural(number),
            (_, Some((_, Ok(number)))) => Token::Negative(number),
            ("null", _) => Token::Null,
            ("true" | "false", _) => Token::Truth(word == "true"),
            _ => match word.parse().ok().filter(|own: &f64| own.is_finite()) {
                Some(number) => Token::Fraction(number),
                None => return Err(self.is_not(&"a smaller number")),
            },
        };
        self.advance(word.len());
        Ok(token)
    }

    fn whole(&mut self, low: i128, high: u128) -> Result<i128, Fault> {
        let written = self.peek();
        let word = match self.is_at_key {
            true => written.trim_matches('"'),
            false => written,
        };
        let is_within = |&number: &i128| low <= number && number.max(0) as u128 <= high;
        if let Some(number) = whole_number(word).filter(is_within) {
            self.advance(written.len());
            return Ok(number);
        } else if word.parse::<f64>().is_err() {
            return Err(self.is_not(&"a whole number"));
        }
        let (low, high) = (grouped(low), grouped(high));
        Err(Fault {
            is_out_of_range: true,
            ..self.is_not(&format_args!("a whole number from {low} to {high}"))
        })
    }

    /// Enters the list or the object that `bracket` opens.
    fn open(&mut self, bracket: char, known: Names) -> Result<Inside<'_, 'de>, Fault> {
        if !self.rest.starts_with(bracket) {
            return Err(self.is_not(&if bracket == '[' {
                "a list"
            } else {
                "an object"
            }));
        } else if self.levels == MOST_LEVELS {
            return Err(Error::input(TOO_DEEP).into());
        }
        self.levels += 1;
        self.advance(1);
        Ok(Inside {
            reader: self,
            known,
            taken: 0,
            key: "".into(),
        })
    }

    /// Enters a list that must have `length` values.
    fn open_tuple(&mut self, length: usize) -> Result<Inside<'_, 'de>, Fault> {
        let found = Reader { ..*self }.open('[', &[])?.close_at_end();
        match found == length {
            true => self.open('[', &[]),
            false => Err(wrong_length(length, found)),
        }
    }
}

fn wrong_length(wanted: usize, found: usize) -> Fault {
    let wanted = counted(wanted, "value");
    de::Error::custom(format_args!("expected a list of {wanted}, not of {found}"))
}

type Names = &'static [&'static str];

/// The values of a list, or the members of an object.
struct Inside<'r, 'de> {
    reader: &'r mut Reader<'de>,
    /// The fields that the object may have, if they are known.
    known: Names,
    taken: usize,
    key: Cow<'de, str>,
}

impl Inside<'_, '_> {
    fn is_at_end(&self) -> bool {
        self.reader.rest.starts_with([']', '}'])
    }

    /// Passes over what is left, and says how many values there were in all.
    fn close_at_end(&mut self) -> usize {
        let mut values = self.taken;
        while !self.is_at_end() {
            self.reader.skip();
            values += 1;
        }
        self.reader.levels -= 1;
        self.reader.advance(1);
        values
    }

    /// Refuses what the type has left unread.
    fn close(&mut self) -> Result<(), Fault> {
        let is_list = self.key.is_empty();
        match (self.is_at_end(), self.close_at_end()) {
            (true, _) => Ok(()),
            (_, found) if is_list => Err(wrong_length(self.taken, found)),
            _ => Err(de::Error::custom("the object has too many fields")),
        }
    }

    /// Goes to the next key, and says whether there is one.
    fn find_key(&mut self) -> Result<bool, Fault> {
        while !self.is_at_end() {
            self.key = self.reader.text()?.0;
            if self.reader.levels > 1 || !self.reader.left_out.contains(&&*self.key) {
                self.reader.is_at_key = true;
                self.reader.may_ignore = self.known.contains(&&*self.key);
                return Ok(true);
            }
            self.reader.skip();
            self.reader.skip();
        }
        Ok(false)
    }

    #[cold]
    fn at_element(&self, fault: Fault) -> Fault {
        fault.within(&format!("[{}]", self.taken - 1))
    }

    #[cold]
    fn at_member(&mut self, fault: Fault) -> Fault {
        match std::mem::take(&mut self.reader.is_ignored) {
            true => unknown("field", &self.key, self.known).within(&self.key),
            false => fault.within(&self.key),
        }
    }
}

impl<'de> de::SeqAccess<'de> for Inside<'_, 'de> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        if self.is_at_end() {
            return Ok(None);
        }
        (self.taken, self.reader.may_ignore) = (self.taken + 1, true);
        match seed.deserialize(&mut *self.reader) {
            Ok(value) => Ok(Some(value)),
            Err(fault) => Err(self.at_element(fault)),
        }
    }
}

impl<'de> de::MapAccess<'de> for Inside<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        match self.find_key()? {
            true => self.next_value_seed(seed).map(Some),
            false => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let value = seed.deserialize(&mut *self.reader);
        self.reader.is_at_key = false;
        match value {
            Ok(value) => Ok(value),
            Err(fault) => Err(self.at_member(fault)),
        }
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.whole(<$type>::MIN as i128, <$type>::MAX as u128)? as $type)
        }
    )*};
}

/// Gives `$visit` what is `$inside`, and refuses whatever it leaves.
macro_rules! whole_of {
    ($inside:expr, $visitor:ident.$visit:ident) => {{
        let mut inside = $inside?;
        let value = $visitor.$visit(&mut inside)?;
        inside.close()?;
        Ok(value)
    }};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.token()? {
            Token::Null => visitor.visit_unit(),
            Token::Truth(truth) => visitor.visit_bool(truth),
            Token::Natural(number) => visitor.visit_u64(number),
            Token::Negative(number) => visitor.visit_i64(number),
            Token::Fraction(number) => visitor.visit_f64(number),
            Token::Text(text) => visitor.visit_str(&text),
            Token::List => self.deserialize_seq(visitor),
            Token::Object => self.deserialize_map(visitor),
        }
    }

    whole_numbers!(
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128
    );

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.token()? {
            Token::Text(name) => visitor.visit_str(&name),
            _ => Err(de::Error::custom("expected a name")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.may_ignore {
            self.skip();
            return visitor.visit_unit();
        }
        self.is_ignored = true;
        Err(self.is_not(&"nothing"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if !self.rest.starts_with("null") {
            return visitor.visit_some(self);
        }
        self.skip();
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        whole_of!(self.open('[', &[]), visitor.visit_seq)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        whole_of!(self.open_tuple(length), visitor.visit_seq)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        whole_of!(self.open('{', &[]), visitor.visit_map)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        known: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        whole_of!(self.open('{', known), visitor.visit_map)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        known: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.rest.starts_with('{') {
            let mut inside = self.open('{', known)?;
            let value = visitor.visit_enum(MapAccessDeserializer::new(&mut inside))?;
            return inside.close().map(|()| value);
        } else if !self.rest.starts_with('"') {
            return Err(self.is_not(&format_args!("one of `{}`", known.join("`, `"))));
        }
        let (name, length) = self.text()?;
        self.advance(length);
        visitor.visit_enum((&*name).into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct tuple_struct
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use serde::Deserialize;
    use serde_json::Value;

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
        super::read(serde_json::from_str(text).unwrap())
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
    fn keys_may_be_numbers_and_variants_may_have_content() {
        #[derive(Debug, PartialEq, Deserialize)]
        enum Step {
            Wait,
            Go(u8, u8),
            Say { word: String },
        }
        let text =
            r#" { "1" : "Wait", "2": {"Go": [3, 4]}, "5": { "Say": {"word": "\u00e9\""} } }"#;
        let steps: BTreeMap<u8, Step> = super::read(serde_json::from_str(text).unwrap()).unwrap();
        assert_eq!(steps, serde_json::from_str(text).unwrap());
    }

    fn values() -> impl Strategy<Value = Value> {
        let leaves = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            (0..99).prop_map(|half| Value::from(f64::from(half) + 0.5)),
            any::<String>().prop_map(Value::from),
        ];
        leaves.prop_recursive(3, 20, 4, |inner| {
            let members = prop::collection::vec((any::<String>(), inner.clone()), 0..4);
            prop_oneof![
                prop::collection::vec(inner, 0..4).prop_map(Value::from),
                members.prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn any_value_reads_back_however_it_is_spaced(value in values()) {
            for text in [format!("{value}"), format!("{value:#}")] {
                prop_assert_eq!(&super::read::<Value>(serde_json::from_str(&text)?)?, &value);
            }
        }
    }

    #[test]
    fn faults_are_in_the_terms_of_json() {
        for (text, said, is_out_of_range) in [
            (
                r#"{"size":4.5}"#,
                "size: expected a whole number from 0 to 255, not 4.5",
                true,
            ),
            (
                r#"{"size":-1}"#,
                "size: expected a whole number from 0 to 255, not -1",
                true,
            ),
            (
                r#"{"size":"4"}"#,
                "size: expected a whole number, not the text \"4\"",
                false,
            ),
            (
                r#"{"cells":{}}"#,
                "cells: expected a list, not an object",
                false,
            ),
            (
                r#"{"cells":[[1,2,3]]}"#,
                "cells[0]: expected a list of 2 values, not of 3",
                false,
            ),
            (
                r#"{"way":"Norht"}"#,
                "way: unknown value `Norht` (did you mean `North`?)",
                false,
            ),
            (r#"{"way":1}"#, "way: expected one of `North`, not 1", false),
            (
                r#"{"name":null}"#,
                "name: expected a string, not null",
                false,
            ),
            (
                r#"{"nmae":1}"#,
                "nmae: unknown field `nmae` (did you mean `name`?)",
                false,
            ),
            ("[1]", "expected an object, not a list", false),
        ] {
            let fault = read(text).unwrap_err();
            assert_eq!(
                (&*fault.to_string(), fault.is_out_of_range),
                (said, is_out_of_range)
            );
        }
    }

    #[test]
    fn a_type_may_ignore_a_value_of_its_own_but_no_unknown_field() {
        #[derive(serde::Deserialize)]
        struct Own {
            _note: de::IgnoredAny,
            list: Vec<de::IgnoredAny>,
        }
        let own = |text| super::read::<Own>(serde_json::from_str(text).unwrap());
        assert_eq!(
            own(r#"{"_note": {"a": 1}, "list": [1, [2]]}"#)
                .unwrap()
                .list
                .len(),
            2
        );
        assert!(own(r#"{"_note": 1, "list": [1], "other": 1}"#).is_err());
    }
}
