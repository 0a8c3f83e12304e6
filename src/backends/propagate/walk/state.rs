//! An assignment, and how far it is from keeping each constraint. A change costs only what it touches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::definitions::{definitions, parts};
use crate::backends::propagate::propagators::arithmetic::floor_div;
use crate::backends::propagate::tuning::work;
use crate::model::constraints::{Constraint, Relation, View};
use crate::model::{Constraints, Lists};

/// The rank of a constraint that defines nothing.
const LAST: u32 = u32::MAX;

#[derive(Clone)]
struct Tally {
    /// The sum of the views that it reads or, for an all-different, the number of their repeats.
    total: i128,
    /// The mean size of its coefficients.
    unit: f64,
    result: Option<View>,
    /// Its place among the definitions.
    rank: u32,
    is_due: bool,
}

pub struct State<'m> {
    model: &'m Constraints,
    pub values: Vec<i64>,
    /// The variables of each constraint that are not fixed, and the constraints of each variable.
    pub scopes: Lists,
    pub readers: Lists,
    /// For each variable, the constraint that gives it its value, if one does.
    pub sources: Vec<Option<u32>>,
    definitions: Vec<(u32, View)>,
    /// For each variable, its views in the constraints that keep a total.
    addends: Vec<Vec<(u32, View)>>,
    tallies: Vec<Tally>,
    /// How often each all-different has each value.
    takers: FxHashMap<(u32, i64), u32>,
    due: BinaryHeap<Reverse<u32>>,
    /// What has changed since the last commit: each variable with its old value, and each constraint.
    changed: Vec<(u32, i64)>,
    pub touched: Vec<u32>,
    pub work: u64,
}

impl<'m> State<'m> {
    /// Every variable has its least value, unless it is defined. `None` if a constraint does not suit.
    pub fn new(model: &'m Constraints) -> Option<Self> {
        let values = Vec::from_iter(model.domains().iter().map(|own| own.low()));
        let (mut scopes, mut addends) = (Lists::default(), vec![Vec::new(); values.len()]);
        let (mut tallies, mut takers) = (Vec::new(), FxHashMap::default());
        for (number, constraint) in (0..).zip(model.constraints()) {
            let (read, result) = parts(constraint)?;
            let is_open =
                |own: &&View| own.scale != 0 && model.domains()[own.variable as usize].size() > 1;
            scopes.push(
                read.iter()
                    .chain(&result)
                    .filter(is_open)
                    .map(|own| own.variable)
                    .sorted_unstable()
                    .dedup(),
            );
            let now = read.iter().map(|own| own.at(values[own.variable as usize]));
            let total = match constraint {
                Constraint::AllDifferent(_) => {
                    now.clone()
                        .for_each(|value| *takers.entry((number, value)).or_insert(0) += 1);
                    (read.len() - now.unique().count()) as i128
                }
                _ => now.map(i128::from).sum(),
            };
            if let Constraint::AllDifferent(_)
            | Constraint::Linear { .. }
            | Constraint::Clause { .. }
            | Constraint::Parity { .. } = constraint
            {
                (read.iter().filter(is_open))
                    .for_each(|&own| addends[own.variable as usize].push((number, own)));
            }
            let sizes: f64 = read.iter().map(|own| own.scale.unsigned_abs() as f64).sum();
            let unit = (sizes / read.len() as f64).max(1.0);
            tallies.push(Tally {
                total,
                unit,
                result,
                rank: LAST,
                is_due: true,
            });
        }
        let (definitions, mut sources) = (definitions(model, &scopes), vec![None; values.len()]);
        for (rank, &(constraint, view)) in (0..).zip(&definitions) {
            (
                tallies[constraint as usize].rank,
                sources[view.variable as usize],
            ) = (rank, Some(constraint));
        }
        Some(State {
            readers: scopes.transposed(values.len(), |&own| own as usize),
            due: (0..definitions.len() as u32).map(Reverse).collect(),
            touched: (0..tallies.len() as u32).collect(),
            work: 20 * work::COMPILED_PART * (scopes.entries().len() + tallies.len()) as u64,
            changed: Vec::new(),
            model,
            values,
            scopes,
            sources,
            definitions,
            addends,
            tallies,
            takers,
        })
    }

    fn value(&self, view: &View) -> i64 {
        view.at(self.values[view.variable as usize])
    }

    /// Changes a value and the totals, and returns the old value.
    fn write(&mut self, variable: u32, new: i64) -> i64 {
        let old = std::mem::replace(&mut self.values[variable as usize], new);
        for &(constraint, view) in &self.addends[variable as usize] {
            let (total, [from, to]) = (
                &mut self.tallies[constraint as usize].total,
                [old, new].map(|own| view.at(own)),
            );
            self.work += work::ADDEND;
            if let Constraint::AllDifferent(_) = self.model.constraints()[constraint as usize] {
                if let Some(count @ 2..) = self.takers.remove(&(constraint, from)) {
                    self.takers.insert((constraint, from), count - 1);
                    *total -= 1;
                }
                let count = self.takers.entry((constraint, to)).or_insert(0);
                (*total, *count) = (*total + i128::from(*count > 0), *count + 1);
                self.work += work::NOGOOD;
            } else {
                *total += i128::from(to) - i128::from(from);
            }
        }
        old
    }

    pub fn set(&mut self, variable: u32, value: i64) {
        if self.values[variable as usize] == value {
            return;
        }
        let old = self.write(variable, value);
        self.changed.push((variable, old));
        for &reader in &self.readers[variable as usize] {
            let tally = &mut self.tallies[reader as usize];
            if !std::mem::replace(&mut tally.is_due, true) {
                self.touched.push(reader);
                self.due
                    .extend((tally.rank != LAST).then_some(Reverse(tally.rank)));
            }
        }
    }

