//! Which rule judges each kind of constraint.
//!
//! A rule says whether the domains *allow* a constraint. It may allow one that has no solution
//! there, and never refuses one that has.

use super::arithmetic::{allows_absolute, allows_division, allows_maximum, allows_product};
use super::domains::{Atom, Domains};
use super::globals::{
    allows_circuit, allows_distinct, allows_element, allows_region, allows_sizes, allows_table,
    allows_word,
};
use super::resources::{allows_energy, allows_least_sizes, allows_profile};
use super::terms::Term;
use crate::certify::reader::narrow;
use crate::certify::{Checked, Flaw};
use crate::model::constraints::{Constraint, Domain, Task};

/// The tasks and the capacity, if `constraint` is a resource.
pub(super) fn resource(constraint: &Constraint) -> Option<(&[Task], i64)> {
    match constraint {
        Constraint::NoOverlap(tasks) => Some((tasks, 1)),
        Constraint::Cumulative { tasks, capacity } => Some((tasks, *capacity)),
        _ => None,
    }
}

fn allows_member(value: Term, set: &Domain, is_member: bool, domains: &Domains) -> bool {
    let ((low, high), ends) = (domains.bounds(value), (set.low().into(), set.high().into()));
    match (is_member, set.has_gaps()) {
        (true, false) => domains.values_within(value, ends).next().is_some(),
        (true, true) => set.values().any(|own| domains.contains(value, own.into())),
        _ if low < ends.0 || high > ends.1 => true,
        (false, has_gaps) => has_gaps && domains.values(value).any(|own| !set.contains(own as i64)),
    }
}

/// `hints` are what the step adds after its atom. Linear constraints are judged elsewhere.
pub(super) fn allows(
    constraint: &Constraint,
    hints: &[i128],
    domains: &mut Domains,
) -> Checked<bool> {
    if let Some((tasks, capacity)) = resource(constraint) {
        return Ok(match *hints {
            [from, to] => allows_energy(tasks, capacity, (narrow(from)?, narrow(to)?), domains),
            _ => allows_profile(tasks, capacity, domains),
        });
    }
    let own = &*domains;
    let atoms =
        |literals: &[_]| -> Vec<Atom> { literals.iter().map(|&one| own.literal(one)).collect() };
    Ok(match *constraint {
        Constraint::Member {
            value,
            ref set,
            reified,
        } => (own.truth(own.literal(reified)))
            .is_none_or(|is_member| allows_member(own.term(value), set, is_member, own)),
        Constraint::Clause {
            ref literals,
            reified,
        } => match (own.truth(own.literal(reified)), atoms(literals)) {
            (Some(true), atoms) => !atoms.iter().all(|&atom| own.holds(!atom)),
            (Some(false), atoms) => {
                domains.trial(|own| atoms.iter().all(|&atom| own.impose(!atom)))
            }
            (None, _) => true,
        },
        Constraint::Parity {
            ref literals,
            is_odd,
        } => (atoms(literals).iter())
            .try_fold(false, |sum, &atom| Some(sum ^ own.truth(atom)?))
            .is_none_or(|sum| sum == is_odd),
        Constraint::Product {
            factors: [a, b],
            result,
        } => {
            let terms = [a, b, result].map(|view| own.term(view));
            allows_product(domains, terms)?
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
            let terms = [dividend, divisor, result].map(|view| own.term(view));
            let is_quotient = matches!(constraint, Constraint::Quotient { .. });
            allows_division(domains, terms, is_quotient)
        }
        Constraint::Absolute { value, result } => {
            let [value, result] = [value, result].map(|view| own.term(view));
            allows_absolute(domains, value, result)
        }
        Constraint::Maximum { ref values, result } => {
            allows_maximum(own, &own.terms(values), own.term(result))
        }
        Constraint::Element {
            index,
            ref entries,
            result,
        } => {
            let ends = [index, result].map(|view| own.term(view));
            allows_element(domains, ends, entries)
        }
        Constraint::AllDifferent(ref views) => allows_distinct(&own.terms(views), own),
        Constraint::Table {
            ref values,
            ref rows,
        } => {
            let columns = own.terms(values);
            allows_table(domains, &columns, rows)
        }
        Constraint::Regular {
            ref values,
            ref automaton,
        } => allows_word(&own.terms(values), automaton, own),
        Constraint::Resource {
            ref tasks,
            capacity,
        } => allows_least_sizes(tasks, capacity, own),
        Constraint::Circuit(ref successors) => allows_circuit(&own.terms(successors), own),
        Constraint::Connected {
            ref vertices,
            ref edges,
        } => allows_region(&atoms(vertices), edges, own),
        Constraint::RegionSizes {
            ref sizes,
            ref joins,
            ref edges,
        } => allows_sizes(&own.terms(sizes), &own.terms(joins), edges, own),
        _ => return Err(Flaw::False("no rule judges this constraint".into())),
    })
}
