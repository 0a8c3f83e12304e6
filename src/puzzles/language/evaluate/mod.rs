//! The check: works out each expression as it is written, for one assignment.
//!
//! It shares the syntax tree with the encoders, and nothing else.

mod globals;
mod graphs;
mod judge;

use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fields::Nested;
use super::syntax::{Comparator, Definition, Expr, Form, Function, Loop, Operator, Subscript};
use crate::model::limit_entries;
pub(crate) use judge::{described, in_order};

/// Why an expression has no value.
pub(crate) enum Fault {
    /// A division by zero, or an index outside its list.
    Undefined,
    /// The model is wrong, as encoding it would have said in more detail.
    Malformed(&'static str),
}

pub(crate) type Outcome<T> = Result<T, Fault>;

#[derive(Clone)]
enum Item<'a> {
    Number(i64),
    /// Some of the entries of a source: this many, from this place.
    List(Source<'a>, usize, usize),
}

#[derive(Clone)]
enum Source<'a> {
    Stored(&'a [Nested]),
    Computed(Rc<Vec<Item<'a>>>),
    /// The first entry, and the step.
    Progression(i64, i64),
}

impl<'a> Item<'a> {
    fn stored(nested: &'a Nested) -> Self {
        match nested {
            Nested::Number(number) => Item::Number(*number),
            Nested::List(entries) => Item::List(Source::Stored(entries), 0, entries.len()),
        }
    }

    fn computed(entries: Vec<Self>) -> Self {
        let len = entries.len();
        Item::List(Source::Computed(entries.into()), 0, len)
    }

    fn number(&self) -> Outcome<i64> {
        match self {
            Item::Number(number) => Ok(*number),
            _ => Err(Fault::Malformed("a list stands for a number")),
        }
    }

    fn truth(&self) -> Outcome<bool> {
        match self.number()? {
            number @ (0 | 1) => Ok(number == 1),
            _ => Err(Fault::Malformed("a condition is neither 0 nor 1")),
        }
    }

    fn entry(&self, index: i64) -> Outcome<Self> {
        let Item::List(source, from, len) = self else {
            return Err(Fault::Malformed("a number is indexed"));
        };
        let place = usize::try_from(index).ok().filter(|place| place < len);
        Ok(source.at(from + place.ok_or(Fault::Undefined)?))
    }

    fn entries(&self) -> Outcome<impl ExactSizeIterator<Item = Item<'a>> + Clone> {
        let Item::List(source, from, len) = self else {
            return Err(Fault::Malformed("a number stands for a list"));
        };
        Ok((*from..from + len).map(move |place| source.at(place)))
    }
}

impl<'a> Source<'a> {
    fn at(&self, place: usize) -> Item<'a> {
        match self {
            Source::Stored(entries) => Item::stored(&entries[place]),
            Source::Computed(entries) => entries[place].clone(),
            Source::Progression(first, step) => {
                Item::Number((i128::from(*first) + i128::from(*step) * place as i128) as i64)
            }
        }
    }
}

fn whole<'a>(number: i128) -> Outcome<Item<'a>> {
    let number = number.try_into().map(Item::Number);
    number.map_err(|_| Fault::Malformed("a value does not fit 64 bits"))
}

fn operate<'a>(a: i64, operator: Operator, b: i64) -> Outcome<Item<'a>> {
    let (a, b) = (i128::from(a), i128::from(b));
    let floor = || (a * b.signum()).checked_div_euclid(b.abs());
    whole(match operator {
        Operator::Plus => a + b,
        Operator::Minus => a - b,
        Operator::Times => a * b,
        Operator::Over => floor().ok_or(Fault::Undefined)?,
        Operator::Modulo => a - b * floor().ok_or(Fault::Undefined)?,
    })
}

pub(crate) struct Evaluator<'a> {
    data: Vec<&'a Nested>,
    variables: Vec<&'a Nested>,
    locals: Vec<Item<'a>>,
    /// The values of the definitions that have no parameters, once they are needed.
    known: FxHashMap<usize, Item<'a>>,
    steps: u64,
    /// Those that have been judged.
    pub resources: Vec<Resource>,
}

/// The start, the duration and the demand of each task.
pub(crate) type Resource = Vec<[i64; 3]>;

impl<'a> Evaluator<'a> {
    /// It may take more steps than the encoder counts, though not this many times as many.
    fn step(&mut self, steps: usize) -> Outcome<()> {
        const SLACK: u64 = 4;
        self.steps = self.steps.saturating_add(steps as u64);
        let past = |_| Fault::Malformed("it unrolls to more entries than the limit");
        limit_entries(self.steps / SLACK).map_err(past)
    }

    pub fn number(&mut self, expr: &Expr) -> Outcome<i64> {
        self.item(expr)?.number()
    }

    pub fn holds(&mut self, expr: &Expr) -> Outcome<bool> {
        self.item(expr)?.truth()
    }

    fn numbers_in(&mut self, list: &Item<'a>) -> Outcome<Vec<i64>> {
        self.step(list.entries()?.len())?;
        list.entries()?.map(|entry| entry.number()).collect()
    }

