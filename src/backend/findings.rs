//! Where a backend reports.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::cdcl::Derivation;
use crate::control::Progress;
use crate::error::Stop;
use crate::model::{Count, Witness};
use crate::show::words::hexadecimal;

type Receiver<'a> = &'a mut dyn FnMut(&[u32]) -> Result<(), Stop>;

/// Collects what a [`Backend`](super::Backend) finds, so that nothing is lost when it is stopped.
pub struct Findings<'a> {
    receiver: Receiver<'a>,
    progress: &'a Progress,
    /// Is told each lower bound as it comes.
    watcher: Option<&'a dyn Fn(i128)>,
    reported: Reported,
}

/// What a backend has reported beside its answers.
pub(crate) struct Reported {
    pub count: Count,
    pub bound: Option<i128>,
    pub witness: Witness,
    /// The record of a search that has refuted clauses, if a proof is wanted.
    pub derivation: Option<Arc<Derivation>>,
    /// For a shard, the hash of how the whole count was split.
    pub split: Option<String>,
}

impl Default for Reported {
    fn default() -> Self {
        Reported {
            count: Count::default(),
            bound: None,
            witness: Witness::Exhausted,
            derivation: None,
            split: None,
        }
    }
}

impl<'a> Findings<'a> {
    pub(crate) fn new(progress: &'a Progress, receiver: Receiver<'a>) -> Self {
        Findings {
            receiver,
            progress,
            watcher: None,
            reported: Reported::default(),
        }
    }

    pub(crate) fn watched(self, watcher: &'a dyn Fn(i128)) -> Self {
        let watcher = Some(watcher);
        Findings { watcher, ..self }
    }

    pub(crate) fn finish(self) -> Reported {
        self.reported
    }

    /// Reports an answer: the next of a listing, or one that is better than any before it.
    /// On an error, return that error.
    pub fn solution(&mut self, answer: &[u32]) -> Result<(), Stop> {
        self.progress.add_solutions(1);
        (self.receiver)(answer)
    }

    /// Adds solutions to a count. [`Count::from_limbs`] makes a number of any size.
    pub fn add(&mut self, solutions: impl Into<Count>) {
        self.reported.count += solutions.into();
        let shown = u64::try_from(&self.reported.count.0).unwrap_or(u64::MAX);
        self.progress.raise_solutions(shown);
    }

    /// Reports a proof that no solution costs less than `bound`.
    pub fn lower_bound(&mut self, bound: impl Into<i128>) {
        let bound = bound.into();
        self.reported.bound = self.reported.bound.max(Some(bound));
        self.watcher.inspect(|tell| tell(bound));
    }

    /// Says how a count was split into [shards](crate::model::Shard). `merge` adds up only shards
    /// that all name the same split, and refuses one that names none.
    ///
    /// `rule` names the backend's way of splitting, and must change whenever that does. If the
    /// split is found by a search, `parts` lists the pieces of *all* shards in whatever numbers the
    /// backend has for them; if the rule says it all, it is empty. Only a hash of both is kept.
    pub fn name_split(&mut self, rule: &str, parts: &[Vec<u32>]) {
        let mut hash = Sha256::new_with_prefix(rule);
        for part in parts {
            for word in [part.len() as u32].iter().chain(part) {
                hash.update(word.to_le_bytes());
            }
        }
        self.reported.split = Some(hexadecimal(&hash.finalize()));
    }

    /// Says why there is no solution. The witness is checked before it is put into words, and a
    /// false one is an internal error.
    pub fn refute(&mut self, witness: Witness) {
        self.reported.witness = witness;
    }

    pub(crate) fn derived(&mut self, derivation: Option<Derivation>) {
        self.reported.derivation = derivation.map(Arc::new);
    }
}

/// All that a backend said about one query.
#[cfg(test)]
#[derive(Debug)]
pub(crate) struct Transcript {
    pub ending: crate::error::Result<()>,
    pub answers: Vec<Vec<u32>>,
    pub count: Count,
    pub bound: Option<i128>,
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
        let Reported {
            count,
            bound,
            witness,
            split,
            ..
        } = findings.finish();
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
