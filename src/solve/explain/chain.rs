//! Takes a deduction of several rules apart, into links of one rule each.

use itertools::Itertools;

use super::reasoner::{Deduction, Reasoner};
use crate::backend::Predicate;
use crate::error::Result;

pub(super) struct Link {
    pub rule: usize,
    pub found: Vec<Predicate>,
    /// What it rests on that was known before the chain.
    pub grounds: Vec<Predicate>,
}

pub(super) struct Chain {
    /// The opposite of the fact, if the links start from that and end in a contradiction.
    pub supposed: Option<Predicate>,
    pub links: Vec<Link>,
    /// The rule that then gives the fact, and what it rests on.
    pub last: usize,
    pub grounds: Vec<Predicate>,
}

/// One way to look for a chain.
struct Tracer<'t, 'a> {
    reasoner: &'t mut Reasoner<'a>,
    fact: Predicate,
    supposed: Option<Predicate>,
    /// Whether a link may strike values out. Otherwise it must give whole values.
    is_pencilling: bool,
}

impl Chain {
    /// The plainest chain, if the rules give the fact without a search.
    pub fn of(deduction: &Deduction, reasoner: &mut Reasoner<'_>) -> Result<Option<Chain>> {
        let fact = deduction.facts[0];
        let opposite = match reasoner.options[fact.variable as usize][..] {
            [a, b] => Predicate::equal(fact.variable, if fact.holds_at(a) { b } else { a }),
            _ => !fact,
        };
        for (supposed, is_pencilling) in [
            (Some(opposite), false),
            (None, true),
            (Some(opposite), true),
        ] {
            let mut tracer = Tracer {
                reasoner,
                fact,
                supposed,
                is_pencilling,
            };
            let rounds = deduction.rules.repeat(deduction.rules.len());
            if let Some(chain) = tracer.follow(&rounds)? {
                return tracer.shortened(chain).map(Some);
            }
        }
        Ok(None)
    }

    fn rules(&self) -> Vec<usize> {
        self.links
            .iter()
            .map(|own| own.rule)
            .chain([self.last])
            .collect()
    }
}

impl Tracer<'_, '_> {
    /// What may be found of the variables of a rule, beyond what is `known`.
    fn candidates(&self, rule: usize, known: &[Predicate]) -> Vec<Predicate> {
        let mut candidates = Vec::new();
        for &own in &self.reasoner.selectors[rule].scope {
            let is_left = |&&value: &&i64| {
                known
                    .iter()
                    .all(|fact| fact.variable != own || fact.holds_at(value))
            };
            let left = self.reasoner.options[own as usize].iter().filter(is_left);
            let left = left
                .map(|&value| Predicate::equal(own, value))
                .collect_vec();
            if left.len() > 1 {
                candidates.extend(&left);
                candidates.extend(left.iter().filter(|_| self.is_pencilling).map(|&own| !own));
            }
        }
        candidates
    }

    /// Applies `rules` in turn, until one gives the fact.
    fn follow(&mut self, rules: &[usize]) -> Result<Option<Chain>> {
        let (mut known, mut links, mut idle) =
            (Vec::from_iter(self.supposed), Vec::new(), Vec::new());
        for &rule in rules {
            if idle.contains(&rule) {
                continue;
            }
            let found = &known[self.supposed.iter().len()..];
            if let Some(Deduction { grounds, .. }) =
                self.reasoner.prove(found, self.fact, &[rule], 0)?
            {
                return Ok(Some(Chain {
                    supposed: self.supposed,
                    links,
                    last: rule,
                    grounds,
                }));
            }
            let candidates = self.candidates(rule, &known);
            let mut found = self
                .reasoner
                .follows(&known, &[rule], &candidates)?
                .unwrap_or_default();
            // A value says all that there is to say of its variable.
            found
                .dedup_by(|later, earlier| earlier.is_within && earlier.variable == later.variable);
            if !found.is_empty() {
                known.extend(&found);
                links.push(Link {
                    rule,
                    found,
                    grounds: Vec::new(),
                });
                idle.clear();
            }
            idle.push(rule);
        }
        Ok(None)
    }

    /// Drops each link that the chain can do without, and then each fact that no later link needs.
    fn shortened(&mut self, mut chain: Chain) -> Result<Chain> {
        for link in (0..chain.links.len()).rev() {
            let mut rules = chain.rules();
            if link < chain.links.len() {
                rules.remove(link);
                chain = self.follow(&rules)?.unwrap_or(chain);
            }
        }
        let mut needed = chain.grounds.clone();
        for link in (0..chain.links.len()).rev() {
            let (
                earlier,
                [
                    Link {
                        rule,
                        found,
                        grounds,
                    },
                    ..,
                ],
            ) = chain.links.split_at_mut(link)
            else {
                unreachable!("the link is one of them");
            };
            let known = self
                .supposed
                .into_iter()
                .chain(earlier.iter().flat_map(|own| own.found.clone()))
                .collect_vec();
            found.retain(|own| needed.contains(own));
            for &fact in &*found {
                let proof = self.reasoner.prove(&known, fact, &[*rule], 0)?;
                grounds.extend(proof.map_or(known.clone(), |own| own.grounds));
            }
            needed.extend(grounds.extract_if(.., |own| known.contains(own)));
            *grounds = grounds.iter().copied().unique().collect();
        }
        chain.links.retain(|own| !own.found.is_empty());
        Ok(chain)
    }
}
