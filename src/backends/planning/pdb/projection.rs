//! A task projected onto a *pattern* of variables, with the distance from each of its states to a goal.
//!
//! A state's number has a digit for each variable. Operators that do the same to the pattern are one
//! *abstract operator*, and the distances are found backwards from the goals, by Dijkstra's method.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::relations::Relations;
use crate::backends::planning::best_first::DEAD_END;
use crate::backends::planning::facts::{bits, insert, remove};
use crate::backends::planning::meter::Meter;
use crate::error::Stop;
use crate::model::Lists;

pub(super) struct Projection {
    pub pattern: Vec<u32>,
    pub strides: Vec<u32>,
    pub sizes: Vec<u32>,
    /// For each abstract operator: those of the task, their least cost, what it adds to the number of a
    /// state on the way back, and the places and relations that add to that by their digit.
    pub members: Vec<Vec<u32>>,
    pub costs: Vec<u32>,
    shifts: Vec<i64>,
    irregular: Lists<(u32, u32)>,
    /// For each place and digit, the abstract operators that can lead to it.
    masks: Vec<Vec<u64>>,
    words: usize,
    pub distances: Vec<u32>,
    /// If they were asked for: the abstract operator and the state that come next on a way to a goal.
    pub nexts: Vec<(u32, u32)>,
}

/// Room to work in.
#[derive(Default)]
struct Scratch {
    digits: Vec<u32>,
    leading: Vec<u64>,
    numbers: Vec<i64>,
}

