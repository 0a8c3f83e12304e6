//! Builds integer variables under constraints, by flattening expressions.
//!
//! `graph`, `sums`, `conditions` and `functions` simplify each expression as it is made. When the
//! model ends, `facts` draws out what the required conditions say, `plan` finds which nodes need a
//! variable, and `flatten` writes the constraints through `writer`. All of it takes time in
//! proportion to the model, apart from sorting.

mod cliques;
mod conditions;
mod congruences;
mod dependence;
mod expression;
mod facts;
mod flatten;
mod functions;
mod globals;
mod graph;
mod plan;
mod selectors;
mod sums;
#[cfg(test)]
mod tests;
mod writer;

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Encoding;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::constraints::{Domain, ValueOrder, VariableOrder};
use crate::model::{Constraints, Model};
use expression::Store;
pub use expression::{Condition, Int, Operand};
pub use globals::Seed;
use globals::{Global, Shared};
use graph::{Kind, Term};

/// Integer variables with keys of type `K`, under arithmetic, logical and global constraints.
///
/// A variable is an [`Int`], which has operators and comparisons. Two solutions differ if one of
/// the variables does; the helpers that an expression needs inside never change a count.
///
/// ```
/// use engine::encode::{Encoding, Integers};
///
/// fn right_triangles(control: &engine::Control) -> engine::Result<Encoding<'_, Vec<i64>>> {
///     let model = Integers::new(control);
///     let sides = model.variables(['a', 'b', 'c'], 1..=20)?;
///     let (a, b, c) = (sides[0], sides[1], sides[2]);
///     model.require((a * a + b * b).eq(c * c) & a.lt(b))?;
///     model.maximise(model.sum(sides))?;
///     model.decode(|sides| sides.into_iter().map(|(_, length)| length).collect())
/// }
/// # right_triangles(&engine::Control::new(&Default::default())).map(drop)?;
/// # Ok::<(), engine::Error>(())
/// ```
pub struct Integers<'a, K> {
    store: Store<'a>,
    keys: RefCell<IndexMap<K, Term, FxBuildHasher>>,
    stated: RefCell<Stated>,
    shared: RefCell<Shared>,
}

