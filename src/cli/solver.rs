//! The SAT solvers that `--solver` names.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::Context;
use crate::backends::Sat;
use crate::error::{Error, Result};
use crate::show::words::escaped;

/// The backend's name for the solver that was given at `index`.
pub(super) fn backend_name(index: usize) -> String {
    match index {
        0 => "external".into(),
        _ => format!("external-{}", index + 1),
    }
}

/// The program and its arguments. The path of a file is taken whole, whatever is in it.
fn words(command: &OsStr) -> Result<(PathBuf, Vec<String>)> {
    let Some(text) = command.to_str().filter(|_| !Path::new(command).is_file()) else {
        return Ok((command.into(), Vec::new()));
    };
    let refuse = |cause: &str| Error::input(format!("--solver `{}`: {cause}", escaped(text)));
    let words = shell_words::split(text).map_err(|cause| refuse(&cause.to_string()))?;
    let mut words = words.into_iter();
    let program = words.next().ok_or_else(|| refuse("it names no program"))?;
    Ok((program.into(), words.collect()))
}

/// Refuses a solver that cannot be run, before any work is done.
pub(super) fn check(command: &OsStr) -> Result<()> {
    let (program, _) = words(command)?;
    if which::which(&program).is_ok() {
        return Ok(());
    }
    let name = escaped(&program.to_string_lossy());
    let error = Error::input(format!(
        "cannot run the solver `{name}`: there is no such program"
    ));
    Err(match (program.is_file(), program.components().count()) {
        (true, 1) => error.with_help(format!("a program in this folder is `./{name}`")),
        (true, _) => error.with_help("that file is not executable"),
        _ => error,
    })
}

impl Context<'_> {
    pub fn add_solvers(&mut self, commands: &[OsString]) -> Result<()> {
        for (index, command) in commands.iter().enumerate() {
            let (program, arguments) = words(command)?;
            let solver = Sat::external(&backend_name(index), program, arguments);
            self.engine = self.engine.clone().backend(solver);
        }
        Ok(())
    }
}
