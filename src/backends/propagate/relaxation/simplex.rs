//! The dual simplex method, with long steps and steepest-edge pricing.
//!
//! Each row has a *slack* variable, with which it adds up to zero. Every variable has two finite
//! bounds, so any basis is dual feasible once each nonbasic variable is at the bound that its reduced
//! cost asks for. The method can thus go on from wherever it stands after bounds change or rows are
//! added. It works in floating point, and nothing that it says is believed unchecked.
//!
//! Source: Clp's `ClpSimplexDual`, which makes up bounds where we always have them.

use itertools::Itertools;

use super::factors::{Factors, Sparse};
use crate::backends::propagate::tuning::lp::{
    FEASIBILITY, LEAST_PIVOT, MOST_UPDATES, NEGLIGIBLE, TIE,
};
use crate::backends::propagate::tuning::work;

/// How a step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Pivoted,
    Optimal,
    /// [`Simplex::multipliers`] show it.
    Infeasible,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    low: f64,
    high: f64,
    value: f64,
    reduced_cost: f64,
    /// While it is basic, about the square of the length of its row of the inverse.
    weight: f64,
    is_basic: bool,
}

#[derive(Clone, Default)]
pub struct Simplex {
    costs: Vec<f64>,
    /// The columns, and then the slacks.
    variables: Vec<Variable>,
    rows: Vec<Sparse>,
    columns: Vec<Sparse>,
    /// The basic variable at each place.
    basis: Vec<u32>,
    factors: Factors,
    /// The pivots that may follow before the factors are made afresh.
    updates: usize,
    /// How much each row has changed through nonbasic variables, unknown as yet to the basic ones.
    shifts: Vec<f64>,
    is_shifted: bool,
    /// How fast each nonbasic variable, in rising, takes back the excess of the one that leaves.
    rates: Sparse,
    /// A number for each column, which is zero between uses.
    sums: Vec<f64>,
    pivot_column: Vec<f64>,
    breakpoints: Vec<(f64, u32)>,
    /// The last row of the inverse that was asked for.
    pub multipliers: Vec<f64>,
    /// The cost of the current values, which is a lower bound.
    pub objective: f64,
    pub work: u64,
}

impl Simplex {
    /// No rows, and every column fixed at zero.
    pub fn new(costs: Vec<f64>) -> Self {
        let variable = |&reduced_cost: &f64| Variable {
            reduced_cost,
            ..Variable::default()
        };
        Simplex {
            variables: costs.iter().map(variable).collect(),
            columns: vec![Vec::new(); costs.len()],
            sums: vec![0.0; costs.len()],
            costs,
            ..Simplex::default()
        }
    }

    /// The same columns with no rows, and so free of the errors that have built up.
    pub fn clear(&mut self) {
        *self = Simplex {
            work: self.work,
            ..Simplex::new(std::mem::take(&mut self.costs))
        };
    }

    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    pub fn duals(&self) -> impl Iterator<Item = f64> + Clone {
        let slacks = &self.variables[self.costs.len()..];
        slacks.iter().map(|slack| -slack.reduced_cost)
    }

    /// The basic columns, each after its place.
    pub fn basic_columns(&self) -> impl Iterator<Item = (usize, usize)> {
        let basics = self.basis.iter().map(|&own| own as usize).enumerate();
        basics.filter(|own| own.1 < self.costs.len())
    }

    #[inline]
    pub fn set_bounds(&mut self, column: usize, low: f64, high: f64) {
        let own = &mut self.variables[column];
        if (own.low, own.high) != (low, high) {
            (own.low, own.high) = (low, high);
            if !own.is_basic {
                let value = if own.reduced_cost < 0.0 { high } else { low };
                self.move_to(column, value);
            }
        }
    }

