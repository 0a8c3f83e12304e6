//! The solver against brute force and against varisat, with every technique made to fire.

use std::collections::BTreeMap;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use varisat::ExtendFormula;

use super::*;
use crate::control::{Control, Options, Random};
use crate::model::holds;

type Clauses = Vec<Vec<i32>>;

const EAGER: Tuning = Tuning {
    schedule: Schedule {
        reluctant_period: 1,
        reduce_interval: 3,
        mode_interval: 2,
    },
    rephase_interval: 1,
    first_probe: 0,
    first_elimination: 0,
    probe_interval: 1,
    eliminate_interval: 1,
};

/// Elimination comes first, and the search has time to learn between the tasks.
const BRISK: Tuning = Tuning {
    schedule: Schedule {
        reluctant_period: 4,
        reduce_interval: 20,
        mode_interval: 10,
    },
    rephase_interval: 5,
    first_probe: 5,
    first_elimination: 0,
    probe_interval: 1,
    eliminate_interval: 2,
};

/// Random clauses, gates that are there twice, and groups of which at most one is true.
fn formula(variables: i32, seed: u64) -> Clauses {
    let random = &mut Random::seed_from_u64(seed);
    let literal = |random: &mut Random| {
        random.random_range(1..=variables) * [1, -1][random.random_range(0..2)]
    };
    let (mut clauses, mut freedom) = (
        Clauses::new(),
        f64::from(variables) * random.random_range(0.6..1.0),
    );
    let structure = random.random_range(0..12);
    while freedom > 0.0 {
        let [a, b, c, x, y] = [(); 5].map(|()| literal(random));
        let twice = |gate: &dyn Fn(i32) -> Clauses| [gate(x), gate(y)].concat();
        let (more, cost) = match random.random_range(0..100) {
            roll if roll >= structure => (vec![vec![a, b, c]], 0.19),
            0 => (vec![vec![a, b]], 0.4),
            1 | 5 => (
                twice(&|o| vec![vec![-o, a], vec![-o, b], vec![o, -a, -b]]),
                2.0,
            ),
            2 | 6 => (
                twice(&|o| {
                    vec![
                        vec![-o, a, b],
                        vec![-o, -a, -b],
                        vec![o, -a, b],
                        vec![o, a, -b],
                    ]
                }),
                2.0,
            ),
            3 | 7 => (
                twice(&|o| {
                    vec![
                        vec![-o, -c, a],
                        vec![-o, c, b],
                        vec![o, -c, -a],
                        vec![o, c, -b],
                    ]
                }),
                2.0,
            ),
            4 | 8 => {
                let group = [a, b, c, x, y, literal(random), literal(random)];
                (
                    group
                        .iter()
                        .array_combinations()
                        .map(|[p, q]| vec![-p, -q])
                        .collect(),
                    4.0,
                )
            }
            _ => {
                let inputs = [(); 5].map(|()| literal(random));
                let base = |o| [o].into_iter().chain(inputs.map(|one| -one)).collect();
                (
                    twice(&|o| {
                        inputs
                            .iter()
                            .map(|&one| vec![-o, one])
                            .chain([base(o)])
                            .collect()
                    }),
                    2.0,
                )
            }
        };
        clauses.extend(more);
        freedom -= cost;
    }
    clauses
}

fn satisfies(values: &[bool], clauses: &[Vec<i32>]) -> bool {
    (clauses.iter()).all(|clause| clause.iter().any(|&literal| holds(literal, values)))
}

fn brute_force(variables: i32, clauses: &[Vec<i32>]) -> bool {
    let values = |bits: u32| (0..variables).map(|at| bits >> at & 1 == 1).collect_vec();
    (0..1 << variables).any(|bits| satisfies(&values(bits), clauses))
}

fn by_varisat(_: i32, clauses: &[Vec<i32>]) -> bool {
    let mut solver = varisat::Solver::new();
    for clause in clauses {
        let own = |&literal: &i32| varisat::Lit::from_dimacs(literal as isize);
        solver.add_clause(&clause.iter().map(own).collect_vec());
    }
    solver.solve().unwrap()
}

