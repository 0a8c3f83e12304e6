//! A Pumpkin solver loaded with a model. It adds the lazy clauses that an assignment breaks, and
//! solves again until there is none.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use itertools::Itertools;
use pumpkin_core::Solver;
use pumpkin_core::options::{LearningOptions, RestartOptions, SolverOptions};
use pumpkin_core::predicates::Predicate;
use pumpkin_core::proof::ConstraintTag;
use pumpkin_core::propagation::ReadDomains;
use pumpkin_core::results::{ProblemSolution, SatisfactionResultUnderAssumptions as Ending};
use pumpkin_core::variables::DomainId;

use super::branching::FreeSearch;
use super::tuning::{MOST_NOGOODS, RESTART_CONFLICTS, ticks};
use super::variables::Variables;
use super::watch::{Meter, Resolver, Termination, Watchdog};
use crate::backend::Reply;
use crate::clauses::Decomposer;
use crate::control::{Control, Ticker};
use crate::error::{Error, Result, Stop};
use crate::model::constraints::{Cost, LazyCuts, Relation, Sum};
use crate::model::{Constraints, variable_of};

/// The cost is `unit` times a variable, plus `constant`. That variable may also be higher.
#[derive(Clone, Copy)]
pub(super) struct Objective {
    pub id: DomainId,
    pub unit: i128,
    pub constant: i128,
}

pub(super) struct Session<'a> {
    pub solver: Solver,
    search: FreeSearch,
    resolver: Resolver,
    meter: Rc<Meter>,
    control: &'a Control,
    ticker: Ticker<'a>,
    tag: ConstraintTag,
    pub model: &'a Constraints,
    pub ids: Vec<DomainId>,
    /// Without a cost to minimise, it is always 0.
    pub objective: Objective,
    cuts: LazyCuts,
    /// What each variable of the cuts stands for.
    predicates: Vec<Predicate>,
}

/// Pumpkin asserts what it believes of its own state. If one of those fails it is out, and any
/// other backend can go on.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let failure = |_| Err(Error::unsupported("pumpkin failed on this model"));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(failure)
}

fn options() -> SolverOptions {
    SolverOptions {
        restart_options: RestartOptions {
            base_interval: RESTART_CONFLICTS,
            min_num_conflicts_before_first_restart: 0,
            ..RestartOptions::default()
        },
        learning_options: LearningOptions {
            max_num_high_lbd_nogoods: MOST_NOGOODS,
            ..LearningOptions::default()
        },
        memory_preallocated: 0,
        ..SolverOptions::default()
    }
}

fn objective(cost: &Cost, variables: &mut Variables<'_>) -> Result<Objective> {
    let Sum { terms, constant } = variables.simplified(Sum::weighted(&cost.terms));
    let unit = terms
        .iter()
        .map(|term| term.0)
        .fold(0, num_integer::gcd)
        .max(1);
    let terms = terms
        .iter()
        .map(|&(k, variable)| (k / unit, variable))
        .collect_vec();
    let variable = match terms[..] {
        [(1, only)] => only,
        _ => {
            let ends = terms
                .iter()
                .map(|&(k, variable)| variables.range(variable).map(|end| k * end));
            let add = |[low, high]: [i128; 2], [a, b]: [i128; 2]| [low + a.min(b), high + a.max(b)];
            let [low, high] = ends.fold([0, 0], add);
            let total = variables.fresh_integer(low, high)?;
            variables.post(Sum { terms, constant: 0 } - total, Relation::AtMost)?;
            total.variable
        }
    };
    Ok(Objective {
        id: variables.ids[variable as usize],
        unit,
        constant: constant + cost.constant,
    })
}

impl<'a> Session<'a> {
    pub fn new(model: &'a Constraints, cost: Option<&Cost>, control: &'a Control) -> Result<Self> {
        guarded(|| Self::load(model, cost, control))
    }

