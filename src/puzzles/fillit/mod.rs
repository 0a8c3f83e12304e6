//! Fillit: the lexicographically first packing of unturned pieces into the smallest square.
//!
//! Each side is an exact cover of its own, tried in ascending order as a *stage*: the pieces are
//! primary items, and the cells secondary ones.

mod blocks;

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::canvas::{PieceEdit, edit_pieces};
use super::common::drawing::{Laid, Tile, letters, marked};
use super::common::row_checks::validate_marks;
use crate::control::Control;
use crate::encode::{Cover, Encoding};
use crate::error::{Error, Result};
use crate::model::limit_entries;
use crate::puzzle::{Dealer, Editor, Format, Hint, Puzzle, Score, Source};
use crate::show::words::escaped;
use crate::show::{Picture, Text};

const MOST_PIECES: usize = 26;

/// Put the pieces, without turning them, into the smallest square.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fillit {
    /// From 1 to 26 connected pieces, each as rows of `#` and `.`. They are called A, B and so on.
    pieces: Vec<Vec<String>>,
}

/// A solution: the `side` and `grid` of the square.
#[derive(Serialize, Deserialize)]
pub struct Square {
    side: u64,
    grid: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Item {
    Piece(usize),
    Cell(usize, usize),
}

/// Whether the cells, of which there is one at least, hang together by their sides.
fn is_connected(cells: impl Iterator<Item = [usize; 2]>) -> bool {
    let mut unreached: BTreeSet<_> = cells.collect();
    let mut reached = Vec::from_iter(unreached.pop_first());
    while let Some([row, column]) = reached.pop() {
        let (above, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        let near = [
            [above, column],
            [row + 1, column],
            [row, left],
            [row, column + 1],
        ];
        reached.extend(near.into_iter().filter(|cell| unreached.remove(cell)));
    }
    unreached.is_empty()
}

/// A piece's cells, pushed into the top left corner, and its height and width.
struct Piece {
    cells: Vec<[usize; 2]>,
    extent: [usize; 2],
}

impl Piece {
    fn new(rows: &[String]) -> Self {
        let span = |axis: usize| {
            marked(rows)
                .map(|cell| cell[axis])
                .minmax()
                .into_option()
                .unwrap_or_default()
        };
        let ((top, bottom), (left, right)) = (span(0), span(1));
        let cells = marked(rows)
            .map(|[row, column]| [row - top, column - left])
            .collect();
        Piece {
            cells,
            extent: [bottom - top + 1, right - left + 1],
        }
    }
}

/// The square of this side, and after it each larger one.
fn stage(pieces: Vec<Piece>, side: usize, control: &Control) -> Result<Encoding<'_, Square>> {
    let corners = |piece: &Piece| piece.extent.map(|extent| side + 1 - extent);
    let entries = |piece: &Piece| {
        corners(piece)
            .iter()
            .fold(piece.cells.len() as u64 + 1, |n, &m| {
                n.saturating_mul(m as u64)
            })
    };
    crate::model::board_cells(side as u64, side as u64)?;
    limit_entries(pieces.iter().map(entries).fold(0, u64::saturating_add))?;
    let mut cover = Cover::new(control);
    cover.exactly_once((0..pieces.len()).map(Item::Piece))?;
    cover.at_most_once(iproduct!(0..side, 0..side).map(|(row, column)| Item::Cell(row, column)))?;
    cover.sweep(iproduct!(0..side, 0..side).map(|(column, row)| Item::Cell(row, column)))?;
    for (index, piece) in pieces.iter().enumerate() {
        let [tops, lefts] = corners(piece);
        for (top, left) in iproduct!(0..tops, 0..lefts) {
            let cells = piece
                .cells
                .iter()
                .map(|[row, column]| Item::Cell(top + row, left + column));
            cover.option(
                (index, top, left),
                [Item::Piece(index)].into_iter().chain(cells),
            )?;
        }
    }
    cover.first_in_order();
    let shapes: Vec<_> = pieces.iter().map(|piece| piece.cells.clone()).collect();
    let encoding = cover.decode(move |placed| {
        let mut grid = vec![vec!['.'; side]; side];
        for (index, top, left) in placed {
            for [row, column] in &shapes[index] {
                grid[top + row][left + column] = char::from(b'A' + index as u8);
            }
        }
        Square {
            side: side as u64,
            grid: grid.iter().map(String::from_iter).collect(),
        }
    })?;
    Ok(encoding.staged(side as u64, move || stage(pieces, side + 1, control)))
}

impl Fillit {
    fn laid(&self, square: &Square) -> Laid {
        let tile = |mark: u8| {
            if mark == b'.' {
                Tile::Empty
            } else {
                Tile::Piece((mark - b'A').into())
            }
        };
        let rows = square
            .grid
            .iter()
            .map(|row| row.bytes().map(tile).collect())
            .collect();
        Laid {
            layers: vec![rows],
            labels: (0..self.pieces.len()).map(letters).collect(),
        }
    }
}

impl Puzzle for Fillit {
    const NAME: &'static str = "fillit";
    const OBJECTIVE: &'static str = "a side";
    const EXAMPLE: &'static str = include_str!("../../../models/fillit.json");
    const FORMATS: &'static [Format<Self>] = &[blocks::FORMAT];
    const WANTED: Option<&'static str> = Some("the square that 42 asks for");

