//! Colour sort, also known as water sort and ball sort, as a state space.

mod containers;
mod deal;
mod editor;
mod explore;
mod game;
mod goals;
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
mod write;

use std::num::NonZero;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::by_type::by_type;
use super::common::spelling::refuse_lookalikes;
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Editor, Format, Game, Hint, Puzzle, Score};
use crate::show::words::{counted, grouped};
use crate::show::{Picture, Text};
use position::Position;

/// An item whose colour does not show yet.
const HIDDEN: &str = "?";
const MOST_EXTRA: usize = 1_000;

/// Pour between tubes, in the fewest moves, until the colours are sorted or a hidden item shows.
/// It is also called water sort or ball sort.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColourSort {
    /// The colours in each tube. An empty list is an empty tube, and `?` is a hidden item.
    tubes: Vec<Vec<String>>,
    /// Which end of a tube its list begins with.
    #[serde(default)]
    order: Order,
    /// How many items a tube holds. By default, as many as the longest has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    capacity: Option<Capacity>,
    /// More empty tubes, after those listed and as large as the largest.
    #[serde(default, skip_serializing_if = "is_zero")]
    #[schemars(range(max = MOST_EXTRA))]
    extra: usize,
    /// How much a move takes off the top of a tube.
    #[serde(default)]
    rule: Rule,
    /// What to reach. By default `explore` if an item is hidden, and else `one-tube`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    goal: Option<Goal>,
    /// In how many rows the tubes stand in a picture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    rows: Option<NonZero<usize>>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
enum Capacity {
    /// For every tube.
    All(usize),
    /// For each tube that is listed.
    Each(Vec<usize>),
}

by_type!(Capacity, "a whole number from 1, or a list of them", number: Capacity::All, list: Capacity::Each);

impl Capacity {
    fn of(sizes: Vec<usize>) -> Self {
        sizes
            .iter()
            .copied()
            .all_equal_value()
            .map_or(Capacity::Each(sizes), Capacity::All)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Goal {
    /// Each colour has one tube to itself.
    OneTube,
    /// Each tube is empty, or full of one colour.
    FullTubes,
    /// Some tube has a hidden item on top, after the fewest moves.
    Reveal,
    /// The same, after moves that are likely to keep the level solvable.
    Explore,
}

impl Goal {
    fn uncovers(self) -> bool {
        matches!(self, Goal::Reveal | Goal::Explore)
    }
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
    fn longest(&self) -> usize {
        self.tubes.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// What each tube holds, the extra ones too.
    fn sizes(&self) -> Vec<usize> {
        let mut sizes = match &self.capacity {
            Some(Capacity::Each(sizes)) => sizes.clone(),
            Some(Capacity::All(size)) => vec![*size; self.tubes.len()],
            None => vec![self.longest(); self.tubes.len()],
        };
        sizes.resize(
            sizes.len() + self.extra,
            sizes.iter().copied().max().unwrap_or(0),
        );
        sizes
    }

    fn usual_goal(&self) -> Goal {
        match self.tubes.iter().flatten().any(|item| item == HIDDEN) {
            true => Goal::Explore,
            false => Goal::OneTube,
        }
    }

    fn goal(&self) -> Goal {
        self.goal.unwrap_or_else(|| self.usual_goal())
    }

    /// Whether every tube is full, and some still need sorting.
    fn has_no_room(&self) -> bool {
        let is_mixed = self.tubes.iter().any(|tube| !tube.iter().all_equal());
        is_mixed && self.tubes.iter().map(Vec::len).eq(self.sizes())
    }
}

impl Puzzle for ColourSort {
    const NAME: &'static str = "colour-sort";
    const EXAMPLE: &'static str = include_str!("../../../models/colour-sort.json");
    const ALIASES: &'static [&'static str] = &["color-sort"];
    const FORMATS: &'static [Format<Self>] = &[
        Format::new("tubes", &["tubes"], parse::fits, parse::read).written_by(write::write),
        Format::new("json", &[], containers::fits, containers::read),
    ];

    type Solution = Solution;

    fn validate(&self) -> Result<()> {
        if self.tubes.is_empty() {
            return Err(Error::input("there are no tubes").in_field("tubes"));
        }
        let refuse = |field: &str, cause: String| Err(Error::input(cause).in_field(field));
        match &self.capacity {
            Some(Capacity::Each(sizes)) if sizes.len() != self.tubes.len() => {
                let (given, tubes) = (
                    counted(sizes.len(), "number"),
                    counted(self.tubes.len(), "tube"),
                );
                return refuse(
                    "capacity",
                    format!("the list of capacities has {given} for {tubes}"),
                );
            }
            _ if self.extra > MOST_EXTRA => {
                return refuse("extra", format!("the limit is {}", grouped(MOST_EXTRA)));
            }
            Some(_) if self.sizes().contains(&0) => {
                return refuse("capacity", "the capacity must be at least 1".into());
            }
            _ => {}
        }
        let tubes = self.tubes.iter().zip(self.sizes()).enumerate();
        Error::all(tubes.filter(|(_, (tube, size))| tube.len() > *size).map(
            |(index, (tube, size))| {
                let cause = format!(
                    "the tube has {}, but the capacity is {size}",
                    counted(tube.len(), "item")
                );
                Error::input(cause).in_field(format!("tubes[{index}]"))
            },
        ))?;
        match (self.goal, self.usual_goal()) {
            (Some(Goal::OneTube | Goal::FullTubes), Goal::Explore) => refuse(
                "goal",
                "a level with a hidden item `?` cannot be sorted yet, so its goal is `explore` or `reveal`"
                    .into(),
            ),
            _ => Ok(()),
        }
    }

    fn doubt(&self) -> Result<()> {
        refuse_lookalikes(&mut self.tubes.iter().flatten().map(String::as_str))
            .map_err(|error| error.in_field("tubes"))?;
        slips::refuse_padding(self)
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
        position.check_goal()
    }

    fn cost(&self, solution: &Solution) -> Option<impl Into<Score>> {
        Some(solution.moves.len())
    }

    fn render(&self, solution: &Solution) -> Text {
        text::solution(&Position::of(self), &solution.moves)
    }

    fn eased(&self) -> Option<(Self, String)> {
        // No tube helps a colour that fits into none.
        let (totals, largest) = (
            self.tubes.iter().flatten().counts(),
            self.sizes().into_iter().max(),
        );
        let is_hopeless = match self.goal() {
            Goal::OneTube => totals.values().max().copied() > largest,
            Goal::FullTubes => false,
            Goal::Reveal | Goal::Explore => !self.usual_goal().uncovers(),
        };
        let (extra, goal) = (self.extra + 1, Some(self.goal()));
        (!is_hopeless).then(|| {
            (
                ColourSort {
                    extra,
                    goal,
                    ..self.clone()
                },
                format!("one more tube (-D extra={extra})"),
            )
        })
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

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor::edit(self, editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        Some(Box::new(game::Pouring::new(self)))
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        deal::deal(dealer)
    }
}

#[cfg(test)]
impl ColourSort {
    /// Tubes between spaces, a letter an item, `-` for an empty one.
    fn lettered(tubes: &str, capacity: usize, rule: Rule) -> Self {
        let tube = |tube: &str| tube.matches(|mark| mark != '-').map(Into::into).collect();
        ColourSort {
            tubes: tubes.split(' ').map(tube).collect(),
            capacity: Some(Capacity::All(capacity)),
            rule,
            ..Self::default()
        }
    }
}
