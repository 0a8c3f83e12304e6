//! Gives each rule of a puzzle a *selector*: a variable that makes the rule hold where it is 1. One
//! solver can then be asked about any choice of the rules.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::{Kind, Term};
use super::{Condition, Integers};
use crate::error::Result;
use crate::model::constraints::Domain;

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// Says that the constraints from now on belong to one of the puzzle's
    /// [rules](crate::Puzzle::rules) or [clues](crate::Dealer::thin), or with `None` to none. It does
    /// not change the model that is solved. It lets the engine try many choices of them on one solver.
    pub fn begin_rule(&self, rule: Option<usize>) {
        self.stated.borrow_mut().rule = rule.filter(|_| self.store.control.wants_selectors);
    }

    /// Returns each rule with the number of its selector, which comes after the author's variables.
    pub(super) fn select_rules(&self) -> Result<Vec<(usize, u32)>> {
        let mut stated = self.stated.borrow_mut();
        let (ruled, mut globals) = (
            std::mem::take(&mut stated.ruled),
            std::mem::take(&mut stated.globals),
        );
        let first = (self.keys.borrow().len() - stated.auxiliaries.len()) as u32;
        stated.rule = None;
        drop(stated);
        let rules = ruled
            .iter()
            .map(|own| own.0)
            .chain(globals.iter().filter_map(|own| own.rule));
        let (rules, mut selectors) = (rules.unique().collect_vec(), FxHashMap::default());
        for &rule in &rules {
            selectors.insert(
                rule,
                self.declare(Kind::Variable, Domain::range(0..=1))?.eq(1),
            );
        }
        let int = |term: Term| self.store.int(|_| Ok(term));
        for (rule, term) in ruled {
            self.require(!selectors[&rule] | Condition(int(term)))?;
        }
        // A global constraint always holds, but of copies that only its selector ties to its values.
        for global in &mut globals {
            let Some(rule) = global.rule else { continue };
            for term in global.terms.iter_mut().filter(|term| term.scale != 0) {
                let copy = self.helper(int(*term).bounds())?;
                self.require(!selectors[&rule] | copy.eq(int(*term)))?;
                *term = copy.term;
            }
        }
        self.stated.borrow_mut().globals = globals;
        Ok(rules.into_iter().zip(first..).collect())
    }
}
