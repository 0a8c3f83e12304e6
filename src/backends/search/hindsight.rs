//! Hindsight optimisation: chooses the goal that leaves the most random cases solvable.
//!
//! The goals that look best are each tried on the same cases. After each round only the better half
//! go on, which is called *successive halving*. Nothing is proved of the choice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tuning::{MOST_GATHERED, MOST_GOALS, ROUND_CASES, SEQUEL_VISITS, TRIED_GOALS};
use crate::backend::Findings;
use crate::backends::common::pace::Pace;
use crate::backends::common::store::{Id, Store, hash};
use crate::backends::wrong_kind;
use crate::control::Control;
use crate::error::Result;
use crate::model::{Model, Space, Successors, Witness};

/// The start must not be a goal.
pub(super) fn search(space: &Space, control: &Control, findings: &mut Findings<'_>) -> Result<()> {
    let (store, mut goals) = gather(space, control)?;
    goals.sort_by_cached_key(|&id| space.guess(store.arena.state(id), 0));
    goals.truncate(TRIED_GOALS);
    let mut answers = Vec::from_iter(goals.into_iter().map(|id| (store.arena.path(id), 0)));
    match answers.first() {
        Some(first) => findings.solution(&first.0)?,
        None => findings.refute(Witness::Reachable(store.arena.len().into())),
    }
    let mut first_case = control.seed().wrapping_mul(ROUND_CASES.iter().sum());
    for cases in ROUND_CASES {
        if answers.len() < 2 {
            break;
        }
        for (answer, solved) in &mut answers {
            for case in (0..cases).map(|own| first_case.wrapping_add(own)) {
                match space.sequel(answer, case, control).transpose()? {
                    Some(Model::Space(sequel)) => {
                        *solved += u32::from(is_soon_solved(&sequel, control)?)
                    }
                    Some(other) => return Err(wrong_kind(&other)),
                    None => {}
                }
            }
        }
        first_case = first_case.wrapping_add(cases);
        answers.sort_by_key(|own| Reverse(own.1));
        answers.truncate(answers.len().div_ceil(2));
        findings.solution(&answers[0].0)?;
    }
    Ok(())
}

/// The nearest goals, breadth first. There are none only if every state has been visited.
fn gather<'a>(space: &Space, control: &'a Control) -> Result<(Store<'a>, Vec<Id>)> {
    let (mut store, mut pace) = (Store::new(&space.start, control)?, Pace::new(control));
    let (mut goals, mut successors, mut parent) = (Vec::new(), Vec::new(), 0);
    while parent < store.arena.len()
        && (goals.is_empty() || goals.len() < MOST_GOALS && parent < MOST_GATHERED)
    {
        successors.clear();
        match space.is_goal(store.arena.state(parent)) {
            true => goals.push(parent),
            false => space.expand(store.arena.state(parent), &mut successors),
        }
        for next in successors.chunks_exact(space.start.len()) {
            store.reach(next, hash(next), parent, store.arena.depth(parent) + 1)?;
        }
        pace.step(successors.len())?;
        parent += 1;
    }
    Ok((store, goals))
}

/// By greedy best-first search.
fn is_soon_solved(space: &Space, control: &Control) -> Result<bool> {
    let (mut store, mut pace) = (Store::new(&space.start, control)?, Pace::new(control));
    let (mut open, mut successors) = (BinaryHeap::from([(Reverse(0), 0)]), Successors::default());
    for _ in 0..SEQUEL_VISITS {
        let Some((_, id)) = open.pop() else { break };
        if space.is_goal(store.arena.state(id)) {
            return Ok(true);
        }
        successors.clear();
        space.expand_partly(store.arena.state(id), 0..=u32::MAX, &mut successors);
        for (next, bound) in successors.iter(space.start.len()) {
            let child = store.reach(next, hash(next), id, 0)?;
            open.extend(child.map(|child| (Reverse(space.guess(next, bound)), child)));
        }
        pace.step(successors.states.len())?;
    }
    Ok(false)
}
