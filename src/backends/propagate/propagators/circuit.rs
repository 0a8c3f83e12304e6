//! One cycle through all places. The successors are also all different, and none is its own place.
//!
//! One rule forbids the arc that would close a path too early, and one asks that every place be
//! reached and left. Source: Choco's `PropNoSubtour` and `PropCircuitSCC`. In place of strongly
//! connected components, we look at the subtrees of one depth-first search.

use std::sync::Arc;

use super::{Priority, Propagate, Traits};
use crate::backends::propagate::solver::listeners::{Subscriptions, event};
use crate::backends::propagate::store::{Domains, Explanation, Int, Outcome, Reason, Store, ones};
use crate::backends::propagate::tuning::work;

const NONE: u32 = u32::MAX;

/// Forbids the arc that would close a path of fixed arcs too early.
#[derive(Clone)]
pub struct Subtours {
    pub successors: Arc<[Int]>,
    /// For each place, as memos: the start of the path that it ends, or -1 once its own arc has
    /// been joined; the end of the path that it starts; and that path's number of places.
    memo: u32,
    /// The places whose arcs may have been fixed since the last run.
    pending: Vec<u32>,
}

impl Subtours {
    pub fn new(successors: Arc<[Int]>) -> Self {
        Subtours {
            pending: (0..successors.len() as u32).rev().collect(),
            successors,
            memo: 0,
        }
    }
}

impl Propagate for Subtours {
    fn traits(&self) -> Traits {
        // After the all-different, so that no two fixed arcs lead to one place.
        Priority::Linear.required()
    }

    fn attach(&mut self, store: &mut Store, listen: &mut Subscriptions) {
        let places = 0..self.successors.len() as i64;
        self.memo = store.new_memos(places.flat_map(|place| [place, place, 1]));
        listen.members(&self.successors, event::FIXED);
    }

    fn notice(&mut self, member: u32) {
        self.pending.push(member);
    }

    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
        let count = self.successors.len();
        let [start_of, end_of, size_of] = [0, 1, 2].map(|field| {
            let first = self.memo + field;
            move |place: i64| first + 3 * place as u32
        });
        while let Some(place) = self.pending.pop() {
            let (x, place) = (self.successors[place as usize], i64::from(place));
            store.work += 4 * work::TERM;
            let start = store.memo(start_of(place));
            let Some(next) = store.value(x).filter(|_| start >= 0) else {
                continue;
            };
            let (mut end, mut size) = (place, store.memo(size_of(start)));
            let next_end = store.memo(end_of(next));
            if next_end < 0 {
                // Two arcs into one place, which the all-different is about to find.
                return Ok(());
            }
            if next != start {
                (end, size) = (next_end, size + store.memo(size_of(next)));
                store.set_memo(start_of(end), start);
                store.set_memo(end_of(start), end);
                store.set_memo(size_of(start), size);
            }
            store.set_memo(start_of(place), -1);
            store.set_memo(end_of(next), -1);
            let last = self.successors[end as usize];
            if (size as usize) < count {
                store.remove(last, start, Reason::new(id, start as u32))?;
            }
        }
        Ok(())
    }

    /// The arcs of the path from the hinted place are fixed, up to the one that would close it.
    fn explain(&self, start: u32, why: &mut Explanation<'_>) {
        let mut x = self.successors[start as usize];
        while let Some(next) = why.value(x).filter(|&next| next != i64::from(start)) {
            why.domain(x);
            x = self.successors[next as usize];
        }
    }
}

/// What a depth-first search knows of a place.
#[derive(Clone, Copy)]
struct Visit {
    place: u32,
    /// The window of its successors that is being read, and what is left of it.
    from: i64,
    bits: u64,
    /// The two arcs out of its subtree that lead furthest back, each as the number of its head in
    /// the search's order, and its tail.
    exits: [(u32, u32); 2],
}

impl Visit {
    fn note(&mut self, exit: (u32, u32)) {
        self.exits = [
            exit.min(self.exits[0]),
            exit.max(self.exits[0]).min(self.exits[1]),
        ];
    }
}

