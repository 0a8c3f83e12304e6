//! Each planner, heuristic and pruning rule against brute force, on random tasks.

use std::cell::Cell;

use proptest::prelude::*;

use super::best_first::DEAD_END;
use super::*;
use crate::backend::Transcript;
use crate::backends::search::{Astar, Bfs};
use crate::certify::{Refutation, answer};
use crate::error::{ErrorKind, Stop};
use crate::model::task::small::small_tasks;
use crate::model::task::{Invariants, Operator, Parity};

const EAGER: Tuning = Tuning {
    blind_work: 0,
    least_pause: 200,
    first_entries: 8,
    part_nodes: 1,
};
const METHODS: [Method; 7] = {
    use Method::*;
    [
        PatternDatabases,
        LandmarkCut,
        IterativeDeepening,
        Bidirectional,
        GreedyByPlans,
        GreedyByTables,
        Invariants,
    ]
};

fn run(method: Method, model: &Model) -> Transcript {
    let mut control = Control::for_tests();
    if method == Method::IterativeDeepening {
        // It would take ages to rule out every way round a cycle.
        control = control.for_side_search(30_000, std::time::Duration::from_secs(3_600));
    }
    Transcript::of(&control, |found| {
        Planner {
            method,
            tuning: EAGER,
        }
        .solve(model, Query::Best, &control, found)
    })
}

#[test]
fn every_planner_claims_only_what_is_true() {
    let finished = METHODS.map(|_| Cell::new(0));
    proptest!(crate::seeded::cases(400), |(mut task in small_tasks(), is_ranked in prop::bool::weighted(0.85))| {
        if !is_ranked {
            task.operators = task.operators.iter().map(|own| Operator { cost: 1, ..own.clone() }).collect();
            task.objective = Objective::Any;
        }
        let (least, model) = (task.true_distances()[&task.start], Model::Task(task.clone()));
        for (method, finished) in METHODS.into_iter().zip(&finished) {
            let mut said = run(method, &model);
            for plan in &mut said.answers {
                prop_assert!(answer::check(&model, plan, &Control::for_tests()).is_ok(), "{method:?} gives {plan:?}");
            }
            prop_assert!(least.is_none_or(|own| said.bound <= Some(own.into())), "{method:?}");
            let cost = said.answers.last().map(|plan| task.cost_of(plan));
            match said.ending.map_err(|error| error.kind()) {
                Ok(()) if is_ranked => prop_assert_eq!(cost, least, "{:?}", method),
                Ok(()) => prop_assert_eq!(cost.is_some(), least.is_some(), "{:?}", method),
                Err(ErrorKind::Stopped(Stop::GaveUp)) if cost.is_some() || method == Method::IterativeDeepening => continue,
                Err(ErrorKind::Unsupported) if !matches!(method, Method::PatternDatabases | Method::LandmarkCut) => continue,
                Err(other) => prop_assert!(false, "{method:?}: {other:?}"),
            }
            finished.set(finished.get() + usize::from(least != Some(0)));
            if let Witness::Invariants(own) = said.witness {
                prop_assert!(Refutation::Parities(own).check(&model, None, &Control::for_tests()).is_ok());
            }
        }
    });
    assert!(finished.iter().all(|own| own.get() > 30), "{finished:?}");
}

