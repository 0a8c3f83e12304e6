//! The language of expressions, a subset of Python's, which `constraints`, `moves` and kinds share.
//!
//! A string is [parsed](parser), and its names are [resolved](resolve). An encoder [unrolls](unroll) or
//! grounds the result, and a check [evaluates](evaluate) the expressions as they are written.

mod declare;
pub(super) mod evaluate;
pub(super) mod fields;
mod functions;
mod lexer;
pub(super) mod names;
mod parser;
pub(super) mod resolve;
pub(super) mod syntax;
pub(super) mod unroll;
mod vocabulary;
pub(super) mod wording;

pub(super) use declare::{Declared, Given, Values};
