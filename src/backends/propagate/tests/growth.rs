//! The work that large constraints take, which is counted and not timed.

use super::*;
use crate::backends::propagate::propagators::Propagate as _;
use crate::backends::propagate::store::{Domains, Reason};
use crate::model::constraints::{Constraint, Domain, Task, View};

/// One constraint on `count` variables from 0 to `high`, each moved on by `step` from the last.
fn model(
    count: u32,
    [high, step]: [i64; 2],
    constraint: impl Fn(Vec<View>) -> Constraint,
) -> Constraints {
    let view = |variable| View {
        variable,
        scale: 1,
        offset: step * i64::from(variable),
    };
    Constraints {
        domains: vec![Domain::range(0..=high).unwrap(); count as usize],
        originals: count as usize,
        constraints: vec![constraint((0..count).map(view).collect())],
        ..Constraints::default()
    }
}

fn resource(capacity: i64) -> impl Fn(Vec<View>) -> Constraint {
    move |starts| {
        let task = |start| Task {
            start,
            duration: 2,
            demand: 1,
        };
        let tasks = starts.into_iter().map(task).collect();
        Constraint::Cumulative { tasks, capacity }
    }
}

#[test]
fn no_run_of_a_propagator_takes_work_in_the_square_of_its_size() {
    const COUNT: u32 = 2_000;
    let wide = [9 * i64::from(COUNT), 0];
    for model in [
        model(COUNT, wide, resource(1)),
        model(COUNT, wide, resource(2)),
        model(COUNT, wide, Constraint::AllDifferent),
    ] {
        let (control, bounds) = (Control::for_tests(), vec![(0, wide[0]); COUNT as usize]);
        let purpose = Purpose {
            minimises: false,
            is_projected: false,
        };
        let problem = Problem::new(
            &model,
            bounds,
            purpose,
            &Tuning::DEFAULT,
            &mut None,
            control.ticker(),
        );
        let Problem { root, plan } = problem.unwrap().unwrap();
        for (id, mut propagator) in (0..).zip(root.propagators) {
            let mut store = root.store.clone();
            store.is_learning = true;
            store.open_level();
            // The first half is packed tight, so that each of the others is pushed past it.
            for (place, variable) in (0..COUNT / 2).zip(&plan.variables) {
                let x = variable.int;
                store.set_min(x, place.into(), Reason::NONE).unwrap();
                store.set_max(x, store.min(x), Reason::NONE).unwrap();
                propagator.notice(place);
            }
            let before = store.work;
            store.start_run(id);
            let _ = propagator.propagate(&mut store, id);
            assert!(
                store.work - before < 200 * u64::from(COUNT),
                "{id}: {}",
                store.work - before
            );
        }
    }
}

#[test]
fn sparse_circuits_and_all_differents_take_work_in_proportion_to_their_size() {
    let circuit = |count: u32| {
        model(count, [3, 1], |mut places| {
            places.iter_mut().for_each(|place| place.offset -= 1);
            places[count as usize - 1].offset = 0;
            Constraint::Circuit(places)
        })
    };
    let windows = |count: u32| model(count, [3, 1], Constraint::AllDifferent);
    for family in [&circuit as &dyn Fn(u32) -> Constraints, &windows] {
        let [small, large] = [1_000, 10_000].map(|count| {
            let (model, control) = (Model::Constraints(family(count)), Control::for_tests());
            let solve = |found: &mut Findings<'_>| {
                Propagate(Tuning::DEFAULT).solve(&model, Query::Best, &control, found)
            };
            assert_eq!(Transcript::of(&control, solve).answers.len(), 1);
            control.progress().ticks()
        });
        assert!(large < 20 * small, "{small}, then {large}");
    }
}
