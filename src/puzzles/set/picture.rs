//! The cards of a set: with symbols where the features are the usual ones, and else labelled.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::marks::{Face, Mark, Outline, Shading, marks};
use super::{Set, Value};
use crate::show::{Colour, Picture, Shape};

const CARD: [f64; 2] = [4.0, 6.0];
const GAP: f64 = 0.4;
const CAPTION: f64 = 1.1;
const EDGE: Colour = Colour::rgb(0xb4, 0xbc, 0xc8);
/// Half the width and half the height of a symbol.
const SYMBOL: [f64; 2] = [1.4, 0.62];

impl Outline {
    /// The top and the bottom of the symbol at `x`, all from -1 to 1.
    fn span(self, x: f64) -> [f64; 2] {
        let rounded = |end: f64| {
            let into_end = (x.abs() - 1.0 + end).max(0.0) / end;
            (1.0 - into_end.powi(2)).max(0.0).sqrt()
        };
        let (middle, half) = match self {
            Outline::Oval => (0.0, rounded(SYMBOL[1] / SYMBOL[0])),
            Outline::Diamond => (0.0, 1.1 * (1.0 - x.abs())),
            Outline::Squiggle => (0.32 * (4.2 * x).sin(), 0.7 * rounded(0.36)),
        };
        [middle - half, middle + half]
    }
}

fn draw_symbols(picture: &mut Picture, centre: [f64; 2], marks: &[Mark]) {
    let Face {
        colour,
        number,
        outline,
        shading,
    } = Face::of(marks);
    let colour = colour.unwrap_or(Colour::INK);
    for nth in 0..number {
        let y = centre[1] + 1.7 * (nth as f64 - (number - 1) as f64 / 2.0);
        let ends = |x: f64| {
            outline
                .span(x)
                .map(|v| [centre[0] + x * SYMBOL[0], y + v * SYMBOL[1]])
        };
        // The steps are finest at the ends, where the outline turns most.
        let steps = (0..=32).map(|step| (f64::from(step) * std::f64::consts::PI / 32.0).cos());
        let around = steps
            .clone()
            .map(|x| ends(x)[0])
            .chain(steps.map(|x| ends(-x)[1]));
        let shape = Shape::polygon(around).stroke(colour, 0.1);
        picture.add(if shading == Shading::Solid {
            shape.fill(colour)
        } else {
            shape
        });
        for stripe in (-6..=6).filter(|_| shading == Shading::Striped) {
            picture.add(Shape::line(ends(f64::from(stripe) / 7.0)).stroke(colour, 0.05));
        }
    }
}

fn draw_labels(picture: &mut Picture, centre: [f64; 2], features: &[String], card: &[Value]) {
    let room = ((CARD[1] - 0.6) / card.len() as f64).min(1.4);
    for (at, (feature, value)) in features.iter().zip(card).enumerate() {
        let y = centre[1] + room * (at as f64 - (card.len() - 1) as f64 / 2.0);
        let value = value.to_string();
        let mut label = |text: &str, shift: f64, share: f64, colour| {
            let height = (room * share).min(1.5 * CARD[0] / text.width().max(1) as f64);
            picture.add(Shape::label([centre[0], y + room * shift], height, text).fill(colour));
        };
        label(feature, -0.26, 0.24, Colour::rgb(0x6b, 0x74, 0x82));
        label(&value, 0.12, 0.42, Colour::INK);
    }
}

const STEP: [f64; 2] = [CARD[0] + GAP, CARD[1] + CAPTION];

fn corner(at: usize, per_row: usize) -> [f64; 2] {
    [
        (at % per_row) as f64 * STEP[0],
        (at / per_row) as f64 * STEP[1],
    ]
}

/// Every card, over a `caption`. Those that are `picked` have a heavy frame.
pub(super) fn game(puzzle: &Set, picked: &[usize], caption: &str) -> Picture {
    let all = Vec::from_iter(0..puzzle.cards.len());
    let per_row = all.len().isqrt().max(3) + 1;
    let mut picture = in_rows(puzzle, &all, per_row, CAPTION);
    for card in all {
        if picked.contains(&card) {
            picture
                .add(Shape::rectangle(corner(card, per_row), CARD, 0.35).stroke(Colour::INK, 0.3));
        }
        let name = format!("card {card}: {}", puzzle.cards[card].iter().format(", "));
        picture.add(Shape::spot(corner(card, per_row), CARD, card, name));
    }
    let (width, foot) = (
        per_row as f64 * STEP[0],
        puzzle.cards.len().div_ceil(per_row) as f64 * STEP[1],
    );
    picture.add(Shape::label(
        [width / 2.0, foot + CAPTION / 2.0],
        (1.6 * width / caption.len() as f64).min(0.7),
        caption,
    ));
    picture
}

pub(super) fn cards(puzzle: &Set, chosen: &[usize]) -> Picture {
    in_rows(
        puzzle,
        chosen,
        chosen.len().min((2 * chosen.len().isqrt()).max(6)),
        0.0,
    )
}

fn in_rows(puzzle: &Set, chosen: &[usize], per_row: usize, below: f64) -> Picture {
    let rows = chosen.len().div_ceil(per_row);
    let mut picture = Picture::new(
        per_row as f64 * STEP[0] - GAP,
        rows as f64 * STEP[1] + below,
    );
    let usual: Option<Vec<_>> = chosen.iter().map(|&c| marks(&puzzle.cards[c])).collect();
    for (at, &card) in chosen.iter().enumerate() {
        let [x, y] = corner(at, per_row);
        let centre = [x + CARD[0] / 2.0, y + CARD[1] / 2.0];
        picture.add(
            Shape::rectangle([x, y], CARD, 0.35)
                .fill(Colour::PAPER)
                .stroke(EDGE, 0.07),
        );
        match &usual {
            Some(marks) => draw_symbols(&mut picture, centre, &marks[at]),
            None => draw_labels(&mut picture, centre, &puzzle.features, &puzzle.cards[card]),
        }
        picture.add(Shape::label(
            [centre[0], y + CARD[1] + CAPTION / 2.0],
            0.6,
            card,
        ));
    }
    picture
}
