//! The numbers of a model in boxes, to be looked at or changed.

use itertools::Itertools;

use super::Moves;
use crate::puzzle::Editor;
use crate::puzzles::language::fields::Nested;
use crate::show::{Colour, Picture, Shape};

pub(super) const WIDTH: f64 = 8.0;
pub(super) const BOX: Colour = Colour::rgb(0xee, 0xf0, 0xf3);
/// More would be too small to read.
const MOST_NUMBERS: usize = 200;
const MOST_TYPED: i64 = 999_999_999;

/// Each number with the indices that lead to it.
fn leaves(value: &Nested) -> Vec<(Vec<usize>, i64)> {
    let within = |(index, entry)| {
        leaves(entry)
            .into_iter()
            .map(move |(path, own)| ([vec![index], path].concat(), own))
    };
    match value {
        Nested::Number(number) => vec![(Vec::new(), *number)],
        Nested::List(entries) => entries.iter().enumerate().flat_map(within).collect(),
    }
}

/// Each value under its name, and the height that they take. With `has_spots`, each number is a spot.
pub(super) fn shapes(
    model: &Moves,
    values: &[(&String, &Nested)],
    has_spots: bool,
) -> Option<(Vec<Shape>, f64)> {
    let (mut shapes, mut y, mut spot) = (Vec::new(), 0.0, 0);
    for (name, value) in values {
        shapes.push(Shape::label([WIDTH / 2.0, y + 0.3], 0.4, name));
        y += 0.6;
        let leaves = leaves(value);
        let rows = leaves.chunk_by(|a, b| {
            a.0.split_last().map(|own| own.1) == b.0.split_last().map(|own| own.1)
        });
        for row in rows.flat_map(|own| own.chunks(WIDTH as usize)) {
            for (at, (path, number)) in row.iter().enumerate() {
                let (x, face) = (
                    (WIDTH - row.len() as f64) / 2.0 + at as f64,
                    model.names.datum(*number).to_string(),
                );
                shapes.push(Shape::rectangle([x + 0.05, y + 0.05], [0.9, 0.8], 0.1).fill(BOX));
                shapes.push(Shape::label(
                    [x + 0.5, y + 0.45],
                    (1.4 / face.len() as f64).min(0.5),
                    &face,
                ));
                let indices = path.iter().map(|own| format!("[{own}]")).join("");
                shapes.extend(has_spots.then(|| {
                    Shape::spot([x, y], [1.0, 0.9], spot, format!("{name}{indices}: {face}"))
                }));
                spot += 1;
            }
            y += 0.9;
        }
    }
    (spot <= MOST_NUMBERS).then_some((shapes, y))
}

/// Offers the start, and the data as well.
pub(super) fn edit(model: &mut Moves, editor: &mut Editor) -> Option<Picture> {
    let is_data = editor.tool(&["Start", "Data"][..1 + usize::from(!model.data.is_empty())]) == 1;
    let values = if is_data {
        &mut model.data
    } else {
        &mut model.start
    };
    let places = values
        .values()
        .enumerate()
        .flat_map(|(at, own)| leaves(own).into_iter().map(move |leaf| (at, leaf)));
    let places = places.collect_vec();
    editor.instruct("Tap a number, and type another. The rules are edited as text.");
    let cursor = editor.cursor(places.len());
    if let Some((at, (path, old))) = places.get(cursor) {
        let typed = editor.digits(0..=MOST_TYPED).map(|own| own.value);
        let new = editor
            .key_with("±", &["-"])
            .then(|| old.saturating_neg())
            .or(typed);
        *values[*at].at_mut(path)? = new.unwrap_or(*old).into();
        if editor.key_with("Next", &[" ", ","]) {
            editor.move_cursor((cursor + 1) % places.len());
        }
    }
    let values = if is_data { &model.data } else { &model.start };
    // Data that is too much to show must not take the editor away.
    let (shapes, height) =
        shapes(model, &values.iter().collect_vec(), true).or(is_data.then(|| {
            (
                vec![Shape::label(
                    [WIDTH / 2.0, 0.5],
                    0.3,
                    "This much data is edited as text.",
                )],
                1.0,
            )
        }))?;
    let mut picture = Picture::new(WIDTH, height.max(1.0));
    shapes.into_iter().for_each(|own| picture.add(own));
    Some(picture)
}
