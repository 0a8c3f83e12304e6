//! The check: makes each move by evaluating its expressions as they are written.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{Program, Rule};
use super::{Moves, Plan, Step};
use crate::error::{Error, Result};
use crate::puzzles::language::evaluate::{Evaluator, Fault, described, in_order};
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::resolve::Statement;
use crate::show::words::escaped;

/// A move that has been made.
pub(super) struct Made<'a> {
    model: &'a Moves,
    rule: &'a Rule,
    step: &'a Step,
    states: [&'a [Nested]; 2],
    cost: i64,
}

fn evaluator<'a>(
    model: &'a Moves,
    state: &'a [Nested],
    rule: &Rule,
    step: &'a Step,
) -> Evaluator<'a> {
    Evaluator::new(
        model.data.values(),
        state,
        rule.names().filter_map(|name| step.with.get(name)),
    )
}

impl Made<'_> {
    /// The move in words, and the variables that it has changed.
    pub fn describe(&self) -> String {
        let changed = itertools::izip!(self.model.variables.keys(), self.states[0], self.states[1])
            .filter(|own| own.1 != own.2);
        format!(
            "{}: {}",
            self.words(),
            changed
                .map(|(name, _, value)| format!("{name} = {value}"))
                .join(", ")
        )
    }

    /// The move in words.
    fn words(&self) -> String {
        let mut evaluator = evaluator(self.model, self.states[0], self.rule, self.step);
        let words = match &self.rule.wording {
            Some(wording) => wording.filled(|expr| {
                evaluator
                    .value(expr)
                    .map_or("?".into(), |value| value.to_string())
            }),
            None => self
                .step
                .with
                .iter()
                .fold(self.step.name.clone(), |words, (name, value)| {
                    format!("{words} {name}={value}")
                }),
        };
        escaped(&words)
    }
}

fn holds(
    model: &Moves,
    state: &[Nested],
    Statement { field, expr }: &Statement,
) -> Result<bool, String> {
    match Evaluator::new(model.data.values(), state, []).holds(expr) {
        Err(Fault::Undefined) => Ok(false),
        other => other.map_err(|fault| described(field, fault)),
    }
}

pub(super) fn validate_start(model: &Moves, program: &Program) -> Result<()> {
    let refusal = |cause: String| Error::input(cause).in_field("start");
    let start = Vec::from_iter(
        in_order(&model.variables, &model.start)
            .map_err(refusal)?
            .into_iter()
            .cloned(),
    );
    let mut evaluator = Evaluator::new(model.data.values(), &start, []);
    evaluator
        .check_domains(model.variables.keys().zip(&program.variables).enumerate())
        .map_err(refusal)?;
    // The encoder has better words for an `always` that cannot be worked out.
    match program.always.as_ref().map(|own| holds(model, &start, own)) {
        Some(Ok(false)) => Err(refusal("the start breaks `always`".into())),
        _ => Ok(()),
    }
}

/// Notes each entry that `value` gives to `old`, which is at `path`.
fn write(
    old: &Nested,
    value: Nested,
    path: &mut Vec<usize>,
    written: &mut BTreeMap<Vec<usize>, i64>,
) -> Result<(), String> {
    match (old, value) {
        (Nested::Number(_), Nested::Number(new))
            if *written.entry(path.clone()).or_insert(new) == new =>
        {
            Ok(())
        }
        (Nested::Number(_), Nested::Number(_)) => Err("it gives one entry two values".into()),
        (Nested::List(olds), Nested::List(news)) if olds.len() == news.len() => olds
            .iter()
            .zip(news)
            .enumerate()
            .try_for_each(|(index, (old, new))| {
                path.push(index);
                write(old, new, path, written)?;
                path.pop();
                Ok(())
            }),
        _ => Err("a value does not have the shape of its target".into()),
    }
}

