//! One backend's runs, as a row of the table and as JSON.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::measure::{Ending, Run};
use crate::cli::table;
use crate::error::Stop;
use crate::solve::Claims;

/// The rows of one puzzle.
pub(super) struct Comparison {
    /// Its file, with the line if that has several.
    pub source: String,
    pub puzzle: &'static str,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub backend: String,
    /// The command, for an external solver.
    pub solver: Option<String>,
    /// At least one, and all but the last finished.
    pub endings: Vec<Ending>,
}

/// Seconds, over the repeats.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Times {
    #[serde(rename = "seconds")]
    pub median: f64,
    #[serde(rename = "seconds_min")]
    pub least: f64,
    #[serde(rename = "seconds_max")]
    pub most: f64,
    pub repeats: usize,
}

impl Row {
    /// The last run speaks for the row, so that no failure is hidden behind a success.
    pub fn ending(&self) -> &Ending {
        &self.endings[self.endings.len() - 1]
    }

    fn runs(&self) -> impl Iterator<Item = &Run> {
        self.endings.iter().filter_map(Ending::run)
    }

    fn stopped(&self) -> Option<Stop> {
        self.ending().run()?.stopped
    }

    pub fn applies(&self) -> bool {
        !matches!(self.ending(), Ending::Unsupported(_))
    }

    pub fn is_interrupted(&self) -> bool {
        self.stopped() == Some(Stop::Interrupt)
    }

    pub fn is_finished(&self) -> bool {
        self.ending().run().is_some() && self.stopped().is_none()
    }

    /// The median time, if the runs finished.
    pub fn finishing_time(&self) -> Option<f64> {
        Some(self.times().filter(|_| self.is_finished())?.median)
    }

    /// The backend that answered, where several took turns.
    pub fn answered_by(&self) -> Option<&str> {
        let named = self.ending().run()?.backend.as_deref();
        named.filter(|&name| name != self.backend)
    }

    pub fn times(&self) -> Option<Times> {
        self.ending().run()?;
        let seconds = self.runs().map(|run| run.seconds);
        let seconds = seconds.sorted_by(f64::total_cmp).collect_vec();
        let repeats = seconds.len();
        Some(Times {
            median: f64::midpoint(seconds[(repeats - 1) / 2], seconds[repeats / 2]),
            least: seconds[0],
            most: seconds[repeats - 1],
            repeats,
        })
    }

    fn peak_bytes(&self) -> Option<u64> {
        self.runs().map(|run| run.peak_bytes).max()
    }

    /// The time over that of the fastest among `all`. Only a finished run has one.
    fn ratio<'a>(&self, all: impl IntoIterator<Item = &'a Row>) -> Option<f64> {
        let time = |row: &Row| Some(row.finishing_time()?.max(1e-9));
        Some(time(self)? / all.into_iter().filter_map(time).reduce(f64::min)?)
    }
}

#[derive(Serialize)]
struct JsonRow<'a> {
    backend: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    solver: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answered_by: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<&'a str>,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(flatten)]
    times: Option<Times>,
    #[serde(skip_serializing_if = "Option::is_none")]
    peak_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ratio: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<&'a IndexMap<String, u64>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Verdict {
    Claims(Box<Claims>),
    None { status: String },
}

pub(super) fn as_json(rows: &[Row]) -> impl Serialize {
    let json = rows.iter().map(|row| {
        let (run, status) = (row.ending().run(), row.ending().status());
        let claims = run.map(|run| Box::new(run.claims.clone()));
        JsonRow {
            backend: &row.backend,
            solver: row.solver.as_deref(),
            answered_by: row.answered_by(),
            model: run.and_then(|run| run.model.as_deref()),
            verdict: claims.map_or(Verdict::None { status }, Verdict::Claims),
            stopped: row.stopped(),
            message: row.ending().trouble(),
            times: row.times(),
            peak_bytes: row.peak_bytes(),
            ratio: row.ratio(rows),
            stats: run.map(|run| &run.stats).filter(|stats| !stats.is_empty()),
        }
    });
    json.collect_vec()
}

pub(super) fn as_table(rows: &[&Row]) -> String {
    let cells = |row: &&Row| {
        let (run, times) = (row.ending().run(), row.times());
        let claims = run.map(|run| &run.claims);
        let repeated = times.filter(|times| times.repeats > 1);
        let mebibytes = |bytes: u64| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20));
        [
            Some(
                row.answered_by()
                    .map_or(row.backend.clone(), |by| format!("{} ({by})", row.backend)),
            ),
            run.and_then(|run| run.model.clone()),
            Some(row.ending().status()),
            claims.and_then(objective),
            claims.and_then(count),
            times.map(|times| time(times.median)),
            repeated.map(|times| format!("{} to {}", time(times.least), time(times.most))),
            row.peak_bytes().map(mebibytes),
            row.ratio(rows.iter().copied()).map(|r| format!("{r:.1}×")),
        ]
    };
    let cells = rows.iter().map(cells).collect_vec();
    let headings = "Backend Model Status Objective Count Time Spread Memory Ratio".split(' ');
    let is_used = |&(column, _): &(usize, &str)| cells.iter().any(|row| row[column].is_some());
    let (columns, headings): (Vec<_>, Vec<_>) = headings.enumerate().filter(is_used).unzip();
    let rows = cells.iter().map(|row| {
        let used = columns.iter().map(|&column| row[column].as_deref());
        used.map(|cell| cell.unwrap_or("-").into()).collect()
    });
    table::aligned(&headings, rows)
}

fn objective(claims: &Claims) -> Option<String> {
    match (claims.objective, claims.bound) {
        (Some(cost), Some(bound)) if bound != cost => {
            Some(format!("{} to {}", bound.min(cost), bound.max(cost)))
        }
        (Some(cost), _) => Some(cost.to_string()),
        (None, bound) if claims.maximise => bound.map(|bound| format!("≤ {bound}")),
        (None, bound) => bound.map(|bound| format!("≥ {bound}")),
    }
}

fn count(claims: &Claims) -> Option<String> {
    const MOST_DIGITS: usize = 60;
    let unfinished = claims.at_least.as_ref().map(|some| format!("≥ {some}"));
    let text = claims
        .count
        .as_ref()
        .map(ToString::to_string)
        .or(unfinished)?;
    Some(match text.len() {
        ..=MOST_DIGITS => text,
        _ => format!("{text:.20}… (--json has all)"),
    })
}

/// A time to about three figures.
pub(super) fn time(seconds: f64) -> String {
    let (number, unit) = match seconds {
        1.0.. => (seconds, "s"),
        _ => (seconds * 1e3, "ms"),
    };
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&n| number < n).count();
    format!("{number:.decimals$} {unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(seconds: &[f64], stopped: Option<Stop>) -> Row {
        let mut endings = seconds
            .iter()
            .map(|&s| Ending::cut(Stop::GaveUp, s))
            .collect_vec();
        for ending in &mut endings {
            if let Ending::Ran(run) = ending {
                run.stopped = stopped;
            }
        }
        Row {
            backend: "any".into(),
            solver: None,
            endings,
        }
    }

    #[test]
    fn the_ratio_is_of_medians_and_ignores_stopped_runs() {
        let stopped = row(&[0.1], Some(Stop::MemoryLimit));
        let rows = [row(&[9.0, 1.0, 2.0], None), row(&[4.0, 8.0], None), stopped];
        let ratios = rows.each_ref().map(|row| row.ratio(&rows));
        assert_eq!(ratios, [Some(1.0), Some(3.0), None]);
    }
}
