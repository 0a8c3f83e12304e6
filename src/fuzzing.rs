//! What must hold for any input. The fuzzers in `.fuzz/` and the property tests both call this.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::time::Duration;

use crate::control::{Control, Options};
use crate::error::{Error, ErrorKind, Result};
use crate::io::read::{Document, Input};
use crate::io::{model_file, svg};
use crate::model::Query;
use crate::puzzle::erased::AnyPuzzle;
use crate::puzzle::{Edit, Selection};
use crate::puzzles::Kind;
use crate::solve::{Engine, Instance, Request, Status};

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::standard);

fn control(time_limit: Duration) -> Control {
    let options = Options::default().threads(1).memory_limit(1 << 30);
    Control::new(&options.time_limit(time_limit))
}

fn document(content: &[u8], format: Option<&str>) -> Result<Document> {
    let control = control(Duration::MAX);
    Document::new("input", content.into(), format, &ENGINE.formats(), &control)
}

/// A refusal is fine, if it is not the engine's own fault and is safe to show.
fn tolerated<T>(result: Result<T>) -> Option<T> {
    result
        .inspect_err(|error| {
            assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
            let text = serde_json::to_value(error).expect("an error can be written");
            let message = text["error"]["message"].as_str().unwrap_or_default();
            let excerpt = error.place().excerpt.clone().unwrap_or_default().concat();
            assert!(!(excerpt + message).contains(char::is_control));
        })
        .ok()
}

/// What `read` gives. Gathering its errors must not change whether it has any.
fn either_way<T>(read: impl Fn() -> Result<T>) -> Option<T> {
    let (plain, gathered) = (read(), Error::gathering(&read));
    assert_eq!(plain.is_ok(), gathered.is_ok());
    for other in gathered.as_ref().err().into_iter().flat_map(Error::others) {
        tolerated::<()>(Err(other.clone()));
    }
    tolerated(plain)
}

/// Reads `content` as a file. Each puzzle in it must read back the same once written, and a
/// solution that is found at once must pass its check and be drawn. One that is not valid goes to its editor too.
pub fn file(content: &[u8], format: Option<&str>) {
    let Some(document) = tolerated(document(content, format)) else {
        return;
    };
    for entry in document.entries().take(4) {
        if let Some(mut draft) = tolerated(ENGINE.draft(&entry)) {
            draft.edit(Selection::default(), Some(Edit::Touch(vec![0, 1])));
        }
        if let Some(instance) = either_way(|| ENGINE.read(&entry)) {
            reads_back(&*instance.puzzle);
            solves(&instance);
        }
    }
}

fn reads_back(puzzle: &dyn AnyPuzzle) {
    let line = puzzle.to_json().expect("a puzzle can be written");
    let written = model_file::laid_out(&line).expect("it is JSON");
    let again = ENGINE.load(Input::bytes("input", written), &control(Duration::MAX));
    let again = again.expect("what was written is read");
    assert_eq!(again.puzzle.to_json().ok(), Some(line));
}

fn example(name: &str) -> Instance {
    let instance = ENGINE.load(Input::example(name), &control(Duration::MAX));
    instance.expect("an example is valid")
}

fn solves(instance: &Instance) {
    let control = control(Duration::from_millis(3));
    tolerated(ENGINE.run_instance(
        instance,
        Query::Best.into(),
        &control,
        &mut |_, solution| {
            let mut json = Vec::new();
            solution
                .write_json(&mut json)
                .expect("a solution can be written");
            let judged = instance
                .puzzle
                .judge_json(serde_json::from_slice(&json).expect("it is JSON"));
            assert!(matches!(judged, Ok(Ok(_))), "{judged:?}");
            solution.text();
            solution.hint();
            svg::write(solution.picture().as_slice(), &mut std::io::sink())
                .expect("a sink takes all");
            ControlFlow::Break(())
        },
    ));
}

/// Reads `content` as a kind file, and solves and explains its example.
pub fn kind(content: &[u8]) {
    let Some(kind) = either_way(|| Kind::read("input", &String::from_utf8_lossy(content))) else {
        return;
    };
    let (example, control) = (
        Input::example(kind.reference()),
        control(Duration::from_millis(20)),
    );
    if let Some(instance) = tolerated(ENGINE.clone().kind(kind).load(example, &control)) {
        solves(&instance);
        instance.picture();
        tolerated(ENGINE.explain(&instance, None, true, &control));
    }
}

/// Judges `content` as an answer to each built-in example.
pub fn answer(content: &[u8]) {
    static EXAMPLES: LazyLock<Vec<Instance>> = LazyLock::new(|| {
        let examples = ENGINE.puzzles().flat_map(|kind| kind.examples());
        examples.map(|(name, _)| example(name)).collect()
    });
    if let Ok(solution) = serde_json::from_slice(content) {
        for instance in EXAMPLES.iter() {
            tolerated(instance.puzzle.judge_json(solution));
        }
    }
}

