//! Many short lists in one allocation.

use std::convert::Infallible;
use std::ops::Index;

use crate::control::Control;
use crate::error::Stop;

/// A long pass looks at the limits after so many entries.
const STEP: usize = 1 << 14;

/// List `i` is `entries[bounds[i]..bounds[i + 1]]`. There are at most `u32::MAX` entries.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lists<T = u32> {
    bounds: Vec<u32>,
    entries: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T> Lists<T> {
    pub fn with_capacity(lists: usize, entries: usize) -> Self {
        let mut bounds = Vec::with_capacity(lists + 1);
        bounds.push(0);
        Lists {
            bounds,
            entries: Vec::with_capacity(entries),
        }
    }

    /// `bounds` must ascend from 0 to the number of `entries`.
    pub fn from_parts(bounds: Vec<u32>, entries: Vec<T>) -> Self {
        Lists { bounds, entries }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The entries of all lists, end to end.
    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    /// Where list `list` lies in [`Self::entries`].
    #[inline]
    pub fn range(&self, list: usize) -> std::ops::Range<usize> {
        self.bounds[list] as usize..self.bounds[list + 1] as usize
    }

    /// The length of the longest list.
    pub fn longest(&self) -> usize {
        let lengths = self.bounds[1..].iter().zip(&self.bounds);
        lengths.fold(0, |most, (end, start)| most.max(end - start)) as usize
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.entries.extend(list);
        self.close();
    }

    /// Adds an entry to the list that the next [`Self::close`] will end.
    #[inline]
    pub fn add(&mut self, entry: T) {
        self.entries.push(entry);
    }

    /// Takes back the entries that were added since the last [`Self::close`].
    pub fn take_open(&mut self) -> Vec<T> {
        self.entries.split_off(self.bounds[self.len()] as usize)
    }

    #[inline]
    pub fn close(&mut self) {
        let end = u32::try_from(self.entries.len());
        self.bounds
            .push(end.expect("models are held to a size limit"));
    }

    /// Keeps the first `lists` lists.
    pub fn truncate(&mut self, lists: usize) {
        self.entries.truncate(self.bounds[lists] as usize);
        self.bounds.truncate(lists + 1);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|list| &self[list])
    }

    /// For each key below `keys`, the lists that hold an entry with that key, in ascending order.
    pub fn transposed(&self, keys: usize, key: impl Fn(&T) -> usize) -> Lists {
        let Ok(transposed) = self.transposed_in_steps(keys, key, || Ok::<(), Infallible>(()));
        transposed
    }

    /// The same for lists so many that the limits must be checked on the way.
    pub fn transposed_within(
        &self,
        keys: usize,
        key: impl Fn(&T) -> usize,
        control: &Control,
    ) -> Result<Lists, Stop> {
        let mut ticker = control.ticker();
        self.transposed_in_steps(keys, key, || ticker.tick_by(STEP as u64 / 16))
    }

    fn transposed_in_steps<E>(
        &self,
        keys: usize,
        key: impl Fn(&T) -> usize,
        mut after_step: impl FnMut() -> Result<(), E>,
    ) -> Result<Lists, E> {
        let mut bounds = vec![0u32; keys + 2];
        for step in self.entries.chunks(STEP) {
            step.iter().for_each(|entry| bounds[key(entry) + 2] += 1);
            if step.len() == STEP {
                after_step()?;
            }
        }
        for at in 2..bounds.len() {
            bounds[at] += bounds[at - 1];
        }
        // Filling moves each key's start to its end, which is the next key's start.
        let (mut entries, mut filled) = (vec![0; self.entries.len()], 0);
        for (index, list) in (0..).zip(self.iter()) {
            for entry in list {
                let next = &mut bounds[key(entry) + 1];
                entries[*next as usize] = index;
                *next += 1;
            }
            filled += list.len();
            while filled >= STEP {
                filled -= STEP;
                after_step()?;
            }
        }
        bounds.pop();
        Ok(Lists { bounds, entries })
    }
}

impl<T: Copy> Lists<T> {
    /// The lists with these numbers.
    pub fn selected(&self, lists: &[u32]) -> Self {
        let length = self.longest();
        let entries = match length * usize::from(length * self.len() == self.entries.len()) {
            2 => self.selected_arrays::<2>(lists),
            3 => self.selected_arrays::<3>(lists),
            4 => self.selected_arrays::<4>(lists),
            _ => {
                return (lists
                    .iter()
                    .map(|&list| self[list as usize].iter().copied()))
                .collect();
            }
        };
        let bounds = (0..lists.len() + 1)
            .map(|list| (list * length) as u32)
            .collect();
        Lists { bounds, entries }
    }

    /// Short lists of one length are many times quicker to copy as arrays.
    fn selected_arrays<const LENGTH: usize>(&self, lists: &[u32]) -> Vec<T> {
        let arrays = self.entries.as_chunks::<LENGTH>().0;
        Vec::from_iter(lists.iter().map(|&list| arrays[list as usize])).into_flattened()
    }
}

impl Lists {
    /// The graph on `0..vertices` in which two are joined if a list has both. Each vertex has its
    /// neighbours in ascending order.
    pub fn joined(&self, vertices: usize) -> Lists {
        let holders = self.transposed(vertices, |&vertex| vertex as usize);
        let (mut graph, mut last_met) = (Lists::default(), vec![usize::MAX; vertices]);
        for (vertex, lists) in holders.iter().enumerate() {
            last_met[vertex] = vertex;
            let start = graph.entries.len();
            for &other in lists.iter().flat_map(|&list| &self[list as usize]) {
                if std::mem::replace(&mut last_met[other as usize], vertex) != vertex {
                    graph.add(other);
                }
            }
            graph.entries[start..].sort_unstable();
            graph.close();
        }
        graph
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.entries[self.range(list)]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(source: I) -> Self {
        let mut lists = Self::default();
        source.into_iter().for_each(|list| lists.push(list));
        lists
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposing_lists_the_holders_of_each_key() {
        let lists: Lists = [vec![0, 2], vec![], vec![2]].into_iter().collect();
        let holders = lists.transposed(4, |&key| key as usize);
        assert_eq!(
            holders.iter().collect::<Vec<_>>(),
            [&[0][..], &[], &[0, 2], &[]]
        );
    }
}
