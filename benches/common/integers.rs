//! Models of integer constraints.

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::example;

pub fn array(low: i64, high: i64, shape: &[usize]) -> Value {
    json!({"range": [low, high], "shape": shape})
}

pub fn model(data: Value, x: Value, constraints: &[&str]) -> Value {
    json!({"puzzle": "constraints", "data": data, "variables": {"x": x}, "constraints": constraints})
}

pub fn with(mut model: Value, field: &str, value: impl Into<Value>) -> Value {
    model[field] = value.into();
    model
}

pub fn optimised() -> Vec<(&'static str, Value)> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut table = |rows: usize, cols: usize, most: i64| {
        let row = |_| {
            (0..cols)
                .map(|_| random.random_range(1..=most))
                .collect_vec()
        };
        (0..rows).map(row).collect_vec()
    };
    let cities = table(20, 2, 300);
    let apart = |a: &Vec<i64>, b: &Vec<i64>| ((a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)).isqrt();
    let far = cities
        .iter()
        .map(|a| cities.iter().map(|b| apart(a, b)).collect_vec());
    let tour = model(
        json!({"far": far.collect_vec()}),
        array(0, 19, &[20]),
        &["circuit(x)"],
    );
    let sacks = model(
        json!({"weights": table(5, 28, 99), "worth": table(1, 28, 99)[0]}),
        array(0, 1, &[28]),
        &["all(sum(w[i] * x[i] for i in range(28)) <= sum(w) // 2 for w in weights)"],
    );
    let orders = table(8, 8, 1 << 30).into_iter();
    let orders = orders.map(|keys| (0..8).sorted_by_key(|&own| keys[own]).collect_vec());
    let shop = model(
        json!({"step": orders.collect_vec(), "d": table(8, 8, 99)}),
        array(0, 6400, &[8, 8]),
        &[
            "all(x[j][k] + d[j][k] <= x[j][k + 1] for j in range(8) for k in range(7))",
            "all(no_overlap([x[j][step[j][m]] for j in range(8)], \
                [d[j][step[j][m]] for j in range(8)]) for m in range(8))",
        ],
    );
    vec![
        (
            "Golomb ruler of 10 marks",
            with(example("golomb-ruler"), "data", json!({"n": 10})),
        ),
        (
            "Shortest tour of 20 cities",
            with(tour, "minimise", "sum(far[i][x[i]] for i in range(20))"),
        ),
        (
            "Knapsack, 28 items and 5 limits",
            with(sacks, "maximise", "sum(worth[i] * x[i] for i in range(28))"),
        ),
        (
            "Job shop, 8 × 8",
            with(shop, "minimise", "max(x[j][7] + d[j][7] for j in range(8))"),
        ),
    ]
}
