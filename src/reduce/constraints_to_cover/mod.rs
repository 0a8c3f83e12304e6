//! Integer constraints that are an exact cover in disguise.
//!
//! Each [group](groups) of variables is an item, with an option for each of its rows. An
//! all-different has an item for each value, and a sum to which each group adds 0 or 1 is an item
//! with a multiplicity. Any other constraint is refused.
//!
//! It keeps existence, and the count unless helpers are free. It drops the cost.

mod groups;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::tuning::MOST_COVER_CELLS;
use super::{Preserved, Purpose, Reduced, Reduction, wrong_kind};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::constraints::{Constraint, Relation, Sum, View};
use crate::model::{Bounds, Constraints, ExactCover, Kind, Model, Use};
use groups::Groups;

pub(crate) const CONSTRAINTS_TO_COVER: Reduction = Reduction {
    from: Kind::Constraints,
    to: Kind::ExactCover,
    preserves: |model| Preserved {
        count: matches!(model, Model::Constraints(integers) if !integers.has_free_helpers),
        cost: false,
        order: false,
    },
    apply,
};

struct Translator {
    groups: Groups,
    /// A secondary item has no bounds.
    items: Vec<Option<Bounds>>,
    /// For each root, the items of each row.
    uses: Vec<Vec<Vec<u32>>>,
}

fn apply(model: &Model, _: Purpose, control: &Control) -> Result<Reduced> {
    let Model::Constraints(model) = model else {
        return Err(wrong_kind(model));
    };
    let refusal = || Error::unsupported("these constraints are no exact cover");
    let is_candidate = |constraint: &Constraint| {
        use Constraint::*;
        matches!(
            constraint,
            Linear { .. } | Member { .. } | Clause { .. } | AllDifferent(_)
        )
    };
    let widest = model.domains().iter().map(|own| own.size()).max();
    let cells = widest.unwrap_or(0) * (model.domains().len() + model.constraints().len()) as u128;
    if !model.constraints().iter().all(is_candidate) || cells > MOST_COVER_CELLS {
        return Err(refusal());
    }
    control.reserve(48 * cells as usize)?;
    let (mut groups, mut rest, mut ticker) = (Groups::new(model), Vec::new(), control.ticker());
    for constraint in model.constraints() {
        ticker.tick_by(widest.unwrap_or(1) as u64)?;
        rest.extend((!groups.absorb(constraint)).then_some(constraint));
    }
    let rows = groups.is_possible.iter();
    let mut translator = Translator {
        uses: rows.map(|rows| vec![Vec::new(); rows.len()]).collect(),
        items: Vec::new(),
        groups,
    };
    for constraint in rest {
        let entries = translator.write(constraint).ok_or_else(refusal)?;
        ticker.tick_by(entries as u64)?;
    }
    Ok(translator.finish())
}

impl Translator {
    /// Returns how many entries it took, unless the constraint has no such form.
    fn write(&mut self, constraint: &Constraint) -> Option<usize> {
        match *constraint {
            Constraint::AllDifferent(ref views) => Some(self.all_different(views)),
            Constraint::Linear {
                ref terms,
                relation: Relation::NotEqual,
                constant,
                reified: None,
            } => {
                let &[(j, x), (k, y)] = &terms[..] else {
                    return None;
                };
                let view = |variable: u32, scale: i64, offset: i64| {
                    let mut values = self.groups.columns[variable as usize].iter();
                    let fits = values.all(|&own| {
                        own.checked_mul(scale)
                            .and_then(|own| own.checked_add(offset))
                            .is_some()
                    });
                    fits.then_some(View {
                        variable,
                        scale,
                        offset,
                    })
                };
                Some(self.all_different(&[view(x, j, 0)?, view(y, k.checked_neg()?, constant)?]))
            }
            Constraint::Linear {
                ref terms,
                relation,
                constant,
                reified: None,
            } => self.cardinality(Sum::weighted(terms) - constant, relation == Relation::Equal),
            Constraint::Clause {
                ref literals,
                reified: None,
            } => {
                // One less the number of true literals is at most zero.
                let mut sum = Sum::from(1);
                for literal in literals {
                    let sign = if literal.is_positive { -1 } else { 1 };
                    sum.terms.push((sign, literal.variable));
                    sum.constant -= i128::from(!literal.is_positive);
                }
                self.cardinality(sum, false)
            }
            _ => None,
        }
    }

    fn all_different(&mut self, views: &[View]) -> usize {
        let (mut items, first, mut entries) = (FxHashMap::default(), self.items.len(), 0);
        for &view in views {
            let uses = &mut self.uses[self.groups.root(view.variable) as usize];
            for (row, value) in self.groups.values(view) {
                let fresh = (first + items.len()) as u32;
                uses[row].push(*items.entry(value).or_insert(fresh));
                entries += 1;
            }
        }
        // With no value to spare each must be taken, which lets the search branch on it.
        let bounds = (items.len() <= views.len()).then_some(Bounds::ONCE);
        self.items.resize(first + items.len(), bounds);
        entries
    }

