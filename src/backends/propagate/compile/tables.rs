//! Tables, and functions that are small enough to list.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Compiler;
use super::logic::intervals_of;
use super::variables::Affine;
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::compact_table::{CompactTable, Rows};
use crate::backends::propagate::propagators::small_tables::{Pairs, Triples};
use crate::backends::propagate::store::{Atom, Domains, Int, highest};

/// A table in the terms of its variables' cells.
#[derive(Clone)]
enum Form {
    /// It says no more than which values each variable may have.
    Unary,
    Pairs(Arc<[Box<[u64]>; 2]>),
    Triples(Arc<[[u8; 3]]>, Arc<[u16]>),
    Compact(Arc<Rows>),
}

/// The values that a variable has in some row.
#[derive(Clone)]
enum Support {
    Bits(u64),
    Intervals(Arc<[(i64, i64)]>),
}

/// `None` if no row is possible.
type Prepared = Option<(Form, Vec<Support>)>;

/// All that preparing a table reads of a column: which variable it is, its view and its domain.
type Layout = (usize, i128, i128, bool, [u64; 2]);

/// Tables that have been prepared, so that constraints can share them.
#[derive(Default)]
pub struct Tables {
    by_address: FxHashMap<(usize, Vec<Layout>), Prepared>,
    by_content: FxHashMap<(Vec<i64>, Vec<bool>), Arc<Rows>>,
}

