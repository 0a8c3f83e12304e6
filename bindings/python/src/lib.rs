//! The extension module under the Python package. Models and answers cross as JSON.

mod arguments;
mod job;

use std::alloc::System;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use cap::Cap;
use engine::{Control, Difficulty, Engine, Entry, Error, Input, Instance, Report, Result, Wishes};
use pyo3::prelude::*;
use serde::Serialize;

use arguments::{Limits, Question, Source};
use job::{Job, locked};

/// Counts the engine's own memory. Python goes on beside a listing, and its objects must not count.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::standard);

fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|cause| Error::internal(cause.to_string()))
}

/// A report, which is drawn only if that is asked for.
#[pyclass(frozen)]
struct Answer {
    report: Mutex<Report>,
    #[pyo3(get)]
    json: String,
    #[pyo3(get)]
    warnings: Vec<String>,
}

impl Answer {
    fn of(report: Report) -> Result<Self> {
        Ok(Answer {
            json: json(&report)?,
            warnings: report.warnings.clone(),
            report: Mutex::new(report),
        })
    }
}

/// The JSON, the text and the picture.
type Snapshot = (String, String, Option<String>);

#[pymethods]
impl Answer {
    fn text(&self, py: Python<'_>) -> String {
        py.detach(|| locked(&self.report).text().to_string())
    }

    fn svg(&self, py: Python<'_>) -> Option<String> {
        py.detach(|| locked(&self.report).svg())
    }

    /// A copy, or one in another process, keeps only what the report says and shows.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Snapshot)> {
        let class = py.import("puzzle_engine._results")?.getattr("Snapshot")?;
        Ok((class, (self.json.clone(), self.text(py), self.svg(py))))
    }

    fn agrees_with(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || locked(&self.report).agrees_with(&locked(&other.report))
    }
}

/// Each solution as JSON, and last the report.
#[derive(IntoPyObject)]
#[expect(clippy::large_enum_variant, reason = "only a few wait at a time")]
enum Step {
    Solution(String),
    End(Answer),
}

/// A listing under way. It waits while its reader does, and ends when it is dropped.
#[pyclass(frozen)]
struct Stream(Job<Step>);

#[pymethods]
impl Stream {
    fn next(&self, py: Python<'_>) -> PyResult<Step> {
        self.0.next(py)
    }
}

/// With `on_solution`, each solution is given to that as JSON. An exception in it ends the run.
#[pyfunction]
#[pyo3(signature = (source, question, limits, on_solution = None))]
fn answer(
    py: Python<'_>,
    source: Source,
    question: Question,
    limits: Limits,
    on_solution: Option<Bound<'_, PyAny>>,
) -> PyResult<Answer> {
    let is_watched = on_solution.is_some();
    let options = limits
        .options()
        .proof(question.proof.as_deref())
        .improvements(is_watched);
    let job = Job::start(options, move |control, send| {
        source.with_puzzle(control, |instance| {
            let (request, mut solutions) = (question.request()?, Vec::new());
            let mut report = ENGINE.stream(instance, &request, control, |_, solution| {
                if is_watched {
                    send(Step::Solution(json(&solution)?));
                }
                solutions.push(solution);
                Ok(ControlFlow::Continue(()))
            })?;
            if is_watched && report.objective.is_some() {
                // Each was an improvement on the one before.
                solutions.drain(..solutions.len().saturating_sub(1));
            }
            report.solutions = solutions;
            if let Some(path) = &question.proof {
                ENGINE.prove(instance, &mut report, path, control)?;
            }
            Answer::of(report).map(Step::End)
        })
    })?;
    loop {
        match (job.next(py)?, &on_solution) {
            (Step::End(answer), _) => return Ok(answer),
            (Step::Solution(solution), Some(call)) => drop(call.call1((solution,))?),
            _ => {}
        }
    }
}

