//! A rough count of the clauses, made before any is written. It decides how wide a range may be
//! for the order encoding, and whether the model is refused.

use super::too_large;
use crate::control::Control;
use crate::error::Result;
use crate::model::Constraints;
use crate::model::constraints::{Constraint, Task, View};
use crate::reduce::Purpose;
use crate::reduce::tuning::{AMPLE_CLAUSES, MOST_CLAUSES, MOST_TABULATED, ORDERED_SIZES};

/// About what adders take for each bit that they add.
const PER_BIT: f64 = 14.0;
/// About what a value's literal takes, with its share of an at-most-one.
const PER_VALUE: f64 = 6.0;

/// The most values of a range in the order encoding: as many as leave the clauses few, and failing
/// that as many as make them fewest.
pub(super) fn most_ordered(
    model: &Constraints,
    purpose: Purpose,
    control: &Control,
) -> Result<u128> {
    let mut ticker = control.ticker();
    let mut best = None;
    for most_ordered in ORDERED_SIZES {
        let estimate = Estimate {
            model,
            purpose,
            most_ordered,
        };
        let variables = 0..model.domains().len() as u32;
        let mut clauses: f64 = variables.map(|variable| estimate.literals(variable)).sum();
        for constraint in model.constraints() {
            ticker.tick()?;
            clauses += estimate.clauses(constraint);
        }
        if clauses <= AMPLE_CLAUSES as f64 {
            return Ok(most_ordered);
        }
        if clauses < best.map_or(MOST_CLAUSES as f64, |(fewest, _)| fewest) {
            best = Some((clauses, most_ordered));
        }
    }
    best.map(|(_, most_ordered)| most_ordered)
        .ok_or_else(too_large)
}

struct Estimate<'a> {
    model: &'a Constraints,
    purpose: Purpose,
    most_ordered: u128,
}

