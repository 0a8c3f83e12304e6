//! A cactus plot: for each backend, the times of the puzzles that it finished, from the quickest on.
//! The better backend's line is lower and reaches further.

use super::summary::Standing;
use super::time_axis::{LETTERS, LINE, TimeAxis};
use crate::show::{Colour, Picture, Shape};

/// Where the plot begins, its size, and the room for the legend after it.
const LEFT: f64 = 70.0;
const TOP: f64 = 1.5 * LINE;
const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 320.0;
const RIGHT: f64 = 190.0;
const GRID: Colour = Colour::rgb(0xdf, 0xe3, 0xe8);
const MOST_MARKS: usize = 10;
/// With more puzzles than this, the points would run together.
const MOST_DOTTED: usize = 60;

pub(super) fn cactus(standings: &[Standing<'_>], puzzles: usize) -> Picture {
    let axis = TimeAxis::new(standings.iter().flat_map(|own| own.times.iter().copied()));
    let x = |finished: usize| LEFT + WIDTH * finished as f64 / puzzles as f64;
    let y = |share: f64| TOP + HEIGHT * (1.0 - share);
    let height = HEIGHT.max(LINE * standings.len() as f64);
    let mut picture = Picture::new(LEFT + WIDTH + RIGHT, TOP + height + 2.0 * LINE);
    let (middle, bottom) = (LEFT + WIDTH / 2.0, y(0.0));
    for (share, text) in axis.marks() {
        picture.add(Shape::line([[LEFT, y(share)], [x(puzzles), y(share)]]).stroke(GRID, 1.0));
        picture.add(Shape::label([LEFT / 2.0, y(share)], LETTERS, text));
    }
    for finished in (0..=puzzles).step_by(puzzles.div_ceil(MOST_MARKS)) {
        picture.add(Shape::label(
            [x(finished), bottom + LINE / 2.0],
            LETTERS,
            finished,
        ));
    }
    picture.add(
        Shape::line([[LEFT, TOP], [LEFT, bottom], [x(puzzles), bottom]]).stroke(Colour::INK, 1.0),
    );
    let title = "Cactus plot: the time of each finished puzzle, from the quickest on";
    picture.add(Shape::label([middle, LINE / 2.0], 1.2 * LETTERS, title));
    picture.add(Shape::label(
        [middle, bottom + 1.4 * LINE],
        LETTERS,
        "puzzles finished",
    ));
    for (index, Standing { backend, times, .. }) in standings.iter().enumerate() {
        let (colour, number) = (Colour::nth(index), index + 1);
        let points = (1..)
            .zip(times)
            .map(|(nth, &time)| [x(nth), y(axis.share(time))]);
        let points = Vec::from_iter(points);
        picture.add(Shape::line(points.clone()).stroke(colour, 2.0));
        for &point in points.iter().filter(|_| puzzles <= MOST_DOTTED) {
            picture.add(Shape::circle(point, 3.0).fill(colour));
        }
        // The number ties a line to its name without the colour.
        let in_legend = [x(puzzles) + 1.5 * LINE, TOP + LINE * index as f64];
        for &centre in points.last().into_iter().chain([&in_legend]) {
            picture.add(Shape::circle(centre, 0.7 * LETTERS).fill(colour));
            picture.add(Shape::label(centre, 0.9 * LETTERS, number).fill(colour.contrasting()));
        }
        let text = format!("{backend} ({})", times.len());
        let half_width = 0.3 * LETTERS * text.chars().count() as f64;
        picture.add(Shape::label(
            [in_legend[0] + LETTERS + half_width, in_legend[1]],
            LETTERS,
            text,
        ));
    }
    picture
}
