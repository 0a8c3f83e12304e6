//! Says whether some decisions can be completed to a solution, by the dense search with all of its
//! [`Pruning`]. Branching rules take turns of growing length, and share one memo.

use super::dense::Dense;
use super::invariants;
use super::presolve::{IdenticalItems, Presolved, SlackSums};
use super::pruning::Pruning;
use super::tuning::{TURN_GROWTH, Tuning};
use super::walk::{Verdict, Walk, decision};
use crate::control::Control;
use crate::error::Stop;

pub(super) struct Completion<'a> {
    pub identical: &'a IdenticalItems,
    dense: Box<dyn Dense>,
    pruning: Pruning<'a>,
    /// What has been settled, in options of the presolved model.
    pub decisions: Vec<u32>,
    first_turn: u64,
    control: &'a Control,
}

impl<'a> Completion<'a> {
    /// `None` if the invariants already show that there is no solution.
    pub fn new(
        model: &'a Presolved,
        tuning: Tuning,
        control: &'a Control,
    ) -> Result<Option<Self>, Stop> {
        let (cover, identical) = (model.cover(), &model.identical);
        let (mut decisions, mut sums) = (Vec::new(), None);
        if let Some(slackened) = &model.slackened {
            let slack_sums = || SlackSums::new(slackened, identical.merged.options.len(), control);
            match slackened.bounds[slackened.items - 1].high {
                0 if invariants::refutation(slackened, control)?.is_some() => return Ok(None),
                0 => {}
                1 => decisions.extend(slack_sums()?.unfit_alone().map(decision::exclude)),
                _ => sums = Some(slack_sums()?),
            }
        }
        let mut dense = tuning.dense();
        dense.load_whole(cover, 1, None);
        let pruning = Pruning::new(cover, sums, &model.item_orders(), tuning);
        Ok(Some(Completion {
            identical,
            dense,
            pruning,
            decisions,
            first_turn: tuning.turn_nodes,
            control,
        }))
    }

    /// A solution of the presolved model that keeps to the decisions.
    ///
    /// No one rule suits every model, so they take turns, and the one that answers begins the next
    /// question. A rule loses little by a break, as the memo brings it back to where it was.
    pub fn complete(&mut self) -> Result<Option<Vec<u32>>, Stop> {
        let mut turn = if self.pruning.has_other_rules() {
            self.first_turn
        } else {
            Walk::ENDLESS
        };
        loop {
            match self.attempt(turn)? {
                Verdict::Found(answer) => return Ok(Some(answer)),
                Verdict::Impossible => return Ok(None),
                Verdict::OutOfNodes => self.pruning.next_rule(),
            }
            self.dense
                .load_whole(self.pruning.cover, 1, self.pruning.item_order());
            turn += turn.div_ceil(TURN_GROWTH);
        }
    }

    /// Searches by the present rule, for at most `nodes` nodes.
    pub fn attempt(&mut self, nodes: u64) -> Result<Verdict, Stop> {
        Verdict::of(self.control, nodes, |walk| {
            let ending = (self.dense).explore(&self.decisions, Some(&mut self.pruning), walk);
            self.pruning.nodes_searched += walk.nodes;
            ending
        })
    }

    /// A solution of the original model.
    pub fn any_solution(&mut self) -> Result<Option<Vec<u32>>, Stop> {
        Ok(self.complete()?.map(|answer| self.identical.lift(&answer)))
    }

    /// The options of the presolved model that clash with no decision, ascending.
    pub fn compatible(&mut self) -> Vec<u32> {
        self.dense
            .compatible(&self.decisions, &mut Walk::new(self.control, 0, None))
    }
}
