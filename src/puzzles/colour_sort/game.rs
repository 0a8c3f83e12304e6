//! The game: choose a tube, then the one to pour it into.

use indexmap::IndexSet;

use super::position::Position;
use super::{ColourSort, Goal, HIDDEN, Move, Rule, Solution, editor, picture, text};
use crate::error::Result;
use crate::puzzle::{Game, Question};
use crate::puzzles::common::palette::NAMED;
use crate::show::words::escaped;
use crate::show::{Picture, Text};

/// The spot of the first colour that a hidden item can be given. Links hold these spots.
const FIRST_COLOUR: usize = 1_000_000;

pub(super) struct Pouring {
    position: Position,
    lifted: Option<usize>,
    last: Option<Move>,
    moves: u64,
    /// The first position, with the hidden items that have been named. They never move.
    start: Position,
    has_learnt: bool,
    /// The colours of the level, and then all that have a name.
    colours: IndexSet<String>,
}

impl Pouring {
    pub fn new(puzzle: &ColourSort) -> Self {
        let position = Position::of(puzzle);
        let own = position
            .names
            .iter()
            .map(String::as_str)
            .filter(|&own| own != HIDDEN);
        Pouring {
            colours: own
                .chain(NAMED.iter().map(|own| own.0))
                .map(String::from)
                .collect(),
            start: position.clone(),
            position,
            lifted: None,
            last: None,
            moves: 0,
            has_learnt: false,
        }
    }

    fn name_uncovered(&mut self, colour: usize) -> Result<(), String> {
        let tube = self
            .position
            .uncovered()
            .ok_or("no hidden item is uncovered")?;
        let (colour, level) = (
            self.colours
                .get_index(colour)
                .ok_or("there is no such colour")?,
            self.position.tubes[tube].len() - 1,
        );
        self.position.name_item(tube, level, colour);
        self.start.name_item(tube, level, colour);
        (self.has_learnt, self.lifted, self.last) = (true, None, None);
        Ok(())
    }
}

impl Game<ColourSort> for Pouring {
    fn instructions(&self) -> String {
        let what = match self.position.rule {
            Rule::Pour => "pour it",
            Rule::WholeRun => "pour its whole top run",
            Rule::Ball => "put its top ball",
        };
        let aim = match self.position.goal {
            Goal::OneTube => "Give each colour its own tube",
            Goal::FullTubes => "Fill tubes with one colour each",
            Goal::Reveal | Goal::Explore => "Uncover a hidden item",
        };
        format!("{aim}: type or choose a tube, then where to {what}.")
    }

    fn view(&self) -> Text {
        text::tubes(&self.position, &[self.lifted])
    }

    fn picture(&self) -> Option<Picture> {
        Some(picture::game(
            &self.position,
            self.lifted,
            self.last.as_ref(),
        ))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        match self.lifted {
            _ if spot >= FIRST_COLOUR.max(self.position.tubes.len()) => {
                self.name_uncovered(spot - FIRST_COLOUR)?
            }
            None => self.lifted = self.position.top(spot).map(|_| Some(spot))?,
            Some(from) if from == spot => self.lifted = None,
            Some(from) => {
                let (colour, count) = self.position.pour(from, spot)?;
                let colour = self.position.names[colour].clone();
                (self.lifted, self.last) = (
                    None,
                    Some(Move {
                        from,
                        to: spot,
                        colour,
                        count,
                    }),
                );
                self.moves += 1;
            }
        }
        Ok(())
    }

    fn numbers(&self, _: usize) -> Vec<(usize, Vec<usize>)> {
        (0..self.position.tubes.len())
            .map(|tube| (tube + 1, vec![tube]))
            .collect()
    }

    fn dragged(&self, spots: &[usize]) -> Vec<usize> {
        let from = spots.first().filter(|_| self.lifted.is_none());
        from.into_iter().chain(spots.last()).copied().collect()
    }

    fn last_move(&self) -> Option<String> {
        let Move {
            from,
            to,
            colour,
            count,
        } = self.last.as_ref()?;
        let verb = if self.position.rule == Rule::Ball {
            "move"
        } else {
            "pour"
        };
        Some(format!(
            "{verb} {count} {} from tube {} into tube {}",
            escaped(colour),
            from + 1,
            to + 1
        ))
    }

    fn question(&self) -> Option<Question> {
        let spot = self.position.uncovered()?;
        let answers = editor::swatches(&self.position)
            .into_iter()
            .filter_map(|key| {
                let colour = self.colours.get_index_of(&key.label)?;
                Some((key, FIRST_COLOUR + colour))
            });
        let text = format!("What colour is now on top of tube {}?", spot + 1);
        Some(Question {
            text,
            spot,
            answers: answers.collect(),
        })
    }

    fn learnt(&self) -> Option<ColourSort> {
        let mut puzzle = self.has_learnt.then(|| self.start.as_puzzle())?;
        puzzle.goal = puzzle.goal.filter(|&own| own != puzzle.usual_goal());
        Some(puzzle)
    }

    fn moves_made(&self) -> u64 {
        self.moves
    }

    fn is_won(&self) -> bool {
        self.position.check_goal().is_ok()
    }

    fn remaining(&self) -> Result<ColourSort, String> {
        Ok(self.position.as_puzzle())
    }

    fn winning_moves(&self, solutions: &[Solution]) -> Vec<Vec<usize>> {
        let moves = solutions.iter().take(1).flat_map(|best| &best.moves);
        moves.map(|step| vec![step.from, step.to]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Puzzle;

    #[test]
    fn a_named_item_plays_on_and_is_in_its_place_at_the_next_start() {
        let mut game = Pouring::new(&ColourSort::lettered("?A AB -", 2, Rule::Pour));
        assert!(game.choose(FIRST_COLOUR).is_err() && game.learnt().is_none());
        [0, 2]
            .into_iter()
            .try_for_each(|own| game.choose(own))
            .unwrap();
        assert_eq!(
            game.last_move().unwrap(),
            "pour 1 A from tube 1 into tube 3"
        );
        let answers = game.question().unwrap().answers;
        game.choose(answers.iter().find(|own| own.0.label == "B").unwrap().1)
            .unwrap();
        assert!(game.question().is_none() && !game.is_won());
        assert_eq!(
            game.learnt(),
            Some(ColourSort::lettered("BA AB -", 2, Rule::Pour))
        );
        [1, 0, 1, 2]
            .into_iter()
            .try_for_each(|own| game.choose(own))
            .unwrap();
        assert!(game.is_won() && game.moves_made() == 3);
    }

    #[test]
    fn an_illegal_pour_says_why_and_keeps_the_tube_lifted() {
        let puzzle = ColourSort::lettered("AB A -", 2, Rule::Pour);
        let mut game = puzzle.game().unwrap();
        assert_eq!(game.choose(2).unwrap_err(), "tube 3 is empty");
        game.choose(0).unwrap();
        assert!(game.choose(1).unwrap_err().contains("B cannot go on the A"));
        for spot in [2, 0, 1] {
            assert!(!game.is_won());
            game.choose(spot).unwrap();
        }
        assert!(game.is_won() && game.moves_made() == 2);
    }
}
