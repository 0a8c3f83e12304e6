//! Every encoding of every constraint against brute force.

use proptest::prelude::*;

use super::*;
use crate::error::ErrorKind;
use crate::model::constraints::small::{KINDS, RESOURCE, small_models};
use crate::model::constraints::{Cost, Domain, Relation, View};

fn choices() -> impl Strategy<Value = Choices> {
    let most_ordered = prop::sample::select(vec![2, 3, 4, 1000]);
    (most_ordered, any::<[bool; 2]>()).prop_map(|(most_ordered, [has_tables, has_diagrams])| {
        Choices {
            most_ordered,
            most_tabulated: if has_tables { 1000 } else { 0 },
            diagram_edges: if has_diagrams { 1 << 30 } else { 0 },
        }
    })
}

fn purposes() -> impl Strategy<Value = Purpose> {
    prop::sample::select(vec![Purpose::Solving, Purpose::Export])
}

/// The clauses have one assignment for each of the model's, of the same cost.
fn assert_kept(model: &Constraints, choices: Choices, purpose: Purpose) {
    let reduced = translate(model, choices, purpose, &Control::for_tests()).unwrap();
    let Model::Cnf(cnf) = &reduced.model else {
        unreachable!()
    };
    assert!(purpose == Purpose::Solving || !cnf.has_lazy_clauses());
    assert!(cnf.clauses().all(|clause| clause.iter().all_unique()));
    let answers = cnf.all_answers();
    let mut found = Vec::new();
    for answer in &answers {
        let lifted = (reduced.lift)(answer);
        assert_eq!(reduced.model.cost(answer), model.cost_of(&lifted));
        found.push(Constraints::values(&lifted).collect_vec());
    }
    found.sort();
    assert_eq!(found, model.all_assignments());
    let shown =
        |answer: &Vec<u32>| answer[..answer.partition_point(|&v| v < cnf.shown() as u32)].to_vec();
    let projected = answers.iter().map(shown).unique().count();
    assert_eq!(projected, model.all_solutions().len());
}

#[test]
fn each_kind_of_constraint_keeps_its_solutions_one_for_one() {
    for kind in (0..KINDS).chain([RESOURCE]) {
        let cases = (small_models(Some(kind), 1), choices(), purposes());
        proptest!(crate::seeded::cases(40), |((model, choices, purpose) in cases)| {
            assert_kept(&model, choices, purpose);
        });
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(100))]

    #[test]
    fn constraints_that_share_literals_keep_their_solutions(
        model in small_models(None, 4), choices in choices(), purpose in purposes(),
    ) {
        assert_kept(&model, choices, purpose);
    }

    #[test]
    fn values_at_the_ends_of_64_bits_are_not_miscomputed(
        ends in prop::collection::vec(prop::sample::select(vec![i64::MIN, -2, 1 << 40, i64::MAX - 2]), 3),
        kind in 0..6, choices in choices(),
    ) {
        let [a, b, result] = [0, 1, 2].map(plain);
        let (dividend, divisor) = (a, b);
        let constraint = match kind {
            0 => Constraint::Quotient { dividend, divisor, result },
            1 => Constraint::Remainder { dividend, divisor, result },
            2 => Constraint::Absolute { value: a, result },
            3 => Constraint::Maximum { values: vec![a, b], result },
            4 => Constraint::AllDifferent(vec![a, b, result]),
            _ => Constraint::Linear {
                terms: vec![(1, 0), (1, 1), (1, 2)],
                relation: Relation::AtMost,
                constant: i64::MIN,
                reified: None,
            },
        };
        let mut model = model_of(ends.iter().map(|&low| (low, low + 2)), constraint);
        model.cost = Some(Cost { terms: vec![(1, 0), (1, 1)], constant: 0 });
        let control = Control::for_tests();
        match translate(&model, choices, Purpose::Export, &control) {
            Ok(_) => assert_kept(&model, choices, Purpose::Export),
            Err(error) => prop_assert!(kind < 2 && error.kind() == ErrorKind::Unsupported),
        }
    }
}

fn plain(variable: u32) -> View {
    View {
        variable,
        scale: 1,
        offset: 0,
    }
}

fn model_of(ranges: impl IntoIterator<Item = (i64, i64)>, constraint: Constraint) -> Constraints {
    let domains = (ranges.into_iter()).flat_map(|(low, high)| Domain::range(low..=high));
    let domains = domains.collect_vec();
    Constraints {
        originals: domains.len(),
        domains,
        constraints: vec![constraint],
        ..Constraints::default()
    }
}

#[test]
fn a_model_of_billions_of_clauses_is_declined_before_any_is_written() {
    let permutation = Constraint::AllDifferent((0..50_000).map(plain).collect());
    let model = Model::Constraints(model_of(vec![(1, 50_000); 50_000], permutation));
    let control = Control::for_tests();
    let refusal = apply(&model, Purpose::Solving, &control).err().unwrap();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
    let ticks = control.progress().ticks();
    assert!(ticks < 100_000);
}
