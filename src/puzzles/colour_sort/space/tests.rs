//! The encoder against the rules as the check has them, over whole spaces.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use proptest::prelude::*;

use super::super::position::Position;
use super::super::{Capacity, Rule};
use super::*;
use crate::model::{Model, Space, Successors};

/// Up to four colours of uneven numbers, spread over tubes of any sizes that need not be full.
fn puzzles() -> impl Strategy<Value = ColourSort> {
    let rules = prop::sample::select(vec![Rule::Pour, Rule::WholeRun, Rule::Ball]);
    let goals = prop::sample::select(vec![Goal::OneTube, Goal::FullTubes, Goal::Reveal]);
    let sizes = prop_oneof![
        (2..5usize, 4..6usize).prop_map(|(size, tubes)| vec![size; tubes]),
        prop::collection::vec(1..5usize, 4..6)
    ];
    let items = prop::collection::vec((0..4usize, 0..5usize), 0..13);
    (items, sizes, rules, goals).prop_map(|(items, sizes, rule, goal)| {
        let (mut tubes, mut totals) = (vec![Vec::new(); sizes.len()], [0; 4]);
        for (colour, tube) in items {
            // Two colours are likelier to fill several tubes each.
            let (colour, tube) = (
                if goal == Goal::FullTubes {
                    colour % 2
                } else {
                    colour
                },
                tube % sizes.len(),
            );
            if tubes[tube].len() < sizes[tube]
                && (goal != Goal::OneTube || totals[colour] < sizes[0])
            {
                totals[colour] += 1;
                let is_hidden = goal == Goal::Reveal && tubes[tube].is_empty() && colour < 2;
                tubes[tube].push(if is_hidden {
                    HIDDEN.into()
                } else {
                    colour.to_string()
                });
            }
        }
        ColourSort {
            tubes,
            capacity: Some(Capacity::of(sizes)),
            rule,
            goal: Some(goal),
            ..ColourSort::default()
        }
    })
}

/// Whether the encoder finds that no position is a goal, and has a space of one flag.
fn is_stuck(encoding: &Encoding<'_, Solution>) -> bool {
    encoding.explain.as_ref().unwrap()(Witness::Reachable(2))
        .is_some_and(|reason| !reason.starts_with("all 2"))
}

type Unordered = Vec<(Vec<usize>, usize)>;

fn unordered(position: &Position) -> Unordered {
    // Tubes that are larger than all the items together are alike.
    let most = position.tubes.concat().len() + usize::from(position.goal == Goal::FullTubes);
    position
        .tubes
        .iter()
        .cloned()
        .zip(position.sizes.iter().map(|&size| size.min(most)))
        .sorted()
        .collect()
}

fn poured(position: &Position) -> impl Iterator<Item = Position> {
    let pairs = (0..position.tubes.len()).cartesian_product(0..position.tubes.len());
    pairs
        .filter(|_| position.uncovered().is_none())
        .filter_map(|(from, to)| {
            let mut next = position.clone();
            next.pour(from, to).ok().map(|_| next)
        })
}

fn successors(position: &Position) -> BTreeSet<Unordered> {
    let all = poured(position).map(|next| unordered(&next));
    all.filter(|next| *next != unordered(position)).collect()
}

/// Plain breadth-first search over the rules.
fn fewest_moves(puzzle: &ColourSort) -> Option<u64> {
    let (mut layer, mut seen) = (vec![Position::of(puzzle)], BTreeSet::new());
    for moves in 0.. {
        if layer.is_empty() || layer.iter().any(|position| position.check_goal().is_ok()) {
            return layer.first().map(|_| moves);
        }
        layer = layer
            .iter()
            .flat_map(poured)
            .filter(|next| seen.insert(unordered(next)))
            .collect();
    }
    None
}

