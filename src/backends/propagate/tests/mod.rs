//! The backend against brute force, under tunings that between them make every method run.

mod certificates;
mod exchange;
mod growth;
mod models;
mod propagation;
mod walking;

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::backend::Transcript;
use crate::backends::incremental::tests::{answers_as_brute_force_does, calls};
use crate::control::Options;
use crate::error::ErrorKind;
use crate::model::constraints::small::small_models;
use crate::model::constraints::{Branching, Cost, ValueOrder, VariableOrder, View};
use crate::model::{Count, Shard};
use crate::seeded::cases;
use models::{larger_models, solutions, wide_models};

/// Everything at once, in turns of a few nodes.
const EAGER: Tuning = Tuning {
    is_thrifty: false,
    first_turn: 200,
    restart_conflicts: 2,
    reduce_conflicts: 3,
    few_solutions: 3,
    least_parts: 5,
    ..Tuning::DEFAULT
};

/// No tables or pairs in place of propagators.
const UNTABULATED: Tuning = Tuning {
    tabulated_rows: 0,
    triple_rows: 0,
    unrolled_arcs: 0,
    pairwise_members: 0,
    ordered_tasks: 0,
    ..EAGER
};

/// Each way to store a domain.
const LAYOUTS: [Tuning; 5] = [
    EAGER,
    UNTABULATED,
    Tuning {
        small_values: 0,
        ..EAGER
    },
    Tuning {
        small_values: 3,
        ..UNTABULATED
    },
    Tuning {
        small_values: 0,
        paged_values: 0,
        ..EAGER
    },
];

/// A layout with each search alone, or with both; or the default.
fn tunings() -> impl Strategy<Value = Tuning> {
    (0..=LAYOUTS.len(), 0..3).prop_map(|(layout, searches)| match LAYOUTS.get(layout) {
        Some(&tuning) => Tuning {
            learns: searches != 0,
            backtracks: searches != 1,
            ..tuning
        },
        None => Tuning::DEFAULT,
    })
}

fn run(model: &Constraints, tuning: Tuning, query: Query) -> Transcript {
    Transcript::complete(
        &Propagate(tuning),
        &Model::Constraints(model.clone()),
        query,
    )
}

const METHODS: [Method; 4] = [
    Method::Advised,
    Method::Learning,
    Method::DepthFirst,
    Method::BranchAndBound,
];

/// What one search finds by itself, until it ends or steps aside.
fn attempt(model: &Constraints, tuning: Tuning, method: Method, options: &Options) -> Transcript {
    let (model, control) = (Model::Constraints(model.clone()), Control::new(options));
    let finder = Propagate(tuning).finders([method]).next().unwrap();
    let found = Transcript::of(&control, |found| {
        finder.solve(&model, Query::Best, &control, found)
    });
    if let Err(error) = &found.ending {
        let always_ends = matches!(
            method,
            Method::Advised | Method::Learning | Method::DepthFirst
        );
        assert!(
            error.kind() == ErrorKind::Unsupported && !always_ends,
            "{error}"
        );
    }
    found
}

fn find(
    model: &Constraints,
    tuning: Tuning,
    method: Method,
    options: &Options,
) -> Option<Transcript> {
    Some(attempt(model, tuning, method, options)).filter(|found| found.ending.is_ok())
}

/// Most of the models get a cost on all their variables.
fn with_cost(models: impl Strategy<Value = Constraints>) -> impl Strategy<Value = Constraints> {
    let weights = proptest::option::weighted(0.8, proptest::collection::vec(-9..10_i64, 12));
    (models, weights).prop_map(|(mut model, weights)| {
        if let Some(weights) = weights {
            let terms = weights.into_iter().zip(0..model.domains().len() as u32);
            let terms = terms.filter(|term| term.0 != 0).collect();
            model.cost = Some(Cost {
                terms,
                constant: -5,
            });
        }
        model
    })
}

