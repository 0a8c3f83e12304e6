//! Integer constraints as clauses.
//!
//! Each variable is spelt in [the order or the binary encoding](integers). Those literals are the
//! original variables of the clauses, in the variables' order. Every other literal is defined by
//! them, and nothing is simplified beforehand, so each constraint's clauses can be judged alone.
//!
//! It keeps existence, count and cost. Where the model has free helpers, the count is that of the
//! projection onto its original variables. It drops the advice on branching.

mod arithmetic;
mod globals;
mod integers;
mod linear;
mod size;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::tuning::{DIAGRAM_EDGES, MOST_CLAUSES, MOST_TABULATED};
use super::{Preserved, Purpose, Reduced, Reduction, wrong_kind};
use crate::clauses::{ClauseWriter, Decomposer, Supports, WeightedSum};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::constraints::{Constraint, LazyCuts, Sum};
use crate::model::{Constraints, Kind, Model, Objective};
use crate::show::words::grouped;
use integers::Integer;

pub(crate) const CONSTRAINTS_TO_CNF: Reduction = Reduction {
    from: Kind::Constraints,
    to: Kind::Cnf,
    preserves: |_| Preserved::COUNT_AND_COST,
    apply,
};

/// Which of several encodings is used where. No choice changes a solution.
#[derive(Clone, Copy, Debug)]
struct Choices {
    /// A range of up to this many values is in the order encoding.
    most_ordered: u128,
    /// A function of up to this many combinations of values is written as a table.
    most_tabulated: u128,
    /// The edges that decision diagrams may still take.
    diagram_edges: usize,
}

struct Translator<'a> {
    writer: ClauseWriter<'a>,
    truth: i32,
    purpose: Purpose,
    choices: Choices,
    /// The model's variables, and then those that the encodings add.
    integers: Vec<Integer>,
    /// Literals that are made once, when they are first needed.
    equalities: FxHashMap<(u32, i128), i32>,
    thresholds: FxHashMap<(u32, i128), i32>,
    conjunctions: FxHashMap<[i32; 2], i32>,
    sums: FxHashMap<Vec<(i128, u32)>, WeightedSum>,
    cuts: LazyCuts,
}

fn apply(model: &Model, purpose: Purpose, control: &Control) -> Result<Reduced> {
    let Model::Constraints(model) = model else {
        return Err(wrong_kind(model));
    };
    let choices = Choices {
        most_ordered: size::most_ordered(model, purpose, control)?,
        most_tabulated: MOST_TABULATED,
        diagram_edges: DIAGRAM_EDGES,
    };
    translate(model, choices, purpose, control)
}

fn too_large() -> Error {
    Error::unsupported(format!(
        "this model would take over {} clauses",
        grouped(MOST_CLAUSES)
    ))
}

fn translate(
    model: &Constraints,
    choices: Choices,
    purpose: Purpose,
    control: &Control,
) -> Result<Reduced> {
    let variables = model.domains().len();
    control.reserve(variables * size_of::<Integer>())?;
    let mut writer = ClauseWriter::new(0, control);
    let integers = (model.domains().iter())
        .map(|domain| Integer::of(domain, choices.most_ordered, &mut writer));
    let integers: Vec<Integer> = integers.try_collect()?;
    let literals_of = |count: usize| integers[..count].iter().map(Integer::width).sum();
    let (shown, originals) = (literals_of(model.originals()), literals_of(variables));
    let mut translator = Translator {
        truth: writer.constant(true)?,
        writer,
        purpose,
        choices,
        integers,
        equalities: FxHashMap::default(),
        thresholds: FxHashMap::default(),
        conjunctions: FxHashMap::default(),
        sums: FxHashMap::default(),
        cuts: LazyCuts::default(),
    };
    (0..variables as u32).try_for_each(|variable| translator.write_domain(variable))?;
    for constraint in model.constraints() {
        translator.write(constraint)?;
        if translator.writer.written() > MOST_CLAUSES {
            return Err(too_large());
        }
    }
    let costs = model.cost().map(|cost| {
        let (least, ladders) = translator.ladders(&Sum::weighted(&cost.terms).terms);
        (cost.constant + least, ladders)
    });
    let (mut cnf, cuts) = (translator.writer.finish(), translator.cuts);
    cnf.originals = originals;
    cnf.shown = model.has_free_helpers.then_some(shown);
    if let Some(costs) = costs {
        (cnf.objective, (cnf.base_cost, cnf.costs)) = (Objective::Cheapest, costs);
    }
    cnf.set_cuts(Arc::new(cuts));
    let mut integers = translator.integers;
    integers.truncate(variables);
    let integers = Arc::new(integers);
    let (labelled, spelt) = (integers.clone(), integers.clone());
    let lower = move |answer: &[u32]| {
        let pairs = spelt.iter().zip(Constraints::values(answer));
        pairs
            .flat_map(|(integer, value)| integer.ones(value.into()))
            .collect()
    };
    let relabel = move |names: Vec<String>| {
        let named = labelled.iter().zip(&names);
        named
            .flat_map(|(integer, name)| integer.labels(name))
            .collect()
    };
    let lift = move |ones: &[u32]| {
        let mut values = vec![false; originals];
        ones.iter().for_each(|&one| values[one as usize] = true);
        Constraints::answer(integers.iter().map(|integer| integer.read(&values)))
    };
    Ok(Reduced {
        model: Model::Cnf(cnf),
        lift: Box::new(lift),
        lower: Some(Box::new(lower)),
        relabel: Box::new(relabel),
    })
}

impl Translator<'_> {
    fn write(&mut self, constraint: &Constraint) -> Result<()> {
        self.writer.tick_by(2)?;
        match *constraint {
            Constraint::Linear {
                ref terms,
                relation,
                constant,
                reified,
            } => {
                let verdict = self.verdict(reified)?;
                self.linear(verdict, Sum::weighted(terms) - constant, relation)
            }
            Constraint::Member {
                value,
                ref set,
                reified,
            } => {
                let verdict = self.verdict(reified)?;
                self.member(verdict, value, set)
            }
            Constraint::Clause {
                ref literals,
                reified,
            } => self.clause(literals, reified),
            Constraint::Parity {
                ref literals,
                is_odd,
            } => self.parity(literals, is_odd),
            Constraint::Product { factors, result } => self.product(factors, result),
            Constraint::Quotient {
                dividend,
                divisor,
                result,
            } => self.division([dividend, divisor], result, true),
            Constraint::Remainder {
                dividend,
                divisor,
                result,
            } => self.division([dividend, divisor], result, false),
            Constraint::Absolute { value, result } => self.absolute(value, result),
            Constraint::Maximum { ref values, result } => self.maximum(values, result),
            Constraint::Element {
                index,
                ref entries,
                result,
            } => self.element(index, entries, result),
            Constraint::AllDifferent(ref views) => self.all_different(views),
            Constraint::Table {
                ref values,
                ref rows,
            } => self.table(values, rows),
            Constraint::Regular {
                ref values,
                ref automaton,
            } => self.regular(values, automaton),
            Constraint::Circuit(ref next) => self.circuit(next),
            Constraint::NoOverlap(ref tasks) => self.precedences(tasks),
            Constraint::Cumulative {
                ref tasks,
                capacity,
            } => self.cumulative(tasks, capacity),
            Constraint::Connected {
                ref vertices,
                ref edges,
            } => self.connected(vertices, edges),
            Constraint::Resource {
                ref tasks,
                capacity,
            } => self.resource(tasks, capacity),
            Constraint::RegionSizes { .. } => Err(Error::unsupported(
                "the sizes of regions cannot be written as clauses",
            )),
        }
    }
}
