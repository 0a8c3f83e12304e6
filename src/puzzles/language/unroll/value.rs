//! What an expression comes to while it is unrolled.

use std::ops::Range;
use std::rc::Rc;

use super::Unroller;
use crate::encode::{Condition, Int};
use crate::error::{Error, Result};
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::syntax::{At, Expr, mistake};

#[derive(Clone)]
pub(super) enum Value<'m> {
    Constant(i64),
    /// A number that is written with variables, even if they cancel out.
    Variable(Int<'m>),
    List(List<'m>),
    Chosen(Rc<Chosen<'m>>),
}

/// The one of some lists that variables choose, such as `grid[x]`.
pub(super) struct Chosen<'m> {
    /// It is always the place of one of them.
    pub index: Int<'m>,
    pub options: Vec<List<'m>>,
}

/// A list whose length is known. Taking a slice copies nothing.
#[derive(Clone)]
pub(super) enum List<'m> {
    Data(&'m [Nested]),
    Range { start: i64, step: i64, len: usize },
    Made(Rc<Vec<Value<'m>>>, Range<usize>),
}

impl<'m> From<&'m Nested> for Value<'m> {
    fn from(datum: &'m Nested) -> Self {
        match datum {
            Nested::Number(number) => Value::Constant(*number),
            Nested::List(entries) => Value::List(List::Data(entries)),
        }
    }
}

impl<'m> From<List<'m>> for Value<'m> {
    fn from(list: List<'m>) -> Self {
        Value::List(list)
    }
}

impl<'m> From<Condition<'m>> for Value<'m> {
    fn from(condition: Condition<'m>) -> Self {
        Value::Variable(condition.into())
    }
}

impl Value<'_> {
    pub fn is_list(&self) -> bool {
        matches!(self, Value::List(_) | Value::Chosen(_))
    }

    pub fn as_constant(&self) -> Option<i64> {
        match self {
            Value::Constant(number) => Some(*number),
            _ => None,
        }
    }
}

fn nth(start: i64, step: i64, place: usize) -> i64 {
    // The product may wrap where the entry itself fits.
    start.wrapping_add(step.wrapping_mul(place as i64))
}

impl<'m> List<'m> {
    pub fn made(entries: Vec<Value<'m>>) -> Self {
        let whole = 0..entries.len();
        List::Made(entries.into(), whole)
    }

    pub fn len(&self) -> usize {
        match self {
            List::Data(entries) => entries.len(),
            List::Range { len, .. } => *len,
            List::Made(_, part) => part.len(),
        }
    }

    pub fn get(&self, place: usize) -> Option<Value<'m>> {
        (place < self.len()).then(|| match self {
            List::Data(entries) => (&entries[place]).into(),
            List::Range { start, step, .. } => Value::Constant(nth(*start, *step, place)),
            List::Made(entries, part) => entries[part.start + place].clone(),
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Value<'m>> + Clone {
        (0..self.len()).map_while(|place| self.get(place))
    }

    /// As in Python: an end below zero counts from the back, and one beyond the list is its end.
    pub fn slice(&self, ends: [Option<i64>; 2]) -> Self {
        let place = |end: i64| {
            let distance = usize::try_from(end.unsigned_abs()).unwrap_or(usize::MAX);
            match end < 0 {
                true => self.len().saturating_sub(distance),
                false => self.len().min(distance),
            }
        };
        let from = ends[0].map_or(0, place);
        let to = ends[1].map_or(self.len(), place).max(from);
        match self {
            List::Data(entries) => List::Data(&entries[from..to]),
            List::Range { start, step, .. } => List::Range {
                start: nth(*start, *step, from),
                step: *step,
                len: to - from,
            },
            List::Made(entries, part) => {
                List::Made(entries.clone(), part.start + from..part.start + to)
            }
        }
    }
}

#[cold]
pub(super) fn no_number(at: At) -> Error {
    mistake(at, "a list stands where a number is needed")
        .with_help("take one entry, as in `xs[0]`, or each, as in `all(x > 0 for x in xs)`")
}

#[cold]
fn no_condition(at: At, what: String) -> Error {
    mistake(at, format!("{what} is no condition, which must be 0 or 1"))
        .with_help("compare it, as in `x != 0`")
}

impl<'m> Unroller<'m> {
    pub(super) fn int(&self, value: &Value<'m>, at: At) -> Result<Int<'m>> {
        match value {
            Value::Constant(number) => Ok(self.model.constant(*number)),
            Value::Variable(int) => Ok(*int),
            _ => Err(no_number(at)),
        }
    }

    pub(super) fn ints(&self, list: &List<'m>, at: At) -> Result<Vec<Int<'m>>> {
        self.control.reserve(list.len() * size_of::<Int<'_>>())?;
        list.iter().map(|entry| self.int(&entry, at)).collect()
    }

    pub(super) fn condition(&self, value: &Value<'m>, at: At) -> Result<Condition<'m>> {
        let int = self.int(value, at)?;
        match int.bounds().into_inner() {
            (0.., ..=1) => Ok(int.eq(1)),
            (low, high) if low == high => Err(no_condition(at, low.to_string())),
            (low, high) => Err(no_condition(at, format!("a value from {low} to {high}"))),
        }
    }

    /// `what` names the place that takes no variables.
    pub(super) fn constant(&self, value: &Value<'m>, at: At, what: &str) -> Result<i64> {
        match value {
            Value::Constant(number) => Ok(*number),
            Value::Variable(_) => Err(mistake(at, format!("{what} must not hold variables"))),
            _ => Err(no_number(at)),
        }
    }

    pub(super) fn constant_of(&mut self, expr: &Expr, what: &str) -> Result<i64> {
        let value = self.value(expr)?;
        self.constant(&value, expr.at, what)
    }

    pub(super) fn constants(&mut self, list: Value<'m>, at: At, what: &str) -> Result<Vec<i64>> {
        let list = self.counted_list(list, at)?;
        let constants = list.iter().map(|entry| self.constant(&entry, at, what));
        constants.collect()
    }

    /// A list that variables choose becomes one of entries that they choose.
    pub(super) fn list(&mut self, value: Value<'m>, at: At) -> Result<List<'m>> {
        let chosen = match value {
            Value::List(list) => return Ok(list),
            Value::Chosen(chosen) => chosen,
            _ => return Err(mistake(at, "a number stands where a list is needed")),
        };
        let len = chosen.options[0].len();
        if chosen.options.iter().any(|option| option.len() != len) {
            let error = mistake(at, "the length of this list depends on variables");
            return Err(error.with_help("pad the lists that it is chosen from to one length"));
        }
        let entries = (0..len).map(|place| self.column(&chosen, place as i64, at));
        entries.collect::<Result<_>>().map(List::made)
    }

    /// A list of which every entry is about to be read.
    pub(super) fn counted_list(&mut self, value: Value<'m>, at: At) -> Result<List<'m>> {
        let list = self.list(value, at)?;
        self.count(list.len())?;
        Ok(list)
    }

    pub(super) fn list_of(&mut self, expr: &Expr) -> Result<List<'m>> {
        let value = self.value(expr)?;
        self.list(value, expr.at)
    }

    pub(super) fn guard(&mut self, is_defined: Condition<'m>) {
        if *Int::from(is_defined).bounds().start() == 0 {
            self.guards.push(is_defined);
        }
    }

    /// Takes up the guards after the first `kept`, if there are any.
    pub(super) fn guards_since(&mut self, kept: usize) -> Option<Condition<'m>> {
        (self.guards.len() > kept).then(|| self.model.all(self.guards.drain(kept..)))
    }
}
