//! Builds a planning task.

mod forest;
mod lower;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Encoding;
use super::encoding::Explainer;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::task::{Condition, Operator, Task, Values};
use crate::model::{Model, Objective, Witness};
use crate::show::words::grouped;
use forest::{Forest, MOST_STEPS, Node};
use lower::{Case, Lowering};

/// A whole number that depends on the state, or a condition, which holds where it is not 0.
///
/// It belongs to the [`Operators`] that made it. Two terms are equal if they are the same function.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Term {
    node: Node,
    variable: Option<u32>,
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl From<i64> for Term {
    fn from(value: i64) -> Self {
        Term {
            node: Node::Leaf(value),
            variable: None,
        }
    }
}

impl Term {
    /// Its value, if that is the same in every state.
    pub fn as_constant(self) -> Option<i64> {
        match self.node {
            Node::Leaf(value) => Some(value),
            Node::Inner(_) => None,
        }
    }
}

/// Variables, and moves of type `M` that change them. The engine derives its own heuristics from these.
///
/// A closure that makes a [`Term`] is called at once, for each value that its arguments can have. So
/// declare first the variables that choose among others, and give several small conditions in place
/// of one large one.
///
/// ```
/// use engine::encode::{Encoding, Operators};
///
/// /// The fewest steps from 1 to `target`, each of which doubles or adds one.
/// fn encode(target: i64, control: &engine::Control) -> engine::Result<Encoding<'_, String>> {
///     let task = Operators::new(control);
///     let n = task.variable(1..=target, 1)?;
///     task.add('*', [], [(n, task.map(n, |n| 2 * n))])?;
///     task.add('+', [], [(n, task.map(n, |n| n + 1))])?;
///     task.goal(task.is(n, target));
///     task.decode(String::from_iter)
/// }
/// # assert!(encode(10, &engine::Control::new(&Default::default())).is_ok());
/// ```
pub struct Operators<'a, M> {
    body: RefCell<Body<'a>>,
    /// Each move, with the number of operators up to its last.
    moves: RefCell<Vec<(usize, M)>>,
}

struct Body<'a> {
    lowering: Lowering<'a>,
    /// The values of each variable, in ascending order.
    domains: Vec<Vec<i64>>,
    start: Vec<u32>,
    operators: Vec<Operator>,
    goal: Vec<Node>,
    objective: Objective,
    reasons: Option<Explainer<'a>>,
    /// The first error in making a term.
    error: Option<Error>,
}

