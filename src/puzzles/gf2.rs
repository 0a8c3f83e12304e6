//! Equations modulo 2, as a puzzle of their own.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::spelling::{differing_in_case, refuse_lookalikes};
use crate::control::Control;
use crate::encode::{Encoding, Equations};
use crate::error::{Error, Result};
use crate::model::Witness;
use crate::puzzle::{Puzzle, Score};
use crate::show::Text;
use crate::show::words::{counted, escaped, listed};

/// Give each variable the value 0 or 1 so that every equation holds modulo 2.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Gf2 {
    /// The equations. The variables are the names that they use.
    equations: Vec<Equation>,
    /// Whether to make as few variables 1 as possible.
    #[serde(default)]
    minimise: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Equation {
    /// The variables to add up. One that is named twice cancels out.
    xor: Vec<String>,
    /// Their sum modulo 2.
    #[schemars(range(max = 1))]
    equals: u8,
}

/// A solution: the variables that are `ones`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ones {
    ones: Vec<String>,
}

impl Gf2 {
    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.equations
            .iter()
            .flat_map(|equation| &equation.xor)
            .map(String::as_str)
    }
}

impl Puzzle for Gf2 {
    const NAME: &'static str = "gf2";
    const TITLE: Option<&'static str> = Some("GF(2)");
    const EXAMPLE: &'static str = include_str!("../../models/gf2.json");
    type Solution = Ones;

    fn validate(&self) -> Result<()> {
        Error::all(
            self.equations
                .iter()
                .positions(|own| own.equals > 1)
                .map(|at| {
                    let cause = format!(
                        "a sum modulo 2 is 0 or 1, not {}",
                        self.equations[at].equals
                    );
                    Error::input(cause).in_field(format!("equations[{at}].equals"))
                }),
        )
    }

    fn doubt(&self) -> Result<()> {
        refuse_lookalikes(&mut self.names()).map_err(|error| error.in_field("equations"))
    }

    fn warnings(&self) -> Vec<String> {
        differing_in_case(&mut self.names())
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Ones>> {
        let mut system = Equations::new(control);
        for Equation { xor, equals } in &self.equations {
            system.xor(xor, *equals == 1)?;
        }
        if self.minimise {
            system.minimise();
        }
        system.explain(|witness| match witness {
            Witness::Contradiction(numbers) => Some(match numbers[..] {
                [only] => format!("equation {only} comes to 0 = 1"),
                _ => format!("equations {} add up to 0 = 1", listed(numbers.iter())),
            }),
            _ => None,
        });
        let encoding = system.decode(|ones| Ones {
            ones: ones.into_iter().cloned().collect(),
        });
        Ok(encoding?.labelled(self.names().unique().map(Into::into)))
    }

    fn check(&self, solution: &Ones) -> Result<(), String> {
        let known: FxHashSet<_> = self.equations.iter().flat_map(|e| &e.xor).collect();
        let mut ones = FxHashSet::default();
        for name in &solution.ones {
            if !known.contains(name) {
                return Err(format!("no equation has a variable `{}`", escaped(name)));
            }
            if !ones.insert(name) {
                return Err(format!("`{}` is listed twice", escaped(name)));
            }
        }
        for (at, Equation { xor, equals }) in self.equations.iter().enumerate() {
            let sum = xor.iter().filter(|name| ones.contains(name)).count() % 2;
            if sum != usize::from(*equals) {
                return Err(format!("equation {at} comes to {sum}, not {equals}"));
            }
        }
        Ok(())
    }

    fn cost(&self, solution: &Ones) -> Option<impl Into<Score>> {
        self.minimise.then_some(solution.ones.len())
    }

    fn render(&self, Ones { ones }: &Ones) -> Text {
        let names = ones.iter().map(|name| escaped(name)).join(" ");
        Text::from(match ones.len() {
            0 => "every variable is 0\n".into(),
            count => format!("{} set to 1: {names}\n", counted(count, "variable")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_answers_are_named() {
        let puzzle: Gf2 = serde_json::from_str(Gf2::EXAMPLE).unwrap();
        let check = |ones: &[&str]| {
            let ones = ones.iter().map(|name| name.to_string()).collect();
            puzzle.check(&Ones { ones })
        };
        assert_eq!(check(&["b6"]), Ok(()));
        assert_eq!(check(&["b2"]).unwrap_err(), "equation 2 comes to 0, not 1");
        assert!(check(&["b6", "b6"]).unwrap_err().contains("twice"));
        assert!(check(&["b6", "x"]).unwrap_err().contains("`x`"));
    }

    #[test]
    fn a_sum_of_two_is_refused() {
        let puzzle: Gf2 = serde_json::from_str(r#"{"equations":[{"xor":[],"equals":2}]}"#).unwrap();
        let message = puzzle.validate().unwrap_err().to_string();
        assert!(message.starts_with("equations[0].equals"), "{message}");
    }
}