    type Solution = Square;

    fn validate(&self) -> Result<()> {
        if !(1..=MOST_PIECES).contains(&self.pieces.len()) {
            let cause = format!(
                "there are {} pieces, but there must be from 1 to 26",
                self.pieces.len()
            );
            return Err(Error::input(cause).in_field("pieces"));
        }
        Error::gather(self.pieces.iter().enumerate().map(|(index, rows)| {
            let field = format!("pieces[{index}]");
            validate_marks(rows, &field)?;
            let fault = match marked(rows).count() {
                0 => "has no cell",
                cells if cells > 1 << 20 => "is past the limit of 1,048,576 cells",
                _ if !is_connected(marked(rows)) => "is not connected",
                _ => return Ok(()),
            };
            Err(Error::input(format!("piece {} {fault}", letters(index))).in_field(field))
        }))
        .map(drop)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Square>> {
        let pieces: Vec<_> = self.pieces.iter().map(|rows| Piece::new(rows)).collect();
        let area: usize = pieces.iter().map(|piece| piece.cells.len()).sum();
        let side = pieces
            .iter()
            .flat_map(|piece| piece.extent)
            .fold((area - 1).isqrt() + 1, usize::max);
        stage(pieces, side, control)
    }

    fn check(&self, square: &Square) -> Result<(), String> {
        let is_side = |length: usize| length as u64 == square.side;
        if !is_side(square.grid.len())
            || !square.grid.iter().all(|row| is_side(row.chars().count()))
        {
            return Err(format!("the grid is not a square of side {}", square.side));
        }
        let names = ('A'..='Z').take(self.pieces.len());
        let is_stray = |mark: &char| *mark != '.' && !names.clone().contains(mark);
        if let Some(stray) = square
            .grid
            .iter()
            .flat_map(|row| row.chars())
            .find(is_stray)
        {
            return Err(format!("{stray:?} is no piece"));
        }
        // The steps from each cell to the next, which moving a shape does not change.
        let steps = |rows: &[String], mark: char| {
            let places = rows.iter().zip(0i64..).flat_map(|(text, row)| {
                text.chars()
                    .positions(|c| c == mark)
                    .map(move |at| (row, at as i64))
            });
            let places: Vec<_> = places.collect();
            (
                places.len(),
                places
                    .windows(2)
                    .map(|pair| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1))
                    .collect_vec(),
            )
        };
        match names
            .clone()
            .zip(&self.pieces)
            .find(|(name, piece)| steps(&square.grid, *name) != steps(piece, '#'))
        {
            Some((name, _)) => Err(format!("piece {name} does not have its shape")),
            None => Ok(()),
        }
    }

