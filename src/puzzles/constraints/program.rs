//! A model with its strings parsed and its names resolved, and the check of an assignment against it.

use itertools::Itertools;

use super::{Assignment, Constraints};
use crate::error::{Error, Result};
use crate::puzzles::language::evaluate::{Evaluator, described, in_order};
use crate::puzzles::language::resolve::{Declared, Resolver, Role, Statement};
use crate::show::words::escaped;

#[derive(Clone, Debug)]
pub(super) struct Program {
    pub variables: Vec<Declared>,
    pub constraints: Vec<Statement>,
    /// With whether it is maximised.
    pub objective: Option<(Statement, bool)>,
    /// The fields of the data and variables that no expression names.
    pub unused: Vec<String>,
}

fn evaluator<'a>(
    model: &'a Constraints,
    assignment: &'a Assignment,
) -> Result<Evaluator<'a>, String> {
    Ok(Evaluator::new(
        model.data.values(),
        in_order(&model.variables, &assignment.values)?,
        [],
    ))
}

impl Program {
    pub fn new(model: &Constraints) -> Result<Self> {
        let (mut resolver, variables) = Resolver::new(&model.data, &model.variables)?;
        let constraints = model.constraints.iter().enumerate().map(|(index, text)| {
            resolver.statement(format!("constraints[{index}]"), text, Role::Constraint)
        });
        let constraints = constraints.try_collect()?;
        let mut objective: Option<(Statement, bool)> = None;
        for (field, text) in model.objectives() {
            if let Some((first, _)) = objective {
                let cause = format!("there is an objective already, in `{}`", first.field);
                return Err(Error::input(cause).in_field(field));
            }
            let statement = resolver.statement(field.into(), text, Role::Value)?;
            objective = Some((statement, field.starts_with("max")));
        }
        Ok(Program {
            variables,
            constraints,
            objective,
            unused: resolver.unused(),
        })
    }

    /// Names the first rule that `assignment` breaks: a shape, a domain, or a constraint.
    pub fn check(&self, model: &Constraints, assignment: &Assignment) -> Result<(), String> {
        let mut evaluator = evaluator(model, assignment)?;
        evaluator.check_domains(model.variables.keys().zip(&self.variables).enumerate())?;
        for (Statement { field, expr }, text) in self.constraints.iter().zip(&model.constraints) {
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

    /// The value of the objective, if there is one and it is defined.
    pub fn objective_of(&self, model: &Constraints, assignment: &Assignment) -> Option<i64> {
        evaluator(model, assignment)
            .ok()?
            .number(&self.objective.as_ref()?.0.expr)
            .ok()
    }
}
