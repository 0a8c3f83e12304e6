//! Colour sort and Set, from their files to their answers.
#![cfg(feature = "cli")]

use std::collections::BTreeSet;

use assert_cmd::Command;
use itertools::Itertools;
use serde_json::{Value, json};

fn output(arguments: &str, input: impl ToString) -> std::process::Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_engine"));
    let command = command
        .args(arguments.split(' '))
        .write_stdin(input.to_string());
    command.output().unwrap()
}

fn result(arguments: &str, input: impl ToString) -> Value {
    serde_json::from_slice(&output(&format!("{arguments} --json"), input).stdout).unwrap()
}

#[test]
fn astar_and_bfs_agree_on_dealt_levels_of_every_rule() {
    for (rule, seed) in ["pour", "whole-run", "ball"]
        .into_iter()
        .cartesian_product(0..2)
    {
        let level = result(
            &format!("generate colour-sort -D rule={rule} --seed {seed}"),
            "",
        );
        let [astar, bfs] =
            ["astar", "bfs"].map(|b| result(&format!("solve - --backend {b}"), &level));
        assert_eq!(astar["status"], "optimal");
        assert_eq!(astar["objective"], bfs["objective"]);
    }
}

#[test]
fn an_unsolvable_level_counts_its_positions_truly() {
    let start = ["RBGR", "RBGB", "RBGG", ""].map(String::from);
    let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
    while let Some(mut tubes) = open.pop() {
        tubes.sort();
        if !seen.insert(tubes.clone()) {
            continue;
        }
        for (from, to) in (0..4).cartesian_product(0..4).filter(|(a, b)| a != b) {
            let (mut next, top) = (tubes.clone(), tubes[from].chars().last());
            while let Some(top) = top.filter(|&top| next[from].ends_with(top))
                && next[to].len() < 4
                && (next[to].is_empty() || next[to].ends_with(top))
            {
                next[from].pop();
                next[to].push(top);
            }
            open.push(next);
        }
    }
    let said = result("solve -", "RBGR\nRBGB\nRBGG\n-\n");
    let reason = said["reason"].as_str().unwrap();
    assert!(
        reason.starts_with(&format!("all {} reachable", seen.len())),
        "{reason}"
    );
}

#[test]
fn levels_whose_tube_table_outgrows_one_or_two_bytes_are_solved() {
    for items in [200, 40_000] {
        let tubes = [[vec!["a"; items], vec!["b"; items]].concat(), vec![]];
        let said = result("solve -", json!({"puzzle": "colour-sort", "tubes": tubes}));
        assert_eq!(said["objective"], 1, "{said}");
    }
}

#[test]
fn a_search_out_of_memory_still_has_a_solution_and_a_bound() {
    let level = result(
        "generate colour-sort -D colours=30 -D rule=ball -D empty=4 --seed 1",
        "",
    );
    let said = result("solve - --memory-limit 60M", level);
    assert_eq!(
        (&said["status"], &said["stopped"]),
        (&json!("feasible"), &json!("memory-limit"))
    );
    assert!(said["bound"].as_u64() < said["objective"].as_u64());
}

#[test]
fn containers_are_read_without_a_puzzle_field() {
    let containers = json!({"Containers": [
        {"Size": 2, "Position": 0, "Slots": ["Red", "Blue"]},
        {"Size": 2, "Position": 1, "Slots": ["Blue"]},
    ]});
    let first = json!({"from": 0, "to": 1, "colour": "Blue", "count": 1});
    assert_eq!(
        result("solve -", containers)["solutions"][0]["moves"],
        json!([first])
    );
}

#[test]
fn clauses_list_and_count_the_same_sets_as_the_tree() {
    for sizes in [
        "size=3 -D features=3",
        "size=4 -D features=2",
        "size=3 -D values=4 -D features=2",
        "size=2",
    ] {
        let mut layout = result(&format!("generate set -D {sizes} --seed 1"), "");
        let copies = vec![layout["cards"][0].clone(); 3];
        layout["cards"].as_array_mut().unwrap().extend(copies);
        let sets = result("solve -", &layout)["solutions"].take();
        let count = sets.as_array().unwrap().len().to_string();
        assert_eq!(
            result("solve - --backend batsat", &layout)["solutions"],
            sets
        );
        for backend in ["dfs", "bfs", "varisat"] {
            assert_eq!(
                result(&format!("count - --backend {backend}"), &layout)["count"],
                count
            );
        }
    }
}

#[test]
fn playing_without_a_terminal_is_refused() {
    let refusal = output("play --example set", "");
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("terminal"));
}
