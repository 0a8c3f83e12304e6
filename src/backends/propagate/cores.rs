//! [Core-guided search](core_guided) on integers: each term of the cost is a ladder of its values.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Job;
use super::compile::{Binding, Problem};
use super::exchange::Part;
use super::session::Session;
use super::store::Domains;
use super::tuning::{TRIAL_WORK, cores};
use crate::backend::{Findings, Incremental, Lesson, Predicate, Reply};
use crate::backends::incremental::core_guided::{CoreGuided, Counting, Rung};
use crate::backends::incremental::minimiser::{Minimiser, Minimising};
use crate::error::{Error, Result};
use crate::model::Constraints;
use crate::model::constraints::{Constraint, Relation, Sum};

struct Weighted<'a> {
    session: Session<'a>,
    least: i128,
    ladders: Vec<Vec<Rung>>,
}

/// The cost, with each variable that an equation makes a sum of narrower ones replaced by those.
fn expanded_cost(model: &Constraints, bounds: &[(i64, i64)]) -> Option<Sum> {
    let (cost, span) = (model.cost()?, |own: u32| {
        bounds[own as usize].1.abs_diff(bounds[own as usize].0)
    });
    let mut definitions = FxHashMap::default();
    for constraint in model.constraints() {
        if let Constraint::Linear {
            terms,
            relation: Relation::Equal,
            constant,
            reified: None,
        } = constraint
        {
            let is_cost = |own: u32| matches!(cost.terms[..], [(_, only)] if only == own);
            let widest = terms
                .iter()
                .max_by_key(|term| (is_cost(term.1), span(term.1)));
            if let Some(&(sign @ (1 | -1), defined)) = widest.filter(|term| span(term.1) > 1) {
                definitions
                    .entry(defined)
                    .or_insert((sign, terms, *constant));
            }
        }
    }
    let mut sum = Sum {
        constant: cost.constant,
        ..Sum::weighted(&cost.terms)
    };
    loop {
        let mut rest = Sum::default();
        for &(weight, variable) in &sum.terms {
            if let Some((sign, terms, constant)) = definitions
                .remove(&variable)
                .filter(|_| weight.abs() < 1 << 40)
            {
                rest = rest + (Sum::weighted(terms) - constant) * (-weight * i128::from(sign));
            }
        }
        if rest.terms.is_empty() {
            return Some(sum);
        }
        sum =
            (sum + rest).simplified(|own| (span(own) == 0).then(|| bounds[own as usize].0.into()));
    }
}

pub fn minimise(job: Job<'_>, problem: &Problem, findings: &mut Findings<'_>) -> Result<()> {
    let (plan, store) = (&problem.plan, &problem.root.store);
    let unsuited = || Error::unsupported("the cost is no sum of small terms");
    let bounds = plan.bounds(store);
    let cost = expanded_cost(job.model, &bounds)
        .filter(|own| own.terms.len() >= cores::FEWEST_TERMS)
        .ok_or_else(unsuited)?;
    let (mut least, mut ladders) = (cost.constant, Vec::new());
    let most_rungs = (cores::MOST_RUNGS / cost.terms.len()).max(2);
    for &(weight, variable) in &cost.terms {
        let (low, high) = bounds[variable as usize];
        let signed = |value: i64| if weight > 0 { value } else { !value };
        let values = match plan.bindings[variable as usize] {
            Binding::Int(x) if weight > 0 => store.values(x).take(most_rungs).collect_vec(),
            Binding::Int(x) => store
                .values(x.taken_from(-1).ok_or_else(unsuited)?)
                .take(most_rungs)
                .map(signed)
                .collect(),
            Binding::Flag(..) => {
                if weight > 0 {
                    vec![low, high]
                } else {
                    vec![high, low]
                }
            }
        };
        let rung = |(&from, &to): (&i64, &i64)| {
            let is_paid = if weight > 0 {
                Predicate::at_least(variable, to)
            } else {
                Predicate::at_most(variable, to)
            };
            (weight * (i128::from(to) - i128::from(from)), is_paid)
        };
        least += weight * i128::from(values[0]);
        ladders.push(values.iter().dedup().tuple_windows().map(rung).collect());
    }

    let mut solver = Weighted {
        session: Session::new(job, problem, None).taking(Part::Guest),
        least,
        ladders,
    };
    let mut search = CoreGuided::new(&solver);
    let known = &mut Minimiser::new(&mut solver, job.control, findings);
    let (mut review, mut reviewed) = (known.solver.session.work() + TRIAL_WORK / 2, least);
    while known.is_open()? {
        if !search.take_turn(known, cores::TURN)? {
            return Err(unsuited());
        }
        let (work, paid) = (known.solver.session.work(), search.paid());
        if work >= review {
            let closed = known
                .best
                .map(|best| (paid - reviewed) as f64 / (best - reviewed) as f64);
            job.control.set_pace(cores::pace(closed));
            (review, reviewed) = (2 * work, paid);
        }
    }
    Ok(())
}

impl Incremental for Weighted<'_> {
    fn add(&mut self, clause: &[Predicate]) -> Result<()> {
        self.session.add(clause)
    }

    fn solve(&mut self, assumed: &[Predicate], budget: &mut u64) -> Result<Reply> {
        self.session.solve(assumed, budget)
    }
}

impl Minimising for Weighted<'_> {
    fn answer(&self, values: &[i64]) -> (Vec<u32>, i128) {
        self.session.answer(values)
    }

    fn least_cost(&self) -> i128 {
        self.least
    }

    fn solve_below(&mut self, most: Option<i128>, budget: &mut u64) -> Result<Reply> {
        self.session.solve_below(most, budget)
    }

    fn improve_on(&mut self, cost: i128, answer: Option<Vec<u32>>) -> Result<()> {
        self.session.improve_on(cost, answer)
    }

    fn confer(&mut self, heard: Vec<Lesson>) -> Result<Option<Lesson>> {
        self.session.confer(heard)
    }
}

impl Counting for Weighted<'_> {
    fn ladders(&self) -> Vec<Vec<Rung>> {
        self.ladders.clone()
    }

    /// A totalizer, whose outputs need only follow from their inputs.
    fn count(&mut self, inputs: &[Predicate], top: usize) -> Result<Vec<Predicate>> {
        if inputs.len() < 2 {
            return Ok(inputs.into());
        }
        let (left, right) = inputs.split_at(inputs.len() / 2);
        let sides = [self.count(left, top)?, self.count(right, top)?];
        let outputs = (0..inputs.len().min(top))
            .map(|_| self.session.new_boolean())
            .collect_vec();
        for (i, j) in (0..=sides[0].len())
            .cartesian_product(0..=sides[1].len())
            .skip(1)
        {
            if let Some(&output) = outputs.get(i + j - 1) {
                let reached = [sides[0][..i].last(), sides[1][..j].last()]
                    .into_iter()
                    .flatten();
                self.session
                    .add(&reached.map(|&own| !own).chain([output]).collect_vec())?;
            }
        }
        Ok(outputs)
    }

    fn add_core(&mut self, clause: &[Predicate], _: i128) -> Result<()> {
        self.session.add(clause)
    }

    fn harden(&mut self, rung: Predicate) -> Result<()> {
        self.session.add(&[!rung])
    }
}
