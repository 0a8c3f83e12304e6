//! The heuristic: the greatest of some sums of tables.

use std::sync::Arc;

use itertools::Itertools;

use super::projection::Projection;
use crate::backends::planning::best_first::{DEAD_END, Heuristic};
use crate::backends::planning::symmetry::Image;

/// The distances of a projection, in a byte each.
#[derive(Clone)]
pub(super) struct Table {
    /// Each variable, with where in `terms` its values begin. Those add up to the number of an entry.
    digits: Vec<(u32, u32)>,
    terms: Vec<u32>,
    entries: Arc<[u8]>,
    /// The distance that each byte stands for. Where there are more distances, they are rounded down.
    distances: Box<[u32; 256]>,
}

impl Table {
    const DEAD: u8 = u8::MAX;

    pub fn new(projection: &Projection) -> Self {
        let finite = || {
            projection
                .distances
                .iter()
                .copied()
                .filter(|&own| own != DEAD_END)
        };
        let most = finite().max().unwrap_or(0);
        let levels = match most < Self::DEAD.into() {
            true => Vec::from_iter(0..=most),
            false => {
                let all = Vec::from_iter(finite().unique().sorted_unstable());
                all.iter()
                    .copied()
                    .step_by(all.len().div_ceil(Self::DEAD.into()))
                    .collect()
            }
        };
        let entry = |&distance: &u32| match distance {
            DEAD_END => Self::DEAD,
            _ if most < Self::DEAD.into() => distance as u8,
            _ => (levels.partition_point(|&own| own <= distance) - 1) as u8,
        };
        let (mut digits, mut terms) = (Vec::new(), Vec::new());
        for (&variable, &size, stride) in
            itertools::izip!(&projection.pattern, &projection.sizes, &projection.strides)
        {
            digits.push((variable, terms.len() as u32));
            terms.extend((0..size).map(|value| value * stride));
        }
        Table {
            digits,
            terms,
            entries: projection.distances.iter().map(entry).collect(),
            distances: Box::new(std::array::from_fn(|at| {
                levels.get(at).copied().unwrap_or(DEAD_END)
            })),
        }
    }

    #[inline]
    pub fn distance(&self, state: &[u32]) -> u32 {
        let number: u32 = self
            .digits
            .iter()
            .map(|&(variable, first)| self.terms[(first + state[variable as usize]) as usize])
            .sum();
        self.distances[usize::from(self.entries[number as usize])]
    }

    /// The same entries, looked up for the image of a state under a symmetry.
    pub fn mirrored(&self, images: &[Image]) -> Self {
        let mut mirrored = self.clone();
        for (variable, first) in &mut mirrored.digits {
            if let Some(image) = images.iter().find(|own| own.variable == *variable) {
                let terms =
                    &self.terms[std::mem::replace(first, mirrored.terms.len() as u32) as usize..];
                // A value that has no image is in no state.
                mirrored.terms.extend(
                    image
                        .table
                        .iter()
                        .map(|&own| terms.get(own as usize).copied().unwrap_or(0)),
                );
                *variable = image.source;
            }
        }
        mirrored
    }

    /// What it takes to look up a state.
    pub fn work(&self) -> usize {
        3 + self.digits.len() + (self.entries.len() >> 17).min(25)
    }
}

/// Tables under shares of the costs, so that their distances may be added up.
#[derive(Default)]
pub(super) struct Sum {
    pub tables: Vec<Table>,
    pub work: usize,
}

impl Sum {
    #[inline]
    pub fn estimate(&self, state: &[u32]) -> u32 {
        let distances = self.tables.iter().map(|own| own.distance(state));
        match distances.fold((0, 0), |(sum, most), own| {
            (sum + u64::from(own), own.max(most))
        }) {
            (_, DEAD_END) => DEAD_END,
            (sum, _) => sum.min(u64::from(DEAD_END - 1)) as u32,
        }
    }
}

/// The best of them comes first.
#[derive(Default)]
pub(in super::super) struct Sums(pub(super) Vec<Sum>);

impl Sums {
    /// The estimate, or any admissible one above `most`. It adds its work to `work`.
    #[inline]
    pub fn estimate_up_to(&self, state: &[u32], most: u32, work: &mut usize) -> u32 {
        let mut best = 0;
        for sum in &self.0 {
            *work += sum.work;
            best = sum.estimate(state).max(best);
            if best > most {
                break;
            }
        }
        best
    }
}

impl Heuristic for &Sums {
    fn estimate(&mut self, state: &[u32], work: &mut usize) -> u32 {
        self.estimate_up_to(state, DEAD_END - 1, work)
    }
}
