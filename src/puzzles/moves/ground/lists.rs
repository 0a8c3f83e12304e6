//! Indices, slices and choices among lists.

use super::numbers::as_number;
use super::{Grounder, Value};
use crate::encode::Term;
use crate::error::Result;
use crate::puzzles::language::syntax::{At, Expr, Subscript, mistake, slice_end};

impl Grounder<'_> {
    /// Those of a list whose length is known.
    pub(super) fn entries_of<'v>(&mut self, list: &'v Value, at: At) -> Result<&'v [Value]> {
        let Value::List(entries, len) = list else {
            return Err(mistake(at, "a number stands where a list is needed"));
        };
        let Some(len) = len.as_constant() else {
            let error = mistake(at, "the length of this list depends on variables");
            return Err(error.with_help("pad the lists that it is chosen from to one length"));
        };
        self.count(len as u64, at)?;
        Ok(&entries[..len as usize])
    }

    pub(super) fn choose(
        &mut self,
        holds: Term,
        then: &Value,
        otherwise: &Value,
        at: At,
    ) -> Result<Value> {
        self.count(1, at)?;
        match (then, otherwise) {
            (Value::Number(a), Value::Number(b)) => {
                Ok(Value::Number(self.task.choose(holds, *a, *b)))
            }
            (Value::List(a, a_len), Value::List(b, b_len)) => {
                let longer = if a.len() > b.len() { a } else { b };
                let entry = |(place, stand_in)| {
                    self.choose(
                        holds,
                        a.get(place).unwrap_or(stand_in),
                        b.get(place).unwrap_or(stand_in),
                        at,
                    )
                };
                let entries = longer
                    .iter()
                    .enumerate()
                    .map(entry)
                    .collect::<Result<_>>()?;
                Ok(Value::List(
                    entries,
                    self.task.choose(holds, *a_len, *b_len),
                ))
            }
            _ => Err(mistake(
                at,
                "variables choose here between numbers and lists",
            )),
        }
    }

    pub fn index(&mut self, list: &Value, expr: &Expr) -> Result<Value> {
        let path = self.value(expr)?;
        let path = match &path {
            Value::Number(_) => std::slice::from_ref(&path),
            _ => self.entries_of(&path, expr.at)?,
        };
        path.iter().try_fold(list.clone(), |list, index| {
            self.entry(&list, as_number(index, expr.at)?, expr.at)
        })
    }

    fn entry(&mut self, list: &Value, index: Term, at: At) -> Result<Value> {
        let Value::List(entries, len) = list else {
            return Err(mistake(at, "this indexes a number, and not a list"));
        };
        let is_inside = self
            .task
            .combine(index, *len, |index, len| (0..len).contains(&index).into());
        self.guard(is_inside, at, "this index is outside its list")?;
        let entry = |place: i64| {
            usize::try_from(place)
                .ok()
                .and_then(|place| entries.get(place))
        };
        let options = Vec::from_iter(
            self.task
                .values(index)?
                .into_iter()
                .filter_map(|place| Some((place, entry(place)?))),
        );
        let constant = |value: &Value| match value {
            Value::Number(term) => term.as_constant(),
            Value::List(..) => None,
        };
        // Where the index is outside the list, any entry will do.
        let Some((&(_, first), others)) = options.split_first() else {
            return Ok(entries.first().cloned().unwrap_or(Value::Number(0.into())));
        };
        if let Some(stand_in) =
            constant(first).filter(|_| others.iter().all(|own| constant(own.1).is_some()))
        {
            return Ok(Value::Number(self.task.map(index, |place| {
                entry(place).and_then(constant).unwrap_or(stand_in)
            })));
        }
        (others.iter()).try_fold(first.clone(), |chosen, &(place, own)| {
            self.choose(self.task.is(index, place), own, &chosen, at)
        })
    }

    fn slice_end(&mut self, end: &Expr, len: usize) -> Result<usize> {
        let place = slice_end(end, self.constant(end, "a slice's end")?)?;
        let distance = len.min(place.unsigned_abs().try_into().unwrap_or(len));
        Ok(if place < 0 { len - distance } else { distance })
    }

    pub(super) fn subscripts(&mut self, whole: &Expr, subscripts: &[Subscript]) -> Result<Value> {
        let mut value = self.value(whole)?;
        for subscript in subscripts {
            value = match subscript {
                Subscript::Index(index) => self.index(&value, index)?,
                Subscript::Slice([from, to]) => {
                    let entries = self.entries_of(&value, whole.at)?;
                    let from = from
                        .as_ref()
                        .map_or(Ok(0), |end| self.slice_end(end, entries.len()))?;
                    let to = to
                        .as_ref()
                        .map_or(Ok(entries.len()), |end| self.slice_end(end, entries.len()))?;
                    entries[from..to.max(from)].iter().cloned().collect()
                }
            };
        }
        Ok(value)
    }

    pub(super) fn range(&mut self, arguments: &[Expr], at: At) -> Result<Value> {
        let numbers = arguments
            .iter()
            .map(|own| self.constant(own, "a range"))
            .collect::<Result<Vec<_>>>()?;
        let [first, end, step] = match numbers[..] {
            [end] => [0, end, 1],
            [first, end] => [first, end, 1],
            [first, end, step] if step != 0 => [first, end, step],
            _ => return Err(mistake(at, "a range cannot have a step of 0")),
        }
        .map(i128::from);
        let len = ((end - first + step - step.signum()) / step).max(0);
        self.count(len.try_into().unwrap_or(u64::MAX), at)?;
        Ok((0..len)
            .map(|place| Value::Number(((first + place * step) as i64).into()))
            .collect())
    }
}
