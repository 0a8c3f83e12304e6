//! Points out what is probably a mistake in a table of cards.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Set, Value};
use crate::error::nearest;
use crate::puzzles::common::spelling::lookalikes;
use crate::show::words::escaped;

const MOST_WARNINGS: usize = 10;
/// A feature with more values than this is not searched for misspellings.
const MOST_VALUES: usize = 40;

pub(super) fn warnings(puzzle: &Set) -> Vec<String> {
    let mut totals = vec![IndexMap::<_, usize, FxBuildHasher>::default(); puzzle.features.len()];
    for card in &puzzle.cards {
        for (value, totals) in card.iter().zip(&mut totals) {
            *totals.entry(value).or_default() += 1;
        }
    }
    let warnings = puzzle
        .features
        .iter()
        .zip(&totals)
        .filter_map(|(name, totals)| {
            let is_named_id = ["id", "#", "no", "no.", "index"].contains(&&*name.to_lowercase());
            let is_long = totals.len() > puzzle.size.saturating_add(1).max(4);
            let fault = if totals.len() == puzzle.cards.len() && (is_named_id || is_long) {
                "is different on every card and looks like an id, but it counts as a feature".into()
            } else {
                misspelling(totals, puzzle.size)?
            };
            Some(format!("`{}` {fault}", escaped(name)))
        });
    warnings.take(MOST_WARNINGS).collect()
}

/// Two values that are written alike, or a lone value near another where there are many.
fn misspelling(totals: &IndexMap<&Value, usize, FxBuildHasher>, size: usize) -> Option<String> {
    if totals.len() > MOST_VALUES {
        return None;
    }
    let names = Vec::from_iter(totals.keys().map(ToString::to_string));
    if let Some(alike) = lookalikes(names.iter().map(String::as_str)).first() {
        return Some(format!("has values that look alike: {alike}"));
    }
    names.iter().enumerate().find_map(|(at, name)| {
        if names[..at].contains(name) {
            return Some(format!(
                "has {name} both with and without quotes, which are different values"
            ));
        }
        let number = |name: &str| name.parse::<f64>().ok();
        let is_same_number =
            |other: &&String| number(name).is_some() && number(other) == number(name);
        if let Some(other) = names[..at].iter().find(is_same_number) {
            return Some(format!(
                "has both {other} and {name}, which are different values"
            ));
        }
        let is_word = name.chars().count() > 2 && !name.contains(|c: char| c.is_numeric());
        let is_suspect = is_word && totals[at] == 1 && totals.len() > size;
        let others = names
            .iter()
            .map(String::as_str)
            .filter(|other| other != name);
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
        assert!(warned(r#"1,1,"1""#).contains("quotes"));
        assert!(warned(r#"1,1,"1.0""#).contains("both 1 and 1.0"));
        assert_eq!(warned(r#""red","green","blue""#), "");
    }
}
