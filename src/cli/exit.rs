//! The exit codes.

use std::process::ExitCode;

use crate::error::{Error, ErrorKind};
use crate::solve::Status;

/// How a command ended. Of several, the highest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    #[default]
    Done = 0,
    /// There is no solution, or the answer given is wrong.
    No = 1,
    Refused = 2,
    Stopped = 3,
    /// An encoder or a backend is wrong.
    Fault = 4,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Optimal | Status::Solved => Exit::Done,
            Status::Unsolvable => Exit::No,
            Status::Feasible | Status::Unknown => Exit::Stopped,
        }
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Input | ErrorKind::Unsupported => Exit::Refused,
            ErrorKind::Stopped(_) => Exit::Stopped,
            ErrorKind::Internal => Exit::Fault,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        ExitCode::from(exit as u8)
    }
}
