//! What one walk over the search tree carries, whichever method is at work.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::tuning::{CYCLES_PER_CHECK, CYCLES_PER_TICK, FIRST_SMALL_SUBTREE};
use crate::control::{Control, Ticker};
use crate::error::Stop;

/// Takes the options of each solution.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(&[u32]) -> Result<(), Stop>;

/// Why a walk ended before the tree did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Stopped(Stop),
    OutOfNodes,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Stopped(stop)
    }
}

/// Whether a walk got to the end of its tree within its nodes.
pub(super) fn finished(ending: Result<(), Halt>) -> Result<bool, Stop> {
    match ending {
        Ok(()) => Ok(true),
        Err(Halt::OutOfNodes) => Ok(false),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

/// What a search for one solution has shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Found(Vec<u32>),
    Impossible,
    OutOfNodes,
}

impl Verdict {
    /// Runs `explore` until its first solution, for at most `nodes` nodes.
    pub fn of(
        control: &Control,
        nodes: u64,
        explore: impl FnOnce(&mut Walk<'_>) -> Result<(), Halt>,
    ) -> Result<Verdict, Stop> {
        let mut found = None;
        let mut keep = |answer: &[u32]| {
            found = Some(answer.to_vec());
            Err(Stop::Enough)
        };
        let ending = explore(&mut Walk::new(control, nodes, Some(&mut keep)));
        Ok(match found {
            Some(answer) => Verdict::Found(answer),
            None if finished(ending)? => Verdict::Impossible,
            None => Verdict::OutOfNodes,
        })
    }
}

/// A choice made above the root of a walk: to take an option, or to do without it.
pub(super) mod decision {
    pub fn take(option: u32) -> u32 {
        option << 1 | 1
    }

    pub fn exclude(option: u32) -> u32 {
        option << 1
    }

    /// The option, and whether it is taken.
    pub fn read(decision: u32) -> (u32, bool) {
        (decision >> 1, decision & 1 == 1)
    }
}

pub(super) struct Walk<'a> {
    pub control: &'a Control,
    ticker: Ticker<'a>,
    pub nodes: u64,
    most_nodes: u64,
    /// Roughly the cycles that the nodes have taken, and how many of those have become ticks.
    pub cycles: u64,
    ticked_cycles: u64,
    /// A multiple of the recent size of a subtree whose options fit a word.
    pub small_subtree: u64,
    /// Whether the first solution lifts the limit on nodes.
    pub goes_on_once_solved: bool,
    /// Whether ties between items go to the one that has failed the most. A count gains nothing by it.
    pub weighs_failures: bool,
    /// The number of this walk's part, and of the first part that any thread has settled. The walk
    /// runs out of nodes once that is an earlier one.
    pub race: Option<(usize, Arc<AtomicUsize>)>,
    /// The options taken on the way to the current node.
    pub chosen: Vec<u32>,
    pub solutions: u64,
    /// How many of those the progress has been told, if it is to be told.
    pub shown: Option<u64>,
    visitor: Option<Visitor<'a>>,
}

impl Drop for Walk<'_> {
    fn drop(&mut self) {
        self.control.add_to_counter("nodes", self.nodes);
        // A stop is kept for the next check.
        let _ = self.tick();
    }
}

impl<'a> Walk<'a> {
    pub const ENDLESS: u64 = u64::MAX;

    pub fn new(control: &'a Control, most_nodes: u64, visitor: Option<Visitor<'a>>) -> Self {
        Walk {
            control,
            ticker: control.ticker(),
            nodes: 0,
            most_nodes,
            cycles: 0,
            ticked_cycles: 0,
            small_subtree: FIRST_SMALL_SUBTREE,
            goes_on_once_solved: false,
            weighs_failures: visitor.is_some(),
            race: None,
            chosen: Vec::new(),
            solutions: 0,
            shown: None,
            visitor,
        }
    }

    /// Counts nodes that took about so many cycles together.
    #[inline(always)]
    pub fn nodes(&mut self, nodes: u64, cycles: u64) -> Result<(), Halt> {
        self.nodes += nodes;
        self.cycles += cycles;
        if self.nodes > self.most_nodes {
            return Err(Halt::OutOfNodes);
        }
        match self.cycles - self.ticked_cycles < CYCLES_PER_CHECK {
            true => Ok(()),
            false => self.check_in(),
        }
    }

    fn tick(&mut self) -> Result<(), Stop> {
        let cycles = self.cycles - std::mem::replace(&mut self.ticked_cycles, self.cycles);
        self.ticker.tick_by(cycles / CYCLES_PER_TICK)
    }

    /// Brings the progress up to date, and ends a walk that has lost its race.
    #[cold]
    fn check_in(&mut self) -> Result<(), Halt> {
        self.show_solutions();
        self.tick()?;
        match &self.race {
            Some((own, first)) if first.load(Relaxed) < *own => Err(Halt::OutOfNodes),
            _ => Ok(()),
        }
    }

    /// Whether the solutions are only counted, so that their order makes no difference.
    pub fn only_counts(&self) -> bool {
        self.visitor.is_none()
    }

    /// Adds the new solutions to the progress, if they are to be shown there.
    pub fn show_solutions(&mut self) {
        if let Some(shown) = &mut self.shown {
            let before = std::mem::replace(shown, self.solutions);
            self.control
                .progress()
                .add_solutions(self.solutions - before);
        }
    }

    /// Reports the chosen options as a solution.
    #[inline]
    pub fn solution(&mut self) -> Result<(), Halt> {
        self.solutions += 1;
        if self.goes_on_once_solved {
            self.most_nodes = Self::ENDLESS;
        }
        match &mut self.visitor {
            Some(visit) => Ok(visit(&self.chosen)?),
            None => Ok(()),
        }
    }
}