impl<'a, M: Clone + Send + Sync + 'a> Operators<'a, M> {
    /// Asks for the cheapest moves from the start to a goal.
    pub fn new(control: &'a Control) -> Self {
        let body = Body {
            lowering: Lowering::new(Forest::new(control)),
            domains: Vec::new(),
            start: Vec::new(),
            operators: Vec::new(),
            goal: Vec::new(),
            objective: Objective::Cheapest,
            reasons: None,
            error: None,
        };
        Operators {
            body: body.into(),
            moves: RefCell::default(),
        }
    }

    /// A new variable with these values, of which it has `start` at first.
    pub fn variable(&self, values: impl IntoIterator<Item = i64>, start: i64) -> Result<Term> {
        self.body
            .borrow_mut()
            .variable(&mut values.into_iter(), start)
    }

    /// The condition that `term` has this value.
    pub fn is(&self, term: Term, value: i64) -> Term {
        self.body.borrow_mut().is(term, value)
    }

    /// The condition that `holds` is true of the value of `term`.
    pub fn test(&self, term: Term, holds: impl Fn(i64) -> bool) -> Term {
        self.map(term, |value| holds(value).into())
    }

    /// A function of one term.
    pub fn map(&self, term: Term, function: impl Fn(i64) -> i64) -> Term {
        self.body
            .borrow_mut()
            .make(&|forest| forest.map(term.node, &function))
    }

    /// A function of two terms.
    pub fn combine(&self, a: Term, b: Term, function: impl Fn(i64, i64) -> i64) -> Term {
        self.body
            .borrow_mut()
            .make(&|forest| forest.combine(a.node, b.node, &function))
    }

    /// `then` where `condition` holds, and elsewhere `otherwise`.
    pub fn choose(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        let settle = |[condition, then, otherwise]: [Node; 3]| match condition {
            Node::Leaf(0) => Some(otherwise),
            Node::Leaf(_) => Some(then),
            Node::Inner(_) => (then == otherwise).then_some(then),
        };
        self.body
            .borrow_mut()
            .make(&|forest| forest.apply([condition.node, then.node, otherwise.node], &settle))
    }

    /// The values that `term` can have, in ascending order.
    pub fn values(&self, term: Term) -> Result<Vec<i64>> {
        self.check()?;
        self.body.borrow_mut().lowering.forest.values(term.node)
    }

    /// The first error in making a term, such as a limit. Adding a move and decoding give it too.
    pub fn check(&self) -> Result<()> {
        self.body.borrow().error.clone().map_or(Ok(()), Err)
    }

    /// Adds a move that costs 1. It may be made where all its `conditions` hold. Each of its `changes`
    /// is a variable and its new value, which is worked out in the old state.
    ///
    /// It may not be made where it would give a variable two values, or one that the variable lacks.
    pub fn add(
        &self,
        step: M,
        conditions: impl IntoIterator<Item = Term>,
        changes: impl IntoIterator<Item = (Term, Term)>,
    ) -> Result<()> {
        self.add_costing(step, conditions, changes, 1.into())
    }

    /// The same for a move with another cost, which may depend on the old state. Where the move may be
    /// made, that must be from 0 to 1,000,000,000.
    pub fn add_costing(
        &self,
        step: M,
        conditions: impl IntoIterator<Item = Term>,
        changes: impl IntoIterator<Item = (Term, Term)>,
        cost: Term,
    ) -> Result<()> {
        let (conditions, changes) = (Vec::from_iter(conditions), Vec::from_iter(changes));
        self.check()?;
        let mut body = self.body.borrow_mut();
        body.add(&conditions, &changes, cost)?;
        let mut moves = self.moves.borrow_mut();
        if moves.last().map_or(0, |last| last.0) < body.operators.len() {
            moves.push((body.operators.len(), step));
        }
        Ok(())
    }

    /// Requires `condition` of the last state, beside any that was required before.
    pub fn goal(&self, condition: Term) {
        let condition = self.test(condition, |value| value != 0);
        self.body.borrow_mut().goal.push(condition.node);
    }

    /// Asks for any moves that reach a goal, whatever they cost.
    pub fn any_solution(&self) {
        self.body.borrow_mut().objective = Objective::Any;
    }

    /// Puts the reason for "unsolvable" into the puzzle's words, where `reasons` has any.
    pub fn explain(&self, reasons: impl Fn(Witness) -> Option<String> + Send + Sync + 'a) {
        self.body.borrow_mut().reasons = Some(Box::new(reasons));
    }

    /// Ends the model. `decode` gets the moves from the start to a goal.
    pub fn decode<T>(
        self,
        decode: impl Fn(Vec<M>) -> T + Send + Sync + 'a,
    ) -> Result<Encoding<'a, T>> {
        self.check()?;
        let (mut body, moves) = (self.body.into_inner(), self.moves.into_inner());
        let reasons = body.reasons.take();
        let step = move |&operator: &u32| {
            moves[moves.partition_point(|own| own.0 <= operator as usize)]
                .1
                .clone()
        };
        let mut encoding = Encoding::new(Model::Task(body.finish()?), move |plan| {
            decode(plan.iter().map(&step).collect())
        });
        encoding.explain = reasons;
        Ok(encoding)
    }
}

