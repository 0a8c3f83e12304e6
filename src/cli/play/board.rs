//! A game's view, laid out in rows and columns, and the spots in it.

use std::collections::BTreeMap;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::show::{Style, Text};

/// Its columns, and its rows.
pub(super) type Area = [Range<usize>; 2];

#[derive(Clone, Copy)]
pub(super) struct Direction {
    /// 0 along a row, 1 along a column.
    pub axis: usize,
    pub is_forward: bool,
}

/// Text of one style on one row.
pub(super) struct Piece {
    pub columns: Range<usize>,
    pub text: String,
    pub style: Style,
}

#[derive(Default)]
pub(super) struct Board {
    pub rows: Vec<Vec<Piece>>,
    pub width: usize,
    pub spots: BTreeMap<usize, Area>,
}

impl Board {
    pub fn of(view: &Text) -> Self {
        let (mut board, mut row) = (Board::default(), Vec::<Piece>::new());
        for (piece, style) in view.pieces() {
            for (breaks, text) in piece.split('\n').enumerate() {
                if breaks > 0 {
                    board.rows.push(std::mem::take(&mut row));
                }
                if !text.is_empty() {
                    let from = row.last().map_or(0, |last| last.columns.end);
                    let columns = from..from + text.width();
                    board.note(columns.clone(), style);
                    row.push(Piece {
                        columns,
                        text: text.into(),
                        style,
                    });
                }
            }
        }
        board.rows.extend((!row.is_empty()).then_some(row));
        board
    }

    /// Makes room for a piece of the next row.
    fn note(&mut self, columns: Range<usize>, style: Style) {
        self.width = self.width.max(columns.end);
        let Some(spot) = style.spot else { return };
        let piece = [columns, self.rows.len()..self.rows.len() + 1];
        let area = self.spots.entry(spot).or_insert(piece.clone());
        for (span, added) in area.iter_mut().zip(piece) {
            *span = span.start.min(added.start)..span.end.max(added.end);
        }
    }

    pub fn spot_at(&self, [column, row]: [usize; 2]) -> Option<usize> {
        let mut pieces = self.rows.get(row)?.iter();
        pieces.find(|p| p.columns.contains(&column))?.style.spot
    }

    /// The nearest spot in a direction; one in line with `spot` goes before any other.
    pub fn neighbour(&self, spot: usize, direction: Direction) -> Option<usize> {
        let (here, Direction { axis, is_forward }) = (self.spots.get(&spot)?, direction);
        let beyond = self.spots.iter().filter_map(|(&other, area)| {
            let (near, far) = if is_forward {
                (here, area)
            } else {
                (area, here)
            };
            let ahead = far[axis].start.checked_sub(near[axis].end)?;
            let aside = here[1 - axis].start.abs_diff(area[1 - axis].start);
            Some((aside, ahead, other))
        });
        let nearest = beyond.min_by_key(|&(aside, ahead, _)| (aside > 0, ahead, aside));
        nearest
            .map(|(.., other)| other)
            .filter(|&other| other != spot)
    }
}
