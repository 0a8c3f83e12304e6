//! The record of a search: each clause that it derived, and from which others.
//!
//! Most lemmas turn out not to be needed for the refutation, so a pass backwards *trims* them before
//! any is read.

use super::Lit;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::platform::spool::Spool;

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
    /// It is this lemma again, which the caller has paid a weight for. It is never trimmed.
    Core(ClauseId, i128),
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
    spool: Spool,
    /// For each chunk, the id before its first.
    starts: Vec<ClauseId>,
}

impl Derivation {
    pub fn new(given: ClauseId, unnamed: Option<u32>) -> Self {
        Derivation {
            names: Vec::new(),
            unnamed,
            given,
            last: given,
            refutation: None,
            spool: Spool::default(),
            starts: vec![given],
        }
    }

    pub(super) fn push(&mut self, clause: &[Lit], grounds: Grounds<'_>) -> ClauseId {
        if self.last == ClauseId::MAX {
            self.spool.failure = Some("the proof has too many steps".into());
        }
        if self.spool.failure.is_some() || self.refutation.is_some() {
            return self.last;
        }
        let mut core = [0; 5];
        let (kind, numbers) = match grounds {
            Grounds::Hints(hints) => (0, hints),
            Grounds::Blocked(opposed) => (1, opposed),
            Grounds::Premise(reason) => (2, reason),
            Grounds::Core(lemma, weight) => {
                core[0] = lemma;
                core[1..].copy_from_slice(&bytemuck::cast::<_, [u32; 4]>(weight));
                (3, &core[..])
            }
        };
        let words = self.spool.open_chunk();
        words.extend([kind, clause.len() as u32, numbers.len() as u32]);
        words.extend_from_slice(bytemuck::cast_slice(clause));
        words.extend_from_slice(numbers);
        self.starts.resize(self.spool.chunks(), self.last);
        self.last += 1;
        self.refutation = (clause.is_empty() && kind == 0).then_some(self.last);
        self.last
    }

    /// The steps of a chunk, which may be read into `buffer`.
    fn steps<'a>(&'a self, chunk: usize, buffer: &'a mut Vec<u32>) -> Result<Vec<Step<'a>>> {
        let (mut words, mut id) = (self.spool.read(chunk, buffer)?, self.starts[chunk]);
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
                    2 => Grounds::Premise(numbers),
                    _ => Grounds::Core(
                        numbers[0],
                        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&numbers[1..])),
                    ),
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
        if let Some(cause) = &self.spool.failure {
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
        for chunk in (0..self.starts.len()).rev() {
            control.check()?;
            for step in self.steps(chunk, &mut buffer)?.iter().rev() {
                // A lemma may have an added variable without resting on its definition.
                if matches!(step.grounds, Grounds::Blocked(_) | Grounds::Core(..)) {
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
        for chunk in 0..self.starts.len() {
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
                    Grounds::Core(_, weight) => Grounds::Core(hints[0], weight),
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
        match &self.grounds {
            Grounds::Hints(hints) | Grounds::Blocked(hints) => hints,
            Grounds::Core(lemma, _) => std::slice::from_ref(lemma),
            Grounds::Premise(_) => &[],
        }
    }
}
