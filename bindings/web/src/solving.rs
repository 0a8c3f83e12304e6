//! Solving, counting, explaining and comparing, with news of each on the way.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use engine::{Control, ErrorKind, Glimpse, Options, Report, Request, Result, Solution};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::played;
use crate::messages::without_setting;
use crate::source::Opened;
use crate::{announce, within};

/// The page is told of progress at most this often.
const NEWS_MILLISECONDS: u64 = 100;
/// Of a puzzle that lists its solutions, the page shows no more.
const MOST_SHOWN: usize = 200;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wish {
    Solve,
    Unique,
    Count,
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
        "isMaximised": report.is_maximised,
        "count": report.count,
        "atLeast": report.at_least,
        "unique": report.unique,
        "reason": report.reason.as_deref().map(without_setting),
        "hasRemedy": report.has_remedy,
        "stopped": report.stopped,
        "backend": report.backend,
        "seconds": report.elapsed.as_secs_f64(),
    })
}

fn frame(solution: &Solution) -> Value {
    json!({"text": solution.plain_text().to_string(), "svg": solution.picture().map(|own| own.to_svg())})
}

/// Answers `wish` about what is left of the puzzle after the choices `spots` of its game.
pub fn solve(opened: &Opened, wish: Wish, spots: &[usize], options: Options) -> Result<Value> {
    let (engine, entry, control) = (
        opened.engine(),
        opened.entry()?,
        Control::new(&watched(options.clone())),
    );
    let (whole, game) = (
        opened.instance()?,
        played(opened, spots).ok().map(|own| own.0),
    );
    let instance = match &game {
        Some(game) if !spots.is_empty() => game.remaining()?,
        _ => whole,
    };
    let way = |solutions: &[Solution]| {
        game.as_ref()
            .filter(|_| wish == Wish::Solve && !solutions.is_empty())?
            .moves_of(solutions)
            .ok()
    };
    let (mut solutions, mut found) = (Vec::new(), 0);
    let report = engine.stream(&instance, &wish.request(), &control, |_, solution| {
        // Where there is an objective, each solution takes the place of the one before.
        let objective = solution.objective().filter(|_| wish == Wish::Solve);
        if objective.is_some() {
            (solutions, found) = (Vec::new(), 0);
        }
        found += 1;
        solutions.extend(Some(solution).filter(|_| found <= MOST_SHOWN));
        if let ([only], 1) = (&solutions[..], found) {
            let best = json!({"objective": objective.map(|own| own.to_string()), "frames": [frame(only)], "way": way(&solutions)});
            announce(&json!({"best": best}).to_string());
        }
        Ok(ControlFlow::Continue(()))
    });
    let report = report.map_err(|error| entry.locate(error))?;
    let (mut answer, way) = (claims(&report), way(&solutions));
    let sample = || {
        engine
            .report(&instance, &Request::list(Some(1)), &within(1.0, options))
            .ok()?
            .solutions
            .pop()
    };
    let has_objective = || {
        solutions
            .first()
            .map_or_else(|| sample()?.objective(), Solution::objective)
            .is_some()
    };
    answer["ignoresObjective"] = json!(wish != Wish::Solve && has_objective());
    answer["unit"] = json!(game.as_ref().and_then(|own| own.unit()));
    answer["endsInQuestion"] = json!(way.as_ref().zip(game).is_some_and(|(way, mut game)| {
        way.concat()
            .into_iter()
            .all(|spot| game.choose(spot).is_ok())
            && game.question().is_some()
    }));
    let rules = report
        .conflict
        .as_ref()
        .map(|_| instance.rules())
        .unwrap_or_default();
    let conflict = report
        .conflict
        .iter()
        .flatten()
        .filter_map(|&own| rules.get(own));
    answer["conflict"] = json!(match &report.conflict_cases[..] {
        [] => Vec::from_iter(conflict),
        cases => Vec::from_iter(cases),
    });
    (answer["way"], answer["found"]) = (json!(way), json!(found));
    answer["frames"] = solutions.iter().map(frame).collect();
    Ok(answer)
}

pub fn explain(opened: &Opened, control: &Control) -> Result<Value> {
    let explanation = opened
        .engine()
        .explain(&opened.instance()?, None, true, control)?;
    let steps = explanation.steps.iter().enumerate();
    let frames = steps.map(|(at, step)| json!({"text": step.text, "svg": explanation.pictures().get(at).map(|own| own.to_svg())}));
    Ok(
        json!({"frames": Vec::from_iter(frames), "reason": explanation.reason, "stopped": explanation.stopped, "difficulty": explanation.difficulty}),
    )
}

/// Announces each run as it begins and ends, and answers whether they all agree.
pub fn compare(opened: &Opened, wish: Wish, seconds: f64, options: Options) -> Result<Value> {
    let (engine, instance, mut reports) =
        (opened.engine(), opened.instance()?, Vec::<Report>::new());
    let (catalogue, mut agree) = (
        crate::source::ENGINE.catalogue(&Control::new(&options))?,
        true,
    );
    for name in ["auto"]
        .into_iter()
        .chain(catalogue.backends.iter().map(|backend| backend.name))
    {
        announce(&json!({"running": name}).to_string());
        let control = within(seconds, options.clone().backend(name));
        let report = match engine.stream(&instance, &wish.request(), &control, |_, _| {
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
