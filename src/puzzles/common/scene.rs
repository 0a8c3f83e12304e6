//! Pieces that move on a board of squares, as text and as a picture.

use std::collections::{BTreeMap, VecDeque};

use super::canvas::add_spots;
use crate::show::words::centred;
use crate::show::{Colour, Picture, Shape, Style, Text};

/// A row and a column, or a step in each.
pub(crate) type Cell = [i32; 2];

/// Up, down, left and right.
pub(crate) const STEPS: [Cell; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];
/// The most cells of a board with pieces that move.
pub(crate) const MOST_CELLS: usize = 4_096;

const FLOOR: Colour = Colour::rgb(0xee, 0xf0, 0xf3);
const WALL: Colour = Colour::rgb(0x5c, 0x64, 0x70);
const GOAL: Colour = Colour::rgb(0xb9, 0xe4, 0xc3);
/// The time of one frame of an animation, and the most that it takes in all.
const FRAME_SECONDS: f64 = 0.4;
const MOST_SECONDS: f64 = 120.0;

pub(crate) fn shifted(cell: Cell, by: Cell) -> Cell {
    [cell[0].saturating_add(by[0]), cell[1].saturating_add(by[1])]
}

pub(crate) fn between(from: Cell, to: Cell) -> Cell {
    [to[0].saturating_sub(from[0]), to[1].saturating_sub(from[1])]
}

/// Each character of `rows`, with its cell.
pub(crate) fn marks(rows: &[String]) -> impl Iterator<Item = (Cell, char)> + Clone {
    (0..).zip(rows).flat_map(|(row, marks)| {
        (0..)
            .zip(marks.chars())
            .map(move |(col, mark)| ([row, col], mark))
    })
}

/// `rows` with these cells changed.
pub(crate) fn with_marks(
    rows: &[String],
    changes: impl IntoIterator<Item = (Cell, char)>,
) -> Vec<String> {
    let changes = BTreeMap::from_iter(changes);
    let line = |(row, marks): (i32, &String)| {
        (0..)
            .zip(marks.chars())
            .map(|(col, mark)| *changes.get(&[row, col]).unwrap_or(&mark))
            .collect()
    };
    (0..).zip(rows).map(line).collect()
}

/// For each cell that `steps` lead to from `start` through those that are `open`, the step that a
/// shortest way there ends with.
fn last_steps(start: Cell, steps: &[Cell], is_open: &dyn Fn(Cell) -> bool) -> BTreeMap<Cell, Cell> {
    let (mut last_steps, mut queue) = (BTreeMap::from([(start, [0, 0])]), VecDeque::from([start]));
    while let Some(cell) = queue.pop_front() {
        for &step in steps {
            let next = shifted(cell, step);
            if !last_steps.contains_key(&next) && is_open(next) {
                last_steps.insert(next, step);
                queue.push_back(next);
            }
        }
    }
    last_steps
}

/// The cells that `steps` lead to from `start` through those that are open, in order.
pub(crate) fn reachable(start: Cell, steps: &[Cell], is_open: &dyn Fn(Cell) -> bool) -> Vec<Cell> {
    last_steps(start, steps, is_open).into_keys().collect()
}

/// The fewest of those steps that lead to `end`.
pub(crate) fn shortest_way(
    start: Cell,
    mut end: Cell,
    steps: &[Cell],
    is_open: &dyn Fn(Cell) -> bool,
) -> Option<Vec<Cell>> {
    let (last_steps, mut way) = (last_steps(start, steps, is_open), VecDeque::new());
    while end != start {
        way.push_front(*last_steps.get(&end)?);
        end = between(way[0], end);
    }
    Some(way.into())
}

