//! Standard output and standard error, shared by all threads.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde::Serialize;

use super::paint::Palette;
use super::{Exit, messages};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::io::read::bytes::described;
use crate::json;
use crate::platform::threads::locked;

/// Output is gathered up to this size, or until the monitor's next round.
const BUFFER_BYTES: usize = 1 << 16;
/// Work shows its progress once it has lasted this long.
const QUIET: Duration = Duration::from_millis(500);

pub(super) struct Console {
    pub is_json: bool,
    /// The colours of standard output, if it takes any.
    pub palette: Option<Palette>,
    /// Whether standard error is a terminal.
    pub is_watched: bool,
    /// Set by Ctrl-C, and when there is nowhere left to print.
    pub interrupt: Arc<AtomicBool>,
    /// The limits of a reading in progress, which the monitor holds it to.
    pub reading: Mutex<Option<Arc<Control>>>,
    streams: Mutex<Streams>,
}

#[derive(Default)]
struct Streams {
    pending: Vec<u8>,
    failure: Option<io::Error>,
    /// Whether standard output is a terminal, and has a line unfinished.
    is_terminal: bool,
    is_mid_line: bool,
    progress: Option<(Instant, Box<dyn Fn() -> String + Send>)>,
    bar: Option<ProgressBar>,
}

impl Streams {
    fn hide_bar(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Console {
    pub fn new(is_json: bool) -> Self {
        let is_terminal = io::stdout().is_terminal();
        Console {
            is_json,
            palette: is_terminal.then(Palette::of_terminal).flatten(),
            is_watched: io::stderr().is_terminal(),
            interrupt: Arc::default(),
            reading: Mutex::default(),
            streams: Mutex::new(Streams {
                is_terminal,
                ..Streams::default()
            }),
        }
    }

    /// Adds to standard output. A failure interrupts the run, and [`Self::close`] reports it.
    pub fn print(&self, bytes: &[u8]) {
        let mut streams = locked(&self.streams);
        if streams.pending.len() + bytes.len() < BUFFER_BYTES {
            streams.pending.extend_from_slice(bytes);
        } else {
            self.send(&mut streams, bytes);
        }
    }

    /// Prints `value` as one line of JSON.
    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        let mut line = Vec::new();
        json::write(&mut line, value)?;
        line.push(b'\n');
        self.print(&line);
        Ok(())
    }

    /// Writes what is pending, and then `more`.
    fn send(&self, streams: &mut Streams, more: &[u8]) {
        let Some(&last) = more.last().or(streams.pending.last()) else {
            return;
        };
        if streams.is_terminal {
            streams.hide_bar();
            streams.is_mid_line = last != b'\n';
        }
        if streams.failure.is_none() {
            let mut out = io::stdout().lock();
            let written = out
                .write_all(&streams.pending)
                .and_then(|()| out.write_all(more));
            streams.failure = written.and_then(|()| out.flush()).err();
            self.interrupt.fetch_or(streams.failure.is_some(), Relaxed);
        }
        streams.pending.clear();
    }

    /// Writes whole lines to standard error, after all that was printed before them.
    pub fn note(&self, lines: &str) {
        let mut streams = locked(&self.streams);
        self.send(&mut streams, &[]);
        streams.hide_bar();
        if streams.failure.is_none() {
            // There is nowhere to report a failure of standard error.
            let _ = io::stderr().write_all(lines.as_bytes());
        }
    }

    /// Does `work`. On a terminal, once that has taken a while, `describe` says how it is going.
    pub fn showing<T>(
        &self,
        describe: impl Fn() -> String + Send + 'static,
        work: impl FnOnce() -> T,
    ) -> T {
        if !self.is_watched {
            return work();
        }
        locked(&self.streams).progress = Some((Instant::now(), Box::new(describe)));
        let result = work();
        let mut streams = locked(&self.streams);
        streams.progress = None;
        streams.hide_bar();
        result
    }

    /// Flushes the output and redraws the progress.
    pub fn refresh(&self) {
        let streams = &mut *locked(&self.streams);
        self.send(streams, &[]);
        if let Some((began, describe)) = &streams.progress
            && began.elapsed() >= QUIET
            && !streams.is_mid_line
        {
            let bar = streams.bar.get_or_insert_with(ProgressBar::new_spinner);
            bar.set_message(format!(
                "{:.1} s  {}",
                began.elapsed().as_secs_f64(),
                describe()
            ));
            bar.tick();
        }
    }

    /// Flushes the output, and gives the exit code of a command that ended in `exit`.
    pub fn close(&self, exit: Exit) -> Exit {
        let mut streams = locked(&self.streams);
        self.send(&mut streams, &[]);
        streams.progress = None;
        streams.hide_bar();
        match &streams.failure {
            None => exit,
            // The reader has all that it wanted, and its leaving is what stopped the run.
            Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => match exit {
                Exit::Stopped => Exit::Done,
                _ => exit,
            },
            Some(cause) => {
                let error = Error::input(format!("cannot be written: {}", described(cause)));
                let text = messages::as_text(&error.in_file("standard output"), self.is_watched);
                let _ = io::stderr().write_all(text.as_bytes());
                if exit == Exit::Fault {
                    exit
                } else {
                    Exit::Refused
                }
            }
        }
    }
}

impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.print(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.refresh();
        Ok(())
    }
}
