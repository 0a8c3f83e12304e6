//! An exact cover that is built once, and solved under many sets of givens.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Cover;
use super::cover::{Items, ones};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Bounds, ExactCover, Lists, Use};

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
    /// The options of each item that is covered at most once.
    holders: Lists<Holders>,
    /// For each option, the set that [`Prepared::keep_compatible`] leaves, if the model is small.
    compatible: Lists<u64>,
}

/// A model of up to so many options has a table of which can stand together.
const MOST_TABULATED: usize = 1024;

/// Those of 64 options that give an item one colour, or none.
struct Holders {
    options: u64,
    word: u32,
    colour: u32,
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
            let place = |&option: &u32| {
                let mut uses = model.options[option as usize].iter();
                let own = uses.find(|used| used.item as usize == item);
                (
                    (option / 64, own.map_or(0, |used| used.colour)),
                    1 << (option % 64),
                )
            };
            let places = options
                .iter()
                .filter(|_| is_exclusive)
                .map(place)
                .sorted_unstable();
            holders.push((places.chunk_by(|&(key, _)| key).into_iter()).map(
                |((word, colour), alike)| Holders {
                    options: alike.map(|(_, bit): (_, u64)| bit).sum(),
                    word,
                    colour,
                },
            ));
        }
        let mut prepared = Prepared {
            items,
            model,
            values,
            holders,
            compatible: Lists::default(),
        };
        let options = prepared.values.len();
        let compatible = |option: usize| {
            let mut live = prepared.all_options();
            prepared.keep_compatible(option, &mut live);
            live
        };
        if options <= MOST_TABULATED {
            prepared.compatible = (0..options).map(compatible).collect();
        }
        Ok(prepared)
    }

    fn all_options(&self) -> Vec<u64> {
        let mut all = vec![u64::MAX; self.values.len() / 64 + 1];
        all[self.values.len() / 64] = !(u64::MAX << (self.values.len() % 64));
        all
    }

    /// Removes the options that clash with `given`.
    fn keep_compatible(&self, given: usize, live: &mut [u64]) {
        if given < self.compatible.len() {
            let compatible = self.compatible[given].iter();
            return (live.iter_mut().zip(compatible)).for_each(|(word, kept)| *word &= kept);
        }
        let own = live[given / 64] & 1 << (given % 64);
        for used in &self.model.options[given] {
            for rivals in &self.holders[used.item as usize] {
                if used.colour == 0 || rivals.colour != used.colour {
                    live[rivals.word as usize] &= !rivals.options;
                }
            }
        }
        live[given / 64] |= own;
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
        let mut live = self.all_options();
        for value in givens {
            let given = self.values.get_index_of(&value);
            let given = given
                .ok_or_else(|| Error::internal("the encoder gives a value that no option has"))?;
            self.keep_compatible(given, &mut live);
            let is_once =
                |used: &Use| self.model.bounds.get(used.item as usize) == Some(&Bounds::ONCE);
            if !all[given].iter().any(is_once) {
                return Err(Error::internal(
                    "the encoder gives an option that has no item to be covered exactly once",
                ));
            }
        }
        let kept = ones(&live);
        let model = ExactCover {
            options: all.selected(&kept),
            item_orders: self.model.item_orders.clone(),
            ..self.model.without_options()
        };
        let values = kept
            .iter()
            .map(|&option| self.values[option as usize].clone())
            .collect();
        Ok(Cover::resumed(control, self.items.clone(), model, values))
    }
}

#[cfg(test)]
mod tests {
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
