//! Weighs every solution of a block with the Walsh-Hadamard transform.
//!
//! Let a variable score 1 when it is 0, and -1 when it is 1. The choices `y` then score the sum of
//! `weight * (-1)^popcount(flips & y)` over the terms, which is the transform of the weights. The
//! lowest bits of `y` pick a vector's lane, the next a row of a table, and the rest a *page*: one
//! filling of the table. So a solution costs a few additions, whatever the number of variables.

use std::cmp::Reverse;
use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};
use std::sync::Mutex;

use rayon::prelude::*;

use super::Context;
use super::blocks::Block;
use super::vector::vectorised;
use crate::error::Stop;

const LANE_BITS: usize = 4;
const LANES: usize = 1 << LANE_BITS;
/// A pass does three levels of the transform, on eight rows at a time.
const PASS_BITS: usize = 3;
/// So many rows fit the first-level cache.
const CHUNK_ROWS: usize = 512;
const MOST_ROW_BITS: usize = 18;
/// A thread takes pages of about this many rows in all between two checks of the limits.
const BATCH_ROWS: u64 = 1 << 18;
/// Up to here, trying each choice in turn is quicker than setting up a table.
const MOST_TRIED_IN_TURN: usize = 3;

/// Sixteen-bit scores fill a vector twice as well, but suit only some thousands of variables.
trait Score:
    Copy + Ord + Default + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn of(weight: i32) -> Self;
}

impl Score for Wrapping<i16> {
    fn of(weight: i32) -> Self {
        Wrapping(weight as i16)
    }
}

