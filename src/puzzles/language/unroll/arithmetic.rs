//! Operators on numbers, and the functions.

use num_integer::Integer;

use super::Unroller;
use super::value::{List, Value, no_number};
use crate::error::{Error, Result};
use crate::model::limit_entries;
use crate::puzzles::language::syntax::{At, Expr, Function, Operator, Step, mistake};

#[cold]
fn overflow(at: At) -> Error {
    mistake(at, "the value does not fit 64 bits")
}

fn fitted<'m>(number: Option<i64>, at: At) -> Result<Value<'m>> {
    number.map(Value::Constant).ok_or_else(|| overflow(at))
}

impl<'m> Unroller<'m> {
    pub(super) fn negative(&mut self, inner: &Expr) -> Result<Value<'m>> {
        match self.value(inner)? {
            Value::Constant(number) => fitted(number.checked_neg(), inner.at),
            other => Ok(Value::Variable(-self.int(&other, inner.at)?)),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        first: &Expr,
        steps: &[Step<Operator>],
    ) -> Result<Value<'m>> {
        let mut left = self.value(first)?;
        if left.is_list() {
            return self.concatenation(left, first.at, steps);
        }
        for (done, step) in steps.iter().enumerate() {
            let is_sum = matches!(step.operator, Operator::Plus | Operator::Minus);
            if is_sum && steps.len() - done > 1 && matches!(left, Value::Variable(_)) {
                return self.long_sum(left, &steps[done..]);
            }
            let right = self.value(&step.operand)?;
            left = self.binary(&left, step, &right)?;
            self.checked(step.at)?;
        }
        Ok(left)
    }

    /// One sum of all the terms takes less memory than a sum for each sign.
    fn long_sum(&mut self, first: Value<'m>, steps: &[Step<Operator>]) -> Result<Value<'m>> {
        self.count(steps.len())?;
        let mut terms = vec![self.int(&first, steps[0].at)?];
        for step in steps {
            let value = self.value(&step.operand)?;
            let term = self.int(&value, step.operand.at)?;
            terms.push(match step.operator {
                Operator::Minus => -term,
                _ => term,
            });
        }
        Ok(Value::Variable(self.model.sum(terms)))
    }

    fn binary(
        &mut self,
        left: &Value<'m>,
        step: &Step<Operator>,
        right: &Value<'m>,
    ) -> Result<Value<'m>> {
        let divides = matches!(step.operator, Operator::Over | Operator::Modulo);
        if divides && right.as_constant() == Some(0) {
            return Err(mistake(step.operand.at, "this divisor is zero"));
        }
        if let (&Value::Constant(a), &Value::Constant(b)) = (left, right) {
            let number = match step.operator {
                Operator::Plus => a.checked_add(b),
                Operator::Minus => a.checked_sub(b),
                Operator::Times => a.checked_mul(b),
                Operator::Over => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
                Operator::Modulo => Some(a.checked_rem(b).map_or(0, |_| a.mod_floor(&b))),
            };
            return fitted(number, step.at);
        }
        let (a, b) = (self.int(left, step.at)?, self.int(right, step.operand.at)?);
        let (value, is_defined) = match step.operator {
            Operator::Plus => return Ok(Value::Variable(a + b)),
            Operator::Minus => return Ok(Value::Variable(a - b)),
            Operator::Times => return Ok(Value::Variable(a * b)),
            Operator::Over => a.div_floor(b),
            Operator::Modulo => a.mod_floor(b),
        };
        self.guard(is_defined);
        Ok(Value::Variable(value))
    }

    pub(super) fn call(
        &mut self,
        function: Function,
        arguments: &[Expr],
        at: At,
    ) -> Result<Value<'m>> {
        let argument = match (function, arguments) {
            (Function::Range, _) => return self.range(arguments, at),
            (_, [only]) => self.value(only)?,
            _ => List::made(self.values(arguments)?).into(),
        };
        let at = arguments[0].at;
        match (function, argument) {
            (Function::Abs, Value::Constant(number)) => fitted(number.checked_abs(), at),
            (Function::Abs, other) => Ok(Value::Variable(self.int(&other, at)?.abs())),
            (_, list) => self.for_each_option(list, at, |own, list| own.fold(function, list, at)),
        }
    }

    fn range(&mut self, arguments: &[Expr], at: At) -> Result<Value<'m>> {
        let mut given = [0, 0, 1];
        let slots = given.iter_mut().skip(usize::from(arguments.len() == 1));
        for (slot, argument) in slots.zip(arguments) {
            *slot = self.constant_of(argument, "a `range`")?;
        }
        let [start, end, step] = given;
        if step == 0 {
            return Err(mistake(arguments[2].at, "the step of a `range` is zero"));
        }
        let len = match (start < end) == (step > 0) {
            true => start.abs_diff(end).div_ceil(step.unsigned_abs()),
            false => 0,
        };
        let len =
            isize::try_from(len).map_err(|_| limit_entries(len).err().unwrap_or(overflow(at)))?;
        let len = len.unsigned_abs();
        Ok(List::Range { start, step, len }.into())
    }

    /// `len`, `sum`, `prod`, `min`, `max`, `all` or `any`.
    fn fold(&mut self, function: Function, list: &List<'m>, at: At) -> Result<Value<'m>> {
        if function == Function::Len {
            return fitted(list.len().try_into().ok(), at);
        }
        self.count(list.len())?;
        if list.len() == 0 && matches!(function, Function::Min | Function::Max) {
            return Err(mistake(at, "an empty list has no least or greatest entry"));
        }
        if list.iter().any(|entry| entry.is_list()) {
            let help = "take the rows one at a time, as in `sum(sum(row) for row in x)`";
            return Err(no_number(at).with_help(help));
        }
        let is_constant = list.iter().all(|entry| entry.as_constant().is_some());
        let mut constants = list.iter().filter_map(|entry| entry.as_constant());
        let model = self.model;
        let int = match function {
            Function::All | Function::Any => {
                let conditions = list.iter().map(|entry| self.condition(&entry, at));
                let conditions: Vec<_> = conditions.collect::<Result<_>>()?;
                match (function == Function::All, is_constant) {
                    (true, true) => return fitted(constants.min().or(Some(1)), at),
                    (false, true) => return fitted(constants.max().or(Some(0)), at),
                    (true, false) => model.all(conditions).into(),
                    (false, false) => model.any(conditions).into(),
                }
            }
            Function::Prod if is_constant => {
                return fitted(constants.try_fold(1, i64::checked_mul), at);
            }
            Function::Min if is_constant => return fitted(constants.min(), at),
            Function::Max if is_constant => return fitted(constants.max(), at),
            _ if is_constant => return fitted(constants.try_fold(0, i64::checked_add), at),
            _ => {
                let ints = list.iter().filter_map(|entry| self.int(&entry, at).ok());
                match function {
                    Function::Min => model.min(ints),
                    Function::Max => model.max(ints),
                    Function::Prod => ints.fold(model.constant(1), |all, own| all * own),
                    _ => model.sum(ints),
                }
            }
        };
        Ok(Value::Variable(int))
    }
}
