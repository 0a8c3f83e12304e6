//! Scripted backends show the rules of the turns, and real ones that they hold together.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::backend::{Backend, Findings, Lesson, Share};
use crate::control::{Control, Options};
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::model::{Feature, Kind, Model, Query};
use crate::platform::threads::CANNOT_START;
use crate::puzzle::Puzzle;
use crate::puzzles;
use crate::solve::{Engine, Outcome, Status};

type Script = Box<dyn Fn(&Control, &mut Findings<'_>) -> Result<()> + Send + Sync>;

/// A backend for linear systems that follows a script.
struct Scripted(&'static str, Share, Script);

impl Backend for Scripted {
    fn name(&self) -> &str {
        self.0
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Gf2]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        use Feature::*;
        &[Fewest, Listing, Counting, Shards]
    }

    fn share(&self, _: &Model, _: Query) -> Share {
        self.1
    }

    fn solve(&self, _: &Model, _: Query, to: &Control, found: &mut Findings<'_>) -> Result<()> {
        self.2(to, found)
    }
}

fn shared(
    name: &'static str,
    share: Share,
    script: impl Fn(&Control, &mut Findings<'_>) -> Result<()> + Send + Sync + 'static,
) -> Scripted {
    Scripted(name, share, Box::new(script))
}

fn full(
    name: &'static str,
    script: impl Fn(&Control, &mut Findings<'_>) -> Result<()> + Send + Sync + 'static,
) -> Scripted {
    shared(name, Share::FULL, script)
}

fn engine(backends: impl IntoIterator<Item = Scripted>) -> Engine {
    backends.into_iter().fold(Engine::empty(), Engine::backend)
}

fn work(control: &Control, ticks: u64) -> Result<()> {
    let mut ticker = control.ticker();
    Ok((0..ticks / 1000).try_for_each(|_| ticker.tick_by(1000))?)
}

fn stall(control: &Control, _: &mut Findings<'_>) -> Result<()> {
    work(control, u64::MAX)
}

/// Finds that variable `one` alone is a solution, after `ticks`.
fn finding(name: &'static str, ticks: u64, one: u32) -> Scripted {
    full(name, move |control, found| {
        work(control, ticks)?;
        Ok(found.solution(&[one])?)
    })
}

fn read<P: Puzzle>(fields: Value) -> P {
    serde_json::from_value(fields).unwrap()
}

/// Any odd number of 200 variables is a solution.
fn odd(minimise: bool) -> puzzles::Gf2 {
    let names = Vec::from_iter((0..200).map(|number| format!("v{number:03}")));
    read(json!({"equations": [{"xor": names, "equals": 1}], "minimise": minimise}))
}

fn printed<S: serde::Serialize>(outcome: Outcome<S>) -> Value {
    json!({
        "backend": outcome.backend,
        "status": outcome.status,
        "solutions": outcome.solutions,
        "bound": outcome.bound,
        "count": outcome.count,
        "stopped": outcome.stopped,
    })
}

/// What `run` gives on one thread, which it must also give on several.
#[track_caller]
fn on_any_threads(run: impl Fn(&Options) -> Value) -> Value {
    let results = [1, 2, 5].map(|threads| run(&Options::default().threads(threads)));
    assert!(results.iter().all_equal(), "{results:?}");
    results[0].clone()
}

fn without_threads<T>(run: impl FnOnce(&Options) -> T) -> T {
    CANNOT_START.set(true);
    let result = run(&Options::default().threads(1));
    CANNOT_START.set(false);
    result
}

fn solving(engine: &Engine, minimise: bool) -> impl Fn(&Options) -> Value {
    move |options| printed(engine.solve(&odd(minimise), options).unwrap())
}

fn listing<P: Puzzle>(engine: &Engine, puzzle: P, most: usize) -> impl Fn(&Options) -> Value {
    move |options| {
        let outcome = engine.collect(&puzzle, Query::All, most, &Control::new(options));
        printed(outcome.unwrap().typed::<P::Solution>())
    }
}

fn ones(result: &Value) -> Vec<u32> {
    let number = |solution: &Value| solution["ones"][0].as_str().unwrap()[1..].parse().unwrap();
    Vec::from_iter(result["solutions"].as_array().unwrap().iter().map(number))
}

proptest! {
    #![proptest_config(crate::seeded::cases(60))]

    #[test]
    fn the_least_work_wins_with_any_threads_or_none(
        ticks in prop::collection::vec(0..3_000_000u64, 3),
    ) {
        let names = ["a", "b", "c"];
        let engine = engine((0..3).map(|at| finding(names[at], ticks[at], at as u32)));
        let result = on_any_threads(solving(&engine, false));
        prop_assert_eq!(&without_threads(solving(&engine, false)), &result);
        let winner = ones(&result)[0] as usize;
        prop_assert_eq!(&result["backend"], names[winner]);
        prop_assert!(ticks[winner] <= ticks.iter().min().unwrap() * 9 / 8 + 50_000);
    }
}

#[test]
fn a_loser_works_in_proportion_to_its_share() {
    for (share, wanted) in [
        (Share::FULL, 4_000_000),
        (Share::percent(25), 1_000_000),
        (Share::FULL.after(2_000_000), 2_000_000),
        (Share::FULL.after(5_000_000), 0),
        (Share::NONE, 0),
    ] {
        let worked = Arc::new(AtomicU64::new(0));
        let tally = worked.clone();
        let loser = shared("loser", share, move |control, _| {
            loop {
                // It never ticks, so only its checks make it yield.
                (0..1000).try_for_each(|_| control.check())?;
                tally.fetch_add(1000, Relaxed);
            }
        });
        solving(&engine([finding("lead", 4_000_000, 0), loser]), false)(
            &Options::default().threads(1),
        );
        let worked = worked.load(Relaxed);
        assert!(worked.abs_diff(wanted) <= wanted / 8, "{share:?}: {worked}");
    }
}

#[test]
fn a_first_choice_without_a_share_runs_alone_and_a_larger_share_leads() {
    let slow = |share| Scripted("slow", share, finding("", 5_000_000, 0).2);
    let winner = |engine: Engine| on_any_threads(solving(&engine, false))["backend"].clone();
    let quick = || finding("quick", 0, 1);
    assert_eq!(winner(engine([slow(Share::NONE), quick()])), "slow");
    assert_eq!(winner(engine([slow(Share::FULL), quick()])), "quick");
    let modest = || Scripted("modest", Share::percent(50), finding("", 0, 0).2);
    assert_eq!(winner(engine([modest(), quick()])), "quick");
    assert_eq!(
        winner(engine([quick()]).preferred_backend(modest())),
        "modest"
    );
}

#[test]
fn a_shard_stays_with_the_first_backend() {
    let counting = |name, ticks| full(name, move |control, _| work(control, ticks));
    let engine = engine([counting("first", 1_000_000), counting("quick", 0)]);
    let query = Query::CountShard(crate::model::Shard { part: 1, parts: 2 });
    let outcome = engine.collect(&odd(false), query, 0, &Control::for_tests());
    assert_eq!(outcome.unwrap().backend.unwrap(), "first");
}

#[test]
fn a_solution_that_meets_anothers_bound_is_optimal() {
    let finder = full("finder", |control, found| {
        found.solution(&[0, 1, 2, 3, 4])?;
        work(control, 300_000)?;
        found.solution(&[0, 1, 2])?;
        stall(control, found)
    });
    let prover = full("prover", |control, found| {
        work(control, 900_000)?;
        found.lower_bound(3);
        stall(control, found)
    });
    let engine = engine([prover, finder]);
    let result = on_any_threads(solving(&engine, true));
    assert_eq!(without_threads(solving(&engine, true)), result);
    let claims = [&result["status"], &result["bound"], &result["backend"]];
    assert_eq!(json!(claims), json!(["optimal", 3, "finder"]));
}

#[test]
fn a_backend_that_cannot_beat_the_shared_cost_proves_it_best() {
    let finder = full("finder", |control, found| {
        work(control, 200_000)?;
        found.solution(&[7])?;
        stall(control, found)
    });
    let prover = full("prover", |control, found| {
        while control.cost_to_beat() != Some(1) {
            work(control, 1000)?;
        }
        assert_eq!(found.answer_to_beat(), Some(vec![7]));
        // What it proves of the cheaper solutions alone is no bound on them all.
        found.lower_bound(9);
        Ok(())
    });
    let result = on_any_threads(solving(&engine([prover, finder]), true));
    assert_eq!(ones(&result), [7]);
    assert_eq!(result["status"], "optimal");
}

#[test]
fn lessons_reach_the_others_once_and_in_order_and_old_ones_are_dropped() {
    let teacher = full("teacher", |control, found| {
        for number in 0..100_u32 {
            found.pass_on(Lesson::new(number, 100));
            work(control, 5_000)?;
            assert!(found.lessons().is_empty());
        }
        stall(control, found)
    });
    let pupil = full("pupil", |control, found| {
        let mut heard = Vec::<u32>::new();
        work(control, 200_000)?;
        while heard.last() != Some(&99) {
            heard.extend(found.lessons().iter().filter_map(Lesson::content::<u32>));
            work(control, 1000)?;
        }
        assert!(
            heard[0] > 0 && heard.is_sorted_by(|a, b| a < b),
            "{heard:?}"
        );
        Ok(found.solution(&[heard.len() as u32])?)
    });
    let result = on_any_threads(solving(&engine([teacher, pupil]), false));
    assert!(ones(&result)[0] > 20, "{result}");
}

#[test]
fn a_backend_that_quickens_its_pace_overtakes_one_with_less_to_do() {
    let hasty = full("hasty", |control, found| {
        control.set_pace(600);
        work(control, 900_000)?;
        Ok(found.solution(&[2])?)
    });
    let engine = engine([finding("steady", 300_000, 1), hasty]);
    assert_eq!(on_any_threads(solving(&engine, false))["backend"], "hasty");
}

#[test]
fn ruling_out_what_another_has_found_is_an_internal_error() {
    let finder = || {
        full("finder", |control, found| {
            found.solution(&[7])?;
            stall(control, found)
        })
    };
    let denier = full("denier", |control, _| work(control, 500_000));
    let engine = engine([finder(), denier]);
    let listed = engine.each(&odd(false), &Options::default(), |_| {
        ControlFlow::Continue(())
    });
    for result in [engine.solve(&odd(true), &Options::default()), listed] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains("denier has ruled out"), "{error}");
    }
}

#[test]
fn a_late_refusal_falls_back_on_the_others() {
    let refusing = |name, share| {
        shared(name, share, |control, found| {
            found.add(5);
            work(control, 100_000)?;
            Err(Error::unsupported("it is too wide"))
        })
    };
    let last = shared("last", Share::NONE, |_, found| {
        found.add(2);
        Ok(())
    });
    let both = || [refusing("a", Share::FULL), refusing("b", Share::FULL)];
    let engine = engine(both().into_iter().chain([last]));
    let result = on_any_threads(|options| printed(engine.count(&odd(false), options).unwrap()));
    assert_eq!(
        json!([&result["backend"], &result["count"]]),
        json!(["last", "2"])
    );
    let refusal = self::engine(both()).count(&odd(false), &Options::default());
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn giving_up_ends_the_run_only_if_the_others_are_long_shots() {
    let quitter = || {
        full("quitter", |_, found| {
            found.solution(&[0, 1, 2])?;
            Err(Stop::GaveUp.into())
        })
    };
    let late = |share| Scripted("late", share, finding("", 30_000_000, 4).2);
    let status = |share| {
        let result = on_any_threads(solving(&engine([quitter(), late(share)]), true));
        json!([result["status"], result["stopped"]])
    };
    assert_eq!(status(Share::percent(10)), json!(["feasible", "gave-up"]));
    assert_eq!(status(Share::FULL), json!(["optimal", null]));
}

#[test]
fn a_time_limit_keeps_the_best_solution_and_bound_of_all() {
    let finder = full("finder", |control, found| {
        found.solution(&[0, 1, 2, 3, 4])?;
        stall(control, found)
    });
    let prover = full("prover", |control, found| {
        found.lower_bound(3);
        stall(control, found)
    });
    let options = Options::default().time_limit(Duration::from_millis(500));
    let outcome = engine([prover, finder])
        .solve(&odd(true), &options)
        .unwrap();
    assert_eq!(outcome.stopped, Some(Stop::TimeLimit));
    assert_eq!((outcome.objective, outcome.bound), (Some(5), Some(3)));
}

#[test]
fn a_panic_hangs_nobody() {
    let broken = || {
        full("broken", |control, _| {
            work(control, 100_000)?;
            panic!("a bug")
        })
    };
    let engine = engine([full("stalled", stall), broken()]);
    let error = |options: &Options| json!(engine.solve(&odd(false), options).unwrap_err().cause());
    assert_eq!(on_any_threads(error), "broken failed: a bug");
    assert_eq!(without_threads(error), "broken failed: a bug");
    let as_lead = self::engine([broken(), full("stalled", stall)]);
    let run = std::panic::AssertUnwindSafe(|| as_lead.solve(&odd(false), &Options::default()));
    assert!(std::panic::catch_unwind(run).is_err());
}

/// Lists the solutions of one variable each, with so many ticks before each.
fn lister(name: &'static str, steps: Vec<(u64, u32)>, is_complete: bool) -> Scripted {
    full(name, move |control, found| {
        for &(ticks, one) in &steps {
            work(control, ticks)?;
            found.solution(&[one])?;
        }
        match is_complete {
            true => Ok(()),
            false => stall(control, found),
        }
    })
}

proptest! {
    #![proptest_config(crate::seeded::cases(40))]

    #[test]
    fn a_listing_has_each_solution_once_whoever_finds_it(
        orders in (0..150u32).prop_flat_map(|solutions| {
            let order = Just(Vec::from_iter(0..solutions)).prop_shuffle();
            prop::collection::vec((order, 0..40_000u64, 0..300_000u64), 3)
        }),
    ) {
        let listers = ["a", "b", "c"].into_iter().zip(&orders).map(|(name, (order, pace, pause))| {
            let ticks = |at: usize| if at % 20 == 1 { *pause } else { *pace };
            let steps = order.iter().enumerate().map(|(at, &one)| (ticks(at), one));
            lister(name, steps.collect(), true)
        });
        let engine = engine(listers);
        let all = listing(&engine, odd(false), usize::MAX);
        let result = on_any_threads(&all);
        for found in [ones(&result), ones(&without_threads(&all))] {
            prop_assert!(found.into_iter().sorted().eq(0..orders[0].0.len() as u32));
        }
        let first = ones(&on_any_threads(listing(&engine, odd(false), 70)));
        prop_assert!(ones(&result).into_iter().take(70).eq(first));
    }
}

#[test]
fn a_listing_goes_on_when_the_first_to_find_a_solution_stalls() {
    for is_lead_first in [false, true] {
        let (early, late) = (vec![(0, 5)], vec![(900_000, 6), (0, 5)]);
        let mut listers = [lister("early", early, false), lister("late", late, true)];
        listers.rotate_left(usize::from(!is_lead_first));
        let engine = engine(listers);
        let all = listing(&engine, odd(false), usize::MAX);
        for result in [on_any_threads(&all), without_threads(&all)] {
            assert_eq!(
                (ones(&result), &result["status"]),
                (vec![5, 6], &json!("solved"))
            );
        }
    }
}

#[test]
fn a_backend_that_cannot_keep_up_with_the_solutions_misses_its_turns() {
    let steady = full("steady", |control, found| {
        for _ in 0..1000 {
            found.add(1);
            work(control, 5000)?;
        }
        Ok(())
    });
    let slow = shared("slow", Share::FULL.per_solution(6000), |_, _| {
        panic!("it has no turn")
    });
    let outcome = engine([steady, slow]).count(&odd(false), &Options::default());
    assert_eq!(outcome.unwrap().count, Some(1000.into()));
}

/// A built-in backend that is always given a full share and no head start.
struct Eager<B>(B);

impl<B: Backend> Backend for Eager<B> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn models(&self) -> &[Kind] {
        self.0.models()
    }

    fn features(&self, kind: Kind) -> &[Feature] {
        self.0.features(kind)
    }

    fn share(&self, _: &Model, _: Query) -> Share {
        Share::percent(10_000)
    }

    fn solve(&self, model: &Model, query: Query, to: &Control, f: &mut Findings<'_>) -> Result<()> {
        self.0.solve(model, query, to, f)
    }
}

/// Lists one solution as the standard engine would, and then stalls.
struct Once<B>(B);

impl<B: Backend> Backend for Once<B> {
    fn name(&self) -> &str {
        "once"
    }

    fn models(&self) -> &[Kind] {
        self.0.models()
    }

    fn features(&self, kind: Kind) -> &[Feature] {
        self.0.features(kind)
    }

    fn share(&self, _: &Model, _: Query) -> Share {
        Share::FULL
    }

    fn solve(&self, model: &Model, _: Query, to: &Control, f: &mut Findings<'_>) -> Result<()> {
        self.0.solve(model, Query::Best, to, f)?;
        stall(to, f)
    }
}

#[test]
fn real_backends_agree_on_which_solutions_are_the_same() {
    use crate::backends::{Sat, bitset::Bitset, hamilton::Warnsdorff};
    fn listed<P: Puzzle>(puzzle: P, once: impl Backend + 'static) -> usize {
        let engine = Engine::empty()
            .backend(once)
            .backend(Eager(Sat::cdcl()))
            .backend(Eager(Sat::varisat()))
            .reductions(&[crate::reduce::COVER_TO_CNF, crate::reduce::GRAPH_TO_CNF]);
        let result = on_any_threads(listing(&engine, puzzle, usize::MAX));
        result["solutions"].as_array().unwrap().len()
    }
    let queens: puzzles::Queens = read(json!({"size": 8}));
    assert_eq!(listed(queens, Once(Bitset)), 92);
    for (goal, directed, wanted) in [
        ("hamiltonian-cycle", false, 12),
        ("hamiltonian-cycle", true, 24),
        ("hamiltonian-path", false, 120),
    ] {
        let edges = Vec::from_iter("cabed".chars().map(String::from).permutations(2));
        let graph = json!({"edges": edges, "directed": directed, "goal": goal});
        assert_eq!(
            listed(read::<puzzles::Graph>(graph), Once(Warnsdorff)),
            wanted
        );
    }
}

#[test]
fn the_ticks_of_a_count_do_not_depend_on_the_threads() {
    fn ticks<P: Puzzle>(fields: Value) {
        let puzzle: P = read(fields);
        on_any_threads(|options| {
            let outcome = Engine::standard().count(&puzzle, &options.clone().stats(true));
            let outcome = outcome.unwrap();
            assert_eq!(outcome.status, Status::Solved);
            json!(outcome.stats.iter().find(|stat| stat.0 == "ticks").unwrap())
        });
    }
    ticks::<puzzles::Queens>(json!({"size": 11}));
    ticks::<puzzles::KnightsTour>(json!({"rows": 6, "cols": 6, "closed": true}));
    let dominoes = json!([{"name": "D", "shape": ["##"], "copies": 72}]);
    let board = vec!["#".repeat(8); 18];
    ticks::<puzzles::Packing>(json!({"board": board, "pieces": dominoes}));
}
