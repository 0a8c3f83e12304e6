//! Colour sort, also known as water sort and ball sort, as a state space.

mod containers;
mod deal;
mod game;
mod heuristic;
mod parse;
mod picture;
mod position;
mod slips;
mod space;
mod successors;
mod text;
mod tube_table;
mod warnings;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Format, Game, Hint, Puzzle};
use crate::show::words::counted;
use crate::show::{Picture, Text};
use position::Position;

/// Pour between tubes, in the fewest moves, until each colour has one tube to itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColourSort {
    /// The colours in each tube. An empty list is an empty tube.
    tubes: Vec<Vec<String>>,
    /// Which end of a tube its list begins with.
    #[serde(default)]
    order: Order,
    /// How many items a tube holds. By default, as many as the longest has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    capacity: Option<usize>,
    /// How much a move takes off the top of a tube.
    #[serde(default)]
    rule: Rule,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Order {
    /// The last item is the one that moves first.
    #[default]
    BottomFirst,
    /// The first item is the one that moves first.
    TopFirst,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Rule {
    /// As much of the top run of one colour as fits.
    #[default]
    Pour,
    /// The whole top run, or nothing if it does not fit.
    WholeRun,
    /// One item.
    Ball,
}

/// A solution: the `moves`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    moves: Vec<Move>,
}

/// Tubes are numbered from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Move {
    from: usize,
    to: usize,
    colour: String,
    count: usize,
}

impl ColourSort {
    fn capacity(&self) -> usize {
        let longest = || self.tubes.iter().map(Vec::len).max().unwrap_or(0);
        self.capacity.unwrap_or_else(longest)
    }

    /// Whether every tube is full, and some still need sorting.
    fn has_no_room(&self) -> bool {
        let capacity = self.capacity();
        let is_mixed = self.tubes.iter().any(|tube| !tube.iter().all_equal());
        is_mixed && self.tubes.iter().all(|tube| tube.len() == capacity)
    }
}

impl Puzzle for ColourSort {
    const NAME: &'static str = "colour-sort";
    const EXAMPLE: &'static str = include_str!("../../../models/colour-sort.json");
    const ALIASES: &'static [&'static str] = &["color-sort"];
    const FORMATS: &'static [Format<Self>] = &[
        Format::new("tubes", &["tubes"], parse::fits, parse::read),
        Format::new("json", &[], containers::fits, containers::read),
    ];

    type Solution = Solution;

    fn validate(&self) -> Result<()> {
        if self.tubes.is_empty() {
            return Err(Error::input("there are no tubes").in_field("tubes"));
        }
        if self.capacity == Some(0) {
            return Err(Error::input("the capacity must be at least 1").in_field("capacity"));
        }
        let capacity = self.capacity();
        let Some(index) = self.tubes.iter().position(|tube| tube.len() > capacity) else {
            return slips::refuse_padding(self);
        };
        let items = counted(self.tubes[index].len(), "item");
        let cause = format!("the tube has {items}, but the capacity is {capacity}");
        Err(Error::input(cause).in_field(format!("tubes[{index}]")))
    }

    fn warnings(&self) -> Vec<String> {
        warnings::warnings(self)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Solution>> {
        space::encode(self, control)
    }

    fn check(&self, solution: &Solution) -> Result<(), String> {
        let mut position = Position::of(self);
        for (number, claimed) in (1..).zip(&solution.moves) {
            let made = position.make(claimed);
            made.map_err(|rule| format!("move {number}: {rule}"))?;
        }
        position.check_sorted()
    }

    fn cost(&self, solution: &Solution) -> Option<u64> {
        Some(solution.moves.len() as u64)
    }

    fn render(&self, solution: &Solution) -> Text {
        text::solution(&Position::of(self), &solution.moves)
    }

    fn picture(&self, solution: &Solution) -> Option<Picture> {
        Some(picture::animated(&Position::of(self), &solution.moves))
    }

    fn hint(&self, solution: &Solution) -> Option<Hint<Solution>> {
        let next = solution.moves.first();
        let step = Solution {
            moves: Vec::from_iter(next.cloned()),
        };
        let text = text::hint(&Position::of(self), next);
        Some(Hint::new(step, solution.moves.len() as u64, text))
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        Some(Box::new(game::Pouring::new(Position::of(self))))
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        deal::deal(dealer)
    }
}

#[cfg(test)]
impl ColourSort {
    /// Tubes between spaces, a letter an item, `-` for an empty one.
    fn lettered(tubes: &str, capacity: usize, rule: Rule) -> Self {
        let tube = |tube: &str| tube.matches(char::is_alphabetic).map(Into::into).collect();
        ColourSort {
            tubes: tubes.split(' ').map(tube).collect(),
            capacity: Some(capacity),
            rule,
            ..Self::default()
        }
    }
}
