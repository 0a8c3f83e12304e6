//! No exact cover, by weights on the items.
//!
//! An option weighs what its items do, leaving out those that it gives a colour. So the options of
//! a solution together weigh as much as the items, each taken as often as it is covered.

use super::{Checked, index};
use crate::control::Control;
use crate::model::{Bounds, ExactCover, Use};

/// Items, each with its weight. Any other weighs nothing.
pub(crate) type Weights = Vec<(u32, i64)>;

/// How many options without a colour may have this item.
pub(crate) fn times(cover: &ExactCover, item: usize) -> Bounds {
    let secondary = Bounds { low: 0, high: 1 };
    cover.bounds.get(item).copied().unwrap_or(secondary)
}

pub(super) fn by_item(
    cover: &ExactCover,
    weights: &Weights,
    control: &Control,
) -> Checked<Vec<i64>> {
    let mut all = control.filled(0, cover.items)?;
    for &(item, weight) in weights {
        all[index(item, cover.items, "item")?] = weight;
    }
    Ok(all)
}

fn weight_of(option: &[Use], weights: &[i64]) -> i128 {
    let plain = option.iter().filter(|used| used.colour == 0);
    plain
        .map(|used| i128::from(weights[used.item as usize]))
        .sum()
}

/// The most that the items can weigh, less the least that any choice of options can.
pub(crate) fn slack(cover: &ExactCover, weights: &Weights, control: &Control) -> Checked<i128> {
    let (weights, mut ticker, mut slack) = (by_item(cover, weights, control)?, control.ticker(), 0);
    for (item, &weight) in weights.iter().enumerate() {
        let Bounds { low, high } = times(cover, item);
        slack += i128::from(weight) * i128::from(if weight > 0 { high } else { low });
    }
    for option in cover.options.iter() {
        ticker.tick()?;
        slack -= weight_of(option, &weights).min(0);
    }
    Ok(slack)
}

/// A Farkas certificate: the options cannot weigh as little as the items must.
pub(super) fn check(cover: &ExactCover, weights: &Weights, control: &Control) -> Checked {
    let slack = slack(cover, weights, control)?;
    ensure!(slack < 0, "the weights leave a slack of {slack}");
    Ok(())
}

/// A colouring argument: every option weighs a multiple of the modulus, and the items do not.
#[derive(Clone, Debug)]
pub(crate) struct Invariant {
    /// Weights that leave no slack. So an item that has one is covered as often as it may be if
    /// that is positive, and as seldom if it is negative.
    pub tight: Weights,
    pub modulus: u32,
    pub residues: Weights,
}

impl Invariant {
    pub(super) fn check(&self, cover: &ExactCover, control: &Control) -> Checked {
        let is_tight = self.tight.is_empty() || slack(cover, &self.tight, control)? <= 0;
        ensure!(is_tight, "the weights leave some slack");
        let tight = by_item(cover, &self.tight, control)?;
        let residues = by_item(cover, &self.residues, control)?;
        let is_multiple = |weight: i128| weight.unsigned_abs().is_multiple_of(self.modulus.into());
        let (mut ticker, mut total) = (control.ticker(), 0);
        for (number, option) in cover.options.iter().enumerate() {
            ticker.tick()?;
            let holds = is_multiple(weight_of(option, &residues));
            ensure!(holds, "option {number} weighs no multiple of the modulus");
        }
        for (item, &residue) in residues.iter().enumerate() {
            let Bounds { low, high } = times(cover, item);
            let is_fixed = residue == 0 || low == high || tight[item] != 0;
            ensure!(is_fixed, "item {item} is covered no fixed number of times");
            total += i128::from(residue) * i128::from(if tight[item] > 0 { high } else { low });
        }
        ensure!(
            !is_multiple(total),
            "the items weigh a multiple of the modulus too"
        );
        Ok(())
    }
}
