//! Local search.

use super::*;
use crate::model::constraints::{Constraint, Domain, Relation};

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_walk_reports_only_solutions_and_claims_nothing_else(
        model in prop_oneof![small_models(None, 3), wide_models(None, 2), larger_models(None)],
    ) {
        let (all, found) = (solutions(&model), attempt(&model, EAGER, Method::Walking, &Options::default()));
        prop_assert!(found.answers.iter().all(|own| all.contains(&Constraints::values(own).collect_vec())));
        prop_assert_eq!(found.ending.is_ok(), model.cost.is_none() && !found.answers.is_empty());
        prop_assert_eq!(found.bound, None);
    }
}

#[test]
fn a_walk_finds_a_square_whose_rows_and_columns_have_one_sum() {
    let line = |first: u32, step: u32| Constraint::Linear {
        terms: (0..6).map(|at| (1, first + step * at)).collect(),
        relation: Relation::Equal,
        constant: 111,
        reified: None,
    };
    let cells = (0..36).map(|variable| View {
        variable,
        scale: 1,
        offset: 0,
    });
    let lines = (0..6).flat_map(|at| [line(6 * at, 1), line(at, 6)]);
    let model = Constraints {
        domains: vec![Domain::range(1..=36).unwrap(); 36],
        originals: 36,
        constraints: lines
            .chain([Constraint::AllDifferent(cells.collect())])
            .collect(),
        ..Constraints::default()
    };
    let found = find(
        &model,
        Tuning::DEFAULT,
        Method::Walking,
        &Options::default(),
    )
    .unwrap();
    let values = Constraints::values(&found.answers[0]).collect_vec();
    assert!(model.constraints().iter().all(|own| own.holds(&values)));
}
