//! The record of each search passes the checker, and shows no more than is true.

use proptest::prelude::*;

use super::models::{larger_models, solutions, wide_models};
use super::{LAYOUTS, METHODS, find, with_cost};
use crate::backend::{Log, Record};
use crate::backends::propagate::Tuning;
use crate::backends::propagate::find::Method;
use crate::certify::{Checked, Reader, inferences};
use crate::control::{Control, Options};
use crate::model::Constraints;
use crate::model::constraints::Constraint;
use crate::model::constraints::small::{RESOURCE, small_models};
use crate::seeded::cases;

fn entries(log: &Log) -> Vec<String> {
    let chunk = |chunk| {
        let text = |entry: &[u8]| String::from_utf8(entry.into()).unwrap();
        Vec::from_iter(
            log.entries(chunk, &mut Vec::new())
                .unwrap()
                .iter()
                .map(|own| text(own.text)),
        )
    };
    (0..log.spool.chunks()).flat_map(chunk).collect()
}

fn check(model: &Constraints, best: Option<i128>, text: &str) -> (Checked, usize) {
    let control = Control::for_tests();
    let mut reader = Reader::new(Box::new(text.as_bytes()), &control).unwrap();
    (
        inferences::check(model, best, &mut reader, &control),
        reader.step,
    )
}

/// Returns whether there was a record.
fn is_certified(
    model: &Constraints,
    tuning: Tuning,
    method: Method,
) -> Result<bool, TestCaseError> {
    let options = Options::default().proof(Some("a.proof".as_ref()));
    let Some(found) = find(model, tuning, method, &options) else {
        return Ok(true);
    };
    let best = found.answers.last().map(|answer| model.cost_of(answer));
    let Some(Record::Inferences { logs, tree }) = found.record.as_deref() else {
        return Ok(best == Some(None));
    };
    let lines = logs.iter().flat_map(|log| entries(log));
    let text: String = lines.chain(entries(tree).into_iter().rev()).collect();
    let (checked, line) = check(model, best.flatten(), &text);
    let shown = text.lines().take(line).collect::<Vec<_>>();
    prop_assert!(checked.is_ok(), "{checked:?} after\n{}", shown.join("\n"));
    if let Some(cost) = best.flatten() {
        prop_assert!(
            check(model, Some(cost + 1), &text).0.is_err() && check(model, None, &text).0.is_err()
        );
    }
    for dropped in 0..model.constraints.len() {
        let mut eased = model.clone();
        eased.constraints[dropped] = Constraint::AllDifferent(Vec::new());
        if check(&eased, best.flatten(), &text).0.is_ok() && eased.domains.len() < 8 {
            let is_better = |values: &Vec<i64>| {
                best.is_none_or(|best| eased.cost_of(&Constraints::answer(values.clone())) < best)
            };
            prop_assert!(!solutions(&eased).iter().any(is_better));
        }
    }
    Ok(true)
}

fn searches() -> impl Strategy<Value = (Tuning, Method)> {
    let tuning = |layout: usize| LAYOUTS.get(layout).copied().unwrap_or(Tuning::DEFAULT);
    (
        (0..=LAYOUTS.len()).prop_map(tuning),
        prop::sample::select(&METHODS[..]),
    )
}

#[test]
fn each_kind_of_constraint_is_certified() {
    for kind in (0..=RESOURCE).map(Some).chain([None; 6]) {
        let models = with_cost(prop_oneof![small_models(kind, 3), larger_models(kind)]);
        proptest!(cases(50), |(model in models, (tuning, method) in searches())| {
            prop_assert!(is_certified(&model, tuning, method)?);
        });
    }
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn a_record_near_the_ends_of_64_bits_is_right_if_there_is_one(model in wide_models(None, 3), (tuning, method) in searches()) {
        is_certified(&model, tuning, method)?;
    }
}