/// Every place must be reached, and every subtree of a depth-first search must be left. One that has
/// a single arc out of it needs that arc.
#[derive(Clone)]
pub struct Reachability {
    successors: Arc<[Int]>,
    /// Each place's number in the order of the search, and the places in that order.
    numbers: Vec<u32>,
    order: Vec<u32>,
    stack: Vec<Visit>,
    /// Each run starts from another place, and so sees other subtrees.
    root: u32,
}

impl Reachability {
    /// The successors can have holes.
    pub fn new(successors: Arc<[Int]>) -> Self {
        Reachability {
            numbers: vec![NONE; successors.len()],
            order: Vec::new(),
            stack: Vec::new(),
            successors,
            root: 0,
        }
    }

    fn enter(&mut self, place: u32, store: &Store) {
        self.numbers[place as usize] = self.order.len() as u32;
        self.order.push(place);
        let x = self.successors[place as usize];
        self.stack.push(Visit {
            place,
            from: store.min(x),
            bits: store.window(x, store.min(x)),
            exits: [(NONE, NONE); 2],
        });
    }

    /// No arc but `exit` leaves the places that are numbered from `first`.
    fn explain_cut(&self, first: u32, exit: (u32, u32), why: &mut Explanation<'_>) {
        for from in (0..self.numbers.len()).step_by(64) {
            let numbers = self.numbers[from..].iter().take(64).rev();
            let outside = numbers.fold(0, |all, &number| {
                all << 1 | u64::from(number < first || number == NONE)
            });
            for &place in &self.order[first as usize..] {
                let head = (place == exit.1).then(|| self.order[exit.0 as usize] as usize);
                let kept = head
                    .filter(|head| head / 64 == from / 64)
                    .map_or(0, |head| 1 << (head % 64));
                why.lacks_window(
                    self.successors[place as usize],
                    from as i64,
                    outside & !kept,
                );
            }
        }
    }
}

impl Propagate for Reachability {
    fn traits(&self) -> Traits {
        Priority::Slow.optional()
    }

    fn attach(&mut self, _store: &mut Store, listen: &mut Subscriptions) {
        listen.ints(self.successors.iter(), event::ANY);
    }

    fn propagate(&mut self, store: &mut Store, _id: u32) -> Outcome {
        self.numbers.fill(NONE);
        self.order.clear();
        self.stack.clear();
        self.root = (self.root + 1) % self.successors.len() as u32;
        self.enter(self.root, store);
        while let Some(visit) = self.stack.last_mut() {
            store.work += work::TERM;
            if store.is_run_over() {
                return Ok(());
            }
            let x = self.successors[visit.place as usize];
            if let Some(bit) = ones(visit.bits).next() {
                visit.bits &= visit.bits - 1;
                let head = visit.from as usize + bit;
                match self.numbers[head] {
                    NONE => self.enter(head as u32, store),
                    number => visit.note((number, visit.place)),
                }
                continue;
            }
            if visit.from + 64 <= store.max(x) {
                visit.from += 64;
                visit.bits = store.window(x, visit.from);
                continue;
            }
            let (first, exits) = (self.numbers[visit.place as usize], visit.exits);
            self.stack.pop();
            let Some(parent) = self.stack.last_mut() else {
                break;
            };
            exits.into_iter().for_each(|exit| parent.note(exit));
            if exits[0].0 >= first {
                return store.fail_because(|why| self.explain_cut(first, (NONE, NONE), why));
            }
            let (tail, head) = (
                self.successors[exits[0].1 as usize],
                self.order[exits[0].0 as usize],
            );
            if exits[1].0 >= first && !store.is_fixed(tail) {
                let reason = store.because(|why| self.explain_cut(first, exits[0], why));
                return store.impose(!tail.differs(head.into()), reason);
            }
        }
        match self.order.len() < self.successors.len() {
            true => store.fail_because(|why| self.explain_cut(0, (NONE, NONE), why)),
            false => Ok(()),
        }
    }
}
