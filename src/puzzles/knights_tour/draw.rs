//! The order of visits, as text and as a picture.

use itertools::Itertools;

use super::KnightsTour;
use super::fields::Place;
use crate::puzzles::common::tiles;
use crate::show::words::counted;
use crate::show::{Colour, Picture, Shape, Style, Text};

const LIGHT: Colour = Colour::rgb(0xf0, 0xe4, 0xcb);
const DARK: Colour = Colour::rgb(0xcd, 0xb1, 0x88);
const FIRST: Colour = Colour::rgb(0x2e, 0x9e, 0x5b);
const LAST: Colour = Colour::rgb(0xd6, 0x45, 0x45);
const LINE: Colour = Colour::rgb(0x27, 0x4b, 0x8f);
/// Squares past this many would be too small for their numbers.
const MOST_NUMBERED: usize = 256;
/// The same for the names of rows and columns.
const MOST_NAMED: usize = 2_500;
/// A line through more squares than this would be a blur.
const MOST_TRACED: usize = 10_000;
const UNVISITED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Tour,
    /// Squares are spots, and those that can be chosen are marked.
    Game,
}

/// As on a chessboard, the top left square is light.
pub(super) fn is_light([row, col]: Place) -> bool {
    (row + col) % 2 == 0
}

fn ground(place: Place) -> Colour {
    if is_light(place) { LIGHT } else { DARK }
}

/// For each cell, when `path` visits it.
fn order(puzzle: &KnightsTour, path: &[Place]) -> Vec<u32> {
    let mut order = vec![UNVISITED; puzzle.cells()];
    for (step, &place) in (0..).zip(path) {
        order[puzzle.cell(place)] = step;
    }
    order
}

/// Adds the board, with its rows and columns named and the squares of `path` numbered from 0.
pub(super) fn board(puzzle: &KnightsTour, path: &[Place], purpose: Purpose, text: &mut Text) {
    let (order, is_hole, is_leap) = (order(puzzle, path), puzzle.hole_map(), puzzle.leap_test());
    let (rows, cols, end) = (puzzle.rows as u32, puzzle.cols as u32, puzzle.ends()[1]);
    let margin = puzzle.row_name(0).max(puzzle.row_name(rows - 1));
    let margin = margin.to_string().len();
    let width = (puzzle.cells() - 1).to_string().len() + 1;
    text.push(format_args!("{:margin$}  ", ""));
    for col in 0..cols {
        text.push(format_args!("{:>width$}", puzzle.column_name(col)));
    }
    let is_next = |place| path.last().is_some_and(|&last| is_leap(last, place));
    for row in 0..rows {
        text.push(format_args!("\n{:>margin$} |", puzzle.row_name(row)));
        for place in (0..cols).map(|col| [row, col]) {
            let cell = puzzle.cell(place);
            let (face, colour): (&dyn std::fmt::Display, _) = match &order[cell] {
                _ if is_hole[cell] => (&'#', Colour::INK),
                &UNVISITED if end == Some(place) => (&'E', ground(place)),
                &UNVISITED if purpose == Purpose::Game && is_next(place) => (&'+', ground(place)),
                &UNVISITED => (&'.', ground(place)),
                step if *step as usize + 1 == path.len() => (step, LAST),
                step @ 0 => (step, FIRST),
                step => (step, ground(place)),
            };
            let (face, style) = (format_args!("{face:>width$}"), Style::default().on(colour));
            match purpose {
                Purpose::Game => text.styled(face, style.spot(cell)),
                Purpose::Tour if order.len() <= tiles::MOST_COLOURED => text.styled(face, style),
                Purpose::Tour => text.push(face),
            }
        }
    }
    text.push('\n');
}

/// The room for the names of rows and columns.
fn margin(puzzle: &KnightsTour) -> f64 {
    if puzzle.cells() <= MOST_NAMED {
        0.7
    } else {
        0.0
    }
}

/// The path so far, with a `+` on each square that may come next.
pub(super) fn game(puzzle: &KnightsTour, path: &[Place]) -> Option<Picture> {
    let mut picture = (puzzle.cells() <= MOST_TRACED).then(|| picture(puzzle, path))?;
    let (order, is_leap) = (order(puzzle, path), puzzle.leap_test());
    for cell in puzzle.hole_map().into_iter().positions(|is_hole| !is_hole) {
        let place = puzzle.place(cell);
        let [x, y] = [1, 0].map(|axis| f64::from(place[axis]) + margin(puzzle));
        let (mark, state) = match order[cell] {
            UNVISITED if puzzle.ends()[1] == Some(place) => (Some('E'), ", the end"),
            UNVISITED if path.last().is_some_and(|&last| is_leap(last, place)) => {
                (Some('+'), ", one leap away")
            }
            UNVISITED => (None, ""),
            _ => (None, ", visited"),
        };
        mark.into_iter()
            .for_each(|mark| picture.add(Shape::label([x + 0.5, y + 0.5], 0.6, mark)));
        picture.add(Shape::spot(
            [x, y],
            [1.0; 2],
            cell,
            puzzle.name(place) + state,
        ));
    }
    Some(picture)
}

