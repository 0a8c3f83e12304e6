//! Cuts from what propagation says of single Booleans, so that every constraint adds to the LP.
//!
//! Of Booleans that each rule out the others, at most one holds: a *clique* cut. And a column is at
//! least what the value of some variable makes it: an *implied bound* cut.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::program::Column;
use super::rounding::Point;
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::Domains;
use crate::backends::propagate::tuning::lp::{INTEGRALITY, LEAST_EFFICACY};
use crate::backends::propagate::tuning::work;
use crate::control::Ticker;
use crate::error::Stop;
use crate::model::constraints::Sum;

/// Twice a column, for its rise above its lower bound, and one more for its drop below its upper.
type Side = u32;

/// The sides that a Boolean moves, in order, each with the bound that it gives them.
type Consequences = Arc<[(Side, i64)]>;

/// What each Boolean that has been tried has led to. That stays true, as the root only tightens.
#[derive(Clone, Default)]
pub struct Implications(FxHashMap<Side, Consequences>);

pub struct Separator<'s, 't> {
    pub known: &'s mut Implications,
    pub columns: &'s [Column],
    pub point: &'s Point<'s>,
    pub solver: &'s mut Solver,
    pub ticker: &'s mut Ticker<'t>,
    /// The work after which nothing more is tried.
    pub until: u64,
}

impl Point<'_> {
    fn distance(&self, side: Side, value: f64) -> f64 {
        let (low, high) = self.bounds[side as usize / 2];
        if side.is_multiple_of(2) {
            value - low as f64
        } else {
            high as f64 - value
        }
    }

    fn value_of(&self, side: Side) -> f64 {
        self.distance(side, self.values[side as usize / 2])
    }

    fn sum_of(&self, side: Side) -> Sum {
        let ((low, high), column) = (
            self.bounds[side as usize / 2],
            Sum::weighted(&[(1, side / 2)]),
        );
        if side.is_multiple_of(2) {
            column - low
        } else {
            Sum::from(high) - column
        }
    }

    fn span(&self, side: Side) -> i64 {
        self.bounds[side as usize / 2].1 - self.bounds[side as usize / 2].0
    }
}

impl Separator<'_, '_> {
    /// A Boolean that cannot hold is said to rule itself out.
    fn consequences(&mut self, side: Side) -> Result<Consequences, Stop> {
        if let Some(known) = self.known.0.get(&side) {
            return Ok(known.clone());
        }
        let (store, (low, high)) = (&mut self.solver.store, self.point.bounds[side as usize / 2]);
        let is_high = self.columns[side as usize / 2].at_least(high);
        if store.work > self.until || store.is_decided(is_high) {
            return Ok(Arc::default());
        }
        store.decide(if side.is_multiple_of(2) {
            is_high
        } else {
            !is_high
        });
        let mut moved = Vec::new();
        if self.solver.propagate(self.ticker)? {
            for (own, (column, root)) in (0..).zip(self.columns.iter().zip(self.point.bounds)) {
                let (low, high) = column.bounds(&self.solver.store);
                moved.extend((low > root.0 && own != side / 2).then_some((2 * own, low)));
                moved.extend((high < root.1 && own != side / 2).then_some((2 * own + 1, high)));
            }
        } else {
            moved.push((side ^ 1, if side.is_multiple_of(2) { low } else { high }));
        }
        self.solver.store.work += work::LP_VARIABLE * self.columns.len() as u64;
        self.solver.backtrack(0);
        Ok(self.known.0.entry(side).or_insert(moved.into()).clone())
    }

