//! FlatZinc as JSON, which is read by writing it as text.

use std::sync::OnceLock;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::FlatZinc;
use super::parser::is_identifier;
use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::puzzles::common::json::located;
use crate::show::words::grouped;

/// Text must list the values of a set with gaps.
const MOST_LISTED: u64 = 1 << 22;

#[derive(Deserialize)]
struct Model {
    variables: IndexMap<String, Variable>,
    #[serde(default)]
    arrays: IndexMap<String, Array>,
    constraints: Vec<Call>,
    #[serde(default)]
    output: Vec<String>,
    solve: Goal,
}

#[derive(Deserialize)]
struct Variable {
    #[serde(rename = "type")]
    kind: String,
    domain: Option<Value>,
    rhs: Option<Value>,
}

#[derive(Deserialize)]
struct Array {
    a: Vec<Value>,
}

#[derive(Deserialize)]
struct Call {
    id: String,
    args: Vec<Value>,
}

#[derive(Deserialize)]
struct Goal {
    method: String,
    objective: Option<Value>,
    #[serde(default)]
    ann: Vec<Value>,
}

pub(super) fn fits(text: &str) -> bool {
    let fields = serde_json::from_str::<IndexMap<String, IgnoredAny>>(text);
    fields.is_ok_and(|own| own.contains_key("solve") && own.contains_key("variables"))
}

fn name(text: &str) -> Result<&str> {
    let unfit = || Error::input(format!("`{text:.40}` is no name"));
    Some(text)
        .filter(|own| is_identifier(own))
        .ok_or_else(unfit)
}

fn set(ranges: &Value) -> Result<String> {
    let unfit = |_| Error::input("expected a list of ranges, each of two integers");
    let ranges = Vec::<[i64; 2]>::deserialize(ranges).map_err(unfit)?;
    if let [[low, high]] = ranges[..] {
        return Ok(format!("{low}..{high}"));
    }
    if ranges
        .iter()
        .map(|own| u128::from(own[1].abs_diff(own[0])) + 1)
        .sum::<u128>()
        > MOST_LISTED.into()
    {
        return Err(Error::input(format!(
            "the limit is {} values for a set with gaps",
            grouped(MOST_LISTED)
        )));
    }
    Ok(format!(
        "{{{}}}",
        ranges.iter().flat_map(|own| own[0]..=own[1]).format(",")
    ))
}

fn list(values: &[Value]) -> Result<String> {
    values
        .iter()
        .map(expression)
        .process_results(|mut own| own.join(","))
}

fn expression(value: &Value) -> Result<String> {
    Ok(
        match (value, value["id"].as_str(), value["args"].as_array()) {
            (Value::Bool(_) | Value::Number(_), ..) => value.to_string(),
            (Value::String(text), ..) => name(text)?.into(),
            (Value::Array(values), ..) => format!("[{}]", list(values)?),
            (_, Some(id), Some(arguments)) => format!("{}({})", name(id)?, list(arguments)?),
            (_, Some(id), None) if value["args"].is_null() => name(id)?.into(),
            _ if value["string"].is_string() => value["string"].to_string(),
            _ if value.get("set").is_some() => set(&value["set"])?,
            _ => return Err(Error::input("expected a number, a name, a list or a set")),
        },
    )
}

impl Model {
    fn is_bool(&self, value: &Value) -> bool {
        let variable = value.as_str().and_then(|own| self.variables.get(own));
        value.is_boolean() || variable.is_some_and(|own| own.kind == "bool")
    }

