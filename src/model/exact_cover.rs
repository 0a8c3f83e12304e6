//! Exact cover, with secondary items, colours and multiplicities.

use super::{Feature, Lists, Objective};

/// Choose options so that each primary item is covered as often as it asks, and each secondary
/// item at most once or in one colour only.
///
/// Items are numbered from 0, the primary ones first. Every option has a primary item, and names
/// no item twice. An answer is the numbers of the chosen options, in any order.
#[derive(Clone, Debug, Default, Hash)]
pub struct ExactCover {
    /// How often each primary item is covered.
    pub(crate) bounds: Vec<Bounds>,
    pub(crate) items: usize,
    pub(crate) options: Lists<Use>,
    /// `Any`, `FirstInOrder` or `Cheapest`.
    pub(crate) objective: Objective,
    /// For each option, under `Cheapest`.
    pub(crate) costs: Vec<i64>,
    /// Permutations of the items that generate the symmetries, if the encoder states them.
    pub(crate) symmetries: Option<Vec<Vec<u32>>>,
    pub(crate) item_orders: Vec<Vec<u32>>,
}

/// The least and the most times that an item is covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub low: u32,
    pub high: u32,
}

impl Bounds {
    pub const ONCE: Bounds = Bounds::exactly(1);

    pub const fn exactly(times: u32) -> Self {
        Bounds {
            low: times,
            high: times,
        }
    }
}

/// An item in an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Use {
    pub item: u32,
    /// From 1; zero means that the option shares the item with no other.
    pub colour: u32,
}

impl Use {
    pub const fn plain(item: u32) -> Self {
        Use { item, colour: 0 }
    }
}

impl ExactCover {
    /// The number of items, primary and secondary.
    pub fn items(&self) -> usize {
        self.items
    }

    /// The number of primary items.
    pub fn primary(&self) -> usize {
        self.bounds.len()
    }

    /// The least and the most times that a primary item is covered.
    pub fn multiplicity(&self, item: usize) -> std::ops::RangeInclusive<u32> {
        self.bounds[item].low..=self.bounds[item].high
    }

    /// Each option's items, with the colour that it gives them, if any.
    pub fn options(&self) -> impl Iterator<Item = impl Iterator<Item = (usize, Option<u32>)>> {
        let pair = |used: &Use| {
            (
                used.item as usize,
                (used.colour != 0).then_some(used.colour),
            )
        };
        self.options
            .iter()
            .map(move |option| option.iter().map(pair))
    }

    /// What each option costs under [`Objective::Cheapest`]. Under any other, it is empty.
    pub fn costs(&self) -> &[i64] {
        &self.costs
    }

    pub(super) fn cost_of(&self, answer: &[u32]) -> i128 {
        let costs = answer.iter().map(|&option| self.costs[option as usize]);
        costs.map(i128::from).sum()
    }

    pub(super) fn trivial_bound(&self) -> i128 {
        self.costs.iter().map(|&cost| i128::from(cost.min(0))).sum()
    }

    /// Orders of the items that the encoder suggests beside their own, such as by columns where
    /// they are numbered by rows. Taking the items so keeps the frontier short. An order may leave
    /// items out, and affects only speed.
    pub fn item_orders(&self) -> impl Iterator<Item = &[u32]> {
        self.item_orders.iter().map(Vec::as_slice)
    }

    /// The same items, with no options, objective or hints.
    pub(crate) fn without_options(&self) -> Self {
        ExactCover {
            bounds: self.bounds.clone(),
            items: self.items,
            ..Self::default()
        }
    }

    pub(crate) fn has_colours(&self) -> bool {
        // A fold is vectorised, where a search that may end early is not.
        let colours = |uses: &[Use]| uses.iter().fold(0, |all, used| all | used.colour);
        (self.options.entries().chunks(256)).any(|uses| colours(uses) != 0)
    }

    pub(crate) fn has_multiplicities(&self) -> bool {
        let differences = self.bounds.iter().map(|own| (own.low ^ 1) | (own.high ^ 1));
        differences.fold(0, |all, own| all | own) != 0
    }

    pub(super) fn features(&self) -> Vec<Feature> {
        let colours = self.has_colours().then_some(Feature::Colours);
        let multiplicities = self.has_multiplicities().then_some(Feature::Multiplicities);
        colours.into_iter().chain(multiplicities).collect()
    }
}
