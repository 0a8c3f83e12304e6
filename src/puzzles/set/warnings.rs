//! Points out what is probably a mistake in a table of cards.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Set, Value};
use crate::error::{Result, nearest};
use crate::puzzles::common::spelling::{differing_in_case, refuse_lookalikes};
use crate::show::words::escaped;

const MOST_WARNINGS: usize = 10;
/// A feature with more values than this is not searched for misspellings.
const MOST_VALUES: usize = 40;

type Totals<'a> = IndexMap<&'a Value, usize, FxBuildHasher>;

/// Each feature's name, with how often each of its values appears.
fn totals(puzzle: &Set) -> impl Iterator<Item = (&String, Totals<'_>)> {
    let mut totals = vec![Totals::default(); puzzle.features.len()];
    for card in &puzzle.cards {
        for (value, totals) in card.iter().zip(&mut totals) {
            *totals.entry(value).or_default() += 1;
        }
    }
    puzzle.features.iter().zip(totals)
}

fn is_id(name: &str, totals: &Totals<'_>, puzzle: &Set) -> bool {
    let is_named_id = ["id", "#", "no", "no.", "index"].contains(&&*name.to_lowercase());
    let is_long = totals.len() > puzzle.size.saturating_add(1).max(4);
    totals.len() == puzzle.cards.len() && (is_named_id || is_long)
}

fn names(totals: &Totals<'_>) -> Vec<String> {
    totals.keys().map(ToString::to_string).collect()
}

pub(super) fn doubt(puzzle: &Set) -> Result<()> {
    let refuse = |(_, totals)| refuse_lookalikes(&mut names(&totals).iter().map(String::as_str));
    let refusal = totals(puzzle).try_for_each(refuse);
    refusal.map_err(|error| error.in_field("cards"))
}

pub(super) fn warnings(puzzle: &Set) -> Vec<String> {
    let mut warnings = Vec::from_iter(misspelling(puzzle));
    for (name, totals) in totals(puzzle) {
        if is_id(name, &totals, puzzle) {
            let name = escaped(name);
            warnings.push(format!("`{name}` is different on every card and looks like an id, but it counts as a feature"));
        }
        warnings.extend(differing_in_case(
            &mut names(&totals).iter().map(String::as_str),
        ));
    }
    warnings.truncate(MOST_WARNINGS);
    warnings
}

/// The first feature that has one value written in two ways, or a lone value near another.
pub(super) fn misspelling(puzzle: &Set) -> Option<String> {
    totals(puzzle).find_map(|(name, totals)| {
        let is_searched = totals.len() <= MOST_VALUES && !is_id(name, &totals, puzzle);
        let fault = is_searched.then(|| misspelt_value(&totals, puzzle.size))??;
        Some(format!("`{}` {fault}", escaped(name)))
    })
}

fn misspelt_value(totals: &Totals<'_>, size: usize) -> Option<String> {
    let names = names(totals);
    names.iter().enumerate().find_map(|(at, name)| {
        if names[..at].contains(name) {
            return Some(format!(
                "has {name} both with and without quotes, which are different values"
            ));
        }
        let number = |name: &str| name.parse::<f64>().ok();
        let is_same_number =
            |other: &&String| number(name).is_some() && number(other) == number(name);
        let is_same_word =
            |other: &&String| other.trim_end_matches('.') == name.trim_end_matches('.');
        if let Some(other) = names[..at]
            .iter()
            .find(|other| is_same_number(other) || is_same_word(other))
        {
            return Some(format!(
                "has both {other} and {name}, which are different values"
            ));
        }
        let is_word = name.chars().count() > 2 && !name.contains(|c: char| c.is_numeric());
        let is_suspect = is_word && totals[at] == 1 && totals.len() > size;
        let others = names
            .iter()
            .zip(totals.values())
            .filter(|&(_, &total)| total > 1)
            .map(|(other, _)| other.as_str())
            .filter(|other| strsim::damerau_levenshtein(name, other) <= 1 + name.len() / 6);
        let near = is_suspect.then(|| nearest(name, others))??;
        let (name, near) = (escaped(name), escaped(near));
        Some(format!(
            "is `{name}` on one card only; the nearest other value is `{near}`"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warned(values: &str) -> String {
        let cards = values.replace(',', "],[");
        let json = format!(r#"{{"features":["f"],"cards":[[{cards}]]}}"#);
        warnings(&serde_json::from_str(&json).unwrap()).concat()
    }

    #[test]
    fn ids_misspellings_and_quoted_numbers_are_pointed_out() {
        assert!(warned("1,2,3,4,5").contains("looks like an id"));
        assert!(warned(r#""red","red","rde","blue","green""#).contains("other value is `red`"));
        assert!(warned(r#""oval.","oval""#).contains("both oval. and oval"));
        assert!(warned(r#"1,1,"1""#).contains("quotes"));
        assert!(warned(r#"1,1,"1.0""#).contains("both 1 and 1.0"));
        assert_eq!(warned(r#""red","green","blue""#), "");
        assert_eq!(warned(r#""red","red","green","green","blue","grey""#), "");
    }
}
