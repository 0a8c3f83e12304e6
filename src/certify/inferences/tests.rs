//! No line that is accepted may rule out a solution, however it is forged.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::control::Random;
use crate::model::constraints::small::{RESOURCE, small_models};

const WORDS: [&str; 14] = [
    "", "alias", "flag", "gaps", "distinct", "sequence", "order", "total", "unroll", "combine",
    "rewrite", "relax", "lookup", "restart",
];
/// So many numbers after the model's are given to derived constraints.
const DERIVED: i128 = 6;

struct Forger<'a> {
    checker: Checker<'a>,
    random: Random,
    solution: &'a [i64],
}

impl Forger<'_> {
    fn below(&mut self, bound: usize) -> i128 {
        self.random.random_range(0..bound.max(1)) as i128
    }

    fn small(&mut self) -> i128 {
        [0, 1, -1, self.below(4), self.below(13) - 6][self.below(5) as usize]
    }

    fn constraint(&mut self) -> i128 {
        let given = self.checker.model.constraints().len();
        let among = if self.random.random() {
            given
        } else {
            given + 1 + DERIVED as usize
        };
        self.below(among)
    }

    fn variable(&mut self) -> i128 {
        self.below(self.checker.domains.slots() - 1)
    }

    fn atom(&mut self) -> Vec<i128> {
        let slot = self.variable() + 1;
        let base = i128::from(self.checker.domains.ends(slot as u32).0) + self.below(4) - 1;
        let bits = [0, 1, self.below(16)][self.below(3) as usize];
        vec![slot * (2 * self.below(2) - 1), base, bits]
    }

    fn some(&mut self, most: usize, one: impl Fn(&mut Self) -> Vec<i128>) -> Vec<i128> {
        (0..self.below(most + 1)).flat_map(|_| one(self)).collect()
    }

    fn numbers(&mut self, word: &str) -> Vec<i128> {
        let new = self.checker.model.constraints().len() as i128 + 1 + self.below(DERIVED as usize);
        let (constraint, hints) = (self.constraint(), self.some(3, |own| vec![own.small()]));
        match word {
            "" => [vec![constraint], self.atom(), hints],
            "alias" => [vec![constraint], vec![], vec![]],
            "restart" => Default::default(),
            "flag" => [
                vec![self.variable(), self.small(), constraint],
                self.atom(),
                vec![],
            ],
            "gaps" => [vec![new, self.variable()], vec![], vec![]],
            "total" => {
                let terms = self.some(3, |own| vec![own.small(), own.variable()]);
                [vec![new, self.small(), self.small()], terms, vec![]]
            }
            "unroll" => {
                let layer =
                    |own: &mut Self| [vec![3], (0..3).map(|_| own.below(4)).collect()].concat();
                [vec![new, constraint], self.some(6, layer), vec![]]
            }
            "combine" => [
                vec![new],
                self.some(3, |own| vec![own.constraint(), own.small()]),
                vec![],
            ],
            "rewrite" => [
                vec![new, constraint, self.constraint(), self.small()],
                vec![],
                vec![],
            ],
            _ => [vec![new, constraint], hints, vec![]],
        }
        .concat()
    }

    /// Tries so many lines, in scopes too, and notes the words of those that are accepted.
    fn forge(&mut self, lines: usize, accepted: &mut BTreeSet<&'static str>) {
        for _ in 0..lines {
            if self.checker.is_refuted {
                return;
            }
            let word = *WORDS.choose(&mut self.random).unwrap();
            let word = if self.random.random() { "" } else { word };
            let numbers = self.numbers(word);
            let is_due = word != "restart" || self.below(20) == 0;
            accepted.extend((is_due && self.checker.line(word, &numbers).is_ok()).then_some(word));
            if self.checker.scopes.len() < 2 && !self.checker.is_refuted && self.below(40) == 0 {
                self.assume(accepted);
            }
        }
    }

    fn assume(&mut self, accepted: &mut BTreeSet<&'static str>) {
        let (word, numbers) = match self.random.random() {
            true => ("case", self.atom()),
            false => (
                "lemma",
                [&self.numbers("gaps")[..1], &self.some(3, Self::atom)].concat(),
            ),
        };
        if self.checker.line(word, &numbers).is_ok() {
            self.forge(30, accepted);
            if !self.checker.is_refuted {
                assert!(self.checker.line("close", &[]).is_err());
                self.abandon();
            } else {
                self.checker.close().unwrap();
                accepted.insert(word);
            }
        }
    }

    /// Leaves a scope with nothing shown.
    fn abandon(&mut self) {
        *self.checker.scopes.last_mut().unwrap() = Scope::Case(!Atom::TRUE);
        self.checker.close().unwrap();
    }

    /// With the variables at the solution's values, no step may lead to a contradiction.
    fn keeps_the_solution(&mut self) -> bool {
        if self.checker.is_refuted {
            return false;
        }
        self.checker.open(Scope::Case(Atom::TRUE));
        let domains = &mut self.checker.domains;
        let has = |(slot, &value): (u32, &i64)| {
            domains.restrict(domains.resolved(slot), (value.into(), value.into()))
        };
        self.checker.is_refuted = !(1..).zip(self.solution).all(has);
        self.forge(60, &mut BTreeSet::new());
        let last = self.checker.model.constraints().len() as i128 + DERIVED;
        let is_kept = !self.checker.is_refuted
            && (0..=last).all(|own| self.checker.line("", &[own, 0, 1, 0]).is_err());
        self.abandon();
        is_kept
    }
}