impl Score for Wrapping<i32> {
    fn of(weight: i32) -> Self {
        Wrapping(weight)
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Row<S>([S; LANES]);

impl<S: Score> Row<S> {
    #[inline(always)]
    fn with(mut self, other: Self, operation: impl Fn(S, S) -> S) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

/// The variables that the same choices flip.
struct Term<S> {
    page_flips: u64,
    row: u32,
    lane_flips: u8,
    weight: S,
}

struct Table<S> {
    /// For each chunk of rows.
    terms: Vec<Vec<Term<S>>>,
    /// The signs that each `lane_flips` gives the lanes, and then their opposites.
    signs: [Row<S>; 2 * LANES],
    row_bits: usize,
}

/// Rows `at`, `at + stride` and so on of `group`, eight in all, transformed.
#[inline(always)]
fn butterflies<S: Score>(group: &[Row<S>], at: usize, stride: usize) -> [Row<S>; 8] {
    #[inline(always)]
    fn level<S: Score>([a, b, c, d, e, f, g, h]: [Row<S>; 8]) -> [Row<S>; 8] {
        let (add, sub) = (S::add, S::sub);
        let [i, j, k, l] = [
            a.with(b, add),
            c.with(d, add),
            e.with(f, add),
            g.with(h, add),
        ];
        let [m, n, o, p] = [
            a.with(b, sub),
            c.with(d, sub),
            e.with(f, sub),
            g.with(h, sub),
        ];
        [i, j, k, l, m, n, o, p]
    }
    let mut rows = [Row::default(); 8];
    for (nth, row) in rows.iter_mut().enumerate() {
        *row = group[at + nth * stride];
    }
    level(level(level(rows)))
}

#[inline(always)]
fn pass<S: Score>(rows: &mut [Row<S>], stride: usize) {
    for group in rows.chunks_exact_mut(8 * stride) {
        for at in 0..stride {
            let transformed = butterflies(group, at, stride);
            for nth in 0..8 {
                group[at + nth * stride] = transformed[nth];
            }
        }
    }
}

impl<S: Score> Table<S> {
    fn new(weights: &[(u64, i32)], dimensions: usize) -> Self {
        // With more rows than terms, filling the table costs less than transforming it.
        let wanted = (2 * weights.len()).max(CHUNK_ROWS).ilog2() as usize;
        let row_bits = wanted.min(dimensions.saturating_sub(LANE_BITS));
        let row_bits = row_bits.clamp(1, MOST_ROW_BITS).next_multiple_of(PASS_BITS);
        let chunks = (1usize << row_bits).div_ceil(CHUNK_ROWS);
        let mut terms = Vec::from_iter((0..chunks).map(|_| Vec::new()));
        for &(flips, weight) in weights {
            let row = (flips >> LANE_BITS) as usize % (1 << row_bits);
            terms[row / CHUNK_ROWS].push(Term {
                page_flips: flips >> (LANE_BITS + row_bits),
                row: (row % CHUNK_ROWS) as u32,
                lane_flips: (flips % LANES as u64) as u8,
                weight: S::of(weight),
            });
        }
        let sign =
            |flips: usize, lane: usize| 1 - 2 * ((flips & (lane + LANES)).count_ones() as i32 % 2);
        let signs = |flips| Row(std::array::from_fn(|lane| S::of(sign(flips, lane))));
        Table {
            terms,
            signs: std::array::from_fn(signs),
            row_bits,
        }
    }

    /// Fills `rows` for a page, and transforms them but for the last pass.
    #[inline(always)]
    fn prepare(&self, page: u64, rows: &mut [Row<S>]) {
        let last = rows.len() / 8;
        for (chunk, terms) in rows.chunks_mut(CHUNK_ROWS).zip(&self.terms) {
            chunk.fill(Row::default());
            for term in terms {
                let is_flipped = (term.page_flips & page).count_ones() as usize % 2;
                let signs = self.signs[usize::from(term.lane_flips) % LANES + LANES * is_flipped];
                let row = &mut chunk[term.row as usize];
                *row = row.with(signs, |sum, sign| sum + sign * term.weight);
            }
            // Constant strides spare the bounds checks.
            if last > 1 {
                pass(chunk, 1);
            }
            if last > 8 {
                pass(chunk, 8);
            }
            if last > 64 {
                pass(chunk, 64);
            }
        }
        let mut stride = CHUNK_ROWS;
        while stride < last {
            pass(rows, stride);
            stride *= 8;
        }
    }

    /// The best score on a page.
    #[inline(always)]
    fn top(&self, page: u64, rows: &mut [Row<S>]) -> S {
        self.prepare(page, rows);
        let (mut top, stride) = (Row::default(), rows.len() / 8);
        for at in 0..stride {
            for row in butterflies(rows, at, stride) {
                top = row.with(top, S::max);
            }
        }
        top.0.into_iter().fold(S::default(), S::max)
    }

    /// The first of the best choices; when stopped, the best until then.
    fn best(&self, dimensions: usize, context: Context<'_>) -> (u64, Result<(), Stop>) {
        let (control, page_shift) = (context.control, LANE_BITS + self.row_bits);
        let pages = 1u64 << dimensions.saturating_sub(page_shift);
        let batch = (BATCH_ROWS >> self.row_bits).min(pages);
        // The scores add up to zero. So if none is above zero, all are zero, and page 0 will do.
        let best = Mutex::new((S::default(), Reverse(0)));
        let new_rows = || vec![Row::default(); 1 << self.row_bits];
        let search = |rows: &mut Vec<Row<S>>, first: u64| {
            for page in first..first + batch {
                let top = vectorised(
                    context.kernel,
                    #[inline(always)]
                    || self.top(page, rows),
                );
                let mut best = best.lock().expect("no thread panics");
                *best = (top, Reverse(page)).max(*best);
            }
            control.ticker().tick_by(batch << self.row_bits)
        };
        let (mut rows, mut batches) = (new_rows(), (0..pages / batch).map(|nth| nth * batch));
        let ending = match control.threads() == 1 || pages == batch {
            true => batches.try_for_each(|first| search(&mut rows, first)),
            false => control
                .in_pool(|| batches.par_bridge().try_for_each_init(new_rows, search))
                .flatten(),
        };
        let (_, Reverse(page)) = best.into_inner().expect("no thread panics");
        self.prepare(page, &mut rows);
        pass(&mut rows, 1 << (self.row_bits - PASS_BITS));
        let scores = (0..).zip(rows.iter().flat_map(|row| row.0));
        let place = scores.min_by_key(|&(_, score)| Reverse(score));
        (page << page_shift | place.map_or(0, |(at, _)| at), ending)
    }
}

/// Gives the variables of a block of under 64 dimensions their fewest ones. If it is stopped,
/// they are no worse than before.
pub(super) fn minimise(
    block: &Block,
    values: &mut [bool],
    context: Context<'_>,
) -> Result<(), Stop> {
    let flips = |row: usize| block.flips.row(row)[0];
    let sign = |is_one: bool| 1 - 2 * i32::from(is_one);
    let variables = || block.variables.iter().map(|&at| at as usize).enumerate();
    let weights = variables().map(|(row, at)| (flips(row), sign(values[at])));
    let mut weights = Vec::from_iter(weights.filter(|&(flips, _)| flips != 0));
    weights.sort_unstable_by_key(|&(flips, _)| flips);
    weights.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    weights.retain(|&(_, weight)| weight != 0);
    let is_flipped = |flips: u64, choice: u64| (flips & choice).count_ones() % 2 == 1;
    let score = |&choice: &u64| -> i32 {
        let signed = weights
            .iter()
            .map(|&(flips, w)| w * sign(is_flipped(flips, choice)));
        signed.sum()
    };
    let (dimensions, most) = (block.dimensions, weights.iter().map(|term| term.1.abs()));
    let (choice, ending) = if dimensions <= MOST_TRIED_IN_TURN {
        let choices = (0..1 << dimensions).rev();
        (choices.max_by_key(score).unwrap_or(0), Ok(()))
    } else if most.sum::<i32>() <= i16::MAX.into() {
        Table::<Wrapping<i16>>::new(&weights, dimensions).best(dimensions, context)
    } else {
        Table::<Wrapping<i32>>::new(&weights, dimensions).best(dimensions, context)
    };
    if score(&choice) > score(&0) {
        variables().for_each(|(row, at)| values[at] ^= is_flipped(flips(row), choice));
    }
    ending
}