/// Checks `content` as a certificate of each stored puzzle, and of some examples. What it proves
/// must be what the engine finds.
pub fn certificate(content: &[u8]) {
    static SOLVED: LazyLock<Vec<(Instance, Status, Option<i128>)>> = LazyLock::new(|| {
        let folder = std::fs::read_dir(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/fixtures/certificates"
        ));
        let paths = folder
            .expect("the folder exists")
            .flatten()
            .map(|file| file.path());
        let stored = paths
            .filter(|path| path.extension() == Some("json".as_ref()))
            .map(Input::file);
        let examples = ["queens", "sat", "graph", "gf2", "constraints"].map(Input::example);
        let solved = |input| {
            let control = control(Duration::MAX);
            let instance = ENGINE.load(input, &control).expect("it is valid");
            let report = ENGINE
                .report(&instance, &Request::solve(), &control)
                .expect("it is solved");
            (instance, report.status, report.objective)
        };
        stored.chain(examples).map(solved).collect()
    });
    for (instance, status, objective) in SOLVED.iter() {
        let control = control(Duration::from_millis(200));
        let verification = ENGINE.verify_text(instance, Box::new(content), &control);
        match tolerated(verification) {
            Some(own) => assert!(!own.valid || (own.claim, own.objective) == (*status, *objective)),
            None => return,
        }
    }
}

/// Reads `content` as what an external solver printed. A fault is the solver's, and must be safe
/// to show.
pub fn solver_output(content: &[u8]) {
    if let Err(error) = crate::backends::read_output(content, &control(Duration::MAX)) {
        assert!(!error.to_string().contains(char::is_control));
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::io::read::guess::format_names;

    const PIECES: &[&str] = &[
        "",
        "\n",
        "\r",
        " ",
        "\t",
        ",",
        ";",
        "\"",
        "#",
        ".",
        "-",
        "|",
        ":",
        "x",
        "?",
        "%",
        "0",
        "1",
        "9",
        "[",
        "]",
        "{",
        "}",
        "[]",
        "null",
        "é",
        "\u{a0}",
        "\x1b",
        "2147483648",
        "4294967295",
        "18446744073709551615",
    ];

    fn files_in(folder: &str) -> Vec<Vec<u8>> {
        let folder = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut files: Vec<_> = folder
            .map(|file| file.unwrap().path())
            .filter(|path| path.is_file())
            .map(|path| fs::read(path).unwrap())
            .collect();
        files.sort();
        files
    }

    /// One of `samples`, with a few short stretches replaced.
    fn edited(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
        let edits = prop::collection::vec((any::<Index>(), 0..3_usize, select(PIECES)), 0..4);
        (select(samples), edits).prop_map(|(mut content, edits)| {
            for (at, length, piece) in edits {
                let at = at.index(content.len() + 1);
                content.splice(at..content.len().min(at + length), piece.bytes());
            }
            content
        })
    }

    fn solutions() -> Vec<Vec<u8>> {
        let mut solutions = Vec::new();
        for kind in ENGINE.puzzles() {
            let run = ENGINE.run_instance(
                &example(kind.name()),
                Query::Best.into(),
                &Control::for_tests(),
                &mut |_, solution| {
                    solution.write_json(solutions.push_mut(Vec::new())).unwrap();
                    ControlFlow::Break(())
                },
            );
            run.unwrap();
        }
        solutions
    }

    fn in_every_format(content: &[u8]) {
        file(content, None);
        format_names(&ENGINE.formats()).for_each(|format| file(content, Some(format)));
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(500))]

        #[test]
        fn an_edited_file_is_refused_or_reads_back_the_same(content in edited(files_in("tests/fixtures/formats"))) {
            in_every_format(&content);
        }

        #[test]
        fn an_edited_model_is_refused_or_reads_back_the_same(content in edited(files_in("models"))) {
            file(&content, None);
        }

        #[test]
        fn an_edited_kind_is_refused_or_solves_its_example(content in edited(files_in("models/kinds"))) {
            kind(&content);
        }

        #[test]
        fn random_bytes_are_refused_or_read_back_the_same(content in prop::collection::vec(any::<u8>(), 0..40)) {
            in_every_format(&content);
        }

        #[test]
        fn edited_solver_output_is_read_without_a_panic(content in edited(vec![b"s SATISFIABLE\nv 1 -2 9 0\n".into()])) {
            solver_output(&content);
        }

        #[test]
        fn an_edited_certificate_proves_nothing_false(content in edited(files_in("tests/fixtures/certificates"))) {
            certificate(&content);
        }

        #[test]
        fn an_edited_answer_is_judged_without_a_panic(content in edited(solutions())) {
            answer(&content);
        }
    }
}
