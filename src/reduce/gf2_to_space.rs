//! A small linear system modulo 2 as a tree of states: a move sets one more variable to 1.
//!
//! Variables are chosen in ascending order, so there is one way to each set of them. A branch is
//! cut when it has passed the last variable of an equation that is still wrong. The heuristic is
//! the wrong equations over the most that one variable is in, which is admissible.
//!
//! It keeps existence, count and cost.

use itertools::Itertools;

use super::{Preserved, Purpose, Reduced, Reduction, wrong_kind};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Gf2, Kind, Model, Rules, Space};

pub(crate) const GF2_TO_SPACE: Reduction = Reduction {
    from: Kind::Gf2,
    to: Kind::Space,
    preserves: |_| Preserved::COUNT_AND_COST,
    apply,
};

/// A state has a bit for each variable and equation, and a search cannot get far beyond this.
const MOST_BITS: usize = 1024;

/// A state is the lowest variable that may still be chosen, the equations that are wrong, and the
/// variables chosen, which keep states that are reached in different ways apart.
struct Choices {
    /// One past each equation's last variable. Equations are renumbered so that this ascends.
    ends: Vec<u32>,
    /// The bits of a state that each variable flips.
    flips: Vec<Vec<u32>>,
    /// The most equations that one variable is in, and at least 1.
    most_mended: u32,
}

fn apply(model: &Model, _: Purpose, _: &Control) -> Result<Reduced> {
    let Model::Gf2(system) = model else {
        return Err(wrong_kind(model));
    };
    if system.variables + system.equations.len() > MOST_BITS {
        return Err(Error::unsupported(format!(
            "a search of states does not handle a system of over {MOST_BITS} variables and equations"
        )));
    }
    let (choices, start) = Choices::new(system);
    let width = start.len();
    let space = Space {
        start,
        rules: Box::new(choices),
        is_tree: true,
        objective: system.objective,
        sequels: None,
    };
    let last = system.variables as u32;
    let lift = move |states: &[u32]| {
        let nexts = states.iter().step_by(width);
        let after_a_move = nexts.filter(|next| (1..=last).contains(next));
        after_a_move.map(|next| next - 1).collect()
    };
    Ok(Reduced {
        lower: None,
        relabel: Box::new(|_| Vec::new()),
        model: Model::Space(space),
        lift: Box::new(lift),
    })
}

impl Choices {
    /// The rules, and the state in which nothing is chosen.
    fn new(system: &Gf2) -> (Self, Vec<u32>) {
        let end = |terms: &[u32]| terms.iter().max().map_or(0, |last| last + 1);
        let equations = system
            .equations()
            .sorted_by_cached_key(|(terms, _)| end(terms));
        let equations = equations.collect_vec();
        let chosen_from = 32 * (1 + equations.len().div_ceil(32));
        let mut start = vec![0; (chosen_from + system.variables).div_ceil(32)];
        let mut flips = vec![start.clone(); system.variables];
        let set = |words: &mut [u32], bit: usize| words[bit / 32] |= 1 << (bit % 32);
        for (bit, &(terms, odd)) in (32..).zip(&equations) {
            if odd {
                set(&mut start, bit);
            }
            terms.iter().for_each(|&v| set(&mut flips[v as usize], bit));
        }
        let most_mended = flips.iter().map(|flip| ones(flip)).fold(1, u32::max);
        for (bit, flip) in (chosen_from..).zip(&mut flips) {
            set(flip, bit);
        }
        let choices = Choices {
            ends: equations.iter().map(|(terms, _)| end(terms)).collect(),
            flips,
            most_mended,
        };
        (choices, start)
    }

    fn wrong<'s>(&self, state: &'s [u32]) -> &'s [u32] {
        &state[1..=self.ends.len().div_ceil(32)]
    }

    /// A variable below this must still be chosen, if any equation is wrong.
    fn deadline(&self, state: &[u32]) -> Option<u32> {
        let (at, word) = self.wrong(state).iter().find_position(|&&word| word != 0)?;
        Some(self.ends[32 * at + word.trailing_zeros() as usize])
    }
}

fn ones(words: &[u32]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}

impl Rules for Choices {
    fn is_goal(&self, state: &[u32]) -> bool {
        self.deadline(state).is_none()
    }

    fn expand(&self, state: &[u32], successors: &mut Vec<u32>) {
        for variable in state[0]..self.deadline(state).unwrap_or(self.flips.len() as u32) {
            let from = successors.len();
            let flipped = state.iter().zip(&self.flips[variable as usize]);
            successors.extend(flipped.map(|(word, flip)| word ^ flip));
            successors[from] = variable + 1;
            if self.deadline(&successors[from..]) == Some(variable + 1) {
                successors.truncate(from);
            }
        }
    }

    fn lower_bound(&self, state: &[u32]) -> u32 {
        ones(self.wrong(state)).div_ceil(self.most_mended)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::gf2_to_cnf::tests::solved_systems;
    use super::*;

    proptest! {
            #![proptest_config(crate::seeded::cases(300))]

            #[test]
            fn goals_are_the_solutions_and_the_bound_holds((system, wanted) in solved_systems()) {
                let reduced = apply(&Model::Gf2(system), Purpose::Solving, &Control::for_tests())?;
                let Model::Space(space) = &reduced.model else { unreachable!() };
                let width = space.start.len();
                let (mut found, mut open) = (Vec::new(), vec![space.start.clone()]);
                while let Some(path) = open.pop() {
                    let state = &path[path.len() - width..];
                    if space.rules.is_goal(state) {
                        for (moves_left, before) in (0..).zip(path.rchunks(width)) {
                            prop_assert!(space.rules.lower_bound(before) <= moves_left);
                        }
                        let answer = (reduced.lift)(&path);
    let cost = (reduced.model.objective() == crate::model::Objective::Fewest).then_some(answer.len() as i128);
    prop_assert_eq!(reduced.model.cost(&path), cost);
                        found.push(answer);
                    }
                    let mut successors = Vec::new();
                    space.rules.expand(state, &mut successors);
                    open.extend(successors.chunks(width).map(|next| [&path, next].concat()));
                }
                found.sort();
                prop_assert_eq!(found, wanted);
            }
        }
}