impl<'a> Body<'a> {
    fn make(&mut self, make: &dyn Fn(&mut Forest<'a>) -> Result<Node>) -> Term {
        let made = self
            .error
            .take()
            .map_or_else(|| make(&mut self.lowering.forest), Err);
        self.term(made)
    }

    fn term(&mut self, made: Result<Node>) -> Term {
        let node = made.unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            Node::Leaf(0)
        });
        Term {
            node,
            variable: None,
        }
    }

    fn variable(&mut self, values: &mut dyn Iterator<Item = i64>, start: i64) -> Result<Term> {
        let expected = values.size_hint().0;
        self.lowering.forest.spend(expected)?;
        let mut values = Vec::from_iter(values.take(MOST_STEPS as usize));
        values.sort_unstable();
        values.dedup();
        let missing = |_| {
            Error::input(format!(
                "a variable starts at {start}, which is none of its values"
            ))
        };
        self.start
            .push(values.binary_search(&start).map_err(missing)? as u32);
        let variable = self.domains.len() as u32;
        let node = (self.lowering.forest).node(
            variable,
            (1..)
                .zip(values.iter().map(|&own| Node::Leaf(own)))
                .collect(),
        )?;
        self.lowering.sizes.push(values.len() as u32);
        self.domains.push(values);
        Ok(Term {
            node,
            variable: Some(variable),
        })
    }

    fn is(&mut self, term: Term, value: i64) -> Term {
        let Some(variable) = term.variable else {
            return self.make(&|forest| forest.map(term.node, &|own| (own == value).into()));
        };
        let place = self.domains[variable as usize].binary_search(&value);
        let made = place.map_or(Ok(Node::Leaf(0)), |place| {
            self.lowering.equality(variable, place as u32)
        });
        self.term(made)
    }

    fn add(&mut self, conditions: &[Term], changes: &[(Term, Term)], cost: Term) -> Result<()> {
        let (forest, mut case, mut effects) =
            (&mut self.lowering.forest, Case::default(), BTreeMap::new());
        forest.spend(1 + conditions.len() + changes.len())?;
        for condition in conditions {
            case.conditions
                .push(forest.map(condition.node, &|value| (value != 0).into())?);
        }
        for (target, value) in changes {
            let variable = target
                .variable
                .ok_or_else(|| Error::internal("a move changes a term that is no variable"))?;
            if let Some(other) = effects.insert(variable, value.node) {
                case.conditions
                    .push(forest.combine(other, value.node, &|a, b| (a == b).into())?);
            }
        }
        for (variable, node) in effects {
            let place = |value: i64| self.domains[variable as usize].binary_search(&value);
            case.conditions
                .push(forest.map(node, &|value| place(value).is_ok().into())?);
            case.effects.push((
                variable,
                forest.map(node, &|value| place(value).map_or(0, |own| own as i64))?,
            ));
        }
        if case.conditions.contains(&Node::Leaf(0)) {
            return Ok(());
        }
        for amount in forest.values(cost.node)? {
            let (forest, mut case) = (&mut self.lowering.forest, case.clone());
            case.conditions
                .push(forest.map(cost.node, &|value| (value == amount).into())?);
            if let Some(amount) = u32::try_from(amount)
                .ok()
                .filter(|&own| own <= Task::MOST_COST)
            {
                self.operators
                    .extend(self.lowering.operators(case, amount)?);
                continue;
            }
            let both = |all: Node, &own: &Node| forest.combine(all, own, &|a, b| a & b);
            if case.conditions.iter().try_fold(Node::Leaf(1), both)? != Node::Leaf(0) {
                let most = grouped(Task::MOST_COST);
                return Err(Error::input(format!(
                    "the cost can be {amount}, but must be from 0 to {most}"
                )));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Task> {
        let goal = match self.lowering.goal(std::mem::take(&mut self.goal))? {
            Some(goal) => goal,
            // No operator changes a further variable, so a goal that needs it changed cannot be reached.
            None => {
                let never = self.variable(&mut (0..=1), 0)?;
                let mut goal = Condition::default();
                goal.set_test(never.variable.unwrap_or_default(), Values::One(1));
                goal
            }
        };
        for operator in self
            .operators
            .iter_mut()
            .filter(|_| self.objective == Objective::Any)
        {
            operator.cost = 1;
        }
        Ok(Task {
            sizes: self.lowering.sizes,
            start: self.start,
            operators: self.operators.into(),
            goal,
            objective: self.objective,
        })
    }
}
