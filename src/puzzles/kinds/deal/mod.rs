//! Deals a board that has one solution, by the recipe in its kind's file.
//!
//! A random [layout] gives a *blank* board. A solution of that, as near as may be to random wishes,
//! gives the clues. While those leave other solutions, the layout is stirred where they differ. At
//! last each clue that is not needed is taken away.

mod draft;
mod layout;
mod recipe;
mod shift;
mod thin;

use std::ops::RangeInclusive;

use super::fields::{EMPTY, filled};
use super::file::Form;
use super::{Board, Kind};
use crate::error::{Error, Result, Stop};
use crate::puzzle::{Dealer, Puzzle};
use crate::puzzles::language::evaluate::Evaluator;
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::resolve::Statement;
use draft::{Dealing, Draft};
use layout::{Cut, Layout};
pub(super) use recipe::Recipe;

const SIDES: RangeInclusive<usize> = 2..=40;
const USUAL_SIDE: usize = 7;
/// The stirs in a row that bring no gain, after which a layout is given up.
const PATIENCE: usize = 60;
/// The most stirs of a layout that spare clues can settle anyway.
const STIRS_BEFORE_SPARES: usize = 150;
/// The layouts and stirs after which a kind is taken to have no puzzle of this size.
const MOST_DRAFTS: usize = 30_000;

impl Kind {
    /// A board of the usual size with no clues, whose rules a deal keeps.
    pub fn blank(&self) -> Result<Board> {
        self.blank_of(
            [self.file
                .deal
                .as_ref()
                .and_then(|deal| deal.size)
                .unwrap_or(USUAL_SIDE)
                .clamp(*SIDES.start(), *SIDES.end()); 2],
        )
    }

    pub(super) fn blank_of(&self, size: [usize; 2]) -> Result<Board> {
        let mut data = Vec::from_iter(size.map(|side| Nested::Number(side as i64)));
        for (index, field) in self.file.fields.values().enumerate() {
            data.push(match self.forms[index].1 {
                Form::Regions if field.default.is_none() => filled(size, 0),
                Form::Runs => (0..super::fields::side_length(self.forms[index].0, size))
                    .map(|_| Nested::List(Vec::new()))
                    .collect(),
                Form::Number if field.default.is_none() => {
                    field.numbers.map_or(0, |own| own[0]).into()
                }
                _ => self.absent(index, size)?,
            });
        }
        data.extend(self.file.has_signs().then(|| filled(size, EMPTY)));
        Ok(Board::new(self.clone(), size, data))
    }
}

impl Board {
    /// A blank board with the size and the rules that the settings ask for, and else with those of this one.
    pub(super) fn as_set<P: Puzzle>(&self, dealer: &mut Dealer<'_, P>) -> Result<Board> {
        let side = dealer.setting("size")?;
        let rows = dealer.size(
            "rows",
            side.unwrap_or(self.size[0].min(*SIDES.end())),
            SIDES,
        )?;
        let cols = dealer.size(
            "cols",
            if side.is_none() && rows == self.size[0] {
                self.size[1].min(*SIDES.end())
            } else {
                side.unwrap_or(rows)
            },
            SIDES,
        )?;
        let mut blank = self.kind.blank_of([rows, cols])?;
        for (index, &(name, _)) in self
            .kind
            .forms
            .iter()
            .enumerate()
            .filter(|own| matches!(own.1.1, Form::Number | Form::Flag))
        {
            let set = dealer
                .setting(name)?
                .map(|value| self.kind.field(index, &value, blank.size, &mut None));
            blank.data[2 + index] = set
                .transpose()?
                .unwrap_or_else(|| self.data[2 + index].clone());
        }
        Ok(blank)
    }

    fn amount(&self, statement: Option<&Statement>) -> Result<Option<usize>> {
        let amount = statement.map(|own| {
            self.worked(
                &own.field,
                Evaluator::new(&self.data, [], []).number(&own.expr),
            )
        });
        Ok(amount.transpose()?.map(|own| own.max(0) as usize))
    }

    /// A random board with the fields of this one, but for those that the recipe fills.
    pub(super) fn dealt(&self, dealer: &mut Dealer<'_, Board>) -> Result<Board> {
        let (Some(recipe), Some(deal)) = (&self.kind.recipe, &self.kind.file.deal) else {
            return Err(
                Error::unsupported(format!("{} has no generator", self.kind.name))
                    .with_help("give its file a section `deal`"),
            );
        };
        let (most_cells, count) = (
            self.amount(recipe.part_size.as_ref())?
                .unwrap_or(self.size[0] * self.size[1]),
            self.amount(recipe.part_count.as_ref())?,
        );
        let cut = deal.parts.as_ref().map(|parts| Cut {
            shape: parts.shape,
            most_cells,
            count,
        });
        let mut dealing = Dealing {
            usual: self,
            recipe,
            dealer,
            drafts: 0,
        };
        while dealing.drafts < MOST_DRAFTS {
            let layout = Layout::new(self.size, self.lattice(), cut, dealing.dealer);
            if self.kind.has_moves() {
                return dealing.blank(&layout);
            } else if let Some(draft) = dealing.first_draft(layout)?
                && let Some(draft) = dealing.settle(draft)?
            {
                return dealing.thinned(&draft);
            }
        }
        Err(Error::from(Stop::GaveUp).with_help(format!(
            "no {} of this size that was dealt had just one solution",
            self.kind.name
        )))
    }
}

impl Dealing<'_, '_> {
    /// Stirs a draft until it has one solution, or gives it its spare clues.
    fn settle(&mut self, mut draft: Draft) -> Result<Option<Draft>> {
        let (mut idle, mut fewest) = (0, draft.open.len());
        let end = if self.recipe.spare.is_empty() {
            usize::MAX
        } else {
            self.drafts + STIRS_BEFORE_SPARES
        };
        while !draft.open.is_empty() && idle < PATIENCE && self.drafts < end {
            draft = self.stirred(&draft)?.unwrap_or(draft);
            idle = if draft.open.len() < fewest {
                0
            } else {
                idle + 1
            };
            fewest = fewest.min(draft.open.len());
        }
        match draft.open.is_empty() {
            true => Ok(Some(draft)),
            false => self.with_spare_clues(draft),
        }
    }
}
