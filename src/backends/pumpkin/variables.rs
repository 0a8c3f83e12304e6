//! Pumpkin's variables and predicates for the model's, within 32 bits.
//!
//! Pumpkin adds and multiplies `i32`s unchecked, so every number, sum and product that it will
//! meet is bounded here first. Clauses are written over numbered literals, each of which stands for
//! a predicate such as `[x ≥ 3]` or else becomes a new Boolean.

use pumpkin_constraints as constraints;
use pumpkin_core::Solver;
use pumpkin_core::constraints::Constraint;
use pumpkin_core::predicates::{Predicate, PredicateConstructor};
use pumpkin_core::proof::ConstraintTag;
use pumpkin_core::variables::{AffineView, DomainId, Literal, TransformableVariable};
use rustc_hash::FxHashMap;

use super::tuning::{MOST_HOLES, MOST_PROPAGATORS, MOST_VALUES, ticks};
use crate::clauses::{ClauseWriter, Decomposer};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::constraints::{Domain, Relation, Sum, View};
use crate::model::{Cnf, variable_of};

/// Half of what fits, as Pumpkin takes the difference of two such numbers.
const MOST_MAGNITUDE: i128 = (1 << 30) - 2;

pub(super) type Affine = AffineView<DomainId>;

pub(super) fn narrowed(number: i128) -> Result<i32> {
    match number.abs() <= MOST_MAGNITUDE {
        true => Ok(number as i32),
        false => Err(Error::unsupported(
            "pumpkin computes in 32 bits, and a value, sum or product of this model may not fit",
        )),
    }
}

pub(super) struct Variables<'a> {
    pub solver: Solver,
    /// Tags tell constraints apart in a proof, and none is written.
    pub tag: ConstraintTag,
    pub writer: ClauseWriter<'a>,
    /// The model's variables, and then those that are added.
    pub ids: Vec<DomainId>,
    domains: Vec<Domain>,
    /// By the number of the writer's variable.
    predicates: Vec<Option<Predicate>>,
    literals: FxHashMap<Predicate, i32>,
    /// For each of Pumpkin's variables, the work of the propagators that a change to it wakes.
    pub loads: Vec<u32>,
    propagators: usize,
}

impl<'a> Variables<'a> {
    pub fn new(mut solver: Solver, control: &'a Control) -> Self {
        Variables {
            tag: solver.new_constraint_tag(),
            solver,
            writer: ClauseWriter::new(0, control),
            ids: Vec::new(),
            domains: Vec::new(),
            predicates: Vec::new(),
            literals: FxHashMap::default(),
            loads: Vec::new(),
            propagators: 0,
        }
    }

    pub fn declare(&mut self, domain: Domain) -> Result<View> {
        let (low, high) = (
            narrowed(domain.low().into())?,
            narrowed(domain.high().into())?,
        );
        let holes = high.abs_diff(low) as usize + 1 - domain.size() as usize;
        // Pumpkin removes the missing values one by one, so wide gaps are clauses instead.
        let is_sparse = (1..=MOST_HOLES).contains(&holes);
        self.writer
            .tick_by(ticks::VARIABLE + ticks::HOLE * holes.min(MOST_HOLES))?;
        self.ids.push(match is_sparse {
            true => {
                (self.solver).new_sparse_integer(Vec::from_iter(domain.values().map(|v| v as i32)))
            }
            false => self.solver.new_bounded_integer(low, high),
        });
        self.domains.push(domain.clone());
        let variable = self.ids.len() as u32 - 1;
        if holes > MOST_HOLES {
            for (below, above) in domain.values().zip(domain.values().skip(1)) {
                let is_past = self.threshold(variable, (below + 1).into())?;
                let is_across = self.threshold(variable, above.into())?;
                self.writer.clause([-is_past, is_across])?;
            }
        }
        Ok(View {
            variable,
            scale: 1,
            offset: 0,
        })
    }

    pub fn affine(&mut self, view: View) -> Result<Affine> {
        let [low, high] = self.ends(view);
        if low == high {
            let value = narrowed(low)?;
            return Ok(self.solver.new_bounded_integer(value, value).scaled(1));
        }
        narrowed(self.reach(view) + 2 * i128::from(view.offset).abs())?;
        let scaled = self.ids[view.variable as usize].scaled(narrowed(view.scale.into())?);
        Ok(scaled.offset(view.offset as i32))
    }

