//! Laying out the cards.

use itertools::Itertools;
use serde::Deserialize;

use super::deal::pools;
use super::{Set, Value, picture};
use crate::puzzle::{Editor, Key, Puzzle};
use crate::puzzles::common::palette;
use crate::show::Picture;

const MOST_CARDS: usize = 100;
const MOST_VALUES: usize = 26;

pub(super) fn edit(puzzle: &mut Set, editor: &mut Editor) -> Option<Picture> {
    let mut pools = puzzle
        .validate()
        .ok()
        .filter(|()| (1..=MOST_CARDS).contains(&puzzle.cards.len()))
        .map(|()| pools(puzzle))?;
    if pools.iter().any(|own| own.len() > MOST_VALUES) {
        return None;
    }
    // A value keeps its key when its last card is changed.
    let earlier = Vec::<Vec<Value>>::deserialize(&editor.selection.memo).unwrap_or_default();
    for (pool, earlier) in pools.iter_mut().zip(earlier) {
        *pool = earlier.into_iter().chain(pool.drain(..)).unique().collect();
    }
    editor.selection.memo = serde_json::to_value(&pools).ok()?;
    editor.instruct("Tap a card, and then press its value in each row.");
    let count = editor.number("Cards", puzzle.cards.len(), 1..=MOST_CARDS);
    puzzle.cards.resize(count, puzzle.cards.last()?.clone());
    puzzle.size = editor.number("Cards in a set", puzzle.size, 1..=MOST_VALUES);
    let cursor = editor.cursor(count);
    for (value, pool) in puzzle.cards[cursor].iter_mut().zip(&pools) {
        editor.next_row();
        for own in pool {
            if editor.offer(Key::new(own, palette::named(&own.to_string()))) {
                *value = own.clone();
            }
        }
    }
    editor.next_row();
    if editor.key_with("Add a card", &["+"]) && count < MOST_CARDS {
        puzzle.cards.push(puzzle.cards[cursor].clone());
        editor.move_cursor(count);
    }
    if editor.key_with("Remove this card", &["Delete"]) {
        match count {
            1 => editor.refuse("one card must stay"),
            _ => drop(puzzle.cards.remove(cursor)),
        }
    }
    Some(picture::game(puzzle, &[], ""))
}
