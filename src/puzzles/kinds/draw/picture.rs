//! A board as a picture.

use itertools::Itertools;

use super::figures::{self, Point};
use super::{FAINT, FOCUS, Form, Look, Looks, Place, Slot, Spots, View, WRITTEN};
use crate::puzzle::Unknown;
use crate::puzzles::common::tiles::mosaic;
use crate::puzzles::kinds::fields::side_length;
use crate::show::{Colour, Picture, Shape};

/// On a larger board no clue could be read, so only the colours of its cells are drawn.
const MOST_LABELLED: usize = 200 * 200;
/// How far apart the clues beside one line are.
const PITCH: f64 = 0.8;
const KEY: Colour = Colour::rgb(0xdf, 0xe3, 0xe8);

impl View<'_> {
    fn margin(&self, side: &str) -> f64 {
        Some(self.depth(side))
            .filter(|&own| own > 0)
            .map_or(if self.board.has_corners() { 0.25 } else { 0.05 }, |own| {
                PITCH * own as f64 + 0.2
            })
    }

    /// The top left corner of the grid.
    pub fn origin(&self) -> Point {
        [self.margin("left"), self.margin("top")]
    }

    fn ground(&self, place: Place) -> Option<Colour> {
        self.figures(place)
            .iter()
            .rev()
            .find_map(|own| own.ground(self.paint(own.value)))
    }

    pub fn picture(&self, spots: Option<&Spots>) -> Option<Picture> {
        let (board, [rows, cols]) = (self.board, self.board.size);
        if rows * cols > MOST_LABELLED {
            let is_painted = board.places().any(|own| matches!(self.figures(own).first(), Some(own) if own.is_written && own.ground(None).is_some()));
            return is_painted.then(|| {
                mosaic(
                    board.size,
                    Colour::PAPER,
                    |row, col| self.ground([row, col]),
                    board.kind.name,
                )
            });
        }
        let [left, top] = self.origin();
        let page = [
            left + cols as f64 + self.margin("right"),
            top + rows as f64 + self.margin("bottom"),
        ];
        let middle = |[row, col]: Place| [left + col as f64 + 0.5, top + row as f64 + 0.5];
        let corner = |place: Place| middle(place).map(|own| own - 0.5);
        let mut shapes = Vec::new();
        for place in board.places() {
            let emphasis = self.variable_at(place).and_then(|own| self.emphasis[own]);
            shapes.extend(
                self.ground(place)
                    .or(emphasis)
                    .map(|own| Shape::rectangle(corner(place), [1.0; 2], 0.0).fill(own)),
            );
        }
        let (beneath, above): (Vec<_>, Vec<_>) = self
            .groups()
            .partition(|own| matches!(own.0, Look::Thermometer | Look::Arrow | Look::Cage));
        shapes.extend(
            beneath
                .iter()
                .flat_map(|(look, cells)| figures::group(*look, cells, &middle)),
        );
        self.draw_grid(&mut shapes, &corner);
        shapes.extend(
            above
                .iter()
                .flat_map(|(look, cells)| figures::group(*look, cells, &middle)),
        );
        let end = |place: Place| {
            if board.has_corners() {
                corner(place)
            } else {
                middle(place)
            }
        };
        self.draw_lines(&mut shapes, &end);
        shapes.extend((self.trail.len() > 1).then(|| {
            Shape::line(self.trail.iter().map(|&own| middle(own))).stroke(FOCUS[0], 0.09)
        }));
        for (&place, colour) in self
            .trail
            .iter()
            .map(|own| (own, FOCUS[2]))
            .chain(self.trail.last().map(|own| (own, FOCUS[0])))
        {
            shapes.push(
                Shape::circle(middle(place), 0.36)
                    .fill(colour)
                    .stroke(FOCUS[0], 0.05),
            );
        }
        for place in board.places() {
            let (ground, emphasis) = (
                self.ground(place),
                self.variable_at(place).and_then(|own| self.emphasis[own]),
            );
            let ring = emphasis
                .filter(|&own| ground.is_some() && own != FOCUS[2])
                .or(spots
                    .filter(|own| own.chosen.is_some() && own.chosen == self.variable_at(place))
                    .map(|_| WRITTEN));
            shapes.extend(ring.map(|own| {
                Shape::rectangle(corner(place).map(|at| at + 0.08), [0.84; 2], 0.1)
                    .stroke(own, 0.11)
            }));
            let figures = self.figures(place);
            // A dot would hide a number.
            let is_dot = |own: &&super::Figure| {
                own.look == Look::Empty && figures.iter().any(|own| own.look == Look::Number)
            };
            for own in &figures {
                let at = if is_dot(&own) {
                    middle(place).map(|at| at + 0.33)
                } else {
                    middle(place)
                };
                shapes.extend(own.shapes(at, ground.or(emphasis).unwrap_or(Colour::PAPER)));
            }
        }
        self.draw_outside(&mut shapes, [left, top]);
        let below = spots.map_or(0.0, |spots| {
            self.draw_spots(&mut shapes, spots, page, &middle, &end)
        });
        let mut picture = Picture::new(page[0], page[1] + below);
        shapes.into_iter().for_each(|shape| picture.add(shape));
        Some(picture)
    }

    fn draw_grid(&self, shapes: &mut Vec<Shape>, corner: &dyn Fn(Place) -> Point) {
        let [rows, cols] = self.board.size;
        if self.board.has_corners() && !self.is_edited {
            return shapes.extend(
                itertools::iproduct!(0..=rows, 0..=cols)
                    .map(|own| Shape::circle(corner(own.into()), 0.06).fill(FAINT)),
            );
        }
        // Long lines of runs are counted in fives.
        let width = |line: usize| {
            if line.is_multiple_of(5) && self.fields(Form::Runs).next().is_some() {
                0.07
            } else {
                0.025
            }
        };
        shapes.extend((1..rows).map(|row| {
            Shape::line([corner([row, 0]), corner([row, cols])]).stroke(FAINT, width(row))
        }));
        shapes.extend((1..cols).map(|col| {
            Shape::line([corner([0, col]), corner([rows, col])]).stroke(FAINT, width(col))
        }));
        if self.fields(Form::Flag).any(|(_, looks, flag)| {
            matches!(looks, Some(Looks::Always(Look::Diagonals))) && *flag != 0.into()
        }) {
            shapes.extend(
                [[[0, 0], [rows, cols]], [[rows, 0], [0, cols]]]
                    .map(|ends| Shape::line(ends.map(corner)).stroke(FAINT, 0.05)),
            );
        }
        for [row, col] in self.board.places() {
            let others = [[row, col + 1], [row + 1, col]]
                .into_iter()
                .filter(|own| own[0] < rows && own[1] < cols && self.is_border([row, col], *own));
            shapes.extend(others.map(|own| {
                Shape::line([corner(own), corner([row + 1, col + 1])]).stroke(Colour::INK, 0.07)
            }));
        }
        shapes.push(
            Shape::rectangle(corner([0, 0]), [cols as f64, rows as f64], 0.0)
                .stroke(Colour::INK, 0.07),
        );
    }

    fn draw_lines(&self, shapes: &mut Vec<Shape>, end: &dyn Fn(Place) -> Point) {
        let pairs = || {
            (self.unrolled.cells..)
                .zip(&self.unrolled.pairs)
                .map(|(own, pair)| (own, pair.map(end)))
        };
        shapes.extend(pairs().filter_map(|(own, ends)| {
            Some(Shape::line(ends).stroke(self.emphasis[own].filter(|&own| own != FOCUS[2])?, 0.36))
        }));
        for (own, [a, b]) in pairs() {
            let ([x, y], count) = (
                [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0),
                self.value(own),
            );
            if count == Some(0) && !self.is_whole {
                shapes.extend([-0.08, 0.08].map(|own| {
                    Shape::line([[x - 0.08, y + own], [x + 0.08, y - own]]).stroke(WRITTEN, 0.035)
                }));
            }
            let count = count.unwrap_or(0);
            for shift in (0..count).map(|line| 0.2 * (line as f64 - (count - 1) as f64 / 2.0)) {
                let moved = |[x, y]: Point| {
                    if a[1] == b[1] {
                        [x, y + shift]
                    } else {
                        [x + shift, y]
                    }
                };
                shapes.push(Shape::line([moved(a), moved(b)]).stroke(
                    WRITTEN,
                    if self.unrolled.values[own].ends[1] > 1 {
                        0.07
                    } else {
                        0.12
                    },
                ));
            }
        }
    }

    fn draw_outside(&self, shapes: &mut Vec<Shape>, [left, top]: Point) {
        let [rows, cols] = self.board.size.map(|own| own as f64);
        for side in ["top", "bottom", "left", "right"] {
            for line in 0..side_length(side, self.board.size) {
                for (rank, (label, colour)) in self.outside(side, line).into_iter().enumerate() {
                    let (along, out) = (line as f64 + 0.5, PITCH * rank as f64 + 0.55);
                    let [x, y] = match side {
                        "top" => [left + along, top - out],
                        "bottom" => [left + along, top + rows + out],
                        "left" => [left - out, top + along],
                        _ => [left + cols + out, top + along],
                    };
                    let paint = self.paint(colour);
                    shapes.extend(paint.map(|own| {
                        Shape::rectangle([x - 0.38, y - 0.38], [0.76; 2], 0.1).fill(own)
                    }));
                    shapes.push(
                        Shape::label([x, y], 0.5, label)
                            .fill(paint.map_or(Colour::INK, Colour::contrasting)),
                    );
                }
            }
        }
    }

    /// Adds the spot of a place where a clue can be entered.
    pub(super) fn add_slot(&self, picture: &mut Picture, spot: usize, slot: Slot) {
        let ([left, top], [rows, cols]) = (self.origin(), self.board.size.map(|own| own as f64));
        let (corner, size, name, clues) = match slot {
            Slot::Cell(place @ [row, col]) => {
                let face = |own: super::Figure| {
                    if own.label.is_empty() {
                        self.board.face(own.value)
                    } else {
                        own.label
                    }
                };
                let name = format!("row {}, column {}", row + 1, col + 1);
                (
                    [left + col as f64, top + row as f64],
                    [1.0; 2],
                    name,
                    self.figures(place).into_iter().map(face).collect_vec(),
                )
            }
            Slot::Outside(field, line) => {
                let (side, along) = (self.board.kind.forms[field].0, line as f64);
                let depth = self.margin(side) - 0.1;
                let (corner, size) = match side {
                    "top" => ([left + along, 0.0], [1.0, depth]),
                    "bottom" => ([left + along, top + rows + 0.1], [1.0, depth]),
                    "left" => ([0.0, top + along], [depth, 1.0]),
                    _ => ([left + cols + 0.1, top + along], [depth, 1.0]),
                };
                picture.add(Shape::rectangle(corner, size, 0.1).stroke(KEY, 0.03));
                let clues = self.outside(side, line).into_iter().rev().map(|own| own.0);
                (
                    corner,
                    size,
                    format!("{side} {}", line + 1),
                    clues.collect(),
                )
            }
        };
        let clues = clues.into_iter().pad_using(1, |_| "blank".into()).join(" ");
        picture.add(Shape::spot(corner, size, spot, format!("{name}: {clues}")));
    }

    /// Returns the height of the keys, which are under the `page`.
    fn draw_spots(
        &self,
        shapes: &mut Vec<Shape>,
        spots: &Spots,
        page: Point,
        middle: &dyn Fn(Place) -> Point,
        end: &dyn Fn(Place) -> Point,
    ) -> f64 {
        let board = self.board;
        for own in 0..self.unrolled.values.len() {
            let unknown = board.unknown(self.unrolled, own);
            let value = self.value(own).map_or("blank".into(), |value| {
                board.value_in_words(&unknown, value)
            });
            let (name, [a, b], reach) = match unknown {
                Unknown::Cell([row, col]) => (
                    format!("row {}, column {}", row + 1, col + 1),
                    [middle([row, col]); 2],
                    [0.5; 2],
                ),
                Unknown::Line(pair) => (
                    board.where_is(&unknown),
                    pair.map(end),
                    if pair[0][0] == pair[1][0] {
                        [-0.25, 0.25]
                    } else {
                        [0.25, -0.25]
                    },
                ),
                Unknown::Named(_) => continue,
            };
            let corner = [0, 1].map(|axis| a[axis] - reach[axis]);
            shapes.push(Shape::spot(
                corner,
                [0, 1].map(|axis| b[axis] + reach[axis] - corner[axis]),
                spots.of(own),
                format!("{name}: {value}"),
            ));
        }
        let count = spots.key_count();
        let per_row = if count <= 8 {
            count.max(1)
        } else {
            count.div_ceil(2).min(13)
        };
        let key = [page[0] / per_row as f64, (page[0] / 9.0).max(0.7)];
        for (at, value) in spots.all_keys().enumerate() {
            let [x, y] = [
                (at % per_row) as f64 * key[0],
                page[1] + 0.25 + (at / per_row) as f64 * key[1],
            ];
            let (face, height) = value.map_or(("erase".into(), 0.28 * key[0]), |own| {
                (board.face(own), 0.5 * key[0])
            });
            shapes.push(
                Shape::rectangle([x + 0.05, y + 0.05], key.map(|side| side - 0.1), 0.12).fill(KEY),
            );
            shapes.push(Shape::label(
                [x + key[0] / 2.0, y + key[1] / 2.0],
                height.min(0.5 * key[1]),
                &face,
            ));
            shapes.push(Shape::spot([x, y], key, spots.key(value), face));
        }
        if count == 0 {
            0.0
        } else {
            0.25 + count.div_ceil(per_row) as f64 * key[1]
        }
    }
}
