//! Which variables follow from others, so that a walk need only choose the rest.

use crate::model::constraints::{Constraint, Literal, Relation, View};
use crate::model::{Constraints, Lists};

pub fn view_of(
    Literal {
        variable,
        is_positive,
    }: Literal,
) -> View {
    View {
        variable,
        scale: if is_positive { 1 } else { -1 },
        offset: (!is_positive).into(),
    }
}

/// The views that a constraint reads, and the one that it makes a function of them, if any. `None`
/// is for those of which small changes seldom keep anything.
pub fn parts(constraint: &Constraint) -> Option<(Vec<View>, Option<View>)> {
    let term = |&(scale, variable): &(i64, u32)| View {
        variable,
        scale,
        offset: 0,
    };
    let views = |literals: &[Literal]| literals.iter().copied().map(view_of).collect();
    Some(match constraint {
        Constraint::Linear { terms, reified, .. } => {
            (terms.iter().map(term).collect(), reified.map(view_of))
        }
        Constraint::Member { value, reified, .. } => (vec![*value], reified.map(view_of)),
        Constraint::Clause { literals, reified } => (views(literals), reified.map(view_of)),
        Constraint::Parity { literals, .. } => (views(literals), None),
        Constraint::Product { factors, result } => (factors.into(), Some(*result)),
        Constraint::Quotient {
            dividend,
            divisor,
            result,
        }
        | Constraint::Remainder {
            dividend,
            divisor,
            result,
        } => (vec![*dividend, *divisor], Some(*result)),
        Constraint::Absolute { value, result } => (vec![*value], Some(*result)),
        Constraint::Maximum { values, result } => (values.clone(), Some(*result)),
        Constraint::Element {
            index,
            entries,
            result,
        } => ([&[*index], &entries[..]].concat(), Some(*result)),
        Constraint::AllDifferent(values)
        | Constraint::Table { values, .. }
        | Constraint::Regular { values, .. } => (values.clone(), None),
        _ => return None,
    })
}

/// Pairs of a constraint and the view that it gives a value, each after those that it reads.
/// `scopes` has the variables of each constraint that are not fixed, once each.
pub fn definitions(model: &Constraints, scopes: &Lists) -> Vec<(u32, View)> {
    let span = |own: u32| {
        model.domains()[own as usize]
            .high()
            .abs_diff(model.domains()[own as usize].low())
    };
    let candidates = |constraint: &Constraint| match (constraint, parts(constraint)) {
        (_, Some((read, Some(result)))) => {
            let is_read = read
                .iter()
                .any(|own| own.scale != 0 && own.variable == result.variable);
            Vec::from_iter((result.scale != 0 && !is_read).then_some(result))
        }
        // A term that is much narrower than the others together could seldom make up for them.
        (
            Constraint::Linear {
                relation: Relation::Equal,
                ..
            },
            Some((mut terms, _)),
        ) => {
            let reach = |own: &View| own.scale.unsigned_abs() as f64 * span(own.variable) as f64;
            let total: f64 = terms.iter().map(reach).sum();
            terms.retain(|own| own.scale.unsigned_abs() == 1 && 3.0 * reach(own) >= total);
            terms
        }
        _ => Vec::new(),
    };
    let candidates = Lists::from_iter(model.constraints().iter().map(candidates));
    let (count, mut defined) = (model.domains().len(), Vec::new());
    let (mut is_known, mut is_definable) = (vec![false; count], vec![false; count]);
    (candidates.entries().iter()).for_each(|own| is_definable[own.variable as usize] = true);
    let readers = scopes.transposed(count, |&own| own as usize);
    let mut unknown = Vec::from_iter(scopes.iter().map(<[u32]>::len));
    let (definable, free): (Vec<_>, Vec<_>) = (0..count).partition(|&own| is_definable[own]);
    for start in free.into_iter().chain(definable) {
        let mut known =
            Vec::from_iter((!std::mem::replace(&mut is_known[start], true)).then_some(start));
        while let Some(variable) = known.pop() {
            for &reader in &readers[variable] {
                unknown[reader as usize] -= 1;
                let is_last =
                    |own: &&View| !is_known[own.variable as usize] && span(own.variable) > 0;
                if unknown[reader as usize] == 1
                    && let Some(&view) = candidates[reader as usize].iter().find(is_last)
                {
                    is_known[view.variable as usize] = true;
                    known.push(view.variable as usize);
                    defined.push((reader, view));
                }
            }
        }
    }
    defined
}
