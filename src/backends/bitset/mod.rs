//! The exact-cover backend. It chooses its method from the shape of the model.
//!
//! [`find`] looks for one solution or lists them, [`count`] counts them, and [`burnside`] counts up
//! to symmetry. All three search a [`tree`] that is [`sparse`] near its root and [`dense`] below.

mod burnside;
mod completion;
mod count;
mod dense;
pub(crate) mod evidence;
mod find;
mod frontier;
mod frontier_dp;
mod invariants;
mod item_order;
mod lex_first;
mod lp_bound;
mod presolve;
mod pruning;
mod size;
mod sparse;
#[cfg(test)]
mod tests;
mod tree;
mod tuning;
mod walk;

use super::common::simd::Kernel;
use super::{common, wrong_kind};
use crate::backend::{Backend, Findings, Share};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::{Count, ExactCover, Feature, Kind, Model, Objective, Query, Witness};
use completion::Completion;
use dense::Dense;
use presolve::Presolved;
use size::Size;
use tuning::{ATTEMPT_TRIALS, TRIAL_DOUBLING_DEPTH, Tuning};

pub(crate) struct Bitset;

impl Tuning {
    fn dense(self) -> Box<dyn Dense> {
        dense::new(self.kernel, self.repacking)
    }

    /// Enough for a large model to reach its first solution, if it makes few wrong turns.
    fn trial_nodes(self, cover: &ExactCover) -> u64 {
        let most_taken = Size::capacity_of(cover).min(cover.options.len() as u64);
        self.trial_nodes + self.trial_nodes * most_taken / TRIAL_DOUBLING_DEPTH
    }

    /// The nodes of one short search for a solution.
    fn attempt_nodes(self, cover: &ExactCover) -> u64 {
        self.trial_nodes(cover) + ATTEMPT_TRIALS * self.trial_nodes
    }

    fn solve(
        self,
        cover: &ExactCover,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        match query {
            Query::Best if cover.objective == Objective::FirstInOrder => {
                self.lex_first(cover, control, findings)?
            }
            Query::Best => match find::any_solution(cover, self, control)? {
                Ok(answer) => return Ok(findings.solution(&answer)?),
                Err(witness) => findings.refute(witness),
            },
            Query::All if cover.objective == Objective::FirstInOrder => {
                common::lex_first::list(cover, findings, |rest| self.any_solution(rest, control))?;
            }
            Query::All => find::list(cover, self, control, findings)?,
            Query::Count => {
                let mut total = Count::default();
                let witness = count::count(cover, self, control, &mut total);
                findings.add(total);
                findings.refute(witness?.unwrap_or(Witness::Exhausted));
            }
            Query::CountUpToSymmetry => {
                let mut total = Count::default();
                let ending = burnside::count_orbits(cover, self, control, &mut total);
                findings.add(total);
                ending?
            }
            Query::CountShard(shard) => count::count_shard(cover, shard, self, control, findings)?,
        }
        // An item without options is the plainest reason, whichever method came to the end.
        if let Some(witness) = invariants::uncoverable(cover) {
            findings.refute(witness);
        }
        Ok(())
    }

    fn any_solution(self, cover: &ExactCover, control: &Control) -> Result<Option<Vec<u32>>, Stop> {
        control.check()?;
        Ok(find::any_solution(cover, self, control)?.ok())
    }

    fn lex_first(
        self,
        cover: &ExactCover,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Some(model) = Presolved::new(cover, self) else {
            return Ok(common::lex_first::solve(cover, findings, |rest| {
                self.any_solution(rest, control)
            })?);
        };
        if let Some(mut completion) = Completion::new(&model, self, control)? {
            lex_first::solve(&mut completion, findings)?;
        }
        Ok(())
    }
}

impl Backend for Bitset {
    fn name(&self) -> &str {
        "bitset"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::ExactCover]
    }

    fn features(&self, _kind: Kind) -> &[Feature] {
        use Feature::*;
        &[
            Listing,
            Counting,
            Symmetry,
            Shards,
            FirstInOrder,
            Colours,
            Multiplicities,
        ]
    }

    fn share(&self, model: &Model, query: Query) -> Share {
        let share = match query {
            Query::Best | Query::All => Share::FULL,
            _ => Share::FULL.on_all_threads(),
        };
        match model {
            Model::ExactCover(_) => share,
            _ => share.after(tuning::HEAD_START),
        }
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::ExactCover(cover) = model else {
            return Err(wrong_kind(model));
        };
        Tuning::new(Kernel::chosen()?).solve(cover, query, control, findings)
    }
}
