//! Congruence closure: two gates that compute one function of equivalent inputs have equivalent
//! outputs. It makes short work of a circuit that is compared with a copy of itself.
//!
//! The gates only suggest equivalences. Each is then proved by propagation, with a case for each
//! value of the inputs.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::definitions::{COLUMNS, Neighbourhood};
use super::occurrences::Occurrences;
use crate::cdcl::Lit;
use crate::cdcl::formula::{Formula, Status};
use crate::cdcl::tuning::MOST_GATE_OCCURRENCES;
use crate::error::Result;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Function {
    /// The rows in which it is true, over positive inputs. Those that are not used are `NONE`.
    Table(u16, [Lit; COLUMNS.len()]),
    And(Box<[Lit]>),
}

impl Function {
    fn inputs(&self) -> &[Lit] {
        match self {
            Function::Table(_, inputs) => {
                &inputs[..inputs.partition_point(|&one| one != Lit::NONE)]
            }
            Function::And(inputs) => inputs,
        }
    }
}

struct Closure {
    gates: Vec<(Lit, Function)>,
    /// For each variable, a literal that it is known to equal. Its own ends the chain.
    parents: Vec<Lit>,
    /// For each variable that ends a chain, the gates that have it as an input.
    users: Vec<Vec<u32>>,
}

/// Adds the equivalences as binary clauses, and returns how many are of use. The formula must have
/// been [collected](Formula::collect).
pub(super) fn close(formula: &mut Formula) -> Result<u64> {
    let variables = 0..formula.variables();
    let mut closure = Closure {
        gates: gates(formula)?,
        parents: variables.clone().map(|own| Lit::new(own, true)).collect(),
        users: vec![Vec::new(); variables.len()],
    };
    for (number, (_, function)) in (0..).zip(&closure.gates) {
        for input in function.inputs() {
            closure.users[input.variable()].push(number);
        }
    }
    let mut waiting = Vec::from_iter((0..closure.gates.len() as u32).rev());
    let (mut outputs, mut merged) = (FxHashMap::default(), 0);
    while let Some(number) = waiting.pop().filter(|_| !formula.is_refuted) {
        formula.spend(8)?;
        let (output, function) = closure.normalised(number as usize, formula);
        let other = match (&function, outputs.entry(function.clone())) {
            // The first row is false, so this is the identity.
            (Function::Table(..), _) if function.inputs().len() == 1 => function.inputs()[0],
            (_, Entry::Occupied(known)) => closure.root(*known.get()),
            (_, Entry::Vacant(free)) => *free.insert(output),
        };
        let cases = match &function {
            Function::Table(..) => function.inputs(),
            Function::And(_) => &[],
        };
        let is_open = |literal: Lit| formula.trail.value(literal) == 0;
        if function.inputs().is_empty() && is_open(output) {
            prove(&mut vec![!output], &[], formula);
        } else if output.variable() != other.variable()
            && (is_open(output) || is_open(other))
            && prove(&mut vec![!output, other], cases, formula)
            && prove(&mut vec![output, !other], cases, formula)
        {
            closure.merge([output, other], &mut waiting);
            // Two frozen variables both stay, and are found again each time.
            merged += u64::from(
                [output, other]
                    .iter()
                    .any(|one| formula.status[one.variable()] == Status::Active),
            );
        }
    }
    Ok(merged)
}

fn gates(formula: &mut Formula) -> Result<Vec<(Lit, Function)>> {
    let (occurrences, mut gates) = (Occurrences::new(formula)?, Vec::new());
    let (mut near, mut is_marked) = (
        Neighbourhood::default(),
        vec![false; 2 * formula.variables()],
    );
    for pivot in 0..formula.variables() {
        let (arena, output) = (&formula.arena, Lit::new(pivot, true));
        if occurrences.of(output).len() + occurrences.of(!output).len() > MOST_GATE_OCCURRENCES {
            continue;
        }
        near.gather(pivot, &occurrences);
        let first = gates.len();
        near.tables(pivot, arena, &mut |mut bits, neighbours, rows| {
            let inputs = COLUMNS.map(|_| {
                let neighbour = neighbours.get(bits.trailing_zeros() as usize);
                bits &= bits.wrapping_sub(1);
                neighbour.map_or(Lit::NONE, |&variable| Lit::new(variable, true))
            });
            let gate = (output, Function::Table(rows, inputs));
            gates.extend((!gates[first..].contains(&gate)).then_some(gate));
            true
        });
        for output in [output, !output] {
            let base = near.conjunction(output, &mut is_marked, arena);
            if let Some(base) = base
                .map(|base| arena.literals(base))
                .filter(|base| base.len() > COLUMNS.len() + 1)
            {
                let inputs = base.iter().filter(|&&one| one != output).map(|&one| !one);
                gates.push((output, Function::And(inputs.collect())));
            }
        }
        formula.spend(1 + std::mem::take(&mut near.work) as usize)?;
    }
    Ok(gates)
}

