//! The cost as one variable, and the values that each variable should try first to lower it.

use rustc_hash::FxHashMap;

use super::expression::{Expression, NARROW};
use super::variables::Affine;
use super::{Binding, Compiler};
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::arithmetic::{ceil_div, floor_div};
use crate::backends::propagate::record::Meaning;
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Atom, Domains, Int, Outcome, Reason, Shape, ones};
use crate::model::Constraints;
use crate::model::constraints::{Constraint, Cost, Relation, View};

/// The cost is at most `least` plus `step` times `level`, which runs from 0. It is equal to that at
/// the lowest `level` that a solution allows, unless the costs span too much for 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Objective {
    pub level: Int,
    least: i128,
    step: i128,
    /// For such wide costs: the sum that keeps below the best, and its bound for a cost of 0.
    exact: Option<(u32, i128)>,
    /// For a record: the constraint that bounds the level, and the equation that defines it.
    origin: u32,
    pub equation: Option<u32>,
}

impl Objective {
    /// Whether each level stands for one cost.
    pub fn is_exact(&self) -> bool {
        self.exact.is_none()
    }

    /// The highest level of a solution that costs less than `best`.
    pub fn level_below(&self, best: i128) -> i64 {
        let round = if self.exact.is_some() {
            ceil_div
        } else {
            floor_div
        };
        round(best - 1 - self.least, self.step).clamp(-1, NARROW) as i64
    }

    /// The least cost of a solution whose lowest level is `level` or more.
    pub fn cost_from(&self, level: i64) -> i128 {
        let slop = if self.exact.is_some() {
            self.step - 1
        } else {
            0
        };
        self.least + self.step * i128::from(level) - slop
    }

    /// Allows only solutions that cost less than `best`, until the search backtracks.
    pub fn improve_on(&self, best: i128, level: i64, solver: &mut Solver) -> Outcome {
        if let Some((number, bound)) = self.exact
            && let Propagator::WideSum(sum) = &mut solver.propagators[number as usize]
        {
            sum.bound = bound + best - 1;
            solver.wake(number);
        }
        solver
            .store
            .set_max(self.level, level, Reason::new(Reason::GIVEN, self.origin))
    }
}

/// How the cost goes with each of the model's variables, and with single values of some.
struct Gradient {
    slopes: Vec<f64>,
    by_value: FxHashMap<u32, Vec<(i64, f64)>>,
}

impl Gradient {
    fn of(&self, view: &View) -> f64 {
        if view.scale == 0 {
            0.0
        } else {
            self.slopes[view.variable as usize] / view.scale as f64
        }
    }

    fn add(&mut self, view: &View, slope: f64) {
        self.slopes[view.variable as usize] += slope * view.scale as f64;
    }

    /// Hands the slope of what a constraint defines to what it is defined from.
    fn spread(&mut self, constraint: &Constraint) -> bool {
        match constraint {
            Constraint::Linear {
                terms,
                relation: Relation::Equal,
                constant,
                reified,
            } => {
                if let (Some(truth), &[(1, variable)]) = (reified, &terms[..]) {
                    let slope = self.slopes[truth.variable as usize]
                        * if truth.is_positive { 1.0 } else { -1.0 };
                    self.by_value
                        .entry(variable)
                        .or_default()
                        .extend((slope != 0.0).then_some((*constant, slope)));
                    return slope != 0.0;
                }
                let mut sloped = terms
                    .iter()
                    .filter(|term| self.slopes[term.1 as usize] != 0.0);
                let (Some(&(own, defined)), None, None) = (sloped.next(), sloped.next(), reified)
                else {
                    return false;
                };
                let slope = self.slopes[defined as usize] / own as f64;
                for &(weight, variable) in terms.iter().filter(|term| term.1 != defined) {
                    self.slopes[variable as usize] -= slope * weight as f64;
                }
            }
            Constraint::Maximum { values, result } if self.of(result) != 0.0 => {
                let slope = self.of(result) / values.len() as f64;
                values.iter().for_each(|value| self.add(value, slope));
            }
            Constraint::Element {
                index,
                entries,
                result,
            } if self.of(result) != 0.0 && index.scale == 1 => {
                let slope = self.of(result);
                let costs = (0_i64..).zip(entries).filter(|entry| entry.1.scale == 0);
                let costs = costs.map(|(place, entry)| {
                    (
                        place.wrapping_sub(index.offset),
                        slope * entry.offset as f64,
                    )
                });
                self.by_value
                    .entry(index.variable)
                    .or_default()
                    .extend(costs);
            }
            _ => return false,
        }
        true
    }
}

