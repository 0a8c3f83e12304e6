//! The language of expressions, a subset of Python's, which `constraints` and `moves` share.
//!
//! A string is [parsed](parser), and its names are [resolved](resolve). Each puzzle has an encoder of its
//! own for the result, and checks a solution by [evaluating](evaluate) the expressions as they are written.

pub(super) mod evaluate;
pub(super) mod fields;
mod lexer;
mod parser;
pub(super) mod resolve;
pub(super) mod syntax;
