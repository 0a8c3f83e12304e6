//! Unit propagation with two watched literals.
//!
//! A watch holds another literal of its clause, the *blocker*. While that is true the clause is not
//! visited, and a binary clause never is. The search for a new watch goes on from where the last
//! one ended, so that it is linear along a branch.

use super::Lit;
use super::arena::{Arena, ClauseRef};
use super::trail::Trail;

#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub blocker: Lit,
    /// Twice the clause's reference, and one more if it is binary.
    code: u32,
}

impl Watch {
    #[inline]
    pub fn is_binary(self) -> bool {
        self.code & 1 == 1
    }

    #[inline]
    pub fn clause(self) -> ClauseRef {
        ClauseRef(self.code >> 1)
    }
}

/// For each literal, the clauses to visit when it becomes false.
#[derive(Clone, Default)]
pub(super) struct Watches(Vec<Vec<Watch>>);

impl Watches {
    pub fn grow(&mut self, variables: usize) {
        self.0.resize(2 * variables, Vec::new());
    }

    pub fn of(&self, literal: Lit) -> &[Watch] {
        &self.0[literal.index()]
    }

    /// The binary clauses by which `literal` implies their blockers.
    pub fn implied_by(&self, literal: Lit) -> impl Iterator<Item = Watch> {
        let watches = self.of(!literal).iter().copied();
        watches.filter(|watch| watch.is_binary())
    }

    #[inline]
    pub fn attach(&mut self, clause: ClauseRef, literals: &[Lit]) {
        let code = clause.0 << 1 | u32::from(literals.len() == 2);
        for (watched, blocker) in [(literals[0], literals[1]), (literals[1], literals[0])] {
            self.0[watched.index()].push(Watch { blocker, code });
        }
    }

    /// Watches afresh the clauses from `first` on, the binary ones first.
    pub fn reattach(&mut self, first: ClauseRef, arena: &Arena) {
        for list in &mut self.0 {
            list.retain(|watch| watch.clause() < first);
        }
        for is_binary in [true, false] {
            for clause in arena.from(first).iter(arena) {
                let literals = arena.literals(clause);
                if (literals.len() == 2) == is_binary {
                    self.attach(clause, literals);
                }
            }
        }
    }

    /// Frees all watches.
    pub fn detach_all(&mut self) {
        self.0.fill_with(Vec::new);
    }

    /// Propagates to a fixed point or a conflict, which it returns. Adds the cache lines that it
    /// has touched to `work`.
    pub fn propagate(
        &mut self,
        trail: &mut Trail,
        arena: &mut Arena,
        work: &mut u64,
    ) -> Option<ClauseRef> {
        let (mut conflict, mut lines) = (None, 0);
        while conflict.is_none()
            && let Some(&literal) = trail.literals.get(trail.propagated)
        {
            trail.propagated += 1;
            let falsified = !literal;
            let mut list = std::mem::take(&mut self.0[falsified.index()]);
            let watches = &mut list[..];
            lines += 1 + watches.len() / 16;
            let (mut read, mut kept) = (0, 0);
            while let Some(&watch) = watches.get(read) {
                watches[kept] = watch;
                (read, kept) = (read + 1, kept + 1);
                let blocked = trail.value(watch.blocker);
                if blocked > 0 {
                    continue;
                }
                if watch.is_binary() {
                    if blocked < 0 {
                        conflict = Some(watch.clause());
                        break;
                    }
                    trail.assign(watch.blocker, watch.clause(), falsified);
                    lines += 1;
                    continue;
                }
                lines += 1;
                let (header, literals) = arena.clause_mut(watch.clause());
                let other = falsified.other_of([literals[0], literals[1]]);
                let other_value = trail.value(other);
                if other_value > 0 {
                    watches[kept - 1].blocker = other;
                    continue;
                }
                if let Some(open) = open_place(literals, header.searched(), &trail.values) {
                    header.set_searched(open);
                    let replacement = std::mem::replace(&mut literals[open], falsified);
                    (literals[0], literals[1]) = (other, replacement);
                    self.0[replacement.index()].push(Watch {
                        blocker: other,
                        ..watch
                    });
                    kept -= 1;
                    lines += 1;
                } else if other_value < 0 {
                    conflict = Some(watch.clause());
                    break;
                } else {
                    (literals[0], literals[1]) = (other, falsified);
                    trail.assign(other, watch.clause(), Lit::NONE);
                    lines += 1 + literals.len() / 32;
                }
            }
            let unread = watches.len() - read;
            if unread > 0 {
                watches.copy_within(read.., kept);
            }
            list.truncate(kept + unread);
            std::mem::forget(std::mem::replace(&mut self.0[falsified.index()], list));
        }
        *work += lines as u64;
        conflict
    }
}

/// The place of an unwatched literal that is not false, looking round from `from`.
#[inline(always)]
fn open_place(literals: &[Lit], from: usize, values: &[i8]) -> Option<usize> {
    let is_open = |&place: &usize| values[literals[place].index()] >= 0;
    (from..literals.len())
        .find(is_open)
        .or_else(|| (2..from).find(is_open))
}
