//! The test kit must fail each kind of wrong encoder and backend.

use engine::encode::{Clauses, Encoding};
use engine::model::{Feature, Kind, Model, Query};
use engine::testing::{verify, verify_example, verify_with};
use engine::{Backend, Control, Engine, Findings, Options, Puzzle, Result};

/// Choose two of four things.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
enum Slip {
    None,
    AllowsThree,
    TellsOneSolutionApart,
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Pair {
    slip: Slip,
}

impl Puzzle for Pair {
    const NAME: &str = "pair";
    const EXAMPLE: &str = r#"{"puzzle": "pair", "slip": "None"}"#;
    type Solution = Vec<u8>;

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Vec<u8>>> {
        let mut clauses = Clauses::new(control);
        clauses.variables(0..4)?;
        match self.slip {
            Slip::AllowsThree => clauses.between(2..=3, 0..4)?,
            _ => clauses.exactly(2, 0..4)?,
        }
        if let Slip::TellsOneSolutionApart = self.slip {
            clauses.variables([9])?;
        }
        clauses.decode(|chosen| chosen.into_iter().filter(|&thing| thing < 4).collect())
    }

    fn check(&self, chosen: &Vec<u8>) -> Result<(), String> {
        (chosen.len() == 2).then_some(()).ok_or("not two".into())
    }
}

/// Solves soundly, but counts one solution whatever the model.
struct Miscounter;

impl Backend for Miscounter {
    fn name(&self) -> &str {
        "miscounter"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Cnf]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[Feature::Counting, Feature::HelperVariables]
    }

    fn solve(&self, _: &Model, query: Query, _: &Control, found: &mut Findings<'_>) -> Result<()> {
        match query {
            Query::Best => found.solution(&[0, 1])?,
            _ => found.add(1),
        }
        Ok(())
    }
}

#[test]
fn a_sound_encoder_passes_with_its_count() {
    let agreed = verify_example::<Pair>();
    assert_eq!(agreed.count, Some(6));
    assert_eq!(agreed.backends, ["cdcl", "batsat", "varisat", "components"]);
}

#[test]
#[should_panic(expected = "fails the check of pair: not two")]
fn an_encoder_that_allows_too_much_fails() {
    let slip = Slip::AllowsThree;
    verify(&Pair { slip });
}

#[test]
#[should_panic(expected = "twice")]
fn an_encoder_that_doubles_solutions_fails() {
    let slip = Slip::TellsOneSolutionApart;
    verify(&Pair { slip });
}

#[test]
#[should_panic(expected = "counting on miscounter says solved, count 1")]
fn a_backend_that_miscounts_fails() {
    let engine = Engine::standard().backend(Miscounter);
    verify_with(&engine, &Options::default(), &Pair { slip: Slip::None });
}

#[test]
#[should_panic(expected = "no backend finished")]
fn runs_that_all_stop_are_no_pass() {
    let options = Options::default().time_limit(std::time::Duration::ZERO);
    verify_with(&Engine::standard(), &options, &Pair { slip: Slip::None });
}

#[test]
fn the_guide_shows_the_code_that_is_compiled() {
    let guide = include_str!("../../docs/adding-a-puzzle.md");
    let blocks = guide.split("```rust\n").skip(1);
    let blocks: Vec<_> = blocks.filter_map(|b| b.split("```").next()).collect();
    let example = include_str!("../../examples/langford.rs");
    assert_eq!(blocks.join("\n"), example.split_once("\n\n").unwrap().1);
}