    /// The same for a propagator that takes no variable twice, and no scale but 1 and −1. Any
    /// other view gets a variable of its own.
    pub fn distinct(&mut self, views: &[View]) -> Result<Vec<Affine>> {
        let mut seen = rustc_hash::FxHashSet::default();
        let one = |&view: &View| {
            let [low, high] = self.ends(view);
            if low == high || (view.scale.abs() == 1 && seen.insert(view.variable)) {
                return self.affine(view);
            }
            let copy = self.fresh_integer(low, high)?;
            self.post(Sum::from(copy) - view, Relation::Equal)?;
            self.affine(copy)
        };
        views.iter().map(one).collect()
    }

    /// Adds a propagator, which takes `load` to run when one of `watched` changes.
    pub fn add(
        &mut self,
        constraint: impl Constraint,
        watched: &[Affine],
        load: usize,
    ) -> Result<()> {
        self.count_propagator(watched, load)?;
        constraint.post(&mut self.solver);
        Ok(())
    }

    fn add_if(
        &mut self,
        condition: i32,
        constraint: impl Constraint,
        watched: &[Affine],
    ) -> Result<()> {
        let load = ticks::linear_load(watched.len());
        if self.writer.value(condition) == Some(true) {
            return self.add(constraint, watched, load);
        }
        let condition = self.boolean(condition)?;
        self.count_propagator(
            &[watched, &[condition.get_integer_variable()]].concat(),
            load,
        )?;
        constraint.implied_by(&mut self.solver, condition);
        Ok(())
    }

    fn count_propagator(&mut self, watched: &[Affine], load: usize) -> Result<()> {
        self.propagators += 1;
        self.expect_propagators(0)?;
        for at in watched.iter().map(|view| view.inner().id() as usize) {
            self.loads.resize(self.loads.len().max(at + 1), 0);
            self.loads[at] = self.loads[at].saturating_add(load as u32);
        }
        self.writer.tick_by(ticks::PROPAGATOR + watched.len())
    }

    /// Refuses the model if it has no room for so many `more`.
    pub fn expect_propagators(&self, more: usize) -> Result<()> {
        match self.propagators.saturating_add(more) <= MOST_PROPAGATORS {
            true => Ok(()),
            false => Err(Error::unsupported("this model is too large for pumpkin")),
        }
    }

    fn name(&mut self, predicate: Predicate) -> Result<i32> {
        if let Some(&known) = self.literals.get(&predicate) {
            return Ok(known);
        }
        let literal = self.writer.fresh()?;
        self.predicates.resize(literal as usize, None);
        self.predicates[variable_of(literal)] = Some(predicate);
        self.literals.insert(predicate, literal);
        Ok(literal)
    }

    /// The predicate that the writer's `variable` is true.
    fn predicate(&mut self, variable: usize) -> Predicate {
        (self.predicates).resize(self.predicates.len().max(variable + 1), None);
        let solver = &mut self.solver;
        *self.predicates[variable].get_or_insert_with(|| solver.new_literal().get_true_predicate())
    }

    /// `literal` as a variable of 0 or 1, which is what reifies a propagator.
    fn boolean(&mut self, literal: i32) -> Result<Literal> {
        let predicate = self.predicate(variable_of(literal));
        let id = predicate.get_domain();
        let bounds = [self.solver.lower_bound(&id), self.solver.upper_bound(&id)];
        if bounds == [0, 1] && predicate == id.lower_bound_predicate(1) {
            let boolean = Literal::new(id);
            return Ok(if literal > 0 { boolean } else { !boolean });
        }
        let copy = self.writer.fresh()?;
        self.writer.define_any(copy, &[literal])?;
        self.boolean(copy)
    }

    /// The solver, the clauses that it is still to be given, and each of their variables' predicate.
    pub fn finish(mut self) -> Result<(Solver, Cnf, Vec<Predicate>)> {
        let last = self.writer.fresh()?;
        let mut predicates = Vec::new();
        for variable in 0..variable_of(last) {
            self.writer.tick_by(ticks::VARIABLE / 2)?;
            predicates.push(self.predicate(variable));
        }
        Ok((self.solver, self.writer.finish(), predicates))
    }
}

