//! Random tasks for tests, and the truth about them by brute force.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use proptest::prelude::*;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{Branch, Condition, Diagram, Effect, Formula, Operator, Task, Values};
use crate::control::Random;
use crate::model::Objective;

struct Maker {
    random: Random,
    sizes: Vec<u32>,
    least_cost: u32,
}

impl Maker {
    fn below(&mut self, bound: u32) -> u32 {
        self.random.random_range(0..bound)
    }

    fn value(&mut self, variable: u32) -> u32 {
        self.below(self.sizes[variable as usize])
    }

    fn variables(&mut self, most: usize) -> Vec<u32> {
        let (all, count) = (
            Vec::from_iter(0..self.sizes.len() as u32),
            self.random.random_range(1..=most),
        );
        all.sample(&mut self.random, count)
            .copied()
            .sorted()
            .collect()
    }

    /// Of the first two variables.
    fn diagram(&mut self, values: u32) -> Arc<Diagram> {
        let root = Vec::from_iter((1..=self.sizes[0]).map(|own| (own, Branch::Node(own))));
        let leaves = Vec::from_iter((0..self.sizes[0]).map(|_| {
            Vec::from_iter((1..=self.sizes[1]).map(|end| (end, Branch::Value(self.below(values)))))
        }));
        Arc::new(Diagram {
            variables: [0].into_iter().chain(leaves.iter().map(|_| 1)).collect(),
            edges: [root].into_iter().chain(leaves).collect(),
        })
    }

    fn condition(&mut self) -> Condition {
        let mut condition = Condition::default();
        for variable in self.variables(2) {
            let (only, is_spread) = (self.value(variable), self.below(3) == 0);
            let is_allowed = (0..self.sizes[variable as usize])
                .map(|own| own == only || is_spread && self.below(2) == 0);
            condition.set_test(variable, Values::of(is_allowed.collect()));
        }
        condition
            .rest
            .extend((self.below(10) == 0).then(|| self.diagram(2)));
        condition
    }

    fn cost(&mut self) -> u32 {
        self.least_cost + [0, 0, 1, 2, 700][self.below(5) as usize]
    }

    fn operator(&mut self) -> Operator {
        let (variables, condition, cost) = (self.variables(2), self.condition(), self.cost());
        let effect = |variable: u32| {
            let source = self.below(self.sizes.len() as u32);
            let value = match self.below(10) {
                0 => Formula::Diagram(self.diagram(self.sizes[variable as usize])),
                1..=3 => Formula::Lookup(
                    source,
                    (0..self.sizes[source as usize])
                        .map(|_| self.value(variable))
                        .collect(),
                ),
                _ => Formula::Constant(self.value(variable)),
            };
            Effect { variable, value }
        };
        Operator {
            condition,
            effects: variables.into_iter().map(effect).collect(),
            cost,
        }
    }

    /// Permutes some cells, or slides one into a gap.
    fn permutation(&mut self) -> Operator {
        let (mut cells, mut condition) = (
            Vec::from_iter(0..self.sizes.len() as u32),
            Condition::default(),
        );
        cells.shuffle(&mut self.random);
        cells.truncate(2 + self.below(2) as usize);
        let copy = |source| Formula::Lookup(source, (0..self.sizes[0]).collect());
        let mut effects = Vec::from_iter(cells.iter().circular_tuple_windows().map(
            |(&variable, &source)| Effect {
                variable,
                value: copy(source),
            },
        ));
        if self.below(3) > 0 {
            condition.set_test(cells[1], Values::One(0));
            effects[0].value = Formula::Constant(u32::from(self.below(12) == 0));
        }
        effects.sort_by_key(|own| own.variable);
        Operator {
            condition,
            effects,
            cost: self.cost(),
        }
    }
}

/// The same with the last two variables in each other's places.
fn mirrored(operator: &Operator, count: u32) -> Operator {
    let (mut image, other) = (operator.clone(), |own: u32| {
        if own + 2 < count {
            own
        } else {
            2 * count - 3 - own
        }
    });
    image
        .condition
        .tests
        .iter_mut()
        .for_each(|own| own.variable = other(own.variable));
    for effect in &mut image.effects {
        effect.variable = other(effect.variable);
        if let Formula::Lookup(source, _) = &mut effect.value {
            *source = other(*source);
        }
    }
    image.condition.tests.sort_by_key(|own| own.variable);
    image.effects.sort_by_key(|own| own.variable);
    image
}

/// A third of them move pieces between cells, and a third have two variables that are alike.
pub(crate) fn small_tasks() -> impl Strategy<Value = Task> {
    (any::<u64>(), 0..3, 4..=5_u32, 0..=1_u32).prop_map(|(seed, kind, count, least_cost)| {
        let mut maker = Maker {
            random: Random::seed_from_u64(seed),
            sizes: Vec::new(),
            least_cost,
        };
        maker.sizes = (0..count)
            .map(|own| {
                if kind == 0 {
                    count
                } else if own + 2 < count {
                    2 + maker.below(5)
                } else {
                    3
                }
            })
            .collect();
        let wanted = 4 + maker.below(12);
        let mut operators = Vec::from_iter((0..wanted).map(|_| {
            if kind == 0 {
                maker.permutation()
            } else {
                maker.operator()
            }
        }));
        let (mut start, mut goal) = (
            Vec::from_iter((0..count).map(|own| maker.value(own))),
            maker.condition(),
        );
        if kind == 0 {
            let most = count - 1 - maker.below(3) / 2;
            start = (0..count).map(|own| own.min(most)).collect();
            (0..count - maker.below(3))
                .for_each(|own| goal.set_test(own, Values::One(own.min(most))));
            start.shuffle(&mut maker.random);
        } else if kind == 1 {
            operators.extend(Vec::from_iter(
                operators.iter().map(|own| mirrored(own, count)),
            ));
            (count - 2..count).for_each(|own| goal.set_test(own, Values::One(2)));
        }
        Task {
            sizes: maker.sizes,
            start,
            operators: operators.into(),
            goal,
            objective: Objective::Cheapest,
        }
    })
}

impl Task {
    /// For each state that can be reached, the cost from it to a goal, if there is a way.
    pub(crate) fn true_distances(&self) -> BTreeMap<Vec<u32>, Option<u64>> {
        let (mut distances, mut open, mut moves) =
            (BTreeMap::new(), vec![self.start.clone()], Vec::new());
        while let Some(state) = open.pop() {
            if distances
                .insert(state.clone(), self.goal.holds_in(&state).then_some(0))
                .is_none()
            {
                for (next, cost) in self
                    .operators
                    .iter()
                    .filter_map(|own| Some((own.successor(&state)?, own.cost)))
                {
                    open.push(next.clone());
                    moves.push((state.clone(), next, u64::from(cost)));
                }
            }
        }
        let mut has_fallen = true;
        while std::mem::take(&mut has_fallen) {
            for (state, next, cost) in moves.iter().rev() {
                if let Some(through) = distances[next]
                    .map(|own| own + cost)
                    .filter(|&own| distances[state].is_none_or(|old| own < old))
                {
                    distances.insert(state.clone(), Some(through));
                    has_fallen = true;
                }
            }
        }
        distances
    }
}
