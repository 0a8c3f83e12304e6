//! The game: choose a tube, then the one to pour it into.

use super::position::Position;
use super::{ColourSort, Goal, Rule, Solution, picture, text};
use crate::error::Result;
use crate::puzzle::Game;
use crate::show::{Picture, Text};

pub(super) struct Pouring {
    position: Position,
    lifted: Option<usize>,
    moves: u64,
}

impl Pouring {
    pub fn new(position: Position) -> Self {
        Pouring {
            position,
            lifted: None,
            moves: 0,
        }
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
        Some(picture::game(&self.position, self.lifted))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        match self.lifted {
            None => self.lifted = self.position.top(spot).map(|_| Some(spot))?,
            Some(from) if from == spot => self.lifted = None,
            Some(from) => {
                self.position.pour(from, spot)?;
                self.lifted = None;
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
