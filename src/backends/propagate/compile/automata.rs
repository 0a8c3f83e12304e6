//! Automata. A large one with few kinds of transition runs on sets of states. Any other is unrolled:
//! a variable for its state after each symbol, and a table for each step.

use super::logic::intervals_of;
use super::variables::Affine;
use super::{Compiler, Role};
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::regular::{Regular, Shifts};
use crate::backends::propagate::store::{Atom, Domains};
use crate::backends::propagate::tuning::MOST_SHIFTED_WORDS;
use crate::error::Stop;
use crate::model::constraints::{Automaton, View};

impl Compiler<'_> {
    pub fn regular(&mut self, symbols: &[View], automaton: &Automaton) -> Result<(), Stop> {
        let word = self.affines(symbols);
        let open = word.iter().filter(|x| !self.store.is_fixed(x.raw)).count();
        let is_plain = |x: &Affine| x.raw.is_small() && x.scale.abs() <= 1;
        let arcs = automaton.transitions.len();
        let suits = open * arcs > self.tuning.unrolled_arcs && word.iter().all(is_plain);
        // A run must cost less than reading each transition would.
        let worth = if self.tuning.is_thrifty {
            arcs / 4
        } else {
            usize::MAX
        };
        let most_words = || worth.min(MOST_SHIFTED_WORDS / word.len());
        let Some(shifts) = suits
            .then(|| Shifts::new(automaton, most_words()))
            .flatten()
        else {
            return self.unroll(&word, automaton);
        };
        let (word, alphabet) = (self.ints(symbols), intervals_of(shifts.symbols()));
        for &x in &word {
            self.link_intervals(x, &alphabet, Atom::TRUE);
        }
        self.spend(arcs + word.len());
        self.post(Propagator::Regular(Box::new(Regular::new(
            word.into(),
            shifts,
        ))));
        Ok(())
    }

    fn unroll(&mut self, word: &[Affine], automaton: &Automaton) -> Result<(), Stop> {
        // For each symbol: a state's number in the layer before, the symbol, and one in the layer after.
        let mut steps: Vec<Vec<[i64; 3]>> = Vec::with_capacity(word.len());
        let mut states = vec![0];
        for symbol in word {
            let mut arcs = Vec::new();
            for (number, &state) in (0..).zip(&states) {
                let first = automaton.transitions.partition_point(|arc| arc.0 < state);
                for &(_, value, next) in automaton.transitions[first..]
                    .iter()
                    .take_while(|arc| arc.0 == state)
                {
                    if symbol
                        .solve(value.into())
                        .is_some_and(|raw| self.store.contains(symbol.raw, raw))
                    {
                        arcs.push([number, value, next.into()]);
                    }
                }
            }
            states.clear();
            states.extend(arcs.iter().map(|arc| arc[2] as u32));
            states.sort_unstable();
            states.dedup();
            arcs.iter_mut().for_each(|arc| {
                arc[2] = states.partition_point(|&state| i64::from(state) < arc[2]) as i64
            });
            self.spend(4 * arcs.len());
            self.tick()?;
            steps.push(arcs);
        }
        // Backwards, the states that can still be accepted are numbered again. The last are as one.
        let mut numbers = Vec::from_iter(
            states
                .iter()
                .map(|&state| automaton.accepting[state as usize].then_some(0)),
        );
        let mut sizes = vec![1; word.len() + 1];
        for (arcs, size) in steps.iter_mut().zip(&mut sizes).rev() {
            arcs.retain_mut(|arc| {
                numbers
                    .get(arc[2] as usize)
                    .copied()
                    .flatten()
                    .inspect(|&number| arc[2] = number)
                    .is_some()
            });
            numbers.clear();
            *size = 0;
            for own in arcs.chunk_by_mut(|a, b| a[0] == b[0]) {
                numbers.resize(own[0][0] as usize, None);
                numbers.push(Some(*size));
                own.iter_mut().for_each(|arc| arc[0] = *size);
                *size += 1;
            }
        }
        self.is_refuted |= numbers.first().is_none_or(Option::is_none);
        let mut state = Affine::constant(0);
        for ((&symbol, arcs), &size) in word.iter().zip(&steps).zip(&sizes[1..]) {
            if !self.is_refuted {
                let next = self.fresh((0, size - 1), true, Role::State).into();
                self.table(&[state, symbol, next], arcs.as_flattened(), false);
                state = next;
                self.tick()?;
            }
        }
        Ok(())
    }
}
