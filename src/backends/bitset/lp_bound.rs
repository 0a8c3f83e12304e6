//! The LP bound: refutes a node by its linear relaxation.
//!
//! By Farkas' lemma, if no fractional choice of the live options covers all that is needed, there
//! are weights on the items that show it: a *Farkas certificate*. The simplex method's dual values
//! are such weights.
//!
//! Source for the lemma: CGAL's example `infeasibility_certificate.cpp`, which solves in exact
//! arithmetic. We let floating point only propose the weights, and judge them in integers, so
//! rounding can lose a refutation but never make one.

use super::tuning::{
    LP_CELLS, LP_OPERATIONS_PER_NODE, LP_OPERATIONS_PER_TICK, LP_PIVOTS_PER_ROW, LP_SCALE,
    LP_TOLERANCE,
};
use crate::control::Control;
use crate::error::Stop;
use crate::model::ExactCover;

/// Maximise the uses of *tight* items, which need all the room that they have, within the room of
/// every item. A solution makes exactly `target` such uses.
struct Packing {
    /// Each option's rows, and how many of those are tight.
    options: Vec<(Vec<usize>, u64)>,
    /// The row of each item that has one.
    rows: Vec<Option<usize>>,
    room: Vec<u64>,
    target: u64,
}

impl Packing {
    fn new(cover: &ExactCover, chosen: &[u32], live: &[u32]) -> Self {
        let mut used = vec![0u32; cover.items];
        let uses = |&option: &u32| cover.options[option as usize].iter();
        chosen
            .iter()
            .flat_map(uses)
            .for_each(|using| used[using.item as usize] += 1);
        let left = |item: usize| match cover.bounds.get(item) {
            Some(bounds) => (
                u64::from(bounds.high - used[item]),
                bounds.low == bounds.high,
            ),
            None => (1, false),
        };
        let (mut rows, mut room) = (vec![None; cover.items], Vec::new());
        // A colour can be shared, so it takes no room.
        let options = live.iter().map(|option| {
            let items = uses(option)
                .filter(|using| using.colour == 0)
                .map(|using| using.item as usize);
            let row_of = |item: usize| {
                *rows[item].get_or_insert_with(|| {
                    room.push(left(item).0);
                    room.len() - 1
                })
            };
            (
                items.clone().map(row_of).collect(),
                items.filter(|&item| left(item).1).count() as u64,
            )
        });
        let options = options.collect();
        let target = (0..cover.primary())
            .map(left)
            .filter(|left| left.1)
            .map(|left| left.0)
            .sum();
        Packing {
            options,
            rows,
            room,
            target,
        }
    }

    /// The dual values at the simplex method's last tableau, or `None` if the target is reached.
    fn duals(&self, control: &Control) -> Result<Option<Vec<f64>>, Stop> {
        let (rows, columns) = (self.room.len(), self.options.len());
        // A compact tableau: a column for each variable outside the basis, then the right sides.
        // Variables below `columns` are options and the rest slacks. The last row has the costs.
        let mut tableau = vec![vec![0.0; columns + 1]; rows + 1];
        for (column, (own, tight)) in self.options.iter().enumerate() {
            own.iter().for_each(|&row| tableau[row][column] += 1.0);
            tableau[rows][column] = -(*tight as f64);
        }
        for (row, &room) in self.room.iter().enumerate() {
            // Unequal right sides keep the method from circling on a degenerate vertex.
            tableau[row][columns] = room as f64 + 1e-5 * (1.0 + (row as f64 * 0.618_034).fract());
        }
        let mut outside: Vec<usize> = (0..columns).collect();
        let mut basis: Vec<usize> = (columns..columns + rows).collect();
        for _ in 0..LP_PIVOTS_PER_ROW * rows {
            (control.ticker()).tick_by((1 + rows * columns / LP_OPERATIONS_PER_TICK) as u64)?;
            if tableau[rows][columns] >= self.target as f64 {
                return Ok(None);
            }
            let costs = tableau[rows][..columns].iter().copied().enumerate();
            let Some((column, _)) = least(costs.filter(|&(_, cost)| cost < -LP_TOLERANCE)) else {
                break;
            };
            let limits = tableau[..rows]
                .iter()
                .enumerate()
                .filter(|(_, row)| row[column] > LP_TOLERANCE);
            let Some((row, _)) = least(limits.map(|(at, row)| (at, row[columns] / row[column])))
            else {
                break;
            };
            pivot(&mut tableau, row, column);
            std::mem::swap(&mut outside[column], &mut basis[row]);
        }
        let mut duals = vec![0.0; rows];
        for (&variable, &cost) in outside.iter().zip(&tableau[rows]) {
            if let Some(row) = variable.checked_sub(columns) {
                duals[row] = cost;
            }
        }
        Ok(Some(duals))
    }

