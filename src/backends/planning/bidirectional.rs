//! Uniform-cost search from the start and from the goals at once, until the two meet.
//!
//! A plan that has not been found has an open state of each search, and a move between them. So it costs
//! at least the two least open costs and the cheapest operator. The side with fewer open states goes on.

use std::collections::BTreeMap;

use super::invariants::permuted;
use super::meter::Meter;
use super::regression::reversed;
use super::simplify::Simplified;
use super::standing::Standing;
use super::successors::Successors;
use super::tuning::MOST_GOAL_STEPS;
use crate::backends::common::store::{Id, Store, deeper, hash};
use crate::error::{Error, Result};

struct Side<'a> {
    successors: Successors<'a>,
    /// For each operator that may give a false predecessor, the one that tells.
    unproved: &'a [Option<u32>],
    store: Store<'a>,
    open: BTreeMap<u32, Vec<Id>>,
    waiting: usize,
}

impl<'a> Side<'a> {
    fn new(
        successors: Successors<'a>,
        unproved: &'a [Option<u32>],
        roots: &[Vec<u32>],
        meter: &Meter<'a>,
    ) -> Result<Self> {
        let mut store = Store::new(&successors.layout.packed(&roots[0]), meter.control)?;
        for words in roots.iter().map(|own| successors.layout.packed(own)) {
            store.reach(&words, hash(&words), 0, 0)?;
        }
        let open = BTreeMap::from([(0, (0..store.arena.len()).collect())]);
        Ok(Side {
            successors,
            unproved,
            store,
            open,
            waiting: roots.len(),
        })
    }

    fn way_to(&self, id: Id) -> Vec<Vec<u32>> {
        let layout = &self.successors.layout;
        self.store
            .arena
            .path(id)
            .chunks_exact(layout.words)
            .map(|own| layout.unpacked(own))
            .collect()
    }
}

pub(super) fn search(
    problem: &Simplified,
    standing: &mut Standing<'_, '_>,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let task = &problem.task;
    let goals = task.goal_states(
        &permuted(task, meter)?,
        &|first| problem.mutexes.admit(first),
        MOST_GOAL_STEPS,
    );
    meter.spend(
        goals
            .as_ref()
            .map_or(MOST_GOAL_STEPS, |own| own.len() * task.sizes.len())
            * (10 + task.sizes.len() / 2),
    )?;
    let goals = goals.ok_or_else(|| {
        Error::unsupported("bidirectional does not take a task with so many goal states")
    })?;
    let backwards = reversed(task).ok_or_else(|| {
        Error::unsupported("bidirectional does not take moves that it cannot undo")
    })?;
    if goals.is_empty() {
        return Ok(());
    }
    let forward = Side::new(
        Successors::new(task, meter)?,
        &[],
        std::slice::from_ref(&task.start),
        meter,
    )?;
    let mut sides = [
        forward,
        Side::new(
            Successors::new(&backwards.task, meter)?,
            &backwards.unproved,
            &goals,
            meter,
        )?,
    ];
    let (width, least_cost) = (
        sides[0].successors.layout.words,
        u64::from(sides[0].successors.least_cost),
    );
    let (mut state, mut operators, mut packed, mut hashes) =
        (task.start.clone(), Vec::new(), Vec::new(), Vec::new());
    while let [Some(&ahead), Some(&behind)] = sides.each_ref().map(|own| own.open.keys().next()) {
        standing.raise(u64::from(ahead) + u64::from(behind) + least_cost);
        let turn = usize::from(sides[1].waiting < sides[0].waiting);
        let (depth, layer) = sides[turn].open.pop_first().unwrap_or_default();
        sides[turn].waiting -= layer.len();
        for id in layer {
            standing.keep_up(meter, true)?;
            let (side, other) = (&sides[turn], &sides[1 - turn]);
            if standing.is_settled() {
                return Ok(());
            } else if side.store.arena.depth(id) < depth {
                continue;
            }
            let (words, layout) = (side.store.arena.state(id), &side.successors.layout);
            layout.unpack(words, &mut state);
            operators.clear();
            packed.clear();
            let mut work = 30 + state.len() + side.successors.applicable(&state, &mut operators);
            operators.retain(|&operator| {
                work += 45
                    + side
                        .successors
                        .apply_packed(operator, &state, words, &mut packed);
                let Some(&Some(forward)) = side.unproved.get(operator as usize) else {
                    return true;
                };
                let before = layout.unpacked(&packed[packed.len() - width..]);
                let is_true = task.operators[forward as usize]
                    .successor(&before)
                    .is_some_and(|own| own == state);
                packed.truncate(packed.len() - if is_true { 0 } else { width });
                work += 100;
                is_true
            });
            hashes.clear();
            hashes.extend(packed.chunks_exact(width).map(hash));
            side.store.warm(&hashes);
            other.store.warm(&hashes);
            for ((&operator, words), &hash) in operators
                .iter()
                .zip(packed.chunks_exact(width))
                .zip(&hashes)
            {
                let side = &mut sides[turn];
                let depth = deeper(depth, side.successors.costs[operator as usize])?;
                let Some(child) = side.store.reach(words, hash, id, depth)? else {
                    continue;
                };
                side.open.entry(depth).or_default().push(child);
                side.waiting += 1;
                work += 50;
                let other = &sides[1 - turn].store;
                let is_better = |&met: &Id| {
                    u64::from(depth) + u64::from(other.arena.depth(met)) < standing.to_beat
                };
                if let Some(met) = other.id_of(words, hash).filter(is_better) {
                    let ends = if turn == 0 {
                        [child, met]
                    } else {
                        [met, child]
                    };
                    let mut way = sides[0].way_to(ends[0]);
                    way.extend(sides[1].way_to(ends[1]).into_iter().rev().skip(1));
                    // The store hangs every goal under the first.
                    way.truncate(
                        1 + way
                            .iter()
                            .take_while(|own| !task.goal.holds_in(own))
                            .count(),
                    );
                    standing.report(&sides[0].successors.plan_through(&way))?;
                }
            }
            meter.nodes += 1;
            meter.spend(work)?;
        }
    }
    Ok(())
}
