//! Finds the degrees that the frontier has in some 2-factor, which is a tour that may fall into loops.
//!
//! There are far fewer of those than states. So a pass forwards and one backwards are cheap, and
//! spare the count every state whose vertices could not all get their edges.

use rustc_hash::FxHashSet;

use super::steps::{Degrees, Steps};
use super::tuning::MOVES_PER_TICK;
use crate::control::Control;
use crate::error::Stop;

/// For each step, the degrees that can follow it. `None` if there is no 2-factor.
pub(super) fn possible(
    steps: &Steps,
    control: &Control,
) -> Result<Option<Vec<Vec<Degrees>>>, Stop> {
    let (mut layers, mut ticker) = (vec![vec![0]], control.ticker());
    for step in &steps.all {
        let before = &layers[layers.len() - 1];
        let mut reached = set_with_room(before.len(), control)?;
        for chunk in before.chunks(64) {
            // Growing holds the old table and the new one.
            if reached.capacity() - reached.len() < 4096 {
                control.reserve(3 * reached.capacity() * size_of::<Degrees>())?;
                reached.reserve(reached.len());
            }
            let mut moves = chunk.len() as u64;
            for &degrees in chunk {
                step.moves(degrees, |made| {
                    moves += 1;
                    reached.insert(made.degrees);
                });
            }
            ticker.tick_by(1 + moves / MOVES_PER_TICK)?;
        }
        if reached.is_empty() || steps.tours_per_cycle == 0 {
            return Ok(None);
        }
        control.reserve(reached.len() * size_of::<Degrees>())?;
        layers.push(Vec::from_iter(reached));
    }
    for (place, step) in steps.all.iter().enumerate().rev() {
        let mut later = set_with_room(layers[place + 1].len(), control)?;
        later.extend(&layers[place + 1]);
        let mut kept = Vec::new();
        for chunk in layers[place].chunks(64) {
            ticker.tick_by(1 + 2 * chunk.len() as u64 / MOVES_PER_TICK)?;
            kept.extend(chunk.iter().filter(|&&degrees| {
                let mut goes_on = false;
                step.moves(degrees, |made| {
                    goes_on = goes_on || later.contains(&made.degrees)
                });
                goes_on
            }));
        }
        layers[place] = kept;
    }
    layers.remove(0);
    Ok(Some(layers))
}

pub(super) fn set_with_room(members: usize, control: &Control) -> Result<FxHashSet<Degrees>, Stop> {
    control.reserve(20 * members)?;
    Ok(FxHashSet::with_capacity_and_hasher(
        members,
        Default::default(),
    ))
}
