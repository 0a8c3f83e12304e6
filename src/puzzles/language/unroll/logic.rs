//! Comparisons, `and`, `or`, `not` and `if`.

use std::cmp::Ordering;

use super::Unroller;
use super::value::{List, Value};
use crate::encode::{Condition, Int};
use crate::error::Result;
use crate::puzzles::language::syntax::{At, Comparator, Expr, Step};

/// `x in range(…)` lists up to this many values. Past that it is bounds and a remainder.
const MOST_LISTED: usize = 1 << 12;

impl<'m> Unroller<'m> {
    fn opposite(&self, value: &Value<'m>, at: At) -> Result<Value<'m>> {
        let condition = self.condition(value, at)?;
        Ok(match value {
            Value::Constant(holds) => Value::Constant(1 - holds),
            _ => (!condition).into(),
        })
    }

    pub(super) fn not(&mut self, inner: &Expr) -> Result<Value<'m>> {
        let value = self.value(inner)?;
        self.opposite(&value, inner.at)
    }

    pub(super) fn comparison(
        &mut self,
        first: &Expr,
        steps: &[Step<Comparator>],
    ) -> Result<Value<'m>> {
        let (kept, mut holds) = (self.guards.len(), true);
        let (mut left, mut left_at) = (self.value(first)?, first.at);
        for step in steps {
            let right = self.value(&step.operand)?;
            match self.compare(&left, left_at, step, &right)? {
                Value::Constant(link) => holds &= link == 1,
                // An open link is one more thing that the whole needs, as a guard is.
                open => self.guards.push(self.condition(&open, step.at)?),
            }
            (left, left_at) = (right, step.operand.at);
        }
        if holds && self.guards.len() == kept + 1 {
            return Ok(self.guards.swap_remove(kept).into());
        }
        Ok(match self.guards_since(kept) {
            Some(all) if holds => all.into(),
            Some(_) => Value::Variable(self.model.constant(0)),
            None => Value::Constant(holds.into()),
        })
    }

    fn compare(
        &mut self,
        left: &Value<'m>,
        left_at: At,
        step: &Step<Comparator>,
        right: &Value<'m>,
    ) -> Result<Value<'m>> {
        type Tests<'m> = (
            fn(&i64, &i64) -> bool,
            fn(Int<'m>, Int<'m>) -> Condition<'m>,
        );
        let at = step.operand.at;
        let (of_constants, of_ints): Tests<'m> = match step.operator {
            Comparator::Equal => (i64::eq, Int::eq),
            Comparator::NotEqual => (i64::ne, Int::ne),
            Comparator::Below => (i64::lt, Int::lt),
            Comparator::AtMost => (i64::le, Int::le),
            Comparator::Above => (i64::gt, Int::gt),
            Comparator::AtLeast => (i64::ge, Int::ge),
            operator => {
                let test = |own: &mut Self, list: &List<'m>| own.membership(left, list, at);
                let is_in = self.for_each_option(right.clone(), at, test)?;
                return match operator {
                    Comparator::In => Ok(is_in),
                    _ => self.opposite(&is_in, at),
                };
            }
        };
        Ok(match (left, right) {
            (Value::Constant(a), Value::Constant(b)) => Value::Constant(of_constants(a, b).into()),
            _ if left.is_list() && right.is_list() => {
                let mut pairs = Vec::new();
                let tie = of_constants(&(self.pair_up(left, right, at, &mut pairs)? as i64), &0);
                let last = self.model.constant(tie.into()).eq(1);
                match step.operator {
                    _ if pairs.is_empty() => Value::Constant(tie.into()),
                    Comparator::Equal => self
                        .model
                        .all(pairs.iter().map(|&(a, b)| a.eq(b)).chain([last]))
                        .into(),
                    Comparator::NotEqual => self
                        .model
                        .any(pairs.iter().map(|&(a, b)| a.ne(b)).chain([last]))
                        .into(),
                    Comparator::Below | Comparator::AtMost => {
                        self.model.lex_less(pairs, tie).into()
                    }
                    _ => self
                        .model
                        .lex_less(pairs.into_iter().map(|(a, b)| (b, a)), tie)
                        .into(),
                }
            }
            _ => of_ints(self.int(left, left_at)?, self.int(right, at)?).into(),
        })
    }

    /// Adds the numbers at equal places that may differ, up to the first place where two values are
    /// sure to. Returns their order if all the pairs are equal.
    fn pair_up(
        &mut self,
        a: &Value<'m>,
        b: &Value<'m>,
        at: At,
        pairs: &mut Vec<(Int<'m>, Int<'m>)>,
    ) -> Result<Ordering> {
        match (a, b) {
            (Value::Constant(a), Value::Constant(b)) => return Ok(a.cmp(b)),
            _ if a.is_list() && b.is_list() => {}
            _ => {
                pairs.push((self.int(a, at)?, self.int(b, at)?));
                return Ok(Ordering::Equal);
            }
        }
        let (a, b) = (self.list(a.clone(), at)?, self.list(b.clone(), at)?);
        for (a, b) in a.iter().zip(b.iter()) {
            self.count(1)?;
            if let order @ (Ordering::Less | Ordering::Greater) = self.pair_up(&a, &b, at, pairs)? {
                return Ok(order);
            }
        }
        Ok(a.len().cmp(&b.len()))
    }

    fn list_membership(&mut self, value: &Value<'m>, list: &List<'m>, at: At) -> Result<Value<'m>> {
        let mut ways = Vec::new();
        for entry in list.iter() {
            let mut pairs = Vec::new();
            match self.pair_up(value, &entry, at, &mut pairs)? {
                Ordering::Equal if pairs.is_empty() => return Ok(Value::Constant(1)),
                Ordering::Equal => {
                    ways.push(self.model.all(pairs.into_iter().map(|(a, b)| a.eq(b))))
                }
                _ => {}
            }
        }
        Ok(if ways.is_empty() {
            Value::Constant(0)
        } else {
            self.model.any(ways).into()
        })
    }

    fn membership(&mut self, value: &Value<'m>, list: &List<'m>, at: At) -> Result<Value<'m>> {
        if value.is_list() {
            return self.list_membership(value, list, at);
        }
        if let List::Range { step, len, .. } = *list
            && len > MOST_LISTED
        {
            return self.range_membership(value, list, step, at);
        }
        self.ticker.tick_by(list.len() as u64)?;
        if let Value::Constant(number) = *value
            && list.iter().all(|entry| entry.as_constant().is_some())
        {
            let is_in = list.iter().any(|entry| entry.as_constant() == Some(number));
            return Ok(Value::Constant(is_in.into()));
        }
        self.count(list.len())?;
        let int = self.int(value, at)?;
        let mut ways = vec![int.is_among(list.iter().filter_map(|entry| entry.as_constant()))];
        for entry in list.iter().filter(|entry| entry.as_constant().is_none()) {
            ways.push(int.eq(self.int(&entry, at)?));
        }
        Ok(self.model.any(ways).into())
    }

    fn range_membership(
        &mut self,
        value: &Value<'m>,
        range: &List<'m>,
        step: i64,
        at: At,
    ) -> Result<Value<'m>> {
        let end = |place| range.get(place).and_then(|entry| entry.as_constant());
        let [first, last] = [0, range.len() - 1].map(|place| end(place).unwrap_or_default());
        let (int, step) = (self.int(value, at)?, step.abs());
        let is_in = int.is_within(first.min(last)..=first.max(last))
            & int.mod_floor(step).0.eq(first.rem_euclid(step));
        Ok(match value {
            Value::Constant(_) => Value::Constant(*Int::from(is_in).bounds().start()),
            _ => is_in.into(),
        })
    }

    /// `and` or `or`. As in Python, a part is not looked at once a constant has settled the whole.
    pub(super) fn junction(&mut self, parts: &[Expr], is_and: bool) -> Result<Value<'m>> {
        // What it takes for the next part to be reached.
        let (mut passed, mut is_settled) = (Vec::new(), false);
        for part in parts {
            let kept = self.guards.len();
            let value = self.value(part)?;
            let condition = self.condition(&value, part.at)?;
            if let Some(is_defined) = self.guards_since(kept) {
                let is_reached = self.model.all(passed.iter().copied());
                self.guard(is_reached.implies(is_defined));
                passed.truncate(1);
                passed.fill(is_reached);
            }
            match value {
                Value::Constant(holds) if (holds == 1) == is_and => {}
                Value::Constant(_) => {
                    is_settled = true;
                    break;
                }
                _ => passed.push(if is_and { condition } else { !condition }),
            }
        }
        let settled = i64::from(is_settled != is_and);
        Ok(match (passed.is_empty(), is_settled) {
            (true, _) => Value::Constant(settled),
            (_, true) => Value::Variable(self.model.constant(settled)),
            _ if is_and => self.model.all(passed).into(),
            _ => (!self.model.all(passed)).into(),
        })
    }

    fn branch(&mut self, is_taken: Condition<'m>, expr: &Expr) -> Result<Value<'m>> {
        let kept = self.guards.len();
        let value = self.value(expr)?;
        if let Some(is_defined) = self.guards_since(kept) {
            self.guard(is_taken.implies(is_defined));
        }
        Ok(value)
    }

    pub(super) fn conditional(&mut self, [test, then, otherwise]: &[Expr; 3]) -> Result<Value<'m>> {
        let value = self.value(test)?;
        let holds = self.condition(&value, test.at)?;
        if let Value::Constant(holds) = value {
            return self.value(if holds == 1 { then } else { otherwise });
        }
        let (yes, no) = (self.branch(holds, then)?, self.branch(!holds, otherwise)?);
        if yes.is_list() || no.is_list() {
            return self.entry(&List::made(vec![no, yes]), holds.into(), then.at);
        }
        let (yes, no) = (self.int(&yes, then.at)?, self.int(&no, otherwise.at)?);
        Ok(Value::Variable(holds.select(yes, no)))
    }
}