impl Compiler<'_> {
    /// The different variables of `columns` that are not fixed, and each column's place among them.
    fn layout(&self, columns: &[Affine]) -> (Vec<Int>, Vec<usize>) {
        let mut variables = Vec::from_iter(columns.iter().map(|column| column.raw));
        variables.retain(|&x| !self.store.is_fixed(x));
        // The order of a short list is kept, since an automaton's step depends on it.
        if variables.len() > 3 || !variables.iter().all_unique() {
            variables.sort_unstable();
            variables.dedup();
        }
        let place = |column: &Affine| match variables.len() > 3 {
            true => variables.binary_search(&column.raw).ok(),
            false => variables.iter().position(|&x| x == column.raw),
        };
        let places = columns
            .iter()
            .map(|column| place(column).unwrap_or(usize::MAX))
            .collect();
        (variables, places)
    }

    fn prepare(
        &mut self,
        columns: &[Affine],
        (variables, places): (&[Int], &[usize]),
        rows: &[i64],
    ) -> Prepared {
        let (mut cells, mut is_any_possible) = (Vec::with_capacity(rows.len()), false);
        let mut own = vec![None; variables.len()];
        for row in rows.chunks(columns.len()) {
            own.fill(None);
            let is_possible =
                row.iter()
                    .zip(columns)
                    .zip(places)
                    .all(|((&value, column), &place)| {
                        let is_left = |&raw: &i64| match column.raw.is_small() {
                            true => self.store.contains(column.raw, raw),
                            false => (self.store.min(column.raw)..=self.store.max(column.raw))
                                .contains(&raw),
                        };
                        let raw = column.solve(value.into()).filter(is_left);
                        raw.is_some_and(|raw| {
                            own.get_mut(place)
                                .is_none_or(|seen| *seen.get_or_insert(raw) == raw)
                        })
                    });
            cells.extend(own.iter().flatten().filter(|_| is_possible));
            is_any_possible |= is_possible;
        }
        self.spend(rows.len());
        let width = variables.len();
        let support = |(at, x): (usize, &Int)| {
            let values = cells.iter().skip(at).step_by(width);
            match x.is_small() {
                true => Support::Bits(values.fold(0_u64, |all, bit| all | 1_u64 << bit)),
                false => Support::Intervals(intervals_of(values.copied().sorted_unstable()).into()),
            }
        };
        let supports = Vec::from_iter(variables.iter().enumerate().map(support));
        is_any_possible.then(|| (self.form(cells, &supports), supports))
    }

    fn form(&mut self, cells: Vec<i64>, supports: &[Support]) -> Form {
        let size = |bits: u64| highest(bits) as usize + 1;
        match *supports {
            [] | [_] => Form::Unary,
            [Support::Bits(first), Support::Bits(second)] => {
                let mut both = [first, second].map(|bits| vec![0; size(bits)].into_boxed_slice());
                for row in cells.chunks(2) {
                    both[0][row[0] as usize] |= 1 << row[1];
                    both[1][row[1] as usize] |= 1 << row[0];
                }
                Form::Pairs(Arc::new(both))
            }
            [Support::Bits(first), Support::Bits(_), Support::Bits(_)]
                if cells.len() <= 3 * self.tuning.triple_rows =>
            {
                let mut rows =
                    Vec::from_iter(cells.chunks(3).map(|row| [0, 1, 2].map(|at| row[at] as u8)));
                rows.sort_unstable();
                let start = |bit| rows.partition_point(|row| usize::from(row[0]) < bit) as u16;
                let starts = (0..=size(first)).map(start).collect();
                Form::Triples(rows.into(), starts)
            }
            _ => {
                let are_small = supports
                    .iter()
                    .map(|support| matches!(support, Support::Bits(_)));
                let known = self.tables.by_content.entry((cells, are_small.collect()));
                Form::Compact(
                    known
                        .or_insert_with_key(|key| Arc::new(Rows::new(&key.0, &key.1)))
                        .clone(),
                )
            }
        }
    }

    /// `is_shared` says that the rows are the model's, and so keep their address.
    pub fn table(&mut self, columns: &[Affine], rows: &[i64], is_shared: bool) {
        let (variables, places) = self.layout(columns);
        let layout = |(column, &place): (&Affine, &usize)| {
            let Affine { raw, scale, offset } = *column;
            let cells = [raw.cell, raw.cell + u32::from(!raw.is_small())];
            (
                place,
                scale,
                offset,
                raw.is_small(),
                cells.map(|cell| self.store.word(cell)),
            )
        };
        let key = is_shared.then(|| {
            (
                rows.as_ptr().addr(),
                columns.iter().zip(&places).map(layout).collect(),
            )
        });
        let known = key
            .as_ref()
            .and_then(|key| self.tables.by_address.get(key))
            .cloned();
        let prepared = known.unwrap_or_else(|| self.prepare(columns, (&variables, &places), rows));
        if let Some(key) = key {
            self.tables
                .by_address
                .entry(key)
                .or_insert_with(|| prepared.clone());
        }
        let Some((form, supports)) = prepared else {
            return self.require(Atom::FALSE);
        };
        for (&x, support) in variables.iter().zip(supports) {
            match support {
                Support::Bits(bits) => self.require(Atom::within(x.cell, bits)),
                Support::Intervals(all) if x.has_holes() || variables.len() == 1 => {
                    self.link_intervals(x, &all, Atom::TRUE);
                }
                Support::Intervals(_) => {}
            }
        }
        let cell = |at: usize| variables[at].cell;
        self.post(match form {
            Form::Unary => return,
            Form::Pairs(supports) => Propagator::Pairs(Pairs {
                cells: [0, 1].map(cell),
                supports,
            }),
            Form::Triples(rows, starts) => Propagator::Triples(Triples {
                cells: [0, 1, 2].map(cell),
                rows,
                starts,
            }),
            Form::Compact(rows) => {
                Propagator::Table(Box::new(CompactTable::new(variables.into(), rows)))
            }
        });
    }

    /// Posts `result = function(operands)` as a table, and returns whether that was small enough.
    pub fn tabulate(
        &mut self,
        operands: &[Affine],
        result: Affine,
        function: impl Fn(&[i128]) -> Option<i128>,
    ) -> bool {
        let sizes = operands
            .iter()
            .map(|x| self.store.spare(x.raw).saturating_add(1));
        let count = sizes.fold(1, u64::saturating_mul);
        if count > self.tuning.tabulated_rows.min(self.budget.tabulated_rows) {
            return false;
        }
        self.budget.tabulated_rows -= count;
        let values = |x: &Affine| Vec::from_iter(self.store.values(x.raw).map(|raw| x.at(raw)));
        let mut rows = Vec::new();
        for row in operands.iter().map(values).multi_cartesian_product() {
            if let Some(value) = function(&row).and_then(|value| i64::try_from(value).ok()) {
                rows.extend(row.iter().map(|&operand| operand as i64).chain([value]));
            }
        }
        self.table(&[operands, &[result]].concat(), &rows, false);
        true
    }
}
