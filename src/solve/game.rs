//! A game with its type erased, and what the engine knows of a position in it.

use super::{Engine, Status};
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::io::solution::Solution;
use crate::model::Query;
use crate::puzzle::{Game, Puzzle};
use crate::show::{Picture, Text};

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
    /// The puzzle minimises nothing.
    Whole,
    /// Further moves may have to follow.
    Unfinished,
}

/// As [`Game`].
pub(crate) trait AnyGame: Send {
    fn instructions(&self) -> String;

    fn view(&self) -> Text;

    fn picture(&self) -> Option<Picture>;

    fn moves_of(&self, solutions: &[Solution]) -> Result<Vec<Vec<usize>>>;

    fn choose(&mut self, spot: usize) -> Result<(), String>;

    fn numbers(&self, cursor: usize) -> Vec<(usize, Vec<usize>)>;

    fn moves_made(&self) -> u64;

    fn is_won(&self) -> bool;

    /// Solves what remains.
    fn advice(&self, engine: &Engine, control: &Control) -> Result<Advice>;
}

struct Erased<P>(Box<dyn Game<P>>);

pub(super) fn erased<P: Puzzle>(game: Box<dyn Game<P>>) -> Box<dyn AnyGame> {
    Box::new(Erased(game))
}

impl<P: Puzzle> AnyGame for Erased<P> {
    fn instructions(&self) -> String {
        self.0.instructions()
    }

    fn view(&self) -> Text {
        self.0.view()
    }

    fn picture(&self) -> Option<Picture> {
        self.0.picture()
    }

    fn moves_of(&self, solutions: &[Solution]) -> Result<Vec<Vec<usize>>> {
        let own: Vec<P::Solution> = serde_json::to_value(solutions)
            .and_then(serde_json::from_value)
            .map_err(|_| Error::input("the solutions are of another puzzle"))?;
        let rest = self.0.remaining().map_err(Error::input)?;
        own.iter()
            .try_for_each(|solution| rest.check(solution))
            .map_err(Error::input)?;
        Ok(self.0.winning_moves(&own))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        self.0.choose(spot)
    }

    fn numbers(&self, cursor: usize) -> Vec<(usize, Vec<usize>)> {
        self.0.numbers(cursor)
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
