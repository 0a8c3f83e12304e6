//! The standard sets of pieces, grown cell by cell.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::{Itertools, iproduct};

use super::fields::{Copies, Drawing, Piece};
use super::geometry::{Cell, Turn, bounds};

pub(super) const NAMES: [&str; 4] = ["tetrominoes", "pentominoes", "hexominoes", "soma"];

/// One of each shape of `size` cells. A flat one may be turned over, and a solid one may not.
fn shapes(size: usize, is_flat: bool) -> BTreeSet<Vec<Cell>> {
    if size == 1 {
        return [vec![[0; 3]]].into();
    }
    let mut grown = BTreeSet::new();
    for smaller in shapes(size - 1, is_flat) {
        for (&(mut added), axis, step) in iproduct!(&smaller, usize::from(is_flat)..3, [1, -1]) {
            added[axis] += step;
            let turns = Turn::all(is_flat).filter(|turn| is_flat || turn.is_rotation());
            let least = turns
                .map(|turn| turn.pose(smaller.iter().copied().chain([added])))
                .min();
            grown.extend(least.filter(|_| !smaller.contains(&added)));
        }
    }
    grown
}

/// `names` has a letter for each of the shapes, in their order.
fn pieces(
    shapes: impl IntoIterator<Item = Vec<Cell>>,
    names: impl Iterator<Item = char>,
) -> Vec<Piece> {
    let piece = |(cells, name): (Vec<Cell>, char)| {
        let (corner, sides) = bounds(cells.iter().copied());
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
    let all = (1..=4).flat_map(|size| shapes(size, false));
    pieces(all.filter(|cells| !is_box(cells)), "VLTZPAB".chars())
}

pub(super) fn named(name: &str) -> Option<&'static [Piece]> {
    static SETS: [LazyLock<Vec<Piece>>; NAMES.len()] = [
        LazyLock::new(|| pieces(shapes(4, true), "ILTSO".chars())),
        LazyLock::new(|| pieces(shapes(5, true), "ILYNPUVTWFZX".chars())),
        LazyLock::new(|| pieces(shapes(6, true), ('A'..='Z').chain('a'..))),
        LazyLock::new(soma),
    ];
    Some(&SETS[NAMES.iter().position(|&own| own == name)?])
}

#[cfg(test)]
mod tests {
    use super::super::Packing;
    use super::*;
    use crate::puzzle::Puzzle;

    /// Each name with the least pose of its shape.
    fn poses(pieces: &[Piece], is_flat: bool) -> Vec<(Vec<Cell>, &str)> {
        let turns = || Turn::all(is_flat).filter(|turn| is_flat || turn.is_rotation());
        let least = |piece: &Piece| {
            turns()
                .map(|turn| turn.pose(piece.shape.cells()))
                .min()
                .unwrap()
        };
        pieces
            .iter()
            .map(|piece| (least(piece), &*piece.name))
            .sorted()
            .collect()
    }

    #[test]
    fn the_sets_have_their_known_sizes_and_usual_names() {
        assert_eq!(NAMES.map(|name| named(name).unwrap().len()), [5, 12, 35, 7]);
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
                poses(named(name).unwrap(), name != "soma"),
                poses(&drawn, name != "soma")
            );
        }
    }
}
