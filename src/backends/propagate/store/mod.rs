//! The domains, and the trail that undoes their changes.
//!
//! All state is 64-bit cells, which only tighten. A change records the old word and its reason, and
//! points to the cell's change before it. So any earlier domain can be read without undoing
//! anything, and an inference is explained only if a conflict comes to need it.

mod atom;
mod explanation;
mod int;
mod pages;

pub use atom::Atom;
pub use explanation::{Explanation, Past};
pub use int::{Domains, Int, Shape, highest, is_single, low_bits, lowest, ones, shifted};
pub use pages::ELSEWHERE;

use super::tuning::{MOST_RUN_WORK, work};

/// A domain would be empty. [`Store::failure`] says which, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

pub type Outcome = Result<(), Conflict>;

/// Who made a change, and whatever that one needs to explain it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reason {
    source: u32,
    pub hint: u32,
}

impl Reason {
    // Lower sources are the numbers of propagators.
    pub const DECISION: u32 = (1 << 31) - 1;
    pub const NOGOOD: u32 = Self::DECISION - 1;
    pub const STORED: u32 = Self::DECISION - 2;
    pub const PAGES: u32 = Self::DECISION - 3;
    pub const DIFFERENCE: u32 = Self::DECISION - 4;
    pub const PRECEDENCE: u32 = Self::DECISION - 5;
    /// It follows from the constraint of this number alone.
    pub const GIVEN: u32 = Self::DECISION - 6;
    /// The author of some stored explanations.
    pub const RELAXATION: u32 = Self::DECISION - 7;
    /// Marks a bound that moved because its own value was removed.
    const AT_BOUND: u32 = 1 << 31;

    /// Of a decision, or of a change that will never be explained.
    pub const NONE: Reason = Reason::new(Self::DECISION, 0);

    #[inline]
    pub const fn new(source: u32, hint: u32) -> Self {
        Reason { source, hint }
    }

    #[inline]
    pub fn source(self) -> u32 {
        self.source & !Self::AT_BOUND
    }

    #[inline]
    pub fn is_at_bound(self) -> bool {
        self.source & Self::AT_BOUND != 0
    }
}

/// An entry of the trail.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub cell: u32,
    /// The position of the cell's change before this one, or 0.
    pub previous: u32,
    pub old: u64,
    pub reason: Reason,
    pub level: u32,
    pub is_bound: bool,
    /// Whether an earlier change of the cell was waiting, whose announcement covers this one.
    is_repeat: bool,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    word: u64,
    /// The position of its last change, or 0.
    latest: u32,
    /// The first cell of its variable if that is paged, and else 0.
    owner: u32,
    is_bound: bool,
    is_waiting: bool,
}

/// The lengths of the stacks when a decision was made.
#[derive(Clone, Copy, Debug)]
struct Level {
    trail: u32,
    saved: u32,
    stored: u32,
}

#[derive(Clone, Debug)]
pub struct Store {
    cells: Vec<Cell>,
    /// Position 0 stands for all that is older than the trail.
    trail: Vec<Change>,
    announced: usize,
    levels: Vec<Level>,
    /// Propagators' own numbers, which backtracking restores.
    memos: Vec<i64>,
    saved: Vec<(u32, i64)>,
    /// Explanations that were given at once, each ended by an atom of cell 0 that names its author.
    stored: Vec<Atom>,
    /// The atom that could not be imposed.
    pub failure: (Atom, Reason),
    /// Whether conflicts are analysed, so that explanations are wanted.
    pub is_learning: bool,
    /// Whether a record wants explanations, and the changes at the root until it has written them.
    pub is_recorded: bool,
    /// The author of the explanations that are now being stored.
    running: u32,
    /// The effort so far, in units of about a nanosecond.
    pub work: u64,
    /// The work at which the propagator that is running should end its run.
    run_ends_at: u64,
}

impl Domains for Store {
    #[inline]
    fn word(&self, cell: u32) -> u64 {
        self.cells[cell as usize].word
    }
}

