//! The rules, press by press. The check, the game and the generator use these; the encoder does not.

use super::Toggle;
use super::fields::Pattern;

const ITSELF: [[i64; 2]; 1] = [[0, 0]];
const SIDES: [[i64; 2]; 4] = [[-1, 0], [0, -1], [0, 1], [1, 0]];
const CORNERS: [[i64; 2]; 4] = [[-1, -1], [-1, 1], [1, -1], [1, 1]];

/// `[down, right]` from a press to each cell that it flips. The named patterns are written out,
/// where the encoder has formulas, so that a fault in one cannot hide in the other.
fn flipped_by(pattern: &Pattern) -> Vec<[i64; 2]> {
    match pattern {
        Pattern::Offsets(offsets) => offsets.clone(),
        Pattern::Named(name) if name == "plus" => [&ITSELF[..], &SIDES].concat(),
        Pattern::Named(name) if name == "diagonal" => [&ITSELF[..], &CORNERS].concat(),
        Pattern::Named(_) => [&ITSELF[..], &SIDES, &CORNERS].concat(),
    }
}

impl Toggle {
    /// Plays `presses` on `cells`.
    pub(super) fn play(&self, cells: &mut [u8], presses: impl IntoIterator<Item = usize>) {
        let (rows, cols) = (self.rows as i64, self.cols as i64);
        let mut offsets = flipped_by(&self.pattern);
        if self.wrap {
            for [down, right] in &mut offsets {
                (*down, *right) = (down.rem_euclid(rows), right.rem_euclid(cols));
            }
        }
        // A cell that one press reaches in two ways still flips once.
        offsets.sort_unstable();
        offsets.dedup();
        for press in presses {
            let (row, col) = (press as i64 / cols, press as i64 % cols);
            for &[down, right] in &offsets {
                let (mut row, mut col) = (row.saturating_add(down), col.saturating_add(right));
                if self.wrap {
                    (row, col) = (row % rows, col % cols);
                }
                if (0..rows).contains(&row) && (0..cols).contains(&col) {
                    let cell = &mut cells[(row * cols + col) as usize];
                    let next = cell.saturating_add(1);
                    // A hole stays one, as it is the highest number.
                    *cell = if next == self.states { 0 } else { next };
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_in_the_middle_draws_its_pattern() {
        for (name, drawn) in [
            ("plus", "010111010"),
            ("diagonal", "101010101"),
            ("square", "111111111"),
        ] {
            let (mut puzzle, mut cells) = (Toggle::plain(3, 3), [0; 9]);
            puzzle.pattern = Pattern::Named(name.into());
            puzzle.play(&mut cells, [4]);
            assert!(drawn.bytes().map(|digit| digit - b'0').eq(cells), "{name}");
        }
    }
}
