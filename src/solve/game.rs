//! What the engine knows of a position in a game.

use super::{Engine, Instance, Status};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::io::solution::Solution;
use crate::model::Query;
use crate::puzzle::erased::AnyGame;

/// Of a puzzle that lists its solutions, a game is told this many more than moves were made.
const MOST_SOLUTIONS: usize = 10_000;

/// What the engine knows of a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Advice {
    /// Moves that win, each as the spots to choose.
    Way(Vec<Vec<usize>>, Length),
    /// Why the game can no longer be won.
    Lost(String),
    /// The search was stopped before it knew either.
    Unknown(Stop),
}

impl Advice {
    /// What is left of this advice once the move `made` is made, if that was its first and not its
    /// last. Keeping to one way also keeps hints that are not proved best from going in circles.
    pub fn after(self, made: &[usize]) -> Option<Advice> {
        let Advice::Way(mut way, length) = self else {
            return None;
        };
        if way.first()? != made || way.len() == 1 {
            return None;
        }
        way.remove(0);
        Some(match length {
            Length::NoneBelow(bound) => {
                Advice::Way(way, Length::NoneBelow(bound.saturating_sub(1)))
            }
            _ => Advice::Way(way, length),
        })
    }
}

/// What is proved of the length of a way to win.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Length {
    /// No way is shorter.
    Fewest,
    /// There may be a shorter way, but none of fewer moves than this.
    NoneBelow(u64),
    /// The puzzle does not minimise the number of moves.
    Whole,
    /// Further moves may have to follow.
    Unfinished,
}

impl Engine {
    /// Solves what remains of a game.
    pub(super) fn advice(&self, game: &dyn AnyGame, control: &Control) -> Result<Advice> {
        if game.is_won() {
            return Ok(Advice::Way(Vec::new(), Length::Fewest));
        }
        let rest = match game.remaining() {
            Ok(rest) => rest,
            Err(reason) => return Ok(Advice::Lost(reason)),
        };
        rest.validate()?;
        let query = if rest.lists_all() {
            Query::All
        } else {
            Query::Best
        };
        let most = MOST_SOLUTIONS + game.moves_made() as usize;
        let outcome = self.collect(&*rest, query, most, control)?;
        let found = outcome.solutions.len();
        let is_cut = outcome.stopped.is_some() || found == most;
        let mut moves = game.winning_moves(outcome.solutions);
        // A logic puzzle's first move is the one that is simplest to reason out.
        if moves.len() > 1
            && rest.logic().is_some()
            && let Ok(hint) = self.hint_from(&Instance::new(rest.clone()), None, control)
        {
            let first = game.winning_moves(
                hint.solutions
                    .into_iter()
                    .map(Solution::into_value)
                    .collect(),
            );
            moves.sort_by_key(|own| !first.contains(own));
        }
        let bound = outcome.bound.and_then(|bound| bound.try_into().ok());
        let length = match (outcome.status, outcome.stopped) {
            (Status::Unsolvable, _) => return Ok(Advice::Lost(outcome.reason.unwrap_or_default())),
            (_, Some(stop)) if moves.is_empty() || found == 0 => {
                return Ok(Advice::Unknown(stop));
            }
            _ if rest.lists_all() && is_cut => Length::Unfinished,
            // The cost speaks of the moves only where it is their number.
            _ if game.unit().is_none() || outcome.objective != Some(moves.len() as i128) => {
                Length::Whole
            }
            (Status::Optimal, _) => Length::Fewest,
            _ => bound.map_or(Length::Whole, Length::NoneBelow),
        };
        Ok(Advice::Way(moves, length))
    }
}