impl Store {
    pub fn new() -> Self {
        let origin = Change {
            cell: 0,
            previous: 0,
            old: 0,
            reason: Reason::NONE,
            level: 0,
            is_bound: false,
            is_repeat: true,
        };
        let mut store = Store {
            cells: Vec::new(),
            trail: vec![origin],
            announced: 1,
            levels: Vec::new(),
            memos: Vec::new(),
            saved: Vec::new(),
            stored: Vec::new(),
            failure: (Atom::FALSE, Reason::NONE),
            is_learning: false,
            is_recorded: false,
            running: 0,
            work: 0,
            run_ends_at: 0,
        };
        store.push_cell(1, false, 0);
        store
    }

    fn push_cell(&mut self, word: u64, is_bound: bool, owner: u32) -> u32 {
        self.cells.push(Cell {
            word,
            latest: 0,
            owner,
            is_bound,
            is_waiting: false,
        });
        self.cells.len() as u32 - 1
    }

    /// A variable from `low` to `high`, which must suit `shape`.
    pub fn variable(&mut self, low: i64, high: i64, shape: Shape) -> Int {
        if shape == Shape::Bits {
            let cell = self.push_cell(low_bits(high - low + 1), false, 0);
            return Int::bits(cell, low);
        }
        if self.cells.len() % 2 == 1 {
            self.push_cell(1, false, 0);
        }
        let cell = self.cell_count() as u32;
        let (offset, owner) = match shape {
            Shape::Paged => (low, cell),
            _ => (0, 0),
        };
        self.push_cell((low - offset) as u64, true, owner);
        self.push_cell(!(high - offset) as u64, true, owner);
        if shape == Shape::Paged {
            self.push_pages(owner, high - low);
        }
        Int {
            cell,
            shape,
            pages: (self.cell_count() as u32 - cell - 2) as u16,
            offset,
        }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn is_bound(&self, cell: u32) -> bool {
        self.cells[cell as usize].is_bound
    }

    pub fn is_page(&self, cell: u32) -> bool {
        self.owner(cell) != 0 && !self.is_bound(cell)
    }

    fn owner(&self, cell: u32) -> u32 {
        self.cells[cell as usize].owner
    }

    #[inline]
    pub fn latest(&self, cell: u32) -> u32 {
        self.cells[cell as usize].latest
    }

    #[inline]
    pub fn trail(&self) -> &[Change] {
        &self.trail
    }

    #[inline]
    pub fn level(&self) -> u32 {
        self.levels.len() as u32
    }

    /// The position of the decision that follows `level`.
    pub fn end_of(&self, level: u32) -> usize {
        (self.levels.get(level as usize)).map_or(self.trail.len(), |next| next.trail as usize)
    }

    /// The decision that follows `level`, as all that it changed in its own cell.
    pub fn decision_after(&self, level: u32) -> Atom {
        let position = self.end_of(level);
        let Change { cell, is_bound, .. } = self.trail[position];
        let word = self.before(position + 1).word(cell);
        if is_bound {
            Atom::reaches(cell, word as i64)
        } else {
            Atom::within(cell, word)
        }
    }

    /// The domains as they were before the change at `position`.
    pub fn before(&self, position: usize) -> Past<'_> {
        Past {
            store: self,
            position: position as u32,
        }
    }

