//! Traces atoms back along the trail, to the changes that they rest on.

use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Atom, Reason, Store};

/// The changes above the root that made `atom` hold, the latest first, each with its part of it.
#[inline]
pub fn causes(store: &Store, mut atom: Atom) -> impl Iterator<Item = (u32, Atom)> {
    let mut position = store.latest(atom.cell());
    std::iter::from_fn(move || {
        loop {
            let (own, change) = (position, &store.trail()[position as usize]);
            if change.level == 0 {
                return None;
            }
            position = change.previous;
            if atom.holds_in(change.old) {
                continue;
            }
            if atom.is_bound() {
                position = 0;
                return Some((own, atom));
            }
            let part = atom.with(atom.bits() & change.old);
            atom = atom.with(atom.bits() & !change.old);
            position = if atom.bits() == 0 { 0 } else { position };
            return Some((own, part));
        }
    })
}

#[derive(Default)]
pub struct Needs {
    /// For each position of the trail, the part of its change that is needed.
    parts: Vec<Option<Atom>>,
    atoms: Vec<Atom>,
}

impl Needs {
    /// `atom` holds.
    pub fn need(&mut self, store: &Store, atom: Atom) {
        self.atoms.push(atom);
        self.need_atoms(store);
    }

    pub fn need_conflict(&mut self, solver: &Solver) {
        solver.explain_conflict(&mut self.atoms);
        self.need_atoms(&solver.store);
    }

    fn need_atoms(&mut self, store: &Store) {
        self.parts
            .resize(self.parts.len().max(store.trail().len()), None);
        for (position, part) in self.atoms.drain(..).flat_map(|atom| causes(store, atom)) {
            let needed = &mut self.parts[position as usize];
            *needed = Some(needed.map_or(part, |own| own.and(part)));
        }
    }

    /// The part of a change that is needed, once all later ones have been traced. What explains it
    /// is then needed in its place.
    pub fn trace(&mut self, solver: &Solver, position: usize) -> Option<Atom> {
        let (part, reason) = (
            self.parts[position].take()?,
            solver.store.trail()[position].reason,
        );
        if reason.source() != Reason::DECISION {
            solver.explain(position as u32, part, reason, &mut self.atoms);
            self.need_atoms(&solver.store);
        }
        Some(part)
    }
}
