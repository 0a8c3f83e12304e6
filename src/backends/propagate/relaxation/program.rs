//! The linear program that relaxes a model: whatever its constraints imply that is linear.
//!
//! A variable whose single values matter gets a column for each. What is a function of such a
//! variable alone, such as a cost that is looked up, is a sum of those columns and needs none.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::provenance::{FIRST_SOURCE, Origin, Provenance, Source};
use crate::backends::propagate::compile::{Binding, Problem};
use crate::backends::propagate::store::{Atom, Domains, Int, Store};
use crate::backends::propagate::tuning::lp::{LARGEST_NUMBER, MOST_ENTRIES, MOST_VALUES};
use crate::model::Constraints;
use crate::model::constraints::{Constraint, Cost, Literal, Relation, Sum, View};

#[derive(Clone, Copy)]
pub enum Column {
    /// 1 if the atom holds, and else 0.
    Truth(Atom),
    Value(Int),
}

impl Column {
    #[inline]
    pub fn bounds(self, store: &Store) -> (i64, i64) {
        match self {
            Column::Truth(atom) => Binding::Flag(atom, 0).bounds(store),
            Column::Value(x) => store.bounds(x),
        }
    }

    /// `value` must be one of its values, other than the least.
    pub fn at_least(self, value: i64) -> Atom {
        match self {
            Column::Truth(atom) => atom,
            Column::Value(x) => x.at_least(value),
        }
    }
}

/// A sum of columns that lies from `low` to `high`.
#[derive(Clone)]
pub struct Row {
    pub terms: Vec<(u32, i64)>,
    pub low: i128,
    pub high: i128,
    /// Whether `low` says more than the bounds of the columns do.
    pub is_equation: bool,
    pub origin: Origin,
}

impl Row {
    /// `sum`, which must be [modest], lies from `low` to `high`.
    pub fn new(mut sum: Sum, low: i128, high: i128, is_equation: bool) -> Self {
        let origin = Origin::taken_from(&mut sum);
        let terms = sum.terms.iter().map(|&(k, column)| (column, k as i64));
        Row {
            terms: terms.collect(),
            low: low - sum.constant,
            high: high - sum.constant,
            is_equation,
            origin,
        }
    }
}

/// For each vertex of a circuit, its possible successors with the sum that is 1 for that arc.
pub type Arcs = Vec<Vec<(i64, Sum)>>;

#[derive(Clone, Default)]
pub struct Program {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub cost: Sum,
    pub cost_origin: Origin,
    /// Each with the number of its constraint.
    pub circuits: Vec<(u32, Arcs)>,
    /// The columns of the values of each variable that has such.
    pub groups: Vec<std::ops::Range<u32>>,
    pub provenance: Provenance,
}

/// The same sum with each column once, if its numbers are small enough for exact arithmetic.
pub fn modest(sum: Sum) -> Option<Sum> {
    let sum = sum.simplified(|_| None);
    let are_small = sum.terms.iter().all(|term| term.0.abs() <= LARGEST_NUMBER);
    (are_small && sum.constant.abs() <= LARGEST_NUMBER.pow(2)).then_some(sum)
}

fn sum_of_ends(sum: &Sum, bounds: impl Fn(u32) -> (i64, i64)) -> [i128; 2] {
    sum.terms
        .iter()
        .fold([sum.constant; 2], |[least, most], &(k, own)| {
            let (low, high) = bounds(own);
            let (a, b) = (k * i128::from(low), k * i128::from(high));
            [least + a.min(b), most + a.max(b)]
        })
}

fn are_modest((low, high): (i64, i64)) -> bool {
    i128::from(low.unsigned_abs().max(high.unsigned_abs())) <= LARGEST_NUMBER
}

struct Builder<'a> {
    bindings: &'a [Binding],
    store: &'a Store,
    program: Program,
    /// Each variable in terms of columns, once it has been needed.
    sums: Vec<Option<Sum>>,
    /// For a variable with a column for each value: the values, with the sum that is 1 for each.
    indicators: Vec<Vec<(i64, Sum)>>,
    has_logic: bool,
    entries: usize,
    /// The constraint in hand.
    number: u32,
}

