//! The encoder, which unrolls each constraint.

use itertools::Itertools;

use super::program::Program;
use super::{Assignment, Constraints};
use crate::control::Control;
use crate::encode::{Encoding, Integers};
use crate::error::Result;
use crate::puzzles::language::names::Datum;
use crate::puzzles::language::unroll::Unroller;

const REASON: &str = "no values of the variables satisfy every constraint";

pub(super) fn encode<'a>(
    puzzle: &'a Constraints,
    program: &'a Program,
    has_objective: bool,
    control: &'a Control,
) -> Result<Encoding<'a, Assignment>> {
    let model = Integers::new(control);
    model.explain(REASON);
    let mut unroller = Unroller::new(&model, &program.data, control);
    let shapes = unroller.declare(&program.variables, &program.shown)?;
    let conditions = program
        .constraints
        .iter()
        .map(|own| &own.1)
        .chain(program.wishes.iter().map(|own| &own.1));
    unroller.refuse_if_huge(conditions.chain(program.objective.iter().map(|own| &own.0)))?;
    for (rule, constraint) in &program.constraints {
        model.begin_rule(Some(*rule));
        unroller.require(constraint, &[])?;
    }
    model.begin_rule(None);
    let paid = |(_, wish, penalty): &(_, _, u32)| {
        unroller.failures(wish).map(|own| own * i64::from(*penalty))
    };
    let penalties = model.sum(
        program
            .wishes
            .iter()
            .map(paid)
            .collect::<Result<Vec<_>>>()?,
    );
    let is_partial = match &program.objective {
        Some((aim, is_maximised)) if has_objective => {
            (unroller.aim(aim, *is_maximised, penalties)).map_err(|error| aim.blame(error))?
        }
        None if !program.wishes.is_empty() => model.minimise(penalties).map(|()| false)?,
        _ => false,
    };
    let tried = super::warm_start::values(puzzle, &program.names, &shapes)?.into_iter();
    model.start_from(
        tried
            .map(|(key, value)| Ok((model.get(&key)?, value)))
            .collect::<Result<Vec<_>>>()?,
    )?;
    drop(unroller);
    if is_partial {
        model.explain(format!("{REASON} and give the objective a value"));
    }
    let named = puzzle.variables.keys().zip(shapes.clone());
    let shown = named.zip(&program.shown).filter(|own| *own.1);
    let labels = shown.flat_map(|((name, shape), _)| labels(name, shape));
    let encoding = model.decode(move |values| {
        let mut values = values
            .into_iter()
            .map(|(_, value)| program.names.datum(value));
        let arrays = shapes.iter().map(|shape| shaped(shape, &mut values));
        let values = puzzle.variables.keys().cloned().zip(arrays).collect();
        let assignment = Assignment {
            values,
            broken: None,
        };
        Assignment {
            broken: program.broken(puzzle, &assignment),
            ..assignment
        }
    });
    let encoding = encoding?.labelled(labels);
    Ok(match is_partial {
        true => encoding.for_best_only(move || encode(puzzle, program, false, control)),
        false => encoding,
    })
}

/// Each variable of an array as an expression would name it, such as `x[0][2]`.
pub(super) fn labels(name: &str, shape: Vec<usize>) -> impl Iterator<Item = String> {
    let indices = shape
        .into_iter()
        .map(|side| 0..side)
        .multi_cartesian_product();
    indices.map(move |own| {
        own.iter()
            .fold(name.into(), |label, index| format!("{label}[{index}]"))
    })
}

fn shaped(shape: &[usize], values: &mut impl Iterator<Item = Datum>) -> Datum {
    match shape {
        [] => values.next().unwrap_or(Datum::Number(0)),
        [side, rest @ ..] => Datum::List((0..*side).map(|_| shaped(rest, values)).collect()),
    }
}
