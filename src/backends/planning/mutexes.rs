//! The h² analysis: finds pairs of facts that hold together in no state on a way from the start to a goal.
//!
//! Forwards, a pair is possible if the start has it, or if an operator whose conditions are possible
//! together gives it. Backwards, the same holds from the goal, which finds dead ends. Each pass keeps
//! within the pairs that the one before has left.
//!
//! Source: Alcázar and Torralba, "A Reminder about the Importance of Computing and Exploiting
//! Invariants in Planning". We also follow a value through an effect that reads another variable.

use itertools::Itertools;

use super::facts::{Facts, bits, has, insert, intersect, remove};
use super::meter::Meter;
use super::tuning::{MOST_FACTS, MOST_MUTEX_WORK, MOST_REGRESSED_OUTCOMES};
use crate::error::Stop;
use crate::model::task::{Condition, Formula, Operator, Task, Values};

#[derive(Clone)]
pub(super) struct Mutexes {
    pub facts: Facts,
    words: usize,
    /// For each fact, those that may hold with it. There are no rows if the task is too large.
    rows: Vec<u64>,
}

/// An operator, as one pass sees it.
struct Step {
    condition: Condition,
    changed: Vec<u32>,
    /// Each fact that it can give, with its variable and any fact that it then needs.
    outcomes: Vec<(usize, u32, Option<usize>)>,
}

impl Mutexes {
    fn row(&self, fact: usize) -> &[u64] {
        &self.rows[fact * self.words..][..self.words]
    }

    pub fn are_known(&self) -> bool {
        !self.rows.is_empty()
    }

    #[inline]
    pub fn allow(&self, a: usize, b: usize) -> bool {
        !self.are_known() || has(self.row(a), b)
    }

    /// Whether the last of these values may hold with those before it.
    pub fn admit(&self, first: &[u32]) -> bool {
        let last = self
            .facts
            .number(first.len() as u32 - 1, first[first.len() - 1]);
        self.facts
            .in_state(first)
            .all(|fact| self.allow(last, fact))
    }

