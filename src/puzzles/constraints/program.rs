//! A model with its strings parsed and its names resolved, and the check of an assignment against it.

use itertools::Itertools;

use super::{Assignment, Constraints};
use crate::error::{Error, Result};
use crate::puzzles::language::Declared;
use crate::puzzles::language::evaluate::{Evaluator, described, in_order};
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::names::Names;
use crate::puzzles::language::resolve::{Resolver, Role, Statement};
use crate::show::words::escaped;

#[derive(Clone, Debug)]
pub(super) struct Program {
    pub names: Names,
    pub data: Vec<Nested>,
    pub variables: Vec<Declared>,
    /// For each variable, whether it tells solutions apart.
    pub shown: Vec<bool>,
    pub constraints: Vec<Statement>,
    /// With whether it is maximised.
    pub objective: Option<(Statement, bool)>,
    /// The fields of the data and variables that no expression names.
    pub unused: Vec<String>,
}

impl Program {
    fn values(&self, model: &Constraints, assignment: &Assignment) -> Result<Vec<Nested>, String> {
        let values = in_order(&model.variables, &assignment.values)?.into_iter();
        let values = values.map(|own| own.numbered(&mut |name| self.names.number(name)));
        values.try_collect().map_err(|error| error.cause().into())
    }

    pub fn new(model: &Constraints) -> Result<Self> {
        let mut names = Names::default();
        for name in model.variables.values().flat_map(|own| own.names()) {
            names.add(name);
        }
        let data = model
            .data
            .values()
            .map(|own| own.numbered(&mut |name| Ok(names.add(name))));
        let data = data.try_collect()?;
        let declared = || model.variables.keys().map(String::as_str);
        let mut resolver =
            Resolver::new(model.data.keys().map(String::as_str), declared(), &names)?;
        resolver.define("define", &model.define)?;
        let variables = resolver.declarations(&model.variables)?;
        let mut shown = vec![model.show.is_none(); variables.len()];
        for (index, name) in model.show.iter().flatten().enumerate() {
            let unknown = || {
                Error::input(format!("there is no variable `{name}`")).suggesting(name, declared())
            };
            let place = model.variables.get_index_of(name);
            shown[place.ok_or_else(|| unknown().in_field(format!("show[{index}]")))?] = true;
        }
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
            names,
            data,
            shown,
        })
    }

    /// Names the first rule that `assignment` breaks: a shape, a domain, or a constraint.
    pub fn check(&self, model: &Constraints, assignment: &Assignment) -> Result<(), String> {
        let values = self.values(model, assignment)?;
        let mut evaluator = Evaluator::new(&self.data, &values, []);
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
        Evaluator::new(&self.data, &self.values(model, assignment).ok()?, [])
            .number(&self.objective.as_ref()?.0.expr)
            .ok()
    }
}
