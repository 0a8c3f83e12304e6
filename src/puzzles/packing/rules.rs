//! The rules of packing. They turn shapes in their own way, by single turns and mirrors, so that
//! a fault in the encoder's geometry cannot hide here too.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lattice::Lattice;
use super::{Drawing, Moves, Packing, Placement, Tiling};
use crate::show::words::escaped;

type Cell = [i64; 3];

fn cells_of(drawing: &Drawing) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (layer, rows) in (0..).zip(drawing.layers()) {
        for (row, marks) in (0..).zip(rows) {
            cells.extend(
                (0..)
                    .zip(marks.bytes())
                    .filter(|&(_, mark)| mark == b'#')
                    .map(|(column, _)| [layer, row, column]),
            );
        }
    }
    cells
}

/// Points that fix where the `cells` are. For triangles and hexagons they lie on axes that are 60
/// degrees apart, and a triangle has its corners as well as its centre, to tell up from down.
fn points(lattice: Lattice, cells: Vec<Cell>) -> Vec<Cell> {
    let slanted = |row: i64, halves: i64| [0, row, (halves - row) / 2];
    let triangle = |[_, row, column]: Cell| {
        let [tip, base] = if (row + column) % 2 == 0 {
            [row, row + 1]
        } else {
            [row + 1, row]
        };
        let corners = [
            slanted(tip, column),
            slanted(base, column - 1),
            slanted(base, column + 1),
        ];
        let centre = [0, 1, 2].map(|axis| corners.iter().map(|corner| corner[axis]).sum());
        corners
            .map(|corner| corner.map(|at| 3 * at))
            .into_iter()
            .chain([centre])
    };
    match lattice {
        Lattice::Squares => cells,
        Lattice::Triangles => cells.into_iter().flat_map(triangle).collect(),
        Lattice::Hexagons => cells
            .iter()
            .map(|&[_, row, column]| slanted(row, 2 * column + row % 2))
            .collect(),
    }
}

/// The same for a shape wherever it lies.
fn outline(mut cells: Vec<Cell>) -> Vec<Cell> {
    cells.sort_unstable();
    let [a, b, c] = cells.first().copied().unwrap_or_default();
    cells
        .iter()
        .map(|[x, y, z]| [x - a, y - b, z - c])
        .collect()
}

/// Every outline that the allowed moves lead to.
fn outlines(puzzle: &Packing, shape: &Drawing) -> FxHashSet<Vec<Cell>> {
    let [spin, mirror]: [fn(&Cell) -> Cell; 2] = match puzzle.grid {
        Lattice::Squares => [
            |&[layer, row, column]| [layer, column, -row],
            |&[layer, row, column]| [layer, row, -column],
        ],
        _ => [
            |&[_, row, column]| [0, row + column, -row],
            |&[_, row, column]| [0, column, row],
        ],
    };
    let tip: fn(&Cell) -> Cell = |&[layer, row, column]| [row, -layer, column];
    let moves = match (puzzle.moves, puzzle.board().is_flat()) {
        (Moves::Fixed, _) => vec![],
        (Moves::Rotate, true) => vec![spin],
        (Moves::Flip, true) => vec![spin, mirror],
        (_, false) => vec![spin, tip],
    };
    let (mut found, mut fresh) = (
        FxHashSet::default(),
        vec![outline(points(puzzle.grid, cells_of(shape)))],
    );
    while let Some(cells) = fresh.pop() {
        if found.insert(cells.clone()) {
            fresh.extend(
                moves
                    .iter()
                    .map(|turn| outline(cells.iter().map(turn).collect())),
            );
        }
    }
    found
}

