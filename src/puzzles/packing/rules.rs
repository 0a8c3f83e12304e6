//! The rules of packing. They turn shapes in their own way, by quarter turns and mirrors, so that
//! a fault in the encoder's geometry cannot hide here too.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Drawing, Moves, Packing, Tiling};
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
    let spin: fn(&Cell) -> Cell = |&[layer, row, column]| [layer, column, -row];
    let tip: fn(&Cell) -> Cell = |&[layer, row, column]| [row, -layer, column];
    let mirror: fn(&Cell) -> Cell = |&[layer, row, column]| [layer, row, -column];
    let moves = match (puzzle.moves, puzzle.board().is_flat()) {
        (Moves::Fixed, _) => vec![],
        (Moves::Rotate, true) => vec![spin],
        (Moves::Flip, true) => vec![spin, mirror],
        (_, false) => vec![spin, tip],
    };
    let (mut found, mut fresh) = (FxHashSet::default(), vec![outline(cells_of(shape))]);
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

pub(super) fn check(puzzle: &Packing, tiling: &Tiling) -> Result<(), String> {
    let mut is_covered: FxHashMap<Cell, bool> = cells_of(puzzle.board())
        .into_iter()
        .map(|cell| (cell, false))
        .collect();
    let kinds = puzzle
        .pieces()
        .iter()
        .map(|piece| (&piece.name, (outlines(puzzle, &piece.shape), 0u32)));
    let mut kinds: FxHashMap<_, _> = kinds.collect();
    for (index, placement) in tiling.placements.iter().enumerate() {
        let name = || escaped(&placement.piece);
        let (allowed, placed) = kinds
            .get_mut(&placement.piece)
            .ok_or_else(|| format!("there is no piece {}", name()))?;
        *placed += 1;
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
        if !allowed.contains(&outline(cells)) {
            return Err(format!(
                "placement {index} does not have the shape of {}",
                name()
            ));
        }
    }
    if let Some(piece) = puzzle
        .pieces()
        .iter()
        .find(|piece| !piece.copies().contains(&kinds[&piece.name].1))
    {
        return Err(format!(
            "{} is placed {} times, not {}",
            escaped(&piece.name),
            kinds[&piece.name].1,
            piece.copies_in_words()
        ));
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
