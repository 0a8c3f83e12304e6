//! Tests a puzzle, or a backend, in one line.
//!
//! [`verify`] solves, counts and lists a puzzle on every backend that takes it, and panics if
//! - a solution fails the puzzle's own check: the encoder allows too much;
//! - a solution is listed twice: the encoder tells apart what the puzzle does not;
//! - two runs disagree on status, objective, count or, where there is an order, first solution;
//! - a tree's own count of the goals under a state is not what a walk finds there;
//! - the puzzle or a solution cannot be written as JSON and read back.
//!
//! Every backend sees the same model, so none can notice an encoder that allows too *little*.
//! To rule that out, compare [`Agreed::count`] or [`Agreed::objective`] with a known figure.

use std::any::Any;
use std::collections::HashSet;
use std::fmt::Display;
use std::marker::PhantomData;
use std::time::Duration;

use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::control::{Control, Options};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Model, Query, Space};
use crate::puzzle::Puzzle;
use crate::puzzle::erased::{AnyPuzzle, AnySolution};
use crate::solve::registry::PuzzleType;
use crate::solve::{Claims, Engine, Status};

const TIME_LIMIT: Duration = Duration::from_secs(10);
const MOST_LISTED: usize = 10_000;
/// How many states of a tree, and how deep, have their counts tried.
const MOST_WALKED: usize = 100_000;
const MOST_DEPTH: usize = 500;

/// What the backends agree on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agreed {
    /// `Optimal`, `Solved` or `Unsolvable`.
    pub status: Status,
    /// The objective of the best solution, where the puzzle has one.
    pub objective: Option<i128>,
    /// The number of solutions, if a count finished and the number fits.
    pub count: Option<u128>,
    /// The backends that solved the puzzle, or proved it unsolvable, within the limits.
    pub backends: Vec<String>,
}

/// Tests `puzzle` on the standard backends. Keep it small: each run gets 10 s, and a listing is
/// followed for 10,000 solutions.
///
/// # Panics
///
/// On any fault that the [module](self) names, and if no backend finishes.
#[track_caller]
pub fn verify<P: Puzzle>(puzzle: &P) -> Agreed {
    let options = Options::default().time_limit(TIME_LIMIT);
    verify_with(&Engine::standard(), &options, puzzle)
}

/// Like [`verify`], for [`Puzzle::EXAMPLE`].
///
/// # Panics
///
/// Also if the example cannot be read, or has no solution.
#[track_caller]
pub fn verify_example<P: Puzzle>() -> Agreed {
    let example = serde_json::from_str::<&RawValue>(P::EXAMPLE).map_err(|cause| cause.to_string());
    let puzzle = match example.and_then(|json| {
        PhantomData::<P>
            .read_json(json.get())
            .map_err(|fault| fault.to_string())
    }) {
        Ok(puzzle) => puzzle,
        Err(cause) => panic!("the example of {} cannot be read: {cause}", P::NAME),
    };
    let puzzle: &dyn Any = &*puzzle;
    let agreed = verify::<P>(puzzle.downcast_ref().expect("it was read as this type"));
    let is_solvable = agreed.status != Status::Unsolvable;
    assert!(is_solvable, "the example of {} is unsolvable", P::NAME);
    agreed
}

/// Like [`verify`], on the backends of `engine` and with the limits of `options` for each run.
#[track_caller]
pub fn verify_with<P: Puzzle>(engine: &Engine, options: &Options, puzzle: &P) -> Agreed {
    match agreed(engine, options, puzzle, &PhantomData::<P>) {
        Ok(agreed) => agreed,
        Err(error) => panic!("{}: {error}", P::NAME),
    }
}

