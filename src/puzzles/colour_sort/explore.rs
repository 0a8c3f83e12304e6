//! What the goal `explore` knows of the hidden items: random ways in which they could be coloured.

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::position::Position;
use super::tube_table::{Number, TubeTable};
use super::{ColourSort, Goal, HIDDEN, Move};

pub(super) const STUCK: &str = "no moves uncover another item, so the level is stuck. Start it again, \
    with every colour that you have seen in its place, and `?` only for the rest";

pub(super) struct Unknown {
    position: Position,
    /// The colours that the hidden items are taken to have between them.
    missing: Vec<usize>,
}

impl Unknown {
    /// Each colour is taken to fill whole tubes of the usual size, and what is then left to be new colours.
    pub fn of(puzzle: &ColourSort) -> Self {
        let mut position = Position::of(puzzle);
        let size = position
            .sizes
            .iter()
            .copied()
            .sorted_unstable()
            .nth(position.sizes.len() / 2)
            .unwrap_or(1)
            .max(1);
        let mut totals = vec![0_usize; position.names.len()];
        position
            .tubes
            .iter()
            .flatten()
            .for_each(|&own| totals[own] += 1);
        let hidden = position
            .names
            .get_index_of(HIDDEN)
            .map_or(0, |own| std::mem::take(&mut totals[own]));
        let lacking = totals.iter().enumerate().flat_map(|(colour, &total)| {
            std::iter::repeat_n(colour, total.next_multiple_of(size) - total)
        });
        let missing = Vec::from_iter(
            lacking
                .chain((totals.len()..).flat_map(|own| std::iter::repeat_n(own, size)))
                .take(hidden),
        );
        position.names = (0..=totals.len() + hidden / size)
            .map(|own| {
                if position
                    .names
                    .get_index(own)
                    .is_some_and(|name| name == HIDDEN)
                {
                    HIDDEN.into()
                } else {
                    own.to_string()
                }
            })
            .collect();
        position.goal = if totals.iter().any(|&own| own > size) {
            Goal::FullTubes
        } else {
            Goal::OneTube
        };
        Unknown { position, missing }
    }

    /// The level that is left after `moves`, if the hidden items are as in this random case.
    pub fn after(&self, moves: &[Move], case: u64) -> ColourSort {
        let (mut position, mut missing) = (self.position.clone(), self.missing.clone());
        missing.shuffle(&mut ChaCha8Rng::seed_from_u64(case));
        let hidden = position.names.get_index_of(HIDDEN);
        (position
            .tubes
            .iter_mut()
            .flatten()
            .filter(|own| Some(**own) == hidden)
            .zip(missing))
        .for_each(|(item, colour)| *item = colour);
        for step in moves {
            let left = position.tubes[step.from].len() - step.count;
            let poured = position.tubes[step.from].split_off(left);
            position.tubes[step.to].extend(poured);
        }
        position.as_puzzle()
    }
}

/// The lower, the more room there is to go on: it counts the runs of one colour, and the tubes in use.
pub(super) fn untidiness<N: Number>(table: &TubeTable, tubes: &[N]) -> u32 {
    let runs = |&number: &N| {
        let below = |&own: &u32| Some(table.all[own as usize].below);
        std::iter::successors(Some(number.into()), below)
            .take_while(|&own| own >= table.empties)
            .count() as u32
    };
    tubes
        .iter()
        .map(runs)
        .map(|runs| runs + 2 * u32::from(runs > 0))
        .sum()
}
