//! A solver that can be asked one question after another, and keeps what it has learnt.

use std::ops::Not;

use crate::error::{Error, Result};

/// Says that a variable of a model is, or is not, within some bounds.
///
/// A variable of clauses is 1 where it is true, and else 0. `!` gives the opposite predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Predicate {
    /// The number of the variable.
    pub variable: u32,
    /// The least value that is within the bounds.
    pub low: i64,
    /// The greatest.
    pub high: i64,
    /// Whether it says that the variable is within them.
    pub is_within: bool,
}

impl Predicate {
    /// The variable is from `low` to `high`.
    pub fn between(variable: u32, low: i64, high: i64) -> Self {
        Predicate {
            variable,
            low,
            high,
            is_within: true,
        }
    }

    /// The variable is `value`.
    pub fn equal(variable: u32, value: i64) -> Self {
        Self::between(variable, value, value)
    }

    /// The variable is `value` or more.
    pub fn at_least(variable: u32, value: i64) -> Self {
        Self::between(variable, value, i64::MAX)
    }

    /// The variable is `value` or less.
    pub fn at_most(variable: u32, value: i64) -> Self {
        Self::between(variable, i64::MIN, value)
    }

    /// Whether it holds when its variable is `value`.
    pub fn holds_at(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value) == self.is_within
    }

    /// The number of its variable, which is an error unless it is below `variables`.
    pub(crate) fn variable_among(self, variables: usize) -> Result<usize> {
        let missing = || Error::input(format!("the model has no variable {}", self.variable));
        Some(self.variable as usize)
            .filter(|&own| own < variables)
            .ok_or_else(missing)
    }
}

impl Not for Predicate {
    type Output = Predicate;

    fn not(mut self) -> Predicate {
        self.is_within ^= true;
        self
    }
}

/// How a question has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply<T = Vec<i64>> {
    /// There is a solution. From [`Incremental::solve`], this has the value of each variable.
    Solved(T),
    /// There is none. This is a *core*: some of the assumptions, which cannot all hold. It is empty
    /// only if there is no solution whatever is assumed, and need not be minimal.
    Refuted(Vec<Predicate>),
    /// The budget has run out. The next question goes on with all that has been learnt.
    Paused,
}

/// A solver with a model loaded, from [`Engine::incremental`](crate::Engine::incremental). It ignores
/// the model's objective. After an error it must not be used again.
///
/// A *budget* is a number of conflicts, and those that a call meets are taken off it.
pub trait Incremental {
    /// From now on, one of these must hold.
    fn add(&mut self, clause: &[Predicate]) -> Result<()>;

    /// Looks for a solution in which all that is `assumed` holds.
    fn solve(&mut self, assumed: &[Predicate], budget: &mut u64) -> Result<Reply>;

    /// Those `candidates` that are seen to follow from what is `assumed` without any search. It may
    /// miss some, and [`Reply::Solved`] here only means that no contradiction is seen.
    fn propagate(
        &mut self,
        _assumed: &[Predicate],
        _candidates: &[Predicate],
    ) -> Result<Reply<Vec<Predicate>>> {
        Ok(Reply::Solved(Vec::new()))
    }

    /// Those `candidates` that hold in every solution in which all that is `assumed` holds.
    fn forced(
        &mut self,
        assumed: &[Predicate],
        candidates: &[Predicate],
        budget: &mut u64,
    ) -> Result<Reply<Vec<Predicate>>> {
        // The question is what is assumed, what is forced so far, and then a candidate's opposite.
        let (mut question, mut open, mut tried) = (assumed.to_vec(), candidates.to_vec(), None);
        open.reverse();
        loop {
            question.extend(tried.map(Predicate::not));
            let reply = self.solve(&question, budget)?;
            question.truncate(question.len() - usize::from(tried.is_some()));
            match (reply, tried) {
                (Reply::Paused, _) => return Ok(Reply::Paused),
                (Reply::Refuted(core), None) => return Ok(Reply::Refuted(core)),
                (Reply::Refuted(_), Some(forced)) => question.push(forced),
                (Reply::Solved(values), _) => {
                    (open.iter()).try_for_each(|own| own.variable_among(values.len()).map(drop))?;
                    open.retain(|own| own.holds_at(values[own.variable as usize]));
                }
            }
            tried = open.pop();
            if tried.is_none() {
                return Ok(Reply::Solved(question.split_off(assumed.len())));
            }
        }
    }
}
