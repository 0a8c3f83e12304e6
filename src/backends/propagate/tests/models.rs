//! Random models beyond the smallest: with extreme values, and with enough variables to need search.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::control::Random;
use crate::model::Constraints;
use crate::model::constraints::small::{KINDS, REGION_SIZES, RESOURCE, small_models};
use crate::model::constraints::*;

fn views_of(constraint: &mut Constraint) -> Vec<&mut View> {
    use Constraint::*;
    match constraint {
        Linear { .. } | Clause { .. } | Parity { .. } | Connected { .. } => Vec::new(),
        Member { value, .. } => vec![value],
        Resource { tasks, capacity } => tasks
            .as_flattened_mut()
            .iter_mut()
            .chain([capacity])
            .collect(),
        RegionSizes { sizes, joins, .. } => sizes.iter_mut().chain(joins).collect(),
        Product {
            factors: [a, b],
            result,
        }
        | Quotient {
            dividend: a,
            divisor: b,
            result,
        }
        | Remainder {
            dividend: a,
            divisor: b,
            result,
        } => vec![a, b, result],
        Absolute { value, result } => vec![value, result],
        Maximum { values, result } => values.iter_mut().chain([result]).collect(),
        Element {
            index,
            entries,
            result,
        } => entries.iter_mut().chain([index, result]).collect(),
        AllDifferent(values) | Circuit(values) | Table { values, .. } | Regular { values, .. } => {
            values.iter_mut().collect()
        }
        NoOverlap(tasks) | Cumulative { tasks, .. } => {
            tasks.iter_mut().map(|task| &mut task.start).collect()
        }
    }
}

fn last_variable(constraint: &Constraint) -> usize {
    use Constraint::*;
    let mut all = views_of(&mut constraint.clone())
        .iter()
        .map(|view| view.variable)
        .collect_vec();
    if let Linear { terms, .. } = constraint {
        all.extend(terms.iter().map(|term| term.1));
    }
    if let Linear { reified, .. } | Member { reified, .. } | Clause { reified, .. } = constraint {
        all.extend(reified.map(|literal| literal.variable));
    }
    if let Clause { literals, .. }
    | Parity { literals, .. }
    | Connected {
        vertices: literals, ..
    } = constraint
    {
        all.extend(literals.iter().map(|literal| literal.variable));
    }
    all.into_iter().max().unwrap_or(0) as usize
}

/// Every assignment under which each constraint holds. It checks each once its variables have values.
pub fn solutions(model: &Constraints) -> BTreeSet<Vec<i64>> {
    let mut due = vec![Vec::new(); model.domains.len()];
    model
        .constraints
        .iter()
        .for_each(|one| due[last_variable(one)].push(one));
    let mut partial = vec![Vec::new()];
    for (domain, due) in model.domains.iter().zip(due) {
        let longer = partial
            .iter()
            .cartesian_product(domain.values())
            .map(|(start, value)| [&start[..], &[value]].concat());
        partial = longer
            .filter(|values| due.iter().all(|one| one.holds(values)))
            .collect();
    }
    partial.into_iter().collect()
}

