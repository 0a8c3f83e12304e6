//! Random sequences of calls to each incremental solver, against brute force.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::backend::Backend;
use crate::backends::Sat;
use crate::backends::propagate::Propagate;
use crate::control::Control;
use crate::error::ErrorKind;
use crate::model::{Cnf, Model, holds};

/// What to call, its predicates and candidates, and its budget. A predicate is a variable, how far
/// its bounds are from that one's least value and from each other, and its kind.
type Call = (u8, Vec<Shape>, Vec<Shape>, u64);
type Shape = (usize, i64, i64, u8, bool);

pub(crate) fn calls() -> impl Strategy<Value = Vec<Call>> {
    let shapes = || {
        vec(
            (0..60_usize, -1..5_i64, 0..3_i64, 0..4_u8, any::<bool>()),
            0..5,
        )
    };
    vec(
        (
            0..6_u8,
            shapes(),
            shapes(),
            prop_oneof![Just(u64::MAX), 0..3_u64],
        ),
        1..12,
    )
}

/// `solutions` are all of the model's, and `least` has the least value of each variable.
pub(crate) fn answers_as_brute_force_does(
    solver: &mut dyn Incremental,
    least: &[i64],
    mut solutions: Vec<Vec<i64>>,
    calls: &[Call],
) -> Result<(), TestCaseError> {
    let predicate = |&(variable, above, width, kind, holds): &Shape| {
        let variable = variable % least.len();
        let low = least[variable].saturating_add(above);
        let own = match kind {
            0 => Predicate::equal(variable as u32, low),
            1 => Predicate::at_least(variable as u32, low),
            2 => Predicate::at_most(variable as u32, low),
            _ => Predicate::between(variable as u32, low, low.saturating_add(width)),
        };
        if holds { own } else { !own }
    };
    let keeps = |values: &[i64], own: &Predicate| own.holds_at(values[own.variable as usize]);
    for (call, assumed, candidates, budget) in calls.iter().filter(|_| !least.is_empty()) {
        let [assumed, candidates] =
            [assumed, candidates].map(|own| own.iter().map(predicate).collect_vec());
        let under = |all: &[Predicate]| {
            let fits = |values: &&Vec<i64>| all.iter().all(|own| keeps(values, own));
            solutions.iter().filter(fits).collect_vec()
        };
        let (left, mut budget) = (under(&assumed), *budget);
        let core = match call {
            0 => {
                let clause = [assumed, candidates].concat();
                solver.add(&clause)?;
                solutions.retain(|values| clause.iter().any(|own| keeps(values, own)));
                continue;
            }
            1 | 2 => match solver.forced(&assumed, &candidates, &mut budget)? {
                Reply::Solved(forced) => {
                    let is_forced = |own: &&Predicate| left.iter().all(|values| keeps(values, own));
                    prop_assert!(
                        !left.is_empty() && forced.iter().eq(candidates.iter().filter(is_forced))
                    );
                    continue;
                }
                Reply::Refuted(core) => Some(core),
                Reply::Paused => None,
            },
            _ => match solver.solve(&assumed, &mut budget)? {
                Reply::Solved(values) => {
                    prop_assert!(left.contains(&&values));
                    continue;
                }
                Reply::Refuted(core) => Some(core),
                Reply::Paused => None,
            },
        };
        match core {
            Some(core) => prop_assert!(
                core.iter().all(|own| assumed.contains(own)) && under(&core).is_empty()
            ),
            None => prop_assert_eq!(budget, 0),
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::seeded::cases(200))]

    #[test]
    fn sat_solvers_answer_any_sequence_of_calls(
        clauses in vec(vec((1..=7, prop_oneof![Just(1), Just(-1)]).prop_map(|(v, sign)| v * sign), 2..4), 0..22),
        calls in calls(),
    ) {
        let is_solution = |values: &Vec<bool>| clauses.iter().all(|own| own.iter().any(|&one| holds(one, values)));
        let all = (0..7).map(|_| [false, true]).multi_cartesian_product().filter(is_solution);
        let all = all.map(|values| values.into_iter().map(i64::from).collect_vec()).collect_vec();
        let cnf = Cnf { variables: 7, originals: 7, clauses: clauses.iter().cloned().collect(), ..Cnf::default() };
        let (model, control) = (Model::Cnf(cnf), Control::for_tests());
        for backend in [Sat::cdcl(), Sat::batsat(), Sat::varisat()] {
            answers_as_brute_force_does(&mut *backend.incremental(&model, &control)?, &[0; 7], all.clone(), &calls)?;
        }
    }
}

#[test]
fn a_predicate_on_no_variable_is_refused() {
    let (control, unknown) = (Control::for_tests(), [Predicate::equal(3, 1)]);
    let pairs: [(Box<dyn Backend>, _); 2] = [
        (Box::new(Sat::cdcl()), Model::Cnf(Cnf::default())),
        (
            Box::new(Propagate::default()),
            Model::Constraints(Default::default()),
        ),
    ];
    for (backend, model) in &pairs {
        let mut solver = backend.incremental(model, &control).unwrap();
        assert_eq!(
            solver.solve(&unknown, &mut 9).unwrap_err().kind(),
            ErrorKind::Input
        );
    }
}
