//! A kakuro with its clues, as text and as a picture.

use super::{Cell, Kakuro, Place};
use crate::puzzles::common::lines::{FAINT, MOST_DRAWN_CELLS, WRITTEN, draw_grid};
use crate::show::words::centred;
use crate::show::{Colour, Picture, Shape, Style, Text};

const BLACK: Colour = Colour::rgb(0x3b, 0x45, 0x58);

/// The digit that shows in a white cell.
fn mark(given: Option<u8>, grid: &[String], [row, col]: Place) -> char {
    given
        .map_or(grid[row].as_bytes()[col], |digit| b'0' + digit)
        .into()
}

pub(super) fn text(puzzle: &Kakuro, grid: &[String]) -> Text {
    let (mut text, plain) = (Text::default(), Style::default());
    for (row, cells) in puzzle.grid.iter().enumerate() {
        for (col, &cell) in cells.iter().enumerate() {
            let sum = |sum: Option<u32>| sum.map(|sum| sum.to_string()).unwrap_or_default();
            text.push(if col > 0 { " " } else { "" });
            match cell {
                Cell::White(given) => {
                    let style = given.map_or(plain.colour(WRITTEN), |_| plain).bold();
                    text.styled(
                        centred(&mark(given, grid, [row, col]).to_string(), 5),
                        style,
                    );
                }
                Cell::Black([None, None]) => text.styled("  #  ", plain.on(BLACK)),
                Cell::Black([down, across]) => text.styled(
                    format_args!("{:>2}\\{:2}", sum(down), sum(across)),
                    plain.on(BLACK),
                ),
            }
        }
        text.push('\n');
    }
    text
}

pub(super) fn picture(puzzle: &Kakuro, grid: &[String]) -> Option<Picture> {
    let size =
        Some([grid.len(), grid[0].len()]).filter(|[rows, cols]| rows * cols <= MOST_DRAWN_CELLS)?;
    let mut picture = Picture::new(size[1] as f64, size[0] as f64);
    for [row, col] in puzzle.places() {
        let [x, y] = [col as f64, row as f64];
        match puzzle.grid[row][col] {
            Cell::White(given) => {
                let label = Shape::label([x + 0.5, y + 0.5], 0.6, mark(given, grid, [row, col]));
                picture.add(label.fill(given.map_or(WRITTEN, |_| Colour::INK)));
            }
            Cell::Black(sums) => {
                picture.add(Shape::rectangle([x, y], [1.0; 2], 0.0).fill(BLACK));
                if sums != [None; 2] {
                    picture.add(Shape::line([[x, y], [x + 1.0, y + 1.0]]).stroke(FAINT, 0.025));
                }
                for (sum, centre) in sums
                    .into_iter()
                    .zip([[x + 0.3, y + 0.74], [x + 0.71, y + 0.28]])
                {
                    sum.into_iter().for_each(|sum| {
                        picture.add(Shape::label(centre, 0.32, sum).fill(Colour::PAPER))
                    });
                }
            }
        }
    }
    draw_grid(&mut picture, [0.0; 2], size, usize::MAX);
    Some(picture)
}
