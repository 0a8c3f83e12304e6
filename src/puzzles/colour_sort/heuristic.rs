//! An admissible heuristic for the moves that are left, from a relaxation in which there is always
//! somewhere to pour.
//!
//! When pouring, every run must move, except one bottom run of each colour. With balls, every item
//! must move, except the bottom run of the tube where its colour gathers; and any of that colour
//! higher up in that tube must leave and come back. So the bound is the `cost` of all tubes, less
//! the best `saving` for each bottom colour. A tube that is too small for its colour saves nothing,
//! and a colour that may end in several tubes has so many of the best savings.
//!
//! To uncover a hidden item, all that is above it must move. That bound is the least `cost` of a tube.
//!
//! A move changes two tubes and one colour's saving, so a successor's bound follows from its
//! parent's without building it. That is what Goldenberg and others' "Enhanced Partial Expansion A*"
//! needs to know of a domain. Unlike there, every move is still looked at; only building and storing
//! its state are saved. The bound itself is argued above, and taken from no source.

use super::tube_table::{NEVER, Number, Step, Tube, TubeTable};

/// The sum of the `homes` greatest `savings`.
fn best_of(savings: impl Iterator<Item = u32> + Clone, homes: u32) -> u32 {
    let reaching = |least: u32| savings.clone().filter(|&saving| saving >= least).count() as u32;
    (1..)
        .map(reaching)
        .take_while(|&tubes| tubes > 0)
        .map(|tubes| tubes.min(homes))
        .sum()
}

/// Hands `receive` the lower bound, and the saving of each colour.
#[inline]
pub(super) fn with_bound<N: Number, T>(
    table: &TubeTable,
    tubes: &[N],
    receive: impl FnOnce(u32, &[u32]) -> T,
) -> T {
    let (mut few, mut many, colours) = ([0; 64], Vec::new(), table.homes.len());
    let savings = few.get_mut(..colours.max(1)).unwrap_or_else(|| {
        many.resize(colours, 0);
        &mut many
    });
    let (mut cost, all) = (
        0,
        tubes
            .iter()
            .map(|&number| &table.all[number.into() as usize]),
    );
    for tube in all.clone() {
        cost += tube.cost;
        let best = &mut savings[tube.bottom as usize];
        *best = tube.saving.max(*best);
    }
    if table.has_shared_colours {
        for (colour, &homes) in (0..).zip(&table.homes).filter(|&(_, &homes)| homes > 1) {
            let own = all
                .clone()
                .map(|tube| u32::from(tube.bottom == colour) * tube.saving);
            savings[colour as usize] = best_of(own, homes);
        }
    }
    receive(cost - savings.iter().sum::<u32>(), savings)
}

/// The fewest moves that could uncover a hidden item.
pub(super) fn to_uncover<N: Number>(table: &TubeTable, tubes: &[N]) -> u32 {
    let costs = tubes
        .iter()
        .map(|&number| table.all[number.into() as usize].cost);
    costs.min().unwrap_or(NEVER)
}

/// The lower bound after `step`, from the `bound` and the `savings` before it.
#[inline(always)]
pub(super) fn bound_after<N: Number>(
    table: &TubeTable,
    tubes: &[N],
    step: Step,
    bound: u32,
    savings: &[u32],
) -> u32 {
    let tube = |number: u32| &table.all[number as usize];
    let ([source, target], [left, filled]) = (step.before.map(tube), step.after.map(tube));
    let saving = |tube: &Tube| u32::from(tube.bottom == source.top) * tube.saving;
    let best = savings[source.top as usize];
    let changed = saving(left).max(saving(filled));
    let others = || {
        let places = (0..tubes.len()).filter(|place| !step.places.contains(place));
        places.map(|place| saving(tube(tubes[place].into())))
    };
    let best_after = if table.has_shared_colours {
        match [saving(source), saving(target)] == [saving(left), saving(filled)] {
            true => best,
            false => best_of(
                others().chain([saving(left), saving(filled)]),
                table.homes[source.top as usize],
            ),
        }
    } else if (changed >= best) | (saving(source).max(saving(target)) < best) {
        changed.max(best)
    } else {
        others().fold(changed, u32::max)
    };
    bound + best + left.cost + filled.cost - source.cost - target.cost - best_after
}

/// The inadmissible guess that steers a beam. Of two positions with one bound, that with more
/// empty tubes is less likely to get stuck.
pub(super) fn guess<N: Number>(empties: u32, tubes: &[N], bound: u32) -> u32 {
    let empty = tubes.partition_point(|&tube| tube.into() < empties);
    2 * bound + (tubes.len() - empty) as u32
}
