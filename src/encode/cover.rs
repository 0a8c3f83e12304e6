//! Builds an exact cover.

use std::hash::Hash;
use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::encoding::Reasons;
use super::{Encoding, Prepared};
use crate::control::{Control, Ticker};
use crate::error::{Error, Result};
use crate::model::{Bounds, ExactCover, Lists, Model, Objective, Use, Witness, limit_entries};

/// An exact cover over items of type `K`, whose options stand for values of type `V`.
///
/// Declare the items, then add the options. Ties in the search go to the item declared first, and
/// counting is fastest when a board's cells are declared line by line along its short side.
pub struct Cover<'a, K, V> {
    control: &'a Control,
    ticker: Ticker<'a>,
    items: Items<K>,
    /// Until [`Cover::decode`], items are numbered in the order of declaration.
    model: ExactCover,
    values: Vec<V>,
    /// So many options are known to name no item twice.
    verified: usize,
    /// Whether a primary item has been declared after a secondary one.
    is_out_of_order: bool,
    reasons: Option<Reasons<'a, K>>,
    cost: Option<Cost<'a, V>>,
}

/// A secondary item has no bounds. The covers that come from one [`Prepared`] share its items.
pub(super) type Items<K> = Arc<IndexMap<K, Option<Bounds>, FxBuildHasher>>;

type Cost<'a, V> = Box<dyn Fn(&V) -> i64 + Send + Sync + 'a>;