fn agrees_with_brute_force(model: &Constraints, tuning: Tuning) -> Result<(), TestCaseError> {
    let all = solutions(model);
    let shown = |values: &Vec<i64>| values[..model.originals()].to_vec();
    let expected = BTreeSet::from_iter(all.iter().map(shown));
    let values = |answer: &Vec<u32>| Constraints::values(answer).collect_vec();

    let cost = |one: &Vec<i64>| model.cost_of(&Constraints::answer(one.clone()));
    let least = all.iter().filter_map(cost).min();
    for best in METHODS
        .iter()
        .chain(&[Method::Relaxed])
        .filter_map(|&method| find(model, tuning, method, &Options::default()))
    {
        prop_assert!(
            best.answers
                .iter()
                .all(|answer| all.contains(&values(answer)))
        );
        prop_assert_eq!(best.answers.is_empty(), all.is_empty());
        let costs = best
            .answers
            .iter()
            .filter_map(|own| model.cost_of(own))
            .collect_vec();
        prop_assert!(costs.is_sorted_by(|a, b| a > b));
        prop_assert_eq!(costs.last().copied(), least);
        prop_assert!(least.is_none() || best.bound <= least);
    }

    // A learner alone is slow to visit many solutions.
    let tuning = Tuning {
        backtracks: tuning.backtracks || expected.len() > 300,
        ..tuning
    };
    let listed = run(model, tuning, Query::All)
        .answers
        .iter()
        .map(values)
        .collect_vec();
    prop_assert!(listed.iter().all(|one| all.contains(one)));
    prop_assert_eq!(
        listed.iter().map(shown).sorted().collect_vec(),
        Vec::from_iter(expected.clone())
    );

    let count = Count::from(expected.len() as u64);
    prop_assert_eq!(&run(model, tuning, Query::Count).count, &count);
    let shards = [1, 2].map(|part| run(model, tuning, Query::CountShard(Shard { part, parts: 2 })));
    prop_assert!(shards[0].split.is_some() && shards[0].split == shards[1].split);
    prop_assert_eq!(Count(&shards[0].count.0 + &shards[1].count.0), count);
    Ok(())
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn small_models_agree_with_brute_force(model in small_models(None, 4), tuning in tunings()) {
        agrees_with_brute_force(&model, tuning)?;
    }

    #[test]
    fn models_near_the_ends_of_64_bits_agree_with_brute_force(model in wide_models(None, 3), tuning in tunings()) {
        agrees_with_brute_force(&model, tuning)?;
    }

    #[test]
    fn each_search_for_a_least_cost_finds_it_or_claims_nothing(
        model in with_cost(prop_oneof![small_models(None, 3), wide_models(None, 2), larger_models(None)]),
        layout in 0..LAYOUTS.len(),
    ) {
        let all = solutions(&model);
        let least = all.iter().map(|own| model.cost_of(&Constraints::answer(own.clone()))).min().flatten();
        for method in [Method::BranchAndBound, Method::Relaxed, Method::Cores, Method::Neighbourhoods] {
            let found = attempt(&model, LAYOUTS[layout], method, &Options::default());
            prop_assert!(found.answers.iter().all(|own| all.contains(&Constraints::values(own).collect_vec())));
            prop_assert!(least.is_none() || found.bound <= least, "{method:?}");
            if found.ending.is_ok() {
                prop_assert_eq!(found.answers.is_empty(), all.is_empty(), "{:?}", method);
                prop_assert_eq!(found.answers.last().and_then(|answer| model.cost_of(answer)), least);
            }
        }
    }

    #[test]
    fn comparisons_that_only_clauses_ask_for_agree_with_brute_force(
        comparisons in proptest::collection::vec((0..3_u32, -2..3_i64, -3..6_i64, any::<bool>()), 4),
        clauses in proptest::collection::vec(proptest::collection::vec((3..7_u32, any::<bool>()), 1..4), 1..4),
        tuning in tunings(),
    ) {
        use crate::model::constraints::{Constraint, Domain, Literal, Relation};
        let literal = |(variable, is_positive)| Literal { variable, is_positive };
        let compared = (3..).zip(comparisons).map(|(flag, (first, weight, constant, is_positive))| Constraint::Linear {
            terms: vec![(1, first), (2 * weight + 1, (first + 1) % 3)],
            relation: Relation::AtMost,
            constant,
            reified: Some(literal((flag, is_positive))),
        });
        let asked = clauses.into_iter().map(|own| Constraint::Clause { literals: own.into_iter().map(literal).collect(), reified: None });
        let model = Constraints {
            domains: [3, 3, 3, 1, 1, 1, 1].map(|high| Domain::range(0..=high).unwrap()).into(),
            originals: 3,
            constraints: compared.chain(asked).collect(),
            cost: Some(Cost { terms: vec![(1, 0), (-2, 1), (1, 2)], constant: 0 }),
            ..Constraints::default()
        };
        agrees_with_brute_force(&model, tuning)?;
    }

    #[test]
    fn a_guess_changes_no_answer_and_is_kept_if_it_can_be(
        mut model in larger_models(None),
        scales in [prop_oneof![Just(1), Just(-1)], prop_oneof![Just(1), Just(-1)]],
        tuning in tunings(),
    ) {
        let last = model.domains().len() as u32 - 1;
        let guess = |(variable, scale)| Branching {
            views: vec![View { variable, scale, offset: 0 }],
            variable_order: VariableOrder::Input,
            value_order: ValueOrder::Greatest,
        };
        (model.cost, model.branchings) = (None, [last, last - 1].into_iter().zip(scales).map(guess).collect());
        agrees_with_brute_force(&model, tuning)?;
        let (all, keeps) = (solutions(&model), |own: &Vec<i64>| own[last as usize] == i64::from(scales[0] > 0));
        let found = find(&model, tuning, Method::Guessing, &Options::default());
        let found = found.and_then(|own| Some(Constraints::values(own.answers.first()?).collect_vec()));
        prop_assert_eq!(found.is_some(), all.iter().any(keeps));
        prop_assert!(found.is_none_or(|own| keeps(&own) && all.contains(&own)));
    }

    #[test]
    fn any_sequence_of_incremental_calls_agrees_with_brute_force(
        model in prop_oneof![small_models(None, 2), wide_models(None, 2), larger_models(None)],
        tuning in tunings(),
        calls in calls(),
    ) {
        let (all, least) = (solutions(&model), model.domains().iter().map(|own| own.low()).collect_vec());
        let (model, backend, control) = (Model::Constraints(model), Propagate(tuning), Control::for_tests());
        let solver = &mut *backend.incremental(&model, &control)?;
        answers_as_brute_force_does(solver, &least, all.into_iter().collect(), &calls)?;
    }

    #[test]
    fn models_that_need_search_agree_with_brute_force(model in larger_models(None), tuning in tunings()) {
        agrees_with_brute_force(&model, tuning)?;
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_count_and_its_ticks_do_not_depend_on_the_threads(model in larger_models(None)) {
        let model = Model::Constraints(model);
        let [one, three] = [1, 3].map(|threads| {
            let control = Control::new(&Options::default().threads(threads));
            let found = Transcript::of(&control, |found| Propagate(EAGER).solve(&model, Query::Count, &control, found));
            (found.count, control.progress().ticks())
        });
        prop_assert_eq!(one, three);
    }
}
