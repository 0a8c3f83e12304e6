//! A variable for each press, and an equation for each cell: modulo 2, or else modulo its states.

use itertools::{Itertools, iproduct};

use super::fields::{HOLE, Pattern};
use super::{Presses, Toggle};
use crate::control::Control;
use crate::encode::{Encoding, Equations, Integers};
use crate::error::Result;
use crate::model::Witness;
use crate::show::words::{grouped, listed};

/// `[down, right]` from a press to each cell that it flips. The check has a table of its own.
fn offsets(pattern: &Pattern) -> Vec<[i64; 2]> {
    let name = match pattern {
        Pattern::Named(name) => name.as_str(),
        Pattern::Offsets(offsets) => return offsets.clone(),
    };
    let square = iproduct!(-1..=1i64, -1..=1i64).map(<[i64; 2]>::from);
    let is_flipped = |&[down, right]: &[i64; 2]| match name {
        "plus" => down == 0 || right == 0,
        "diagonal" => down.abs() == right.abs(),
        _ => true,
    };
    square.filter(is_flipped).collect()
}

pub(super) fn encode<'a>(
    puzzle: &'a Toggle,
    control: &'a Control,
) -> Result<Encoding<'a, Presses>> {
    let (rows, cols, cells) = (puzzle.rows as i64, puzzle.cols as i64, puzzle.cells());
    // On a torus, the shorter way round.
    let nearest = |offset: i64, side: i64| (offset.rem_euclid(side) + side / 2) % side - side / 2;
    let within_reach = |[down, right]: [i64; 2]| match puzzle.wrap {
        true => Some([nearest(down, rows), nearest(right, cols)]),
        false => (down.unsigned_abs() < puzzle.rows && right.unsigned_abs() < puzzle.cols)
            .then_some([down, right]),
    };
    let offsets = offsets(&puzzle.pattern).into_iter();
    let offsets = offsets.filter_map(within_reach).unique().collect_vec();
    let on_board = |at: i64, side: i64| match (0..side).contains(&at) {
        true => Some(at),
        false => puzzle.wrap.then(|| at - at.signum() * side),
    };
    let flipping = |cell: usize| {
        let (row, col) = (cell as i64 / cols, cell as i64 % cols);
        offsets.iter().filter_map(move |&[down, right]| {
            Some((on_board(row - down, rows)? * cols + on_board(col - right, cols)?) as usize)
        })
    };
    if puzzle.states > 2 {
        return with_states(puzzle, flipping, control);
    }
    // Away from the edges, the presses that flip a cell lie at fixed distances from it.
    let margin = |axis: usize| offsets.iter().map(|o| o[axis].abs()).fold(0, i64::max);
    let (inner_rows, inner_cols) = (margin(0)..rows - margin(0), margin(1)..cols - margin(1));
    let distances = offsets.iter().map(|[down, right]| down * cols + right);
    let distances = distances.collect_vec();

    control.reserve(cells * (4 * offsets.len() + 11))?;
    let mut system = Equations::numbered(control, cells)?;
    let (start, target) = (puzzle.start_cells(), puzzle.target_cells());
    for row in 0..rows {
        for col in 0..cols {
            let cell = row * cols + col;
            let must_change = start[cell as usize] != target[cell as usize];
            if start[cell as usize] == HOLE {
                // A hole's own equation says that it is not pressed.
                system.xor([cell as usize], false)?;
            } else if inner_rows.contains(&row)
                && inner_cols.contains(&col)
                && puzzle.holes.is_empty()
            {
                let presses = distances.iter().map(|distance| (cell - distance) as usize);
                system.xor(presses, must_change)?;
            } else {
                system.xor(
                    flipping(cell as usize).filter(|&press| start[press] != HOLE),
                    must_change,
                )?;
            }
        }
    }
    system.minimise();
    system.explain(|witness| match witness {
        Witness::Contradiction(cells) => Some(reason(puzzle, &cells)),
        _ => None,
    });
    system.decode(|cells| Presses {
        presses: cells.into_iter().map(|cell| cell as u64).collect(),
    })
}

/// `flipping` gives the cells whose presses would add 1 to a cell, with holes among them.
fn with_states<'a, I: Iterator<Item = usize>>(
    puzzle: &Toggle,
    flipping: impl Fn(usize) -> I,
    control: &'a Control,
) -> Result<Encoding<'a, Presses>> {
    let (start, target, model) = (
        puzzle.start_cells(),
        puzzle.target_cells(),
        Integers::new(control),
    );
    // The equations stay short if the cells are taken along the shorter side.
    let (width, is_wide) = (puzzle.width(), puzzle.cols > puzzle.rows);
    let mut live = start.iter().positions(|&state| state != HOLE).collect_vec();
    live.sort_by_cached_key(|&cell| if is_wide { cell % width } else { 0 });
    let mut places = control.filled(None, start.len())?;
    live.iter()
        .enumerate()
        .for_each(|(place, &cell)| places[cell] = Some(place));
    let times = model.variables(live.iter().copied(), 0..=i64::from(puzzle.states) - 1)?;
    let equations = live.iter().map(|&cell| {
        let presses = flipping(cell).filter_map(|press| Some((1, places[press]?)));
        (presses, i64::from(target[cell]) - i64::from(start[cell]))
    });
    model.congruences(&times, equations, puzzle.states.into())?;
    model.minimise(model.sum(times))?;
    model.explain(format!(
        "no presses add up, modulo {}, to the changes that the cells need",
        puzzle.states
    ));
    model.decode(|times| {
        let presses = times
            .into_iter()
            .flat_map(|(cell, times)| std::iter::repeat_n(cell as u64, times as usize));
        Presses {
            presses: presses.sorted_unstable().collect(),
        }
    })
}

fn reason(puzzle: &Toggle, cells: &[usize]) -> String {
    if let [cell] = cells {
        return format!("cell {cell} has to change, but no press flips it");
    }
    let (start, target) = (puzzle.start_cells(), puzzle.target_cells());
    let changing = cells.iter().filter(|&&cell| start[cell] != target[cell]);
    format!(
        "cells {} can only change together, an even number at a time, but {} of them must change",
        listed(cells.iter()),
        grouped(changing.count())
    )
}
