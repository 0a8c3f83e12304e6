//! Global constraints as clauses over "this view has that value", for any solver that learns.
//!
//! `table` and `regular` get a literal for each row or step, with a clause for each value that it
//! needs one of its *supports*. Unit propagation then removes every value that has none. Every new
//! literal is defined by the views' values, so the count of solutions is kept.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Decomposer;
use crate::error::Result;
use crate::model::constraints::{Automaton, View};
use crate::model::{Arcs, Lists};

/// Literals by the value, or the state, that they support.
type Supporters<K> = BTreeMap<K, Vec<i32>>;

impl<'a, D: Decomposer<'a>> Supports<'a> for D {}

pub(crate) trait Supports<'a>: Decomposer<'a> {
    fn can_be(&mut self, view: View, value: i64) -> Result<bool> {
        self.writer().tick_by(1)?;
        let literal = self.equals(view, value)?;
        Ok(self.writer().value(literal) != Some(false))
    }

    /// Each value of `view` needs one of its `supports`.
    fn require_supports(&mut self, view: View, supports: &Supporters<i64>) -> Result<()> {
        let Some(values) = self.values(view) else {
            return Ok(());
        };
        for value in values {
            let is_value = self.equals(view, value)?;
            let supports = supports.get(&value).into_iter().flatten().copied();
            self.writer().clause(supports.chain([-is_value]))?;
        }
        Ok(())
    }

    /// For each value that one of `views` may take, the literals which say that one does. Views
    /// with too many values are left out.
    fn takers(&mut self, views: &[View]) -> Result<Supporters<i64>> {
        let mut takers = Supporters::new();
        for &view in views {
            for value in self.values(view).into_iter().flatten() {
                self.writer().tick_by(1)?;
                let literal = self.equals(view, value)?;
                takers.entry(value).or_default().push(literal);
            }
        }
        Ok(takers)
    }

    fn table(&mut self, views: &[View], rows: &[i64]) -> Result<()> {
        let mut possible = Vec::new();
        for row in rows.chunks(views.len()).unique() {
            let cells = views.iter().zip(row);
            let cells = cells.map(|(&view, &value)| self.equals(view, value));
            let cells: Vec<i32> = cells.try_collect()?;
            let writer = self.writer();
            writer.tick_by(cells.len())?;
            if cells.iter().all(|&cell| writer.value(cell) != Some(false)) {
                possible.push((row, cells));
            }
        }
        let mut supports = vec![Supporters::new(); views.len()];
        // In a table of pairs, each value is supported by the other column's own literals.
        let is_pairs = views.len() == 2 && views.iter().all(|&view| self.values(view).is_some());
        let mut any_row = Vec::new();
        for (row, cells) in possible {
            if !is_pairs {
                let differences = cells.iter().map(|cell| -cell).collect_vec();
                any_row.push(-self.writer().any(&differences)?);
            }
            for (column, &value) in row.iter().enumerate() {
                let support = any_row.last().unwrap_or_else(|| &cells[1 - column]);
                supports[column].entry(value).or_default().push(*support);
            }
        }
        if !is_pairs {
            self.writer().clause(any_row)?;
        }
        let mut columns = views.iter().zip(&supports);
        columns.try_for_each(|(&view, supports)| self.require_supports(view, supports))
    }

    /// The automaton is unrolled, with a literal for each state that it may be in at each place.
    fn regular(&mut self, views: &[View], automaton: &Automaton) -> Result<()> {
        let layers = self.unrolled(views, automaton)?;
        if layers
            .first()
            .map_or(!automaton.accepting[0], Vec::is_empty)
        {
            return self.writer().clause([]);
        }
        let mut states = BTreeMap::from([(0, self.writer().constant(true)?)]);
        for (&view, steps) in views.iter().zip(layers) {
            let (mut leaving, mut entering) = (Supporters::new(), Supporters::new());
            let mut reading = Supporters::new();
            for (state, value, next) in steps {
                let is_value = self.equals(view, value)?;
                let step = self.writer().both(states[&state], is_value)?;
                leaving.entry(state).or_default().push(step);
                entering.entry(next).or_default().push(step);
                reading.entry(value).or_default().push(step);
            }
            self.require_supports(view, &reading)?;
            let writer = self.writer();
            for (state, steps) in leaving {
                writer.clause(steps.into_iter().chain([-states[&state]]))?;
            }
            states.clear();
            for (state, steps) in entering {
                states.insert(state, writer.any(&steps)?);
            }
            writer.clause(states.values().copied())?;
        }
        Ok(())
    }

    /// For each place, the transitions that some accepted word takes there.
    fn unrolled(
        &mut self,
        views: &[View],
        automaton: &Automaton,
    ) -> Result<Vec<Vec<(u32, i64, u32)>>> {
        let (mut layers, mut states) = (Vec::new(), vec![0]);
        for &view in views {
            let mut steps = Vec::new();
            for state in states {
                let first = automaton.transitions.partition_point(|step| step.0 < state);
                let later = automaton.transitions[first..].iter();
                for &step in later.take_while(|step| step.0 == state) {
                    if self.can_be(view, step.1)? {
                        steps.push(step);
                    }
                }
            }
            states = steps
                .iter()
                .map(|step| step.2)
                .sorted_unstable()
                .dedup()
                .collect();
            layers.push(steps);
        }
        states.retain(|&state| automaton.accepting[state as usize]);
        let mut useful = FxHashSet::from_iter(states);
        for steps in layers.iter_mut().rev() {
            steps.retain(|step| useful.contains(&step.2));
            useful = steps.iter().map(|step| step.0).collect();
        }
        Ok(layers)
    }

    /// The arcs of a `circuit`, of which one enters and one leaves each place. The caller must
    /// rule out subtours.
    fn successor_arcs(&mut self, next: &[View]) -> Result<Arcs> {
        let (mut heads, mut literals) = (Lists::default(), Vec::new());
        let places = 0..next.len() as i64;
        for (tail, &view) in (0..).zip(next) {
            let values = self.values(view);
            let values = values.unwrap_or_else(|| places.clone().collect());
            for head in values.into_iter().sorted_unstable() {
                let literal = self.equals(view, head)?;
                if head == tail || !places.contains(&head) {
                    self.writer().clause([-literal])?;
                } else if self.writer().value(literal) != Some(false) {
                    heads.add(head as u32);
                    literals.push(literal);
                }
            }
            heads.close();
        }
        let root = 0;
        let arcs = Arcs {
            heads,
            literals,
            root,
        };
        arcs.write_degrees(usize::MAX, self.writer())?;
        Ok(arcs)
    }
}
