//! Every method against brute force, with thresholds so low that each one really runs.

mod models;

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;

use self::models::*;
use super::frontier::Frontier;
use super::tuning::Repacking;
use super::walk::Walk;
use super::*;
use crate::backend::Transcript;
use crate::backends::common::simd::{Job, Portable};
use crate::control::Options;
use crate::model::{Bounds, Count, Lists, Shard, Use, small_covers};
use crate::platform::threads;

/// The usual tuning and, for each kernel, some that skip the trial and take every other turn.
fn tunings() -> Vec<Tuning> {
    let eager = |kernel| Tuning {
        repacking: Repacking::Always,
        trial_nodes: 0,
        turn_nodes: 1,
        memo_nodes: 0,
        lp_nodes: 0,
        dp_steps: 0,
        ..Tuning::new(kernel)
    };
    let fastest = Kernel::chosen().unwrap();
    let mut tunings = Kernel::available().into_iter().map(eager).collect_vec();
    tunings.extend([
        Tuning::new(fastest),
        Tuning {
            repacking: Repacking::Never,
            ..eager(fastest)
        },
        Tuning {
            dp_steps: u64::MAX,
            ..eager(fastest)
        },
        Tuning {
            dense_options: 0,
            trial_nodes: 1,
            ..eager(fastest)
        },
        Tuning {
            dense_options: 6,
            restarts: 0,
            ..eager(fastest)
        },
    ]);
    tunings
}

fn run_on(threads: usize, tuning: Tuning, cover: &ExactCover, query: Query) -> Transcript {
    let control = Control::new(&Options::default().threads(threads));
    let solve = |findings: &mut Findings<'_>| tuning.solve(cover, query, &control, findings);
    // A test's own stack is too small for the dense search without optimisation.
    let mut transcript = threads::beside(|| Transcript::of(&control, solve), || ());
    transcript.ending.as_ref().unwrap();
    transcript
        .answers
        .iter_mut()
        .for_each(|answer| answer.sort_unstable());
    transcript
}

fn run(tuning: Tuning, cover: &ExactCover, query: Query) -> Transcript {
    run_on(1, tuning, cover, query)
}

/// Every solution in order, by trying each option in and out. It only stops at a clash or where
/// an item has run out of options, and so reaches further than trying all sets.
fn backtrack(cover: &ExactCover) -> Vec<Vec<u32>> {
    fn extend(
        cover: &ExactCover,
        next: usize,
        left: &mut [Bounds],
        chosen: &mut Vec<u32>,
        all: &mut Vec<Vec<u32>>,
    ) {
        let fits = |option: &usize| {
            cover.options[*option]
                .iter()
                .all(|used| left[used.item as usize].high > 0)
        };
        let fitting = (next..cover.options.len()).filter(fits).collect_vec();
        let mut offers = vec![0; left.len()];
        fitting
            .iter()
            .flat_map(|&option| &cover.options[option])
            .for_each(|used| offers[used.item as usize] += 1);
        if left
            .iter()
            .zip(offers)
            .any(|(bounds, offers)| offers < bounds.low)
        {
            return;
        }
        let Some(&option) = fitting.first() else {
            return all.push(chosen.clone());
        };
        let mut after = left.to_vec();
        for used in &cover.options[option] {
            let Bounds { low, high } = after[used.item as usize];
            after[used.item as usize] = Bounds {
                low: low.saturating_sub(1),
                high: high - 1,
            };
        }
        chosen.push(option as u32);
        extend(cover, option + 1, &mut after, chosen, all);
        chosen.pop();
        extend(cover, option + 1, left, chosen, all);
    }
    let (mut left, mut all) = (cover.bounds.clone(), Vec::new());
    left.resize(cover.items, Bounds { low: 0, high: 1 });
    extend(cover, 0, &mut left, &mut Vec::new(), &mut all);
    all
}

