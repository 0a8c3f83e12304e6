//! Rectangles that do not overlap.

use std::hash::Hash;

use itertools::Itertools;

use crate::encode::{Int, Integers};
use crate::error::Result;

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// No two of `rectangles` share any area. Each is its least `x` and `y`, its width and its height.
    /// No width or height may be negative.
    pub fn no_overlap_2d<'m>(
        &'m self,
        rectangles: impl IntoIterator<Item = [Int<'m>; 4]>,
    ) -> Result<()> {
        let all = self.store.gather(rectangles);
        for own in &all {
            self.require(own[2].ge(0) & own[3].ge(0))?;
        }
        for [a, b] in all.iter().array_combinations() {
            let apart = [(a, b), (b, a)]
                .map(|(a, b)| [0, 1].map(|axis| (a[axis] + a[axis + 2]).le(b[axis])));
            let flat = [a[2], a[3], b[2], b[3]].map(|side| side.le(0));
            self.require(self.any(apart.into_iter().flatten().chain(flat)))?;
        }
        // What any line crosses must fit along it, which no pair can tell.
        let least = |size: Int<'m>| (*size.bounds().start()).max(0);
        for (along, across) in [(0, 1), (1, 0)] {
            let tasks = all
                .iter()
                .map(|own| (own[along], least(own[along + 2]), least(own[across + 2])));
            let ends = all.iter().map(|own| own[across] + least(own[across + 2]));
            let low = all.iter().map(|own| *own[across].bounds().start()).min();
            let high = ends.clone().map(|end| *end.bounds().end()).max();
            let Some((low, room)) = low
                .zip(high)
                .and_then(|(low, high)| Some((low, high.checked_sub(low)?)))
            else {
                continue;
            };
            // Where all would fit side by side, it is the search that narrows the room.
            match tasks.clone().map(|task| i128::from(task.2)).sum::<i128>() <= room.into() {
                true => self.cumulative(tasks, self.max(ends) - low)?,
                false => self.cumulative(tasks, room)?,
            }
        }
        Ok(())
    }
}