impl Compiler<'_> {
    /// `cheaper` is the number of the constraint that a solution is better than the best.
    pub fn objective(&mut self, cost: &Cost, cheaper: u32) -> Objective {
        let (terms, rest) = self.normalised(&cost.terms);
        let mut sum = self.expression(&terms, cost.constant + rest);
        sum.simplify(&self.store);
        let ((least, most), mut step) = (sum.bounds(&self.store), sum.divisor().max(1));
        let is_exact = (most - least) / step < NARROW / 4;
        if let ([(weight, x)], [], true) = (&sum.ints[..], &sum.flags[..], is_exact)
            && let Some(level) = self.rise(*weight, *x)
        {
            return Objective {
                level,
                least,
                step,
                exact: None,
                origin: cheaper,
                equation: None,
            };
        }
        let mut exact = None;
        if !is_exact {
            step = (most - least) / (NARROW / 4) + 1;
            let mut below = self.wide_sum(sum.clone(), Atom::TRUE);
            exact = Some((self.propagators.len() as u32, below.bound));
            below.bound += most;
            self.post(Propagator::WideSum(below));
        }
        let level = self
            .store
            .variable(0, ceil_div(most - least, step) as i64, Shape::Bounds);
        self.usage
            .resize(self.store.cell_count(), Default::default());
        let terms = cost
            .terms
            .iter()
            .map(|&(weight, variable)| (weight.into(), variable));
        let total = self.total(terms, step, least - cost.constant);
        self.mean(level, |recorder| {
            recorder.has_failed |= !is_exact;
            Meaning::Variable(total.variable)
        });
        self.origin = total.equation;
        sum.add(-step, Affine::from(level));
        self.at_most_zero(
            Expression {
                constant: sum.constant - least,
                ..sum
            },
            Atom::TRUE,
        );
        Objective {
            level,
            least,
            step,
            exact,
            origin: self.rewritten(cheaper, total, 1),
            equation: Some(total.equation),
        }
    }

    pub fn prefer_cheap_values(&mut self, model: &Constraints, cost: &Cost, bindings: &[Binding]) {
        let mut gradient = Gradient {
            slopes: vec![0.0; bindings.len()],
            by_value: FxHashMap::default(),
        };
        cost.terms
            .iter()
            .for_each(|&(weight, variable)| gradient.slopes[variable as usize] = weight as f64);
        let mut waiting = Vec::from_iter(model.constraints().iter().rev());
        for _ in 0..2 {
            waiting.retain(|constraint| !gradient.spread(constraint));
        }
        let mut slopes = vec![0.0; self.store.cell_count()];
        let mut costs: FxHashMap<u32, [f64; 64]> = FxHashMap::default();
        for (variable, binding) in (0..).zip(bindings) {
            let Binding::Int(x) = *binding else { continue };
            let own = Affine::from(x);
            slopes[own.raw.cell as usize] += gradient.slopes[variable as usize] * own.scale as f64;
            for &(value, cost) in gradient
                .by_value
                .get(&variable)
                .into_iter()
                .flatten()
                .filter(|_| x.is_small())
            {
                if let Some(bit @ 0..64) = own.solve(value.into()) {
                    costs.entry(x.cell).or_insert([0.0; 64])[bit as usize] += cost;
                }
            }
        }
        for variable in &mut self.variables {
            let (cell, slope) = (variable.int.cell, slopes[variable.int.cell as usize]);
            variable.slope = slope as f32;
            variable.ranking = costs.get(&cell).map(|costs| {
                let cost = |bit: u8| costs[usize::from(bit)] + slope * f64::from(bit);
                let mut bits = Vec::from_iter(ones(self.store.word(cell)).map(|bit| bit as u8));
                bits.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
                bits.into()
            });
        }
    }
}
