//! Cuts by rounding a sum of rows, in exact integers.
//!
//! Each column is measured from its nearer bound, and each row has a slack, so all are whole and not
//! negative. A function that is superadditive and never falls then keeps an inequality true. Under a
//! row of the basis inverse that gives Gomory's cuts, and on one row it gives the cuts of a knapsack.
//! Sources: mixed-integer rounding, and Letchford and Lodi's strengthening of Chvátal–Gomory cuts.

use itertools::Itertools;

use super::program::Row;
use crate::backends::propagate::tuning::lp::{INTEGRALITY, MOST_DIVISORS, MOST_SCALING};
use crate::model::constraints::Sum;

/// The columns, at the root.
pub struct Point<'p> {
    pub bounds: &'p [(i64, i64)],
    pub values: &'p [f64],
}

/// `weight` times something whole that is not negative, and is `value` at the point.
struct Part<'r> {
    weight: i128,
    value: f64,
    measure: Measure<'r>,
}

/// It is `sign` times the difference of a column or a row from `end`.
struct Measure<'r> {
    of: Result<u32, &'r Row>,
    sign: i128,
    end: i128,
}

/// The function for an inequality whose bound leaves `remainder`.
fn rounded(weight: i128, divisor: i128, remainder: i128) -> i128 {
    let (whole, excess) = (
        weight.div_euclid(divisor),
        (weight.rem_euclid(divisor) - remainder).max(0),
    );
    match divisor - remainder {
        room @ ..=MOST_SCALING => room * whole + excess,
        _ if MOST_SCALING * remainder < divisor => (MOST_SCALING * weight).div_euclid(divisor),
        room => MOST_SCALING * whole + (excess * (MOST_SCALING - 1) + room - 1) / room,
    }
}

impl Point<'_> {
    pub fn activity(&self, row: &Row) -> f64 {
        row.terms
            .iter()
            .map(|&(at, k)| k as f64 * self.values[at as usize])
            .sum()
    }

    /// A sum that is at most zero in every solution, from some rows with their multipliers.
    pub fn round(&self, rows: &[(&Row, i128)]) -> Option<Sum> {
        // The rows' terms, less the rows themselves, come to zero.
        let (mut terms, mut parts, mut most) = (Sum::default(), Vec::new(), 0);
        for &(row, y) in rows {
            terms
                .terms
                .extend(row.terms.iter().map(|&(at, k)| (y * i128::from(k), at)));
            let activity = self.activity(row);
            let (sign, end) = if activity - (row.low as f64) < row.high as f64 - activity {
                (1, row.low)
            } else {
                (-1, row.high)
            };
            most += y * end;
            let (value, measure) = (
                (activity - end as f64).abs(),
                Measure {
                    of: Err(row),
                    sign,
                    end,
                },
            );
            parts.extend((row.low < row.high).then_some(Part {
                weight: -y * sign,
                value,
                measure,
            }));
        }
        for (weight, column) in terms.simplified(|_| None).terms {
            let ((low, high), value) = (self.bounds[column as usize], self.values[column as usize]);
            let (sign, end) = if value - low as f64 <= high as f64 - value {
                (1, low)
            } else {
                (-1, high)
            };
            most -= weight * i128::from(end);
            let (value, measure) = (
                (value - end as f64).abs(),
                Measure {
                    of: Ok(column),
                    sign,
                    end: end.into(),
                },
            );
            parts.extend((low < high).then_some(Part {
                weight: weight * sign,
                value,
                measure,
            }));
        }
        let inside = parts
            .iter()
            .filter(|own| own.value > INTEGRALITY)
            .map(|own| own.weight.abs());
        let divisors = inside
            .filter(|&own| own > 1)
            .sorted_unstable()
            .rev()
            .dedup()
            .take(MOST_DIVISORS);
        let efficacy = |&divisor: &i128| {
            let of = |weight: i128| rounded(weight, divisor, most.rem_euclid(divisor)) as f64;
            let (sum, squares) = parts.iter().fold((0.0, 1.0), |(sum, squares), own| {
                let weight = of(own.weight);
                (sum + weight * own.value, squares + weight * weight)
            });
            ((sum - of(most)) / f64::sqrt(squares), divisor)
        };
        let (efficacy, divisor) = divisors
            .map(|own| efficacy(&own))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        (efficacy > INTEGRALITY).then_some(())?;
        let of = |weight: i128| rounded(weight, divisor, most.rem_euclid(divisor));
        let mut cut = Sum {
            terms: Vec::new(),
            constant: -of(most),
        };
        for Part {
            weight, measure, ..
        } in parts
        {
            let weight = i128::from(i32::try_from(of(weight) * measure.sign).ok()?);
            cut.constant -= weight * measure.end;
            match measure.of {
                _ if weight == 0 => {}
                Ok(column) => cut.terms.push((weight, column)),
                Err(row) => cut.terms.extend(
                    row.terms
                        .iter()
                        .map(|&(at, k)| (weight * i128::from(k), at)),
                ),
            }
        }
        Some(cut)
    }
}