/// The board with its start and its end, and a spot for each square.
pub(super) fn edited(puzzle: &KnightsTour) -> Picture {
    let (mut picture, ends) = (picture(puzzle, &[]), puzzle.ends());
    for (cell, is_hole) in puzzle.hole_map().into_iter().enumerate() {
        let place = puzzle.place(cell);
        let [x, y] = [1, 0].map(|axis| f64::from(place[axis]) + margin(puzzle));
        let end = ends
            .iter()
            .zip([("start", 'S', FIRST), ("end", 'E', LAST)])
            .find(|own| *own.0 == Some(place));
        if let Some((_, (_, letter, colour))) = end {
            picture.add(Shape::circle([x + 0.5, y + 0.5], 0.38).fill(colour));
            picture.add(Shape::label([x + 0.5, y + 0.5], 0.45, letter).fill(Colour::PAPER));
        }
        let content = end.map_or(if is_hole { "hole" } else { "free" }, |own| own.1.0);
        picture.add(Shape::spot(
            [x, y],
            [1.0; 2],
            cell,
            format!("{}: {content}", puzzle.name(place)),
        ));
    }
    picture
}

/// The tour as a line. On a large board, the order of visits as shades.
pub(super) fn picture(puzzle: &KnightsTour, path: &[Place]) -> Picture {
    if puzzle.cells() > MOST_TRACED {
        return shades(puzzle, path);
    }
    let (is_numbered, margin) = (puzzle.cells() <= MOST_NUMBERED, margin(puzzle));
    let centre = |place: &Place| [1, 0].map(|axis| f64::from(place[axis]) + margin + 0.5);
    let size = [puzzle.cols as f64, puzzle.rows as f64];
    let mut picture = Picture::new(size[0] + margin, size[1] + margin);
    picture.add(Shape::rectangle([margin; 2], size, 0.0).fill(LIGHT));
    let holes = puzzle.hole_map();
    let squares = holes.iter().filter(|&&is_hole| !is_hole).count();
    for (cell, is_hole) in holes.into_iter().enumerate() {
        let place = puzzle.place(cell);
        let [x, y] = centre(&place);
        if is_hole || !is_light(place) {
            let square = Shape::rectangle([x - 0.5, y - 0.5], [1.0; 2], 0.0);
            picture.add(square.fill(if is_hole { Colour::INK } else { DARK }));
        }
        if margin > 0.0 && place[0] == 0 {
            picture.add(Shape::label([x, 0.3], 0.35, puzzle.column_name(place[1])));
        }
        if margin > 0.0 && place[1] == 0 {
            picture.add(Shape::label([0.3, y], 0.35, puzzle.row_name(place[0])));
        }
    }
    let back = path
        .first()
        .filter(|_| puzzle.closed && path.len() == squares);
    let line = Shape::line(path.iter().chain(back).map(centre));
    picture.add(line.stroke(LINE, if is_numbered { 0.06 } else { 0.12 }));
    for (step, place) in path.iter().enumerate() {
        let colour = match step {
            0 => FIRST,
            _ if step + 1 == path.len() => LAST,
            _ if is_numbered => Colour::PAPER,
            _ => continue,
        };
        let disc = Shape::circle(centre(place), if is_numbered { 0.24 } else { 0.5 });
        picture.add(disc.fill(colour).stroke(LINE, 0.03));
        if is_numbered {
            picture.add(Shape::label(centre(place), 0.22, step).fill(colour.contrasting()));
        }
    }
    picture
}

fn shades(puzzle: &KnightsTour, path: &[Place]) -> Picture {
    const SHADES: usize = 32;
    let blend = |shade: usize| {
        let share = |at: usize| {
            let [from, to] = [LIGHT, LINE].map(|colour| usize::from(colour.channels()[at]));
            ((from * (SHADES - 1 - shade) + to * shade) / (SHADES - 1)) as u8
        };
        Colour::rgb(share(0), share(1), share(2))
    };
    let (order, shades) = (order(puzzle, path), (0..SHADES).map(blend).collect_vec());
    let colour = |row: usize, col: usize| {
        let step = order[puzzle.cell([row as u32, col as u32])];
        (step != UNVISITED).then(|| shades[step as usize * SHADES / path.len()])
    };
    let caption = format!("{}, the later the darker", counted(path.len(), "square"));
    let size = [puzzle.rows as usize, puzzle.cols as usize];
    tiles::mosaic(size, Colour::INK, colour, &caption)
}