/// Holds each step to the letter of LRAT: every hint is needed as it stands, and none is used after
/// it is done with.
fn assert_refutes(derivation: &Derivation, clauses: &[Vec<i32>], control: &Control) {
    let mut known: BTreeMap<ClauseId, Vec<i32>> = (1..).zip(clauses.iter().cloned()).collect();
    let (mut is_refuted, unnamed) = (false, derivation.unnamed.unwrap());
    let mut defined = Vec::new();
    let mut check = |step: &derivation::Step<'_>, done: &[ClauseId]| {
        let named = |own: &Lit| {
            let name = derivation.names[own.variable()];
            let number = name.unwrap_or(unnamed + own.variable() as u32) as i32 + 1;
            if own.is_positive() { number } else { -number }
        };
        let clause = step.clause.iter().map(named).collect_vec();
        if matches!(step.grounds, Grounds::Blocked([])) {
            defined.push(clause[0]);
        }
        let is_known = |one: &i32| one.unsigned_abs() <= unnamed || defined.contains(&one.abs());
        assert!(clause.iter().all(is_known));
        match step.grounds {
            Grounds::Premise(_) | Grounds::Core(..) => {}
            Grounds::Blocked(opposed) => {
                assert!(clause[0].unsigned_abs() > unnamed);
                for (id, other) in known.iter().filter(|own| own.1.contains(&-clause[0])) {
                    assert!(
                        opposed.contains(id) && clause[1..].iter().any(|l| other.contains(&-l))
                    );
                }
            }
            Grounds::Hints(hints) => {
                let mut truths = clause.iter().map(|literal| -literal).collect_vec();
                for (place, hint) in hints.iter().enumerate() {
                    let open = known[hint]
                        .iter()
                        .filter(|&literal| !truths.contains(&-literal));
                    let open = open.copied().unique().collect_vec();
                    assert_eq!(open.len(), usize::from(place + 1 < hints.len()));
                    assert!(open.iter().all(|unit| !truths.contains(unit)));
                    truths.extend(open);
                }
                assert!(!hints.is_empty());
            }
        }
        is_refuted = clause.is_empty();
        known.insert(step.id, clause);
        done.iter()
            .for_each(|id| assert!(known.remove(id).is_some()));
        Ok(())
    };
    derivation.replay(control, &mut check).unwrap();
    assert!(is_refuted);
}

/// Returns whether there is a solution, once that or the refutation has been checked.
fn solve(variables: i32, clauses: &[Vec<i32>], tuning: &Tuning, control: &Control) -> bool {
    let mut solver = Solver::new(control, tuning);
    solver.record_in(Derivation::new(
        clauses.len() as u32,
        Some(variables as u32),
    ));
    solver.grow(variables as usize);
    clauses.iter().for_each(|clause| solver.add_given(clause));
    match solver.search(&[], &mut { u64::MAX }).unwrap() {
        Verdict::Solved(values) => {
            assert!(satisfies(&values, clauses));
            true
        }
        _ => {
            assert_refutes(&solver.take_derivation().unwrap(), clauses, control);
            false
        }
    }
}

/// A clause to add, assumptions, and a budget. Literals are scaled to the variables there are.
type Call = (Option<Vec<f64>>, Vec<f64>, u64);

fn calls() -> impl Strategy<Value = Vec<Call>> {
    let literals = |sizes| vec(-1.0..1.0, sizes);
    let budget = prop_oneof![0..4u64, Just(u64::MAX)];
    vec(
        (prop::option::of(literals(1..5)), literals(0..6), budget),
        1..16,
    )
}

