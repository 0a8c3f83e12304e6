//! All-different and circuits, and the sums of values that are all different.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Compiler;
use super::expression::{Expression, NARROW};
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::all_different::bounds::HallIntervals;
use crate::backends::propagate::propagators::all_different::distinct_sum::{
    DistinctSum, MOST_MEMBERS,
};
use crate::backends::propagate::propagators::all_different::matching::Matching;
use crate::backends::propagate::propagators::all_different::value::{Distinct, HiddenSingles};
use crate::backends::propagate::propagators::circuit::{Reachability, Subtours};
use crate::backends::propagate::solver::listeners::Difference;
use crate::backends::propagate::store::{Atom, Domains, Int, Shape, lowest, ones};
use crate::backends::propagate::tuning::MOST_VALUE_SETS;
use crate::error::Stop;

/// Lists in `sets` the ways to add `count` of `values` to `chosen`, whose places add up to `total`.
/// Returns whether there were few enough.
fn list_sets(values: u64, count: i64, total: i64, chosen: u64, sets: &mut Vec<u64>) -> bool {
    if count == 0 {
        sets.extend((total == 0).then_some(chosen));
        return sets.len() <= MOST_VALUE_SETS;
    }
    let sum = |bits: u64| ones(bits).take(count as usize).sum::<usize>() as i64;
    let (least, most) = (sum(values), 63 * count - sum(values.reverse_bits()));
    if i64::from(values.count_ones()) < count || !(least..=most).contains(&total) {
        return true;
    }
    let (first, rest) = (lowest(values), values & (values - 1));
    list_sets(rest, count - 1, total - first, chosen | 1 << first, sets)
        && list_sets(rest, count, total, chosen, sets)
}

