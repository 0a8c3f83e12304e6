//! A minimal conflict among a puzzle's rules, by divide and conquer (QuickXplain).
//!
//! Half of the rules are taken for granted while the other half is minimised, and then the other
//! way round. A conflict of `k` among `n` rules takes about `2k log(n/k)` questions. They go to one
//! incremental solver where the encoder allows that, whose first core leaves few rules to ask about.

use super::questions::{QUESTION_CONFLICTS, Selection, unless_refused, with_selectors};
use super::{Engine, Status};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::io::messages::stopped;
use crate::io::report::Report;
use crate::model::Query;
use crate::puzzle::erased::AnyPuzzle;
use crate::show::words::escaped;

/// The rules of a conflict, by index and in their author's words.
type Conflict = Vec<(usize, String)>;

/// With more cases than this, a list of them would not be read.
const MOST_CASES: usize = 40;
/// For each try to do without a case.
const CASE_CONFLICTS: u64 = 100;

impl Engine {
    /// Some cases of the rules of a `conflict` that already cannot hold together, such as one nurse on
    /// one day. There are none unless the puzzle's logic has such cases, and a short search finds a few.
    fn cases(
        &self,
        puzzle: &dyn AnyPuzzle,
        conflict: &[usize],
        control: &Control,
    ) -> Result<Vec<String>> {
        let (narrowed, selecting) = (puzzle.with_rules(conflict), control.with_selectors());
        let Some(mut logic) = narrowed.as_ref().and_then(|own| own.logic()).transpose()? else {
            return Ok(Vec::new());
        };
        let encoding = unless_refused(logic.encode(&selecting))?
            .filter(|own| own.selectors.len() > conflict.len());
        let all = Vec::from_iter(
            encoding
                .iter()
                .flat_map(|own| &own.selectors)
                .map(|own| own.rule),
        );
        let Some(mut selection) = Selection::new(self, encoding.as_ref(), &selecting)? else {
            return Ok(Vec::new());
        };
        selection.solve(&all, QUESTION_CONFLICTS)?;
        for rule in all.iter().rev() {
            if let Some(core) = selection
                .core
                .as_ref()
                .filter(|own| own.contains(rule) && own.len() <= 5 * MOST_CASES)
            {
                let others = Vec::from_iter(itertools::sorted(
                    core.iter().copied().filter(|own| own != rule),
                ));
                selection.solve(&others, CASE_CONFLICTS)?;
            }
        }
        let core = selection
            .core
            .filter(|own| own.len() <= MOST_CASES)
            .unwrap_or_default();
        Ok(itertools::sorted(core)
            .map(|rule| logic.rule(rule)[1].clone())
            .collect())
    }

    /// Adds a minimal conflict, and its cases, to the report of an unsolvable puzzle.
    pub(super) fn say_why(
        &self,
        puzzle: &dyn AnyPuzzle,
        report: &mut Report,
        control: &Control,
    ) -> Result<()> {
        add_to(report, self.conflict(puzzle, control))?;
        match report
            .conflict
            .as_ref()
            .map(|own| self.cases(puzzle, own, control))
        {
            Some(Ok(cases)) if !cases.is_empty() => {
                let text = report.remark.get_or_insert_default();
                text.push("it is already too much that:\n");
                cases
                    .iter()
                    .for_each(|own| text.push(format_args!("  {}\n", escaped(own))));
                report.conflict_cases = cases;
                Ok(())
            }
            Some(Err(error)) if !matches!(error.kind(), ErrorKind::Stopped(_)) => Err(error),
            _ => Ok(()),
        }
    }