    fn numbers(&mut self, expr: &Expr) -> Outcome<Vec<i64>> {
        let list = self.item(expr)?;
        self.numbers_in(&list)
    }

    fn turns(
        &mut self,
        loops: &[Loop],
        visit: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let [one, inner @ ..] = loops else {
            return visit(self);
        };
        let (list, depth) = (self.item(&one.list)?, self.locals.len());
        self.step(list.entries()?.len())?;
        for entry in list.entries()? {
            match one.unpacks {
                true if entry.entries()?.len() != one.names.len() => {
                    return Err(Fault::Malformed("an entry cannot be unpacked"));
                }
                true => self.locals.extend(entry.entries()?),
                false => self.locals.push(entry),
            }
            let done = match self.first_that_is(false, &one.filters) {
                Ok(false) => self.turns(inner, visit),
                other => other.map(drop),
            };
            self.locals.truncate(depth);
            done?;
        }
        Ok(())
    }

    /// Whether one of `parts` has this truth. Those after it are not looked at.
    fn first_that_is(&mut self, truth: bool, parts: &[Expr]) -> Outcome<bool> {
        for part in parts {
            if self.holds(part)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn item(&mut self, expr: &Expr) -> Outcome<Item<'a>> {
        let truth = |holds: bool| Item::Number(holds.into());
        match &expr.form {
            Form::Number(number) => Ok(Item::Number(*number)),
            Form::Local(place) => Ok(self.locals[*place].clone()),
            Form::Data(place) => Ok(Item::stored(self.data[*place])),
            Form::Variable(place) => Ok(Item::stored(self.variables[*place])),
            Form::Name(..) | Form::Quoted(_) => Err(Fault::Malformed("a name is unknown")),
            Form::Defined(definition, arguments) => self.defined(definition, arguments),
            Form::List(parts) => self.items(parts).map(Item::computed),
            Form::Comprehension(entry, loops) => {
                let mut entries = Vec::new();
                self.turns(loops, &mut |own| own.item(entry).map(|e| entries.push(e)))?;
                Ok(Item::computed(entries))
            }
            Form::Negative(inner) => whole(-i128::from(self.number(inner)?)),
            Form::Not(inner) => Ok(truth(!self.holds(inner)?)),
            Form::And(parts) => Ok(truth(!self.first_that_is(false, parts)?)),
            Form::Or(parts) => self.first_that_is(true, parts).map(truth),
            Form::If(parts) => {
                let taken = if self.holds(&parts[0])? { 1 } else { 2 };
                self.item(&parts[taken])
            }
            Form::Arithmetic(first, steps) => {
                let first = self.item(first)?;
                steps.iter().try_fold(first, |left, step| {
                    let right = self.item(&step.operand)?;
                    self.combine(left, step.operator, right)
                })
            }
            Form::Comparison(..) | Form::Global(..) => match self.relation(&expr.form) {
                Err(Fault::Undefined) => Ok(truth(false)),
                other => other.map(truth),
            },
            Form::Subscripts(list, subscripts) => {
                let list = self.item(list)?;
                (subscripts.iter()).try_fold(list, |list, one| self.subscript(list, one))
            }
            Form::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    fn defined(&mut self, definition: &Definition, arguments: &[Expr]) -> Outcome<Item<'a>> {
        if arguments.is_empty()
            && let Some(known) = self.known.get(&definition.number)
        {
            return Ok(known.clone());
        }
        self.step(1)?;
        let inner = self.items(arguments)?;
        let outer = std::mem::replace(&mut self.locals, inner);
        let item = self.item(&definition.body);
        self.locals = outer;
        if let (Ok(item), []) = (&item, arguments) {
            self.known.insert(definition.number, item.clone());
        }
        item
    }

    /// Lists are in the order of the first entries that differ, and else of their lengths.
    fn order(&mut self, a: &Item<'a>, b: &Item<'a>) -> Outcome<Ordering> {
        if let Item::Number(a) = a {
            return Ok(a.cmp(&b.number()?));
        }
        for (a, b) in a.entries()?.zip(b.entries()?) {
            self.step(1)?;
            if let order @ (Ordering::Less | Ordering::Greater) = self.order(&a, &b)? {
                return Ok(order);
            }
        }
        Ok(a.entries()?.len().cmp(&b.entries()?.len()))
    }

    fn is_in(&mut self, item: &Item<'a>, list: &Item<'a>) -> Outcome<bool> {
        if let &Item::List(Source::Progression(first, step), from, len) = list {
            let (gap, step) = (
                i128::from(item.number()?) - i128::from(first),
                i128::from(step),
            );
            let places = from as i128..(from + len) as i128;
            return Ok(gap % step == 0 && places.contains(&(gap / step)));
        }
        (list.entries()?).try_fold(false, |is_in, entry| {
            Ok(is_in | self.order(item, &entry)?.is_eq())
        })
    }

    fn items(&mut self, parts: &[Expr]) -> Outcome<Vec<Item<'a>>> {
        parts.iter().map(|part| self.item(part)).collect()
    }

    fn combine(
        &mut self,
        left: Item<'a>,
        operator: Operator,
        right: Item<'a>,
    ) -> Outcome<Item<'a>> {
        let (Item::List(source, from, len), Operator::Plus) = (&left, operator) else {
            return operate(left.number()?, operator, right.number()?);
        };
        // A long run of `+` adds to one list, and does not copy it each time.
        let is_own = matches!(source, Source::Computed(all)
            if Rc::strong_count(all) == 1 && (*from, *len) == (0, all.len()));
        self.step(
            right
                .entries()?
                .len()
                .saturating_add(if is_own { 0 } else { *len }),
        )?;
        let mut entries = match left {
            Item::List(Source::Computed(all), ..) if is_own => Rc::unwrap_or_clone(all),
            shared => shared.entries()?.collect(),
        };
        entries.extend(right.entries()?);
        Ok(Item::computed(entries))
    }

