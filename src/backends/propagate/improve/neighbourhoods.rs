//! The ways to choose which variables of a solution are freed.

use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::backends::propagate::compile::{Plan, Problem, Role};
use crate::backends::propagate::store::{Atom, Domains, Store};
use crate::backends::propagate::tuning::work;
use crate::control::Random;
use crate::model::Lists;

/// The words of a store that held a solution.
#[derive(Default)]
pub struct Solution(Vec<u64>);

impl Solution {
    pub fn of(store: &Store) -> Self {
        Solution(
            (0..store.cell_count() as u32)
                .map(|cell| store.word(cell))
                .collect(),
        )
    }
}

impl Domains for Solution {
    fn word(&self, cell: u32) -> u64 {
        self.0[cell as usize]
    }
}

#[derive(Clone, Copy, Debug)]
enum Choice {
    AtRandom,
    /// Some stretches of the variables in their order, such as rows of an array.
    ByPlace,
    /// The same in the order of their values, such as a window of time or the items of some bins.
    ByValue,
    /// Those that constraints join to one of them.
    ByConstraints,
}

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pool: usize,
    choice: Choice,
    /// Whether times keep only their order, so that a schedule can close up.
    keeps_order: bool,
}

pub struct Neighbourhoods<'p> {
    plan: &'p Plan,
    /// The variables that the author's advice names, and the original ones.
    pools: Vec<Vec<u32>>,
    /// The variables of each constraint, and the constraints of each variable.
    scopes: Lists,
    readers: Lists,
    /// Each condition under which one variable precedes another, with those two.
    orders: Vec<(Atom, [u32; 2])>,
    is_ordered: Vec<bool>,
}

impl<'p> Neighbourhoods<'p> {
    pub fn new(Problem { root, plan }: &'p Problem) -> Self {
        let (count, store) = (plan.variables.len(), &root.store);
        let number = |cell: u32| {
            let own = plan.number_of(cell)?;
            (!store.is_fixed(plan.variables[own].int)).then_some(own as u32)
        };
        let mut scopes = Lists::default();
        root.for_each_scope(&mut |cells| scopes.push(cells.filter_map(number).dedup()));
        let advised = plan
            .advice
            .iter()
            .flat_map(|own| &own.ints)
            .filter_map(|x| number(x.cell));
        let originals = plan
            .variables
            .iter()
            .filter(|own| own.role == Role::Original);
        let pools = [
            advised.unique().collect_vec(),
            originals.filter_map(|own| number(own.int.cell)).collect(),
        ];
        // To keep a part of the cost would be to keep it from falling.
        let without_costs = |pool: Vec<u32>| {
            let is_cost = |&own: &u32| {
                let variable = &plan.variables[own as usize];
                variable.slope != 0.0 && store.spare(variable.int) > 1
            };
            let rest = pool
                .iter()
                .copied()
                .filter(|own| !is_cost(own))
                .collect_vec();
            if 3 * rest.len() >= pool.len() {
                rest
            } else {
                pool
            }
        };
        let open = root
            .listeners
            .precedences
            .iter()
            .filter(|own| !store.is_decided(own.condition));
        let orders =
            open.filter_map(|own| Some((own.condition, [number(own.from)?, number(own.to)?])));
        let (orders, mut is_ordered) = (
            orders.unique_by(|own| own.0).collect_vec(),
            vec![false; count],
        );
        orders
            .iter()
            .flat_map(|own| own.1)
            .for_each(|own| is_ordered[own as usize] = true);
        Neighbourhoods {
            plan,
            pools: pools
                .map(without_costs)
                .into_iter()
                .filter(|own| own.len() > 1)
                .dedup()
                .collect(),
            readers: scopes.transposed(count, |&own| own as usize),
            scopes,
            orders,
            is_ordered,
        }
    }

    fn is_time(&self, number: u32) -> bool {
        self.is_ordered[number as usize] || self.plan.variables[number as usize].is_time()
    }

    pub fn recipes(&self) -> impl Iterator<Item = Recipe> {
        let choices = [
            Choice::AtRandom,
            Choice::ByPlace,
            Choice::ByValue,
            Choice::ByConstraints,
        ];
        let all = iproduct!(0..self.pools.len(), choices, [false, true]);
        all.map(|(pool, choice, keeps_order)| Recipe {
            pool,
            choice,
            keeps_order,
        })
        .filter(|own| !own.keeps_order || self.pools[own.pool].iter().any(|&own| self.is_time(own)))
    }

