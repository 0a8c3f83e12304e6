//! Refutations that are hard enough for the solver to learn and simplify on its way.

use itertools::Itertools;

use super::*;

/// Each pigeon is in a hole, and no two are in one.
fn pigeons(holes: i32) -> Vec<Vec<i32>> {
    let seat = |pigeon, hole| pigeon * holes + hole;
    let mut clauses =
        Vec::from_iter((0..=holes).map(|own| (1..=holes).map(|hole| seat(own, hole)).collect()));
    for (hole, [a, b]) in itertools::iproduct!(1..=holes, (0..=holes).array_combinations()) {
        clauses.push(vec![-seat(a, hole), -seat(b, hole)]);
    }
    clauses
}

/// The proof that is written to `name` after a search that knew of it. Writing it must
/// take no further search.
fn recorded(desk: &Desk, instance: &Instance, backend: &str, name: &str) -> String {
    let path = desk.folder.path().join(name);
    let control = Control::new(&Options::default().backend(backend).proof(Some(&path)));
    let mut report = desk
        .engine
        .report(instance, &Request::solve(), &control)
        .unwrap();
    let mut written_with = |seed| {
        let control = Control::new(&Options::default().seed(seed));
        desk.engine
            .prove(instance, &mut report, &path, &control)
            .unwrap();
        fs::read_to_string(&path).unwrap()
    };
    let text = written_with(1);
    // A search would depend on its seed.
    assert_eq!(written_with(2), text);
    assert!(desk.engine.verify(instance, &path, &control).unwrap().valid);
    text
}

#[test]
fn a_certificate_defines_the_variables_that_the_search_added() {
    let desk = Desk::new();
    let instance = desk.load(&serde_json::json!({"puzzle": "sat", "clauses": pigeons(8)}));
    let text = recorded(&desk, &instance, "cdcl", "proof");
    assert!(
        text.lines()
            .any(|line| line.split(' ').nth(1) == Some("73") && line.ends_with(" 0 0"))
    );
    let roomier = pigeons(8)
        .into_iter()
        .skip(1)
        .chain([vec![1, -1]])
        .collect_vec();
    let solvable = desk.load(&serde_json::json!({"puzzle": "sat", "clauses": roomier}));
    assert_eq!(desk.proved(&solvable, &text), None);
}

#[test]
fn another_checker_accepts_the_lrat_of_a_long_search() {
    let (desk, clauses) = (Desk::new(), pigeons(7));
    let instance = desk.load(&serde_json::json!({"puzzle": "sat", "clauses": clauses}));
    let text = recorded(&desk, &instance, "cdcl", "out.lrat");
    assert!(text.lines().count() > 2000);
    assert_eq!(ordeal_lrat::check(&clauses, &text), Ok(()));
}

/// Dropping an atom of a nogood needs steps that are older than those of the conflict.
#[test]
fn the_steps_of_a_lemma_are_in_the_order_in_which_they_follow() {
    let desk = Desk::new();
    let instance = desk.load(&serde_json::json!({
        "puzzle": "constraints",
        "data": {"n": 12, "k": 26},
        "variables": {"s": {"range": [0, "5 * n"], "shape": ["n"]}},
        "constraints": [
            "all(s[i] + 1 + i * k % 7 <= s[j] for i in range(n) for j in range(i + 1, n) \
                if (i * j + j) * k % 11 == 1)",
            "all(cumulative(s, [1 + i * k % 7 for i in range(n)], \
                [(i + r) * (k + r) % 9 for i in range(n)], 13) for r in range(3))",
        ],
        "minimise": "max(s[i] + 1 + i * k % 7 for i in range(n))",
    }));
    let text = recorded(&desk, &instance, "propagate", "proof");
    assert!(text.contains("claim optimal 19") && text.contains("lemma"));
}
