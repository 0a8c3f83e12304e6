//! Indices, slices and the joining of lists.

use std::rc::Rc;

use super::Unroller;
use super::value::{Chosen, List, Value, no_number};
use crate::encode::Int;
use crate::error::{Error, Result};
use crate::puzzles::language::syntax::{At, Expr, Operator, Step, Subscript, mistake, slice_end};
use crate::show::words::grouped;

#[cold]
fn out_of_range(index: i64, len: usize, at: At) -> Error {
    let cause = format!("the index {index} is outside a list of {}", grouped(len));
    mistake(at, cause).with_help(match index < 0 {
        true => "the last entry is `xs[len(xs) - 1]`",
        false => "indices begin at 0",
    })
}

impl<'m> Unroller<'m> {
    pub(super) fn concatenation(
        &mut self,
        first: Value<'m>,
        at: At,
        steps: &[Step<Operator>],
    ) -> Result<Value<'m>> {
        let mut lists = vec![self.counted_list(first, at)?];
        for step in steps {
            let next = self.value(&step.operand)?;
            if step.operator != Operator::Plus || !next.is_list() {
                return Err(no_number(at));
            }
            lists.push(self.counted_list(next, step.operand.at)?);
        }
        let len: usize = lists.iter().map(List::len).sum();
        self.control
            .reserve(len.saturating_mul(size_of::<Value<'_>>()))?;
        Ok(List::made(lists.iter().flat_map(List::iter).collect()).into())
    }

    pub(super) fn subscripts(
        &mut self,
        whole: &Expr,
        subscripts: &[Subscript],
    ) -> Result<Value<'m>> {
        let mut value = self.value(whole)?;
        for subscript in subscripts {
            value = match subscript {
                Subscript::Index(index) => match self.value(index)? {
                    Value::List(path) => path
                        .iter()
                        .try_fold(value, |whole, own| self.index(whole, own, index.at))?,
                    number => self.index(value, number, index.at)?,
                },
                Subscript::Slice(ends) => {
                    let mut places = [None; 2];
                    for (place, end) in places.iter_mut().zip(ends) {
                        *place = end
                            .as_ref()
                            .map(|end| slice_end(end, self.constant_of(end, "a slice's end")?))
                            .transpose()?;
                    }
                    self.for_each_option(value, whole.at, |_, list| Ok(list.slice(places).into()))?
                }
            };
        }
        Ok(value)
    }

    fn index(&mut self, whole: Value<'m>, index: Value<'m>, at: At) -> Result<Value<'m>> {
        match (whole, index) {
            (Value::List(list), Value::Constant(index)) => {
                let entry = index.try_into().ok().and_then(|place| list.get(place));
                entry.ok_or_else(|| out_of_range(index, list.len(), at))
            }
            (Value::List(list), Value::Variable(index)) => self.entry(&list, index, at),
            (Value::Chosen(chosen), Value::Constant(index)) => self.column(&chosen, index, at),
            (Value::Chosen(chosen), Value::Variable(index)) => self.cell(&chosen, index, at),
            (Value::List(_) | Value::Chosen(_), _) => Err(no_number(at)),
            _ => Err(mistake(at, "this indexes a number, and not a list")),
        }
    }

    /// `index` where it is a place among `len`, and one of those places elsewhere.
    fn place_among(&mut self, len: usize, index: Int<'m>) -> Int<'m> {
        let (place, is_defined) = self.model.element(index, 0..len as i64);
        self.guard(is_defined);
        place
    }

    /// The entry of `list` at an index that holds variables.
    pub(super) fn entry(&mut self, list: &List<'m>, index: Int<'m>, at: At) -> Result<Value<'m>> {
        self.count(list.len())?;
        match list.iter().filter(Value::is_list).count() {
            0 => {
                let (entry, is_defined) = self.model.element(index, self.ints(list, at)?);
                self.guard(is_defined);
                Ok(Value::Variable(entry))
            }
            lists if lists == list.len() => {
                let options = list.iter().map(|option| self.list(option, at));
                let options = options.collect::<Result<_>>()?;
                let index = self.place_among(lists, index);
                Ok(Value::Chosen(Rc::new(Chosen { index, options })))
            }
            _ => Err(mistake(
                at,
                "variables choose here between numbers and lists",
            )),
        }
    }

    /// What `make` gives for a list, or for whichever of some lists is chosen.
    pub(super) fn for_each_option(
        &mut self,
        list: Value<'m>,
        at: At,
        mut make: impl FnMut(&mut Self, &List<'m>) -> Result<Value<'m>>,
    ) -> Result<Value<'m>> {
        let Value::Chosen(chosen) = list else {
            let list = self.list(list, at)?;
            return make(self, &list);
        };
        let made = chosen.options.iter().map(|option| make(self, option));
        let made = List::made(made.collect::<Result<_>>()?);
        self.entry(&made, chosen.index, at)
    }

    /// The options' entries at `places`, row by row, with a stand-in where an option is too short.
    fn padded(
        &mut self,
        chosen: &Chosen<'m>,
        places: std::ops::Range<usize>,
        index: Int<'m>,
    ) -> Result<List<'m>> {
        let Chosen { options, .. } = chosen;
        self.count(options.len().saturating_mul(places.len()))?;
        let (len, _) = (self.model).element(chosen.index, options.iter().map(|o| o.len() as i64));
        self.guard(index.lt(len));
        let stand_in = options.iter().find_map(|option| option.get(places.start));
        let entries = options.iter().flat_map(|option| {
            let own = places.clone().map(|place| option.get(place));
            own.filter_map(|entry| entry.or_else(|| stand_in.clone()))
        });
        Ok(List::made(entries.collect()))
    }

    /// The entry at a constant index of the list that is chosen.
    pub(super) fn column(&mut self, chosen: &Chosen<'m>, index: i64, at: At) -> Result<Value<'m>> {
        let width = chosen.options.iter().map(List::len).max().unwrap_or(0);
        let place = usize::try_from(index).ok().filter(|&place| place < width);
        let place = place.ok_or_else(|| out_of_range(index, width, at))?;
        let column = self.padded(chosen, place..place + 1, self.model.constant(index))?;
        self.entry(&column, chosen.index, at)
    }

    /// The same for an index that holds variables, as one index into all the rows end to end.
    fn cell(&mut self, chosen: &Chosen<'m>, index: Int<'m>, at: At) -> Result<Value<'m>> {
        let width = chosen.options.iter().map(List::len).max().unwrap_or(0);
        let place = self.place_among(width, index);
        let cells = self.padded(chosen, 0..width, place)?;
        self.entry(&cells, chosen.index * width as i64 + place, at)
    }
}
