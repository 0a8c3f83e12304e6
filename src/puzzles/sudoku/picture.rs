//! A grid as a picture, with its regions, diagonals and cages.

use itertools::iproduct;

use super::Sudoku;
use super::fields::Cage;
use super::houses::{BOX, Houses};
use crate::puzzles::common::lines::{FAINT, WRITTEN, draw_grid};
use crate::show::{Colour, Picture, Shape};

const CLUE: Colour = Colour::rgb(0xdf, 0xe3, 0xe8);
const CAGE: Colour = Colour::rgb(0xc2, 0x5b, 0x12);
/// How far within its cells the outline of a cage runs.
const INSET: f64 = 0.09;

pub(super) fn draw(puzzle: &Sudoku, digits: &[u8]) -> Picture {
    grid(puzzle, digits, None, 0.0)
}

/// The grid of a game, over keys for the digits and the eraser.
pub(super) fn game(puzzle: &Sudoku, digits: &[u8], chosen: Option<usize>) -> Picture {
    let side = puzzle.side();
    let per_row = if side < 8 { side + 1 } else { side / 2 + 1 };
    let (key, top) = (
        [side as f64 / per_row as f64, (side as f64 / 8.0).max(0.7)],
        side as f64 + 0.3,
    );
    let mut picture = grid(
        puzzle,
        digits,
        chosen,
        0.3 + (side + 1).div_ceil(per_row) as f64 * key[1],
    );
    for (cell, &digit) in digits.iter().enumerate() {
        let name = format!(
            "row {}, column {}: {}",
            cell / side + 1,
            cell % side + 1,
            if digit == 0 {
                "blank".into()
            } else {
                puzzle.display.mark(digit).to_string()
            }
        );
        picture.add(Shape::spot(
            [(cell % side) as f64, (cell / side) as f64],
            [1.0; 2],
            cell,
            name,
        ));
    }
    for (at, digit) in (1..=side).chain([0]).enumerate() {
        let [x, y] = [
            (at % per_row) as f64 * key[0],
            top + (at / per_row) as f64 * key[1],
        ];
        let (face, height) = if digit == 0 {
            ("erase".into(), 0.28 * key[0])
        } else {
            (puzzle.display.mark(digit as u8).to_string(), 0.5 * key[1])
        };
        picture.add(
            Shape::rectangle([x + 0.05, y + 0.05], key.map(|side| side - 0.1), 0.12).fill(CLUE),
        );
        picture.add(Shape::label(
            [x + key[0] / 2.0, y + key[1] / 2.0],
            height,
            &face,
        ));
        picture.add(Shape::spot([x, y], key, digits.len() + digit, face));
    }
    picture
}

fn grid(puzzle: &Sudoku, digits: &[u8], chosen: Option<usize>, below: f64) -> Picture {
    let (houses, clues) = (Houses::of(puzzle), puzzle.clues());
    let (side, length) = (houses.side, houses.side as f64);
    let corner = |cell: usize| [(cell % side) as f64, (cell / side) as f64];
    let mut picture = Picture::new(length, length + below);
    if let Some(cell) = chosen {
        picture.add(
            Shape::rectangle(corner(cell).map(|at| at + 0.08), [0.84; 2], 0.1)
                .stroke(WRITTEN, 0.09),
        );
    }
    for cell in (0..clues.len()).filter(|&cell| clues[cell] > 0) {
        picture.add(Shape::rectangle(corner(cell), [1.0; 2], 0.0).fill(CLUE));
    }
    for ends in [
        [[0.0, 0.0], [length, length]],
        [[0.0, length], [length, 0.0]],
    ]
    .into_iter()
    .filter(|_| puzzle.diagonals)
    {
        picture.add(Shape::line(ends).stroke(FAINT, 0.05));
    }
    draw_grid(&mut picture, [0.0; 2], [side; 2], side);
    for (cell, is_below) in
        iproduct!(0..clues.len(), [false, true]).filter(|_| houses.counts()[BOX] > 0)
    {
        let ([x, y], next) = (corner(cell), if is_below { cell + side } else { cell + 1 });
        if next < clues.len() && houses.region(next) != houses.region(cell) {
            let start = if is_below { [x, y + 1.0] } else { [x + 1.0, y] };
            picture.add(Shape::line([start, [x + 1.0, y + 1.0]]).stroke(Colour::INK, 0.06));
        }
    }
    puzzle
        .cages
        .iter()
        .for_each(|cage| draw_cage(&mut picture, cage));
    let (height, drop) = if puzzle.cages.is_empty() {
        (0.62, 0.5)
    } else {
        (0.5, 0.57)
    };
    for (cell, &digit) in digits.iter().enumerate().filter(|cell| *cell.1 > 0) {
        let [x, y] = corner(cell);
        let label = Shape::label([x + 0.5, y + drop], height, puzzle.display.mark(digit));
        picture.add(if clues[cell] > 0 {
            label
        } else {
            label.fill(WRITTEN)
        });
    }
    picture
}

fn draw_cage(picture: &mut Picture, cage: &Cage) {
    let has = |[row, col]: [i32; 2]| {
        cage.cells
            .iter()
            .any(|&cell| cell.map(|at| at as i32) == [row, col])
    };
    for (&cell, [down, right]) in iproduct!(&cage.cells, [[-1, 0], [1, 0], [0, -1], [0, 1]]) {
        let [row, col] = cell.map(|at| at as i32);
        // A side ends early at a corner that turns inwards, and late at one that turns outwards.
        let end = |way: i32| {
            let [along_down, along_right] = [way * right, way * down];
            let beside = [row + along_down, col + along_right];
            let reach = match (has(beside), has([beside[0] + down, beside[1] + right])) {
                (false, _) => 0.5 - INSET,
                (true, false) => 0.5,
                (true, true) => 0.5 + INSET,
            };
            let at = |own: i32, out: i32, along: i32| {
                f64::from(own) + 0.5 + f64::from(out) * (0.5 - INSET) + f64::from(along) * reach
            };
            [at(col, right, along_right), at(row, down, along_down)]
        };
        if !has([row + down, col + right]) {
            picture.add(Shape::line([end(-1), end(1)]).stroke(CAGE, 0.02));
        }
    }
    let [y, x] = cage
        .cells
        .iter()
        .min()
        .map_or([0.0; 2], |first| first.map(|at| at as f64));
    let width = 0.14 * cage.sum.to_string().len() as f64 + 0.06;
    picture.add(Shape::rectangle([x + 0.05, y + 0.05], [width, 0.24], 0.03).fill(Colour::PAPER));
    picture.add(Shape::label([x + 0.05 + width / 2.0, y + 0.17], 0.22, cage.sum).fill(CAGE));
}
