use std::time::Duration;

use itertools::Itertools;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use super::blocks::Block;
use super::matrix::Matrix;
use super::*;
use crate::backend::Transcript;
use crate::control::{Options, Random};
use crate::error::ErrorKind;
use crate::seeded::cases;

fn system(variables: usize, equations: Vec<(Vec<u32>, bool)>) -> Gf2 {
    let (lists, odd): (Vec<_>, _) = equations.into_iter().unzip();
    Gf2 {
        variables,
        equations: lists.into_iter().collect(),
        odd,
        objective: Objective::Fewest,
    }
}

fn small_systems() -> impl Strategy<Value = Gf2> {
    (1..=12u32, 2..=7usize).prop_flat_map(|(variables, longest)| {
        let members = btree_set(0..variables, 0..longest).prop_map(Vec::from_iter);
        vec((members, any::<bool>()), 0..=variables as usize)
            .prop_map(move |equations| system(variables as usize, equations))
    })
}

/// Equations of about `length` variables each, which a random assignment of `ones` satisfies.
fn planted(seed: u64, [variables, equations, length, ones]: [u32; 4]) -> Gf2 {
    let mut random = Random::seed_from_u64(seed);
    let mut some = |count| {
        let drawn = (0..count).map(|_| random.random_range(0..variables));
        drawn.unique().collect_vec()
    };
    let ones = some(ones);
    let equation = |members: Vec<u32>| {
        let sum = members.iter().filter(|at| ones.contains(at)).count();
        (members, sum % 2 == 1)
    };
    let equations = (0..equations).map(|_| equation(some(length)));
    system(variables as usize, equations.collect())
}

fn holds(system: &Gf2, ones: &[u32]) -> bool {
    let sum = |members: &[u32]| members.iter().filter(|at| ones.contains(at)).count();
    ones.is_sorted() && (system.equations()).all(|(members, odd)| (sum(members) % 2 == 1) == odd)
}

fn brute_force(system: &Gf2) -> Vec<Vec<u32>> {
    let subsets = (0..system.variables as u32).powerset();
    subsets.filter(|ones| holds(system, ones)).collect()
}

fn run(tuning: Tuning, system: &Gf2, query: Query, control: &Control) -> Transcript {
    let model = Model::Gf2(system.clone());
    Transcript::of(control, |found| {
        Gauss { tuning }.solve(&model, query, control, found)
    })
}

fn ask(system: &Gf2, query: Query) -> Transcript {
    Transcript::complete(&Gauss::default(), &Model::Gf2(system.clone()), query)
}

fn is_contradiction(system: &Gf2, witness: &Witness) -> bool {
    let Witness::Contradiction(numbers) = witness else {
        return false;
    };
    let members = numbers.iter().flat_map(|&at| &system.equations[at]);
    members.counts().values().all(|times| times % 2 == 0)
        && numbers.iter().filter(|&&at| system.odd[at]).count() % 2 == 1
        && numbers.iter().all_unique()
}

fn decoding_only(last_budget: u64) -> Tuning {
    Tuning {
        at_once: 0,
        transformed: 0,
        first_budget: 16,
        last_budget,
        ..Tuning::default()
    }
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn every_query_agrees_with_brute_force(system in small_systems()) {
        let solutions = brute_force(&system);
        let listed = ask(&system, Query::All).answers;
        prop_assert!(listed.iter().sorted().eq(solutions.iter().sorted()));
        prop_assert_eq!(ask(&system, Query::Count).count, Count::from(solutions.len() as u64));
        let best = ask(&system, Query::Best);
        prop_assert_eq!(best.answers.last().map(Vec::len), solutions.first().map(Vec::len));
        prop_assert!(best.answers.iter().all(|ones| holds(&system, ones)));
        prop_assert_eq!(is_contradiction(&system, &best.witness), solutions.is_empty());
        let any = ask(&Gf2 { objective: Objective::Any, ..system }, Query::Best).answers;
        prop_assert_eq!(any.len(), solutions.len().min(1));
        prop_assert!(any.iter().all(|ones| solutions.contains(ones)));
    }

    #[test]
    fn decoding_never_bounds_above_the_optimum_and_in_the_end_reaches_it(
        seed: u64, equations in 4..30u32, spare in 1..16u32, length in 2..12u32, cut in 4..14,
    ) {
        let system = planted(seed, [equations + spare, equations, length, 12]);
        let fewest = ask(&system, Query::Best).answers.pop().unwrap().len();
        for (budget, must_finish) in [(1u64 << cut, false), (u64::MAX, true)] {
            let found = run(decoding_only(budget), &system, Query::Best, &Control::for_tests());
            let last = found.answers.last().unwrap();
            prop_assert!(holds(&system, last) && found.bound.unwrap_or(0) <= fewest as i128);
            prop_assert!(found.answers.is_sorted_by(|a, b| a.len() > b.len()));
            prop_assert!(found.ending.is_ok() || !must_finish);
            prop_assert!(found.ending.is_err() || last.len() == fewest);
        }
    }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn wide_cores_are_solved_or_refuted(seed: u64, equations in prop_oneof![20..70u32, 450..700u32]) {
        let mut system = planted(seed, [500, equations, 40, 200]);
        system.objective = Objective::Any;
        prop_assert!(holds(&system, &ask(&system, Query::Best).answers[0]));
        let sum = system.equations.iter().step_by(3).flatten().copied().counts();
        let sum = sum.into_iter().filter_map(|(at, times)| (times % 2 == 1).then_some(at));
        system.equations.push(sum.sorted());
        system.odd.push(!system.odd.iter().step_by(3).fold(false, |a, b| a ^ b));
        prop_assert!(is_contradiction(&system, &ask(&system, Query::Count).witness));
    }

    #[test]
    fn a_cut_basis_still_gives_a_true_bound(seed: u64) {
        let system = planted(seed, [120, 12, 60, 30]);
        let fewest = ask(&system, Query::Best).answers.pop().unwrap().len();
        let tuning = Tuning { basis_bits: 0, ..decoding_only(1 << 14) };
        let found = run(tuning, &system, Query::Best, &Control::for_tests());
        let last = found.answers.last().unwrap();
        prop_assert!(holds(&system, last) && found.bound.unwrap_or(0) <= fewest as i128);
        prop_assert!(found.ending.is_err() || last.len() == fewest);
    }
}