    /// `sum` is zero if `is_equation`, and else at most zero.
    fn cardinality(&mut self, mut sum: Sum, is_equation: bool) -> Option<usize> {
        // Counting the rows that lower a sum makes "at least one" an item to be covered.
        let is_falling = sum.terms.iter().all(|term| term.0 < 0);
        sum = sum * if is_falling { -1 } else { 1 };
        let (groups, mut users, mut counted) = (&self.groups, Vec::new(), 0);
        sum.terms.sort_by_cached_key(|term| groups.root(term.1));
        for terms in sum
            .terms
            .chunk_by(|a, b| groups.root(a.1) == groups.root(b.1))
        {
            let root = groups.root(terms[0].1);
            let part = |row| {
                (terms
                    .iter()
                    .map(|&(k, own)| k * i128::from(groups.value(own, row))))
                .sum::<i128>()
            };
            let (least, before) = (groups.rows(root).map(part).min().unwrap_or(0), users.len());
            for row in groups.rows(root) {
                match part(row) - least {
                    0 => {}
                    1 => users.push((root, row)),
                    _ => return None,
                }
            }
            sum.constant += least;
            counted += i128::from(users.len() > before);
        }
        let low = if is_equation || is_falling {
            -sum.constant
        } else {
            0
        };
        let high = if is_equation || !is_falling {
            -sum.constant
        } else {
            counted
        };
        let (low, high) = (low.max(0), high.min(counted));
        if low > high {
            self.items.push(Some(Bounds::ONCE));
        } else if (low, high) != (0, counted) {
            let (item, low, high) = (self.items.len() as u32, low as u32, high as u32);
            self.items
                .push(((low, high) != (0, 1)).then_some(Bounds { low, high }));
            (users.iter()).for_each(|&(root, row)| self.uses[root as usize][row].push(item));
        }
        Some(1 + users.len())
    }

    fn finish(mut self) -> Reduced {
        let (groups, mut options) = (self.groups, Vec::new());
        // The row of each root when none of its options is chosen.
        let mut unchosen = vec![0; groups.roots.len()];
        for root in (0..groups.roots.len() as u32).filter(|&own| groups.root(own) == own) {
            let uses = &mut self.uses[root as usize];
            let mut rows = groups.rows(root).collect_vec();
            rows.retain(|&row| uses[row].iter().all_unique());
            rows.sort_by_cached_key(|&row| uses[row].is_empty());
            let is_primary = |&item: &u32| self.items[item as usize].is_some();
            match rows[..] {
                // A Boolean that matters only when true is one option, and needs no item.
                [on, off] if uses[off].is_empty() && uses[on].iter().any(is_primary) => {
                    unchosen[root as usize] = off;
                    rows.pop();
                }
                _ => {
                    (rows.iter()).for_each(|&row| uses[row].push(self.items.len() as u32));
                    self.items.push(Some(Bounds::ONCE));
                }
            }
            options.extend(rows.into_iter().map(|row| (root as usize, row)));
        }
        let mut numbers = vec![0; self.items.len()];
        let order = (0..numbers.len()).sorted_by_cached_key(|&item| self.items[item].is_none());
        (order.zip(0..)).for_each(|(item, number)| numbers[item] = number);
        let items_of = |&(root, row): &(usize, usize)| {
            (self.uses[root][row].iter()).map(|&item| Use::plain(numbers[item as usize]))
        };
        let cover = ExactCover {
            bounds: self.items.iter().flatten().copied().collect(),
            items: self.items.len(),
            options: options.iter().map(items_of).collect(),
            ..ExactCover::default()
        };
        let (groups, options) = (Arc::new(groups), Arc::new(options));
        let labelled = (groups.clone(), options.clone());
        let relabel = move |names: Vec<String>| {
            let (groups, options) = &labelled;
            let named = groups.roots.iter().zip(names.iter().zip(&groups.columns));
            let members = named
                .map(|(&root, member)| (root as usize, member))
                .into_group_map();
            let label = |(root, row): &(usize, usize)| match members.get(root) {
                Some(own) => own
                    .iter()
                    .map(|(name, values)| format!("{name} is {}", values[*row]))
                    .join(", "),
                None => "a helper".into(),
            };
            options.iter().map(label).collect()
        };
        let lift = move |answer: &[u32]| {
            let mut rows = unchosen.clone();
            let chosen = answer.iter().map(|&option| options[option as usize]);
            chosen.for_each(|(root, row)| rows[root] = row);
            let columns = groups.columns.iter().zip(&groups.roots);
            Constraints::answer(columns.map(|(column, &root)| column[rows[root as usize]]))
        };
        Reduced {
            model: Model::ExactCover(cover),
            lift: Box::new(lift),
            lower: None,
            relabel: Box::new(relabel),
        }
    }
}
