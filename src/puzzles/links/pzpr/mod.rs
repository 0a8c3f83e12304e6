//! The links of puzz.link and pzv.jp: a genre, its columns and rows, and the parts of its body.

mod read;
mod write;

use itertools::Itertools;

use super::Reading;
use crate::show::words::escaped;
pub(super) use read::read;
pub(super) use write::write;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// Clues up to 4, each with up to two empty cells after it.
    Small,
    Numbers,
    /// A number in base 36 for each cell.
    Full,
    Circles,
    Arrows,
    Trees,
    Borders,
    RoomNumbers,
    Stars,
    Sides(&'static [&'static str]),
    Sums,
    Runs,
}
use Part::*;

/// Each puzzle, with the names that its genre has there, and the parts of its body.
const GENRES: [(&str, &str, &[Part]); 20] = [
    ("akari", "akari lightup", &[Small]),
    ("fillomino", "fillomino", &[Numbers]),
    ("hashi", "hashi hashikake bridges", &[Numbers]),
    ("heyawake", "heyawake", &[Borders, RoomNumbers]),
    ("hitori", "hitori", &[Full]),
    ("kakuro", "kakuro", &[Sums]),
    ("kuromasu", "kurodoko", &[Numbers]),
    ("lits", "lits", &[Borders]),
    ("masyu", "masyu mashu pearl", &[Circles]),
    ("nonogram", "nonogram", &[Runs]),
    ("norinori", "norinori", &[Borders]),
    ("numberlink", "numlin numberlink", &[Numbers]),
    ("nurikabe", "nurikabe", &[Numbers]),
    ("shikaku", "shikaku", &[Numbers]),
    (
        "skyscrapers",
        "skyscrapers skyscraper building",
        &[Sides(&["top", "bottom", "left", "right"]), Numbers],
    ),
    ("slitherlink", "slither slitherlink", &[Small]),
    ("star-battle", "starbattle", &[Stars, Borders]),
    ("sudoku", "sudoku", &[Numbers]),
    ("tents", "tents", &[Sides(&["top", "left"]), Trees]),
    ("yajilin", "yajilin yajirin", &[Arrows]),
];
pub(super) const ARROWS: [&str; 5] = ["", "^", "v", "<", ">"];
/// The marks before a longer number, each with its hexadecimal digits and what is added to them.
const PREFIXES: [(char, usize, u32); 6] = [
    ('-', 2, 0),
    ('+', 3, 0),
    ('=', 3, 4096),
    ('@', 3, 8192),
    ('*', 4, 12240),
    ('$', 5, 77776),
];

pub(super) fn genre(name: &str) -> Reading<(&'static str, &'static [Part])> {
    let found = GENRES.iter().find(|own| own.1.split(' ').contains(&name));
    found
        .map(|own| (own.0, own.2))
        .ok_or_else(|| format!("the genre `{:.40}` is not read", escaped(name)))
}

pub(super) fn length_of(side: &str, [rows, cols]: [usize; 2]) -> usize {
    if matches!(side, "top" | "bottom") {
        cols
    } else {
        rows
    }
}

/// A black cell of a kakuro, where 0 is no sum.
pub(super) fn sums(both: [u32; 2]) -> String {
    both.map(|own| {
        if own == 0 {
            String::new()
        } else {
            own.to_string()
        }
    })
    .join("\\")
}