fn space<'a>(encoding: &'a Encoding<'_, Solution>) -> &'a Space {
    match &encoding.model {
        Model::Space(space) => space,
        _ => unreachable!(),
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(300))]

    #[test]
    fn the_fewest_moves_are_those_of_breadth_first_search(puzzle in puzzles()) {
        let encoding = encode(&puzzle, &Control::for_tests()).unwrap();
        let (space, fewest) = (space(&encoding), fewest_moves(&puzzle));
        let (mut layer, mut seen, mut moves) = (vec![space.start.clone()], BTreeSet::new(), 0);
        while !layer.is_empty() && !layer.iter().any(|state| space.is_goal(state)) {
            let mut nexts = Vec::new();
            layer.iter().for_each(|state| space.expand(state, &mut nexts));
            layer = nexts.chunks(space.start.len()).map(<[_]>::to_vec).filter(|next| seen.insert(next.clone())).collect();
            moves += 1;
        }
        prop_assert_eq!(layer.first().map(|_| moves), fewest);
        prop_assert!(fewest.is_none_or(|fewest| u64::from(space.lower_bound(&space.start)) <= fewest));
    }

    #[test]
    fn states_moves_and_goals_are_those_of_the_rules(puzzle in puzzles()) {
        let encoding = encode(&puzzle, &Control::for_tests()).unwrap();
        if is_stuck(&encoding) {
            return Ok(());
        }
        let space = space(&encoding);
        let position_after = |path: &[u32]| {
            let mut position = Position::of(&puzzle);
            for step in (encoding.decode)(path).moves {
                position.make(&step).unwrap();
            }
            position
        };
        let width = space.start.len();
        let mut paths = std::collections::VecDeque::from([space.start.clone()]);
        let mut seen = BTreeMap::from([(unordered(&Position::of(&puzzle)), space.start.clone())]);
        while let Some(path) = paths.pop_front().filter(|_| seen.len() < 150) {
            let (state, position) = (&path[path.len() - width..], position_after(&path));
            prop_assert_eq!(space.is_goal(state), position.check_goal().is_ok());
            let (mut nexts, mut reached) = (Vec::new(), BTreeSet::new());
            space.expand(state, &mut nexts);
            for next in nexts.chunks(width) {
                let longer = [&path, next].concat();
                let tubes = unordered(&position_after(&longer));
                reached.insert(tubes.clone());
                match seen.insert(tubes, next.to_vec()) {
                    Some(known) => prop_assert_eq!(known, next),
                    None => paths.push_back(longer),
                }
            }
            prop_assert_eq!(reached, successors(&position));
        }
    }

    /// A bound that is zero at a goal and falls by at most one in a move never overestimates.
    #[test]
    fn the_heuristic_is_admissible_and_partial_expansion_loses_no_move(puzzle in puzzles()) {
        let encoding = encode(&puzzle, &Control::for_tests()).unwrap();
        let (space, width) = (space(&encoding), space(&encoding).start.len());
        let (mut open, mut seen) = (vec![space.start.clone()], BTreeSet::new());
        while let Some(state) = open.pop() {
            let (bound, mut all) = (space.lower_bound(&state), Vec::new());
            prop_assert!(bound == 0 || !space.is_goal(&state));
            space.expand(&state, &mut all);
            let (mut due, mut parts) = (Some(0), Successors::default());
            while let Some(bound) = due {
                due = space.expand_partly(&state, bound..=bound, &mut parts);
            }
            prop_assert!(parts.states.chunks(width).sorted().eq(all.chunks(width).sorted()));
            for (next, next_bound) in parts.iter(width) {
                prop_assert_eq!(next_bound, space.lower_bound(next));
                prop_assert!(next_bound + 1 >= bound);
                if seen.insert(next.to_vec()) {
                    open.push(next.to_vec());
                }
            }
        }
    }
}

#[test]
fn a_puzzle_without_a_sorted_position_says_what_is_lacking() {
    for (tubes, reason) in [
        ("AA AB -", "the 3 items of A do not fit into one tube"),
        (
            "AA AA -",
            "the 4 items of A do not fit into one tube, which holds 2; if a colour may fill several tubes, the goal is `full-tubes`",
        ),
        ("AB C", "each of the 3 colours needs a tube of its own"),
    ] {
        let puzzle = ColourSort::lettered(tubes, 2, Rule::Pour);
        let encoding = encode(&puzzle, &Control::for_tests()).unwrap();
        let said = encoding.explain.unwrap()(Witness::Reachable(1)).unwrap();
        assert!(said.starts_with(reason), "{said}");
    }
}
