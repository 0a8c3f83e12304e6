//! Copying a level, item by item.

use std::num::NonZero;

use itertools::Itertools;

use super::position::Position;
use super::text::{Looks, UNKNOWN};
use super::{Capacity, ColourSort, Goal, HIDDEN, Order, Rule, picture, warnings};
use crate::puzzle::{Editor, Key};
use crate::puzzles::common::palette::{self, NAMED};
use crate::show::Picture;

const MOST_TUBES: usize = 60;
/// Also the number of spots that each tube has.
pub(super) const MOST_CAPACITY: usize = 16;
/// The colours that are always offered.
const USUAL_COLOURS: usize = 14;

/// A key for each colour of the level, for the usual ones, and for at least one that it has not.
pub(super) fn swatches(position: &Position) -> Vec<Key> {
    let (looks, named) = (Looks::of(position), NAMED.iter().map(|own| own.0));
    let is_used = |name: &str| position.names.contains(name);
    let own = position
        .names
        .iter()
        .map(String::as_str)
        .filter(|&own| own != HIDDEN && !named.clone().contains(own));
    let unused = named.clone().find(|own| !is_used(own));
    let usual = named
        .clone()
        .enumerate()
        .filter(|&(at, name)| at < USUAL_COLOURS || is_used(name) || Some(name) == unused);
    let colour = |name: &str| {
        position
            .names
            .get_index_of(name)
            .map(|own| looks.colours[own])
            .or(palette::named(name))
    };
    own.sorted()
        .chain(usual.map(|own| own.1))
        .map(|name| Key::new(name, colour(name)))
        .collect()
}

pub(super) fn edit(puzzle: &mut ColourSort, editor: &mut Editor) -> Option<Picture> {
    let has_sizes =
        !matches!(&puzzle.capacity, Some(Capacity::Each(own)) if own.len() != puzzle.tubes.len());
    if !has_sizes || !(1..=MOST_TUBES).contains(&puzzle.tubes.len().saturating_add(puzzle.extra)) {
        return None;
    }
    let ColourSort { mut tubes, .. } = Position::of(puzzle).as_puzzle();
    let mut sizes = puzzle
        .sizes()
        .into_iter()
        .map(|own| own.max(1))
        .collect_vec();
    if tubes
        .iter()
        .zip(&sizes)
        .any(|(tube, &size)| tube.len() > size || size > MOST_CAPACITY)
    {
        return None;
    }
    let swatches = swatches(&Position::of(puzzle));
    let spot = editor.cursor(tubes.len() * MOST_CAPACITY);
    let mut cursor = [spot / MOST_CAPACITY, spot % MOST_CAPACITY];
    set_up(puzzle, editor, &mut tubes, &mut sizes, &mut cursor);

    // An item cannot float, so the cursor is on one or on the first free place.
    let tube = cursor[0].min(tubes.len() - 1);
    let level = cursor[1].min(tubes[tube].len()).min(sizes[tube] - 1);
    cursor = [tube, level];
    editor.instruct(
        "Press the colours from the bottom of each tube. Tap any place to go on from there.",
    );
    for key in swatches
        .into_iter()
        .chain([Key::new(HIDDEN, Some(UNKNOWN))])
    {
        let colour = key.label.clone();
        if editor.offer(key) {
            let end = tubes[tube].len().min(level + 1);
            tubes[tube].splice(level..end, [colour]);
            cursor = if level + 1 < sizes[tube] {
                [tube, level + 1]
            } else {
                [(tube + 1) % tubes.len(), 0]
            };
        }
    }
    if editor.eraser() && !tubes[tube].is_empty() {
        cursor[1] = level.min(tubes[tube].len() - 1);
        tubes[tube].remove(cursor[1]);
    }
    editor.move_cursor(cursor[0] * MOST_CAPACITY + cursor[1]);
    (puzzle.tubes, puzzle.capacity) = (tubes, Some(Capacity::of(sizes)));
    (puzzle.order, puzzle.extra) = (Order::BottomFirst, 0);

    let miscounted = warnings::miscounted(puzzle);
    for (tube, items) in puzzle.tubes.iter().enumerate() {
        let levels = items
            .iter()
            .positions(|own| miscounted.iter().any(|odd| odd.0 == own));
        levels.for_each(|level| editor.mark(tube * MOST_CAPACITY + level));
    }
    Some(picture::edited(&Position::of(puzzle)))
}

fn set_up(
    puzzle: &mut ColourSort,
    editor: &mut Editor,
    tubes: &mut Vec<Vec<String>>,
    sizes: &mut Vec<usize>,
    cursor: &mut [usize; 2],
) {
    let (largest, longest) = (
        sizes.iter().copied().fold(1, usize::max),
        tubes.iter().map(Vec::len).fold(1, usize::max),
    );
    let count = editor.number("Tubes", tubes.len(), 1..=MOST_TUBES);
    let usual = picture::rows(tubes.len(), puzzle.rows);
    let rows = editor.number("Rows of tubes", usual, 1..=tubes.len());
    if rows != usual {
        puzzle.rows = NonZero::new(rows);
    }
    let capacity = editor.number("Capacity", largest, longest..=MOST_CAPACITY);
    if capacity != largest {
        sizes.fill(capacity);
    }
    let tube = cursor[0];
    sizes[tube] = editor.number(
        "Capacity of this tube",
        sizes[tube],
        tubes[tube].len().max(1)..=MOST_CAPACITY,
    );
    let rules = [
        (Rule::Pour, "as much as fits"),
        (Rule::WholeRun, "a whole run"),
        (Rule::Ball, "one ball"),
    ];
    puzzle.rule = editor.choice("A move takes", puzzle.rule, &rules);
    let goals = [
        (None, "the usual one"),
        (Some(Goal::OneTube), "a tube for each colour"),
        (Some(Goal::FullTubes), "full tubes"),
        (Some(Goal::Explore), "uncover an item safely"),
        (Some(Goal::Reveal), "uncover an item soonest"),
    ];
    puzzle.goal = editor.choice("Goal", puzzle.goal, &goals);
    let count = (count + usize::from(editor.remedy("Add a tube"))).min(MOST_TUBES);
    tubes.resize(count, Vec::new());
    sizes.resize(count, largest);
    if editor.command("Turn the tubes over") {
        tubes.iter_mut().for_each(|own| own.reverse());
    }
    if editor.command("Empty all") {
        tubes.iter_mut().for_each(Vec::clear);
        *cursor = [0; 2];
    }
}
