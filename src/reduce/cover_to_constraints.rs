//! Exact cover as an integer program: a Boolean for each option, and a sum for each item.
//!
//! It keeps existence, count and cost. It drops the order, the symmetries and the item orders.

use itertools::Itertools;

use super::{Preserved, Purpose, Reduced, Reduction, wrong_kind};
use crate::control::Control;
use crate::error::Result;
use crate::model::constraints::{Constraint, Cost, Domain, Literal, Relation};
use crate::model::{Bounds, Constraints, Kind, Lists, Model, Objective};

pub(crate) const COVER_TO_CONSTRAINTS: Reduction = Reduction {
    from: Kind::ExactCover,
    to: Kind::Constraints,
    preserves: |_| Preserved::COUNT_AND_COST,
    apply,
};

fn apply(model: &Model, _: Purpose, control: &Control) -> Result<Reduced> {
    let Model::ExactCover(cover) = model else {
        return Err(wrong_kind(model));
    };
    let (options, mut ticker) = (cover.options.len(), control.ticker());
    control.reserve(48 * (cover.options.entries().len() + cover.items + options))?;
    let mut holders = vec![Vec::new(); cover.items];
    for (option, uses) in (0..).zip(cover.options.iter()) {
        ticker.tick_by(uses.len() as u64)?;
        (uses.iter()).for_each(|used| holders[used.item as usize].push((used.colour, option)));
    }
    let (mut constraints, mut variables) = (Vec::new(), options as u32);
    // The options that each further variable stands for.
    let mut colours = Lists::<u32>::default();
    for (item, mut holders) in holders.into_iter().enumerate() {
        ticker.tick_by(1 + holders.len() as u64)?;
        holders.sort_unstable();
        // The options that give the item one colour compete for it as one.
        let alike = holders.chunk_by(|a, b| a.0 != 0 && a.0 == b.0);
        let rivals = alike.map(|alike| match alike {
            &[(_, only)] => only,
            _ => {
                let literals = alike.iter().map(|&(_, option)| is_one(option)).collect();
                let reified = Some(is_one(variables));
                constraints.push(Constraint::Clause { literals, reified });
                colours.push(alike.iter().map(|&(_, option)| option));
                variables += 1;
                variables - 1
            }
        });
        let bounds = cover.bounds.get(item).copied();
        let sums = between(
            &rivals.collect_vec(),
            bounds.unwrap_or(Bounds { low: 0, high: 1 }),
        );
        constraints.extend(sums);
    }
    let terms = (cover.costs.iter().copied().zip(0..)).filter(|term| term.0 != 0);
    let cost = Cost {
        terms: terms.collect(),
        constant: 0,
    };
    let lower = move |chosen: &[u32]| {
        let mut values = vec![0; options];
        chosen
            .iter()
            .for_each(|&option| values[option as usize] = 1);
        for alike in colours.iter() {
            values.push(
                alike
                    .iter()
                    .any(|&option| values[option as usize] == 1)
                    .into(),
            );
        }
        Constraints::answer(values)
    };
    let integers = Constraints {
        domains: (0..variables).flat_map(|_| Domain::range(0..=1)).collect(),
        originals: options,
        constraints,
        cost: (cover.objective == Objective::Cheapest).then_some(cost),
        ..Constraints::default()
    };
    let lift = move |answer: &[u32]| {
        let chosen = Constraints::values(answer)
            .take(options)
            .positions(|value| value == 1);
        chosen.map(|option| option as u32).collect()
    };
    Ok(Reduced {
        model: Model::Constraints(integers),
        lift: Box::new(lift),
        lower: Some(Box::new(lower)),
        relabel: Box::new(std::convert::identity),
    })
}

fn is_one(variable: u32) -> Literal {
    Literal {
        variable,
        is_positive: true,
    }
}

fn between(variables: &[u32], Bounds { low, high }: Bounds) -> Vec<Constraint> {
    let sum = |sign: i64, relation, constant: u32| Constraint::Linear {
        terms: variables.iter().map(|&own| (sign, own)).collect(),
        relation,
        constant: sign * i64::from(constant),
        reified: None,
    };
    if low == high {
        return vec![sum(1, Relation::Equal, low)];
    }
    let least = (low > 0).then(|| sum(-1, Relation::AtMost, low));
    let most = ((high as usize) < variables.len()).then(|| sum(1, Relation::AtMost, high));
    least.into_iter().chain(most).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::model::small_covers;
    use crate::reduce::COVER_TO_CNF;

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn the_solutions_and_their_costs_are_kept(mut cover in small_covers(false), costs in vec(-9..9_i64, 11)) {
            (cover.objective, cover.costs) = (Objective::Cheapest, costs[..cover.options.len()].into());
            let wanted = itertools::sorted(cover.answers_in_order()).collect_vec();
            let model = Model::ExactCover(cover);
            let reduce = |by: Reduction| (by.apply)(&model, Purpose::Solving, &Control::for_tests()).unwrap();
            let (reduced, clauses) = (reduce(COVER_TO_CONSTRAINTS), reduce(COVER_TO_CNF));
            let Model::Constraints(integers) = &reduced.model else { unreachable!() };
            let mut found = Vec::new();
            for values in integers.all_solutions() {
                let answer = Constraints::answer(values);
                let chosen = (reduced.lift)(&answer);
                prop_assert_eq!(reduced.model.cost(&answer), model.cost(&chosen));
                prop_assert_eq!(clauses.model.cost(&chosen), model.cost(&chosen));
                prop_assert!(model.trivial_bound() <= model.cost(&chosen));
                found.push(chosen);
            }
            found.sort();
            prop_assert_eq!(found, wanted);
        }
    }
}
