//! Every adapter against brute force, through the whole driver.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::backend::Transcript;
use crate::control::Options;
use crate::error::{ErrorKind, Stop};
use crate::model::{Cnf, holds};

#[derive(Clone, Debug)]
struct Sample {
    variables: usize,
    originals: usize,
    clauses: Vec<Vec<i32>>,
    lazy: Vec<Vec<i32>>,
}

fn samples(most_variables: i32) -> impl Strategy<Value = Sample> {
    (1..=most_variables).prop_flat_map(|variables| {
        let literal = (1..=variables, any::<bool>()).prop_map(|(v, s)| if s { v } else { -v });
        let clause = vec(literal, 1..5);
        let lazy = prop_oneof![Just(Vec::new()), vec(clause.clone(), 0..4)];
        let variables = variables as usize;
        (0..3usize, vec(clause, 0..14), lazy).prop_map(move |(helpers, clauses, lazy)| Sample {
            variables,
            originals: variables.saturating_sub(helpers),
            clauses,
            lazy,
        })
    })
}

/// For each variable its weight, its sign, and whether it goes on with the ladder before it.
fn weights() -> impl Strategy<Value = Vec<(i128, bool, bool)>> {
    let rungs = |most: i128| vec((1..=most, any::<bool>(), prop::bool::weighted(0.2)), 10);
    prop_oneof![rungs(1), rungs(5), rungs(1000), rungs(1 << 70)]
}

impl Sample {
    fn cnf(&self, objective: Objective) -> Cnf {
        let mut cnf = plain(self.variables, self.clauses.clone());
        (cnf.originals, cnf.objective) = (self.originals, objective);
        let lazy = self.lazy.clone();
        if !lazy.is_empty() {
            cnf.lazy = Some(Box::new(move |values| {
                let is_broken = |clause: &&Vec<i32>| !clause.iter().any(|&l| holds(l, values));
                lazy.iter().filter(is_broken).cloned().collect()
            }));
        }
        cnf
    }

    fn assert_minimised_by(&self, backend: &Sat, weights: &[(i128, bool, bool)], base_cost: i128) {
        let mut cnf = self.cnf(Objective::Cheapest);
        cnf.base_cost = base_cost;
        let mut ladders: Vec<Vec<(i128, i32)>> = Vec::new();
        for (variable, &(weight, sign, is_higher)) in (1..=self.originals as i32).zip(weights) {
            let literal = if sign { variable } else { -variable };
            match ladders.last_mut().filter(|_| is_higher) {
                Some(ladder) => {
                    cnf.clauses.push([-literal, ladder[ladder.len() - 1].1]);
                    ladder.push((weight, literal));
                }
                None => ladders.push(vec![(weight, literal)]),
            }
        }
        cnf.costs = ladders.into_iter().collect();
        let (answers, model) = (cnf.all_answers(), Model::Cnf(cnf));
        let least = answers.iter().filter_map(|answer| model.cost(answer)).min();
        let found = Transcript::complete(backend, &model, Query::Best);
        assert!(found.answers.iter().all(|answer| answers.contains(answer)));
        let costs = found
            .answers
            .iter()
            .filter_map(|a| model.cost(a))
            .collect_vec();
        assert!(costs.is_sorted_by(|a, b| a > b));
        assert_eq!(costs.last().copied(), least);
        assert!(least.is_none() || found.bound <= least);
    }

    fn assert_solved_by(&self, backend: &Sat) {
        let mut wanted = self.cnf(Objective::Any).all_answers();
        wanted.dedup();
        let run = |goal, query| Transcript::complete(backend, &Model::Cnf(self.cnf(goal)), query);

        let count = run(Objective::Any, Query::Count).count;
        assert_eq!(count, (wanted.len() as u64).into());
        let all = run(Objective::Any, Query::All).answers;
        assert_eq!(all.into_iter().sorted().collect_vec(), wanted);
        let any = run(Objective::Any, Query::Best).answers;
        assert_eq!(any.len(), wanted.len().min(1));

        let fewest = run(Objective::Fewest, Query::Best);
        let least = wanted.iter().map(Vec::len).min();
        assert_eq!(fewest.answers.last().map(Vec::len), least);
        assert!(least.is_none_or(|least| fewest.bound <= Some(least as i128)));
        assert!(
            any.iter()
                .chain(&fewest.answers)
                .all(|a| wanted.contains(a))
        );

        wanted.sort_by_key(|ones| (0..16).map(|v| !ones.contains(&v)).collect_vec());
        let first = run(Objective::FirstInOrder, Query::Best).answers;
        assert_eq!(first.last(), wanted.first());
        assert_eq!(run(Objective::FirstInOrder, Query::All).answers, wanted);
    }
}

fn plain(variables: usize, clauses: Vec<Vec<i32>>) -> Cnf {
    Cnf {
        variables,
        originals: variables,
        clauses: clauses.into_iter().collect(),
        ..Cnf::default()
    }
}

fn built_in() -> [Sat; 3] {
    [Sat::cdcl(), Sat::batsat(), Sat::varisat()]
}

