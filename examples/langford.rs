//! Langford pairs, as an exact cover: `cargo run --example langford -- solve --example langford`.

use engine::encode::{Cover, Encoding};
use engine::{Control, Engine, Puzzle, Result};

/// Put two of each number in a row, with k places between the two k's.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Langford {
    /// The highest number.
    pub pairs: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Item {
    Number(usize),
    Place(usize),
}

impl Puzzle for Langford {
    const NAME: &str = "langford";
    const EXAMPLE: &str = r#"{"pairs": 4}"#;
    type Solution = Vec<usize>;

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Vec<usize>>> {
        let mut cover = Cover::new(control);
        cover.exactly_once((1..=self.pairs).map(Item::Number))?;
        cover.exactly_once((0..2 * self.pairs).map(Item::Place))?;
        for left in 0..2 * self.pairs {
            for (k, right) in (1..=self.pairs).zip(left + 2..2 * self.pairs) {
                let items = [Item::Number(k), Item::Place(left), Item::Place(right)];
                cover.option([(left, k), (right, k)], items)?;
            }
        }
        cover.decode(|chosen| {
            let row = std::collections::BTreeMap::from_iter(chosen.concat());
            row.into_values().collect()
        })
    }

    fn check(&self, row: &Vec<usize>) -> Result<(), String> {
        let is_placed = |k| row.windows(k + 2).any(|w| w[0] == k && w[k + 1] == k);
        match (1..=self.pairs).find(|&k| !is_placed(k)) {
            Some(k) => Err(format!("no two {k}'s have {k} places between them")),
            None if row.len() > 2 * self.pairs => Err("the row is too long".into()),
            None => Ok(()),
        }
    }
}

fn main() -> std::process::ExitCode {
    engine::cli::run(Engine::standard().puzzle::<Langford>())
}

#[test]
fn seven_pairs_have_52_rows() {
    let agreed = engine::testing::verify(&Langford { pairs: 7 });
    assert_eq!(agreed.count, Some(52));
}
