//! The command line, run as a user runs it.

#![cfg(feature = "cli")]

mod commands;
mod constraints;
mod covers;
#[cfg(unix)]
mod ends;
mod files;
mod flatzinc;
mod kinds;
#[cfg(unix)]
mod manual;
mod minizinc;
mod planners;
mod proofs;
mod stored;
#[cfg(target_os = "linux")]
mod terminal;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const ENGINE: &str = env!("CARGO_BIN_EXE_engine");

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn fixture(name: &str) -> PathBuf {
    project().join("tests/fixtures").join(name)
}

/// A folder to run the engine in.
struct Scratch(TempDir);

#[derive(Debug)]
struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Scratch {
    fn new() -> Self {
        Scratch(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// The engine with these arguments, which are split at spaces.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(ENGINE);
        command
            .args(words.split(' '))
            .current_dir(self.0.path())
            .env_remove("RUST_BACKTRACE");
        command
    }

    fn run(&self, words: &str) -> Run {
        self.run_with(words, "")
    }

    fn run_with(&self, words: &str, input: &str) -> Run {
        let mut command = assert_cmd::Command::from_std(self.command(words));
        let output = command.write_stdin(input).output().unwrap();
        Run {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    fn text(self, code: i32) -> String {
        assert_eq!(self.code, code, "{self:?}");
        self.out
    }

    #[track_caller]
    fn lines(self, code: i32) -> Vec<Value> {
        let text = self.text(code);
        text.lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    fn json(self, code: i32) -> Value {
        serde_json::from_str(&self.text(code)).unwrap()
    }

    #[track_caller]
    fn is_refusal(&self, naming: &[&str]) {
        assert_eq!(self.code, 2, "{self:?}");
        for word in naming {
            assert!(self.err.contains(word), "no {word:?} in {self:?}");
        }
    }
}
