//! The successor generator, with symmetry reduction by a canonical form.
//!
//! A state is its tubes' numbers in the [table](super::tube_table), in ascending order, so
//! positions that differ only in the order of the tubes are one state. A move is left out only if
//! it changes nothing but that order, or repeats another between equal tubes. The tempting pruning
//! rules, such as forcing a pour onto a pure tube or skipping partial pours, lose the optimum.

use std::hint::select_unpredictable;

use super::heuristic::{bound_after, to_uncover, with_bound};
use super::tube_table::{Number, Step, Tube, TubeTable};
use super::{Goal, Rule};
use crate::encode::{Moves, State};

pub(super) struct SuccessorGenerator {
    pub table: TubeTable,
    pub rule: Rule,
    pub goal: Goal,
}

impl SuccessorGenerator {
    #[inline]
    pub fn tube(&self, number: impl Into<u32>) -> &Tube {
        &self.table.all[number.into() as usize]
    }

    pub fn is_goal<N: Number>(&self, tubes: &[N]) -> bool {
        let filled = tubes
            .iter()
            .filter(|&&tube| tube.into() >= self.table.empties);
        let mut filled = filled.map(|&tube| self.tube(tube));
        let is_pure = |tube: &Tube| tube.below == tube.empty;
        match self.goal {
            Goal::OneTube => {
                filled.clone().all(is_pure) && filled.is_sorted_by(|a, b| a.top < b.top)
            }
            Goal::FullTubes => filled.all(|tube| is_pure(tube) && tube.room == 0),
            Goal::Reveal | Goal::Explore => to_uncover(&self.table, tubes) == 0,
        }
    }

    pub fn lower_bound<N: Number>(&self, tubes: &[N]) -> u32 {
        match self.goal {
            Goal::Reveal | Goal::Explore => to_uncover(&self.table, tubes),
            _ => with_bound(&self.table, tubes, |bound, _| bound),
        }
    }

    pub fn expand<N: Number>(&self, tubes: &[N], moves: &mut Moves<'_, [N], Step>)
    where
        [N]: State,
    {
        // Play ends with a hidden item on top, which is why none is ever moved.
        if self.goal.uncovers() && self.is_goal(tubes) {
            return;
        }
        if self.goal.uncovers() || !moves.wants_bounds() {
            return self.each_step(tubes, |step| moves.add_with(step, |next| make(step, next)));
        }
        with_bound(&self.table, tubes, |bound, savings| {
            self.each_step(tubes, |step| {
                let after = bound_after(&self.table, tubes, step, bound, savings);
                moves.add_bounded(step, after, |next| make(step, next));
            });
        });
    }

    /// The move between two places, unless the rule forbids it or the tubes only trade places.
    /// The target must have room, and be empty or have the source's top colour.
    #[inline(always)]
    fn step<N: Number>(&self, tubes: &[N], from: usize, to: usize) -> Option<Step> {
        let before = [tubes[from].into(), tubes[to].into()];
        let (source, target) = (self.tube(before[0]), self.tube(before[1]));
        let count = match self.rule {
            Rule::Pour => source.run.min(target.room),
            Rule::WholeRun if source.run > target.room => return None,
            Rule::WholeRun => source.run,
            Rule::Ball => 1,
        };
        let left = select_unpredictable(count == source.run, source.below, before[0] - count);
        let TubeTable {
            empties, singles, ..
        } = &self.table;
        let filled = match before[1] {
            empty if empty < *empties => {
                singles[(source.top * empties + empty) as usize] + count - 1
            }
            number => number + count,
        };
        (filled != before[0]).then_some(Step {
            places: [from, to],
            before,
            after: [left, filled],
            count,
        })
    }

    /// Visits the moves that change the state, leaving out those that repeat another.
    #[inline(always)]
    fn each_step<N: Number>(&self, tubes: &[N], mut visit: impl FnMut(Step)) {
        let empty = tubes
            .iter()
            .take_while(|&&t| t.into() < self.table.empties)
            .count();
        let is_first_alike = |at: usize| at == 0 || tubes[at - 1] != tubes[at];
        for (first, some) in (0..).step_by(64).zip(tubes.chunks(64)) {
            // Which tubes have room is too erratic to branch on.
            let has_room = |&tube: &N| u64::from(self.tube(tube).room > 0);
            let mut targets = some.iter().rfold(0, |all, tube| all << 1 | has_room(tube));
            while targets != 0 {
                let to = first + targets.trailing_zeros() as usize;
                targets &= targets - 1;
                if !is_first_alike(to) {
                    continue;
                }
                // The tubes with the same top colour are its neighbours.
                let top = self.tube(tubes[to]).top;
                let matches = |&from: &usize| self.tube(tubes[from]).top == top;
                let sources = if to < empty {
                    empty..tubes.len()
                } else {
                    let lower = (empty..to).rev().take_while(matches).count();
                    to - lower..to + 1 + (to + 1..tubes.len()).take_while(matches).count()
                };
                for from in sources {
                    if from != to
                        && (from == to + 1 || is_first_alike(from))
                        && let Some(step) = self.step(tubes, from, to)
                    {
                        visit(step);
                    }
                }
            }
        }
    }
}

/// Makes `step` in `tubes`, and keeps their order.
#[inline]
fn make<N: Number>(step: Step, tubes: &mut [N]) {
    let [from, to] = step.places;
    let landed = replace(tubes, to, N::narrow(step.after[1]));
    let from =
        from - usize::from(to < from && from <= landed) + usize::from(landed <= from && from < to);
    replace(tubes, from, N::narrow(step.after[0]));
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
