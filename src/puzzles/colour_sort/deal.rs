//! Random levels.

use super::{Capacity, ColourSort, HIDDEN};
use crate::error::Result;
use crate::puzzle::Dealer;
use crate::puzzles::common::palette;

pub(super) fn deal(dealer: &mut Dealer<'_, ColourSort>) -> Result<ColourSort> {
    let mut puzzle = match dealer.template() {
        Some(template) => template.clone(),
        None => sorted(dealer)?,
    };
    let mut items = puzzle.tubes.concat();
    items.retain(|item| item != HIDDEN);
    dealer.shuffle(&mut items);
    for (place, item) in puzzle
        .tubes
        .iter_mut()
        .flatten()
        .filter(|place| *place != HIDDEN)
        .zip(items)
    {
        *place = item;
    }
    Ok(puzzle)
}

fn sorted(dealer: &mut Dealer<'_, ColourSort>) -> Result<ColourSort> {
    let capacity = dealer.size("capacity", 4, 2..=16)?;
    // A random level takes a little more than two moves for every three items.
    let hard_enough = (dealer.min_moves().min(1000) as usize * 4).div_ceil(3 * capacity) + 1;
    let colours = dealer.size("colours", hard_enough.clamp(6, 200), 2..=200)?;
    // With fewer, a large level is often unsolvable, or a solution is hard to find.
    let items = colours * capacity;
    let empty = dealer.size("empty", (2 + items / 64).max(items / 32), 1..=200)?;
    let name = |index: usize| match palette::NAMED[..32].get(index) {
        Some(named) => named.0.into(),
        None => format!("c{}", index + 1),
    };
    let full = (0..colours).map(|index| vec![name(index); capacity]);
    Ok(ColourSort {
        tubes: full.chain(vec![Vec::new(); empty]).collect(),
        capacity: Some(Capacity::All(capacity)),
        rule: dealer.setting("rule")?.unwrap_or_default(),
        ..ColourSort::default()
    })
}