    /// Whether `duals` round to a Farkas certificate: every option weighs at least its tight uses,
    /// while all the room weighs less than the target.
    fn is_farkas_certificate(&self, duals: &[f64]) -> bool {
        let weights: Vec<u128> = duals.iter().map(|&dual| rounded(dual).into()).collect();
        let scaled = |uses: u64| u128::from(uses) * LP_SCALE as u128;
        let all_room: u128 = self
            .room
            .iter()
            .zip(&weights)
            .map(|(&room, w)| u128::from(room) * w)
            .sum();
        let weighs_enough = |(rows, tight): &(Vec<usize>, u64)| {
            rows.iter().map(|&row| weights[row]).sum::<u128>() >= scaled(*tight)
        };
        all_room < scaled(self.target) && self.options.iter().all(weighs_enough)
    }
}

/// A dual value in units of the scale, rounded up with some to spare.
fn rounded(dual: f64) -> u64 {
    u64::from((dual * LP_SCALE) as u32) + 2
}

/// Weights on the items that may be a Farkas certificate for all of `cover`.
pub(crate) fn weights(
    cover: &ExactCover,
    control: &Control,
) -> Result<Option<Vec<(u32, i64)>>, Stop> {
    if cover.items.saturating_mul(cover.options.len()) > LP_CELLS {
        return Ok(None);
    }
    let packing = Packing::new(cover, &[], &Vec::from_iter(0..cover.options.len() as u32));
    let weights = |duals: Vec<f64>| {
        let weight = |(item, row): (u32, &Option<usize>)| {
            let is_tight = cover
                .bounds
                .get(item as usize)
                .is_some_and(|b| b.low == b.high);
            let room = row.map_or(0, |row| rounded(duals[row]) as i64);
            (item, room - i64::from(is_tight) * LP_SCALE as i64)
        };
        (0..).zip(&packing.rows).map(weight).collect()
    };
    Ok(packing.duals(control)?.map(weights))
}

fn least(values: impl Iterator<Item = (usize, f64)>) -> Option<(usize, f64)> {
    values.min_by(|a, b| a.1.total_cmp(&b.1))
}

fn pivot(tableau: &mut [Vec<f64>], row: usize, column: usize) {
    let mut leaving = std::mem::take(&mut tableau[row]);
    let scale = 1.0 / std::mem::replace(&mut leaving[column], 1.0);
    leaving.iter_mut().for_each(|value| *value *= scale);
    for other in tableau.iter_mut().filter(|other| !other.is_empty()) {
        let factor = std::mem::take(&mut other[column]);
        if factor.abs() > 1e-12 {
            other
                .iter_mut()
                .zip(&leaving)
                .for_each(|(value, by)| *value -= factor * by);
        }
    }
    tableau[row] = leaving;
}

/// Whether no solution adds only `live` options to `chosen`, as far as the bound shows. Also
/// returns roughly how many nodes of search the attempt was worth.
pub(super) fn refutes(
    cover: &ExactCover,
    chosen: &[u32],
    live: &[u32],
    control: &Control,
) -> Result<(bool, u64), Stop> {
    let packing = Packing::new(cover, chosen, live);
    let cells = packing.room.len() * live.len();
    if cells > LP_CELLS {
        return Ok((false, live.len() as u64));
    }
    let duals = packing.duals(control)?;
    Ok((
        duals.is_some_and(|duals| packing.is_farkas_certificate(&duals)),
        (cells * packing.room.len() / LP_OPERATIONS_PER_NODE) as u64,
    ))
}
