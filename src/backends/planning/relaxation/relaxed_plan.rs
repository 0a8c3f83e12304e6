//! The FF heuristic: the operators of a plan for the relaxation, which is built backwards from the
//! cheapest way to each proposition by h^add. It is not admissible.
//!
//! Source: Hoffmann and Nebel, "The FF Planning System". Each operator counts 1, whatever its cost.

use super::{Queue, Relaxation, UNREACHED, plus};
use crate::backends::planning::best_first::{DEAD_END, Heuristic};
use crate::backends::planning::meter::Meter;
use crate::error::Result;
use crate::model::Task;

pub(in super::super) struct RelaxedPlan {
    relaxation: Relaxation,
    /// For each action, its needs that have not been reached, and its cost with those that have.
    fresh: Vec<(u32, u32)>,
    actions: Vec<(u32, u32)>,
    costs: Vec<u32>,
    /// The action that gives each proposition most cheaply, until it has been counted.
    givers: Vec<Option<u32>>,
    is_used: Vec<bool>,
    queue: Queue,
}

impl RelaxedPlan {
    pub fn new(task: &Task, meter: &mut Meter<'_>) -> Result<Self> {
        let relaxation = Relaxation::new(task, meter)?;
        let action = |(needs, &owner): (&[u32], &u32)| {
            (
                needs.len() as u32,
                u32::from((owner as usize) < task.operators.len()),
            )
        };
        let fresh = Vec::from_iter(relaxation.needs.iter().zip(&relaxation.owners).map(action));
        Ok(RelaxedPlan {
            actions: fresh.clone(),
            fresh,
            costs: vec![UNREACHED; relaxation.len()],
            givers: vec![None; relaxation.len()],
            is_used: vec![false; relaxation.costs.len()],
            queue: Queue::new(),
            relaxation,
        })
    }
}

impl Heuristic for RelaxedPlan {
    fn estimate(&mut self, state: &[u32], work: &mut usize) -> u32 {
        let Self {
            relaxation,
            actions,
            costs,
            givers,
            is_used,
            queue,
            ..
        } = self;
        actions.copy_from_slice(&self.fresh);
        costs.fill(UNREACHED);
        givers.fill(None);
        for proposition in relaxation.holding(state) {
            queue.offer(costs, proposition, 0);
        }
        *work += actions.len();
        while let Some((cost, proposition)) = queue.pop() {
            let users = if cost == costs[proposition as usize] {
                &relaxation.users[proposition as usize]
            } else {
                &[]
            };
            *work += 15 + 5 * users.len();
            for &number in users {
                let (missing, sum) = &mut actions[number as usize];
                (*missing, *sum) = (*missing - 1, plus(*sum, cost));
                for &given in if *missing == 0 {
                    &relaxation.gives[number as usize]
                } else {
                    &[]
                } {
                    if queue.offer(costs, given, *sum) {
                        givers[given as usize] = Some(number);
                    }
                }
            }
        }
        if costs[relaxation.goal() as usize] == UNREACHED {
            return DEAD_END;
        }
        is_used.fill(false);
        let (mut wanted, mut operators) = (vec![relaxation.goal()], 0);
        while let Some(proposition) = wanted.pop() {
            if let Some(number) = givers[proposition as usize].take() {
                let is_new = !std::mem::replace(
                    &mut is_used[relaxation.owners[number as usize] as usize],
                    true,
                );
                operators += u32::from(is_new) * self.fresh[number as usize].1;
                wanted.extend(&relaxation.needs[number as usize]);
            }
        }
        operators
    }
}