fn assert_is_true(witness: &Witness, cover: &ExactCover) {
    match witness {
        Witness::Uncoverable(item) => {
            let offers = cover
                .options
                .entries()
                .iter()
                .filter(|used| used.item == *item)
                .count();
            assert!(offers < cover.bounds[*item as usize].low as usize);
        }
        Witness::Weights { weights, modulus } => {
            let weight = |item: u32| {
                weights
                    .iter()
                    .find(|pair| pair.0 == item)
                    .map_or(0, |pair| pair.1)
            };
            for uses in cover.options.iter() {
                assert_eq!(
                    uses.iter().map(|used| weight(used.item)).sum::<u32>() % modulus,
                    0
                );
            }
            let bounds = |item: u32| cover.bounds[item as usize];
            assert!(
                weights
                    .iter()
                    .all(|&(item, _)| bounds(item).low == bounds(item).high)
            );
            assert_ne!(
                weights
                    .iter()
                    .map(|&(item, weight)| bounds(item).low * weight)
                    .sum::<u32>()
                    % modulus,
                0
            );
        }
        other => assert_eq!(*other, Witness::Exhausted),
    }
}

/// Holds every method and query to `truth`, the solutions in order.
fn assert_agrees(cover: &ExactCover, truth: &[Vec<u32>]) {
    let ordered = ExactCover {
        objective: Objective::FirstInOrder,
        ..cover.clone()
    };
    for tuning in tunings() {
        let counted = run(tuning, cover, Query::Count);
        assert_eq!(counted.count, Count::from(truth.len() as u64), "{tuning:?}");
        if tuning.dp_steps == u64::MAX {
            assert_eq!(run_on(3, tuning, cover, Query::Count).count, counted.count);
        }
        let listed = run(tuning, cover, Query::All).answers;
        assert_eq!(
            listed.iter().sorted().collect_vec(),
            truth.iter().sorted().collect_vec(),
            "{tuning:?}"
        );
        let any = run(tuning, cover, Query::Best);
        assert_eq!(any.answers.len(), truth.len().min(1), "{tuning:?}");
        let first = run(tuning, &ordered, Query::Best).answers;
        assert_eq!(first.last(), truth.first(), "{tuning:?}");
        assert!(
            any.answers
                .iter()
                .chain(&first)
                .all(|answer| truth.contains(answer))
        );
        assert_is_true(&counted.witness, cover);
        assert_is_true(&any.witness, cover);
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(150))]

    #[test]
    fn random_covers_agree_with_brute_force(cover in small_covers(false)) {
        let truth = cover.answers_in_order();
        assert_agrees(&cover, &truth);
        let ordered = ExactCover { objective: Objective::FirstInOrder, ..cover };
        prop_assert_eq!(run(tunings()[0], &ordered, Query::All).answers, truth);
    }

    #[test]
    fn pieces_with_holes_agree_with_backtracking(cover in tight_pieces()) {
        assert_agrees(&cover, &backtrack(&cover));
    }

    #[test]
    fn tilings_agree_with_backtracking(cover in tilings()) {
        assert_agrees(&cover, &backtrack(&cover));
    }

    #[test]
    fn boards_with_gaps_agree_with_backtracking(missing in vec(0..24u32, 0..5)) {
        let cover = dominoes([6, 4], &missing);
        assert_agrees(&cover, &backtrack(&cover));
    }

    #[test]
    fn the_lp_bound_refutes_only_what_has_no_solution(cover in prop_oneof![small_covers(false), tight_pieces()]) {
        let live = (0..cover.options.len() as u32).collect_vec();
        let (is_refuted, _) = lp_bound::refutes(&cover, &[], &live, &Control::for_tests()).unwrap();
        prop_assert!(!is_refuted || run(Tuning::new(Kernel::chosen().unwrap()), &cover, Query::Count).count.is_zero());
    }

    #[test]
    fn shards_add_up_on_any_number_of_threads(cover in prop_oneof![small_covers(false), tilings()], parts in 1..4u32) {
        let (tunings, mut total, mut splits) = (tunings(), Count::default(), BTreeSet::new());
        for part in 1..=parts {
            let query = Query::CountShard(Shard { part, parts });
            let shard = run_on(part as usize, tunings[2 * part as usize - 1], &cover, query);
            total += shard.count;
            splits.insert(shard.split.unwrap());
        }
        prop_assert_eq!(total, run(tunings[0], &cover, Query::Count).count);
        prop_assert_eq!(splits.len(), 1);
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(400))]

    #[test]
    fn orbits_agree_with_turning_every_solution((cover, turns) in symmetric_covers()) {
        let images = &cover.symmetries.as_ref().unwrap()[0];
        let turn = |options: &BTreeSet<Vec<Use>>| {
            let moved = |used: &Use| Use { item: images[used.item as usize], ..*used };
            Some(options.iter().map(|uses| uses.iter().map(moved).sorted().collect()).collect())
        };
        let least_turn = |answer: Vec<u32>| {
            let options = answer.iter().map(|&option| cover.options[option as usize].to_vec()).collect();
            std::iter::successors(Some(options), turn).take(turns as usize).min()
        };
        let orbits = cover.answers_in_order().into_iter().map(least_turn).unique().count();
        for tuning in tunings() {
            prop_assert_eq!(run(tuning, &cover, Query::CountUpToSymmetry).count, Count::from(orbits as u64));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(20))]

    /// These are too large for brute force, so the plain count says whether there is a solution.
    #[test]
    fn pruned_search_agrees_with_the_plain_one(kinds in vec(4..SHAPES.len(), 1..4), pieces in 5..7usize) {
        let cover = pieces_on([5, 5], &kinds.iter().copied().cycle().take(pieces).collect_vec());
        let plain = Tuning { dense_options: 0, ..Tuning::new(Kernel::chosen().unwrap()) };
        let ordered = ExactCover { objective: Objective::FirstInOrder, ..cover.clone() };
        let first = run(plain, &cover, Query::All).answers.into_iter().min();
        for tuning in tunings() {
            prop_assert_eq!(run(tuning, &ordered, Query::Best).answers.pop(), first.clone());
        }
    }

    #[test]
    fn threads_do_not_change_the_solution(missing in vec(0..48u32, 2)) {
        let tuning = Tuning { dense_options: 30, restarts: 0, ..tunings()[0] };
        let solve = |threads| run_on(threads, tuning, &dominoes([8, 6], &missing), Query::Best).answers;
        prop_assert_eq!(solve(1), solve(3));
    }
}

