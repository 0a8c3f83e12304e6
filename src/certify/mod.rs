//! The checkers of certificates. `docs/certificates.md` has the format, and says what is trusted.
//!
//! They know the models and the limits of a run, and nothing else. All their arithmetic is in
//! integers that cannot overflow. None trusts a number that it is given.

/// Ends the check, with this reason, unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($reason:tt)+) => {
        if !$holds {
            return Err(crate::certify::Flaw::False(format!($($reason)+)));
        }
    };
}

pub(crate) mod answer;
pub(crate) mod basis;
pub(crate) mod clauses;
pub(crate) mod cores;
pub(crate) mod degrees;
pub(crate) mod inferences;
pub(crate) mod invariants;
pub(crate) mod lazy_clauses;
mod reader;
mod refutation;
pub(crate) mod states;
mod sum;
mod tour;
pub(crate) mod tree;
pub(crate) mod weights;

use crate::error::{Error, Stop};
pub(crate) use reader::{HEADER, Reader, VERSION};
pub(crate) use refutation::{Best, Refutation};

/// Why a check did not pass.
#[derive(Debug)]
pub(crate) enum Flaw {
    /// A step does not hold, for this reason.
    False(String),
    /// The certificate cannot be read, or a limit was reached. That shows nothing either way.
    Error(Error),
}

pub(crate) type Checked<T = ()> = Result<T, Flaw>;

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        Flaw::Error(error)
    }
}

impl From<Stop> for Flaw {
    fn from(stop: Stop) -> Self {
        Flaw::Error(stop.into())
    }
}

impl Flaw {
    /// The error for a flaw in what the engine has itself made.
    pub fn into_fault(self, of: &str) -> Error {
        match self {
            Flaw::False(reason) => Error::internal(format!("{of} is false: {reason}")),
            Flaw::Error(error) => error,
        }
    }
}

/// `number` as an index of one of the model's `count` things of this name.
fn index(number: u32, count: usize, name: &str) -> Checked<usize> {
    ensure!((number as usize) < count, "there is no {name} {number}");
    Ok(number as usize)
}
