//! Arithmetic, comparisons and functions.

use std::cell::Cell;

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::{Grounder, Value};
use crate::encode::Term;
use crate::error::Result;
use crate::puzzles::language::syntax::{
    At, Comparator, Expr, Form, Function, Operator, Step, mistake,
};

pub(super) fn as_number(value: &Value, at: At) -> Result<Term> {
    match value {
        Value::Number(term) => Ok(*term),
        Value::List(..) => Err(mistake(at, "a list stands where a number is needed")
            .with_help("take one entry, as in `xs[0]`, or each, as in `all(x > 0 for x in xs)`")),
    }
}

impl Grounder<'_> {
    pub fn number(&mut self, expr: &Expr) -> Result<Term> {
        as_number(&self.value(expr)?, expr.at)
    }

    pub fn numbers(&mut self, expr: &Expr) -> Result<Vec<Term>> {
        let list = self.value(expr)?;
        self.entries_of(&list, expr.at)?
            .iter()
            .map(|own| as_number(own, expr.at))
            .collect()
    }

    /// `what` names the place that takes no variables.
    pub fn constant(&mut self, expr: &Expr, what: &str) -> Result<i64> {
        self.number(expr)?
            .as_constant()
            .ok_or_else(|| mistake(expr.at, format!("{what} must not hold variables")))
    }

    fn as_condition(&self, term: Term, at: At) -> Result<Term> {
        match self
            .task
            .values(term)?
            .into_iter()
            .find(|own| !(0..=1).contains(own))
        {
            Some(value) => Err(mistake(
                at,
                format!("this can be {value}, but a condition must be 0 or 1"),
            )
            .with_help("compare it, as in `x != 0`")),
            None => Ok(term),
        }
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Result<Term> {
        let term = self.number(expr)?;
        match expr.form {
            Form::Comparison(..) | Form::And(_) | Form::Or(_) | Form::Not(_) => Ok(term),
            _ => self.as_condition(term, expr.at),
        }
    }

    pub(super) fn checked(
        &self,
        a: Term,
        b: Term,
        function: impl Fn(i64, i64) -> Option<i64>,
        at: At,
    ) -> Result<Term> {
        let fits = Cell::new(true);
        let term = self.task.combine(a, b, |a, b| {
            function(a, b).unwrap_or_else(|| {
                fits.set(false);
                0
            })
        });
        fits.get()
            .then_some(term)
            .ok_or_else(|| mistake(at, "this can have a value that does not fit 64 bits"))
    }

    pub(super) fn arithmetic(&mut self, first: &Expr, steps: &[Step<Operator>]) -> Result<Value> {
        let mut left = self.value(first)?;
        for Step {
            at,
            operator,
            operand,
        } in steps
        {
            let right = self.value(operand)?;
            if let (Value::List(..), Operator::Plus) = (&left, operator) {
                left = self
                    .entries_of(&left, *at)?
                    .iter()
                    .chain(self.entries_of(&right, operand.at)?)
                    .cloned()
                    .collect();
                continue;
            }
            let (a, b) = (as_number(&left, first.at)?, as_number(&right, operand.at)?);
            if matches!(operator, Operator::Over | Operator::Modulo) {
                self.guard(
                    self.task.test(b, |own| own != 0),
                    *at,
                    "this divides by zero",
                )?;
            }
            let function = |a: i64, b: i64| match operator {
                Operator::Plus => a.checked_add(b),
                Operator::Minus => a.checked_sub(b),
                Operator::Times => a.checked_mul(b),
                _ if b == 0 => Some(0),
                Operator::Over => Integer::div_floor(&i128::from(a), &b.into())
                    .try_into()
                    .ok(),
                Operator::Modulo => i128::from(a).mod_floor(&b.into()).try_into().ok(),
            };
            left = Value::Number(self.checked(a, b, function, *at)?);
        }
        Ok(left)
    }

    /// Whether `a` stands to `b` as `holds` says of two numbers. Two lists stand as the first entries
    /// that differ do. If none does they stand as their lengths, and at equal lengths it is `tie`.
    pub(super) fn compare(
        &mut self,
        [a, b]: [&Value; 2],
        holds: fn(&i64, &i64) -> bool,
        tie: Term,
        at: At,
    ) -> Result<Term> {
        if let (Value::List(..), Value::List(..)) = (a, b) {
            let (a, b) = (self.entries_of(a, at)?, self.entries_of(b, at)?);
            let last = if a.len() == b.len() {
                tie
            } else {
                i64::from(holds(&(a.len() as i64), &(b.len() as i64))).into()
            };
            return a
                .iter()
                .zip(b)
                .rev()
                .try_fold(last, |rest, (a, b)| self.compare([a, b], holds, rest, at));
        }
        let (a, b, task) = (as_number(a, at)?, as_number(b, at)?, &self.task);
        Ok(match tie.as_constant() {
            Some(tie) => task.combine(a, b, |a, b| if a == b { tie } else { holds(&a, &b).into() }),
            None => task.choose(
                task.combine(a, b, |a, b| (a == b).into()),
                tie,
                task.combine(a, b, |a, b| holds(&a, &b).into()),
            ),
        })
    }

    fn is_in(&mut self, value: &Value, list: &Value, at: At) -> Result<Term> {
        let &Value::Number(number) = value else {
            return self
                .entries_of(list, at)?
                .iter()
                .try_fold(0.into(), |is_in, entry| {
                    let is_it = self.compare([value, entry], i64::eq, 1.into(), at)?;
                    Ok(self.task.choose(is_it, 1.into(), is_in))
                });
        };
        let Value::List(entries, len) = list else {
            return Err(mistake(at, "a number stands where a list is needed"));
        };
        self.count(entries.len() as u64, at)?;
        let (task, mut constants, mut is_in) = (&self.task, FxHashSet::default(), Term::from(0));
        for (place, entry) in (0..).zip(entries.iter()) {
            let (entry, is_there) = (as_number(entry, at)?, task.test(*len, |len| place < len));
            match entry.as_constant().filter(|_| is_there == 1.into()) {
                Some(constant) => constants.extend([constant]),
                None => {
                    is_in = task.choose(
                        task.choose(
                            is_there,
                            task.combine(number, entry, |a, b| (a == b).into()),
                            0.into(),
                        ),
                        1.into(),
                        is_in,
                    )
                }
            }
        }
        Ok(task.combine(number, is_in, |number, is_in| {
            is_in | i64::from(constants.contains(&number))
        }))
    }

    pub(super) fn comparison(&mut self, first: &Expr, steps: &[Step<Comparator>]) -> Result<Term> {
        let (kept, mut parts) = (self.guards.len(), Vec::new());
        let (mut left, mut at) = (self.value(first)?, first.at);
        for Step {
            operator, operand, ..
        } in steps
        {
            let right = self.value(operand)?;
            parts.push(match operator {
                Comparator::In | Comparator::NotIn => {
                    let is_in = self.is_in(&left, &right, operand.at)?;
                    self.task.is(is_in, (*operator == Comparator::In).into())
                }
                _ => {
                    let holds = match operator {
                        Comparator::Equal => i64::eq,
                        Comparator::Below => i64::lt,
                        Comparator::AtMost => i64::le,
                        Comparator::Above => i64::gt,
                        Comparator::AtLeast => i64::ge,
                        _ => i64::ne,
                    };
                    let at = if matches!(left, Value::List(..)) {
                        at
                    } else {
                        operand.at
                    };
                    self.compare([&left, &right], holds, i64::from(holds(&0, &0)).into(), at)?
                }
            });
            (left, at) = (right, operand.at);
        }
        let parts = parts.into_iter().chain(self.guards.drain(kept..));
        Ok(parts
            .reduce(|a, b| self.task.choose(a, b, 0.into()))
            .unwrap_or(1.into()))
    }

    pub(super) fn call(&mut self, function: Function, arguments: &[Expr], at: At) -> Result<Value> {
        let numbers = match (function, arguments) {
            (Function::Range, _) => return self.range(arguments, at),
            (Function::Len, [list]) => {
                return match self.value(list)? {
                    Value::List(_, len) => Ok(Value::Number(len)),
                    Value::Number(_) => {
                        Err(mistake(list.at, "a number stands where a list is needed"))
                    }
                };
            }
            (Function::Abs, [only]) => vec![0.into(), self.number(only)?],
            (_, [list]) => self.numbers(list)?,
            _ => arguments
                .iter()
                .map(|own| self.number(own))
                .collect::<Result<_>>()?,
        };
        if matches!(function, Function::All | Function::Any) {
            numbers
                .iter()
                .try_for_each(|&own| self.as_condition(own, arguments[0].at).map(drop))?;
        }
        let of_two = |a: i64, b: i64| match function {
            Function::Abs => b.checked_abs(),
            Function::Min | Function::All => Some(a.min(b)),
            Function::Max | Function::Any => Some(a.max(b)),
            Function::Prod => a.checked_mul(b),
            _ => a.checked_add(b),
        };
        match (numbers.split_first(), function) {
            (Some((&first, others)), _) => others
                .iter()
                .try_fold(first, |a, &b| self.checked(a, b, of_two, at))
                .map(Value::Number),
            (None, Function::Min | Function::Max) => Err(mistake(
                at,
                "this list is empty, so it has no least or greatest entry",
            )),
            (None, _) => Ok(Value::Number(
                i64::from(matches!(function, Function::All | Function::Prod)).into(),
            )),
        }
    }
}
