//! Runs one backend in a child process, so that a crash or a runaway costs one row.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use super::measure::Ending;
use crate::cli::arguments::Limits;
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::platform::child::Child;
use crate::solve::Instance;

/// How long past its time limit a child gets to stop by itself.
const GRACE: Duration = Duration::from_millis(1500);

pub(super) struct Runner<'a> {
    /// Holds the puzzle, the child's output, and whatever a killed child leaves behind.
    folder: TempDir,
    model: PathBuf,
    limits: &'a Limits,
    is_count: bool,
    control: &'a Control,
}

fn unable(cause: io::Error) -> Error {
    Error::input(format!("cannot run a backend in its own process: {cause}"))
}

impl<'a> Runner<'a> {
    pub fn new(
        instance: &Instance,
        limits: &'a Limits,
        is_count: bool,
        control: &'a Control,
    ) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(unable)?;
        Ok(Runner {
            model: instance.copy_into(folder.path())?,
            folder,
            limits,
            is_count,
            control,
        })
    }

    /// Runs `backend` this many times, but not again once a run has not finished.
    pub fn repeatedly(&self, backend: &str, times: usize) -> Result<Vec<Ending>> {
        let has_finished = |ending: &Ending| ending.run().is_some_and(|r| r.stopped.is_none());
        let mut endings = Vec::new();
        while endings.len() < times && endings.last().is_none_or(has_finished) {
            endings.push(self.once(backend).map_err(unable)?);
        }
        Ok(endings)
    }

    fn command(&self, backend: &str) -> io::Result<Command> {
        let (limits, folder) = (self.limits, self.folder.path());
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["compare", "--measure", "--json", "--backend", backend]);
        command.args(self.is_count.then_some("--count"));
        for (flag, value) in [
            (
                "--time-limit",
                limits
                    .budget
                    .time_limit
                    .map(|t| t.as_secs_f64().to_string()),
            ),
            (
                "--memory-limit",
                limits.budget.memory_limit.map(|m| m.to_string()),
            ),
            ("--threads", limits.threads.map(|n| n.to_string())),
            ("--seed", limits.seed.map(|n| n.to_string())),
        ] {
            command.args(value.map(|value| format!("{flag}={value}")));
        }
        command.args(limits.stats.then_some("--stats"));
        for solver in &limits.solver {
            command.arg("--solver").arg(solver);
        }
        command.arg(&self.model);
        command.env("TMPDIR", folder).stdin(Stdio::null());
        command.stdout(File::create(folder.join("out"))?);
        command.stderr(File::create(folder.join("err"))?);
        Ok(command)
    }

    fn once(&self, backend: &str) -> io::Result<Ending> {
        let mut child = Child::spawn(&mut self.command(backend)?)?;
        let deadline = self
            .limits
            .budget
            .time_limit
            .map(|time| time.saturating_add(GRACE));
        let most_bytes = self.control.memory_limit().saturating_mul(5) / 4;
        // Sampling is for what the child cannot measure: an external solver, or its own death.
        let mut sampled = 0;
        let mut ending = loop {
            let status = child.poll()?;
            let seconds = child.elapsed().as_secs_f64();
            if self.control.check() == Err(Stop::Interrupt) {
                break Ending::cut(Stop::Interrupt, seconds);
            }
            if let Some(status) = status {
                break self.read(status, seconds)?;
            }
            sampled = child.memory().max(sampled);
            if sampled > most_bytes {
                break Ending::cut(Stop::MemoryLimit, seconds);
            }
            if deadline.is_some_and(|deadline| child.elapsed() > deadline) {
                break Ending::cut(Stop::TimeLimit, seconds);
            }
        };
        if let Ending::Ran(run) = &mut ending {
            run.peak_bytes = run.peak_bytes.max(sampled);
        }
        Ok(ending)
    }

    fn read(&self, status: ExitStatus, seconds: f64) -> io::Result<Ending> {
        let text = |name: &str| {
            let bytes = fs::read(self.folder.path().join(name));
            bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let last_line = text("out")?.lines().next_back().map(String::from);
        let last_line = last_line.unwrap_or_default();
        if let Ok(ending) = serde_json::from_str(&last_line) {
            return Ok(ending);
        }
        // The child ended as any command does that cannot go on, or was killed.
        let said: Value = serde_json::from_str(&last_line).unwrap_or_default();
        if let Ok(stop) = serde_json::from_value(said["stopped"].clone()) {
            return Ok(Ending::cut(stop, seconds));
        }
        let complaints = text("err")?;
        let complaint = complaints.lines().rfind(|line| !line.trim().is_empty());
        Ok(Ending::Failed(
            match said["error"]["message"].as_str().or(complaint) {
                Some(cause) => format!("it ended with {status}: {cause}"),
                None => format!("it ended with {status}"),
            },
        ))
    }
}
