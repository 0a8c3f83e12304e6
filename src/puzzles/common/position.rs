//! The game, the hint and the text of a puzzle whose pieces move on a board.

use super::scene::{Cell, Scene};
use crate::puzzle::{Game, Puzzle};
use crate::show::{Picture, Text};

/// What choosing a cell comes to.
pub(crate) enum Choice<P> {
    /// The piece there is held until the next choice.
    Holds,
    /// The next position, after so many moves that count.
    Leads(P, u64),
}

/// A puzzle that is also the position of its game.
pub(crate) trait Position: Puzzle + Clone {
    const INSTRUCTIONS: &'static str;
    /// What the moves that count are called.
    const UNIT: &'static str = "move";

    fn scene(&self) -> Scene;

    fn choose(&self, held: Option<Cell>, cell: Cell) -> Result<Choice<Self>, String>;

    fn is_won(&self) -> bool;

    /// The cells to choose for each move of a valid solution.
    fn choices(&self, solution: &Self::Solution) -> Vec<Vec<Cell>>;

    fn new_game(&self) -> Option<Box<dyn Game<Self>>> {
        Some(Box::new(Playing {
            position: self.clone(),
            held: None,
            moves: 0,
        }))
    }

    /// The board with the piece on `marked` in brackets, and some `words` below it.
    fn text_with(&self, marked: Option<Cell>, words: &str) -> Text {
        let mut text = self.scene().text(marked);
        text.push(format_args!("\n\n{words}"));
        text
    }
}

struct Playing<P> {
    position: P,
    held: Option<Cell>,
    moves: u64,
}

impl<P: Position> Game<P> for Playing<P> {
    fn instructions(&self) -> String {
        P::INSTRUCTIONS.into()
    }

    fn view(&self) -> Text {
        self.position.scene().text(self.held)
    }

    fn picture(&self) -> Option<Picture> {
        Some(self.position.scene().picture(self.held))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        let cell = self
            .position
            .scene()
            .cell(spot)
            .ok_or("that is not on the board")?;
        if self.held.take_if(|held| *held == cell).is_none() {
            match self.position.choose(self.held, cell)? {
                Choice::Holds => self.held = Some(cell),
                Choice::Leads(next, moves) => {
                    (self.position, self.held, self.moves) = (next, None, self.moves + moves)
                }
            }
        }
        Ok(())
    }

    /// From a piece to where it goes.
    fn dragged(&self, spots: &[usize]) -> Vec<usize> {
        let (scene, ends) = (self.position.scene(), [spots.first(), spots.last()]);
        let choice = ends[0].and_then(|&own| self.position.choose(None, scene.cell(own)?).ok());
        match choice {
            Some(Choice::Holds) if self.held.is_none() => {
                ends.into_iter().flatten().copied().collect()
            }
            Some(Choice::Leads(_, 1..)) => spots[..1].into(),
            _ => Vec::from_iter(ends[1].copied()),
        }
    }

    fn unit(&self) -> Option<&'static str> {
        Some(P::UNIT)
    }

    fn moves_made(&self) -> u64 {
        self.moves
    }

    fn is_won(&self) -> bool {
        self.position.is_won()
    }

    fn remaining(&self) -> Result<P, String> {
        Ok(self.position.clone())
    }

    fn winning_moves(&self, solutions: &[P::Solution]) -> Vec<Vec<usize>> {
        let (scene, moves) = (
            self.position.scene(),
            solutions
                .iter()
                .take(1)
                .flat_map(|best| self.position.choices(best)),
        );
        moves
            .map(|cells| cells.into_iter().map(|own| scene.spot(own)).collect())
            .collect()
    }
}
