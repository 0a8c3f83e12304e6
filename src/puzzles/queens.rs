//! Queens on a square board, none attacking another.

use itertools::{Itertools, iproduct};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::{Cover, Encoding};
use crate::error::{Error, Result};
use crate::model::board_cells;
use crate::puzzle::{Editor, Hint, Puzzle};
use crate::show::{Colour, Picture, Shape, Style, Text};

const GOLD: Colour = Colour::rgb(0xf2, 0xb7, 0x05);

/// Put a queen on each row of a square board so that no two share a column or a diagonal.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Queens {
    /// The side of the board, from 1 to 4,096.
    #[schemars(range(min = 1, max = 4096))]
    size: usize,
}

/// A solution: the `columns` of the queens, from the top row down.
#[derive(Serialize, Deserialize)]
pub struct Placed {
    columns: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Line {
    Row(usize),
    Column(usize),
    /// By the sum of row and column.
    Rising(usize),
    /// By the sum of the row and the column counted from the right.
    Falling(usize),
}

impl Puzzle for Queens {
    const NAME: &'static str = "queens";
    const EXAMPLE: &'static str = include_str!("../../models/queens.json");

    type Solution = Placed;

    fn validate(&self) -> Result<()> {
        let cells = board_cells(self.size as u64, self.size as u64);
        cells
            .map(drop)
            .map_err(|error: Error| error.in_field("size"))
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Placed>> {
        use Line::*;
        let last = self.size - 1;
        // A queen near the centre rules out the most, so the search should start there.
        let outwards = (0..self.size)
            .sorted_by_cached_key(|&line| (2 * line).abs_diff(last))
            .collect_vec();
        let mut cover = Cover::new(control);
        cover.exactly_once(outwards.iter().flat_map(|&line| [Row(line), Column(line)]))?;
        cover.at_most_once((0..=2 * last).flat_map(|sum| [Rising(sum), Falling(sum)]))?;
        for (&row, &column) in iproduct!(&outwards, &outwards) {
            let lines = [
                Row(row),
                Column(column),
                Rising(row + column),
                Falling(row + last - column),
            ];
            cover.option((row as u32, column as u32), lines)?;
        }
        // A mirror and a transposition generate all eight symmetries.
        cover.symmetry(|&line| match line {
            Row(row) => Row(row),
            Column(column) => Column(last - column),
            Rising(sum) => Falling(sum),
            Falling(sum) => Rising(sum),
        })?;
        cover.symmetry(|&line| match line {
            Row(row) => Column(row),
            Column(column) => Row(column),
            Rising(sum) => Rising(sum),
            Falling(sum) => Falling(2 * last - sum),
        })?;
        cover
            .explain(|_| Some("wherever the queens are put, two of them attack each other".into()));
        cover.decode(|queens| Placed {
            columns: queens
                .into_iter()
                .sorted_unstable()
                .map(|(_, column)| column as usize)
                .collect(),
        })
    }

    fn check(&self, Placed { columns }: &Placed) -> Result<(), String> {
        if columns.len() != self.size {
            return Err(format!(
                "there are {} queens for {} rows",
                columns.len(),
                self.size
            ));
        }
        for (row, &column) in columns.iter().enumerate() {
            if column >= self.size {
                return Err(format!("the queen of row {row} is off the board"));
            }
            let attacks =
                |&above: &usize| [0, row - above].contains(&columns[above].abs_diff(column));
            if let Some(above) = (0..row).find(attacks) {
                return Err(format!(
                    "the queens of rows {above} and {row} attack each other"
                ));
            }
        }
        Ok(())
    }

    fn render(&self, placed: &Placed) -> Text {
        let mut text = Text::default();
        for row in 0..self.size {
            match placed.columns.get(row) {
                Some(&column) => {
                    text.push(". ".repeat(column));
                    text.styled('Q', Style::default().colour(GOLD).bold());
                    text.push(" .".repeat(self.size - 1 - column));
                }
                None => text.push(". ".repeat(self.size).trim_end()),
            }
            text.push('\n');
        }
        text
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor.instruct("Set the size of the board.");
        self.size = editor.number(
            "Size",
            Some(self.size).filter(|own| (1..=4096).contains(own))?,
            1..=4096,
        );
        self.picture(&Placed {
            columns: Vec::new(),
        })
    }

    fn picture(&self, placed: &Placed) -> Option<Picture> {
        const MOST_CHEQUERED: usize = 64;
        const CROWN: [[f64; 2]; 9] = [
            [0.24, 0.8],
            [0.12, 0.3],
            [0.34, 0.52],
            [0.5, 0.16],
            [0.66, 0.52],
            [0.88, 0.3],
            [0.76, 0.8],
            [0.76, 0.86],
            [0.24, 0.86],
        ];
        let side = self.size as f64;
        let mut picture = Picture::new(side, side);
        picture.add(Shape::rectangle([0.0; 2], [side; 2], 0.0).fill(Colour::rgb(0xee, 0xe4, 0xd0)));
        let queens = placed
            .columns
            .iter()
            .enumerate()
            .map(|(row, &column)| [column as f64, row as f64]);
        if self.size > MOST_CHEQUERED {
            let dot = |[x, y]: [f64; 2]| Shape::circle([x + 0.5, y + 0.5], (side / 400.0).max(0.5));
            queens.for_each(|queen| picture.add(dot(queen).fill(Colour::INK)));
            return Some(picture);
        }
        for (row, column) in
            iproduct!(0..self.size, 0..self.size).filter(|(row, column)| (row + column) % 2 == 1)
        {
            let square = Shape::rectangle([column as f64, row as f64], [1.0; 2], 0.0);
            picture.add(square.fill(Colour::rgb(0x8f, 0xa3, 0x86)));
        }
        for [x, y] in queens {
            let crown = Shape::polygon(CROWN.map(|[dx, dy]| [x + dx, y + dy]));
            picture.add(crown.fill(GOLD).stroke(Colour::INK, 0.04));
        }
        Some(picture)
    }

    fn hint(&self, placed: &Placed) -> Option<Hint<Placed>> {
        let step = Placed {
            columns: placed.columns[..1].to_vec(),
        };
        let mut text = self.render(&step);
        text.push("Place the queen of the top row.\n");
        Some(Hint::new(step, self.size as u64, text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_boards_are_named() {
        let check = |columns: &[usize]| {
            Queens { size: 4 }.check(&Placed {
                columns: columns.to_vec(),
            })
        };
        assert_eq!(check(&[1, 3, 0, 2]), Ok(()));
        for (columns, rule) in [
            (&[1, 3, 0][..], "3 queens"),
            (&[1, 3, 0, 4], "off the board"),
            (&[1, 3, 1, 2], "rows 0 and 2"),
            (&[0, 3, 2, 1], "rows 0 and 2"),
            (&[3, 0, 2, 1], "rows 2 and 3"),
        ] {
            assert!(check(columns).unwrap_err().contains(rule), "{columns:?}");
        }
    }
}
