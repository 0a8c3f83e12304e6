//! Laying out the tiles. Each is always there once, as a tile is placed by a swap.

use super::{MOST_CELLS, SlidingTiles, in_order};
use crate::puzzle::{Editor, Puzzle};
use crate::puzzles::common::canvas;
use crate::puzzles::common::position::Position;
use crate::show::Picture;

/// Each tile that is still in the game keeps its cell if that is, and the others fill the rest in order.
fn resized(tiles: &[Vec<usize>], [rows, cols]: [usize; 2]) -> Vec<usize> {
    let is_untouched = in_order(tiles.len() * tiles[0].len()).eq(tiles.concat());
    let kept = |at: usize| {
        let tile = *tiles.get(at / cols)?.get(at % cols)?;
        (!is_untouched && tile < rows * cols).then_some(tile)
    };
    let kept = Vec::from_iter((0..rows * cols).map(kept));
    let mut others = in_order(rows * cols).filter(|&own| !kept.contains(&Some(own)));
    Vec::from_iter(kept.iter().filter_map(|own| own.or_else(|| others.next())))
}

pub(super) fn edit(puzzle: &mut SlidingTiles, editor: &mut Editor) -> Option<Picture> {
    puzzle.validate().ok()?;
    let old = [puzzle.tiles.len(), puzzle.tiles[0].len()];
    let size = canvas::size(editor, old, MOST_CELLS.isqrt())?;
    let cells = size[0] * size[1];
    let (ordered, rows) = (Vec::from_iter(in_order(cells)), |tiles: &[usize]| {
        Vec::from_iter(tiles.chunks(size[1]).map(Vec::from))
    });
    if size != old {
        puzzle.tiles = rows(&resized(&puzzle.tiles, size));
        puzzle.target = puzzle.target.as_ref().map(|own| rows(&resized(own, size)));
    }
    let is_target = editor.tool(&["Start", "Target"]) == 1;
    let mut tiles = if is_target {
        puzzle.wanted()
    } else {
        puzzle.tiles.concat()
    };
    editor.instruct(
        "Press the number of the tile that goes in the marked cell, or drag one tile onto another.",
    );
    let cursor = editor.cursor(cells);
    if let [from, .., to] = editor.touched(cells)[..] {
        tiles.swap(from, to);
    }
    for &tile in &ordered {
        if if tile == 0 {
            editor.key_with("Gap", &["0", "."])
        } else {
            editor.key(tile)
        } {
            let place = tiles.iter().position(|&own| own == tile)?;
            tiles.swap(cursor, place);
            editor.move_cursor((cursor + 1) % cells);
        }
    }
    match is_target {
        true => puzzle.target = (tiles != ordered).then(|| rows(&tiles)),
        false => puzzle.tiles = rows(&tiles),
    }
    Some(
        SlidingTiles {
            tiles: rows(&tiles),
            ..puzzle.clone()
        }
        .scene()
        .edited(size),
    )
}
