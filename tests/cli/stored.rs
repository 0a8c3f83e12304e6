//! Files that version 0.1 wrote, which every later version must still read. They never change.

use std::fs;

use crate::{Scratch, fixture};

fn with_stored_files() -> Scratch {
    let scratch = Scratch::new();
    for file in fs::read_dir(fixture("stored")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), scratch.0.path().join(file.file_name())).unwrap();
    }
    scratch
}

#[test]
fn stored_models_are_solved_as_their_stored_results_say() {
    let scratch = with_stored_files();
    let stored = fs::read_to_string(scratch.path("results.jsonl")).unwrap();
    let fresh = scratch.run("solve models.jsonl --json").lines(0);
    assert_eq!(fresh.len(), stored.lines().count());
    for (fresh, stored) in fresh.iter().zip(stored.lines()) {
        let stored: serde_json::Value = serde_json::from_str(stored).unwrap();
        for field in ["puzzle", "status", "objective"] {
            assert_eq!(fresh[field], stored[field]);
        }
    }
}

#[test]
fn stored_results_pass_the_check() {
    let verdicts = with_stored_files()
        .run("check models.jsonl results.jsonl --json")
        .lines(0);
    assert_eq!(verdicts.len(), 12);
}

#[test]
fn stored_shards_are_merged() {
    let merged = with_stored_files()
        .run("merge shard-1.json shard-2.json --json")
        .json(0);
    assert_eq!(merged["count"], "92");
}