impl<'a, K, V> Cover<'a, K, V>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
    V: Clone + Send + Sync + 'a,
{
    /// A cover with no items yet, built under the limits of `control`.
    pub fn new(control: &'a Control) -> Self {
        Self::resumed(control, Items::default(), ExactCover::default(), Vec::new())
    }

    /// A cover that has its primary items first, and whose options are sound.
    pub(super) fn resumed(
        control: &'a Control,
        items: Items<K>,
        model: ExactCover,
        values: Vec<V>,
    ) -> Self {
        Cover {
            control,
            ticker: control.ticker(),
            items,
            verified: model.options.len(),
            is_out_of_order: false,
            model,
            values,
            reasons: None,
            cost: None,
        }
    }

    fn declare(
        &mut self,
        items: impl IntoIterator<Item = K>,
        bounds: Option<Bounds>,
    ) -> Result<()> {
        let (items, known) = (items.into_iter(), Arc::make_mut(&mut self.items));
        known.reserve(items.size_hint().0.min(1 << 12));
        for item in items {
            self.ticker.tick()?;
            if known.len() == known.capacity() {
                // Growing fills a new index at once, before the limits are looked at again.
                self.control.reserve(32 * known.len())?;
            }
            self.is_out_of_order |= bounds.is_some() && self.model.bounds.len() < known.len();
            self.model.bounds.extend(bounds);
            if known.insert(item, bounds).is_some() {
                return Err(Error::internal("the encoder declares an item twice"));
            }
        }
        self.model.items = known.len();
        limit_entries(known.len() as u64)
    }

    /// Declares primary items, each to be covered exactly once.
    pub fn exactly_once(&mut self, items: impl IntoIterator<Item = K>) -> Result<()> {
        self.declare(items, Some(Bounds::ONCE))
    }

    /// Declares a primary item to be covered a number of times within `times`.
    pub fn times(&mut self, item: K, times: RangeInclusive<u32>) -> Result<()> {
        if times.is_empty() {
            return Err(Error::internal("the encoder gives an item an empty range"));
        }
        let (low, high) = times.into_inner();
        self.declare([item], Some(Bounds { low, high }))
    }

    /// Declares secondary items, each to be covered at most once, or in one colour only.
    pub fn at_most_once(&mut self, items: impl IntoIterator<Item = K>) -> Result<()> {
        self.declare(items, None)
    }

    /// Adds an option that stands for `value` and covers `items`, of which one must be primary.
    pub fn option(&mut self, value: V, items: impl IntoIterator<Item = K>) -> Result<()> {
        self.coloured_option(value, items.into_iter().map(|item| (item, None)))
    }

    /// Adds an option that may give a colour to its secondary items. Options that give an item
    /// the same colour can share it.
    pub fn coloured_option(
        &mut self,
        value: V,
        items: impl IntoIterator<Item = (K, Option<u32>)>,
    ) -> Result<()> {
        let mut has_primary = false;
        for (key, colour) in items {
            self.ticker.tick()?;
            let (item, _, bounds) = self.items.get_full(&key).ok_or_else(undeclared)?;
            has_primary |= bounds.is_some();
            let colour = match (colour, bounds) {
                (None, _) => 0,
                (Some(colour), None) if colour < u32::MAX => colour + 1,
                (Some(_), None) => return Err(Error::internal("a colour must be below u32::MAX")),
                _ => return Err(Error::internal("the encoder colours a primary item")),
            };
            let item = item as u32;
            self.model.options.add(Use { item, colour });
        }
        if !has_primary {
            return Err(Error::internal(
                "the encoder has an option with no primary item",
            ));
        }
        limit_entries(self.model.options.entries().len() as u64)?;
        self.model.options.close();
        self.values.push(value);
        Ok(())
    }

    fn numbers(&self, keys: impl Iterator<Item = K>) -> Result<Vec<u32>> {
        let number = |key: K| self.items.get_index_of(&key).map(|item| item as u32);
        keys.map(number)
            .collect::<Option<_>>()
            .ok_or_else(undeclared)
    }

    /// States a symmetry by the image of each item, once all are declared. Generators are enough,
    /// and the identity says that there is no other. The engine verifies it before use.
    pub fn symmetry(&mut self, image: impl Fn(&K) -> K) -> Result<()> {
        let images = self.numbers(self.items.keys().map(image))?;
        self.model.symmetries.get_or_insert_default().push(images);
        Ok(())
    }

    /// Says that the model has no symmetry but those stated, so that it can be counted up to
    /// symmetry even if there is none.
    pub fn no_symmetry(&mut self) {
        self.model.symmetries.get_or_insert_default();
    }

    /// Suggests an item order for dynamic programming over a frontier, such as by columns where
    /// the items were declared by rows. An order is good if each option's items lie close together
    /// in it. It may leave items out, and affects only speed.
    pub fn sweep(&mut self, items: impl IntoIterator<Item = K>) -> Result<()> {
        let order = self.numbers(items.into_iter())?;
        self.model.item_orders.push(order);
        Ok(())
    }

    /// Asks for the lexicographically first solution: it has the first option added if any has,
    /// then the second, and so on.
    pub fn first_in_order(&mut self) {
        self.model.objective = Objective::FirstInOrder;
    }

    /// Asks for a solution whose options cost least together. `cost` gives what an option costs,
    /// which may be negative, from its value.
    pub fn cheapest(&mut self, cost: impl Fn(&V) -> i64 + Send + Sync + 'a) {
        self.model.objective = Objective::Cheapest;
        self.cost = Some(Box::new(cost));
    }

    /// Puts the reason for "unsolvable" into the puzzle's words, where `reasons` has any.
    pub fn explain(&mut self, reasons: impl Fn(Witness<K>) -> Option<String> + Send + Sync + 'a) {
        self.reasons = Some(Box::new(reasons));
    }

    /// Puts the primary items first, and verifies the options.
    fn settle(&mut self) -> Result<()> {
        if self.is_out_of_order {
            let items = Arc::make_mut(&mut self.items);
            let mut order: Vec<u32> = (0..items.len() as u32).collect();
            order.sort_by_cached_key(|&item| items[item as usize].is_none());
            renumber(&mut self.model, &order);
            items.sort_by_cached_key(|_, bounds| bounds.is_none());
        }
        verify(&self.model, self.verified)
    }

    /// Ends the part of a model that many puzzles share: its items, options and sweeps. An objective,
    /// symmetries and reasons are stated afterwards, on each cover from [`Prepared::given`].
    pub fn prepare(mut self) -> Result<Prepared<K, V>>
    where
        V: Hash + Eq,
    {
        if self.model.objective != Objective::Any
            || self.model.symmetries.is_some()
            || self.reasons.is_some()
        {
            return Err(Error::internal(
                "the encoder prepares more than items, options and sweeps",
            ));
        }
        self.settle()?;
        Prepared::new(self.items, self.model, self.values)
    }

    /// Ends the model. `decode` gets the values of the chosen options, in the order added.
    pub fn decode<S>(
        mut self,
        decode: impl Fn(Vec<V>) -> S + Send + Sync + 'a,
    ) -> Result<Encoding<'a, S>> {
        self.settle()?;
        let (items, values, mut model) = (self.items, self.values, self.model);
        if let Some(cost) = self.cost.filter(|_| model.objective == Objective::Cheapest) {
            model.costs = values.iter().map(cost).collect();
        }
        let encoding = Encoding::new(Model::ExactCover(model), move |answer| {
            decode(
                ascending(answer, values.len())
                    .into_iter()
                    .map(|option| values[option as usize].clone())
                    .collect(),
            )
        });
        let Some(reasons) = self.reasons else {
            return Ok(encoding);
        };
        Ok(encoding.explained(move |witness| {
            reasons(witness.map(|item| items.keys()[item as usize].clone()))
        }))
    }
}

