//! Exact cover as clauses: one variable for each option, and a cardinality constraint for each
//! item.
//!
//! It keeps existence, count, cost and order. It drops the symmetries and the item orders.

use itertools::Itertools;

use super::{Preserved, Purpose, Reduced, Reduction, wrong_kind};
use crate::clauses::ClauseWriter;
use crate::control::Control;
use crate::error::Result;
use crate::model::{Kind, Model, Objective, literal_of};

pub(crate) const COVER_TO_CNF: Reduction = Reduction {
    from: Kind::ExactCover,
    to: Kind::Cnf,
    preserves: |_| Preserved::ALL,
    apply,
};

fn apply(model: &Model, _: Purpose, control: &Control) -> Result<Reduced> {
    let Model::ExactCover(cover) = model else {
        return Err(wrong_kind(model));
    };
    control.reserve(4 * (cover.options.entries().len() + 2 * cover.items))?;
    let holders = cover
        .options
        .transposed_within(cover.items, |u| u.item as usize, control)?;
    let mut colours = vec![Vec::new(); if cover.has_colours() { cover.items } else { 0 }];
    for (option, uses) in (0..).zip(cover.options.iter()) {
        for used in uses.iter().filter(|used| used.colour != 0) {
            colours[used.item as usize].push((used.colour, option));
        }
    }
    let mut writer = ClauseWriter::new(cover.options.len(), control);
    for (item, options) in holders.iter().enumerate() {
        let coloured = colours.get_mut(item).map(std::mem::take);
        let rivals = rivals(options, coloured.unwrap_or_default(), &mut writer)?;
        let bounds = cover.bounds.get(item);
        let times = bounds.map_or(0..=1, |b| b.low as usize..=b.high as usize);
        writer.between(&rivals, times)?;
    }
    let mut cnf = writer.finish();
    cnf.objective = cover.objective;
    if cover.objective == Objective::Cheapest {
        cnf.weigh((0..).zip(cover.costs.iter().map(|&cost| cost.into())));
    }
    // Every option has a primary item, so none can be added to a cover whose items are all full.
    cnf.is_antichain = cover.bounds.iter().all(|bounds| bounds.low == bounds.high);
    Ok(Reduced::with_same_answers(Model::Cnf(cnf)))
}

/// What competes for an item: each colour, and each of its `options` that gives it none.
/// `coloured` holds colours and options, and like `options` ascends by option.
fn rivals(
    options: &[u32],
    mut coloured: Vec<(u32, u32)>,
    writer: &mut ClauseWriter<'_>,
) -> Result<Vec<i32>> {
    let is_plain = |option: &&u32| coloured.binary_search_by_key(*option, |c| c.1).is_err();
    let plain = options.iter().filter(is_plain);
    let mut rivals = plain.map(|&option| literal_of(option)).collect_vec();
    coloured.sort_unstable();
    for alike in coloured.chunk_by(|a, b| a.0 == b.0) {
        let literals = alike.iter().map(|&(_, option)| literal_of(option));
        rivals.push(writer.any(&literals.collect_vec())?);
    }
    Ok(rivals)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::small_covers;

    proptest! {
        #![proptest_config(crate::seeded::cases(500))]

        #[test]
        fn the_solutions_are_kept_one_for_one(cover in small_covers(false)) {
            let wanted = cover.answers_in_order().into_iter().sorted().collect_vec();
            let found = COVER_TO_CNF.answers_of_clauses(&Model::ExactCover(cover), Purpose::Export);
            prop_assert_eq!(found, wanted);
        }
    }
}
