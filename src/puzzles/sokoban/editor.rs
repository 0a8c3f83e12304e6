//! Drawing a level. It always has one player.

use super::Sokoban;
use crate::puzzle::{Editor, Puzzle};
use crate::puzzles::common::canvas::{self, MOST_SIDE, mark_at};
use crate::puzzles::common::position::Position;
use crate::puzzles::common::scene::{marks, with_marks};
use crate::show::Picture;

/// Each tool turns the marks of its first list into those of its second, or the other way round.
const TOOLS: [(&str, &str, &str); 4] = [
    ("Wall", " $.*", "####"),
    ("Box", " .#", "$*$"),
    ("Goal", " $@#", ".*+."),
    ("Player", " $.*#", "@@++@"),
];

fn turned(mark: char, from: &str, to: &str) -> char {
    from.find(mark).map_or(mark, |at| to.as_bytes()[at].into())
}

pub(super) fn edit(puzzle: &mut Sokoban, editor: &mut Editor) -> Option<Picture> {
    puzzle.validate().ok()?;
    let size = canvas::size(editor, canvas::extent(&puzzle.level), MOST_SIDE)?;
    let mut level = canvas::fitted(&puzzle.level, size, ' ');
    if editor.command("Clear") {
        level = canvas::fitted(&[], size, ' ');
    }
    editor.instruct("Tap a cell, or drag across several. Do so again to take that away.");
    let ((tool, without, with), mut cells) = (
        TOOLS[editor.tool(&TOOLS.map(|own| own.0))],
        canvas::touched(editor, size),
    );
    let is_player = |mark: char| "@+".contains(mark);
    let player = marks(&level).find(|own| is_player(own.1));
    let mut sides = [without, with];
    if tool == "Player" && !cells.is_empty() {
        cells.drain(..cells.len() - 1);
        level = with_marks(
            &level,
            player.map(|(cell, mark)| (cell, turned(mark, "@+", " ."))),
        );
    } else if cells
        .first()
        .and_then(|&own| mark_at(&level, own))
        .is_some_and(|own| with.contains(own))
    {
        sides.reverse();
    }
    let changes = marks(&level).filter(|own| cells.contains(&own.0));
    level = with_marks(
        &level,
        changes.map(|(cell, mark)| (cell, turned(mark, sides[0], sides[1]))),
    );
    if !marks(&level).any(|own| is_player(own.1)) {
        level = with_marks(&level, [(size.map(|own| own as i32 / 2), '@')]);
    }
    puzzle.level = level;
    Some(puzzle.scene().edited(size))
}
