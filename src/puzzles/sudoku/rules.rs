//! The rules, from the fields as they are written. The encoders do not use these.

use itertools::Itertools;

use super::{Filled, Sudoku};

pub(super) fn check(puzzle: &Sudoku, filled: &Filled) -> Result<(), String> {
    let given = puzzle.parts().concat().into_bytes();
    let side = given.len().isqrt();
    if filled.grid.len() != side || filled.grid.iter().any(|row| row.len() != side) {
        return Err(format!("the grid is not {side} × {side}"));
    }
    let ([high, wide], mut seen) = (puzzle.box_size(side), [[0u32; 25]; 3]);
    let stacks: [usize; 25] = std::array::from_fn(|column| usize::from(column as u8 / wide as u8));
    for (row, (text, clues)) in filled.grid.iter().zip(given.chunks(side)).enumerate() {
        let band = row / high * high;
        for (column, (mark, &clue)) in text.bytes().zip(clues).enumerate() {
            let fault = |what: &str| Err(format!("row {}, column {} {what}", row + 1, column + 1));
            let digit = value(mark);
            if !(1..=side).contains(&usize::from(digit)) {
                return fault("holds no digit of this grid");
            }
            // A blank is `.` or `0`. No processor can foresee which cells have one, so this has
            // a single branch.
            if u8::from(clue > b'0') * (clue ^ mark) != 0 {
                return fault("does not keep its clue");
            }
            let groups = [
                ("row", row),
                ("column", column),
                ("box", band + stacks[column]),
            ];
            for (seen, (name, group)) in seen.iter_mut().zip(groups) {
                if seen[group] >> digit & 1 == 1 && (name != "box" || puzzle.regions.is_none()) {
                    return fault(&format!(
                        "repeats {} in its {name}",
                        puzzle.display.mark(digit)
                    ));
                }
                seen[group] |= 1 << digit;
            }
        }
    }
    check_variants(puzzle, filled)
}

/// Not by the marks that the encoder writes its solutions with.
fn value(mark: u8) -> u8 {
    match mark {
        b'1'..=b'9' => mark - b'0',
        b'A'..=b'Z' => mark - b'A' + 10,
        _ => 0,
    }
}

fn check_variants(puzzle: &Sudoku, filled: &Filled) -> Result<(), String> {
    let (side, digit) = (filled.grid.len(), |[row, column]: [usize; 2]| {
        value(filled.grid[row].as_bytes()[column])
    });
    let differ = |name: String, cells: &mut dyn Iterator<Item = [usize; 2]>| {
        let repeat = cells.map(digit).duplicates().next();
        repeat.map_or(Ok(()), |repeat| {
            Err(format!("{name} repeats {}", puzzle.display.mark(repeat)))
        })
    };
    let regions = puzzle.regions.iter().flatten().enumerate();
    let lettered = regions.flat_map(|(row, text)| {
        text.chars()
            .enumerate()
            .map(move |(column, letter)| (letter, [row, column]))
    });
    for letter in lettered.clone().map(|cell| cell.0).unique() {
        differ(
            format!("the region {letter:?}"),
            &mut lettered
                .clone()
                .filter(|cell| cell.0 == letter)
                .map(|cell| cell.1),
        )?;
    }
    if puzzle.diagonals {
        differ(
            "the falling diagonal".into(),
            &mut (0..side).map(|at| [at, at]),
        )?;
        differ(
            "the rising diagonal".into(),
            &mut (0..side).map(|at| [at, side - 1 - at]),
        )?;
    }
    for (index, cage) in puzzle.cages.iter().enumerate() {
        differ(format!("cage {index}"), &mut cage.cells.iter().copied())?;
        let sum: u32 = cage.cells.iter().map(|&cell| u32::from(digit(cell))).sum();
        if sum != cage.sum {
            return Err(format!("cage {index} adds up to {sum}, not {}", cage.sum));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn blank(mut fields: serde_json::Value) -> Sudoku {
        fields["grid"] = "1...............".into();
        serde_json::from_value(fields).unwrap()
    }

    fn variants() -> [serde_json::Value; 5] {
        let cages = json!([{"cells": [[0, 1], [1, 1], [1, 2]], "sum": 8}, {"cells": [[2, 0], [2, 1]], "sum": 5}]);
        let regions = ["aaab", "abbb", "cccd", "cddd"];
        [
            json!({}),
            json!({"box": [1, 4]}),
            json!({"diagonals": true}),
            json!({"regions": regions}),
            json!({"cages": cages}),
        ]
    }

    #[test]
    fn wrong_grids_are_named() {
        let [plain, latin, diagonal, jigsaw, killer] = variants().map(blank);
        let check = |puzzle, rows: &str| {
            check(
                puzzle,
                &Filled {
                    grid: rows.split(' ').map(String::from).collect(),
                },
            )
        };
        assert_eq!(
            check(&plain, "1234 3412 2143 4321").and(check(&latin, "1234 2341 3412 4123")),
            Ok(())
        );
        for (puzzle, rows, rule) in [
            (&plain, "1234 3412 2143", "not 4 × 4"),
            (&plain, "2134 3421 1243 4312", "keep its clue"),
            (&plain, "1234 3412 2143 4325", "no digit"),
            (&plain, "1233 3412 2143 4321", "in its row"),
            (&plain, "1234 3412 1243 4321", "in its column"),
            (&plain, "1234 2341 3412 4123", "in its box"),
            (
                &diagonal,
                "1234 3412 2143 4321",
                "falling diagonal repeats 4",
            ),
            (&jigsaw, "1234 3412 2143 4321", "region 'a' repeats 3"),
            (&killer, "1234 3412 2143 4321", "cage 0 adds up to 7, not 8"),
            (&killer, "1234 3421 2143 4312", "cage 0 repeats 2"),
        ] {
            assert!(check(puzzle, rows).unwrap_err().contains(rule), "{rows}");
        }
    }
}