impl Closure {
    fn root(&self, mut literal: Lit) -> Lit {
        loop {
            let parent = self.parents[literal.variable()];
            if parent.variable() == literal.variable() {
                return literal;
            }
            literal = if literal.is_positive() {
                parent
            } else {
                !parent
            };
        }
    }

    /// The one with more users stays, which keeps the chains and the waiting short.
    fn merge(&mut self, mut pair: [Lit; 2], waiting: &mut Vec<u32>) {
        pair.sort_by_key(|one| self.users[one.variable()].len());
        let [gone, kept] = pair;
        self.parents[gone.variable()] = if gone.is_positive() { kept } else { !kept };
        let users = std::mem::take(&mut self.users[gone.variable()]);
        waiting.extend(&users);
        self.users[kept.variable()].extend(users);
    }

    /// A gate over the roots of its inputs, in the one form that all equal gates have.
    fn normalised(&self, gate: usize, formula: &Formula) -> (Lit, Function) {
        let (output, function) = &self.gates[gate];
        let roots = Vec::from_iter(function.inputs().iter().map(|&input| self.root(input)));
        let mut inputs = roots.clone();
        let Function::Table(rows, _) = *function else {
            inputs.sort_unstable();
            inputs.dedup();
            return (self.root(*output), Function::And(inputs.into()));
        };
        inputs.retain(|&input| formula.trail.value(input) == 0);
        inputs
            .iter_mut()
            .for_each(|one| *one = Lit::new(one.variable(), true));
        inputs.sort_unstable();
        inputs.dedup();
        let table_over = |inputs: &[Lit]| {
            let column = |root: &Lit| {
                let place = inputs
                    .iter()
                    .position(|one| one.variable() == root.variable());
                let fixed = if formula.trail.value(Lit::new(root.variable(), true)) > 0 {
                    u16::MAX
                } else {
                    0
                };
                let own = place.map_or(fixed, |place| COLUMNS[place]);
                if root.is_positive() { own } else { !own }
            };
            let columns = Vec::from_iter(roots.iter().map(column));
            let true_rows = (0..1 << roots.len()).filter(|row| rows >> row & 1 == 1);
            true_rows.fold(0, |table, row| {
                let agreeing = (columns.iter().enumerate())
                    .map(|(at, &own)| if row >> at & 1 == 1 { own } else { !own });
                table | agreeing.fold(u16::MAX, |all, own| all & own)
            })
        };
        let (whole, mut places) = (table_over(&inputs), 0..);
        inputs.retain(|_| {
            let place = places.next().unwrap_or(0);
            (whole ^ whole >> (1 << place)) & !COLUMNS[place] != 0
        });
        let (table, output) = (table_over(&inputs), self.root(*output));
        let inputs = std::array::from_fn(|place| inputs.get(place).copied().unwrap_or(Lit::NONE));
        match table & 1 {
            0 => (output, Function::Table(table, inputs)),
            _ => (!output, Function::Table(!table, inputs)),
        }
    }
}

/// Adds `lemma` if it follows by propagation, for each way to give values to `cases`.
fn prove(lemma: &mut Vec<Lit>, cases: &[Lit], formula: &mut Formula) -> bool {
    if formula.derive_by_propagation(lemma) {
        return true;
    }
    let Some((&case, further)) = cases.split_first() else {
        return false;
    };
    lemma.push(case);
    let is_proved = prove(lemma, further, formula);
    lemma.pop();
    // With that lemma, propagation goes on into the other case.
    is_proved && prove(lemma, further, formula)
}
