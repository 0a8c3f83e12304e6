//! The first rule that an assignment breaks: a shape, a domain, or a constraint.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Evaluator, Fault, Item, Outcome};
use crate::puzzles::constraints::fields::Nested;
use crate::puzzles::constraints::program::{Declared, Given, Program, Statement, Values};
use crate::puzzles::constraints::syntax::{Expr, Form, Function, Loop};
use crate::puzzles::constraints::{Assignment, Constraints};
use crate::show::words::escaped;

fn described(field: &str, fault: Fault) -> String {
    match fault {
        Fault::Undefined => format!("{field} divides by zero, or has an index outside its list"),
        Fault::Malformed(cause) => format!("{field} cannot be worked out, as {cause}"),
    }
}

/// The first fault in `value`, as the indices that lead to it, from the last, and its words.
fn misfit(
    value: &Nested,
    shape: &[i64],
    allows: &impl Fn(i64) -> bool,
) -> Option<(Vec<usize>, String)> {
    let words = match (value, shape) {
        (Nested::Number(number), []) if allows(*number) => return None,
        (Nested::Number(number), []) => format!("is {number}, which is outside its domain"),
        (Nested::List(_), []) => "must be a number".into(),
        (Nested::List(entries), [side, rest @ ..]) if entries.len() as i64 == *side => {
            return entries.iter().enumerate().find_map(|(index, entry)| {
                let (mut path, words) = misfit(entry, rest, allows)?;
                path.push(index);
                Some((path, words))
            });
        }
        (_, [side, ..]) => format!("must be a list of {side}"),
    };
    Some((Vec::new(), words))
}

impl<'a> Evaluator<'a> {
    fn new(model: &'a Constraints, Assignment { values }: &'a Assignment) -> Result<Self, String> {
        if let Some(name) = values
            .keys()
            .find(|&name| !model.variables.contains_key(name))
        {
            return Err(format!("there is no variable `{}`", escaped(name)));
        }
        let value = |name| {
            values
                .get(name)
                .ok_or_else(|| format!("{name} has no value"))
        };
        Ok(Evaluator {
            data: model.data.values().collect(),
            variables: model.variables.keys().map(value).try_collect()?,
            locals: Vec::new(),
            steps: 0,
        })
    }

    fn given(&mut self, given: &Given) -> Outcome<i64> {
        match given {
            Given::Number(number) => Ok(*number),
            Given::Computed(statement) => self.number(&statement.expr),
        }
    }

    fn all_given(&mut self, all: &[Given]) -> Outcome<Vec<i64>> {
        all.iter().map(|given| self.given(given)).collect()
    }

    fn misfit(
        &mut self,
        declared: &Declared,
        value: &Nested,
    ) -> Outcome<Option<(Vec<usize>, String)>> {
        let shape = self.all_given(&declared.shape)?;
        let listed = match &declared.values {
            Values::Range(low, high) => {
                let range = self.given(low)?..=self.given(high)?;
                return Ok(misfit(value, &shape, &|number| range.contains(&number)));
            }
            Values::Listed(values) => self.all_given(values)?,
            Values::Computed(statement) => self.numbers(&statement.expr)?,
        };
        let listed = FxHashSet::from_iter(listed);
        Ok(misfit(value, &shape, &|number| listed.contains(&number)))
    }

    /// Where a constraint that does not hold is an `all`, the numbers that its names have at the
    /// first turn that fails.
    fn failing_turn(&mut self, expr: &Expr) -> Vec<String> {
        let mut words = Vec::new();
        if let Form::Call(Function::All, parts) = &expr.form
            && let Form::Comprehension(entry, loops) = &parts[0].form
        {
            let outer = self.locals.len();
            let _ = self.turns(loops, &mut |own| {
                if own.holds(entry).unwrap_or(false) {
                    return Ok(());
                }
                let names = loops.iter().flat_map(|Loop { names, .. }| names);
                for (name, item) in names.zip(&own.locals[outer..]) {
                    if let Item::Number(number) = item {
                        words.push(format!("{name} = {number}"));
                    }
                }
                words.extend(own.failing_turn(entry));
                Err(Fault::Undefined)
            });
        }
        words
    }
}

pub(in super::super) fn check(
    model: &Constraints,
    program: &Program,
    assignment: &Assignment,
) -> Result<(), String> {
    let mut evaluator = Evaluator::new(model, assignment)?;
    for (place, (name, declared)) in model.variables.keys().zip(&program.variables).enumerate() {
        let misfit = evaluator.misfit(declared, evaluator.variables[place]);
        if let Some((path, words)) = misfit.map_err(|fault| described(&declared.field, fault))? {
            let indices = path.iter().rev().map(|index| format!("[{index}]")).join("");
            return Err(format!("{name}{indices} {words}"));
        }
    }
    for (Statement { field, expr }, text) in program.constraints.iter().zip(&model.constraints) {
        if !evaluator
            .holds(expr)
            .map_err(|fault| described(field, fault))?
        {
            let turn = evaluator.failing_turn(expr).join(", ");
            let place = if turn.is_empty() { "" } else { " where " };
            return Err(format!("{field} is false{place}{turn}: {}", escaped(text)));
        }
    }
    Ok(())
}

/// The value of the objective, if there is one. It is an error for that to be undefined.
pub(in super::super) fn objective(
    model: &Constraints,
    program: &Program,
    assignment: &Assignment,
) -> Result<Option<i64>, String> {
    let Some((Statement { field, expr }, _)) = &program.objective else {
        return Ok(None);
    };
    let value = Evaluator::new(model, assignment)?.number(expr);
    value.map(Some).map_err(|fault| described(field, fault))
}
