mod random_models;

use serde_json::{Value, json};

use super::*;
use crate::model::Model;

fn puzzle(fields: Value) -> Constraints {
    serde_json::from_value(fields).unwrap()
}

fn queens(constraint: &str) -> Constraints {
    puzzle(json!({
        "data": {"n": 4, "ragged": [[1], [2, 3], []]},
        "variables": {"queen": {"range": [0, "n - 1"], "shape": ["n"]}},
        "constraints": ["n > 0", constraint],
    }))
}

fn refusal(puzzle: &Constraints) -> Option<String> {
    let control = Control::for_tests();
    let encoded = puzzle
        .validate()
        .and_then(|()| puzzle.encode(&control).map(drop));
    encoded.err().map(|error| error.to_string())
}

fn count(puzzle: &Constraints) -> usize {
    match puzzle.encode(&Control::for_tests()).unwrap().model {
        Model::Constraints(model) => model.assignments_by_backtracking().len(),
        _ => unreachable!(),
    }
}

#[test]
fn a_mistake_is_named_with_its_place_and_its_mend() {
    for (text, character, words) in [
        ("quen[0] == 1", 1, "did you mean `queen`?"),
        ("queen[0] = 1", 10, "write `==`"),
        ("queen[0] / 2 > 1", 10, "write `//`"),
        ("queen[0] > 1 && true", 14, "write `and`"),
        ("queen[0] > 1 and true", 18, "did you mean `True`?"),
        ("queen[0] > 1 AND n > 1", 14, "did you mean `and`?"),
        ("queen[0] > 1 -> n > 1", 14, "not a or b"),
        ("queen[0] ** 2 > 1", 10, "x * x"),
        ("é ≤ 1", 3, "write `<=`"),
        ("alldifferent(queen)", 1, "did you mean `all_different`?"),
        ("forall(q > 0 for q in queen)", 1, "all(… for"),
        ("all_different(queen[0], queen[1])", 1, "one list"),
        ("queen(0) == 1", 1, "square brackets"),
        ("queen[0] == 'cat'", 13, "no value `cat`"),
        ("len(cells) > 0", 5, "no name `rows`"),
        ("queen[0] in [1,000]", 16, "1_000"),
        ("2queen[0] > 1", 1, "`*`"),
        ("queen[0] > 1.5", 12, "whole"),
        ("1 + (queen[0] > 1", 5, "never closed"),
        ("queen[0] >", 11, "found the end"),
        ("", 1, "found the end"),
        ("q > 0 for q in queen", 7, "all(… for"),
        ("queen > 1", 1, "a list stands where a number"),
        ("sum(ragged) > 1", 5, "sum(row)"),
        ("n[0] == 1", 3, "indexes a number"),
        ("True and queen[0]", 10, "from 0 to 3 is no condition"),
        ("queen[4] == 1", 7, "outside a list of 4"),
        ("queen[-1] == 1", 7, "len(xs) - 1"),
        ("ragged[queen[0]][2] == 1", 18, "outside a list of 2"),
        ("queen[0] % (n - 4) == 1", 13, "divisor is zero"),
        ("max(queen[2:2]) == 1", 5, "empty"),
        ("sum(range(queen[0])) == 3", 11, "must not hold variables"),
        ("sum(q for q in queen if q > 2) > 0", 25, "over constants"),
        ("all(a < b for a, b in ragged)", 23, "a list of 2"),
        (
            "all(v for v in ragged[queen[0]])",
            16,
            "depends on variables",
        ),
        ("not circuit(queen)", 5, "global"),
        ("n > 1 or circuit(queen)", 10, "global"),
        ("any(circuit(queen) for i in [1])", 5, "global"),
        ("table(queen, [queen])", 14, "must not hold variables"),
        ("no_overlap(queen, [1, 1])", 19, "has 2"),
        ("no_overlap(queen, [1, 1, -1, 1])", 19, "at least 0"),
        ("table(queen, [[1, 2]])", 14, "a row of 4"),
        (
            "regular(queen, [[0, 1, 0], [0, 1, 1]], 0, [0])",
            16,
            "two moves",
        ),
        ("connected(queen, [[0, 4]])", 18, "ends at 4"),
        ("queen[0] < 9223372036854775808", 12, "64 bits"),
        ("queen[0] * 4611686018427387904 > 1", 10, "64 bits"),
        (
            "sum([4611686018427387904, 4611686018427387904]) > 1",
            5,
            "64 bits",
        ),
    ] {
        let message = refusal(&queens(text)).unwrap_or_default();
        let place = format!("constraints[1], character {character}: ");
        assert!(
            message.starts_with(&place) && message.contains(words),
            "{text}: {message}"
        );
    }
}

#[test]
fn a_wrong_declaration_is_named() {
    for (variables, words) in [
        (json!({"x": [3, 2]}), "variables.x: no value"),
        (json!({"x": [1, 2, 3]}), "variables.x: a range is"),
        (json!({"x": {"values": []}}), "variables.x: the list"),
        (
            json!({"x": {"shape": [2]}}),
            "variables.x: a variable has either",
        ),
        (
            json!({"x": {"range": [0, 1], "shape": ["-n"]}}),
            "variables.x.shape[0]: a side",
        ),
        (
            json!({"x": [0, "m"]}),
            "variables.x[1], character 1: there is no name",
        ),
        (
            json!({"x": [0, 1], "y": [0, "x"]}),
            "variables.y[1], character 1: `x` is a variable",
        ),
        (json!({"n": [0, 1]}), "variables.n: `n` is in `data` too"),
        (json!({"a b": [0, 1]}), "variables.a b: `a b` is no name"),
        (json!({"in": [0, 1]}), "variables.in: `in` is a word"),
    ] {
        let message = refusal(&puzzle(json!({"data": {"n": 2}, "variables": variables})));
        assert!(message.as_ref().unwrap().starts_with(words), "{message:?}");
    }
    let both = puzzle(json!({"variables": {}, "minimise": "1", "maximize": "1"}));
    assert!(
        refusal(&both)
            .unwrap()
            .starts_with("maximize: there is an objective")
    );
}

