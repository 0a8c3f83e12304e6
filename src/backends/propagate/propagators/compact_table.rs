//! Compact table: a bit for each row that is still possible, and for each value the rows that have
//! it. A value stays while its rows meet the live ones, and the word where they last met is tried
//! first.
//!
//! Only small variables get such bit sets. Any other column is checked live row by live row, so the
//! memory stays linear in the table.
//!
//! Source: Choco's `PropCompactTable`. The wide columns are our addition.

use std::sync::Arc;

use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{
    Atom, Domains, Explanation, Int, Outcome, Reason, Store, highest, is_single, ones,
};
use crate::backends::propagate::tuning::work;

const NO_ROW: u32 = u32::MAX;
/// What was removed from a wide column. The hint is three times the column, plus one of these.
const VALUES: u32 = 0;
const MIN: u32 = 1;
const MAX: u32 = 2;

pub struct Column {
    /// For a small variable, the bit of its cell in each row. For another, the place in `values`.
    pub entries: Vec<u32>,
    /// Ascending, and only for a variable that is not small.
    values: Vec<i64>,
    /// For such a one, the rows in the order of their values.
    by_value: Vec<u32>,
    /// For each bit of a small variable, the set of its rows.
    supports: Vec<u64>,
}

/// The rows, which constraints with the same table share.
pub struct Rows {
    pub columns: Vec<Column>,
    pub count: usize,
}

impl Rows {
    /// `cells` has the rows end to end, with bits for the variables that are small.
    pub fn new(cells: &[i64], are_small: &[bool]) -> Self {
        let count = cells.len() / are_small.len();
        let words = count.div_ceil(64);
        let column = |(at, &is_small): (usize, &bool)| {
            let own = cells.iter().skip(at).step_by(are_small.len()).copied();
            let (mut values, mut supports) = (Vec::new(), Vec::new());
            if is_small {
                supports.resize((own.clone().max().unwrap_or(0) as usize + 1) * words, 0);
                for (row, bit) in own.clone().enumerate() {
                    supports[bit as usize * words + row / 64] |= 1 << (row % 64);
                }
            } else {
                values.extend(own.clone());
                values.sort_unstable();
                values.dedup();
            }
            let entry = |value| match is_small {
                true => value as u32,
                false => values.partition_point(|&less| less < value) as u32,
            };
            let entries = Vec::from_iter(own.map(entry));
            let mut by_value = Vec::from_iter(0..if is_small { 0 } else { count as u32 });
            by_value.sort_by_cached_key(|&row| entries[row as usize]);
            Column {
                entries,
                by_value,
                values,
                supports,
            }
        };
        Rows {
            columns: are_small.iter().enumerate().map(column).collect(),
            count,
        }
    }

    fn words(&self) -> usize {
        self.count.div_ceil(64)
    }

    #[inline]
    fn support(&self, column: usize, bit: usize) -> &[u64] {
        &self.columns[column].supports[bit * self.words()..][..self.words()]
    }

    /// The bits that a small variable has in some row.
    fn bits(&self, column: usize) -> usize {
        self.columns[column].supports.len() / self.words()
    }

    /// The set of rows whose value in a wide column the goal rules out. `what` was removed.
    fn ruled_out(&self, column: usize, x: Int, what: u32, why: &Explanation<'_>) -> Vec<u64> {
        let (
            Column {
                values,
                by_value,
                entries,
                ..
            },
            mut rows,
        ) = (&self.columns[column], vec![0; self.words()]);
        let value = |row: &u32| values[entries[*row as usize] as usize];
        let mut add = |low: i64, high: i64| {
            let from = by_value.partition_point(|row| value(row) < low);
            for &row in by_value[from..]
                .iter()
                .take_while(|&row| value(row) <= high)
            {
                rows[row as usize / 64] |= 1 << (row % 64);
            }
        };
        match what {
            MIN => add(i64::MIN, why.last_below(x)),
            MAX => add(why.first_above(x), i64::MAX),
            _ => why.removed(x).for_each(|own| add(own, own)),
        }
        rows
    }

    /// The value of the variable `x` in a row of its column.
    pub fn value(&self, x: Int, column: usize, row: usize) -> i64 {
        let Column {
            entries, values, ..
        } = &self.columns[column];
        match x.is_small() {
            true => x.value_of(x.cell, entries[row] as usize),
            false => values[entries[row] as usize],
        }
    }
}

