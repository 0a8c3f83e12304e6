//! The arguments that several commands take.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};

use super::{Context, solver};
use crate::control::Options;
use crate::error::Result;
use crate::io::read::Setting;

/// Where the puzzles come from.
#[derive(Args, Clone, Default)]
pub(super) struct Sources {
    /// Puzzle files in any format, or links; `-` is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Take a built-in model in place of a file
    #[arg(long, value_name = "NAME")]
    pub example: Vec<String>,
    /// Read the files in this format, whatever their endings and content
    #[arg(long, value_name = "NAME")]
    pub format: Option<String>,
    /// Set a field of the model, as JSON where that suits the field and else as text
    #[arg(short = 'D', value_name = "KEY=VALUE", value_parser = setting)]
    pub settings: Vec<Setting>,
    /// Set an entry of `data` from a file of JSON or CSV
    #[arg(long, value_name = "NAME=FILE", value_parser = setting)]
    pub data: Vec<Setting>,
    #[arg(skip)]
    pub is_strict: bool,
}

/// How they are solved.
#[derive(Args, Clone)]
pub(super) struct Limits {
    /// Use this backend alone [default: auto, in which those that suit the model take turns]
    #[arg(long, value_name = "NAME")]
    pub backend: Option<String>,
    /// Add the backend `external`: a SAT solver that takes a DIMACS file and prints s and v lines, with any arguments
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    pub solver: Vec<OsString>,
    #[command(flatten)]
    pub budget: Budget,
    /// Use at most this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub threads: Option<u32>,
    /// Seed every random choice [default: fixed, but fresh for a new puzzle]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Show the model's size and the backend's own counters
    #[arg(long)]
    pub stats: bool,
}

/// What a run may take.
#[derive(Args, Clone)]
pub(super) struct Budget {
    /// Stop each puzzle after this long, reading and encoding included
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Stop before using more memory than this, such as 200M or 4G [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
}

impl Context<'_> {
    /// `--format` and `--example` may name the file of a kind.
    pub fn know_format(&mut self, sources: &Sources) -> Result<()> {
        sources
            .format
            .iter()
            .chain(&sources.example)
            .try_for_each(|name| self.know_kind(name))
    }

    /// Refuses a name that no backend has.
    pub fn check_backend(&self, name: &str) -> Result<()> {
        match self.engine.backend_named(name) {
            Err(error) if name == "external" => Err(error.with_help("--solver PROGRAM adds it")),
            found => found.map(drop),
        }
    }

    /// The options of each run, which Ctrl-C stops.
    pub fn options(&mut self, limits: &Limits) -> Result<Options> {
        limits
            .solver
            .iter()
            .try_for_each(|one| solver::check(one))?;
        self.add_solvers(&limits.solver)?;
        if let Some(name) = &limits.backend {
            self.check_backend(name)?;
        }
        Ok(Options {
            backend: limits.backend.clone(),
            threads: limits.threads.map(|threads| threads as usize),
            seed: limits.seed.unwrap_or_default(),
            wants_stats: limits.stats,
            ..self.limited(&limits.budget)
        })
    }

    /// The options of work that needs no backend.
    pub fn limited(&self, budget: &Budget) -> Options {
        Options {
            time_limit: budget.time_limit,
            memory_limit: budget.memory_limit,
            interrupt: Some(self.console.interrupt.clone()),
            ..Options::default()
        }
    }
}

pub(super) fn setting(text: &str) -> Result<Setting, &'static str> {
    match text.split_once('=') {
        Some((key, value)) if !key.is_empty() => Ok((key.into(), value.into())),
        _ => Err("expected KEY=VALUE, such as size=4"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds, such as 10 or 0.5")
}

/// Bytes, or powers of 1,024 of them.
fn size(text: &str) -> Result<u64, &'static str> {
    let lower = text.to_ascii_lowercase();
    let number = lower.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let power = match &lower[number.len()..] {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(1),
        "m" | "mb" | "mib" => Some(2),
        "g" | "gb" | "gib" => Some(3),
        "t" | "tb" | "tib" => Some(4),
        _ => None,
    };
    let parts = number.trim().parse::<f64>().ok().zip(power);
    let bytes = parts.map(|(number, power)| (number * 1024_f64.powi(power)) as u64);
    bytes
        .filter(|&bytes| bytes > 0)
        .ok_or("expected a size, such as 200M or 4G")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_are_read_or_refused() {
        assert_eq!(size("200M"), Ok(200 << 20));
        assert_eq!(size("1.5GiB"), Ok(3 << 29));
        assert_eq!(seconds("0.5"), Ok(Duration::from_millis(500)));
        for bad in ["", "-1", "nan", "inf", "5x", "M"] {
            assert!(size(bad).is_err() && seconds(bad).is_err(), "{bad}");
        }
    }
}
