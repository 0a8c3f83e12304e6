//! Peg solitaire.

mod editor;
mod rows;

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::examples;
use super::common::position::{Choice, Position};
use super::common::scene::{
    Cell, Ground, Piece, STEPS, Scene, between, marks, named, shifted, with_marks,
};
use crate::control::Control;
use crate::encode::{Encoding, Operators};
use crate::error::{Error, Result};
use crate::model::Witness;
use crate::puzzle::{Dealer, Editor, Format, Game, Hint, Puzzle};
use crate::puzzles::common::row_checks::refuse_marks;
use crate::show::words::{counted, escaped};
use crate::show::{Colour, Picture, Text};

const PEG: char = 'o';
const HOLE: char = '.';
const MOST_CELLS: usize = 900;
const ENGLISH: [&str; 7] = [
    "  ...", "  ...", ".......", ".......", ".......", "  ...", "  ...",
];

/// Jump pegs over each other, taking away each that is jumped, until one is left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pegs {
    /// The rows, with `o` for a peg, `.` for an empty hole, and a space or `#` outside the board.
    board: Vec<String>,
    /// The row and the column, from 0, where the last peg must be. By default, anywhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    end: Option<Cell>,
}

/// A solution: the `jumps`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Jumps {
    jumps: Vec<Jump>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Jump {
    from: Cell,
    to: Cell,
}

impl Jump {
    fn over(self) -> Cell {
        [0, 1].map(|axis| self.from[axis].midpoint(self.to[axis]))
    }

    fn words(self) -> String {
        let way = STEPS
            .iter()
            .position(|&own| own == between(self.from, self.over()));
        format!(
            "{} jumps {}",
            named(self.from),
            ["up", "down", "left", "right"][way.unwrap_or(0)]
        )
    }
}

impl Pegs {
    /// Each hole, and whether it has a peg.
    fn holes(&self) -> BTreeMap<Cell, bool> {
        marks(&self.board)
            .filter(|own| [PEG, HOLE].contains(&own.1))
            .map(|(cell, mark)| (cell, mark == PEG))
            .collect()
    }

    fn pegs(&self) -> Vec<Cell> {
        marks(&self.board)
            .filter(|own| own.1 == PEG)
            .map(|own| own.0)
            .collect()
    }

    fn jump(&mut self, jump @ Jump { from, to }: Jump) -> Result<(), String> {
        if !STEPS
            .iter()
            .any(|&step| shifted(step, step) == between(from, to))
        {
            return Err("a jump goes two holes along a row or a column".into());
        }
        let holes = self.holes();
        match [from, jump.over(), to].map(|own| holes.get(&own).copied()) {
            [Some(true), Some(true), Some(false)] => {
                self.board = with_marks(&self.board, [(from, HOLE), (jump.over(), HOLE), (to, PEG)])
            }
            [Some(true), Some(true), _] => {
                return Err(format!("there is no empty hole at {}", named(to)));
            }
            [Some(true), ..] => {
                return Err(format!(
                    "there is no peg to jump over at {}",
                    named(jump.over())
                ));
            }
            _ => return Err(format!("there is no peg at {}", named(from))),
        }
        Ok(())
    }
}

