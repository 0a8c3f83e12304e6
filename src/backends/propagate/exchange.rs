//! The nogoods that the searches of one model pass to each other.
//!
//! A nogood speaks of cells, so it means the same only in the same compilation. All searches start
//! from the same one. When the leading learner compiles again, its twin follows it, by the bounds
//! that name the new compilation. Any other search that compiles again leaves the exchange.

use std::sync::Arc;

use super::search::learner::Learner;
use super::store::Atom;
use super::tuning::{exchange::*, work};
use crate::backend::Lesson;
use crate::model::Lists;

/// The bounds from which a compilation was made. The first has none.
type Compilation = Option<Arc<[(i64, i64)]>>;

/// The part that a search takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Leader,
    Twin,
    /// It has few turns, so it takes only the shortest nogoods.
    Guest,
}

/// Nogoods with their LBDs.
#[derive(Default)]
pub struct Learnt {
    nogoods: Lists<Atom>,
    lbds: Vec<u32>,
}

impl Learnt {
    /// Keeps a nogood if it is worth passing on.
    pub fn offer(&mut self, nogood: &[Atom], lbd: u32) {
        if lbd <= MOST_LBD && nogood.len() <= MOST_ATOMS {
            self.nogoods.push(nogood.iter().copied());
            self.lbds.push(lbd);
        }
    }
}

/// The content of a lesson.
struct Message(Compilation, Learnt);

pub struct Exchange {
    pub part: Part,
    compilation: Compilation,
    unread: Vec<Lesson>,

    /// The conflicts of the search when it next reads and writes.
    due: u64,
}

impl Exchange {
    pub fn new(part: Part) -> Self {
        Exchange {
            part,
            compilation: None,
            unread: Vec::new(),

            due: 0,
        }
    }

    /// What becomes of it when its search has been compiled again within `bounds`.
    pub fn after_compiling(self, bounds: &[(i64, i64)]) -> Option<Self> {
        (self.part != Part::Guest).then(|| Exchange {
            compilation: Some(bounds.into()),
            due: 0,
            ..self
        })
    }

    /// Takes in what was `heard`. Returns the bounds with which a twin must now be compiled.
    pub fn hear(&mut self, heard: Vec<Lesson>) -> Option<Vec<(i64, i64)>> {
        let newest = heard
            .iter()
            .rev()
            .find_map(|own| own.content::<Message>()?.0.clone());
        self.unread.extend(heard);
        let is_new = self.part == Part::Twin && newest != self.compilation;
        newest.filter(|_| is_new).map(|bounds| bounds.to_vec())
    }

    /// Gives `learner` the others' nogoods if that is due, as it takes a restart, and returns its own.
    pub fn trade(&mut self, learner: &mut Learner<'_>) -> Option<Lesson> {
        if learner.conflicts() < self.due {
            return None;
        }
        self.due = learner.conflicts() + INTERVAL;
        let most_atoms = if self.part == Part::Guest {
            GUEST_ATOMS
        } else {
            MOST_ATOMS
        };
        for lesson in self.unread.drain(..) {
            if let Some(Message(compilation, learnt)) = lesson.content()
                && *compilation == self.compilation
            {
                for (nogood, &lbd) in learnt
                    .nogoods
                    .iter()
                    .zip(&learnt.lbds)
                    .filter(|own| own.0.len() <= most_atoms)
                {
                    learner.solver.store.work +=
                        work::HEAP + 2 * work::REBUILT_ATOM * nogood.len() as u64;
                    learner.at_root(|solver| {
                        solver
                            .nogoods
                            .adopt(&mut nogood.to_vec(), lbd, &mut solver.store)
                    });
                }
            }
        }
        let learnt = learner.learnt.replace(Learnt::default())?;
        let bytes = size_of_val(learnt.nogoods.entries()) + 2 * size_of_val(&learnt.lbds[..]);
        (bytes > 0).then(|| Lesson::new(Message(self.compilation.clone(), learnt), bytes))
    }
}
