//! The tour as a game: choose the squares one after another.

use super::fields::{Place, Square};
use super::{KnightsTour, Visits, draw};
use crate::puzzle::Game;
use crate::show::{Picture, Text};

pub(super) struct Position {
    puzzle: KnightsTour,
    path: Vec<Place>,
    /// For each cell, whether it is a hole or has been visited.
    is_done: Vec<bool>,
    squares_left: usize,
}

impl Position {
    pub fn new(puzzle: &KnightsTour) -> Self {
        let is_done = puzzle.hole_map();
        let mut position = Position {
            puzzle: puzzle.clone(),
            path: Vec::new(),
            squares_left: is_done.iter().filter(|&&is_done| !is_done).count(),
            is_done,
        };
        if let [Some(start), _] = puzzle.ends() {
            position.visit(start);
        }
        position
    }

    fn visit(&mut self, place: Place) {
        self.is_done[self.puzzle.cell(place)] = true;
        self.squares_left -= 1;
        self.path.push(place);
    }
}

impl Game<KnightsTour> for Position {
    fn instructions(&self) -> String {
        let finish = match (self.puzzle.ends()[1], self.puzzle.closed) {
            (Some(end), _) => format!(", and end on {}", self.puzzle.name(end)),
            (None, true) => ", and end a leap from the first".into(),
            (None, false) => String::new(),
        };
        format!("Visit every square once{finish}. A + is one leap away.")
    }

    fn view(&self) -> Text {
        let mut text = Text::default();
        draw::board(&self.puzzle, &self.path, draw::Purpose::Game, &mut text);
        text
    }

    fn picture(&self) -> Option<Picture> {
        draw::game(&self.puzzle, &self.path)
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        let puzzle = &self.puzzle;
        let &is_done = self.is_done.get(spot).ok_or("there is no such square")?;
        let place = puzzle.place(spot);
        let name = puzzle.name(place);
        match self.path.last() {
            _ if self.path.contains(&place) => Err(format!("{name} has been visited")),
            _ if is_done => Err(format!("{name} is a hole")),
            Some(&last) if !puzzle.leap_test()(last, place) => {
                Err(format!("{name} is not a leap from {}", puzzle.name(last)))
            }
            _ if puzzle.ends()[1] == Some(place) && self.squares_left > 1 => {
                Err(format!("{name} must be visited last"))
            }
            _ => {
                self.visit(place);
                Ok(())
            }
        }
    }

    fn moves_made(&self) -> u64 {
        (self.path.len() - usize::from(self.puzzle.start.is_some())) as u64
    }

    fn is_won(&self) -> bool {
        let closes = || self.puzzle.leap_test()(self.path[0], self.path[self.path.len() - 1]);
        self.squares_left == 0 && (!self.puzzle.closed || closes())
    }

    fn remaining(&self) -> Result<KnightsTour, String> {
        let mut rest = self.puzzle.clone();
        let Some((&here, mut behind)) = self.path.split_last() else {
            return Ok(rest);
        };
        rest.start = Some(Square::At(here));
        // What is left of a closed tour is a path back to its first square.
        if let (true, &[first, ..]) = (rest.closed, behind) {
            rest.closed = false;
            match rest.ends()[1] {
                Some(end) if rest.leap_test()(end, first) => {}
                Some(_) => return Err("the last square is not a leap from the first".into()),
                None => (rest.end, behind) = (Some(Square::At(first)), &behind[1..]),
            }
        }
        rest.holes.extend(behind.iter().copied().map(Square::At));
        Ok(rest)
    }

    fn winning_moves(&self, solutions: &[Visits]) -> Vec<Vec<usize>> {
        let places = solutions.iter().take(1).flat_map(|tour| &tour.path);
        let cells = places.map(|&place| self.puzzle.cell(place));
        let ahead = cells.filter(|&cell| !self.is_done[cell]);
        ahead.map(|cell| vec![cell]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Puzzle;

    #[test]
    fn what_remains_of_a_closed_tour_leads_back_to_its_start() {
        let fields = r#"{"rows":3,"cols":3,"holes":["b2"],"closed":true,"start":"a3"}"#;
        let puzzle: KnightsTour = serde_json::from_str(fields).unwrap();
        let mut game = Position::new(&puzzle);
        for (spot, why) in [
            (0, "visited"),
            (4, "hole"),
            (1, "not a leap"),
            (9, "no such"),
        ] {
            assert!(game.choose(spot).unwrap_err().contains(why));
        }
        assert_eq!([game.choose(5), game.choose(6)], [Ok(()), Ok(())]);
        let path = [6, 1, 8, 3, 2, 7, 0].map(|cell| puzzle.place(cell)).into();
        let rest = Visits { path };
        assert_eq!(game.remaining().unwrap().check(&rest), Ok(()));
        for spots in game.winning_moves(&[rest]) {
            assert!(!game.is_won());
            game.choose(spots[0]).unwrap();
        }
        assert!(game.is_won() && game.moves_made() == 7);
    }
}