    /// A minimal conflict of a puzzle that has no solution. There is none if it lists no rules, or
    /// if only its objective rules the solutions out.
    fn conflict(&self, puzzle: &dyn AnyPuzzle, control: &Control) -> Result<Option<Conflict>> {
        let rules = puzzle.rules();
        if rules.is_empty() {
            return Ok(None);
        }
        let with_rules = |kept: &[usize]| {
            let unable = || Error::internal(format!("{} cannot drop its rules", puzzle.name()));
            let kept = Vec::from_iter(itertools::sorted_unstable(kept.iter().copied()));
            puzzle.with_rules(&kept).ok_or_else(unable)
        };
        let mut can_hold = |kept: &[usize]| {
            let outcome = self.collect(
                &*with_rules(kept)?,
                Query::Best,
                1,
                &control.for_another_run(),
            )?;
            match (outcome.status, outcome.stopped) {
                (Status::Unknown, Some(stop)) => Err(stop.into()),
                (status, _) => Ok(status != Status::Unsolvable),
            }
        };
        let worded = |blamed: Vec<usize>| {
            blamed
                .into_iter()
                .map(|rule| (rule, rules[rule].clone()))
                .collect()
        };
        let all = Vec::from_iter(0..rules.len());
        let (whole, selecting) = (with_rules(&all)?, control.with_selectors());
        let encoding = with_selectors(&*whole, &selecting)?;
        if let Some(mut selection) = Selection::new(self, encoding.as_ref(), &selecting)?
            && let Some(None) = selection.solve(&all, QUESTION_CONFLICTS)?
            && let core @ [_, ..] =
                &Vec::from_iter(itertools::sorted(selection.core.iter().flatten().copied()))[..]
        {
            let blamed = needed(&mut Vec::new(), true, core, &mut |kept| match selection
                .solve(kept, QUESTION_CONFLICTS)?
            {
                Some(Some(solution)) if with_rules(kept)?.check(&solution).is_ok() => Ok(true),
                Some(None) => Ok(false),
                _ => can_hold(kept),
            })?;
            // A global constraint that has no solution by itself refutes every choice of selectors.
            if !can_hold(&blamed)? {
                return Ok(Some(worded(blamed)));
            }
        }
        let blamed = needed(&mut Vec::new(), true, &all, &mut can_hold)?;
        Ok((!can_hold(&blamed)?).then(|| worded(blamed)))
    }
}

/// A minimal part of `candidates`, which are not empty, that cannot hold together with `granted`.
/// Those are known to hold by themselves unless `is_untried`.
fn needed(
    granted: &mut Vec<usize>,
    is_untried: bool,
    candidates: &[usize],
    can_hold: &mut impl FnMut(&[usize]) -> Result<bool>,
) -> Result<Vec<usize>> {
    if is_untried && !can_hold(granted)? {
        return Ok(Vec::new());
    }
    if let [only] = *candidates {
        return Ok(vec![only]);
    }
    let ((first, second), before) = (candidates.split_at(candidates.len() / 2), granted.len());
    granted.extend(first);
    let later = needed(granted, true, second, can_hold)?;
    granted.truncate(before);
    granted.extend(&later);
    let earlier = needed(granted, !later.is_empty(), first, can_hold)?;
    granted.truncate(before);
    Ok([earlier, later].concat())
}

/// Puts the outcome of a search for a conflict into the report of an unsolvable puzzle.
fn add_to(report: &mut Report, found: Result<Option<Conflict>>) -> Result<()> {
    let text = report.remark.get_or_insert_default();
    match found {
        Ok(None) => {}
        Ok(Some(conflict)) => {
            text.push(match conflict.len() {
                0 => "\nthere is none even with every constraint left out\n",
                1 => "\nthis cannot hold:\n",
                _ => "\nthese cannot hold together, though all but any one of them can:\n",
            });
            for (index, words) in &conflict {
                text.push(format_args!("  [{index}] {}\n", escaped(words)));
            }
            report.conflict = Some(conflict.into_iter().map(|(index, _)| index).collect());
        }
        Err(error) => {
            let ErrorKind::Stopped(stop) = error.kind() else {
                return Err(error);
            };
            let note = format!("; no minimal conflict was found: {}", stopped(stop));
            report.reason.get_or_insert_default().push_str(&note);
            text.push(note);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::needed;

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn the_rules_found_clash_and_none_can_be_spared(clashes in vec(vec(0..12_usize, 0..5), 1..4)) {
            let holds = |kept: &[usize]| {
                !clashes.iter().any(|clash| clash.iter().all(|rule| kept.contains(rule)))
            };
            let all = Vec::from_iter(0..12);
            let found = needed(&mut Vec::new(), true, &all, &mut |kept| Ok(holds(kept))).unwrap();
            prop_assert!(!holds(&found) && found.is_sorted());
            for spared in 0..found.len() {
                prop_assert!(holds(&[&found[..spared], &found[spared + 1..]].concat()));
            }
        }
    }
}
