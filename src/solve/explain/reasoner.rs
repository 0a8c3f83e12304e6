//! Finds the simplest next deduction, with no rule of thumb for any puzzle.
//!
//! Each rule at each place has a selector, and what is known is assumed. A deduction is a *core*: some
//! selectors and known facts under which a new fact cannot be false. The fewer rules, the simpler.
//! Rules are tried alone, then by ever larger neighbourhoods of each variable, and only then by a search.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::backend::{Incremental, Predicate, Reply};
use crate::encode::Selector;
use crate::error::{Error, Result};
use crate::model::Constraints;

/// Values are ruled out one by one only for a variable that has no more than this.
const MOST_LISTED: u128 = 25;
/// Ruling out one of many values finds little, so it counts as this many rules more.
const PENCIL_COST: usize = 4;
/// How many of the nearest rules are tried together, in turn.
const NEIGHBOURHOODS: [usize; 4] = [0, 30, 120, usize::MAX];
/// How many of the smallest cores are shrunk before one is chosen.
const SHRUNK: usize = 8;
/// The conflicts that a search may take at first, and those for each rule that it tries to drop.
const FIRST_BUDGET: u64 = 20;
/// A search looks at no more variables once it has this many cores.
const SEARCHED: usize = 6;

#[derive(Clone)]
pub(super) struct Deduction {
    /// Places among the selectors.
    pub rules: Vec<usize>,
    /// The known facts that it rests on.
    pub grounds: Vec<Predicate>,
    pub facts: Vec<Predicate>,
}

pub(super) struct Reasoner<'a> {
    solver: Box<dyn Incremental + 'a>,
    pub selectors: &'a [Selector],
    /// The rules that read each variable, the shortest first, and all of them in that order.
    readers: Vec<Vec<usize>>,
    by_length: Vec<usize>,
    facts: Vec<Predicate>,
    pub known: Vec<Option<i64>>,
    /// The values that each variable has left, or none if it has too many to list.
    pub options: Vec<Vec<i64>>,
    /// How many it had at first.
    pub widths: Vec<u128>,
    /// A solution, and for each variable whether every solution agrees with it there.
    solution: Vec<i64>,
    pub is_forced: Vec<bool>,
    /// The values that no solution has, where a variable has few and is not forced.
    excluded: Vec<Predicate>,
    /// What each rule gives by itself, unless one of its variables has changed since.
    alone: Vec<Option<Vec<Predicate>>>,
    /// Cores that were found beside the last one chosen, and the cost of that.
    spare: Vec<Deduction>,
    last_cost: usize,
}

fn core_of<T>(reply: Reply<T>) -> Option<Vec<Predicate>> {
    if let Reply::Refuted(core) = reply {
        Some(core)
    } else {
        None
    }
}

impl<'a> Reasoner<'a> {
    /// The puzzle's own are the first `variables` of `model`.
    pub fn new(
        solver: Box<dyn Incremental + 'a>,
        model: &Constraints,
        selectors: &'a [Selector],
        variables: usize,
    ) -> Self {
        let domains = &model.domains()[..variables];
        let by_length = (0..selectors.len())
            .sorted_by_key(|&rule| selectors[rule].scope.len())
            .collect_vec();
        let mut readers = vec![Vec::new(); variables];
        for &rule in &by_length {
            selectors[rule]
                .scope
                .iter()
                .for_each(|&own| readers[own as usize].push(rule));
        }
        Reasoner {
            solver,
            selectors,
            readers,
            by_length,
            facts: Vec::new(),
            known: domains
                .iter()
                .map(|own| (own.size() == 1).then(|| own.low()))
                .collect(),
            options: domains
                .iter()
                .map(|own| Vec::from_iter(own.values().take_while(|_| own.size() <= MOST_LISTED)))
                .collect(),
            widths: domains.iter().map(|own| own.size()).collect(),
            solution: Vec::new(),
            is_forced: Vec::new(),
            excluded: Vec::new(),
            alone: vec![None; selectors.len()],
            spare: Vec::new(),
            last_cost: 0,
        }
    }

    /// A rule about much of the puzzle, such as that a loop is closed.
    pub fn is_global(&self, rule: usize) -> bool {
        self.selectors[rule].scope.len() > 8 + 3 * self.known.len().isqrt()
    }

    fn selected(&self, rules: &[usize]) -> impl Iterator<Item = Predicate> {
        rules
            .iter()
            .map(|&rule| Predicate::equal(self.selectors[rule].variable, 1))
    }

    fn question(&self, supposed: &[Predicate], rules: &[usize]) -> Vec<Predicate> {
        self.facts
            .iter()
            .chain(supposed)
            .copied()
            .chain(self.selected(rules))
            .collect()
    }

