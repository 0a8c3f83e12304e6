//! A deduction in the puzzle's own words.

use indexmap::IndexMap;
use itertools::Itertools;

use super::chain::{Chain, Link};
use super::reasoner::{Deduction, Reasoner};
use crate::backend::Predicate;
use crate::error::Result;
use crate::io::explanation::Step;
use crate::puzzle::{Focus, Logic, Unknown};
use crate::show::words::listed_in_full;

/// A step that has more rules or grounds than these names only the first.
const MOST_RULES: usize = 12;
const MOST_GROUNDS: usize = 12;

fn capitalised(clause: &str) -> String {
    let mut letters = clause.chars();
    match (letters.next(), letters.clone().next()) {
        // A name such as `r1c2` or `x[0]` stays as it is written.
        (Some(first), Some(second)) if second.is_alphabetic() || first == 'a' && second == ' ' => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => clause.into(),
    }
}

pub(super) struct Teller<'t, 'a> {
    pub reasoner: &'t mut Reasoner<'a>,
    pub logic: &'t dyn Logic,
}

impl Teller<'_, '_> {
    fn sentence(&self, rule: usize) -> String {
        let [_, sentence] = self.logic.rule(self.reasoner.selectors[rule].rule);
        sentence
    }

    /// What `facts` leave of each of their variables, by the shorter of the two ways to say it.
    pub fn clauses(&self, facts: &[Predicate]) -> String {
        let mut by_variable = IndexMap::<usize, Vec<Predicate>>::new();
        facts.iter().sorted().for_each(|&own| {
            by_variable
                .entry(own.variable as usize)
                .or_default()
                .push(own)
        });
        let mut alike = IndexMap::<_, Vec<usize>>::new();
        for (variable, facts) in by_variable {
            let left = self.reasoner.options[variable].iter().copied();
            let left = left
                .filter(|&value| facts.iter().all(|own| own.holds_at(value)))
                .collect_vec();
            let said = match facts.iter().find(|own| own.is_within) {
                Some(own) if own.low == own.high || left.is_empty() => (vec![own.low], true),
                None if left.is_empty() || left.len() > facts.len().max(2) => {
                    (facts.iter().map(|own| own.low).collect(), false)
                }
                _ => (left, true),
            };
            let kind = std::mem::discriminant(&self.logic.unknown(variable));
            alike.entry((said, kind)).or_default().push(variable);
        }
        let clauses = alike.iter().map(|(((values, is_among), _), variables)| {
            self.logic.words(variables, values, *is_among)
        });
        listed_in_full(
            &clauses.collect_vec(),
            if alike.values().any(|own| own.len() > 1) {
                ", and "
            } else {
                " and "
            },
        )
    }

    /// A deduction of several rules as an argument, one rule after another, if there is a short one.
    fn argument(&mut self, deduction: &Deduction) -> Result<Option<String>> {
        let Some(chain) = Chain::of(deduction, self.reasoner)? else {
            return Ok(None);
        };
        let link = |Link {
                        rule,
                        found,
                        grounds,
                    }: &Link| {
            let grounds = self
                .grounds(grounds)
                .map_or(String::new(), |own| format!(", and {own}"));
            format!(
                "{}{grounds}, so {}. ",
                capitalised(&self.sentence(*rule)),
                self.clauses(found)
            )
        };
        let (links, last) = (
            chain.links.iter().map(link).join(""),
            self.sentence(chain.last),
        );
        let (grounds, found) = (self.grounds(&chain.grounds), self.clauses(&deduction.facts));
        Ok(
            (chain.links.len() < MOST_RULES).then(|| match (chain.supposed, grounds) {
                (Some(supposed), grounds) => format!(
                    "Suppose that {}. {links}But {last}{}. So {found}.",
                    self.clauses(&[supposed]),
                    grounds.map_or(String::new(), |own| format!(", which cannot be if {own}"))
                ),
                (None, Some(grounds)) => format!(
                    "{links}{}. As {grounds}, it follows that {found}.",
                    capitalised(&last)
                ),
                (None, None) => format!("{links}{}, so {found}.", capitalised(&last)),
            }),
        )
    }

