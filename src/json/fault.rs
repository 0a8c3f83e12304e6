//! Faults in the fields of JSON, worded in JSON's terms and not Rust's.

use std::fmt;

use itertools::Itertools;
use serde::de::{self, Expected, Unexpected};

use crate::error::{Error, nearest};
use crate::show::words::escaped;

/// Why a value does not suit its field.
#[derive(Debug)]
pub(crate) struct Fault {
    pub error: Error,
    /// Whether it is a number where one is wanted, but none that the field can hold.
    pub is_out_of_range: bool,
    /// Whether it is an unknown field that is no misspelling of a known one.
    pub(super) is_stray_field: bool,
    /// How far from the end of the text the entry or the member begins that can be passed over.
    pub(super) from_end: Option<usize>,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Fault {
            error,
            is_out_of_range: false,
            is_stray_field: false,
            from_end: None,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.error
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl Fault {
    /// Puts the name of a field, or an index in brackets, before the path of the fault.
    #[cold]
    pub(super) fn within(self, step: &str, from_end: Option<usize>) -> Self {
        let path = match self.error.place().field.as_deref() {
            None => step.into(),
            Some(rest) if rest.starts_with('[') => format!("{step}{rest}"),
            Some(rest) => format!("{step}.{rest}"),
        };
        Fault {
            error: self.error.in_field(path),
            from_end: self.from_end.or(from_end),
            ..self
        }
    }
}

pub(super) fn unknown_field(name: &str, known: &[&str]) -> Fault {
    Fault {
        is_stray_field: !known.is_empty() && nearest(name, known.iter().copied()).is_none(),
        ..unknown("field", name, known)
    }
}

fn unknown(what: &str, name: &str, known: &[&str]) -> Fault {
    let listed = known.iter().map(|name| format!("`{name}`")).join(", ");
    let error = Error::input(format!("unknown {what} `{name}`"));
    let help = (!known.is_empty()).then(|| format!("expected one of {listed}"));
    let error = help.into_iter().fold(error, Error::with_help);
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
        unknown_field(name, known)
    }
}
