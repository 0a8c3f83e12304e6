//! The presses on the board, as text and as a picture.

use super::Toggle;
use super::fields::HOLE;
use crate::puzzles::common::tiles;
use crate::show::words::counted;
use crate::show::{Colour, Picture, Shape, Style, Text};

const WHITE: Colour = Colour::rgb(0xf6, 0xf1, 0xe1);
const DARK: Colour = Colour::rgb(0x3b, 0x45, 0x58);
const PRESS: Colour = Colour::rgb(0xf2, 0x8c, 0x28);
/// Cells past this many would be too small for their numbers.
const MOST_NUMBERED: usize = 400;

/// Dark for 0, white for 1, and colours of their own for higher states.
fn ground(state: u8) -> Colour {
    match state {
        0 => DARK,
        1 => WHITE,
        _ => Colour::nth(usize::from(state) - 2),
    }
}

/// One cell, three characters wide.
pub(super) fn cell(state: u8, is_pressed: bool) -> (&'static str, Style) {
    const FACES: &str = " 0 [0] 1 [1] 2 [2] 3 [3] 4 [4] 5 [5] 6 [6] 7 [7] 8 [8]";
    let (style, at) = (Style::default(), 6 * usize::from(state));
    match is_pressed {
        _ if state == HOLE => ("   ", style),
        true => (&FACES[at + 3..at + 6], style.on(PRESS).bold()),
        false => (&FACES[at..at + 3], style.on(ground(state))),
    }
}

/// How often each cell is pressed to any purpose.
fn pressed(puzzle: &Toggle, presses: &[u64]) -> Vec<u8> {
    let mut times = vec![0; puzzle.cells()];
    for &press in presses {
        times[press as usize] = (times[press as usize] + 1) % puzzle.states;
    }
    times
}

/// Adds the start, with the presses in brackets. With more than two states, their numbers are beside it.
pub(super) fn board(puzzle: &Toggle, presses: &[u64], text: &mut Text) {
    let (cells, times) = (puzzle.start_cells(), pressed(puzzle, presses));
    for (states, times) in cells
        .chunks(puzzle.width())
        .zip(times.chunks(puzzle.width()))
    {
        for (&state, &times) in states.iter().zip(times) {
            let (face, style) = cell(state, times > 0);
            match puzzle.cells() <= tiles::MOST_COLOURED {
                true => text.styled(face, style),
                false => text.push(face),
            }
        }
        for (at, times) in times.iter().enumerate().filter(|_| puzzle.states > 2) {
            text.push(if at == 0 { "    " } else { " " });
            text.push(if *times > 0 {
                format!("×{times}")
            } else {
                " .".into()
            });
        }
        text.push('\n');
    }
}

/// The start with its presses, beside the target. A large board shows its presses alone.
pub(super) fn picture(puzzle: &Toggle, presses: &[u64]) -> Picture {
    let (rows, cols) = (puzzle.rows as usize, puzzle.width());
    let times = pressed(puzzle, presses);
    let caption = counted(presses.len(), "press");
    if puzzle.cells() > MOST_NUMBERED {
        let colour = |row: usize, col: usize| (times[row * cols + col] > 0).then_some(PRESS);
        return tiles::mosaic([rows, cols], DARK, colour, &caption);
    }
    let (width, height) = ((cols as f64).max(3.0), rows as f64);
    // Two wide boards are better one above the other.
    let beside = cols <= 2 * rows;
    let second = if beside {
        [width + 1.0, 0.0]
    } else {
        [0.0, height + 1.5]
    };
    let mut picture = Picture::new(second[0] + width, second[1] + height + 1.0);
    let boards = [
        (
            [0.0, 0.0],
            puzzle.start_cells(),
            format!("start, {caption}"),
        ),
        (second, puzzle.target_cells(), "target".into()),
    ];
    for (index, ([left, top], cells, title)) in boards.into_iter().enumerate() {
        let letters = (width.max(height) / 14.0).clamp(0.3, 0.7).min(width / 10.0);
        picture.add(Shape::label(
            [left + width / 2.0, top + 0.5],
            letters,
            title,
        ));
        let left = left + (width - cols as f64) / 2.0;
        for (at, state) in cells.into_iter().enumerate().filter(|cell| cell.1 != HOLE) {
            let [x, y] = [left + (at % cols) as f64, top + 1.0 + (at / cols) as f64];
            let (centre, mut ground) = ([x + 0.5, y + 0.5], ground(state));
            let square = Shape::rectangle([x + 0.04, y + 0.04], [0.92, 0.92], 0.1);
            picture.add(square.fill(ground).stroke(DARK, 0.02));
            if puzzle.states > 2 {
                picture
                    .add(Shape::label([x + 0.17, y + 0.18], 0.2, state).fill(ground.contrasting()));
            }
            if index == 0 && puzzle.states > 2 {
                if times[at] > 0 {
                    picture.add(Shape::circle([x + 0.54, y + 0.56], 0.3).fill(PRESS));
                    picture.add(Shape::label(
                        [x + 0.54, y + 0.56],
                        0.3,
                        format!("×{}", times[at]),
                    ));
                }
            } else if index == 0 {
                if times[at] > 0 {
                    picture.add(Shape::circle(centre, 0.35).fill(PRESS));
                    ground = PRESS;
                }
                picture.add(Shape::label(centre, 0.3, at).fill(ground.contrasting()));
            }
        }
    }
    picture
}

/// Draws cells of this `side` with their states, from a top left corner.
pub(super) fn add_cells(
    picture: &mut Picture,
    states: &[u8],
    cols: usize,
    [left, top]: [f64; 2],
    side: f64,
) {
    for (at, &state) in states.iter().enumerate().filter(|cell| *cell.1 != HOLE) {
        let ([x, y], fill) = (
            [
                left + side * (at % cols) as f64,
                top + side * (at / cols) as f64,
            ],
            ground(state),
        );
        let square = Shape::rectangle(
            [x + 0.04 * side, y + 0.04 * side],
            [0.92 * side; 2],
            0.1 * side,
        );
        picture.add(square.fill(fill).stroke(DARK, 0.02 * side));
        picture.add(
            Shape::label([x + side / 2.0, y + side / 2.0], 0.4 * side, state)
                .fill(fill.contrasting()),
        );
    }
}

/// The board of a game, over a smaller target.
pub(super) fn game(cells: &[u8], target: &[u8], cols: usize) -> Picture {
    let [width, height] = [cols as f64, (cells.len() / cols) as f64];
    let (small, letters) = (0.3, (0.05 * width).max(0.14));
    let top = height + 2.5 * letters;
    let mut picture = Picture::new(width, top + small * height);
    add_cells(&mut picture, cells, cols, [0.0; 2], 1.0);
    add_cells(
        &mut picture,
        target,
        cols,
        [(1.0 - small) * width / 2.0, top],
        small,
    );
    picture.add(Shape::label(
        [width / 2.0, height + 1.5 * letters],
        letters,
        "target",
    ));
    for (at, state) in cells.iter().enumerate().filter(|cell| *cell.1 != HOLE) {
        let [row, col] = [at / cols, at % cols];
        let name = format!("row {}, column {}: {state}", row + 1, col + 1);
        picture.add(Shape::spot([col as f64, row as f64], [1.0; 2], at, name));
    }
    picture
}
