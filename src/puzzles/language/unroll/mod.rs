//! The encoder: unrolls comprehensions, computes what is constant, and hands the rest to the
//! builder.
//!
//! A division or an index that may be undefined leaves a *guard*, the condition that it is not.
//! The nearest comparison takes up the guards that arose inside it, and `and`, `or` and `if` make
//! theirs depend on the part being reached. Those that get to the top are required.

mod arithmetic;
mod declare;
mod globals;
mod graphs;
mod lists;
mod logic;
mod size;
mod value;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::control::{Control, Ticker};
use crate::encode::{Condition, Int, Integers, ValueOrder, VariableOrder};
use crate::error::{ErrorKind, Result};
use crate::model::limit_entries;
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::names::Turn;
use crate::puzzles::language::resolve::Statement;
use crate::puzzles::language::syntax::{At, Definition, Expr, Form, Loop, mistake};
use value::{List, Value};

pub(crate) struct Unroller<'m> {
    model: &'m Integers<'m, usize>,
    control: &'m Control,
    ticker: Ticker<'m>,
    data: &'m [Nested],
    variables: Vec<Value<'m>>,
    /// What the comprehensions in hand have bound, and whether each has been read.
    locals: Vec<(Value<'m>, bool)>,
    guards: Vec<Condition<'m>>,
    /// The values of the definitions that have no parameters, with their guards, once they are needed.
    known: FxHashMap<usize, (Value<'m>, Vec<Condition<'m>>)>,
    /// The variables, the turns of comprehensions and the entries of lists that were read.
    entries: u64,
}

impl<'m> Unroller<'m> {
    pub fn new(model: &'m Integers<'m, usize>, data: &'m [Nested], control: &'m Control) -> Self {
        Unroller {
            model,
            control,
            ticker: control.ticker(),
            data,
            known: FxHashMap::default(),
            variables: Vec::new(),
            locals: Vec::new(),
            guards: Vec::new(),
            entries: 0,
        }
    }

    /// Requires `statement`, where the loops around it have bound `locals`.
    pub fn require(&mut self, statement: &Statement, locals: &'m [Nested]) -> Result<()> {
        self.locals = Vec::from_iter(locals.iter().map(|own| (own.into(), false)));
        self.post(&statement.expr)
            .map(drop)
            .map_err(|error| statement.blame(error))
    }

    /// Requires `statement`. If it is an `all`, `begin` hears of each turn. It hears of any other once.
    pub fn require_by_turns(
        &mut self,
        statement: &Statement,
        begin: &mut dyn FnMut(Turn),
    ) -> Result<()> {
        let (entry, loops) = statement.expr.by_turns();
        let posted = self.each(loops, &mut |own| {
            let bound = loops.iter().flat_map(|one| &one.names).zip(&own.locals);
            begin(
                bound
                    .filter_map(|(name, value)| Some((name.to_string(), value.0.as_constant()?)))
                    .collect(),
            );
            own.post(entry).map(drop)
        });
        posted
            .and_then(|()| self.require_guards())
            .map_err(|error| statement.blame(error))
    }

