//! What the page's workers call. A question and its answer are JSON, and nothing is kept between
//! two calls, so a worker can be ended at any time.
#![cfg(target_family = "wasm")]

mod games;
mod reading;
mod solving;

use std::sync::LazyLock;

use engine::{Control, Engine, Error, Options, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use reading::Source;

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::standard);

#[wasm_bindgen]
extern "C" {
    /// Tells the page of progress, or of a panic, while a call goes on.
    #[wasm_bindgen(js_namespace = globalThis)]
    fn announce(news: &str);
}

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "kebab-case")]
enum Question {
    Catalogue,
    Example {
        name: String,
    },
    Read {
        source: Source,
    },
    Solve(solving::Question),
    Compare(solving::Comparison),
    View {
        source: Source,
        spots: Vec<usize>,
        cursor: Option<usize>,
    },
    Advise {
        source: Source,
        spots: Vec<usize>,
        seconds: f64,
    },
    Deal {
        source: Source,
        seed: u64,
    },
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        announce(&json!({"panic": panic.to_string()}).to_string())
    }));
}

/// Answers `question`. `bytes` are the file that it is about.
#[wasm_bindgen]
pub fn call(question: &str, bytes: Vec<u8>, memory_limit: u32) -> String {
    let options = Options::default()
        .threads(1)
        .memory_limit(memory_limit.into());
    let question =
        serde_json::from_str(question).map_err(|cause| Error::internal(cause.to_string()));
    let answer = question.and_then(|question| answer(question, bytes, options));
    let refusal = |error: Error| json!({"error": {"message": error.to_string(), "line": error.place().line, "column": error.place().column}});
    answer.unwrap_or_else(refusal).to_string()
}

fn answer(question: Question, bytes: Vec<u8>, options: Options) -> Result<Value> {
    let control = &Control::new(&options);
    match question {
        Question::Catalogue => reading::catalogue(control),
        Question::Example { name } => reading::example(&name, control),
        Question::Read { source } => source.describe(bytes, control),
        Question::Solve(question) => question.answer(bytes, options),
        Question::Compare(question) => question.answer(bytes, options),
        Question::View {
            source,
            spots,
            cursor,
        } => games::view(&source.load(bytes, control)?, &spots, cursor),
        Question::Advise {
            source,
            spots,
            seconds,
        } => games::advise(
            &source.load(bytes, control)?,
            &spots,
            &Control::new(&within(seconds, options)),
        ),
        Question::Deal { source, seed } => {
            let dealt = ENGINE.deal(
                &source.load(bytes, control)?,
                &Control::new(&options.seed(seed)),
            )?;
            Ok(json!({"model": reading::model(&dealt, control)?}))
        }
    }
}

fn within(seconds: f64, options: Options) -> Options {
    let limit = std::time::Duration::try_from_secs_f64(seconds).ok();
    limit.into_iter().fold(options, Options::time_limit)
}
