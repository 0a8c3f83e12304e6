//! The search: it assumes, decides, learns, restarts and reduces, for any [`Theory`].

use super::reduce::Tiers;
use super::restarts::{Mode, Restarts};
use super::tuning::Schedule;
use crate::error::Result;

/// What is searched: literals of some kind, with their trail, their propagation and what is learnt
/// of them. A theory keeps its own trail, so that one literal can stand for many values.
pub(crate) trait Theory {
    type Literal: Copy;

    /// Whether there is no solution, whatever is assumed.
    fn is_refuted(&self) -> bool;

    /// The number of assumptions and decisions that stand.
    fn level(&self) -> u32;

    /// The effort so far, in any unit.
    fn work(&self) -> u64;

    /// Propagates. At a conflict it learns from that, goes back, and returns the LBD of what it has
    /// learnt. `tiers` is told of each learnt clause that this has used.
    fn propagate(&mut self, tiers: &mut Tiers) -> Result<Option<u32>>;

    /// Opens a level in which `literal` is true. Returns whether it could be.
    fn assume(&mut self, literal: Self::Literal) -> Result<bool>;

    /// The levels whose assumptions have made `literal` false.
    fn blame(&mut self, literal: Self::Literal) -> Vec<u32>;

    /// Opens a level with a decision. Returns whether anything was left to decide.
    fn decide(&mut self) -> Result<bool>;

    /// Goes back to `level`, or to a higher one that it would come to again.
    fn restart(&mut self, level: u32);

    /// Goes back to the root, and deletes learnt clauses. `reductions` counts this one too.
    fn reduce(&mut self, tiers: &Tiers, reductions: u64) -> Result<()>;

    fn set_mode(&mut self, _: Mode) -> Result<()> {
        Ok(())
    }

    /// Does a task of its own if one is due, after the search has done so much work. Returns
    /// whether one was.
    fn inprocess(&mut self, _searched: u64, _: &Tiers) -> Result<bool> {
        Ok(false)
    }
}

/// How a search with a budget has ended.
pub(crate) enum Ending {
    /// The theory holds a solution.
    Solved,
    /// With the places of some assumptions that cannot all be true.
    Refuted(Vec<usize>),
    Paused,
}

/// A task that recurs.
#[derive(Default)]
pub(super) struct Period {
    /// The number of conflicts at which it is due, and how often it has been done.
    pub due: u64,
    pub count: u64,
}

impl Period {
    pub fn after(due: u64) -> Self {
        Period { due, count: 0 }
    }

    /// Takes note that it is done. `interval` is given how often it has been.
    pub fn advance(&mut self, conflicts: u64, interval: impl FnOnce(u64) -> u64) {
        self.count += 1;
        self.due = conflicts.saturating_add(interval(self.count).max(1));
    }
}

pub(crate) struct Search {
    schedule: Schedule,
    conflicts: u64,
    restarts: Restarts,
    mode: Mode,
    /// One for each mode.
    tiers: [Tiers; 2],
    reductions: Period,
    focused_turns: Period,
    /// The work of the search when the mode began, and the work that the mode before it took.
    mode_start: u64,
    last_mode_work: u64,
    /// The work that was not the search's.
    other_work: u64,
}

impl Search {
    pub fn new(schedule: Schedule) -> Self {
        let mut search = Search {
            schedule,
            conflicts: 0,
            restarts: Restarts::default(),
            mode: Mode::Focused,
            tiers: Default::default(),
            reductions: Period::after(schedule.reduce_interval(1)),
            focused_turns: Period::after(schedule.mode_interval(1)),
            mode_start: 0,
            last_mode_work: 0,
            other_work: 0,
        };
        if schedule.mode_interval == 0 {
            (search.mode, search.last_mode_work) = (Mode::Stable, u64::MAX);
            search.restarts.begin_mode(Mode::Stable, &schedule);
        }
        search
    }

    /// Looks for a solution in which the `assumed` literals are true, and takes its conflicts off
    /// `budget`. The theory must be at its root, or where a search with the same ones paused.
    pub fn run<T: Theory>(
        &mut self,
        theory: &mut T,
        assumed: &[T::Literal],
        budget: &mut u64,
    ) -> Result<Ending> {
        while !theory.is_refuted() {
            if let Some(lbd) = theory.propagate(&mut self.tiers[self.mode as usize])? {
                self.conflicts += 1;
                self.restarts.note_conflict(self.mode, lbd);
                *budget = budget.saturating_sub(1);
            } else if *budget == 0 {
                return Ok(Ending::Paused);
            } else if self.maintain(theory, assumed.len() as u32)? {
                continue;
            } else if let Some(&literal) = assumed.get(theory.level() as usize) {
                if !theory.assume(literal)? {
                    let levels = theory
                        .blame(literal)
                        .into_iter()
                        .chain([theory.level() + 1]);
                    return Ok(Ending::Refuted(
                        levels.map(|own| own as usize - 1).collect(),
                    ));
                }
            } else if !theory.decide()? {
                return Ok(Ending::Solved);
            }
        }
        Ok(Ending::Refuted(Vec::new()))
    }

    /// Does what is due between decisions, and returns whether the theory must propagate again.
    #[inline]
    fn maintain(&mut self, theory: &mut impl Theory, assumptions: u32) -> Result<bool> {
        let (before, schedule) = (theory.work(), &self.schedule);
        let searched = before - self.other_work;
        let is_turn_over = match self.mode {
            Mode::Focused => self.conflicts >= self.focused_turns.due,
            Mode::Stable => searched - self.mode_start >= self.last_mode_work,
        };
        if self.conflicts >= self.reductions.due {
            (self.reductions).advance(self.conflicts, |count| schedule.reduce_interval(count));
            theory.reduce(&self.tiers[self.mode as usize], self.reductions.count)?;
        } else if is_turn_over {
            self.switch_mode(searched);
            theory.set_mode(self.mode)?;
        } else if !theory.inprocess(searched, &self.tiers[Mode::Focused as usize])? {
            if self.restarts.is_due(self.mode) {
                self.restarts.note_restart(self.mode, schedule);
                theory.restart(assumptions);
            }
            return Ok(false);
        }
        self.other_work += theory.work() - before;
        Ok(true)
    }

    /// The stable mode gets as much work as the focused mode has just had.
    fn switch_mode(&mut self, searched: u64) {
        self.last_mode_work = searched - std::mem::replace(&mut self.mode_start, searched);
        self.mode = match self.mode {
            Mode::Focused => Mode::Stable,
            Mode::Stable => {
                (self.focused_turns)
                    .advance(self.conflicts, |count| self.schedule.mode_interval(count));
                Mode::Focused
            }
        };
        self.restarts.begin_mode(self.mode, &self.schedule);
    }
}