/// The values after the transform, on a block of random flips whose values are those of
/// some choice, but for `noise`.
fn transformed(
    [dimensions, variables]: [usize; 2],
    noise: f64,
    kernel: Kernel,
    threads: usize,
) -> (Block, Vec<bool>) {
    let control = &Control::new(&Options::default().threads(threads));
    let mut random = control.random();
    let mut flips = Matrix::new(variables, dimensions, control).unwrap();
    let hidden = random.random::<u64>();
    let mut value = |row| {
        flips.row_mut(row)[0] = random.random_range(0..1 << dimensions);
        ((flips.row(row)[0] & hidden).count_ones() % 2 == 1) ^ random.random_bool(noise)
    };
    let mut values = (0..variables).map(&mut value).collect_vec();
    let block = Block {
        variables: (0..variables as u32).collect(),
        flips,
        dimensions,
        is_whole: true,
    };
    walsh_hadamard::minimise(&block, &mut values, Context { control, kernel }).unwrap();
    (block, values)
}

#[test]
fn no_choice_improves_on_the_transform() {
    for dimensions in 1..=15 {
        let (block, values) = transformed([dimensions, 90], 0.5, Kernel::chosen().unwrap(), 1);
        let ones = |choice: u64| {
            let is_flipped = |row| (block.flips.row(row)[0] & choice).count_ones() % 2 == 1;
            (0..90).filter(|&row| values[row] ^ is_flipped(row)).count()
        };
        assert_eq!((0..1 << dimensions).map(ones).min(), Some(ones(0)));
    }
}

#[test]
fn every_kernel_and_number_of_threads_finds_the_same_solution() {
    let kernels = Kernel::available();
    // Narrow and wide scores, on tables of each number of passes.
    for size in [[23, 40], [19, 3000], [20, 50_000]] {
        let first = transformed(size, 0.5, kernels[0], 1).1;
        for &kernel in &kernels {
            assert_eq!(transformed(size, 0.5, kernel, 3).1, first);
            assert!(!transformed(size, 0.0, kernel, 1).1.contains(&true));
        }
    }
}

#[test]
fn a_light_solution_is_proved_far_past_the_reach_of_the_transform() {
    let system = planted(2, [160, 80, 60, 6]);
    assert_eq!(ask(&system, Query::Best).answers.pop().unwrap().len(), 6);
}

#[test]
fn a_hopeless_proof_gives_up_unless_there_is_a_time_limit() {
    let (system, tuning) = (planted(1, [400, 300, 90, 300]), decoding_only(1 << 12));
    let limited = Options::default().time_limit(Duration::from_millis(200));
    for (control, stop) in [
        (Control::new(&limited), Stop::TimeLimit),
        (Control::new(&Options::default()), Stop::GaveUp),
    ] {
        let found = run(tuning, &system, Query::Best, &control);
        assert_eq!(found.ending.unwrap_err().kind(), ErrorKind::Stopped(stop));
        assert!(stop == Stop::TimeLimit || found.bound > Some(0));
    }
    let satisfied = Control::for_tests().satisfied_by_bound(1);
    let found = run(decoding_only(u64::MAX), &system, Query::Best, &satisfied);
    assert_eq!(found.answers.len(), 1);
}
