//! Turns functions into the tests and effects of operators.
//!
//! Heuristics understand a test of one variable, and an effect that reads at most one. So a move with
//! anything else is split into cases by the variable that most of it reads, if that takes few cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::forest::{Forest, MOST_STEPS, Node};
use crate::error::Result;
use crate::model::Lists;
use crate::model::task::{Branch, Condition, Diagram, Effect, Formula, Operator, Test, Values};

/// The most cases that are looked at for one move, and the most steps that they may take.
const MOST_CASES: usize = 400;
const MOST_SPLITTING_STEPS: u64 = 1 << 16;
const FALSE: Node = Node::Leaf(0);
const TRUE: Node = Node::Leaf(1);

/// A move, with values as their places in the domains.
#[derive(Clone, Default)]
pub(super) struct Case {
    /// For each variable, a condition on it alone.
    tests: BTreeMap<u32, Node>,
    pub conditions: Vec<Node>,
    pub effects: Vec<(u32, Node)>,
}

pub(super) struct Lowering<'a> {
    pub forest: Forest<'a>,
    pub sizes: Vec<u32>,
    tests: FxHashMap<Node, Values>,
    formulas: FxHashMap<Node, Formula>,
    diagrams: FxHashMap<Node, Arc<Diagram>>,
}

impl<'a> Lowering<'a> {
    pub fn new(forest: Forest<'a>) -> Self {
        Lowering {
            forest,
            sizes: Vec::new(),
            tests: FxHashMap::default(),
            formulas: FxHashMap::default(),
            diagrams: FxHashMap::default(),
        }
    }

    /// The condition that `variable` has the value in this place.
    pub fn equality(&mut self, variable: u32, value: u32) -> Result<Node> {
        let size = self.sizes[variable as usize];
        let edges = [
            (value > 0, (value, FALSE)),
            (true, (value + 1, TRUE)),
            (value + 1 < size, (size, FALSE)),
        ];
        self.forest.node(
            variable,
            edges.iter().filter(|own| own.0).map(|own| own.1).collect(),
        )
    }

    /// The one value that passes a test.
    fn only_value(&self, test: Node) -> Option<u32> {
        match *self.forest.edges(test) {
            [(1, TRUE), (_, FALSE)] => Some(0),
            [(value, FALSE), (end, TRUE)] | [(value, FALSE), (end, TRUE), _]
                if end == value + 1 =>
            {
                Some(value)
            }
            _ => None,
        }
    }

    /// Moves what the conditions say of single variables into the tests, and puts in the values that
    /// those fix. Returns false if the case is found to be impossible.
    fn simplify(&mut self, case: &mut Case) -> Result<bool> {
        loop {
            let (mut open, mut has_tested) = (std::mem::take(&mut case.conditions), false);
            while let Some(node) = open.pop() {
                let Some(variable) = self.forest.variable(node) else {
                    if node == FALSE {
                        return Ok(false);
                    }
                    continue;
                };
                let edges = self.forest.edges(node);
                let mut children = edges.iter().map(|edge| edge.1).filter(|&own| own != FALSE);
                match children.all_equal_value() {
                    Ok(child) => open.push(child),
                    Err(_) => case.conditions.push(node),
                }
                let passing = edges
                    .iter()
                    .map(|edge| (edge.0, Node::Leaf((edge.1 != FALSE).into())))
                    .collect();
                let (test, old) = (
                    self.forest.node(variable, passing)?,
                    *case.tests.get(&variable).unwrap_or(&TRUE),
                );
                let both = if old == TRUE {
                    test
                } else {
                    self.forest.combine(old, test, &|a, b| a & b)?
                };
                if both == FALSE {
                    return Ok(false);
                } else if both != old {
                    case.tests.insert(variable, both);
                    has_tested = true;
                }
            }
            if !has_tested {
                return Ok(true);
            }
            for (&variable, &test) in &case.tests {
                let (Some(value), known) = (self.only_value(test), &mut FxHashMap::default())
                else {
                    continue;
                };
                for node in (case.conditions.iter_mut())
                    .chain(case.effects.iter_mut().map(|own| &mut own.1))
                {
                    *node = self.forest.restrict(*node, (variable, value), known)?;
                }
            }
        }
    }

    /// The variable to split by, unless `case` is simple.
    fn pivot(&mut self, case: &Case) -> Result<Option<u32>> {
        let mut readers = BTreeMap::<u32, usize>::new();
        for &node in case
            .conditions
            .iter()
            .chain(case.effects.iter().map(|own| &own.1))
        {
            if self.forest.depth(node) > 1 {
                let nodes = self.forest.nodes_under(node);
                self.forest.spend(nodes.len())?;
                for variable in nodes
                    .iter()
                    .filter_map(|&own| self.forest.variable(own))
                    .unique()
                {
                    *readers.entry(variable).or_default() += 1;
                }
            }
        }
        Ok(readers
            .into_iter()
            .rev()
            .max_by_key(|own| own.1)
            .map(|own| own.0))
    }

