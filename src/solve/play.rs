//! Any puzzle being played, for any front.

use super::game::Advice;
use super::{Engine, Instance};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::io::solution::Solution;
use crate::puzzle::Question;
use crate::puzzle::erased::AnyGame;
use crate::show::{Picture, Text};

/// A [`Game`](crate::Game) of any puzzle, with the moves made so far. [`Instance::play`] starts one.
pub struct Play {
    instance: Instance,
    pub(super) game: Box<dyn AnyGame>,
    /// The choices of each whole move, and those since the last.
    moves: Vec<Vec<usize>>,
    begun: Vec<usize>,
}

impl Instance {
    /// The puzzle as a game at its start, if it is one.
    pub fn play(&self) -> Option<Play> {
        Some(Play {
            game: self.puzzle.game()?,
            instance: self.clone(),
            moves: Vec::new(),
            begun: Vec::new(),
        })
    }
}

impl Play {
    /// The puzzle that is played.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// One line on how to play.
    pub fn instructions(&self) -> String {
        self.game.instructions()
    }

    /// The position. The [styles](crate::show::Style::spot) of its pieces name the spots.
    pub fn view(&self) -> Text {
        self.game.view()
    }

    /// The position as a picture, if the game has one. In its SVG, each spot has the attributes
    /// `data-spot` and `aria-label`.
    pub fn picture(&self) -> Option<Picture> {
        self.game.picture()
    }

    /// The moves that `solutions` of what remains come to, each as the spots to choose.
    pub fn moves_of(&self, solutions: &[Solution]) -> Result<Vec<Vec<usize>>> {
        let rest = self.game.remaining().map_err(Error::input)?;
        let own = |solution: &Solution| {
            let json = serde_json::value::to_raw_value(solution).ok();
            let own = json.and_then(|json| rest.solution_from_json(&json).ok());
            let own = own.ok_or_else(|| Error::input("the solutions are of another puzzle"))?;
            rest.check(&own).map(|()| own).map_err(Error::input)
        };
        let own: Result<_> = solutions.iter().map(own).collect();
        Ok(self.game.winning_moves(own?))
    }

    /// The numbers that can be typed while the cursor is on a spot, each with the spots it chooses.
    pub fn numbers(&self, cursor: usize) -> Vec<(usize, Vec<usize>)> {
        self.game.numbers(cursor)
    }

    /// The spots to choose when the player drags across these.
    pub fn dragged(&self, spots: &[usize]) -> Vec<usize> {
        self.game.dragged(spots)
    }

    /// The last move in words, if the game has any.
    pub fn last_move(&self) -> Option<String> {
        self.game.last_move()
    }

    /// What a move is called, if the puzzle's cost is the number of moves.
    pub fn unit(&self) -> Option<&'static str> {
        self.game.unit()
    }

    /// What the player must say before the game can go on. An answer is listed among the
    /// [moves](Self::moves), though the game does not count it.
    pub fn question(&self) -> Option<Question> {
        self.game.question()
    }

    /// The puzzle at its start with all that the answers have told, once there has been one.
    pub fn learnt(&self) -> Option<Instance> {
        self.game.learnt().map(Instance::new)
    }

    /// What is left to do after the last whole move. It is an error if the game is seen to be lost.
    pub fn remaining(&self) -> Result<Instance> {
        let rest = self.game.remaining().map_err(Error::input)?;
        rest.validate().map(|()| Instance::new(rest))
    }

    /// The spots in which the player of a logic puzzle has entered something.
    pub fn filled(&self) -> Vec<usize> {
        let entries = self.game.entries().into_iter();
        entries
            .filter_map(|own| self.game.spot_of(own.variable as usize))
            .collect()
    }

    /// The spots that were chosen for each whole move.
    pub fn moves(&self) -> &[Vec<usize>] {
        &self.moves
    }

    /// The spots that were chosen since the last whole move.
    pub fn begun(&self) -> &[usize] {
        &self.begun
    }

    /// How many moves the game has counted.
    pub fn moves_made(&self) -> u64 {
        self.game.moves_made()
    }

    /// Whether the game sees that it is won. One that cannot tell without a search is won when
    /// its [advice](Self::advice) is a way of no moves.
    pub fn is_won(&self) -> bool {
        self.game.is_won()
    }

    /// Chooses a spot and says whether that ended a move, or says why it is not allowed.
    pub fn choose(&mut self, spot: usize) -> Result<bool, String> {
        let before = self.game.moves_made();
        let is_answer =
            (self.question()).is_some_and(|own| own.answers.iter().any(|own| own.1 == spot));
        self.game.choose(spot)?;
        self.begun.push(spot);
        let is_whole = is_answer || self.game.moves_made() != before;
        if is_whole {
            self.moves.push(std::mem::take(&mut self.begun));
        }
        Ok(is_whole)
    }

    /// Takes back the choices of a move that is only begun, and says whether that shows.
    pub fn put_back(&mut self) -> bool {
        if self.begun.is_empty() {
            return false;
        }
        // A choice may have been undone by another already.
        let view = self.view();
        self.rewind(self.moves.len());
        self.view() != view
    }

    /// Goes back to the position after this many whole moves.
    pub fn rewind(&mut self, moves: usize) {
        self.moves.truncate(moves);
        self.begun.clear();
        self.game = self.replayed();
    }

    /// Solves what remains after the last whole move.
    pub fn advice(&self, engine: &Engine, control: &Control) -> Result<Advice> {
        engine.advice(&*self.game, control)
    }

    fn replayed(&self) -> Box<dyn AnyGame> {
        let mut game = self.instance.puzzle.game().expect("it has been played");
        for &spot in self.moves.iter().flatten().chain(&self.begun) {
            game.choose(spot).expect("a game repeats itself");
        }
        game
    }
}

impl Clone for Play {
    /// Plays the same choices again from the start.
    fn clone(&self) -> Self {
        Play {
            instance: self.instance.clone(),
            game: self.replayed(),
            moves: self.moves.clone(),
            begun: self.begun.clone(),
        }
    }
}
