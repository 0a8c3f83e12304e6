//! The engine as a plain library, with no command line:
//! `cargo run --example library --no-default-features`.

use std::collections::BTreeSet;
use std::time::Duration;

use engine::encode::{Clauses, Encoding};
use engine::{Control, Engine, Options, Puzzle, Result};

/// Watch every street from the fewest corners.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Guards {
    streets: Vec<[char; 2]>,
}

impl Puzzle for Guards {
    const NAME: &str = "guards";
    const EXAMPLE: &str = r#"{"streets": [["a", "b"]]}"#;
    type Solution = Vec<char>;

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Vec<char>>> {
        let mut clauses = Clauses::new(control);
        clauses.variables(BTreeSet::from_iter(self.streets.concat()))?;
        for street in &self.streets {
            clauses.clause(street.map(|corner| (corner, true)))?;
        }
        clauses.minimise();
        clauses.decode(|corners| corners)
    }

    fn check(&self, corners: &Vec<char>) -> Result<(), String> {
        let is_watched = |[a, b]: &&[char; 2]| corners.contains(a) || corners.contains(b);
        match self.streets.iter().find(|street| !is_watched(street)) {
            Some([a, b]) => Err(format!("nobody watches the street from {a} to {b}")),
            None => Ok(()),
        }
    }
}

fn report() -> Result<String> {
    let streets = vec![['a', 'b'], ['b', 'c'], ['c', 'd'], ['d', 'e']];
    let (engine, town) = (Engine::standard(), Guards { streets });
    let options = Options::default().time_limit(Duration::from_secs(5));
    // Reaching a limit is no error: the status says how much was proved.
    let best = engine.solve(&town, &options)?;
    let ways = engine.count(&town, &options)?.count.unwrap_or_default();
    Ok(format!(
        "{}: {:?} of {ways} ways",
        best.status, best.solutions
    ))
}

fn main() -> Result<()> {
    println!("{}", report()?);
    Ok(())
}

#[test]
fn two_guards_watch_four_streets() {
    assert_eq!(report().unwrap(), "optimal: [['b', 'd']] of 13 ways");
}
