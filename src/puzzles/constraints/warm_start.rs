//! The values that a model's `warm_start` gives its variables.

use serde_json::Value;

use super::Constraints;
use crate::error::{Error, Result};
use crate::puzzles::language::names::Names;

/// Each after the key of its variable. The model may have changed since, so a value for which it has no
/// place is passed over, unless none has one.
pub(super) fn values(
    puzzle: &Constraints,
    names: &Names,
    shapes: &[Vec<usize>],
) -> Result<Vec<(usize, i64)>> {
    let Some(start) = &puzzle.warm_start else {
        return Ok(Vec::new());
    };
    let given = &start.pointer("/solutions/0").unwrap_or(start)["values"];
    let (mut found, mut first) = (Vec::new(), 0);
    for (name, shape) in puzzle.variables.keys().zip(shapes) {
        collect(&given[name], shape, first, names, &mut found);
        first += shape.iter().product::<usize>();
    }
    if found.is_empty() && first > 0 {
        let cause = "expected a result or a solution whose `values` has some of these variables";
        return Err(Error::input(cause).in_field("warm_start"));
    }
    Ok(found)
}

fn collect(
    value: &Value,
    shape: &[usize],
    first: usize,
    names: &Names,
    found: &mut Vec<(usize, i64)>,
) {
    match (value, shape) {
        (Value::Array(entries), [side, rest @ ..]) => {
            for (at, entry) in (0..*side).zip(entries) {
                collect(
                    entry,
                    rest,
                    first + at * rest.iter().product::<usize>(),
                    names,
                    found,
                );
            }
        }
        (Value::String(name), []) => found.extend(names.number(name).map(|own| (first, own))),
        (_, []) => found.extend(value.as_i64().map(|own| (first, own))),
        _ => {}
    }
}
