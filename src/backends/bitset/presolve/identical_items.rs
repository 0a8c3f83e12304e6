//! Merging identical items, a form of symmetry breaking.
//!
//! Items that have the same options apart from themselves, such as equal pieces, become one item
//! with a multiplicity, so that the search does not permute them. They are found from the options
//! alone, and the encoder need state no symmetry.

use rustc_hash::FxHashMap;

use crate::backends::bitset::tuning::LONGEST_COMPARED;
use crate::model::{Bounds, ExactCover, Lists, Use};

/// A model in which each group of identical items is one item. Such items are covered once each,
/// and have the same options in the same order, apart from themselves.
pub(crate) struct IdenticalItems {
    pub merged: ExactCover,
    /// For each original option, the merged one that stands for it, and the member of a group
    /// that it covers.
    pub images: Vec<(u32, Option<u32>)>,
    /// For each merged option, the originals: one for each member of its group, or itself alone.
    originals: Lists,
}

impl IdenticalItems {
    pub fn new(cover: &ExactCover) -> Self {
        let holders = cover
            .options
            .transposed(cover.items, |used| used.item as usize);
        let mut merged = ExactCover {
            item_orders: cover.item_orders.clone(),
            ..cover.without_options()
        };
        // For each option of a member: its group, and its place among that member's options.
        let mut places: Vec<Option<(usize, usize, u32)>> = vec![None; cover.options.len()];
        let groups = identical_groups(cover, &holders);
        for (index, group) in groups.iter().enumerate() {
            let options = || group.iter().flat_map(|&member| &holders[member as usize]);
            // An option with members of two groups could not be given back to both.
            if options().any(|&option| places[option as usize].is_some()) {
                continue;
            }
            for &member in group {
                merged.bounds[member as usize] = Bounds::exactly(0);
                for (place, &option) in holders[member as usize].iter().enumerate() {
                    places[option as usize] = Some((index, place, member));
                }
            }
            merged.bounds[group[0] as usize] = Bounds::exactly(group.len() as u32);
        }
        let mut images = vec![(0, None); cover.options.len()];
        let mut originals = Lists::default();
        for (option, uses) in cover.options.iter().enumerate() {
            let image = merged.options.len() as u32;
            match places[option] {
                None => {
                    images[option] = (image, None);
                    originals.add(option as u32);
                }
                Some((group, _, member)) if member != groups[group][0] => continue,
                Some((group, place, _)) => {
                    for &member in &groups[group] {
                        let original = holders[member as usize][place];
                        images[original as usize] = (image, Some(member));
                        originals.add(original);
                    }
                }
            }
            originals.close();
            merged.options.push(uses.iter().copied());
        }
        IdenticalItems {
            merged,
            images,
            originals,
        }
    }

    /// Gives the options of a merged solution to the members in turn. Options past the merged ones
    /// are left out.
    pub fn lift(&self, answer: &[u32]) -> Vec<u32> {
        let mut given: FxHashMap<Option<u32>, usize> = FxHashMap::default();
        let own = answer
            .iter()
            .filter(|&&option| (option as usize) < self.originals.len());
        own.map(|&option| match &self.originals[option as usize] {
            &[alone] => alone,
            originals => {
                let turn = given
                    .entry(self.images[originals[0] as usize].1)
                    .or_default();
                *turn += 1;
                originals[*turn - 1]
            }
        })
        .collect()
    }
}

/// The groups of two or more identical items.
pub(crate) fn identical_groups(cover: &ExactCover, holders: &Lists) -> Vec<Vec<u32>> {
    // Two members must never be able to take what becomes the same merged option.
    let is_exclusive = |used: &Use| {
        used.colour == 0
            && cover
                .bounds
                .get(used.item as usize)
                .is_none_or(|bounds| bounds.high <= 1)
    };
    let mut groups: indexmap::IndexMap<Lists<Use>, Vec<u32>, rustc_hash::FxBuildHasher> =
        Default::default();
    for item in
        (0..cover.primary() as u32).filter(|&item| cover.bounds[item as usize] == Bounds::ONCE)
    {
        let options = holders[item as usize]
            .iter()
            .map(|&option| &cover.options[option as usize]);
        if options.clone().all(|uses| uses.len() <= LONGEST_COMPARED) {
            let rests: Lists<Use> = options
                .map(|uses| uses.iter().copied().filter(|used| used.item != item))
                .collect();
            if rests.len() > 0 && rests.iter().all(|rest| rest.iter().any(is_exclusive)) {
                groups.entry(rests).or_default().push(item);
            }
        }
    }
    groups
        .into_values()
        .filter(|group| group.len() > 1)
        .collect()
}
