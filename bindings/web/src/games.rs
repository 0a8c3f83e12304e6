//! A game after some choices: what it looks like, and how to win it.

use engine::play::{Advice, Length, Play};
use engine::{Control, Error, Instance, Result};
use serde_json::{Value, json};

use crate::ENGINE;

/// The game after `spots`, up to the first that is not allowed, and why that is not.
fn played(instance: &Instance, spots: &[usize]) -> Result<(Play, Option<String>)> {
    let mut game = instance
        .play()
        .ok_or_else(|| Error::unsupported(format!("this {} cannot be played", instance.name())))?;
    let refusal = spots.iter().find_map(|&spot| game.choose(spot).err());
    Ok((game, refusal))
}

/// `cursor` is the spot that has the keyboard's focus.
pub fn view(instance: &Instance, spots: &[usize], cursor: Option<usize>) -> Result<Value> {
    let (game, refusal) = played(instance, spots)?;
    Ok(json!({
        "svg": game.picture().map(|picture| picture.to_svg()),
        "instructions": game.instructions(),
        "moves": game.moves(),
        "begun": game.begun(),
        "won": game.is_won(),
        "refusal": refusal,
        "numbers": game.numbers(cursor.or(game.begun().last().copied()).unwrap_or(usize::MAX)),
    }))
}

pub fn advise(instance: &Instance, spots: &[usize], control: &Control) -> Result<Value> {
    Ok(match played(instance, spots)?.0.advice(&ENGINE, control)? {
        Advice::Way(way, Length::Fewest) => json!({"way": way, "fewest": way.len()}),
        Advice::Way(way, Length::NoneBelow(bound)) => json!({"way": way, "fewest": bound}),
        Advice::Way(way, length) => json!({"way": way, "unfinished": length != Length::Whole}),
        Advice::Lost(reason) => json!({"lost": reason}),
        _ => json!({}),
    })
}
