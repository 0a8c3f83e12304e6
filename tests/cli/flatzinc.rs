//! FlatZinc with variables that have no bounds, and as JSON.

use serde_json::{Value, json};

use crate::Scratch;

const BEADS: &str = "var int: beads :: output_var; var int: X_INTRODUCED_0_; var int: b;
    array [1..1] of var int: rows = [X_INTRODUCED_0_]; array [1..0] of var set of int: none = [];
    constraint int_le(0, b); constraint int_lin_eq([1, -7], [beads, rows[1]], 3);
    constraint int_lin_eq([1, -11], [beads, b], 5);";

fn result(command: &str, model: &str, code: i32) -> Value {
    Scratch::new()
        .run_with(&format!("{command} - --format fzn --json"), model)
        .json(code)
}

#[test]
fn a_claim_about_an_unbounded_variable_holds_for_all_integers() {
    let least = result("solve", &format!("{BEADS} solve minimize beads;"), 0);
    assert_eq!(
        (&least["status"], &least["objective"]),
        (&json!("optimal"), &json!(38))
    );
    assert_eq!(
        result("solve", &format!("{BEADS} solve satisfy;"), 0)["status"],
        "solved"
    );

    let scratch = Scratch::new();
    scratch.write("m.fzn", format!("{BEADS} solve minimize beads;"));
    assert!(
        scratch
            .run("flatzinc -a m.fzn")
            .text(0)
            .ends_with("beads = 38;\n----------\n==========\n")
    );

    let head = "var int: x :: output_var; var bool: b; constraint int_le(0, x);";
    let far = "constraint int_le_reif(1099511627776, x, b);";
    for (command, rest, status) in [
        ("solve", "solve maximize x;".into(), "feasible"),
        (
            "solve",
            format!("{far} var 0..1: n; constraint bool2int(b, n); solve maximize n;"),
            "feasible",
        ),
        (
            "solve",
            format!("{far} constraint bool_eq(b, true); solve satisfy;"),
            "unknown",
        ),
        (
            "count",
            "constraint int_le_reif(x, 3, true); solve satisfy;".into(),
            "unknown",
        ),
    ] {
        let result = result(command, &format!("{head} {rest}"), 3);
        assert!(
            result["status"] == status && result["stopped"] == "gave-up",
            "{result}"
        );
        assert!(
            result["bound"].is_null() && result["count"].is_null(),
            "{result}"
        );
    }
}

#[test]
fn made_up_bounds_are_neither_exported_nor_certified() {
    let (scratch, model) = (
        Scratch::new(),
        "var int: X_INTRODUCED_0_; array [1..1] of var int: rows = [X_INTRODUCED_0_];",
    );
    scratch.write("m.fzn", format!("{model} solve satisfy;"));
    scratch
        .run("export m.fzn --to mzn")
        .is_refusal(&["an entry of `rows`"]);
    scratch.write("m.fzn", format!("{BEADS} solve minimize beads;"));
    assert!(scratch.run("solve m.fzn --proof p --json").json(3)["proof"].is_null());
}

#[test]
fn a_clause_may_name_a_value_that_propagation_has_ruled_out() {
    let model = "var 1..5: y :: output_var; var 1..5: z :: output_var; var 1..5: x :: output_var;
        var 1..5: u :: output_var; var 1..5: v :: output_var; var bool: a; var bool: b; var bool: c;
        constraint int_eq_reif(y, 1, a); constraint int_eq_reif(z, 1, b); constraint int_eq_reif(x, 5, c);
        constraint bool_clause([], [a, b, c]); constraint int_lin_le([1, 1, -1], [x, u, v], 0);
        solve satisfy;";
    assert_eq!(
        result("count --backend propagate", model, 0)["count"],
        "500"
    );
}

#[test]
fn json_is_read_like_text() {
    let mut model = json!({
        "variables": {"x": {"type": "int", "domain": [[1, 1], [3, 5]]}, "y": {"type": "int", "rhs": "x"}, "b": {"type": "bool", "defined": true}},
        "arrays": {"flags": {"a": ["b", true]}},
        "constraints": [{"id": "set_in_reif", "args": ["x", {"set": [[1, 1], [4, 4]]}, "b"], "defines": "b"}, {"id": "array_bool_and", "args": ["flags", true]}],
        "output": ["y", "flags"],
        "solve": {"method": "maximize", "objective": "x", "ann": [{"id": "warm_start", "args": [["x"], [1]]}]},
        "version": "1.0",
    });
    let run = |model: &Value| Scratch::new().run_with("solve -", &model.to_string());
    assert_eq!(
        run(&model).text(0),
        "y = 4;\nflags = array1d(1..2, [true, true]);\n----------\n==========\n"
    );
    let scratch = Scratch::new();
    scratch.write("m.fzn", model.to_string());
    assert_eq!(scratch.run("flatzinc m.fzn").text(0), run(&model).text(0));
    model["constraints"][1]["args"][0] = json!("flogs");
    run(&model).is_refusal(&["constraints[1]", "`flogs` is not declared"]);
    model["constraints"][1]["args"][0] = json!("[b], true); %");
    run(&model).is_refusal(&["constraints[1]", "is no name"]);
}
