//! The times of comparisons as bars. Backends differ by powers of ten, so the scale does too.

use super::row::{Row, time};
use crate::show::{Colour, Picture, Shape};

const LINE: f64 = 24.0;
const LETTERS: f64 = 12.0;
/// Where the bars begin, how long the longest can be, and the room for a label after it.
const LEFT: f64 = 120.0;
const SCALE: f64 = 400.0;
const RIGHT: f64 = 150.0;
const FAINT: Colour = Colour::rgb(0xd0, 0xd4, 0xda);

/// Draws each comparison under its title, all to one scale.
pub(super) fn bars(comparisons: &[(String, Vec<Row>)]) -> Picture {
    let rows = || comparisons.iter().flat_map(|(_, rows)| rows);
    let powers = || {
        rows()
            .filter_map(Row::times)
            .map(|times| power(times.median))
    };
    // The shortest bar still needs a length.
    let least = (powers().reduce(f64::min).unwrap_or(0.0) - 0.3).floor();
    let most = powers().fold(least + 1.0, f64::max).ceil();
    let x = |power: f64| LEFT + SCALE * (power - least) / (most - least);
    let lines = rows().filter(|row| row.applies()).count() + comparisons.len();
    let mut picture = Picture::new(LEFT + SCALE + RIGHT, LINE * (lines + 2) as f64);
    let mut y = LINE / 2.0;
    for (title, rows) in comparisons {
        picture.add(Shape::label([LEFT + SCALE / 2.0, y], 1.2 * LETTERS, title));
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.applies()) {
            y += LINE;
            picture.add(Shape::label([LEFT / 2.0, y], LETTERS, &row.backend));
            let end = row.times().map_or(LEFT, |times| x(power(times.median)));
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
                None => row.status(),
            };
            let half_width = 0.3 * LETTERS * text.chars().count() as f64;
            picture.add(Shape::label([end + 8.0 + half_width, y], LETTERS, text));
        }
        y += LINE;
    }
    let top = y - LINE / 4.0;
    let stroke = |ends: [[f64; 2]; 2]| Shape::line(ends).stroke(Colour::INK, 1.0);
    picture.add(stroke([[LEFT, top], [LEFT + SCALE, top]]));
    for power in least as i32..=most as i32 {
        let at = x(power.into());
        picture.add(stroke([[at, top], [at, top + 4.0]]));
        picture.add(Shape::label([at, y + LINE / 3.0], LETTERS, tick(power)));
    }
    let caption = "time, on a logarithmic scale";
    picture.add(Shape::label(
        [LEFT + SCALE / 2.0, y + 1.1 * LINE],
        LETTERS,
        caption,
    ));
    picture
}

/// The power of ten of a time, in microseconds.
fn power(seconds: f64) -> f64 {
    (seconds * 1e6).max(2.0).log10()
}

fn tick(power: i32) -> String {
    let (zeros, unit) = match power {
        ..3 => (power, "µs"),
        3..6 => (power - 3, "ms"),
        _ => (power - 6, "s"),
    };
    format!("{} {unit}", 10_f64.powi(zeros))
}
