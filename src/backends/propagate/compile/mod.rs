//! Turns a model into cells, nogoods and propagators, in time linear in its size.
//!
//! Whatever would grow faster, such as pairs of tasks or listed functions, is held to a budget.

mod automata;
mod constraints;
mod distinct;
mod expression;
mod functions;
mod graphs;
mod linear;
mod logic;
mod objective;
mod plan;
mod polarity;
mod presolve;
mod recording;
mod resources;
mod tables;
mod variables;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::guess;
use super::propagators::Propagator;
use super::record::{NO_CONSTRAINT, Recorder};
use super::solver::Solver;
use super::solver::listeners::Subscriptions;
use super::store::{Atom, Int, Store};
use super::tuning::{BUDGET, Budget, SETUP_WORK_PER_TICK, Tuning, work};
use crate::control::Ticker;
use crate::error::Stop;
use crate::model::constraints::{Branching, View};
use crate::model::{Constraints, Lists};
pub use objective::Objective;
pub use plan::{Advice, Binding, Plan, Role, Variable};
use presolve::{Presolved, Usage};
use variables::Affine;

/// What a caller needs of a compiled model.
#[derive(Clone, Copy)]
pub struct Purpose {
    pub minimises: bool,
    /// Whether solutions that differ only in helpers are to count as one.
    pub is_projected: bool,
}

impl Purpose {
    pub const MINIMISING: Purpose = Purpose {
        minimises: true,
        is_projected: false,
    };
}

/// A compiled model, at the fixed point of its root.
pub struct Problem {
    pub root: Solver,
    pub plan: Arc<Plan>,
}

struct Compiler<'a> {
    tuning: &'a Tuning,
    presolved: Presolved,
    /// For each variable, the only value that needs its comparison enforced, if there is one.
    wanted: Vec<Option<bool>>,
    is_projected: bool,
    budget: Budget,
    ticker: Ticker<'a>,
    /// The work for which the limits have been ticked.
    reported: u64,
    is_refuted: bool,

    recorder: &'a mut Option<Recorder>,
    /// The constraint that is being compiled.
    origin: u32,

    store: Store,
    /// For each root.
    bindings: Vec<Option<Binding>>,
    /// For each cell.
    usage: Vec<Usage>,
    variables: Vec<Variable>,
    indicators: FxHashMap<Atom, Int>,
    copies: FxHashMap<Affine, Int>,

    propagators: Vec<Propagator>,
    listen: Subscriptions,
    nogoods: Lists<Atom>,
    nogood_origins: Vec<u32>,
    orders: Vec<[Int; 3]>,
    scratch: Vec<Atom>,
    tables: tables::Tables,
    groups: Vec<Arc<[Int]>>,

    /// Cells whose bits' places add up to a number.
    unit_sums: Vec<(Vec<u32>, i128)>,
}

impl Problem {
    /// Compiles `model`, with each variable within `bounds`. `None` means that it has no solution.
    pub fn new(
        model: &Constraints,
        bounds: Vec<(i64, i64)>,
        purpose: Purpose,
        tuning: &Tuning,
        recorder: &mut Option<Recorder>,
        mut ticker: Ticker<'_>,
    ) -> Result<Option<Self>, Stop> {
        recorder.iter_mut().for_each(|own| own.begin(model));
        let presolved = Presolved::new(model, bounds, recorder, &mut ticker)?;
        if presolved.bounds.iter().any(|(low, high)| low > high) {
            return Ok(None);
        }
        let compiler = Compiler {
            tuning,
            wanted: Vec::new(),
            is_projected: purpose.is_projected,
            budget: BUDGET,
            ticker,
            reported: 0,
            is_refuted: false,
            recorder,
            origin: NO_CONSTRAINT,

            store: Store::new(),
            bindings: vec![None; presolved.bounds.len()],
            presolved,
            usage: vec![Usage {
                is_original: true,
                ..Usage::default()
            }],
            variables: Vec::new(),
            indicators: FxHashMap::default(),
            copies: FxHashMap::default(),
            propagators: Vec::new(),
            listen: Subscriptions::default(),
            nogoods: Lists::default(),
            nogood_origins: Vec::new(),
            orders: Vec::new(),
            scratch: Vec::new(),
            tables: tables::Tables::default(),
            groups: Vec::new(),

            unit_sums: Vec::new(),
        };
        compiler.compile(model, purpose)
    }
}

