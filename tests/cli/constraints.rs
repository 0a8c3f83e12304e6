//! Integer constraints, FlatZinc and costs.

use serde_json::json;

use crate::{Scratch, fixture};

fn with_rows() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "rows.fzn",
        std::fs::read(fixture("formats/rows.fzn")).unwrap(),
    );
    scratch
}

#[test]
fn why_names_a_minimal_conflict_and_only_where_there_is_no_solution() {
    let (scratch, variables) = (
        Scratch::new(),
        json!({"a": [1, 5], "b": [1, 5], "c": [1, 5]}),
    );
    let constraints = ["a < b", "a != 3", "b < c", "a + b > 2", "c < a"];
    let mut model =
        json!({"puzzle": "constraints", "variables": variables, "constraints": constraints});
    scratch.write("m.json", model.to_string());
    assert_eq!(
        scratch.run("solve m.json --why --json").json(1)["conflict"],
        json!([0, 2, 4])
    );
    let text = scratch.run("solve m.json --why").text(1);
    assert!(
        text.ends_with("  [0] a < b\n  [2] b < c\n  [4] c < a\n"),
        "{text}"
    );
    assert!(scratch.run("solve m.json --json").json(1)["conflict"].is_null());

    // The constraints are not to blame where only the objective has no value.
    (model["constraints"], model["minimise"]) = (json!(["a == b"]), json!("c // (a - b)"));
    scratch.write("m.json", model.to_string());
    assert!(scratch.run("solve m.json --why --json").json(1)["conflict"].is_null());
    assert!(scratch.run("solve m.json").text(1).contains("objective"));
    assert!(scratch.run("solve --example zebra --why --json").json(0)["conflict"].is_null());
}

#[test]
fn flatzinc_is_answered_in_its_own_words() {
    let scratch = with_rows();
    let best =
        "c = 4;\nis_low = true;\ngain = 6;\nm = array2d(1..2, 0..1, [1, 2, 4, 3]);\n----------\n";
    assert_eq!(
        scratch.run("solve rows.fzn").text(0),
        format!("{best}==========\n")
    );
    assert_eq!(scratch.run("count rows.fzn").text(0), "10\n");
    let all = scratch.run("solve rows.fzn --all").text(0);
    assert!(
        all.matches("----------\n").count() == 10 && !all.contains("\n\n"),
        "{all}"
    );
    // To MiniZinc, the line of `=` would say that the last solution is the best.
    assert_eq!(
        all.ends_with("=\n"),
        all.ends_with(&format!("{best}==========\n"))
    );
    assert!(
        !scratch
            .run("solve rows.fzn --limit 2")
            .text(0)
            .contains("==")
    );
    assert_eq!(
        scratch.run("compare rows.fzn --json").json(0)["agree"],
        true
    );
    let none = "var 1..2: x; constraint int_lt(2, x); solve satisfy;";
    assert_eq!(
        scratch.run_with("solve -", none).text(1),
        "=====UNSATISFIABLE=====\n"
    );
    assert_eq!(
        scratch.run_with("flatzinc -", none).text(0),
        "=====UNSATISFIABLE=====\n"
    );
}

#[test]
fn each_improvement_is_better_than_the_last() {
    let text = with_rows().run("flatzinc -a rows.fzn").text(0);
    let gains = text
        .lines()
        .filter_map(|line| line.strip_prefix("gain = ")?.strip_suffix(';'));
    let gains = Vec::from_iter(gains.map(|gain| gain.parse::<i64>().unwrap()));
    assert!(
        gains.is_sorted_by(|a, b| a < b) && gains.last() == Some(&6),
        "{text}"
    );
    assert!(text.ends_with("----------\n==========\n"));
}

#[test]
fn the_cheapest_cover_is_found_by_every_backend_that_takes_costs() {
    let scratch = Scratch::new();
    let options = json!([["a", "b", "c"], ["a"], ["b", "c"], ["a", "b"], ["c"]]);
    let mut model = json!({"puzzle": "exact-cover", "items": ["a", "b", "c"], "options": options, "costs": [9, 4, 4, 5, 2]});
    scratch.write("m.json", model.to_string());
    for backend in ["auto", "propagate", "pumpkin", "cdcl", "batsat", "varisat"] {
        let result = scratch
            .run(&format!("solve m.json --json --backend {backend}"))
            .json(0);
        assert_eq!(
            result["solutions"],
            json!([{"options": [3, 4]}]),
            "{backend}"
        );
        assert_eq!(
            (&result["status"], &result["objective"]),
            (&json!("optimal"), &json!(7))
        );
    }
    assert_eq!(scratch.run("count m.json").text(0), "3\n");
    scratch
        .run("solve m.json --backend bitset")
        .is_refusal(&["costs"]);
    for costs in [
        json!([1]),
        json!([1, 1, 1, 1, -1]),
        json!([1, 1, 1, 1, u64::MAX]),
    ] {
        model["costs"] = costs;
        scratch.write("m.json", model.to_string());
        scratch.run("solve m.json").is_refusal(&["costs"]);
    }
}

#[test]
fn constraints_that_are_a_cover_can_be_counted_as_one() {
    let queens = json!({
        "puzzle": "constraints",
        "variables": {"q": {"range": [0, 7], "shape": [8]}},
        "constraints": ["all(all_different([q[i] + s * i for i in range(8)]) for s in [-1, 0, 1])"],
    });
    let scratch = Scratch::new();
    assert_eq!(
        scratch
            .run_with("count - --backend bitset", &queens.to_string())
            .text(0),
        "92\n"
    );
    scratch
        .run("count --example magic-square --backend bitset")
        .is_refusal(&["no exact cover"]);
}

#[test]
fn bounds_that_creep_do_not_hold_up_the_search() {
    let model = json!({
        "puzzle": "constraints",
        "variables": {"b": [0, 1], "x": [0, 1_000_000], "y": [0, 1_000_000]},
        "constraints": ["40*x - 20*y + 11*b == 11"],
        "maximise": "x + y - 5000000*b",
    });
    let run = Scratch::new().run_with("solve - --json --backend propagate", &model.to_string());
    assert_eq!(run.json(0)["objective"], -3_500_000);
}

#[test]
fn a_slice_never_counts_from_the_end_by_accident_and_an_objective_never_lowers_a_count() {
    let scratch = Scratch::new();
    let variables = json!({"x": {"range": [0, 1], "shape": [3]}});
    let window = "all(sum(x[r-1:r+2]) <= 1 for r in range(3))";
    let mut model =
        json!({"puzzle": "constraints", "variables": variables, "constraints": [window]});
    scratch.write("m.json", model.to_string());
    scratch
        .run("count m.json")
        .is_refusal(&["constraints[0]", "-1"]);
    (model["constraints"], model["minimise"]) = (json!([]), json!("x[0] // x[1]"));
    scratch.write("m.json", model.to_string());
    assert_eq!(scratch.run("count m.json").text(0), "8\n");
}

#[test]
fn minizinc_may_pass_a_spent_time_limit_or_a_flag_twice() {
    let scratch = with_rows();
    assert!(
        scratch
            .run("flatzinc -f -f rows.fzn")
            .text(0)
            .ends_with("==========\n")
    );
    assert_eq!(
        scratch.run("flatzinc -t -5 rows.fzn").text(0),
        "=====UNKNOWN=====\n"
    );
}
