//! A puzzle as a game, with its types erased for `engine play`.

use std::sync::Arc;

use super::erased::Erased;
use super::{Engine, Status, Wishes};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::Query;
use crate::puzzle::{Game, Puzzle};
use crate::show::Text;

/// Of a puzzle that lists its solutions, a game is told this many more than moves were made.
const MOST_SOLUTIONS: usize = 10_000;

/// What the engine knows of a position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Advice {
    /// Moves that win, each as the spots to choose.
    Way(Vec<Vec<usize>>, Length),
    /// Why the game can no longer be won.
    Lost(String),
    Unknown(Stop),
}

/// What is proved of the length of a way to win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Length {
    Fewest,
    /// There may be a shorter way, but none of fewer moves than this.
    NoneBelow(u64),
    /// The puzzle minimises nothing.
    Whole,
    /// Further moves may have to follow.
    Unfinished,
}

pub(crate) trait Playable: Send + Sync {
    /// The game at its start, if the puzzle is one.
    fn start(&self) -> Option<Box<dyn AnyGame>>;

    /// A new puzzle like this one.
    fn deal(&self, engine: &Engine, control: &Control) -> Result<Arc<dyn Playable>>;
}

/// As [`Game`].
pub(crate) trait AnyGame: Send {
    fn instructions(&self) -> String;

    fn view(&self) -> Text;

    fn choose(&mut self, spot: usize) -> Result<(), String>;

    fn moves_made(&self) -> u64;

    fn is_won(&self) -> bool;

    /// Solves what remains.
    fn advice(&self, engine: &Engine, control: &Control) -> Result<Advice>;
}

impl<P: Puzzle> Playable for Erased<P> {
    fn start(&self) -> Option<Box<dyn AnyGame>> {
        Some(Box::new(Erased(self.0.game()?)))
    }

    fn deal(&self, engine: &Engine, control: &Control) -> Result<Arc<dyn Playable>> {
        let wishes = Wishes {
            settings: &[],
            min_moves: 0,
        };
        let puzzle = engine.generate(&wishes, Some(&self.0), control)?;
        Ok(Arc::new(Erased(puzzle)))
    }
}

impl<P: Puzzle> AnyGame for Erased<Box<dyn Game<P>>> {
    fn instructions(&self) -> String {
        self.0.instructions()
    }

    fn view(&self) -> Text {
        self.0.view()
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        self.0.choose(spot)
    }

    fn moves_made(&self) -> u64 {
        self.0.moves_made()
    }

    fn is_won(&self) -> bool {
        self.0.is_won()
    }

    fn advice(&self, engine: &Engine, control: &Control) -> Result<Advice> {
        if self.is_won() {
            return Ok(Advice::Way(Vec::new(), Length::Fewest));
        }
        let rest = match self.0.remaining() {
            Ok(rest) => rest,
            Err(reason) => return Ok(Advice::Lost(reason)),
        };
        rest.validate()?;
        let query = if P::LISTS_ALL {
            Query::All
        } else {
            Query::Best
        };
        let most = MOST_SOLUTIONS + self.moves_made() as usize;
        let outcome = engine.collect(&rest, query, most, control)?;
        let is_cut = outcome.stopped.is_some() || outcome.solutions.len() == most;
        let moves = self.0.winning_moves(&outcome.solutions);
        let length = match (outcome.status, outcome.stopped) {
            (Status::Unsolvable, _) => return Ok(Advice::Lost(outcome.reason.unwrap_or_default())),
            (_, Some(stop)) if moves.is_empty() || outcome.solutions.is_empty() => {
                return Ok(Advice::Unknown(stop));
            }
            _ if P::LISTS_ALL && is_cut => Length::Unfinished,
            // The cost speaks of the moves only where it is their number.
            _ if outcome.objective != Some(moves.len() as u64) => Length::Whole,
            (Status::Optimal, _) => Length::Fewest,
            _ => outcome.bound.map_or(Length::Whole, Length::NoneBelow),
        };
        Ok(Advice::Way(moves, length))
    }
}
