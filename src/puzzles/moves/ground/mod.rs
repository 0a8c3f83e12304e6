//! Turns an expression into a function of the state.
//!
//! A division or an index that may be undefined leaves a *guard*, the condition that it is not. The
//! nearest comparison takes up the guards that arose inside it, and `and`, `or` and `if` make theirs
//! depend on the part being reached. Those that get to the top are conditions of the move.

mod lists;
mod numbers;
mod value;

use rustc_hash::FxHashMap;

use super::Step;
use crate::control::{Control, Ticker};
use crate::encode::{Operators, Term};
use crate::error::{Error, ErrorKind, Result};
use crate::puzzles::language::resolve::Statement;
use crate::puzzles::language::syntax::{
    At, Comparator, Definition, Expr, Form, Function, Loop, mistake,
};
use crate::show::words::grouped;
pub(super) use value::Value;

/// The most turns of loops and entries of lists that are gone through in all.
const MOST_ENTRIES: u64 = 1 << 24;
/// The most turns that one `for` of a move may have.
const MOST_MOVES: usize = 1 << 20;

pub(super) struct Grounder<'a> {
    pub task: Operators<'a, Step>,
    data: Vec<Value>,
    pub variables: Vec<Value>,
    pub locals: Vec<Value>,
    pub guards: Vec<Term>,
    /// Whether a value that is undefined in every state is a mistake. In a move it only forbids that move.
    pub is_strict: bool,
    /// The values of the definitions that are constant, once they are needed.
    known: FxHashMap<usize, Value>,
    entries: u64,
    ticker: Ticker<'a>,
}

fn past_the_limit(at: At, what: &str, limit: u64) -> Error {
    mistake(
        at,
        format!("this is past the limit of {} {what}", grouped(limit)),
    )
}

impl<'a> Grounder<'a> {
    pub fn new(task: Operators<'a, Step>, data: Vec<Value>, control: &'a Control) -> Self {
        Grounder {
            task,
            data,
            variables: Vec::new(),
            locals: Vec::new(),
            guards: Vec::new(),
            is_strict: true,
            known: FxHashMap::default(),
            entries: 0,
            ticker: control.ticker(),
        }
    }

    fn count(&mut self, entries: u64, at: At) -> Result<()> {
        self.entries = self.entries.saturating_add(entries);
        if self.entries > MOST_ENTRIES {
            return Err(past_the_limit(
                at,
                "turns of loops and entries of lists",
                MOST_ENTRIES,
            ));
        }
        Ok(self.ticker.tick_by(entries)?)
    }

    /// Conditions that all hold just where `statement` is defined and holds.
    pub fn parts(&mut self, statement: &Statement) -> Result<Vec<Term>> {
        let mut parts = Vec::new();
        self.add_parts(&statement.expr, &mut parts)
            .map_err(|error| statement.blame(error))?;
        Ok(parts)
    }

    /// Returns whether they may hold.
    fn add_parts(&mut self, expr: &Expr, parts: &mut Vec<Term>) -> Result<bool> {
        let before = parts.len();
        match &expr.form {
            Form::And(inner) => {
                for own in inner {
                    if !self.add_parts(own, parts)? {
                        break;
                    }
                }
            }
            Form::Call(Function::All, inner)
                if let Form::Comprehension(entry, loops) = &inner[0].form =>
            {
                self.each(loops, &mut |own| own.add_parts(entry, parts).map(drop))?;
            }
            // Like the parts of `and`, the entries of two lists that are to be equal are grounded apart.
            Form::Comparison(first, steps)
                if let [only] = &steps[..]
                    && only.operator == Comparator::Equal
                    && let Form::Variable(place) = first.form
                    && let a @ Value::List(..) = self.variables[place].clone() =>
            {
                let b = self.value(&only.operand)?;
                match a.has_shape_of(&b) {
                    true => parts.extend(
                        a.flattened()
                            .into_iter()
                            .zip(b.flattened())
                            .map(|(a, b)| self.task.combine(a, b, |a, b| (a == b).into())),
                    ),
                    false => {
                        parts.push(self.compare([&a, &b], i64::eq, 1.into(), only.operand.at)?)
                    }
                }
            }
            _ => parts.push(self.condition(expr)?),
        }
        parts.append(&mut self.guards);
        Ok(!parts[before..].contains(&0.into()))
    }

    /// What the names of `loops` stand for at each turn.
    pub fn turns(&mut self, loops: &[Loop]) -> Result<Vec<Vec<Value>>> {
        let mut turns = Vec::new();
        self.each(loops, &mut |own| {
            turns.push(own.locals.clone());
            (turns.len() <= MOST_MOVES)
                .then_some(())
                .ok_or_else(|| past_the_limit(0, "moves", MOST_MOVES as u64))
        })?;
        Ok(turns)
    }

