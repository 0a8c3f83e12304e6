//! A grid as text and as a picture, with the clues set apart.

use super::{Alphabet, houses};
use crate::show::{Colour, Picture, Shape, Style, Text};

const WRITTEN: Colour = Colour::rgb(0x2a, 0x6f, 0xdb);
/// As wide as the widest box.
const DASHES: &str = "-------------------";

/// With `points_out`, each digit that is no clue stands in brackets.
pub(super) fn text(alphabet: Alphabet, clues: &[u8], digits: &[u8], points_out: bool) -> Text {
    let side = clues.len().isqrt();
    let wide = side.isqrt();
    let cell_width = if points_out { 3 } else { 1 };
    let dashes = wide * (cell_width + 1) - 1;
    let mut text = Text::with_capacity((side + wide) * wide * (dashes + 3), clues.len());
    let styles = [Style::default().colour(WRITTEN), Style::default().bold()];
    let add = |text: &mut Text, marks: &str| {
        (marks.bytes()).for_each(|mark| text.push_char(mark.into()));
    };
    for (row, (clues, digits)) in clues.chunks(side).zip(digits.chunks(side)).enumerate() {
        if row > 0 && row.is_multiple_of(wide) {
            for stack in 1..=wide {
                let joint = if stack < wide { "-+-" } else { "\n" };
                text.push(&DASHES[..dashes]);
                add(&mut text, joint);
            }
        }
        for (stack, (clues, digits)) in clues.chunks(wide).zip(digits.chunks(wide)).enumerate() {
            for (column, (&clue, &digit)) in clues.iter().zip(digits).enumerate() {
                match (stack, column) {
                    (0, 0) => {}
                    (_, 0) => add(&mut text, " | "),
                    _ => add(&mut text, " "),
                }
                let (mark, style) = (alphabet.mark(digit), styles[usize::from(digit == clue)]);
                match points_out {
                    false => text.styled_char(mark, style),
                    true if digit == clue => text.styled(format_args!(" {mark} "), style),
                    true => text.styled(format_args!("[{mark}]"), style.on(WRITTEN)),
                }
            }
        }
        add(&mut text, "\n");
    }
    text
}

pub(super) fn picture(alphabet: Alphabet, clues: &[u8], digits: &[u8]) -> Picture {
    let side = clues.len().isqrt();
    let length = side as f64;
    let mut picture = Picture::new(length, length);
    for (([row, column, _], &clue), &digit) in houses(side).zip(clues).zip(digits) {
        let [x, y] = [column as f64, row as f64];
        if clue > 0 {
            picture
                .add(Shape::rectangle([x, y], [1.0; 2], 0.0).fill(Colour::rgb(0xdf, 0xe3, 0xe8)));
        }
        let label = Shape::label([x + 0.5, y + 0.5], 0.62, alphabet.mark(digit));
        picture.add(if clue > 0 { label } else { label.fill(WRITTEN) });
    }
    for line in 0..=side {
        let (at, width) = (
            line as f64,
            if line.is_multiple_of(side.isqrt()) {
                0.07
            } else {
                0.015
            },
        );
        picture.add(Shape::line([[at, 0.0], [at, length]]).stroke(Colour::INK, width));
        picture.add(Shape::line([[0.0, at], [length, at]]).stroke(Colour::INK, width));
    }
    picture
}
