//! What a run claims, and whether two runs can both be right.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Outcome, Status};
use crate::io::report::Report;
use crate::model::Count;

/// What one run says of a puzzle. A stopped run says less, but what it says is still proved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Claims {
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<i128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<i128>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub maximise: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Count>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_least: Option<Count>,
    /// The first solution, where the puzzle puts its solutions in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<Value>,
}

impl Report {
    /// Whether this report and `other`, on the same puzzle and request, can both be right.
    pub fn agrees_with(&self, other: &Report) -> bool {
        let [own, other] = [self, other].map(|report| Claims {
            status: report.status,
            objective: report.objective,
            bound: report.bound,
            maximise: report.is_maximised,
            count: report.count.clone(),
            at_least: report.at_least.clone(),
            first: None,
        });
        !own.refutes(&other) && !other.refutes(&own)
    }
}

impl Claims {
    /// The claims of a search for the best solution, which is `solution`, or of a count.
    pub fn of<S>(outcome: &Outcome<S>, solution: Option<Value>) -> Self {
        Claims {
            status: outcome.status,
            objective: outcome.objective,
            bound: outcome.bound,
            maximise: outcome.is_maximised,
            count: outcome.count.clone(),
            at_least: outcome.at_least.clone(),
            first: solution.filter(|_| outcome.is_ordered && outcome.stopped.is_none()),
        }
    }

    /// The same for a listing that gave `listed` solutions, and was not cut short by its reader.
    pub fn listing(mut self, listed: u64) -> Self {
        match self.is_finished() {
            true => self.count = Some(listed.into()),
            false => self.at_least = Some(listed.into()),
        }
        self
    }

    pub fn is_finished(&self) -> bool {
        !matches!(self.status, Status::Feasible | Status::Unknown)
    }

    /// Whether something that this run found is impossible by what `other` proved.
    fn refutes(&self, other: &Claims) -> bool {
        let found = self.count.as_ref().or(self.at_least.as_ref());
        let has_solution = !matches!(self.status, Status::Unsolvable | Status::Unknown)
            || found.is_some_and(|found| !found.is_zero());
        let firsts = self.first.as_ref().zip(other.first.as_ref());
        let is_past = |(found, bound)| {
            if self.maximise {
                found > bound
            } else {
                found < bound
            }
        };
        (has_solution && other.status == Status::Unsolvable)
            || self.objective.zip(other.bound).is_some_and(is_past)
            || other.count.as_ref().is_some_and(|all| found > Some(all))
            || firsts.is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// The first two of `runs` that cannot both be right, as a sentence with both answers.
    pub fn disagreement(runs: &[(impl std::fmt::Display, Claims)]) -> Option<String> {
        let mut pairs = itertools::iproduct!(runs, runs);
        let ((a, ours), (b, theirs)) = pairs.find(|((_, a), (_, b))| a.refutes(b))?;
        let (ours, theirs) = (ours.describe(), theirs.describe());
        Some(format!("{a} says {ours}; but {b} says {theirs}"))
    }

    fn describe(&self) -> String {
        let parts = [
            Some(self.status.to_string()),
            self.objective.map(|cost| format!("objective {cost}")),
            self.bound.map(|bound| format!("bound {bound}")),
            self.count.as_ref().map(|all| format!("count {all}")),
            self.at_least
                .as_ref()
                .map(|some| format!("at least {some}")),
            self.first.as_ref().map(|first| format!("first {first}")),
        ];
        parts.into_iter().flatten().join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn disagree(a: &str, b: &str) -> bool {
        let claims = |text: &str| serde_json::from_str(&format!(r#"{{"status":{text}}}"#)).unwrap();
        Claims::disagreement(&[("a", claims(a)), ("b", claims(b))]).is_some()
    }

    #[test]
    fn claims_that_cannot_both_hold_disagree() {
        let optimal = r#""optimal","objective":5,"bound":5"#;
        for (a, b) in [
            (r#""solved""#, r#""unsolvable""#),
            (r#""unknown","at_least":"1""#, r#""unsolvable""#),
            (optimal, r#""optimal","objective":6,"bound":6"#),
            (optimal, r#""feasible","objective":4,"bound":0"#),
            (optimal, r#""unknown","bound":6"#),
            (
                r#""feasible","objective":-2,"maximise":true"#,
                r#""unknown","bound":-3,"maximise":true"#,
            ),
            (r#""solved","count":"7""#, r#""solved","count":"8""#),
            (r#""solved","count":"7""#, r#""unknown","at_least":"8""#),
            (r#""solved","first":[1]"#, r#""solved","first":[2]"#),
        ] {
            assert!(disagree(a, b) && disagree(b, a), "{a} and {b}");
            assert!(!disagree(a, a) && !disagree(b, b), "{a} and {b}");
        }
    }

    #[test]
    fn a_stopped_run_agrees_with_whatever_it_has_not_ruled_out() {
        let optimal = r#""optimal","objective":5,"bound":5"#;
        assert!(!disagree(optimal, r#""feasible","objective":9,"bound":5"#));
        assert!(!disagree(r#""unsolvable""#, r#""unknown","at_least":"0""#));
        assert!(!disagree(
            r#""solved","count":"7""#,
            r#""unknown","at_least":"7""#
        ));
    }
}