    /// That `expr` is defined and true.
    fn verdict(&mut self, expr: &Expr) -> Result<Condition<'m>> {
        let (outer, value) = (self.guards.len(), self.value(expr)?);
        let holds = self.condition(&value, expr.at)?;
        Ok(self.model.all(self.guards.drain(outer..).chain([holds])))
    }

    /// How many turns of `statement` do not hold. What is no `all` has one turn.
    pub fn failures(&mut self, statement: &Statement) -> Result<Int<'m>> {
        let ((entry, loops), mut failures) = (statement.expr.by_turns(), Vec::new());
        let counted = self.each(loops, &mut |own| {
            own.verdict(entry).map(|holds| failures.push(!holds))
        });
        let has_guards = |own: &mut Self| {
            own.guards
                .drain(..)
                .any(|guard| *Int::from(guard).bounds().start() == 0)
        };
        let refusal = match has_guards(self) {
            true => Err(mistake(
                statement.expr.at,
                "the lists that a wish loops over must always have a value",
            )),
            false => Ok(self.model.sum(failures)),
        };
        counted.and(refusal).map_err(|error| statement.blame(error))
    }

    /// Advises the search to try the solutions in which `statement` holds first.
    pub fn try_first(&mut self, statement: &Statement) -> Result<()> {
        self.locals.clear();
        let holds = self
            .verdict(&statement.expr)
            .map_err(|error| statement.blame(error))?;
        (self.model).branch([holds], VariableOrder::Input, ValueOrder::Greatest)
    }

    /// What `work` makes of the body of a definition that is used `at` some place.
    fn inside<T>(
        &mut self,
        definition: &Definition,
        arguments: &[Expr],
        at: At,
        work: fn(&mut Self, &Expr) -> Result<T>,
    ) -> Result<T> {
        let inner = arguments
            .iter()
            .map(|own| Ok((self.value(own)?, false)))
            .collect::<Result<_>>()?;
        self.count(1)?;
        let outer = std::mem::replace(&mut self.locals, inner);
        let result = work(self, &definition.body);
        self.locals = outer;
        result.map_err(|error| definition.blame(error, at))
    }

    fn named(&mut self, definition: &Definition, at: At) -> Result<Value<'m>> {
        if let Some((value, guards)) = self.known.get(&definition.number) {
            self.guards.extend(guards);
            return Ok(value.clone());
        }
        let kept = self.guards.len();
        let value = self.inside(definition, &[], at, Self::value)?;
        let guards = Vec::from_iter(self.guards_since(kept));
        self.guards.extend(&guards);
        self.known
            .insert(definition.number, (value.clone(), guards));
        Ok(value)
    }

    /// Returns whether the objective may have no value, which the best solution must give it.
    pub fn aim(
        &mut self,
        Statement { expr, .. }: &Statement,
        is_maximised: bool,
        penalties: Int<'m>,
    ) -> Result<bool> {
        let value = self.value(expr)?;
        let objective = self.int(&value, expr.at)?;
        let is_partial = (self.guards.iter()).any(|&guard| *Int::from(guard).bounds().start() == 0);
        self.require_guards()?;
        match is_maximised {
            true => self.model.maximise(objective - penalties)?,
            false => self.model.minimise(objective + penalties)?,
        }
        Ok(is_partial)
    }

    fn count(&mut self, entries: usize) -> Result<()> {
        self.entries = self.entries.saturating_add(entries as u64);
        limit_entries(self.entries)?;
        Ok(self.ticker.tick_by(entries as u64)?)
    }

    fn require_guards(&mut self) -> Result<()> {
        (self.guards.drain(..)).try_for_each(|guard| self.model.require(guard))
    }

    /// Requires `expr`, and says whether it may hold.
    fn post(&mut self, expr: &Expr) -> Result<bool> {
        let may_hold = match &expr.form {
            Form::And(parts) => {
                let mut verdicts = parts.iter().map(|part| self.post(part));
                (verdicts.find(|verdict| !matches!(verdict, Ok(true)))).unwrap_or(Ok(true))?
            }
            _ if let (entry, loops @ [_, ..]) = expr.by_turns() => {
                let mut may_hold = true;
                self.each(loops, &mut |own| own.post(entry).map(|may| may_hold &= may))?;
                may_hold
            }
            Form::Defined(definition, arguments)
                if definition.has_global || !arguments.is_empty() =>
            {
                self.inside(definition, arguments, expr.at, Self::post)?
            }
            Form::Global(global, arguments) => self.global(*global, arguments).map(|()| true)?,
            _ => {
                let value = self.value(expr)?;
                self.model.require(self.condition(&value, expr.at)?)?;
                !matches!(value, Value::Constant(0))
            }
        };
        self.require_guards().map(|()| may_hold)
    }

    /// Binds the names of `one` to `entry`, and says whether its filters let that pass.
    fn bind(&mut self, one: &Loop, entry: Value<'m>) -> Result<bool> {
        if one.unpacks {
            let parts = self.list(entry, one.list.at).ok();
            let Some(parts) = parts.filter(|parts| parts.len() == one.names.len()) else {
                let cause = format!("each entry must be a list of {}", one.names.len());
                let help = format!("it is unpacked as `{}`", one.names.join(", "));
                return Err(mistake(one.list.at, cause).with_help(help));
            };
            self.locals.extend(parts.iter().map(|part| (part, false)));
        } else {
            self.locals.push((entry, false));
        }
        for filter in &one.filters {
            let value = self.value(filter)?;
            let _ = self.condition(&value, filter.at)?;
            let Value::Constant(passes) = value else {
                let cause = "the `if` of a comprehension must be over constants";
                let help = "move it into the entry, as in `sum(x if x > 2 else 0 for x in xs)`";
                return Err(mistake(filter.at, cause).with_help(help));
            };
            if passes == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Calls `visit` at each turn of a comprehension.
    fn each(
        &mut self,
        loops: &[Loop],
        visit: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((one, inner)) = loops.split_first() else {
            return visit(self);
        };
        let (list, outer) = (self.list_of(&one.list)?, self.locals.len());
        limit_entries(self.entries.saturating_add(list.len() as u64))?;
        for entry in list.iter() {
            self.count(1)?;
            if self.bind(one, entry)? {
                self.each(inner, visit)?;
            }
            self.locals.truncate(outer);
        }
        Ok(())
    }

    fn comprehension(&mut self, entry: &Expr, loops: &[Loop]) -> Result<Value<'m>> {
        let mut entries = Vec::new();
        self.each(loops, &mut |own| own.value(entry).map(|v| entries.push(v)))?;
        Ok(List::made(entries).into())
    }

    fn values(&mut self, parts: &[Expr]) -> Result<Vec<Value<'m>>> {
        self.count(parts.len())?;
        parts.iter().map(|part| self.value(part)).collect()
    }

    fn value(&mut self, expr: &Expr) -> Result<Value<'m>> {
        let value = match &expr.form {
            Form::Number(number) => return Ok(Value::Constant(*number)),
            Form::Data(place) => return Ok((&self.data[*place]).into()),
            Form::Variable(place) => return Ok(self.variables[*place].clone()),
            Form::Local(place) => {
                self.locals[*place].1 = true;
                return Ok(self.locals[*place].0.clone());
            }
            Form::List(parts) => List::Made(Rc::new(self.values(parts)?), 0..parts.len()).into(),
            Form::Comprehension(entry, loops) => self.comprehension(entry, loops)?,
            Form::Negative(inner) => self.negative(inner)?,
            Form::Not(inner) => self.not(inner)?,
            Form::Arithmetic(first, steps) => self.arithmetic(first, steps)?,
            Form::Comparison(first, steps) => self.comparison(first, steps)?,
            Form::And(parts) => self.junction(parts, true)?,
            Form::Or(parts) => self.junction(parts, false)?,
            Form::If(parts) => self.conditional(parts)?,
            Form::Subscripts(whole, subscripts) => self.subscripts(whole, subscripts)?,
            Form::Call(function, arguments) => self.call(*function, arguments, expr.at)?,
            Form::Defined(definition, arguments) if arguments.is_empty() => {
                self.named(definition, expr.at)?
            }
            Form::Defined(definition, arguments) => {
                self.inside(definition, arguments, expr.at, Self::value)?
            }
            Form::Name(..) | Form::Quoted(_) | Form::Global(..) => {
                return Err(mistake(expr.at, "this has no value"));
            }
        };
        self.checked(expr.at).map(|()| value)
    }

    /// Places the builder's overflow, which the innermost expression is the first to see.
    fn checked(&self, at: usize) -> Result<()> {
        self.model.check().map_err(|error| match error.kind() {
            ErrorKind::Input => error.at_character(at + 1),
            _ => error,
        })
    }
}