    /// Brings the defined variables up to date, as far as their domains allow.
    pub fn settle(&mut self) {
        while let Some(Reverse(rank)) = self.due.pop() {
            let (constraint, view) = self.definitions[rank as usize];
            let (tally, domain) = (
                &self.tallies[constraint as usize],
                &self.model.domains()[view.variable as usize],
            );
            let wanted = match (&self.model.constraints()[constraint as usize], tally.result) {
                (Constraint::Linear { constant, .. }, None) => {
                    Some(i128::from(*constant) - tally.total + i128::from(self.value(&view)))
                }
                _ => self.function(constraint),
            };
            let raw = wanted.map(|own| match view.scale {
                1 => own - i128::from(view.offset),
                scale => (own - i128::from(view.offset)) / i128::from(scale),
            });
            let raw = raw.map(|own| own.clamp(domain.low().into(), domain.high().into()) as i64);
            self.work += work::HEAP;
            if let Some(raw) = raw.filter(|&own| domain.contains(own)) {
                self.set(view.variable, raw);
            }
        }
    }

    pub fn commit(&mut self) {
        self.changed.clear();
        (self.touched.drain(..)).for_each(|own| self.tallies[own as usize].is_due = false);
    }

    /// Goes back to the last commit.
    pub fn undo(&mut self) {
        while let Some((variable, old)) = self.changed.pop() {
            self.write(variable, old);
        }
        self.commit();
    }

    /// What the result of a constraint that has one should be, if that is defined.
    fn function(&mut self, number: u32) -> Option<i128> {
        let constraint = &self.model.constraints()[number as usize];
        if let Constraint::Maximum { values, .. } = constraint {
            self.work += work::FLAG * values.len() as u64;
        }
        let value = |view: &View| i128::from(self.value(view));
        let quotient = |a: &View, b: &View| (value(b) != 0).then(|| floor_div(value(a), value(b)));
        match constraint {
            Constraint::Product {
                factors: [a, b], ..
            } => Some(value(a) * value(b)),
            Constraint::Quotient {
                dividend, divisor, ..
            } => quotient(dividend, divisor),
            Constraint::Remainder {
                dividend, divisor, ..
            } => Some(value(dividend) - quotient(dividend, divisor)? * value(divisor)),
            Constraint::Absolute { value: own, .. } => Some(value(own).abs()),
            Constraint::Maximum { values, .. } => values.iter().map(value).max(),
            Constraint::Element { index, entries, .. } => {
                entries.get(usize::try_from(value(index)).ok()?).map(value)
            }
            _ => Some((self.excess(number) == 0.0).into()),
        }
    }

    /// How far a constraint is from holding, leaving aside whether it is reified.
    fn excess(&mut self, number: u32) -> f64 {
        let Tally { total, unit, .. } = self.tallies[number as usize];
        let steps = match &self.model.constraints()[number as usize] {
            Constraint::Linear {
                relation, constant, ..
            } => {
                let gap = total - i128::from(*constant);
                return match relation.holds(gap, 0) {
                    true => 0.0,
                    false if *relation == Relation::NotEqual => 1.0,
                    false => gap.unsigned_abs().min(u64::MAX.into()) as u64 as f64 / unit,
                };
            }
            Constraint::Member { value, set, .. } => (!set.contains(self.value(value))).into(),
            Constraint::Clause { .. } => (total == 0).into(),
            Constraint::Parity { is_odd, .. } => ((total % 2 == 1) != *is_odd).into(),
            Constraint::Table { values, rows } => {
                self.work += work::FLAG * rows.len() as u64;
                let misses = |row: &[i64]| {
                    values
                        .iter()
                        .zip(row)
                        .filter(|own| self.value(own.0) != *own.1)
                        .count()
                };
                rows.chunks(values.len()).map(misses).min().unwrap_or(1)
            }
            // A symbol with no transition counts as one miss, and is skipped.
            Constraint::Regular { values, automaton } => {
                self.work += work::NOGOOD * values.len() as u64;
                let (steps, mut state, mut misses) = (&automaton.transitions, 0, 0);
                for view in values {
                    match steps
                        .binary_search_by_key(&(state, self.value(view)), |own| (own.0, own.1))
                    {
                        Ok(at) => state = steps[at].2,
                        Err(_) => misses += 1,
                    }
                }
                misses + usize::from(!automaton.accepting[state as usize])
            }
            _ => total as usize,
        };
        steps as f64
    }

    /// Zero just if the constraint holds.
    pub fn violation(&mut self, number: u32) -> f64 {
        self.work += work::RUN;
        let Some(result) = self.tallies[number as usize].result else {
            return self.excess(number);
        };
        match self
            .function(number)
            .map(|wanted| wanted.abs_diff(self.value(&result).into()))
        {
            Some(0) => 0.0,
            Some(gap) => 1.0 + f64::from(gap.ilog2()),
            None => 1.0,
        }
    }

    /// Whether a change of `variable` alone could bring a constraint that it is in nearer to holding.
    pub fn is_blamed(&self, variable: u32, number: u32) -> bool {
        let is_own = |view: &View| view.scale != 0 && view.variable == variable;
        match &self.model.constraints()[number as usize] {
            Constraint::AllDifferent(_) => (self.addends[variable as usize].iter())
                .any(|own| own.0 == number && self.takers[&(number, self.value(&own.1))] > 1),
            Constraint::Element {
                index,
                entries,
                result,
            } => {
                let entry = usize::try_from(self.value(index))
                    .ok()
                    .and_then(|at| entries.get(at));
                [index, result].into_iter().chain(entry).any(is_own)
            }
            _ => true,
        }
    }
}
