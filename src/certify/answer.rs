//! Whether an answer solves its model. Only then may it be decoded, and is its cost of any meaning.

use itertools::Itertools;

use super::tour::may_be;
use super::weights::times;
use super::{Checked, index};
use crate::control::Control;
use crate::model::{Cnf, Constraints, ExactCover, Gf2, Graph, Model, Space, Task, holds};

/// In an answer to clauses the true helper variables are listed too. They are taken off.
pub(crate) fn check(model: &Model, answer: &mut Vec<u32>, control: &Control) -> Checked {
    if let Model::Cnf(cnf) = model {
        check_assignment(cnf, answer, control)?;
        answer.retain(|&variable| (variable as usize) < cnf.originals);
    }
    ensure!(
        model.is_well_formed(answer),
        "the answer does not fit the model"
    );
    match model {
        Model::ExactCover(cover) => check_cover(cover, answer, control),
        Model::Gf2(system) => check_ones(system, answer, control),
        Model::Cnf(_) => Ok(()),
        Model::Graph(graph) => check_tour(graph, answer),
        Model::Space(space) => check_way(space, answer, control),
        Model::Constraints(integers) => check_values(integers, answer, control),
        Model::Task(task) => check_plan(task, answer, control),
    }
}

fn values(ones: &[u32], variables: usize, control: &Control) -> Checked<Vec<bool>> {
    ensure!(
        ones.is_sorted_by(|a, b| a < b),
        "the answer does not ascend"
    );
    let mut values = control.filled(false, variables)?;
    for &one in ones {
        values[index(one, variables, "variable")?] = true;
    }
    Ok(values)
}

fn check_assignment(cnf: &Cnf, ones: &[u32], control: &Control) -> Checked {
    let values = values(ones, cnf.variables, control)?;
    let is_met = |clause: &[i32]| clause.iter().any(|&literal| holds(literal, &values));
    let is_solution = cnf.clauses().all(is_met) && cnf.broken_lazy_clauses(&values).is_empty();
    ensure!(is_solution, "the answer breaks a clause");
    Ok(())
}

fn check_ones(system: &Gf2, ones: &[u32], control: &Control) -> Checked {
    let values = values(ones, system.variables, control)?;
    for (number, (terms, is_odd)) in system.equations().enumerate() {
        let sum = terms
            .iter()
            .fold(false, |sum, &term| sum ^ values[term as usize]);
        ensure!(sum == is_odd, "the answer breaks equation {number}");
    }
    Ok(())
}

fn check_cover(cover: &ExactCover, options: &[u32], control: &Control) -> Checked {
    ensure!(
        options.iter().all_unique(),
        "the answer has an option twice"
    );
    // Each item's uses and its latest colour. Those of one colour count as one.
    let mut items = control.filled((0u32, 0), cover.items)?;
    for used in options
        .iter()
        .flat_map(|&option| &cover.options[option as usize])
    {
        let (uses, colour) = &mut items[used.item as usize];
        *uses += u32::from(used.colour == 0 || used.colour != *colour);
        *colour = used.colour;
    }
    for (item, (uses, _)) in items.iter().enumerate() {
        let bounds = times(cover, item);
        let holds = (bounds.low..=bounds.high).contains(uses);
        ensure!(
            holds,
            "the answer covers item {item} too often or too seldom"
        );
    }
    Ok(())
}

fn check_tour(graph: &Graph, tour: &[u32]) -> Checked {
    let visits_all = tour.len() == graph.vertices() && tour.iter().all_unique();
    ensure!(visits_all, "the answer does not visit every vertex once");
    let walk = tour.iter().chain(tour.first().filter(|_| graph.closed));
    let is_edge = |(&from, to): (&u32, &u32)| graph.neighbours(from).binary_search(to).is_ok();
    ensure!(
        walk.tuple_windows().all(is_edge),
        "the answer has a step that is no edge"
    );
    let has_ends = may_be(graph.first, tour[0]) && may_be(graph.last, tour[tour.len() - 1]);
    ensure!(has_ends, "the answer has the wrong ends");
    Ok(())
}

fn check_way(space: &Space, states: &[u32], control: &Control) -> Checked {
    let (mut state, mut successors) = (space.start(), Vec::new());
    for (number, next) in states.chunks_exact(state.len()).enumerate().skip(1) {
        control.check()?;
        successors.clear();
        space.expand(state, &mut successors);
        let is_move = successors.chunks_exact(state.len()).contains(&next);
        ensure!(is_move, "move {number} of the answer cannot be made");
        state = next;
    }
    ensure!(space.is_goal(state), "the answer does not end at a goal");
    Ok(())
}

fn check_plan(task: &Task, plan: &[u32], control: &Control) -> Checked {
    let mut state = task.start.clone();
    for (number, &operator) in (1..).zip(plan) {
        control.check()?;
        let next = task.operators[operator as usize].successor(&state);
        ensure!(next.is_some(), "move {number} of the answer cannot be made");
        state = next.unwrap_or_default();
    }
    ensure!(
        task.goal.holds_in(&state),
        "the answer does not end at a goal"
    );
    Ok(())
}

fn check_values(model: &Constraints, answer: &[u32], control: &Control) -> Checked {
    let (values, mut ticker) = (Constraints::values(answer).collect_vec(), control.ticker());
    for (number, constraint) in model.constraints().iter().enumerate() {
        ticker.tick_by(4)?;
        ensure!(
            constraint.holds(&values),
            "the answer breaks constraint {number}"
        );
    }
    Ok(())
}
