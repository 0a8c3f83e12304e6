//! Automata. A large one with few kinds of transition runs on sets of states. Any other is unrolled:
//! a variable for its state after each symbol, and a table for each step.

use itertools::Itertools;

use super::logic::intervals_of;
use super::variables::Affine;
use super::{Compiler, Role};
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::propagators::regular::{Regular, Shifts};
use crate::backends::propagate::record::{Claim, Meaning, NO_CONSTRAINT};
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
        // For a record, the states after each symbol.
        let (mut states, mut layers) = (vec![0], Vec::new());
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
            layers.extend(self.recorder.is_some().then(|| states.clone()));
        }
        // Backwards, the states that can still be accepted are numbered again. The last are as one.
        let mut numbers = Vec::from_iter(
            states
                .iter()
                .map(|&state| automaton.accepting[state as usize].then_some(0)),
        );
        let mut sizes = vec![1; word.len() + 1];
        for (place, (arcs, size)) in steps.iter_mut().zip(&mut sizes).enumerate().rev() {
            if let Some(layer) = layers.get_mut(place) {
                let is_dead = |&at: &usize| numbers.get(at).is_none_or(Option::is_none);
                *layer = (0..layer.len())
                    .sorted_by_key(is_dead)
                    .map(|at| layer[at])
                    .collect();
            }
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
        self.require(Atom::constant(numbers.first().is_some_and(Option::is_some)));
        if self.is_refuted {
            return Ok(());
        }
        let (mut state, first) = (Affine::constant(0), self.record_layers(&layers, &sizes));
        for (place, ((&symbol, arcs), &size)) in (0..).zip(word.iter().zip(&steps).zip(&sizes[1..]))
        {
            if !self.is_refuted {
                let next = self.fresh((0, size - 1), true, Role::State);
                self.mean(next, |_| Meaning::Variable(first.1 + place + 1));
                self.origin = first.0.saturating_add(place);
                self.table(&[state, symbol, next.into()], arcs.as_flattened(), false);
                state = next.into();
                self.tick()?;
            }
        }
        Ok(())
    }

    /// Each layer has first the states that can still be accepted, of which `sizes` counts one
    /// layer more. Returns the first of the steps' constraints, and the first of the variables.
    fn record_layers(&mut self, layers: &[Vec<u32>], sizes: &[i64]) -> (u32, u32) {
        let Some(recorder) = self.recorder.as_mut().filter(|_| !layers.is_empty()) else {
            return (NO_CONSTRAINT, 0);
        };
        let (tables, states) = (
            recorder.new_constraints(layers.len()),
            recorder.new_variables(sizes.len()),
        );
        let listed = layers
            .iter()
            .flat_map(|own| [own.len() as u32].into_iter().chain(own.iter().copied()));
        recorder.line(
            "unroll",
            [tables, self.origin]
                .into_iter()
                .chain(listed)
                .map(i128::from),
        );
        for place in (1..layers.len() as u32).rev() {
            let is_alive = Claim::bound(states + place, sizes[place as usize].into(), false);
            recorder.claim(tables + place, is_alive);
        }
        (tables, states)
    }
}
