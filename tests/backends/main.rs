//! Backends side by side: `compare`, external solvers, `merge`, and the test kit.

#![cfg(feature = "cli")]

mod compare;
#[cfg(unix)]
mod external;
mod kit;
mod medium_models;
mod merge;
mod outside;
mod sat;
#[path = "../../src/seeded.rs"]
mod seeded;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// A fillit model that is small enough for every backend.
const FILLIT: &str = r###"fillit -D pieces=[["##",".#",".#"],["##","##"],[".#","##",".#"]]"###;

/// A folder to run the binary in, which is also its place for temporary files.
struct Folder(tempfile::TempDir);

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Folder(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("tmp")).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_engine"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.env("TMPDIR", self.path("tmp"));
        command
    }

    /// Runs the binary, and asserts that it leaves no temporary file.
    fn run(&self, arguments: &str) -> Run {
        self.finished(self.command(arguments).output().unwrap())
    }

    fn finished(&self, output: std::process::Output) -> Run {
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0);
        Run {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "{}", self.err);
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// The row of `backend` in the result of a comparison.
fn row<'a>(comparison: &'a Value, backend: &str) -> &'a Value {
    let mut runs = comparison["runs"].as_array().unwrap().iter();
    runs.find(|run| run["backend"] == backend).unwrap()
}
