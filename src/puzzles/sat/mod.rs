//! Clauses, as a puzzle of their own.

mod dimacs;
mod lists;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::{Clauses, Encoding};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Puzzle};
use crate::puzzles::common::all_ok;
use crate::show::Text;
use crate::show::words::grouped;
use lists::LiteralLists;

const MOST_VARIABLES: u32 = i32::MAX as u32;
/// With up to this many more variables than literals, a solution gives every variable's value.
const MOST_PADDING: usize = 100_000;
/// The competitions' rules keep `v` lines short.
const LINE_WIDTH: usize = 78;

/// Make each variable true or false so that every clause has a true literal.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sat {
    /// The number of variables, which are numbered from 1. By default, the highest that is used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = MOST_VARIABLES))]
    variables: Option<u32>,
    /// Lists of literals: `3` says that variable 3 is true, and `-3` that it is false.
    #[schemars(with = "Vec<Vec<i32>>")]
    clauses: LiteralLists,
    /// Lists of literals, of each of which an odd number must be true.
    #[serde(default, skip_serializing_if = "LiteralLists::is_empty")]
    #[schemars(with = "Vec<Vec<i32>>")]
    xors: LiteralLists,
    /// The variables that tell solutions apart in a count or a listing. By default, all do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(inner(range(min = 1, max = MOST_VARIABLES)))]
    show: Option<Vec<u32>>,
}

/// A solution: `literals`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Assignment {
    literals: Vec<i32>,
}

impl Sat {
    /// The variable of every literal, and those that are shown.
    fn mentions(&self) -> impl Iterator<Item = u32> {
        let literals = self.clauses.iter().chain(self.xors.iter()).flatten();
        let shown = self.show.iter().flatten().copied();
        literals.map(|literal| literal.unsigned_abs()).chain(shown)
    }

    fn highest_used(&self) -> u32 {
        self.mentions().max().unwrap_or(0)
    }

    fn variables(&self) -> u32 {
        self.variables.unwrap_or_else(|| self.highest_used())
    }

    /// The variables that a solution names even when they are false, in ascending order.
    fn always_listed(&self, control: &Control) -> Result<Vec<i32>> {
        let variables = self.variables();
        if variables as usize <= self.mentions().count() + MOST_PADDING {
            control.reserve(4 * variables as usize)?;
            return Ok((1..=variables as i32).collect());
        }
        let (mut used, mut ticker) = (FxHashSet::default(), control.ticker());
        for variable in self.mentions() {
            ticker.tick()?;
            used.insert(variable as i32);
        }
        Ok(used.into_iter().sorted_unstable().collect())
    }
}

impl Puzzle for Sat {
    const NAME: &'static str = "sat";
    const TITLE: Option<&'static str> = Some("SAT");
    const EXAMPLE: &'static str = include_str!("../../../models/sat.json");
    const FORMATS: &'static [Format<Self>] = &[dimacs::FORMAT];
    type Solution = Assignment;

