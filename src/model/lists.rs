//! Many short lists in one allocation.

use std::ops::Index;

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
        let mut bounds = vec![0u32; keys + 2];
        for entry in &self.entries {
            bounds[key(entry) + 2] += 1;
        }
        for at in 2..bounds.len() {
            bounds[at] += bounds[at - 1];
        }
        // Filling moves each key's start to its end, which is the next key's start.
        let mut entries = vec![0; self.entries.len()];
        for (index, list) in (0..).zip(self.iter()) {
            for entry in list {
                let next = &mut bounds[key(entry) + 1];
                entries[*next as usize] = index;
                *next += 1;
            }
        }
        bounds.pop();
        Lists { bounds, entries }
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