    /// A solution under all the rules in which these hold too.
    pub fn solve(&mut self, supposed: &[Predicate]) -> Result<Reply> {
        let question = [&self.question(&[], &self.by_length), supposed].concat();
        self.solver.solve(&question, &mut { u64::MAX })
    }

    /// Finds which variables are the same in every solution. There must be one.
    pub fn survey(&mut self, mut solution: Vec<i64>) -> Result<()> {
        solution.truncate(self.known.len());
        let open = self.known.iter().positions(Option::is_none);
        let values = open
            .map(|own| Predicate::equal(own as u32, solution[own]))
            .collect_vec();
        self.is_forced = self.known.iter().map(Option::is_some).collect();
        for own in self.forced(&values)? {
            self.is_forced[own.variable as usize] = true;
        }
        self.solution = solution;
        let is_open =
            |own: &Predicate| !self.is_forced[own.variable as usize] && !self.is_pencilled(own);
        self.excluded = self.forced(&self.all_goals().filter(is_open).collect_vec())?;
        Ok(())
    }

    fn forced(&mut self, candidates: &[Predicate]) -> Result<Vec<Predicate>> {
        let question = self.question(&[], &self.by_length);
        match self
            .solver
            .forced(&question, candidates, &mut { u64::MAX })?
        {
            Reply::Solved(forced) => Ok(forced),
            _ => Err(Error::internal("a solution was lost")),
        }
    }

    pub fn learn(&mut self, fact: Predicate) {
        let own = fact.variable as usize;
        self.facts.push(fact);
        self.options[own].retain(|&value| fact.holds_at(value));
        self.known[own] = match self.options[own][..] {
            [only] => Some(only),
            _ => self.known[own].or((fact.is_within && fact.low == fact.high).then_some(fact.low)),
        };
        self.readers[own]
            .iter()
            .for_each(|&rule| self.alone[rule] = None);
    }

    fn is_news(&self, fact: &Predicate) -> bool {
        let own = fact.variable as usize;
        self.known[own].is_none() && (fact.is_within || self.options[own].contains(&fact.low))
    }

    /// Whether a fact only strikes out one of many values.
    fn is_pencilled(&self, fact: &Predicate) -> bool {
        !fact.is_within && self.widths[fact.variable as usize] > 3
    }

    pub fn cost(&self, deduction: &Deduction) -> usize {
        deduction.rules.len()
            + PENCIL_COST * usize::from(deduction.facts.iter().all(|own| self.is_pencilled(own)))
    }

    /// What may be found of a variable: its value first, and then each that it has not.
    fn goals(&self, own: usize) -> impl Iterator<Item = Predicate> {
        let (value, options) = (self.solution[own], &self.options[own]);
        let is = move |value: i64| Predicate::equal(own as u32, value);
        let others = options
            .iter()
            .filter(move |&&other| other != value && options.len() > 2);
        let goals = self.is_forced[own]
            .then(|| is(value))
            .into_iter()
            .chain(others.map(move |&other| !is(other)));
        goals.filter(move |_| self.known[own].is_none())
    }

    fn all_goals(&self) -> impl Iterator<Item = Predicate> {
        (0..self.known.len()).flat_map(|own| self.goals(own))
    }

    /// Those `candidates` that `rules` give without a search, or `None` if they meet a contradiction.
    pub fn follows(
        &mut self,
        supposed: &[Predicate],
        rules: &[usize],
        candidates: &[Predicate],
    ) -> Result<Option<Vec<Predicate>>> {
        Ok(
            match self
                .solver
                .propagate(&self.question(supposed, rules), candidates)?
            {
                Reply::Solved(facts) => Some(facts),
                _ => None,
            },
        )
    }

    /// Why `fact` holds under `rules` and what is `supposed`, if that is seen within `budget` conflicts.
    pub fn prove(
        &mut self,
        supposed: &[Predicate],
        fact: Predicate,
        rules: &[usize],
        mut budget: u64,
    ) -> Result<Option<Deduction>> {
        let question = self.question(&[supposed, &[!fact]].concat(), rules);
        let core = match budget {
            0 => core_of(self.solver.propagate(&question, &[])?),
            _ => core_of(self.solver.solve(&question, &mut budget)?),
        };
        let Some(core) = core else { return Ok(None) };
        let (mut grounds, selected): (Vec<_>, Vec<_>) = core
            .into_iter()
            .partition(|own| (own.variable as usize) < self.known.len());
        let is_used = |&&rule: &&usize| {
            selected
                .iter()
                .any(|own| own.variable == self.selectors[rule].variable)
        };
        grounds.retain(|&own| own != !fact);
        Ok(Some(Deduction {
            rules: rules.iter().filter(is_used).copied().collect(),
            grounds,
            facts: vec![fact],
        }))
    }

