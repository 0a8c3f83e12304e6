//! Takes away each clue that a board can do without.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::draft::{Dealing, Draft};
use crate::error::Result;
use crate::puzzle::Difficulty;
use crate::puzzles::kinds::Board;
use crate::puzzles::kinds::file::Form;
use crate::puzzles::kinds::rules::Owners;
use crate::puzzles::language::fields::Nested;

/// A field's place among the data, and the way to one clue in it.
type Clue = (usize, Vec<usize>);

fn entry<'n>(datum: &'n mut Nested, path: &[usize]) -> &'n mut Nested {
    path.iter().fold(datum, |whole, &index| match whole {
        Nested::List(entries) => &mut entries[index],
        number => number,
    })
}

impl Dealing<'_, '_> {
    pub fn thinned(&mut self, draft: &Draft) -> Result<Board> {
        let (whole, bare) = (
            &draft.board,
            self.filled(&draft.board, &self.recipe.thin, &draft.layout, &[])?,
        );
        let mut clues = Vec::<Clue>::new();
        for filler in &self.recipe.thin {
            let (full, empty) = (
                whole.data[filler.datum].entries(),
                bare.data[filler.datum].entries(),
            );
            for (index, own) in full
                .iter()
                .enumerate()
                .filter(|&(index, own)| empty.get(index) != Some(own))
            {
                match filler.form {
                    Form::Grid => clues.extend(
                        own.entries()
                            .iter()
                            .zip(empty[index].entries())
                            .positions(|(a, b)| a != b)
                            .map(|col| (filler.datum, vec![index, col])),
                    ),
                    Form::Outside | Form::Groups => clues.push((filler.datum, vec![index])),
                    _ => {}
                }
            }
        }
        self.dealer.shuffle(&mut clues);
        // Digits that are given go first, as a puzzle is better without them.
        let has_givens = whole.kind.file.cells.as_ref().is_some_and(|own| own.givens);
        let is_given = |clue: &Clue| {
            has_givens
                && whole
                    .kind
                    .forms
                    .get(clue.0 - 2)
                    .is_some_and(|own| own.0 == "grid")
        };
        clues.sort_by_key(|own| !is_given(own));
        let without = |gone: &mut dyn Iterator<Item = &Clue>| {
            let mut data = whole.data.clone();
            for (datum, path) in gone.sorted().rev() {
                match (whole.kind.forms.get(datum - 2), &mut data[*datum]) {
                    (Some((_, Form::Groups)), Nested::List(groups)) => drop(groups.remove(path[0])),
                    (_, own) => {
                        *entry(own, path) = path
                            .iter()
                            .fold(&bare.data[*datum], |whole, &index| &whole.entries()[index])
                            .clone()
                    }
                }
            }
            Board::new(whole.kind.clone(), whole.size, data)
        };
        // A turn of a rule belongs to the clue without which it is gone.
        let mut owners = Owners::default();
        for (number, clue) in clues.iter().enumerate() {
            self.dealer.control().check()?;
            if is_given(clue) {
                owners
                    .of_givens
                    .insert(clue.1[0] * whole.size[1] + clue.1[1], number);
            } else {
                let left = HashSet::<_>::from_iter(without(&mut [clue].into_iter()).turns()?);
                owners.of_turns.extend(
                    whole
                        .unrolled()?
                        .turns
                        .iter()
                        .filter(|own| !left.contains(own))
                        .map(|own| (own.clone(), number)),
                );
            }
        }
        let (owners, all) = (Arc::new(owners), (0..clues.len()).collect_vec());
        let for_ease = if self.dealer.difficulty() == Some(Difficulty::Easy) {
            clues.len() * 9 / 20
        } else {
            0
        };
        let fewest = whole
            .amount(self.recipe.fewest.as_ref())?
            .unwrap_or(0)
            .max(for_ease);
        let thinned = match clues.is_empty() {
            true => whole.clone(),
            false => self.dealer.thin(&all, fewest, |kept| {
                let mut board = without(
                    &mut all
                        .iter()
                        .filter(|own| kept.binary_search(own).is_err())
                        .map(|&own| &clues[own]),
                );
                board.owners = (kept.len() == all.len()).then(|| owners.clone());
                board
            })?,
        };
        // Reading it back holds the recipe to what the fields allow.
        whole.kind.board(&thinned.fields().into())
    }
}
