//! What the decisions of the search that learns follow, from one restart to the next.
//!
//! A guide that meets its conflicts after few decisions has a small tree to search. So the one with
//! the shallowest conflicts takes most runs, and the rest go to all of them in turn.

use crate::backends::propagate::tuning::{DEPTH_WINDOW, RUNS_PER_TRIAL};
use crate::cdcl::Average;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Guide {
    /// The values of the best solution, or else the saved ones.
    #[default]
    Best,
    /// The author's branchings.
    Advice,
    /// The cheapest value where the cost depends on it, and else as [`Guide::Best`].
    Cheap,
    /// The value that each variable last had.
    Saved,
}

#[derive(Default)]
pub struct Guides {
    pub current: Guide,
    /// The level of each one's recent conflicts.
    depths: [Average; 4],
    runs: usize,
}

impl Guides {
    pub fn note_conflict(&mut self, level: u32) {
        self.depths[self.current as usize].add(level.into(), DEPTH_WINDOW);
    }

    /// Chooses the guide of the next run. `Best` is always among those that `suit`.
    pub fn choose(&mut self, suits: impl Fn(Guide) -> bool) {
        let all = [Guide::Advice, Guide::Cheap, Guide::Saved, Guide::Best].into_iter();
        let (all, depth) = (all.filter(|&own| suits(own)), |own: &Guide| {
            self.depths[*own as usize].value
        });
        let chosen = match self.runs % RUNS_PER_TRIAL {
            0 => all.clone().nth(self.runs / RUNS_PER_TRIAL % all.count()),
            _ => all.min_by(|a, b| depth(a).total_cmp(&depth(b))),
        };
        (self.current, self.runs) = (chosen.unwrap_or_default(), self.runs + 1);
    }
}
