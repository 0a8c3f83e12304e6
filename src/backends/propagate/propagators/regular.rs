//! An automaton that is not unrolled, by bit-parallel simulation, to domain consistency.
//!
//! The transitions are grouped by their symbol and by how far they move the state's number, so that
//! a group acts on a set of states as one mask and one shift. That suits an automaton that counts
//! its way along a pattern, which has many states and few groups.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;

use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{Domains, Explanation, Int, Outcome, Reason, Store};
use crate::backends::propagate::tuning::work;
use crate::model::constraints::Automaton;

thread_local! {
    /// A set of states for each place in the word. A model may have thousands of automata.
    static LAYERS: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// The transitions from the states in `sources` to those `distance` further on.
struct Shift {
    distance: i64,
    sources: Box<[u64]>,
}

/// The 64 states from `first` on, as bits.
#[inline]
fn window(states: &[u64], first: i64) -> u64 {
    let word = |at: i64| u128::from(states.get(at as usize).copied().unwrap_or(0));
    ((word((first >> 6) + 1) << 64 | word(first >> 6)) >> (first & 63)) as u64
}

impl Shift {
    /// Those of the sources in one word that lead into `targets`.
    #[inline]
    fn back(&self, word: usize, targets: &[u64]) -> u64 {
        self.sources[word] & window(targets, 64 * word as i64 + self.distance)
    }

    /// Adds to `targets` where `states`, which are sources in one word, lead.
    #[inline]
    fn forward(&self, word: usize, states: u64, targets: &mut [u64]) {
        let first = 64 * word as i64 + self.distance;
        let moved = u128::from(states) << (first & 63);
        for (at, bits) in [(first >> 6, moved), ((first >> 6) + 1, moved >> 64)] {
            if let Some(target) = targets.get_mut(at as usize) {
                *target |= bits as u64;
            }
        }
    }
}

/// An automaton as masks and shifts.
pub struct Shifts {
    by_symbol: Vec<(i64, Vec<Shift>)>,
    accepting: Box<[u64]>,
}

impl Shifts {
    /// `None` if a step would take more than `most_words` operations on words.
    pub fn new(automaton: &Automaton, most_words: usize) -> Option<Self> {
        let width = automaton.accepting.len().div_ceil(64);
        let mask = |states: &mut dyn Iterator<Item = usize>| {
            let mut mask = vec![0; width].into_boxed_slice();
            states.for_each(|state| mask[state / 64] |= 1 << (state % 64));
            mask
        };
        let keyed = |&(from, symbol, to): &(u32, i64, u32)| {
            [symbol, i64::from(to) - i64::from(from), from.into()]
        };
        let mut arcs = automaton.transitions.iter().map(keyed).collect_vec();
        arcs.sort_unstable();
        let is_same_group = |a: &[i64; 3], b: &[i64; 3]| a[..2] == b[..2];
        if arcs.chunk_by(is_same_group).count() * width > most_words {
            return None;
        }
        let shift = |arcs: &[[i64; 3]]| Shift {
            distance: arcs[0][1],
            sources: mask(&mut arcs.iter().map(|arc| arc[2] as usize)),
        };
        let of_symbol = |arcs: &[[i64; 3]]| {
            (
                arcs[0][0],
                arcs.chunk_by(is_same_group).map(shift).collect(),
            )
        };
        Some(Shifts {
            by_symbol: arcs.chunk_by(|a, b| a[0] == b[0]).map(of_symbol).collect(),
            accepting: mask(&mut automaton.accepting.iter().positions(|&accepts| accepts)),
        })
    }

    pub fn symbols(&self) -> impl Iterator<Item = i64> {
        self.by_symbol.iter().map(|symbol| symbol.0)
    }

    /// Fills `layers` with the states from which the rest of a word of `length` symbols can be
    /// accepted, where `has` says which symbols each place may hold.
    fn look_back(&self, length: usize, has: impl Fn(usize, i64) -> bool, layers: &mut Vec<u64>) {
        let width = self.accepting.len();
        layers.clear();
        layers.resize(length * width, 0);
        layers.extend(&self.accepting);
        for place in (0..length).rev() {
            let (own, after) = layers[place * width..][..2 * width].split_at_mut(width);
            for (_, shifts) in self.by_symbol.iter().filter(|one| has(place, one.0)) {
                for shift in shifts {
                    for (word, states) in own.iter_mut().enumerate() {
                        *states |= shift.back(word, after);
                    }
                }
            }
        }
    }

    /// Walks from the start. `follows` hears of each place and symbol, and whether that leads into
    /// the next of `layers`, and says whether to take it.
    fn walk(&self, layers: &[u64], mut follows: impl FnMut(usize, i64, bool) -> bool) {
        let width = self.accepting.len();
        let (mut states, mut next) = (vec![0_u64; width], vec![0; width]);
        states[0] = 1;
        for (place, after) in layers.chunks(width).skip(1).enumerate() {
            let words = || states.iter().enumerate().filter(|word| *word.1 != 0);
            for (symbol, shifts) in &self.by_symbol {
                let leads_on = |shift: &Shift| {
                    words().any(|(word, states)| states & shift.back(word, after) != 0)
                };
                if follows(place, *symbol, shifts.iter().any(leads_on)) {
                    for shift in shifts {
                        for (word, states) in words() {
                            shift.forward(word, states & shift.sources[word], &mut next);
                        }
                    }
                }
            }
            states.fill(0);
            std::mem::swap(&mut states, &mut next);
        }
    }
}

/// Each symbol of the word is one set cell, and has no value that the automaton never reads.
#[derive(Clone)]
pub struct Regular {
    word: Arc<[Int]>,
    shifts: Arc<Shifts>,
    has_repeats: bool,
    /// The work of a run or of an explanation.
    effort: u64,
}

impl Regular {
    pub fn new(word: Arc<[Int]>, shifts: Shifts) -> Self {
        let groups: usize = shifts.by_symbol.iter().map(|symbol| symbol.1.len()).sum();
        let cells = word.iter().map(|x| x.cell).filter(|&cell| cell != 0);
        Regular {
            has_repeats: !cells.into_iter().all_unique(),
            effort: work::TERM * (word.len() * groups * (1 + shifts.accepting.len())) as u64,
            shifts: Arc::new(shifts),
            word,
        }
    }
}

impl Propagate for Regular {
    fn traits(&self) -> Traits {
        Priority::Slow.required().idempotent_if(!self.has_repeats)
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        listen.ints(self.word.iter(), event::ANY);
    }

    /// A hint is the place of the symbol that was removed, or past the end for a failure.
    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        store.work += self.effort;
        LAYERS.with_borrow_mut(|layers| {
            let has = |place: usize, symbol| store.contains(self.word[place], symbol);
            self.shifts.look_back(self.word.len(), has, layers);
            if layers[0] & 1 == 0 {
                return store.fail(Reason::new(id, u32::MAX));
            }
            let mut outcome = Ok(());
            self.shifts.walk(layers, |place, symbol, leads_on| {
                if !leads_on && outcome.is_ok() {
                    outcome = store.remove(self.word[place], symbol, Reason::new(id, place as u32));
                }
                leads_on && store.contains(self.word[place], symbol)
            });
            outcome
        })
    }

    /// From the start, every symbol is allowed again unless the word could then be accepted.
    fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
        let own = hint as usize;
        let removed = self.word.get(own).map(|&x| why.removed(x));
        let is_removed = |symbol| removed.clone().is_some_and(|mut all| all.contains(&symbol));
        why.spend(self.effort);
        LAYERS.with_borrow_mut(|layers| {
            let has = |place: usize, symbol| match place == own {
                true => is_removed(symbol),
                false => why.contains(self.word[place], symbol),
            };
            self.shifts.look_back(self.word.len(), has, layers);
            self.shifts.walk(layers, |place, symbol, leads_on| {
                if place == own {
                    return is_removed(symbol);
                }
                if leads_on {
                    why.lacks(self.word[place], symbol);
                }
                !leads_on
            });
        });
    }
}
