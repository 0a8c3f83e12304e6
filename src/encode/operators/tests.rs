use super::*;
use crate::error::ErrorKind;

fn task_of(operators: Operators<'_, ()>) -> Task {
    match operators.decode(|_| ()).unwrap().model {
        Model::Task(task) => task,
        _ => unreachable!(),
    }
}

#[test]
fn a_move_is_barred_where_it_leaves_a_domain_or_gives_two_values() {
    let control = Control::for_tests();
    let task = Operators::new(&control);
    let [x, y] = [0, 0].map(|start| task.variable([0, 5, 10], start).unwrap());
    task.add((), [], [(x, task.map(x, |own| own + 5)), (x, y)])
        .unwrap();
    let task = task_of(task);
    let next = |state: [u32; 2]| task.operators.iter().find_map(|own| own.successor(&state));
    assert_eq!(
        [[0, 1], [1, 2], [0, 2], [2, 2]].map(next),
        [Some(vec![1, 1]), Some(vec![2, 2]), None, None]
    );
}

#[test]
fn a_cost_is_refused_only_where_the_move_may_be_made() {
    let control = Control::for_tests();
    let task = Operators::new(&control);
    let x = task.variable(0..5, 0).unwrap();
    let add = |least| {
        task.add_costing(
            (),
            [task.test(x, |own| own >= least)],
            [(x, 0.into())],
            task.map(x, |own| own - 2),
        )
    };
    assert!(add(2).is_ok());
    assert!(add(1).unwrap_err().cause().contains("can be -1"));
}

#[test]
fn a_range_past_the_limit_is_refused_before_it_is_listed() {
    let control = Control::for_tests();
    let error = Operators::<()>::new(&control)
        .variable(0..=i64::MAX, 0)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
}

#[test]
fn a_goal_that_cannot_hold_has_no_plan() {
    let control = Control::for_tests();
    let task = Operators::new(&control);
    let x = task.variable(0..3, 0).unwrap();
    task.add((), [], [(x, 1.into())]).unwrap();
    [1, 2]
        .into_iter()
        .for_each(|own| task.goal(task.is(x, own)));
    assert!(task_of(task).true_distances().values().all(Option::is_none));
}