/// The options of an answer, sorted. In a small model a bitset does that quicker.
fn ascending(answer: &[u32], options: usize) -> Vec<u32> {
    let (mut sorted, mut words) = (Vec::new(), [0u64; 16]);
    if let Some(words) = words.get_mut(..options.div_ceil(64)) {
        (answer.iter()).for_each(|&option| words[option as usize / 64] |= 1 << (option % 64));
        sorted = ones(words);
    }
    // A repeated option is a fault, which must reach the puzzle's check.
    if sorted.len() < answer.len() {
        answer.clone_into(&mut sorted);
        sorted.sort_unstable();
    }
    sorted
}

/// The set bits of `words`, ascending.
pub(super) fn ones(words: &[u64]) -> Vec<u32> {
    let mut ones = Vec::with_capacity(words.iter().map(|word| word.count_ones() as usize).sum());
    for (first, mut word) in (0..).step_by(64).zip(words.iter().copied()) {
        ones.extend((0..word.count_ones()).map(|_| {
            let bit = word.trailing_zeros();
            word &= word - 1;
            first + bit
        }));
    }
    ones
}

fn undeclared() -> Error {
    Error::internal("the encoder uses an item that it has not declared")
}

/// Makes item `order[i]` item `i`.
fn renumber(model: &mut ExactCover, order: &[u32]) {
    let mut number = vec![0; order.len()];
    for (new, &old) in (0..).zip(order) {
        number[old as usize] = new;
    }
    let renamed = |used: &Use| Use {
        item: number[used.item as usize],
        ..*used
    };
    model.options = Lists::from_iter(model.options.iter().map(|uses| uses.iter().map(renamed)));
    for images in model.symmetries.iter_mut().flatten() {
        let image = |&old: &u32| {
            images
                .get(old as usize)
                .map(|&image| number[image as usize])
        };
        *images = order.iter().filter_map(image).collect();
    }
    for item in model.item_orders.iter_mut().flatten() {
        *item = number[*item as usize];
    }
}

fn verify(model: &ExactCover, first: usize) -> Result<()> {
    let unverified = first..model.options.len();
    let mut last_user = vec![
        usize::MAX;
        if unverified.is_empty() {
            0
        } else {
            model.items
        }
    ];
    for option in unverified {
        for used in &model.options[option] {
            if std::mem::replace(&mut last_user[used.item as usize], option) == option {
                return Err(Error::internal(
                    "the encoder names an item twice in one option",
                ));
            }
        }
    }
    if model
        .symmetries
        .iter()
        .flatten()
        .any(|images| images.len() != model.items)
    {
        return Err(Error::internal(
            "the encoder declares an item after a symmetry",
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primary_items_come_first_and_witnesses_keep_their_keys() -> Result<()> {
        let control = Control::for_tests();
        let mut cover = Cover::new(&control);
        cover.at_most_once(["x"])?;
        cover.exactly_once(["a", "b"])?;
        cover.option('p', ["x", "a"])?;
        cover.option('q', ["b"])?;
        cover.explain(|witness| Some(format!("{witness:?}")));
        let encoding = cover.decode(String::from_iter)?;
        let Model::ExactCover(model) = &encoding.model else {
            unreachable!()
        };
        assert_eq!(model.options[0], [Use::plain(2), Use::plain(0)]);
        assert_eq!((encoding.decode)(&[1, 0]), "pq");
        let reason = encoding.explain.unwrap()(Witness::Uncoverable(1));
        assert_eq!(reason.unwrap(), r#"Uncoverable("b")"#);
        Ok(())
    }

    #[test]
    fn faults_in_an_encoder_are_errors() {
        let control = Control::for_tests();
        for (items, cause) in [
            (vec!["a", "z"], "not declared"),
            (vec!["x"], "no primary item"),
            (vec!["a", "a"], "twice"),
        ] {
            let mut cover = Cover::new(&control);
            cover.exactly_once(["a"]).unwrap();
            cover.at_most_once(["x"]).unwrap();
            let built = cover.option((), items).and_then(|()| cover.decode(|_| ()));
            assert!(built.err().unwrap().to_string().contains(cause));
        }
    }
}
