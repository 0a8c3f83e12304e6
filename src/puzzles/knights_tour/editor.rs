//! Picking the ends of a tour, and the holes.

use super::fields::{Place, Square};
use super::{KnightsTour, draw};
use crate::puzzle::Editor;
use crate::puzzles::common::canvas::{self, MOST_SIDE};
use crate::show::Picture;

pub(super) fn edit(puzzle: &mut KnightsTour, editor: &mut Editor) -> Option<Picture> {
    let old = [puzzle.rows, puzzle.cols].map(|own| own.try_into().unwrap_or(0));
    let size = canvas::size(editor, old, MOST_SIDE)?;
    // A square keeps its name on a board of another size.
    let mut resized = puzzle.clone();
    [resized.rows, resized.cols] = size.map(|own| own as u64);
    let carried =
        |square: &Square| Some(resized.locate(&Square::Named(puzzle.name(puzzle.locate(square)?))));
    let mut ends = [None; 2];
    for (end, square) in ends.iter_mut().zip([&puzzle.start, &puzzle.end]) {
        *end = square.as_ref().map_or(Some(None), carried)?;
    }
    let mut holes = Vec::from_iter(
        puzzle
            .holes
            .iter()
            .map(carried)
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten(),
    );
    *puzzle = resized;

    puzzle.closed = editor.flag("Closed tour", puzzle.closed);
    if let [[along, across]] = &mut puzzle.leaps[..] {
        *along = editor.number("Leap, one way", *along as usize, 0..=MOST_SIDE) as u32;
        *across = editor.number("Leap, the other way", *across as usize, 1..=MOST_SIDE) as u32;
    }
    editor.instruct("Choose what to place, and tap a square. Tap it again to take that away.");
    let tool = editor.tool(&["Start", "End", "Holes"]);
    let touched = Vec::from_iter(
        editor
            .touched(puzzle.cells())
            .into_iter()
            .map(|own| puzzle.place(own)),
    );
    match (ends.get_mut(tool), &touched[..]) {
        (_, []) => {}
        (Some(end), [.., place]) => {
            *end = Some(*place).filter(|_| *end != Some(*place));
            holes.retain(|own| own != place);
        }
        (None, [first, ..]) => {
            let is_erased = holes.contains(first);
            holes.retain(|own| !touched.contains(own));
            holes.extend(touched.iter().filter(|_| !is_erased));
            ends = ends.map(|end| end.filter(|own| !holes.contains(own)));
        }
    }
    let named = |place: Place| Square::Named(puzzle.name(place));
    let (ends, holes) = (
        ends.map(|own| own.map(named)),
        holes.into_iter().map(named).collect(),
    );
    ([puzzle.start, puzzle.end], puzzle.holes) = (ends, holes);
    Some(draw::edited(puzzle))
}
