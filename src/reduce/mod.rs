//! Translations from one kind of model to another, each with its way back.

use crate::control::Control;
use crate::error::Result;
use crate::model::{Kind, Model};

/// A translation that keeps the solutions one for one, and with them the count, the objective
/// and each solution's cost.
#[derive(Clone, Copy)]
pub(crate) struct Reduction {
    pub from: Kind,
    pub to: Kind,
    /// Refuses a model that it cannot translate with [`Error::unsupported`](crate::Error).
    pub apply: fn(&Model, Purpose, &Control) -> Result<Reduced>,
}

/// Who reads the reduced model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A backend, which can be given clauses lazily.
    Solving,
    /// Another program, which gets the whole model in one file.
    Export,
}

/// Turns an answer of the reduced model into one of the original.
pub(crate) type Lift = Box<dyn Fn(&[u32]) -> Vec<u32>>;

pub(crate) struct Reduced {
    pub model: Model,
    pub lift: Lift,
}
