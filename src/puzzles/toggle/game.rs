//! The toggle game: the board beside its target.

use super::fields::{Board, HOLE};
use super::{Presses, Toggle, draw};
use crate::puzzle::Game;
use crate::show::{Picture, Text};

pub(super) struct Position {
    puzzle: Toggle,
    cells: Vec<u8>,
    target: Vec<u8>,
    presses: u64,
}

impl Position {
    pub fn new(puzzle: &Toggle) -> Self {
        Position {
            puzzle: puzzle.clone(),
            cells: puzzle.start_cells(),
            target: puzzle.target_cells(),
            presses: 0,
        }
    }
}

impl Game<Toggle> for Position {
    fn instructions(&self) -> String {
        "Press cells until the board matches the target.".into()
    }

    fn view(&self) -> Text {
        let width = self.puzzle.width();
        let gap = " ".repeat((3 * width).max(5) + 4 - 3 * width);
        let mut text = Text::from(format!(
            "board{}target\n",
            " ".repeat((3 * width).max(5) - 1)
        ));
        for first in (0..self.cells.len()).step_by(width) {
            for cell in first..first + width {
                let (face, style) = draw::cell(self.cells[cell], false);
                text.styled(
                    face,
                    if self.cells[cell] == HOLE {
                        style
                    } else {
                        style.spot(cell)
                    },
                );
            }
            text.push(&gap);
            for &state in &self.target[first..first + width] {
                let (face, style) = draw::cell(state, false);
                text.styled(face, style);
            }
            text.push('\n');
        }
        text
    }

    fn picture(&self) -> Option<Picture> {
        Some(draw::game(&self.cells, &self.target, self.puzzle.width()))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        if self.cells.get(spot).is_none_or(|&state| state == HOLE) {
            return Err(format!("there is no cell {spot}"));
        }
        self.puzzle.play(&mut self.cells, [spot]);
        self.presses += 1;
        Ok(())
    }

    fn moves_made(&self) -> u64 {
        self.presses
    }

    fn is_won(&self) -> bool {
        self.cells == self.target
    }

    fn remaining(&self) -> Result<Toggle, String> {
        Ok(Toggle {
            start: Some(Board::of(&self.cells, self.puzzle.width())),
            ..self.puzzle.clone()
        })
    }

    fn winning_moves(&self, solutions: &[Presses]) -> Vec<Vec<usize>> {
        let presses = solutions.iter().take(1).flat_map(|best| &best.presses);
        presses.map(|&cell| vec![cell as usize]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Puzzle;

    #[test]
    fn what_remains_is_won_by_the_other_presses() {
        let mut game = Position::new(&Toggle::plain(3, 3));
        assert!(game.choose(4).is_ok() && game.choose(9).is_err());
        let view = game.view().to_string();
        assert!(view.starts_with("board        target\n 1  0  1      0  0  0 \n"));
        let rest = Presses {
            presses: vec![0, 2, 6, 8],
        };
        assert_eq!(game.remaining().unwrap().check(&rest), Ok(()));
        for spots in game.winning_moves(&[rest]) {
            assert!(!game.is_won());
            game.choose(spots[0]).unwrap();
        }
        assert!(game.is_won() && game.moves_made() == 5);
    }
}
