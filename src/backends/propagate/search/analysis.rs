//! Conflict analysis: from a failure to a nogood, at the first unique implication point.
//!
//! Changes of the conflict's level are replaced by their explanations, the latest first, until one
//! cell is left. Unlike in a SAT solver, only *part* of a change may be needed, such as a weaker
//! bound or some of the values that it removed, and only that part is explained. Atoms that the
//! others imply are then dropped.
//!
//! Source: Pumpkin's `ResolutionResolver`.

use super::needs::causes;
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Atom, Change, Reason, Store};
use crate::backends::propagate::tuning::{MINIMISED_DEPTH, MINIMISED_SCOPE, work};
use crate::cdcl::Tiers;
use crate::control::Ticker;
use crate::error::Stop;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    Needed,
    /// The needed changes imply it.
    Implied,
    NotImplied,
}

#[derive(Default)]
pub struct Analysis {
    /// For each position of the trail: its mark, and the part of its change that that is about.
    marks: Vec<(Mark, Atom)>,
    /// The positions that are marked. Those that took part in the conflict come first.
    touched: Vec<u32>,
    involved: usize,
    /// The needed positions below the conflict's level.
    earlier: Vec<u32>,
    /// For each cell, how many of its changes at the conflict's level are needed; then its last
    /// needed position; then its place in the nogood.
    by_cell: Vec<u32>,
    open_cells: u32,
    /// For each level, the last conflict that needed a change of it.
    level_stamps: Vec<u64>,
    atoms: Vec<Atom>,
    work: u64,
    pub conflicts: u64,
    /// The result. Its first atom is of the conflict's level, and its second of the next highest.
    pub nogood: Vec<Atom>,
    /// For a record, the parts of changes that lead from the nogood to the conflict, in that order.
    pub explained: Vec<(u32, Atom)>,
}

/// Where to go back to, and how many levels the nogood spans.
pub struct Learnt {
    pub level: u32,
    pub lbd: u32,
}

impl Analysis {
    /// The parts of changes that took part in the last conflict.
    pub fn involved(&self) -> impl Iterator<Item = Atom> {
        self.touched[..self.involved]
            .iter()
            .map(|&position| self.marks[position as usize].1)
    }

    /// Learns from the solver's conflict above the root. `None` means that the root itself is refuted.
    pub fn analyse(
        &mut self,
        solver: &mut Solver,
        tiers: &mut Tiers,
        ticker: &mut Ticker<'_>,
    ) -> Result<Option<Learnt>, Stop> {
        self.prepare(&solver.store);
        self.work = solver.explain_conflict(&mut self.atoms);
        let store = &solver.store;
        let latest = self
            .atoms
            .iter()
            .filter_map(|&atom| causes(store, atom).next());
        let Some(mut position) = latest.map(|cause| cause.0).max() else {
            return Ok(None);
        };
        let level = store.trail()[position as usize].level;
        self.need_atoms(store, level);
        while self.open_cells > 1 {
            if let (Mark::Needed, goal) = self.marks[position as usize] {
                let Change { cell, reason, .. } = solver.store.trail()[position as usize];
                self.marks[position as usize].0 = Mark::None;
                self.by_cell[cell as usize] -= 1;
                self.open_cells -= u32::from(self.by_cell[cell as usize] == 0);
                if reason.source() == Reason::NOGOOD {
                    solver.nogoods.note_use(reason.hint, tiers);
                }
                self.explained
                    .extend(solver.store.is_recorded.then_some((position, goal)));
                self.work += solver.explain(position, goal, reason, &mut self.atoms);
                self.need_atoms(&solver.store, level);
                solver.store.work += std::mem::take(&mut self.work);
                solver.report_if_due(ticker)?;
            }
            position -= 1;
        }
        self.involved = self.touched.len();
        let is_last = |&&own: &&u32| {
            self.marks[own as usize].0 == Mark::Needed
                && solver.store.trail()[own as usize].level == level
        };
        let last = self
            .touched
            .iter()
            .filter(is_last)
            .map(|&own| self.marks[own as usize].1)
            .reduce(Atom::and)
            .expect("one cell is left open");
        self.by_cell[last.cell() as usize] = 0;
        // What shows an atom to be implied may rest on a later atom, but never on what was resolved.
        let resolved = self.explained.len();
        self.explained.reverse();
        self.minimise(solver);

        self.explained.rotate_left(resolved);
        let learnt = self.write_nogood(last, &solver.store);
        solver.store.work +=
            self.work + work::CONFLICT + work::ANALYSED * self.touched.len() as u64;
        Ok(Some(learnt))
    }