impl<'a> Decomposer<'a> for Variables<'a> {
    fn writer(&mut self) -> &mut ClauseWriter<'a> {
        &mut self.writer
    }

    fn range(&self, variable: u32) -> [i128; 2] {
        let domain = &self.domains[variable as usize];
        [domain.low().into(), domain.high().into()]
    }

    fn values(&self, view: View) -> Option<Vec<i64>> {
        let domain = &self.domains[view.variable as usize];
        if view.scale == 0 {
            return Some(vec![view.offset]);
        }
        let values = domain.values().map(|value| view.at(value));
        (domain.size() <= MOST_VALUES).then(|| values.collect())
    }

    fn threshold(&mut self, variable: u32, least: i128) -> Result<i32> {
        self.name(self.ids[variable as usize].lower_bound_predicate(least as i32))
    }

    fn equality(&mut self, variable: u32, value: i128) -> Result<i32> {
        let domain = &self.domains[variable as usize];
        let [low, high] = self.range(variable);
        match i64::try_from(value).is_ok_and(|value| domain.contains(value)) {
            false => self.constant(false),
            true if value == high => self.variable_at_least(variable, value),
            true if value == low => Ok(-self.threshold(variable, value + 1)?),
            true => self.name(self.ids[variable as usize].equality_predicate(value as i32)),
        }
    }

    fn fresh_integer(&mut self, low: i128, high: i128) -> Result<View> {
        let range = narrowed(low)?.into()..=narrowed(high)?.into();
        self.declare(Domain::range(range).expect("the ends are in order"))
    }

    fn varying_product(&mut self, a: View, b: View) -> Result<Sum> {
        // The crate's product can panic once a factor is zero, so such a one is moved above it.
        for (factor, other) in [(a, b), (b, a)] {
            let [low, high] = self.ends(factor);
            if (low..=high).contains(&0) {
                let offset = narrowed(i128::from(factor.offset) + 1 - low)?.into();
                let product = self.varying_product(View { offset, ..factor }, other)?;
                return Ok(product - Sum::from(other) * (1 - low));
            }
        }
        narrowed(self.reach(a).saturating_mul(self.reach(b)))?;
        let corners = self.ends(a).map(|a| self.ends(b).map(|b| a * b)).concat();
        let ends = [i128::min, i128::max].map(|end| corners.iter().copied().fold(corners[0], end));
        let product = self.fresh_integer(ends[0], ends[1])?;
        let all = self.distinct(&[a, b, product])?;
        let times = constraints::times(all[0], all[1], all[2], self.tag);
        self.add(times, &all, ticks::PRODUCT_LOAD)?;
        Ok(product.into())
    }

    fn require_terms(
        &mut self,
        condition: i32,
        terms: &[(i128, u32)],
        relation: Relation,
        target: i128,
    ) -> Result<()> {
        let (mut least, mut most, mut reach) = (0, 0, 0i128);
        for &(coefficient, variable) in terms {
            let [a, b] = self
                .range(variable)
                .map(|end| coefficient.saturating_mul(end));
            reach =
                narrowed(reach.saturating_add(a.saturating_abs().max(b.saturating_abs())))?.into();
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        if target < least || target > most {
            let holds =
                relation == Relation::NotEqual || (relation == Relation::AtMost && target > most);
            let holds = self.constant(holds)?;
            return self.writer.clause([-condition, holds]);
        }
        narrowed(reach + target.abs())?;
        let scaled = |&(k, variable): &(i128, u32)| self.ids[variable as usize].scaled(k as i32);
        let (views, target, tag) = (
            Vec::from_iter(terms.iter().map(scaled)),
            target as i32,
            self.tag,
        );
        let negated = Vec::from_iter(views.iter().map(|view| view.scaled(-1)));
        let is_plain = terms.iter().all(|term| term.0.abs() == 1);
        let at_most =
            |views: &[Affine], most| constraints::less_than_or_equals(views.to_vec(), most, tag);
        match relation {
            Relation::AtMost => self.add_if(condition, at_most(&views, target), &views),
            Relation::NotEqual => self.add_if(
                condition,
                constraints::not_equals(views.clone(), target, tag),
                &views,
            ),
            Relation::Equal if is_plain && terms.len() == 2 => self.add_if(
                condition,
                constraints::equals(views.clone(), target, tag),
                &views,
            ),
            Relation::Equal => {
                self.add_if(condition, at_most(&views, target), &views)?;
                self.add_if(condition, at_most(&negated, -target), &views)
            }
        }
    }
}
