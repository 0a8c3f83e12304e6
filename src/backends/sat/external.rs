//! Any program that takes the path of a DIMACS file and prints `s` and `v` lines.
//!
//! It is run afresh for each question. An assignment is verified against every clause, but
//! `s UNSATISFIABLE` has to be believed: only a comparison with another backend can expose it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use super::{Solver, Verdict};
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::model::{Cnf, holds, variable_of};
use crate::platform::child::Child;
use crate::show::words::escaped;

/// A program that prints more than this, beside its assignment, is taken to have run away.
const MOST_CHATTER_BYTES: u64 = 1 << 28;

struct External<'a> {
    program: PathBuf,
    arguments: Vec<String>,
    control: &'a Control,
    cnf: Cnf,
}

pub(super) fn start(
    program: PathBuf,
    arguments: Vec<String>,
    control: &Control,
) -> Box<dyn Solver + '_> {
    Box::new(External {
        program,
        arguments,
        control,
        cnf: Cnf::default(),
    })
}

/// What a solver has printed.
#[derive(Default)]
struct Output {
    /// What follows `s`.
    verdict: Option<String>,
    /// Those on the `v` lines, if there are any. A variable that is on none is false.
    values: Option<Vec<bool>>,
    /// CaDiCaL at a limit of its own says so only in a comment.
    has_given_up: bool,
    /// MiniSat prints its verdict without the `s`, and its values only into a file.
    has_bare_verdict: bool,
}

/// A file whose reads and writes fail once the run must stop.
struct Limited<'a>(&'a File, &'a Control);

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(|_| io::ErrorKind::Other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Read for Limited<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(|_| io::ErrorKind::Other)?;
        self.0.read(bytes)
    }
}

impl Solver for External<'_> {
    fn add(&mut self, clause: &[i32]) {
        self.cnf.clauses.push(clause.iter().copied());
    }

    fn solve(&mut self, variables: usize, assumed: &[i32], _: &mut u64) -> Result<Verdict> {
        self.cnf.variables = variables;
        let lasting = self.cnf.clauses.len();
        assumed.iter().for_each(|&literal| self.add(&[literal]));
        let answer = self
            .ask()
            .map(|values| values.map_or(Verdict::Refuted, Verdict::Solved));
        self.cnf.clauses.truncate(lasting);
        // Whatever went wrong at a limit went wrong because of it.
        answer.or_else(|error| {
            self.control
                .check()
                .map_or_else(|s| Err(s.into()), |()| Err(error))
        })
    }
}

