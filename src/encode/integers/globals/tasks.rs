//! Tasks that share a resource. An optional task is one whose duration or demand may be 0.

use std::hash::Hash;

use itertools::Itertools;

use crate::encode::{Int, Integers, Operand};
use crate::error::Result;
use crate::model::constraints::{Constraint, Task};

/// The most tasks of varying durations whose pairs are each kept apart by a clause.
const MOST_PAIRED: usize = 120;

fn fixed(size: Int<'_>) -> Option<i64> {
    Some(*size.bounds().start()).filter(|own| own == size.bounds().end())
}

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// No two of `tasks` run at once. Each is a start and a duration that is not negative, and runs
    /// from its start until, but not at, their sum.
    pub fn no_overlap<'m>(
        &'m self,
        tasks: impl IntoIterator<Item = (impl Operand<'m>, impl Operand<'m>)>,
    ) -> Result<()> {
        let tasks = self.sized(
            tasks
                .into_iter()
                .map(|(start, duration)| (start, duration, 1)),
        )?;
        if tasks.len() > MOST_PAIRED || tasks.iter().all(|own| fixed(own[1]).is_some()) {
            return self.cumulative(tasks.iter().map(|own| (own[0], own[1], 1)), 1);
        }
        for [a, b] in tasks
            .iter()
            .array_combinations()
            .filter(|pair| pair.iter().any(|own| fixed(own[1]).is_none()))
        {
            self.require(self.any([
                (a[0] + a[1]).le(b[0]),
                (b[0] + b[1]).le(a[0]),
                a[1].le(0),
                b[1].le(0),
            ]))?;
        }
        self.fixed_resource(
            tasks
                .iter()
                .map(|own| (own[0], (*own[1].bounds().start()).max(0), 1))
                .collect(),
            1,
        )
    }

    /// At no time do the running `tasks` demand more than `capacity`. Each is a start, a duration
    /// and a demand. It is false if a duration, a demand or the capacity is negative.
    pub fn cumulative<'m>(
        &'m self,
        tasks: impl IntoIterator<Item = (impl Operand<'m>, impl Operand<'m>, impl Operand<'m>)>,
        capacity: impl Operand<'m>,
    ) -> Result<()> {
        let (tasks, capacity) = (self.sized(tasks)?, capacity.int(&self.store));
        let constants = tasks
            .iter()
            .map(|own| Some((own[0], fixed(own[1])?, fixed(own[2])?)));
        if let Some((tasks, capacity)) = constants.collect::<Option<_>>().zip(fixed(capacity)) {
            return self.fixed_resource(tasks, capacity);
        }
        for own in &tasks {
            let _end = own[0] + own[1];
        }
        self.post(
            self.normalised(tasks.iter().flatten().chain([&capacity])),
            0,
            |views, _| {
                let (tasks, rest) = views.as_chunks();
                Constraint::Resource {
                    tasks: tasks.into(),
                    capacity: rest[0],
                }
            },
        )
    }

    /// Requires the sizes not to be negative.
    fn sized<'m>(
        &'m self,
        tasks: impl IntoIterator<Item = (impl Operand<'m>, impl Operand<'m>, impl Operand<'m>)>,
    ) -> Result<Vec<[Int<'m>; 3]>> {
        let store = &self.store;
        let tasks = store.gather(
            tasks
                .into_iter()
                .map(|own| [own.0.int(store), own.1.int(store), own.2.int(store)]),
        );
        let mut sizes = tasks
            .iter()
            .flat_map(|own| &own[1..])
            .filter(|own| *own.bounds().start() < 0);
        sizes
            .try_for_each(|own| self.require(own.ge(0)))
            .map(|()| tasks)
    }

    fn fixed_resource<'m>(&'m self, tasks: Vec<(Int<'m>, i64, i64)>, capacity: i64) -> Result<()> {
        let (mut starts, mut sizes) = (Vec::new(), Vec::new());
        for (start, duration, demand) in tasks {
            if duration > 0 && demand > 0 {
                let _end = start + duration;
                starts.push(start);
                sizes.push((duration, demand));
            }
        }
        let demands = sizes.iter().map(|&(_, demand)| i128::from(demand));
        let (demands, room) = (demands.sorted_unstable().collect_vec(), capacity.into());
        let is_disjunctive = match demands[..] {
            _ if capacity < 0 => return self.settle(false),
            [.., most] if most > room => return self.settle(false),
            [least, next, ..] if demands.iter().sum::<i128>() > room => least + next > room,
            _ => return self.check(),
        };
        self.post(self.normalised(starts), 0, move |starts, _| {
            let task = |(start, (duration, demand))| Task {
                start,
                duration,
                demand: if is_disjunctive { 1 } else { demand },
            };
            let tasks = starts.into_iter().zip(sizes).map(task).collect();
            match is_disjunctive {
                true => Constraint::NoOverlap(tasks),
                false => Constraint::Cumulative { tasks, capacity },
            }
        })
    }
}
