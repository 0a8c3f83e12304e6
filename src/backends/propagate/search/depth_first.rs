//! Depth-first search with two branches at each node, and nothing learned.
//!
//! It is the quickest for each node, so it counts, and it proves optima where conflicts teach
//! little. It keeps an estimate of how much of its tree is done, by which it is given its turns.

use std::sync::Arc;

use num_bigint::BigUint;

use super::advice::Advisor;
use super::entailment::Entailment;
use super::weighted_degree::WeightedDegree;
use super::{Incumbent, Progress, aim, half_with, towards};
use crate::backends::propagate::compile::{Plan, Problem, Role};
use crate::backends::propagate::record::tree::Tree;
use crate::backends::propagate::relaxation::{Relaxation, Verdict};
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{Atom, Domains, Reason};
use crate::backends::propagate::tuning::{BROKEN_PROMISE, OVERRUN_FACTOR};
use crate::backends::propagate::tuning::{MOST_ENUMERATED, work};
use crate::control::{Random, Ticker};
use crate::error::Stop;

/// One step on the way from the root to a node.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub atom: Atom,
    /// If it fixed a free variable, how many other values that had.
    pub spare: u64,
}

/// A node, with the share of the tree that is thought to be under it.
#[derive(Clone, Debug)]
pub struct Node {
    pub path: Vec<Step>,
    pub share: f64,
}

/// A step whose other branch is still to come.
#[derive(Clone, Copy)]
struct Fork {
    step: usize,
    other_share: f64,
}

#[derive(Clone)]
pub struct DepthFirst<'a> {
    plan: &'a Plan,
    pub solver: Solver,
    choice: WeightedDegree,
    advisor: Option<Advisor>,
    /// Only for a count, where free variables are not branched on.
    entailment: Option<Arc<Entailment>>,
    /// Only for branch and bound, with the highest level of the objective that it has proved.
    relaxation: Option<Box<Relaxation>>,
    pub least_level: Option<i64>,
    /// The step to this node, until the relaxation has learned from it.
    arrival: Option<(usize, Atom)>,
    path: Vec<Step>,
    forks: Vec<Fork>,
    /// The first step that is on a hidden variable, and the steps that have a `spare`.
    first_hidden: usize,
    factors: Vec<usize>,
    /// How the last node ended: `None` if it is still open, and else whether it was a solution.
    ending: Option<bool>,
    solutions_in_a_row: u32,
    share: f64,
    done: f64,
    /// The work when it last started from the root.
    began: u64,
    /// The least estimate of the work left at any pause, and the work at that pause.
    promise: (f64, u64),
}

impl<'a> DepthFirst<'a> {
    /// A search of the variables of each role in turn, and then of the rest.
    pub fn new(problem: &'a Problem, roles: &[Role]) -> Self {
        let (plan, mut solver) = (&*problem.plan, problem.root.clone());
        solver.store.work += solver.size();
        let mut search = DepthFirst {
            plan,
            choice: WeightedDegree::new(plan, &mut solver),
            solver,
            advisor: None,
            entailment: None,
            relaxation: None,
            least_level: None,
            arrival: None,
            path: Vec::new(),
            forks: Vec::new(),
            first_hidden: usize::MAX,
            factors: Vec::new(),
            ending: None,
            solutions_in_a_row: 0,
            share: 1.0,
            done: 0.0,
            began: 0,
            promise: (f64::INFINITY, 0),
        };
        search.confine(0..plan.variables.len() as u32, roles);
        search
    }

    pub fn advised(mut self, random: Random) -> Self {
        self.advisor = Some(Advisor::new(self.plan, &mut self.solver.store, random));
        self
    }

    /// Branch and bound: it prunes by the LP bound, and branches on what is fractional.
    pub fn relaxed(mut self, relaxation: Relaxation) -> Self {
        self.relaxation = Some(Box::new(relaxation));
        self
    }

    pub fn counting(mut self) -> Self {
        self.entailment = Some(Arc::new(Entailment::new(&self.solver)));
        self
    }

    /// Starts again, on these variables alone.
    pub fn confine(&mut self, variables: impl Iterator<Item = u32>, roles: &[Role]) {
        let mut tiers = vec![Vec::new(); roles.len() + 1];
        for number in variables {
            let own = self.plan.variables[number as usize].role;
            tiers[roles
                .iter()
                .position(|&role| role == own)
                .unwrap_or(roles.len())]
            .push(number);
        }
        self.restart();
        self.choice.set_tiers(self.plan, &tiers);
    }

    /// Goes back to the root, and keeps the weights.
    pub fn restart(&mut self) {
        self.solver.backtrack(0);
        // Second branches need a level above the root to be undone from.
        self.solver.store.open_level();
        self.cut_path(0);
        self.forks.clear();
        (self.first_hidden, self.ending, self.share, self.done) = (usize::MAX, None, 1.0, 0.0);
        self.began = self.solver.store.work;
        self.promise = (f64::INFINITY, 0);
    }

