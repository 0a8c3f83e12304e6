//! Nogoods: sets of atoms that cannot all hold, with two watched atoms each.
//!
//! The model's clauses are kept here for good, and learnt nogoods while they are of use. As in a
//! SAT solver, but an atom may speak of several values, so a nogood has at most one for each cell.

use super::watches::Watches;
use crate::backends::propagate::record::NO_CONSTRAINT;
use crate::backends::propagate::store::{Atom, Domains, Outcome, Reason, Store, ones};
use crate::backends::propagate::tuning::work;
use crate::cdcl::{FULL_LIFE, Tiers, least_promising};

/// Marks the number of a nogood of two atoms, whose watch then says it all.
const BINARY: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
struct Header {
    start: u32,
    len: u32,
    /// Where the last search for an atom to watch ended.
    resume: u32,
    /// The constraint or the lemma that it is.
    origin: u32,
    /// How many decision levels it spanned when it was learnt, or 0 if it is kept for good.
    lbd: u8,
    /// Full at each use, and less by one at each reduction.
    life: u8,
}

impl Header {
    fn new(origin: u32, lbd: u8) -> Self {
        Header {
            start: 0,
            len: 0,
            resume: 0,
            origin,
            lbd,
            life: FULL_LIFE,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Nogoods {
    headers: Vec<Header>,
    atoms: Vec<Atom>,
    watches: Watches,
    /// Scratch space: the places of some watches of a list.
    due: Vec<u32>,
}

/// Leaves out the atoms that hold, and joins those of one cell. Returns whether all could hold.
pub fn simplify(atoms: &mut Vec<Atom>, store: &Store) -> bool {
    atoms.retain(|&atom| !store.holds(atom));
    atoms.sort_unstable();
    atoms.dedup_by(|next, kept| {
        let is_same = next.cell() == kept.cell();
        if is_same {
            *kept = kept.and(*next);
        }
        is_same
    });
    !atoms.iter().any(|&atom| store.holds(!atom))
}

impl Nogoods {
    pub fn atoms(&self, nogood: u32) -> &[Atom] {
        let header = &self.headers[nogood as usize];
        &self.atoms[header.start as usize..][..header.len as usize]
    }

    /// Those that are kept for good.
    pub fn permanent(&self) -> impl Iterator<Item = &[Atom]> {
        let all = 0..self.headers.len() as u32;
        let kept = all.filter(|&nogood| self.headers[nogood as usize].lbd == 0);
        kept.map(|nogood| self.atoms(nogood))
    }

    pub fn size(&self) -> usize {
        self.atoms.len()
    }

    pub fn origin(&self, nogood: u32) -> u32 {
        self.headers[nogood as usize].origin
    }

    pub fn note_use(&mut self, nogood: u32, tiers: &mut Tiers) {
        let header = &mut self.headers[nogood as usize];
        if header.lbd > 0 {
            header.life = FULL_LIFE;
            tiers.note_use(header.lbd);
        }
    }

    /// Adds a nogood of two or more atoms, of which the first two are the last to hold.
    pub fn learn(&mut self, atoms: &[Atom], lbd: u32, origin: u32, store: &Store) -> u32 {
        self.add(
            atoms,
            Header::new(origin, lbd.min(u8::MAX.into()) as u8),
            store,
        )
    }

    fn add(&mut self, atoms: &[Atom], header: Header, store: &Store) -> u32 {
        let nogood = self.headers.len() as u32;
        self.headers.push(Header {
            start: self.atoms.len() as u32,
            len: atoms.len() as u32,
            resume: 2,
            ..header
        });
        self.atoms.extend_from_slice(atoms);
        let marked = nogood | if atoms.len() == 2 { BINARY } else { 0 };
        self.watches.push(atoms[0], !atoms[1], marked, store);
        self.watches.push(atoms[1], !atoms[0], marked, store);
        nogood
    }

    /// Adds any nogood at the root, for good.
    pub fn post(&mut self, atoms: &mut Vec<Atom>, origin: u32, store: &mut Store) -> Outcome {
        self.post_with(atoms, Header::new(origin, 0), store)
    }

    /// Adds a nogood at the root that another search has learnt.
    pub fn adopt(&mut self, atoms: &mut Vec<Atom>, lbd: u32, store: &mut Store) -> Outcome {
        // It has been of no use here yet, so it must earn its place.
        let header = Header::new(NO_CONSTRAINT, lbd as u8);
        self.post_with(atoms, Header { life: 1, ..header }, store)
    }

    fn post_with(&mut self, atoms: &mut Vec<Atom>, header: Header, store: &mut Store) -> Outcome {
        if !simplify(atoms, store) {
            return Ok(());
        }
        let reason = Reason::new(Reason::GIVEN, header.origin);
        match atoms[..] {
            [] => store.fail(reason),
            [atom] => store.impose(!atom, reason),
            _ => {
                self.add(atoms, header, store);
                Ok(())
            }
        }
    }

    /// At the root, drops the learnt nogoods that promise least, and simplifies the others.
    pub fn reduce(&mut self, tiers: &Tiers, reductions: u64, store: &mut Store) -> Outcome {
        let (mut headers, atoms) = (
            std::mem::take(&mut self.headers),
            std::mem::take(&mut self.atoms),
        );
        let learnt = headers
            .iter()
            .enumerate()
            .filter(|(_, own)| own.lbd > 0 && own.len > 2);
        let learnt = Vec::from_iter(learnt.map(|(at, own)| (at, own.lbd, own.len, own.life)));
        least_promising(&learnt, tiers, reductions).for_each(|at| headers[at].len = 0);
        self.watches.clear();
        let mut own = Vec::new();
        for header in headers.into_iter().filter(|header| header.len > 0) {
            atoms[header.start as usize..][..header.len as usize].clone_into(&mut own);
            let life = header.life.saturating_sub(1);
            self.post_with(&mut own, Header { life, ..header }, store)?;
        }
        store.work += work::REBUILT_ATOM * (self.atoms.len() + self.watches.lists.len() / 4) as u64;
        Ok(())
    }

    /// Propagates the nogoods that watch a cell, which has gone from `old` to `new`.
    #[inline]
    pub fn announce(
        &mut self,
        cell: u32,
        (old, new): (u64, u64),
        is_bound: bool,
        store: &mut Store,
    ) -> Outcome {
        let (first, touched) = self.watches.touched(cell, (old, new), is_bound);
        for list in ones(touched).map(|own| first + own) {
            if self.watches.lists[list].is_empty() {
                continue;
            } else if is_bound {
                let is_new =
                    |data: u64| data.wrapping_sub(old).wrapping_sub(1) < new.wrapping_sub(old);
                self.visit(list, Atom::reaches(cell, 0), is_new, store)?;
            } else {
                // An atom that has become false may stay, as its bit comes back no later than it does.
                self.visit(list, Atom::without(cell, 0), |gone| new & !gone != 0, store)?;
            }
        }
        match self.watches.fixing(cell, new) {
            Some(list) if !self.watches.lists[list].is_empty() => {
                self.visit(list, Atom::without(cell, 0), |_| true, store)
            }
            _ => Ok(()),
        }
    }

    /// `like` is any atom of the list's cell.
    fn visit(
        &mut self,
        list: usize,
        like: Atom,
        is_new: impl Fn(u64) -> bool,
        store: &mut Store,
    ) -> Outcome {
        let mut watches = std::mem::take(&mut self.watches.lists[list]);
        let (mut due, mut count, mut outcome) = (std::mem::take(&mut self.due), 0, Ok(()));
        store.work += work::WATCH * (2 + watches.len() as u64);

        // Few watches need anything, and no branch could foresee which.
        due.resize(due.len().max(watches.len()), 0);
        for (at, watch) in (0..).zip(&watches) {
            due[count] = at;
            count += usize::from(is_new(watch.data) & !store.holds(watch.blocker));
        }
        for &at in due[..count].iter().rev() {
            let watch = &mut watches[at as usize];
            if store.holds(watch.blocker) {
                continue;
            }
            let (nogood, mut watched) = (watch.nogood & !BINARY, like.with(watch.data));
            if watch.nogood == nogood && store.holds(watched) {
                store.work += work::NOGOOD;

                let header = &mut self.headers[nogood as usize];
                let atoms = &mut self.atoms[header.start as usize..][..header.len as usize];
                if atoms[0].cell() == like.cell() {
                    atoms.swap(0, 1);
                }
                watch.blocker = !atoms[0];
                if store.holds(watch.blocker) {
                    continue;
                }
                let resume = header.resume as usize;
                let is_open = |&atom: &Atom| !store.holds(atom);
                let later = atoms[resume..].iter().position(is_open);
                let open = (later.map(|found| resume + found))
                    .or_else(|| Some(2 + atoms[2..resume].iter().position(is_open)?));
                match open {
                    Some(open) => {
                        header.resume = open as u32;
                        atoms.swap(1, open);
                        watched = atoms[1];
                    }
                    None => store.work += atoms.len() as u64,
                }
            }
            if !store.holds(watched) {
                store.work += 3 * work::WATCH;
                self.watches
                    .push(watched, watch.blocker, watch.nogood, store);
                watches.swap_remove(at as usize);
                continue;
            }
            outcome = store.impose(watch.blocker, Reason::new(Reason::NOGOOD, nogood));
            if outcome.is_err() {
                break;
            }
        }
        (self.watches.lists[list], self.due) = (watches, due);
        outcome
    }
}