/// The variables are different ones, and have no value that is in no row, if they can have holes.
#[derive(Clone)]
pub struct CompactTable {
    pub variables: Arc<[Int]>,
    pub rows: Arc<Rows>,
    /// The number of live words; what each column was at the last run; and the words.
    memo: u32,
    /// The words, with the live ones first.
    order: Vec<u32>,
    /// For each column, and each of its bits or values, where a live row was last seen.
    residues: Vec<Vec<u32>>,
    mask: Vec<u64>,
}

impl CompactTable {
    pub fn new(variables: Arc<[Int]>, rows: Arc<Rows>) -> Self {
        let residues =
            |(at, column): (usize, &Column)| vec![0; rows.bits(at) + column.values.len()];
        CompactTable {
            order: (0..rows.words() as u32).collect(),
            residues: rows.columns.iter().enumerate().map(residues).collect(),
            mask: vec![0; rows.words()],
            variables,
            rows,
            memo: 0,
        }
    }

    fn first_word(&self) -> u32 {
        self.memo + 1 + self.variables.len() as u32
    }

    /// Takes from the live rows those that a column has ruled out. Returns how many words are left.
    fn update(&mut self, column: usize, seen: u64, mut live: usize, store: &mut Store) -> usize {
        let (x, first) = (self.variables[column], self.first_word());
        let mut flip = 0;
        if x.is_small() {
            let (now, lost) = (store.word(x.cell), seen & !store.word(x.cell));
            let by_loss = lost.count_ones() < now.count_ones();
            flip = if by_loss { !0 } else { 0 };
            for (nth, bit) in ones(if by_loss { lost } else { now }).enumerate() {
                let (support, kept) = (
                    self.rows.support(column, bit),
                    if nth == 0 { 0 } else { !0 },
                );
                for (mask, &word) in self.mask.iter_mut().zip(&self.order[..live]) {
                    *mask = *mask & kept | support[word as usize];
                }
                store.work += work::BIT + live as u64;
            }
        } else {
            for (mask, &word) in self.mask.iter_mut().zip(&self.order[..live]) {
                let rows = store.memo(first + word) as u64;
                let value = |&bit: &usize| self.rows.value(x, column, 64 * word as usize + bit);
                let kept = ones(rows).filter(|bit| store.contains(x, value(bit)));
                *mask = kept.fold(0, |all, bit| all | 1 << bit);
                store.work += work::TERM * u64::from(rows.count_ones());
            }
        }
        store.work += work::BIT * live as u64;
        for at in (0..live).rev() {
            let place = first + self.order[at];
            let rows = store.memo(place) as u64 & (self.mask[at] ^ flip);
            store.set_memo(place, rows as i64);
            if rows == 0 {
                live -= 1;
                self.order.swap(at, live);
            }
        }
        live
    }

    fn filter_small(&mut self, column: usize, live: usize, store: &mut Store, id: u32) -> Outcome {
        let (cell, first, mut lost) = (self.variables[column].cell, self.first_word(), 0);
        for bit in ones(store.word(cell)) {
            let (support, residue) = (
                self.rows.support(column, bit),
                &mut self.residues[column][bit],
            );
            let meets = |word: u32| store.memo(first + word) as u64 & support[word as usize] != 0;
            let mut effort = work::BIT;
            if !meets(*residue) {
                let found = self.order[..live].iter().position(|&word| meets(word));
                effort += found.unwrap_or(live) as u64 + work::TERM;
                match found {
                    Some(at) => *residue = self.order[at],
                    None => lost |= 1 << bit,
                }
            }
            store.work += effort;
        }
        store.strike(cell, lost, Reason::new(id, 3 * column as u32))
    }

    fn filter_wide(&mut self, column: usize, live: usize, store: &mut Store, id: u32) -> Outcome {
        let (x, first) = (self.variables[column], self.first_word());
        let (
            Column {
                entries, values, ..
            },
            seen,
        ) = (&self.rows.columns[column], &mut self.residues[column]);
        let reason = |what: u32| Reason::new(id, 3 * column as u32 + what);
        let (mut least, mut most) = (u32::MAX, 0);
        if x.has_holes() {
            seen.fill(NO_ROW);
        }
        for &word in &self.order[..live] {
            for bit in ones(store.memo(first + word) as u64) {
                let entry = entries[64 * word as usize + bit];
                (least, most, seen[entry as usize]) = (least.min(entry), most.max(entry), word);
                store.work += work::BIT;
            }
        }
        store.set_min(x, values[least as usize], reason(MIN))?;
        store.set_max(x, values[most as usize], reason(MAX))?;
        if x.has_holes() {
            store.work += work::BIT * values.len() as u64;
            for entry in (least as usize..most as usize).filter(|&entry| seen[entry] == NO_ROW) {
                store.remove(x, values[entry], reason(VALUES))?;
            }
        }
        Ok(())
    }