    /// Starts again from the end of `path`.
    pub fn start_at(&mut self, path: &[Step]) {
        self.restart();
        for &step in path {
            self.push(step);
            if self.solver.store.impose(step.atom, Reason::NONE).is_err() {
                self.ending = Some(false);
            }
        }
    }

    /// The estimated work that is left.
    pub fn remaining(&self) -> f64 {
        (self.solver.store.work - self.began + 1) as f64 * (1.0 - self.done).max(0.0) / self.done
    }

    /// The same, but far more once an estimate has been overrun. The last part of a tree may be all
    /// of the work, and then it seems to be nearly done for ever.
    pub fn outlook(&self) -> f64 {
        let (promised, since) = self.promise;
        match (self.solver.store.work - since) as f64 > BROKEN_PROMISE * promised {
            true => self
                .remaining()
                .max(OVERRUN_FACTOR * (self.solver.store.work - self.began) as f64),
            false => self.remaining(),
        }
    }

    /// How many solutions the one in the store stands for, unless it is one.
    pub fn multiplicity(&self) -> Option<BigUint> {
        let sizes = self
            .factors
            .iter()
            .map(|&step| BigUint::from(self.path[step].spare) + 1_u32);
        sizes.reduce(|all, size| all * size)
    }

    /// The nodes under which all that is left lies, after a pause.
    pub fn open_nodes(&self) -> Vec<Node> {
        let shown = self.first_hidden.min(self.path.len());
        let other = |fork: &Fork| {
            let mut path = self.path[..=fork.step].to_vec();
            path[fork.step].atom = !path[fork.step].atom;
            Node {
                path,
                share: fork.other_share,
            }
        };
        let own = Node {
            path: self.path[..shown].to_vec(),
            share: self.share,
        };
        self.forks
            .iter()
            .filter(|fork| fork.step < shown)
            .map(other)
            .chain([own])
            .collect()
    }

    /// The branches of the node at the end of `path`, unless it should be left whole.
    pub fn children(
        &mut self,
        path: &[Step],
        ticker: &mut Ticker<'_>,
    ) -> Result<Option<Vec<Atom>>, Stop> {
        self.start_at(path);
        if self.ending.is_some() || !self.solver.propagate(ticker)? {
            return Ok(Some(Vec::new()));
        }
        let Some((number, 0)) = self.choice.choose(&mut self.solver.store) else {
            return Ok(None);
        };
        let (x, store) = (self.plan.variables[number as usize].int, &self.solver.store);
        Ok(Some(
            match x.has_holes() && store.spare(x) < MOST_ENUMERATED {
                true => store.values(x).map(|value| !x.differs(value)).collect(),
                false => [store.min(x), store.max(x)]
                    .map(|end| half_with(store, x, end))
                    .into(),
            },
        ))
    }

    fn push(&mut self, step: Step) {
        if step.spare > 0 {
            self.factors.push(self.path.len());
        }
        self.path.push(step);
    }

    #[inline]
    fn cut_path(&mut self, steps: usize) {
        self.path.truncate(steps);
        while self.factors.pop_if(|step| *step >= steps).is_some() {}
    }

    /// Takes the latest branch that is still to come. Returns whether there was one.
    #[inline]
    fn retreat(&mut self, is_solution: bool, mut tree: Option<&mut Tree>) -> bool {
        self.solutions_in_a_row = if is_solution {
            self.solutions_in_a_row.saturating_add(1)
        } else {
            0
        };
        self.done += self.share;
        // One way to complete the shown variables is enough.
        while let Some(fork) = self
            .forks
            .pop_if(|fork| is_solution && fork.step >= self.first_hidden)
        {
            self.done += fork.other_share;
        }
        if let Some(tree) = &mut tree {
            tree.retreat(&self.solver, self.forks.len() as u32);
        }
        let Some(fork) = self.forks.pop() else {
            return false;
        };
        let atom = !self.path[fork.step].atom;
        self.solver.backtrack(self.forks.len() as u32 + 1);
        self.cut_path(fork.step);
        if self.first_hidden > fork.step {
            self.first_hidden = usize::MAX;
        }
        self.path.push(Step { atom, spare: 0 });
        self.arrival = Some((self.path.len(), atom));
        self.share = fork.other_share;
        if let Some(tree) = tree {
            tree.note_case(self.solver.store.trail().len(), atom);
        }
        let outcome = self.solver.store.impose(atom, Reason::NONE);
        debug_assert!(outcome.is_ok());
        true
    }

