//! Map colouring, as clauses: `cargo run --example colouring -- solve --example colouring`.

use std::collections::{BTreeMap, BTreeSet};

use engine::encode::{Clauses, Encoding};
use engine::{Control, Engine, Puzzle, Result};

/// Colour the regions so that no two with a border are alike.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Colouring {
    /// How many colours there are. They are numbered from 0.
    colours: u8,
    /// The pairs of regions that touch.
    borders: Vec<[String; 2]>,
}

impl Puzzle for Colouring {
    const NAME: &str = "colouring";
    const EXAMPLE: &str = r#"{"colours": 3, "borders": [["WA", "NT"], ["WA", "SA"], ["NT", "SA"],
        ["NT", "Q"], ["SA", "Q"], ["SA", "NSW"], ["SA", "V"], ["Q", "NSW"], ["NSW", "V"]]}"#;
    type Solution = BTreeMap<String, u8>;

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Self::Solution>> {
        let mut clauses = Clauses::new(control);
        for region in BTreeSet::from_iter(self.borders.iter().flatten()) {
            let choices = (0..self.colours).map(|colour| (region, colour));
            clauses.variables(choices.clone())?;
            clauses.exactly(1, choices)?;
        }
        for [a, b] in &self.borders {
            (0..self.colours).try_for_each(|c| clauses.at_most_one([(a, c), (b, c)]))?;
        }
        clauses.decode(|chosen| chosen.into_iter().map(|(r, c)| (r.clone(), c)).collect())
    }

    fn check(&self, map: &Self::Solution) -> Result<(), String> {
        let colour = |region: &String| match map.get(region) {
            Some(&colour) if colour < self.colours => Ok(colour),
            _ => Err(format!("{region} has none of the colours")),
        };
        for [a, b] in &self.borders {
            if colour(a)? == colour(b)? {
                return Err(format!("{a} and {b} are alike"));
            }
        }
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    engine::cli::run(Engine::standard().puzzle::<Colouring>())
}

#[test]
fn australia_has_six_colourings() {
    let agreed = engine::testing::verify_example::<Colouring>();
    assert_eq!(agreed.count, Some(6));
}