/// The last two variables are in no clause at first, so they come after any that the solver adds.
fn assert_answers(
    variables: i32,
    seed: u64,
    calls: &[Call],
    tuning: &Tuning,
    oracle: fn(i32, &[Vec<i32>]) -> bool,
) {
    let mut clauses = formula(variables - 2, seed);
    clauses.truncate(clauses.len() * 7 / 8);
    let (given, control) = (clauses.len(), Control::for_tests());
    let mut solver = Solver::new(&control, tuning);
    solver.record_in(Derivation::new(given as u32, Some(variables as u32)));
    clauses.iter().for_each(|clause| solver.add_given(clause));
    solver.search(&[], &mut 30).unwrap();
    solver.grow(variables as usize);
    let scaled = |shares: &[f64]| {
        let literal = |share: &f64| {
            ((share.abs() * f64::from(variables)) as i32 % variables + 1) * share.signum() as i32
        };
        shares.iter().map(literal).collect_vec()
    };
    for (clause, assumed, budget) in calls {
        if let Some(clause) = clause {
            clauses.push(scaled(clause));
            solver.add_premise(&scaled(clause), &[]);
        }
        let assumed = scaled(assumed);
        let with = |units: &[i32]| {
            clauses
                .iter()
                .cloned()
                .chain(units.iter().map(|&unit| vec![unit]))
                .collect_vec()
        };
        let mut left = *budget;
        match solver.search(&assumed, &mut left).unwrap() {
            Verdict::Solved(values) => assert!(satisfies(&values, &with(&assumed))),
            Verdict::Paused => assert_eq!(left, 0),
            Verdict::Refuted => {
                let core = solver.failed();
                assert!(core.iter().all(|literal| assumed.contains(literal)));
                assert!(!oracle(variables, &with(core)));
                if core.is_empty() {
                    return assert_refutes(
                        &solver.take_derivation().unwrap(),
                        &clauses[..given],
                        &control,
                    );
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(400))]

    #[test]
    fn small_formulas_agree_with_brute_force(variables in 1..12, seed: u64) {
        let clauses = formula(variables, seed);
        let wanted = brute_force(variables, &clauses);
        for tuning in [&EAGER, &BRISK, &Tuning::DEFAULT] {
            prop_assert_eq!(solve(variables, &clauses, tuning, &Control::for_tests()), wanted);
        }
    }

    #[test]
    fn sequences_of_calls_agree_with_brute_force(variables in 3..11, seed: u64, calls in calls()) {
        assert_answers(variables, seed, &calls, &EAGER, brute_force);
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(60))]

    #[test]
    fn sequences_of_calls_agree_with_varisat(variables in 20..90, seed: u64, calls in calls(), is_eager: bool) {
        assert_answers(variables, seed, &calls, if is_eager { &EAGER } else { &BRISK }, by_varisat);
    }
}

#[test]
fn larger_formulas_agree_with_varisat_and_reach_every_technique() {
    let control = Control::new(&Options::default().stats(true));
    let mut verdicts = Vec::new();
    for seed in 0..u64::from(crate::seeded::cases(80).cases) {
        let variables = 40 + (seed % 8) as i32 * 10;
        let clauses = formula(variables, seed);
        verdicts.push(by_varisat(variables, &clauses));
        for tuning in [&EAGER, &BRISK] {
            assert_eq!(
                Some(&solve(variables, &clauses, tuning, &control)),
                verdicts.last(),
                "{seed}"
            );
        }
    }
    assert!(
        verdicts
            .iter()
            .counts()
            .values()
            .filter(|&&count| count >= 10)
            .count()
            == 2
    );
    let counters = control.counters().0;
    assert!(
        counters.len() == 12 && counters.iter().all(|own| own.1 > 0),
        "{counters:?}"
    );
}

#[test]
fn a_very_long_clause_is_scanned_about_once_along_a_branch() {
    // Scanning it again for each literal would take billions of steps.
    const SIZE: i32 = 150_000;
    let mut clauses = vec![Vec::from_iter(-SIZE..0)];
    clauses.extend((1..SIZE).map(|variable| vec![-variable, variable + 1]));
    let control = Control::for_tests();
    let mut solver = Solver::new(&control, &Tuning::DEFAULT);
    clauses.iter().for_each(|clause| solver.add_given(clause));
    let verdict = solver.search(&[1], &mut 10).unwrap();
    assert!(matches!(verdict, Verdict::Refuted) && solver.failed() == [1]);
}

#[test]
fn an_empty_clause_is_refuted_and_no_clauses_are_solved() {
    let control = Control::for_tests();
    assert!(!solve(2, &[vec![1, 2], vec![]], &EAGER, &control));
    assert!(!solve(1, &[vec![1, 1], vec![-1]], &EAGER, &control));
    assert!(solve(0, &[], &EAGER, &control) && solve(3, &[vec![2, -2]], &EAGER, &control));
}
