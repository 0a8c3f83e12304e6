//! The encoder. A state is the numbers of its tubes' [fillings](super::fillings) in ascending
//! order, so positions that differ only in the order of the tubes are one state.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use bytemuck::Pod;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::fillings::{EMPTY, Filling, Fillings};
use super::{ColourSort, Move, Order, Rule, Solution};
use crate::control::Control;
use crate::encode::{Encoding, States};
use crate::error::Result;
use crate::model::{Model, Objective, Rules, Space, Successors, Witness, limit_entries};
use crate::show::words::{counted, escaped, grouped};

type Names<'a> = IndexSet<&'a str, FxBuildHasher>;

pub(super) fn encode<'a>(
    puzzle: &'a ColourSort,
    control: &Control,
) -> Result<Encoding<'a, Solution>> {
    let items: usize = puzzle.tubes.iter().map(Vec::len).sum();
    limit_entries((items + puzzle.tubes.len()) as u64)?;
    let (mut ticker, mut names, mut tubes) = (control.ticker(), Names::default(), Vec::new());
    for listed in &puzzle.tubes {
        ticker.tick_by(listed.len() as u64)?;
        let mut tube = Vec::from_iter(listed.iter().map(|name| names.insert_full(name).0 as u32));
        if puzzle.order == Order::TopFirst {
            tube.reverse();
        }
        tubes.push(tube);
    }
    let mut totals = vec![0; names.len()];
    for &colour in tubes.iter().flatten() {
        totals[colour as usize] += 1;
    }
    if let Some(reason) = lack_of_a_goal(puzzle, &names, &totals) {
        let mut stuck = States::new(false, |_| false, |_, _| {});
        stuck.explain(move |_| Some(reason.clone()));
        return stuck.decode(|moves| Solution { moves });
    }
    // Room for more items than there are makes no difference.
    let capacity = puzzle.capacity().min(items) as u32;
    let fillings = Fillings::new(&tubes, &totals, (capacity, puzzle.rule), control)?;
    // One expansion cannot be interrupted, so the largest must fit.
    let holders = totals.iter().map(|&n| u64::from(n).min(tubes.len() as u64));
    let most_moves: u64 = holders.map(|tubes| tubes * tubes).sum();
    let most_words = most_moves.saturating_mul(tubes.len() as u64) / 2;
    limit_entries(most_words)?;
    control.reserve(4 * most_words as usize)?;
    let encoding = match fillings.all.len() {
        ..=0x100 => encoding::<u8>(fillings, puzzle.rule, names),
        0x101..=0x1_0000 => encoding::<u16>(fillings, puzzle.rule, names),
        _ => encoding::<u32>(fillings, puzzle.rule, names),
    };
    Ok(encoding.explained(|witness| match witness {
        Witness::Reachable(1) => Some("no move does more than swap two tubes, if any".into()),
        Witness::Reachable(positions) => Some(format!(
            "all {} reachable positions were tried, counting as one those that differ only in \
             the order of the tubes",
            grouped(positions)
        )),
        _ => None,
    }))
}

/// Why no position at all is sorted, if so.
fn lack_of_a_goal(puzzle: &ColourSort, names: &Names<'_>, totals: &[u32]) -> Option<String> {
    let (capacity, tubes) = (puzzle.capacity(), puzzle.tubes.len());
    if let Some(colour) = totals.iter().position(|&total| total as usize > capacity) {
        let (name, items) = (escaped(names[colour]), counted(totals[colour], "item"));
        return Some(format!(
            "the {items} of {name} do not fit into one tube, which holds {capacity}"
        ));
    }
    (names.len() > tubes).then(|| {
        let (colours, tubes) = (counted(names.len(), "colour"), counted(tubes, "tube"));
        format!("each of the {colours} needs a tube of its own, but the puzzle has {tubes}")
    })
}