    /// Drops each rule that the deduction can do without, the farthest first.
    fn shrunk(&mut self, mut best: Deduction, budget: u64) -> Result<Deduction> {
        for rule in best.rules.clone().into_iter().rev() {
            let others = best
                .rules
                .iter()
                .copied()
                .filter(|&own| own != rule)
                .collect_vec();
            if others.len() < best.rules.len() && !others.is_empty() {
                best = self
                    .prove(&[], best.facts[0], &others, budget)?
                    .unwrap_or(best);
            }
        }
        Ok(best)
    }

    fn alone(&mut self, rule: usize) -> Result<Vec<Predicate>> {
        if let Some(facts) = &self.alone[rule] {
            return Ok(facts.clone());
        }
        let goals = self.selectors[rule]
            .scope
            .iter()
            .flat_map(|&own| self.goals(own as usize))
            .collect_vec();
        let mut facts = if goals.is_empty() {
            goals
        } else {
            self.follows(&[], &[rule], &goals)?.unwrap_or_default()
        };
        // A value says all that there is to say of its variable.
        facts.dedup_by(|later, earlier| earlier.is_within && earlier.variable == later.variable);
        Ok(self.alone[rule].insert(facts).clone())
    }

    /// All that the first of `rules` to give anything gives by itself.
    fn by_one_rule(&mut self, rules: &[usize], is_pencilling: bool) -> Result<Option<Deduction>> {
        for &rule in rules {
            let mut facts = self.alone(rule)?;
            facts.retain(|own| is_pencilling || !self.is_pencilled(own));
            let (is_global, mut grounds) = (self.is_global(rule), Vec::new());
            for &fact in facts.iter().take(if is_global { 1 } else { usize::MAX }) {
                grounds.extend(
                    self.prove(&[], fact, &[rule], FIRST_BUDGET)?
                        .into_iter()
                        .flat_map(|own| own.grounds),
                );
            }
            // Such a rule may give much that has nothing to do with the first fact.
            if is_global && facts.len() > 1 {
                let question = grounds
                    .iter()
                    .copied()
                    .chain(self.selected(&[rule]))
                    .collect_vec();
                let Reply::Solved(alike) = self.solver.propagate(&question, &facts[1..])? else {
                    continue;
                };
                facts.splice(1.., alike);
            }
            if !facts.is_empty() {
                return Ok(Some(Deduction {
                    rules: vec![rule],
                    grounds: grounds.into_iter().unique().collect(),
                    facts,
                }));
            }
        }
        Ok(None)
    }

    /// The rules of a variable and more by their distance from it, up to `most`, and the global ones.
    fn neighbourhood(&self, variable: usize, most: usize) -> Vec<usize> {
        let (mut is_taken, mut is_met) = (
            vec![false; self.selectors.len()],
            vec![false; self.known.len()],
        );
        let (mut rules, mut globals, mut open, mut done) =
            (Vec::new(), Vec::new(), vec![variable], 0);
        while let Some(&own) = open.get(done).filter(|_| done == 0 || rules.len() < most) {
            for &rule in self.readers[own]
                .iter()
                .filter(|&&rule| !std::mem::replace(&mut is_taken[rule], true))
            {
                if self.is_global(rule) {
                    globals.push(rule);
                    continue;
                }
                let scope = self.selectors[rule].scope.iter().map(|&own| own as usize);
                open.extend(scope.filter(|&own| {
                    self.known[own].is_none() && !std::mem::replace(&mut is_met[own], true)
                }));
                rules.push(rule);
            }
            done += 1;
        }
        rules.extend(globals);
        rules.extend(
            self.by_length
                .iter()
                .filter(|&&rule| most == usize::MAX && !is_taken[rule]),
        );
        rules
    }

    /// Shrinks the smallest of `cores`, and gives the simplest.
    fn simplest(
        &mut self,
        mut cores: Vec<Deduction>,
        most: usize,
        budget: u64,
    ) -> Result<Option<Deduction>> {
        cores.sort_by_key(|own| own.rules.len());
        for core in cores.iter_mut().take(most) {
            *core = self.shrunk(core.clone(), budget)?;
        }
        cores.sort_by_key(|own| {
            std::cmp::Reverse((own.rules.len(), own.grounds.len(), own.facts[0]))
        });
        let best = cores.pop();
        self.spare.extend(cores);
        Ok(best)
    }