    fn split(&mut self, whole: Case) -> Result<Vec<Case>> {
        let (mut open, mut simple, mut cases) = (vec![whole.clone()], Vec::new(), 0);
        let end = (self.forest.steps() + MOST_SPLITTING_STEPS).min(MOST_STEPS / 2);
        while let Some(case) = open.pop() {
            let Some(pivot) = self.pivot(&case)? else {
                simple.push(case);
                continue;
            };
            for value in (0..self.sizes[pivot as usize]).rev() {
                cases += 1;
                if cases > MOST_CASES || self.forest.steps() > end {
                    return Ok(vec![whole]);
                }
                let mut part = case.clone();
                part.conditions.push(self.equality(pivot, value)?);
                if self.simplify(&mut part)? {
                    open.push(part);
                }
            }
        }
        Ok(simple)
    }

    /// The value of a function of one variable, at each value of that.
    fn table(&mut self, node: Node) -> Result<Vec<u32>> {
        let mut table = Vec::new();
        for &(end, leaf) in self.forest.edges(node) {
            table.resize(
                end as usize,
                if let Node::Leaf(value) = leaf {
                    value as u32
                } else {
                    0
                },
            );
        }
        self.forest.spend(table.len() / 8)?;
        Ok(table)
    }

    fn diagram(&mut self, root: Node) -> Result<Arc<Diagram>> {
        if let Some(known) = self.diagrams.get(&root) {
            return Ok(known.clone());
        }
        let nodes = self.forest.nodes_under(root);
        let numbers = FxHashMap::from_iter(nodes.iter().copied().zip(0..));
        let (mut variables, mut edges) = (Vec::new(), Lists::default());
        for &node in &nodes {
            variables.extend(self.forest.variable(node));
            edges.push(
                self.forest
                    .edges(node)
                    .iter()
                    .map(|&(end, child)| match child {
                        Node::Leaf(value) => (end, Branch::Value(value as u32)),
                        Node::Inner(_) => (end, Branch::Node(numbers[&child])),
                    }),
            );
        }
        self.forest.spend(edges.entries().len())?;
        Ok(self
            .diagrams
            .entry(root)
            .or_insert(Arc::new(Diagram { variables, edges }))
            .clone())
    }

    fn formula(&mut self, node: Node) -> Result<Formula> {
        let formula = match (node, self.formulas.get(&node), self.forest.variable(node)) {
            (Node::Leaf(value), ..) => return Ok(Formula::Constant(value as u32)),
            (_, Some(known), _) => return Ok(known.clone()),
            (_, _, Some(source)) if self.forest.depth(node) == 1 => {
                Formula::Lookup(source, self.table(node)?.into())
            }
            _ => Formula::Diagram(self.diagram(node)?),
        };
        Ok(self.formulas.entry(node).or_insert(formula).clone())
    }

    fn condition(&mut self, case: &Case) -> Result<Condition> {
        let mut condition = Condition::default();
        for (&variable, &test) in &case.tests {
            let values = match (self.only_value(test), self.tests.get(&test)) {
                (Some(value), _) => Values::One(value),
                (_, Some(known)) => known.clone(),
                _ => {
                    let values =
                        Values::of(self.table(test)?.into_iter().map(|own| own == 1).collect());
                    self.tests.entry(test).or_insert(values).clone()
                }
            };
            condition.tests.push(Test { variable, values });
        }
        for &node in case.conditions.iter().unique() {
            condition.rest.push(self.diagram(node)?);
        }
        Ok(condition)
    }

    /// `None` if the conditions are found to contradict each other.
    pub fn goal(&mut self, conditions: Vec<Node>) -> Result<Option<Condition>> {
        let mut case = Case {
            conditions,
            ..Case::default()
        };
        self.simplify(&mut case)?
            .then(|| self.condition(&case))
            .transpose()
    }

    /// Those that change something.
    pub fn operators(&mut self, mut whole: Case, cost: u32) -> Result<Vec<Operator>> {
        let (is_possible, mut operators) = (self.simplify(&mut whole)?, Vec::new());
        for case in if is_possible {
            self.split(whole)?
        } else {
            Vec::new()
        } {
            let (condition, mut effects) = (self.condition(&case)?, Vec::new());
            for &(variable, node) in &case.effects {
                let value = self.formula(node)?;
                let is_idle = match value {
                    Formula::Constant(value) => {
                        condition.fixed(variable) == Some(value)
                            || self.sizes[variable as usize] == 1
                    }
                    Formula::Lookup(source, _) => source == variable && value.copied().is_some(),
                    Formula::Diagram(_) => false,
                };
                effects.extend((!is_idle).then_some(Effect { variable, value }));
            }
            self.forest.spend(4 + effects.len())?;
            operators.extend((!effects.is_empty()).then_some(Operator {
                condition,
                effects,
                cost,
            }));
        }
        Ok(operators)
    }
}
