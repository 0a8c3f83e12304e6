//! The order in which a model's constraints are compiled, and what compiles each.

use super::Compiler;
use super::linear::{Linear, TestedSums};
use super::variables::Affine;
use crate::error::Stop;
use crate::model::Constraints;
use crate::model::constraints::{Constraint, View};

impl Compiler<'_> {
    /// Those that may bind a Boolean to an atom go first, before anything else gives it a cell.
    pub(super) fn constraints(&mut self, model: &Constraints) -> Result<(), Stop> {
        for (variable, domain) in (0..).zip(model.domains()).filter(|one| one.1.has_gaps()) {
            let value = self.affine(View {
                variable,
                scale: 1,
                offset: 0,
            });
            self.origin = self.derive(|recorder| recorder.derive("gaps", [variable.into()]));
            self.member(value, domain, None);
            self.spend(domain.size() as usize);
            self.tick()?;
        }
        let (mut later, mut sums) = (Vec::new(), TestedSums::default());
        for (number, constraint) in (0..).zip(model.constraints()) {
            self.origin = number;
            match (constraint, self.as_linear(constraint)) {
                (_, Some(linear)) if linear.terms.len() <= 1 => self.unary(&linear),
                (Constraint::Member { .. }, _) => self.constraint(constraint)?,
                (_, linear) => {
                    if let Some((terms, _)) = linear.and_then(|linear| linear.tested_sum()) {
                        sums.entry(terms).or_default().0 += 1;
                    }
                    later.push((number, constraint));
                }
            }
            self.tick()?;
        }
        let mut rest = Vec::new();
        for (number, constraint) in later {
            self.origin = number;
            let linear = (!sums.is_empty())
                .then(|| self.as_linear(constraint))
                .flatten();
            if !linear.is_some_and(|linear| self.through_variable(&linear, &mut sums)) {
                rest.push((number, constraint));
            }
            self.tick()?;
        }
        for (number, constraint) in rest {
            self.origin = number;
            if !self.is_refuted {
                self.constraint(constraint)?;
            }
            self.tick()?;
        }
        Ok(())
    }

    fn as_linear(&mut self, constraint: &Constraint) -> Option<Linear> {
        let &Constraint::Linear {
            ref terms,
            relation,
            constant,
            reified,
        } = constraint
        else {
            return None;
        };
        self.spend(2 * terms.len());
        let (terms, rest) = self.normalised(terms);
        Some(Linear {
            terms,
            relation,
            constant: i128::from(constant) - rest,
            reified,
        })
    }

    pub(super) fn affines(&mut self, views: &[View]) -> Vec<Affine> {
        views.iter().map(|&view| self.affine(view)).collect()
    }

    fn constraint(&mut self, constraint: &Constraint) -> Result<(), Stop> {
        match constraint {
            Constraint::Linear { .. } => self
                .as_linear(constraint)
                .iter()
                .for_each(|linear| self.linear(linear)),
            Constraint::Member {
                value,
                set,
                reified,
            } => {
                let value = self.affine(*value);
                self.member(value, set, *reified);
            }
            Constraint::Clause { literals, reified } => self.clause(literals, *reified),
            Constraint::Parity { literals, is_odd } => self.parity(literals, *is_odd),
            Constraint::Product { factors, result } => {
                let (factors, result) =
                    (factors.map(|view| self.affine(view)), self.affine(*result));
                self.product(factors, result);
            }
            Constraint::Quotient {
                dividend,
                divisor,
                result,
            }
            | Constraint::Remainder {
                dividend,
                divisor,
                result,
            } => {
                let [dividend, divisor, result] =
                    [dividend, divisor, result].map(|&view| self.affine(view));
                self.division(
                    [dividend, divisor],
                    result,
                    matches!(constraint, Constraint::Quotient { .. }),
                );
            }
            Constraint::Absolute { value, result } => {
                let [value, result] = [value, result].map(|&view| self.affine(view));
                self.absolute(value, result);
            }
            Constraint::Maximum { values, result } => {
                let (values, result) = (self.ints(values), self.int(*result));
                self.maximum(values, result);
            }
            Constraint::Element {
                index,
                entries,
                result,
            } => {
                let (index, entries, result) =
                    (self.int(*index), self.ints(entries), self.int(*result));
                self.element(index, entries, result);
            }
            Constraint::AllDifferent(views) => {
                let members = self.ints(views);
                self.all_different(members);
            }
            Constraint::Table { values, rows } => {
                let columns = self.affines(values);
                self.table(&columns, rows, true);
            }
            Constraint::Regular { values, automaton } => {
                self.regular(values, automaton)?;
            }
            Constraint::Circuit(views) => {
                let successors = self.ints(views);
                self.circuit(successors);
            }
            Constraint::NoOverlap(tasks) => self.resource(tasks, 1),
            Constraint::Cumulative { tasks, capacity } => self.resource(tasks, *capacity),
            Constraint::Resource { tasks, capacity } => self.varying_resource(tasks, *capacity),
            Constraint::Connected { vertices, edges } => self.connected(vertices, edges),
            Constraint::RegionSizes {
                sizes,
                joins,
                edges,
            } => self.region_sizes(sizes, joins, edges),
        }
        Ok(())
    }
}