impl Program {
    /// `None` if the cost has numbers that are too large. A row with such is left out.
    pub fn new(model: &Constraints, problem: &Problem, has_logic: bool) -> Option<(Self, usize)> {
        let mut builder = Builder {
            bindings: &problem.plan.bindings,
            store: &problem.root.store,
            program: Program {
                provenance: Provenance::new(problem.root.store.is_recorded),
                ..Program::default()
            },
            sums: vec![None; model.domains().len()],
            indicators: vec![Vec::new(); model.domains().len()],
            has_logic,
            entries: 0,
            number: 0,
        };
        let mut rest = Vec::from_iter((0..).zip(model.constraints()));
        rest.retain(|&(number, constraint)| {
            builder.number = number;
            builder.define(constraint).is_none()
        });
        for (number, constraint) in rest {
            builder.number = number;
            builder.relax(constraint);
        }
        let none = Cost::default();
        let cost = model
            .cost()
            .filter(|_| problem.plan.objective.is_some_and(|own| own.is_exact()))
            .unwrap_or(&none);
        let sum = builder.weighted(&cost.terms)?;
        let constant = sum.constant + cost.constant;
        builder.program.cost = modest(Sum { constant, ..sum })?;
        builder.program.cost_origin = Origin::taken_from(&mut builder.program.cost);
        Some((builder.program, builder.entries))
    }
}