    /// Up to `most` of `pool`, from a random walk that spreads along the constraints.
    fn joined(
        &self,
        pool: &[u32],
        most: usize,
        store: &mut Store,
        random: &mut Random,
    ) -> Vec<u32> {
        let (mut is_met, mut is_wanted) = (
            vec![false; self.readers.len()],
            vec![false; self.readers.len()],
        );
        pool.iter().for_each(|&own| is_wanted[own as usize] = true);
        let (mut is_read, mut chosen) = (vec![false; self.scopes.len()], Vec::new());
        // The smallest scope goes first, as it joins its variables most tightly.
        let mut open = std::collections::BinaryHeap::new();
        let mut next = Vec::<u32>::new();
        while chosen.len() < most {
            let Some(variable) = next.pop() else {
                match open.pop() {
                    Some((std::cmp::Reverse::<u64>(_), scope)) => {
                        next.extend(&self.scopes[scope as usize])
                    }
                    None => next.extend(pool.choose(random)),
                }
                next.shuffle(random);
                continue;
            };
            if std::mem::replace(&mut is_met[variable as usize], true) {
                continue;
            }
            chosen.extend(is_wanted[variable as usize].then_some(variable));
            store.work += work::HEAP * self.readers[variable as usize].len() as u64;
            for &scope in &self.readers[variable as usize] {
                if !std::mem::replace(&mut is_read[scope as usize], true) {
                    let size = self.scopes[scope as usize].len() as u64;
                    open.push((
                        std::cmp::Reverse(chosen.len() as u64 + random.random_range(0..=4 * size)),
                        scope,
                    ));
                }
            }
        }
        chosen
    }

    /// Frees about this `part` of the variables. Returns what is kept of `solution`, and the freed ones.
    pub fn choose(
        &mut self,
        recipe: Recipe,
        part: f64,
        solution: &Solution,
        store: &mut Store,
        random: &mut Random,
    ) -> (Vec<Atom>, Vec<u32>) {
        let (pool, int) = (&self.pools[recipe.pool], |own: u32| {
            self.plan.variables[own as usize].int
        });
        let count = ((part * pool.len() as f64).ceil() as usize).clamp(2, pool.len());
        let mut order = pool.clone();
        store.work += work::sorting(pool.len())
            + work::CANDIDATE * (self.orders.len() + self.scopes.len() / 8) as u64;
        if let Choice::AtRandom | Choice::ByValue = recipe.choice {
            order.shuffle(random);
        }
        if let Choice::ByValue = recipe.choice {
            order.sort_by_cached_key(|&own| solution.min(int(own)));
        }
        let freed = match recipe.choice {
            Choice::ByConstraints => self.joined(pool, count, store, random),
            _ => {
                let (stretches, mut freed) = (random.random_range(1..=3), Vec::new());
                for left in (1..=stretches).rev() {
                    let (start, length) = (
                        random.random_range(0..order.len()),
                        (count - freed.len()) / left,
                    );
                    order.rotate_left(start);
                    freed.extend(order.drain(..length));
                }
                freed
            }
        };
        let mut is_kept = vec![false; self.plan.variables.len()];
        pool.iter().for_each(|&own| is_kept[own as usize] = true);
        freed.iter().for_each(|&own| is_kept[own as usize] = false);
        let mut kept = Vec::new();
        for &own in pool.iter().filter(|&&own| is_kept[own as usize]) {
            let (x, value) = (int(own), solution.min(int(own)));
            match recipe.keeps_order && self.is_time(own) {
                true if self.is_ordered[own as usize] => {}
                true => kept.push(x.at_most(value)),
                false if x.has_holes() => kept.push(!x.differs(value)),
                false => kept.extend([x.at_least(value), x.at_most(value)]),
            }
        }
        let orders = self
            .orders
            .iter()
            .filter(|own| recipe.keeps_order && own.1.iter().all(|&end| is_kept[end as usize]));
        kept.extend(orders.map(|own| own.0).filter(|&own| solution.holds(own)));
        (kept, freed)
    }
}
