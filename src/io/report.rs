//! The result of a run on any puzzle, as JSON, text and SVG.

use std::time::Duration;

use indexmap::IndexMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::explanation::Step;
use super::solution::Solution;
use super::status::Status;
use super::{messages, svg};
use crate::error::Stop;
use crate::model::{Count, Kind};
use crate::prove::Evidence;
use crate::show::Text;

/// The result of a run on any puzzle. A field that does not apply is `None`.
///
/// It serialises as the command line prints it with `--json`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The kind of puzzle.
    pub puzzle: &'static str,
    /// The backend that answered, unless the run stopped before one was chosen.
    pub backend: Option<String>,
    /// The solutions, each checked by the puzzle. Empty where they went to a callback.
    pub solutions: Vec<Solution>,
    /// What is claimed.
    pub status: Status,
    /// The objective of the solution or, for a hint, the number of steps left.
    pub objective: Option<i128>,
    /// No solution is better than this.
    pub bound: Option<i128>,
    /// Whether a higher objective is better, so that the bound is an upper one.
    pub is_maximised: bool,
    /// The number of solutions, from a finished count.
    pub count: Option<Count>,
    /// The solutions that an unfinished count had found.
    pub at_least: Option<Count>,
    /// Whether there is just one solution, where that was asked and settled.
    pub unique: Option<bool>,
    /// The JSON path at which a second solution first differs.
    pub differs_at: Option<String>,
    /// Why there is no solution.
    pub reason: Option<String>,
    /// Whether the puzzle would have one once it is [eased](crate::Puzzle::eased), which that then says too.
    pub has_remedy: bool,
    /// Where that was [asked](crate::Request::why), the indices of some of the puzzle's
    /// [rules](crate::Puzzle::rules) that cannot hold together, though all but any one can.
    pub conflict: Option<Vec<usize>>,
    /// A few cases of those rules that already cannot hold together, in words, if such were found.
    pub conflict_cases: Vec<String>,
    /// For a hint to a puzzle of deduction, the steps that lead to it.
    pub steps: Vec<Step>,
    /// The kind of certificate that [was written](crate::Engine::prove).
    pub proof: Option<String>,
    /// Why the run did not finish.
    pub stopped: Option<Stop>,
    /// The kind of model that the backend solved.
    pub model: Option<Kind>,
    /// How long the run took.
    pub elapsed: Duration,
    /// With [`Options::stats`](crate::Options::stats), the size of that model and the backend's
    /// counters, such as `nodes` or `conflicts`.
    pub stats: Vec<(&'static str, u64)>,
    /// What was guessed in reading, and what looks like a slip.
    pub warnings: Vec<String>,
    pub(crate) evidence: Evidence,
    /// Why a certificate could not be made.
    pub(crate) unproved: Option<String>,
    pub(crate) is_count: bool,
    pub(crate) is_up_to_symmetry: bool,
    pub(crate) shard: Option<ShardIdentity>,
    /// The file and line of a puzzle that is one of several.
    pub(crate) origin: Option<(String, Option<usize>)>,
    /// What the text says after the solutions, a count aside.
    pub(crate) remark: Option<Text>,
}

/// What tells a shard's result from any other. A hash is missing if the run stopped before it.
#[derive(Debug, Serialize)]
pub(crate) struct ShardIdentity {
    pub part: u32,
    pub parts: u32,
    pub model: Option<String>,
    pub split: Option<String>,
}

#[derive(Serialize)]
struct Stats {
    seconds: f64,
    #[serde(flatten)]
    others: IndexMap<&'static str, u64>,
}

impl Report {
    /// As the command line prints it without `--json`.
    pub fn text(&self) -> Text {
        let mut whole = Text::default();
        for (index, solution) in self.solutions.iter().enumerate() {
            let text = solution.text();
            whole.push(solution.gap_before(&text, index as u64));
            whole.push_lines(&text);
        }
        self.conclusion().inspect(|text| whole.push_lines(text));
        whole
    }

    /// The first few solutions side by side as an SVG document, if any can be drawn.
    pub fn svg(&self) -> Option<String> {
        let mut pictures = Vec::new();
        let mut solutions = self.solutions.iter();
        while let Some(solution) = solutions.next().filter(|_| svg::has_room(&pictures)) {
            pictures.push(solution.picture()?);
        }
        (!pictures.is_empty()).then(|| svg::document(&pictures))
    }

    /// Why the run did not finish, in words.
    pub(crate) fn message(&self) -> Option<String> {
        self.unproved
            .clone()
            .or_else(|| self.stopped.map(messages::stopped))
    }

    /// The text after the solutions.
    pub(crate) fn conclusion(&self) -> Option<Text> {
        match (&self.count, &self.at_least) {
            (Some(count), _) => Some(count.to_string().into()),
            (_, Some(count)) => Some(format!("at least {count}").into()),
            _ => self.remark.clone(),
        }
    }

    /// The fields after the solutions, for a writer that has streamed those.
    pub(crate) fn claims(&self) -> impl Serialize {
        Claims(self)
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole<'a, C> {
            puzzle: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            backend: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            solutions: Option<&'a [Solution]>,
            #[serde(flatten)]
            claims: C,
        }
        let whole = Whole {
            puzzle: self.puzzle,
            backend: self.backend.as_deref(),
            solutions: (!self.is_count).then_some(&self.solutions),
            claims: self.claims(),
        };
        whole.serialize(serializer)
    }
}

struct Claims<'a>(&'a Report);

impl Serialize for Claims<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn put<M: SerializeMap>(
            map: &mut M,
            name: &str,
            value: Option<impl Serialize>,
        ) -> Result<(), M::Error> {
            value.map_or(Ok(()), |value| map.serialize_entry(name, &value))
        }
        let (report, mut fields) = (self.0, serializer.serialize_map(None)?);
        let (map, origin) = (&mut fields, report.origin.as_ref());
        put(map, "unique", report.unique)?;
        put(map, "differs_at", report.differs_at.as_ref())?;
        put(map, "shard", report.shard.as_ref())?;
        put(
            map,
            "up_to_symmetry",
            report.is_up_to_symmetry.then_some(true),
        )?;
        put(map, "status", Some(report.status))?;
        put(map, "objective", report.objective)?;
        put(map, "bound", report.bound)?;
        put(map, "count", report.count.as_ref())?;
        put(map, "at_least", report.at_least.as_ref())?;
        put(map, "reason", report.reason.as_ref())?;
        put(map, "conflict", report.conflict.as_ref())?;
        put(
            map,
            "conflict_cases",
            Some(&report.conflict_cases).filter(|own| !own.is_empty()),
        )?;
        put(
            map,
            "steps",
            Some(&report.steps).filter(|own| !own.is_empty()),
        )?;
        put(map, "proof", report.proof.as_ref())?;
        put(
            map,
            "warnings",
            Some(&report.warnings).filter(|own| !own.is_empty()),
        )?;
        put(map, "stopped", report.stopped)?;
        put(map, "message", report.message())?;
        put(map, "model", report.model.map(|kind| kind.to_string()))?;
        put(map, "file", origin.map(|(file, _)| file))?;
        put(map, "line", origin.and_then(|(_, line)| *line))?;
        let seconds = report.elapsed.as_micros() as f64 / 1e6;
        let others = report.stats.iter().copied();
        let others = others.filter(|&(name, _)| name != "seconds").collect();
        put(map, "stats", Some(Stats { seconds, others }))?;
        fields.end()
    }
}