    fn cost(&self, square: &Square) -> Option<impl Into<Score>> {
        Some(square.side)
    }

    fn render(&self, square: &Square) -> Text {
        self.laid(square).text(false)
    }

    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<Square>> {
        let is_stray =
            |mark: char| !(mark == '.' || mark.is_ascii_uppercase() || mark.is_whitespace());
        if let Some(stray) = source.text().matches(is_stray).next() {
            let cause = format!(
                "a square has capital letters and `.`, and not `{}`",
                escaped(stray)
            );
            return Some(Err(source.error(stray, cause)));
        }
        let grid = source
            .lines()
            .map(|line| line.split_whitespace().collect())
            .collect_vec();
        Some(Ok(Square {
            side: grid.len() as u64,
            grid,
        }))
    }

    fn picture(&self, square: &Square) -> Option<Picture> {
        Some(self.laid(square).picture(&[]))
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        if editor.command("Remove all") {
            self.pieces = vec![vec![".".into()]];
        }
        let mut pieces = Vec::from_iter((0..).map(letters).zip(&mut self.pieces));
        let (picture, change) = edit_pieces(editor, &mut pieces, MOST_PIECES)?;
        match change {
            Some(PieceEdit::Add) => self.pieces.push(vec![".".into()]),
            Some(PieceEdit::Remove(piece)) => drop(self.pieces.remove(piece)),
            None => {}
        }
        Some(picture)
    }

    fn hint(&self, square: &Square) -> Option<Hint<Square>> {
        let grid = square
            .grid
            .iter()
            .map(|row| row.replace(|mark| mark != 'A', "."))
            .collect();
        let step = Square {
            side: square.side,
            grid,
        };
        let mut text = self.render(&step);
        text.push("Place piece A.\n");
        Some(Hint::new(step, self.pieces.len() as u64, text))
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        let count = dealer.size("pieces", 8, 1..=MOST_PIECES)?;
        let all = tetriminos();
        Ok(Fillit {
            pieces: (0..count)
                .map(|_| all[dealer.below(all.len())].clone())
                .collect(),
        })
    }
}

/// The 19 tetriminos that differ when none is turned.
fn tetriminos() -> Vec<Vec<String>> {
    let is_cornered =
        |cells: &Vec<[usize; 2]>| (0..2).all(|axis| cells.iter().any(|cell| cell[axis] == 0));
    let fours = iproduct!(0..4, 0..4)
        .map(<[usize; 2]>::from)
        .combinations(4);
    fours
        .filter(is_cornered)
        .filter(|cells| is_connected(cells.iter().copied()))
        .map(|cells| blocks::block(&cells))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<String> {
        text.split(' ').map(String::from).collect()
    }

    #[test]
    fn there_are_19_tetriminos() {
        assert_eq!(tetriminos().len(), 19);
    }

    #[test]
    fn wrong_squares_are_named() {
        let puzzle = Fillit {
            pieces: vec![rows("## #."), rows(".. .#")],
        };
        let check = |side, grid| {
            puzzle.check(&Square {
                side,
                grid: rows(grid),
            })
        };
        assert_eq!(check(2, "AA AB"), Ok(()));
        for (side, grid, rule) in [
            (3, "AA AB", "not a square"),
            (2, "AA A", "not a square"),
            (2, "AA BA", "piece A"),
            (2, "AA A.", "piece B"),
            (3, "AAB A.. B..", "piece B"),
            (3, "AAB A.. C..", "'C' is no piece"),
        ] {
            assert!(check(side, grid).unwrap_err().contains(rule), "{grid}");
        }
    }

    #[test]
    fn cells_that_touch_at_a_corner_are_no_piece() {
        let error = Fillit {
            pieces: vec![rows("#"), rows("#. .#")],
        }
        .validate()
        .unwrap_err();
        assert_eq!(error.to_string(), "pieces[1]: piece B is not connected");
    }
}
