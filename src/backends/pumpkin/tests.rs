//! `pumpkin` against brute force, and at its limits.

use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::backend::Transcript;
use crate::control::Options;
use crate::error::{ErrorKind, Stop};
use crate::model::constraints::small::{KINDS, small_models};
use crate::model::constraints::{Constraint, Domain, Relation, View};

fn assert_solved(model: &Constraints) {
    let wrapped = Model::Constraints(model.clone());
    let run = |query| Transcript::complete(&Pumpkin, &wrapped, query);
    let values = |answer: &Vec<u32>| Constraints::values(answer).collect_vec();
    let (wanted, best) = (model.all_solutions(), run(Query::Best));
    assert_eq!(best.answers.is_empty(), wanted.is_empty());
    assert!(
        best.answers
            .iter()
            .all(|one| wrapped.is_well_formed(one) && model.holds(&values(one)))
    );
    let costs = best
        .answers
        .iter()
        .filter_map(|a| model.cost_of(a))
        .collect_vec();
    assert!(costs.is_sorted_by(|a, b| a > b));
    assert_eq!(costs.last().copied(), model.least_cost());
    assert!(wanted.is_empty() || best.bound <= costs.last().copied());
    if wanted.len() > 400 {
        return;
    }
    let listed = run(Query::All).answers.iter().map(values).collect_vec();
    assert!(listed.iter().all(|one| model.holds(one)));
    let shown = listed.iter().map(|one| one[..model.originals()].to_vec());
    assert_eq!(shown.sorted().collect_vec(), Vec::from_iter(wanted));
    assert_eq!(run(Query::Count).count, (listed.len() as u64).into());
}

#[test]
fn each_kind_of_constraint_agrees_with_brute_force() {
    for kind in 0..KINDS {
        proptest!(crate::seeded::cases(25), |(model in small_models(Some(kind), 3))| {
            assert_solved(&model);
        });
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(250))]

    #[test]
    fn mixed_constraints_agree_with_brute_force(model in small_models(None, 4)) {
        assert_solved(&model);
    }
}

fn ending(highs: &[i64], constraints: Vec<Constraint>, options: Options) -> ErrorKind {
    let model = Model::Constraints(Constraints {
        domains: highs
            .iter()
            .flat_map(|&high| Domain::range(0..=high))
            .collect(),
        originals: highs.len(),
        constraints,
        ..Constraints::default()
    });
    let control = Control::new(&options);
    let found = Transcript::of(&control, |f| {
        Pumpkin.solve(&model, Query::Best, &control, f)
    });
    assert!(found.answers.is_empty());
    found.ending.unwrap_err().kind()
}

fn at_most(terms: &[(i64, u32)], constant: i64) -> Constraint {
    Constraint::Linear {
        terms: terms.to_vec(),
        relation: Relation::AtMost,
        constant,
        reified: None,
    }
}

fn plain(variable: u32) -> View {
    View {
        variable,
        scale: 1,
        offset: 0,
    }
}

#[test]
fn a_value_sum_or_product_past_32_bits_is_declined() {
    let product = Constraint::Product {
        factors: [plain(0), plain(1)],
        result: plain(2),
    };
    for (highs, constraints) in [
        (&[1 << 31][..], vec![]),
        (
            &[1 << 29; 5],
            vec![at_most(&[(1, 0), (1, 1), (1, 2), (1, 3), (1, 4)], 7)],
        ),
        (&[9, 9], vec![at_most(&[(1 << 30, 0), (3, 1)], 7)]),
        (&[1 << 16, 1 << 16, 9], vec![product]),
    ] {
        assert_eq!(
            ending(highs, constraints, Options::default()),
            ErrorKind::Unsupported
        );
    }
}

#[test]
fn a_propagation_of_a_step_for_each_value_is_given_up() {
    let cycle = vec![
        at_most(&[(1, 0), (-1, 1)], -1),
        at_most(&[(-1, 0), (1, 1)], -1),
    ];
    let kind = ending(&[1 << 28; 2], cycle, Options::default());
    assert_eq!(kind, ErrorKind::Stopped(Stop::GaveUp));
}

#[test]
fn a_hopeless_search_stops_at_the_time_limit() {
    let pairs = (0..20).array_combinations();
    let pigeons = pairs.map(|[a, b]| Constraint::Linear {
        terms: vec![(1, a), (-1, b)],
        relation: Relation::NotEqual,
        constant: 0,
        reified: None,
    });
    let options = Options::default().time_limit(Duration::from_millis(50));
    let kind = ending(&[18; 20], pigeons.collect(), options);
    assert_eq!(kind, ErrorKind::Stopped(Stop::TimeLimit));
}