    fn validate(&self) -> Result<()> {
        let most = self.variables.unwrap_or(MOST_VARIABLES);
        if most > MOST_VARIABLES {
            let cause = format!("the limit is {} variables", grouped(MOST_VARIABLES));
            return Err(Error::input(cause).in_field("variables"));
        }
        let is_wrong = |variable: u32| !(1..=most).contains(&variable);
        let [clauses, xors] =
            [("clauses", &self.clauses), ("xors", &self.xors)].map(|(field, lists)| {
                Error::gather(lists.iter().enumerate().map(|(row, list)| {
                    let wrong = list
                        .iter()
                        .positions(|literal| is_wrong(literal.unsigned_abs()));
                    Error::all(wrong.map(|at| {
                        let cause =
                            format!("{} names no variable from 1 to {}", list[at], grouped(most));
                        Error::input(cause).in_field(format!("{field}[{row}][{at}]"))
                    }))
                }))
            });
        let shown = self.show.iter().flatten().enumerate();
        let shown = Error::all(shown.filter(|own| is_wrong(*own.1)).map(|(at, variable)| {
            let cause = format!("{variable} is no variable from 1 to {}", grouped(most));
            Error::input(cause).in_field(format!("show[{at}]"))
        }));
        all_ok!(clauses, xors, shown)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Assignment>> {
        let mut clauses = Clauses::numbered(control, self.variables() as usize)?;
        let from_zero = |&literal: &i32| (literal.unsigned_abs() as usize - 1, literal > 0);
        for clause in self.clauses.iter() {
            clauses.clause(clause.iter().map(from_zero))?;
        }
        for xor in self.xors.iter() {
            clauses.xor_literals(xor.iter().map(from_zero), true)?;
        }
        if let Some(shown) = &self.show {
            clauses.show(shown.iter().map(|&variable| variable as usize - 1))?;
        }
        clauses.explain(match self.clauses.iter().position(<[i32]>::is_empty) {
            Some(at) => format!("clause {at} is empty"),
            None => "no assignment satisfies every clause".into(),
        });
        let listed = self.always_listed(control)?;
        clauses.decode(move |ones| {
            let ones = ones.into_iter().map(|one| one as i32 + 1);
            let both = ones.merge_join_by(&listed, |one, listed| one.cmp(listed));
            let literals = both.map(|both| both.map_right(|zero| -zero).reduce(|one, _| one));
            Assignment {
                literals: literals.collect(),
            }
        })
    }

    fn check(&self, Assignment { literals }: &Assignment) -> Result<(), String> {
        let variables = self.variables();
        let mut given = FxHashSet::default();
        for &literal in literals {
            let variable = literal.unsigned_abs();
            if variable == 0 || variable > variables {
                return Err(format!("there is no variable {variable}"));
            }
            if given.contains(&-literal) {
                return Err(format!("variable {variable} is both true and false"));
            }
            given.insert(literal);
        }
        let is_true = |literal: &i32| given.contains(literal);
        if let Some(at) = self.clauses.iter().position(|c| !c.iter().any(is_true)) {
            return Err(format!("clause {at} has no true literal"));
        }
        for (at, xor) in self.xors.iter().enumerate() {
            if let Some(open) = xor.iter().find(|&l| !is_true(l) && !is_true(&-l)) {
                return Err(format!("variable {} of xor {at} has no value", open.abs()));
            }
            if xor.iter().filter(|literal| is_true(literal)).count() % 2 == 0 {
                return Err(format!("xor {at} has an even number of true literals"));
            }
        }
        Ok(())
    }

    fn render(&self, Assignment { literals }: &Assignment) -> Text {
        let mut text = String::from("s SATISFIABLE\nv");
        let mut width = 1;
        for literal in literals.iter().chain([&0]) {
            let word = format!(" {literal}");
            if width + word.len() > LINE_WIDTH {
                text += "\nv";
                width = 1;
            }
            width += word.len();
            text += &word;
        }
        (text + "\n").into()
    }

    fn render_plainly(&self, Assignment { literals }: &Assignment) -> Text {
        let variables = |truth: bool| {
            let own = literals.iter().filter(|&&own| (own > 0) == truth);
            own.map(|own| own.unsigned_abs().to_string())
                .pad_using(1, |_| "none".into())
                .join(", ")
        };
        format!("True: {}\nFalse: {}\n", variables(true), variables(false)).into()
    }

    fn render_none(&self, is_proved: bool) -> Option<Text> {
        let verdict = if is_proved {
            "UNSATISFIABLE"
        } else {
            "UNKNOWN"
        };
        Some(format!("s {verdict}\n").into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sat(json: &str) -> Sat {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn wrong_answers_are_named() {
        let puzzle = sat(r#"{"variables":5,"clauses":[[1,-2]],"xors":[[3,-4]]}"#);
        let check = |literals: &[i32]| {
            let literals = literals.to_vec();
            puzzle.check(&Assignment { literals })
        };
        assert_eq!(check(&[1, 3, 4]), Ok(()));
        for (literals, rule) in [
            (&[2, 3, 4][..], "clause 0"),
            (&[1, -1, 3, 4], "both"),
            (&[1, 3, -4], "even"),
            (&[1, 3], "no value"),
            (&[1, 3, 4, 6], "no variable 6"),
            (&[0], "no variable 0"),
            (&[i32::MIN], "no variable"),
        ] {
            assert!(check(literals).unwrap_err().contains(rule), "{literals:?}");
        }
    }

    #[test]
    fn a_literal_of_no_variable_is_refused_by_its_place() {
        for (json, place) in [
            (r#"{"clauses":[[1],[2,0]]}"#, "clauses[1][1]"),
            (r#"{"clauses":[[-2147483648]]}"#, "clauses[0][0]"),
            (r#"{"variables":2,"clauses":[],"xors":[[3]]}"#, "xors[0][0]"),
            (r#"{"variables":2147483648,"clauses":[]}"#, "variables"),
        ] {
            let message = sat(json).validate().unwrap_err().to_string();
            assert!(message.starts_with(place), "{message}");
        }
    }

    #[test]
    fn unused_variables_are_left_out_only_when_they_are_many() {
        let control = Control::for_tests();
        let decoded = |json, ones: &[u32]| (sat(json).encode(&control).unwrap().decode)(ones);
        assert_eq!(decoded(r#"{"clauses":[[3]]}"#, &[2]).literals, [-1, -2, 3]);
        let sparse = decoded(r#"{"clauses":[[-2147483647,5]]}"#, &[0]);
        assert_eq!(sparse.literals, [1, -5, -2147483647]);
    }

    #[test]
    fn long_assignments_are_wrapped_into_v_lines() {
        let literals = (1..=100).collect_vec();
        let text = Sat::default().render(&Assignment { literals }).to_string();
        let lines = text.lines().skip(1);
        assert!(lines.clone().all(|line| line.len() <= LINE_WIDTH));
        let words = lines.map(|line| line.strip_prefix("v ").unwrap()).join(" ");
        assert_eq!(words, (1..=100).chain([0]).join(" "));
    }
}
