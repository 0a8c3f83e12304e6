//! Where a backend reports.

use std::sync::atomic::Ordering::Relaxed;

use crate::control::Progress;
use crate::error::Stop;
use crate::model::{Count, Witness};

type Receiver<'a> = &'a mut dyn FnMut(&[u32]) -> Result<(), Stop>;

/// Collects what a [`Backend`](super::Backend) finds, so that nothing is lost when it is stopped.
pub struct Findings<'a> {
    receiver: Receiver<'a>,
    progress: &'a Progress,
    pub(crate) count: Count,
    pub(crate) bound: Option<u64>,
    pub(crate) witness: Witness,
    /// For a shard, the hash of how the whole count was split.
    pub(crate) split: Option<String>,
}

impl<'a> Findings<'a> {
    pub(crate) fn new(progress: &'a Progress, receiver: Receiver<'a>) -> Self {
        Findings {
            receiver,
            progress,
            count: Count::default(),
            bound: None,
            witness: Witness::Exhausted,
            split: None,
        }
    }

    /// Reports an answer: the next of a listing, or one that is better than any before it.
    /// On an error, return that error.
    pub fn solution(&mut self, answer: &[u32]) -> Result<(), Stop> {
        self.progress.add_solutions(1);
        (self.receiver)(answer)
    }

    /// Adds solutions to a count.
    pub fn add(&mut self, solutions: impl Into<Count>) {
        self.count += solutions.into();
        let shown = u64::try_from(&self.count.0).unwrap_or(u64::MAX);
        self.progress.solutions.store(shown, Relaxed);
    }

    /// Reports a proof that no solution costs less than `bound`.
    pub fn lower_bound(&mut self, bound: u64) {
        self.bound = self.bound.max(Some(bound));
        self.progress.bound.fetch_max(bound, Relaxed);
    }

    /// Says why there is no solution.
    pub fn refute(&mut self, witness: Witness) {
        self.witness = witness;
    }
}

/// All that a backend said about one query.
#[cfg(test)]
#[derive(Debug)]
pub(crate) struct Transcript {
    pub ending: crate::error::Result<()>,
    pub answers: Vec<Vec<u32>>,
    pub count: Count,
    pub bound: Option<u64>,
    pub witness: Witness,
    pub split: Option<String>,
}

#[cfg(test)]
impl Transcript {
    pub fn of(
        control: &crate::control::Control,
        solve: impl FnOnce(&mut Findings<'_>) -> crate::error::Result<()>,
    ) -> Self {
        let mut answers = Vec::new();
        let mut keep = |answer: &[u32]| {
            answers.push(answer.to_vec());
            Ok(())
        };
        let mut findings = Findings::new(control.progress(), &mut keep);
        let ending = solve(&mut findings);
        let Findings {
            count,
            bound,
            witness,
            split,
            ..
        } = findings;
        Transcript {
            ending,
            answers,
            count,
            bound,
            witness,
            split,
        }
    }

    /// Runs `backend` to its end, without limits.
    pub fn complete(
        backend: &dyn super::Backend,
        model: &crate::model::Model,
        query: crate::model::Query,
    ) -> Self {
        let control = crate::control::Control::for_tests();
        let transcript = Self::of(&control, |found| {
            backend.solve(model, query, &control, found)
        });
        transcript.ending.as_ref().expect("the backend finishes");
        transcript
    }
}