impl External<'_> {
    fn name(&self) -> String {
        format!("the solver `{}`", escaped(&self.program.to_string_lossy()))
    }

    fn fault(&self, fault: impl std::fmt::Display) -> Error {
        Error::internal(format!("{} {fault}", self.name()))
    }

    fn ask(&self) -> Result<Option<Vec<bool>>> {
        let input = tempfile::Builder::new().suffix(".cnf").tempfile();
        let input = input.map_err(file_error)?;
        let written = self
            .cnf
            .write_dimacs(&mut Limited(input.as_file(), self.control));
        written.map_err(file_error)?;
        // Files, unlike pipes, need no thread to drain them.
        let mut output = tempfile::tempfile().map_err(file_error)?;
        let mut complaints = tempfile::tempfile().map_err(file_error)?;
        let status = self.run(input.path(), [&output, &complaints])?;
        output.rewind().map_err(file_error)?;
        let said = self.read(BufReader::new(Limited(&output, self.control)))?;
        let name = self.name();
        match said.verdict.as_deref() {
            Some("SATISFIABLE") => self.verified(said.values).map(Some),
            Some("UNSATISFIABLE") => Ok(None),
            Some("UNKNOWN" | "INDETERMINATE") => Err(Stop::GaveUp.into()),
            Some(other) => Err(self.fault(format!("answered `s {}`", escaped(other)))),
            None if said.has_given_up => Err(Stop::GaveUp.into()),
            None if said.has_bare_verdict => {
                let cause =
                    format!("{name} prints a verdict with no `s` before it, as MiniSat does");
                Err(Error::input(cause).with_help(
                    "MiniSat is not supported as it is; run it by a script that prints its result \
                     file as `s` and `v` lines, such as the one in docs/methods/sat.md",
                ))
            }
            None => {
                // Ctrl-C reaches the program too, and may end it before this process has noticed.
                std::thread::sleep(Duration::from_millis(50));
                let error = Error::input(format!("{name} ended with {status} and no `s` line"));
                Err(match first_line(&mut complaints) {
                    Some(line) => error.with_help(format!("it said: {}", escaped(&line))),
                    None => error,
                })
            }
        }
    }

    fn verified(&self, values: Option<Vec<bool>>) -> Result<Vec<bool>> {
        let Some(values) = values.or((self.cnf.variables == 0).then(Vec::new)) else {
            let cause = format!("{} says SATISFIABLE, but prints no values", self.name());
            return Err(Error::input(cause).with_help(
                "an answer is never taken unchecked; give it the argument that makes it print `v` \
                 lines, as in --solver 'glucose -model'",
            ));
        };
        let satisfies = |clause: &[i32]| clause.iter().any(|&literal| holds(literal, &values));
        match self.cnf.clauses().all(satisfies) {
            true => Ok(values),
            false => Err(self.fault("gave an assignment that breaks a clause")),
        }
    }

    fn run(&self, input: &Path, outputs: [&File; 2]) -> Result<ExitStatus> {
        let [stdout, stderr] = outputs.map(|file| file.try_clone().map_err(file_error));
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .arg(input)
            .stdin(Stdio::null());
        let failed = |cause| Error::input(format!("cannot run {}: {cause}", self.name()));
        let mut child = Child::spawn(command.stdout(stdout?).stderr(stderr?)).map_err(failed)?;
        let most_bytes = MOST_CHATTER_BYTES + 16 * self.cnf.variables as u64;
        let is_overfull = |file: &&File| file.metadata().is_ok_and(|file| file.len() > most_bytes);
        loop {
            if let Some(status) = child.poll().map_err(failed)? {
                return Ok(status);
            }
            self.control.check()?;
            if child.memory() > self.control.spare_memory() {
                return Err(Stop::MemoryLimit.into());
            }
            if outputs.iter().any(is_overfull) {
                return Err(self.fault("printed over 256 MiB"));
            }
        }
    }

    fn read(&self, output: impl BufRead) -> Result<Output> {
        let mut said = Output::default();
        for line in output.split(b'\n') {
            let line = line.map_err(file_error)?;
            let line = String::from_utf8_lossy(&line);
            let mut words = line.split_whitespace();
            match words.next() {
                Some("s") => {
                    let word = words.next().unwrap_or_default();
                    if said
                        .verdict
                        .replace(word.into())
                        .is_some_and(|old| old != word)
                    {
                        return Err(self.fault("printed two `s` lines that differ"));
                    }
                }
                Some("v") => {
                    let values = said
                        .values
                        .get_or_insert_with(|| vec![false; self.cnf.variables]);
                    words.try_for_each(|word| self.assign(word, values))?;
                }
                Some("c") => said.has_given_up |= words.eq(["UNKNOWN"]),
                Some("SATISFIABLE" | "UNSATISFIABLE" | "INDETERMINATE") => {
                    said.has_bare_verdict = true
                }
                _ => {}
            }
        }
        Ok(said)
    }

    fn assign(&self, word: &str, values: &mut [bool]) -> Result<()> {
        match word.parse::<i32>() {
            Ok(0) => {}
            Ok(literal) if variable_of(literal) < values.len() => {
                values[variable_of(literal)] = literal > 0;
            }
            _ => return Err(self.fault(format!("gave `{:.40}` as a literal", escaped(word)))),
        }
        Ok(())
    }
}

fn file_error(cause: io::Error) -> Error {
    Error::input(format!(
        "cannot use a temporary file for the solver: {cause}"
    ))
}

fn first_line(file: &mut File) -> Option<String> {
    file.rewind().ok()?;
    let line = BufReader::new(file.take(300)).lines().next()?.ok()?;
    Some(line).filter(|line| !line.trim().is_empty())
}

/// Reads `output` as a solver's answer about a few variables, for the fuzzer and its tests.
#[cfg(any(test, fuzzing))]
pub(crate) fn read_output(output: &[u8], control: &Control) -> Result<()> {
    let cnf = Cnf {
        variables: 9,
        ..Cnf::default()
    };
    let program = PathBuf::from("solver");
    External {
        program,
        arguments: Vec::new(),
        control,
        cnf,
    }
    .read(output)
    .map(drop)
}
