//! What a planner and the other backends know of the cheapest plan.
//!
//! The search that has proved the highest bound is the likeliest to finish first. So one that is behind
//! slows down, and the more so the longer it has been behind.

use super::meter::Meter;
use super::tuning::{NEWS_WORK, trailing_pace};
use crate::backend::Findings;
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::{Objective, Task};

pub(super) struct Standing<'a, 'f> {
    task: &'a Task,
    control: &'a Control,
    pub findings: &'a mut Findings<'f>,
    /// For each operator that is searched, the one of the task that it stands for.
    pub origins: Vec<u32>,
    /// Only a plan that costs less is of use.
    pub to_beat: u64,
    bound: u64,
    /// The percent of its pace that the search takes.
    pub keenness: u64,
    /// The work when the bound was last level with the highest, and when news is next due.
    level: u64,
    news: u64,
}

impl<'a, 'f> Standing<'a, 'f> {
    pub fn new(task: &'a Task, control: &'a Control, findings: &'a mut Findings<'f>) -> Self {
        let origins = (0..task.operators.len() as u32).collect();
        Standing {
            task,
            control,
            findings,
            origins,
            to_beat: u64::MAX,
            bound: 0,
            keenness: 100,
            level: 0,
            news: 0,
        }
    }

    fn is_ranked(&self) -> bool {
        self.task.objective != Objective::Any
    }

    pub fn best(&self) -> Option<u64> {
        Some(self.to_beat).filter(|&cost| cost < u64::MAX)
    }

    /// Whether no better plan is left to find.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.to_beat <= self.bound
    }

    pub fn report(&mut self, plan: &[u32]) -> Result<()> {
        let plan = Vec::from_iter(plan.iter().map(|&own| self.origins[own as usize]));
        let cost = if self.is_ranked() {
            self.task.cost_of(&plan)
        } else {
            0
        };
        if cost < self.to_beat {
            self.to_beat = cost;
            self.findings.solution(&plan)?;
        }
        Ok(())
    }

    /// No plan that has not been found costs less than `bound`.
    #[inline]
    pub fn raise(&mut self, bound: u64) {
        if bound.min(self.to_beat) > self.bound {
            self.bound = bound.min(self.to_beat);
            if self.is_ranked() {
                self.findings.lower_bound(self.bound);
            }
        }
    }

    /// Now and then, takes up the others' best plan. A search that `proves` bounds also sets its pace.
    #[inline]
    pub fn keep_up(&mut self, meter: &Meter<'_>, proves: bool) -> Result<(), Stop> {
        if meter.work < self.news || !self.is_ranked() {
            return Ok(());
        }
        self.news = meter.work + NEWS_WORK;
        self.to_beat = (self.control.cost_to_beat())
            .map_or(self.to_beat, |cost| self.to_beat.min(cost as u64));
        let highest = self
            .findings
            .bound_to_beat()
            .map_or(0, |own| own as u64)
            .max(self.bound);
        if self.bound == highest || self.level == 0 {
            self.level = meter.work;
        }
        if proves {
            let pace = if self.bound == highest {
                100
            } else {
                trailing_pace(self.level, meter.work)
            };
            self.control.set_pace(pace * self.keenness / 100);
        }
        let is_enough = self.best().is_some()
            && self
                .control
                .sufficient_bound()
                .is_some_and(|own| highest >= own);
        match is_enough && !self.is_settled() {
            true => Err(Stop::GaveUp),
            false => Ok(()),
        }
    }
}
