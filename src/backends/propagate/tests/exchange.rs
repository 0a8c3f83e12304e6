//! Searches that trade nogoods, and follow each other's compilations.

use super::*;
use crate::backend::{Lesson, Reply};
use crate::backends::incremental::minimiser::Minimising;
use crate::backends::propagate::exchange::Part;

/// The least cost, as searches with these `parts` find it in turns of one conflict, and how many
/// lessons they have passed on.
fn least_cost(
    model: &Constraints,
    tuning: Tuning,
    parts: [Part; 3],
) -> Result<(Option<i128>, usize)> {
    let (whole, control) = (Model::Constraints(model.clone()), Control::for_tests());
    let job = Job::new(&whole, Query::Best, &tuning, &control)?;
    let Some(problem) = prepare(job, job.declared_bounds(), Purpose::MINIMISING, &mut None)? else {
        return Ok((None, 0));
    };
    let mut sessions = parts.map(|part| Session::new(job, &problem, None).taking(part));
    let (mut unread, mut best, mut lessons) = (<[Vec<Lesson>; 3]>::default(), None, 0);
    for turn in (0..3).cycle() {
        let passed = sessions[turn].confer(std::mem::take(&mut unread[turn]))?;
        lessons += usize::from(passed.is_some());
        (1..3).for_each(|other| unread[(turn + other) % 3].extend(passed.clone()));
        match sessions[turn].solve_below(None, &mut 1)? {
            Reply::Solved(values) => {
                assert!(model.constraints().iter().all(|own| own.holds(&values)));
                let (answer, cost) = sessions[turn].answer(&values);
                assert!(best.is_none_or(|best| cost < best));
                best = Some(cost);
                (sessions.iter_mut())
                    .try_for_each(|own| own.improve_on(cost, Some(answer.clone())))?;
            }
            Reply::Refuted(_) => break,
            Reply::Paused => {}
        }
    }
    Ok((best, lessons))
}

#[test]
fn searches_that_trade_nogoods_find_the_least_cost() {
    let models =
        with_cost(larger_models(None)).prop_filter("it has a cost", |own| own.cost.is_some());
    let orders = Just([Part::Leader, Part::Twin, Part::Guest]).prop_shuffle();
    let traded = std::cell::Cell::new(0);
    proptest!(cases(400), |(model in models, layout in 0..LAYOUTS.len(), parts in orders)| {
        let least = solutions(&model).into_iter().filter_map(|own| model.cost_of(&Constraints::answer(own))).min();
        let (found, lessons) = least_cost(&model, LAYOUTS[layout], parts)?;
        prop_assert_eq!(found, least);
        traded.set(traded.get() + lessons);
    });
    assert!(traded.get() > 400, "{traded:?}");
}
