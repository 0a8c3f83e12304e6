//! The card game Set, as a tree of choices or as clauses.

mod clauses;
mod deal;
mod deck;
mod editor;
mod game;
mod lookup;
mod marks;
mod parse;
mod picture;
mod tree;
mod value;
mod warnings;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Editor, Encoder, Format, Game, Hint, Puzzle};
use crate::puzzles::common::row_checks::alone_if_most;
use crate::show::words::{counted, escaped};
use crate::show::{Picture, Text};
use value::Value;

/// Find the groups of cards in which each feature is the same on all or different on all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Set {
    /// The names of the features.
    features: Vec<String>,
    /// Each card's value for each feature. Equal cards are still different cards.
    cards: Vec<Vec<Value>>,
    /// The number of cards in a set.
    #[serde(default = "usual_size")]
    size: usize,
}

const fn usual_size() -> usize {
    3
}

/// A solution: the indices of the `cards` of one set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    cards: Vec<usize>,
}

impl Set {
    /// What it means that there is no solution.
    fn reason(&self) -> String {
        let (cards, size) = (counted(self.cards.len(), "card"), self.size);
        match self.cards.len() < size {
            true => format!(
                "a set takes {}, but the layout has {cards}",
                counted(size, "card")
            ),
            false => format!(
                "among any {size} of the {cards}, some feature is neither all the same nor all \
                 different"
            ),
        }
    }
}

impl Puzzle for Set {
    const NAME: &'static str = "set";
    const EXAMPLE: &'static str = include_str!("../../../models/set.json");
    const FORMATS: &'static [Format<Self>] = &[parse::FORMAT];
    const OTHER_ENCODERS: &'static [Encoder<Self>] = &[clauses::encode];
    const LISTS_ALL: bool = true;

    type Solution = Solution;

    fn validate(&self) -> Result<()> {
        if self.size == 0 {
            return Err(Error::input("a set needs at least one card").in_field("size"));
        }
        let width = self.features.len();
        let wrong = (0..self.cards.len()).filter(|&index| self.cards[index].len() != width);
        Error::all(wrong.clone().map(|index| {
            let (values, features) = (self.cards[index].len(), counted(width, "feature"));
            let cause = format!("the card has {} for {features}", counted(values, "value"));
            Error::input(cause).in_field(format!("cards[{index}]"))
        }))
        .map_err(|error| alone_if_most(error, wrong.count(), self.cards.len()))
    }

    fn doubt(&self) -> Result<()> {
        warnings::doubt(self)
    }

    fn warnings(&self) -> Vec<String> {
        warnings::warnings(self)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Solution>> {
        tree::encode(self, control)
    }

    fn check(&self, solution: &Solution) -> Result<(), String> {
        let chosen = &solution.cards;
        if chosen.len() != self.size {
            let wanted = counted(self.size, "card");
            return Err(format!("a set has {wanted}, not {}", chosen.len()));
        }
        if let Some(card) = chosen.iter().find(|&&card| card >= self.cards.len()) {
            let cards = counted(self.cards.len(), "card");
            return Err(format!(
                "there is no card {card} among the {cards}, numbered from 0"
            ));
        }
        if !chosen.is_sorted_by(|a, b| a < b) {
            return Err("the cards must be in ascending order, each once".into());
        }
        for (feature, name) in self.features.iter().enumerate() {
            let values = chosen.iter().map(|&card| &self.cards[card][feature]);
            if let Some(value) = repeated_but_not_shared(values) {
                return Err(format!(
                    "{} is {} on some of the cards: neither all the same nor all different",
                    escaped(name),
                    escaped(&value.to_string())
                ));
            }
        }
        Ok(())
    }

    fn render(&self, solution: &Solution) -> Text {
        let mut text = Text::default();
        text.push(solution.cards.iter().format("-"));
        text
    }

    fn picture(&self, solution: &Solution) -> Option<Picture> {
        Some(picture::cards(self, &solution.cards))
    }

    fn hint(&self, solution: &Solution) -> Option<Hint<Solution>> {
        let first = *solution.cards.first()?;
        let mut text = game::layout(self, &[first]);
        text.push(format!("\nCard {first} is in a set."));
        let step = Solution { cards: vec![first] };
        Some(Hint::new(step, self.size as u64, text))
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor::edit(self, editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        Some(Box::new(game::Finding::new(self.clone())))
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        deal::deal(dealer)
    }
}

/// A value that is on several of the cards, unless it is on all.
fn repeated_but_not_shared<'a>(
    mut values: impl ExactSizeIterator<Item = &'a Value> + Clone,
) -> Option<&'a Value> {
    // Millions of small sets are checked in a listing, and hashing would be most of its time.
    const FEW: usize = 16;
    if values.clone().all_equal() {
        return None;
    }
    if values.len() > FEW {
        return values.duplicates().next();
    }
    while let Some(value) = values.next() {
        if values.clone().any(|other| other == value) {
            return Some(value);
        }
    }
    None
}

#[cfg(test)]
impl Set {
    /// Cards between spaces, a letter a feature.
    fn lettered(cards: &str, size: usize) -> Self {
        let card = |card: &str| card.chars().map(|c| Value::Text(c.into())).collect();
        let cards: Vec<Vec<_>> = cards.split(' ').map(card).collect();
        Set {
            features: (0..cards[0].len()).map(|at| format!("f{at}")).collect(),
            cards,
            size,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wrong_answer_is_named() {
        let puzzle = Set::lettered("ax by cx cz", 3);
        let verdict = |cards: &[usize]| {
            puzzle.check(&Solution {
                cards: cards.into(),
            })
        };
        assert_eq!(verdict(&[0, 1, 3]), Ok(()));
        for (cards, rule) in [
            (&[0, 1][..], "3 cards, not 2"),
            (&[0, 1, usize::MAX], "no card"),
            (&[1, 0, 3], "ascending"),
            (&[0, 0, 0], "each once"),
            (&[0, 1, 2], "f1 is x on some"),
        ] {
            assert!(verdict(cards).unwrap_err().contains(rule), "{rule}");
        }
    }

    #[test]
    fn one_repeat_spoils_a_large_set() {
        let cards = Vec::from_iter(0..18);
        let verdict = |last| {
            let puzzle = Set::lettered(&('a'..='q').chain([last]).join(" "), 18);
            puzzle.check(&Solution {
                cards: cards.clone(),
            })
        };
        assert!(verdict('z').is_ok() && verdict('c').is_err());
    }
}
