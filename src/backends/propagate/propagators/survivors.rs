//! The vertices of a graph that are not ruled out, as a sparse set that backtracking restores.

use crate::backends::propagate::store::{Atom, Domains, Outcome, Reason, Store};
use crate::backends::propagate::tuning::work;

#[derive(Clone, Default)]
pub struct Survivors {
    order: Vec<u32>,
    /// How many of those are left.
    memo: u32,
}

impl Survivors {
    pub fn new(count: usize, store: &mut Store) -> Self {
        Survivors {
            order: (0..count as u32).collect(),
            memo: store.new_memos([count as i64]),
        }
    }

    /// Drops those that have been ruled out. `visit` hears of each that was left, and its truth.
    /// Returns the least that is chosen, and how many are.
    #[inline]
    pub fn sweep(
        &mut self,
        vertices: &[Atom],
        store: &mut Store,
        mut visit: impl FnMut(usize, Option<bool>),
    ) -> Option<(u32, i64)> {
        let (mut left, mut first, mut chosen) = (store.memo(self.memo) as usize, u32::MAX, 0);
        store.work += 2 * work::FLAG * left as u64;
        for at in (0..left).rev() {
            let vertex = self.order[at];
            let atom = vertices[vertex as usize];
            let truth = store.is_decided(atom).then(|| store.holds(atom));
            visit(vertex as usize, truth);
            match truth {
                Some(true) => (first, chosen) = (first.min(vertex), chosen + 1),
                Some(false) => {
                    left -= 1;
                    self.order.swap(at, left);
                }
                None => {}
            }
        }
        store.set_memo(self.memo, left as i64);
        (chosen > 0).then_some((first, chosen))
    }

    /// Rules out those that are `lost`. Each one's hint is twice its number.
    pub fn rule_out(
        &self,
        vertices: &[Atom],
        lost: impl Fn(usize) -> bool,
        store: &mut Store,
        id: u32,
    ) -> Outcome {
        let left = self.order[..store.memo(self.memo) as usize].iter();
        let lost = left.filter(|&&vertex| lost(vertex as usize));
        // A conflict comes first, as nothing else need be explained then.
        let chosen = lost
            .clone()
            .find(|&&vertex| store.holds(vertices[vertex as usize]));
        let mut all = chosen.into_iter().chain(lost);
        all.try_for_each(|&vertex| {
            store.impose(!vertices[vertex as usize], Reason::new(id, 2 * vertex))
        })
    }
}
