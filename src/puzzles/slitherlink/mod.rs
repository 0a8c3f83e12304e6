//! Slitherlink: a Boolean for each cell, which says whether it is inside the loop.
//!
//! The lines between inside and outside are one loop just when each of the two is connected.

mod grid;

use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::lines::{self, Point};
use super::common::row_checks::{refuse_marks, validate_rectangle};
use crate::control::Control;
use crate::encode::{Encoding, Integers};
use crate::error::Result;
use crate::puzzle::{Dealer, Editor, Format, Game, Logic, Puzzle};
use crate::puzzles::OnGrid;
use crate::puzzles::common::all_ok;
use crate::show::{Picture, Style, Text};

/// Draw one loop along the sides of the cells, which never touches itself. A clue is the number of
/// its cell's sides that the loop takes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Slitherlink {
    /// Rows of clues from `0` to `4`, with `.` for none.
    grid: Vec<String>,
}

/// A solution: every grid point of the `loop` in order, with the first not repeated.
#[derive(Serialize, Deserialize)]
pub struct Loop {
    #[serde(rename = "loop")]
    #[serde(default)]
    points: Vec<Point>,
    /// In a part of a solution, lines that need not make a loop.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lines: Vec<[Point; 2]>,
}

/// The four cells beside one. Those off the board are out of range.
fn beside([row, col]: Point) -> [Point; 4] {
    [
        [row.wrapping_sub(1), col],
        [row, col + 1],
        [row + 1, col],
        [row, col.wrapping_sub(1)],
    ]
}

/// The corners of a cell, clockwise from its top left.
fn corners([row, col]: Point) -> [Point; 4] {
    [
        [row, col],
        [row, col + 1],
        [row + 1, col + 1],
        [row + 1, col],
    ]
}

impl Loop {
    /// The way around `inside`, clockwise from its first corner.
    fn around(inside: &FxHashSet<Point>) -> Self {
        let sides = inside.iter().flat_map(|&cell| {
            beside(cell)
                .into_iter()
                .zip(corners(cell).into_iter().circular_tuple_windows())
        });
        let next: FxHashMap<Point, Point> = sides
            .filter(|(other, _)| !inside.contains(other))
            .map(|side| side.1)
            .collect();
        let first = next.keys().min().copied();
        let walk = std::iter::successors(first, |point| {
            next.get(point)
                .copied()
                .filter(|&point| Some(point) != first)
        });
        Loop {
            points: walk.take(next.len()).collect(),
            lines: Vec::new(),
        }
    }

    /// Each with its upper or left end first.
    fn lines(&self) -> FxHashSet<[Point; 2]> {
        self.points
            .iter()
            .circular_tuple_windows()
            .map(|(&a, &b)| [a.min(b), a.max(b)])
            .collect()
    }
}

impl Slitherlink {
    fn size(&self) -> [usize; 2] {
        [self.grid.len(), self.grid[0].len()]
    }

    fn clues(&self) -> impl Iterator<Item = (Point, u32)> {
        let cells = self.grid.iter().enumerate().flat_map(|(row, text)| {
            text.char_indices()
                .map(move |(col, mark)| ([row, col], mark))
        });
        cells.filter_map(|(cell, mark)| Some((cell, mark.to_digit(10)?)))
    }
}

impl Puzzle for Slitherlink {
    const NAME: &'static str = "slitherlink";
    const EXAMPLE: &'static str = include_str!("../../../models/slitherlink.json");
    const FORMATS: &'static [Format<Self>] = &[grid::FORMAT];

    type Solution = Loop;

