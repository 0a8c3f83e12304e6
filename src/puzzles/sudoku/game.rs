//! The game: choose a cell, then the digit to write in it.

use super::houses::Houses;
use super::{Filled, Sudoku, digits_in, picture, rows_of, rules, views};
use crate::puzzle::Game;
use crate::show::{Picture, Style, Text};

/// The cells are the first spots. After them come an eraser, and then the digits.
pub(super) struct Filling {
    puzzle: Sudoku,
    clues: Vec<u8>,
    digits: Vec<u8>,
    chosen: Option<usize>,
    moves: u64,
}

impl Filling {
    pub fn new(puzzle: &Sudoku) -> Self {
        Filling {
            puzzle: puzzle.clone(),
            clues: puzzle.clues(),
            digits: puzzle.clues(),
            chosen: None,
            moves: 0,
        }
    }

    /// Why `digit` cannot stand in `cell`, as far as the other digits show at once.
    fn objection(&self, cell: usize, digit: u8) -> Option<String> {
        let (houses, mark) = (Houses::of(&self.puzzle), self.puzzle.display.mark(digit));
        let has_it = |other: usize| other != cell && self.digits[other] == digit;
        if let Some(house) = houses
            .around(cell)
            .find(|&house| houses.cells(house).any(has_it))
        {
            return Some(format!("{} has a {mark} already", houses.name(house)));
        }
        let cage = self.puzzle.cages.iter().find(|cage| {
            cage.cells
                .contains(&[cell / houses.side, cell % houses.side])
        })?;
        let cells = cage.cells.iter().map(|[row, col]| row * houses.side + col);
        let others = cells
            .filter(|&other| other != cell)
            .map(|other| self.digits[other]);
        let sum = others.clone().chain([digit]).map(u32::from).sum::<u32>();
        let is_off = sum > cage.sum || sum < cage.sum && others.clone().all(|other| other > 0);
        match others.clone().any(|other| other == digit) {
            true => Some(format!("the cage has a {mark} already")),
            false => is_off.then(|| format!("the cage would add up to {sum}, not {}", cage.sum)),
        }
    }
}

impl Game<Sudoku> for Filling {
    fn instructions(&self) -> String {
        "Fill the grid: go to a cell and type its digit, or choose both. 0 erases.".into()
    }

    fn view(&self) -> Text {
        let mut text = views::board(&self.puzzle, &self.digits, self.chosen);
        for digit in (1..=self.puzzle.side() as u8).chain([0]) {
            let face = if digit == 0 {
                "erase".into()
            } else {
                self.puzzle.display.mark(digit).to_string()
            };
            text.styled(
                format_args!(" {face} "),
                Style::default().spot(self.digits.len() + usize::from(digit)),
            );
        }
        text
    }

    fn picture(&self) -> Option<Picture> {
        Some(picture::game(&self.puzzle, &self.digits, self.chosen))
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        let Some(digit) = spot.checked_sub(self.digits.len()) else {
            self.chosen = Some(spot)
                .filter(|&cell| self.clues[cell] == 0)
                .map(Some)
                .ok_or("that digit is a clue")?;
            return Ok(());
        };
        let digit = Some(digit)
            .filter(|&digit| digit <= self.puzzle.side())
            .ok_or("there is no such digit")? as u8;
        let cell = self.chosen.ok_or("choose a cell first")?;
        if self.digits[cell] == digit {
            return Err("that would change nothing".into());
        }
        self.objection(cell, digit)
            .filter(|_| digit > 0)
            .map_or(Ok(()), Err)?;
        (self.digits[cell], self.chosen) = (digit, None);
        self.moves += 1;
        Ok(())
    }

    fn numbers(&self, cursor: usize) -> Vec<(usize, Vec<usize>)> {
        let cell = Some(cursor)
            .filter(|&cell| cell < self.digits.len())
            .or(self.chosen);
        let spots = |digit: usize| Some((digit, vec![cell?, self.digits.len() + digit]));
        (0..=self.puzzle.side()).filter_map(spots).collect()
    }

    fn moves_made(&self) -> u64 {
        self.moves
    }

    fn is_won(&self) -> bool {
        rules::check(
            &self.puzzle,
            &Filled {
                grid: rows_of(&self.digits),
            },
        )
        .is_ok()
    }

    fn remaining(&self) -> Result<Sudoku, String> {
        Ok(self.puzzle.with_clues(&self.digits))
    }

    fn winning_moves(&self, solutions: &[Filled]) -> Vec<Vec<usize>> {
        let Some(solution) = solutions.first().map(|filled| digits_in(&filled.grid)) else {
            return Vec::new();
        };
        let blanks = super::easiest_first(&self.puzzle.with_clues(&self.digits));
        blanks
            .into_iter()
            .map(|cell| vec![cell, self.digits.len() + usize::from(solution[cell])])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clash_is_refused_and_the_winning_moves_win() {
        let mut game = Filling::new(&Sudoku::of_line("1234341221434..1".into()));
        assert_eq!(game.choose(0).unwrap_err(), "that digit is a clue");
        game.choose(13).unwrap();
        assert_eq!(game.choose(16 + 2).unwrap_err(), "column 2 has a 2 already");
        assert_eq!(game.numbers(14)[3], (3, vec![14, 19]));
        let solution = Filled {
            grid: ["1234", "3412", "2143", "4321"].map(String::from).into(),
        };
        for spot in game.winning_moves(&[solution]).concat() {
            assert!(!game.is_won());
            game.choose(spot).unwrap();
        }
        assert!(game.is_won() && game.moves_made() == 2);
    }
}