    /// Those `goals` whose opposite all the rules refute without a search. The questions begin alike,
    /// so this is far quicker than to ask of the rules near each.
    fn within_reach(&mut self, goals: &[Predicate]) -> Result<Vec<Predicate>> {
        let mut question = self.question(&[], &self.by_length);
        let Reply::Solved(mut reached) = self.solver.propagate(&question, goals)? else {
            return Err(Error::internal("a solution was lost"));
        };
        let known = FxHashSet::from_iter(reached.drain(..));
        for &goal in goals {
            question.push(!goal);
            if known.contains(&goal) || core_of(self.solver.propagate(&question, &[])?).is_some() {
                reached.push(goal);
            }
            question.pop();
        }
        Ok(reached)
    }

    /// The simplest of `goals` whose opposite the rules near it refute without a search.
    fn by_probing(
        &mut self,
        goals: &[Predicate],
        neighbourhoods: &[usize],
    ) -> Result<Option<Deduction>> {
        let (mut before, goals) = (0, self.within_reach(goals)?);
        for &most in neighbourhoods
            .iter()
            .take_while(|&&most| std::mem::replace(&mut before, most) < self.selectors.len())
            .collect_vec()
        {
            let mut cores = Vec::new();
            for own in goals.chunk_by(|a, b| a.variable == b.variable) {
                let rules = self.neighbourhood(own[0].variable as usize, most);
                for &goal in own {
                    cores.extend(self.prove(&[], goal, &rules, 0)?);
                }
            }
            if !cores.is_empty() {
                return self.simplest(cores, SHRUNK, 0);
            }
        }
        Ok(None)
    }

    fn by_search(&mut self, goals: &[Predicate]) -> Result<Option<Deduction>> {
        let (mut cores, mut budget) = (Vec::new(), FIRST_BUDGET);
        while cores.is_empty() {
            for &goal in goals {
                if cores.len() < SEARCHED {
                    cores.extend(self.prove(
                        &[],
                        goal,
                        &self.neighbourhood(goal.variable as usize, usize::MAX),
                        budget,
                    )?);
                }
            }
            budget = budget.saturating_mul(4);
        }
        self.simplest(cores, 1, FIRST_BUDGET)
    }

    /// A core from an earlier step that is as simple as the one chosen then.
    fn spared(&mut self) -> Result<Option<Deduction>> {
        let mut spare = std::mem::take(&mut self.spare);
        spare.retain(|own| self.is_news(&own.facts[0]) && self.cost(own) <= self.last_cost);
        let best = spare.pop();
        self.spare = spare;
        best.map(|own| self.shrunk(own, 0)).transpose()
    }

    /// `None` once all that is forced is known.
    pub fn next(&mut self) -> Result<Option<Deduction>> {
        let excluded = self
            .excluded
            .iter()
            .copied()
            .filter(|own| self.is_news(own));
        let values = self
            .all_goals()
            .filter(|own| own.is_within)
            .chain(excluded)
            .collect_vec();
        if values.is_empty() {
            return Ok(None);
        }
        let rules = self.by_length.clone();
        if let Some(found) = self.by_one_rule(&rules, false)? {
            return Ok(Some(found));
        } else if let Some(found) = self.spared()? {
            return Ok(Some(found));
        }
        let (pencilled, plain): (Vec<_>, Vec<_>) =
            self.all_goals().partition(|own| self.is_pencilled(own));
        let mut best = self.by_probing(&plain, &NEIGHBOURHOODS)?;
        let cost = best.as_ref().map_or(usize::MAX, |own| self.cost(own));
        if cost > 1 + PENCIL_COST {
            // Pencil marks of its own rules are those that make a long deduction shorter.
            let own = best.as_ref().map_or(&rules, |own| &own.rules).clone();
            self.last_cost = 0;
            if let Some(found) = self.by_one_rule(&own, true)? {
                return Ok(Some(found));
            }
        }
        if cost > 2 + PENCIL_COST
            && let Some(found) = self.by_one_rule(&rules, true)?
        {
            return Ok(Some(found));
        } else if cost > 2 + PENCIL_COST {
            let other = self.by_probing(
                &pencilled,
                &NEIGHBOURHOODS[..if best.is_some() { 2 } else { 4 }],
            )?;
            best = best
                .into_iter()
                .chain(other)
                .min_by_key(|own| self.cost(own));
        }
        let best = if best.is_some() {
            best
        } else {
            self.by_search(&values)?
        };
        self.last_cost = best.as_ref().map_or(0, |own| self.cost(own));
        Ok(best)
    }
}