    fn validate(&self) -> Result<()> {
        let marks = refuse_marks(&self.grid, "grid", &|mark| {
            (!matches!(mark, '.' | '0'..='4'))
                .then(|| format!("a cell is a clue from 0 to 4 or `.`, and not {mark:?}"))
        });
        let lengths = self.grid.iter().map(|row| row.chars().count());
        all_ok!(marks, validate_rectangle(lengths, "grid"))
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Loop>> {
        let ([rows, cols], model) = (self.size(), Integers::new(control));
        let cells = iproduct!(0..rows, 0..cols).map(Point::from).collect_vec();
        // One more cell stands for all that is around the board.
        let mut inside = model.variables(cells.iter().copied(), 0..=1)?;
        inside.push(model.constant(0));
        let number = |[row, col]: Point| {
            if row < rows && col < cols {
                row * cols + col
            } else {
                rows * cols
            }
        };
        let is_inside = |cell: Point| inside[number(cell)].eq(1);
        for (cell, clue) in self.clues() {
            let lines = beside(cell).map(|other| is_inside(cell) ^ is_inside(other));
            model.require(model.sum(lines).eq(i64::from(clue)))?;
        }
        // That no two corners touch follows from the rest, but is quicker to see by itself.
        for (row, col) in iproduct!(0..rows - 1, 0..cols - 1) {
            let lines = corners([row, col])
                .into_iter()
                .circular_tuple_windows()
                .map(|(a, b)| is_inside(a) ^ is_inside(b));
            model.require(!model.all(lines))?;
        }
        let pairs = cells
            .iter()
            .flat_map(|&cell| beside(cell).map(|other| [number(cell), number(other)]));
        let pairs = pairs.filter(|[own, other]| own < other).collect_vec();
        for side in [0, 1] {
            model.connected(
                inside.iter().map(|cell| cell.eq(side)),
                pairs.iter().copied(),
            )?;
        }
        model.require(model.any(inside.iter().map(|cell| cell.eq(1))))?;
        model.explain("no single loop suits all the clues");
        model.decode(|cells| {
            Loop::around(
                &cells
                    .into_iter()
                    .filter(|cell| cell.1 == 1)
                    .map(|cell| cell.0)
                    .collect(),
            )
        })
    }

    fn check(&self, solution: &Loop) -> Result<(), String> {
        let ([rows, cols], points) = (self.size(), &solution.points);
        if !solution.lines.is_empty() {
            return Err("a whole solution has a `loop`, and no `lines`".into());
        } else if points.len() < 4 {
            return Err("a loop has at least four points".into());
        } else if let Some(point) = points.iter().find(|[row, col]| *row > rows || *col > cols) {
            return Err(format!("the point {point:?} is off the grid"));
        } else if let Some(point) = points.iter().duplicates().next() {
            return Err(format!("the loop comes to {point:?} twice"));
        }
        let is_step = |(a, b): &(&Point, &Point)| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1;
        if let Some((a, b)) = points
            .iter()
            .circular_tuple_windows()
            .find(|step| !is_step(step))
        {
            return Err(format!("from {a:?} to {b:?} is not one side of a cell"));
        }
        let lines = solution.lines();
        for ([row, col], clue) in self.clues() {
            let (first, far) = ([row, col], [row + 1, col + 1]);
            let sides = [
                [first, [row, col + 1]],
                [first, [row + 1, col]],
                [[row, col + 1], far],
                [[row + 1, col], far],
            ];
            let taken = sides.iter().filter(|&side| lines.contains(side)).count();
            if taken != clue as usize {
                return Err(format!(
                    "the {clue} in row {}, column {} has {taken} of its sides on the loop",
                    row + 1,
                    col + 1
                ));
            }
        }
        Ok(())
    }

    fn render(&self, solution: &Loop) -> Text {
        let drawn = solution.lines();
        let cell = |[row, col]: Point| {
            (
                format!(" {} ", self.grid[row][col..=col].replace('.', " ")),
                Style::default().bold(),
            )
        };
        lines::text(
            self.size(),
            |from, to| drawn.contains(&[from, to]),
            cell,
            '·',
        )
    }

    fn picture(&self, solution: &Self::Solution) -> Option<Picture> {
        self.grid_picture(solution)
    }

    fn unsolved_picture(&self) -> Option<Picture> {
        self.grid_unsolved_picture()
    }

    fn logic(&self) -> Option<Result<Box<dyn Logic + '_>>> {
        Some(self.grid_logic())
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        self.grid_edit(editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        self.grid_game()
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        grid::blank(dealer)?.grid_deal(dealer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_loops_are_named() {
        let puzzle = Slitherlink {
            grid: vec!["3.".into()],
        };
        for (points, rule) in [
            ("00 01", "four points"),
            ("00 01 11 10", "has 4 of its sides"),
            ("00 01 02 12 11", "not one side"),
            ("00 01 00 01", "twice"),
            ("00 01 21 10", "off the grid"),
        ] {
            let points = points
                .split(' ')
                .map(|point| [0, 1].map(|at| usize::from(point.as_bytes()[at] - b'0')))
                .collect();
            assert!(
                puzzle
                    .check(&Loop {
                        points,
                        lines: Vec::new()
                    })
                    .unwrap_err()
                    .contains(rule),
                "{rule}"
            );
        }
    }
}
