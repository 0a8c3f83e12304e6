//! Modular invariants, or colouring arguments: weights on the items under which every option weighs
//! nothing.
//!
//! Whatever options are chosen, the items that they cover then weigh nothing in all. A chessboard
//! colouring is one such weighting, and the sum of coordinates modulo 4 under tetrominoes another.
//! Such arguments are usually made by hand. We find them by sparse elimination modulo prime powers,
//! and give up where that grows dense.

use super::tuning::{INVARIANT_BASE_WORK, INVARIANT_WORK_PER_ENTRY, PRIME_POWERS};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{ExactCover, Witness};

/// A power of a prime. Modulo such a number, the coefficient with the fewest factors of the
/// prime divides all the others, which is what elimination needs.
#[derive(Clone, Copy)]
pub(super) struct Modulus {
    pub prime: u32,
    pub value: u32,
}

/// The moduli that are tried, in order.
pub(super) fn moduli() -> impl Iterator<Item = Modulus> {
    let powers = PRIME_POWERS.into_iter();
    powers.map(|(prime, value)| Modulus { prime, value })
}

/// Numbers, each with a coefficient other than zero, in ascending order.
pub(super) type Terms = Vec<(u32, u32)>;

impl Modulus {
    /// The greatest power of the prime that divides `number`, which is not zero.
    fn power_in(self, number: u32) -> u32 {
        let mut power = 1;
        while number.is_multiple_of(power * self.prime) {
            power *= self.prime;
        }
        power
    }

    /// The inverse of a number that the prime does not divide, by Euler's theorem.
    fn inverse(self, unit: u32) -> u32 {
        let exponent = self.value / self.prime * (self.prime - 1) - 1;
        (0..=exponent.ilog2()).rev().fold(1, |power, bit| {
            let square = power * power % self.value;
            if exponent >> bit & 1 == 1 {
                square * unit % self.value
            } else {
                square
            }
        })
    }

    /// The weight of all that `cover` asks for.
    pub fn weigh(self, cover: &ExactCover, weights: &Terms) -> u32 {
        weights.iter().fold(0, |sum, &(item, weight)| {
            (sum + cover.bounds[item as usize].low % self.value * weight) % self.value
        })
    }
}

/// Each item's weight as a linear form in parameters that are still free. Every option removes
/// one parameter, or confines it to multiples of a power of the prime.
struct Elimination {
    modulus: Modulus,
    forms: Vec<Terms>,
    /// For each parameter, the items whose forms have it, and perhaps some that had.
    users: Vec<Vec<u32>>,
    work: usize,
}

impl Elimination {
    /// Sorts terms, adds up those of one parameter, and drops zeros.
    fn tidy(&mut self, terms: &mut Terms) {
        let value = self.modulus.value;
        self.work += terms.len() + 1;
        terms.sort_unstable_by_key(|&(parameter, _)| parameter);
        terms.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 = (kept.1 + next.1) % value;
            }
            is_same
        });
        terms.retain(|&(_, coefficient)| coefficient != 0);
    }

    /// Makes `relation` zero for all values of the parameters.
    fn impose(&mut self, relation: &Terms) {
        let (modulus, value) = (self.modulus, self.modulus.value);
        // The least used parameter keeps the forms short, as the smaller set does in union-find.
        let rank = |&&(parameter, coefficient): &&(u32, u32)| {
            (
                modulus.power_in(coefficient),
                self.users[parameter as usize].len(),
            )
        };
        let Some(&(pivot, coefficient)) = relation.iter().min_by_key(rank) else {
            return;
        };
        let power = modulus.power_in(coefficient);
        let factor = value - modulus.inverse(coefficient / power);
        let replace = |&(parameter, other): &(u32, u32)| match parameter == pivot {
            true => (pivot, value / power % value),
            false => (parameter, other / power * factor % value),
        };
        let replacement: Terms = relation.iter().map(replace).collect();
        let mut users = std::mem::take(&mut self.users[pivot as usize]);
        users.sort_unstable();
        users.dedup();
        for item in users {
            let mut form = std::mem::take(&mut self.forms[item as usize]);
            if let Ok(at) = form.binary_search_by_key(&pivot, |term| term.0) {
                let (_, scale) = form.remove(at);
                let before = form.len();
                for &(parameter, coefficient) in &replacement {
                    let added = coefficient * scale % value;
                    if added != 0
                        && form[..before]
                            .binary_search_by_key(&parameter, |term| term.0)
                            .is_err()
                    {
                        self.users[parameter as usize].push(item);
                    }
                    form.push((parameter, added));
                }
                self.tidy(&mut form);
            }
            self.forms[item as usize] = form;
        }
    }
}

/// Weightings that generate all those for which the first `options` options weigh nothing.
/// Only items that are covered an exact number of times get a weight. The list is empty if
/// finding them would be much more work than reading the model.
pub(super) fn weightings(
    cover: &ExactCover,
    options: usize,
    modulus: Modulus,
    control: &Control,
) -> Result<Vec<Terms>, Stop> {
    const BYTES_AN_ITEM: usize = 160;
    if control.reserve(BYTES_AN_ITEM * cover.primary()).is_err() {
        return Ok(Vec::new());
    }
    let own_form = |(item, bounds): (u32, &crate::model::Bounds)| match bounds.low == bounds.high {
        true => vec![(item, 1)],
        false => Vec::new(),
    };
    let mut elimination = Elimination {
        modulus,
        forms: (0..).zip(&cover.bounds).map(own_form).collect(),
        users: (0..cover.primary() as u32).map(|item| vec![item]).collect(),
        work: 0,
    };
    let most_work = INVARIANT_WORK_PER_ENTRY * cover.options.entries().len() + INVARIANT_BASE_WORK;
    let (mut relation, mut ticker) = (Terms::new(), control.ticker());
    for uses in cover.options.iter().take(options) {
        let before = elimination.work;
        relation.clear();
        relation.extend(
            uses.iter()
                .filter_map(|used| elimination.forms.get(used.item as usize))
                .flatten(),
        );
        elimination.tidy(&mut relation);
        elimination.impose(&relation);
        ticker.tick_by(1 + (elimination.work - before) as u64 / 8)?;
        if elimination.work > most_work {
            return Ok(Vec::new());
        }
    }
    let mut weightings = vec![Terms::new(); cover.primary()];
    for (item, form) in (0..).zip(&elimination.forms) {
        for &(parameter, weight) in form {
            weightings[parameter as usize].push((item, weight));
        }
    }
    weightings.retain(|weights| !weights.is_empty());
    Ok(weightings)
}

/// An item with too few options, if there is one.
pub(super) fn uncoverable(cover: &ExactCover) -> Option<Witness> {
    let mut options = vec![0; cover.items];
    cover
        .options
        .entries()
        .iter()
        .for_each(|used| options[used.item as usize] += 1);
    let item = cover
        .bounds
        .iter()
        .zip(options)
        .position(|(bounds, options)| options < bounds.low);
    item.map(|item| Witness::Uncoverable(item as u32))
}

/// A weighting that shows that `cover` has no solution, if one is found.
pub(super) fn refutation(cover: &ExactCover, control: &Control) -> Result<Option<Witness>, Stop> {
    for modulus in moduli() {
        let mut found = weightings(cover, cover.options.len(), modulus, control)?.into_iter();
        if let Some(weights) = found.find(|weights| modulus.weigh(cover, weights) != 0) {
            return Ok(Some(Witness::weights(weights, modulus.value)));
        }
    }
    Ok(None)
}
