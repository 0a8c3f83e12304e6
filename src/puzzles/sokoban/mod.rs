//! Sokoban.

mod deal;
mod editor;
mod encoder;
mod level;
mod xsb;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::position::{Choice, Position};
use super::common::scene::{
    Cell, Ground, MOST_CELLS, Piece, STEPS, Scene, between, marks, reachable, shifted,
};
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Editor, Format, Game, Hint, Puzzle, Score, Source};
use crate::puzzles::common::row_checks::refuse_marks;
use crate::show::words::{counted, escaped, grouped};
use crate::show::{Colour, Picture, Text};
use level::Level;

/// The letter of each of the [`STEPS`].
const LETTERS: [char; 4] = ['u', 'd', 'l', 'r'];
const MARKS: &str = "# $.*@+";

/// Push every box onto a goal, with the fewest pushes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sokoban {
    /// The rows, with `#` for a wall, a space for floor, `$` for a box, `.` for a goal, `*` for a box on
    /// a goal, `@` for the player, and `+` for the player on a goal.
    level: Vec<String>,
}

/// A solution: the `steps`, as `l`, `u`, `r` and `d`, with capitals for pushes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Steps {
    steps: String,
}

fn letter(step: Cell) -> char {
    LETTERS[STEPS.iter().position(|&own| own == step).unwrap_or(0)]
}

impl Steps {
    fn pushes(&self) -> usize {
        self.steps.matches(char::is_uppercase).count()
    }
}

impl Sokoban {
    fn cells(&self, wanted: &str) -> Vec<Cell> {
        marks(&self.level)
            .filter(|own| wanted.contains(own.1))
            .map(|own| own.0)
            .collect()
    }

    /// Where the player stands before each step, with the step and the box that it pushes.
    fn walk(&self, Steps { steps }: &Steps) -> Vec<(Cell, Cell, Option<usize>)> {
        let mut level = Level::of(self);
        let step = |letter| {
            let from = level.player;
            level
                .step(letter)
                .ok()
                .map(|pushed| (from, between(from, level.player), pushed))
        };
        steps.chars().map_while(step).collect()
    }
}

impl Puzzle for Sokoban {
    const NAME: &'static str = "sokoban";
    const EXAMPLE: &'static str = include_str!("../../../models/sokoban.json");
    const FORMATS: &'static [Format<Self>] = &[xsb::FORMAT];
    type Solution = Steps;

