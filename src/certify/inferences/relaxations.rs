//! Linear constraints that follow from others: the rows of a linear program, and their sums.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::domains::Atom;
use super::linear::{Form, Linear, Sum};
use super::terms::{Measure, Term};
use super::{Checker, misshapen};
use crate::certify::reader::narrow;
use crate::certify::{Checked, Flaw, index};
use crate::model::constraints::{Constraint, Relation, View};

/// The most values of a term that a row has one by one.
const MOST_VALUES: u128 = 1 << 12;

fn truth(atom: Atom) -> Term {
    Term::new(Measure::Truth(atom))
}

fn unsuited(number: i128) -> Flaw {
    Flaw::False(format!("constraint {number} has no such row"))
}

impl Checker<'_> {
    pub(super) fn linear_consequence(&self, word: &str, numbers: &[i128]) -> Checked<Linear> {
        let mut linear = match (word, numbers) {
            ("combine", _) if numbers.len().is_multiple_of(2) => {
                self.combine(numbers.as_chunks().0)?
            }
            ("rewrite", &[own, equation, weight]) => {
                let zero = self.combine(&[[equation, weight]])?;
                ensure!(
                    zero.relation == Relation::Equal,
                    "constraint {equation} is no equation"
                );
                let mut linear = self.linear(narrow(own)?)?.into_owned();
                linear.sum.add_sum(1, &zero.sum)?;
                linear
            }
            ("lookup", &[number]) => Linear::new(self.lookup(number)?, Relation::Equal),
            ("relax", [number, hints @ ..]) => self.relax(*number, hints)?,
            _ => return Err(misshapen(word)),
        };
        linear.sum = linear.sum.normalised(&self.domains)?;
        Ok(linear)
    }

    /// Adds up equations under any weights, and inequalities under positive ones.
    fn combine(&self, weighted: &[[i128; 2]]) -> Checked<Linear> {
        let mut total = Linear::new(Sum::default(), Relation::Equal);
        for &[number, weight] in weighted {
            let own = self.linear(narrow(number)?)?;
            match (own.relation, own.reified) {
                (Relation::Equal, None) => {}
                (Relation::AtMost, None) if weight >= 0 => total.relation = Relation::AtMost,
                _ => {
                    return Err(Flaw::False(format!(
                        "constraint {number} cannot be added so"
                    )));
                }
            }
            total.sum.add_sum(weight, &own.sum)?;
            self.keep_limits(2 * size_of_val(&total.sum.terms[..]))?;
        }
        Ok(total)
    }

    /// Each value of `term`, with what is 1 for that value and else 0.
    fn indicators(&self, term: Term) -> Checked<impl Iterator<Item = (i128, Term)>> {
        ensure!(
            self.domains.count(term) <= MOST_VALUES,
            "a variable has too many values"
        );
        let indicator = move |value| (value, truth(self.domains.equality(term, value)));
        Ok(self.domains.values(term).map(indicator))
    }

    /// Where a constraint makes one term a function of another: that function less the term.
    fn lookup(&self, number: i128) -> Checked<Sum> {
        let difference = |argument, result, image: &dyn Fn(i128) -> Option<i64>| {
            let mut sum = Sum::of([(-1, result)], 0)?;
            for (value, is_taken) in self.indicators(argument)? {
                sum.add(
                    image(value).ok_or_else(|| unsuited(number))?.into(),
                    is_taken,
                )?;
            }
            Ok(sum)
        };
        let domains = &self.domains;
        match *self
            .constraint(narrow(number)?)
            .ok_or_else(|| unsuited(number))?
        {
            Constraint::Element {
                index,
                ref entries,
                result,
            } => difference(domains.term(index), domains.term(result), &|place| {
                let entry = entries.get(usize::try_from(place).ok()?)?;
                (entry.scale == 0).then_some(entry.offset)
            }),
            Constraint::Member {
                value,
                ref set,
                reified,
            } => {
                let image = |value| Some(set.contains(value as i64).into());
                difference(domains.term(value), truth(domains.literal(reified)), &image)
            }
            Constraint::Linear {
                ref terms,
                relation,
                constant,
                reified,
            } if terms.len() == 1 => {
                let term = domains
                    .resolved(terms[0].1 + 1)
                    .scaled(terms[0].0.into(), 0);
                let image = |value| Some(relation.holds(value, constant.into()).into());
                difference(term, truth(domains.literal(reified)), &image)
            }
            _ => Err(unsuited(number)),
        }
    }

    /// One row of a constraint. The hints say which.
    fn relax(&self, number: i128, hints: &[i128]) -> Checked<Linear> {
        let (domains, constraint) = (&self.domains, self.constraint(narrow(number)?));
        let (term, literal) = (|view| domains.term(view), |own| truth(domains.literal(own)));
        let place = |place: i128, count: usize| index(narrow(place)?, count, "place");
        let sum = match (constraint.ok_or_else(|| unsuited(number))?, hints) {
            (Constraint::Linear { .. }, &[holds @ (0 | 1), sign @ (1 | -1)]) => {
                self.big_m(number, holds == 1, sign)?
            }
            (Constraint::Clause { literals, reified }, []) => {
                let terms = literals.iter().map(|&own| (-1, literal(Some(own))));
                Sum::of(terms.chain([(1, literal(*reified))]), 0)?
            }
            (Constraint::Clause { literals, reified }, &[at]) => {
                let own = literal(Some(literals[place(at, literals.len())?]));
                Sum::of([(1, own), (-1, literal(*reified))], 0)?
            }
            (Constraint::Maximum { values, result }, &[at]) => Sum::of(
                [
                    (1, term(values[place(at, values.len())?])),
                    (-1, term(*result)),
                ],
                0,
            )?,
            (Constraint::Absolute { value, result }, &[sign @ (1 | -1)]) => {
                Sum::of([(sign, term(*value)), (-1, term(*result))], 0)?
            }
            // McCormick's envelope: how far each factor is from a bound has a known sign.
            (Constraint::Product { factors, result }, &[i @ (0 | 1), j @ (0 | 1)]) => {
                let ([a, b], sign) = (factors.map(term), if i == j { 1 } else { -1 });
                let end = |own, side: i128| <[i128; 2]>::from(domains.bounds(own))[side as usize];
                let (a_end, b_end) = (sign * end(a, i), end(b, j));
                Sum::of(
                    [(sign * b_end, a), (a_end, b), (-sign, term(*result))],
                    -a_end * b_end,
                )?
            }
            (Constraint::AllDifferent(views), &[value, is_equation @ (0 | 1)]) => {
                let takes = |&view: &View| (1, truth(domains.equality(term(view), value)));
                let takers = Sum::of(views.iter().map(takes), -1)?;
                if is_equation == 1 {
                    self.check_permutation(views, value)?;
                    return Ok(Linear::new(takers, Relation::Equal));
                }
                takers
            }
            (Constraint::Circuit(successors), _) => self.subtour(successors, hints)?,
            _ => return Err(unsuited(number)),
        };
        Ok(Linear::new(sum, Relation::AtMost))
    }

    /// The inequality that a reified constraint gives if it `holds` or if it does not, eased where
    /// it is otherwise by the most that could be needed. `sign` picks a half of an equation.
    fn big_m(&self, number: i128, holds: bool, sign: i128) -> Checked<Sum> {
        let (linear, mut sum) = (self.linear(narrow(number)?)?, Sum::default());
        match (linear.relation, holds, sign) {
            (Relation::AtMost, false, -1) => sum.constant = 1,
            (Relation::AtMost, true, 1)
            | (Relation::Equal, true, _)
            | (Relation::NotEqual, false, _) => {}
            _ => return Err(unsuited(number)),
        }
        sum.add_sum(sign, &linear.sum)?;
        let most = Form::new(&sum, &self.domains)?
            .bounds(&self.domains)
            .1
            .max(0);
        let flag = self.domains.literal(linear.reified);
        sum.add(-most, truth(if holds { !flag } else { flag }))?;
        Ok(sum)
    }

    /// That different `views` have only as many values as they number, so that one takes `value`.
    fn check_permutation(&self, views: &[View], value: i128) -> Checked {
        let terms = self.domains.terms(views);
        let values = terms.iter().flat_map(|&term| self.domains.values(term));
        let others = values.filter(|&other| other != value).unique();
        ensure!(
            others.take(views.len()).count() < views.len(),
            "no variable needs the value {value}"
        );
        Ok(())
    }

    /// Some places of a circuit, but not all, have fewer arcs among them than they number.
    fn subtour(&self, successors: &[View], places: &[i128]) -> Checked<Sum> {
        let inside = FxHashSet::from_iter(places.iter().copied());
        let is_proper =
            inside.len() == places.len() && (1..successors.len()).contains(&inside.len());
        ensure!(
            is_proper,
            "a subtour must have some places but not all, each once"
        );
        let mut sum = Sum::of([], 1 - places.len() as i128)?;
        for &tail in places {
            let next = successors[index(narrow(tail)?, successors.len(), "place")?];
            for (head, is_taken) in self.indicators(self.domains.term(next))? {
                sum.add(inside.contains(&head).into(), is_taken)?;
            }
        }
        Ok(sum)
    }
}