#[test]
fn no_heuristic_is_above_a_true_distance_and_each_analysis_finds_something() {
    let [dropped, placed, symmetric, positive] = [(); 4].map(|()| Cell::new(0));
    let note = |count: &Cell<usize>, happened: bool| count.set(count.get() + usize::from(happened));
    proptest!(crate::seeded::cases(300), |(task in small_tasks())| {
        let control = Control::for_tests();
        let (meter, least) = (&mut Meter::new(&control), task.true_distances()[&task.start]);
        let Some(mut plain) = simplified(&task, meter).unwrap() else {
            prop_assert_eq!(least, None);
            return Ok(());
        };
        let with_places = places::with_places(&plain, meter).unwrap();
        note(&dropped, plain.origins.len() < task.operators.len());
        note(&placed, with_places.is_some());
        note(&symmetric, Symmetries::find(&mut plain, meter).unwrap().is_some());
        for problem in [&plain].into_iter().chain(&with_places) {
            let distances = problem.task.true_distances();
            prop_assert_eq!(distances[&problem.task.start], least);
            let (samples, mut tables) = (Vec::from_iter(distances.keys().cloned()), PatternDatabases::new(problem, EAGER, meter).unwrap());
            let (mut cut, mut relaxed) = (LandmarkCut::new(&problem.task, meter).unwrap(), RelaxedPlan::new(&problem.task, meter).unwrap());
            for attempt in 0..6 {
                tables.grow(&samples[attempt % samples.len()..], meter).unwrap();
                for (state, distance) in distances.iter().filter_map(|(state, own)| Some((state, (*own)?))) {
                    let estimate = (&tables.sums).estimate(state, &mut 0);
                    note(&positive, estimate > 0);
                    prop_assert!(u64::from(estimate) <= distance);
                    prop_assert!(attempt > 0 || u64::from(cut.estimate(state, &mut 0)) <= distance && relaxed.estimate(state, &mut 0) != DEAD_END);
                }
            }
        }
    });
    let counts = [dropped, placed, symmetric, positive];
    assert!(counts.iter().all(|own| own.get() > 5), "{counts:?}");
}

/// The counters turn together, so their difference is a mutex that swapping them does not keep.
#[test]
fn a_mutex_that_a_symmetry_breaks_is_not_relied_on() {
    let control = Control::for_tests();
    for (x, y) in itertools::iproduct!(3..8, 0..8) {
        let task = crate::encode::Operators::new(&control);
        let counters = [x, y].map(|start| task.variable(0..8, start).unwrap());
        task.add(
            (),
            [],
            counters.map(|own| (own, task.map(own, |own| (own + 1) % 8))),
        )
        .unwrap();
        counters
            .into_iter()
            .for_each(|own| task.goal(task.test(own, |own| own < 3)));
        let model = task.decode(|_| ()).unwrap().model;
        let Model::Task(task) = &model else {
            unreachable!()
        };
        let plan = run(Method::PatternDatabases, &model).answers.pop();
        assert_eq!(
            plan.map(|own| task.cost_of(&own)),
            task.true_distances()[&task.start]
        );
    }
}

proptest! { #![proptest_config(crate::seeded::cases(200))]

    #[test]
    fn a_task_keeps_its_least_cost_as_a_space(task in small_tasks()) {
        let (least, space) = (task.true_distances()[&task.start], Model::Space(task.as_space()));
        for backend in [&Bfs as &dyn Backend, &Astar::default()] {
            let states = Transcript::complete(backend, &space, Query::Best).answers.pop();
            prop_assert_eq!(states.as_ref().and_then(|own| space.cost(own)), least.map(i128::from));
            prop_assert_eq!(states.map(|own| task.cost_of(&task.plan_through(&own))), least);
        }
    }

    #[test]
    fn no_forged_parities_refute_a_task_that_has_a_plan(task in small_tasks(), forged in prop::collection::vec((0..32_u32, prop::collection::vec((0..6_u32, 0..5_u32), 0..5), any::<bool>()), 60)) {
        if task.true_distances()[&task.start].is_some() {
            let model = Model::Task(task);
            for (members, facts, counts_inversions) in forged {
                let permuted = (0..5).filter(|own| (members * 3 / 2).min(31) >> own & 1 == 1).collect();
                let forgery = Refutation::Parities(Invariants { permuted, parities: vec![Parity { facts, counts_inversions }] });
                prop_assert!(forgery.check(&model, None, &Control::for_tests()).is_err());
            }
        }
    }
}
