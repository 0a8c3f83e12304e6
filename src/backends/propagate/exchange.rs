//! The nogoods that the searches of one model pass to each other.
//!
//! A nogood speaks of cells, so it means the same only in the same compilation. All searches start
//! from the same one. When the leading learner compiles again it passes on its bounds, so that its
//! twin can follow. Any other search that compiles again leaves the exchange.

use super::search::learner::Learner;
use super::store::Atom;
use super::tuning::{exchange::*, work};
use crate::backend::Lesson;
use crate::model::Lists;

type Bounds = Vec<(i64, i64)>;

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

/// The content of a lesson. Compilations are numbered from 0.
enum Message {
    Learnt(u32, Learnt),
    Compiled(u32, Bounds),
}

pub struct Exchange {
    pub part: Part,
    compilation: u32,
    unread: Vec<Lesson>,
    unsent: Vec<Lesson>,
    /// The conflicts of the search when it next reads and writes.
    due: u64,
}

impl Exchange {
    pub fn new(part: Part) -> Self {
        Exchange {
            part,
            compilation: 0,
            unread: Vec::new(),
            unsent: Vec::new(),
            due: 0,
        }
    }

    /// What becomes of it when its search has been compiled again within `bounds`.
    pub fn after_compiling(mut self, bounds: Bounds) -> Option<Self> {
        self.due = 0;
        if self.part == Part::Leader {
            self.compilation += 1;
            let bytes = size_of_val(&bounds[..]);
            (self.unsent).push(Lesson::new(
                Message::Compiled(self.compilation, bounds),
                bytes,
            ));
        }
        (self.part != Part::Guest).then_some(self)
    }

    /// Takes in what was `heard`. Returns the bounds with which a twin must now be compiled.
    pub fn hear(&mut self, heard: Vec<Lesson>) -> Option<Bounds> {
        let newest = heard.iter().rev().find_map(|own| match own.content()? {
            Message::Compiled(number, bounds) if self.part == Part::Twin => {
                Some((*number, bounds.clone()))
            }
            _ => None,
        });
        self.unread.extend(heard);
        let (number, bounds) = newest?;
        self.compilation = number;
        Some(bounds)
    }

    /// Gives `learner` the others' nogoods if that is due, as it takes a restart, and returns its own.
    pub fn trade(&mut self, learner: &mut Learner<'_>) -> Vec<Lesson> {
        if learner.conflicts() < self.due {
            return Vec::new();
        }
        self.due = learner.conflicts() + INTERVAL;
        let most_atoms = if self.part == Part::Guest {
            GUEST_ATOMS
        } else {
            MOST_ATOMS
        };
        for lesson in self.unread.drain(..) {
            if let Some(Message::Learnt(compilation, learnt)) = lesson.content()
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
        if let Some(learnt) = learner
            .learnt
            .replace(Learnt::default())
            .filter(|own| !own.lbds.is_empty())
        {
            let bytes = size_of_val(learnt.nogoods.entries()) + 2 * size_of_val(&learnt.lbds[..]);
            (self.unsent).push(Lesson::new(
                Message::Learnt(self.compilation, learnt),
                bytes,
            ));
        }
        std::mem::take(&mut self.unsent)
    }
}
