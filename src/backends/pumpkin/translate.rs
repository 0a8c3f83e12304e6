//! Each constraint as Pumpkin's propagators, or as clauses where it has none.

use itertools::Itertools;
use pumpkin_constraints as constraints;

use super::tuning::{MOST_PAIRWISE, MOST_SEQUENCED, ticks};
use super::variables::{Variables, narrowed};
use crate::clauses::{Decomposer, Supports};
use crate::error::{Error, Result};
use crate::model::constraints::Relation::{AtMost, Equal, NotEqual};
use crate::model::constraints::{Constraint, LazyCuts, Region, Sum, Task, View};

impl Variables<'_> {
    /// The clauses of `circuit` and `connected` that are too many to write go to `cuts`.
    pub fn translate(&mut self, constraint: &Constraint, cuts: &mut LazyCuts) -> Result<()> {
        match *constraint {
            Constraint::Linear {
                ref terms,
                relation,
                constant,
                reified,
            } => {
                let verdict = self.verdict(reified)?;
                self.reify(verdict, Sum::weighted(terms) - constant, relation)
            }
            Constraint::Product {
                factors: [a, b],
                result,
            } => {
                let product = self.multiplied(a, b)?;
                self.post(product - result, Equal)
            }
            Constraint::Quotient {
                dividend,
                divisor,
                result,
            } => self.long_division([dividend, divisor], result, true),
            Constraint::Remainder {
                dividend,
                divisor,
                result,
            } => self.long_division([dividend, divisor], result, false),
            Constraint::Absolute { value, result } => {
                let both = self.distinct(&[value, result])?;
                let absolute = constraints::absolute(both[0], both[1], self.tag);
                self.add(absolute, &both, ticks::linear_load(2))
            }
            Constraint::Maximum { ref values, result } => {
                let all = self.distinct(&[&[result], &values[..]].concat())?;
                let maximum = constraints::maximum(all[1..].to_vec(), all[0], self.tag);
                self.add(maximum, &all, 2 * ticks::linear_load(all.len()))
            }
            Constraint::Element {
                index,
                ref entries,
                result,
            } => self.element(index, entries, result),
            Constraint::AllDifferent(ref views) => self.all_different(views),
            Constraint::Circuit(ref next) => {
                self.expect_propagators(
                    next.iter()
                        .map(|&view| self.span(view).min(next.len()))
                        .sum(),
                )?;
                cuts.circuits.push(self.successor_arcs(next)?);
                Ok(())
            }
            Constraint::NoOverlap(ref tasks) if tasks.len() <= MOST_SEQUENCED => {
                self.precedences(tasks)
            }
            Constraint::NoOverlap(ref tasks) => self.cumulative(tasks, 1),
            Constraint::Cumulative {
                ref tasks,
                capacity,
            } => self.cumulative(tasks, capacity),
            Constraint::Connected {
                ref vertices,
                ref edges,
            } => {
                cuts.regions
                    .push(Region::new(self.literals(vertices)?, edges));
                Ok(())
            }
            Constraint::Resource { .. } => Err(Error::unsupported(
                "pumpkin takes only tasks of fixed sizes",
            )),
            Constraint::RegionSizes { .. } => Err(Error::unsupported(
                "pumpkin has no constraint for the sizes of regions",
            )),
            Constraint::Member {
                value,
                ref set,
                reified,
            } => {
                let verdict = self.verdict(reified)?;
                self.member(verdict, value, set)
            }
            Constraint::Clause {
                ref literals,
                reified,
            } => self.clause(literals, reified),
            Constraint::Parity {
                ref literals,
                is_odd,
            } => self.parity(literals, is_odd),
            Constraint::Table {
                ref values,
                ref rows,
            } => self.table(values, rows),
            Constraint::Regular {
                ref values,
                ref automaton,
            } => self.regular(values, automaton),
        }
    }

    /// No fewer than the values of `view`.
    fn span(&self, view: View) -> usize {
        let [low, high] = self.range(view.variable);
        (high - low) as usize + 1
    }

    fn element(&mut self, index: View, entries: &[View], result: View) -> Result<()> {
        if let Some(rows) = self.element_rows(entries) {
            return self.table(&[index, result], &rows);
        }
        self.post(Sum::from(index) * -1, AtMost)?;
        self.post(Sum::from(index) + 1 - entries.len() as i64, AtMost)?;
        let all = self.distinct(&[&[index, result], entries].concat())?;
        let element = constraints::element(all[0], all[2..].to_vec(), all[1], self.tag);
        self.add(element, &all, 2 * ticks::linear_load(all.len()))
    }

    /// Pumpkin's own is pairwise, and blind to a value that must be taken.
    fn all_different(&mut self, views: &[View]) -> Result<()> {
        let ends = views.iter().flat_map(|&view| self.ends(view)).minmax();
        let values = ends.into_option().map_or(0, |(low, high)| high - low + 1);
        let pairs = views.len() * views.len().saturating_sub(1) / 2;
        let literals: usize = views.iter().map(|&view| self.span(view)).sum();
        let is_by_value = views.len() > MOST_PAIRWISE && literals < 4 * pairs;
        self.expect_propagators(if is_by_value { literals } else { pairs })?;
        let has_values = (is_by_value || values <= 2 * views.len() as i128)
            && views.iter().all(|&view| self.values(view).is_some());
        if has_values {
            let takers = self.takers(views)?;
            if takers.len() < views.len() {
                return self.writer.clause([]);
            }
            let fewest = usize::from(takers.len() == views.len());
            let most = if is_by_value { 1 } else { usize::MAX };
            for literals in takers.values() {
                self.writer.between(literals, fewest..=most)?;
            }
        }
        for [&a, &b] in views
            .iter()
            .array_combinations()
            .take_while(|_| !(has_values && is_by_value))
        {
            self.post(Sum::from(a) - b, NotEqual)?;
        }
        Ok(())
    }

    fn cumulative(&mut self, tasks: &[Task], capacity: i64) -> Result<()> {
        let total: i128 = tasks.iter().map(|task| i128::from(task.demand)).sum();
        if total <= capacity.into() {
            return Ok(());
        }
        if tasks.iter().any(|task| task.demand > capacity) {
            return self.writer.clause([]);
        }
        narrowed(total)?;
        // The crate takes the time -1 for "none", so the clock is set to begin at 0.
        let earliest = tasks.iter().map(|task| self.ends(task.start)[0]).min();
        let mut starts = Vec::new();
        for task in tasks {
            let offset = narrowed(i128::from(task.start.offset) - earliest.unwrap_or(0))?.into();
            let start = *starts.push_mut(View {
                offset,
                ..task.start
            });
            narrowed(self.reach(start) + i128::from(task.duration))?;
        }
        let starts = self.distinct(&starts)?;
        let durations = tasks.iter().map(|task| task.duration as i32).collect_vec();
        let demands = tasks.iter().map(|task| task.demand as i32).collect_vec();
        let limit = constraints::cumulative(
            starts.clone(),
            durations,
            demands,
            capacity as i32,
            self.tag,
        );
        self.add(limit, &starts, ticks::cumulative_load(tasks.len()))
    }
}
