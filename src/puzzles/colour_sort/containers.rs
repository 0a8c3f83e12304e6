//! ColourSortSolver's JSON: `{"Containers":[{"Size":3,"Position":0,"Slots":["Red"]}]}`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Capacity, ColourSort, Rule};
use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::puzzles::common::json::located;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "Containers")]
    containers: Vec<Container>,
    #[serde(default, rename = "$schema")]
    _schema: IgnoredAny,
    #[serde(default, rename = "comment")]
    _comment: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Container {
    size: Whole,
    position: Option<Whole>,
    /// Bottom first; `null` is a free slot.
    #[serde(default)]
    slots: Vec<Option<String>>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

/// A whole number, which may be written with a point.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Whole(usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match f64::from(number as u32) == number {
            true => Ok(Whole(number as usize)),
            false => Err(format!("expected a whole number from 0, not {number}")),
        }
    }
}

pub(super) fn fits(text: &str) -> bool {
    text.contains("\"Containers\"")
}

pub(super) fn read(source: &mut Source<'_>) -> Result<ColourSort> {
    let file: File = serde_json::from_str(source.text()).map_err(|e| located(&e, source))?;
    if file.containers.is_empty() {
        return Err(Error::input("there are no containers").in_field("Containers"));
    }
    let mut tubes = BTreeMap::new();
    for (index, container) in file.containers.into_iter().enumerate() {
        let refuse = |field: &str, cause: String| {
            Err(Error::input(cause).in_field(format!("Containers[{index}].{field}")))
        };
        if let Some(name) = container.unknown.keys().next() {
            let refusal = refuse(name, format!("unknown field `{name}`"));
            return refusal
                .map_err(|error: Error| error.suggesting(name, ["Size", "Position", "Slots"]));
        }
        let Container {
            size: Whole(size),
            slots,
            ..
        } = container;
        let items = slots.iter().flatten().count();
        if items > size {
            return refuse(
                "Slots",
                format!("{items} items are past the capacity of {size}"),
            );
        }
        if slots[..items].contains(&None) {
            return refuse("Slots", "there is a gap under an item".into());
        }
        let position = container.position.map_or(index, |own| own.0);
        let tube = slots.into_iter().flatten().collect();
        if tubes.insert(position, (tube, size)).is_some() {
            return refuse(
                "Position",
                format!("another container is at position {position}"),
            );
        }
    }
    let (tubes, sizes) = tubes.into_values().unzip();
    Ok(ColourSort {
        tubes,
        capacity: Some(Capacity::of(sizes)),
        rule: Rule::WholeRun,
        ..ColourSort::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn containers(list: &str) -> Result<ColourSort> {
        read(&mut Source::new(
            &format!("{{\"Containers\":[\n{list}]}}"),
            1,
        ))
    }

    #[test]
    fn containers_are_put_in_order_of_position_and_move_whole_runs() {
        let list = r#"{"Size":3,"Position":1,"Slots":["A","B",null]},{"Size":3.0,"Position":0}"#;
        let expected = ColourSort::lettered("- AB", 3, Rule::WholeRun);
        assert_eq!(containers(list).unwrap(), expected);
    }

    #[test]
    fn faults_are_named_with_their_place() {
        for (list, cause) in [
            (r#"{"Size":1,"Slots":["A","A"]}"#, "capacity"),
            (r#"{"Size":2,"Slots":[null,"A"]}"#, "gap"),
            (r#"{"Size":2},{"Size":2,"Position":0}"#, "position 0"),
            (r#"{"Size":2,"Slot":[]}"#, "did you mean `Slots`"),
            (r#"{"Size":-2}"#, "line 2, column 11: expected a whole"),
        ] {
            let said = containers(list).unwrap_err().to_string();
            assert!(said.contains(cause), "{said}");
        }
    }
}
