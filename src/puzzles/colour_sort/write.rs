//! Writes a level in the `tubes` format.

use itertools::Itertools;

use super::position::Position;
use super::{ColourSort, Rule, parse};
use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::show::words::escaped;

/// More dashes than this would hide the items.
const MOST_DASHES: usize = 100;

pub(super) fn write(puzzle: &ColourSort, left_out: &mut Vec<&'static str>) -> Result<String> {
    let position = Position::of(puzzle);
    let (tubes, longest) = (position.as_puzzle().tubes, puzzle.longest());
    // Dashes above the items give the capacity, where no tube is full.
    let shared = position
        .sizes
        .iter()
        .all_equal_value()
        .ok()
        .filter(|&&size| size <= longest + MOST_DASHES);
    let padded = shared.copied().filter(|&size| size > longest).unwrap_or(0);
    left_out.extend(shared.is_none().then_some("capacity"));
    left_out.extend((puzzle.rule != Rule::Pour).then_some("rule"));
    left_out.extend((puzzle.goal() != puzzle.usual_goal()).then_some("goal"));
    left_out.extend(puzzle.rows.map(|_| "rows"));
    let between = if position.names.iter().any(|name| name.contains(' ')) {
        ", "
    } else {
        " "
    };
    let line = |tube: &Vec<String>| {
        let places = if tube.is_empty() { 1 } else { padded };
        tube.iter()
            .map(|name| escaped(name))
            .pad_using(places, |_| "-".into())
            .join(between)
            + "\n"
    };
    let text: String = tubes.iter().map(line).collect();
    match parse::read(&mut Source::new(&text, 1)).is_ok_and(|again| again.tubes == tubes) {
        true => Ok(text),
        false => Err(Error::unsupported(
            "in the format tubes, these colours would be read as others",
        )
        .in_field("tubes")),
    }
}