    fn each(
        &mut self,
        loops: &[Loop],
        visit: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((one, inner)) = loops.split_first() else {
            return visit(self);
        };
        let (list, outer) = (self.value(&one.list)?, self.locals.len());
        for entry in self.entries_of(&list, one.list.at)?.iter() {
            match entry {
                _ if !one.unpacks => self.locals.push(entry.clone()),
                Value::List(parts, len) if *len == (one.names.len() as i64).into() => {
                    self.locals.extend_from_slice(&parts[..one.names.len()])
                }
                _ => {
                    return Err(mistake(
                        one.list.at,
                        format!("each entry must be a list of {}", one.names.len()),
                    ));
                }
            }
            let mut verdicts = one.filters.iter().map(|filter| {
                let help = "move it into the entry, as in `sum(x if x > 2 else 0 for x in xs)`";
                let variable = || {
                    mistake(
                        filter.at,
                        "the `if` of a comprehension must be over constants",
                    )
                    .with_help(help)
                };
                self.condition(filter)?.as_constant().ok_or_else(variable)
            });
            if verdicts
                .find(|own| !matches!(own, Ok(1)))
                .transpose()?
                .is_none()
            {
                self.each(inner, visit)?;
            }
            self.locals.truncate(outer);
        }
        Ok(())
    }

    fn guard(&mut self, is_defined: Term, at: At, cause: &str) -> Result<()> {
        match is_defined.as_constant() {
            Some(0) if self.is_strict => return Err(mistake(at, cause)),
            Some(1) => {}
            _ => self.guards.push(is_defined),
        }
        Ok(())
    }

    /// What `work` gives, whose guards count only where it `is_reached`.
    fn where_reached<T>(
        &mut self,
        is_reached: Term,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let kept = self.guards.len();
        let result = work(self)?;
        for guard in &mut self.guards[kept..] {
            *guard = self.task.choose(is_reached, *guard, 1.into());
        }
        Ok(result)
    }

    /// `and` if `is_and`, and else `or`.
    fn junction(&mut self, parts: &[Expr], is_and: bool) -> Result<Term> {
        let mut is_open = Term::from(1);
        for part in parts {
            let own = self.where_reached(is_open, |own| own.condition(part))?;
            is_open = self.task.combine(is_open, own, |open, own| {
                open & i64::from((own == 1) == is_and)
            });
            if is_open == 0.into() {
                break;
            }
        }
        Ok(self.task.is(is_open, is_and.into()))
    }

    fn conditional(&mut self, [test, then, otherwise]: &[Expr; 3]) -> Result<Value> {
        let holds = self.condition(test)?;
        if let Some(truth) = holds.as_constant() {
            return self.value(if truth == 1 { then } else { otherwise });
        }
        let first = self.where_reached(holds, |own| own.value(then))?;
        let second = self.where_reached(self.task.is(holds, 0), |own| own.value(otherwise))?;
        self.choose(holds, &first, &second, test.at)
    }

    fn defined(&mut self, definition: &Definition, arguments: &[Expr], at: At) -> Result<Value> {
        if let Some(known) = self.known.get(&definition.number) {
            return Ok(known.clone());
        }
        self.count(1, at)?;
        let inner = arguments
            .iter()
            .map(|own| self.value(own))
            .collect::<Result<_>>()?;
        let (outer, guards) = (
            std::mem::replace(&mut self.locals, inner),
            self.guards.len(),
        );
        let value = self.value(&definition.body);
        self.locals = outer;
        let value = value.map_err(|error| definition.blame(error, at))?;
        if arguments.is_empty() && !definition.reads_variables && self.guards.len() == guards {
            self.known.insert(definition.number, value.clone());
        }
        Ok(value)
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        let value = match &expr.form {
            Form::Number(number) => return Ok(Value::Number((*number).into())),
            Form::Data(place) => return Ok(self.data[*place].clone()),
            Form::Variable(place) => return Ok(self.variables[*place].clone()),
            Form::Local(place) => return Ok(self.locals[*place].clone()),
            Form::List(parts) => parts
                .iter()
                .map(|own| self.value(own))
                .collect::<Result<_>>()?,
            Form::Comprehension(entry, loops) => {
                let mut entries = Vec::new();
                self.each(loops, &mut |own| {
                    own.value(entry).map(|value| entries.push(value))
                })?;
                entries.into_iter().collect()
            }
            Form::Negative(inner) => {
                let inner = self.number(inner)?;
                Value::Number(self.checked(0.into(), inner, i64::checked_sub, expr.at)?)
            }
            Form::Not(inner) => {
                let inner = self.condition(inner)?;
                Value::Number(self.task.is(inner, 0))
            }
            Form::Arithmetic(first, steps) => self.arithmetic(first, steps)?,
            Form::Comparison(first, steps) => Value::Number(self.comparison(first, steps)?),
            Form::And(parts) => Value::Number(self.junction(parts, true)?),
            Form::Or(parts) => Value::Number(self.junction(parts, false)?),
            Form::If(parts) => self.conditional(parts)?,
            Form::Subscripts(whole, subscripts) => self.subscripts(whole, subscripts)?,
            Form::Call(function, arguments) => self.call(*function, arguments, expr.at)?,
            Form::Defined(definition, arguments) => self.defined(definition, arguments, expr.at)?,
            Form::Name(..) | Form::Quoted(_) | Form::Global(..) => {
                return Err(mistake(expr.at, "this has no value"));
            }
        };
        // The innermost expression is the first to see that the builder is past its limit.
        self.task
            .check()
            .map(|()| value)
            .map_err(|error| match error.kind() {
                ErrorKind::Input => error.at_character(expr.at + 1),
                _ => error,
            })
    }
}
