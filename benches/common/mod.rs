//! What the benchmarks share: models of any size, and whole runs of the command line.
#![allow(dead_code, reason = "each benchmark uses its own part")]

pub mod integers;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use std::{env, fs};

use engine::Engine;
use itertools::{Itertools, iproduct};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Set in a child, which then acts as the command line.
const CHILD: &str = "ENGINE_BENCH_CHILD";

pub fn queens(size: usize) -> Value {
    json!({"puzzle": "queens", "size": size})
}

pub fn tour(rows: usize, cols: usize) -> Value {
    json!({"puzzle": "knights-tour", "rows": rows, "cols": cols})
}

pub fn lights(side: usize) -> Value {
    json!({"puzzle": "toggle", "rows": side, "cols": side})
}

/// Every card with three values of each feature.
pub fn deck(features: usize) -> Value {
    let cards = (0..features)
        .map(|_| ["a", "b", "c"])
        .multi_cartesian_product();
    let names = (0..features).map(|feature| format!("f{feature}"));
    json!({"puzzle": "set", "features": names.collect_vec(), "cards": cards.collect_vec()})
}

/// Two of each number up to `most` in a row, with as many others between them as they say.
pub fn langford(most: usize) -> Value {
    let (number, place) = (|n| format!("n{n}"), |at| format!("p{at}"));
    let pairs = iproduct!(1..=most, 0..2 * most).filter(|(n, at)| at + n + 1 < 2 * most);
    let options = pairs.map(|(n, at)| [number(n), place(at), place(at + n + 1)]);
    let items = (1..=most).map(number).chain((0..2 * most).map(place));
    json!({"puzzle": "exact-cover", "items": items.collect_vec(), "options": options.collect_vec()})
}

pub fn dominoes(rows: usize, cols: usize) -> Value {
    let name = |row, col| format!("{row}_{col}");
    let across = iproduct!(0..rows, 1..cols).map(|(row, col)| [name(row, col - 1), name(row, col)]);
    let down = iproduct!(1..rows, 0..cols).map(|(row, col)| [name(row - 1, col), name(row, col)]);
    let items = iproduct!(0..rows, 0..cols).map(|(row, col)| name(row, col));
    json!({"puzzle": "exact-cover", "items": items.collect_vec(), "options": across.chain(down).collect_vec()})
}

pub fn example(name: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("models/{name}.json"));
    serde_json::from_slice(&fs::read(path).expect("the example exists")).expect("it is JSON")
}

/// The best of a few runs of a whole process.
#[derive(Clone, Copy)]
pub struct Measured {
    pub seconds: f64,
    pub peak_bytes: f64,
}

/// A folder of models, and a way to run the command line on them.
pub struct Runner(TempDir);

impl Runner {
    /// Runs `benchmark`, or in a child the command line. A child reads its own peak memory, as
    /// the figure that a parent is given starts from the parent's.
    pub fn main(benchmark: fn(&Runner)) -> ExitCode {
        if env::var_os(CHILD).is_none() {
            benchmark(&Runner(TempDir::new().expect("a temporary folder")));
            return ExitCode::SUCCESS;
        }
        let exit = engine::cli::run(Engine::standard());
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        eprintln!("{}", peak.unwrap_or("NaN"));
        exit
    }

    pub fn file(&self, name: &str, content: impl ToString) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, content.to_string()).expect("the folder is writable");
        path
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env::current_exe().expect("the benchmark has a path"));
        command.args(words.split(' ')).env(CHILD, "1");
        command
    }

    pub fn generate(&self, words: &str) -> Value {
        let output = self
            .command(&format!("generate {words}"))
            .output()
            .expect("it starts");
        serde_json::from_slice(&output.stdout).expect("a model is printed")
    }

    pub fn output(&self, words: &str, file: &Path) -> String {
        let output = self.command(words).arg(file).output().expect("it starts");
        String::from_utf8(output.stdout).expect("it is text")
    }

    /// `count` sudokus, one a line: generated ones, each under many namings of its digits.
    pub fn sudokus(&self, count: usize) -> String {
        let dealt = (0..200).map(|seed| {
            let model = self.generate(&format!("sudoku --seed {seed}"));
            let rows = model["grid"].as_array().expect("a grid has rows");
            rows.iter().filter_map(Value::as_str).join("")
        });
        let namings = (b'1'..=b'9').permutations(9).step_by(499);
        let rename = |(digits, grid): (Vec<u8>, String)| {
            let digit = |mark: u8| {
                mark.checked_sub(b'1')
                    .map_or('.', |at| digits[usize::from(at)].into())
            };
            grid.bytes().map(digit).collect::<String>()
        };
        iproduct!(namings, dealt.collect_vec())
            .take(count)
            .map(rename)
            .join("\n")
    }

    /// `None` if this processor lacks `kernel`; the empty name is the fastest that it has.
    pub fn on_kernel(&self, kernel: &str, words: &str, file: &Path) -> Option<Measured> {
        self.best_run(kernel, words, file, 0)
    }

    /// Every run must end with the code `exit`.
    fn best_run(&self, kernel: &str, words: &str, file: &Path, exit: i32) -> Option<Measured> {
        let (began, mut runs) = (Instant::now(), Vec::new());
        while runs.len() < 5 && (runs.len() < 2 || began.elapsed().as_secs() < 5) {
            let mut command = self.command(words);
            command
                .arg(file)
                .env("ENGINE_KERNEL", kernel)
                .stdout(Stdio::null());
            let start = Instant::now();
            let output = command.output().expect("it starts");
            let (seconds, said) = (
                start.elapsed().as_secs_f64(),
                String::from_utf8_lossy(&output.stderr),
            );
            if said.contains("ENGINE_KERNEL") {
                return None;
            }
            assert_eq!(output.status.code(), Some(exit), "{words}: {said}");
            let kibibytes = said.lines().last().and_then(|line| line.parse().ok());
            runs.push(Measured {
                seconds,
                peak_bytes: 1024.0 * kibibytes.unwrap_or(f64::NAN),
            });
        }
        runs.into_iter()
            .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    pub fn measure(&self, words: &str, file: &Path) -> Measured {
        self.on_kernel("", words, file)
            .expect("there is always a kernel")
    }

    /// The JSON result of one run, whatever its status, and the best of a few more.
    pub fn result(&self, words: &str, file: &Path) -> (Value, Measured) {
        let words = format!("{words} --json");
        let output = self.command(&words).arg(file).output().expect("it starts");
        let result: Value = serde_json::from_slice(&output.stdout).expect("a result is printed");
        assert!(result["status"].is_string(), "{words}: {result}");
        let exit = output.status.code().expect("it ends by itself");
        let measured = self.best_run("", &words, file, exit);
        (result, measured.expect("there is always a kernel"))
    }
}
