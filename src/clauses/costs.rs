//! The clauses that a search for the cheapest solution adds to a model. A certificate names each
//! [`Extension`], and its checker is given the same clauses again.

use super::tuning::COST_DIAGRAM_EDGES;
use super::{ClauseWriter, WeightedSum};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Cnf, Lists, Rung};

/// New variables, with clauses that any solution can be extended to keep.
#[derive(Clone, Debug)]
pub(crate) enum Extension {
    /// One output, a *guard*: if it is true, the weights come to at most this.
    Bound(i128),
    /// An output for each count from 1 up to this, which is true just when so many of the literals are.
    Count(usize, Vec<i32>),
}

pub(crate) struct CostClauses {
    sum: WeightedSum,
    /// The edges that a decision diagram of the sum may still take.
    allowance: usize,
}

impl CostClauses {
    pub fn new(ladders: Lists<Rung>) -> Self {
        CostClauses {
            sum: WeightedSum::new(ladders),
            allowance: COST_DIAGRAM_EDGES,
        }
    }

    /// The outputs and the clauses of an extension, when there are so many `variables` before it.
    pub fn extend(
        &mut self,
        extension: &Extension,
        variables: usize,
        control: &Control,
    ) -> Result<(Vec<i32>, Cnf)> {
        let mut writer = ClauseWriter::new(variables, control);
        let outputs = match extension {
            Extension::Count(top, literals) => writer.totalizer(literals, *top)?,
            Extension::Bound(most) => {
                let guard = writer.fresh()?;
                (self.sum).require(guard, (*most, true), self.allowance, &mut writer)?;
                self.allowance = self.allowance.saturating_sub(writer.written() / 2);
                vec![guard]
            }
        };
        Ok((outputs, writer.finish()))
    }
}