fn agreed(
    engine: &Engine,
    options: &Options,
    puzzle: &dyn AnyPuzzle,
    kind: &dyn PuzzleType,
) -> Result<Agreed> {
    kind.read_json(&String::from_utf8_lossy(&puzzle.to_json()?))
        .map_err(no_way_back)?;
    let (mut runs, mut finished) = (Vec::new(), Vec::new());
    for name in engine.backends().map(|backend| backend.name()) {
        let options = &options.clone().backend(name);
        for (doing, claims) in [
            ("solving", solved(engine, options, puzzle)),
            (
                "counting",
                engine
                    .validate_and_run(puzzle, Query::Count, options)
                    .map(|o| Claims::of(&o, None)),
            ),
            ("listing", listed(engine, options, puzzle)),
        ] {
            let claims = match claims {
                Err(error) if error.kind() == ErrorKind::Unsupported => continue,
                claims => claims?,
            };
            if doing == "solving" && claims.is_finished() {
                finished.push((name.to_string(), claims.clone()));
            }
            runs.push((format!("{doing} on {name}"), claims));
        }
    }
    if let Some(disagreement) = Claims::disagreement(&runs) {
        return Err(Error::internal(disagreement));
    }
    let Some((_, best)) = finished.first() else {
        return Err(Error::internal("no backend finished: try a smaller puzzle"));
    };
    if let Model::Space(space) = &puzzle.encode(0, &Control::new(options))?.model
        && space.is_tree()
    {
        let mut states_left = MOST_WALKED;
        goals_under(space, space.start(), 0, &mut states_left)?;
    }
    Ok(Agreed {
        status: best.status,
        objective: best.objective,
        count: runs
            .iter()
            .find_map(|(_, run)| run.count.as_ref()?.to_u128()),
        backends: finished.into_iter().map(|(name, _)| name).collect(),
    })
}

/// The goals at and under `state`, unless there are too many states to walk. Each subtree's own
/// count is held to the walk, since a backend splits a small tree too finely to ask for most.
fn goals_under(
    space: &Space,
    state: &[u32],
    depth: usize,
    states_left: &mut usize,
) -> Result<Option<u64>> {
    if *states_left == 0 || depth > MOST_DEPTH {
        return Ok(None);
    }
    *states_left -= 1;
    let (mut goals, mut successors) = (u64::from(space.is_goal(state)), Vec::new());
    space.expand(state, &mut successors);
    for next in successors.chunks_exact(state.len()) {
        let Some(below) = goals_under(space, next, depth + 1, states_left)? else {
            return Ok(None);
        };
        goals += below;
    }
    match space.count_goals(state) {
        Some(own) if own != goals.into() => Err(Error::internal(format!(
            "`count_goals` gives {own} for a state at depth {depth}, but a walk finds {goals}"
        ))),
        _ => Ok(Some(goals)),
    }
}

fn solved(engine: &Engine, options: &Options, puzzle: &dyn AnyPuzzle) -> Result<Claims> {
    let outcome = engine.validate_and_run(puzzle, Query::Best, options)?;
    let solution = outcome
        .solutions
        .first()
        .map(|own| as_json(puzzle, own))
        .transpose()?;
    Ok(Claims::of(&outcome, solution))
}

fn listed(engine: &Engine, options: &Options, puzzle: &dyn AnyPuzzle) -> Result<Claims> {
    let outcome = engine.collect(puzzle, Query::All, MOST_LISTED, &Control::new(options))?;
    let solutions = outcome.solutions.iter().map(|own| as_json(puzzle, own));
    let solutions: Vec<Value> = solutions.collect::<Result<_>>()?;
    let mut seen = HashSet::new();
    if let Some(repeat) = solutions.iter().find(|&solution| !seen.insert(solution)) {
        let backend = outcome.backend.unwrap_or_default();
        return Err(Error::internal(format!(
            "{backend} lists {repeat} twice, so a count would be too high"
        )));
    }
    let mut claims = Claims::of(&outcome, solutions.first().cloned());
    if solutions.len() == MOST_LISTED {
        claims.status = Status::Feasible;
    }
    Ok(claims.listing(solutions.len() as u64))
}

fn no_way_back(cause: impl Display) -> Error {
    Error::internal(format!("the way to JSON and back fails: {cause}"))
}

/// `solution` as JSON that can be read back, as `engine check` needs.
fn as_json(puzzle: &dyn AnyPuzzle, solution: &AnySolution) -> Result<Value> {
    let json = to_raw_value(puzzle.solution_fields(solution)).map_err(no_way_back)?;
    puzzle.solution_from_json(&json).map_err(no_way_back)?;
    serde_json::from_str(json.get()).map_err(no_way_back)
}
