//! The rules, step by step. The check, the game and the pictures use these; the encoder does not.

use std::collections::BTreeSet;

use super::{LETTERS, Sokoban};
use crate::puzzles::common::scene::{Cell, STEPS, named, shifted, shortest_way, with_marks};
use crate::show::words::escaped;

pub(super) struct Level {
    pub floor: BTreeSet<Cell>,
    pub goals: BTreeSet<Cell>,
    pub boxes: Vec<Cell>,
    pub player: Cell,
}

impl Level {
    pub fn of(puzzle: &Sokoban) -> Self {
        Level {
            floor: puzzle.cells(" $.*@+").into_iter().collect(),
            goals: puzzle.cells(".*+").into_iter().collect(),
            boxes: puzzle.cells("$*"),
            player: puzzle.cells("@+")[0],
        }
    }

    /// This position, within the walls of `puzzle`.
    pub fn drawn_over(&self, puzzle: &Sokoban) -> Sokoban {
        let mark = |cell: &Cell| {
            let marks = match (self.boxes.contains(cell), *cell == self.player) {
                (true, _) => ['$', '*'],
                (_, true) => ['@', '+'],
                _ => [' ', '.'],
            };
            (*cell, marks[usize::from(self.goals.contains(cell))])
        };
        Sokoban {
            level: with_marks(&puzzle.level, self.floor.iter().map(mark)),
        }
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.floor.contains(&cell) && !self.boxes.contains(&cell)
    }

    pub fn walk_to(&mut self, cell: Cell) -> Option<()> {
        shortest_way(self.player, cell, &STEPS, &|own| self.is_free(own))
            .map(|_| self.player = cell)
    }

    /// Returns the number of the box that it pushes.
    pub fn step(&mut self, letter: char) -> Result<Option<usize>, String> {
        let way = LETTERS
            .iter()
            .position(|own| own.eq_ignore_ascii_case(&letter));
        let step = STEPS[way.ok_or_else(|| {
            format!(
                "`{}` is none of `lurd` and `LURD`",
                escaped(&letter.to_string())
            )
        })?];
        let (next, beyond) = (
            shifted(self.player, step),
            shifted(shifted(self.player, step), step),
        );
        let pushed = self.boxes.iter().position(|&own| own == next);
        match (pushed, letter.is_ascii_uppercase()) {
            _ if !self.floor.contains(&next) => return Err("the player walks into a wall".into()),
            (Some(_), false) => {
                return Err("it pushes a box, so its letter must be a capital".into());
            }
            (None, true) => return Err("there is no box to push".into()),
            (Some(_), true) if !self.is_free(beyond) => {
                return Err(format!("the box at {} is blocked", named(next)));
            }
            (Some(number), true) => self.boxes[number] = beyond,
            (None, false) => {}
        }
        self.player = next;
        Ok(pushed)
    }

    pub fn check_goal(&self) -> Result<(), String> {
        let astray = self.boxes.iter().find(|own| !self.goals.contains(*own));
        astray.map_or(Ok(()), |&own| {
            Err(format!("the box at {} is not on a goal", named(own)))
        })
    }
}
