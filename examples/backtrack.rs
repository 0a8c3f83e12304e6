//! A backend from outside: `cargo run --example backtrack -- compare --example queens --count`.

use engine::model::{Feature, Kind, Model, Query};
use engine::{Backend, Control, Engine, Error, Findings, Result};

/// Plain backtracking over exact covers, always on the first item that is not covered.
struct Backtrack;

impl Backend for Backtrack {
    fn name(&self) -> &str {
        "backtrack"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::ExactCover]
    }

    /// Colours and multiplicities are not listed, so the engine never sends a model with them.
    fn features(&self, _: Kind) -> &[Feature] {
        &[Feature::Listing, Feature::Counting]
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::ExactCover(cover) = model else {
            return Err(Error::internal("backtrack takes exact covers alone"));
        };
        let options = cover.options().map(|uses| uses.map(|(item, _)| item));
        let options: Vec<Vec<usize>> = options.map(Iterator::collect).collect();
        let mut open: Vec<Vec<u32>> = vec![Vec::new()];
        while let Some(chosen) = open.pop() {
            // Passing on the error is all it takes for time, memory and Ctrl-C.
            control.check()?;
            let mut covered = vec![false; cover.items()];
            for &item in chosen.iter().flat_map(|&option| &options[option as usize]) {
                covered[item] = true;
            }
            match (0..cover.primary()).find(|&item| !covered[item]) {
                Some(item) => {
                    for (option, items) in (0..).zip(&options) {
                        if items.contains(&item) && items.iter().all(|&item| !covered[item]) {
                            open.push([&chosen[..], &[option]].concat());
                        }
                    }
                }
                None if query == Query::Best => return Ok(findings.solution(&chosen)?),
                None if query == Query::All => findings.solution(&chosen)?,
                None => findings.add(1),
            }
        }
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    engine::cli::run(Engine::standard().backend(Backtrack))
}

#[cfg(test)]
#[path = "langford.rs"]
#[expect(dead_code, reason = "only its puzzle is used here")]
mod langford;

#[test]
fn it_agrees_with_the_standard_backends() {
    let (engine, options) = (Engine::standard().backend(Backtrack), Default::default());
    let agreed = engine::testing::verify_with(&engine, &options, &langford::Langford { pairs: 7 });
    assert!(agreed.backends.contains(&"backtrack".into()));
}