fn encoding<N: Number>(fillings: Fillings, rule: Rule, names: Names<'_>) -> Encoding<'_, Solution> {
    let mut sorted = Vec::from_iter(fillings.start.iter().map(|&tube| N::narrow(tube)));
    sorted.sort_unstable();
    let mut start = vec![0; size_of_val(&sorted[..]).div_ceil(4)];
    bytemuck::cast_slice_mut(&mut start)[..sorted.len()].copy_from_slice(&sorted);
    let sorter = Sorter::<N> {
        fillings: fillings.all.into(),
        singles: fillings.singles,
        tubes: sorted.len(),
        rule,
        number: PhantomData,
    };
    let (decoder, width) = (sorter.clone(), start.len());
    let space = Space {
        start,
        rules: Box::new(sorter),
        is_tree: false,
        objective: Objective::Fewest,
    };
    Encoding::new(Model::Space(space), move |answer| {
        let (states, mut tubes) = (answer.chunks_exact(width), fillings.start.clone());
        let moves = states.clone().zip(states.skip(1)).map_while(|(now, next)| {
            let step = decoder.step_between(now, next)?;
            let from = tubes.iter().position(|&tube| tube == step.before[0])?;
            let to = (0..tubes.len()).find(|&to| to != from && tubes[to] == step.before[1])?;
            [tubes[from], tubes[to]] = step.after;
            Some(Move {
                from,
                to,
                colour: names[decoder.filling(step.before[0]).top as usize].into(),
                count: step.count as usize,
            })
        });
        Solution {
            moves: moves.collect(),
        }
    })
}

/// The narrowest integer that can number the fillings.
trait Number: Pod + Ord + Into<u32> + Send + Sync {
    fn narrow(number: u32) -> Self;
}

macro_rules! numbers {
    ($($integer:ty)*) => {$(
        impl Number for $integer {
            #[inline]
            fn narrow(number: u32) -> Self {
                number as Self
            }
        }
    )*};
}

numbers!(u8 u16 u32);

/// A move, with the places and the fillings of its source and its target.
#[derive(Clone, Copy)]
struct Step {
    places: [usize; 2],
    before: [u32; 2],
    after: [u32; 2],
    count: u32,
}

#[derive(Clone)]
struct Sorter<N> {
    fillings: std::sync::Arc<[Filling]>,
    singles: Vec<u32>,
    tubes: usize,
    rule: Rule,
    number: PhantomData<N>,
}

impl<N: Number> Sorter<N> {
    #[inline]
    fn tubes<'s>(&self, state: &'s [u32]) -> &'s [N] {
        &bytemuck::cast_slice(state)[..self.tubes]
    }

    #[inline]
    fn filling(&self, number: impl Into<u32>) -> &Filling {
        &self.fillings[number.into() as usize]
    }

    /// Visits the moves that change the state, leaving out those that repeat another.
    #[inline]
    fn each_step(&self, tubes: &[N], mut visit: impl FnMut(Step)) {
        let empty = tubes.iter().take_while(|&&t| t.into() == EMPTY).count();
        let mut pour = |from: usize, to: usize| {
            let before = [tubes[from].into(), tubes[to].into()];
            let (source, target) = (self.filling(before[0]), self.filling(before[1]));
            let count = match self.rule {
                Rule::Pour => source.run.min(target.room),
                Rule::WholeRun if source.run > target.room => return,
                Rule::WholeRun => source.run,
                Rule::Ball => 1,
            };
            let left = match count == source.run {
                true => source.below,
                false => before[0] - count,
            };
            let filled = match before[1] {
                EMPTY => self.singles[source.top as usize] + count - 1,
                number => number + count,
            };
            // Otherwise the two tubes only trade places.
            if filled != before[0] {
                visit(Step {
                    places: [from, to],
                    before,
                    after: [left, filled],
                    count,
                });
            }
        };
        let is_first_alike = |at: usize| at == 0 || tubes[at - 1] != tubes[at];
        if empty > 0 {
            for from in (empty..tubes.len()).filter(|&from| is_first_alike(from)) {
                pour(from, empty - 1);
            }
        }
        for to in empty..tubes.len() {
            let target = self.filling(tubes[to]);
            if target.room == 0 || !is_first_alike(to) {
                continue;
            }
            // The tubes with the same top colour are its neighbours.
            let matches = |&from: &usize| self.filling(tubes[from]).top == target.top;
            let lower = (empty..to).rev().take_while(matches).last().unwrap_or(to);
            for from in (lower..tubes.len()).take_while(matches) {
                if from != to && (from == to + 1 || is_first_alike(from)) {
                    pour(from, to);
                }
            }
        }
    }

    /// Appends the state after `step`.
    #[inline]
    fn append(&self, state: &[u32], step: Step, states: &mut Vec<u32>) {
        let first = states.len();
        states.extend_from_slice(state);
        let tubes = &mut bytemuck::cast_slice_mut(&mut states[first..])[..self.tubes];
        let [from, to] = step.places;
        let landed = replace(tubes, to, N::narrow(step.after[1]));
        let from = from - usize::from(to < from && from <= landed)
            + usize::from(landed <= from && from < to);
        replace(tubes, from, N::narrow(step.after[0]));
    }

    fn step_between(&self, state: &[u32], next: &[u32]) -> Option<Step> {
        let (mut found, mut after) = (None, Vec::new());
        self.each_step(self.tubes(state), |step| {
            after.clear();
            self.append(state, step, &mut after);
            found = found.or((after == next).then_some(step));
        });
        found
    }

    /// Hands `receive` the lower bound, and the best saving of each colour.
    #[inline]
    fn survey<T>(&self, tubes: &[N], receive: impl FnOnce(u32, &[u32]) -> T) -> T {
        let (mut few, mut many) = ([0; 64], Vec::new());
        let savings = few.get_mut(..self.singles.len().max(1)).unwrap_or_else(|| {
            many.resize(self.singles.len(), 0);
            &mut many
        });
        let mut cost = 0;
        for &tube in tubes {
            let filling = self.filling(tube);
            cost += filling.cost;
            let best = &mut savings[filling.bottom as usize];
            *best = filling.saving.max(*best);
        }
        receive(cost - savings.iter().sum::<u32>(), savings)
    }

    /// The lower bound after `step`. Only the saving of the colour that moves can change.
    #[inline]
    fn bound_after(&self, tubes: &[N], step: Step, bound: u32, savings: &[u32]) -> u32 {
        let [source, target] = step.before.map(|number| self.filling(number));
        let [left, filled] = step.after.map(|number| self.filling(number));
        let saving = |tube: &Filling| u32::from(tube.bottom == source.top) * tube.saving;
        let best = savings[source.top as usize];
        let changed = saving(left).max(saving(filled));
        let best_after = if changed >= best || saving(source).max(saving(target)) < best {
            changed.max(best)
        } else {
            let others = (0..tubes.len()).filter(|place| !step.places.contains(place));
            let savings = others.map(|place| saving(self.filling(tubes[place])));
            savings.fold(changed, u32::max)
        };
        bound + best + left.cost + filled.cost - source.cost - target.cost - best_after
    }
}