/// A small model whose integers are moved or stretched towards the ends of 64 bits.
pub fn wide_models(kind: Option<usize>, most: usize) -> impl Strategy<Value = Constraints> {
    (small_models(kind, most), any::<u64>()).prop_map(|(mut model, seed)| {
        let mut random = Random::seed_from_u64(seed);
        let integers = model.domains.len() - 4;
        let mode = random.random_range(0..5);
        for domain in &mut model.domains[..integers] {
            let (low, high) = (domain.low(), domain.high());
            let moved = |value: i64| match mode {
                0 => i64::MAX - (high - value),
                1 => i64::MIN + (value - low),
                2 => value.saturating_mul(1 << 61),
                3 => value * 1_000_003,
                _ if value == low => i64::MIN,
                _ if value == high => i64::MAX,
                _ => value,
            };
            *domain = Domain::of(domain.values().map(moved)).unwrap();
        }
        let domains = model.domains.clone();
        let ends = |variable: u32| {
            [
                domains[variable as usize].low(),
                domains[variable as usize].high(),
            ]
        };
        let fits = |scale: i64, variable, offset: i64| {
            ends(variable).iter().all(|end| {
                end.checked_mul(scale)
                    .and_then(|end| end.checked_add(offset))
                    .is_some()
            })
        };
        let mend_view = |view: &mut View| {
            if !fits(view.scale, view.variable, view.offset) {
                (view.scale, view.offset) = (1, 0);
            }
        };
        let mend_terms = |terms: &mut Vec<(i64, u32)>| {
            for (weight, variable) in terms.iter_mut() {
                *weight = [*weight, weight.signum(), 1]
                    .into_iter()
                    .find(|&weight| fits(weight, *variable, 0))
                    .unwrap();
            }
        };
        model
            .cost
            .iter_mut()
            .for_each(|cost| mend_terms(&mut cost.terms));
        model
            .branchings
            .iter_mut()
            .flat_map(|branching| &mut branching.views)
            .for_each(mend_view);
        model.constraints.retain_mut(|constraint| {
            views_of(constraint).into_iter().for_each(mend_view);
            let range = |view: &View| ends(view.variable).map(|end| view.at(end));
            match constraint {
                Constraint::Linear {
                    terms, constant, ..
                } => {
                    mend_terms(terms);
                    let near = terms.iter().map(|&(weight, variable)| {
                        i128::from(weight * ends(variable)[random.random_range(0..2)])
                    });
                    *constant = (near.sum::<i128>() + i128::from(*constant))
                        .try_into()
                        .unwrap_or(*constant);
                    true
                }
                Constraint::Product {
                    factors: [a, b], ..
                } => range(a)
                    .iter()
                    .all(|a| range(b).iter().all(|b| a.checked_mul(*b).is_some())),
                Constraint::Resource { tasks, .. } => tasks.iter().all(|[start, duration, _]| {
                    range(start)
                        .iter()
                        .all(|a| range(duration).iter().all(|b| a.checked_add(*b).is_some()))
                }),
                Constraint::NoOverlap(tasks) | Constraint::Cumulative { tasks, .. } => {
                    for task in tasks.iter_mut() {
                        if range(&task.start)
                            .iter()
                            .any(|start| start.checked_add(task.duration).is_none())
                        {
                            let is_low = fits(1, task.start.variable, -3);
                            (task.start.scale, task.start.offset) = (is_low.into(), -3);
                        }
                    }
                    true
                }
                _ => true,
            }
        });
        model
    })
}

/// Six integers, a little tighter than a permutation of them, and then seven Booleans.
struct Maker(Random);

const INTEGERS: u32 = 6;
const BOOLEANS: u32 = 7;

impl Maker {
    fn number(&mut self, low: i64, high: i64) -> i64 {
        self.0.random_range(low..=high)
    }

    fn views(&mut self, fewest: i64, spread: i64) -> Vec<View> {
        let mut variables = Vec::from_iter(0..INTEGERS);
        variables.shuffle(&mut self.0);
        variables.truncate(self.number(fewest, INTEGERS.into()) as usize);
        let view = |variable| match self.number(0, 7) {
            0 if spread > 0 => View {
                variable,
                scale: -1,
                offset: 5,
            },
            _ => View {
                variable,
                scale: 1,
                offset: self.number(0, spread),
            },
        };
        variables.into_iter().map(view).collect()
    }

    fn literal(&mut self) -> Literal {
        let variable = INTEGERS + self.0.random_range(0..BOOLEANS);
        Literal {
            variable,
            is_positive: self.0.random(),
        }
    }

    fn terms(&mut self, most: usize, reach: i64) -> Vec<(i64, u32)> {
        let mut variables =
            Vec::from_iter(0..INTEGERS + if self.0.random() { BOOLEANS } else { 0 });
        variables.shuffle(&mut self.0);
        let sign = self.number(0, 1);
        let term = |&variable| {
            (
                self.number(1, reach) * if self.number(0, sign) == 0 { 1 } else { -1 },
                variable,
            )
        };
        variables.iter().take(most).map(term).collect()
    }

