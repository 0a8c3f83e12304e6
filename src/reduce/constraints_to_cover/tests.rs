//! The reduction against brute force.

use proptest::prelude::*;

use super::*;
use crate::model::constraints::small::small_models;
use crate::model::small_covers;
use crate::reduce::{COVER_TO_CNF, COVER_TO_CONSTRAINTS};

/// Whether the model is a cover. Asserts that the two then have the same solutions.
fn is_kept(integers: &Constraints) -> bool {
    let model = Model::Constraints(integers.clone());
    let Ok(reduced) = apply(&model, Purpose::Solving, &Control::for_tests()) else {
        return false;
    };
    let covers = COVER_TO_CNF.answers_of_clauses(&reduced.model, Purpose::Solving);
    let lifted = covers.iter().map(|cover| (reduced.lift)(cover));
    let lifted = lifted.map(|answer| Constraints::values(&answer).collect_vec());
    let mut found = Vec::new();
    for values in lifted {
        assert!(integers.holds(&values));
        found.push(values[..integers.originals()].to_vec());
    }
    found.sort();
    if !(CONSTRAINTS_TO_COVER.preserves)(&model).count {
        found.dedup();
    }
    assert_eq!(found, Vec::from_iter(integers.all_solutions()));
    true
}

#[test]
fn a_model_that_is_taken_keeps_its_solutions() {
    let taken = std::cell::Cell::new(0);
    proptest!(crate::seeded::cases(600), |(model in small_models(None, 2))| {
        taken.update(|taken| taken + u32::from(is_kept(&model)));
    });
    assert!(taken.get() > 50, "only {} were taken", taken.get());
}

proptest! {
    #![proptest_config(crate::seeded::cases(200))]

    #[test]
    fn a_cover_is_seen_through_its_disguise(cover in small_covers(false)) {
        let is_coloured = cover.has_colours();
        let model = Model::ExactCover(cover);
        let reduced = (COVER_TO_CONSTRAINTS.apply)(&model, Purpose::Solving, &Control::for_tests());
        let Model::Constraints(integers) = reduced.unwrap().model else { unreachable!() };
        prop_assert!(is_kept(&integers) || is_coloured);
    }
}
