//! Random layouts.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Set, Value, usual_size};
use crate::error::{Error, Result};
use crate::puzzle::Dealer;

const USUAL: [(&str, [&str; 3]); 4] = [
    ("colour", ["red", "green", "purple"]),
    ("number", ["one", "two", "three"]),
    ("shape", ["oval", "diamond", "squiggle"]),
    ("shading", ["solid", "striped", "open"]),
];

/// The values of each feature: those on the cards, and all of a usual feature that they are among.
pub(super) fn pools(puzzle: &Set) -> Vec<Vec<Value>> {
    let words = |words: &[&str; 3]| words.map(|own| Value::Text(own.into())).to_vec();
    let numbers = [
        words(&["1", "2", "3"]),
        (1..=3).map(|own| Value::Number(own.into())).collect(),
    ];
    let usual = USUAL
        .iter()
        .map(|own| words(&own.1))
        .chain(numbers)
        .collect_vec();
    let pool = |feature: usize| {
        let shown = puzzle
            .cards
            .iter()
            .map(|card| card[feature].clone())
            .unique()
            .collect_vec();
        let whole = usual
            .iter()
            .find(|all| shown.iter().all(|own| all.contains(own)));
        whole.cloned().unwrap_or_else(|| {
            shown
                .into_iter()
                .sorted_by_cached_key(Value::to_string)
                .collect()
        })
    };
    (0..puzzle.features.len()).map(pool).collect()
}

pub(super) fn deal(dealer: &mut Dealer<'_, Set>) -> Result<Set> {
    if let Some(template) = dealer.template() {
        return Ok(Set {
            cards: draw(dealer, &pools(template), template.cards.len())?,
            ..template.clone()
        });
    }
    let size = dealer.size("size", usual_size(), 2..=26)?;
    let values = dealer.size("values", size.max(3), 2..=26)?;
    let cards = dealer.size("cards", 4 * size, size..=100_000)?;
    let enough = (cards - 1).ilog(values) as usize + 1;
    let features = dealer.size("features", enough.max(USUAL.len()), 1..=64)?;
    if features < enough {
        return Err(Error::input(format!(
            "{cards} different cards of {values} values take at least {enough} features"
        )));
    }
    let feature = |index: usize| match USUAL.get(index).filter(|_| values <= 3) {
        Some((name, usual)) => (name.to_string(), usual.map(String::from).to_vec()),
        None => (
            format!("feature {}", index + 1),
            ('a'..='z').map(String::from).collect(),
        ),
    };
    let (features, names): (_, Vec<_>) = (0..features).map(feature).unzip();
    let pool = |names: Vec<String>| names.into_iter().take(values).map(Value::Text).collect();
    Ok(Set {
        features,
        cards: draw(dealer, &names.into_iter().map(pool).collect_vec(), cards)?,
        size,
    })
}

/// Cards with a value from each pool. None comes again before all have come. In a deal like another,
/// every value shows if there are enough cards, as the next deal knows only the values that it sees.
fn draw(
    dealer: &mut Dealer<'_, Set>,
    pools: &[Vec<Value>],
    wanted: usize,
) -> Result<Vec<Vec<Value>>> {
    // A value is a number while drawing, and then a string of its own.
    const BYTES_A_VALUE: usize = 72;
    dealer
        .control()
        .reserve(wanted * pools.len() * BYTES_A_VALUE)?;
    let mut ticker = dealer.control().ticker();
    let possible = pools.iter().map(Vec::len).fold(1, usize::saturating_mul);
    let mut drawn = IndexSet::<Vec<usize>>::new();
    if dealer.template().is_some() {
        // For each feature, the cards that must have some value.
        let places = Vec::from_iter(pools.iter().map(|pool| {
            let mut values = (0..wanted.max(pool.len()))
                .map(|own| (own < pool.len()).then_some(own))
                .collect_vec();
            dealer.shuffle(&mut values);
            values
        }));
        for card in 0..wanted {
            ticker.tick()?;
            let value = |(pool, own): (&Vec<Value>, &Vec<Option<usize>>)| {
                own[card].unwrap_or_else(|| dealer.below(pool.len()))
            };
            drawn.insert(pools.iter().zip(&places).map(value).collect());
        }
    }
    while drawn.len() < wanted.min(possible) {
        ticker.tick()?;
        drawn.insert(pools.iter().map(|pool| dealer.below(pool.len())).collect());
    }
    let card = |card: &Vec<usize>| card.iter().zip(pools).map(|(&v, p)| p[v].clone()).collect();
    let cards = drawn.iter().cycle().take(wanted);
    cards
        .map(|values| Ok(ticker.tick().map(|()| card(values))?))
        .collect()
}
