//! What the page's workers call. A question and its answer are JSON, and nothing is kept between
//! two calls, so a worker can be ended at any time.
#![cfg(target_family = "wasm")]

mod catalogue;
mod entering;
mod games;
mod messages;
mod solving;
mod source;

use std::time::Duration;

use engine::edit::{Edit, Selection};
use engine::{Control, Error, Options, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use solving::Wish;
use source::Source;

#[wasm_bindgen]
extern "C" {
    /// Tells the page of progress, or of a panic, while a call goes on.
    #[wasm_bindgen(js_namespace = globalThis)]
    fn announce(news: &str);
}

/// `page/engine/answers.js` describes the answer to each. `spots` are the choices of a game so far.
#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "kebab-case")]
enum Task {
    Gallery,
    About {
        puzzle: String,
    },
    Example {
        name: String,
    },
    Decode,
    Read,
    Models,
    Sheet,
    Edit {
        selection: Selection,
        edit: Option<Edit>,
        spots: Vec<usize>,
    },
    View {
        spots: Vec<usize>,
        #[serde(default)]
        dragged: Vec<usize>,
        cursor: Option<usize>,
    },
    Advise {
        spots: Vec<usize>,
        seconds: f64,
    },
    Reason {
        spots: Vec<usize>,
    },
    Clashes {
        spots: Vec<usize>,
    },
    Learnt {
        spots: Vec<usize>,
    },
    Deal {
        seed: u64,
        difficulty: Option<String>,
    },
    Solve {
        wish: Wish,
        spots: Vec<usize>,
    },
    Explain,
    Compare {
        wish: Wish,
        seconds: f64,
    },
}

#[derive(Deserialize)]
struct Question {
    #[serde(default)]
    source: Source,
    #[serde(flatten)]
    task: Task,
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
    answer
        .unwrap_or_else(|error| json!({"refused": messages::of_error(&error)}))
        .to_string()
}

fn answer(Question { source, task }: Question, bytes: Vec<u8>, options: Options) -> Result<Value> {
    let control = &Control::new(&options);
    let open = |bytes| source.open(bytes, control);
    match task {
        Task::Gallery => catalogue::gallery(control),
        Task::About { puzzle } => catalogue::about(&source.engine(&bytes)?, &puzzle, options),
        Task::Example { name } => Ok(json!({"text": catalogue::example(&name, control)?})),
        Task::Decode => source.decode(bytes, control),
        Task::Read => Ok(entering::read(&source, bytes, control)),
        Task::Models => open(bytes)?.rewritten(None),
        Task::Sheet => entering::sheet(&open(bytes)?),
        Task::Edit {
            selection,
            edit,
            spots,
        } => entering::edit(&open(bytes)?, &spots, selection, edit),
        Task::View {
            spots,
            dragged,
            cursor,
        } => games::view(&open(bytes)?, &spots, &dragged, cursor),
        Task::Advise { spots, seconds } => {
            games::advise(&open(bytes)?, &spots, &within(seconds, options))
        }
        Task::Reason { spots } => games::reason(&open(bytes)?, &spots, options),
        Task::Clashes { spots } => games::clashes(&open(bytes)?, &spots, options),
        Task::Learnt { spots } => {
            let opened = open(bytes)?;
            opened.rewritten(Some(&games::learnt(&opened, &spots)?))
        }
        Task::Deal { seed, difficulty } => games::deal(
            &open(bytes)?,
            difficulty.as_deref(),
            &Control::new(&options.seed(seed)),
        ),
        Task::Solve { wish, spots } => solving::solve(&open(bytes)?, wish, &spots, options),
        Task::Explain => solving::explain(&open(bytes)?, control),
        Task::Compare { wish, seconds } => solving::compare(&open(bytes)?, wish, seconds, options),
    }
}

/// The limits of `options`, with a time limit that begins now.
fn within(seconds: f64, options: Options) -> Control {
    let limit = Duration::try_from_secs_f64(seconds).ok();
    Control::new(&limit.into_iter().fold(options, Options::time_limit))
}