#[test]
fn every_kernel_walks_the_same_tree_at_every_width() {
    for side in [4, 8, 11, 14, 18, 22] {
        let shapes = [
            (0, Bounds { low: 0, high: 99 }),
            (1, Bounds { low: 2, high: 9 }),
        ];
        let shapes = shapes
            .into_iter()
            .chain((2..6).map(|shape| (shape, Bounds { low: 0, high: 30 })));
        let cover = tiling([side, side], &shapes.collect_vec());
        let walk = |mut dense: Box<dyn Dense>| {
            let (control, mut answers) = (Control::for_tests(), Vec::new());
            let mut keep = |answer: &[u32]| {
                answers.push(answer.to_vec());
                Ok(())
            };
            let mut walk = Walk::new(&control, 1_500, Some(&mut keep));
            // That would change the tree wherever sizes are kept.
            walk.weighs_failures = false;
            dense.load_whole(&cover, 1, None);
            let ending = (dense.explore(&[], None, &mut walk), walk.chosen.clone());
            drop(walk);
            (ending, answers)
        };
        let walk_with = |dense| threads::beside(|| walk(dense), || ());
        let plain = dense::Packer {
            repacking: Repacking::WhereItPays,
            has_fast_extract: false,
        };
        // Sixteen lanes in plain code try the layout of AVX-512 on any processor.
        let reference = walk_with(plain.run::<Portable<16>>());
        assert!(!reference.0.1.is_empty() || !reference.1.is_empty());
        for (kernel, repacking) in iproduct!(
            Kernel::available(),
            [Repacking::WhereItPays, Repacking::Always, Repacking::Never]
        ) {
            assert_eq!(walk_with(dense::new(kernel, repacking)), reference);
        }
    }
}

#[test]
fn dynamic_programming_counts_past_64_and_256_bits() {
    // The tilings of a strip two wide are the Fibonacci numbers.
    for length in [300, 400] {
        let one = num_bigint::BigUint::from(1u8);
        let (fibonacci, _) = (0..length).fold((one.clone(), one), |(a, b), _| (b.clone(), a + b));
        let counted = run(
            Tuning::new(Kernel::chosen().unwrap()),
            &dominoes([length, 2], &[]),
            Query::Count,
        );
        assert_eq!(counted.count, Count(fibonacci));
    }
    let pieces = [0, 1].map(|shape| (shape, Bounds { low: 1, high: 5 }));
    assert!(Frontier::new(&tiling([6, 3], &pieces), &Control::for_tests()).is_some());
}

