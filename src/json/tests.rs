use std::collections::BTreeMap;

use proptest::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use serde::de;

use super::Fault;
use crate::error::Error;

#[derive(Debug, PartialEq, Deserialize)]
enum Way {
    North,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Fields {
    size: u8,
    cells: Vec<[i32; 2]>,
    way: Option<Way>,
    name: String,
}

fn read(text: &str) -> Result<Fields, Fault> {
    super::read(serde_json::from_str(text).unwrap())
}

#[test]
fn a_whole_number_may_have_a_point_or_an_exponent() {
    let fields = read(r#"{"size": 4.0, "cells": [[-1.0, 1e2]], "way": "North"}"#).unwrap();
    assert_eq!(
        (fields.size, fields.cells, fields.way),
        (4, vec![[-1, 100]], Some(Way::North))
    );
}

#[test]
fn keys_may_be_numbers_and_variants_may_have_content() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Step {
        Wait,
        Go(u8, u8),
        Say { word: String },
    }
    let text = r#" { "1" : "Wait", "2": {"Go": [3, 4]}, "5": { "Say": {"word": "\u00e9\""} } }"#;
    let steps: BTreeMap<u8, Step> = super::read(serde_json::from_str(text).unwrap()).unwrap();
    assert_eq!(steps, serde_json::from_str(text).unwrap());
}

fn values() -> impl Strategy<Value = Value> {
    let leaves = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (0..99).prop_map(|half| Value::from(f64::from(half) + 0.5)),
        any::<String>().prop_map(Value::from),
    ];
    leaves.prop_recursive(3, 20, 4, |inner| {
        let members = prop::collection::vec((any::<String>(), inner.clone()), 0..4);
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(Value::from),
            members.prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded::cases(300))]

    #[test]
    fn any_value_reads_back_however_it_is_spaced(value in values()) {
        for text in [format!("{value}"), format!("{value:#}")] {
            prop_assert_eq!(&super::read::<Value>(serde_json::from_str(&text)?)?, &value);
        }
    }
}

#[test]
fn faults_are_in_the_terms_of_json() {
    for (text, said, is_out_of_range) in [
        (
            r#"{"size":4.5}"#,
            "size: expected a whole number from 0 to 255, not 4.5",
            true,
        ),
        (
            r#"{"size":-1}"#,
            "size: expected a whole number from 0 to 255, not -1",
            true,
        ),
        (
            r#"{"size":"4"}"#,
            "size: expected a whole number, not the text \"4\"",
            false,
        ),
        (
            r#"{"cells":{}}"#,
            "cells: expected a list, not an object",
            false,
        ),
        (
            r#"{"cells":[[1,2,3]]}"#,
            "cells[0]: expected a list of 2 values, not of 3",
            false,
        ),
        (
            r#"{"way":"Norht"}"#,
            "way: unknown value `Norht` (did you mean `North`?)",
            false,
        ),
        (r#"{"way":1}"#, "way: expected one of `North`, not 1", false),
        (
            r#"{"name":null}"#,
            "name: expected a string, not null",
            false,
        ),
        (
            r#"{"nmae":1}"#,
            "nmae: unknown field `nmae` (did you mean `name`?)",
            false,
        ),
        ("[1]", "expected an object, not a list", false),
    ] {
        let fault = read(text).unwrap_err();
        assert_eq!(
            (&*fault.to_string(), fault.is_out_of_range),
            (said, is_out_of_range)
        );
    }
}

#[test]
fn a_type_may_ignore_a_value_of_its_own_but_no_unknown_field() {
    #[derive(serde::Deserialize)]
    struct Own {
        _note: de::IgnoredAny,
        list: Vec<de::IgnoredAny>,
    }
    let own = |text| super::read::<Own>(serde_json::from_str(text).unwrap());
    assert_eq!(
        own(r#"{"_note": {"a": 1}, "list": [1, [2]]}"#)
            .unwrap()
            .list
            .len(),
        2
    );
    assert!(own(r#"{"_note": 1, "list": [1], "other": 1}"#).is_err());
}

fn paths_at_fault(text: &str) -> Vec<String> {
    let validate = |own: &Fields| match own.size {
        0 => Err(Error::input("no size").in_field("size")),
        _ => Ok(()),
    };
    let error = Error::gathering(|| Ok(super::read_file(text, &[], validate)?)).unwrap_err();
    let all = [&error].into_iter().chain(error.others());
    all.map(|own| own.place().field.clone().unwrap()).collect()
}

#[test]
fn every_fault_of_a_file_is_found_and_none_that_follows_from_another() {
    let text =
        r#"{"a": 1, "size": "4", "cells": [[1, "x"], [1, 2], 3, [4]], "way": "up", "b": []}"#;
    assert_eq!(
        paths_at_fault(text),
        [
            "a",
            "size",
            "cells[0][1]",
            "cells[2]",
            "cells[3]",
            "way",
            "b"
        ]
    );
}

#[test]
fn a_value_is_validated_only_if_it_lacks_nothing_but_stray_fields() {
    assert_eq!(paths_at_fault(r#"{"szie": 1}"#), ["szie"]);
    assert_eq!(
        paths_at_fault(r#"{"p": 1, "size": 0, "q": 2}"#),
        ["p", "q", "size"]
    );
    assert_eq!(
        paths_at_fault(r#"{"a": 1, "size": 0, "name": 2}"#),
        ["a", "name"]
    );
}
