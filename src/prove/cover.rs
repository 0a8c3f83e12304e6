//! Finds a refutation of an exact cover, the shortest kinds first.

use itertools::iproduct;

use super::tuning::{ITEMS_PER_SLACK, LARGE_TREE, SMALL_TREE, TREE_GROWTH};
use crate::backends::bitset::evidence;
use crate::certify::tree::{Item, Tree, Walk, can_remember, merged};
use crate::certify::weights::{Invariant, Weights, slack, times};
use crate::certify::{Checked, Flaw, Refutation};
use crate::control::Control;
use crate::model::{Bounds, ExactCover, Model, Use};

/// `was_searched` says that a search of this very model has refuted it, so a large tree may do.
pub(crate) fn refutation(
    model: &Model,
    was_searched: bool,
    control: &Control,
) -> Checked<Option<Refutation>> {
    let Model::ExactCover(cover) = model else {
        return Ok(None);
    };
    let holds = |refutation: Option<Refutation>| match refutation {
        Some(own) => match own.check(model, None, control) {
            Ok(()) => Ok(Some(own)),
            Err(Flaw::False(_)) => Ok(None),
            Err(error) => Err(error),
        },
        None => Ok(None),
    };
    let (areas, slack) = by_area(cover, control)?;
    if slack < 0 {
        return Ok(Some(Refutation::Weights(areas)));
    }
    let tight = if slack == 0 { areas } else { Vec::new() };
    let mut found = holds(invariant(cover, tight, control)?)?;
    if found.is_none() {
        found = tree(cover, SMALL_TREE, control)?;
    }
    if found.is_none() {
        found = holds(evidence::lp_weights(cover, control)?.map(Refutation::Weights))?;
    }
    if found.is_none() && was_searched {
        found = tree(cover, LARGE_TREE, control)?;
    }
    Ok(found)
}

/// Weights that compare the area of some pieces with that of their cells, and their slack. The
/// pieces are taken to be the lowest or the highest item of each option.
fn by_area(cover: &ExactCover, control: &Control) -> Checked<(Weights, i128)> {
    let mut best = (Weights::new(), i128::MAX);
    for (sign, is_lowest) in iproduct!([1, -1], [true, false]) {
        let mut areas = control.filled(None, cover.items)?;
        for option in cover.options.iter() {
            let items = option
                .iter()
                .filter(|used| used.colour == 0)
                .map(|used: &Use| used.item);
            let area = sign * (items.clone().count() as i64 - 1);
            if let Some(piece) = if is_lowest { items.min() } else { items.max() } {
                let least = areas[piece as usize].get_or_insert(area);
                *least = area.min(*least);
            }
        }
        let weight = |area: Option<i64>| area.map_or(sign, |area| -area);
        let weights = Weights::from_iter((0..).zip(areas.into_iter().map(weight)));
        let slack = slack(cover, &weights, control)?;
        // Slack is of use only where cells that stay empty spend it.
        if slack < best.1 && (sign > 0 || slack < 0) {
            best = (weights, slack);
        }
    }
    Ok(best)
}

/// An invariant of `cover`, whose items are covered just as often as `tight` weights say.
fn invariant(cover: &ExactCover, tight: Weights, control: &Control) -> Checked<Option<Refutation>> {
    control.reserve(size_of_val(cover.options.entries()))?;
    let mut fixed = cover.clone();
    fixed.bounds = (0..cover.items).map(|item| times(cover, item)).collect();
    for &(item, weight) in tight.iter().filter(|own| own.1 != 0) {
        let bounds = &mut fixed.bounds[item as usize];
        *bounds = Bounds::exactly(if weight > 0 { bounds.high } else { bounds.low });
    }
    let is_needed = fixed.bounds != cover.bounds;
    Ok(
        evidence::invariant(&fixed, control)?.map(|(residues, modulus)| {
            Refutation::Invariant(Invariant {
                tight: if is_needed { tight } else { Vec::new() },
                modulus,
                residues,
            })
        }),
    )
}

/// A tree of at most `most` nodes. Each of the rules for branching is tried in rounds of growing size.
fn tree(cover: &ExactCover, most: usize, control: &Control) -> Checked<Option<Refutation>> {
    let merges = evidence::identical_items(cover);
    let mut orders = Vec::from_iter(cover.item_orders().map(<[u32]>::to_vec));
    let cover = merged(cover, &merges, control)?;
    let (mut weights, slack) = by_area(&cover, control)?;
    let may_stay_empty = |&(item, weight): &(u32, i64)| {
        let bounds = times(&cover, item as usize);
        weight > 0 && bounds.low < bounds.high
    };
    let cells = Vec::from_iter(weights.iter().filter(|own| own.1 > 0).map(|own| own.0));
    if slack > cells.len() as i128 / ITEMS_PER_SLACK || !weights.iter().any(may_stay_empty) {
        weights.clear();
    }
    // Only a fixed order makes cases repeat.
    orders.insert(0, cells);
    orders.retain(|_| can_remember(&cover));
    let mut rules = Vec::from_iter(
        [None]
            .into_iter()
            .chain(orders.iter().map(|own| Some(&own[..]))),
    );
    let mut nodes = if rules.len() > 1 { SMALL_TREE } else { most };
    while nodes <= most && !rules.is_empty() {
        for order in std::mem::take(&mut rules) {
            let walk = Walk::new(&cover, &weights, order.is_some(), control)?;
            match grow(walk, order, nodes, control)? {
                Growth::Whole(branches) => {
                    let remembers = order.is_some();
                    return Ok(Some(Refutation::Tree(Tree {
                        merges,
                        weights,
                        remembers,
                        branches,
                    })));
                }
                Growth::TooLarge => rules.push(order),
                Growth::Stuck => {}
            }
        }
        nodes *= TREE_GROWTH;
    }
    Ok(None)
}

enum Growth {
    Whole(Vec<u32>),
    TooLarge,
    /// The rule has no item to branch on.
    Stuck,
}

/// Branches on the item with the fewest cases. With an `order`, it is the first in that unless some
/// item has none.
fn grow(
    mut walk: Walk<'_>,
    order: Option<&[u32]>,
    most: usize,
    control: &Control,
) -> Checked<Growth> {
    let (mut branches, mut ticker) = (Vec::new(), control.ticker());
    while branches.len() < most {
        ticker.tick_by(walk.items.len() as u64 / 64)?;
        let open = (0..).zip(&walk.items);
        let fewest = open
            .filter_map(|(number, item)| Some((cases(item, walk.slack)?, number)))
            .min();
        let is_single = |&number: &u32| walk.items[number as usize].room() == 1;
        let is_open = |&number: &u32| cases(&walk.items[number as usize], walk.slack).is_some();
        let item = match (fewest, order) {
            (Some((0, item)), _) if is_single(&item) || walk.items[item as usize].is_short() => {
                Some(item)
            }
            (_, Some(order)) => order.iter().copied().filter(is_single).find(is_open),
            (fewest, None) => fewest.map(|(_, item)| item),
        };
        let Some(item) = item else {
            return Ok(Growth::Stuck);
        };
        branches.push(item);
        if !walk.branch(item)? {
            return Ok(Growth::Whole(branches));
        }
    }
    Ok(Growth::TooLarge)
}

/// How many cases a branch on `item` has, if it is of any use.
fn cases(item: &Item, slack: i128) -> Option<u32> {
    let waste = i128::from(item.weight) * i128::from(item.room());
    match item.covered < item.bounds.low {
        true => Some((item.covered + item.live + 1).saturating_sub(item.bounds.low)),
        false => (waste > 0).then(|| item.live + u32::from(waste <= slack)),
    }
}
