//! The knight's tour, on any board and for any leaper.

mod draw;
mod editor;
mod encoder;
mod fields;
mod game;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::control::Control;
use crate::encode::Encoding;
use crate::error::Result;
use crate::puzzle::{Dealer, Editor, Game, Hint, Puzzle};
use crate::puzzles::common::MOST_PLAYED_CELLS;
use crate::show::{Picture, Text};
pub use fields::KnightsTour;
use fields::{Notation, Place, Square};

/// A solution: the `path` of squares.
#[derive(Debug, Serialize, Deserialize)]
pub struct Visits {
    path: Vec<Place>,
}

impl KnightsTour {
    /// Tells whether two squares are a leap apart. This is the statement of the rules; the
    /// encoder has its own.
    fn leap_test(&self) -> impl Fn(Place, Place) -> bool + use<> {
        let shape = |a: u32, b: u32| (a.min(b), a.max(b));
        let shapes = self.leaps.iter().map(|&[a, b]| shape(a, b));
        let shapes = shapes.sorted_unstable().collect_vec();
        move |from, to| {
            let leap = shape(from[0].abs_diff(to[0]), from[1].abs_diff(to[1]));
            shapes.binary_search(&leap).is_ok()
        }
    }
}

impl Puzzle for KnightsTour {
    const NAME: &'static str = "knights-tour";
    const TITLE: Option<&'static str> = Some("Knight’s tour");
    const EXAMPLE: &'static str = include_str!("../../../models/knights-tour.json");
    type Solution = Visits;

    fn validate(&self) -> Result<()> {
        self.validate_fields()
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Visits>> {
        encoder::encode(self, control)
    }

    fn check(&self, Visits { path }: &Visits) -> Result<(), String> {
        let (&first, &last) = path.first().zip(path.last()).ok_or("the path is empty")?;
        let (is_hole, is_leap) = (self.hole_map(), self.leap_test());
        let no_leap = |from, to| format!("{} to {} is no leap", self.name(from), self.name(to));
        let mut is_done = is_hole.clone();
        for (step, &place) in path.iter().enumerate() {
            if !self.has(place) {
                return Err(format!("{place:?} is off the board"));
            }
            if std::mem::replace(&mut is_done[self.cell(place)], true) {
                return Err(match is_hole[self.cell(place)] {
                    true => format!("{} is a hole", self.name(place)),
                    false => format!("{} is visited twice", self.name(place)),
                });
            }
            if step > 0 && !is_leap(path[step - 1], place) {
                return Err(no_leap(path[step - 1], place));
            }
        }
        if let Some(cell) = is_done.iter().position(|&is_done| !is_done) {
            return Err(format!("{} is never visited", self.name(self.place(cell))));
        }
        let [start, end] = self.ends();
        for (verb, wanted, found) in [("starts", start, first), ("ends", end, last)] {
            if let Some(wanted) = wanted.filter(|&wanted| wanted != found) {
                let (found, wanted) = (self.name(found), self.name(wanted));
                return Err(format!("the tour {verb} on {found}, not on {wanted}"));
            }
        }
        if self.closed && !is_leap(last, first) {
            return Err(format!("the tour is not closed: {}", no_leap(last, first)));
        }
        Ok(())
    }

    fn render(&self, solution: &Visits) -> Text {
        let mut text = Text::default();
        draw::board(self, &solution.path, draw::Purpose::Tour, &mut text);
        text
    }

    fn picture(&self, solution: &Visits) -> Option<Picture> {
        Some(draw::picture(self, &solution.path))
    }

    fn hint(&self, Visits { path }: &Visits) -> Option<Hint<Visits>> {
        let done = usize::from(self.start.is_some());
        let step = Vec::from_iter(path.get(done).copied());
        let mut text = Text::from(match (&step[..], done) {
            (&[next], 0) => format!("start on {}\n", self.name(next)),
            (&[next], _) => format!("leap from {} to {}\n", self.name(path[0]), self.name(next)),
            _ => "the tour is complete\n".into(),
        });
        let shown = &path[..done + step.len()];
        draw::board(self, shown, draw::Purpose::Tour, &mut text);
        let left = (path.len() - done) as u64;
        Some(Hint::new(Visits { path: step }, left, text))
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        editor::edit(self, editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        (self.rows * self.cols <= MOST_PLAYED_CELLS)
            .then(|| Box::new(game::Position::new(self)) as _)
    }

    /// The same board from a random square.
    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        let like = dealer.template().cloned().unwrap_or(KnightsTour {
            rows: 8,
            cols: 8,
            start: None,
            end: None,
            notation: Notation::Chess,
            closed: false,
            holes: Vec::new(),
            leaps: fields::knight(),
        });
        let mut puzzle = KnightsTour {
            rows: dealer.setting("rows")?.unwrap_or(like.rows),
            cols: dealer.setting("cols")?.unwrap_or(like.cols),
            closed: dealer.setting("closed")?.unwrap_or(like.closed),
            start: None,
            end: None,
            ..like
        };
        puzzle.validate()?;
        let holes = puzzle.hole_map();
        let mut squares = holes.iter().positions(|is_hole| !is_hole);
        let chosen = dealer.below(squares.clone().count());
        let start = squares.nth(chosen).expect("a valid board has a square");
        puzzle.start = Some(Square::At(puzzle.place(start)));
        Ok(puzzle)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn wrong_answers_are_named() {
        let ring = [0, 5, 6, 1, 8, 3, 2, 7];
        for (extra, cells, fault) in [
            (json!({"closed": true, "start": "a3"}), &ring[..], ""),
            (json!({}), &[], "empty"),
            (json!({}), &[0, 5, 99], "off the board"),
            (json!({}), &[4], "b2 is a hole"),
            (json!({}), &[0, 5, 0], "a3 is visited twice"),
            (json!({}), &[0, 1], "a3 to b3 is no leap"),
            (json!({}), &ring[..7], "b1 is never visited"),
            (json!({"start": "a1"}), &ring, "starts on a3, not on a1"),
            (json!({"end": "a1"}), &ring, "ends on b1, not on a1"),
            (
                json!({"closed": true, "holes": ["b2", "b1"]}),
                &ring[..7],
                "not closed",
            ),
        ] {
            let mut fields = json!({"rows": 3, "cols": 3, "holes": [[1, 1]]});
            (fields.as_object_mut().unwrap()).extend(extra.as_object().unwrap().clone());
            let board: KnightsTour = serde_json::from_value(fields).unwrap();
            let path = cells.iter().map(|&cell| board.place(cell)).collect();
            let said = board.check(&Visits { path }).err().unwrap_or_default();
            assert!(
                said.contains(fault) && said.is_empty() == fault.is_empty(),
                "{said}"
            );
        }
    }
}