    /// Adds a multiple of a variable's column to `sums`, which has a number for each row.
    fn add_column(columns: &[Sparse], variable: usize, factor: f64, sums: &mut [f64]) -> u64 {
        let slack = [(variable.wrapping_sub(columns.len()) as u32, 1.0)];
        let entries = columns.get(variable).map_or(&slack[..], |own| own);
        entries
            .iter()
            .for_each(|&(row, entry)| sums[row as usize] += factor * entry);
        work::LP_ENTRY * entries.len() as u64
    }

    /// Gives a nonbasic variable another value.
    fn move_to(&mut self, variable: usize, value: f64) {
        let own = &mut self.variables[variable];
        let change = value - std::mem::replace(&mut own.value, value);
        if change != 0.0 {
            self.objective += change * own.reduced_cost;
            self.is_shifted = true;
            self.work += Self::add_column(&self.columns, variable, change, &mut self.shifts);
        }
    }

    fn solving_work(&self) -> u64 {
        work::LP_ENTRY * (self.factors.size() + self.basis.len()) as u64
    }

    /// Brings the basic variables up to date with the others.
    fn settle(&mut self) {
        if std::mem::take(&mut self.is_shifted) {
            self.factors.solve(&mut self.shifts);
            for (&basic, shift) in self.basis.iter().zip(&mut self.shifts) {
                self.variables[basic as usize].value -= std::mem::take(shift);
            }
            self.work += self.solving_work();
        }
    }

    /// Factorises the basis, and works out all the reduced costs and basic values from that.
    fn refresh(&mut self) {
        let (columns, rows) = (self.costs.len(), self.rows.len());
        let basics = self.variables[..columns]
            .iter()
            .positions(|own| own.is_basic)
            .collect_vec();
        let is_open = self.variables[columns..]
            .iter()
            .map(|own| !own.is_basic)
            .collect();
        let (places, steps) = self.factors.factorise(
            &basics.iter().map(|&own| &self.columns[own]).collect_vec(),
            is_open,
        );
        self.basis = (columns as u32..).take(rows).collect();
        for (basic, place) in basics.into_iter().zip(places) {
            place.inspect(|&place| self.basis[place as usize] = basic as u32);
        }
        self.variables
            .iter_mut()
            .for_each(|own| own.is_basic = false);
        self.basis
            .iter()
            .for_each(|&own| self.variables[own as usize].is_basic = true);
        let cost = |number: usize| self.costs.get(number).copied().unwrap_or(0.0);
        let mut duals = self
            .basis
            .iter()
            .map(|&own| cost(own as usize))
            .collect_vec();
        self.factors.solve_row(&mut duals);
        (self.shifts, self.objective) = (vec![0.0; rows], 0.0);
        for (number, own) in self.variables.iter_mut().enumerate() {
            let priced = match self.columns.get(number) {
                Some(column) => column
                    .iter()
                    .map(|&(row, entry)| duals[row as usize] * entry)
                    .sum(),
                None => duals[number - columns],
            };
            own.reduced_cost = if own.is_basic {
                0.0
            } else {
                cost(number) - priced
            };
            let is_high =
                own.reduced_cost < -TIE || own.reduced_cost <= TIE && own.value == own.high;
            own.value = if own.is_basic {
                0.0
            } else if is_high {
                own.high
            } else {
                own.low
            };
            self.objective += own.reduced_cost * own.value;
            self.work += work::LP_VARIABLE
                + 2 * Self::add_column(&self.columns, number, own.value, &mut self.shifts);
        }
        self.work += work::LP_ENTRY * steps as u64;
        (self.is_shifted, self.updates) = (true, MOST_UPDATES);
    }

    /// Adds a row whose slack is basic.
    pub fn add_row(&mut self, terms: Sparse, low: f64, high: f64) {
        for &(column, entry) in &terms {
            self.columns[column as usize].push((self.rows.len() as u32, entry));
        }
        self.work += work::LP_NEW_ENTRY * terms.len() as u64;
        self.variables.push(Variable {
            low: -high,
            high: -low,
            weight: 1.0,
            is_basic: true,
            ..Variable::default()
        });
        self.rows.push(terms);
        self.shifts.push(0.0);
        self.updates = 0;
    }

