//! Hard clauses beside another SAT solver, and the cost of their certificates. It prints the table
//! of docs/performance.md. The peer is `cadical`, or the program that `SAT_PEER` names.

mod common;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use common::Runner;
use itertools::{Itertools, iproduct};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::index::sample;

type Clauses = Vec<Vec<i32>>;

/// Variable 1 is false.
struct Circuit {
    clauses: Clauses,
    wires: i32,
}

impl Circuit {
    /// With two numbers of `width` bits, the lowest first.
    fn new(width: i32) -> (Self, [Vec<i32>; 2]) {
        let circuit = Circuit {
            clauses: vec![vec![-1]],
            wires: 1 + 2 * width,
        };
        (
            circuit,
            [2, 2 + width].map(|first| (first..first + width).collect()),
        )
    }

    /// The output of a gate, with a clause for each row of its truth table.
    fn gate<const N: usize>(&mut self, inputs: [i32; N], is_on: fn(u32) -> bool) -> i32 {
        self.wires += 1;
        for row in 0..1u32 << N {
            let differs = |at: usize| {
                if row >> at & 1 == 1 {
                    -inputs[at]
                } else {
                    inputs[at]
                }
            };
            let output = if is_on(row.count_ones()) {
                self.wires
            } else {
                -self.wires
            };
            self.clauses
                .push((0..N).map(differs).chain([output]).collect());
        }
        self.wires
    }

    /// The lowest `width` bits of a product, by long multiplication.
    fn product(&mut self, [a, b]: [&[i32]; 2], width: usize) -> Vec<i32> {
        let mut bits = vec![1; width];
        for (shift, &factor) in b.iter().enumerate() {
            let mut carry = 1;
            for (place, bit) in bits[shift..].iter_mut().enumerate().take(a.len() + 1) {
                let term = a
                    .get(place)
                    .map_or(1, |&own| self.gate([own, factor], |ones| ones == 2));
                let column = [*bit, term, carry];
                *bit = self.gate(column, |ones| ones % 2 == 1);
                carry = self.gate(column, |ones| ones >= 2);
            }
        }
        bits
    }
}

/// Asks for two numbers on which two multipliers differ. The second may take them the other way round.
fn multipliers(width: usize, is_swapped: bool) -> Clauses {
    let (mut circuit, [a, b]) = Circuit::new(width as i32);
    let first = circuit.product([&a, &b], width);
    let second = circuit.product(if is_swapped { [&b, &a] } else { [&a, &b] }, width);
    let differences = (0..width).map(|at| circuit.gate([first[at], second[at]], |ones| ones == 1));
    let some_differ = differences.collect();
    circuit.clauses.push(some_differ);
    circuit.clauses
}

fn factors_of_32_bits(number: u32) -> Clauses {
    let (mut circuit, [a, b]) = Circuit::new(16);
    for (place, bit) in circuit.product([&a, &b], 32).into_iter().enumerate() {
        circuit
            .clauses
            .push(vec![if number >> place & 1 == 1 { bit } else { -bit }]);
    }
    circuit.clauses
}

fn random_triples(variables: usize, count: usize) -> Clauses {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let literal = |code: usize| (code as i32 / 2 + 1) * [1, -1][code % 2];
    let clause = |_| {
        sample(&mut random, 2 * variables, 3)
            .into_iter()
            .map(literal)
            .collect()
    };
    (0..count).map(clause).collect()
}

fn pigeons(holes: i32) -> Clauses {
    let seats =
        (0..=holes).map(|pigeon| (1..=holes).map(|hole| pigeon * holes + hole).collect_vec());
    let apart = |[a, b]: [Vec<i32>; 2]| a.into_iter().zip(b).map(|(a, b)| vec![-a, -b]);
    let pairs = seats.clone().array_combinations().flat_map(apart);
    seats.chain(pairs).collect()
}

/// Two colours for the numbers up to `most`, with no equally spaced run of a colour's length.
fn van_der_waerden(most: i32, lengths: [i32; 2]) -> Clauses {
    let runs = iproduct!(lengths.into_iter().zip([1, -1]), 1..=most, 1..most);
    let fitting = runs.filter(|&((length, _), first, step)| first + (length - 1) * step <= most);
    let clause = |((length, sign), first, step)| {
        (0..length)
            .map(|nth: i32| sign * (first + nth * step))
            .collect()
    };
    fitting.map(clause).collect()
}

fn dimacs(clauses: &Clauses) -> String {
    let variables = clauses.iter().flatten().map(|literal| literal.abs()).max();
    let lines = clauses
        .iter()
        .map(|clause| format!("{} 0\n", clause.iter().join(" ")));
    format!(
        "p cnf {} {}\n{}",
        variables.unwrap_or(0),
        clauses.len(),
        lines.format("")
    )
}

/// The peer's time, or `None` if it passes a minute. It must agree that there is a solution or none.
fn peer(file: &Path, is_solvable: bool) -> Option<f64> {
    let program = std::env::var("SAT_PEER").unwrap_or("cadical".into());
    let start = Instant::now();
    let mut command = Command::new("timeout");
    command
        .args(["60", &program])
        .arg(file)
        .stdout(Stdio::null());
    let code = command.status().expect("`timeout` is installed").code();
    (code != Some(124)).then(|| {
        assert_eq!(code, Some(if is_solvable { 10 } else { 20 }), "{program}");
        start.elapsed().as_secs_f64()
    })
}

fn benchmark(runner: &Runner) {
    println!("| Formula | Status | Engine | Peer | Ratio | With `--proof` | Verify |");
    println!("|---|---|---|---|---|---|---|");
    let jobs = [
        ("Multiplying 8 bits commutes", multipliers(8, true)),
        (
            "Two equal multipliers of 10 bits agree",
            multipliers(10, false),
        ),
        (
            "2³¹ − 1 has no factors",
            factors_of_32_bits(i32::MAX as u32),
        ),
        (
            "Factors of 40,009 × 50,021",
            factors_of_32_bits(40_009 * 50_021),
        ),
        ("Random 3-SAT, 230 variables", random_triples(230, 1010)),
        ("Random 3-SAT, 400 variables", random_triples(400, 1650)),
        ("Ten pigeons in nine holes", pigeons(9)),
        ("Van der Waerden, 97 numbers", van_der_waerden(97, [3, 10])),
    ];
    for (name, clauses) in jobs {
        let file = runner.file("formula.cnf", dimacs(&clauses));
        let (result, ours) = runner.result("solve --threads 1", &file);
        let (status, ours) = (result["status"].as_str().unwrap_or_default(), ours.seconds);
        let theirs = peer(&file, status == "solved").map_or("over 60 s | ".into(), |seconds| {
            format!("{seconds:.2} s | {:.2}", ours / seconds)
        });
        let certified = (status == "unsolvable").then(|| {
            let proof = file.with_extension("proof");
            let words = format!("solve --threads 1 --proof {}", proof.display());
            let written = runner.result(&words, &file).1.seconds;
            let verified = runner.measure(&format!("verify {}", file.display()), &proof);
            format!("{written:.2} s | {:.2} s", verified.seconds)
        });
        let certified = certified.unwrap_or("|".into());
        println!("| {name} | `{status}` | {ours:.2} s | {theirs} | {certified} |");
    }
}

fn main() -> ExitCode {
    Runner::main(benchmark)
}
