//! Rounds of cuts at the root. A record cannot have them.

use itertools::Itertools;

use super::Relaxation;
use super::implications::Separator;
use super::program::{Row, modest};
use super::rounding::Point;
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::tuning::lp::*;
use crate::backends::propagate::tuning::work;
use crate::control::Ticker;
use crate::error::Stop;
use crate::model::constraints::Sum;

/// When the next round is.
#[derive(Clone, Default)]
pub struct Rounds {
    /// The bound after each round of this series.
    bounds: Vec<f64>,
    /// The work when it began.
    began: Option<u64>,
    /// The work before which no new series begins.
    due: u64,
}

impl Relaxation {
    /// Adds cuts to the root, which has [settled](super::Verdict::Settled), if that is due and they
    /// have been raising its bound. Returns whether it has.
    pub fn cut(&mut self, solver: &mut Solver, ticker: &mut Ticker<'_>) -> Result<bool, Stop> {
        if solver.store.work < self.rounds.due
            || self.program.rows.len() >= MOST_POOLED
            || self.active.is_empty() && self.objective.is_none()
        {
            return Ok(false);
        }
        let (bound, bounds) = (self.simplex.objective, &mut self.rounds.bounds);
        bounds.push(bound);
        let began = *self.rounds.began.get_or_insert(solver.store.work);
        let recent = bound - bounds[bounds.len().saturating_sub(STALLED_ROUNDS)];
        // The first rounds often only move the point among others of the same cost.
        let has_stalled = bounds.len() >= STALLED_ROUNDS
            && solver.store.work - began > 2 * ROUND_WORK
            && recent <= 0.02 * (bound - bounds[0]) + 1e-3 / self.cost_scale;
        let (values, bounds) = (
            Vec::from_iter((0..self.bounds.len()).map(|own| self.simplex.value(own))),
            self.bounds.clone(),
        );
        let (point, mut sums) = (
            &Point {
                bounds: &bounds,
                values: &values,
            },
            Vec::new(),
        );
        if !has_stalled && self.rounds.bounds.len() <= MOST_ROUNDS {
            let (known, columns, until) = (
                &mut self.implications,
                &self.program.columns[..],
                solver.store.work + ROUND_WORK,
            );
            sums = Separator {
                known,
                columns,
                point,
                solver,
                ticker,
                until,
            }
            .cuts(&self.program.groups)?;
            // Rounding gives dense rows, which slow every later step.
            if sums.len() < MOST_CUTS / 10 {
                sums.extend(self.rounded_rows(point));
            }
        }
        let cuts = sums.into_iter().filter_map(|sum| row_of(sum, point));
        let cuts = cuts.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|own| own.1);
        let (before, mut entries) = (self.program.rows.len(), 0);
        for cut in cuts.unique_by(|own| own.terms.clone()).take(MOST_CUTS) {
            if entries < ROUND_ENTRIES {
                entries += cut.terms.len();
                self.program.rows.push(cut);
                self.is_active.push(false);
            }
        }
        solver.store.work += std::mem::take(&mut self.simplex.work);

        if self.program.rows.len() == before {
            self.rounds = Rounds {
                due: 4 * solver.store.work,
                ..Rounds::default()
            };
        }
        Ok(self.program.rows.len() > before)
    }

    /// Rounds each tight row, and the rows of the inverse at the most fractional columns.
    fn rounded_rows(&mut self, point: &Point<'_>) -> Vec<Sum> {
        let (rows, mut sums) = (&self.program.rows, Vec::new());
        let mut round = |rows: &[(&Row, i128)], work: &mut u64| {
            *work += work::LP_ROUNDED_ENTRY
                * rows.iter().map(|own| own.0.terms.len() as u64).sum::<u64>();
            sums.extend(point.round(rows));
        };
        for row in self
            .active
            .iter()
            .filter(|own| own.1 > 1.0)
            .map(|own| &rows[own.0])
        {
            for sign in [1, -1].into_iter().take(1 + usize::from(row.is_equation)) {
                round(&[(row, sign)], &mut self.simplex.work);
            }
        }
        let distance =
            |own: &(usize, usize)| ((point.values[own.1].rem_euclid(1.0) - 0.5).abs() * 1e3) as u32;
        let fractional = self
            .simplex
            .basic_columns()
            .filter(|own| distance(own) < 480);
        for (place, _) in fractional
            .sorted_by_cached_key(distance)
            .take(MOST_CUTS / 2)
        {
            self.simplex.invert(place, GOMORY_SCALE);
            let multipliers = self.simplex.multipliers.iter().zip(&self.active);
            let multipliers =
                multipliers.map(|(y, &(row, scale))| (&rows[row], (y / scale).round() as i64));
            let multipliers = multipliers
                .filter(|own| own.1 != 0)
                .map(|(row, y)| (row, i128::from(y)))
                .collect_vec();
            if self.simplex.work < ROUND_WORK
                && multipliers
                    .iter()
                    .all(|own| own.1.abs() < LARGEST_MULTIPLIER as i128)
            {
                round(&multipliers, &mut self.simplex.work);
            }
        }
        sums
    }
}

/// The row that `sum` is at most zero, after its worth, if it cuts the point off by enough.
fn row_of(sum: Sum, point: &Point<'_>) -> Option<(f64, Row)> {
    let fixed = |own: u32| {
        Some(point.bounds[own as usize])
            .filter(|own| own.0 == own.1)
            .map(|own| own.0.into())
    };
    let mut sum = sum.simplified(fixed);
    let divisor = sum
        .terms
        .iter()
        .map(|term| term.0)
        .reduce(num_integer::gcd)?
        .abs();
    sum.terms.iter_mut().for_each(|term| term.0 /= divisor);
    sum.constant = -(-sum.constant).div_euclid(divisor);
    let sum = modest(sum).filter(|own| {
        own.terms
            .iter()
            .all(|term| term.0.abs() <= LARGEST_CUT_NUMBER)
    })?;
    let least = |&(k, own): &(i128, u32)| {
        let (low, high) = point.bounds[own as usize];
        k * i128::from(if k > 0 { low } else { high })
    };
    let least = sum.terms.iter().map(least).sum::<i128>() + sum.constant;
    let row = Row::new(sum, least.min(0), 0, false);
    let length = row
        .terms
        .iter()
        .map(|term| (term.1 as f64).powi(2))
        .sum::<f64>()
        .sqrt();
    let efficacy = (point.activity(&row) - row.high as f64) / length;
    (efficacy > LEAST_EFFICACY && row.terms.len() <= LONGEST_CUT).then_some((efficacy, row))
}
