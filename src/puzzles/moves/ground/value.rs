//! What an expression comes to while it is grounded.

use std::rc::Rc;

use crate::encode::Term;
use crate::puzzles::language::fields::Nested;

#[derive(Clone)]
pub(in super::super) enum Value {
    Number(Term),
    /// The entries and the length. Where variables choose among lists, it is padded to the longest.
    List(Rc<[Value]>, Term),
}

impl From<&Nested> for Value {
    fn from(nested: &Nested) -> Self {
        match nested {
            Nested::Number(number) => Value::Number((*number).into()),
            Nested::List(entries) => entries.iter().map(Value::from).collect(),
        }
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(entries: I) -> Self {
        let entries = Rc::<[Value]>::from_iter(entries);
        let len = (entries.len() as i64).into();
        Value::List(entries, len)
    }
}

impl Value {
    /// It must be constant.
    pub fn to_nested(&self) -> Nested {
        match self {
            Value::Number(term) => Nested::Number(term.as_constant().unwrap_or_default()),
            Value::List(entries, _) => Nested::List(entries.iter().map(Value::to_nested).collect()),
        }
    }

    pub fn mapped(&self, change: &mut dyn FnMut(Term) -> Term) -> Value {
        match self {
            Value::Number(term) => Value::Number(change(*term)),
            Value::List(entries, len) => {
                Value::List(entries.iter().map(|own| own.mapped(change)).collect(), *len)
            }
        }
    }

    pub fn flattened(&self) -> Vec<Term> {
        match self {
            Value::Number(term) => vec![*term],
            Value::List(entries, _) => entries.iter().flat_map(Value::flattened).collect(),
        }
    }

    pub fn has_shape_of(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Number(_), Value::Number(_)) => true,
            (Value::List(a, a_len), Value::List(b, b_len)) => {
                a_len == b_len && a.iter().zip(b.iter()).all(|(a, b)| a.has_shape_of(b))
            }
            _ => false,
        }
    }
}
