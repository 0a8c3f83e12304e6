//! Small random models, and their solutions by brute force.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::control::Random;

/// The number of kinds of constraint that [`small_models`] can be asked for.
pub(crate) const KINDS: usize = 17;
/// Further kinds, which not every backend takes.
pub(crate) const REGION_SIZES: usize = KINDS;
pub(crate) const RESOURCE: usize = KINDS + 1;

/// Models of up to some thousands of assignments, with up to `most` constraints. They are all of
/// the kind numbered `kind`, if that is given.
pub(crate) fn small_models(kind: Option<usize>, most: usize) -> impl Strategy<Value = Constraints> {
    any::<u64>().prop_map(move |seed| {
        let mut maker = Maker {
            random: Random::seed_from_u64(seed),
            integers: 0,
        };
        maker.model(kind, most)
    })
}

/// The integers come first, and then the Booleans.
struct Maker {
    random: Random,
    integers: u32,
}

const BOOLEANS: u32 = 4;

impl Maker {
    fn number(&mut self, low: i64, high: i64) -> i64 {
        self.random.random_range(low..=high)
    }

    fn chance(&mut self, share: f64) -> bool {
        self.random.random_bool(share)
    }

    fn some<T>(&mut self, fewest: i64, most: i64, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.number(fewest, most)).map(|_| make(self)).collect()
    }

    fn domain(&mut self) -> Domain {
        let low = self.number(-2, 0);
        match self.number(0, 9) {
            // Wider than a machine word.
            0 => Domain::of([low, 1, 2, 200]),
            1 | 2 => Domain::of(self.some(1, 4, |maker| maker.number(-3, 5))),
            _ => Domain::range(low..=low + self.number(2, 4)),
        }
        .unwrap()
    }

    fn view(&mut self) -> View {
        let variables = self.integers + if self.chance(0.15) { BOOLEANS } else { 0 };
        let is_plain = self.chance(0.6);
        View {
            variable: self.random.random_range(0..variables),
            scale: if is_plain { 1 } else { self.number(-2, 2) },
            offset: if is_plain { 0 } else { self.number(-1, 2) },
        }
    }

    /// Mostly of different variables, or few such constraints could hold.
    fn views(&mut self, fewest: i64, most: i64) -> Vec<View> {
        let mut views = self.some(fewest, most, Self::view);
        if self.chance(0.7) {
            (0..)
                .zip(&mut views)
                .for_each(|(variable, view)| view.variable = variable);
        }
        views
    }

    fn literal(&mut self) -> Literal {
        Literal {
            variable: self.integers + self.random.random_range(0..BOOLEANS),
            is_positive: self.chance(0.6),
        }
    }

    fn reified(&mut self) -> Option<Literal> {
        self.chance(0.5).then(|| self.literal())
    }

    fn terms(&mut self) -> Vec<(i64, u32)> {
        let share = [0.2, 0.4, 0.8][self.number(0, 2) as usize];
        let reach = self.number(1, 4);
        let variables = 0..self.integers + BOOLEANS;
        let terms = variables.map(|v| {
            (
                i64::from(self.chance(share)) * self.number(-reach, reach),
                v,
            )
        });
        terms.filter(|&(coefficient, _)| coefficient != 0).collect()
    }

    fn tasks(&mut self, most_demand: i64) -> Vec<Task> {
        let starts = self.views(0, 4).into_iter();
        let task = |start| Task {
            start,
            duration: self.number(1, 3),
            demand: self.number(1, most_demand),
        };
        starts.map(task).collect()
    }

    fn automaton(&mut self) -> Automaton {
        let accepting = self.some(1, 3, |maker| maker.chance(0.6));
        let states = accepting.len() as u32;
        let steps = (0..states)
            .cartesian_product(-2..=3)
            .filter_map(|(state, value)| {
                let next = (self.chance(0.7)).then(|| self.random.random_range(0..states));
                next.map(|next| (state, value, next))
            });
        Automaton {
            transitions: steps.collect(),
            accepting,
        }
    }

    fn constraint(&mut self, kind: usize) -> Constraint {
        let (a, b, result) = (self.view(), self.view(), self.view());
        let (dividend, divisor, reified) = (a, b, self.reified());
        match kind {
            0 => Constraint::Linear {
                terms: self.terms(),
                relation: [Relation::Equal, Relation::NotEqual, Relation::AtMost]
                    [self.number(0, 2) as usize],
                constant: self.number(-3, 4),
                reified,
            },
            1 => Constraint::Member {
                value: a,
                set: self.domain(),
                reified,
            },
            2 => Constraint::Clause {
                literals: self.some(0, 4, Self::literal),
                reified,
            },
            3 => Constraint::Parity {
                literals: self.some(0, 5, Self::literal),
                is_odd: self.chance(0.5),
            },
            4 => Constraint::Product {
                factors: [a, b],
                result,
            },
            5 => Constraint::Quotient {
                dividend,
                divisor,
                result,
            },
            6 => Constraint::Remainder {
                dividend,
                divisor,
                result,
            },
            7 => Constraint::Absolute { value: a, result },
            8 => Constraint::Maximum {
                values: self.views(1, 3),
                result,
            },
            9 => Constraint::Element {
                index: a,
                entries: self.some(0, 4, Self::view),
                result,
            },
            10 => Constraint::AllDifferent(self.views(0, 5)),
            11 => {
                let values = self.views(1, 3);
                let cells = self.number(0, 14) * values.len() as i64;
                let rows = self.some(cells, cells, |maker| maker.number(-1, 2)).into();
                Constraint::Table { values, rows }
            }
            12 => Constraint::Regular {
                values: self.views(0, 4),
                automaton: self.automaton().into(),
            },
            13 => {
                let mut views = self.views(2, 4);
                let offset = self.number(0, 2);
                if self.chance(0.8) {
                    views
                        .iter_mut()
                        .for_each(|view| (view.scale, view.offset) = (1, offset));
                }
                Constraint::Circuit(views)
            }
            14 => Constraint::NoOverlap(self.tasks(1)),
            15 => Constraint::Cumulative {
                tasks: self.tasks(3),
                capacity: self.number(0, 5),
            },
            RESOURCE => Constraint::Resource {
                tasks: self.some(0, 3, |maker| [(); 3].map(|()| maker.view())),
                capacity: self.view(),
            },
            REGION_SIZES => {
                let sizes = self.some(1, 3, |maker| {
                    if maker.chance(0.5) {
                        maker.view()
                    } else {
                        View {
                            variable: 0,
                            scale: 0,
                            offset: maker.number(1, 2),
                        }
                    }
                });
                let (joins, last) = (self.views(0, 3), sizes.len() as i64 - 1);
                let edges = joins
                    .iter()
                    .map(|_| [(); 2].map(|()| self.number(0, last) as u32))
                    .collect();
                Constraint::RegionSizes {
                    sizes,
                    joins,
                    edges,
                }
            }
            _ => {
                let vertices = self.some(1, 6, Self::literal);
                let last = vertices.len() as i64 - 1;
                let edges = self.some(0, 7, |maker| [(); 2].map(|()| maker.number(0, last) as u32));
                Constraint::Connected {
                    vertices,
                    edges: edges.into(),
                }
            }
        }
    }

    fn branching(&mut self) -> Branching {
        use {ValueOrder::*, VariableOrder::*};
        let variables = [
            Input,
            SmallestDomain,
            LargestDomain,
            SmallestValue,
            LargestValue,
            WeightedDegree,
        ];
        let values = [Least, Greatest, Median, Random, LowerHalf, UpperHalf];
        Branching {
            views: self.some(0, 4, Self::view),
            variable_order: variables[self.number(0, 5) as usize],
            value_order: values[self.number(0, 5) as usize],
        }
    }

    fn model(&mut self, kind: Option<usize>, most: usize) -> Constraints {
        let mut domains = self.some(1, 4, Self::domain);
        self.integers = domains.len() as u32;
        domains.extend((0..BOOLEANS).flat_map(|_| Domain::range(0..=1)));
        let helpers = if self.chance(0.25) {
            self.number(1, 5)
        } else {
            0
        };
        let constraint = |maker: &mut Self| {
            let kind = kind.unwrap_or_else(|| maker.random.random_range(0..KINDS));
            maker.constraint(kind)
        };
        Constraints {
            originals: domains.len() - helpers as usize,
            has_free_helpers: helpers > 0,
            domains,
            constraints: self.some(1, most as i64, constraint),
            cost: self.chance(0.5).then(|| Cost {
                terms: self.terms(),
                constant: self.number(-9, 9).into(),
            }),
            branchings: Vec::from_iter(self.chance(0.2).then(|| self.branching())),
        }
    }
}

