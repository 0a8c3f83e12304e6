//! An expression as it is written.
//!
//! A run of operators of one precedence is one node, so the tree is only as deep as the brackets.

use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};

/// How deep expressions may nest.
pub(crate) const MOST_DEPTH: usize = 128;

/// A place in a string, in characters from 0.
pub(crate) type At = usize;

/// An input error at a place in the string in hand.
pub(crate) fn mistake(at: At, cause: impl Into<String>) -> Error {
    Error::input(cause).at_character(at + 1)
}

pub(crate) fn too_deep(at: At) -> Error {
    let cause = format!("the expression is nested past the limit of {MOST_DEPTH} levels");
    mistake(at, cause)
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub at: At,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Number(i64),
    /// A named value in quotes, which has yet to become a number.
    Quoted(String),
    /// A name, with its arguments if it is called, that has yet to become one of the next four.
    Name(String, Option<Vec<Expr>>),
    Defined(Arc<Definition>, Vec<Expr>),
    /// The name of this place among those that the comprehensions around it bind.
    Local(usize),
    /// The entry of this place in `data`.
    Data(usize),
    /// The entry of this place in `variables`.
    Variable(usize),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Loop>),
    Negative(Box<Expr>),
    Not(Box<Expr>),
    /// `+` and `-`, or else `*`, `//` and `%`.
    Arithmetic(Box<Expr>, Vec<Step<Operator>>),
    Comparison(Box<Expr>, Vec<Step<Comparator>>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// The test, the value if it holds, and the value if it does not.
    If(Box<[Expr; 3]>),
    Subscripts(Box<Expr>, Vec<Subscript>),
    Call(Function, Vec<Expr>),
    Global(Global, Vec<Expr>),
}

/// A name for an expression, whose parameters are its first locals.
#[derive(Debug)]
pub(crate) struct Definition {
    /// It differs from that of any other in the model.
    pub number: usize,
    /// `None` for a word of the language's own.
    pub field: Option<String>,
    pub parameters: Vec<String>,
    pub body: Expr,
    pub reads_variables: bool,
    pub has_global: bool,
    pub height: usize,
}

impl Definition {
    /// Places an error in its body, where it was used `at` some place.
    pub fn blame(&self, error: Error, at: At) -> Error {
        match &self.field {
            _ if error.kind() != ErrorKind::Input || error.place().field.is_some() => error,
            Some(field) => error.in_field(field),
            None => error.at_character(at + 1),
        }
    }
}

/// An end of a slice counts from the back only if it is written with a minus sign. One that merely
/// comes out negative has fallen off the start, where Python would silently give an empty slice.
pub(crate) fn slice_end(end: &Expr, place: i64) -> Result<i64> {
    if place >= 0 || end.is_signed() {
        return Ok(place);
    }
    let cause = format!("this end of a slice comes out as {place}, which is negative");
    Err(mistake(end.at, cause)
        .with_help("`max(0, …)` stops at the start, and `-(…)` counts from the back"))
}

/// An operator, and what is to its right.
#[derive(Clone, Debug)]
pub(crate) struct Step<T> {
    pub at: At,
    pub operator: T,
    pub operand: Expr,
}

/// `for names in list if filter if filter …`
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub names: Vec<String>,
    /// Whether each entry is a list, with a part for each name.
    pub unpacks: bool,
    pub list: Expr,
    pub filters: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Subscript {
    Index(Expr),
    Slice([Option<Expr>; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparator {
    Equal,
    NotEqual,
    Below,
    AtMost,
    Above,
    AtLeast,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Abs,
    Len,
    Range,
    Sum,
    Prod,
    Min,
    Max,
    All,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Global {
    AllDifferent,
    Table,
    Regular,
    Circuit,
    NoOverlap,
    Cumulative,
    Connected,
    SingleLoop,
    Paths,
    RegionSizes,
    Islands,
    Matched,
    NoOverlap2d,
    Subcircuit,
    Routes,
    Inverse,
    Cardinality,
    Precede,
    BinPacking,
}

impl Global {
    /// Whether its first argument may have lists inside it. That of the others is numbered or paired.
    pub(super) fn flattens(self) -> bool {
        use Global::*;
        matches!(
            self,
            AllDifferent
                | Cardinality
                | Precede
                | Connected
                | SingleLoop
                | Paths
                | RegionSizes
                | Islands
                | Matched
        )
    }
}

impl Expr {
    /// The entry and the loops of an `all`. Anything else is its own entry, in no loop.
    pub(super) fn by_turns(&self) -> (&Expr, &[Loop]) {
        match &self.form {
            Form::Call(Function::All, parts)
                if let Form::Comprehension(entry, loops) = &parts[0].form =>
            {
                (entry, loops)
            }
            _ => (self, &[]),
        }
    }

    pub(super) fn is_signed(&self) -> bool {
        matches!(self.form, Form::Negative(_))
    }

    /// How deep working it out goes, through the definitions that it uses.
    pub(super) fn height(&self) -> usize {
        let inner = self
            .parts()
            .into_iter()
            .map(Expr::height)
            .max()
            .unwrap_or(0);
        1 + match &self.form {
            Form::Defined(definition, _) => inner.max(definition.height),
            Form::Comprehension(_, loops) => inner + loops.len(),
            _ => inner,
        }
    }

    /// The expressions directly inside it.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.form {
            Form::Number(_) | Form::Quoted(_) | Form::Name(..) => Vec::new(),
            Form::Local(_) | Form::Data(_) | Form::Variable(_) => Vec::new(),
            Form::Negative(inner) | Form::Not(inner) => vec![inner],
            Form::List(parts) | Form::And(parts) | Form::Or(parts) => parts.iter().collect(),
            Form::Call(_, parts) | Form::Global(_, parts) | Form::Defined(_, parts) => {
                parts.iter().collect()
            }
            Form::If(parts) => parts.iter().collect(),
            Form::Arithmetic(first, steps) => led_by(first, steps.iter().map(|s| &s.operand)),
            Form::Comparison(first, steps) => led_by(first, steps.iter().map(|s| &s.operand)),
            Form::Comprehension(entry, loops) => {
                let rest = loops.iter().flat_map(|one| led_by(&one.list, &one.filters));
                led_by(entry, rest)
            }
            Form::Subscripts(whole, subscripts) => {
                let rest = subscripts.iter().flat_map(|subscript| match subscript {
                    Subscript::Index(index) => [Some(index), None],
                    Subscript::Slice(ends) => ends.each_ref().map(Option::as_ref),
                });
                led_by(whole, rest.flatten())
            }
        }
    }
}

fn led_by<'e>(first: &'e Expr, rest: impl IntoIterator<Item = &'e Expr>) -> Vec<&'e Expr> {
    std::iter::once(first).chain(rest).collect()
}
