//! An expression as it is written.
//!
//! A run of operators of one precedence is one node, so the tree is only as deep as the brackets.

use crate::error::Error;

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
    /// A name that has yet to become one of the next three.
    Name(String),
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
}

impl Expr {
    /// The expressions directly inside it.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.form {
            Form::Number(_) | Form::Name(_) => Vec::new(),
            Form::Local(_) | Form::Data(_) | Form::Variable(_) => Vec::new(),
            Form::Negative(inner) | Form::Not(inner) => vec![inner],
            Form::List(parts) | Form::And(parts) | Form::Or(parts) => parts.iter().collect(),
            Form::Call(_, parts) | Form::Global(_, parts) => parts.iter().collect(),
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
