//! The encoder: unrolls comprehensions, computes what is constant, and hands the rest to the
//! builder.
//!
//! A division or an index that may be undefined leaves a *guard*, the condition that it is not.
//! The nearest comparison takes up the guards that arose inside it, and `and`, `or` and `if` make
//! theirs depend on the part being reached. Those that get to the top are required.

mod arithmetic;
mod declare;
mod globals;
mod lists;
mod logic;
mod size;
#[cfg(test)]
mod tests;
mod value;

use std::rc::Rc;

use itertools::Itertools;

use super::program::Program;
use super::{Assignment, Constraints};
use crate::control::{Control, Ticker};
use crate::encode::{Condition, Encoding, Int, Integers};
use crate::error::{ErrorKind, Result};
use crate::model::limit_entries;
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::resolve::Statement;
use crate::puzzles::language::syntax::{Expr, Form, Function, Loop, mistake};
use value::{List, Value};

const REASON: &str = "no values of the variables satisfy every constraint";

struct Unroller<'m> {
    model: &'m Integers<'m, usize>,
    control: &'m Control,
    ticker: Ticker<'m>,
    data: Vec<&'m Nested>,
    variables: Vec<Value<'m>>,
    /// What the comprehensions in hand have bound, and whether each has been read.
    locals: Vec<(Value<'m>, bool)>,
    guards: Vec<Condition<'m>>,
    /// The variables, the turns of comprehensions and the entries of lists that were read.
    entries: u64,
}

pub(super) fn encode<'a>(
    puzzle: &'a Constraints,
    program: &'a Program,
    has_objective: bool,
    control: &'a Control,
) -> Result<Encoding<'a, Assignment>> {
    let model = Integers::new(control);
    model.explain(REASON);
    let mut unroller = Unroller::new(&model, puzzle, control);
    let shapes = unroller.unroll(program)?;
    let is_partial = match program.objective.as_ref().filter(|_| has_objective) {
        Some((aim, is_maximised)) => {
            (unroller.aim(aim, *is_maximised)).map_err(|error| aim.blame(error))?
        }
        None => false,
    };
    drop(unroller);
    let named = puzzle.variables.keys().zip(shapes.clone());
    let labels = named.flat_map(|(name, shape)| labels(name, shape));
    let encoding = model.decode(move |values| {
        let mut values = values.into_iter().map(|(_, value)| value);
        let arrays = shapes.iter().map(|shape| shaped(shape, &mut values));
        let values = puzzle.variables.keys().cloned().zip(arrays).collect();
        Assignment { values }
    });
    let encoding = encoding?.labelled(labels);
    Ok(match is_partial {
        true => encoding.for_best_only(move || encode(puzzle, program, false, control)),
        false => encoding,
    })
}

/// Each variable of an array as an expression would name it, such as `x[0][2]`.
fn labels(name: &str, shape: Vec<usize>) -> impl Iterator<Item = String> {
    let indices = shape
        .into_iter()
        .map(|side| 0..side)
        .multi_cartesian_product();
    indices.map(move |own| {
        own.iter()
            .fold(name.into(), |label, index| format!("{label}[{index}]"))
    })
}

fn shaped(shape: &[usize], values: &mut impl Iterator<Item = i64>) -> Nested {
    match shape {
        [] => Nested::Number(values.next().unwrap_or_default()),
        [side, rest @ ..] => Nested::List((0..*side).map(|_| shaped(rest, values)).collect()),
    }
}

impl<'m> Unroller<'m> {
    fn new(model: &'m Integers<'m, usize>, puzzle: &'m Constraints, control: &'m Control) -> Self {
        Unroller {
            model,
            control,
            ticker: control.ticker(),
            data: puzzle.data.values().collect(),
            variables: Vec::new(),
            locals: Vec::new(),
            guards: Vec::new(),
            entries: 0,
        }
    }

    /// States the constraints, and gives the shape of each variable.
    fn unroll(&mut self, program: &Program) -> Result<Vec<Vec<usize>>> {
        let shapes = self.declare(&program.variables)?;
        let objective = program.objective.iter().map(|(statement, _)| statement);
        self.refuse_if_huge(program.constraints.iter().chain(objective))?;
        for (rule, constraint) in program.constraints.iter().enumerate() {
            self.model.begin_rule(Some(rule));
            (self.post(&constraint.expr)).map_err(|error| constraint.blame(error))?;
        }
        self.model.begin_rule(None);
        Ok(shapes)
    }

    /// Returns whether the objective may have no value, which the best solution must give it.
    fn aim(&mut self, Statement { expr, .. }: &Statement, is_maximised: bool) -> Result<bool> {
        let value = self.value(expr)?;
        let objective = self.int(&value, expr.at)?;
        let is_partial = (self.guards.iter()).any(|&guard| *Int::from(guard).bounds().start() == 0);
        if is_partial {
            (self.model).explain(format!("{REASON} and give the objective a value"));
        }
        self.require_guards()?;
        match is_maximised {
            true => self.model.maximise(objective)?,
            false => self.model.minimise(objective)?,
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
            Form::Call(Function::All, parts)
                if let Form::Comprehension(entry, loops) = &parts[0].form =>
            {
                let mut may_hold = true;
                self.each(loops, &mut |own| own.post(entry).map(|may| may_hold &= may))?;
                may_hold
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
            Form::Data(place) => return Ok(self.data[*place].into()),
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
            Form::Name(_) | Form::Global(..) => return Err(mistake(expr.at, "this has no value")),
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
