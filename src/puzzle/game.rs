//! A puzzle being played.

use serde::Serialize;

use super::{Key, Predicate, Puzzle};
use crate::show::{Picture, Text};

/// Something that a game does not know and its player can see, such as the colour of a hidden item.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    /// The question in words.
    pub text: String,
    /// The spot that it is about.
    pub spot: usize,
    /// Each answer, with the spot that is [chosen](Game::choose) to give it.
    pub answers: Vec<(Key, usize)>,
}

/// A position in a game of puzzle `P`.
///
/// The player chooses *spots*: pieces of the view marked with
/// [`Style::spot`](crate::show::Style::spot), reached by arrow keys or the mouse. A move is one
/// choice or several (a tube, then another). The engine undoes by replaying choices from the
/// start, and finds hints by solving what [remains](Game::remaining).
pub trait Game<P: Puzzle>: Send {
    /// One line on how to play.
    fn instructions(&self) -> String;

    /// The position. It is built anew for each key, so a very large one lags.
    fn view(&self) -> Text;

    /// The same as a picture, with a [`Shape::spot`](crate::show::Shape::spot) for each spot. It should
    /// suit a narrow screen.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// Chooses a spot, or says why that is not allowed and changes nothing.
    fn choose(&mut self, spot: usize) -> Result<(), String>;

    /// What typing a number does while the cursor is on the spot `cursor`: each number, with the
    /// spots that it chooses.
    fn numbers(&self, _cursor: usize) -> Vec<(usize, Vec<usize>)> {
        Vec::new()
    }

    /// The spots to choose when the player drags across these.
    fn dragged(&self, _spots: &[usize]) -> Vec<usize> {
        Vec::new()
    }

    /// The last move in words, where the names of its spots would not say it well.
    fn last_move(&self) -> Option<String> {
        None
    }

    /// What the player must say before the game can go on.
    fn question(&self) -> Option<Question> {
        None
    }

    /// The puzzle at its start with all that the answers have told, once there has been one.
    fn learnt(&self) -> Option<P> {
        None
    }

    /// What the player has entered, over the variables of the puzzle's [logic](Puzzle::logic).
    fn entries(&self) -> Vec<Predicate> {
        Vec::new()
    }

    /// The spot of such a variable.
    fn spot_of(&self, _variable: usize) -> Option<usize> {
        None
    }

    /// What a move is called, if the puzzle's cost is the number of moves. A game whose moves differ in
    /// cost must give `None`, as its cheapest way need not be its shortest.
    fn unit(&self) -> Option<&'static str> {
        Some("move")
    }

    /// How many whole moves have been made.
    fn moves_made(&self) -> u64;

    /// Whether the game is won. One that cannot tell without a search leaves this out, and is won
    /// when no [winning move](Game::winning_moves) is left.
    fn is_won(&self) -> bool {
        false
    }

    /// What is left to do after the last whole move, as a puzzle, or why the game is lost.
    fn remaining(&self) -> Result<P, String>;

    /// The moves that win from here, each as the spots to choose. `solutions` holds the best
    /// solution of what remains or, with [`Puzzle::LISTS_ALL`], all of them.
    fn winning_moves(&self, solutions: &[P::Solution]) -> Vec<Vec<usize>>;
}
