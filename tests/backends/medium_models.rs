//! Models past brute force: the searches of `propagate`, which share their bounds, against `pumpkin`.

use engine::puzzles::Constraints;
use engine::{Engine, Options};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use serde_json::json;

/// The greatest value of a variable, how many there are, a constraint and a cost.
const FAMILIES: [(i64, usize, &str, &str); 5] = [
    (
        2,
        12,
        "all(sum(k * v for k, v in zip(row, x)) <= 90 for row in t[1:4])",
        "-sum(k * v for k, v in zip(t[0], x))",
    ),
    (
        1,
        20,
        "all(x[row[i]] or x[row[i + 1]] or x[i] for row in t[1:] for i in range(4, 9))",
        "sum(k * v for k, v in zip(t[0], x))",
    ),
    (6, 7, "circuit(x)", "sum(t[i][v] for i, v in enumerate(x))"),
    (
        3,
        9,
        "all(sum(t[0][i] * (v == bin) for i, v in enumerate(x)) <= 30 for bin in range(4))",
        "sum(t[i + 1][v] for i, v in enumerate(x))",
    ),
    (
        14,
        6,
        "cumulative(x, [1 + k % 4 for k in t[1][:6]], [1 + k % 3 for k in t[2][:6]], 4)",
        "sum(k * v for k, v in zip(t[0][:6], x))",
    ),
];

proptest! {
    #![proptest_config(crate::seeded::cases(25))]

    #[test]
    fn two_backends_prove_the_same_optimum(seed: u64, family in 0..FAMILIES.len(), threads in 1..3_usize) {
        let (random, (most, count, constraint, cost)) = (&mut rand::rngs::ChaCha8Rng::seed_from_u64(seed), FAMILIES[family]);
        let row = |_| Vec::from_iter((0..count).map(|_| random.random_range(0..20)));
        let model: Constraints = serde_json::from_value(json!({
            "data": {"t": Vec::from_iter((0..12).map(row))},
            "variables": {"x": {"range": [0, most], "shape": [count]}},
            "constraints": [constraint],
            "minimise": cost,
        })).unwrap();
        let [ours, theirs] = ["propagate", "pumpkin"].map(|backend| {
            let outcome = Engine::standard().solve(&model, &Options::default().backend(backend).threads(threads)).unwrap();
            (outcome.status, outcome.objective)
        });
        prop_assert_eq!(ours, theirs);
    }
}
