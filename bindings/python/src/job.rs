//! Work on a thread of its own, so that Python's other threads and its signals go on meanwhile.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use engine::{Control, Error, ErrorKind, Options, Result};
use pyo3::prelude::*;

/// What the package calls a model that is given as a dict.
const DICT: &str = "the dict";
/// How long Ctrl-C may go unnoticed.
const SIGNAL_WAIT: Duration = Duration::from_millis(50);
/// As much as the command line has. Other threads of Python may have far less.
const STACK_BYTES: usize = 8 << 20;
/// How far a listing may run ahead of its reader.
const MOST_WAITING: usize = 64;

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it stops the work.
pub struct Job<T> {
    results: Mutex<Receiver<Result<T>>>,
    interrupt: Arc<AtomicBool>,
    /// The process that has its thread, which a fork does not copy.
    process: u32,
}

impl<T: Send + 'static> Job<T> {
    /// `work` may send results before its last, and learns whether they are still wanted.
    pub fn start(
        options: Options,
        work: impl FnOnce(&Control, &dyn Fn(T) -> bool) -> Result<T> + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, results), interrupt) =
            (sync_channel(MOST_WAITING), Arc::<AtomicBool>::default());
        let options = options.interrupt(interrupt.clone());
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let send = |result| sender.send(Ok(result)).is_ok();
                let last = catch_unwind(AssertUnwindSafe(|| work(&Control::new(&options), &send)));
                // Nobody may be waiting any more.
                let _ = sender
                    .send(last.unwrap_or_else(|_| Err(Error::internal("the engine panicked"))));
            })?;
        Ok(Job {
            results: Mutex::new(results),
            interrupt,
            process: std::process::id(),
        })
    }

    pub fn next(&self, py: Python<'_>) -> PyResult<T> {
        if self.process != std::process::id() {
            let cause = "a listing cannot go on after a fork: begin a new one in this process";
            return Err(raised(py, &Error::unsupported(cause))?);
        }
        loop {
            match py.detach(|| locked(&self.results).recv_timeout(SIGNAL_WAIT)) {
                Ok(result) => {
                    return result
                        .map_err(|error| raised(py, &error).unwrap_or_else(|other| other));
                }
                Err(RecvTimeoutError::Timeout) => py
                    .check_signals()
                    .inspect_err(|_| self.interrupt.store(true, Relaxed))?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(raised(py, &Error::internal("the work has ended"))?);
                }
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.interrupt.store(true, Relaxed);
    }
}

/// The package's exception for `error`.
fn raised(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let class = match error.kind() {
        ErrorKind::Input => "InputError",
        ErrorKind::Unsupported => "UnsupportedError",
        ErrorKind::Stopped(_) => "StoppedError",
        _ => "InternalError",
    };
    let mut place = error.place().clone();
    // The lines of a dict are those of JSON that nobody has seen.
    let message = match place.file.take_if(|file| file == DICT) {
        Some(_) => {
            (place.line, place.column) = (None, None);
            error
                .to_string()
                .replacen(&error.place().to_string(), &place.to_string(), 1)
        }
        None => error.to_string(),
    };
    let arguments = (message, &place.file, place.line, place.column, &place.field);
    Ok(PyErr::from_value(
        py.import("puzzle_engine._errors")?
            .getattr(class)?
            .call1(arguments)?,
    ))
}