    /// Grows a clique greedily, by the values at the point.
    fn clique(&mut self, seed: Side) -> Result<Option<Sum>, Stop> {
        let (point, ruled_out) = (self.point, self.consequences(seed)?);
        let is_moved = |own: &(Side, i64)| point.distance(own.0, own.1 as f64) > 0.0;
        let rivals = ruled_out
            .iter()
            .filter(|own| point.span(own.0) == 1 && is_moved(own))
            .map(|own| own.0 ^ 1);
        // Those that are 1 come last, as each would end the clique.
        let rank = |&own: &Side| match point.value_of(own) {
            value if value > 1.0 - INTEGRALITY && point.value_of(seed) < 1.0 - INTEGRALITY => 1,
            value => (value * 1e6) as i64,
        };
        let mut rivals = rivals.sorted_by_cached_key(rank).collect_vec();
        self.solver.store.work += work::sorting(rivals.len());
        let (mut sum, mut total) = (point.sum_of(seed) - 1, point.value_of(seed));
        while total + rivals.iter().map(|&own| point.value_of(own)).sum::<f64>()
            > 1.0 + 10.0 * LEAST_EFFICACY
        {
            let Some(next) = rivals.pop() else {
                return Ok(Some(sum));
            };
            (sum, total) = (sum + point.sum_of(next), total + point.value_of(next));
            let ruled_out = self.consequences(next)?;
            self.solver.store.work += work::HEAP * rivals.len() as u64;
            rivals.retain(|&own| {
                ruled_out
                    .binary_search_by_key(&(own ^ 1), |own| own.0)
                    .is_ok_and(|at| is_moved(&ruled_out[at]))
            });
        }
        Ok(None)
    }

    /// At most one of `group` holds.
    fn implied_bounds(&mut self, group: &[Side], cuts: &mut Vec<Sum>) -> Result<(), Stop> {
        let (point, mut pushes) = (self.point, Vec::new());
        for &member in group.iter().filter(|&&own| point.span(own) == 1) {
            let wide = self.consequences(member)?;
            let wide = wide.iter().filter(|own| point.span(own.0) > 1);
            pushes.extend(
                wide.map(|&(side, bound)| {
                    (side, member, point.distance(side, bound as f64) as i64)
                }),
            );
        }
        self.solver.store.work += work::sorting(pushes.len());
        pushes.retain(|own| own.2 > 0);
        pushes.sort_unstable();
        for own in pushes.chunk_by(|a, b| a.0 == b.0) {
            let pushed: f64 = own
                .iter()
                .map(|own| own.2 as f64 * point.value_of(own.1))
                .sum();
            if pushed > point.value_of(own[0].0) + LEAST_EFFICACY {
                let sum = own.iter().fold(Sum::default(), |sum, own| {
                    sum + point.sum_of(own.1) * own.2.into()
                });
                cuts.push(sum - point.sum_of(own[0].0));
            }
        }
        Ok(())
    }

    /// Sums that are at most zero in every solution. Each of `groups` has the columns of one variable's values.
    pub fn cuts(&mut self, groups: &[std::ops::Range<u32>]) -> Result<Vec<Sum>, Stop> {
        let (point, mut cuts) = (self.point, Vec::new());
        let is_seed = |&own: &Side| point.span(own) == 1 && point.value_of(own) > INTEGRALITY;
        // Most columns are 0, which seldom rules anything out.
        let rank = |&own: &Side| {
            if point.value_of(own) < 1.0 - INTEGRALITY {
                0
            } else {
                1 + own % 2
            }
        };
        for side in (0..2 * self.columns.len() as u32)
            .filter(is_seed)
            .sorted_by_cached_key(rank)
        {
            if self.solver.store.work < self.until {
                cuts.extend(self.clique(side)?);
                self.implied_bounds(&[side], &mut cuts)?;
            }
        }
        for group in groups {
            let sides = group.clone().map(|own| 2 * own).collect_vec();
            if self.solver.store.work < self.until
                && sides
                    .iter()
                    .any(|&own| point.span(own) == 1 && point.value_of(own) > INTEGRALITY)
            {
                self.implied_bounds(&sides, &mut cuts)?;
            }
        }
        Ok(cuts)
    }
}
