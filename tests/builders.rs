//! The builders' hooks and weights, used from outside the crate.

use engine::encode::{Clauses, Cover, Encoding, States};
use engine::model::Count;
use engine::testing::verify;
use engine::{Control, Engine, ErrorKind, Instance, Options, Puzzle, Request, Result, Score};
use itertools::Itertools;

/// Sort the stack by flipping its top, in the fewest flips.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Pancakes {
    stack: Vec<u16>,
    /// Added to the bound that each move states, which makes that inadmissible.
    excess: u32,
}

/// Whether the pancakes at `at` and below it, which may be the plate, are not neighbours in size.
fn is_gap(stack: &[u16], upper: u16, at: usize) -> u32 {
    let lower = stack.get(at + 1).copied().unwrap_or(stack.len() as u16);
    u32::from(upper.abs_diff(lower) > 1)
}

/// A flip closes one gap at most.
fn gaps(stack: &[u16]) -> u32 {
    (0..stack.len())
        .map(|at| is_gap(stack, stack[at], at))
        .sum()
}

impl Puzzle for Pancakes {
    const NAME: &str = "pancakes";
    const EXAMPLE: &str = r#"{"stack": [1, 0], "excess": 0}"#;
    type Solution = Vec<usize>;

    fn encode<'a>(&'a self, _: &'a Control) -> Result<Encoding<'a, Vec<usize>>> {
        let excess = self.excess;
        let mut states = States::of_slices(&self.stack, <[u16]>::is_sorted, move |stack, moves| {
            let before = gaps(stack) + excess;
            for last in 1..stack.len() {
                let after =
                    before + is_gap(stack, stack[0], last) - is_gap(stack, stack[last], last);
                moves.add_bounded(last, after, |next| next[..=last].reverse());
            }
        });
        states.lower_bound(gaps);
        states.guess(|stack, bound| 2 * bound + u32::from(stack[0] > 0));
        states.decode(|flips| flips)
    }

    fn check(&self, flips: &Vec<usize>) -> Result<(), String> {
        let mut stack = self.stack.clone();
        for &last in flips {
            stack.get_mut(..=last).ok_or("too deep")?.reverse();
        }
        stack.is_sorted().then_some(()).ok_or("not sorted".into())
    }
}

#[test]
fn partial_expansion_needs_as_few_flips_as_breadth_first_search() {
    let fewest = (0..5).permutations(5).map(|stack| {
        let agreed = verify(&Pancakes { stack, excess: 0 });
        assert_eq!(agreed.backends, ["astar", "bfs"]);
        agreed.objective.unwrap()
    });
    // The known numbers of stacks of five that take from no flip to five.
    let stacks = fewest.counts().into_iter().sorted().map(|(_, n)| n);
    assert_eq!(stacks.collect_vec(), [1, 4, 12, 35, 48, 20]);
}

#[test]
fn a_stated_bound_above_the_solution_is_an_error() {
    let (stack, excess) = (vec![2, 0, 3, 1], 3);
    let ending = Engine::standard().solve(&Pancakes { stack, excess }, &Options::default());
    assert_eq!(ending.err().map(|e| e.kind()), Some(ErrorKind::Internal));
}

/// Choose `taken` of the numbers below `of`.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Choice {
    of: u8,
    taken: u8,
    /// Added to the numbers left when a subtree is counted, which makes the count wrong.
    excess: u8,
}

/// The places that are filled; the others are zero.
fn chosen(state: &[u8]) -> &[u8] {
    &state[..state.partition_point(|&number| number > 0)]
}

impl Puzzle for Choice {
    const NAME: &str = "choice";
    const EXAMPLE: &str = r#"{"of": 4, "taken": 2, "excess": 0}"#;
    type Solution = Vec<u8>;