    pub fn at_root(&self) -> Past<'_> {
        self.before(self.end_of(0))
    }

    /// Returns the cell's owner.
    #[inline]
    fn write(&mut self, cell: u32, word: u64, reason: Reason) -> u32 {
        let state = &mut self.cells[cell as usize];
        let change = Change {
            cell,
            previous: state.latest,
            old: state.word,
            reason,
            level: self.levels.len() as u32,
            is_bound: state.is_bound,
            is_repeat: state.is_waiting,
        };
        (state.word, state.latest, state.is_waiting) = (word, self.trail.len() as u32, true);
        self.trail.push(change);
        state.owner
    }

    fn overwrite(&mut self, cell: u32, word: u64, reason: Reason) {
        if word != self.word(cell) {
            self.write(cell, word, reason);
        }
    }

    #[inline]
    fn change(&mut self, cell: u32, old: u64, new: u64, reason: Reason) -> Outcome {
        let owner = self.write(cell, new, reason);
        if owner != 0 {
            self.follow(owner, cell, old);
        }
        Ok(())
    }

    #[inline]
    fn refuse(&mut self, atom: Atom, reason: Reason) -> Outcome {
        self.failure = (atom, reason);
        Err(Conflict)
    }

    pub fn fail(&mut self, reason: Reason) -> Outcome {
        self.refuse(Atom::FALSE, reason)
    }

    /// Takes `bits` from a set cell.
    #[inline]
    pub fn strike(&mut self, cell: u32, bits: u64, reason: Reason) -> Outcome {
        let old = self.word(cell);
        if old & bits == 0 {
            return Ok(());
        }
        match old & !bits {
            0 => self.refuse(Atom::without(cell, old), reason),
            new => self.change(cell, old, new, reason),
        }
    }

    /// Raises a bound cell to `least`.
    #[inline]
    pub fn raise(&mut self, cell: u32, least: i64, reason: Reason) -> Outcome {
        let old = self.word(cell);
        if least <= old as i64 {
            return Ok(());
        }
        let most = !self.word(cell ^ 1) as i64;
        match least > most {
            true => self.refuse(Atom::reaches(cell, most + 1), reason),
            false => self.change(cell, old, least as u64, reason),
        }
    }

    #[inline]
    pub fn impose(&mut self, atom: Atom, reason: Reason) -> Outcome {
        match atom.is_bound() {
            true => self.raise(atom.cell(), atom.least(), reason),
            false => self.strike(atom.cell(), atom.bits(), reason),
        }
    }

    #[inline]
    pub fn set_min(&mut self, x: Int, value: i64, reason: Reason) -> Outcome {
        match value > self.min(x) {
            true => self.impose(x.at_least(value), reason),
            false => Ok(()),
        }
    }

    #[inline]
    pub fn set_max(&mut self, x: Int, value: i64, reason: Reason) -> Outcome {
        match value < self.max(x) {
            true => self.impose(x.at_most(value), reason),
            false => Ok(()),
        }
    }

    /// Like [`Self::set_min`] and [`Self::set_max`], for bounds that may not fit 64 bits.
    pub fn set_wide_min(&mut self, x: Int, value: i128, reason: Reason) -> Outcome {
        match i64::try_from(value.max(i64::MIN.into())) {
            Ok(value) => self.set_min(x, value, reason),
            Err(_) => self.fail(reason),
        }
    }

    pub fn set_wide_max(&mut self, x: Int, value: i128, reason: Reason) -> Outcome {
        match i64::try_from(value.min(i64::MAX.into())) {
            Ok(value) => self.set_max(x, value, reason),
            Err(_) => self.fail(reason),
        }
    }

    /// Removes a value. A variable without holes loses it only if it is a bound.
    #[inline]
    pub fn remove(&mut self, x: Int, value: i64, reason: Reason) -> Outcome {
        if x.has_holes() {
            let atom = x.differs(value);
            return self.strike(atom.cell(), atom.bits(), reason);
        }
        let reason = Reason::new(reason.source | Reason::AT_BOUND, reason.hint);
        let (low, high) = (self.word(x.cell) as i64, self.word(x.cell ^ 1) as i64);
        if value == self.min(x) && low < i64::MAX {
            self.raise(x.cell, low + 1, reason)
        } else if value == self.max(x) {
            self.raise(x.cell ^ 1, high + 1, reason)
        } else {
            Ok(())
        }
    }

    /// Removes the values `from` plus each of `bits`, as far as [`Self::remove`] can.
    #[inline]
    pub fn remove_window(&mut self, x: Int, from: i64, bits: u64, reason: Reason) -> Outcome {
        match x.shape {
            Shape::Bits => {
                let bits = shifted(bits, from.saturating_sub(x.offset));
                self.strike(x.cell, bits, reason)
            }
            _ => ones(bits & self.window(x, from))
                .try_for_each(|bit| self.remove(x, from + bit as i64, reason)),
        }
    }

    /// Makes room for numbers that backtracking restores, and returns the place of the first.
    pub fn new_memos(&mut self, values: impl IntoIterator<Item = i64>) -> u32 {
        let first = self.memos.len() as u32;
        self.memos.extend(values);
        first
    }

    #[inline]
    pub fn memo(&self, place: u32) -> i64 {
        self.memos[place as usize]
    }

    #[inline]
    pub fn set_memo(&mut self, place: u32, value: i64) {
        let old = std::mem::replace(&mut self.memos[place as usize], value);
        if old != value {
            self.saved.push((place, old));
        }
    }

    #[inline]
    pub fn start_run(&mut self, author: u32) {
        self.running = author;
        self.work += work::RUN;
        self.run_ends_at = self.work + MOST_RUN_WORK;
    }

    /// Whether the propagator has run for so long that the limits are due to be checked.
    #[inline]
    pub fn is_run_over(&self) -> bool {
        self.work > self.run_ends_at
    }

    /// The position of the next change to announce. Its cell may have changed again since.
    #[inline]
    pub fn next_event(&mut self) -> Option<usize> {
        loop {
            let change = self.trail.get(self.announced)?;
            self.announced += 1;
            self.work += work::CHANGE;
            if !change.is_repeat {
                self.cells[change.cell as usize].is_waiting = false;
                return Some(self.announced - 1);
            }
        }
    }

    /// All changes must have been announced.
    #[inline]
    pub fn open_level(&mut self) {
        self.levels.push(Level {
            trail: self.trail.len() as u32,
            saved: self.saved.len() as u32,
            stored: self.stored.len() as u32,
        });
    }

    /// Opens a level with an atom that is not yet decided.
    #[inline]
    pub fn decide(&mut self, atom: Atom) {
        debug_assert!(!self.is_decided(atom));
        self.open_level();
        let outcome = self.impose(atom, Reason::NONE);
        debug_assert!(outcome.is_ok());
    }

    /// Undoes every level above `level`.
    #[inline]
    pub fn backtrack(&mut self, level: u32) {
        let Some(&mark) = self.levels.get(level as usize) else {
            return;
        };
        self.levels.truncate(level as usize);
        for change in self.trail[mark.trail as usize..].iter().rev() {
            let cell = &mut self.cells[change.cell as usize];
            (cell.word, cell.latest, cell.is_waiting) = (change.old, change.previous, false);
        }
        for &(place, value) in self.saved[mark.saved as usize..].iter().rev() {
            self.memos[place as usize] = value;
        }
        self.trail.truncate(mark.trail as usize);
        self.saved.truncate(mark.saved as usize);
        self.stored.truncate(mark.stored as usize);
        self.announced = self.trail.len();
    }

    /// Empties the trail at the root, where nothing is undone. What it held is never announced.
    pub fn forget(&mut self) {
        debug_assert_eq!(self.level(), 0);
        for change in self.trail.drain(1..) {
            let cell = &mut self.cells[change.cell as usize];
            (cell.latest, cell.is_waiting) = (0, false);
        }
        self.saved.clear();
        self.stored.clear();
        self.announced = 1;
    }

    /// A reason whose explanation is given at once, if it could ever be wanted.
    #[inline]
    pub fn because(&mut self, explain: impl FnOnce(&mut Explanation<'_>)) -> Reason {
        if !self.is_recorded && (!self.is_learning || self.levels.is_empty()) {
            return Reason::NONE;
        }
        let mut stored = std::mem::take(&mut self.stored);
        let start = stored.len();
        let mut why = Explanation::new(self, u32::MAX, Atom::FALSE, &mut stored);
        explain(&mut why);
        self.work += why.work() + work::STORED_ATOM * (stored.len() - start) as u64;
        stored.push(Atom::without(0, self.running.into()));
        self.stored = stored;
        Reason::new(Reason::STORED, start as u32)
    }

    pub fn fail_because(&mut self, explain: impl FnOnce(&mut Explanation<'_>)) -> Outcome {
        let reason = self.because(explain);
        self.fail(reason)
    }

    pub fn stored(&self, hint: u32) -> impl Iterator<Item = Atom> {
        let rest = self.stored[hint as usize..].iter().copied();
        rest.take_while(|atom| atom.cell() != 0)
    }

    /// The source of a reason, or who stored it.
    pub fn author(&self, reason: Reason) -> u32 {
        match reason.source() {
            Reason::STORED => {
                self.stored[reason.hint as usize + self.stored(reason.hint).count()].bits() as u32
            }
            source => source,
        }
    }
}
