//! A task as a space of packed states, with no pruning and no heuristic.

use rustc_hash::FxHashMap;

use super::{Layout, Task};
use crate::model::{Objective, Rules, Space};

struct Plain {
    task: Task,
    layout: Layout,
    /// The operators, each under one value that it needs, if it needs any.
    by_fact: FxHashMap<Option<(u32, u32)>, Vec<u32>>,
}

impl Plain {
    fn new(task: &Task) -> Self {
        let mut by_fact = FxHashMap::<_, Vec<u32>>::default();
        for (number, operator) in (0..).zip(task.operators()) {
            let condition = &operator.condition;
            let facts = (condition.tests.iter())
                .filter_map(|test| Some((test.variable, condition.fixed(test.variable)?)));
            let rarest = facts.max_by_key(|fact| task.sizes[fact.0 as usize]);
            by_fact.entry(rarest).or_default().push(number);
        }
        Plain {
            task: task.clone(),
            layout: Layout::new(&task.sizes),
            by_fact,
        }
    }

    /// Some operators, among which are all that apply in `state`.
    fn candidates(&self, state: &[u32]) -> impl Iterator<Item = u32> {
        let facts = (0..)
            .zip(state)
            .map(|(variable, &value)| Some((variable, value)));
        facts
            .chain([None])
            .filter_map(|fact| self.by_fact.get(&fact))
            .flatten()
            .copied()
    }
}

impl Rules for Plain {
    fn is_goal(&self, state: &[u32]) -> bool {
        self.task.goal.holds_in(&self.layout.unpacked(state))
    }

    fn expand(&self, state: &[u32], successors: &mut Vec<u32>) {
        self.expand_with_costs(state, successors, &mut Vec::new());
    }

    fn expand_with_costs(&self, state: &[u32], successors: &mut Vec<u32>, costs: &mut Vec<u32>) {
        let state = self.layout.unpacked(state);
        for operator in self
            .candidates(&state)
            .map(|number| &self.task.operators[number as usize])
        {
            if let Some(next) = operator.successor(&state) {
                self.layout.pack(&next, successors);
                costs.push(operator.cost);
            }
        }
    }
}

impl Task {
    pub(crate) fn as_space(&self) -> Space {
        let rules = Plain::new(self);
        let are_units = self.operators.iter().all(|own| own.cost == 1);
        Space {
            start: rules.layout.packed(&self.start),
            rules: Box::new(rules),
            is_tree: false,
            objective: match self.objective {
                Objective::Cheapest if are_units => Objective::Fewest,
                objective => objective,
            },
            sequels: None,
        }
    }

    /// The plan that an answer to [`Task::as_space`] stands for. It ends at a step that no operator makes.
    pub(crate) fn plan_through(&self, states: &[u32]) -> Vec<u32> {
        let rules = Plain::new(self);
        let states = Vec::from_iter(
            states
                .chunks_exact(rules.layout.words)
                .map(|own| rules.layout.unpacked(own)),
        );
        let step = |pair: &[Vec<u32>]| {
            self.operator_between(&pair[0], &pair[1], rules.candidates(&pair[0]))
        };
        states.windows(2).map_while(step).collect()
    }
}
