//! A game after some choices: what it looks like, and how to win it.

use engine::edit::Draft;
use engine::play::{Advice, Length, Play};
use engine::{Control, Difficulty, Error, ErrorKind, Input, Options, Result, Wishes};
use serde_json::{Value, json};

use crate::source::Opened;
use crate::within;

const CLASH_SECONDS: f64 = 2.0;
const REASON_SECONDS: f64 = 10.0;

/// The game after `spots`, up to the first that is not allowed, and why that is not.
pub fn played(opened: &Opened, spots: &[usize]) -> Result<(Play, Option<String>)> {
    let instance = opened.instance()?;
    let mut game = instance
        .play()
        .ok_or_else(|| Error::unsupported(format!("this {} cannot be played", instance.name())))?;
    let refusal = spots.iter().find_map(|&spot| game.choose(spot).err());
    Ok((game, refusal))
}

/// The player has then `dragged` across some spots. `cursor` is the one that has the keyboard's focus.
pub fn view(
    opened: &Opened,
    spots: &[usize],
    dragged: &[usize],
    cursor: Option<usize>,
) -> Result<Value> {
    let (mut game, refusal) = played(opened, spots)?;
    let chosen = if dragged.is_empty() {
        Vec::new()
    } else {
        game.dragged(dragged)
    };
    let refusal = refusal.or_else(|| chosen.into_iter().find_map(|spot| game.choose(spot).err()));
    Ok(json!({
        "svg": game.picture().map(|picture| picture.to_svg()),
        "instructions": game.instructions(),
        "moves": game.moves(),
        "movesMade": game.moves_made(),
        "lastMove": game.last_move(),
        "unit": game.unit().unwrap_or("move"),
        "begun": game.begun(),
        "filled": game.filled(),
        "isWon": game.is_won(),
        "question": game.question(),
        "hasLearnt": game.learnt().is_some(),
        "refusal": refusal,
        "numbers": game.numbers(cursor.or(game.begun().last().copied()).unwrap_or(usize::MAX)),
    }))
}

pub fn advise(opened: &Opened, spots: &[usize], control: &Control) -> Result<Value> {
    Ok(
        match played(opened, spots)?.0.advice(opened.engine(), control)? {
            Advice::Way(way, Length::Fewest) => json!({"way": way, "fewest": way.len()}),
            Advice::Way(way, Length::NoneBelow(bound)) => json!({"way": way, "fewest": bound}),
            Advice::Way(way, length) => {
                json!({"way": way, "isUnfinished": length != Length::Whole})
            }
            Advice::Lost(reason) => json!({"lost": reason}),
            _ => json!({}),
        },
    )
}

/// Nothing is said where the time has not sufficed.
fn unless_stopped<T: Default>(outcome: Result<T>) -> Result<T> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::Stopped(_)) => Ok(T::default()),
        outcome => outcome,
    }
}

pub fn reason(opened: &Opened, spots: &[usize], options: Options) -> Result<Value> {
    let reason = played(opened, spots)?
        .0
        .reason(opened.engine(), &within(REASON_SECONDS, options));
    Ok(json!({"reason": unless_stopped(reason)?}))
}

pub fn clashes(opened: &Opened, spots: &[usize], options: Options) -> Result<Value> {
    let clashes = played(opened, spots)?
        .0
        .clashes(opened.engine(), &within(CLASH_SECONDS, options));
    Ok(json!({"clashes": unless_stopped(clashes)?}))
}

/// The puzzle as the player's answers among `spots` have shown it to be.
pub fn learnt(opened: &Opened, spots: &[usize]) -> Result<Draft> {
    let mut draft = opened.engine().draft(&opened.entry()?)?;
    if !spots.is_empty()
        && let Some(learnt) = played(opened, spots).ok().and_then(|own| own.0.learnt())
    {
        draft.replace(learnt);
    }
    Ok(draft)
}

/// The text with a new deal in the place of the puzzle.
pub fn deal(opened: &Opened, difficulty: Option<&str>, control: &Control) -> Result<Value> {
    let wishes = match difficulty {
        Some("Easy") => Wishes::default().difficulty(Difficulty::Easy),
        Some("Medium") => Wishes::default().difficulty(Difficulty::Medium),
        Some("Hard") => Wishes::default().difficulty(Difficulty::Hard),
        _ => Wishes::default(),
    };
    let (engine, mut model) = (opened.engine(), Vec::new());
    engine.export(
        &engine.deal_with(&opened.instance()?, &wishes, control)?,
        "json",
        control,
        &mut model,
    )?;
    let dealt = engine.open(Input::bytes("the deal", model), control)?;
    opened.rewritten(Some(&engine.draft(&dealt.only()?)?))
}