    /// A comparison or a global constraint.
    fn relation(&mut self, form: &Form) -> Outcome<bool> {
        let (first, steps) = match form {
            Form::Comparison(first, steps) => (first, steps),
            Form::Global(global, arguments) => return self.global(*global, arguments),
            _ => return Err(Fault::Malformed("this is no relation")),
        };
        let (mut left, mut holds) = (self.item(first)?, true);
        for step in steps {
            let right = self.item(&step.operand)?;
            holds &= match step.operator {
                Comparator::Equal => self.order(&left, &right)?.is_eq(),
                Comparator::NotEqual => self.order(&left, &right)?.is_ne(),
                Comparator::Below => self.order(&left, &right)?.is_lt(),
                Comparator::AtMost => self.order(&left, &right)?.is_le(),
                Comparator::Above => self.order(&left, &right)?.is_gt(),
                Comparator::AtLeast => self.order(&left, &right)?.is_ge(),
                Comparator::In => self.is_in(&left, &right)?,
                Comparator::NotIn => !self.is_in(&left, &right)?,
            };
            left = right;
        }
        Ok(holds)
    }

    fn subscript(&mut self, list: Item<'a>, subscript: &Subscript) -> Outcome<Item<'a>> {
        let ends = match subscript {
            Subscript::Index(index) => {
                return match self.item(index)? {
                    Item::Number(index) => list.entry(index),
                    path => path
                        .entries()?
                        .try_fold(list, |list, index| list.entry(index.number()?)),
                };
            }
            Subscript::Slice(ends) => ends,
        };
        let Item::List(source, from, len) = list else {
            return Err(Fault::Malformed("a number is sliced"));
        };
        let mut places = [0, len];
        for (place, end) in places.iter_mut().zip(ends) {
            if let Some(end) = end {
                let (end, len) = (i128::from(self.number(end)?), len as i128);
                *place = if end < 0 { end + len } else { end }.clamp(0, len) as usize;
            }
        }
        let [start, end] = places;
        Ok(Item::List(source, from + start, end.saturating_sub(start)))
    }

    fn call(&mut self, function: Function, arguments: &[Expr]) -> Outcome<Item<'a>> {
        let argument = match arguments {
            [only] if function != Function::Range => self.item(only)?,
            _ => Item::computed(self.items(arguments)?),
        };
        let numbers = match function {
            Function::Abs => return whole(i128::from(argument.number()?).abs()),
            Function::Len => return whole(argument.entries()?.len() as i128),
            _ => self.numbers_in(&argument)?,
        };
        let mut truths = numbers.iter().map(|&number| Item::Number(number).truth());
        let number = match function {
            Function::Range => return progression(&numbers),
            Function::Prod => {
                return numbers.iter().try_fold(Item::Number(1), |all, &own| {
                    operate(all.number()?, Operator::Times, own)
                });
            }
            Function::Min => numbers.iter().min().copied(),
            Function::Max => numbers.iter().max().copied(),
            Function::All => Some(truths.try_fold(true, |all, next| Ok(all & next?))?.into()),
            Function::Any => Some(truths.try_fold(false, |any, next| Ok(any | next?))?.into()),
            _ => return whole(numbers.iter().map(|&number| i128::from(number)).sum()),
        };
        (number.map(Item::Number)).ok_or(Fault::Malformed("a list is empty"))
    }
}

fn progression<'a>(arguments: &[i64]) -> Outcome<Item<'a>> {
    let (first, end, step) = match *arguments {
        [end] => (0, end, 1),
        [first, end] => (first, end, 1),
        [first, end, step] if step != 0 => (first, end, step),
        _ => return Err(Fault::Malformed("a range has a step of zero")),
    };
    let last = i128::from(end) - i128::from(step.signum());
    let room = (last - i128::from(first)) * i128::from(step.signum());
    let len = (room.div_euclid(i128::from(step).abs()) + 1).max(0);
    let len = usize::try_from(len).map_err(|_| Fault::Malformed("a range is too long"))?;
    Ok(Item::List(Source::Progression(first, step), 0, len))
}
