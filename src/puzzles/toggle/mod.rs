//! Lights Out and its relatives: each press flips a pattern of cells.

mod draw;
mod editor;
mod encoder;
mod fields;
mod game;
mod parse;
mod rules;

use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::model::board_cells;
use crate::puzzle::{Dealer, Editor, Format, Game, Hint, Puzzle, Score};
use crate::puzzles::common::MOST_PLAYED_CELLS;
use crate::show::words::{counted, grouped};
use crate::show::{Picture, Text};
pub use fields::Toggle;
use fields::{Board, HOLE};

/// A solution: the `presses`, by cell number.
#[derive(Debug, Serialize, Deserialize)]
pub struct Presses {
    presses: Vec<u64>,
}

impl Puzzle for Toggle {
    const NAME: &'static str = "toggle";
    const TITLE: Option<&'static str> = Some("Toggle (Lights Out)");
    const EXAMPLE: &'static str = include_str!("../../../models/toggle.json");
    const FORMATS: &'static [Format<Self>] = &[parse::FORMAT];
    type Solution = Presses;

    fn validate(&self) -> Result<()> {
        self.validate_fields()
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Presses>> {
        encoder::encode(self, control)
    }

    fn check(&self, Presses { presses }: &Presses) -> Result<(), String> {
        let mut cells = self.start_cells();
        if let Some(press) = presses.iter().find(|&&press| press >= cells.len() as u64) {
            let last = cells.len() - 1;
            return Err(format!(
                "press {press} is off the board, whose cells are 0 to {last}"
            ));
        }
        if let Some(press) = presses.iter().find(|&&press| cells[press as usize] == HOLE) {
            return Err(format!("press {press} is on a hole"));
        }
        self.play(&mut cells, presses.iter().map(|&press| press as usize));
        let target = self.target_cells();
        match cells.iter().zip(&target).position(|(a, b)| a != b) {
            Some(cell) => Err(format!(
                "cell {cell} ends as {}, but the target has {}",
                cells[cell], target[cell]
            )),
            None => Ok(()),
        }
    }

    fn cost(&self, solution: &Presses) -> Option<impl Into<Score>> {
        Some(solution.presses.len())
    }

    fn render(&self, Presses { presses }: &Presses) -> Text {
        let mut text = Text::from(counted(presses.len(), "press"));
        for (at, press) in presses.iter().enumerate() {
            text.push(format_args!("{} {press}", if at == 0 { ":" } else { "" }));
        }
        text.push('\n');
        draw::board(self, presses, &mut text);
        text
    }

    fn picture(&self, solution: &Presses) -> Option<Picture> {
        Some(draw::picture(self, &solution.presses))
    }

    fn hint(&self, Presses { presses }: &Presses) -> Option<Hint<Presses>> {
        let step = Vec::from_iter(presses.first().copied());
        let mut text = Text::from(match step[..] {
            [cell] => format!("press cell {cell}\n"),
            _ => "the board is at its target\n".into(),
        });
        draw::board(self, &step, &mut text);
        let left = presses.len() as u64;
        Some(Hint::new(Presses { presses: step }, left, text))
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor::edit(self, editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        (self.rows * self.cols <= MOST_PLAYED_CELLS)
            .then(|| Box::new(game::Position::new(self)) as _)
    }

    /// From all white to the target that some random presses reach.
    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        let like = dealer.template().cloned().unwrap_or(Toggle::plain(3, 3));
        let mut puzzle = Toggle {
            rows: dealer.setting("rows")?.unwrap_or(like.rows),
            cols: dealer.setting("cols")?.unwrap_or(like.cols),
            pattern: dealer.setting("pattern")?.unwrap_or(like.pattern),
            wrap: dealer.setting("wrap")?.unwrap_or(like.wrap),
            holes: dealer.setting("holes")?.unwrap_or(like.holes),
            states: dealer.setting("states")?.unwrap_or(like.states),
            start: None,
            target: None,
        };
        puzzle.validate()?;
        // Each cell has a chance for each time that it can be pressed to any purpose.
        let (holes, repeats) = (puzzle.hole_cells(), usize::from(puzzle.states - 1));
        let cells = board_cells(puzzle.rows, puzzle.cols)? - holes.len();
        let chances = cells * repeats;
        if dealer.min_moves() > chances as u64 {
            return Err(Error::input(format!(
                "no board of {} needs {} presses: none is worth making {}",
                counted(cells, "cell"),
                grouped(dealer.min_moves()),
                if repeats == 1 {
                    "twice".into()
                } else {
                    counted(puzzle.states, "time")
                }
            )));
        }
        dealer.control().reserve(4 * cells)?;
        let tossed = (0..chances).filter(|_| dealer.below(2) == 1).count();
        let mut wanted = tossed.max(dealer.min_moves() as usize);
        let (mut target, mut ticker) = (puzzle.start_cells(), dealer.control().ticker());
        // Taking each cell with the chance that is left chooses just that many, all alike.
        let live = (0..puzzle.cells()).filter(|cell| !holes.contains(cell));
        let all = live
            .flat_map(|cell| std::iter::repeat_n(cell, repeats))
            .enumerate();
        let presses = all
            .take_while(|_| ticker.tick().is_ok())
            .filter_map(|(passed, cell)| {
                let is_pressed = dealer.below(chances - passed) < wanted;
                wanted -= usize::from(is_pressed);
                is_pressed.then_some(cell)
            });
        puzzle.play(&mut target, presses);
        drop(ticker);
        dealer.control().check()?;
        puzzle.target = Some(Board::of(&target, puzzle.width()));
        Ok(puzzle)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(fields: serde_json::Value, presses: &[u64]) -> Result<(), String> {
        let puzzle: Toggle = serde_json::from_value(fields).unwrap();
        let presses = presses.to_vec();
        puzzle.check(&Presses { presses })
    }

    #[test]
    fn wrong_answers_are_named() {
        let on_3x3 = |presses| check(json!({"rows": 3, "cols": 3}), presses);
        assert_eq!(on_3x3(&[0, 2, 4, 6, 8]), Ok(()));
        assert_eq!(on_3x3(&[0, 2, 4, 6, 8, 1, 1]), Ok(()));
        assert!(on_3x3(&[0, 2, 4, 6]).unwrap_err().contains("cell 5"));
        assert!(on_3x3(&[9]).unwrap_err().contains("off the board"));
        assert!(on_3x3(&[u64::MAX]).unwrap_err().contains("off the board"));
    }

    #[test]
    fn a_cell_reached_twice_flips_once_and_far_offsets_do_not_overflow() {
        assert_eq!(
            check(json!({"rows": 1, "cols": 2, "wrap": true}), &[0]),
            Ok(())
        );
        let pattern = [[0, 0], [i64::MAX, i64::MAX], [i64::MIN, 0]];
        let far = json!({"rows": 2, "cols": 1, "pattern": pattern});
        assert_eq!(check(far, &[0, 1]), Ok(()));
    }
}
