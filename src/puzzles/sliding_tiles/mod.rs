//! The 15-puzzle and its kin.

mod editor;
mod table;

use itertools::{Itertools, iproduct};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::position::{Choice, Position};
use super::common::row_checks::validate_rectangle;
use super::common::scene::{Cell, Ground, Piece, STEPS, Scene, between, shifted};
use crate::control::Control;
use crate::encode::{Encoding, Operators};
use crate::error::{Error, Result};
use crate::model::Witness;
use crate::puzzle::{Dealer, Editor, Format, Game, Hint, Puzzle, Score};
use crate::show::words::counted;
use crate::show::{Colour, Picture, Text};

const MOST_CELLS: usize = 400;

/// Slide tiles into the gap, in the fewest moves, until they are in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SlidingTiles {
    /// The rows of tiles. They are numbered from 1, and 0 is the gap.
    tiles: Vec<Vec<usize>>,
    /// Where they must end. By default, in order with the gap last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<Vec<Vec<usize>>>,
}

/// A solution: the `moves`, as the tile that slides each time.
#[derive(Debug, Serialize, Deserialize)]
pub struct Slides {
    moves: Vec<usize>,
}

/// The tiles of a solved board, row by row.
fn in_order(cells: usize) -> impl Iterator<Item = usize> {
    (1..cells).chain([0])
}

/// Refuses `rows` unless they have each number from 0 once.
fn validate_tiles(rows: &[Vec<usize>], field: &str) -> Result<()> {
    validate_rectangle(rows.iter().map(Vec::len), field)?;
    let mut is_seen = vec![false; rows.len() * rows[0].len()];
    if is_seen.len() > MOST_CELLS {
        return Err(
            Error::input(format!("the board is past the limit of {MOST_CELLS} cells"))
                .in_field(field),
        );
    }
    Error::all(
        iproduct!(0..rows.len(), 0..rows[0].len()).filter_map(|(row, col)| {
            let (tile, last) = (rows[row][col], is_seen.len() - 1);
            let cause = match is_seen
                .get_mut(tile)
                .map(|own| std::mem::replace(own, true))
            {
                Some(false) => return None,
                Some(true) => format!("{tile} is there twice"),
                None => {
                    format!(
                        "there is a tile {tile}, but the tiles are 1 to {last}, with 0 for the gap"
                    )
                }
            };
            Some(Error::input(cause).in_field(format!("{field}[{row}][{col}]")))
        }),
    )
}

impl SlidingTiles {
    fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        iproduct!(0..self.tiles.len() as i32, 0..self.tiles[0].len() as i32).map(Cell::from)
    }

    /// Row by row.
    fn wanted(&self) -> Vec<usize> {
        self.target.as_ref().map_or_else(
            || in_order(self.cells().count()).collect(),
            |own| own.concat(),
        )
    }

    fn tile_at(&mut self, [row, col]: Cell) -> &mut usize {
        &mut self.tiles[row as usize][col as usize]
    }

    fn cell_of(&self, tile: usize) -> Option<Cell> {
        self.cells()
            .zip(self.tiles.iter().flatten())
            .find(|own| *own.1 == tile)
            .map(|own| own.0)
    }

    /// Returns where the tile was, and where it is.
    fn slide(&mut self, tile: usize) -> Result<[Cell; 2], String> {
        let (Some(from), Some(gap), 1..) = (self.cell_of(tile), self.cell_of(0), tile) else {
            return Err(format!("there is no tile {tile}"));
        };
        if !STEPS.contains(&between(from, gap)) {
            return Err(format!("tile {tile} is not next to the gap"));
        }
        *self.tile_at(gap) = std::mem::take(self.tile_at(from));
        Ok([from, gap])
    }

    fn slides(&self, Slides { moves }: &Slides) -> Vec<[Cell; 2]> {
        let mut position = self.clone();
        moves
            .iter()
            .map_while(|&tile| position.slide(tile).ok())
            .collect()
    }
}

impl Puzzle for SlidingTiles {
    const NAME: &'static str = "sliding-tiles";
    const EXAMPLE: &'static str = include_str!("../../../models/sliding-tiles.json");
    const FORMATS: &'static [Format<Self>] = &[table::FORMAT];
    type Solution = Slides;