impl Projection {
    pub fn new(
        pattern: &[u32],
        costs: &[u32],
        wants_ways: bool,
        relations: &mut Relations<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stop> {
        let sizes = Vec::from_iter(
            pattern
                .iter()
                .map(|&own| relations.problem.task.sizes[own as usize]),
        );
        let strides = Vec::from_iter(sizes.iter().scan(1, |stride, &size| {
            Some(std::mem::replace(stride, *stride * size))
        }));
        let states = sizes.iter().product::<u32>() as usize;
        meter.spend(3_000 + states)?;
        let mut own = Projection {
            pattern: pattern.to_vec(),
            strides,
            sizes,
            members: Vec::new(),
            costs: Vec::new(),
            shifts: Vec::new(),
            irregular: Lists::default(),
            masks: Vec::new(),
            words: 0,
            distances: meter.control.filled(DEAD_END, states)?,
            nexts: meter
                .control
                .filled((0, 0), if wants_ways { states } else { 0 })?,
        };
        own.add_operators(costs, relations, meter)?;
        let mut goals = Vec::new();
        own.add_goals(
            &Vec::from_iter(pattern.iter().map(|&own| relations.goal_values(own))),
            &mut Vec::new(),
            relations,
            &mut goals,
        );
        own.find_distances(goals, relations, meter)?;
        Ok(own)
    }

    fn add_operators(
        &mut self,
        costs: &[u32],
        relations: &mut Relations<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let (mut is_changing, mut numbers) = (
            vec![0; costs.len().div_ceil(64)],
            FxHashMap::<Vec<u32>, usize>::default(),
        );
        self.pattern
            .iter()
            .flat_map(|&own| &relations.changers[own as usize])
            .for_each(|&own| insert(&mut is_changing, own as usize));
        let (mut signature, mut signatures) = (Vec::new(), Lists::<u32>::default());
        for operator in is_changing
            .iter()
            .enumerate()
            .flat_map(|(at, &word)| bits(word).map(move |bit| (64 * at + bit) as u32))
        {
            let mut work = 25 + 5 * self.pattern.len();
            signature.clear();
            signature.extend(
                self.pattern
                    .iter()
                    .map(|&own| relations.number(operator, own, &mut work)),
            );
            let number = numbers.get(&signature).copied().unwrap_or_else(|| {
                numbers.insert(signature.clone(), self.costs.len());
                signatures.push(signature.iter().copied());
                self.members.push(Vec::new());
                self.costs.push(u32::MAX);
                work += 120 + 2 * self.sizes.iter().sum::<u32>() as usize;
                self.costs.len() - 1
            });
            self.members[number].push(operator);
            self.costs[number] = self.costs[number].min(costs[operator as usize]);
            meter.spend(work)?;
        }
        self.words = self.costs.len().div_ceil(64);
        self.masks = self
            .sizes
            .iter()
            .map(|&size| vec![0; size as usize * self.words])
            .collect();
        for (number, signature) in signatures.iter().enumerate() {
            let mut shift = 0;
            for (place, &own) in signature.iter().enumerate() {
                let relation = &relations.all[own as usize];
                match relation.shift {
                    Some(own) => shift += own * i64::from(self.strides[place]),
                    None => self.irregular.add((place as u32, own)),
                }
                for (digit, _) in relation
                    .olds
                    .iter()
                    .enumerate()
                    .filter(|own| !own.1.is_empty())
                {
                    insert(&mut self.masks[place][digit * self.words..], number);
                }
            }
            self.shifts.push(shift);
            self.irregular.close();
        }
        Ok(())
    }

    /// Adds the goal states that begin with `digits`, and have no mutex.
    fn add_goals(
        &self,
        values: &[Vec<u32>],
        digits: &mut Vec<u32>,
        relations: &Relations<'_>,
        goals: &mut Vec<u32>,
    ) {
        let Some(choices) = values.get(digits.len()) else {
            return goals.push(
                digits
                    .iter()
                    .zip(&self.strides)
                    .map(|(digit, stride)| digit * stride)
                    .sum(),
            );
        };
        let (mutexes, variable) = (&relations.problem.mutexes, self.pattern[digits.len()]);
        for &value in choices {
            let fact = mutexes.facts.number(variable, value);
            if self
                .pattern
                .iter()
                .zip(digits.iter())
                .all(|(&other, &digit)| mutexes.allow(fact, mutexes.facts.number(other, digit)))
            {
                digits.push(value);
                self.add_goals(values, digits, relations, goals);
                digits.pop();
            }
        }
    }

    #[inline]
    pub fn number_of(&self, state: &[u32]) -> u32 {
        self.pattern
            .iter()
            .zip(&self.strides)
            .map(|(&own, stride)| state[own as usize] * stride)
            .sum()
    }

    /// Visits each of the abstract operators `among` that leads to `state`, with where it leads from.
    /// Returns the work.
    #[inline]
    fn each_predecessor(
        &self,
        state: u32,
        among: &[u64],
        relations: &Relations<'_>,
        scratch: &mut Scratch,
        mut visit: impl FnMut(usize, usize),
    ) -> usize {
        let Scratch {
            digits,
            leading,
            numbers,
        } = scratch;
        digits.clear();
        leading.clear();
        leading.extend_from_slice(among);
        let (mut rest, mut work) = (state, 15 + self.sizes.len() * (5 + self.words / 2));
        for (&size, masks) in self.sizes.iter().zip(&self.masks) {
            let digit = rest % size;
            rest /= size;
            digits.push(digit);
            leading
                .iter_mut()
                .zip(&masks[digit as usize * self.words..])
                .for_each(|(word, mask)| *word &= mask);
        }
        for (at, &word) in leading.iter().enumerate() {
            for operator in bits(word).map(|bit| 64 * at + bit) {
                let (first, irregular) = (
                    i64::from(state) + self.shifts[operator],
                    &self.irregular[operator],
                );
                work += 6;
                if irregular.is_empty() {
                    visit(operator, first as usize);
                    continue;
                }
                numbers.clear();
                numbers.push(first);
                for &(place, relation) in irregular {
                    let (digit, stride, count) = (
                        digits[place as usize],
                        i64::from(self.strides[place as usize]),
                        numbers.len(),
                    );
                    let step = |&old: &u32| (i64::from(old) - i64::from(digit)) * stride;
                    let olds = &relations.all[relation as usize].olds[digit as usize];
                    for old in &olds[1..] {
                        (0..count).for_each(|at| numbers.push(numbers[at] + step(old)));
                    }
                    numbers[..count]
                        .iter_mut()
                        .for_each(|own| *own += step(&olds[0]));
                }
                work += 5 * (numbers.len() + irregular.len());
                numbers
                    .iter()
                    .for_each(|&own| visit(operator, own as usize));
            }
        }
        work
    }

    fn find_distances(
        &mut self,
        goals: Vec<u32>,
        relations: &Relations<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let (mut distances, mut nexts) = (
            std::mem::take(&mut self.distances),
            std::mem::take(&mut self.nexts),
        );
        for &goal in &goals {
            distances[goal as usize] = 0;
            if let Some(next) = nexts.get_mut(goal as usize) {
                next.1 = goal;
            }
        }
        let (mut open, every, mut scratch) = (
            BTreeMap::from([(0, goals)]),
            vec![u64::MAX; self.words],
            Scratch::default(),
        );
        // The states that a layer reaches are gathered by the cost of the step, which spares the map.
        let steps = Vec::from_iter(self.costs.iter().copied().sorted_unstable().dedup());
        let classes = Vec::from_iter(
            self.costs
                .iter()
                .map(|cost| steps.partition_point(|own| own < cost)),
        );
        let (mut reached, mut used) = (vec![Vec::new(); steps.len()], Vec::new());
        let beyond = |distance: u32, cost: u32| distance.saturating_add(cost).min(DEAD_END - 1);
        while let Some((distance, mut layer)) = open.pop_first() {
            // In order, neighbouring states read the same lines of the cache.
            layer.sort_unstable();
            for state in layer {
                if distances[state as usize] < distance {
                    continue;
                }
                let work = self.each_predecessor(
                    state,
                    &every,
                    relations,
                    &mut scratch,
                    |operator, before| {
                        let through = beyond(distance, self.costs[operator]);
                        if through < distances[before] {
                            distances[before] = through;
                            used.extend(
                                reached[classes[operator]]
                                    .is_empty()
                                    .then_some(classes[operator]),
                            );
                            reached[classes[operator]].push(before as u32);
                            if let Some(next) = nexts.get_mut(before) {
                                *next = (operator as u32, state);
                            }
                        }
                    },
                );
                meter.spend(work + 15)?;
            }
            for class in used.drain(..) {
                open.entry(beyond(distance, steps[class]))
                    .or_default()
                    .append(&mut reached[class]);
            }
        }
        (self.distances, self.nexts) = (distances, nexts);
        Ok(())
    }

    /// Takes off `costs` all that it has counted on.
    pub fn take_whole(&self, costs: &mut [u32]) {
        for (members, cost) in self.members.iter().zip(&self.costs) {
            members.iter().for_each(|&own| costs[own as usize] -= cost);
        }
    }

    /// Takes off `costs` the least that each operator must cost for the distances to hold.
    pub fn saturate(
        &self,
        costs: &mut [u32],
        relations: &Relations<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let (mut needed, mut unsaturated) = (vec![0; self.costs.len()], vec![0; self.words]);
        (0..self.costs.len())
            .filter(|&own| self.costs[own] > 0)
            .for_each(|own| insert(&mut unsaturated, own));
        let (mut scratch, mut saturated) = (Scratch::default(), Vec::new());
        for (state, &distance) in (0..).zip(&self.distances).filter(|own| *own.1 != DEAD_END) {
            meter.spend(self.each_predecessor(
                state,
                &unsaturated,
                relations,
                &mut scratch,
                |operator, before| {
                    needed[operator] =
                        needed[operator].max(self.distances[before].saturating_sub(distance));
                    saturated
                        .extend((needed[operator] == self.costs[operator]).then_some(operator));
                },
            ))?;
            saturated
                .drain(..)
                .for_each(|own| remove(&mut unsaturated, own));
            if unsaturated.iter().all(|&word| word == 0) {
                break;
            }
        }
        for (members, needed) in self.members.iter().zip(needed) {
            members
                .iter()
                .for_each(|&own| costs[own as usize] -= needed);
        }
        Ok(())
    }
}
