//! The successor generator: a task compiled to masks and tables.
//!
//! Each operator is filed under one fact that it needs. Those under one fact are tested 64 at a time,
//! with a mask for each value of each variable that any of them tests.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::facts::{Facts, bits};
use super::meter::Meter;
use super::tuning::{FEW_OPERATORS, MOST_TABLED_VALUES};
use crate::error::Stop;
use crate::model::Lists;
use crate::model::task::{Effect, Formula, Layout, Operator, Task};

struct Chunk {
    /// Where its operators begin in `filed`.
    first: usize,
    all: u64,
    /// Those whose conditions the masks do not settle.
    unsettled: u64,
    lookups: Range<usize>,
}

pub(super) struct Successors<'t> {
    pub task: &'t Task,
    pub layout: Layout,
    /// Each variable that operators are filed under, with its first list in `chunks`. List 0 has the
    /// operators that are under none.
    keys: Vec<(u32, usize)>,
    chunks: Lists<Chunk>,
    filed: Vec<u32>,
    /// A variable, and where its masks begin.
    lookups: Vec<(u32, u32)>,
    masks: Vec<u64>,
    pub costs: Vec<u32>,
    pub least_cost: u32,
    /// For each operator, the values that it sets, the same as a word with the bits to keep and to set,
    /// and its other effects.
    constants: Lists<(u32, u32)>,
    patches: Lists<(u32, u32, u32)>,
    formulas: Lists<Effect>,
}

/// The fact that each operator is filed under: one of the variable that tells the most operators apart.
fn keys(task: &Task) -> Vec<Option<(u32, u32)>> {
    let facts = Facts::new(&task.sizes);
    let needs = |own: &'_ Operator| {
        Vec::from_iter(
            own.condition
                .tests
                .iter()
                .filter_map(|test| Some((test.variable, own.condition.fixed(test.variable)?))),
        )
    };
    let mut users = vec![0_usize; task.sizes.len()];
    // A fact that is given more often than it is needed is likely to hold in most states.
    let mut givers = rustc_hash::FxHashMap::<usize, usize>::default();
    for operator in task.operators.iter() {
        needs(operator)
            .iter()
            .for_each(|own| users[own.0 as usize] += 1);
        for effect in &operator.effects {
            if let Formula::Constant(value) = effect.value {
                *givers
                    .entry(facts.number(effect.variable, value))
                    .or_default() += 1;
            }
        }
    }
    let merit = |&(variable, value): &(u32, u32)| match task.sizes[variable as usize] {
        size @ 3.. => (users[variable as usize] * size as usize, false, 0),
        _ => (
            0,
            task.start[variable as usize] != value,
            usize::MAX - givers.get(&facts.number(variable, value)).unwrap_or(&0),
        ),
    };
    let key = |own| {
        needs(own)
            .into_iter()
            .filter(|_| task.operators.len() > FEW_OPERATORS)
            .max_by_key(merit)
    };
    task.operators.iter().map(key).collect()
}

impl<'t> Successors<'t> {
    pub fn new(task: &'t Task, meter: &mut Meter<'_>) -> Result<Self, Stop> {
        let costs = Vec::from_iter(task.operators.iter().map(|own| own.cost));
        let mut own = Successors {
            task,
            layout: Layout::new(&task.sizes),
            keys: Vec::new(),
            chunks: Lists::default(),
            filed: Vec::new(),
            lookups: Vec::new(),
            masks: Vec::new(),
            least_cost: costs.iter().copied().min().unwrap_or(0),
            costs,
            constants: Lists::default(),
            patches: Lists::default(),
            formulas: Lists::default(),
        };
        let mut files = BTreeMap::<_, Vec<u32>>::new();
        for ((number, operator), key) in (0..).zip(task.operators.iter()).zip(keys(task)) {
            meter.spend(200 + 30 * operator.effects.len())?;
            files.entry(key).or_default().push(number);
            own.add_effects(operator);
        }
        own.add_file(files.get(&None), None, meter)?;
        for variable in files.keys().flatten().map(|key| key.0).dedup() {
            own.keys.push((variable, own.chunks.len()));
            for value in 0..task.sizes[variable as usize] {
                own.add_file(files.get(&Some((variable, value))), Some(variable), meter)?;
            }
        }
        Ok(own)
    }

    fn add_effects(&mut self, operator: &Operator) {
        let mut patches = BTreeMap::new();
        for effect in &operator.effects {
            let field = self.layout.fields[effect.variable as usize];
            let patch = patches
                .entry(field.word)
                .or_insert((field.word, u32::MAX, 0));
            patch.1 &= !(field.mask << field.shift);
            match effect.value {
                Formula::Constant(value) => {
                    patch.2 |= value << field.shift;
                    self.constants.add((effect.variable, value));
                }
                _ => self.formulas.add(effect.clone()),
            }
        }
        self.patches.push(patches.into_values());
        self.constants.close();
        self.formulas.close();
    }

