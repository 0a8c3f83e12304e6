//! The encoder, and the way from its states back to moves.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::successors::SuccessorGenerator;
use super::tube_table::{Level, Number, Step, TubeTable};
use super::{ColourSort, Goal, HIDDEN, Move, Order, Solution, explore, goals, heuristic};
use crate::control::Control;
use crate::encode::{Encoding, State, States};
use crate::error::Result;
use crate::model::{Witness, limit_entries};
use crate::show::words::grouped;

pub(super) type Names<'a> = IndexSet<&'a str, FxBuildHasher>;

pub(super) fn encode<'a>(puzzle: &ColourSort, control: &Control) -> Result<Encoding<'a, Solution>> {
    let items: usize = puzzle.tubes.iter().map(Vec::len).sum();
    limit_entries((items + puzzle.tubes.len()) as u64)?;
    let (mut ticker, mut names, mut tubes) = (control.ticker(), Names::default(), Vec::new());
    for listed in &puzzle.tubes {
        ticker.tick_by(listed.len() as u64)?;
        let mut tube = Vec::from_iter(listed.iter().map(|name| names.insert_full(name).0 as u32));
        if puzzle.order == Order::TopFirst {
            tube.reverse();
        }
        tubes.push(tube);
    }
    let mut totals = vec![0; names.len()];
    for &colour in tubes.iter().flatten() {
        totals[colour as usize] += 1;
    }
    tubes.resize(tubes.len() + puzzle.extra, Vec::new());
    // A tube with room for more items than there are is like any other that is never full.
    let goal = puzzle.goal();
    let most = items + usize::from(goal == Goal::FullTubes);
    let sizes = Vec::from_iter(puzzle.sizes().into_iter().map(|size| size.min(most) as u32));
    let most_tubes = goals::most_tubes(&totals, &sizes, control)?;
    if let Some(reason) = goals::lack(goal, &names, &totals, &sizes, &most_tubes) {
        let mut stuck = States::new(false, |_| false, |_, _| {});
        stuck.explain(move |_| Some(reason.clone()));
        return stuck.decode(|moves| Solution { moves });
    }
    // One expansion cannot be interrupted, so the largest must fit.
    let holders = totals.iter().map(|&n| u64::from(n).min(tubes.len() as u64));
    let most_moves: u64 = holders.map(|tubes| tubes * tubes).sum();
    let most_words = most_moves.saturating_mul(tubes.len() as u64) / 2;
    limit_entries(most_words)?;
    control.reserve(4 * most_words as usize)?;
    let homes = most_tubes
        .into_iter()
        .map(|most| most.filter(|_| goal == Goal::FullTubes).unwrap_or(1));
    let (hidden, rule) = (
        names.get_index_of(HIDDEN).map(|colour| colour as u32),
        puzzle.rule,
    );
    let level = Level {
        tubes,
        sizes,
        totals,
        homes: homes.collect(),
        hidden,
        rule,
    };
    let generator = SuccessorGenerator {
        table: TubeTable::new(level, control)?,
        rule,
        goal,
    };
    match generator.table.all.len() {
        ..=0x100 => encoding::<u8>(puzzle, generator, names),
        0x101..=0x1_0000 => encoding::<u16>(puzzle, generator, names),
        _ => encoding::<u32>(puzzle, generator, names),
    }
}

fn reason(witness: Witness) -> Option<String> {
    match witness {
        Witness::Reachable(1) => {
            Some("there is no move that changes anything but the order of the tubes".into())
        }
        Witness::Reachable(positions) => Some(format!(
            "all {} reachable positions were tried, counting as one those that differ only in \
             the order of the tubes",
            grouped(positions)
        )),
        _ => Some("all reachable positions were tried".into()),
    }
}

fn encoding<'a, N: Number>(
    puzzle: &ColourSort,
    generator: SuccessorGenerator,
    names: Names<'_>,
) -> Result<Encoding<'a, Solution>>
where
    [N]: State,
{
    let mut start = Vec::from_iter(generator.table.start.iter().copied().map(N::narrow));
    start.sort_unstable();
    let (empties, generator) = (generator.table.empties, Arc::new(generator));
    let [for_goals, for_moves, for_bounds] = [(); 3].map(|()| generator.clone());
    let mut states = States::of_slices(
        &start,
        move |tubes| for_goals.is_goal(tubes),
        move |tubes, moves| for_moves.expand(tubes, moves),
    );
    states.lower_bound(move |tubes| for_bounds.lower_bound(tubes));
    let (names, level) = (
        Vec::from_iter(names.into_iter().map(String::from)),
        generator.clone(),
    );
    let moves = move |steps: Vec<Step>| moves(&level, &names, steps);
    if generator.goal == Goal::Explore {
        let (unknown, moves) = (explore::Unknown::of(puzzle), moves.clone());
        states.guess(move |tubes, _| explore::untidiness(&generator.table, tubes));
        states.sequels(move |steps, case, control| {
            encode(&unknown.after(&moves(steps), case), control)
        });
        states.explain(|_| Some(explore::STUCK.into()));
    } else {
        states.guess(move |tubes, bound| heuristic::guess(empties, tubes, bound));
        states.explain(reason);
    }
    states.decode(move |steps| Solution {
        moves: moves(steps),
    })
}

/// A state has lost the order of the tubes, so each step's are found again by their numbers.
fn moves(generator: &SuccessorGenerator, names: &[String], steps: Vec<Step>) -> Vec<Move> {
    let mut tubes = generator.table.start.clone();
    let moves = steps.into_iter().map_while(|step| {
        let from = tubes.iter().position(|&tube| tube == step.before[0])?;
        let to = (0..tubes.len()).find(|&to| to != from && tubes[to] == step.before[1])?;
        [tubes[from], tubes[to]] = step.after;
        Some(Move {
            from,
            to,
            colour: names[generator.tube(step.before[0]).top as usize].clone(),
            count: step.count as usize,
        })
    });
    moves.collect()
}

#[cfg(test)]
mod tests;
