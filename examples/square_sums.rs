//! Square sums, as a tour: `cargo run --example square_sums -- solve --example square-sums`.

use engine::encode::{Encoding, Tour};
use engine::{Control, Engine, Puzzle, Result};

/// Put the numbers from 1 in a row so that neighbours add up to a square.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct SquareSums {
    /// The highest number.
    highest: u16,
}

impl Puzzle for SquareSums {
    const NAME: &str = "square-sums";
    const EXAMPLE: &str = r#"{"highest": 23}"#;
    type Solution = Vec<u32>;

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Vec<u32>>> {
        let highest = u32::from(self.highest);
        let mut tour = Tour::new(control);
        tour.vertices(1..=highest)?;
        for square in (2..).map(|n| n * n).take_while(|&sum| sum < 2 * highest) {
            for larger in square / 2 + 1..=highest.min(square - 1) {
                tour.edge(square - larger, larger)?;
            }
        }
        tour.decode(|row| row)
    }

    fn check(&self, row: &Vec<u32>) -> Result<(), String> {
        let mut numbers = row.clone();
        numbers.sort_unstable();
        if !numbers.into_iter().eq(1..=self.highest.into()) {
            return Err("the row does not have each number once".into());
        }
        let mut sums = row.windows(2).map(|pair| pair[0] + pair[1]);
        match sums.find(|sum| sum.isqrt().pow(2) != *sum) {
            Some(sum) => Err(format!("{sum} is no square")),
            None => Ok(()),
        }
    }
}

fn main() -> std::process::ExitCode {
    engine::cli::run(Engine::standard().puzzle::<SquareSums>())
}

#[test]
fn three_rows_reach_23_each_way_and_none_reaches_24() {
    let count = |highest| engine::testing::verify(&SquareSums { highest }).count;
    assert_eq!([count(23), count(24)], [Some(6), Some(0)]);
}