    /// Drops the inequalities whose slacks are basic. Returns for each row whether it is kept.
    pub fn drop_loose_rows(&mut self) -> Vec<bool> {
        let mut slacks = self.variables.split_off(self.costs.len());
        let kept = slacks
            .iter()
            .map(|own| !own.is_basic || own.low == own.high)
            .collect_vec();
        retain(&mut slacks, &kept);
        retain(&mut self.rows, &kept);
        self.variables.extend(slacks);
        self.columns.iter_mut().for_each(Vec::clear);
        for (row, terms) in (0..).zip(&self.rows) {
            self.work += work::LP_NEW_ENTRY * terms.len() as u64;
            terms
                .iter()
                .for_each(|&(column, entry)| self.columns[column as usize].push((row, entry)));
        }
        self.updates = 0;
        kept
    }

    /// The place of the basic variable that is furthest out of its bounds, and by how much.
    fn leaving(&self) -> Option<(usize, f64)> {
        let (mut chosen, mut best) = (None, 0.0);
        for (place, &basic) in self.basis.iter().enumerate() {
            let own = &self.variables[basic as usize];
            let excess = own.value - own.value.min(own.high).max(own.low);
            if excess.abs() > FEASIBILITY && excess * excess > best * own.weight {
                (chosen, best) = (Some((place, excess)), excess * excess / own.weight);
            }
        }
        chosen
    }

    /// Sets the multipliers to a multiple of the row of the inverse at `place`.
    pub fn invert(&mut self, place: usize, factor: f64) {
        self.multipliers.clear();
        self.multipliers.resize(self.basis.len(), 0.0);
        self.multipliers[place] = factor;
        self.factors.solve_row(&mut self.multipliers);
        self.work += self.solving_work();
    }

    /// Sets the rates from the multipliers.
    fn price(&mut self) {
        self.rates.clear();
        for (slack, (&factor, terms)) in
            (self.costs.len() as u32..).zip(self.multipliers.iter().zip(&self.rows))
        {
            if factor.abs() > NEGLIGIBLE {
                self.rates.push((slack, factor));
                for &(at, entry) in terms {
                    let sum = &mut self.sums[at as usize];
                    if *sum == 0.0 {
                        self.rates.push((at, 0.0));
                    }
                    *sum += factor * entry;
                }
                self.work += 2 * work::LP_ENTRY * terms.len() as u64;
            }
        }
        self.work += work::LP_VARIABLE * self.rates.len() as u64;
        self.rates.retain_mut(|(number, rate)| {
            *rate = self
                .sums
                .get_mut(*number as usize)
                .map_or(*rate, std::mem::take);
            rate.abs() > NEGLIGIBLE && !self.variables[*number as usize].is_basic
        });
    }

    /// The ratio test. It passes the variables that cannot take back all of `excess`, which stay in
    /// `breakpoints` to be flipped to their other bounds. Both name a variable by its place in `rates`.
    fn entering(&mut self, mut excess: f64) -> Option<usize> {
        self.breakpoints.clear();
        for (at, &(number, rate)) in (0..).zip(&self.rates) {
            let own = &self.variables[number as usize];
            let room = if rate > 0.0 { own.high } else { own.low } - own.value;
            if (rate.abs() > LEAST_PIVOT) & (room != 0.0) {
                let cost = (own.reduced_cost * rate.signum()).max(0.0);
                // Among equal ratios, the largest pivot is the steadiest.
                self.breakpoints.push(((cost + TIE) / rate.abs(), at));
            }
        }
        self.work += work::LP_CANDIDATE * self.breakpoints.len() as u64;
        let by_ratio = |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        for passed in 0..self.breakpoints.len() {
            let rest = &mut self.breakpoints[passed..];
            match passed {
                // Most steps end at one of the first few.
                ..4 => rest.swap(
                    0,
                    rest.iter()
                        .position_min_by(|a, b| by_ratio(a, b))
                        .unwrap_or(0),
                ),
                4 => {
                    rest.sort_unstable_by(by_ratio);
                    self.work += work::sorting(rest.len());
                }
                _ => {}
            }
            let at = rest[0].1 as usize;
            let (own, rate) = (&self.variables[self.rates[at].0 as usize], self.rates[at].1);
            excess -= rate.abs() * (own.high - own.low);
            if excess <= FEASIBILITY {
                self.breakpoints.truncate(passed);
                return Some(at);
            }
        }
        None
    }