    /// A number that changes whenever the domain does.
    fn stamp(x: Int, store: &Store) -> u64 {
        if x.is_small() {
            store.word(x.cell)
        } else {
            store.spare(x)
        }
    }
}

impl Propagate for CompactTable {
    fn traits(&self) -> Traits {
        Priority::Linear.required().idempotent_if(true)
    }

    fn attach(&mut self, store: &mut Store, listen: &mut Subscriptions) {
        listen.ints(self.variables.iter(), event::ANY);
        let (words, count) = (self.rows.words(), self.rows.count as i64);
        let unseen = self
            .variables
            .iter()
            .enumerate()
            .map(|(at, &x)| match x.is_small() {
                true => !0 >> (64 - self.rows.bits(at)),
                // Only a domain of every value has this stamp, and that rules out no row.
                false => u64::MAX,
            });
        let full = (0..words as i64).map(|word| !0 >> (64 * (word + 1) - count).max(0));
        let memos = Vec::from_iter([words as u64].into_iter().chain(unseen).chain(full));
        self.memo = store.new_memos(memos.into_iter().map(|memo| memo as i64));
    }

    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let (mut live, columns) = (store.memo(self.memo) as usize, self.variables.len());
        store.work += work::TERM * columns as u64;
        for column in 0..columns {
            let seen = store.memo(self.memo + 1 + column as u32) as u64;
            if seen != Self::stamp(self.variables[column], store) {
                live = self.update(column, seen, live, store);
            }
        }
        if live == 0 {
            return store.fail(Reason::new(id, NO_ROW));
        }
        store.set_memo(self.memo, live as i64);
        for column in 0..columns {
            let x = self.variables[column];
            match x.is_small() {
                true if is_single(store.word(x.cell)) => {}
                true => self.filter_small(column, live, store, id)?,
                false => self.filter_wide(column, live, store, id)?,
            }
            store.set_memo(self.memo + 1 + column as u32, Self::stamp(x, store) as i64);
        }
        Ok(())
    }

    /// Every row that the goal rules out is blamed on a value that is gone.
    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let (own, rows) = (hint as usize / 3, &*self.rows);
        let wide = self.variables.get(own).filter(|x| !x.is_small());
        let mut ruled_out = wide
            .map_or(Vec::new(), |&x| rows.ruled_out(own, x, hint % 3, why))
            .into_iter();
        for word in 0..rows.words() {
            let all = !0 >> (64 * (word + 1)).saturating_sub(rows.count);
            let mut open = match self.variables.get(own) {
                None => all,
                Some(x) if x.is_small() => {
                    ones(why.goal.bits()).fold(0, |open, bit| open | rows.support(own, bit)[word])
                }
                Some(_) => ruled_out.next().unwrap_or(0),
            };
            why.spend(work::TERM * u64::from(1 + open.count_ones()));
            for (column, &x) in self.variables.iter().enumerate() {
                if open == 0 {
                    break;
                }
                if !x.is_small() {
                    for bit in ones(open) {
                        let value = rows.value(x, column, 64 * word + bit);
                        if !why.contains(x, value) {
                            why.lacks(x, value);
                            open ^= 1 << bit;
                        }
                    }
                    continue;
                }
                let gone = !why.word(x.cell) & !0 >> (64 - rows.bits(column));
                let (mut blamed, mut left) = (0, gone);
                while left != 0 && open != 0 {
                    let bit = highest(left) as usize;
                    let support = rows.support(column, bit)[word];
                    blamed |= u64::from(open & support != 0) << bit;
                    (open, left) = (open & !support, left ^ 1 << bit);
                }
                why.add(Atom::without(x.cell, blamed));
            }
            debug_assert_eq!(open, 0);
        }
    }

    fn is_entailed(&self, store: &Store) -> bool {
        let mut open = self.variables.iter().filter(|&&x| !store.is_fixed(x));
        open.next().is_none_or(|x| x.has_holes()) && open.next().is_none()
    }
}
