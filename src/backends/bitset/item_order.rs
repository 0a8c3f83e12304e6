//! Finds an order of the items in which the [`Frontier`] is narrow, whatever order they came in.

use itertools::Itertools;

use super::frontier::Frontier;
use super::tuning::{ITEM_WEIGHT, MOST_ITEM_PAIRS, REORDERING_GAIN};
use crate::backends::common::cuthill_mckee::cuthill_mckee;
use crate::backends::common::narrow_order::narrow_order;
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Bounds, ExactCover, Lists, Use};

/// The best frontier among `own`, those of the encoder's orders, and those that are found from the
/// graph in which two items are joined if an option has both. The effort is kept small beside the
/// `search_steps` that a count takes with no frontier.
pub(super) fn narrowest(
    cover: &ExactCover,
    own: Option<Frontier>,
    search_steps: f64,
    control: &Control,
) -> Result<Option<Frontier>, Stop> {
    let is_unit = |item: &u32| cover.bounds.get(*item as usize) == Some(&Bounds::ONCE);
    let pairs: usize = cover.options.iter().map(|uses| uses.len().pow(2)).sum();
    // Any other item has bits of its own in every state.
    let others = (0..cover.items as u32).filter(|item| !is_unit(item));
    if pairs > MOST_ITEM_PAIRS || others.count() >= 64 || cover.has_colours() {
        return Ok(own);
    }
    control.reserve(4 * pairs)?;
    control.ticker().tick_by(pairs as u64 / 8)?;
    let units = |uses: &[Use]| {
        uses.iter()
            .map(|used| used.item)
            .filter(is_unit)
            .collect_vec()
    };
    let graph = Lists::from_iter(cover.options.iter().map(units)).joined(cover.primary());
    let mut orders = cover.item_orders().map(<[u32]>::to_vec).collect_vec();
    let by_levels = cuthill_mckee(&graph, control)?;
    orders.push(by_levels.iter().rev().copied().collect());
    orders.extend(narrow_order(
        &graph,
        &by_levels,
        63,
        |_, _| ITEM_WEIGHT,
        search_steps,
        control,
    )?);
    orders.push(by_levels);
    let mut to_beat = own
        .as_ref()
        .map_or(f64::MAX, |own| own.states / REORDERING_GAIN);
    let mut best = own;
    for order in orders {
        control.check()?;
        let frontier = Frontier::new(&in_order(cover, &order), control);
        if let Some(better) = frontier.filter(|frontier| frontier.states <= to_beat) {
            to_beat = better.states;
            best = Some(better);
        }
    }
    Ok(best)
}

/// The same options, with the primary items of `order` numbered first.
fn in_order(cover: &ExactCover, order: &[u32]) -> ExactCover {
    let (mut reordered, items) = (cover.without_options(), 0..cover.items as u32);
    let listed = order.iter().copied();
    let listed = listed.filter(|&item| (item as usize) < cover.primary());
    let mut numbers = vec![0; cover.items];
    for (new, old) in listed.chain(items).unique().enumerate() {
        numbers[old as usize] = new as u32;
        if let Some(&bounds) = cover.bounds.get(old as usize) {
            reordered.bounds[new] = bounds;
        }
    }
    let renamed = |used: &Use| Use::plain(numbers[used.item as usize]);
    reordered.options = (cover.options.iter().map(|uses| uses.iter().map(renamed))).collect();
    reordered
}