    /// Each item as a line of text, after the field that it comes from.
    fn items(&self) -> impl Iterator<Item = (String, Result<String>)> {
        let outputs: rustc_hash::FxHashSet<_> = self.output.iter().collect();
        let declare = |own: &String, kind: String, annotation: String, value: Option<String>| {
            let annotation = if outputs.contains(own) {
                format!(" :: {annotation}")
            } else {
                String::new()
            };
            let value = value.map_or(String::new(), |own| format!(" = {own}"));
            Ok(format!("{kind}: {}{annotation}{value};", name(own)?))
        };
        let variable = |own, Variable { kind, domain, rhs }: &Variable| {
            let kind = match (&**kind, domain) {
                ("int", Some(domain)) => set(domain)?,
                ("bool", Some(_)) => return Err(Error::input("a Boolean has no `domain`")),
                ("set of int", _) => kind.clone(),
                _ => name(kind)?.into(),
            };
            declare(
                own,
                format!("var {kind}"),
                "output_var".into(),
                rhs.as_ref().map(expression).transpose()?,
            )
        };
        let array = |own, Array { a }: &Array| {
            let kind = if a.iter().any(|one| self.is_bool(one)) {
                "bool"
            } else {
                "int"
            };
            declare(
                own,
                format!("array [1..{}] of var {kind}", a.len()),
                format!("output_array([1..{}])", a.len()),
                Some(format!("[{}]", list(a)?)),
            )
        };
        let call =
            |Call { id, args }: &Call| Ok(format!("constraint {}({});", name(id)?, list(args)?));
        let goal = |Goal {
                        method,
                        objective,
                        ann,
                    }: &Goal| {
            Ok(format!(
                "solve :: seq_search([{}]) {} {};",
                list(ann)?,
                name(method)?,
                list(objective.as_slice())?
            ))
        };
        let mut items = Vec::new();
        items.extend(
            self.variables
                .iter()
                .map(|(own, one)| (format!("variables.{own}"), variable(own, one))),
        );
        items.extend(
            self.arrays
                .iter()
                .map(|(own, one)| (format!("arrays.{own}"), array(own, one))),
        );
        items.extend(
            self.constraints
                .iter()
                .enumerate()
                .map(|(at, one)| (format!("constraints[{at}]"), call(one))),
        );
        let is_undeclared =
            |own: &&String| !self.variables.contains_key(*own) && !self.arrays.contains_key(*own);
        items.extend(self.output.iter().find(is_undeclared).map(|own| {
            (
                "output".into(),
                Err(Error::input(format!("`{own:.40}` is not declared"))),
            )
        }));
        items
            .into_iter()
            .chain([("solve".into(), goal(&self.solve))])
    }
}

pub(super) fn read(source: &mut Source<'_>) -> Result<FlatZinc> {
    let model: Model =
        serde_json::from_str(source.text()).map_err(|cause| located(&cause, source))?;
    let (mut fields, mut text) = (Vec::new(), String::new());
    for (field, line) in model.items() {
        text += &line.map_err(|error| error.in_field(&field))?;
        text.push('\n');
        fields.push(field);
    }
    let program = super::resolve::program(&text).map_err(|fault| {
        let before = &text[..fault.at.as_ptr().addr() - text.as_ptr().addr()];
        Error::input(fault.cause)
            .in_field(&fields[before.matches('\n').count().min(fields.len() - 1)])
    })?;
    Ok(FlatZinc {
        source: text,
        program: OnceLock::from(Ok(program)),
        is_file: false,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn no_part_of_a_model_causes_a_panic(parts in proptest::collection::vec(prop_oneof![
            r#""[x;%é ]{0,2}""#, r"-?[19]{1,20}(\.5)?", r"\[(\[-?[19]{1,18},9\],){0,2}\[1,2\]\]",
            r#"\{"(set|string|id|args)":("x"|\[\])\}"#, "null|true",
        ], 3)) {
            let [a, b, c] = &parts[..] else { unreachable!() };
            for (domain, argument, advice) in [(&**a, "1", "1"), ("null", b, "1"), ("null", "1", c)] {
                let text = format!(r#"{{"variables": {{"x": {{"type": "int", "domain": {domain}}}}}, "constraints": [{{"id": "int_le", "args": ["x", {argument}]}}],
                    "solve": {{"method": "satisfy", "ann": [{advice}]}}}}"#);
                match read(&mut Source::new(&text, 1)) {
                    Ok(model) => prop_assert_eq!(model.program()?.calls.len(), 1),
                    Err(error) => prop_assert!(error.place().field.is_some(), "{error}"),
                }
            }
        }
    }
}