#[test]
fn a_part_that_constants_rule_out_is_not_looked_at() {
    for text in [
        "all(i == 0 or queen[i - 1] < queen[i] for i in range(n))",
        "all((queen[i - 1] if i > 0 else -1) < queen[i] for i in range(n))",
        "all(queen[i - 1] < queen[i] for i in range(n) if i > 0 if 9 // i > 0)",
        "all(queen[n] == n for n in range(n))",
        "all(queen[i] == i for i in range(n) for range in [0])",
    ] {
        assert_eq!(count(&queens(text)), 1, "{text}");
    }
}

#[test]
fn depth_is_taken_up_to_the_limit_on_a_small_stack() {
    let nested = |before: &str, after: &str, depth| {
        let text = format!("{}x{}", before.repeat(depth), after.repeat(depth));
        puzzle(json!({"variables": {"x": [0, 1]}, "constraints": [text]}))
    };
    let run = move || {
        for (before, after) in [
            ("(", ")"),
            ("not ", ""),
            ("x if x else ", ""),
            ("x if x or x and x == x + x * [0, ", "][x] else x"),
            ("x or x and x == x + x * all(", " for i in [x] if True)"),
            ("max(i for i in x * 0 == 0 and x or ", ")"),
        ] {
            let deepest = nested(
                before,
                after,
                if before.contains("if x or") { 127 } else { 126 },
            );
            match refusal(&deepest) {
                None => assert!(count(&deepest) > 0),
                Some(message) => assert!(message.contains("a list is needed"), "{message}"),
            }
            let one = serde_json::from_value(json!({"values": {"x": 1}})).unwrap();
            let _ = deepest.check(&one);
            for depth in [129, 100_000] {
                assert!(
                    refusal(&nested(before, after, depth))
                        .unwrap()
                        .contains("128")
                );
            }
        }
        assert_eq!(count(&nested("(", ")", 128)), 1);
        assert_eq!(count(&nested("0 + ", " * 1", 100_000)), 1);
        let loops = format!("all(x {})", "for i in [1] ".repeat(129));
        assert!(
            refusal(&queens(&loops.replace('x', "1")))
                .unwrap()
                .contains("128")
        );
    };
    let thread =
        std::thread::Builder::new().stack_size(crate::platform::threads::SMALL_STACK_BYTES);
    thread.spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_huge_model_is_refused_before_it_is_unrolled() {
    let control = Control::for_tests();
    for text in [
        "all(queen[0] != i + j for i in range(100000) for j in range(100000))",
        "all(queen[0] != i + j for i in range(100000) if i % 2 for j in range(i))",
        "n > 0 and all(any(queen[0] == j for j in range(i)) for i in range(100000))",
        "all(sum(range(100000)) > i for i in range(100000))",
        "all(True for a in range(9999) for b in range(9999) for c in range(9999) for d in [1])",
        "sum([queen[0] * i for i in range(1000000000)]) > 0",
    ] {
        let error = queens(text)
            .encode(&control)
            .map(drop)
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("constraints[1]") && error.contains("268,435,456"),
            "{error}"
        );
    }
    assert!(control.progress().ticks() < 1_000_000);
    assert_eq!(count(&queens("n > 9 and sum(range(1000000000)) > 0")), 0);
    assert_eq!(
        count(&queens("sum(queen) - 1 in range(9, 1000000000000, 2)")),
        11
    );
}

#[test]
fn wrong_answers_are_named() {
    let puzzle = queens("all(all(queen[i] != queen[j] for j in range(i)) for i in range(n))");
    let check = |values| puzzle.check(&serde_json::from_value(json!({"values": values})).unwrap());
    assert_eq!(check(json!({"queen": [1, 3, 0, 2]})), Ok(()));
    for (values, rule) in [
        (
            json!({"queen": [1, 3, 0, 3]}),
            "constraints[1] is false where i = 3, j = 1: all(",
        ),
        (
            json!({"queen": [1, 3, 0, 4]}),
            "queen[3] is 4, which is outside",
        ),
        (json!({"queen": [1, 3, 0]}), "queen must be a list of 4"),
        (
            json!({"queen": [1, 3, 0, [2]]}),
            "queen[3] must be a number",
        ),
        (
            json!({"queen": [1, 3, 0, 2], "n": 4}),
            "there is no variable `n`",
        ),
        (json!({}), "queen has no value"),
    ] {
        let broken = check(values).unwrap_err();
        assert!(broken.starts_with(rule), "{broken}");
    }
}

#[test]
fn unused_names_get_one_warning() {
    let warnings = queens("True").warnings();
    assert_eq!(
        warnings,
        ["no expression uses data.ragged and variables.queen"]
    );
}

#[test]
fn text_has_a_line_a_variable_and_a_table_for_two_sides() {
    let values = json!({"values": {"a": -1, "row": [1, 2], "x": [[[1, 20], [-3, 4]]], "none": []}});
    let text = draw::text(&queens("True"), &serde_json::from_value(values).unwrap()).to_string();
    assert_eq!(
        text,
        "a = -1\nrow = [1, 2]\nx[0] =\n   1 20\n  -3  4\nnone = []\n"
    );
}