impl Puzzle for Pegs {
    const NAME: &'static str = "pegs";
    const EXAMPLE: &'static str = include_str!("../../../models/pegs.json");
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] = examples!("english-board");
    const FORMATS: &'static [Format<Self>] = &[rows::FORMAT];
    type Solution = Jumps;

    fn validate(&self) -> Result<()> {
        let width = self
            .board
            .iter()
            .map(|own| own.chars().count())
            .max()
            .unwrap_or(0);
        if width.saturating_mul(self.board.len()) > MOST_CELLS {
            return Err(
                Error::input(format!("the board is past the limit of {MOST_CELLS} cells"))
                    .in_field("board"),
            );
        }
        refuse_marks(&self.board, "board", &|mark| {
            (![PEG, HOLE, ' ', '#'].contains(&mark)).then(|| {
                format!(
                    "a cell is `o`, `.`, `#` or a space, and not `{}`",
                    escaped(&mark.to_string())
                )
            })
        })?;
        if self.pegs().is_empty() {
            Err(Error::input("there is no peg `o`").in_field("board"))
        } else if self.end.is_some_and(|own| !self.holes().contains_key(&own)) {
            Err(
                Error::input("there is no hole there; rows and columns count from 0")
                    .in_field("end"),
            )
        } else {
            Ok(())
        }
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Jumps>> {
        let task = Operators::new(control);
        let holes = self
            .holes()
            .into_iter()
            .map(|(cell, has_peg)| Ok((cell, task.variable(0..=1, has_peg.into())?)));
        let holes = holes.collect::<Result<BTreeMap<_, _>>>()?;
        for ((&from, &peg), step) in iproduct!(&holes, STEPS) {
            let to = shifted(shifted(from, step), step);
            if let (Some(&over), Some(&hole)) = (holes.get(&shifted(from, step)), holes.get(&to)) {
                task.add(
                    Jump { from, to },
                    [peg, over, task.is(hole, 0)],
                    [(peg, 0.into()), (over, 0.into()), (hole, 1.into())],
                )?;
            }
        }
        match self.end {
            Some(end) => holes
                .iter()
                .for_each(|(&cell, &own)| task.goal(task.is(own, (cell == end).into()))),
            None => task.goal(task.is(
                holes.values().rev().fold(0.into(), |sum, &own| {
                    task.combine(sum, own, |a, b| (a + b).min(2))
                }),
                1,
            )),
        }
        task.any_solution();
        let place = self.end.map_or("a single peg".into(), |own| {
            format!("a single peg at {}", named(own))
        });
        task.explain(move |witness| {
            let why =
                "every jump leaves the pegs in certain sets of holes odd, or leaves them even";
            matches!(witness, Witness::Invariants(_))
                .then(|| format!("{why}, and the start differs in that from {place}"))
        });
        task.decode(|jumps| Jumps { jumps })
    }

    fn check(&self, Jumps { jumps }: &Jumps) -> Result<(), String> {
        let mut position = self.clone();
        for (number, &jump) in (1..).zip(jumps) {
            position
                .jump(jump)
                .map_err(|rule| format!("jump {number}: {rule}"))?;
        }
        match position.pegs()[..] {
            _ if position.is_won() => Ok(()),
            [last] => Err(format!(
                "the last peg is at {}, which is not the end",
                named(last)
            )),
            ref left => Err(format!("{} are left", counted(left.len(), "peg"))),
        }
    }

    fn render(&self, Jumps { jumps }: &Jumps) -> Text {
        let digits = jumps.len().to_string().len();
        let lines = (1..)
            .zip(jumps)
            .map(|(number, own)| format!("\n{number:>digits$}. {}", own.words()))
            .join("");
        self.text_with(None, &(counted(jumps.len(), "jump") + &lines))
    }

    /// A peg that is taken goes to a tray below the board.
    fn picture(&self, Jumps { jumps }: &Jumps) -> Option<Picture> {
        let (mut pegs, mut frames, holes) = (self.pegs(), Vec::new(), self.holes());
        let [rows, cols] =
            [0, 1].map(|axis| holes.keys().map(|own| own[axis] + 1).max().unwrap_or(1));
        for (number, jump) in (0..).zip(jumps) {
            for (from, to) in [
                (jump.from, jump.to),
                (jump.over(), [rows + 1 + number / cols, number % cols]),
            ] {
                let peg = pegs.iter().position(|&own| own == from)?;
                pegs[peg] = to;
                frames.push(vec![(peg, between(from, to))]);
            }
        }
        Some(
            self.scene()
                .animation(&frames, 1 + (jumps.len() as i32 + cols - 1) / cols),
        )
    }

    fn hint(&self, Jumps { jumps }: &Jumps) -> Option<Hint<Jumps>> {
        let next = jumps.first().copied();
        let words = next.map_or("One peg is left.".into(), |own| {
            format!("The peg at {}.", own.words())
        });
        Some(Hint::new(
            Jumps {
                jumps: Vec::from_iter(next),
            },
            jumps.len() as u64,
            self.text_with(next.map(|own| own.from), &words),
        ))
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor::edit(self, editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        self.new_game()
    }

    /// Jumps backwards from the last peg.
    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        let english = Pegs {
            board: ENGLISH.map(String::from).into(),
            end: Some([3, 3]),
        };
        let template = dealer.template().unwrap_or(&english);
        let mut holes = BTreeMap::from_iter(template.holes().into_keys().map(|own| (own, false)));
        let wanted = dealer.size("pegs", (holes.len() * 2 / 5).max(2), 2..=holes.len().max(2))?;
        let last = template
            .end
            .or(holes.keys().nth(dealer.below(holes.len())).copied());
        holes.extend(last.map(|own| (own, true)));
        for _ in 1..wanted {
            let lines = iproduct!(holes.keys(), STEPS)
                .map(|(&to, step)| [to, shifted(to, step), shifted(shifted(to, step), step)]);
            let lines = Vec::from_iter(lines.filter(|own| {
                own.map(|cell| holes.get(&cell).copied()) == [Some(true), Some(false), Some(false)]
            }));
            holes.extend(
                lines
                    .get(dealer.below(lines.len()))
                    .into_iter()
                    .flat_map(|own| own.iter().copied().zip([false, true, true])),
            );
        }
        let board = with_marks(
            &template.board,
            holes
                .into_iter()
                .map(|(cell, has_peg)| (cell, if has_peg { PEG } else { HOLE })),
        );
        Ok(Pegs {
            board,
            end: template.end,
        })
    }
}

impl Position for Pegs {
    const INSTRUCTIONS: &'static str =
        "Leave one peg: choose a peg, then the hole that it jumps to over another.";

    fn scene(&self) -> Scene {
        let ground = self.holes().into_keys().map(|own| {
            (
                own,
                if Some(own) == self.end {
                    Ground::Goal
                } else {
                    Ground::Floor
                },
            )
        });
        let piece = |cell| Piece {
            cells: vec![cell],
            label: PEG.into(),
            colour: Colour::rgb(0x87, 0x55, 0x2e),
            is_round: true,
        };
        Scene {
            ground: ground.collect(),
            pieces: self.pegs().into_iter().map(piece).collect(),
            blanks: ["."; 2],
        }
    }

    fn choose(&self, held: Option<Cell>, to: Cell) -> Result<Choice<Self>, String> {
        if self.pegs().contains(&to) {
            return Ok(Choice::Holds);
        }
        let mut next = self.clone();
        next.jump(Jump {
            from: held.ok_or("there is no peg there")?,
            to,
        })
        .map(|()| Choice::Leads(next, 1))
    }

    fn is_won(&self) -> bool {
        matches!(self.pegs()[..], [last] if self.end.is_none_or(|end| end == last))
    }

    fn choices(&self, Jumps { jumps }: &Jumps) -> Vec<Vec<Cell>> {
        jumps.iter().map(|own| vec![own.from, own.to]).collect()
    }
}
