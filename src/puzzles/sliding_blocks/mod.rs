//! Klotski, Rush Hour and their kin.

mod board;
mod editor;
mod encoder;
mod rush;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::examples;
use super::common::position::{Choice, Position};
use super::common::row_checks::{refuse_marks, validate_rectangle};
use super::common::scene::{Cell, Ground, MOST_CELLS, Piece, Scene, between, marks, shifted};
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Editor, Format, Game, Hint, Puzzle, Score};
use crate::puzzles::common::all_ok;
use crate::show::words::{counted, escaped, grouped};
use crate::show::{Colour, Picture, Text};

const EMPTY: char = '.';
const WALL: char = '#';

/// Slide the pieces, in the fewest moves, until those of the target are in their places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SlidingBlocks {
    /// The rows, with a letter for each piece, `.` for an empty cell and `#` for a wall.
    board: Vec<String>,
    /// The same, with only the pieces that matter, where they must end.
    target: Vec<String>,
    /// Whether a piece moves only along its length, as in Rush Hour.
    #[serde(default)]
    rails: bool,
}

/// A solution: the `moves`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Slides {
    moves: Vec<Slide>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Slide {
    piece: char,
    /// Rows down and columns to the right.
    by: Cell,
}

fn is_piece(mark: char) -> bool {
    mark != EMPTY && mark != WALL
}

fn cells_of(rows: &[String], piece: char) -> Vec<Cell> {
    marks(rows)
        .filter(|own| own.1 == piece)
        .map(|own| own.0)
        .collect()
}

/// In the order in which they first appear.
fn pieces_of(rows: &[String]) -> Vec<char> {
    marks(rows)
        .map(|own| own.1)
        .filter(|&own| is_piece(own))
        .unique()
        .collect()
}

impl Slide {
    fn words(self) -> String {
        let ways = [
            (self.by[0], ["up", "down"]),
            (self.by[1], ["left", "right"]),
        ]
        .into_iter()
        .filter(|own| own.0 != 0);
        let ways = ways
            .map(|(far, names)| format!("{} {}", names[usize::from(far > 0)], far.unsigned_abs()))
            .join(" and ");
        format!(
            "{} {}",
            self.piece,
            if ways.is_empty() { "stays" } else { &ways }
        )
    }
}

impl Puzzle for SlidingBlocks {
    const NAME: &'static str = "sliding-blocks";
    const EXAMPLE: &'static str = include_str!("../../../models/sliding-blocks.json");
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] = examples!("klotski");
    const FORMATS: &'static [Format<Self>] = &[rush::FORMAT];
    type Solution = Slides;

    fn validate(&self) -> Result<()> {
        let widths = |rows: &[String]| Vec::from_iter(rows.iter().map(|own| own.chars().count()));
        validate_rectangle(widths(&self.board).into_iter(), "board")?;
        let refuse = |field: String, cause: String| Err(Error::input(cause).in_field(field));
        if marks(&self.board).count() > MOST_CELLS {
            return refuse(
                "board".into(),
                format!(
                    "the board is past the limit of {} cells",
                    grouped(MOST_CELLS)
                ),
            );
        } else if widths(&self.target) != widths(&self.board) {
            return refuse(
                "target".into(),
                "the target does not have the rows and columns of the board".into(),
            );
        }
        let stray = |mark: char| {
            (is_piece(mark) && !mark.is_alphanumeric()).then(|| {
                format!(
                    "`{}` is not a letter or a digit for a piece, `.` or `#`",
                    escaped(&mark.to_string())
                )
            })
        };
        all_ok!(
            refuse_marks(&self.board, "board", &stray),
            refuse_marks(&self.target, "target", &stray)
        )?;
        let shape =
            |cells: Vec<Cell>| Vec::from_iter(cells.iter().map(|&own| between(cells[0], own)));
        match pieces_of(&self.target)
            .into_iter()
            .find(|&own| shape(cells_of(&self.target, own)) != shape(cells_of(&self.board, own)))
        {
            Some(piece) => refuse(
                "target".into(),
                format!("the board has no piece {piece} of this shape"),
            ),
            None => Ok(()),
        }
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Slides>> {
        encoder::encode(self, control)
    }

    fn check(&self, Slides { moves }: &Slides) -> Result<(), String> {
        let mut position = self.clone();
        for (number, &slide) in (1..).zip(moves) {
            position
                .slide(slide)
                .map_err(|rule| format!("move {number}: {rule}"))?;
        }
        position.astray().map_or(Ok(()), |piece| {
            Err(format!("{piece} does not end where it must"))
        })
    }

    fn cost(&self, slides: &Slides) -> Option<impl Into<Score>> {
        Some(slides.moves.len())
    }

    fn render(&self, Slides { moves }: &Slides) -> Text {
        let digits = moves.len().to_string().len();
        let lines = (1..)
            .zip(moves)
            .map(|(number, own)| format!("\n{number:>digits$}. {}", own.words()))
            .join("");
        self.text_with(None, &(counted(moves.len(), "move") + &lines))
    }

    fn picture(&self, Slides { moves }: &Slides) -> Option<Picture> {
        let (mut position, pieces, mut frames) = (self.clone(), self.pieces(), Vec::new());
        for &slide in moves {
            let piece = pieces.binary_search(&slide.piece).ok()?;
            frames.extend(
                position
                    .slide(slide)
                    .ok()?
                    .into_iter()
                    .map(|step| vec![(piece, step)]),
            );
        }
        Some(self.scene().animation(&frames, 0))
    }

    fn hint(&self, Slides { moves }: &Slides) -> Option<Hint<Slides>> {
        let next = moves.first().copied();
        let words = next.map_or("The pieces are in place.".into(), |own| {
            format!("Move {}.", own.words())
        });
        let text = self.text_with(
            next.and_then(|own| cells_of(&self.board, own.piece).pop()),
            &words,
        );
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
        rush::deal(dealer)
    }
}

