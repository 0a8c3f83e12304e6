//! A *2-factor* by augmenting paths: edges that give every vertex its two, but may form any number
//! of subtours.
//!
//! One is built as a matching is, by paths whose edges are in turn not chosen and chosen. Source:
//! cp-algorithms, "Kuhn's Algorithm for Maximum Bipartite Matching". We give a vertex two edges,
//! and search breadth first. In a bipartite graph that search is complete. In another it may miss a
//! path, as it contracts no blossoms.

use super::NONE;
use crate::control::Ticker;
use crate::error::Stop;
use crate::model::Lists;

/// Marks a vertex that was reached by an edge that is not chosen.
const INNER: u32 = 1 << 31;

pub(super) struct TwoFactor {
    /// Each vertex's chosen edges, then [`NONE`].
    pub chosen: Vec<[u32; 2]>,
    /// How many more each needs.
    lack: Vec<u8>,
    /// The vertex that the current search reached each one from, or [`NONE`].
    from: Vec<u32>,
    reached: Vec<u32>,
    /// The edges that were chosen (true) or dropped, in order, since the caller last cleared it.
    pub journal: Vec<(u32, u32, bool)>,
}

/// For each vertex of the circuit, edges that come close to a 2-factor; or nothing. Building on
/// them spares most of the searches for paths, which get long in a large graph.
#[derive(Default)]
pub(super) struct Draft(Vec<[u32; 2]>);

impl Draft {
    /// The steps from each vertex of `order` to the next. They need not all be edges.
    pub fn along(order: &[u32], vertices: usize) -> Self {
        let mut beside = vec![[NONE; 2]; vertices];
        for &[a, b] in order.array_windows() {
            (beside[a as usize][1], beside[b as usize][0]) = (b, a);
        }
        Draft(beside)
    }

    /// The edges of a factor whose vertices have these `names` among the circuit's `vertices`.
    pub fn of(factor: &TwoFactor, names: &[u32], vertices: usize) -> Self {
        let mut beside = vec![[NONE; 2]; vertices];
        for (&name, chosen) in names.iter().zip(&factor.chosen) {
            beside[name as usize] = chosen.map(|at| *names.get(at as usize).unwrap_or(&NONE));
        }
        Draft(beside)
    }

    pub fn beside(&self, vertex: u32) -> [u32; 2] {
        *self.0.get(vertex as usize).unwrap_or(&[NONE; 2])
    }
}

/// How one search for an augmenting path goes about it.
#[derive(Clone, Copy)]
pub(super) struct Reach<'a> {
    pub links: &'a Lists,
    /// Vertices that the path may not touch.
    pub avoided: &'a [u32],
    /// The search ends after reaching so many vertices.
    pub most: usize,
    /// Varies the order in which edges are tried.
    pub turn: u32,
}

impl TwoFactor {
    /// Chooses edges greedily: those of the draft, then those between vertices that are early in
    /// the order. `name` gives a vertex's number in the circuit.
    pub fn greedy(
        links: &Lists,
        need: &[u8],
        draft: &Draft,
        name: impl Fn(u32) -> u32,
        ticker: &mut Ticker<'_>,
    ) -> Result<Self, Stop> {
        let mut factor = TwoFactor {
            chosen: vec![[NONE; 2]; links.len()],
            lack: need.to_vec(),
            from: vec![NONE; links.len()],
            reached: Vec::new(),
            journal: Vec::new(),
        };
        for (vertex, ends) in (0..).zip(links.iter()).take_while(|_| !draft.0.is_empty()) {
            ticker.tick()?;
            let drafted = draft.beside(name(vertex));
            for &to in ends.iter().filter(|&&to| to > vertex) {
                if drafted.contains(&name(to)) && factor.lacks(vertex) && factor.lacks(to) {
                    factor.set(vertex, to, true);
                }
            }
            factor.journal.clear();
        }
        for (vertex, ends) in (0..).zip(links.iter()) {
            ticker.tick()?;
            while factor.lacks(vertex) {
                let is_open = |&&to: &&u32| factor.lacks(to) && !factor.has(vertex, to);
                let Some(&to) = ends.iter().filter(is_open).min() else {
                    break;
                };
                factor.set(vertex, to, true);
            }
            factor.journal.clear();
        }
        Ok(factor)
    }

