//! Nogoods: sets of atoms that cannot all hold, with two watched atoms each.
//!
//! The model's clauses are kept here for good, and learnt nogoods while they are of use. As in a
//! SAT solver, but an atom may speak of several values, so a nogood has at most one for each cell.

use crate::backends::propagate::store::{Atom, Domains, Outcome, Reason, Store};
use crate::backends::propagate::tuning::work;
use crate::cdcl::{FULL_LIFE, Tiers, least_promising};

/// Marks the number of a nogood of two atoms, whose watch then says it all.
const BINARY: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// Of the watched atom, whose cell is that of the list.
    data: u64,
    /// The negation of another of its atoms. While that holds, there is nothing to do.
    blocker: Atom,
    nogood: u32,
}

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
    /// Two lists for each cell, once there is a nogood. The second has the atoms that need the
    /// lowest bit gone, so each value of a Boolean has its own.
    watches: Vec<Vec<Watch>>,
}

fn list_of(atom: Atom) -> usize {
    2 * atom.cell() as usize + usize::from(!atom.is_bound() && atom.bits() & 1 == 1)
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
        self.watches.resize(2 * store.cell_count(), Vec::new());
        for (atom, other) in [(atoms[0], atoms[1]), (atoms[1], atoms[0])] {
            self.watches[list_of(atom)].push(Watch {
                data: atom.bits(),
                blocker: !other,
                nogood: nogood | if atoms.len() == 2 { BINARY } else { 0 },
            });
        }
        nogood
    }

    /// Adds any nogood at the root, for good.
    pub fn post(&mut self, atoms: &mut Vec<Atom>, origin: u32, store: &mut Store) -> Outcome {
        self.post_with(atoms, Header::new(origin, 0), store)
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
        self.watches.iter_mut().for_each(Vec::clear);
        let mut own = Vec::new();
        for header in headers.into_iter().filter(|header| header.len > 0) {
            atoms[header.start as usize..][..header.len as usize].clone_into(&mut own);
            let life = header.life.saturating_sub(1);
            self.post_with(&mut own, Header { life, ..header }, store)?;
        }
        store.work += work::REBUILT_ATOM * (self.atoms.len() + self.watches.len()) as u64;
        Ok(())
    }

    /// Propagates the nogoods that watch a cell, which has gone from `old` to `new`.
    #[inline]
    pub fn announce(&mut self, cell: u32, (old, new): (u64, u64), store: &mut Store) -> Outcome {
        let list = 2 * cell as usize;
        let Some([first, second]) = self.watches.get(list..list + 2) else {
            return Ok(());
        };
        let (has_first, has_second) = (!first.is_empty(), !second.is_empty());
        if !(has_first || has_second) {
            return Ok(());
        }
        if store.is_bound(cell) {
            let is_new = |data: u64| data.wrapping_sub(old).wrapping_sub(1) < new.wrapping_sub(old);
            return self.visit(list, is_new, store);
        }
        let is_new = |data: u64| (new & data == 0) & (old & data != 0);
        if has_first && old ^ new != 1 {
            self.visit(list, is_new, store)?;
        }
        if has_second && new & 1 == 0 {
            self.visit(list + 1, is_new, store)?;
        }
        Ok(())
    }

    fn visit(&mut self, list: usize, is_new: impl Fn(u64) -> bool, store: &mut Store) -> Outcome {
        let mut watches = std::mem::take(&mut self.watches[list]);
        let (cell, mut at, mut outcome) = (list as u32 / 2, 0, Ok(()));
        store.work += work::WATCH * watches.len() as u64;
        while let Some(watch) = watches.get_mut(at) {
            at += 1;
            if !is_new(watch.data) || store.holds(watch.blocker) {
                continue;
            }
            let nogood = watch.nogood & !BINARY;
            if watch.nogood == nogood {
                store.work += work::NOGOOD;
                let header = &mut self.headers[nogood as usize];
                let atoms = &mut self.atoms[header.start as usize..][..header.len as usize];
                if atoms[0].cell() == cell {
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
                if let Some(open) = open {
                    header.resume = open as u32;
                    atoms.swap(1, open);
                    watch.data = atoms[1].bits();
                    self.watches[list_of(atoms[1])].push(*watch);
                    at -= 1;
                    watches.swap_remove(at);
                    continue;
                }
                store.work += atoms.len() as u64;
            }
            outcome = store.impose(watch.blocker, Reason::new(Reason::NOGOOD, nogood));
            if outcome.is_err() {
                break;
            }
        }
        self.watches[list] = watches;
        outcome
    }
}
