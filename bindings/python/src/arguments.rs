//! What the Python package passes in, each from the attributes of one of its objects.

use std::path::PathBuf;
use std::time::Duration;

use engine::{Control, Error, Input, Instance, Options, Request, Result};
use pyo3::prelude::*;

use crate::{ALLOCATOR, ENGINE};

/// A file, or else text that stands for one of that name.
#[derive(FromPyObject)]
pub struct Source {
    path: PathBuf,
    text: Option<String>,
    format: Option<String>,
    settings: Vec<(String, String)>,
    /// Which of several puzzles.
    index: Option<usize>,
}

impl Source {
    /// Does `work` on its puzzle, and gives an error its place.
    pub fn with_puzzle<T>(
        self,
        control: &Control,
        work: impl FnOnce(&Instance) -> Result<T>,
    ) -> Result<T> {
        let index = self.index;
        let document = ENGINE.open(self.input(), control)?;
        let absent = |index| Error::input(format!("there is no puzzle of index {index}"));
        let entry = match index {
            Some(index) => document.entries().nth(index).ok_or_else(|| absent(index)),
            None => document
                .only()
                .map_err(|error| error.with_help("index=0 takes the first")),
        }?;
        work(&ENGINE.read(&entry)?).map_err(|error| entry.locate(error))
    }

    pub fn load(self, control: &Control) -> Result<Instance> {
        self.with_puzzle(control, |instance| Ok(instance.clone()))
    }

    pub fn input(self) -> Input {
        let input = match self.text {
            Some(text) => Input::bytes(self.path.to_string_lossy(), text),
            None => Input::file(self.path),
        };
        let input = self.format.into_iter().fold(input, Input::format);
        self.settings
            .into_iter()
            .fold(input, |input, (key, value)| input.set(key, value))
    }
}

#[derive(FromPyObject)]
pub struct Question {
    task: String,
    limit: Option<u64>,
    shard: Option<(u32, u32)>,
    up_to_symmetry: bool,
    why: bool,
    pub proof: Option<PathBuf>,
}

impl Question {
    pub fn request(&self) -> Result<Request> {
        let request = match (&*self.task, self.shard) {
            ("solve", _) => Request::solve(),
            ("list", _) => Request::list(self.limit),
            ("unique", _) => Request::unique(),
            ("hint", _) => Request::hint(),
            ("count", None) => Request::count(),
            ("count", Some((part, parts))) => Request::count_shard(part, parts)?,
            (other, _) => return Err(Error::internal(format!("there is no task `{other}`"))),
        };
        let request = if self.up_to_symmetry {
            request.up_to_symmetry()
        } else {
            request
        };
        Ok(if self.why { request.why() } else { request })
    }
}

#[derive(FromPyObject)]
pub struct Limits {
    backend: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
    threads: Option<usize>,
    seed: Option<u64>,
    stats: bool,
}

impl Limits {
    pub fn options(self) -> Options {
        // A time that is too long to hold is no limit.
        let time_limit = self
            .time_limit
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let mut options = Options::default()
            .stats(self.stats)
            .memory_gauge(|| ALLOCATOR.allocated() as u64);
        options = self.backend.into_iter().fold(options, Options::backend);
        options = time_limit.into_iter().fold(options, Options::time_limit);
        options = self
            .memory_limit
            .into_iter()
            .fold(options, Options::memory_limit);
        options = self.threads.into_iter().fold(options, Options::threads);
        self.seed.into_iter().fold(options, Options::seed)
    }
}
