//! The game on a board. A cell that takes a number is chosen, and then its number. Any other cell,
//! and a line, goes through its values one touch after another.
//!
//! The spots are the cells, then an eraser and the numbers if there are any, and then the pairs.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::draw::Spots;
use super::file::{Look, Looks};
use super::rules::Unrolled;
use super::{Answer, Board, OnGrid};
use crate::puzzle::{Focus, Game, Predicate};
use crate::puzzles::common::MOST_PLAYED_CELLS;
use crate::show::{Picture, Text};

/// The most numbers that get a key.
const MOST_KEYS: i64 = 400;

pub(super) struct Filling {
    board: Board,
    unrolled: Arc<Unrolled>,
    known: Vec<Option<i64>>,
    spots: Spots,
    moves: u64,
}

impl Filling {
    pub fn new(board: Board) -> Option<Self> {
        let unrolled = board
            .unrolled()
            .ok()
            .filter(|_| (board.size[0] * board.size[1]) as u64 <= MOST_PLAYED_CELLS)?
            .clone();
        let look = board
            .kind
            .file
            .cells
            .as_ref()
            .and_then(|cells| cells.look.as_ref());
        let open = unrolled.values[..unrolled.cells]
            .iter()
            .filter(|own| own.ends[0] < own.ends[1]);
        let ends = open
            .map(|own| own.ends)
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let keys =
            ends.filter(|_| !matches!(look, Some(Looks::ByValue(_) | Looks::Always(Look::Paint))));
        let keys = keys.map(|[least, most]| least..=most.min(least.saturating_add(MOST_KEYS)));
        let spots = Spots {
            cells: unrolled.cells,
            keys,
            chosen: None,
        };
        Some(Filling {
            known: unrolled.values.iter().map(|own| own.fixed()).collect(),
            board,
            unrolled,
            spots,
            moves: 0,
        })
    }

    fn keys(&self, variable: usize) -> Option<&RangeInclusive<i64>> {
        self.spots
            .keys
            .as_ref()
            .filter(|_| variable < self.unrolled.cells)
    }

    /// Each value after the least, then the least, which mostly marks that nothing is there, and then none.
    fn after(&self, variable: usize, value: Option<i64>) -> Option<i64> {
        let values = &self.unrolled.values[variable];
        match value {
            Some(value) if value == values.ends[0] => None,
            _ => (value.unwrap_or(values.ends[0])..=values.ends[1])
                .skip(1)
                .find(|&own| values.contains(own))
                .or(Some(values.ends[0])),
        }
    }

    /// A cell that is left blank counts as one in which nothing is.
    fn standing(&self, variable: usize) -> Option<i64> {
        self.known[variable].or((variable >= self.unrolled.cells
            || self.board.look_of(0) == Look::Empty)
            .then_some(0))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        let (variable, value) = match self.spots.variable(spot) {
            Some(own) if own >= self.known.len() => return Err("there is no such spot".into()),
            Some(own) if self.unrolled.values[own].fixed().is_some() => {
                return Err("that is a clue".into());
            }
            Some(own) if self.keys(own).is_some() => {
                self.spots.chosen = Some(own);
                return Ok(());
            }
            Some(own) => (own, self.after(own, self.known[own])),
            None => (
                self.spots.chosen.ok_or("choose a cell first")?,
                self.spots.number(spot),
            ),
        };
        if self.known[variable] == value {
            return Err("that would change nothing".into());
        } else if value.is_some_and(|value| !self.unrolled.values[variable].contains(value)) {
            return Err("that cell cannot hold this number".into());
        }
        (self.known[variable], self.spots.chosen) = (value, None);
        self.moves += 1;
        Ok(())
    }

    /// The spots that put the later `cells` into the area of the first, if it is in one.
    fn spread(&self, cells: &[usize]) -> Option<Vec<usize>> {
        let (&first, later) = cells.split_first()?;
        let is_area =
            |&own: &i64| matches!(self.board.look_of(own), Look::Area | Look::NumberedArea);
        let value = self
            .keys(first)
            .and_then(|_| self.known[first])
            .filter(is_area)?;
        let may_join = |&&own: &&usize| {
            self.keys(own).is_some_and(|keys| keys.contains(&value))
                && self.known[own] != Some(value)
                && self.unrolled.values[own].fixed().is_none()
                && self.unrolled.values[own].contains(value)
        };
        let joining = later.iter().filter(may_join);
        Some(
            joining
                .flat_map(|&own| [own, self.spots.key(Some(value))])
                .collect(),
        )
    }

