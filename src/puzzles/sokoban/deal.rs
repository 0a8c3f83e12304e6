//! Random levels: a room with some walls, in which the boxes are pulled off their goals.

use itertools::iproduct;

use super::Sokoban;
use super::level::Level;
use crate::error::Result;
use crate::puzzle::Dealer;
use crate::puzzles::common::scene::{Cell, STEPS, between, reachable, shifted};

/// The pulls for each box, in each of so many tries. The try that leaves the boxes furthest off is kept.
const PULLS: usize = 12;
const TRIES: usize = 30;

pub(super) fn deal(dealer: &mut Dealer<'_, Sokoban>) -> Result<Sokoban> {
    let (rows, cols) = (
        dealer.size("rows", 8, 5..=20)?,
        dealer.size("cols", 8, 5..=20)?,
    );
    let mut cells =
        Vec::from_iter(iproduct!(1..rows as i32 - 1, 1..cols as i32 - 1).map(Cell::from));
    let boxes = dealer.size("boxes", (cells.len() / 8).min(3), 1..=cells.len() / 8)?;
    dealer.shuffle(&mut cells);
    cells.truncate(cells.len() * 4 / 5);
    let room = reachable(cells[0], &STEPS, &|own| cells.contains(&own));
    cells.retain(|own| room.contains(own));
    let goals = Vec::from_iter(cells.iter().copied().skip(1).take(boxes));
    let pulled = |_| {
        let mut level = Level {
            floor: room.iter().copied().collect(),
            goals: goals.iter().copied().collect(),
            boxes: goals.clone(),
            player: cells[0],
        };
        for _ in 0..PULLS * goals.len() {
            let within = reachable(level.player, &STEPS, &|own| level.is_free(own));
            let ways = iproduct!(0..goals.len(), STEPS)
                .map(|(own, step)| (own, shifted(level.boxes[own], step), step));
            let pulls =
                Vec::from_iter(ways.filter(|&(_, to, step)| {
                    within.contains(&to) && level.is_free(shifted(to, step))
                }));
            if let Some(&(own, to, step)) = pulls.get(dealer.below(pulls.len())) {
                (level.boxes[own], level.player) = (to, shifted(to, step));
            }
        }
        level
    };
    let distance = |cell: &Cell| {
        goals
            .iter()
            .map(|&own| between(*cell, own).map(i32::abs).iter().sum::<i32>())
            .min()
            .unwrap_or(0)
    };
    let level = (0..TRIES)
        .map(pulled)
        .max_by_key(|own| own.boxes.iter().map(distance).sum::<i32>());
    let walls = Sokoban {
        level: vec!["#".repeat(cols); rows],
    };
    Ok(level.map_or(walls.clone(), |own| own.drawn_over(&walls)))
}