    /// Allows every pair that these permutations of the facts turn an allowed one into.
    pub fn close_under(
        &mut self,
        permutations: &[Vec<u32>],
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let (words, mut has_grown) = (self.words, true);
        while std::mem::take(&mut has_grown) {
            for images in permutations {
                for fact in (0..images.len()).filter(|&own| images[own] as usize != own) {
                    meter.spend(2 * images.len())?;
                    let image = images[fact] as usize;
                    for (other, &other_image) in images.iter().enumerate() {
                        if self.allow(fact, other) && !self.allow(image, other_image as usize) {
                            insert(&mut self.rows[image * words..], other_image as usize);
                            insert(&mut self.rows[other_image as usize * words..], image);
                            has_grown = true;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn live(&self) -> Vec<u64> {
        let mut live = vec![0; self.words];
        (0..self.facts.len())
            .filter(|&fact| self.allow(fact, fact))
            .for_each(|fact| insert(&mut live, fact));
        live
    }

    /// Keeps those of `facts` that may hold where `condition` does. Returns whether its own are among them.
    fn narrow(&self, facts: &mut [u64], condition: &Condition) -> bool {
        let allowed = |variable: u32, is_allowed| {
            self.facts
                .of(variable)
                .zip(is_allowed)
                .filter(|own: &(usize, &bool)| *own.1)
                .map(|own| own.0)
        };
        for test in &condition.tests {
            match &test.values {
                Values::One(value) => {
                    intersect(facts, self.row(self.facts.number(test.variable, *value)))
                }
                Values::Among(is_allowed) => {
                    let mut any = vec![0; self.words];
                    for fact in
                        allowed(test.variable, is_allowed.iter()).filter(|&own| has(facts, own))
                    {
                        any.iter_mut()
                            .zip(self.row(fact))
                            .for_each(|(word, own)| *word |= own);
                    }
                    intersect(facts, &any);
                }
            }
        }
        condition.tests.iter().all(|test| match &test.values {
            Values::One(value) => has(facts, self.facts.number(test.variable, *value)),
            Values::Among(is_allowed) => {
                allowed(test.variable, is_allowed.iter()).any(|own| has(facts, own))
            }
        })
    }

    /// What it takes to look at one condition.
    pub fn work_of(&self, condition: &Condition) -> usize {
        let rows = condition.tests.iter().map(|test| match &test.values {
            Values::One(_) => 1,
            Values::Among(is_allowed) => 2 + is_allowed.len(),
        });
        20 + rows.sum::<usize>() * (2 + self.words / 2)
    }

    /// Gives the facts that may hold where a condition does, or `None` if it cannot. Mutexes must be known.
    pub fn companions(&self) -> impl Fn(&Condition) -> Option<Vec<u64>> {
        let live = self.live();
        move |condition| {
            let mut facts = live.clone();
            self.narrow(&mut facts, condition).then_some(facts)
        }
    }

    /// The values of `variable` among `facts`.
    pub fn values_in(&self, facts: &[u64], variable: u32) -> impl Iterator<Item = u32> + Clone {
        (0..)
            .zip(self.facts.of(variable))
            .filter(|own| has(facts, own.1))
            .map(|own| own.0)
    }

    pub fn find(task: &Task, meter: &mut Meter<'_>) -> Result<Self, Stop> {
        let facts = Facts::new(&task.sizes);
        let mut known = Mutexes {
            words: facts.len().div_ceil(64),
            facts,
            rows: Vec::new(),
        };
        if known.facts.len() > MOST_FACTS {
            return Ok(known);
        }
        let (end, mut start) = (meter.work + MOST_MUTEX_WORK, vec![0; known.words]);
        known
            .facts
            .in_state(&task.start)
            .for_each(|fact| insert(&mut start, fact));
        let forwards = Vec::from_iter(task.operators.iter().map(|own| known.forwards(own)));
        if !known.pass(&start, &forwards, end, meter)?
            || forwards
                .iter()
                .any(|own| own.outcomes.len() > MOST_REGRESSED_OUTCOMES)
        {
            return Ok(known);
        }
        let companions = known.companions();
        let backwards = task
            .operators
            .iter()
            .filter_map(|own| Some(known.backwards(own, &companions(&own.condition)?)));
        let (backwards, goal, before) = (
            Vec::from_iter(backwards),
            companions(&task.goal),
            known.rows.clone(),
        );
        drop(companions);
        if known.pass(
            &goal.unwrap_or_else(|| vec![0; known.words]),
            &backwards,
            end,
            meter,
        )? && known.rows != before
        {
            known.pass(&start, &forwards, end, meter)?;
        }
        Ok(known)
    }

    fn forwards(&self, operator: &Operator) -> Step {
        let (mut outcomes, fact) = (Vec::new(), |variable, value| {
            self.facts.number(variable, value)
        });
        for effect in &operator.effects {
            let outcome = |value, source| (fact(effect.variable, value), effect.variable, source);
            match &effect.value {
                Formula::Constant(value) => outcomes.push(outcome(*value, None)),
                Formula::Lookup(source, table) => outcomes.extend(
                    (0..)
                        .zip(table.iter())
                        .map(|(old, &new)| outcome(new, Some(fact(*source, old)))),
                ),
                Formula::Diagram(diagram) => {
                    outcomes.extend(diagram.values().unique().map(|value| outcome(value, None)))
                }
            }
        }
        let changed = operator.effects.iter().map(|own| own.variable).collect();
        Step {
            condition: operator.condition.clone(),
            changed,
            outcomes,
        }
    }

    /// `before` has the facts that may hold where the operator applies.
    fn backwards(&self, operator: &Operator, before: &[u64]) -> Step {
        let changed = Vec::from_iter(operator.effects.iter().map(|own| own.variable));
        let olds = |&variable: &u32| {
            self.facts
                .of(variable)
                .filter(|&own| has(before, own))
                .map(move |fact| (fact, variable, None))
        };
        Step {
            condition: postcondition(operator),
            outcomes: changed.iter().flat_map(olds).collect(),
            changed,
        }
    }

    /// Keeps the pairs that `steps` lead to from those among `first`. If that takes until the work is
    /// at `end`, it keeps them all and returns false.
    fn pass(
        &mut self,
        first: &[u64],
        steps: &[Step],
        end: u64,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        let words = self.words;
        let rows = meter.control.filled(0, words * self.facts.len())?;
        let mut found = Mutexes {
            facts: self.facts.clone(),
            words,
            rows,
        };
        for fact in (0..self.facts.len()).filter(|&own| has(first, own)) {
            let row = &mut found.rows[fact * words..][..words];
            row.copy_from_slice(first);
            if self.are_known() {
                intersect(row, self.row(fact));
            }
        }
        let (mut live, mut has_grown) = (found.live(), true);
        let (mut before, mut kept, mut partners) = (vec![0; words], vec![0; words], vec![0; words]);
        while std::mem::take(&mut has_grown) {
            for step in steps {
                meter.spend(self.work_of(&step.condition))?;
                before.copy_from_slice(&live);
                if meter.work > end {
                    return Ok(false);
                } else if !found.narrow(&mut before, &step.condition) {
                    continue;
                }
                kept.copy_from_slice(&before);
                step.changed
                    .iter()
                    .flat_map(|&own| self.facts.of(own))
                    .for_each(|fact| remove(&mut kept, fact));
                let outcomes = || {
                    step.outcomes
                        .iter()
                        .filter(|own| own.2.is_none_or(|source| has(&before, source)))
                };
                for &(fact, variable, source) in outcomes() {
                    meter.spend(10 + 2 * words + 2 * step.outcomes.len())?;
                    partners.copy_from_slice(&kept);
                    if let Some(source) = source {
                        intersect(&mut partners, found.row(source));
                    }
                    let is_partner = |other: &&(usize, u32, Option<usize>)| {
                        other.1 != variable
                            && source.zip(other.2).is_none_or(|(a, b)| found.allow(a, b))
                    };
                    outcomes()
                        .filter(is_partner)
                        .for_each(|other| insert(&mut partners, other.0));
                    insert(&mut partners, fact);
                    if self.are_known() {
                        intersect(&mut partners, self.row(fact));
                    }
                    for (at, &word) in partners.iter().enumerate() {
                        for other in
                            bits(word & !found.rows[fact * words + at]).map(|bit| 64 * at + bit)
                        {
                            insert(&mut found.rows[fact * words..], other);
                            insert(&mut found.rows[other * words..], fact);
                            has_grown = true;
                        }
                    }
                    if has(&partners, fact) {
                        insert(&mut live, fact);
                    }
                }
            }
        }
        *self = found;
        Ok(true)
    }
}

/// What is known of single variables once `operator` has been applied.
pub(super) fn postcondition(operator: &Operator) -> Condition {
    let mut after = Condition::default();
    after.tests.extend(
        operator
            .condition
            .tests
            .iter()
            .filter(|own| operator.effect_on(own.variable).is_none())
            .cloned(),
    );
    for effect in &operator.effects {
        if let Formula::Constant(value) = effect.value {
            after.set_test(effect.variable, Values::One(value));
        }
    }
    after
}
