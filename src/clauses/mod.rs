//! Encodings of constraints as clauses, which builders, reductions and backends share.

mod cardinality;
mod costs;
mod cycle;
mod decision_diagram;
mod decomposition;
mod supports;
mod tuning;
mod weighted_sum;
mod writer;

pub(crate) use costs::{CostClauses, Extension};
pub(crate) use decomposition::{Decomposer, floor_quotient};
pub(crate) use supports::Supports;
pub(crate) use weighted_sum::WeightedSum;
pub(crate) use writer::ClauseWriter;
