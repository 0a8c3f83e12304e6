//! A planning task, as Fast Downward's translator makes it from PDDL.

mod parse;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::{Encoding, Operators};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Hint, Puzzle, Score, Source};
use crate::show::Text;
use crate::show::words::escaped;
use parse::{Fact, Task, parse};

/// Find the cheapest plan for a planning task.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Sas {
    /// The task, as Fast Downward's translator writes it in version 3 of its format.
    source: String,
    #[serde(skip)]
    task: OnceLock<Result<Task>>,
}

/// A solution: the `plan`, as the names of its operators.
#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    plan: Vec<String>,
}

fn read(source: &mut Source<'_>) -> Result<Sas> {
    Ok(Sas {
        source: source.lines().map(|line| format!("{line}\n")).collect(),
        task: Ok(parse(source)?).into(),
    })
}

impl Sas {
    fn task(&self) -> Result<&Task> {
        let in_source = |error: Error| {
            let moved = Error::input(format!(
                "line {}: {}",
                error.place().line.unwrap_or(1),
                error.cause()
            ));
            error
                .help()
                .into_iter()
                .fold(moved.in_field("source"), Error::with_help)
        };
        self.task
            .get_or_init(|| parse(&Source::new(&self.source, 1)).map_err(in_source))
            .as_ref()
            .map_err(Error::clone)
    }

    /// The cost of `plan`, if it reaches the goal. Several operators may have one name.
    fn replay(&self, plan: &[String]) -> Result<u64, String> {
        let task = self.task().map_err(|error| error.to_string())?;
        let hold = |facts: &[Fact], state: &[usize]| {
            facts
                .iter()
                .all(|&(variable, value)| state[variable] == value)
        };
        let named = task
            .operators
            .iter()
            .into_group_map_by(|own| own.name.as_str());
        let (mut states, mut cost) = (BTreeSet::from([task.start.clone()]), 0);
        for (number, name) in (1..).zip(plan) {
            let operators = named.get(name.trim()).ok_or_else(|| {
                format!("step {number}: there is no operator `{}`", escaped(name))
            })?;
            let pairs = states
                .iter()
                .cartesian_product(operators)
                .filter(|(state, operator)| hold(&operator.needs, state));
            let next = pairs.map(|(state, operator)| {
                let mut next = state.clone();
                operator
                    .effects
                    .iter()
                    .filter(|own| hold(&own.0, state))
                    .for_each(|&(_, (variable, value))| next[variable] = value);
                next
            });
            states = next.collect();
            if states.is_empty() {
                return Err(format!(
                    "step {number}: the preconditions of `{}` do not hold",
                    escaped(name)
                ));
            }
            cost += operators[0].cost as u64;
        }
        states
            .iter()
            .any(|own| hold(&task.goal, own))
            .then_some(cost)
            .ok_or_else(|| "the plan does not reach the goal".into())
    }
}

impl Puzzle for Sas {
    const NAME: &'static str = "sas";
    const TITLE: Option<&'static str> = Some("Planning task");
    const OBJECTIVE: &'static str = "a cost";
    const EXAMPLE: &'static str = include_str!("../../../models/sas.json");
    const FORMATS: &'static [Format<Self>] = &[Format::new(
        "sas",
        &["sas"],
        |text| text.trim_start().starts_with("begin_version"),
        read,
    )];
    type Solution = Plan;

    fn validate(&self) -> Result<()> {
        self.task().map(drop)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Plan>> {
        let (given, task) = (self.task()?, Operators::new(control));
        let variables = given
            .sizes
            .iter()
            .zip(&given.start)
            .map(|(&size, &start)| task.variable(0..size as i64, start as i64));
        let variables: Vec<_> = variables.try_collect()?;
        let holds = |&(variable, value): &Fact| task.is(variables[variable], value as i64);
        for operator in &given.operators {
            let mut changes = BTreeMap::new();
            for &(ref conditions, (variable, value)) in &operator.effects {
                let old = changes.entry(variable).or_insert(variables[variable]);
                *old = conditions.iter().fold((value as i64).into(), |new, own| {
                    task.choose(holds(own), new, *old)
                });
            }
            let changes = changes
                .into_iter()
                .map(|(variable, value)| (variables[variable], value));
            task.add_costing(
                &operator.name,
                operator.needs.iter().map(holds),
                changes,
                (operator.cost as i64).into(),
            )?;
        }
        given.goal.iter().for_each(|own| task.goal(holds(own)));
        task.decode(|names| Plan {
            plan: names.into_iter().cloned().collect(),
        })
    }

    fn check(&self, Plan { plan }: &Plan) -> Result<(), String> {
        self.replay(plan).map(drop)
    }

    fn cost(&self, Plan { plan }: &Plan) -> Option<impl Into<Score>> {
        self.replay(plan).ok()
    }

    /// As planners write it, and as VAL reads it.
    fn render(&self, Plan { plan }: &Plan) -> Text {
        let steps = plan.iter().map(|name| format!("({name})\n")).join("");
        format!("{steps}; cost = {}", self.replay(plan).unwrap_or_default()).into()
    }

    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<Plan>> {
        let name = |line: &str| {
            let name = line.strip_prefix('(').and_then(|own| own.strip_suffix(')'));
            name.map(String::from)
                .ok_or_else(|| source.error(line, "a step of a plan is a name in round brackets"))
        };
        Some(
            source
                .lines()
                .filter(|own| !own.starts_with(';'))
                .map(name)
                .try_collect()
                .map(|plan| Plan { plan }),
        )
    }

    fn hint(&self, Plan { plan }: &Plan) -> Option<Hint<Plan>> {
        let text = plan
            .first()
            .map_or("The start meets the goal.".into(), |name| {
                format!("({name})")
            });
        Some(Hint::new(
            Plan {
                plan: Vec::from_iter(plan.first().cloned()),
            },
            plan.len() as u64,
            text.into(),
        ))
    }
}