    fn linear(&mut self, terms: Vec<(i64, u32)>, reified: Option<Literal>) -> Constraint {
        let middle: i64 = terms
            .iter()
            .map(|&(weight, variable)| weight * if variable < INTEGERS { 5 } else { 1 })
            .sum();
        let relation = [
            Relation::Equal,
            Relation::NotEqual,
            Relation::AtMost,
            Relation::AtMost,
        ][self.number(0, 3) as usize];
        Constraint::Linear {
            terms,
            relation,
            constant: middle / 2 + self.number(-2, 2),
            reified,
        }
    }

    fn tasks(&mut self, most_duration: i64, most_demand: i64) -> Vec<Task> {
        let starts = self.views(4, 4).into_iter();
        starts
            .map(|start| Task {
                start,
                duration: self.number(1, most_duration),
                demand: self.number(1, most_demand),
            })
            .collect()
    }

    fn constraints(&mut self, kind: usize) -> Vec<Constraint> {
        let some = self.views(3, 1);
        let (a, b, result) = (some[0], some[1], some[2]);
        let reified = self.0.random_bool(0.5).then(|| self.literal());
        let divisor = View {
            offset: b.offset - 2,
            ..b
        };
        vec![match kind {
            0 => {
                let (most, reach) = (self.number(1, 5), self.number(1, 3));
                let (terms, other) = (self.terms(most as usize, reach), self.literal());
                return vec![
                    self.linear(terms.clone(), reified),
                    self.linear(terms, Some(other)),
                ];
            }
            1 => {
                let set = Domain::of((0..3).map(|_| self.number(0, 6))).unwrap();
                Constraint::Member {
                    value: a,
                    set,
                    reified: Some(self.literal()),
                }
            }
            2 => Constraint::Clause {
                literals: (0..3).map(|_| self.literal()).collect(),
                reified,
            },
            3 => Constraint::Parity {
                literals: (0..5).map(|_| self.literal()).collect(),
                is_odd: self.0.random(),
            },
            4 => Constraint::Product {
                factors: [a, if self.0.random() { divisor } else { b }],
                result,
            },
            5 => Constraint::Quotient {
                dividend: a,
                divisor,
                result,
            },
            6 => Constraint::Remainder {
                dividend: a,
                divisor,
                result,
            },
            7 => Constraint::Absolute {
                value: divisor,
                result,
            },
            8 => Constraint::Maximum {
                values: some[1..].to_vec(),
                result: a,
            },
            9 => {
                let is_lookup = self.0.random_bool(0.5);
                let entry = |view: View| View {
                    scale: view.scale * i64::from(!is_lookup),
                    ..view
                };
                Constraint::Element {
                    index: a,
                    entries: self.views(4, 5).into_iter().map(entry).collect(),
                    result,
                }
            }
            10 => {
                let spread = [0, 0, 1, 61][self.number(0, 3) as usize];
                let members = self.views(4, spread);
                let terms = members[..3]
                    .iter()
                    .map(|view| (1, view.variable))
                    .collect_vec();
                let sum = Constraint::Linear {
                    terms,
                    relation: Relation::Equal,
                    constant: self.number(4, 10),
                    reified: None,
                };
                let pair = |[a, b]: [&View; 2]| {
                    let terms = vec![(1, a.variable), (-1, b.variable)];
                    Constraint::Linear {
                        terms,
                        relation: Relation::NotEqual,
                        constant: 0,
                        reified: None,
                    }
                };
                return match self.number(0, 3) {
                    0 => members.iter().array_combinations().map(pair).collect(),
                    1 => vec![Constraint::AllDifferent(members), sum],
                    _ => vec![Constraint::AllDifferent(members)],
                };
            }
            11 => {
                let values = some[..some.len().min(4)].to_vec();
                let rows = (0..self.number(20, 200) * values.len() as i64)
                    .map(|_| self.number(0, 6))
                    .collect();
                Constraint::Table { values, rows }
            }
            12 => {
                let arcs = (0..4)
                    .cartesian_product(0..=6)
                    .map(|(state, value)| (state, value, self.0.random_range(0..6)));
                // The states are far apart, so that a set of them takes several words.
                let transitions = arcs
                    .filter(|arc| arc.2 < 4)
                    .map(|(from, value, to)| (50 * from, value, 50 * to))
                    .collect();
                let mut accepting = vec![false; 151];
                (accepting[0], accepting[50]) = (self.0.random(), true);
                let automaton = Automaton {
                    accepting,
                    transitions,
                };
                Constraint::Regular {
                    values: some,
                    automaton: automaton.into(),
                }
            }
            13 => Constraint::Circuit(self.views(6, 0)),
            14 => Constraint::NoOverlap(self.tasks(3, 1)),
            15 => Constraint::Cumulative {
                tasks: self.tasks(4, 3),
                capacity: self.number(3, 5),
            },
            RESOURCE => {
                let size = |maker: &mut Self| View {
                    scale: maker.number(0, 1),
                    offset: maker.number(0, 1),
                    ..maker.views(1, 0)[0]
                };
                let starts = self.views(3, 2).into_iter();
                Constraint::Resource {
                    tasks: starts
                        .map(|start| [start, size(self), size(self)])
                        .collect(),
                    capacity: result,
                }
            }
            REGION_SIZES => {
                let view = |variable| View {
                    variable,
                    scale: 1,
                    offset: 0,
                };
                let edges = (0..BOOLEANS)
                    .map(|_| [(); 2].map(|()| self.0.random_range(0..INTEGERS)))
                    .collect();
                Constraint::RegionSizes {
                    sizes: (0..INTEGERS).map(view).collect(),
                    joins: (INTEGERS..INTEGERS + BOOLEANS).map(view).collect(),
                    edges,
                }
            }
            _ => {
                let vertex = |variable| Literal {
                    variable,
                    is_positive: true,
                };
                let vertices = (INTEGERS..INTEGERS + BOOLEANS).map(vertex).collect();
                let edges = (0..9)
                    .map(|_| [(); 2].map(|()| self.0.random_range(0..BOOLEANS)))
                    .collect();
                let most = Constraint::Linear {
                    terms: (INTEGERS..INTEGERS + BOOLEANS)
                        .map(|variable| (1, variable))
                        .collect(),
                    relation: Relation::AtMost,
                    constant: self.number(2, BOOLEANS.into()),
                    reified: None,
                };
                return vec![Constraint::Connected { vertices, edges }, most];
            }
        }]
    }

