//! Where a backend reports.

use std::any::Any;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::Record;
use crate::control::Progress;
use crate::error::Stop;
use crate::model::{Count, Witness};
use crate::show::words::hexadecimal;

type Receiver<'a> = &'a mut dyn FnMut(&[u32]) -> Result<(), Stop>;

/// The other backends that take turns on a model.
pub(crate) trait Company {
    fn hear_bound(&self, bound: i128);
    fn best_answer(&self) -> Option<Vec<u32>>;
    fn best_bound(&self) -> Option<i128>;
    fn hear_lesson(&self, lesson: Lesson);
    fn lessons_after(&self, heard: &mut usize) -> Vec<Lesson>;
}

/// What a search has found out about the solutions that are better than the best, for those
/// searches that know the type of its content.
#[derive(Clone)]
pub(crate) struct Lesson {
    content: Arc<dyn Any + Send + Sync>,
    /// About how much memory it holds.
    pub bytes: usize,
}

impl Lesson {
    pub fn new(content: impl Any + Send + Sync, bytes: usize) -> Self {
        let content = Arc::new(content);
        Lesson { content, bytes }
    }

    pub fn content<T: Any>(&self) -> Option<&T> {
        self.content.downcast_ref()
    }
}

/// Collects what a [`Backend`](super::Backend) finds, so that nothing is lost when it is stopped.
pub struct Findings<'a> {
    receiver: Receiver<'a>,
    progress: &'a Progress,
    company: Option<&'a dyn Company>,
    /// How many of the company's lessons it has had.
    heard: usize,
    reported: Reported,
}

/// What a backend has reported beside its answers.
pub(crate) struct Reported {
    pub count: Count,
    pub bound: Option<i128>,
    pub witness: Witness,
    /// The steps of a search that has finished, if a proof is wanted.
    pub record: Option<Arc<Record>>,
    /// For a shard, the hash of how the whole count was split.
    pub split: Option<String>,
}

impl Default for Reported {
    fn default() -> Self {
        Reported {
            count: Count::default(),
            bound: None,
            witness: Witness::Exhausted,
            record: None,
            split: None,
        }
    }
}

impl<'a> Findings<'a> {
    pub(crate) fn new(progress: &'a Progress, receiver: Receiver<'a>) -> Self {
        Findings {
            receiver,
            progress,
            company: None,
            heard: 0,
            reported: Reported::default(),
        }
    }

    pub(crate) fn among(self, company: &'a dyn Company) -> Self {
        let company = Some(company);
        Findings { company, ..self }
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
        self.company.inspect(|company| company.hear_bound(bound));
    }

    /// The solution whose cost is [`Control::cost_to_beat`](crate::Control::cost_to_beat), as an
    /// answer to this backend's own model. A search does well to look near it.
    pub fn answer_to_beat(&self) -> Option<Vec<u32>> {
        self.company?.best_answer()
    }

    /// The highest lower bound that any backend had reported when this turn began. A search that is
    /// behind it does well to [slow down](crate::Control::set_pace).
    pub fn bound_to_beat(&self) -> Option<i128> {
        self.company?.best_bound()
    }

    /// What the others have passed on since the last call.
    pub(crate) fn lessons(&mut self) -> Vec<Lesson> {
        (self.company).map_or_else(Vec::new, |own| own.lessons_after(&mut self.heard))
    }

    pub(crate) fn pass_on(&self, lesson: Lesson) {
        if let Some(company) = self.company {
            company.hear_lesson(lesson);
        }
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

    pub(crate) fn recorded(&mut self, record: Option<Record>) {
        self.reported.record = record.map(Arc::new);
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
    pub record: Option<Arc<Record>>,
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
            record,
        } = findings.finish();
        Transcript {
            ending,
            answers,
            count,
            bound,
            witness,
            split,
            record,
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
