//! The one way from well-formed JSON to typed values.
//!
//! It refuses unknown fields, takes `4.0` as a whole number as JSON Schema does, and gives each
//! fault its path. The generic methods are thin, since they are compiled for every type of field.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use serde_json::value::RawValue;

use super::fault::{Fault, unknown_field};
use super::gather::with_others;
use super::{MOST_LEVELS, TOO_DEEP};
use crate::error::Error;
use crate::show::words::{counted, escaped, grouped};

/// From here on, whole numbers that differ are rounded to one.
const EXACT: f64 = (1u64 << 53) as f64;

/// The value that `json` holds.
pub(crate) fn read<T: DeserializeOwned>(json: &RawValue) -> Result<T, Fault> {
    read_without(json.get(), &[], &[])
}

/// The same for a well-formed file. The fields at its top that are named in `left_out` are passed
/// over. `validate` is only asked for the [other errors](Error::others) of a file that has one.
pub(crate) fn read_file<T: DeserializeOwned>(
    json: &str,
    left_out: Names,
    validate: fn(&T) -> Result<(), Error>,
) -> Result<T, Fault> {
    let again = |passed: &[usize], is_whole: bool| {
        let value = read_without(json, left_out, passed)?;
        Ok(if is_whole { validate(&value) } else { Ok(()) })
    };
    read_without(json, left_out, &[]).map_err(|first| with_others(first, &again))
}

#[inline(never)]
fn read_without<T: DeserializeOwned>(
    json: &str,
    left_out: Names,
    passed: &[usize],
) -> Result<T, Fault> {
    T::deserialize(&mut Reader {
        passed,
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
    left_out: Names,
    /// The entries and members to pass over, by how far from the end of the text they begin.
    passed: &'de [usize],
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
            from_end: None,
            is_tuple: false,
        })
    }

    /// Enters a list that must have `length` values.
    fn open_tuple(&mut self, length: usize) -> Result<Inside<'_, 'de>, Fault> {
        let found = Reader { ..*self }.open('[', &[])?.close_at_end();
        match found == length {
            true => self.open('[', &[]).map(|inside| Inside {
                is_tuple: true,
                ..inside
            }),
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
    /// How far from the end of the text the entry or the member in hand begins.
    from_end: Option<usize>,
    /// A tuple is passed over as a whole, since its entries may differ in type.
    is_tuple: bool,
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

    /// Notes where the next entry or member begins, and says whether it is to be read.
    fn begin(&mut self) -> bool {
        let from_end = self.reader.rest.len();
        self.from_end = (!self.is_tuple).then_some(from_end);
        !self.reader.passed.contains(&from_end)
    }

    /// Goes to the next entry, and says whether there is one.
    fn find_entry(&mut self) -> bool {
        while !self.is_at_end() {
            (self.taken, self.reader.may_ignore) = (self.taken + 1, true);
            if self.begin() {
                return true;
            }
            self.reader.skip();
        }
        false
    }

    /// Goes to the next key, and says whether there is one.
    fn find_key(&mut self) -> Result<bool, Fault> {
        while !self.is_at_end() {
            self.key = self.reader.text()?.0;
            if self.begin()
                && (self.reader.levels > 1 || !self.reader.left_out.contains(&&*self.key))
            {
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
        fault.within(&format!("[{}]", self.taken - 1), self.from_end)
    }

    #[cold]
    fn at_member(&mut self, fault: Fault) -> Fault {
        let fault = match std::mem::take(&mut self.reader.is_ignored) {
            true => unknown_field(&self.key, self.known),
            false => fault,
        };
        fault.within(&self.key, self.from_end)
    }
}

impl<'de> de::SeqAccess<'de> for Inside<'_, 'de> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        if !self.find_entry() {
            return Ok(None);
        }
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