impl Estimate<'_> {
    fn values(&self, variable: u32) -> f64 {
        self.model.domains()[variable as usize].size() as f64
    }

    fn is_ordered(&self, variable: u32) -> bool {
        let domain = &self.model.domains()[variable as usize];
        domain.has_gaps() || domain.size() <= self.most_ordered
    }

    /// What it takes to compare `variable` with another.
    fn literals(&self, variable: u32) -> f64 {
        match self.is_ordered(variable) {
            true => self.values(variable) - 1.0,
            false => PER_BIT * self.values(variable).log2(),
        }
    }

    fn compared(&self, views: impl IntoIterator<Item = View>) -> f64 {
        let one = |view: View| {
            if view.scale == 0 {
                0.0
            } else {
                self.literals(view.variable)
            }
        };
        views.into_iter().map(|view| 1.0 + one(view)).sum()
    }

    fn bits(&self, view: View) -> f64 {
        if view.scale == 0 {
            0.0
        } else {
            self.values(view.variable).log2()
        }
    }

    fn function(&self, [a, b]: [View; 2], result: View) -> f64 {
        let rows = (self.bits(a) + self.bits(b)).exp2();
        let own = match rows <= MOST_TABULATED as f64 {
            true => rows * PER_VALUE,
            false => self.bits(a) * self.bits(b) * PER_BIT,
        };
        own + PER_VALUE * self.compared([a, b, result])
    }

    fn cumulative(&self, tasks: &[Task]) -> f64 {
        let (starts, count) = (tasks.iter().map(|task| task.start), tasks.len() as f64);
        if !starts
            .clone()
            .all(|start| start.scale == 0 || self.is_ordered(start.variable))
        {
            return count * (4.0 * self.compared(starts) + count * PER_BIT);
        }
        let ends = starts.clone().flat_map(|start| {
            let domain = &self.model.domains()[start.variable as usize];
            [domain.low(), domain.high()].map(|end| start.at(end))
        });
        let span = ends.clone().max().zip(ends.min());
        let span = span.map_or(0.0, |(last, first)| last.abs_diff(first) as f64 + 1.0);
        let running = tasks
            .iter()
            .map(|task| self.compared([task.start]) + task.duration as f64);
        let times = span.min(self.compared(starts));
        PER_BIT * running.map(|period| period.min(times)).sum::<f64>()
    }

    fn clauses(&self, constraint: &Constraint) -> f64 {
        let compared = |views: &[View]| self.compared(views.iter().copied());
        let is_whole = self.purpose == Purpose::Export;
        match constraint {
            Constraint::Linear { terms, .. } => {
                let literals = terms.iter().map(|term| self.literals(term.1));
                match terms.len() {
                    0 | 1 => 2.0,
                    2 => 2.0 * literals.sum::<f64>(),
                    _ => literals.map(|literals| 2.0 * literals + PER_BIT).sum(),
                }
            }
            Constraint::Member { value, set, .. } => match set.has_gaps() {
                true if self.is_ordered(value.variable) => PER_VALUE * compared(&[*value]),
                true => set.size() as f64 * self.bits(*value),
                false => 3.0,
            },
            Constraint::Clause { literals, reified } => {
                1.0 + reified.map_or(0.0, |_| literals.len() as f64)
            }
            Constraint::Parity { literals, .. } => 4.0 * literals.len() as f64,
            Constraint::Product { factors, result } => self.function(*factors, *result),
            Constraint::Quotient {
                dividend,
                divisor,
                result,
            }
            | Constraint::Remainder {
                dividend,
                divisor,
                result,
            } => self.function([*dividend, *divisor], *result),
            Constraint::Absolute { value, result } => PER_VALUE * compared(&[*value, *result]),
            Constraint::Maximum { values, result } => compared(values) + compared(&[*result]),
            Constraint::Element {
                index,
                entries,
                result,
            } => 2.0 * compared(entries) + PER_VALUE * compared(&[*index, *result]),
            Constraint::AllDifferent(views) => {
                let is_wide = |view: &&View| view.scale != 0 && !self.is_ordered(view.variable);
                (PER_VALUE + 2.0 * views.iter().filter(is_wide).count() as f64) * compared(views)
            }
            Constraint::Table { values, rows } => rows.len() as f64 + PER_VALUE * compared(values),
            Constraint::Regular { values, automaton } => {
                let steps = automaton.transitions.len() as f64;
                // A place is reached in no more ways than the words before it.
                let mut words = 1.0;
                let layer = |&view: &View| {
                    words = steps.min(words * self.bits(view).exp2());
                    words
                };
                4.0 * values.iter().map(layer).sum::<f64>() + PER_VALUE * compared(values)
            }
            Constraint::Circuit(next) => {
                let places = next.len() as f64;
                let arcs = |&view: &View| match self.is_ordered(view.variable) {
                    true => PER_VALUE * self.values(view.variable),
                    false => places * (PER_VALUE + self.bits(view)),
                };
                let numbering = if is_whole {
                    1.0 + places.log2() / 3.0
                } else {
                    1.0
                };
                numbering * next.iter().map(arcs).sum::<f64>()
            }
            Constraint::NoOverlap(tasks) => {
                tasks.len() as f64 * self.compared(tasks.iter().map(|task| task.start))
            }
            Constraint::Cumulative { tasks, .. } => self.cumulative(tasks),
            Constraint::Connected { vertices, edges } if is_whole => {
                let count = vertices.len() as f64;
                let is_ordered = vertices.len() as u128 <= self.most_ordered;
                let distance = if is_ordered {
                    count
                } else {
                    PER_BIT * count.log2()
                };
                (count + 6.0 * edges.len() as f64) * distance
            }
            Constraint::Resource { tasks, .. } => {
                tasks.len() as f64 * 4.0 * PER_BIT * compared(tasks.as_flattened())
            }
            Constraint::Connected { .. } | Constraint::RegionSizes { .. } => 0.0,
        }
    }
}
