//! A quick estimate, from below, of what a model unrolls to, so that a huge one is refused at once.
//!
//! It works out only the lists that loops run over and functions read. If one turn of a loop has
//! not read the loop's names for that, every turn is as large, and the rest are not taken.

use super::Unroller;
use super::value::{List, Value};
use crate::error::{ErrorKind, Result};
use crate::model::limit_entries;
use crate::puzzles::language::resolve::Statement;
use crate::puzzles::language::syntax::{Expr, Form, Function, Loop};

fn reads_lists(form: &Form) -> bool {
    use Function::{All, Any, Max, Min, Prod, Sum};
    matches!(form, Form::Global(..))
        || matches!(form, Form::Call(All | Any | Max | Min | Prod | Sum, only) if only.len() == 1)
}

/// Whether it can unroll to more than is written.
fn can_grow(expr: &Expr) -> bool {
    matches!(expr.form, Form::Comprehension(..))
        || reads_lists(&expr.form)
        || expr.parts().into_iter().any(can_grow)
}

impl<'m> Unroller<'m> {
    pub fn refuse_if_huge<'s>(
        &mut self,
        statements: impl Iterator<Item = &'s Statement>,
    ) -> Result<()> {
        let (entries, mut size) = (self.entries, self.entries);
        for statement in statements {
            (self.measure(&statement.expr, &mut size)).map_err(|error| statement.blame(error))?;
        }
        self.guards.clear();
        self.entries = entries;
        Ok(())
    }

    /// A mistake gives nothing here, and is left for the unrolling to report if it gets that far.
    fn leniently<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let (entries, guards, locals) = (self.entries, self.guards.len(), self.locals.len());
        let result = work(self);
        self.entries = entries;
        self.guards.truncate(guards);
        match result {
            Err(error) if error.kind() == ErrorKind::Input => {
                self.locals.truncate(locals);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn measure_list(&mut self, expr: &Expr, size: &mut u64) -> Result<Option<List<'m>>> {
        self.measure(expr, size)?;
        let list = self.leniently(|own| own.list_of(expr))?;
        *size = size.saturating_add(list.as_ref().map_or(0, |list| list.len() as u64));
        limit_entries(*size).map(|()| list)
    }

    /// The value of a test that is small and constant.
    fn settled(&mut self, test: &Expr) -> Result<Option<i64>> {
        let value = (!can_grow(test)).then(|| self.leniently(|own| own.value(test)));
        Ok((value.transpose()?.flatten().as_ref()).and_then(Value::as_constant))
    }

    fn measure(&mut self, expr: &Expr, size: &mut u64) -> Result<()> {
        match &expr.form {
            Form::Comprehension(entry, loops) => {
                self.measure_loops(Some(&**entry).filter(|entry| can_grow(entry)), loops, size)
            }
            _ if !can_grow(expr) => Ok(()),
            Form::If(parts) => match self.settled(&parts[0])? {
                Some(holds) => self.measure(&parts[if holds == 1 { 1 } else { 2 }], size),
                None => parts.iter().try_for_each(|part| self.measure(part, size)),
            },
            Form::And(parts) | Form::Or(parts) => {
                let last = i64::from(matches!(expr.form, Form::Or(_)));
                for part in parts {
                    self.measure(part, size)?;
                    if self.settled(part)? == Some(last) {
                        break;
                    }
                }
                Ok(())
            }
            form => expr.parts().into_iter().try_for_each(|part| {
                match reads_lists(form) && !can_grow(part) {
                    true => self.measure_list(part, size).map(drop),
                    false => self.measure(part, size),
                }
            }),
        }
    }

    fn measure_loops(
        &mut self,
        entry: Option<&Expr>,
        loops: &[Loop],
        size: &mut u64,
    ) -> Result<()> {
        let Some((one, inner)) = loops.split_first() else {
            return entry.map_or(Ok(()), |entry| self.measure(entry, size));
        };
        let list = self.measure_list(&one.list, size)?;
        let Some(list) = list.filter(|_| entry.is_some() || !inner.is_empty()) else {
            return Ok(());
        };
        let outer = self.locals.len();
        for (turn, value) in (1..).zip(list.iter()) {
            self.ticker.tick()?;
            let before = *size;
            let passes = self.leniently(|own| own.bind(one, value))?;
            if passes == Some(true) {
                self.measure_loops(entry, inner, size)?;
            }
            let is_read = self.locals[outer..].iter().any(|&(_, is_read)| is_read);
            self.locals.truncate(outer);
            if !is_read {
                let rest = (*size - before).saturating_mul((list.len() - turn) as u64);
                *size = size.saturating_add(rest);
                return limit_entries(*size);
            }
        }
        Ok(())
    }
}
