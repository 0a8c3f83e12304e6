//! Beam search: at each depth, only the states that look nearest to a goal go on. It proves
//! nothing, but finds good solutions far beyond the reach of a proof.
//!
//! States are ranked by the model's guess, which need not be admissible. Beyond plain beam search,
//! the admissible heuristic drops those that cannot beat the best solution, and no state is kept
//! twice.
//!
//! Source: NetworkX's `bfs_beam_edges`, which keeps the best of each node and not of each depth.

use crate::backends::common::pace::Pace;
use crate::backends::common::store::{Id, Store, hash};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Space, Successors};

/// What one beam came to.
pub(super) struct Beam {
    pub path: Option<Vec<u32>>,
    pub visits: u64,
    /// Whether it dropped no state, so that a wider one would find nothing more.
    pub was_whole: bool,
}

/// Looks for a solution of fewer moves than `to_beat`, with `width` states at each depth and at
/// most `most_depth` depths. The start must not be a goal.
pub(super) fn search(
    space: &Space,
    width: usize,
    (to_beat, most_depth): (u64, u32),
    control: &Control,
) -> Result<Beam, Stop> {
    let words = space.start.len();
    let mut store = Store::new(&space.start, control)?;
    let mut pool = Pool::new(width, words, control)?;
    let (mut pace, mut successors) = (Pace::new(control), Successors::default());
    let mut beam = Beam {
        path: None,
        visits: 0,
        was_whole: false,
    };
    let mut level = 0..1;
    for depth in 1..=most_depth {
        let spare = to_beat.checked_sub(u64::from(depth) + 1);
        let Some(spare) = spare.filter(|_| !level.is_empty()) else {
            beam.was_whole = !pool.has_dropped;
            break;
        };
        let spare = u32::try_from(spare).unwrap_or(u32::MAX);
        for parent in level {
            successors.clear();
            let state = store.arena.state(parent);
            space.expand_partly(state, 0..=spare, &mut successors);
            for (next, bound) in successors.iter(words).filter(|next| next.1 <= spare) {
                if bound == 0 && space.is_goal(next) {
                    beam.path = Some([&store.arena.path(parent), next].concat());
                    return Ok(beam);
                }
                pool.offer(next, space.guess(next, bound), parent, &store);
            }
            beam.visits += 1;
            pace.step(successors.states.len())?;
        }
        let first = store.arena.len();
        pool.empty_into(&mut store, depth)?;
        level = first..store.arena.len();
    }
    Ok(beam)
}

/// The guess, and then the hash, which breaks ties without favouring any parent.
type Rank = (u32, u64);

/// The best states offered for the next depth.
struct Pool {
    width: usize,
    words: usize,
    /// Each state's rank, its parent, and its place in `states`.
    entries: Vec<(Rank, Id, usize)>,
    states: Vec<u32>,
    /// The places in `states` that are unused.
    free: Vec<usize>,
    /// Once `width` states are known, nothing worse than all of them is taken.
    cutoff: Option<Rank>,
    has_dropped: bool,
}

impl Pool {
    fn new(width: usize, words: usize, control: &Control) -> Result<Self, Stop> {
        let places = width.saturating_mul(2);
        control.reserve(places.saturating_mul(4 * words + 40))?;
        Ok(Pool {
            width,
            words,
            entries: Vec::new(),
            states: vec![0; places * words],
            free: (0..places).map(|place| place * words).rev().collect(),
            cutoff: None,
            has_dropped: false,
        })
    }

    fn offer(&mut self, state: &[u32], guess: u32, parent: Id, store: &Store<'_>) {
        if self.cutoff.is_some_and(|cutoff| guess > cutoff.0) {
            return;
        }
        let rank = (guess, hash(state));
        if self.cutoff.is_some_and(|cutoff| rank >= cutoff) || store.contains(state, rank.1) {
            return;
        }
        let place = self.free.pop().expect("trimming frees half the places");
        self.states[place..][..self.words].copy_from_slice(state);
        self.entries.push((rank, parent, place));
        if self.free.is_empty() {
            self.trim();
        }
    }

    /// Keeps the best `width` of different ranks.
    fn trim(&mut self) {
        self.entries.sort_unstable();
        let (mut kept, mut last) = (0, None);
        self.entries.retain(|&(rank, _, place)| {
            let is_kept = kept < self.width && last != Some(rank);
            if is_kept {
                (kept, last) = (kept + 1, Some(rank));
            } else {
                self.free.push(place);
            }
            is_kept
        });
        self.cutoff = last.filter(|_| kept == self.width);
        self.has_dropped |= kept == self.width;
    }

    fn empty_into(&mut self, store: &mut Store<'_>, depth: u32) -> Result<(), Stop> {
        self.trim();
        self.cutoff = None;
        for ((_, hash), parent, place) in self.entries.drain(..) {
            store.reach(&self.states[place..][..self.words], hash, parent, depth)?;
            self.free.push(place);
        }
        Ok(())
    }
}