/// What the author has said of the expressions.
#[derive(Default)]
struct Stated {
    required: Vec<Term>,
    globals: Vec<Global>,
    /// Where rules get selectors: the rule in hand, and the conditions of each.
    rule: Option<usize>,
    ruled: Vec<(usize, Term)>,
    /// The helpers that are decoded, each after its place among the keys.
    auxiliaries: Vec<(usize, Term)>,
    objective: Option<Term>,
    is_maximised: bool,
    branchings: Vec<(Vec<Term>, VariableOrder, ValueOrder)>,
    reason: Option<String>,
}

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// No variables yet, built under the limits of `control`.
    pub fn new(control: &'a Control) -> Self {
        Integers {
            store: Store::new(control),
            keys: RefCell::default(),
            stated: RefCell::default(),
            shared: RefCell::default(),
        }
    }

    fn declare(&self, kind: Kind, domain: Option<Domain>) -> Result<Int<'_>> {
        if domain.is_none() {
            self.stated.borrow_mut().required.push(Term::FALSE);
        }
        let variable = self.store.int(|graph| {
            let bounds = (domain.as_ref()).map_or([0, 0], |own| [own.low(), own.high()]);
            let node = graph.push(kind, &[], bounds);
            domain
                .into_iter()
                .for_each(|own| graph.list_values(node, own));
            Ok(graph.fixed(node).map_or(Term::of(node), Term::constant))
        });
        self.check().map(|()| variable)
    }

    fn declare_key(&self, key: K, kind: Kind, domain: Option<Domain>) -> Result<Int<'_>> {
        let variable = self.declare(kind, domain)?;
        if self.keys.borrow_mut().insert(key, variable.term).is_some() {
            let cause = "the encoder declares a variable twice";
            self.store.fail(Error::internal(cause));
        }
        self.check().map(|()| variable)
    }

    /// Declares a variable. If `range` is empty, there is no solution.
    pub fn variable(&self, key: K, range: RangeInclusive<i64>) -> Result<Int<'_>> {
        self.declare_key(key, Kind::Variable, Domain::range(range))
    }

    /// Declares a variable for each key.
    pub fn variables(
        &self,
        keys: impl IntoIterator<Item = K>,
        range: RangeInclusive<i64>,
    ) -> Result<Vec<Int<'_>>> {
        let declare = |key| self.variable(key, range.clone());
        keys.into_iter().map(declare).collect()
    }

    /// Declares a variable that has one of `values`.
    pub fn variable_among(&self, key: K, values: impl IntoIterator<Item = i64>) -> Result<Int<'_>> {
        self.declare_key(key, Kind::Variable, Domain::of(self.store.gather(values)))
    }

    /// Declares a variable that is no part of a solution: it is neither counted nor decoded.
    ///
    /// Counting is quicker if every helper follows from the variables. That is seen where it is
    /// required to equal an expression of them.
    pub fn helper(&self, range: RangeInclusive<i64>) -> Result<Int<'_>> {
        self.declare(Kind::Helper, Domain::range(range))
    }

    /// Declares a [helper](Self::helper) that is decoded with the variables, for a check that needs
    /// its value. It still tells no solutions apart.
    pub fn auxiliary(&self, key: K, range: RangeInclusive<i64>) -> Result<Int<'_>> {
        let place = self.keys.borrow().len();
        let helper = self.declare_key(key, Kind::Helper, Domain::range(range))?;
        (self.stated.borrow_mut().auxiliaries).push((place, helper.term));
        Ok(helper)
    }

    /// The variable of this key.
    pub fn get(&self, key: &K) -> Result<Int<'_>> {
        let undeclared = || Error::internal("the encoder uses a variable that it has not declared");
        let term = *self.keys.borrow().get(key).ok_or_else(undeclared)?;
        Ok(self.store.int(|_| Ok(term)))
    }

    /// A number as an expression.
    pub fn constant(&self, value: i64) -> Int<'_> {
        value.int(&self.store)
    }

    /// The sum of `operands`. Of conditions, it is the number that hold.
    pub fn sum<'m>(&'m self, operands: impl IntoIterator<Item = impl Operand<'m>>) -> Int<'m> {
        let terms = self.store.terms(operands);
        self.store.int(|graph| graph.sum(&terms))
    }

    fn some_terms<'m>(&'m self, operands: impl IntoIterator<Item = impl Operand<'m>>) -> Vec<Term> {
        let terms = self.store.terms(operands);
        if terms.is_empty() {
            let cause = "the encoder takes the least or greatest of nothing";
            self.store.fail(Error::internal(cause));
        }
        terms
    }

    /// The least of `operands`, of which there must be one.
    pub fn min<'m>(&'m self, operands: impl IntoIterator<Item = impl Operand<'m>>) -> Int<'m> {
        let terms = self.some_terms(operands);
        self.store.int(|graph| graph.minimum(&terms))
    }

    /// The greatest of `operands`, of which there must be one.
    pub fn max<'m>(&'m self, operands: impl IntoIterator<Item = impl Operand<'m>>) -> Int<'m> {
        let terms = self.some_terms(operands);
        self.store.int(|graph| graph.maximum(&terms))
    }

    /// Whether some of `conditions` hold.
    pub fn any<'m>(&'m self, conditions: impl IntoIterator<Item = Condition<'m>>) -> Condition<'m> {
        let terms = self.store.terms(conditions);
        Condition(self.store.int(|graph| Ok(graph.any(terms))))
    }

    /// Whether all of `conditions` hold.
    pub fn all<'m>(&'m self, conditions: impl IntoIterator<Item = Condition<'m>>) -> Condition<'m> {
        !self.any(conditions.into_iter().map(|condition| !condition))
    }

    /// The one of `entries` at `index`, from 0, and whether there is one. Where there is none, the
    /// value is some number that follows from the variables.
    pub fn element<'m>(
        &'m self,
        index: impl Operand<'m>,
        entries: impl IntoIterator<Item = impl Operand<'m>>,
    ) -> (Int<'m>, Condition<'m>) {
        let (index, entries) = (index.int(&self.store).term, self.store.terms(entries));
        self.store.partial(|graph| graph.element(index, &entries))
    }

    /// Makes `condition` a constraint.
    pub fn require(&self, condition: Condition<'_>) -> Result<()> {
        let term = condition.int(&self.store).term;
        let stated = &mut *self.stated.borrow_mut();
        match stated.rule {
            _ if term == Term::TRUE => {}
            Some(rule) => stated.ruled.push((rule, term)),
            None => stated.required.push(term),
        }
        self.store.tick_by(1);
        self.check()
    }

    fn aim(&self, objective: Int<'_>, is_maximised: bool) -> Result<()> {
        let mut stated = self.stated.borrow_mut();
        (stated.objective, stated.is_maximised) = (Some(objective.term), is_maximised);
        self.check()
    }

    /// Asks for a solution in which `objective` is least.
    pub fn minimise<'m>(&'m self, objective: impl Operand<'m>) -> Result<()> {
        self.aim(objective.int(&self.store), false)
    }

    /// Asks for a solution in which `objective` is greatest.
    pub fn maximise<'m>(&'m self, objective: impl Operand<'m>) -> Result<()> {
        self.aim(objective.int(&self.store), true)
    }

    /// Advises the search to decide `values` in this way, after those of any earlier advice. It
    /// affects only speed, and which solution comes first. Advice to give one condition its greatest
    /// value is a guess that it holds, which one search takes for granted.
    pub fn branch<'m>(
        &'m self,
        values: impl IntoIterator<Item = impl Operand<'m>>,
        variable_order: VariableOrder,
        value_order: ValueOrder,
    ) -> Result<()> {
        let branching = (self.normalised(values), variable_order, value_order);
        self.stated.borrow_mut().branchings.push(branching);
        self.check()
    }

    /// Advises the search to try these values first, as those of an earlier solution. They need not be
    /// a solution, nor a whole one. Call it before [`Self::branch`].
    pub fn start_from<'m>(
        &'m self,
        values: impl IntoIterator<Item = (impl Operand<'m>, i64)>,
    ) -> Result<()> {
        let kept = self.store.gather(
            values
                .into_iter()
                .map(|(own, value)| own.int(&self.store).eq(value)),
        );
        if kept.is_empty() {
            return self.check();
        }
        self.branch(kept, VariableOrder::Input, ValueOrder::Greatest)
    }

    /// Says in the puzzle's words what it means if there is no solution.
    pub fn explain(&self, reason: impl Into<String>) {
        self.stated.borrow_mut().reason = Some(reason.into());
    }

    /// The first overflow, slip or limit that an expression has met. Every method that returns a
    /// `Result` gives it too, so this is only for telling which expression it was.
    pub fn check(&self) -> Result<()> {
        self.store.check()
    }

    /// Ends the model. `decode` gets each variable with its value, in the order declared.
    pub fn decode<S>(
        self,
        decode: impl Fn(Vec<(K, i64)>) -> S + Send + Sync + 'a,
    ) -> Result<Encoding<'a, S>> {
        self.check()?;
        let selectors = self.select_rules()?;
        let keys = Vec::from_iter(self.keys.into_inner().into_keys());
        let mut stated = self.stated.into_inner();
        let (reason, is_maximised) = (stated.reason.take(), stated.is_maximised);
        let graph = self.store.graph.into_inner();
        let (model, auxiliaries) = flatten::flatten(graph, stated, self.store.control)?;
        let mut encoding = Encoding::new(Model::Constraints(model), move |answer| {
            let mut originals = Constraints::values(answer);
            let mut auxiliaries = auxiliaries.iter().peekable();
            let values = (0..).map_while(|place| match auxiliaries.next_if(|own| own.0 == place) {
                Some((_, view)) if view.scale == 0 => Some(view.offset),
                Some((_, view)) => Some(view.at(Constraints::value(answer, view.variable))),
                None => originals.next(),
            });
            decode(keys.iter().cloned().zip(values).collect())
        });
        (encoding.is_maximised, encoding.selectors) = (is_maximised, selectors);
        Ok(encoding.explained(move |_| reason.clone()))
    }
}