    fn validate(&self) -> Result<()> {
        let width = self
            .level
            .iter()
            .map(|own| own.chars().count())
            .max()
            .unwrap_or(0);
        if width.saturating_mul(self.level.len()) > MOST_CELLS {
            return Err(Error::input(format!(
                "the level is past the limit of {} cells",
                grouped(MOST_CELLS)
            ))
            .in_field("level"));
        }
        refuse_marks(&self.level, "level", &|mark| {
            (!MARKS.contains(mark)).then(|| {
                format!(
                    "a cell is a space or one of `#$.*@+`, and not `{}`",
                    escaped(&mark.to_string())
                )
            })
        })?;
        match self.cells("@+").len() {
            1 => Ok(()),
            players => Err(Error::input(format!(
                "the level has {}, and must have one",
                counted(players, "player")
            ))
            .in_field("level")),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let (boxes, goals) = (self.cells("$*").len(), self.cells(".*+").len());
        Vec::from_iter(
            (boxes != goals).then(|| format!("the boxes number {boxes}, but the goals {goals}")),
        )
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Steps>> {
        encoder::encode(self, control)
    }

    fn check(&self, Steps { steps }: &Steps) -> Result<(), String> {
        let mut level = Level::of(self);
        for (number, letter) in (1..).zip(steps.chars()) {
            level
                .step(letter)
                .map_err(|rule| format!("step {number}: {rule}"))?;
        }
        level.check_goal()
    }

    fn cost(&self, steps: &Steps) -> Option<impl Into<Score>> {
        Some(steps.pushes())
    }

    fn render(&self, steps: &Steps) -> Text {
        let (pushes, all) = (steps.pushes(), counted(steps.steps.len(), "step"));
        self.text_with(
            None,
            &format!(
                "{} {} in {all}:\n{}",
                grouped(pushes),
                if pushes == 1 { "push" } else { "pushes" },
                steps.steps
            ),
        )
    }

    /// What follows the last colon, or all of it.
    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<Steps>> {
        Some(Ok(Steps {
            steps: source
                .text()
                .rsplit(':')
                .next()?
                .split_whitespace()
                .collect(),
        }))
    }

    fn picture(&self, steps: &Steps) -> Option<Picture> {
        let scene = self.scene();
        let frame = |(_, step, pushed): (Cell, Cell, Option<usize>)| {
            pushed
                .into_iter()
                .chain([scene.pieces.len() - 1])
                .map(|own| (own, step))
                .collect()
        };
        Some(scene.animation(&self.walk(steps).into_iter().map(frame).collect_vec(), 0))
    }

    fn hint(&self, steps: &Steps) -> Option<Hint<Steps>> {
        let next = self
            .walk(steps)
            .into_iter()
            .find_position(|own| own.2.is_some());
        let first = Steps {
            steps: steps
                .steps
                .chars()
                .take(next.map_or(0, |own| own.0 + 1))
                .collect(),
        };
        let way = |step| {
            ["up", "down", "left", "right"][STEPS.iter().position(|&own| own == step).unwrap_or(0)]
        };
        let words = next.map_or("Every box is on a goal.".into(), |(_, (_, step, _))| {
            format!("Push the marked box {}: {}", way(step), first.steps)
        });
        let text = self.text_with(next.map(|(_, (from, step, _))| shifted(from, step)), &words);
        Some(Hint::new(first, steps.pushes() as u64, text))
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor::edit(self, editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        self.new_game()
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        deal::deal(dealer)
    }
}

impl Position for Sokoban {
    const INSTRUCTIONS: &'static str = "Push every box onto a goal: choose a cell to walk to, or a box beside you to push it. Only pushes count.";
    const UNIT: &'static str = "push";

    fn scene(&self) -> Scene {
        let level = Level::of(self);
        let inside = reachable(level.player, &STEPS, &|own| level.floor.contains(&own));
        let ground = marks(&self.level).filter_map(|(cell, mark)| match mark {
            '#' => Some((cell, Ground::Wall)),
            '.' | '*' | '+' => Some((cell, Ground::Goal)),
            _ => (mark != ' ' || inside.binary_search(&cell).is_ok())
                .then_some((cell, Ground::Floor)),
        });
        let piece = |cell: Cell, labels: [&str; 2], colour| Piece {
            cells: vec![cell],
            label: labels[usize::from(level.goals.contains(&cell))].into(),
            colour,
            is_round: cell == level.player,
        };
        let boxes = level
            .boxes
            .iter()
            .map(|&own| piece(own, ["$", "*"], Colour::rgb(0xe0, 0xa8, 0x58)));
        let pieces = boxes
            .chain([piece(
                level.player,
                ["@", "+"],
                Colour::rgb(0x2f, 0x62, 0xd9),
            )])
            .collect();
        Scene {
            ground: ground.collect(),
            pieces,
            blanks: [" ", "."],
        }
    }

    fn choose(&self, _: Option<Cell>, cell: Cell) -> Result<Choice<Self>, String> {
        let mut level = Level::of(self);
        let (is_push, step) = (level.boxes.contains(&cell), between(level.player, cell));
        if !is_push {
            level.walk_to(cell).ok_or("there is no way to walk there")?;
        } else if STEPS.contains(&step) {
            level.step(letter(step).to_ascii_uppercase())?;
        } else {
            return Err("walk to a side of that box first".into());
        }
        Ok(Choice::Leads(level.drawn_over(self), is_push.into()))
    }

    fn is_won(&self) -> bool {
        Level::of(self).check_goal().is_ok()
    }

    fn choices(&self, steps: &Steps) -> Vec<Vec<Cell>> {
        let mut player = Level::of(self).player;
        let cells = |(from, step, _): (Cell, Cell, _)| {
            let has_walked = std::mem::replace(&mut player, shifted(from, step)) != from;
            has_walked
                .then_some(from)
                .into_iter()
                .chain([player])
                .collect()
        };
        self.walk(steps)
            .into_iter()
            .filter(|own| own.2.is_some())
            .map(cells)
            .collect()
    }
}