    fn encode<'a>(&'a self, _: &'a Control) -> Result<Encoding<'a, Vec<u8>>> {
        let Choice { of, taken, excess } = *self;
        let highest = |state: &[u8]| chosen(state).last().copied().unwrap_or(0);
        let start = vec![0u8; taken.into()];
        let is_full = |state: &[u8]| !state.contains(&0);
        let mut tree = States::tree_of_slices(&start, is_full, move |state, moves| {
            for number in (highest(state) + 1..=of).filter(|_| !is_full(state)) {
                moves.add_with((), |next| next[chosen(state).len()] = number);
            }
        });
        tree.count_goals(move |state| {
            let (left, missing) = (
                of + excess - highest(state),
                state.len() - chosen(state).len(),
            );
            (state[0] > 0).then(|| Count::binomial(left.into(), missing as u64))
        });
        tree.decode_goal(|goal| goal.iter().map(|number| number - 1).collect())
    }

    fn check(&self, numbers: &Vec<u8>) -> Result<(), String> {
        let ascends = numbers.iter().chain([&self.of]).is_sorted_by(|a, b| a < b);
        let is_right = ascends && numbers.len() == usize::from(self.taken);
        is_right.then_some(()).ok_or("not a choice".into())
    }
}

#[test]
fn subtrees_counted_at_once_add_up_to_the_listing_and_far_beyond() {
    let choice = |of, taken| Choice {
        of,
        taken,
        excess: 0,
    };
    assert_eq!(verify(&choice(9, 5)).count, Some(126));
    let counted = Engine::standard().count(&choice(100, 50), &Options::default());
    let count = counted.unwrap().count.unwrap().to_string();
    assert_eq!(count, "100891344545564193334812497256");
}

#[test]
#[should_panic(expected = "`count_goals` gives")]
fn the_test_kit_catches_a_wrong_count_of_a_subtree() {
    verify(&Choice {
        of: 4,
        taken: 2,
        excess: 1,
    });
}

/// Choose some of the numbers so that no two neighbours are chosen, at the least cost.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Picks {
    costs: Vec<i64>,
    is_cover: bool,
}

impl Puzzle for Picks {
    const NAME: &str = "picks";
    const EXAMPLE: &str = r#"{"costs": [1], "is_cover": true}"#;
    type Solution = Vec<usize>;

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Vec<usize>>> {
        let all = 0..self.costs.len();
        if self.is_cover {
            let mut cover = Cover::new(control);
            (0..=all.end).try_for_each(|gap| cover.times(gap, 0..=1))?;
            all.clone()
                .try_for_each(|at| cover.option(at, [at, at + 1]))?;
            cover.cheapest(|&at| self.costs[at]);
            return cover.decode(|chosen| chosen);
        }
        let mut clauses = Clauses::new(control);
        clauses.helpers([usize::MAX])?;
        clauses.variables(all.clone())?;
        (1..all.end).try_for_each(|at| clauses.at_most_one([at - 1, at]))?;
        clauses.cheapest(all.flat_map(|at| [(at, self.costs[at] - 2), (at, 2)]))?;
        clauses.decode(|chosen| chosen)
    }

    fn check(&self, chosen: &Vec<usize>) -> Result<(), String> {
        let are_apart = chosen.windows(2).all(|pair| pair[0] + 1 < pair[1]);
        are_apart.then_some(()).ok_or("two are neighbours".into())
    }

    fn cost(&self, chosen: &Vec<usize>) -> Option<impl Into<Score>> {
        let cost: i64 = chosen.iter().map(|&at| self.costs[at]).sum();
        Some(cost)
    }
}

#[test]
fn covers_and_clauses_take_weights_of_either_sign() {
    for is_cover in [true, false] {
        let costs = vec![-3, -5, -4, 2, 0, -1, -7, -5];
        let puzzle = Picks { costs, is_cover };
        assert_eq!(verify(&puzzle).count, Some(55));
        let instance = Instance::of(puzzle).unwrap();
        let control = Control::new(&Options::default());
        let report = Engine::standard()
            .report(&instance, &Request::solve(), &control)
            .unwrap();
        assert_eq!((report.objective, report.bound), (Some(-14), Some(-14)));
    }
}
