//! How each backend did on all the puzzles together.

use std::time::Duration;

use indexmap::IndexMap;

use super::row::{Comparison, Row, time};
use crate::cli::table;
use crate::show::words::counted;

pub(super) struct Standing<'a> {
    pub backend: &'a str,
    /// Those of the puzzles that it finished, ascending.
    pub times: Vec<f64>,
    /// How many puzzles it applies to, and on how many no other was quicker.
    applies: usize,
    fastest: usize,
}

/// One for each backend that applies to any puzzle.
pub(super) fn standings(comparisons: &[Comparison]) -> Vec<Standing<'_>> {
    let mut all = IndexMap::new();
    for Comparison { rows, .. } in comparisons {
        let least = rows.iter().filter_map(Row::finishing_time).reduce(f64::min);
        for row in rows {
            let standing = all.entry(&row.backend).or_insert(Standing {
                backend: &row.backend,
                times: Vec::new(),
                applies: 0,
                fastest: 0,
            });
            standing.times.extend(row.finishing_time());
            standing.applies += usize::from(row.applies());
            standing.fastest += usize::from(least.is_some() && row.finishing_time() == least);
        }
    }
    all.retain(|_, standing| standing.applies > 0);
    (all.values_mut()).for_each(|standing| standing.times.sort_by(f64::total_cmp));
    all.into_values().collect()
}

impl Standing<'_> {
    /// The penalised average runtime: a puzzle that is not finished counts as twice the limit.
    fn par_2(&self, puzzles: usize, limit: Duration) -> f64 {
        let penalty = 2.0 * limit.as_secs_f64() * (puzzles - self.times.len()) as f64;
        (self.times.iter().sum::<f64>() + penalty) / puzzles as f64
    }
}

/// A table with the best backend first.
pub(super) fn as_text(comparisons: &[Comparison], limit: Duration) -> String {
    let (mut standings, puzzles) = (standings(comparisons), comparisons.len());
    standings.sort_by(|a, b| a.par_2(puzzles, limit).total_cmp(&b.par_2(puzzles, limit)));
    let cells = |own: &Standing<'_>| {
        let counts = [own.applies, own.times.len(), own.fastest].map(|count| count.to_string());
        [
            &[own.backend.into()],
            &counts[..],
            &[time(own.par_2(puzzles, limit))],
        ]
        .concat()
    };
    let headings = ["Backend", "Applies", "Finished", "Fastest", "PAR-2"];
    format!(
        "# {}\n{}\nPAR-2 is the mean time, with {} for each puzzle that is not finished.\n",
        counted(puzzles, "puzzle"),
        table::aligned(&headings, standings.iter().map(cells)),
        time(2.0 * limit.as_secs_f64())
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::compare::measure::Ending;
    use crate::error::Stop;

    #[test]
    fn par_2_charges_twice_the_limit_for_what_is_stopped_or_does_not_apply() {
        let ending = |seconds: f64| match (seconds, Ending::cut(Stop::TimeLimit, seconds)) {
            (0.0, _) => Ending::Unsupported(String::new()),
            (..10.0, Ending::Ran(mut run)) => {
                run.stopped = None;
                Ending::Ran(run)
            }
            (_, cut) => cut,
        };
        let comparison = |seconds: [f64; 3]| Comparison {
            source: String::new(),
            puzzle: "",
            rows: (["slow", "quick", "never"].into_iter().zip(seconds))
                .map(|(name, seconds)| Row {
                    backend: name.into(),
                    solver: None,
                    endings: vec![ending(seconds)],
                })
                .collect(),
        };
        let all = [
            [2.0, 1.0, 0.0],
            [10.0, 3.0, 0.0],
            [0.0, 4.0, 0.0],
            [6.0, 8.0, 0.0],
        ]
        .map(comparison);
        let text = as_text(&all, Duration::from_secs(10));
        let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        let lines = Vec::from_iter(text.lines().skip(2).map(words));
        assert_eq!(lines[..2], ["quick 4 4 3 4.00 s", "slow 3 2 1 12.0 s"]);
        assert!(!text.contains("never"));
    }
}