    fn load(model: &'a Constraints, cost: Option<&Cost>, control: &'a Control) -> Result<Self> {
        let mut variables = Variables::new(Solver::with_options(options()), control);
        variables.expect_propagators(model.domains().len().max(model.constraints().len()))?;
        for domain in model.domains() {
            variables.declare(domain.clone())?;
        }
        let ids = variables.ids.clone();
        let objective = objective(cost.unwrap_or(&Cost::default()), &mut variables)?;
        let mut cuts = LazyCuts::default();
        for constraint in model.constraints() {
            variables.translate(constraint, &mut cuts)?;
        }
        let (tag, mut loads) = (variables.tag, std::mem::take(&mut variables.loads));
        let (mut solver, clauses, predicates) = variables.finish()?;
        let all = solver.get_solution_reference().get_domains().collect_vec();
        let count = all.last().map_or(0, |id| id.id() as usize + 1);
        loads.resize(count, 0);
        let meter = Rc::new(Meter::default());
        solver.add_propagator(Watchdog {
            meter: meter.clone(),
            most_load: ticks::most_load(&loads, clauses.variables()),
            loads,
            tag,
        });
        let mut targets = vec![i32::MIN; count];
        for &(_, variable) in cost
            .iter()
            .flat_map(|cost| &cost.terms)
            .filter(|term| term.0 < 0)
        {
            targets[ids[variable as usize].id() as usize] = i32::MAX;
        }
        let mut session = Session {
            solver,
            search: FreeSearch::new(meter.clone(), all, targets),
            resolver: Resolver::new(meter.clone()),
            meter,
            control,
            ticker: control.ticker(),
            tag,
            model,
            ids,
            objective,
            cuts,
            predicates,
        };
        clauses
            .clauses()
            .try_for_each(|clause| session.add_clause(clause))?;
        Ok(session)
    }

    fn add_clause(&mut self, clause: &[i32]) -> Result<()> {
        let own = |&literal: &i32| match self.predicates[variable_of(literal)] {
            predicate if literal > 0 => predicate,
            predicate => !predicate,
        };
        self.require(clause.iter().map(own).collect())
    }

    /// Requires one of the `predicates`.
    pub fn require(&mut self, predicates: Vec<Predicate>) -> Result<()> {
        self.ticker.tick_by(ticks::of_clause(predicates.len()))?;
        guarded(|| {
            self.solver.add_clause(predicates, self.tag);
            Ok(())
        })
    }

    /// Looks for a solution with the `assumed` predicates, and takes its conflicts off `budget`. A
    /// refutation names no core.
    pub fn solve_within(&mut self, assumed: &[Predicate], budget: &mut u64) -> Result<Reply> {
        let until = self.meter.conflicts.get().saturating_add(*budget);
        loop {
            let (reply, broken) = guarded(|| self.search(assumed, until))?;
            *budget = until.saturating_sub(self.meter.conflicts.get());
            if broken.is_empty() {
                return Ok(reply);
            }
            broken
                .iter()
                .try_for_each(|clause| self.add_clause(clause))?;
        }
    }

    /// One search, and the lazy clauses that its solution breaks.
    fn search(&mut self, assumed: &[Predicate], until: u64) -> Result<(Reply, Vec<Vec<i32>>)> {
        self.meter.has_decided.set(false);
        let mut termination = Termination {
            meter: &self.meter,
            ticker: &mut self.ticker,
            until,
            stopped: None,
        };
        let (search, resolver) = (&mut self.search, &mut self.resolver);
        let ending =
            (self.solver).satisfy_under_assumptions(search, &mut termination, resolver, assumed);
        if self.meter.has_run_away.get() {
            return Err(Stop::GaveUp.into());
        }
        let found = match ending {
            Ending::Satisfiable(found) => found,
            Ending::Unknown(_) => {
                return termination
                    .stopped
                    .map_or(Ok((Reply::Paused, Vec::new())), |stop| Err(stop.into()));
            }
            _ => return Ok((Reply::Refuted(Vec::new()), Vec::new())),
        };
        let solution = found.solution();
        self.ticker
            .tick_by(ticks::of_solution(solution.num_domains()))?;
        let values = self
            .ids
            .iter()
            .map(|&id| solution.get_integer_value(id).into());
        let reply = Reply::Solved(values.collect());
        if self.cuts.is_empty() {
            return Ok((reply, Vec::new()));
        }
        let holds = |&predicate: &Predicate| solution.evaluate_predicate(predicate) == Some(true);
        Ok((
            reply,
            self.cuts
                .broken(&self.predicates.iter().map(holds).collect_vec()),
        ))
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        (self.control).add_to_counter("conflicts", self.meter.conflicts.get());
    }
}
