//! The command line: one file a command.

use std::process::ExitCode;

use crate::solve::Engine;

/// Runs the command line of this process with the puzzles and backends of `engine`.
pub fn run(_engine: Engine) -> ExitCode {
    ExitCode::from(2)
}