    fn model(&mut self, kind: Option<usize>) -> Constraints {
        let kinds = match kind {
            Some(kind) => vec![kind; self.number(1, 2) as usize],
            None => (0..self.number(2, 5))
                .map(|_| self.0.random_range(0..KINDS))
                .chain([0, 0])
                .collect(),
        };
        let constraints = kinds
            .into_iter()
            .flat_map(|kind| self.constraints(kind))
            .collect_vec();
        let cost = self.0.random_bool(0.7).then(|| Cost {
            terms: self.terms(9, 9),
            constant: 0,
        });
        let mut domains = (0..INTEGERS)
            .map(|_| (self.number(0, 3) / 3, self.number(4, 5)))
            .collect_vec();
        domains.extend([(0, 1); BOOLEANS as usize]);
        // So that brute force stays quick, a kind that is alone gets only the variables that it is about.
        let unused = match kind {
            Some(2 | 3 | 16) => 0..INTEGERS,
            Some(0 | 1) => 3..INTEGERS + 2,
            Some(_) => INTEGERS..INTEGERS + BOOLEANS,
            None => INTEGERS..INTEGERS + 3,
        };
        unused.for_each(|variable| domains[variable as usize].0 = domains[variable as usize].1);
        let helpers = if self.0.random_bool(0.25) {
            self.number(2, 9) as usize
        } else {
            0
        };
        Constraints {
            originals: domains.len() - helpers,
            has_free_helpers: helpers > 0,
            domains: domains
                .into_iter()
                .flat_map(|(low, high)| Domain::range(low..=high))
                .collect(),
            constraints,
            cost,
            branchings: Vec::new(),
        }
    }
}

pub fn larger_models(kind: Option<usize>) -> impl Strategy<Value = Constraints> {
    any::<u64>().prop_map(move |seed| Maker(Random::seed_from_u64(seed)).model(kind))
}
