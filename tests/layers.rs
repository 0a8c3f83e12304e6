//! Each layer imports only those above it, and the three in the middle never each other.
//! Puzzles make their models through the builders alone.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&[&str]; 14] = [
    &["error", "seeded"],
    &["platform"],
    &["control"],
    &["show"],
    &["json", "model"],
    &["cdcl", "clauses", "certify"],
    &["encode"],
    &["puzzle", "backend"],
    &["puzzles", "reduce", "backends"],
    &["prove"],
    &["io"],
    &["solve"],
    &["testing", "fuzzing"],
    &["cli"],
];

fn level(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(folder) => folder
            .flat_map(|file| sources(file.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

/// What follows each way to the crate's root in the code of a module `depth` levels down.
/// Anything but a layer's name, such as a re-export or a brace, would hide where it leads.
fn roots(code: &str, depth: usize) -> Vec<String> {
    let name = |rest: &str| {
        rest.chars()
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect()
    };
    let mut found = Vec::new();
    let mut upwards = "super::".repeat(depth);
    for line in code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
    {
        if line.ends_with("mod tests {") {
            upwards += "super::";
        }
        for way in ["crate::", &upwards] {
            found.extend(line.split(way).skip(1).map(name));
        }
    }
    found
}

#[test]
fn imports_only_go_upwards() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in sources(root.clone()) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let steps: Vec<_> = path
            .iter()
            .map(|step| step.to_str().unwrap())
            .filter(|&step| step != "mod")
            .collect();
        if ["lib", "main"].contains(&steps[0]) {
            continue;
        }
        let own = level(steps[0]).unwrap_or_else(|| panic!("{} is in no layer", steps[0]));
        for used in roots(&fs::read_to_string(&file).unwrap(), steps.len()) {
            if used != steps[0] && level(&used).is_none_or(|level| level >= own) {
                faults.push(format!("{} uses `{used}`", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_checkers_know_only_the_models_and_the_limits() {
    for file in sources(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/certify")) {
        for used in roots(&fs::read_to_string(&file).unwrap(), 2) {
            let allowed = ["certify", "model", "control", "error", "seeded"];
            assert!(allowed.contains(&&*used), "{file:?} uses `{used}`");
        }
    }
}

#[test]
fn every_way_to_the_root_is_seen() {
    let code = "use crate::backend::X;\n// crate::cli\nuse super::super::reduce;\nuse super::a;\nuse crate::{b};";
    assert_eq!(roots(code, 2), ["backend", "reduce", ""]);
}

/// All that a puzzle may take from `model`. The rest is the builders' to write.
const MODEL_FOR_PUZZLES: [&str; 4] = ["Count", "Witness", "board_cells", "limit_entries"];

/// What `code`, before its unit tests, names of a way to a model that passes the builders by.
fn private_doors(code: &str) -> Vec<String> {
    let lines = code
        .lines()
        .take_while(|line| !line.ends_with("mod tests {"));
    let code: String = lines
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(str::split_whitespace)
        .collect();
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '*');
    let names = code.split("crate::model").skip(1).flat_map(|rest| {
        let rest = rest.strip_prefix("::").unwrap_or("*");
        let end = match rest.starts_with('{') {
            true => rest.find('}'),
            false => rest.find(|c| !is_in_name(c)),
        };
        rest[..end.unwrap_or(rest.len())].split(move |c| !is_in_name(c))
    });
    let names = names.filter(|name| !name.is_empty() && !MODEL_FOR_PUZZLES.contains(name));
    let makers = ["Encoding::", "Encoding{"].into_iter();
    let makers = makers.filter(|maker| code.contains(maker));
    names.chain(makers).map(String::from).collect()
}

/// The compiler proves more, by building `tests/outside/puzzles.rs`.
#[test]
fn puzzles_make_models_through_the_builders_alone() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/puzzles");
    let mut faults = Vec::new();
    let is_test =
        |file: &&PathBuf| file.ends_with("tests.rs") || file.parent().unwrap().ends_with("tests");
    for file in sources(root).iter().filter(|file| !is_test(file)) {
        for door in private_doors(&fs::read_to_string(file).unwrap()) {
            faults.push(format!("{} uses `{door}`", file.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_private_door_is_seen() {
    let code = "use crate::model::{\n  Count, Rules,\n};\n// crate::model::Cnf\nuse crate::model;\n\
        crate::model::Lists::new(Encoding::new(crate::model::Witness::Exhausted));\n\
        mod tests {\nuse crate::model::Model;";
    assert_eq!(private_doors(code), ["Rules", "*", "Lists", "Encoding::"]);
}

#[test]
fn the_outside_build_takes_no_source_of_the_engine_but_its_wording() {
    let code = include_str!("outside/puzzles.rs");
    let paths = code.split("../../src/").skip(1);
    let paths: Vec<_> = paths.filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(
        paths,
        ["puzzles/mod.rs", "error/nearest.rs", "show/words.rs"]
    );
    assert!(include_str!("../Cargo.toml").contains("tests/outside/puzzles.rs"));
}