    /// `None` if there are none, or too many to list.
    fn grounds(&self, grounds: &[Predicate]) -> Option<String> {
        let named = grounds.iter().map(|own| own.variable).unique().count();
        (1..=MOST_GROUNDS)
            .contains(&named)
            .then(|| self.clauses(grounds))
    }

    fn text(&mut self, deduction: &Deduction) -> Result<String> {
        let Deduction {
            rules,
            grounds,
            facts,
        } = deduction;
        let found = self.clauses(facts);
        if (2..=MOST_RULES).contains(&rules.len())
            && let Some(argument) = self.argument(deduction)?
        {
            return Ok(argument);
        }
        let mut sentences = rules
            .iter()
            .take(MOST_RULES)
            .map(|&rule| self.sentence(rule))
            .collect_vec();
        sentences.extend(
            (rules.len() > MOST_RULES)
                .then(|| format!("{} more rules bear on it", rules.len() - MOST_RULES)),
        );
        let reasons = capitalised(&listed_in_full(&sentences, ", and "));
        Ok(match (rules.len(), self.grounds(grounds)) {
            (0, _) => format!("Only one value is left, so {found}."),
            (1, _) if grounds.is_empty() => format!("{reasons}, so {found}."),
            _ if grounds.is_empty() => format!("{reasons}. So {found}."),
            (_, Some(grounds)) => format!("{reasons}. As {grounds}, it follows that {found}."),
            _ => format!("{reasons}. With what is known there, it follows that {found}."),
        })
    }

    /// Words a deduction, and then makes it known.
    pub fn tell(&mut self, deduction: &Deduction) -> Result<(Step, Focus)> {
        let mut step = Step {
            text: self.text(deduction)?,
            ..Step::default()
        };
        let (reasoner, logic) = (&mut *self.reasoner, self.logic);
        let names = deduction
            .rules
            .iter()
            .map(|&rule| logic.rule(reasoner.selectors[rule].rule));
        step.rules = names.map(|[name, _]| name).unique().collect();
        for &fact in &deduction.facts {
            let own = fact.variable as usize;
            let ends = |reasoner: &Reasoner<'_>| {
                reasoner.options[own]
                    .iter()
                    .copied()
                    .minmax()
                    .into_option()
                    .unwrap_or_default()
            };
            let before = ends(reasoner);
            reasoner.learn(fact);
            match (logic.unknown(own), reasoner.known[own]) {
                (Unknown::Cell([row, col]), Some(value)) => {
                    step.cells.push([row as i64, col as i64, value])
                }
                (Unknown::Cell([row, col]), None) => {
                    step.ruled_out.push([row as i64, col as i64, fact.low])
                }
                (Unknown::Named(name), Some(value)) => drop(step.values.insert(name, value)),
                (Unknown::Named(name), None) => {
                    step.not_values.entry(name).or_default().push(fact.low)
                }
                (Unknown::Line(line), _) => {
                    step.lines
                        .extend((before.0..ends(reasoner).0).map(|_| line));
                    step.no_lines
                        .extend((ends(reasoner).1 < before.1).then_some(line));
                }
            }
        }
        let variables = |facts: &[Predicate]| {
            facts
                .iter()
                .map(|own| own.variable as usize)
                .unique()
                .collect()
        };
        let local = deduction
            .rules
            .iter()
            .filter(|&&rule| !reasoner.is_global(rule));
        let scope = local
            .flat_map(|&rule| &reasoner.selectors[rule].scope)
            .map(|&own| own as usize);
        Ok((
            step,
            Focus {
                found: variables(&deduction.facts),
                grounds: variables(&deduction.grounds),
                scope: scope.unique().collect(),
            },
        ))
    }
}