    #[inline]
    pub fn lacks(&self, vertex: u32) -> bool {
        self.lack[vertex as usize] > 0
    }

    #[inline]
    pub fn has(&self, a: u32, b: u32) -> bool {
        self.chosen[a as usize].contains(&b)
    }

    /// Chooses an edge or drops it.
    #[inline]
    pub fn set(&mut self, a: u32, b: u32, is_chosen: bool) {
        self.journal.push((a, b, is_chosen));
        for (vertex, other) in [(a as usize, b), (b as usize, a)] {
            let [first, second] = self.chosen[vertex];
            if is_chosen {
                self.chosen[vertex] = [other, first];
                self.lack[vertex] -= 1;
            } else {
                self.chosen[vertex] = [if first == other { second } else { first }, NONE];
                self.lack[vertex] += 1;
            }
        }
    }

    /// Undoes and clears the journal.
    pub fn revert(&mut self) {
        while let Some((a, b, is_chosen)) = self.journal.pop() {
            self.set(a, b, !is_chosen);
            self.journal.pop();
        }
    }

    /// Gives every vertex what it lacks. Returns whether it found a way.
    pub fn complete(
        &mut self,
        links: &Lists,
        turn: u32,
        ticker: &mut Ticker<'_>,
    ) -> Result<bool, Stop> {
        let reach = Reach {
            links,
            avoided: &[],
            most: usize::MAX,
            turn,
        };
        for vertex in 0..links.len() as u32 {
            while self.lacks(vertex) {
                if !self.augment(vertex, reach, ticker)? {
                    return Ok(false);
                }
                self.journal.clear();
            }
        }
        Ok(true)
    }

    /// Gives one more edge to `root` and to the nearest vertex that also lacks one.
    pub fn augment(
        &mut self,
        root: u32,
        reach: Reach<'_>,
        ticker: &mut Ticker<'_>,
    ) -> Result<bool, Stop> {
        for &vertex in reach.avoided.iter().chain([&root]) {
            self.reach(vertex, vertex);
        }
        let found = self.nearest_lack(reach);
        if let Some((mut outer, mut inner)) = found {
            while outer != root {
                let before = self.from[outer as usize];
                self.set(outer, before, false);
                self.set(outer, inner, true);
                (outer, inner) = (self.from[before as usize], before);
            }
            self.set(root, inner, true);
        }
        ticker.tick_by(1 + self.reached.len() as u64 / 5)?;
        for vertex in self.reached.drain(..) {
            self.from[(vertex & !INNER) as usize] = NONE;
        }
        Ok(found.is_some())
    }

    #[inline]
    fn reach(&mut self, marked: u32, from: u32) {
        self.from[(marked & !INNER) as usize] = from;
        self.reached.push(marked);
    }

    /// The last edge of a shortest augmenting path.
    fn nearest_lack(&mut self, reach: Reach<'_>) -> Option<(u32, u32)> {
        for done in reach.avoided.len()..reach.most {
            let outer = *self.reached.get(done)?;
            if outer & INNER != 0 {
                continue;
            }
            let links = &reach.links[outer as usize];
            let turn = reach.turn.wrapping_mul(outer | 1);
            let (early, late) =
                links.split_at(((u64::from(turn) * links.len() as u64) >> 32) as usize);
            for &inner in late.iter().chain(early) {
                if self.from[inner as usize] != NONE || self.has(outer, inner) {
                    continue;
                }
                if self.lacks(inner) {
                    return Some((outer, inner));
                }
                self.reach(inner | INNER, outer);
                for next in self.chosen[inner as usize] {
                    if next != NONE && self.from[next as usize] == NONE {
                        self.reach(next, inner);
                    }
                }
            }
        }
        None
    }
}
