//! The game: find every set among the cards, which stay where they are.

use indexmap::IndexSet;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::marks::{Face, Mark, marks};
use super::{Set, Solution, Value, picture};
use crate::puzzle::{Game, Puzzle};
use crate::puzzles::common::palette;
use crate::show::words::{centred, counted, escaped, listed};
use crate::show::{Picture, Style, Text};

const LINE_WIDTH: usize = 78;
const WIDEST_CARD: usize = 24;

/// The lines of a card. A usual one shows its symbols, and in words all but their number.
fn face(card: &[Value], marks: Option<&[Mark]>) -> Vec<(String, Style)> {
    let plain = Style::default();
    let symbols = marks.map(Face::of).map(|face| {
        (
            face.text(),
            face.colour.map_or(plain, |own| plain.colour(own)),
        )
    });
    let is_told =
        |&(at, _): &(usize, _)| !marks.is_some_and(|marks| matches!(marks[at], Mark::Number(_)));
    let words = card.iter().enumerate().filter(is_told).map(|(_, value)| {
        let word = escaped(&value.to_string());
        let style = palette::named(&word).map_or(plain, |colour| plain.on(colour));
        (word, style)
    });
    symbols.into_iter().chain(words).collect()
}

/// The cards, each a spot. Those that are `marked` have a double frame.
pub(super) fn layout(puzzle: &Set, marked: &[usize]) -> Text {
    let usual: Option<Vec<_>> = puzzle.cards.iter().map(|card| marks(card)).collect();
    let faces = (0..puzzle.cards.len()).map(|card| {
        face(
            &puzzle.cards[card],
            usual.as_ref().map(|all| &all[card][..]),
        )
    });
    let (cards, faces) = (puzzle.cards.len(), faces.collect_vec());
    let features = faces.iter().map(Vec::len).max().unwrap_or(0);
    let widest = faces.iter().flatten().map(|(label, _)| label.width()).max();
    let width = widest
        .unwrap_or(0)
        .clamp(cards.to_string().len() + 2, WIDEST_CARD);
    let mut text = Text::default();
    for band in &(0..cards).chunks(LINE_WIDTH / (width + 3)) {
        let band = band.collect_vec();
        for line in 0..features + 2 {
            for &card in &band {
                let (frame, spot) = match marked.contains(&card) {
                    true => (["╔", "╗", "╚", "╝", "═", "║"], Style::default().bold()),
                    false => (["╭", "╮", "╰", "╯", "─", "│"], Style::default()),
                };
                let spot = spot.spot(card);
                let edge = |name: String| name.clone() + &frame[4].repeat(width - name.len());
                text.push(if card == band[0] { "" } else { " " });
                if line == 0 {
                    text.styled(
                        [frame[0], &edge(format!(" {card} ")), frame[1]].concat(),
                        spot,
                    );
                } else if line > features {
                    text.styled([frame[2], &edge(String::new()), frame[3]].concat(), spot);
                } else {
                    let (value, style) = faces[card].get(line - 1).cloned().unwrap_or_default();
                    let style = if marked.contains(&card) {
                        style.bold()
                    } else {
                        style
                    }
                    .spot(card);
                    text.styled(frame[5], spot);
                    text.styled(centred(&value, width), style);
                    text.styled(frame[5], spot);
                }
            }
            text.push('\n');
        }
    }
    text
}

pub(super) struct Finding {
    puzzle: Set,
    picked: Vec<usize>,
    found: IndexSet<Vec<usize>>,
}

impl Finding {
    fn found_in_words(&self) -> String {
        let sets = self.found.iter().map(|set| set.iter().join("-"));
        if self.found.is_empty() {
            String::new()
        } else {
            format!("Found {}", listed(sets))
        }
    }

    pub fn new(puzzle: Set) -> Self {
        Finding {
            puzzle,
            picked: Vec::new(),
            found: IndexSet::new(),
        }
    }
}

impl Game<Set> for Finding {
    fn instructions(&self) -> String {
        let cards = counted(self.puzzle.size, "card");
        format!("Find every set: {cards} with each feature all the same or all different.")
    }

    fn view(&self) -> Text {
        let mut text = layout(&self.puzzle, &self.picked);
        text.push(self.found_in_words());
        text
    }

    fn picture(&self) -> Option<Picture> {
        Some(picture::game(
            &self.puzzle,
            &self.picked,
            &self.found_in_words(),
        ))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        if spot >= self.puzzle.cards.len() {
            return Err(format!("there is no card {spot}"));
        }
        if let Some(at) = self.picked.iter().position(|&card| card == spot) {
            self.picked.remove(at);
        } else if self.picked.len() + 1 < self.puzzle.size {
            self.picked.push(spot);
        } else {
            let cards = self
                .picked
                .iter()
                .copied()
                .chain([spot])
                .sorted_unstable()
                .collect();
            let group = Solution { cards };
            self.puzzle.check(&group)?;
            if !self.found.insert(group.cards) {
                return Err("that set has been found already".into());
            }
            self.picked.clear();
        }
        Ok(())
    }

    fn numbers(&self, _: usize) -> Vec<(usize, Vec<usize>)> {
        (0..self.puzzle.cards.len())
            .map(|card| (card, vec![card]))
            .collect()
    }

    fn moves_made(&self) -> u64 {
        self.found.len() as u64
    }

    fn remaining(&self) -> Result<Set, String> {
        Ok(self.puzzle.clone())
    }

    fn winning_moves(&self, solutions: &[Solution]) -> Vec<Vec<usize>> {
        let sets = solutions.iter().map(|set| set.cards.clone());
        sets.filter(|set| !self.found.contains(set)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usual_card_shows_its_symbols() {
        let deck = r#"{"features": ["a", "b", "c"], "cards": [[2, "open", "diamond"]]}"#;
        let text = layout(&serde_json::from_str(deck).unwrap(), &[]).to_string();
        assert_eq!(
            text,
            "╭ 0 ────╮\n│  ◇ ◇  │\n│ open  │\n│diamond│\n╰───────╯\n"
        );
    }

    #[test]
    fn a_set_counts_once_and_a_wrong_card_says_why() {
        let mut game = Finding::new(Set::lettered("ax by cx cz", 3));
        for card in [1, 2, 2, 0] {
            game.choose(card).unwrap();
        }
        assert!(game.choose(2).unwrap_err().contains("f1 is x"));
        for card in [3, 0, 1] {
            game.choose(card).unwrap();
        }
        assert!(game.choose(3).unwrap_err().contains("already"));
        let only = Solution {
            cards: vec![0, 1, 3],
        };
        assert!(game.moves_made() == 1 && game.winning_moves(&[only]).is_empty());
    }
}