/// As text numbers it, from 1.
pub(crate) fn named([row, col]: Cell) -> String {
    format!("row {}, column {}", i64::from(row) + 1, i64::from(col) + 1)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ground {
    Floor,
    Wall,
    /// Floor on which some piece must end.
    Goal,
}

pub(crate) struct Piece {
    pub cells: Vec<Cell>,
    pub label: String,
    pub colour: Colour,
    /// A round piece shows its label only in text.
    pub is_round: bool,
}

pub(crate) struct Scene {
    pub ground: BTreeMap<Cell, Ground>,
    pub pieces: Vec<Piece>,
    /// How text shows floor and a goal.
    pub blanks: [&'static str; 2],
}

impl Scene {
    fn size(&self) -> Cell {
        [0, 1].map(|axis| {
            self.ground
                .keys()
                .map(|own| own[axis] + 1)
                .max()
                .unwrap_or(0)
        })
    }

    pub fn spot(&self, [row, col]: Cell) -> usize {
        (row * self.size()[1] + col) as usize
    }

    pub fn cell(&self, spot: usize) -> Option<Cell> {
        let (spot, cols) = (i32::try_from(spot).ok()?, self.size()[1].max(1));
        Some([spot / cols, spot % cols]).filter(|own| self.ground.contains_key(own))
    }

    fn occupants(&self) -> BTreeMap<Cell, &Piece> {
        self.pieces
            .iter()
            .flat_map(|piece| piece.cells.iter().map(move |&cell| (cell, piece)))
            .collect()
    }

    /// The piece on the cell that is `marked` stands in brackets.
    pub fn text(&self, marked: Option<Cell>) -> Text {
        let (occupants, [_, cols], mut text) = (self.occupants(), self.size(), Text::default());
        let (width, mut next) = (
            self.pieces
                .iter()
                .map(|own| own.label.chars().count())
                .max()
                .unwrap_or(1),
            [0, 0],
        );
        for (&[row, col], &ground) in &self.ground {
            text.push("\n".repeat((row - next[0]) as usize));
            text.push(
                " ".repeat((col - if row == next[0] { next[1] } else { 0 }) as usize * (width + 2)),
            );
            let (piece, spot) = (
                occupants.get(&[row, col]),
                Style::default().spot((row * cols + col) as usize),
            );
            let (label, style) = match (piece, ground) {
                (Some(piece), _) => (piece.label.as_str(), spot.on(piece.colour)),
                (_, Ground::Wall) => ("#", Style::default().on(WALL)),
                (_, Ground::Floor) => (self.blanks[0], spot),
                (_, Ground::Goal) => (self.blanks[1], spot.on(GOAL)),
            };
            let is_marked = marked
                .zip(piece)
                .is_some_and(|(cell, piece)| piece.cells.contains(&cell));
            let [open, close] = if is_marked { ['[', ']'] } else { [' '; 2] };
            text.styled(
                format_args!("{open}{}{close}", centred(label, width)),
                style,
            );
            next = [row, col + 1];
        }
        text
    }

    fn board(&self, [rows, cols]: Cell) -> Picture {
        let mut picture = Picture::new(cols.into(), rows.into());
        for (&[row, col], ground) in &self.ground {
            let fill = match ground {
                Ground::Floor => FLOOR,
                Ground::Wall => WALL,
                Ground::Goal => GOAL,
            };
            picture.add(
                Shape::rectangle([col.into(), row.into()], [1.0; 2], 0.0)
                    .fill(fill)
                    .stroke(Colour::PAPER, 0.03),
            );
        }
        picture
    }

    fn with_pieces(&self, size: Cell, held: Option<Cell>) -> Picture {
        let mut picture = self.board(size);
        for piece in &self.pieces {
            let shapes = piece.shapes(held.is_some_and(|own| piece.cells.contains(&own)));
            shapes.into_iter().for_each(|own| picture.add(own));
        }
        picture
    }

    /// For an editor, with a spot for each cell of a board of this size.
    pub fn edited(&self, size: [usize; 2]) -> Picture {
        let (mut picture, occupants) = (
            self.with_pieces(size.map(|own| own as i32), None),
            self.occupants(),
        );
        let content = |cell: Cell| match (occupants.get(&cell), self.ground.get(&cell)) {
            (Some(piece), _) => piece.label.clone(),
            (_, Some(Ground::Floor)) => "empty".into(),
            (_, Some(Ground::Wall)) => "wall".into(),
            (_, Some(Ground::Goal)) => "goal".into(),
            _ => "outside".into(),
        };
        add_spots(&mut picture, [0.0; 2], size, &content);
        picture
    }

    /// For a game, with the piece on the cell that is `held` lifted.
    pub fn picture(&self, held: Option<Cell>) -> Picture {
        let (mut picture, occupants, cols) = (
            self.with_pieces(self.size(), held),
            self.occupants(),
            self.size()[1],
        );
        for (&[row, col], _) in self.ground.iter().filter(|own| *own.1 != Ground::Wall) {
            let name = format!(
                "{}: {}",
                named([row, col]),
                occupants.get(&[row, col]).map_or("empty", |own| &own.label)
            );
            picture.add(Shape::spot(
                [col.into(), row.into()],
                [1.0; 2],
                (row * cols + col) as usize,
                name,
            ));
        }
        picture
    }

    /// Each of `frames` moves some pieces, by their numbers. They may end in `spare_rows` below the board.
    pub fn animation(&self, frames: &[Vec<(usize, Cell)>], spare_rows: i32) -> Picture {
        let seconds = FRAME_SECONDS.min(MOST_SECONDS / frames.len() as f64);
        let mut tracks = vec![vec![(0.0, [0.0; 2])]; self.pieces.len()];
        for (frame, moves) in (1..).zip(frames) {
            for &(piece, [rows, cols]) in moves {
                let (time, [x, y]) = (
                    seconds * f64::from(frame),
                    tracks[piece].last().map_or([0.0; 2], |own| own.1),
                );
                tracks[piece].extend([
                    (time, [x, y]),
                    (
                        time + 0.8 * seconds,
                        [x + f64::from(cols), y + f64::from(rows)],
                    ),
                ]);
            }
        }
        let mut picture = self.board(shifted(self.size(), [spare_rows, 0]));
        for (piece, track) in self.pieces.iter().zip(tracks) {
            let moving = |shape: Shape| {
                if track.len() > 1 {
                    shape.moving(track.iter().copied())
                } else {
                    shape
                }
            };
            piece
                .shapes(false)
                .into_iter()
                .for_each(|own| picture.add(moving(own)));
        }
        picture
    }
}

impl Piece {
    fn shapes(&self, is_held: bool) -> Vec<Shape> {
        let centre = |&[row, col]: &Cell| [f64::from(col) + 0.5, f64::from(row) + 0.5];
        let mut shapes = Vec::new();
        for (half, fill) in [(0.5, Colour::INK), (0.43, self.colour)]
            .into_iter()
            .skip(usize::from(!is_held))
        {
            for cell in &self.cells {
                let [x, y] = centre(cell);
                if self.is_round {
                    shapes.push(Shape::circle([x, y], half - 0.07).fill(fill));
                    continue;
                }
                // Each rectangle of its cells from here is drawn whole, so that they join up.
                let has = |by: Cell| self.cells.contains(&shifted(*cell, by));
                let reaches = [[0, 0], [0, 1], [1, 0], [1, 1]]
                    .into_iter()
                    .filter(|&[rows, cols]| has([rows, 0]) && has([0, cols]) && has([rows, cols]));
                shapes.extend(reaches.map(|[rows, cols]| {
                    Shape::rectangle(
                        [x - half, y - half],
                        [cols, rows].map(|own| f64::from(own) + 2.0 * half),
                        0.12,
                    )
                    .fill(fill)
                }));
            }
        }
        let labelled = self.cells.first().filter(|_| !self.is_round);
        shapes.extend(labelled.map(|own| {
            Shape::label(centre(own), 0.42, &self.label).fill(self.colour.contrasting())
        }));
        shapes
    }
}