    fn validate(&self) -> Result<()> {
        validate_tiles(&self.tiles, "tiles")?;
        match &self.target {
            Some(target)
                if !target
                    .iter()
                    .map(Vec::len)
                    .eq(self.tiles.iter().map(Vec::len)) =>
            {
                Err(
                    Error::input("the target does not have the rows and columns of the tiles")
                        .in_field("target"),
                )
            }
            target => target
                .iter()
                .try_for_each(|own| validate_tiles(own, "target")),
        }
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Slides>> {
        let (task, start, cells) = (
            Operators::new(control),
            self.tiles.concat(),
            self.cells().collect_vec(),
        );
        let board: Vec<_> = start
            .iter()
            .map(|&tile| task.variable(0..cells.len() as i64, tile as i64))
            .try_collect()?;
        for (gap, step) in iproduct!(0..cells.len(), STEPS) {
            if let Ok(from) = cells.binary_search(&shifted(cells[gap], step)) {
                task.add(
                    [from, gap],
                    [task.is(board[gap], 0)],
                    [(board[gap], board[from]), (board[from], 0.into())],
                )?;
            }
        }
        board
            .iter()
            .zip(self.wanted())
            .for_each(|(&cell, tile)| task.goal(task.is(cell, tile as i64)));
        task.explain(|witness| {
            matches!(witness, Witness::Invariants(own) if own.counts_swaps())
                .then(|| "the tiles are one swap away from a position that could be solved, and no slides can swap just two tiles".into())
        });
        task.decode(move |moves| {
            let mut tiles = start.clone();
            let slide = |[from, gap]: [usize; 2]| {
                tiles.swap(from, gap);
                tiles[gap]
            };
            Slides {
                moves: moves.into_iter().map(slide).collect(),
            }
        })
    }

    fn check(&self, Slides { moves }: &Slides) -> Result<(), String> {
        let mut position = self.clone();
        for (number, &tile) in (1..).zip(moves) {
            position
                .slide(tile)
                .map_err(|rule| format!("move {number}: {rule}"))?;
        }
        position
            .is_won()
            .then_some(())
            .ok_or_else(|| "the tiles do not end where they must".into())
    }

    fn cost(&self, slides: &Slides) -> Option<impl Into<Score>> {
        Some(slides.moves.len())
    }

    fn render(&self, Slides { moves }: &Slides) -> Text {
        let lines = moves
            .chunks(20)
            .map(|own| format!("\n{}", own.iter().format(" ")))
            .join("");
        self.text_with(
            None,
            &format!(
                "{}{}{lines}",
                counted(moves.len(), "move"),
                if moves.is_empty() {
                    ""
                } else {
                    ", by the tile that slides:"
                }
            ),
        )
    }

    fn picture(&self, slides: &Slides) -> Option<Picture> {
        let frames = slides
            .moves
            .iter()
            .zip(self.slides(slides))
            .map(|(tile, [from, to])| vec![(tile - 1, between(from, to))]);
        Some(self.scene().animation(&frames.collect_vec(), 0))
    }

    fn hint(&self, Slides { moves }: &Slides) -> Option<Hint<Slides>> {
        let next = moves.first().copied();
        let words = next.map_or("The tiles are in place.".into(), |tile| {
            format!("Slide {tile}.")
        });
        let text = self.text_with(next.and_then(|tile| self.cell_of(tile)), &words);
        Some(Hint::new(
            Slides {
                moves: Vec::from_iter(next),
            },
            moves.len() as u64,
            text,
        ))
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor::edit(self, editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        self.new_game()
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        let template = dealer.template();
        let rows = dealer.size(
            "rows",
            template.map_or(3, |own| own.tiles.len()),
            1..=MOST_CELLS,
        )?;
        let cols = dealer.size(
            "cols",
            template.map_or(rows, |own| own.tiles[0].len()),
            1..=MOST_CELLS / rows,
        )?;
        let mut tiles = Vec::from_iter(0..rows * cols);
        dealer.shuffle(&mut tiles);
        Ok(SlidingTiles {
            tiles: tiles.chunks(cols).map(Vec::from).collect(),
            target: template.and_then(|own| own.target.clone()),
        })
    }
}

impl Position for SlidingTiles {
    const INSTRUCTIONS: &'static str =
        "Put the tiles in order: choose one next to the gap to slide it.";

    /// A tile has the colour of the row that it must end in.
    fn scene(&self) -> Scene {
        let homes = self.wanted().into_iter().zip(self.cells()).sorted().skip(1);
        let piece = |(tile, home): (usize, Cell)| Piece {
            cells: Vec::from_iter(self.cell_of(tile)),
            label: tile.to_string(),
            colour: Colour::nth(home[0] as usize),
            is_round: false,
        };
        Scene {
            ground: self.cells().map(|own| (own, Ground::Floor)).collect(),
            pieces: homes.map(piece).collect(),
            blanks: ["."; 2],
        }
    }

    fn choose(&self, _: Option<Cell>, cell: Cell) -> Result<Choice<Self>, String> {
        let mut next = self.clone();
        match *next.tile_at(cell) {
            0 => Err("that is the gap".into()),
            tile => next.slide(tile).map(|_| Choice::Leads(next, 1)),
        }
    }

    fn is_won(&self) -> bool {
        self.tiles.concat() == self.wanted()
    }

    fn choices(&self, slides: &Slides) -> Vec<Vec<Cell>> {
        self.slides(slides)
            .into_iter()
            .map(|[from, _]| vec![from])
            .collect()
    }
}