    /// Takes one step towards the optimum.
    pub fn step(&mut self) -> Step {
        if self.updates == 0 {
            self.refresh();
        }
        self.settle();
        self.work += 2 * work::LP_ENTRY * self.basis.len() as u64;
        let Some((place, excess)) = self.leaving() else {
            return Step::Optimal;
        };
        self.invert(place, excess.signum());
        self.price();
        let Some((entering, rate)) = self.entering(excess.abs()).map(|at| self.rates[at]) else {
            return Step::Infeasible;
        };
        let (entering, leaving) = (entering as usize, self.basis[place] as usize);
        self.pivot_column.clear();
        self.pivot_column.resize(self.basis.len(), 0.0);
        Self::add_column(&self.columns, entering, 1.0, &mut self.pivot_column);
        self.factors.solve(&mut self.pivot_column);
        let pivot = self.pivot_column[place];
        if (pivot * excess.signum() - rate).abs() > 1e-4 * rate.abs() {
            // The row and the column disagree, so the factors have gone astray.
            self.updates = 0;
            return Step::Pivoted;
        }
        let target = self.variables[leaving].value - excess;
        for passed in 0..self.breakpoints.len() {
            let number = self.rates[self.breakpoints[passed].1 as usize].0 as usize;
            let Variable {
                low, high, value, ..
            } = self.variables[number];
            self.move_to(number, if value == low { high } else { low });
        }
        self.settle();
        let (cost, rise) = (
            self.variables[entering].reduced_cost,
            (self.variables[leaving].value - target) / pivot,
        );
        self.objective += rise * cost;
        for &(number, own) in &self.rates {
            self.variables[number as usize].reduced_cost -= own * cost / rate;
        }
        self.exchange(place, entering, rise, excess.signum());
        let own = &mut self.variables[leaving];
        (own.value, own.reduced_cost, own.is_basic) = (
            if excess > 0.0 { own.high } else { own.low },
            -cost / pivot,
            false,
        );
        Step::Pivoted
    }

    /// Raises `entering` by `rise`, and puts it into the basis at `place`. The multipliers are the row
    /// of the inverse there, times `sign`.
    fn exchange(&mut self, place: usize, entering: usize, rise: f64, sign: f64) {
        let (pivot, weight) = (
            self.pivot_column[place],
            self.multipliers.iter().map(|own| own * own).sum::<f64>(),
        );
        self.factors.solve(&mut self.multipliers);
        for ((&basic, &rate), product) in self
            .basis
            .iter()
            .zip(&self.pivot_column)
            .zip(&self.multipliers)
        {
            if rate != 0.0 {
                let (own, ratio) = (&mut self.variables[basic as usize], rate / pivot);
                own.value -= rise * rate;
                own.weight =
                    (own.weight + ratio * (ratio * weight - 2.0 * sign * product)).max(1e-4);
            }
        }
        self.work += 2 * self.solving_work()
            + work::LP_ENTRY * (2 * self.basis.len() + self.rates.len()) as u64;
        self.factors.push(place, &self.pivot_column);
        (self.basis[place], self.updates) = (entering as u32, self.updates - 1);
        let own = &mut self.variables[entering];
        (own.value, own.reduced_cost, own.is_basic) = (own.value + rise, 0.0, true);
        own.weight = weight / (pivot * pivot);
    }
}

/// Keeps the elements for which `kept` says so.
pub fn retain<T>(elements: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    elements.retain(|_| kept.next() == Some(&true));
}
