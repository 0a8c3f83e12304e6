//! LM-cut: an admissible sum over *landmarks*, which are sets of operators of which every plan has one.
//!
//! Each action has a *supporter*, its dearest need by h^max. The *goal zone* is what reaches the goal
//! from supporter to effect at no cost, and the actions that enter it are a landmark. Its least cost
//! is counted and taken off them all, until the goal costs nothing.
//!
//! Source: Helmert and Domshlak, "Landmarks, Critical Paths and Abstractions", with the quick cut of
//! Lauer and Fickert, which does not ask whether a supporter can be reached outside the zone.

use super::{Queue, Relaxation, UNREACHED, plus};
use crate::backends::planning::best_first::{DEAD_END, Heuristic};
use crate::backends::planning::meter::Meter;
use crate::error::Result;
use crate::model::{Lists, Task};

#[derive(Clone, Copy)]
struct Action {
    cost: u32,
    missing: u32,
    supporter: u32,
}

pub(in super::super) struct LandmarkCut {
    relaxation: Relaxation,
    /// For each proposition the actions that give it, and for each operator its own.
    givers: Lists,
    owned: Lists,
    fresh: Vec<Action>,
    actions: Vec<Action>,
    costs: Vec<u32>,
    is_in_zone: Vec<bool>,
    zone: Vec<u32>,
    cut: Vec<u32>,
    queue: Queue,
}

impl LandmarkCut {
    pub fn new(task: &Task, meter: &mut Meter<'_>) -> Result<Self> {
        let relaxation = Relaxation::new(task, meter)?;
        let action = |(needs, &owner): (&[u32], &u32)| Action {
            cost: relaxation.costs[owner as usize],
            missing: needs.len() as u32,
            supporter: UNREACHED,
        };
        let fresh = Vec::from_iter(relaxation.needs.iter().zip(&relaxation.owners).map(action));
        let owners = Lists::from_iter(relaxation.owners.iter().map(|&own| [own]));
        Ok(LandmarkCut {
            givers: relaxation
                .gives
                .transposed(relaxation.len(), |&own| own as usize),
            owned: owners.transposed(relaxation.costs.len(), |&own| own as usize),
            actions: fresh.clone(),
            fresh,
            costs: vec![UNREACHED; relaxation.len()],
            is_in_zone: vec![false; relaxation.len()],
            zone: Vec::new(),
            cut: Vec::new(),
            queue: Queue::new(),
            relaxation,
        })
    }

    /// Offers what an action gives, at its own cost and its supporter's.
    #[inline]
    fn fire(
        relaxation: &Relaxation,
        number: u32,
        action: Action,
        costs: &mut [u32],
        queue: &mut Queue,
    ) {
        let cost = plus(costs[action.supporter as usize], action.cost);
        for &given in &relaxation.gives[number as usize] {
            queue.offer(costs, given, cost);
        }
    }

    /// Works out h^max, and returns the work.
    fn explore(&mut self, state: &[u32]) -> usize {
        let Self {
            relaxation,
            actions,
            costs,
            queue,
            ..
        } = self;
        actions.copy_from_slice(&self.fresh);
        costs.fill(UNREACHED);
        for proposition in relaxation.holding(state) {
            queue.offer(costs, proposition, 0);
        }
        let mut work = actions.len();
        while let Some((cost, proposition)) = queue.pop() {
            let users = if cost == costs[proposition as usize] {
                &relaxation.users[proposition as usize]
            } else {
                &[]
            };
            work += 15 + 4 * users.len();
            for &number in users {
                let action = &mut actions[number as usize];
                action.missing -= 1;
                if action.missing == 0 {
                    action.supporter = proposition;
                    Self::fire(relaxation, number, *action, costs, queue);
                }
            }
        }
        work
    }

    /// Fills `cut` with the actions that enter the goal zone.
    fn find_cut(&mut self) -> usize {
        let (mut done, mut work) = (0, 0);
        self.zone.push(self.relaxation.goal());
        self.is_in_zone[self.relaxation.goal() as usize] = true;
        self.cut.clear();
        while let Some(&proposition) = self.zone.get(done) {
            done += 1;
            work += 10 + 4 * self.givers[proposition as usize].len();
            for &number in &self.givers[proposition as usize] {
                let Action {
                    cost,
                    supporter,
                    missing,
                } = self.actions[number as usize];
                if missing == 0 && cost > 0 {
                    self.cut.push(number);
                } else if missing == 0
                    && !std::mem::replace(&mut self.is_in_zone[supporter as usize], true)
                {
                    self.zone.push(supporter);
                }
            }
        }
        self.cut
            .retain(|&own| !self.is_in_zone[self.actions[own as usize].supporter as usize]);
        self.zone
            .drain(..)
            .for_each(|own| self.is_in_zone[own as usize] = false);
        work
    }

    /// Takes `amount` off the operators of the cut, and brings h^max up to date.
    fn pay(&mut self, amount: u32) -> usize {
        let Self {
            relaxation,
            actions,
            costs,
            queue,
            cut,
            owned,
            ..
        } = self;
        cut.iter_mut()
            .for_each(|own| *own = relaxation.owners[*own as usize]);
        cut.sort_unstable();
        cut.dedup();
        let mut work = 10 * cut.len();
        for &number in cut.iter().flat_map(|&owner| &owned[owner as usize]) {
            let action = &mut actions[number as usize];
            action.cost -= amount;
            work += 10;
            if action.missing == 0 {
                action.supporter =
                    Self::dearest(&relaxation.needs[number as usize], action.supporter, costs);
                Self::fire(relaxation, number, *action, costs, queue);
            }
        }
        while let Some((cost, proposition)) = queue.pop() {
            let users = if cost == costs[proposition as usize] {
                &relaxation.users[proposition as usize]
            } else {
                &[]
            };
            work += 15 + 3 * users.len();
            for &number in users {
                let action = &mut actions[number as usize];
                if action.supporter == proposition {
                    action.supporter =
                        Self::dearest(&relaxation.needs[number as usize], proposition, costs);
                    Self::fire(relaxation, number, *action, costs, queue);
                    work += 15;
                }
            }
        }
        work
    }

    #[inline]
    fn dearest(needs: &[u32], supporter: u32, costs: &[u32]) -> u32 {
        needs.iter().fold(supporter, |best, &own| {
            if costs[own as usize] > costs[best as usize] {
                own
            } else {
                best
            }
        })
    }
}

impl Heuristic for LandmarkCut {
    fn estimate(&mut self, state: &[u32], work: &mut usize) -> u32 {
        *work += self.explore(state);
        let (goal, mut total) = (self.relaxation.goal() as usize, 0);
        if self.costs[goal] == UNREACHED {
            return DEAD_END;
        }
        while self.costs[goal] > 0 {
            *work += self.find_cut();
            let Some(amount) = self
                .cut
                .iter()
                .map(|&own| self.actions[own as usize].cost)
                .min()
            else {
                break;
            };
            total = plus(total, amount);
            *work += self.pay(amount);
        }
        total
    }
}
