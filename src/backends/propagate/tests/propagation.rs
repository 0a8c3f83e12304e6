//! Each kind of constraint, in each layout, along random paths of decisions.

use rand::{RngExt, SeedableRng};

use super::*;
use crate::backends::propagate::compile::Binding;
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Atom, Domains, Reason, Store};
use crate::control::Random;
use crate::model::constraints::small::{KINDS, REGION_SIZES, RESOURCE};

/// The store after fixing the model's variables, unless that fails.
fn fixed(problem: &Problem, values: &[i64], control: &Control) -> Option<Store> {
    let mut solver = problem.root.clone();
    for (binding, &value) in problem.plan.bindings.iter().zip(values) {
        let atoms = match *binding {
            Binding::Int(x) => [x.at_least(value), x.at_most(value)],
            Binding::Flag(atom, low) => [if value == low { !atom } else { atom }; 2],
        };
        atoms
            .into_iter()
            .try_for_each(|atom| solver.store.impose(atom, Reason::NONE))
            .ok()?;
    }
    solver
        .propagate(&mut control.ticker())
        .unwrap()
        .then_some(solver.store)
}

/// Every change above the root, and each least part of it, follows from its explanation.
fn check_explanations(
    solver: &Solver,
    from: usize,
    solutions: &[Store],
    random: &mut Random,
) -> Result<(), TestCaseError> {
    let store = &solver.store;
    for (position, change) in store.trail().iter().enumerate().skip(from + 1) {
        let new = store.before(position + 1).word(change.cell);
        let goals = match change.is_bound {
            true => [
                new as i64,
                random.random_range(change.old as i64 + 1..=new as i64),
            ]
            .map(|least| Atom::reaches(change.cell, least)),
            false => {
                let (lost, part) = (
                    change.old & !new,
                    change.old & !new & random.random::<u64>(),
                );
                [lost, if part == 0 { lost } else { part }]
                    .map(|bits| Atom::without(change.cell, bits))
            }
        };
        for goal in goals {
            let mut atoms = Vec::new();
            solver.explain(position as u32, goal, change.reason, &mut atoms);
            prop_assert!(atoms.iter().all(|&atom| store.before(position).holds(atom)));
            let breaks = |solution: &Store| {
                atoms.iter().all(|&atom| solution.holds(atom)) && !solution.holds(goal)
            };
            prop_assert!(
                !solutions.iter().any(breaks),
                "{:?} from {:?} for {:?}",
                goal,
                atoms,
                change
            );
        }
    }
    Ok(())
}

fn check_paths(model: &Constraints, tuning: &Tuning, seed: u64) -> Result<(), TestCaseError> {
    let (control, all, mut random) = (
        Control::for_tests(),
        solutions(model),
        Random::seed_from_u64(seed),
    );
    let job = Job {
        model,
        is_projected: false,
        tuning,
        control: &control,
    };
    let purpose = Purpose {
        minimises: false,
        is_projected: false,
    };
    let Some(problem) = Problem::new(
        model,
        job.declared_bounds(),
        purpose,
        tuning,
        &mut None,
        control.ticker(),
    )
    .unwrap() else {
        prop_assert!(all.is_empty());
        return Ok(());
    };
    let sample = all
        .iter()
        .step_by(all.len() / 400 + 1)
        .map(|values| fixed(&problem, values, &control));
    let Some(sample) = sample.collect::<Option<Vec<_>>>() else {
        return Err(TestCaseError::fail("a solution is refused"));
    };
    for _ in 0..12 {
        let mut solver = problem.root.clone();
        solver.store.is_learning = true;
        let mut left = sample.iter().collect_vec();
        loop {
            let store = &mut solver.store;
            let open = problem
                .plan
                .variables
                .iter()
                .map(|one| one.int)
                .filter(|&x| !store.is_fixed(x))
                .collect_vec();
            if open.is_empty() {
                prop_assert!(
                    all.contains(&Constraints::values(&problem.plan.answer(store)).collect_vec())
                );
                break;
            }
            let x = open[random.random_range(0..open.len())];
            let value = store
                .next(x, random.random_range(store.min(x)..store.max(x)) + 1)
                .unwrap();
            let atom = if x.has_holes() && random.random() {
                x.differs(value)
            } else {
                x.at_least(value)
            };
            let (atom, from) = (
                if random.random() { atom } else { !atom },
                store.trail().len(),
            );
            store.decide(atom);
            left.retain(|solution| solution.holds(atom));
            let is_consistent = solver.propagate(&mut control.ticker()).unwrap();
            check_explanations(&solver, from, &sample, &mut random)?;
            if !is_consistent {
                let mut atoms = Vec::new();
                solver.explain_conflict(&mut atoms);
                prop_assert!(atoms.iter().all(|&atom| solver.store.holds(atom)));
                prop_assert!(
                    !sample
                        .iter()
                        .any(|solution| atoms.iter().all(|&atom| solution.holds(atom)))
                );
                prop_assert!(left.is_empty());
                break;
            }
            for x in problem.plan.variables.iter().map(|one| one.int) {
                prop_assert!(
                    left.iter()
                        .all(|solution| solver.store.contains(x, solution.min(x)))
                );
            }
        }
    }
    Ok(())
}

macro_rules! kinds {
    ($($name:ident = $kind:expr,)*) => {
        const _: () = assert!([$($kind),*].len() == KINDS + 2);
        $(
            proptest! {
                #![proptest_config(cases(150))]

                #[test]
                fn $name(
                    model in prop_oneof![small_models(Some($kind), 2), wide_models(Some($kind), 2), larger_models(Some($kind))],
                    layout in 0..LAYOUTS.len(),
                    seed in any::<u64>(),
                ) {
                    check_paths(&model, &LAYOUTS[layout], seed)?;
                }
            }
        )*
    };
}

/// Each removes no supported value, accepts no false assignment, and explains itself soundly.
mod is_sound {
    use super::*;

    kinds! {
        linear = 0,
        member = 1,
        clause = 2,
        parity = 3,
        product = 4,
        quotient = 5,
        remainder = 6,
        absolute = 7,
        maximum = 8,
        element = 9,
        all_different = 10,
        table = 11,
        regular = 12,
        circuit = 13,
        no_overlap = 14,
        cumulative = 15,
        connected = 16,
        region_sizes = REGION_SIZES,
        resource = RESOURCE,
    }
}
