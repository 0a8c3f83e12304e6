//! The symmetries of an exact cover, verified before any backend sees them.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ExactCover, Use};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::show::words::grouped;

/// The largest group that is taken. A cube has 48 symmetries, and in a count each costs a search.
const MOST_SYMMETRIES: usize = 1024;

/// A permutation of an [`ExactCover`]'s items and options that turns solutions into solutions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    pub(crate) items: Vec<u32>,
    pub(crate) options: Vec<u32>,
}

impl Symmetry {
    /// The image of each item.
    pub fn items(&self) -> &[u32] {
        &self.items
    }

    /// The image of each option. Equal options keep their order among themselves.
    pub fn options(&self) -> &[u32] {
        &self.options
    }

    pub(crate) fn identity(cover: &ExactCover) -> Self {
        Symmetry {
            items: (0..cover.items as u32).collect(),
            options: (0..cover.options.len() as u32).collect(),
        }
    }

    pub(crate) fn then(&self, next: &Symmetry) -> Symmetry {
        let compose =
            |first: &[u32], next: &[u32]| first.iter().map(|&i| next[i as usize]).collect();
        Symmetry {
            items: compose(&self.items, &next.items),
            options: compose(&self.options, &next.options),
        }
    }
}

impl ExactCover {
    /// The whole group of its symmetries, with the identity first.
    pub(crate) fn group(&self, control: &Control) -> Result<Vec<Symmetry>> {
        let generators = self.symmetries(control)?;
        let mut group = IndexSet::<_, FxBuildHasher>::from_iter([Symmetry::identity(self)]);
        let mut done = 0;
        while done < group.len() {
            for generator in &generators {
                control.check()?;
                group.insert(group[done].then(generator));
            }
            if group.len() > MOST_SYMMETRIES {
                let most = grouped(MOST_SYMMETRIES);
                return Err(Error::unsupported(format!(
                    "the model has more than {most} symmetries"
                )));
            }
            done += 1;
        }
        Ok(group.into_iter().collect())
    }

    /// Generators of the group of symmetries that the encoder states: the rest are their products.
    ///
    /// Each call verifies them against every option. One that the model does not have is an error,
    /// which the backend should return.
    pub fn symmetries(&self, control: &Control) -> Result<Vec<Symmetry>> {
        let sorted = |uses: &[Use], image: &dyn Fn(u32) -> u32| {
            let mut uses: Vec<Use> = uses
                .iter()
                .map(|used| Use {
                    item: image(used.item),
                    ..*used
                })
                .collect();
            uses.sort_unstable();
            uses
        };
        let mut ticker = control.ticker();
        let mut equals: FxHashMap<Vec<Use>, Vec<u32>> = FxHashMap::default();
        let mut ranks = Vec::new();
        for (option, uses) in (0..).zip(self.options.iter()) {
            ticker.tick()?;
            let same = equals.entry(sorted(uses, &|item| item)).or_default();
            ranks.push(same.len());
            same.push(option);
        }
        let untrue =
            || Error::internal("the encoder states a symmetry that its model does not have");
        let mut generators = Vec::new();
        for items in self.symmetries.iter().flatten() {
            let mut is_hit = vec![false; self.items];
            for (item, &image) in items.iter().enumerate() {
                let is_repeat = std::mem::replace(&mut is_hit[image as usize], true);
                if is_repeat || self.bounds.get(item) != self.bounds.get(image as usize) {
                    return Err(untrue());
                }
            }
            let mut options = Vec::new();
            for (uses, &rank) in self.options.iter().zip(&ranks) {
                ticker.tick()?;
                let images = equals.get(&sorted(uses, &|item| items[item as usize]));
                options.push(
                    *images
                        .and_then(|images| images.get(rank))
                        .ok_or_else(untrue)?,
                );
            }
            generators.push(Symmetry {
                items: items.clone(),
                options,
            });
        }
        Ok(generators)
    }
}