impl Constraints {
    /// Every assignment, helpers and all, under which each constraint holds, in sorted order.
    pub(crate) fn all_assignments(&self) -> Vec<Vec<i64>> {
        let all = self
            .domains
            .iter()
            .map(Domain::values)
            .multi_cartesian_product();
        all.filter(|values| self.holds(values)).collect()
    }

    /// The values of the original variables in each solution, once.
    pub(crate) fn all_solutions(&self) -> BTreeSet<Vec<i64>> {
        let assignments = self.all_assignments().into_iter();
        assignments
            .map(|values| values[..self.originals].to_vec())
            .collect()
    }

    pub(crate) fn least_cost(&self) -> Option<i128> {
        let assignments = self.all_assignments().into_iter();
        assignments
            .filter_map(|values| self.cost_of(&Self::answer(values)))
            .min()
    }

    pub(crate) fn holds(&self, values: &[i64]) -> bool {
        self.constraints.iter().all(|one| one.holds(values))
    }
}

#[test]
fn every_kind_of_constraint_is_sometimes_solvable_and_sometimes_prunes() {
    for kind in 0..KINDS {
        let shares = (0..60).map(|seed| {
            let random = Random::seed_from_u64(seed);
            let model = Maker {
                random,
                integers: 0,
            }
            .model(Some(kind), 1);
            let all: u128 = model.domains.iter().map(Domain::size).product();
            (1..all).contains(&(model.all_assignments().len() as u128))
        });
        assert!(
            shares.filter(|&is_telling| is_telling).count() >= 6,
            "kind {kind}"
        );
    }
}
