//! Fuzzes the reader that the variable `FORMAT` names: a value of `--format`, `answer` for the
//! answers of `engine check`, `certificate` for those of `engine verify`, `kind` for kind files, or
//! `solver` for an external solver's output. Without it, the format is guessed.

#![no_main]

use std::sync::LazyLock;

use engine::fuzzing;

static FORMAT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("FORMAT").ok());

libfuzzer_sys::fuzz_target!(|content: &[u8]| match FORMAT.as_deref() {
    Some("answer") => fuzzing::answer(content),
    Some("certificate") => fuzzing::certificate(content),
    Some("kind") => fuzzing::kind(content),
    Some("solver") => fuzzing::solver_output(content),
    format => fuzzing::file(content, format),
});
