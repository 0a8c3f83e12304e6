//! An exact cover that is built once, and solved under many sets of givens.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Cover;
use super::cover::Items;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Bounds, ExactCover, Lists};

/// What the puzzles of one shape share, from [`Cover::prepare`]. Making a cover from it looks up only
/// the givens, so it is many times quicker than building one. It can be kept in a `static`.
///
/// ```
/// use engine::encode::Cover;
/// use engine::{Control, Options};
///
/// // A Latin square of order 3, whose options are `[row, column, digit]`.
/// let control = Control::new(&Options::default());
/// let mut rules = Cover::new(&control);
/// let triples = || (0..27).map(|n| [n / 9, n / 3 % 3, n % 3]);
/// rules.exactly_once(triples())?;
/// for [row, column, digit] in triples() {
///     let duties = [[0, row, column], [1, row, digit], [2, column, digit]];
///     rules.option([row, column, digit], duties)?;
/// }
/// let rules = rules.prepare()?;
///
/// for clues in [[[0, 0, 2], [1, 1, 0]], [[2, 0, 1], [2, 2, 0]]] {
///     let encoding = rules.given(&control, clues)?.decode(|cells| cells)?;
///     # drop(encoding);
/// }
/// # Ok::<(), engine::Error>(())
/// ```
pub struct Prepared<K, V> {
    items: Items<K>,
    model: ExactCover,
    values: IndexSet<V, FxBuildHasher>,
    /// For each item that is covered at most once, its options with the colours that they give it.
    holders: Lists<(u32, u32)>,
    longest_option: usize,
}

impl<K, V> Prepared<K, V>
where
    K: Hash + Eq + Clone + Send + Sync,
    V: Hash + Eq + Clone + Send + Sync,
{
    pub(super) fn new(items: Items<K>, model: ExactCover, values: Vec<V>) -> Result<Self> {
        let values = IndexSet::from_iter(values);
        if values.len() != model.options.len() {
            return Err(Error::internal(
                "the encoder prepares two options of one value",
            ));
        }
        let by_item = (model.options).transposed(model.items, |used| used.item as usize);
        let mut holders = Lists::default();
        for (item, options) in by_item.iter().enumerate() {
            let is_exclusive = model.bounds.get(item).is_none_or(|bounds| bounds.high <= 1);
            holders.push(options.iter().filter(|_| is_exclusive).map(|&option| {
                let mut uses = model.options[option as usize].iter();
                let own = uses.find(|used| used.item as usize == item);
                (option, own.map_or(0, |used| used.colour))
            }));
        }
        Ok(Prepared {
            longest_option: model.options.iter().map(<[_]>::len).max().unwrap_or(0),
            items,
            model,
            values,
            holders,
        })
    }

    /// The cover whose solutions are those that have the options of all these values. Each of those
    /// must cover an item that is covered exactly once. If two clash, there is no solution.
    ///
    /// It keeps the order of the items and options, and can be added to like any other, but a new
    /// option could take the place of a given.
    pub fn given<'a>(
        &self,
        control: &'a Control,
        givens: impl IntoIterator<Item = V>,
    ) -> Result<Cover<'a, K, V>>
    where
        K: 'a,
        V: 'a,
    {
        let (all, entries) = (&self.model.options, self.model.options.entries());
        control.reserve(size_of_val(entries) + all.len() * (9 + size_of::<V>()))?;
        let mut is_ruled_out = vec![false; all.len()];
        for value in givens {
            let given = self.values.get_index_of(&value);
            let given = given
                .ok_or_else(|| Error::internal("the encoder gives a value that no option has"))?;
            let (was_ruled_out, mut is_forced) = (is_ruled_out[given], false);
            for used in &all[given] {
                is_forced |= self.model.bounds.get(used.item as usize) == Some(&Bounds::ONCE);
                for &(rival, colour) in &self.holders[used.item as usize] {
                    is_ruled_out[rival as usize] |= used.colour == 0 || colour != used.colour;
                }
            }
            is_ruled_out[given] = was_ruled_out;
            if !is_forced {
                return Err(Error::internal(
                    "the encoder gives an option that has no item to be covered exactly once",
                ));
            }
        }
        // Which options stay cannot be foreseen, so they are gathered without a branch.
        let (mut kept, mut count) = (vec![0u32; all.len() + 1], 0);
        for (option, &is_ruled_out) in (0..).zip(&is_ruled_out) {
            kept[count] = option;
            count += usize::from(!is_ruled_out);
        }
        let kept = kept[..count].iter().map(|&option| option as usize);
        let mut options =
            Lists::with_capacity(count, entries.len().min(count * self.longest_option));
        (kept.clone()).for_each(|option| options.push(all[option].iter().copied()));
        let model = ExactCover {
            options,
            item_orders: self.model.item_orders.clone(),
            ..self.model.without_options()
        };
        let values = kept.map(|option| self.values[option].clone()).collect();
        Ok(Cover::resumed(control, self.items.clone(), model, values))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Model, small_covers};

    proptest! {
        #![proptest_config(crate::seeded::cases(400))]

        #[test]
        fn givens_keep_just_the_solutions_that_have_them(
            cover in small_covers(false),
            picks in prop::collection::vec(any::<prop::sample::Index>(), 0..4),
        ) {
            let control = Control::for_tests();
            let mut rules = Cover::new(&control);
            // Secondary items come first, so that they have to be renumbered.
            rules.at_most_once(cover.primary()..cover.items).unwrap();
            (0..cover.primary()).for_each(|item| rules.times(item, cover.multiplicity(item)).unwrap());
            for (option, uses) in (0..).zip(cover.options()) {
                rules.coloured_option(option, uses).unwrap();
            }
            let is_forcible = |&option: &u32| {
                cover.options[option as usize].iter().any(|used| cover.bounds.get(used.item as usize) == Some(&Bounds::ONCE))
            };
            let (forcible, others): (Vec<_>, Vec<_>) = (0..cover.options.len() as u32).partition(is_forcible);
            let givens = picks.iter().filter(|_| !forcible.is_empty()).map(|pick| *pick.get(&forcible)).collect_vec();
            let rules = rules.prepare().unwrap();
            let encoding = rules.given(&control, givens.clone()).unwrap().decode(|options| options).unwrap();
            let Model::ExactCover(rest) = &encoding.model else { unreachable!() };
            let found = rest.answers_in_order().iter().map(|answer| (encoding.decode)(answer)).collect_vec();
            let mut truth = cover.answers_in_order();
            truth.retain(|answer| givens.iter().all(|given| answer.contains(given)));
            prop_assert_eq!(found, truth);
            for wrong in others.into_iter().chain([u32::MAX]) {
                prop_assert!(rules.given(&control, [wrong]).is_err());
            }
        }
    }
}