#[test]
fn no_forged_line_rules_out_a_solution() {
    let accepted = std::cell::RefCell::new(BTreeSet::new());
    for kind in (0..=RESOURCE).map(Some).chain([None; 4]) {
        proptest!(crate::seeded::cases(25), |(model in small_models(kind, 3), seed: u64)| {
            let (all, mut random) = (model.all_assignments(), Random::seed_from_u64(seed));
            if let Some(solution) = all.choose(&mut random) {
                let best = model.cost_of(&Constraints::answer(solution.clone())).map(|cost| cost + 1);
                let control = Control::for_tests();
                let mut forger = Forger { checker: Checker::new(&model, best, &control).unwrap(), random, solution };
                for _ in 0..4 {
                    forger.forge(150, &mut accepted.borrow_mut());
                    prop_assert!(forger.keeps_the_solution());
                }
            }
        });
    }
    let wanted = BTreeSet::from_iter(WORDS.into_iter().chain(["case", "lemma"]));
    assert_eq!(accepted.into_inner(), wanted);
}

proptest! {
    #![proptest_config(crate::seeded::cases(300))]

    #[test]
    fn a_domain_is_what_its_atoms_leave(
        low in prop_oneof![-100..100_i64, Just(i64::MIN), Just(i64::MAX - 200)],
        atoms in prop::collection::vec((0..200_i64, prop_oneof![Just(0), Just(5), any::<u64>()], prop::bool::weighted(0.2)), 0..8),
    ) {
        let (mut domains, mut left) = (Domains::new([(low, low + 200)]), Vec::from_iter(low..=low + 200));
        domains.open();
        for (base, bits, is_positive) in atoms {
            let atom = Atom { slot: 1, base: low + base, bits, is_positive };
            prop_assert_eq!(domains.holds(atom), left.iter().all(|&value| atom.holds_at(value)));
            left.retain(|&value| atom.holds_at(value));
            prop_assert_eq!(domains.impose(atom), !left.is_empty());
            if left.is_empty() {
                break;
            }
            prop_assert!(domains.values(Term::of(1)).eq(left.iter().map(|&value| value.into())));
            prop_assert_eq!((domains.size(1), domains.ends(1)), (left.len() as u128, (left[0], left[left.len() - 1])));
        }
        domains.close();
        prop_assert_eq!(domains.size(1), 201);
    }
}