    fn prepare(&mut self, store: &Store) {
        self.touched
            .drain(..)
            .for_each(|position| self.marks[position as usize].0 = Mark::None);
        self.marks.resize(
            self.marks.len().max(store.trail().len()),
            (Mark::None, Atom::TRUE),
        );
        self.by_cell.resize(store.cell_count(), 0);
        self.level_stamps
            .resize(self.level_stamps.len().max(store.level() as usize + 1), 0);
        self.earlier.clear();
        self.explained.clear();
        self.atoms.clear();
        self.open_cells = 0;
        self.conflicts += 1;
    }

    fn need_atoms(&mut self, store: &Store, level: u32) {
        for atom in self.atoms.drain(..) {
            self.work += work::NEEDED_ATOM;
            for (position, part) in causes(store, atom) {
                let (mark, needed) = &mut self.marks[position as usize];
                if *mark == Mark::Needed {
                    *needed = needed.and(part);
                    continue;
                }
                (*mark, *needed) = (Mark::Needed, part);
                self.touched.push(position);
                if store.trail()[position as usize].level < level {
                    self.earlier.push(position);
                } else {
                    self.open_cells += u32::from(self.by_cell[atom.cell() as usize] == 0);
                    self.by_cell[atom.cell() as usize] += 1;
                }
            }
        }
    }

    /// Goes through the earlier changes in order, so that each is dropped only for earlier ones.
    fn minimise(&mut self, solver: &Solver) {
        self.earlier.sort_unstable();
        let trail = solver.store.trail();
        for at in 0..self.earlier.len() {
            let position = self.earlier[at];
            let (change, goal) = (&trail[position as usize], self.marks[position as usize].1);
            // The first change that is needed of a level has nothing there to follow from.
            let is_first = std::mem::replace(
                &mut self.level_stamps[change.level as usize],
                self.conflicts,
            ) != self.conflicts;
            if !is_first && self.is_implied(solver, position, goal, 0) {
                self.marks[position as usize].0 = Mark::Implied;
            }
            self.by_cell[change.cell as usize] = position;
        }
        self.earlier
            .iter()
            .for_each(|&position| self.by_cell[trail[position as usize].cell as usize] = 0);
    }

    fn is_implied(&mut self, solver: &Solver, position: u32, goal: Atom, depth: u32) -> bool {
        let (store, Change { reason, level, .. }) =
            (&solver.store, solver.store.trail()[position as usize]);
        let is_long = reason.source() < Reason::RELAXATION
            && solver.scopes[reason.source() as usize].len() > MINIMISED_SCOPE;
        if reason.source() == Reason::DECISION
            || is_long
            || depth > MINIMISED_DEPTH
            || self.level_stamps[level as usize] != self.conflicts
        {
            return false;
        }
        // This keeps the atoms apart from those of the caller.
        self.atoms.push(Atom::TRUE);
        let start = self.atoms.len();
        self.work += solver.explain(position, goal, reason, &mut self.atoms);
        let is_implied = (start..self.atoms.len()).all(|at| {
            let atom = self.atoms[at];
            let covers = |known: Atom, part: Atom| known.and(part) == known;
            let strongest = self.by_cell[atom.cell() as usize] as usize;
            self.work += work::NEEDED_ATOM;
            (strongest > 0 && covers(self.marks[strongest].1, atom))
                || causes(store, atom).all(|(cause, part)| match self.marks[cause as usize] {
                    (Mark::Needed | Mark::Implied, known) => covers(known, part),
                    (Mark::NotImplied, _) => false,
                    (Mark::None, _) => {
                        let is_implied = self.is_implied(solver, cause, part, depth + 1);
                        self.marks[cause as usize] = (
                            if is_implied {
                                Mark::Implied
                            } else {
                                Mark::NotImplied
                            },
                            part,
                        );
                        self.touched.push(cause);
                        is_implied
                    }
                })
        });
        self.atoms.truncate(start - 1);
        self.explained
            .extend((is_implied && store.is_recorded).then_some((position, goal)));
        is_implied
    }

    fn write_nogood(&mut self, last: Atom, store: &Store) -> Learnt {
        self.nogood.clear();
        self.nogood.push(last);
        self.by_cell[last.cell() as usize] = 1;
        let (mut learnt, mut lowest) = (Learnt { level: 0, lbd: 1 }, 0);
        for &position in self.earlier.iter().rev() {
            let (Mark::Needed, atom) = self.marks[position as usize] else {
                continue;
            };
            let (place, level) = (
                &mut self.by_cell[atom.cell() as usize],
                store.trail()[position as usize].level,
            );
            if *place > 0 {
                self.nogood[*place as usize - 1] = self.nogood[*place as usize - 1].and(atom);
                continue;
            }
            self.nogood.push(atom);
            *place = self.nogood.len() as u32;
            learnt.level = learnt.level.max(level);
            learnt.lbd += u32::from(std::mem::replace(&mut lowest, level) != level);
        }
        self.nogood
            .iter()
            .for_each(|atom| self.by_cell[atom.cell() as usize] = 0);
        learnt
    }
}
