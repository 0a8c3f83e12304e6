use itertools::iproduct;
use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::backend::Transcript;
use crate::backends::Sat;
use crate::control::Options;
use crate::model::holds;

fn formula(variables: usize, clauses: &[Vec<i32>], shown: Option<usize>) -> Cnf {
    Cnf {
        variables,
        originals: variables,
        clauses: clauses
            .iter()
            .map(|clause| clause.iter().copied())
            .collect(),
        shown,
        ..Cnf::default()
    }
}

fn count(cnf: Cnf) -> Count {
    Transcript::complete(&Components, &Model::Cnf(cnf), Query::Count).count
}

/// Clauses whose variables are at most `reach` apart, so that they fall into components.
fn clauses(
    variables: i32,
    reach: i32,
    length: std::ops::RangeInclusive<usize>,
    number: std::ops::Range<usize>,
) -> impl Strategy<Value = Vec<Vec<i32>>> {
    let literal = move |from: i32, (offset, is_true): (i32, bool)| {
        (1 + (from + offset) % variables) * if is_true { 1 } else { -1 }
    };
    let clause = (0..variables, vec((0..reach, any::<bool>()), length))
        .prop_map(move |(from, all)| all.into_iter().map(|own| literal(from, own)).collect());
    vec(clause, number)
}

fn assert_finds_a_solution_if(has_any: bool, variables: usize, clauses: &[Vec<i32>]) {
    let model = Model::Cnf(formula(variables, clauses, None));
    let answers = Transcript::complete(&Components, &model, Query::Best).answers;
    assert_eq!(answers.len(), usize::from(has_any));
    for ones in answers {
        let values = Vec::from_iter((0..variables as u32).map(|own| ones.contains(&own)));
        assert!((clauses.iter()).all(|clause| clause.iter().any(|&own| holds(own, &values))));
    }
}

/// The count by a table over the last `reach` variables, for clauses that do not wrap round.
fn count_by_window(variables: i32, reach: i32, clauses: &[Vec<i32>]) -> Count {
    let mut ways = vec![BigUint::ZERO; 1 << reach];
    ways[0] = 1u8.into();
    for last in 1..=variables {
        let ending = clauses
            .iter()
            .filter(|clause| clause.iter().map(|own| own.abs()).max() == Some(last));
        let ending = ending.collect_vec();
        let fits = |window: usize| {
            let is_true = |&own: &i32| (window >> (last - own.abs()) & 1 == 1) == (own > 0);
            ending.iter().all(|clause| clause.iter().any(is_true))
        };
        let sum = |window: usize| &ways[window / 2] + &ways[window / 2 + (1 << (reach - 1))];
        ways = (0..1 << reach)
            .map(|window| {
                if fits(window) {
                    sum(window)
                } else {
                    BigUint::ZERO
                }
            })
            .collect();
    }
    Count(ways.into_iter().sum())
}

proptest! {
    #![proptest_config(crate::seeded::cases(200))]

    #[test]
    fn small_formulas_agree_with_brute_force(clauses in clauses(11, 5, 1..=4, 0..30), shown in 0..=12usize) {
        let all = formula(12, &clauses, None).all_answers();
        let seen = |ones: &Vec<u32>| ones.iter().copied().filter(|&own| (own as usize) < shown).collect_vec();
        let different = all.iter().map(seen).unique().count() as u64;
        prop_assert_eq!(count(formula(12, &clauses, Some(shown))), different.into());
        prop_assert_eq!(count(Cnf { originals: shown, ..formula(12, &clauses, None) }), different.into());
        assert_finds_a_solution_if(!all.is_empty(), 12, &clauses);
    }

    /// These have conflicts beside components with no solution, where a learned clause can mislead.
    #[test]
    fn long_formulas_agree_with_a_table(mut clauses in clauses(60, 8, 3..=4, 100..260)) {
        clauses.retain(|clause| clause.iter().all(|a| clause.iter().all(|b| a.abs() - b.abs() < 8)));
        let truth = count_by_window(60, 8, &clauses);
        assert_finds_a_solution_if(!truth.is_zero(), 60, &clauses);
        prop_assert_eq!(count(formula(60, &clauses, None)), truth);
    }

    #[test]
    fn projected_counts_agree_with_enumeration(
        clauses in clauses(40, 14, 3..=3, 60..150),
        names in Just((1..=40).collect_vec()).prop_shuffle(),
    ) {
        let renamed = |clause: &Vec<i32>| clause.iter().map(|own| names[variable_of(*own)] * own.signum()).collect();
        let clauses = clauses.iter().map(renamed).collect_vec();
        let model = Model::Cnf(formula(40, &clauses, Some(9)));
        let truth = Transcript::complete(&Sat::batsat(), &model, Query::Count).count;
        prop_assert_eq!(count(formula(40, &clauses, Some(9))), truth);
    }
}

fn grid_colourings(side: i32) -> Cnf {
    let has = |cell: i32, colour: i32| 3 * cell + colour + 1;
    let mut clauses = Vec::new();
    for (cell, colour) in iproduct!(0..side * side, 0..3) {
        clauses.push((0..3).map(|colour| has(cell, colour)).collect());
        clauses.push(vec![-has(cell, colour), -has(cell, (colour + 1) % 3)]);
        let right = (cell % side + 1 < side).then_some(cell + 1);
        let near = right
            .into_iter()
            .chain((cell + side < side * side).then_some(cell + side));
        clauses.extend(near.map(|other| vec![-has(cell, colour), -has(other, colour)]));
    }
    formula((3 * side * side) as usize, &clauses, None)
}

#[test]
fn grids_have_their_published_colourings() {
    assert_eq!(count(grid_colourings(5)), 580_986.into());
    assert_eq!(count(grid_colourings(6)), 101_596_896.into());
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let clauses = (1..20_000).map(|own| vec![own, own + 1]).collect_vec();
    let thread = std::thread::Builder::new().stack_size(1 << 18);
    let counted = thread
        .spawn(move || count(formula(20_000, &clauses, None)))
        .unwrap();
    let start = (BigUint::from(1u8), BigUint::from(2u8));
    let (fibonacci, _) = (0..20_000).fold(start, |(a, b), _| (b.clone(), a + b));
    assert_eq!(counted.join().unwrap(), Count(fibonacci));
}

#[test]
fn a_stopped_count_never_claims_too_many() {
    let (model, whole) = (
        Model::Cnf(grid_colourings(6)),
        Control::new(&Options::default()),
    );
    let at_least = |ticks| {
        let control = whole.for_side_search(ticks, std::time::Duration::from_secs(600));
        Transcript::of(&control, |to| {
            Components.solve(&model, Query::Count, &control, to)
        })
        .count
    };
    let counts = (10..22).map(|power| at_least(1 << power)).collect_vec();
    assert!(
        counts.is_sorted() && counts.iter().unique().count() > 2,
        "{counts:?}"
    );
    assert_eq!(counts.last(), Some(&101_596_896.into()));
}
