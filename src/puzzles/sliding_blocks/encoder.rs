//! A variable for how far each piece has gone, and one for the piece that moved last. A step of one
//! cell costs nothing if it goes on with that piece.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Slide, Slides, SlidingBlocks, WALL, cells_of, pieces_of};
use crate::control::Control;
use crate::encode::{Encoding, Operators};
use crate::error::Result;
use crate::puzzles::common::scene::{Cell, STEPS, between, marks, reachable, shifted};

pub(super) fn encode<'a>(
    puzzle: &'a SlidingBlocks,
    control: &'a Control,
) -> Result<Encoding<'a, Slides>> {
    let (task, names) = (Operators::new(control), pieces_of(&puzzle.board));
    let floor = BTreeSet::from_iter(
        marks(&puzzle.board)
            .filter(|own| own.1 != WALL)
            .map(|own| own.0),
    );
    let shapes = Vec::from_iter(names.iter().map(|&own| cells_of(&puzzle.board, own)));
    let steps = |shape: &[Cell]| {
        let is_along = |step: &Cell| {
            shape
                .iter()
                .any(|own| between(shape[0], *own)[usize::from(step[0] == 0)] != 0)
        };
        Vec::from_iter(
            STEPS
                .into_iter()
                .filter(|own| !puzzle.rails || is_along(own)),
        )
    };
    let shifts = |shape: &Vec<Cell>| {
        reachable([0, 0], &steps(shape), &|by| {
            shape.iter().all(|&own| floor.contains(&shifted(own, by)))
        })
    };
    let shifts: Vec<_> = shapes
        .iter()
        .map(|own| control.check().map(|()| shifts(own)))
        .try_collect()?;
    let place = |piece: usize, by: Cell| {
        shifts[piece]
            .binary_search(&by)
            .map_or(-1, |own| own as i64)
    };
    let at: Vec<_> = (0..names.len())
        .map(|own| task.variable(0..shifts[own].len() as i64, place(own, [0, 0])))
        .try_collect()?;
    let last = task.variable(-1..names.len() as i64, -1)?;
    for (piece, shape) in shapes.iter().enumerate() {
        for (&from, step) in shifts[piece]
            .iter()
            .cartesian_product(steps(shape))
            .filter(|&(&from, step)| place(piece, shifted(from, step)) >= 0)
        {
            let to = shifted(from, step);
            let covered = BTreeSet::from_iter(shape.iter().map(|&own| shifted(own, to)));
            let is_clear = |other: usize| {
                task.test(at[other], |own| {
                    !shapes[other]
                        .iter()
                        .any(|&cell| covered.contains(&shifted(cell, shifts[other][own as usize])))
                })
            };
            let conditions = (0..names.len())
                .filter(|&own| own != piece)
                .map(is_clear)
                .chain([task.is(at[piece], place(piece, from))]);
            let changes = [
                (at[piece], place(piece, to).into()),
                (last, (piece as i64).into()),
            ];
            task.add_costing(
                Slide {
                    piece: names[piece],
                    by: step,
                },
                conditions,
                changes,
                task.test(last, |own| own != piece as i64),
            )?;
        }
        if let Some(&home) = cells_of(&puzzle.target, names[piece]).first() {
            task.goal(task.is(at[piece], place(piece, between(shape[0], home))));
        }
    }
    task.decode(|steps| {
        let join = |a: Slide, b: Slide| {
            if a.piece == b.piece {
                Ok(Slide {
                    by: shifted(a.by, b.by),
                    ..a
                })
            } else {
                Err((a, b))
            }
        };
        Slides {
            moves: steps.into_iter().coalesce(join).collect(),
        }
    })
}