    fn add_file(
        &mut self,
        numbers: Option<&Vec<u32>>,
        key: Option<u32>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        for numbers in numbers.into_iter().flat_map(|own| own.chunks(64)) {
            let (all, first_lookup) = (u64::MAX >> (64 - numbers.len()), self.lookups.len());
            let (mut unsettled, mut offsets) = (0, BTreeMap::new());
            for (bit, &number) in numbers.iter().enumerate() {
                let condition = &self.task.operators[number as usize].condition;
                unsettled |= u64::from(!condition.rest.is_empty()) << bit;
                for test in condition
                    .tests
                    .iter()
                    .filter(|own| Some(own.variable) != key)
                {
                    let size = self.task.sizes[test.variable as usize];
                    if size > MOST_TABLED_VALUES {
                        unsettled |= 1 << bit;
                        continue;
                    }
                    meter.spend(20 + size as usize)?;
                    let offset = *offsets.entry(test.variable).or_insert_with(|| {
                        self.lookups.push((test.variable, self.masks.len() as u32));
                        self.masks.extend((0..size).map(|_| all));
                        self.masks.len() - size as usize
                    });
                    for (value, mask) in (0..size).zip(&mut self.masks[offset..]) {
                        *mask &= !(u64::from(!test.values.contains(value)) << bit);
                    }
                }
            }
            self.chunks.add(Chunk {
                first: self.filed.len(),
                all,
                unsettled,
                lookups: first_lookup..self.lookups.len(),
            });
            self.filed.extend(numbers);
        }
        self.chunks.close();
        Ok(())
    }

    /// Appends the operators that apply in `state`, and returns the work.
    #[inline]
    pub fn applicable(&self, state: &[u32], numbers: &mut Vec<u32>) -> usize {
        let files = self
            .keys
            .iter()
            .map(|&(variable, first)| first + state[variable as usize] as usize);
        let mut work = 2 * self.keys.len();
        for file in std::iter::once(0).chain(files) {
            for chunk in &self.chunks[file] {
                let lookups = &self.lookups[chunk.lookups.clone()];
                let mask = |&(variable, offset): &(u32, u32)| {
                    self.masks[(offset + state[variable as usize]) as usize]
                };
                let passing = lookups
                    .iter()
                    .fold(chunk.all, |passing, own| passing & mask(own));
                work += 5 + lookups.len();
                for bit in bits(passing) {
                    let number = self.filed[chunk.first + bit];
                    if chunk.unsettled >> bit & 1 == 0
                        || self.task.operators[number as usize]
                            .condition
                            .holds_in(state)
                    {
                        numbers.push(number);
                    }
                }
                work += 30 * (passing & chunk.unsettled).count_ones() as usize;
            }
        }
        work
    }

    /// Makes `next` the successor of `state`, and returns the work.
    #[inline]
    pub fn apply(&self, operator: u32, state: &[u32], next: &mut [u32]) -> usize {
        next.copy_from_slice(state);
        for &(variable, value) in &self.constants[operator as usize] {
            next[variable as usize] = value;
        }
        let formulas = &self.formulas[operator as usize];
        for effect in formulas {
            next[effect.variable as usize] = effect.value.value_in(state);
        }
        10 + state.len() / 8 + 2 * formulas.len()
    }

    /// The same, but appends the successor as words. `words` are those of `state`.
    #[inline]
    pub fn apply_packed(
        &self,
        operator: u32,
        state: &[u32],
        words: &[u32],
        successors: &mut Vec<u32>,
    ) -> usize {
        let from = successors.len();
        successors.extend_from_slice(words);
        let next = &mut successors[from..];
        for &(word, kept, set) in &self.patches[operator as usize] {
            next[word as usize] = next[word as usize] & kept | set;
        }
        let formulas = &self.formulas[operator as usize];
        for effect in formulas {
            let field = self.layout.fields[effect.variable as usize];
            next[field.word as usize] |= effect.value.value_in(state) << field.shift;
        }
        10 + words.len() + 3 * formulas.len()
    }

    /// The cheapest operators that lead from each of `states` to the next.
    pub fn plan_through(&self, states: &[Vec<u32>]) -> Vec<u32> {
        let step = |pair: &[Vec<u32>]| {
            let mut numbers = Vec::new();
            self.applicable(&pair[0], &mut numbers);
            self.task
                .operator_between(&pair[0], &pair[1], numbers.into_iter())
        };
        // Ending at a step that no operator makes leaves it to the check to reject the plan.
        states.windows(2).map_while(step).collect()
    }
}
