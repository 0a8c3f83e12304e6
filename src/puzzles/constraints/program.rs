//! A model with its strings parsed and its names resolved, and the check of an assignment against it.

use itertools::Itertools;

use super::rule::{Broken, Rule, at_turn};
use super::{Assignment, Constraints};
use crate::error::{Error, Result};
use crate::puzzles::common::all_ok;
use crate::puzzles::language::Declared;
use crate::puzzles::language::evaluate::{Evaluator, Resource, described, in_order};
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
    /// Those that must hold, each after its index.
    pub constraints: Vec<(usize, Statement)>,
    /// The others, each with its penalty too.
    pub wishes: Vec<(usize, Statement, u32)>,
    /// With whether it is maximised.
    pub objective: Option<(Statement, bool)>,
    /// The fields of the data and variables that no expression names.
    pub unused: Vec<String>,
}

fn shown(model: &Constraints) -> Result<Vec<bool>> {
    let mut shown = vec![model.show.is_none(); model.variables.len()];
    Error::gather(
        model
            .show
            .iter()
            .flatten()
            .enumerate()
            .map(|(index, name)| {
                let unknown = || {
                    Error::input(format!("there is no variable `{name}`"))
                        .suggesting(name, model.variables.keys().map(String::as_str))
                        .in_field(format!("show[{index}]"))
                };
                shown[model.variables.get_index_of(name).ok_or_else(unknown)?] = true;
                Ok(())
            }),
    )?;
    Ok(shown)
}

fn objective(
    model: &Constraints,
    resolver: &mut Resolver<'_>,
) -> Result<Option<(Statement, bool)>> {
    let mut objective: Option<(Statement, bool)> = None;
    for (field, text) in model.objectives() {
        if let Some((first, _)) = objective {
            let cause = format!("there is an objective already, in `{}`", first.field);
            return Err(Error::input(cause).in_field(field));
        }
        let statement = resolver.statement(field.into(), text, Role::Value)?;
        objective = Some((statement, field.starts_with("max")));
    }
    Ok(objective)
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
        let declared = model.variables.keys().map(String::as_str);
        let mut resolver = Resolver::new(model.data.keys().map(String::as_str), declared, &names)?;
        let defined = resolver.define("define", &model.define);
        let variables = resolver.declarations(&model.variables);
        let shown = shown(model);
        let (mut constraints, mut wishes) = (Vec::new(), Vec::new());
        let rules = Error::gather(model.constraints.iter().enumerate().map(|(index, rule)| {
            let mut parsed = |role| resolver.statement(rule.field(index), rule.text(), role);
            match rule.penalty() {
                None => constraints.push((index, parsed(Role::Constraint)?)),
                Some(penalty) => wishes.push((index, parsed(Role::Value)?, penalty)),
            }
            Ok(())
        }));
        let objective = objective(model, &mut resolver);
        all_ok!(defined, variables, shown, rules, objective)?;
        Ok(Program {
            variables: variables?,
            constraints,
            wishes,
            objective: objective?,
            unused: resolver.unused(),
            names,
            data,
            shown: shown?,
        })
    }

    /// Names the first rule that `assignment` breaks: a shape, a domain, or a constraint.
    pub fn check(&self, model: &Constraints, assignment: &Assignment) -> Result<(), String> {
        let values = self.values(model, assignment)?;
        let mut evaluator = Evaluator::new(&self.data, &values, []);
        evaluator.check_domains(model.variables.keys().zip(&self.variables).enumerate())?;
        for (index, Statement { field, expr }) in &self.constraints {
            if !evaluator
                .holds(expr)
                .map_err(|fault| described(field, fault))?
            {
                let turn = at_turn(&self.names.turn(&evaluator.failing_turn(expr)));
                let rule = &model.constraints[*index];
                return Err(format!(
                    "{field} is false{turn}: {}",
                    escaped(rule.name().unwrap_or(rule.text()))
                ));
            }
        }
        match assignment.broken.is_none() || assignment.broken == self.broken(model, assignment) {
            true => Ok(()),
            false => Err("`broken` does not list just the wishes that the values break".into()),
        }
    }

    /// `None` if there are no wishes.
    pub fn broken(&self, model: &Constraints, assignment: &Assignment) -> Option<Vec<Broken>> {
        self.wishes.first()?;
        let (values, mut broken) = (self.values(model, assignment).ok()?, Vec::new());
        let mut evaluator = Evaluator::new(&self.data, &values, []);
        for &(constraint, ref wish, penalty) in &self.wishes {
            let name = Rule::name(&model.constraints[constraint]);
            let turns = evaluator.failing_turns(&wish.expr).into_iter();
            broken.extend(turns.map(|turn| Broken {
                constraint,
                name: name.map(Into::into),
                turn: self.names.turn(&turn),
                penalty,
            }));
        }
        Some(broken)
    }

    /// The value of the objective after the penalties, if there is either and it is defined.
    pub fn objective_of(&self, model: &Constraints, assignment: &Assignment) -> Option<i128> {
        let broken = self.broken(model, assignment);
        let penalties = broken.map(|all| all.iter().map(|own| i128::from(own.penalty)).sum());
        let Some((objective, is_maximised)) = &self.objective else {
            return penalties;
        };
        let values = self.values(model, assignment).ok()?;
        let value = Evaluator::new(&self.data, &values, [])
            .number(&objective.expr)
            .ok()?;
        Some(i128::from(value) + penalties.unwrap_or(0) * if *is_maximised { -1 } else { 1 })
    }

    /// The tasks on each resource, after the index of its constraint.
    pub fn resources(
        &self,
        model: &Constraints,
        assignment: &Assignment,
    ) -> Option<Vec<(usize, Resource)>> {
        let (values, mut all) = (self.values(model, assignment).ok()?, Vec::new());
        let mut evaluator = Evaluator::new(&self.data, &values, []);
        for (index, constraint) in &self.constraints {
            evaluator.holds(&constraint.expr).ok()?;
            all.extend(evaluator.resources.drain(..).map(|own| (*index, own)));
        }
        Some(all)
    }
}
