//! Why something was refused or did not finish.

mod gather;
mod nearest;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use nearest::nearest;

/// The result of anything that can be refused or stopped.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work ended before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// The time limit passed.
    TimeLimit,
    /// Going on would pass the memory limit.
    MemoryLimit,
    /// The user interrupted the run.
    Interrupt,
    /// The backend saw that it could not finish.
    GaveUp,
    /// A variable has no bounds, and what was found says nothing of its values beyond those searched.
    #[serde(rename(serialize = "gave-up"))]
    Unbounded,
    /// The caller wants no more solutions. A backend passes this on; no outcome carries it.
    Enough,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Stop::TimeLimit => "the time limit was reached",
            Stop::MemoryLimit => "the memory limit was reached",
            Stop::Interrupt => "the run was interrupted",
            Stop::GaveUp => "the proof is out of reach",
            Stop::Unbounded => {
                "a variable has no bounds, and only some of its values were searched"
            }
            Stop::Enough => "no more solutions were wanted",
        })
    }
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input or the request is wrong.
    Input,
    /// This backend or query does not apply to this model.
    Unsupported,
    /// An encoder or a backend is wrong: for instance, an answer failed the puzzle's check.
    Internal,
    /// Nothing is wrong, but the work was stopped.
    Stopped(Stop),
}

/// A cause, with as much as is known of its place.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: String,
    place: Place,
    help: Option<String>,
    others: Vec<Error>,
}

/// Where in the input a fault is. Lines and columns count characters from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the input.
    pub file: Option<String>,
    /// The line in it.
    pub line: Option<usize>,
    /// The column in that line.
    pub column: Option<usize>,
    /// A JSON path, such as `tubes[2][0]`.
    pub field: Option<String>,
    /// The character in the string that the field holds.
    pub character: Option<usize>,
    /// What can be shown of the line, before the column and from it on.
    pub(crate) excerpt: Option<[String; 2]>,
}

impl Error {
    fn new(kind: ErrorKind, cause: String) -> Self {
        Error(Box::new(Details {
            kind,
            cause,
            place: Place::default(),
            help: None,
            others: Vec::new(),
        }))
    }

    /// Bad input or usage.
    pub fn input(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause.into())
    }

    /// A request that does not apply to this model.
    pub fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, cause.into())
    }

    /// A fault in an encoder or a backend.
    pub fn internal(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Internal, cause.into())
    }

    /// Names the field at fault by its JSON path, such as `tubes[2][0]`.
    #[must_use]
    pub fn in_field(self, path: impl Into<String>) -> Self {
        let path = path.into();
        self.map_each(&|mut own| {
            own.0.place.field = Some(path.clone());
            own
        })
    }

    /// Names the character at fault, from 1, in the string that its field holds.
    #[must_use]
    pub fn at_character(mut self, character: usize) -> Self {
        self.0.place.character = Some(character);
        self
    }

    /// Names the line at fault, from 1.
    #[must_use]
    pub fn on_line(mut self, line: usize) -> Self {
        self.0.place.line = Some(line);
        self
    }

    /// Names the column at fault, in characters from 1.
    #[must_use]
    pub fn in_column(mut self, column: usize) -> Self {
        self.0.place.column = Some(column);
        self
    }

    /// Names the file at fault, unless one is named already.
    #[must_use]
    pub fn in_file(self, name: impl Into<String>) -> Self {
        let name = name.into();
        self.map_each(&|mut own| {
            own.0.place.file.get_or_insert_with(|| name.clone());
            own
        })
    }

    /// Says how to mend the fault.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the one of `known` that `name` may be a misspelling of.
    #[must_use]
    pub fn suggesting<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, known) {
            Some(near) => self.with_help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without its place.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// How to mend it, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Where it is, as far as that is known.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    pub(crate) fn place_mut(&mut self) -> &mut Place {
        &mut self.0.place
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::new(ErrorKind::Stopped(stop), stop.to_string())
    }
}

impl fmt::Display for Place {
    /// Writes what is known, ending in `: ` unless that is nothing.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            _ => {}
        }
        match (&self.field, self.character) {
            (Some(field), Some(character)) => write!(f, "{field}, character {character}: "),
            (Some(field), None) => write!(f, "{field}: "),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.place(), self.cause())?;
        self.help()
            .iter()
            .try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_has_place_cause_and_suggestion() {
        let error = Error::input("unknown field").in_field("traget").on_line(3);
        assert_eq!(
            error.suggesting("traget", ["rows", "target"]).to_string(),
            "line 3: traget: unknown field (did you mean `target`?)"
        );
    }

    #[test]
    fn a_distant_name_is_not_suggested() {
        assert_eq!(nearest("colour", ["rows", "target"]), None);
    }
}
