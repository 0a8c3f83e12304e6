//! The inverse of a basis in product form: a sparse LU factorisation, and a factor for each pivot since.
//!
//! Singletons are taken first, as they cause no fill. What is left is factorised column by column,
//! with threshold pivoting that prefers short rows.

use crate::backends::propagate::tuning::lp::{LEAST_PIVOT, NEGLIGIBLE, PIVOT_THRESHOLD};

pub type Sparse = Vec<(u32, f64)>;

/// Divides the number at `place` by `pivot`, and takes multiples of it from those of its entries.
#[derive(Clone, Copy)]
struct Eta {
    place: u32,
    start: u32,
    end: u32,
    pivot: f64,
}

#[derive(Clone, Default)]
pub struct Factors {
    etas: Vec<Eta>,
    entries: Sparse,
}

impl Factors {
    /// About the steps that a solve takes.
    pub fn size(&self) -> usize {
        2 * self.etas.len() + self.entries.len()
    }

    fn eta(&mut self, place: u32, pivot: f64, entries: impl Iterator<Item = (u32, f64)>) -> Eta {
        let start = self.entries.len() as u32;
        self.entries
            .extend(entries.filter(|own| own.0 != place && own.1.abs() > NEGLIGIBLE));
        Eta {
            place,
            start,
            end: self.entries.len() as u32,
            pivot,
        }
    }

    /// Takes in a pivot on a `column` that has been [solved](Self::solve) for.
    pub fn push(&mut self, place: usize, column: &[f64]) {
        let eta = self.eta(
            place as u32,
            column[place],
            (0..).zip(column.iter().copied()),
        );
        self.etas.push(eta);
    }

    #[inline]
    fn entries_of(&self, eta: &Eta) -> &[(u32, f64)] {
        &self.entries[eta.start as usize..eta.end as usize]
    }

    /// Multiplies a column by the inverse.
    pub fn solve(&self, column: &mut [f64]) {
        for eta in &self.etas {
            if column[eta.place as usize].abs() > NEGLIGIBLE {
                let own = column[eta.place as usize] / eta.pivot;
                column[eta.place as usize] = own;
                self.entries_of(eta)
                    .iter()
                    .for_each(|&(at, entry)| column[at as usize] -= own * entry);
            }
        }
    }

    /// Multiplies a row by the inverse.
    pub fn solve_row(&self, row: &mut [f64]) {
        for eta in self.etas.iter().rev() {
            let taken = self
                .entries_of(eta)
                .iter()
                .map(|&(at, entry)| entry * row[at as usize]);
            row[eta.place as usize] = (row[eta.place as usize] - taken.sum::<f64>()) / eta.pivot;
        }
    }

    /// Factorises some `columns`, with unit columns for the rows that are not `is_open`. Returns the
    /// row that each has pivoted on, unless it depends on the others, and the steps that this took.
    pub fn factorise(
        &mut self,
        columns: &[&Sparse],
        mut is_open: Vec<bool>,
    ) -> (Vec<Option<u32>>, usize) {
        self.etas.clear();
        self.entries.clear();
        let (mut readers, mut lengths) = (vec![Vec::new(); is_open.len()], vec![0; columns.len()]);
        for (number, column) in columns.iter().enumerate() {
            for &(row, _) in column.iter().filter(|own| is_open[own.0 as usize]) {
                readers[row as usize].push(number);
                lengths[number] += 1;
            }
        }
        let (mut widths, mut places) = (
            Vec::from_iter(readers.iter().map(Vec::len)),
            vec![None; columns.len()],
        );
        let (mut lone_columns, mut lone_rows) = (
            Vec::from_iter(0..columns.len()),
            Vec::from_iter(0..is_open.len()),
        );
        // These factors are applied last, and from the last to the first.
        let mut upper = Vec::new();
        loop {
            let (found, is_row) = match lone_columns.pop() {
                Some(number) if lengths[number] != 1 || places[number].is_some() => continue,
                Some(number) => (
                    columns[number]
                        .iter()
                        .find(|own| is_open[own.0 as usize])
                        .map(|own| (number, *own)),
                    false,
                ),
                None => match lone_rows.pop() {
                    Some(row) if widths[row] != 1 || !is_open[row] => continue,
                    Some(row) => {
                        let number = readers[row].iter().find(|&&own| places[own].is_none());
                        let entry = |&number: &usize| {
                            Some((
                                number,
                                *columns[number].iter().find(|own| own.0 as usize == row)?,
                            ))
                        };
                        (number.and_then(entry), true)
                    }
                    None => break,
                },
            };
            let Some((number, (row, pivot))) = found else {
                continue;
            };
            (places[number], is_open[row as usize]) = (Some(row), false);
            let eta = self.eta(row, pivot, columns[number].iter().copied());
            if is_row {
                self.etas.push(eta)
            } else {
                upper.push(eta)
            }
            for &(other, _) in columns[number].iter().filter(|own| is_open[own.0 as usize]) {
                widths[other as usize] -= 1;
                lone_rows.push(other as usize);
            }
            for &other in &readers[row as usize] {
                lengths[other] -= 1;
                lone_columns.push(other);
            }
        }
        let mut rest = Vec::from_iter((0..columns.len()).filter(|&own| places[own].is_none()));
        rest.sort_by_cached_key(|&own| lengths[own]);
        let (first, mut dense, mut steps) = (self.etas.len(), vec![0.0; is_open.len()], 0);
        for number in rest {
            let column = self.eliminated(columns[number], first, &mut dense);
            steps += self.etas.len() - first + 4 * column.len();
            let open = column.iter().copied().filter(|own| is_open[own.0 as usize]);
            let largest = open.clone().map(|own| own.1.abs()).fold(0.0, f64::max);
            let steady = open
                .clone()
                .filter(|own| own.1.abs() >= LEAST_PIVOT.max(PIVOT_THRESHOLD * largest));
            let Some((row, pivot)) = steady.min_by_key(|own| widths[own.0 as usize]) else {
                continue;
            };
            let lower = self.eta(row, 1.0, open.map(|(at, entry)| (at, entry / pivot)));
            self.etas.extend((lower.start < lower.end).then_some(lower));
            upper.push(
                self.eta(
                    row,
                    pivot,
                    column
                        .iter()
                        .copied()
                        .filter(|own| !is_open[own.0 as usize]),
                ),
            );
            (places[number], is_open[row as usize]) = (Some(row), false);
            columns[number]
                .iter()
                .for_each(|own| widths[own.0 as usize] = widths[own.0 as usize].saturating_sub(1));
        }
        self.etas.extend(upper.into_iter().rev());
        (places, steps + 12 * (self.size() + is_open.len()))
    }

    /// A column after the factors from the `first` on. `dense` is all zeros, before and after.
    fn eliminated(&self, column: &Sparse, first: usize, dense: &mut [f64]) -> Sparse {
        let mut touched = Vec::from_iter(column.iter().map(|own| own.0));
        column
            .iter()
            .for_each(|&(at, entry)| dense[at as usize] = entry);
        for eta in &self.etas[first..] {
            let own = dense[eta.place as usize];
            for &(at, entry) in self.entries_of(eta).iter().take_while(|_| own != 0.0) {
                touched.extend((dense[at as usize] == 0.0).then_some(at));
                dense[at as usize] -= own * entry;
            }
        }
        let taken = touched
            .into_iter()
            .map(|at| (at, std::mem::take(&mut dense[at as usize])));
        taken.filter(|own| own.1.abs() > NEGLIGIBLE).collect()
    }
}
