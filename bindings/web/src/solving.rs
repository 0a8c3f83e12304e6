//! Solving, counting and comparing, with news of each on the way.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use engine::{Control, ErrorKind, Glimpse, Instance, Options, Report, Request, Result, Solution};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::reading::Source;
use crate::{ENGINE, announce, within};

/// The page is told of progress at most this often.
const NEWS_MILLISECONDS: u64 = 100;
/// Of a puzzle that lists its solutions, the page shows no more.
const MOST_SHOWN: usize = 200;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Wish {
    Solve,
    Unique,
    Count,
}

#[derive(Deserialize)]
pub struct Question {
    source: Source,
    wish: Wish,
}

#[derive(Deserialize)]
pub struct Comparison {
    source: Source,
    wish: Wish,
    seconds: f64,
}

impl Wish {
    fn request(self) -> Request {
        match self {
            Wish::Solve => Request::solve().why(),
            Wish::Unique => Request::unique(),
            Wish::Count => Request::count(),
        }
    }
}

fn watched(options: Options) -> Options {
    let due = AtomicU64::new(NEWS_MILLISECONDS);
    options.improvements(true).watch(move |Glimpse { elapsed, solutions, bound, share, .. }| {
        let now = elapsed.as_millis() as u64;
        if now >= due.load(Relaxed) {
            due.store(now + NEWS_MILLISECONDS, Relaxed);
            let progress = json!({"solutions": solutions, "bound": bound.map(|bound| bound.to_string()), "share": share});
            announce(&json!({"progress": progress}).to_string());
        }
    })
}

/// What a report claims. Numbers are text, as JavaScript's would round them.
fn claims(report: &Report) -> Value {
    let text = |number: Option<i128>| number.map(|number| number.to_string());
    json!({
        "status": report.status,
        "objective": text(report.objective),
        "bound": text(report.bound),
        "maximised": report.is_maximised,
        "count": report.count,
        "atLeast": report.at_least,
        "unique": report.unique,
        "reason": report.reason,
        "stopped": report.stopped,
        "backend": report.backend,
        "seconds": report.elapsed.as_secs_f64(),
    })
}

/// The moves of a game that `solutions` come to, if the puzzle is one.
fn way(instance: &Instance, solutions: &[Solution]) -> Option<Vec<Vec<usize>>> {
    instance.play()?.moves_of(solutions).ok()
}

impl Question {
    pub fn answer(self, bytes: Vec<u8>, options: Options) -> Result<Value> {
        let control = Control::new(&watched(options));
        let instance = self.source.load(bytes, &control)?;
        let (mut solutions, mut found) = (Vec::new(), 0);
        let mut report =
            ENGINE.stream(&instance, &self.wish.request(), &control, |_, solution| {
                // Where there is an objective, each solution takes the place of the one before.
                let objective = solution.objective().filter(|_| self.wish == Wish::Solve);
                if objective.is_some() {
                    (solutions, found) = (Vec::new(), 0);
                }
                found += 1;
                solutions.extend(Some(solution).filter(|_| found <= MOST_SHOWN));
                if let ([only], 1) = (&solutions[..], found) {
                    let best = json!({
                        "objective": objective.map(|objective| objective.to_string()),
                        "text": only.text().to_string(),
                        "svg": only.picture().map(|picture| picture.to_svg()),
                        "way": way(&instance, &solutions),
                    });
                    announce(&json!({"best": best}).to_string());
                }
                Ok(ControlFlow::Continue(()))
            })?;
        let mut answer = claims(&report);
        answer["way"] = json!(way(&instance, &solutions).filter(|_| self.wish == Wish::Solve));
        report.solutions = solutions;
        answer["found"] = json!(found);
        answer["text"] = json!(report.text().to_string());
        answer["svg"] = json!(report.svg());
        Ok(answer)
    }
}

impl Comparison {
    /// Announces each run as it begins and ends, and answers whether they all agree.
    pub fn answer(self, bytes: Vec<u8>, options: Options) -> Result<Value> {
        let control = Control::new(&options);
        let (instance, mut reports) = (self.source.load(bytes, &control)?, Vec::<Report>::new());
        let (catalogue, mut agree) = (ENGINE.catalogue(&control)?, true);
        for name in ["auto"]
            .into_iter()
            .chain(catalogue.backends.iter().map(|backend| backend.name))
        {
            announce(&json!({"running": name}).to_string());
            let control = Control::new(&within(self.seconds, options.clone()).backend(name));
            let report = match ENGINE.stream(&instance, &self.wish.request(), &control, |_, _| {
                Ok(ControlFlow::Continue(()))
            }) {
                Err(error) if error.kind() == ErrorKind::Unsupported && name != "auto" => continue,
                report => report?,
            };
            agree &= reports.iter().all(|other| other.agrees_with(&report));
            announce(&json!({"run": {"name": name, "claims": claims(&report)}}).to_string());
            reports.push(report);
        }
        Ok(json!({"agree": agree}))
    }
}
