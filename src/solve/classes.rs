//! Picks one solution of each class that an exact cover's symmetries turn into each other.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::control::Control;
use crate::error::Result;
use crate::model::{ExactCover, Symmetry};

/// So many classes are remembered. Later ones wait for their least member, which needs no memory.
const MOST_REMEMBERED: usize = if cfg!(test) { 3 } else { 1 << 16 };

pub(super) struct Classes {
    group: Vec<Symmetry>,
    /// The least member of each of the first classes.
    met: FxHashSet<Vec<u32>>,
}

impl Classes {
    pub fn of(cover: &ExactCover, control: &Control) -> Result<Self> {
        Ok(Classes {
            group: cover.group(control)?,
            met: FxHashSet::default(),
        })
    }

    /// Whether `answer` stands for its class. Of all the solutions in any order, one of each does.
    pub fn admits(&mut self, answer: &[u32]) -> bool {
        let image = |symmetry: &Symmetry| {
            let options = answer
                .iter()
                .map(|&option| symmetry.options()[option as usize]);
            options.sorted_unstable().collect_vec()
        };
        let least = self.group.iter().map(image).min().unwrap_or_default();
        match self.met.len() < MOST_REMEMBERED {
            true => self.met.insert(least),
            false => least == image(&self.group[0]) && !self.met.contains(&least),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::control::Options;
    use crate::io::read::Input;
    use crate::solve::{Engine, Request};

    #[test]
    fn a_listing_has_as_many_classes_as_a_count() {
        let (engine, options) = (Engine::standard(), Options::default());
        for size in 1..=8 {
            let ask = |request| {
                engine
                    .answer(
                        Input::example("queens").set("size", size.to_string()),
                        &request,
                        &options,
                    )
                    .unwrap()
            };
            let listed = ask(Request::list(None).up_to_symmetry()).solutions.len() as u64;
            assert_eq!(
                ask(Request::count_up_to_symmetry()).count,
                Some(listed.into())
            );
        }
    }
}