impl Position for SlidingBlocks {
    const INSTRUCTIONS: &'static str =
        "Bring the red piece to the marked cells: choose a piece, then where that cell of it goes.";

    fn scene(&self) -> Scene {
        let ground = marks(&self.board).zip(marks(&self.target)).map(
            |((cell, mark), (_, wanted))| match mark {
                WALL => (cell, Ground::Wall),
                _ => (
                    cell,
                    if is_piece(wanted) {
                        Ground::Goal
                    } else {
                        Ground::Floor
                    },
                ),
            },
        );
        let wanted = pieces_of(&self.target);
        let piece = |(number, piece): (usize, char)| Piece {
            cells: cells_of(&self.board, piece),
            label: piece.into(),
            colour: match wanted.contains(&piece) {
                true => Colour::rgb(0xd9, 0x36, 0x36),
                false => Colour::rgb(
                    0x70 + 0x18 * (number % 4) as u8,
                    0xa0 + 0x10 * (number % 5) as u8,
                    0xe0,
                ),
            },
            is_round: false,
        };
        Scene {
            ground: ground.collect(),
            pieces: self.pieces().into_iter().enumerate().map(piece).collect(),
            blanks: [".", "+"],
        }
    }

    fn choose(&self, held: Option<Cell>, cell: Cell) -> Result<Choice<Self>, String> {
        let piece_at = |cell: Cell| {
            marks(&self.board)
                .find(|own| own.0 == cell && is_piece(own.1))
                .map(|own| own.1)
        };
        match (
            held.and_then(|own| Some((own, piece_at(own)?))),
            piece_at(cell),
        ) {
            (Some((from, piece)), there) if there.is_none_or(|own| own == piece) => {
                let mut next = self.clone();
                next.slide(Slide {
                    piece,
                    by: between(from, cell),
                })
                .map(|_| Choice::Leads(next, 1))
            }
            (_, Some(_)) => Ok(Choice::Holds),
            _ => Err("there is no piece there".into()),
        }
    }

    fn is_won(&self) -> bool {
        self.astray().is_none()
    }

    fn choices(&self, Slides { moves }: &Slides) -> Vec<Vec<Cell>> {
        let mut position = self.clone();
        let cells = |&slide: &Slide| {
            let from = *cells_of(&position.board, slide.piece).first()?;
            position
                .slide(slide)
                .ok()
                .map(|_| vec![from, shifted(from, slide.by)])
        };
        moves
            .iter()
            .filter(|own| own.by != [0, 0])
            .map_while(cells)
            .collect()
    }
}
