//! What each constraint means, for the check. It shares nothing with the encoder.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::builtins::{Builtin, Relation};
use super::program::{Atom, Call, Reification};

pub(super) fn value(atom: Atom, variables: &[i64]) -> i64 {
    match atom {
        Atom::Fixed(number) => number,
        Atom::Variable(number) => variables[number as usize],
    }
}

/// Whether `call` holds when the variables have these values.
pub(super) fn holds(call: &Call, variables: &[i64]) -> bool {
    let of = |&atom: &Atom| i128::from(value(atom, variables));
    let arguments = call.arguments.iter();
    let arguments = arguments.map(|own| own.atoms().iter().map(of).collect_vec());
    let is_true = is_true(call, &arguments.collect_vec());
    match call.reified {
        Some((Reification::Full, flag)) => is_true == (of(&flag) == 1),
        Some((Reification::Half, flag)) => is_true || of(&flag) == 0,
        None => is_true,
    }
}

fn compare<T: Ord>(left: T, relation: Relation, right: T) -> bool {
    match relation {
        Relation::Equal => left == right,
        Relation::NotEqual => left != right,
        Relation::AtMost => left <= right,
        Relation::Below => left < right,
    }
}

fn is_true(call: &Call, arguments: &[Vec<i128>]) -> bool {
    let (first, one) = (&arguments[0], |place: usize| arguments[place][0]);
    let places = |place: usize, first: usize| {
        arguments[place]
            .iter()
            .map(|own| own - i128::from(call.first_index(first)))
            .collect_vec()
    };
    let mut all = arguments.iter().flatten().copied();
    match call.builtin {
        Builtin::Compare(relation) => compare(one(0), relation, one(1)),
        Builtin::Linear(relation) => {
            let mut terms = first.iter().zip(&arguments[1]);
            let sum = terms.try_fold(0_i128, |sum, (k, x)| sum.checked_add(k * x));
            sum.is_some_and(|sum| compare(sum, relation, one(2)))
        }
        Builtin::Lexicographic(relation) => compare(first, relation, &arguments[1]),
        Builtin::Member => call.set(1).contains(one(0) as i64),
        Builtin::Clause => first.contains(&1) || arguments[1].contains(&0),
        Builtin::And => all.all(|flag| flag == 1),
        Builtin::Or => all.any(|flag| flag == 1),
        Builtin::Odd => all.sum::<i128>() % 2 == 1,
        Builtin::Absolute => one(0).abs() == one(1),
        Builtin::Plus => one(0) + one(1) == one(2),
        Builtin::Times => one(0) * one(1) == one(2),
        Builtin::Quotient => one(0).checked_div(one(1)) == Some(one(2)),
        Builtin::Remainder => one(0).checked_rem(one(1)) == Some(one(2)),
        Builtin::Power => power(one(0), one(1)) == Some(one(2)),
        Builtin::Minimum => all.next_back() == all.min(),
        Builtin::Maximum => all.next_back() == all.max(),
        Builtin::Element => at(&arguments[1], one(0) - 1) == Some(one(2)),
        Builtin::AllDifferent => first.iter().all_unique(),
        Builtin::Table => arguments[1].chunks(first.len()).contains(&&first[..]),
        Builtin::Regular => {
            let end = first.iter().try_fold(one(4), |state, &symbol| {
                let is_known = state > 0 && (1..=one(2)).contains(&symbol);
                at(&arguments[3], (state - 1) * one(2) + symbol - 1).filter(|_| is_known)
            });
            end.is_some_and(|end| end > 0 && call.set(5).contains(end as i64))
        }
        Builtin::Circuit | Builtin::Subcircuit => {
            let next = places(0, 1);
            let moving = (0..)
                .zip(&next)
                .filter(|(own, next)| own != *next)
                .map(|own| own.0)
                .collect_vec();
            let (mut place, mut seen) = (moving.first().copied(), FxHashSet::default());
            while let Some(here) = place.filter(|&here| seen.insert(here)) {
                place = at(&next, here);
            }
            let is_whole = next.len() > 1 && moving.len() == next.len();
            place == moving.first().copied()
                && seen.len() == moving.len()
                && (is_whole || call.builtin == Builtin::Subcircuit)
        }
        Builtin::Inverse => {
            let back = places(1, 2);
            back.len() == first.len()
                && (0..)
                    .zip(places(0, 3))
                    .all(|(own, there)| at(&back, there) == Some(own))
        }
        Builtin::BinPacking => {
            let bins = places(1, 3);
            let load = |bin: i128| {
                bins.iter()
                    .zip(&arguments[2])
                    .filter(|own| *own.0 == bin)
                    .map(|own| own.1)
                    .sum()
            };
            bins.iter().all(|&own| at(first, own).is_some())
                && (0..).zip(first).all(|(bin, &own)| own == load(bin))
        }
        Builtin::Cardinality => {
            let count = |value: &i128| first.iter().filter(|&own| own == value).count() as i128;
            arguments[1]
                .iter()
                .map(count)
                .eq(arguments[2].iter().copied())
        }
        Builtin::Precede => arguments.split_last().is_some_and(|(values, chain)| {
            let place = |value: &i128| values.iter().position(|own| own == value);
            chain
                .iter()
                .flatten()
                .tuple_windows()
                .all(|(a, b)| place(b).is_none_or(|b| place(a).is_some_and(|a| a < b)))
        }),
        Builtin::Connected => {
            let steps = arguments[1]
                .iter()
                .zip(&arguments[2])
                .flat_map(|(&a, &b)| [(a, b), (b, a)])
                .into_group_map();
            let mut left =
                FxHashSet::from_iter((1..).zip(first).filter(|own| *own.1 == 1).map(|own| own.0));
            let mut open = Vec::from_iter(left.iter().next().copied());
            while let Some(own) = open.pop() {
                open.extend(
                    steps
                        .get(&own)
                        .filter(|_| left.contains(&own))
                        .into_iter()
                        .flatten(),
                );
                left.remove(&own);
            }
            left.is_empty()
        }
        Builtin::NoOverlap | Builtin::Cumulative
            if arguments[1..].iter().flatten().any(|&own| own < 0) =>
        {
            false
        }
        Builtin::StrictNoOverlap | Builtin::StrictRectangles | Builtin::Rectangles => {
            let (corners, sizes) = arguments.split_at(arguments.len() / 2);
            let is_before = |a: usize, b: usize| {
                corners
                    .iter()
                    .zip(sizes)
                    .any(|(corner, size)| corner[a] + size[a] <= corner[b])
            };
            let is_free = |own: usize| {
                call.builtin == Builtin::Rectangles && sizes.iter().any(|size| size[own] == 0)
            };
            sizes.iter().flatten().all(|&own| own >= 0)
                && (0..first.len())
                    .array_combinations()
                    .all(|[a, b]| is_before(a, b) || is_before(b, a) || is_free(a) || is_free(b))
        }
        Builtin::NoOverlap => peak(first, &arguments[1], &vec![1; first.len()]) <= 1,
        Builtin::Cumulative => peak(first, &arguments[1], &arguments[2]) <= one(3),
    }
}

fn at(entries: &[i128], index: i128) -> Option<i128> {
    entries.get(usize::try_from(index).ok()?).copied()
}

fn power(base: i128, exponent: i128) -> Option<i128> {
    match (base, exponent) {
        (_, 0) | (1, _) => Some(1),
        (-1, _) => Some(if exponent % 2 == 0 { 1 } else { -1 }),
        (0, _) => (exponent > 0).then_some(0),
        (_, ..0) => Some(0),
        _ => base.checked_pow(exponent.try_into().ok()?),
    }
}

/// The most that the tasks demand at any one time.
fn peak(starts: &[i128], durations: &[i128], demands: &[i128]) -> i128 {
    let tasks = itertools::izip!(starts, durations, demands);
    let changes =
        tasks.flat_map(|(&start, length, &need)| [(start, need), (start + length, -need)]);
    let loads = changes.sorted_unstable().scan(0, |load, (_, change)| {
        *load += change;
        Some(*load)
    });
    loads.max().unwrap_or(0)
}
