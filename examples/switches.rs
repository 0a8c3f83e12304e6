//! A parity puzzle, as equations: `cargo run --example switches -- solve --example switches`.

use std::collections::{BTreeMap, BTreeSet};

use engine::encode::{Encoding, Equations};
use engine::{Control, Engine, Puzzle, Result, Score};

/// Light every room with the fewest switches. A switch toggles each room that it is wired to.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Switches {
    /// The switches of each room. All rooms start dark.
    rooms: BTreeMap<String, BTreeSet<String>>,
}

impl Puzzle for Switches {
    const NAME: &str = "switches";
    const EXAMPLE: &str = r#"{"rooms": {"hall": ["a", "b", "d"], "stairs": ["b", "c"],
        "attic": ["c", "d", "e"], "porch": ["a", "e"]}}"#;
    type Solution = BTreeSet<String>;

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Self::Solution>> {
        let mut equations = Equations::new(control);
        for switches in self.rooms.values() {
            equations.xor(switches, true)?;
        }
        equations.minimise();
        equations.decode(|flipped| flipped.into_iter().cloned().collect())
    }

    fn check(&self, flipped: &Self::Solution) -> Result<(), String> {
        for (room, switches) in &self.rooms {
            if switches.intersection(flipped).count() % 2 == 0 {
                return Err(format!("the {room} stays dark"));
            }
        }
        Ok(())
    }

    fn cost(&self, flipped: &Self::Solution) -> Option<impl Into<Score>> {
        Some(flipped.len())
    }
}

fn main() -> std::process::ExitCode {
    engine::cli::run(Engine::standard().puzzle::<Switches>())
}

#[test]
fn two_switches_light_the_house() {
    let agreed = engine::testing::verify_example::<Switches>();
    assert_eq!((agreed.objective, agreed.count), (Some(2), Some(4)));
}