#[pyfunction]
fn stream(source: Source, question: Question, limits: Limits) -> PyResult<Stream> {
    let job = Job::start(limits.options(), move |control, send| {
        let instance = source.load(control)?;
        let report = ENGINE.stream(&instance, &question.request()?, control, |_, solution| {
            Ok(if send(Step::Solution(json(&solution)?)) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        });
        Answer::of(report?).map(Step::End)
    });
    job.map(Stream)
}

/// Does `work` on a logic puzzle and a position of it.
fn from_position<T: Send + 'static>(
    py: Python<'_>,
    (source, position, limits): (Source, Option<Source>, Limits),
    work: fn(&Instance, Option<&Entry<'_>>, &Control) -> Result<T>,
) -> PyResult<T> {
    let job = Job::start(limits.options(), move |control, _| {
        let document = position
            .map(|own| ENGINE.open(own.input(), control))
            .transpose()?;
        let position = document.as_ref().map(|own| own.only()).transpose()?;
        work(&source.load(control)?, position.as_ref(), control)
    });
    job?.next(py)
}

#[pyfunction]
fn explain(
    py: Python<'_>,
    source: Source,
    position: Option<Source>,
    limits: Limits,
) -> PyResult<Snapshot> {
    from_position(
        py,
        (source, position, limits),
        |instance, position, control| {
            let steps = ENGINE.explain(instance, position, true, control)?;
            Ok((json(&steps)?, steps.text().to_string(), steps.svg()))
        },
    )
}

#[pyfunction]
fn hint_from(py: Python<'_>, source: Source, position: Source, limits: Limits) -> PyResult<Answer> {
    from_position(
        py,
        (source, Some(position), limits),
        |instance, position, control| Answer::of(ENGINE.hint_from(instance, position, control)?),
    )
}

/// The verdict as JSON and as text.
#[pyfunction]
fn check(
    py: Python<'_>,
    source: Source,
    answer: Source,
    limits: Limits,
) -> PyResult<(String, String)> {
    let job = Job::start(limits.options(), move |control, _| {
        let instance = source.load(control)?;
        let verdict = ENGINE.check(
            &instance,
            &ENGINE.open(answer.input(), control)?.only()?,
            control,
        )?;
        Ok((json(&verdict)?, verdict.to_string()))
    });
    job?.next(py)
}

/// The verification as JSON and as text.
#[pyfunction]
fn verify(
    py: Python<'_>,
    source: Source,
    proof: PathBuf,
    limits: Limits,
) -> PyResult<(String, String)> {
    let job = Job::start(limits.options(), move |control, _| {
        let verification = ENGINE.verify(&source.load(control)?, &proof, control)?;
        Ok((json(&verification)?, verification.to_string()))
    });
    job?.next(py)
}

fn exported(instance: &Instance, format: &str, control: &Control) -> Result<(String, Vec<String>)> {
    let mut text = Vec::new();
    let warnings = ENGINE.export(instance, format, control, &mut text)?;
    Ok((
        String::from_utf8_lossy(&text).into(),
        [instance.warnings(), &warnings].concat(),
    ))
}

/// The model, as JSON, of the puzzle that `make` gives.
fn model(
    py: Python<'_>,
    limits: Limits,
    make: impl FnOnce(&Control) -> Result<Instance> + Send + 'static,
) -> PyResult<String> {
    let job = Job::start(limits.options(), move |control, _| {
        Ok(exported(&make(control)?, "jsonl", control)?.0)
    });
    job?.next(py)
}

/// The text, and the warnings.
#[pyfunction]
fn export(
    py: Python<'_>,
    source: Source,
    format: String,
    limits: Limits,
) -> PyResult<(String, Vec<String>)> {
    Job::start(limits.options(), move |control, _| {
        exported(&source.load(control)?, &format, control)
    })?
    .next(py)
}

#[pyfunction]
fn example(py: Python<'_>, name: String, limits: Limits) -> PyResult<String> {
    model(py, limits, move |control| {
        ENGINE.load(Input::example(name), control)
    })
}

#[pyfunction]
fn generate(
    py: Python<'_>,
    puzzle: String,
    settings: Vec<(String, String)>,
    min_moves: u64,
    difficulty: Option<String>,
    limits: Limits,
) -> PyResult<String> {
    let wishes = settings.into_iter().fold(
        Wishes::default().min_moves(min_moves),
        |wishes, (key, value)| wishes.set(key, value),
    );
    model(py, limits, move |control| {
        let wishes = match difficulty.as_deref() {
            None => wishes,
            Some("easy") => wishes.difficulty(Difficulty::Easy),
            Some("medium") => wishes.difficulty(Difficulty::Medium),
            Some("hard") => wishes.difficulty(Difficulty::Hard),
            Some(_) => return Err(Error::input("give easy, medium or hard").in_field("difficulty")),
        };
        ENGINE.generate(&puzzle, &wishes, control)
    })
}

#[pyfunction]
fn catalogue(py: Python<'_>, limits: Limits) -> PyResult<String> {
    Job::start(limits.options(), |control, _| {
        json(&ENGINE.catalogue(control)?)
    })?
    .next(py)
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        Answer, Stream, answer, catalogue, check, example, explain, export, generate, hint_from,
        stream, verify,
    };
}