/// The next state, and the cost of the move.
fn make(
    model: &Moves,
    program: &Program,
    state: &[Nested],
    rule: &Rule,
    step: &Step,
) -> Result<(Vec<Nested>, i64), String> {
    let mut evaluator = evaluator(model, state, rule, step);
    if let Some(Statement { field, expr }) = &rule.condition
        && !evaluator
            .holds(expr)
            .map_err(|fault| described(field, fault))?
    {
        return Err(format!("{field} is false"));
    }
    let cost = evaluator
        .number(&rule.cost.expr)
        .map_err(|fault| described(&rule.cost.field, fault))?;
    if cost < 0 {
        return Err(format!("{} is {cost}", rule.cost.field));
    }
    let mut written = BTreeMap::new();
    for own in &rule.assignments {
        let (mut old, mut path, blame) = (&state[own.variable], vec![own.variable], |fault| {
            described(&own.value.field, fault)
        });
        for index in &own.indices {
            let place =
                usize::try_from(evaluator.number(index).map_err(blame)?).unwrap_or(usize::MAX);
            old = match old {
                Nested::List(entries) if place < entries.len() => &entries[place],
                _ => return Err(blame(Fault::Undefined)),
            };
            path.push(place);
        }
        write(
            old,
            evaluator.value(&own.value.expr).map_err(blame)?,
            &mut path,
            &mut written,
        )?;
    }
    let mut next = state.to_vec();
    for (path, &value) in &written {
        if let Some(entry) = next[path[0]].at_mut(&path[1..]) {
            *entry = Nested::Number(value);
        }
    }
    let changed = model
        .variables
        .keys()
        .zip(&program.variables)
        .enumerate()
        .filter(|&(place, _)| next[place] != state[place]);
    Evaluator::new(model.data.values(), &next, []).check_domains(changed)?;
    match program
        .always
        .as_ref()
        .map(|own| holds(model, &next, own))
        .transpose()?
    {
        Some(false) => Err("it breaks `always`".into()),
        _ => Ok((next, cost)),
    }
}

/// Makes `steps` from the start, and returns the last state.
pub(super) fn replay(
    model: &Moves,
    steps: &[Step],
    visit: &mut dyn FnMut(Made<'_>),
) -> Result<Vec<Nested>, String> {
    let program = model.program().map_err(|error| error.to_string())?;
    let mut state = Vec::from_iter(
        in_order(&model.variables, &model.start)?
            .into_iter()
            .cloned(),
    );
    let mut turns = FxHashMap::<usize, FxHashSet<BTreeMap<&String, Nested>>>::default();
    for (number, step) in (1..).zip(steps) {
        let blame = |cause: String| format!("move {number}: {cause}");
        let place = model
            .moves
            .get_index_of(&step.name)
            .ok_or_else(|| blame(format!("there is no move `{}`", escaped(&step.name))))?;
        let (rule, known) = (&program.moves[place], turns.entry(place).or_default());
        if known.is_empty() {
            let mut note = |values| {
                known.insert(rule.names().zip(values).collect());
            };
            let listed =
                Evaluator::new(model.data.values(), [], []).each_turn(&rule.loops, &mut note);
            listed.map_err(|fault| described(&rule.field, fault))?;
        }
        if !known.contains(&BTreeMap::from_iter(
            step.with.iter().map(|(name, value)| (name, value.clone())),
        )) {
            return Err(blame(format!(
                "its `with` is no turn of the `for` of {}",
                escaped(&rule.field)
            )));
        }
        let (next, cost) =
            make(model, program, &state, rule, step).map_err(|cause| blame(escaped(&cause)))?;
        visit(Made {
            model,
            rule,
            step,
            states: [&state, &next],
            cost,
        });
        state = next;
    }
    Ok(state)
}

/// The cost of `steps`, if they reach the goal.
pub(super) fn check(model: &Moves, steps: &[Step]) -> Result<i128, String> {
    let mut total = 0;
    let last = replay(model, steps, &mut |made| total += i128::from(made.cost))?;
    let goal = &model.program().map_err(|error| error.to_string())?.goal;
    holds(model, &last, goal)?
        .then_some(total)
        .ok_or_else(|| "the last state does not meet the goal".into())
}

impl Moves {
    /// The start, and the state after each move of `plan` up to any that is not allowed.
    pub(in crate::puzzles) fn states(&self, plan: &Plan) -> Vec<Vec<Nested>> {
        let mut states = Vec::from_iter(replay(self, &[], &mut |_| {}));
        let _ = replay(self, &plan.moves, &mut |made| {
            states.push(made.states[1].into())
        });
        states
    }

    /// Each turn of each move.
    pub(super) fn every_move(&self) -> Plan {
        let mut moves = Vec::new();
        for (name, rule) in self
            .moves
            .keys()
            .zip(self.program().iter().flat_map(|own| &own.moves))
        {
            let mut add = |values| {
                moves.push(Step {
                    name: name.clone(),
                    with: rule.names().cloned().zip(values).collect(),
                })
            };
            let _ = Evaluator::new(self.data.values(), [], []).each_turn(&rule.loops, &mut add);
        }
        Plan { moves }
    }

    /// One of [those](Self::every_move) in words and the state that it leads to, if it is allowed.
    pub(super) fn try_move(&self, state: &[Nested], step: &Step) -> Option<(String, Vec<Nested>)> {
        let program = self.program().ok()?;
        let rule = &program.moves[self.moves.get_index_of(&step.name)?];
        let (next, cost) = make(self, program, state, rule, step).ok()?;
        Some((
            Made {
                model: self,
                rule,
                step,
                states: [state, &next],
                cost,
            }
            .words(),
            next,
        ))
    }
}
