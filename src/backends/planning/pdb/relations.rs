//! What each operator does to one variable, whatever the others are.

use rustc_hash::FxHashMap;

use crate::backends::planning::facts::has;
use crate::backends::planning::meter::Meter;
use crate::backends::planning::simplify::Simplified;
use crate::error::Stop;
use crate::model::Lists;
use crate::model::task::{Condition, Formula};

/// Pairs of an old value and a new one.
pub(super) struct Relation {
    /// For each new value, the old ones.
    pub olds: Lists,
    /// The old value less the new one, if that is always the same.
    pub shift: Option<i64>,
}

pub(super) struct Relations<'a> {
    pub problem: &'a Simplified,
    /// For each variable, the operators that change it.
    pub changers: Lists,
    /// For each operator and then the goal, the facts that may hold with its condition, if they are known.
    companions: Vec<Option<Vec<u64>>>,
    /// For each variable and operator, the number of their relation, once that has been asked for.
    numbers: Vec<Vec<u32>>,
    known: FxHashMap<(u32, Vec<(u32, u32)>), u32>,
    pub all: Vec<Relation>,
}

const UNKNOWN: u32 = u32::MAX;

impl<'a> Relations<'a> {
    pub fn new(problem: &'a Simplified, meter: &mut Meter<'_>) -> Result<Self, Stop> {
        let Simplified { task, mutexes, .. } = problem;
        let (find, mut companions) = (
            mutexes.are_known().then(|| mutexes.companions()),
            Vec::new(),
        );
        for condition in task
            .operators
            .iter()
            .map(|own| &own.condition)
            .chain([&task.goal])
        {
            meter.spend(
                find.as_ref()
                    .map_or(20, |_| 50 + mutexes.work_of(condition)),
            )?;
            companions.push(find.as_ref().and_then(|find| find(condition)));
        }
        let changed = Lists::from_iter(
            task.operators
                .iter()
                .map(|own| own.effects.iter().map(|effect| effect.variable)),
        );
        Ok(Relations {
            problem,
            changers: changed.transposed(task.sizes.len(), |&own| own as usize),
            companions,
            numbers: vec![Vec::new(); task.sizes.len()],
            known: FxHashMap::default(),
            all: Vec::new(),
        })
    }

    fn values(&self, (number, condition): (usize, &Condition), variable: u32) -> Vec<u32> {
        let is_companion = |value| {
            self.companions[number]
                .as_ref()
                .is_none_or(|own| has(own, self.problem.mutexes.facts.number(variable, value)))
        };
        (0..self.problem.task.sizes[variable as usize])
            .filter(|&own| condition.allows(variable, own) && is_companion(own))
            .collect()
    }

    pub fn goal_values(&self, variable: u32) -> Vec<u32> {
        self.values(
            (self.companions.len() - 1, &self.problem.task.goal),
            variable,
        )
    }

    /// The number in `all` of the relation of an operator and a variable. It adds its work to `work`.
    #[inline]
    pub fn number(&mut self, operator: u32, variable: u32, work: &mut usize) -> u32 {
        match self.numbers[variable as usize].get(operator as usize) {
            Some(&number) if number != UNKNOWN => number,
            _ => self.work_out(operator as usize, variable, work),
        }
    }

    fn work_out(&mut self, number: usize, variable: u32, work: &mut usize) -> u32 {
        let task = &self.problem.task;
        let (operator, size) = (&task.operators[number], task.sizes[variable as usize]);
        let values = |variable| self.values((number, &operator.condition), variable);
        let olds = values(variable);
        let from_any = |mut news: Vec<u32>| {
            news.sort_unstable();
            news.dedup();
            itertools::iproduct!(news, olds.iter().copied()).collect()
        };
        let mut pairs: Vec<(u32, u32)> = match operator.effect_on(variable) {
            None => olds.iter().map(|&old| (old, old)).collect(),
            Some(Formula::Constant(new)) => from_any(vec![*new]),
            Some(Formula::Lookup(source, table)) if *source == variable => {
                olds.iter().map(|&old| (table[old as usize], old)).collect()
            }
            Some(Formula::Lookup(source, table)) => from_any(
                values(*source)
                    .into_iter()
                    .map(|own| table[own as usize])
                    .collect(),
            ),
            Some(Formula::Diagram(diagram)) => from_any(diagram.values().collect()),
        };
        pairs.sort_unstable();
        *work += 150 + 5 * size as usize + 10 * pairs.len();
        let relation = *self
            .known
            .entry((size, pairs))
            .or_insert_with_key(|(_, pairs)| {
                let (mut shifts, mut rest) = (
                    pairs
                        .iter()
                        .map(|&(new, old)| i64::from(old) - i64::from(new)),
                    &pairs[..],
                );
                let mut olds_of = |new: u32| {
                    rest.split_off(..rest.partition_point(|own| own.0 == new))
                        .unwrap_or_default()
                        .iter()
                        .map(|own| own.1)
                };
                let shift = shifts
                    .next()
                    .filter(|&first| shifts.all(|own| own == first));
                self.all.push(Relation {
                    olds: (0..size).map(&mut olds_of).collect(),
                    shift,
                });
                self.all.len() as u32 - 1
            });
        let numbers = &mut self.numbers[variable as usize];
        numbers.resize(task.operators.len(), UNKNOWN);
        numbers[number] = relation;
        relation
    }
}
