//! Lists the states that meet a task's goal.

use itertools::Itertools;

use super::Task;

impl Task {
    /// The goal states of which `admits` takes every beginning, or `None` if listing them takes more
    /// than `most_steps`. The variables that are `permuted` have the values of the start between them.
    pub(crate) fn goal_states(
        &self,
        permuted: &[u32],
        admits: &dyn Fn(&[u32]) -> bool,
        most_steps: usize,
    ) -> Option<Vec<Vec<u32>>> {
        let mut readers = vec![Vec::new(); self.sizes.len()];
        for diagram in &self.goal.rest {
            for &variable in diagram.variables.iter().unique() {
                readers[variable as usize].push(diagram);
            }
        }
        let mut is_permuted = vec![false; self.sizes.len()];
        let mut spare = vec![0_u32; self.sizes.iter().max().map_or(0, |&size| size as usize)];
        for &variable in permuted {
            is_permuted[variable as usize] = true;
            spare[self.start[variable as usize] as usize] += 1;
        }
        let (mut states, mut state, mut value, mut steps) = (Vec::new(), Vec::new(), 0, 0);
        while steps < most_steps {
            let variable = state.len();
            steps += 1;
            if self.sizes.get(variable).is_some_and(|&size| value < size) {
                state.push(value);
                let is_possible = self.goal.allows(variable as u32, value)
                    && (!is_permuted[variable] || spare[value as usize] > 0)
                    && readers[variable]
                        .iter()
                        .all(|own| own.value_after(&state) != Some(0))
                    && admits(&state);
                if is_possible {
                    spare[value as usize] -= u32::from(is_permuted[variable]);
                    value = 0;
                } else {
                    state.pop();
                    value += 1;
                }
                continue;
            }
            if variable == self.sizes.len() {
                steps += variable;
                states.push(state.clone());
            }
            let Some(last) = state.pop() else {
                return Some(states);
            };
            spare[last as usize] += u32::from(is_permuted[variable - 1]);
            value = last + 1;
        }
        None
    }
}
