//! The shapes of each look. A cell is one unit square.

use std::f64::consts::PI;

use itertools::{Itertools, iproduct};

use super::{FAINT, Figure, Look, Place, WALL, WRITTEN, tint};
use crate::show::{Colour, Shape};

const SHADE: Colour = Colour::rgb(0x4a, 0x5a, 0x7d);
const PAINT: Colour = Colour::rgb(0x2f, 0x4f, 0x8f);
const GOLD: Colour = Colour::rgb(0xf5, 0xb8, 0x1f);
const LEAF: Colour = Colour::rgb(0x2e, 0x8b, 0x57);
const CAGE: Colour = Colour::rgb(0xc2, 0x5b, 0x12);
const GREY: Colour = Colour::rgb(0xd3, 0xd8, 0xdf);
/// How far within its cells the outline of a cage runs.
const INSET: f64 = 0.09;

pub(super) type Point = [f64; 2];

impl Figure {
    /// The colour of its whole cell, if it fills that. `paint` is that of its value.
    pub(super) fn ground(&self, paint: Option<Colour>) -> Option<Colour> {
        match self.look {
            Look::Wall | Look::Down | Look::Across => Some(WALL),
            Look::Shade => Some(SHADE),
            Look::Paint => paint.or(Some(PAINT)),
            Look::Area | Look::NumberedArea => Some(tint(self.value)),
            _ => None,
        }
    }

    /// What it draws round the middle of its cell, on a `ground`.
    pub(super) fn shapes(&self, [x, y]: Point, ground: Colour) -> Vec<Shape> {
        let at = |right: f64, down: f64| [x + right, y + down];
        let is_dark = ground.contrasting() == Colour::PAPER;
        let ink = if is_dark {
            Colour::PAPER
        } else if self.is_written {
            WRITTEN
        } else {
            Colour::INK
        };
        let length = self.label.chars().count() as f64;
        let label = |centre: Point, height: f64, ink: Colour| {
            (length > 0.0)
                .then(|| Shape::label(centre, height.min(1.35 / length), &self.label).fill(ink))
        };
        let diagonal = || Shape::line([at(-0.5, -0.5), at(0.5, 0.5)]).stroke(FAINT, 0.025);
        let ring = |radius: f64, colour: Colour| {
            Shape::circle([x, y], radius)
                .fill(colour)
                .stroke(Colour::INK, 0.045)
        };
        let (shapes, label) = match self.look {
            Look::Corner => {
                let width = 0.16 * length + 0.06;
                (
                    vec![Shape::rectangle(at(-0.45, -0.45), [width, 0.27], 0.03).fill(ground)],
                    label(
                        at(width / 2.0 - 0.45, -0.31),
                        0.26,
                        if is_dark { ink } else { CAGE },
                    ),
                )
            }
            Look::Down => (vec![diagonal()], label(at(-0.2, 0.24), 0.32, ink)),
            Look::Across => (vec![diagonal()], label(at(0.21, -0.22), 0.32, ink)),
            Look::Island | Look::White => (
                vec![ring(
                    if self.look == Look::White { 0.33 } else { 0.42 },
                    Colour::PAPER,
                )],
                label([x, y], 0.5, Colour::INK),
            ),
            Look::Black => (
                vec![ring(0.33, Colour::INK)],
                label([x, y], 0.45, Colour::PAPER),
            ),
            Look::Lamp => (vec![ring(0.3, GOLD)], None),
            Look::Empty => (vec![Shape::circle(at(0.0, 0.0), 0.06).fill(WRITTEN)], None),
            Look::Star => {
                let point = |corner: i32| {
                    let (angle, radius) = (
                        f64::from(corner) * PI / 5.0,
                        if corner % 2 == 0 { 0.4 } else { 0.17 },
                    );
                    at(radius * angle.sin(), 0.03 - radius * angle.cos())
                };
                (
                    vec![
                        Shape::polygon((0..10).map(point))
                            .fill(GOLD)
                            .stroke(Colour::INK, 0.03),
                    ],
                    None,
                )
            }
            Look::Tree => (
                vec![
                    Shape::line([at(0.0, 0.1), at(0.0, 0.36)]).stroke(CAGE, 0.11),
                    Shape::circle(at(0.0, -0.1), 0.27).fill(LEAF),
                ],
                None,
            ),
            Look::Tent => (
                vec![
                    Shape::polygon([at(0.0, -0.3), at(0.33, 0.3), at(-0.33, 0.3)])
                        .fill(GOLD)
                        .stroke(Colour::INK, 0.04),
                ],
                None,
            ),
            _ => (Vec::new(), label(at(0.0, 0.02), 0.58, ink)),
        };
        shapes.into_iter().chain(label).collect()
    }
}