    /// Wrong entries are mended first. `answer` may be a part of a solution.
    fn moves_to(&self, answer: &Answer) -> Vec<Vec<usize>> {
        let (whole, part) = (self.board.solved(answer), || {
            self.board.known(&self.unrolled, answer).unwrap_or_default()
        });
        let wanted = whole
            .unwrap_or_else(part)
            .into_iter()
            .enumerate()
            .filter_map(|(own, value)| Some((own, value?)));
        let mut wanted =
            Vec::from_iter(wanted.filter(|&(own, value)| self.standing(own) != Some(value)));
        wanted.sort_by_key(|own| self.known[own.0].is_none());
        let moves = |(own, value): (usize, i64)| match self.keys(own) {
            Some(_) => vec![vec![own, self.spots.key(Some(value))]],
            None => {
                let turns =
                    std::iter::successors(Some(self.known[own]), |&now| Some(self.after(own, now)));
                turns
                    .take(MOST_KEYS as usize)
                    .take_while(|&now| now != Some(value))
                    .map(|_| vec![self.spots.of(own)])
                    .collect()
            }
        };
        wanted.into_iter().flat_map(moves).collect()
    }

    fn numbers(&self, cursor: usize) -> Vec<(usize, Vec<usize>)> {
        let cell = Some(cursor)
            .filter(|&own| own < self.unrolled.cells)
            .or(self.spots.chosen);
        let Some((cell, keys)) = cell.zip(self.spots.keys.clone()) else {
            return Vec::new();
        };
        let eraser = (!keys.contains(&0)).then_some((0, None));
        let numbers = keys.filter_map(|own| Some((usize::try_from(own).ok()?, Some(own))));
        eraser
            .into_iter()
            .chain(numbers)
            .map(|(typed, value)| (typed, vec![cell, self.spots.key(value)]))
            .collect()
    }
}

/// A puzzle with the game on its board.
pub(super) struct Played<P> {
    pub puzzle: P,
    pub game: Filling,
}

impl<P: OnGrid> Game<P> for Played<P> {
    fn instructions(&self) -> String {
        match (
            &self.game.spots.keys,
            self.game.unrolled.cells,
            self.game.unrolled.pairs.len(),
        ) {
            (Some(keys), ..) if !keys.contains(&0) => {
                "Fill the grid: go to a cell and type its number, or choose both. 0 erases."
            }
            (Some(_), ..) if self.game.board.look_of(0) == Look::Area => {
                "Choose a cell, and then the small number that stands by its area's clue."
            }
            (Some(_), ..) => "Fill the grid: choose a cell, and then its number.",
            (_, _, 0) => "Choose a cell to fill it. Choose it again for its next mark.",
            (_, 0, _) => "Choose where a line goes. Choose the place again for its next mark.",
            _ => {
                "Choose a cell to fill it, or where a line goes. Choose it again for its next mark."
            }
        }
        .into()
    }

    fn view(&self) -> Text {
        self.game
            .board
            .view(&self.game.known, &Focus::default())
            .map(|view| view.text(Some(&self.game.spots)))
            .unwrap_or_default()
    }

    fn picture(&self) -> Option<Picture> {
        self.game
            .board
            .view(&self.game.known, &Focus::default())?
            .picture(Some(&self.game.spots))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        self.game.choose(spot)
    }

    fn numbers(&self, cursor: usize) -> Vec<(usize, Vec<usize>)> {
        self.game.numbers(cursor)
    }

    /// Spreads an area, or marks all that is like the first: lines, if the drag crosses any, and else cells.
    fn dragged(&self, spots: &[usize]) -> Vec<usize> {
        let game = &self.game;
        let variables = Vec::from_iter(
            spots
                .iter()
                .filter_map(|&own| game.spots.variable(own))
                .unique(),
        );
        if let Some(spots) = game.spread(&variables) {
            return spots;
        }
        let is_open = |&own: &usize| {
            game.keys(own).is_none()
                && game
                    .unrolled
                    .values
                    .get(own)
                    .is_some_and(|own| own.fixed().is_none())
        };
        let (lines, cells): (Vec<_>, Vec<_>) = variables
            .into_iter()
            .filter(is_open)
            .partition(|&own| own >= game.unrolled.cells);
        let marked = if lines.is_empty() { cells } else { lines };
        let alike = marked
            .iter()
            .filter(|&&own| game.known[own] == game.known[marked[0]]);
        alike.map(|&own| game.spots.of(own)).collect()
    }

    fn entries(&self) -> Vec<Predicate> {
        let (game, mut entries) = (&self.game, self.game.unrolled.entries(&self.game.known));
        entries.retain(|own| {
            game.unrolled.values[own.variable as usize]
                .fixed()
                .is_none()
        });
        entries
    }

    fn spot_of(&self, variable: usize) -> Option<usize> {
        (variable < self.game.known.len()).then(|| self.game.spots.of(variable))
    }

    fn moves_made(&self) -> u64 {
        self.game.moves
    }

    fn is_won(&self) -> bool {
        let values: Option<Vec<_>> = (0..self.game.known.len())
            .map(|own| self.game.standing(own))
            .collect();
        values.is_some_and(|values| self.game.board.judge(&values).is_ok())
    }

    fn remaining(&self) -> Result<P, String> {
        Ok(self.puzzle.with_entries(
            &self
                .game
                .board
                .answer(&self.game.unrolled, &self.game.known),
        ))
    }

    fn winning_moves(&self, solutions: &[P::Solution]) -> Vec<Vec<usize>> {
        solutions
            .first()
            .map(|own| self.game.moves_to(&self.puzzle.to_answer(own)))
            .unwrap_or_default()
    }
}
