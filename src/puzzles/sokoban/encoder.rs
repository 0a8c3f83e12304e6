//! A variable for the cell of each box, and one for the player's. A push costs 1, and a step nothing.

use itertools::{Itertools, iproduct};

use super::{Sokoban, Steps, letter};
use crate::control::Control;
use crate::encode::{Encoding, Operators};
use crate::error::Result;
use crate::puzzles::common::scene::{Cell, STEPS, reachable, shifted, shortest_way};

pub(super) fn encode<'a>(puzzle: &'a Sokoban, control: &'a Control) -> Result<Encoding<'a, Steps>> {
    let (task, floor, goals, start) = (
        Operators::new(control),
        puzzle.cells(" $.*@+"),
        puzzle.cells(".*+"),
        puzzle.cells("@+")[0],
    );
    let room = reachable(start, &STEPS, &|own| floor.binary_search(&own).is_ok());
    let place = |cell: Cell| room.binary_search(&cell).ok().map(|own| own as i64);
    let (movable, shut_in): (Vec<Cell>, Vec<Cell>) = puzzle
        .cells("$*")
        .into_iter()
        .partition(|&own| place(own).is_some());
    let variable = |&cell: &Cell| task.variable(0..room.len() as i64, place(cell).unwrap_or(0));
    let (boxes, player) = (
        movable.iter().map(variable).collect::<Result<Vec<_>>>()?,
        variable(&start)?,
    );
    let is_clear =
        |cell: i64| Vec::from_iter(boxes.iter().map(|&own| task.test(own, |own| own != cell)));
    let clear = Vec::from_iter((0..room.len() as i64).map(is_clear));
    for ((from, &cell), step) in iproduct!((0..).zip(&room), STEPS) {
        let Some(next) = place(shifted(cell, step)) else {
            continue;
        };
        let (is_there, walks) = (task.is(player, from), (player, next.into()));
        task.add_costing(
            None,
            clear[next as usize].iter().copied().chain([is_there]),
            [walks],
            0.into(),
        )?;
        for (&pushed, beyond) in iproduct!(&boxes, place(shifted(shifted(cell, step), step))) {
            let conditions = clear[beyond as usize]
                .iter()
                .copied()
                .chain([is_there, task.is(pushed, next)]);
            task.add(
                Some((cell, step)),
                conditions,
                [walks, (pushed, beyond.into())],
            )?;
        }
    }
    boxes.iter().for_each(|&own| {
        task.goal(task.test(own, |own| goals.binary_search(&room[own as usize]).is_ok()))
    });
    let are_too_many = movable.len() > goals.iter().filter(|&&own| place(own).is_some()).count();
    let is_lost = are_too_many || shut_in.iter().any(|own| !goals.contains(own));
    task.goal(i64::from(!is_lost).into());
    task.explain(move |_| is_lost.then(|| "there is not a goal within reach for every box".into()));
    task.decode(move |moves| {
        // A walk costs nothing, so the search has not kept it short.
        let (mut player, mut boxes, mut steps) = (start, movable.clone(), String::new());
        for (from, step) in moves.into_iter().flatten() {
            let walk = shortest_way(player, from, &STEPS, &|own| {
                room.binary_search(&own).is_ok() && !boxes.contains(&own)
            });
            steps.extend(
                walk.into_iter()
                    .flatten()
                    .map(letter)
                    .chain([letter(step).to_ascii_uppercase()]),
            );
            player = shifted(from, step);
            boxes = boxes
                .iter()
                .map(|&own| {
                    if own == player {
                        shifted(own, step)
                    } else {
                        own
                    }
                })
                .collect_vec();
        }
        Steps { steps }
    })
}