/// Whether each cell is covered once the `placements` are made, or the first that breaks a rule.
pub(super) fn lay(
    puzzle: &Packing,
    placements: &[Placement],
) -> Result<FxHashMap<Cell, bool>, (usize, String)> {
    let mut is_covered: FxHashMap<Cell, bool> = cells_of(puzzle.board())
        .into_iter()
        .map(|cell| (cell, false))
        .collect();
    let kinds = puzzle.pieces().iter().map(|piece| {
        (
            &piece.name,
            (outlines(puzzle, &piece.shape), *piece.copies().end()),
        )
    });
    let mut kinds: FxHashMap<_, _> = kinds.collect();
    let mut place = |placement: &Placement| {
        let name = || escaped(&placement.piece);
        let (allowed, left) = kinds
            .get_mut(&placement.piece)
            .ok_or_else(|| format!("there is no piece {}", name()))?;

        let mut cells = Vec::new();
        for given in &placement.cells {
            let cell = match (&given[..], puzzle.board().is_flat()) {
                (&[row, column], true) => [0, row, column],
                (&[layer, row, column], false) => [layer, row, column],
                _ => [-1; 3],
            };
            match is_covered.get_mut(&cell) {
                None => return Err(format!("{given:?} is no cell of the board")),
                Some(true) => return Err(format!("the cell {given:?} is covered twice")),
                Some(is_covered) => *is_covered = true,
            }
            cells.push(cell);
        }
        if !allowed.contains(&outline(points(puzzle.grid, cells))) {
            return Err(format!("these cells do not have the shape of {}", name()));
        }
        *left = left
            .checked_sub(1)
            .ok_or_else(|| format!("no copy of {} is left", name()))?;
        Ok(())
    };
    for (index, placement) in placements.iter().enumerate() {
        place(placement).map_err(|cause| (index, cause))?;
    }
    Ok(is_covered)
}

pub(super) fn check(puzzle: &Packing, tiling: &Tiling) -> Result<(), String> {
    let is_covered = lay(puzzle, &tiling.placements)
        .map_err(|(index, cause)| format!("in placement {index}, {cause}"))?;
    let uses = tiling
        .placements
        .iter()
        .counts_by(|placement| &placement.piece);
    for piece in puzzle.pieces() {
        let used = uses.get(&piece.name).copied().unwrap_or(0);
        if !piece.copies().contains(&(used as u32)) {
            return Err(format!(
                "{} is placed {used} times, not {}",
                escaped(&piece.name),
                piece.copies_in_words()
            ));
        }
    }
    let sorted = |placement: &Placement| {
        (
            placement.piece.clone(),
            placement.cells.iter().cloned().sorted().collect_vec(),
        )
    };
    if !puzzle.placed.is_empty() {
        let made: FxHashSet<_> = tiling.placements.iter().map(sorted).collect();
        if let Some(moved) = puzzle
            .placed
            .iter()
            .find(|placed| !made.contains(&sorted(placed)))
        {
            return Err(format!(
                "{} is not where it was placed",
                escaped(&moved.piece)
            ));
        }
    }
    match is_covered
        .iter()
        .filter(|&(_, is_covered)| puzzle.fill && !is_covered)
        .map(|(cell, _)| cell)
        .min()
    {
        Some(cell) => Err(format!(
            "the cell {:?} is not covered",
            &cell[usize::from(puzzle.board().is_flat())..]
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn judge(moves: &str, board: Value, shape: Value, cells: Value) -> Result<(), String> {
        let puzzle =
            json!({"board": board, "moves": moves, "pieces": [{"name": "L", "shape": shape}]});
        let tiling = json!({"placements": [{"piece": "L", "cells": cells}]});
        check(&from_value(puzzle).unwrap(), &from_value(tiling).unwrap())
    }

    #[test]
    fn a_mirror_image_needs_flipping() {
        let judge = |moves| {
            judge(
                moves,
                json!(["###", "..#"]),
                json!(["###", "#.."]),
                json!([[0, 0], [0, 1], [0, 2], [1, 2]]),
            )
        };
        assert_eq!(judge("flip"), Ok(()));
        assert!(judge("rotate").unwrap_err().contains("shape"));
    }

    #[test]
    fn a_screw_keeps_its_hand_in_space() {
        let (board, other) = (
            json!([["##", "#."], [".#", ".."]]),
            json!([["##", "#."], ["..", "#."]]),
        );
        let cells = json!([[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 1]]);
        assert_eq!(
            judge("flip", board.clone(), board.clone(), cells.clone()),
            Ok(())
        );
        assert!(
            judge("flip", board, other, cells)
                .unwrap_err()
                .contains("shape")
        );
    }

    #[test]
    fn wrong_cells_are_named() {
        for (cells, rule) in [
            (json!([[0, 0], [0, 1]]), "[0, 2] is not covered"),
            (json!([[0, 0], [0, 0]]), "covered twice"),
            (json!([[0, 0], [i64::MIN, 1]]), "no cell"),
            (json!([[0, 0], [0]]), "no cell"),
        ] {
            assert!(
                judge("fixed", json!(["###"]), json!(["##"]), cells)
                    .unwrap_err()
                    .contains(rule),
                "{rule}"
            );
        }
    }
}