#[test]
fn a_narrow_order_is_found_for_shuffled_items() {
    let board = dominoes([12, 12], &[]);
    let shuffled = |used: &Use| Use::plain(used.item * 55 % 144);
    let options = board.options.iter().map(|uses| uses.iter().map(shuffled));
    let cover = ExactCover {
        options: options.collect(),
        ..board.without_options()
    };
    assert!(Frontier::new(&cover, &Control::for_tests()).is_none());
    let counted = run(Tuning::new(Kernel::chosen().unwrap()), &cover, Query::Count);
    assert_eq!(counted.count, 53_060_477_521_960_000.into());
}

#[test]
fn too_many_pigeons_are_counted_without_a_search() {
    let options = iproduct!(0..30, 30..59).map(|(pigeon, hole)| [pigeon, hole].map(Use::plain));
    let cover = ExactCover {
        bounds: vec![Bounds::ONCE; 30],
        items: 59,
        options: options.collect(),
        ..ExactCover::default()
    };
    assert!(
        run(Tuning::new(Kernel::chosen().unwrap()), &cover, Query::Count)
            .count
            .is_zero()
    );
}

proptest! {
    #![proptest_config(crate::seeded::cases(30))]

    /// These have several words of options, which the models for brute force do not.
    #[test]
    fn coloured_tables_count_alike_in_every_search(rows in vec((0..5u32, [1..6u32, 1..6u32]), 66..140)) {
        let option = |&(table, colours): &(u32, [u32; 2])| {
            let [own, next] = [0, 1].map(|side| Use { item: 5 + (table + side as u32) % 5, colour: colours[side] });
            [Use::plain(table), own, next]
        };
        let sorted = rows.iter().copied().sorted().collect_vec();
        let ways = |values: Vec<u32>| {
            let fitting = |table: usize| rows.iter().filter(|row| **row == (table as u32, [values[table], values[(table + 1) % 5]])).count();
            (0..5).map(fitting).product::<usize>() as u64
        };
        let truth: u64 = (0..5).map(|_| 1..6).multi_cartesian_product().map(ways).sum();
        for (rows, tuning) in [&rows, &sorted].into_iter().cycle().zip(tunings()) {
            let cover = ExactCover { bounds: vec![Bounds::ONCE; 5], items: 10, options: rows.iter().map(option).collect(), ..ExactCover::default() };
            prop_assert_eq!(run(tuning, &cover, Query::Count).count, truth.into(), "{:?}", tuning);
        }
    }
}

#[test]
fn a_mutilated_board_is_refuted_by_weights() {
    let cover = dominoes([40, 40], &[0, 1599]);
    for query in [Query::Best, Query::All, Query::Count] {
        let witness = run(Tuning::new(Kernel::chosen().unwrap()), &cover, query).witness;
        assert!(matches!(witness, Witness::Weights { .. }));
        assert_is_true(&witness, &cover);
    }
}

#[test]
fn the_lp_bound_sees_that_five_squares_need_a_side_of_six() {
    let refutes = |side| {
        let cover = pieces_on([side, side], &[4; 5]);
        let live = (0..cover.options.len() as u32).collect_vec();
        lp_bound::refutes(&cover, &[], &live, &Control::for_tests())
            .unwrap()
            .0
    };
    assert!(refutes(5) && !refutes(6));
}

#[test]
fn a_deep_solution_needs_no_deep_stack() {
    let solve = || {
        let (tuning, control) = (Tuning::new(Kernel::chosen().unwrap()), Control::for_tests());
        let cover = dominoes([120, 120], &[]);
        Transcript::of(&control, |findings| {
            tuning.solve(&cover, Query::Best, &control, findings)
        })
    };
    let solved = std::thread::Builder::new()
        .stack_size(threads::SMALL_STACK_BYTES)
        .spawn(solve)
        .unwrap()
        .join()
        .unwrap();
    assert_eq!(solved.answers[0].len(), 7_200);
}

#[test]
fn an_untrue_symmetry_is_an_error() {
    let options: Lists<Use> = [[Use::plain(0)]].into_iter().collect();
    let cover = ExactCover {
        options,
        symmetries: Some(vec![vec![1, 0]]),
        ..dominoes([1, 2], &[])
    };
    let (control, tuning) = (Control::for_tests(), tunings()[0]);
    let ending = Transcript::of(&control, |found| {
        tuning.solve(&cover, Query::CountUpToSymmetry, &control, found)
    })
    .ending;
    assert!(ending.unwrap_err().to_string().contains("does not have"));
}
