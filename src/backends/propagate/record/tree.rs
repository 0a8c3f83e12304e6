//! Records a depth-first search, with only the changes that its failures rest on.
//!
//! That is known of a change only when it is undone. So each retreat writes an entry, and the
//! certificate has them from the last to the first: at each fork, the second branch is a case that
//! fails, and the first then follows.

use super::Recorder;
use crate::backend::{Log, Record};
use crate::backends::propagate::search::needs::Needs;
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Atom, Reason};

pub struct Tree {
    pub recorder: Recorder,
    log: Log,
    needs: Needs,
    /// The second branches that stand, each with its position on the trail.
    cases: Vec<(usize, Atom)>,
    /// The constraints and weights that the LP has added up, each sum with the position of its
    /// first change.
    combinations: Vec<(usize, Vec<i128>)>,
}

impl Tree {
    pub fn new(recorder: Recorder) -> Self {
        Tree {
            recorder,
            log: Log::default(),
            needs: Needs::default(),
            cases: Vec::new(),
            combinations: Vec::new(),
        }
    }

    pub fn into_record(self) -> Option<Record> {
        self.recorder.into_record(self.log)
    }

    pub fn note_case(&mut self, position: usize, atom: Atom) {
        self.cases.push((position, atom));
    }

    pub fn note_combination(&mut self, position: usize, numbers: Vec<i128>) {
        self.combinations.pop_if(|last| last.0 == position);
        self.combinations.push((position, numbers));
    }

    /// The solver has failed, and is about to go back to `level`.
    pub fn retreat(&mut self, solver: &Solver, level: u32) {
        let (store, legend) = (&solver.store, self.recorder.legend());
        let (start, end) = (store.end_of(level), store.trail().len());
        self.needs.need_conflict(solver);
        let mut changes = vec![(end, store.failure)];
        for position in (start..end).rev() {
            let (part, reason) = (
                self.needs.trace(solver, position),
                store.trail()[position].reason,
            );
            changes.extend(part.map(|part| (position, (part, reason))));
        }
        let first_case = self.cases.partition_point(|case| case.0 < start);
        let (mut cases, mut combined) = (self.cases.drain(first_case..).peekable(), None);
        for (position, (goal, reason)) in changes.into_iter().rev() {
            while let Some((_, atom)) = cases.next_if(|case| case.0 <= position) {
                self.log.line("case", legend.claim(atom).numbers());
            }
            if store.author(reason) == Reason::RELAXATION {
                let own = self.combinations.partition_point(|own| own.0 <= position) - 1;
                if combined.replace(own) != Some(own) {
                    let numbers = self.combinations[own].1.iter().copied();
                    self.log.line(
                        "combine",
                        [legend.combination.into()].into_iter().chain(numbers),
                    );
                }
            }
            legend.write_inference(&mut self.log, solver, reason, goal);
        }
        self.log.line("close", []);
        self.log.end_entry(0);
        while self.combinations.pop_if(|own| own.0 >= start).is_some() {}
    }
}
