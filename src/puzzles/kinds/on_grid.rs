//! What a puzzle in Rust needs to get its pictures, editor, steps, game and deals from the grid layer.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::game::{Filling, Played};
use super::logic::Deductions;
use super::{Answer, Board};
use crate::error::Result;
use crate::puzzle::{Dealer, Editor, Focus, Game, Logic, Puzzle};
use crate::puzzles::common::canvas::MOST_SIDE;
use crate::show::Picture;

/// A puzzle that has an encoder and a check of its own, and can also be seen as a [`Board`] of some
/// [`Kind`](super::Kind). The methods whose names begin with `grid_` are for its [`Puzzle`] to call.
#[expect(
    clippy::wrong_self_convention,
    reason = "a conversion keeps what a board does not hold"
)]
pub trait OnGrid: Puzzle + Clone {
    /// The fields of its board that an editor offers. By default, all.
    const EDITED: Option<&'static [&'static str]> = None;
    /// The sides that an editor may give it.
    const SIDES: RangeInclusive<usize> = 1..=MOST_SIDE;

    /// The same puzzle as a board. For an editor, it is also asked of one that is not valid.
    fn to_board(&self) -> Result<Board>;

    /// A board of its kind as a puzzle like this one.
    fn from_board(&self, board: &Board) -> Result<Self>;

    /// A solution, or a part of one, as its board has it. It must not trust indices or lengths.
    fn to_answer(&self, solution: &Self::Solution) -> Answer;

    /// The other way round.
    fn from_answer(&self, answer: Answer) -> Self::Solution;

    /// The puzzle in which a player's entries are given. By default they are left out, and a hint
    /// then mends those that differ from its solution.
    fn with_entries(&self, _answer: &Answer) -> Self {
        self.clone()
    }

    /// For [`Puzzle::picture`].
    fn grid_picture(&self, solution: &Self::Solution) -> Option<Picture> {
        let board = self.to_board().ok()?;
        board
            .view(&board.solved(&self.to_answer(solution))?, &Focus::default())?
            .picture(None)
    }

    /// For [`Puzzle::unsolved_picture`].
    fn grid_unsolved_picture(&self) -> Option<Picture> {
        self.to_board().ok()?.unsolved_picture()
    }

    /// For [`Puzzle::edit`].
    fn grid_edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        let mut board = self.to_board().ok()?;
        let picture = board.enter(editor, Self::EDITED, Self::SIDES)?;
        *self = self.from_board(&board).ok()?;
        Some(picture)
    }

    /// For [`Puzzle::logic`].
    fn grid_logic(&self) -> Result<Box<dyn Logic + '_>> {
        let read = |position: &serde_json::Value| {
            Ok(self.to_answer(&Self::Solution::deserialize(position)?))
        };
        let write = |answer| serde_json::json!(self.from_answer(answer));
        Ok(Box::new(Deductions::new(
            self.to_board()?,
            Box::new(read),
            Box::new(write),
        )?))
    }

    /// For [`Puzzle::game`].
    fn grid_game(&self) -> Option<Box<dyn Game<Self>>> {
        Some(Box::new(Played {
            puzzle: self.clone(),
            game: Filling::new(self.to_board().ok()?)?,
        }))
    }

    /// For [`Puzzle::generate`]: a puzzle with one solution, of the size and the rules of this one.
    fn grid_deal(&self, dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        self.from_board(&self.to_board()?.dealt(&mut dealer.for_other())?)
    }
}
