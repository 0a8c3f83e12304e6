//! The times of comparisons as bars.

use super::row::{Comparison, Row, time};
use super::time_axis::{LETTERS, LINE, TimeAxis};
use crate::show::{Colour, Picture, Shape};

/// Where the bars begin, how long the longest can be, and the room for a label after it.
const LEFT: f64 = 120.0;
const SCALE: f64 = 400.0;
const RIGHT: f64 = 150.0;
const FAINT: Colour = Colour::rgb(0xd0, 0xd4, 0xda);

/// Draws each comparison under its title, all to one scale.
pub(super) fn bars(comparisons: &[Comparison]) -> Picture {
    let rows = || comparisons.iter().flat_map(|each| &each.rows);
    let axis = TimeAxis::new(rows().filter_map(Row::times).map(|times| times.median));
    let x = |share: f64| LEFT + SCALE * share;
    let lines = rows().filter(|row| row.applies()).count() + comparisons.len();
    let mut picture = Picture::new(LEFT + SCALE + RIGHT, LINE * (lines + 2) as f64);
    let mut y = LINE / 2.0;
    for Comparison { source, rows, .. } in comparisons {
        picture.add(Shape::label([LEFT + SCALE / 2.0, y], 1.2 * LETTERS, source));
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.applies()) {
            y += LINE;
            picture.add(Shape::label([LEFT / 2.0, y], LETTERS, &row.backend));
            let end = row
                .times()
                .map_or(LEFT, |times| x(axis.share(times.median)));
            let colour = if row.is_finished() {
                Colour::nth(index)
            } else {
                FAINT
            };
            let bar = Shape::rectangle([LEFT, y - LINE / 3.0], [end - LEFT, LINE / 1.5], 2.0);
            picture.add(bar.fill(colour));
            let text = match row.times() {
                Some(times) if row.is_finished() => time(times.median),
                Some(times) => format!("stopped at {}", time(times.median)),
                None => row.ending().status(),
            };
            let half_width = 0.3 * LETTERS * text.chars().count() as f64;
            picture.add(Shape::label([end + 8.0 + half_width, y], LETTERS, text));
        }
        y += LINE;
    }
    let top = y - LINE / 4.0;
    let stroke = |ends: [[f64; 2]; 2]| Shape::line(ends).stroke(Colour::INK, 1.0);
    picture.add(stroke([[LEFT, top], [LEFT + SCALE, top]]));
    for (share, text) in axis.marks() {
        let at = x(share);
        picture.add(stroke([[at, top], [at, top + 4.0]]));
        picture.add(Shape::label([at, y + LINE / 3.0], LETTERS, text));
    }
    let caption = "time, on a logarithmic scale";
    picture.add(Shape::label(
        [LEFT + SCALE / 2.0, y + 1.1 * LINE],
        LETTERS,
        caption,
    ));
    picture
}
