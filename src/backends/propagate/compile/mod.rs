//! Turns a model into cells, nogoods and propagators, in time linear in its size.
//!
//! Whatever would grow faster, such as pairs of tasks or listed functions, is held to a budget.

mod automata;
mod distinct;
mod expression;
mod functions;
mod graphs;
mod linear;
mod logic;
mod objective;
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
use super::store::{Atom, Domains, Int, Store};
use super::tuning::{BUDGET, Budget, SETUP_WORK_PER_TICK, Tuning, work};
use crate::control::Ticker;
use crate::error::Stop;
use crate::model::constraints::{Branching, Constraint, ValueOrder, VariableOrder, View};
use crate::model::{Constraints, Lists};
use linear::{Linear, TestedSums};
pub use objective::Objective;
use presolve::{Presolved, Usage};
use variables::Affine;

/// What one of the model's variables has become.
#[derive(Clone, Copy, Debug)]
pub enum Binding {
    Int(Int),
    /// It is this value, or one more if the atom holds.
    Flag(Atom, i64),
}

impl Binding {
    pub fn bounds(self, store: &impl Domains) -> (i64, i64) {
        match self {
            Binding::Int(x) => store.bounds(x),
            Binding::Flag(atom, low) => (
                low + i64::from(store.holds(atom)),
                low + i64::from(!store.holds(!atom)),
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Original,
    /// Which of two tasks is first.
    Order,
    Helper,
    /// Of an automaton.
    State,
}

/// A variable that the search may branch on. A solution fixes them all.
#[derive(Clone, Debug)]
pub struct Variable {
    pub int: Int,
    pub role: Role,
    usage: Usage,
    /// About how the cost goes with its value.
    pub slope: f32,
    /// Where single values have costs: the bits of its cell, the cheapest first.
    pub ranking: Option<Box<[u8]>>,
}

impl Variable {
    fn new(int: Int, role: Role, usage: Usage) -> Self {
        Variable {
            int,
            role,
            usage,
            slope: 0.0,
            ranking: None,
        }
    }

    /// Whether it is when a task starts.
    pub fn is_time(&self) -> bool {
        self.usage.is_time
    }

    /// The value that is likely to cost least.
    #[inline]
    pub fn preferred(&self, store: &Store) -> i64 {
        let is_left = |&&bit: &&u8| store.word(self.int.cell) >> bit & 1 == 1;
        match self
            .ranking
            .as_ref()
            .and_then(|bits| bits.iter().find(is_left))
        {
            Some(&bit) => self.int.offset + i64::from(bit),
            None if self.slope < 0.0 => store.max(self.int),
            None => store.min(self.int),
        }
    }
}

/// One of the author's branchings.
pub struct Advice {
    pub ints: Vec<Int>,
    pub variable_order: VariableOrder,
    pub value_order: ValueOrder,
}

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

/// All that searches share and never change.
pub struct Plan {
    pub bindings: Vec<Binding>,
    pub variables: Vec<Variable>,
    /// For each cell, its place in `variables`, or that list's length.
    pub variable_of: Vec<u32>,
    pub objective: Option<Objective>,
    pub advice: Vec<Advice>,
    /// What the author [guesses](super::guess) of a solution.
    pub guesses: Vec<Atom>,
    /// Each Boolean that says whether one task starts before another, and those two starts.
    orders: Vec<[Int; 3]>,
    /// Those of which only one [side](polarity) is enforced.
    halved: Vec<polarity::Comparison>,
    pub is_projected: bool,
    /// The work that compiling took.
    pub effort: u64,
}

impl Plan {
    /// The value of each of the model's variables, in the solution that `store` holds.
    pub fn solution(&self, store: &Store) -> Vec<i64> {
        let mut values = Vec::from_iter(self.bindings.iter().map(|own| own.bounds(store).0));
        self.halved.iter().for_each(|own| own.correct(&mut values));
        values
    }

    /// The same as the model's answer.
    pub fn answer(&self, store: &Store) -> Vec<u32> {
        Constraints::answer(self.solution(store))
    }

    /// Atoms that hold just where the model's variables are as in `answer`.
    pub fn atoms_of(&self, answer: &[u32]) -> Vec<Atom> {
        let atoms = |(binding, value): (&Binding, i64)| match *binding {
            Binding::Int(x) => [x.at_least(value), x.at_most(value)],
            Binding::Flag(atom, low) => [if value == low { !atom } else { atom }, Atom::TRUE],
        };
        self.bindings
            .iter()
            .zip(Constraints::values(answer))
            .flat_map(atoms)
            .collect()
    }

    /// The place in `variables` of the one that has `cell`.
    pub fn number_of(&self, cell: u32) -> Option<usize> {
        let number = *self.variable_of.get(cell as usize)? as usize;
        (number < self.variables.len()).then_some(number)
    }

    pub fn is_solved(&self, store: &Store) -> bool {
        self.variables.iter().all(|own| store.is_fixed(own.int))
    }

    /// The value of each variable in the solution that `store` holds.
    pub fn values(&self, store: &Store) -> Vec<i64> {
        self.variables
            .iter()
            .map(|own| store.min(own.int))
            .collect()
    }

    /// The bounds of the model's variables.
    pub fn bounds(&self, domains: &impl Domains) -> Vec<(i64, i64)> {
        self.bindings
            .iter()
            .map(|binding| binding.bounds(domains))
            .collect()
    }

    /// The values that `answer` gives the variables, as far as they are the model's or orders.
    pub fn values_in(&self, answer: &[u32], store: &Store) -> Vec<i64> {
        let mut values = Vec::from_iter(
            self.variables
                .iter()
                .map(|variable| variable.preferred(store)),
        );
        for (variable, binding) in (0..).zip(&self.bindings) {
            if let Binding::Int(x) = *binding
                && let number = self.variable_of[x.cell as usize] as usize
                && self.variables.get(number).is_some_and(|own| own.int == x)
            {
                values[number] = Constraints::value(answer, variable);
            }
        }
        for &[order, first, second] in &self.orders {
            let start = |x: Int| match self.number_of(x.cell) {
                Some(number) => Affine::from(x)
                    .at(values[number].saturating_sub(self.variables[number].int.offset)),
                None => x.offset.into(),
            };
            values[self.variable_of[order.cell as usize] as usize] =
                (start(first) < start(second)).into();
        }
        values
    }

    /// Whether compiling again, for the domains in `store`, would make a much better model.
    pub fn is_outgrown(&self, store: &impl Domains, tuning: &Tuning) -> bool {
        let own = || {
            self.variables
                .iter()
                .filter(|variable| variable.role != Role::State)
        };
        let open = own()
            .filter(|variable| !store.is_fixed(variable.int))
            .count();
        let would_shrink = |variable: &&Variable| {
            let span = store.max(variable.int).abs_diff(store.min(variable.int));
            span > 0 && variable.usage.shape(span, tuning) < variable.int.shape
        };
        open > 0 && (2 * open <= own().count() || 4 * own().filter(would_shrink).count() >= open)
    }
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

    /// Those that may bind a Boolean to an atom go first, before anything else gives it a cell.
    fn constraints(&mut self, model: &Constraints) -> Result<(), Stop> {
        for (variable, domain) in (0..).zip(model.domains()).filter(|one| one.1.has_gaps()) {
            let value = self.affine(View {
                variable,
                scale: 1,
                offset: 0,
            });
            self.origin = self.derive(|recorder| recorder.derive("gaps", [variable.into()]));
            self.member(value, domain, None);
            self.spend(domain.size() as usize);
            self.tick()?;
        }
        let (mut later, mut sums) = (Vec::new(), TestedSums::default());
        for (number, constraint) in (0..).zip(model.constraints()) {
            self.origin = number;
            match (constraint, self.as_linear(constraint)) {
                (_, Some(linear)) if linear.terms.len() <= 1 => self.unary(&linear),
                (Constraint::Member { .. }, _) => self.constraint(constraint)?,
                (_, linear) => {
                    if let Some((terms, _)) = linear.and_then(|linear| linear.tested_sum()) {
                        sums.entry(terms).or_default().0 += 1;
                    }
                    later.push((number, constraint));
                }
            }
            self.tick()?;
        }
        let mut rest = Vec::new();
        for (number, constraint) in later {
            self.origin = number;
            let linear = (!sums.is_empty())
                .then(|| self.as_linear(constraint))
                .flatten();
            if !linear.is_some_and(|linear| self.through_variable(&linear, &mut sums)) {
                rest.push((number, constraint));
            }
            self.tick()?;
        }
        for (number, constraint) in rest {
            self.origin = number;
            if !self.is_refuted {
                self.constraint(constraint)?;
            }
            self.tick()?;
        }
        Ok(())
    }

    fn as_linear(&mut self, constraint: &Constraint) -> Option<Linear> {
        let &Constraint::Linear {
            ref terms,
            relation,
            constant,
            reified,
        } = constraint
        else {
            return None;
        };
        self.spend(2 * terms.len());
        let (terms, rest) = self.normalised(terms);
        Some(Linear {
            terms,
            relation,
            constant: i128::from(constant) - rest,
            reified,
        })
    }

    fn affines(&mut self, views: &[View]) -> Vec<Affine> {
        views.iter().map(|&view| self.affine(view)).collect()
    }

    fn constraint(&mut self, constraint: &Constraint) -> Result<(), Stop> {
        match constraint {
            Constraint::Linear { .. } => self
                .as_linear(constraint)
                .iter()
                .for_each(|linear| self.linear(linear)),
            Constraint::Member {
                value,
                set,
                reified,
            } => {
                let value = self.affine(*value);
                self.member(value, set, *reified);
            }
            Constraint::Clause { literals, reified } => self.clause(literals, *reified),
            Constraint::Parity { literals, is_odd } => self.parity(literals, *is_odd),
            Constraint::Product { factors, result } => {
                let (factors, result) =
                    (factors.map(|view| self.affine(view)), self.affine(*result));
                self.product(factors, result);
            }
            Constraint::Quotient {
                dividend,
                divisor,
                result,
            }
            | Constraint::Remainder {
                dividend,
                divisor,
                result,
            } => {
                let [dividend, divisor, result] =
                    [dividend, divisor, result].map(|&view| self.affine(view));
                self.division(
                    [dividend, divisor],
                    result,
                    matches!(constraint, Constraint::Quotient { .. }),
                );
            }
            Constraint::Absolute { value, result } => {
                let [value, result] = [value, result].map(|&view| self.affine(view));
                self.absolute(value, result);
            }
            Constraint::Maximum { values, result } => {
                let (values, result) = (self.ints(values), self.int(*result));
                self.maximum(values, result);
            }
            Constraint::Element {
                index,
                entries,
                result,
            } => {
                let (index, entries, result) =
                    (self.int(*index), self.ints(entries), self.int(*result));
                self.element(index, entries, result);
            }
            Constraint::AllDifferent(views) => {
                let members = self.ints(views);
                self.all_different(members);
            }
            Constraint::Table { values, rows } => {
                let columns = self.affines(values);
                self.table(&columns, rows, true);
            }
            Constraint::Regular { values, automaton } => {
                self.regular(values, automaton)?;
            }
            Constraint::Circuit(views) => {
                let successors = self.ints(views);
                self.circuit(successors);
            }
            Constraint::NoOverlap(tasks) => self.resource(tasks, 1),
            Constraint::Cumulative { tasks, capacity } => self.resource(tasks, *capacity),
            Constraint::Resource { tasks, capacity } => self.varying_resource(tasks, *capacity),
            Constraint::Connected { vertices, edges } => self.connected(vertices, edges),
            Constraint::RegionSizes {
                sizes,
                joins,
                edges,
            } => self.region_sizes(sizes, joins, edges),
        }
        Ok(())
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