/// The shapes of a group of `cells`, whose middles `middle` gives.
pub(super) fn group(look: Look, cells: &[Place], middle: &dyn Fn(Place) -> Point) -> Vec<Shape> {
    let points = cells.iter().map(|&own| middle(own)).collect_vec();
    let (first, last, before) = (
        points[0],
        points[points.len() - 1],
        points[points.len().saturating_sub(2)],
    );
    let between = [0, 1].map(|axis| (before[axis] + last[axis]) / 2.0);
    let angle = (last[1] - before[1]).atan2(last[0] - before[0]);
    // An angle whose tip is at `tip`, and that opens along the last step or against it.
    let chevron = |tip: Point, length: f64| {
        Shape::line([-0.7, 0.0, 0.7].map(|turn: f64| {
            let arm = if turn == 0.0 { 0.0 } else { length };
            [
                tip[0] + arm * (angle + turn).cos(),
                tip[1] + arm * (angle + turn).sin(),
            ]
        }))
    };
    match look {
        Look::Less => {
            let tip = [
                between[0] - 0.07 * angle.cos(),
                between[1] - 0.07 * angle.sin(),
            ];
            vec![
                Shape::circle(between, 0.19).fill(Colour::PAPER),
                chevron(tip, 0.19).stroke(Colour::INK, 0.05),
            ]
        }
        Look::WhiteDot => vec![
            Shape::circle(between, 0.11)
                .fill(Colour::PAPER)
                .stroke(Colour::INK, 0.03),
        ],
        Look::BlackDot => vec![Shape::circle(between, 0.12).fill(Colour::INK)],
        Look::Thermometer => vec![
            Shape::line(points).stroke(GREY, 0.28),
            Shape::circle(first, 0.38).fill(GREY),
        ],
        Look::Arrow => vec![
            Shape::line(points).stroke(FAINT, 0.05),
            chevron(last, -0.22).stroke(FAINT, 0.05),
            Shape::circle(first, 0.4)
                .fill(Colour::PAPER)
                .stroke(FAINT, 0.05),
        ],
        _ => cage(cells, middle),
    }
}

fn cage(cells: &[Place], middle: &dyn Fn(Place) -> Point) -> Vec<Shape> {
    let side = |(&cell, [down, right]): (&Place, [isize; 2])| {
        let has = |down: isize, right: isize| {
            cells.contains(&[
                cell[0].wrapping_add_signed(down),
                cell[1].wrapping_add_signed(right),
            ])
        };
        // A side ends early at a corner that turns inwards, and late at one that turns outwards.
        let end = |way: isize| {
            let [along_down, along_right] = [way * right, way * down];
            let reach = match (
                has(along_down, along_right),
                has(along_down + down, along_right + right),
            ) {
                (false, _) => 0.5 - INSET,
                (true, false) => 0.5,
                (true, true) => 0.5 + INSET,
            };
            let at = |own: f64, out: isize, along: isize| {
                own + out as f64 * (0.5 - INSET) + along as f64 * reach
            };
            [
                at(middle(cell)[0], right, along_right),
                at(middle(cell)[1], down, along_down),
            ]
        };
        (!has(down, right)).then(|| Shape::line([end(-1), end(1)]).stroke(CAGE, 0.02))
    };
    iproduct!(cells, [[-1, 0], [1, 0], [0, -1], [0, 1]])
        .filter_map(side)
        .collect()
}