impl Compiler<'_> {
    fn post(&mut self, propagator: Propagator) {
        self.propagators.push(propagator);
        if let Some(recorder) = self.recorder {
            recorder.legend_mut().origins.push(self.origin);
        }
    }

    /// Counts the work of compiling so many parts.
    fn spend(&mut self, parts: usize) {
        self.store.work += work::COMPILED_PART * parts as u64;
    }

    fn tick(&mut self) -> Result<(), Stop> {
        self.spend(4);
        let ticks = (self.store.work - self.reported) / SETUP_WORK_PER_TICK;
        self.reported += ticks * SETUP_WORK_PER_TICK;
        self.ticker.tick_by(ticks)
    }

    fn compile(mut self, model: &Constraints, purpose: Purpose) -> Result<Option<Problem>, Stop> {
        let halved;
        (self.wanted, halved) = if purpose.minimises {
            polarity::one_sided(model)
        } else {
            Default::default()
        };
        self.constraints(model)?;
        if self.is_refuted {
            return Ok(None);
        }

        self.find_distinct_sums()?;
        self.find_radii();
        let bindings = Vec::from_iter(
            (0..model.domains().len() as u32).map(|variable| self.binding(variable)),
        );
        let cost = model.cost().filter(|_| purpose.minimises);
        let objective = cost.map(|cost| self.objective(cost, model.constraints().len() as u32));
        let (mut advice, mut guesses) = (Vec::new(), Vec::new());
        for branching in model.branchings() {
            match guess::of(branching, model) {
                Some(literal) => guesses.push(self.atom(literal)),
                None => advice.push(self.advice(branching)),
            }
        }
        cost.inspect(|cost| self.prefer_cheap_values(model, cost, &bindings));
        self.spend(
            4 * self.store.cell_count()
                + 2 * self.nogoods.entries().len()
                + 8 * self.propagators.len(),
        );
        self.tick()?;
        let mut variable_of = vec![self.variables.len() as u32; self.store.cell_count()];
        for (number, variable) in (0..).zip(&self.variables) {
            variable
                .int
                .cells()
                .for_each(|cell| variable_of[cell as usize] = number);
        }
        if self.is_refuted {
            return Ok(None);
        }
        self.recorder.take_if(|recorder| recorder.has_failed);
        self.store.is_recorded = self.recorder.is_some();
        let mut root = Solver::new(self.store, self.propagators, self.listen, self.tuning);
        let is_consistent = root.start(&self.nogoods, &self.nogood_origins).is_ok()
            && root.propagate(&mut self.ticker)?;
        if let Some(recorder) = self.recorder {
            recorder.finish();
            recorder.root(&mut root, is_consistent);
        }
        root.report(&mut self.ticker)?;
        let plan = Arc::new(Plan {
            bindings,
            variables: self.variables,
            variable_of,
            objective,
            advice,
            guesses,
            is_projected: self.is_projected,
            effort: root.store.work,
            orders: self.orders,
            halved,
        });
        Ok(is_consistent.then_some(Problem { root, plan }))
    }

    fn advice(&mut self, branching: &Branching) -> Advice {
        // Where helpers are hidden, a listing must not branch on them first.
        let is_shown = |view: &&View| {
            let root = self.presolved.aliases[view.variable as usize].root;
            self.presolved.usage[root as usize].is_original || !self.is_projected
        };
        let views = Vec::from_iter(branching.views.iter().filter(is_shown).copied());
        Advice {
            ints: self.ints(&views),
            variable_order: branching.variable_order,
            value_order: branching.value_order,
        }
    }
}