proptest! {
    #![proptest_config(crate::seeded::cases(300))]

    #[test]
    fn built_in_solvers_agree_with_brute_force(sample in samples(8)) {
        built_in().iter().for_each(|backend| sample.assert_solved_by(backend));
    }

    #[test]
    fn the_cheapest_solution_is_found_and_no_bound_passes_it(
        sample in samples(10), weights in weights(), base_cost in -50..50i128,
    ) {
        built_in().iter().for_each(|sat| sample.assert_minimised_by(sat, &weights, base_cost));
    }

    #[test]
    fn a_projection_lists_each_shown_part_once(sample in samples(8), hidden in 0..4usize) {
        let shown = sample.originals.saturating_sub(hidden);
        let cnf = Cnf { shown: Some(shown), ..sample.cnf(Objective::Any) };
        let part = |answer: &Vec<u32>| answer.iter().copied().filter(|&v| v < shown as u32).collect_vec();
        let answers = cnf.all_answers();
        let wanted = answers.iter().map(part).sorted().dedup().collect_vec();
        let model = Model::Cnf(cnf);
        let listed = Transcript::complete(&Sat::cdcl(), &model, Query::All).answers;
        prop_assert!(listed.iter().all(|answer| answers.contains(answer)));
        prop_assert_eq!(&listed.iter().map(part).sorted().collect_vec(), &wanted);
        let count = Transcript::complete(&Sat::cdcl(), &model, Query::Count).count;
        prop_assert_eq!(count, (wanted.len() as u64).into());
    }

    #[test]
    fn short_blocking_clauses_keep_the_count_of_an_antichain(sample in samples(8)) {
        let mut cnf = sample.cnf(Objective::Any);
        let answers = cnf.all_answers().into_iter().dedup().collect_vec();
        let is_part = |a: &Vec<u32>, b: &Vec<u32>| a != b && a.iter().all(|v| b.contains(v));
        cnf.is_antichain = !answers.iter().any(|a| answers.iter().any(|b| is_part(a, b)));
        let found = Transcript::complete(&Sat::cdcl(), &Model::Cnf(cnf), Query::Count);
        prop_assert_eq!(found.count, (answers.len() as u64).into());
    }
}

#[test]
fn cadical_agrees_with_brute_force() {
    let probe = std::process::Command::new("cadical")
        .arg("--version")
        .output();
    if probe.is_err() {
        return eprintln!("skipped: cadical is not installed");
    }
    let cadical = Sat::external("external", "cadical".into(), Vec::new());
    proptest!(crate::seeded::cases(12), |(sample in samples(4))| sample.assert_solved_by(&cadical));
    proptest!(crate::seeded::cases(12), |(sample in samples(6), weights in weights())| {
        sample.assert_minimised_by(&cadical, &weights, -7);
    });
}

#[test]
fn a_long_ordered_listing_survives_fresh_starts() {
    let sample = Sample {
        variables: 10,
        originals: 10,
        clauses: vec![vec![1, -5, 9], vec![-2, -10]],
        lazy: vec![vec![3, 4]],
    };
    built_in()
        .iter()
        .for_each(|sat| sample.assert_solved_by(sat));
}

#[test]
fn the_highest_variable_is_solved_but_its_count_is_refused() {
    let model = Model::Cnf(plain(i32::MAX as usize, vec![vec![i32::MAX], vec![-7]]));
    for backend in built_in() {
        let best = Transcript::complete(&backend, &model, Query::Best);
        assert_eq!(best.answers, [[i32::MAX as u32 - 1]]);
        let control = Control::for_tests();
        let count = Transcript::of(&control, |f| {
            backend.solve(&model, Query::Count, &control, f)
        });
        assert!(count.ending.unwrap_err().to_string().contains("too large"));
    }
}

#[test]
fn unmentioned_variables_multiply_the_count() {
    let model = Model::Cnf(plain(100, vec![vec![3, 90]]));
    let count = Transcript::complete(&Sat::varisat(), &model, Query::Count).count;
    assert_eq!(count.to_u128(), Some(3 << 98));
}

#[test]
fn an_interrupt_during_a_hopeless_search_claims_nothing() {
    const HOLES: i32 = 16;
    let seats = (0..=HOLES).map(|pigeon| (1..=HOLES).map(|h| pigeon * HOLES + h).collect_vec());
    let seats = seats.collect_vec();
    let pairs = seats.iter().enumerate().flat_map(|(at, a)| {
        let others = seats[..at].iter();
        others.flat_map(move |b| a.iter().zip(b).map(|(a, b)| vec![-a, -b]))
    });
    let clauses = pairs.chain(seats.iter().cloned()).collect_vec();
    let loading = clauses.len() as u64 + 50;
    let model = Model::Cnf(plain((HOLES * (HOLES + 1)) as usize, clauses));
    for backend in built_in() {
        let flag = Arc::new(AtomicBool::new(false));
        let control = Control::new(&Options::default().interrupt(flag.clone()));
        let found = std::thread::scope(|scope| {
            scope.spawn(|| {
                while control.progress().ticks() < loading {
                    std::thread::yield_now();
                }
                flag.store(true, Relaxed);
            });
            Transcript::of(&control, |f| {
                backend.solve(&model, Query::Best, &control, f)
            })
        });
        let interrupted = ErrorKind::Stopped(Stop::Interrupt);
        assert_eq!(found.ending.unwrap_err().kind(), interrupted);
    }
}
