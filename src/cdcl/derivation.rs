//! The record of a search: each clause that it derived, and from which others.
//!
//! It is kept in chunks, all but the last in a temporary file. Most lemmas turn out not to be
//! needed for the refutation, so a pass backwards *trims* them before any is read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use super::Lit;
use super::tuning::CHUNK_WORDS;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::platform::threads::locked;

/// The given clauses are numbered from 1, and the steps after them.
pub(crate) type ClauseId = u32;

/// A clause that is added after the given ones.
pub(crate) struct Step<'a> {
    pub id: ClauseId,
    pub clause: &'a [Lit],
    pub grounds: Grounds<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Grounds<'a> {
    /// If the clause is false, these propagate in turn, and the last is a conflict.
    Hints(&'a [ClauseId]),
    /// Its first literal is of a variable that the solver has added. These are all the clauses with
    /// the negation of that, and the resolvent with each is a tautology.
    Blocked(&'a [ClauseId]),
    /// The caller has added the clause, for this reason of its own.
    Premise(&'a [u32]),
}

#[derive(Debug)]
pub(crate) struct Derivation {
    /// The number from 0 that each variable has outside, unless the solver has added it.
    pub names: Vec<Option<u32>>,
    /// The first number that no variable has outside, or `None` if the solver may add no variable.
    /// Every lemma then follows by propagation alone.
    pub unnamed: Option<u32>,
    given: ClauseId,
    last: ClauseId,
    /// The first step whose clause is empty.
    refutation: Option<ClauseId>,
    /// A step is the kind of its grounds, the sizes of its clause and its grounds, and those two.
    words: Vec<u32>,
    /// For each chunk that is in the file: where it ends, and the id of its last step.
    chunks: Vec<(u64, ClauseId)>,
    file: Option<Mutex<File>>,
    /// Why the record is not whole. The search goes on without it.
    failure: Option<String>,
}

impl Derivation {
    pub fn new(given: ClauseId, unnamed: Option<u32>) -> Self {
        Derivation {
            names: Vec::new(),
            unnamed,
            given,
            last: given,
            refutation: None,
            words: Vec::new(),
            chunks: Vec::new(),
            file: None,
            failure: None,
        }
    }

    pub(super) fn push(&mut self, clause: &[Lit], grounds: Grounds<'_>) -> ClauseId {
        if self.words.len() >= CHUNK_WORDS
            && let Err(cause) = self.spill()
        {
            self.failure = Some(format!("a temporary file cannot be written: {cause}"));
            self.words.clear();
        }
        if self.last == ClauseId::MAX {
            self.failure = Some("the proof has too many steps".into());
        }
        if self.failure.is_some() || self.refutation.is_some() {
            return self.last;
        }
        let (kind, numbers) = match grounds {
            Grounds::Hints(hints) => (0, hints),
            Grounds::Blocked(opposed) => (1, opposed),
            Grounds::Premise(reason) => (2, reason),
        };
        (self.words).extend([kind, clause.len() as u32, numbers.len() as u32]);
        self.words.extend_from_slice(bytemuck::cast_slice(clause));
        self.words.extend_from_slice(numbers);
        self.last += 1;
        self.refutation = (clause.is_empty() && kind == 0).then_some(self.last);
        self.last
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(Mutex::new(tempfile::tempfile()?)),
        };
        let mut file = locked(file);
        file.write_all(bytemuck::cast_slice(&self.words))?;
        self.chunks.push((file.stream_position()?, self.last));
        self.words.clear();
        Ok(())
    }

    /// The steps of a chunk, which is read into `buffer` unless it is the last.
    fn steps<'a>(&'a self, chunk: usize, buffer: &'a mut Vec<u32>) -> Result<Vec<Step<'a>>> {
        let (start, mut id) = (chunk.checked_sub(1)).map_or((0, self.given), |at| self.chunks[at]);
        let mut words = &self.words[..];
        if let Some((file, &(end, _))) = self.file.as_ref().zip(self.chunks.get(chunk)) {
            buffer.resize((end - start) as usize / size_of::<u32>(), 0);
            let mut file = locked(file);
            (file.seek(SeekFrom::Start(start)))
                .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(buffer)))
                .map_err(|cause| {
                    Error::unsupported(format!("a temporary file is lost: {cause}"))
                })?;
            words = buffer;
        }
        let mut steps = Vec::new();
        while let [kind, size, count, rest @ ..] = words {
            let (clause, rest) = rest.split_at(*size as usize);
            let (numbers, rest) = rest.split_at(*count as usize);
            (id, words) = (id + 1, rest);
            steps.push(Step {
                id,
                clause: bytemuck::cast_slice(clause),
                grounds: match kind {
                    0 => Grounds::Hints(numbers),
                    1 => Grounds::Blocked(numbers),
                    _ => Grounds::Premise(numbers),
                },
            });
        }
        Ok(steps)
    }

    /// Visits the steps that the refutation needs, numbered afresh without gaps. With each come the
    /// earlier steps that no later one needs.
    pub fn replay(
        &self,
        control: &Control,
        visit: &mut dyn FnMut(&Step<'_>, &[ClauseId]) -> Result<()>,
    ) -> Result<()> {
        if let Some(cause) = &self.failure {
            return Err(Error::unsupported(cause.clone()));
        }
        let unproved = || Error::internal("clauses have been refuted without a proof");
        let refutation = self.refutation.ok_or_else(unproved)?;
        let place = |id: ClauseId| (id.checked_sub(self.given + 1)).map(|place| place as usize);
        // For each step, the last one that needs it, or 0.
        let mut last_uses = control.filled(0, (refutation - self.given) as usize)?;
        *last_uses.last_mut().ok_or_else(unproved)? = refutation;
        let own_place = |step: &Step<'_>| (step.id - self.given - 1) as usize;
        let mut buffer = Vec::new();
        for chunk in (0..=self.chunks.len()).rev() {
            control.check()?;
            for step in self.steps(chunk, &mut buffer)?.iter().rev() {
                // A lemma may have an added variable without resting on its definition.
                if matches!(step.grounds, Grounds::Blocked(_)) {
                    last_uses[own_place(step)] = last_uses[own_place(step)].max(step.id);
                }
                if last_uses[own_place(step)] > 0 {
                    for at in step.hints().iter().filter_map(|&hint| place(hint)) {
                        last_uses[at] = last_uses[at].max(step.id);
                    }
                }
            }
        }
        let (mut new_ids, mut id) = (control.filled(0, last_uses.len())?, self.given);
        let (mut hints, mut done) = (Vec::new(), Vec::new());
        for chunk in 0..=self.chunks.len() {
            control.check()?;
            let steps = self.steps(chunk, &mut buffer)?;
            for step in steps.iter().filter(|step| last_uses[own_place(step)] > 0) {
                id += 1;
                new_ids[own_place(step)] = id;
                let renamed = |&hint: &ClauseId| place(hint).map_or(hint, |at| new_ids[at]);
                let is_done =
                    |&&hint: &&ClauseId| place(hint).is_some_and(|at| last_uses[at] == step.id);
                hints.clear();
                hints.extend(step.hints().iter().map(renamed));
                done.clear();
                done.extend(step.hints().iter().filter(is_done).map(renamed));
                let grounds = match step.grounds {
                    Grounds::Hints(_) => Grounds::Hints(&hints),
                    Grounds::Blocked(_) => Grounds::Blocked(&hints),
                    premise => premise,
                };
                visit(
                    &Step {
                        id,
                        grounds,
                        ..*step
                    },
                    &done,
                )?;
            }
        }
        Ok(())
    }
}

impl Step<'_> {
    fn hints(&self) -> &[ClauseId] {
        match self.grounds {
            Grounds::Hints(hints) | Grounds::Blocked(hints) => hints,
            Grounds::Premise(_) => &[],
        }
    }
}
