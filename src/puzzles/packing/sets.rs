//! The standard sets of pieces, grown cell by cell.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::Itertools;

use super::fields::{Copies, Drawing, Piece};
use super::geometry::{Cell, bounds, sum};
use super::lattice::Lattice::{self, Hexagons, Squares, Triangles};

pub(super) const NAMES: [&str; 7] = [
    "tetrominoes",
    "pentominoes",
    "hexominoes",
    "soma",
    "hexiamonds",
    "tetrahexes",
    "pentahexes",
];

/// The first of the poses of a shape. A flat one may be turned over, and a solid one may not.
fn least_pose(
    lattice: Lattice,
    is_flat: bool,
    cells: impl Iterator<Item = Cell> + Clone,
) -> Option<Vec<Cell>> {
    let turns = lattice
        .turns(is_flat)
        .into_iter()
        .filter(|turn| is_flat || turn.is_rotation());
    turns.map(|turn| turn.pose(lattice, cells.clone())).min()
}

/// One of each shape of `size` cells.
fn shapes(lattice: Lattice, size: usize, is_flat: bool) -> BTreeSet<Vec<Cell>> {
    if size == 1 {
        return [vec![lattice.centre([0; 3])]].into();
    }
    let mut grown = BTreeSet::new();
    for smaller in shapes(lattice, size - 1, is_flat) {
        let beside = |&cell: &Cell| {
            lattice
                .steps(cell, is_flat)
                .into_iter()
                .map(move |step| sum(cell, step))
        };
        for added in smaller
            .iter()
            .flat_map(beside)
            .filter(|added| !smaller.contains(added))
        {
            grown.extend(least_pose(
                lattice,
                is_flat,
                smaller.iter().copied().chain([added]),
            ));
        }
    }
    grown
}

/// `names` has a letter for each of the shapes, in their order.
fn pieces(
    lattice: Lattice,
    shapes: impl IntoIterator<Item = Vec<Cell>>,
    names: impl Iterator<Item = char>,
) -> Vec<Piece> {
    let piece = |(cells, name): (Vec<Cell>, char)| {
        let cells = cells
            .into_iter()
            .map(|cell| lattice.drawn_at(cell))
            .collect_vec();
        let (mut corner, mut sides) = bounds(cells.iter().copied());
        if lattice == Triangles && corner[2] % 2 != 0 {
            // A drawing starts with a triangle that points up.
            corner[2] -= 1;
            sides[2] += 1;
        }
        let along = |axis: usize| (corner[axis]..).take(sides[axis] as usize);
        let mark = |cell: Cell| if cells.contains(&cell) { '#' } else { '.' };
        let rows = |layer| {
            along(1)
                .map(|row| along(2).map(|column| mark([layer, row, column])).collect())
                .collect_vec()
        };
        let shape = match sides[0] {
            1 => Drawing::Flat(rows(0)),
            _ => Drawing::Solid(along(0).map(rows).collect()),
        };
        Piece {
            name: name.into(),
            shape,
            copies: Copies::default(),
        }
    };
    shapes
        .into_iter()
        .zip(names)
        .map(piece)
        .sorted_by(|a, b| a.name.cmp(&b.name))
        .collect()
}

/// The Soma cube has every shape of up to four cubes that is no box.
fn soma() -> Vec<Piece> {
    let is_box = |cells: &Vec<Cell>| {
        bounds(cells.iter().copied()).1.iter().product::<u32>() as usize == cells.len()
    };
    let all = (1..=4).flat_map(|size| shapes(Squares, size, false));
    pieces(
        Squares,
        all.filter(|cells| !is_box(cells)),
        "VLTZPAB".chars(),
    )
}

/// The flat shapes of `size` cells, which have these `names`.
fn flat(lattice: Lattice, size: usize, names: impl Iterator<Item = char>) -> Set {
    (lattice, pieces(lattice, shapes(lattice, size, true), names))
}

type Set = (Lattice, Vec<Piece>);

pub(super) fn named(name: &str) -> Option<(Lattice, &'static [Piece])> {
    static SETS: [LazyLock<Set>; NAMES.len()] = [
        LazyLock::new(|| flat(Squares, 4, "ILTSO".chars())),
        LazyLock::new(|| flat(Squares, 5, "ILYNPUVTWFZX".chars())),
        LazyLock::new(|| flat(Squares, 6, ('A'..='Z').chain('a'..))),
        LazyLock::new(|| (Squares, soma())),
        LazyLock::new(|| flat(Triangles, 6, 'A'..)),
        LazyLock::new(|| flat(Hexagons, 4, 'A'..)),
        LazyLock::new(|| flat(Hexagons, 5, 'A'..)),
    ];
    let (lattice, pieces) = &*SETS[NAMES.iter().position(|&own| own == name)?];
    Some((*lattice, pieces))
}

#[cfg(test)]
mod tests {
    use super::super::Packing;
    use super::*;
    use crate::puzzle::Puzzle;

    /// Each name with the least pose of its shape.
    fn poses(pieces: &[Piece], is_flat: bool) -> Vec<(Vec<Cell>, &str)> {
        let least =
            |piece: &Piece| least_pose(Squares, is_flat, piece.shape.cells(Squares)).unwrap();
        pieces
            .iter()
            .map(|piece| (least(piece), &*piece.name))
            .sorted()
            .collect()
    }

    #[test]
    fn the_sets_have_their_known_sizes_and_usual_names() {
        assert_eq!(
            NAMES.map(|name| named(name).unwrap().1.len()),
            [5, 12, 35, 7, 12, 7, 22]
        );
        let tetrominoes = r#####"{"board": [1, 1], "pieces": [
            {"name": "I", "shape": ["####"]}, {"name": "L", "shape": ["###", "#"]}, {"name": "O", "shape": ["##", "##"]},
            {"name": "S", "shape": [".##", "##"]}, {"name": "T", "shape": ["###", ".#"]}]}"#####;
        for (name, model) in [
            ("tetrominoes", tetrominoes),
            ("pentominoes", Packing::EXAMPLE),
            ("soma", Packing::OTHER_EXAMPLES[0].1),
        ] {
            let drawn: Vec<Piece> = serde_json::from_value(
                serde_json::from_str::<serde_json::Value>(model).unwrap()["pieces"].take(),
            )
            .unwrap();
            assert_eq!(
                poses(named(name).unwrap().1, name != "soma"),
                poses(&drawn, name != "soma")
            );
        }
    }
}