impl Builder<'_> {
    /// Marks a sum as the row of the constraint in hand that `hints` pick.
    fn row(&mut self, hints: &[i128]) -> Sum {
        (self.program.provenance).mark(|| Source::Relaxed(self.number, hints.into()))
    }

    /// The least and the greatest that a sum of the model's variables can be.
    fn reach(&self, sum: &Sum) -> [i128; 2] {
        sum_of_ends(sum, |variable| {
            self.bindings[variable as usize].bounds(self.store)
        })
    }

    fn column(&mut self, column: Column) -> Sum {
        self.program.columns.push(column);
        Sum::weighted(&[(1, self.program.columns.len() as u32 - 1)])
    }

    fn variable(&mut self, variable: u32) -> Option<Sum> {
        if self.sums[variable as usize].is_none() {
            let binding = self.bindings[variable as usize];
            let sum = match (binding, binding.bounds(self.store)) {
                (_, bounds) if !are_modest(bounds) => return None,
                (_, (low, high)) if low == high => low.into(),
                (Binding::Flag(atom, low), _) => self.column(Column::Truth(atom)) + low,
                (Binding::Int(x), _) => self.column(Column::Value(x)),
            };
            self.sums[variable as usize] = Some(sum);
        }
        let sum = self.sums[variable as usize].as_ref()?;
        self.entries += 1 + sum.terms.len();
        (self.entries <= MOST_ENTRIES).then(|| sum.clone())
    }

    fn weighted(&mut self, terms: &[(i64, u32)]) -> Option<Sum> {
        (terms.iter()).try_fold(Sum::default(), |sum, &(k, own)| {
            Some(sum + self.variable(own)? * k.into())
        })
    }

    fn view(&mut self, view: View) -> Option<Sum> {
        match view.scale {
            0 => Some(view.offset.into()),
            scale => Some(self.weighted(&[(scale, view.variable)])? + view.offset),
        }
    }

    fn literal(&mut self, literal: Literal) -> Option<Sum> {
        let value = self.variable(literal.variable)?;
        Some(if literal.is_positive {
            value
        } else {
            Sum::from(1) - value
        })
    }

    /// The values of a view, each with the sum that is 1 for it.
    fn values(&mut self, view: View) -> Option<Vec<(i64, Sum)>> {
        let (variable, store) = (view.variable as usize, self.store);
        let (low, high) = self.bindings[variable].bounds(store);
        if view.scale == 0 || low == high {
            return Some(vec![(view.at(low), 1.into())]);
        }
        if high.abs_diff(low) == 1 {
            let is_high = self.variable(view.variable)? - low;
            return Some(vec![
                (view.at(low), Sum::from(1) - is_high.clone()),
                (view.at(high), is_high),
            ]);
        }
        if self.indicators[variable].is_empty() {
            let Binding::Int(x) = self.bindings[variable] else {
                return None;
            };
            if !x.has_holes()
                || store.spare(x) >= MOST_VALUES
                || !are_modest((low, high))
                || self.entries > MOST_ENTRIES
            {
                return None;
            }
            let own = store
                .values(x)
                .map(|value| (value, self.column(Column::Truth(!x.differs(value)))));
            let own = own.collect_vec();
            let end = self.program.columns.len() as u32;
            self.program.groups.push(end - own.len() as u32..end);
            self.require(total(own.iter().map(|(_, is)| (1, is))) - 1, true);
            let value = total(own.iter().map(|(value, is)| (*value, is)));
            if let Some(earlier) = self.sums[variable].replace(value.clone()) {
                self.require(earlier - value, true);
            }
            self.indicators[variable] = own;
        }
        self.entries += self.indicators[variable].len();
        let own = self.indicators[variable].iter().cloned();
        (self.entries <= MOST_ENTRIES)
            .then(|| own.map(|(value, is)| (view.at(value), is)).collect())
    }

    /// The least and the greatest that a [modest] sum can be.
    fn range(&self, sum: &Sum) -> [i128; 2] {
        sum_of_ends(sum, |column| match column {
            FIRST_SOURCE.. => (0, 0),
            _ => self.program.columns[column as usize].bounds(self.store),
        })
    }

    /// `sum` is zero if `is_equation`, and else at most zero.
    fn require(&mut self, sum: Sum, is_equation: bool) -> Option<()> {
        let sum = modest(sum)?;
        let [least, most] = self.range(&sum);
        let has_columns = sum.terms.first().is_some_and(|term| term.1 < FIRST_SOURCE);
        if has_columns && least <= 0 && (is_equation || most > 0) {
            let low = if is_equation { 0 } else { least };
            self.program.rows.push(Row::new(sum, low, 0, is_equation));
        }
        Some(())
    }

    /// `sum`, which cannot be above `most`, is at most zero if `condition` is 1.
    fn imply(&mut self, condition: Sum, sum: Sum, most: i128, hints: [i128; 2]) -> Option<()> {
        (1..=LARGEST_NUMBER).contains(&most).then_some(())?;
        let row = sum + (condition - 1) * most + self.row(&hints);
        self.require(row, false)
    }

    /// Takes in a constraint that makes one view a function of another.
    fn define(&mut self, constraint: &Constraint) -> Option<()> {
        let of = |literal: &Literal| View {
            variable: literal.variable,
            scale: if literal.is_positive { 1 } else { -1 },
            offset: (!literal.is_positive).into(),
        };
        match constraint {
            Constraint::Linear {
                terms,
                relation,
                constant,
                reified: Some(flag),
            } => {
                let &[(scale, variable)] = &terms[..] else {
                    return None;
                };
                let term = View {
                    variable,
                    scale,
                    offset: 0,
                };
                self.function(term, of(flag), |value| {
                    Some(relation.holds(value, *constant).into())
                })
            }
            Constraint::Member {
                value,
                set,
                reified: Some(flag),
            } => self.function(*value, of(flag), |value| Some(set.contains(value).into())),
            Constraint::Element {
                index,
                entries,
                result,
            } => {
                entries.iter().all(|entry| entry.scale == 0).then_some(())?;
                self.function(*index, *result, |place| {
                    Some(entries.get(usize::try_from(place).ok()?)?.offset)
                })
            }
            _ => None,
        }
    }

    fn function(
        &mut self,
        argument: View,
        result: View,
        image: impl Fn(i64) -> Option<i64>,
    ) -> Option<()> {
        let values = self.values(argument)?;
        let images = values.iter().map(|(value, is)| Some((image(*value)?, is)));
        let source = (self.program.provenance).mark(|| Source::Lookup(self.number));
        let sum = modest(total(images.collect::<Option<Vec<_>>>()?) - result.offset + source)?;
        let own = &mut self.sums[result.variable as usize];
        if own.is_none() && matches!(result.scale, 1 | -1) && sum.constant.abs() <= LARGEST_NUMBER {
            *own = Some(sum * result.scale.into());
            return Some(());
        }
        let result = self.view(View {
            offset: 0,
            ..result
        })?;
        self.require(sum - result, true)
    }

    fn relax(&mut self, constraint: &Constraint) -> Option<()> {
        match *constraint {
            Constraint::Linear {
                ref terms,
                relation,
                constant,
                reified,
            } => {
                let sum = self.weighted(terms)? - constant;
                let Some(flag) = reified else {
                    (relation != Relation::NotEqual).then_some(())?;
                    let source = (self.program.provenance).mark(|| Source::Given(self.number));
                    return self.require(sum + source, relation == Relation::Equal);
                };
                self.has_logic.then_some(())?;
                let is_negated = relation == Relation::NotEqual;
                let flag = if is_negated { !flag } else { flag };
                let [holds, fails] = [self.literal(flag)?, self.literal(!flag)?];
                let [least, most] = self.reach(&(Sum::weighted(terms) - constant));
                let truth = (!is_negated).into();
                self.imply(holds.clone(), sum.clone(), most, [truth, 1]);
                match relation {
                    Relation::AtMost => self.imply(fails, Sum::from(1) - sum, 1 - least, [0, -1]),
                    _ => self.imply(holds, sum * -1, -least, [truth, -1]),
                }
            }
            Constraint::Clause {
                ref literals,
                reified,
            } => {
                self.has_logic.then_some(())?;
                let holds = reified.map_or(Some(1.into()), |flag| self.literal(flag))?;
                let mut unmet = holds.clone() + self.row(&[]);
                for (place, &literal) in (0..).zip(literals) {
                    let own = self.literal(literal)?;
                    let excess = own.clone() - holds.clone() + self.row(&[place]);
                    self.require(excess, false);
                    unmet = unmet - own;
                }
                self.require(unmet, false)
            }
            Constraint::Maximum { ref values, result } => {
                (0..).zip(values).try_for_each(|(place, &value)| {
                    let excess = self.view(value)? - self.view(result)? + self.row(&[place]);
                    self.require(excess, false)
                })
            }
            Constraint::Absolute { value, result } => [1, -1].into_iter().try_for_each(|sign| {
                let excess = self.view(value)? * sign - self.view(result)? + self.row(&[sign]);
                self.require(excess, false)
            }),
            Constraint::Product { factors, result } => self.envelope(factors, result),
            Constraint::AllDifferent(ref views) => {
                self.all_different(views, Source::Relaxed).map(drop)
            }
            Constraint::Circuit(ref next) => {
                let arcs = self.all_different(next, Source::Successors)?;
                self.program.circuits.push((self.number, arcs));
                Some(())
            }
            // Cuts then say what these rule out.
            Constraint::Table { ref values, .. } if !self.has_logic => values
                .iter()
                .try_for_each(|&view| self.values(view).map(drop)),
            Constraint::Element { index, .. } if !self.has_logic => self.values(index).map(drop),
            _ => None,
        }
    }

    /// McCormick's envelope: the distances of the factors from two bounds have a product of known
    /// sign.
    fn envelope(&mut self, [a, b]: [View; 2], result: View) -> Option<()> {
        let ends = [a, b].map(|view| self.reach(&view.into()));
        let [a, b, result] = [a, b, result].map(|view| modest(self.view(view)?));
        let (a, b, result) = (a?, b?, result?);
        ends.as_flattened()
            .iter()
            .all(|end| end.abs() <= LARGEST_NUMBER)
            .then_some(())?;
        for (i, j) in (0..2).cartesian_product(0..2) {
            let (a_end, b_end) = (ends[0][i], ends[1][j]);
            let plane = a.clone() * b_end + b.clone() * a_end - (a_end * b_end) as i64;
            let sign = if i == j { 1 } else { -1 };
            let excess = (plane - result.clone()) * sign + self.row(&[i as i128, j as i128]);
            self.require(excess, false);
        }
        Some(())
    }

    fn all_different(
        &mut self,
        views: &[View],
        source: fn(u32, Vec<i128>) -> Source,
    ) -> Option<Arcs> {
        let arcs: Arcs = views
            .iter()
            .map(|&view| self.values(view))
            .collect::<Option<_>>()?;
        let mut takers = BTreeMap::<_, Sum>::new();
        for (value, is) in arcs.iter().flatten() {
            let sum = takers.entry(value).or_default();
            *sum = std::mem::take(sum) + is.clone();
        }
        let is_permutation = takers.len() == views.len();
        for (&value, sum) in takers {
            let hints = || vec![value.into(), is_permutation.into()];
            let source = (self.program.provenance).mark(|| source(self.number, hints()));
            self.require(sum - 1 + source, is_permutation);
        }
        Some(arcs)
    }
}

pub fn total<'a>(terms: impl IntoIterator<Item = (i64, &'a Sum)>) -> Sum {
    let terms = terms.into_iter().filter(|term| term.0 != 0);
    terms.fold(Sum::default(), |sum, (k, own)| sum + own.clone() * k.into())
}
