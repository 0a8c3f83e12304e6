//! The simplex method against the vertices of small programs, and cuts against their whole points.
//! The searches that use them are held to brute force with the others.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::program::Row;
use super::rounding::Point;
use super::simplex::{Simplex, Step};
use crate::model::constraints::Sum;

type Line = ([f64; 2], f64);

/// The least cost in the plane under `limits`, each of which is a sum that is at most a constant.
fn least_cost(cost: [f64; 2], limits: &[Line]) -> Option<f64> {
    let corners = limits
        .iter()
        .array_combinations()
        .map(|[&([a, b], e), &([c, d], f)]| {
            [e * d - b * f, a * f - e * c].map(|own| own / (a * d - b * c))
        });
    let at = |[a, b]: [f64; 2], [x, y]: [f64; 2]| a * x + b * y;
    let inside = corners.filter(|&own| {
        limits
            .iter()
            .all(|&(sum, most)| at(sum, own) <= most + 1e-9)
    });
    inside.map(|own| at(cost, own)).min_by(f64::total_cmp)
}

proptest! {
    #![proptest_config(crate::seeded::cases(500))]

    #[test]
    fn the_optimum_is_found_again_as_rows_and_bounds_change(
        cost in [-5..6, -5..6],
        rounds in vec(([-4..5, -4..5], -6..12, [-4..2, -4..2], [0..7, 0..7]), 1..7),
    ) {
        let (cost, mut rows) = (cost.map(f64::from), Vec::<Line>::new());
        let mut simplex = Simplex::new(cost.into());
        for (round, (sum, most, lows, widths)) in rounds.into_iter().enumerate() {
            if round % 3 == 2 {
                super::simplex::retain(&mut rows, &simplex.drop_loose_rows());
            }
            let (sum, most) = *rows.push_mut((sum.map(f64::from), f64::from(most)));
            simplex.add_row((0..).zip(sum).collect(), -100.0, most);
            let mut limits = rows.clone();
            for (column, unit) in [[1.0, 0.0], [0.0, 1.0]].into_iter().enumerate() {
                let (low, high) = (f64::from(lows[column]), f64::from(lows[column] + widths[column]));
                simplex.set_bounds(column, low, high);
                limits.extend([(unit, high), (unit.map(|own: f64| -own), -low)]);
            }
            let ending = (0..50).map(|_| simplex.step()).find(|&step| step != Step::Pivoted);
            let wanted = least_cost(cost, &limits);
            prop_assert_eq!(ending, Some(if wanted.is_some() { Step::Optimal } else { Step::Infeasible }));
            prop_assert!(wanted.is_none_or(|wanted| (wanted - simplex.objective).abs() < 1e-6));
        }
    }

    /// The vertices of an assignment problem are its permutations.
    #[test]
    fn a_sparse_basis_survives_many_changes(costs in vec(0..30, 25), rounds in vec(vec(0..25_usize, 0..12), 1..20)) {
        let mut simplex = Simplex::new(costs.iter().copied().map(f64::from).collect());
        for line in 0..5 {
            simplex.add_row((0..5).map(|at| (5 * line + at, 1.0)).collect(), 1.0, 1.0);
            simplex.add_row((0..5).map(|at| (5 * at + line, 1.0)).collect(), 1.0, 1.0);
        }
        for banned in rounds {
            (0..25).for_each(|own| simplex.set_bounds(own, 0.0, f64::from(!banned.contains(&own))));
            let cost = |order: Vec<usize>| {
                let columns = order.into_iter().enumerate().map(|(line, at)| 5 * line + at);
                columns.map(|own| (!banned.contains(&own)).then(|| costs[own])).sum::<Option<i32>>()
            };
            let wanted = (0..5).permutations(5).filter_map(cost).min();
            let ending = (0..200).map(|_| simplex.step()).find(|&step| step != Step::Pivoted);
            prop_assert_eq!(ending, Some(if wanted.is_some() { Step::Optimal } else { Step::Infeasible }));
            prop_assert!(wanted.is_none_or(|wanted| (f64::from(wanted) - simplex.objective).abs() < 1e-3));
        }
    }

    #[test]
    fn a_rounded_sum_of_rows_keeps_every_whole_point(
        columns in vec((-3..3_i64, 0..4_i64, 0.0..1.0), 4),
        rows in vec((vec(-9..10_i128, 4), -40..10_i128, 0..60_i128, prop_oneof![-3..4_i128, -3000..3000_i128]), 1..4),
    ) {
        let bounds = columns.iter().map(|&(low, width, _)| (low, low + width)).collect_vec();
        let values = columns.iter().map(|&(low, width, part)| low as f64 + part * width as f64).collect_vec();
        let rows = rows.into_iter().map(|(weights, low, width, multiplier)| {
            let sum = Sum { terms: weights.into_iter().zip(0..).collect(), constant: 0 };
            (Row::new(sum, low, low + width, false), multiplier)
        }).collect_vec();
        let point = Point { bounds: &bounds, values: &values };
        if let Some(cut) = point.round(&rows.iter().map(|own| (&own.0, own.1)).collect_vec()) {
            for whole in bounds.iter().map(|&(low, high)| low..=high).multi_cartesian_product() {
                let at = |column: u32| i128::from(whole[column as usize]);
                let holds = |row: &Row| (row.low..=row.high).contains(&row.terms.iter().map(|&(own, k)| i128::from(k) * at(own)).sum());
                let excess = cut.constant + cut.terms.iter().map(|&(k, own)| k * at(own)).sum::<i128>();
                prop_assert!(excess <= 0 || !rows.iter().all(|own| holds(&own.0)), "{whole:?}");
            }
        }
    }
}