    /// Takes one step down. Returns whether a variable was left to decide.
    #[inline]
    fn advance(&mut self, best: Option<&Incumbent>) -> bool {
        let weight = |variable: usize| self.choice.weights[variable].into();
        let advisor = self.advisor.as_mut();
        if let Some(atom) =
            advisor.and_then(|advisor| advisor.decide(self.plan, &mut self.solver.store, weight))
        {
            let x = self.plan.variables[self.plan.variable_of[atom.cell() as usize] as usize].int;
            self.fork(atom, self.solver.store.spare(x));
            return true;
        }
        let Some((number, tier)) = self.choice.choose(&mut self.solver.store) else {
            return false;
        };
        let variable = &self.plan.variables[number as usize];
        let (x, spare) = (variable.int, self.solver.store.spare(variable.int));
        if tier > 0 && self.plan.is_projected {
            self.first_hidden = self.first_hidden.min(self.path.len());
        } else if let Some(entailment) = &self.entailment
            && (self.solutions_in_a_row > 1 || spare >= MOST_ENUMERATED)
            && entailment.is_free(x, &mut self.solver)
        {
            let atom = x.at_most(self.solver.store.min(x));
            self.push(Step { atom, spare });
            return self.solver.store.impose(atom, Reason::NONE).is_ok();
        }
        let store = &self.solver.store;
        let value = aim(
            store,
            variable,
            best.and_then(|best| best.values.get(number as usize).copied()),
        );
        match spare >= MOST_ENUMERATED && !x.has_holes() {
            true => self.fork(half_with(store, x, value), 1),
            false => self.fork(towards(store, x, value), spare),
        }
        true
    }

    /// Lets the relaxation, if there is one, act on this node. Returns whether it has.
    #[inline]
    fn relax(&mut self, tree: Option<&mut Tree>) -> bool {
        let (Some(relaxation), store) = (&mut self.relaxation, &mut self.solver.store) else {
            return false;
        };
        let position = store.trail().len();
        let verdict = relaxation.tighten(store, &mut self.arrival);
        if let Some(tree) =
            tree.filter(|_| verdict == Verdict::Refuted || store.trail().len() > position)
        {
            let numbers = relaxation.combination(&mut tree.recorder);
            tree.note_combination(position, numbers);
        }
        match verdict {
            Verdict::Refuted => self.ending = Some(false),
            Verdict::Again => {}
            Verdict::Settled => {
                if self.forks.is_empty() {
                    let level = self.plan.objective.map(|own| store.min(own.level));
                    self.least_level = self.least_level.max(level);
                }
                let Some(atom) = relaxation.branch(self.path.len(), store) else {
                    return false;
                };
                self.fork(atom, 1);
            }
        }
        true
    }

    /// `others` is about how many times as large the other branch is.
    #[inline]
    fn fork(&mut self, atom: Atom, others: u64) {
        let own = self.share / (others.min(MOST_ENUMERATED) + 1) as f64;
        self.forks.push(Fork {
            step: self.path.len(),
            other_share: self.share - own,
        });
        self.share = own;
        self.path.push(Step { atom, spare: 0 });
        self.arrival = Some((self.path.len(), atom));
        self.solver.store.decide(atom);
    }

    /// Searches for the next solution, until its work has come to `until`.
    pub fn run(&mut self, until: u64, ticker: &mut Ticker<'_>) -> Result<Progress, Stop> {
        self.run_below(None, until, None, ticker)
    }

    /// The same for one that is better than `best`.
    pub fn run_below(
        &mut self,
        best: Option<&Incumbent>,
        until: u64,
        mut tree: Option<&mut Tree>,
        ticker: &mut Ticker<'_>,
    ) -> Result<Progress, Stop> {
        let cut = self
            .plan
            .objective
            .zip(best)
            .map(|(goal, best)| (goal, best.cost, goal.level_below(best.cost)));
        let mut is_cut = false;
        loop {
            if let Some(is_solution) = self.ending {
                // To a record, a solution is a node that fails to be better than itself.
                if let Some((objective, cost, level)) =
                    cut.filter(|_| is_solution && tree.is_some())
                {
                    let outcome = objective.improve_on(cost, level, &mut self.solver);
                    debug_assert!(outcome.is_err());
                }
                if !self.retreat(is_solution, tree.as_deref_mut()) {
                    return Ok(Progress::Exhausted);
                }
                (self.ending, is_cut) = (None, false);
            }
            self.solver.store.work += work::NODE;
            if let Some((objective, cost, level)) = cut.filter(|_| !is_cut)
                && objective.improve_on(cost, level, &mut self.solver).is_err()
            {
                self.ending = Some(false);
                continue;
            }
            is_cut = true;
            if !self.solver.propagate(ticker)? {
                let decided = self.path.last().map_or(0, |step| step.atom.cell());
                self.choice.blame(self.plan, &self.solver, decided);
                self.ending = Some(false);
            } else if self.solver.store.work >= until {
                if self.promise.0 > self.remaining() {
                    self.promise = (self.remaining(), self.solver.store.work);
                }
                return Ok(Progress::Paused);
            } else if !self.relax(tree.as_deref_mut()) && !self.advance(best) {
                self.ending = Some(true);
                return Ok(Progress::Solution);
            }
        }
    }
}
