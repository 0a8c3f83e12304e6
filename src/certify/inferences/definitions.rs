//! The lines that presolve needs: new variables, variables that equal something else, and
//! constraints that others imply. None may stand within a scope.
//!
//! A new variable has the next free number, and a value that follows from the others in any solution.

use itertools::Itertools;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::domains::{Domains, Slot};
use super::globals::transitions;
use super::linear::{Form, Linear, Sum};
use super::rules::resource;
use super::terms::{Measure, Term};
use super::{Checker, Derived, misshapen};
use crate::certify::reader::narrow;
use crate::certify::{Checked, Flaw, index};
use crate::model::constraints::{Constraint, Literal, Relation, Task, View};

/// Only variables within this of 0 are bound to each other, so that no view of one overflows.
const MOST_ALIASED: u64 = 1 << 40;

fn view_of(slot: Slot) -> View {
    View {
        variable: slot - 1,
        scale: 1,
        offset: 0,
    }
}

fn unsuited(word: &str) -> Flaw {
    Flaw::False(format!("the constraint does not suit `{word}`"))
}

impl Checker<'_> {
    pub(super) fn define(&mut self, word: &str, numbers: &[i128]) -> Checked {
        ensure!(
            self.scopes.is_empty(),
            "`{word}` cannot stand within a scope"
        );
        let (number, rest) = match (word, numbers) {
            ("restart", []) => return self.restart(),
            ("alias", &[equation]) => return self.alias(narrow(equation)?),
            ("flag", &[variable, low, constraint, slot, base, bits]) => {
                return self.flag(
                    variable,
                    narrow(low)?,
                    narrow(constraint)?,
                    [slot, base, bits],
                );
            }
            (_, [number, rest @ ..]) => (narrow(*number)?, rest),
            _ => return Err(misshapen(word)),
        };
        let derived = match (word, rest) {
            ("gaps", &[variable]) => {
                let (variable, domains) = (narrow(variable)?, self.model.domains());
                Derived::Constraint(Constraint::Member {
                    set: domains[index(variable, domains.len(), "variable")?].clone(),
                    value: view_of(variable + 1),
                    reified: None,
                })
            }
            ("distinct", &[circuit]) => match self.constraint(narrow(circuit)?) {
                Some(Constraint::Circuit(next)) => {
                    Derived::Constraint(Constraint::AllDifferent(next.clone()))
                }
                _ => return Err(unsuited(word)),
            },
            ("sequence", [resource, places @ ..]) => {
                Derived::Sequence(self.rivals(*resource, places)?)
            }
            ("order", &[resource, first, second]) => {
                return self.order(number, &self.rivals(resource, &[first, second])?);
            }
            ("total", [step, base, terms @ ..]) if terms.len() % 2 == 0 => {
                Derived::Linear(self.total(*step, *base, terms.as_chunks().0)?)
            }
            ("unroll", [regular, layers @ ..]) => {
                return self.unroll(number, narrow(*regular)?, layers);
            }
            _ => return Err(misshapen(word)),
        };
        self.keep(number, derived)
    }

    fn slot_of(&self, variable: i128) -> Checked<Slot> {
        Ok(index(narrow(variable)?, self.domains.slots() - 1, "variable")? as Slot + 1)
    }

    /// Keeps the bounds of the model's variables, and forgets all else.
    fn restart(&mut self) -> Checked {
        let slots = 1..=self.model.domains().len() as Slot;
        let bounds = slots.map(|slot| self.domains.bounds(self.domains.resolved(slot)));
        let bounds = bounds.map(|(low, high)| Ok((narrow(low)?, narrow(high)?)));
        self.domains = Domains::new(bounds.collect::<Checked<Vec<_>>>()?);
        self.derived.clear();
        self.forms.clear();
        Ok(())
    }

    /// From now on `slot` is read as `term`, which takes over its bounds.
    fn bind(&mut self, slot: Slot, term: Term) {
        let bounds = self.domains.bounds(Term::of(slot));
        self.is_refuted = !self.domains.restrict(term, bounds);
        self.domains.bindings[slot as usize].set(term);
        self.forms = FxHashMap::default();
    }

    /// Binds the later variable of an equation `±x ± y = c` to the earlier.
    fn alias(&mut self, equation: u32) -> Checked {
        let linear = self.linear(equation)?;
        let Sum { terms, constant } = linear.sum.normalised(&self.domains)?;
        let is_near = |slot: Slot| {
            let (low, high) = self.domains.ends(slot);
            low.unsigned_abs().max(high.unsigned_abs()) <= MOST_ALIASED
        };
        match (&terms[..], linear.relation, linear.reified) {
            (
                &[
                    (a @ (1 | -1), Measure::Value(x)),
                    (b @ (1 | -1), Measure::Value(y)),
                ],
                Relation::Equal,
                None,
            ) if is_near(x) && is_near(y) => {
                self.bind(y, Term::of(x).scaled(-a * b, -constant * b));
                Ok(())
            }
            _ => Err(unsuited("alias")),
        }
    }

    /// Binds a variable to `low`, plus 1 where an atom holds, as a constraint allows nothing else.
    fn flag(&mut self, variable: i128, low: i64, constraint: u32, atom: [i128; 3]) -> Checked {
        let (slot, atom, low) = (self.slot_of(variable)?, self.atom(atom)?, i128::from(low));
        let (own, (least, most)) = (Term::of(slot), self.domains.bounds(Term::of(slot)));
        // The rules rely on every view fitting 64 bits, so no variable may leave its declared bounds.
        let is_declared = (self.model.domains().get(slot as usize - 1))
            .is_some_and(|own| i128::from(own.low()) <= low && low < own.high().into());
        let is_free =
            is_declared && self.domains.resolved(slot) == own && low <= least && most <= low + 1;
        ensure!(is_free, "variable {variable} is bound, or has other values");
        for (value, atom) in [(low, atom), (low + 1, !atom)] {
            let assume = |domains: &mut Domains| {
                domains.restrict(own, (value, value)) && domains.impose(atom)
            };
            let follows = self.refutes(constraint, (0, &[]), assume)?;
            ensure!(
                follows,
                "constraint {constraint} does not tie variable {variable} to the atom"
            );
        }
        self.bind(slot, Term::new(Measure::Truth(atom)).scaled(1, low));
        Ok(())
    }

    /// The equation of a new variable: a weighted sum is `step` times that, plus `base`.
    fn total(&mut self, step: i128, base: i128, terms: &[[i128; 2]]) -> Checked<Linear> {
        let mut sum = Sum::of([(-1, Term::constant(base))], 0)?;
        for &[weight, variable] in terms {
            sum.add(weight, Term::of(self.slot_of(variable)?))?;
        }
        let form = Form::new(&sum, &self.domains)?;
        let (least, most) = form.bounds(&self.domains);
        let is_whole = step > 0 && least.gcd(&form.stride(&self.domains)) % step == 0;
        ensure!(is_whole, "the sum is not always a multiple of {step}");
        let total = self
            .domains
            .push(narrow(least / step)?, narrow(most / step)?);
        sum.add(-step, Term::of(total))?;
        Ok(Linear::new(sum, Relation::Equal))
    }

    /// Some tasks of a resource, of which no two fit together.
    fn rivals(&self, number: i128, places: &[i128]) -> Checked<Vec<Task>> {
        let Some((tasks, capacity)) = self.constraint(narrow(number)?).and_then(resource) else {
            return Err(Flaw::False(format!("there is no resource {number}")));
        };
        let task = |&place: &i128| Ok(tasks[index(narrow(place)?, tasks.len(), "task")?]);
        let rivals = places.iter().map(task).collect::<Checked<Vec<_>>>()?;
        let least = rivals
            .iter()
            .map(|task| i128::from(task.demand))
            .k_smallest(2);
        let are_apart = least.sum::<i128>() > capacity.into() && places.iter().all_unique();
        ensure!(are_apart, "two of the tasks can run at once");
        Ok(rivals)
    }

    /// A new variable is 1 if the first of two rivals ends before the second starts, and 0 if the
    /// second ends before the first starts. Those are the constraints `number` and the next.
    fn order(&mut self, number: u32, rivals: &[Task]) -> Checked {
        let variable = self.domains.push(0, 1) - 1;
        for (first, second, is_positive) in [(0, 1, true), (1, 0, false)] {
            let start = |task: usize| self.domains.term(rivals[task].start);
            let overlap = [(1, start(first)), (-1, start(second))];
            let linear = Linear {
                sum: Sum::of(overlap, rivals[first].duration.into())?,
                relation: Relation::AtMost,
                reified: Some(Literal {
                    variable,
                    is_positive,
                }),
            };
            self.keep(number.wrapping_add(first as u32), Derived::Linear(linear))?;
        }
        Ok(())
    }

    /// A new variable for the state before each symbol of an automaton's word, and after the last.
    /// Its value is a place in a *layer*, which is a count and then so many states. The constraints
    /// from `number` on are the tables of the steps.
    fn unroll(&mut self, number: u32, regular: u32, mut numbers: &[i128]) -> Checked {
        let Some(Constraint::Regular { values, automaton }) = self.constraint(regular).cloned()
        else {
            return Err(unsuited("unroll"));
        };
        let (mut states, mut before) = (vec![0], self.domains.push(0, 0));
        for (place, &symbol) in values.iter().enumerate() {
            let layer = (numbers.split_first())
                .and_then(|(&count, rest)| rest.split_at_checked(count.try_into().ok()?));
            let Some((layer @ [_, ..], rest)) = layer else {
                return Err(misshapen("unroll"));
            };
            let next: Vec<u32> = layer.iter().map(|&state| narrow(state)).try_collect()?;
            let (places, mut rows) = (FxHashMap::from_iter(next.iter().zip(0..)), Vec::new());
            ensure!(
                places.len() == next.len(),
                "layer {place} has a state twice"
            );
            self.keep_limits(0)?;
            for (from, &state) in (0..).zip(&states) {
                for (value, to) in
                    transitions(&automaton, state, self.domains.term(symbol), &self.domains)
                {
                    if place + 1 < values.len() || automaton.accepting[to as usize] {
                        ensure!(
                            places.contains_key(&to),
                            "layer {place} lacks the state {to}"
                        );
                        rows.extend([from, value, places[&to]]);
                    }
                }
            }
            let after = self.domains.push(0, next.len() as i64 - 1);
            let table = Constraint::Table {
                values: vec![view_of(before), symbol, view_of(after)],
                rows: rows.into(),
            };
            self.keep(
                number.wrapping_add(place as u32),
                Derived::Constraint(table),
            )?;
            (states, before, numbers) = (next, after, rest);
        }
        Ok(())
    }
}