impl Compiler<'_> {
    /// Two variables of the shape `Bits` are not equal.
    pub fn differ(&mut self, [a, b]: [Int; 2]) {
        for (x, other) in [(a, b), (b, a)] {
            if let shift @ -63..=63 = x.offset.saturating_sub(other.offset) {
                let (cell, pattern) = (other.cell, 1 << (63 + shift));
                self.listen
                    .differences
                    .push((x.cell, Difference { cell, pattern }));
                if let Some(recorder) = self.recorder {
                    (recorder.legend_mut().differences).insert((x.cell, cell, shift), self.origin);
                }
            }
        }
    }

    pub fn all_different(&mut self, mut members: Vec<Int>) {
        self.require(Atom::constant(members.iter().all_unique()));
        if members.iter().all(|x| x.has_holes()) {
            let taken = members
                .iter()
                .filter_map(|&x| self.store.value(x))
                .sorted_unstable()
                .collect_vec();
            self.require(Atom::constant(
                taken.windows(2).all(|pair| pair[0] != pair[1]),
            ));
            members.retain(|&x| !self.store.is_fixed(x));
            for &x in &members {
                let (low, high) = self.store.bounds(x);
                let within = &taken[taken.partition_point(|&value| value < low)
                    ..taken.partition_point(|&value| value <= high)];
                within
                    .iter()
                    .for_each(|&value| self.require(x.differs(value)));
                self.spend(within.len());
            }
        }
        let (members, pairs): (Arc<[Int]>, _) =
            (members.as_slice().into(), members.len().pow(2) as u64);
        let is_short =
            members.len() <= self.tuning.pairwise_members && pairs <= self.budget.differences;
        if is_short && members.iter().all(|x| x.shape == Shape::Bits) {
            self.budget.differences -= pairs;
            members
                .iter()
                .array_combinations()
                .for_each(|pair| self.differ(pair.map(|&x| x)));
            self.spend(pairs as usize);
        } else {
            self.post(Propagator::Distinct(Distinct::new(
                members.clone(),
                &self.store,
            )));
        }
        self.post_hall_sets(members);
    }

    /// Adds the stronger rules for variables that are known to be all different.
    fn post_hall_sets(&mut self, members: Arc<[Int]>) {
        let count = members.len();
        let ends = members.iter().map(|&x| self.store.bounds(x));
        let Some((low, high)) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return;
        };
        let (span, has_holes) = (high.abs_diff(low), members.iter().all(|x| x.has_holes()));
        if count >= 3
            && has_holes
            && span < (4 * count as u64).clamp(64, u16::MAX.into())
            && count < u16::MAX.into()
        {
            let windows = span as usize / 64 + 1;
            self.post(Propagator::HiddenSingles(HiddenSingles::new(
                members.clone(),
                low,
                windows,
            )));
        }
        if has_holes && span < self.tuning.small_values && count <= 64 {
            if count >= 3 {
                self.post(Propagator::Matching(Box::new(Matching::new(
                    members.clone(),
                    low,
                ))));
            }
        } else if i128::from(low).abs().max(high.into()) < NARROW
            && let Some(negated) = members.iter().map(|x| x.taken_from(0)).collect()
        {
            self.post(Propagator::HallIntervals(Box::new(HallIntervals::new([
                members.to_vec(),
                negated,
            ]))));
        }
        self.groups.push(members);
    }

    pub fn circuit(&mut self, successors: Vec<Int>) {
        for (place, &x) in (0..).zip(&successors) {
            self.require(x.at_least(0));
            self.require(x.at_most(successors.len() as i64 - 1));
            self.require(if x.has_holes() {
                x.differs(place)
            } else {
                Atom::TRUE
            });
        }
        let shared: Arc<[Int]> = successors.as_slice().into();
        if successors.iter().all(|x| x.has_holes()) {
            self.post(Propagator::Reachability(Box::new(Reachability::new(
                shared.clone(),
            ))));
        }
        self.post(Propagator::Subtours(Box::new(Subtours::new(shared))));
        let circuit = self.origin;
        self.origin = self.derive(|recorder| recorder.distinct(circuit));
        self.all_different(successors);
    }

    /// Remembers an equation if it is a plain sum of a few small variables. A record has no
    /// rule for what follows from that and an all-different together.
    pub fn note_unit_sum(&mut self, sum: &Expression) {
        let (Some(&(sign @ (1 | -1), _)), None) = (sum.ints.first(), &self.recorder) else {
            return;
        };
        let is_plain =
            |&(weight, x): &(i128, Int)| weight == sign && x.is_small() && self.needs_values(x);
        if (2..=MOST_MEMBERS).contains(&sum.ints.len()) && sum.ints.iter().all(is_plain) {
            self.unit_sums.push((
                sum.ints.iter().map(|term| term.1.cell).collect(),
                -sum.constant * sign,
            ));
        }
    }

    /// Finds the sums whose terms are all in one all-different.
    pub fn find_distinct_sums(&mut self) -> Result<(), Stop> {
        let mut places: FxHashMap<u32, Vec<(usize, Int)>> = FxHashMap::default();
        for (group, members) in self
            .groups
            .iter()
            .enumerate()
            .filter(|_| !self.unit_sums.is_empty())
        {
            for &x in members.iter().filter(|x| x.shape == Shape::Bits) {
                places.entry(x.cell).or_default().push((group, x));
            }
        }
        for (cells, total) in std::mem::take(&mut self.unit_sums) {
            let view = |cell: &u32, group: usize| {
                let own = places.get(cell)?;
                Some(own[own.binary_search_by_key(&group, |place| place.0).ok()?].1)
            };
            let mut groups = places
                .get(&cells[0])
                .into_iter()
                .flatten()
                .take(MOST_MEMBERS);
            let found =
                groups.find_map(|place| cells.iter().map(|cell| view(cell, place.0)).collect());
            if let Some(members) = found {
                self.distinct_sum(members, total);
            }
            self.tick()?;
        }
        Ok(())
    }

    /// The bits of the members' cells have places that add up to `total`.
    fn distinct_sum(&mut self, members: Arc<[Int]>, total: i128) {
        let base = members
            .iter()
            .map(|&x| self.store.min(x))
            .fold(i64::MAX, i64::min);
        let values = members
            .iter()
            .fold(0, |all, &x| all | self.store.window(x, base));
        let total = total
            + members
                .iter()
                .map(|x| i128::from(x.offset) - i128::from(base))
                .sum::<i128>();
        let mut sets = Vec::new();
        if members
            .iter()
            .all(|&x| self.store.max(x).abs_diff(base) < 32)
            && list_sets(
                values,
                members.len() as i64,
                total.clamp(-1, 1 << 20) as i64,
                0,
                &mut sets,
            )
        {
            self.post(Propagator::DistinctSum(DistinctSum {
                members,
                base,
                sets: sets.as_slice().into(),
            }));
        }
        self.spend(4 * sets.len());
    }
}
