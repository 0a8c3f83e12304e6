//! Gives each rule of a puzzle a *selector*: a variable that makes the rule hold where it is 1. One
//! solver can then be asked about any choice of the rules.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Kind, Term};
use super::{Condition, Integers};
use crate::encode::encoding::Selector;
use crate::error::Result;
use crate::model::constraints::Domain;

/// The numbers of the variables that each list of terms reads.
fn scopes(graph: &Graph, lists: impl ExactSizeIterator<Item = Vec<Term>>) -> Vec<Vec<u32>> {
    let nodes = if lists.len() == 0 {
        0
    } else {
        graph.nodes.len()
    };
    let variables =
        Vec::from_iter((0..nodes as u32).filter(|&node| graph.kind(node) == Kind::Variable));
    let mut last_met = vec![usize::MAX; nodes];
    let scope = |(list, mut open): (usize, Vec<Term>)| {
        let mut scope = Vec::new();
        while let Some(Term { node, scale, .. }) = open.pop() {
            if scale != 0 && std::mem::replace(&mut last_met[node as usize], list) != list {
                scope.extend(variables.binary_search(&node).map(|number| number as u32));
                open.extend(graph.operands(node));
            }
        }
        scope.into_iter().sorted_unstable().collect()
    };
    lists.enumerate().map(scope).collect()
}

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

    /// Gives each rule its selector, which comes after the author's variables.
    pub(super) fn select_rules(&self) -> Result<Vec<Selector>> {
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
        let of_globals = globals
            .iter()
            .flat_map(|own| own.terms.iter().filter_map(|&term| Some((own.rule?, term))));
        let mut terms = ruled.iter().copied().chain(of_globals).into_group_map();
        let scopes = scopes(
            &self.store.graph.borrow(),
            rules
                .iter()
                .map(|rule| terms.remove(rule).unwrap_or_default()),
        );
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
        let selector = |(rule, variable, scope)| Selector {
            rule,
            variable,
            scope,
        };
        Ok(itertools::izip!(rules, first.., scopes)
            .map(selector)
            .collect())
    }
}
