//! The SAT solver: the calls by which clauses are added and questions are asked.

use super::boolean::Boolean;
use super::search::{Ending, Search};
use super::tuning::Tuning;
use super::variables::Variables;
use super::{ClauseId, Derivation, Grounds, Lit};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::Lists;

/// How a question with a budget has ended.
#[derive(Debug)]
pub(crate) enum Verdict {
    /// With the value of each variable.
    Solved(Vec<bool>),
    Refuted,
    /// The budget has run out. The next question goes on with all that has been learnt.
    Paused,
}

/// After an error the solver must not be used again.
pub(crate) struct Solver<'a> {
    search: Search,
    theory: Boolean<'a>,
    variables: Variables,
    has_searched: bool,
    given: ClauseId,
    /// The clauses that have been added since the last search. They may name eliminated variables,
    /// which are restored all at once.
    waiting: Lists<Lit>,
    waiting_ids: Vec<ClauseId>,
    clause: Vec<Lit>,
    core: Vec<i32>,
}

impl<'a> Solver<'a> {
    pub fn new(control: &'a Control, tuning: &'a Tuning) -> Self {
        Solver {
            search: Search::new(tuning.schedule),
            theory: Boolean::new(control, tuning),
            variables: Variables::default(),
            has_searched: false,
            given: 0,
            waiting: Lists::default(),
            waiting_ids: Vec::new(),
            clause: Vec::new(),
            core: Vec::new(),
        }
    }

    /// Records all that is derived. It must be called before there is any variable.
    pub fn record_in(&mut self, derivation: Derivation) {
        self.theory.formula.record_in(derivation);
    }

    /// Makes sure that the caller has so many variables.
    pub fn grow(&mut self, variables: usize) {
        let formula = &mut self.theory.formula;
        let total = self.variables.grow(variables, formula.variables());
        if total > formula.variables() {
            formula.grow(total);
            self.theory.adopt_variables();
        }
    }

    /// Turns literals as in DIMACS into the solver's own.
    fn import(&mut self, literals: &[i32], own: &mut Vec<Lit>) {
        let highest = literals.iter().map(|literal| literal.unsigned_abs()).max();
        self.grow(highest.unwrap_or(0) as usize);
        own.clear();
        own.extend(literals.iter().map(|&one| self.variables.import(one)));
    }

    /// Adds the next of the given clauses.
    pub fn add_given(&mut self, clause: &[i32]) {
        self.given = self.given.wrapping_add(1);
        self.add_with(clause, None);
    }

    /// Adds a clause that is none of the given ones. A derivation keeps its `reason`.
    pub fn add_premise(&mut self, clause: &[i32], reason: &[u32]) {
        self.add_with(clause, Some(Grounds::Premise(reason)));
    }

    /// Adds the clause that the last core to be found is false. A derivation keeps its `weight`.
    pub fn add_core(&mut self, clause: &[i32], weight: i128) {
        self.add_with(clause, Some(Grounds::Core(self.theory.core_lemma, weight)));
    }

    fn add_with(&mut self, literals: &[i32], grounds: Option<Grounds<'_>>) {
        let mut clause = std::mem::take(&mut self.clause);
        self.import(literals, &mut clause);
        let formula = &mut self.theory.formula;
        let id = match formula.proof.as_mut().zip(grounds) {
            Some((proof, grounds)) => proof.derivation.push(&clause, grounds),
            None => self.given,
        };
        if self.has_searched {
            self.waiting.push(clause.iter().copied());
            self.waiting_ids.push(id);
        } else if !formula.arena.is_full() {
            formula.add_given(&mut clause, id);
        }
        self.clause = clause;
    }

    /// Makes the search go on from these literals, as from a solution of its own.
    pub fn suggest(&mut self, literals: &[i32]) {
        let mut own = Vec::new();
        self.import(literals, &mut own);
        self.theory.freeze(&[]);
        self.theory.branching.suggest(&own);
    }

    /// Goes back to the root, and takes in the waiting clauses and the variables of `assumed`.
    fn prepare(&mut self, assumed: &[Lit]) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        self.theory.freeze(&[waiting.entries(), assumed].concat());
        let formula = &mut self.theory.formula;
        for (clause, id) in waiting.iter().zip(std::mem::take(&mut self.waiting_ids)) {
            formula.spend(2 + clause.len() / 4)?;
            clause.clone_into(&mut self.clause);
            formula.add_given(&mut self.clause, id);
        }
        match formula.arena.is_full() {
            true => Err(Stop::GaveUp.into()),
            false => Ok(()),
        }
    }

    /// Ends the record, if there is one.
    pub fn take_derivation(&mut self) -> Option<Derivation> {
        let mut derivation = self.theory.formula.proof.take()?.derivation;
        let name = |variable| Some(self.variables.outer(variable)? as u32);
        derivation.names = (0..self.theory.formula.variables()).map(name).collect();
        Some(derivation)
    }

    /// Assumptions that cannot all be true, after [`Verdict::Refuted`].
    pub fn failed(&self) -> &[i32] {
        &self.core
    }

    /// Looks for a solution in which the `assumptions` are true, and takes its conflicts off
    /// `budget`.
    pub fn search(&mut self, assumptions: &[i32], budget: &mut u64) -> Result<Verdict> {
        let mut assumed = Vec::new();
        self.import(assumptions, &mut assumed);
        self.prepare(&assumed)?;
        self.has_searched = true;
        match self.search.run(&mut self.theory, &assumed, budget)? {
            Ending::Solved => self.solution().map(Verdict::Solved),
            Ending::Paused => Ok(Verdict::Paused),
            Ending::Refuted(places) => {
                self.core = places.iter().map(|&place| assumptions[place]).collect();
                Ok(Verdict::Refuted)
            }
        }
    }

    fn solution(&mut self) -> Result<Vec<bool>> {
        let values = self.theory.formula.trail.values.iter().step_by(2);
        let mut values = Vec::from_iter(values.map(|&value| value > 0));
        let work = self.theory.simplifier.extend(&mut values);
        self.theory.formula.spend(work + values.len() / 8)?;
        Ok(self.variables.select(&values))
    }
}