/// Puts `new` in place of the tube at `at`, keeps the order, and returns where it lands.
#[inline]
fn replace<N: Number>(tubes: &mut [N], mut at: usize, new: N) -> usize {
    while at + 1 < tubes.len() && tubes[at + 1] < new {
        tubes[at] = tubes[at + 1];
        at += 1;
    }
    while at > 0 && tubes[at - 1] > new {
        tubes[at] = tubes[at - 1];
        at -= 1;
    }
    tubes[at] = new;
    at
}

impl<N: Number> Rules for Sorter<N> {
    fn is_goal(&self, state: &[u32]) -> bool {
        let filled = self.tubes(state).iter().filter(|&&t| t.into() != EMPTY);
        let mut fillings = filled.map(|&tube| self.filling(tube));
        fillings.clone().all(|tube| tube.below == EMPTY)
            && fillings.by_ref().is_sorted_by(|a, b| a.top < b.top)
    }

    fn expand(&self, state: &[u32], successors: &mut Vec<u32>) {
        self.each_step(self.tubes(state), |step| {
            self.append(state, step, successors);
        });
    }

    fn lower_bound(&self, state: &[u32]) -> u32 {
        self.survey(self.tubes(state), |bound, _| bound)
    }

    fn expand_partly(
        &self,
        state: &[u32],
        wanted: RangeInclusive<u32>,
        successors: &mut Successors,
    ) -> Option<u32> {
        let (tubes, (least, most)) = (self.tubes(state), wanted.into_inner());
        let mut later = u32::MAX;
        self.survey(tubes, |bound, savings| {
            self.each_step(tubes, |step| {
                let bound = self.bound_after(tubes, step, bound, savings);
                if bound > most {
                    later = later.min(bound);
                } else if bound >= least {
                    self.append(state, step, &mut successors.states);
                    successors.bounds.push(bound);
                }
            });
        });
        (later != u32::MAX).then_some(later)
    }

    fn guess(&self, state: &[u32], bound: u32) -> u32 {
        static W: std::sync::OnceLock<Vec<u32>> = std::sync::OnceLock::new();
        let w = W.get_or_init(|| {
            std::env::var("W")
                .unwrap_or("1,0,0,0".into())
                .split(',')
                .map(|x| x.parse().unwrap())
                .collect()
        });
        let tubes = self.tubes(state).iter();
        bound * w[0]
            + tubes
                .map(|&t| {
                    let f = self.filling(t);
                    w[1] * u32::from(t.into() != EMPTY)
                        + w[2] * u32::from(f.below != EMPTY)
                        + w[3] * u32::from(f.below != EMPTY && f.room == 0)
                })
                .sum::<u32>()
    }
}

#[cfg(test)]
mod tests;
