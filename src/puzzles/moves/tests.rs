use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::*;
use crate::model::Model;

fn counter(fields: Value) -> Moves {
    let mut model = json!({"variables": {"x": [0, 9]}, "start": {"x": 0}, "goal": "x == 4", "moves": {"step": {"set": {"x": "x + 2"}}}});
    model
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    serde_json::from_value(model).unwrap()
}

#[test]
fn a_mistake_points_into_its_string() {
    let step = |fields: Value| json!({"moves": {"step": fields}});
    for (fields, words) in [
        (
            json!({"start": {"x": 12}}),
            &["start", "outside its domain"][..],
        ),
        (json!({"always": "x > 0"}), &["start", "breaks `always`"]),
        (
            json!({"goal": "[1, 2][5] == x"}),
            &["goal", "8", "outside its list"],
        ),
        (json!({"goal": "x"}), &["goal", "must be 0 or 1"]),
        (
            json!({"goal": "all_different([x, 1])"}),
            &["goal", "global"],
        ),
        (
            json!({"variables": {"x": [0, 1_000_000_000_000_i64]}}),
            &["variables.x", "limit"],
        ),
        (
            step(json!({"set": {"why": 1}})),
            &["moves.step.set", "no name `why`"],
        ),
        (
            step(json!({"set": {"x + 1": 1}})),
            &["moves.step.set", "only a variable"],
        ),
        (
            step(json!({"set": {"x": [1, 2]}})),
            &["moves.step.set.x", "shape"],
        ),
        (
            step(json!({"set": {"x": 1}, "cost": "x - 1"})),
            &["moves.step.cost", "-1"],
        ),
        (
            step(json!({"set": {"x": 1}, "for": "i in range(x)"})),
            &["moves.step.for", "12", "variable"],
        ),
        (
            step(json!({"set": {"x": 1}, "for": "i in range(10000000000)"})),
            &["moves.step.for", "limit"],
        ),
        (
            step(json!({"set": {"x": 1}, "say": "go {y}"})),
            &["moves.step.say", "5", "no name `y`"],
        ),
        (
            step(json!({"set": {"x": 1}, "say": "go }"})),
            &["moves.step.say", "brace"],
        ),
    ] {
        let (model, control) = (counter(fields), Control::for_tests());
        let message = model
            .validate()
            .and_then(|()| model.encode(&control).map(drop))
            .unwrap_err()
            .to_string();
        assert!(words.iter().all(|own| message.contains(own)), "{message}");
    }
}

#[test]
fn a_move_reads_as_its_author_says() {
    let model = counter(
        json!({"moves": {"step": {"for": "k in [2]", "set": {"x": "x + k"}, "cost": 3, "say": "{{{k}}} from {x}"}}}),
    );
    let plan = serde_json::from_value(
        json!({"moves": [{"move": "step", "with": {"k": 2}}, {"move": "step", "with": {"k": 2}}]}),
    )
    .unwrap();
    assert_eq!(
        model.render(&plan).to_string(),
        "2 moves, at a cost of 6\n1. {2} from 0: x = 2\n2. {2} from 2: x = 4"
    );
    let other =
        serde_json::from_value(json!({"moves": [{"move": "step", "with": {"k": 4}}]})).unwrap();
    assert!(model.check(&other).unwrap_err().contains("no turn"));
}

fn numbers() -> BoxedStrategy<String> {
    let leaves = select(&[
        "p",
        "i",
        "1",
        "2",
        "x[0]",
        "x[2]",
        "x[i + 1]",
        "x[p]",
        "len(rows[p])",
    ])
    .prop_map(String::from);
    let forms = select(&[
        "A + B",
        "A - B",
        "A * B",
        "A // B",
        "A % B",
        "-A",
        "abs(A)",
        "min(A, B)",
        "x[A]",
        "rows[A][B]",
        "A if B > 0 else 1",
        "A < B",
        "0 <= A != B",
        "A in rows[B]",
        "A not in [B, 2]",
        "A == 1 or 1 // B == 1",
        "A > 0 and [0, 1][B]",
        "not A == B",
        "sum(x[1:] + [A])",
        "any(y == A for y in x)",
        "(x if A > 1 else [B, 0])[2]",
    ]);
    let join = |(form, a, b): (&str, String, String)| {
        format!("({})", form.replace('A', &a).replace('B', &b))
    };
    leaves
        .prop_recursive(2, 8, 2, move |inner| {
            (forms.clone(), inner.clone(), inner).prop_map(join)
        })
        .boxed()
}

proptest! {
    #![proptest_config(crate::seeded::cases(150))]

    #[test]
    fn the_operators_are_just_the_moves_that_the_evaluator_allows([a, b, c, d, e] in [numbers(), numbers(), numbers(), numbers(), numbers()]) {
        let rule = json!({"for": "i in range(3)", "if": format!("{a} != 1"), "set": {"p": format!("{b} % 4"), format!("x[{c}]"): d, "x[i]": "x[p]"}, "cost": format!("abs({e})")});
        let fields = |p: u32, x: &[u32]| json!({
            "data": {"rows": [[1, 0], [2], [0, 2, 1]]}, "variables": {"p": [0, 2], "x": {"range": [0, 2], "shape": [3]}},
            "start": {"p": p, "x": x}, "moves": {"go": rule}, "always": "x[p] + p < 4", "goal": "True",
        });
        let (model, control) = (counter(fields(0, &[0; 3])), Control::for_tests());
        let encoding = model.encode(&control)?;
        let Model::Task(task) = &encoding.model else { unreachable!() };
        let steps = (0..task.operators.len() as u32).map(|own| (encoding.decode)(&[own]).moves.remove(0)).collect_vec();
        for state in (0..4).map(|_| 0..3_u32).multi_cartesian_product().filter(|own| own[1 + own[0] as usize] + own[0] < 4) {
            let there = counter(fields(state[0], &state[1..]));
            for i in 0..3 {
                let step = Step { name: "go".into(), with: [("i".into(), Nested::Number(i))].into() };
                let made = replay::replay(&there, std::slice::from_ref(&step), &mut |_| {}).ok();
                let made = made.map(|own| (json!([own[0], own[1]]), replay::check(&there, std::slice::from_ref(&step)).unwrap()));
                let own = task.operators.iter().zip(&steps).filter(|own| own.1.with == step.with);
                let applied = own.filter_map(|(own, _)| Some((own.successor(&state)?, i128::from(own.cost)))).filter(|own| own.0 != state);
                let applied = applied.map(|(next, cost)| (json!([next[0], next[1..]]), cost)).collect_vec();
                prop_assert_eq!(applied, Vec::from_iter(made.filter(|own| own.0 != json!([state[0], state[1..]]))));
            }
        }
    }
}
