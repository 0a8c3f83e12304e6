//! Entering a board by touch. The form of each field says what its tool is.

mod clues;
mod settings;

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::fields::{cell, filled, place_of, side_length};
use super::file::{Form, Look, Looks};
use super::{Board, Place};
use crate::puzzle::Editor;
use crate::puzzles::language::fields::Nested;
use crate::show::Picture;
use crate::show::words::titled;

/// A place where something can be entered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Cell(Place),
    /// The field of a side, and a line of it.
    Outside(usize, usize),
}

impl Board {
    /// Edits the `offered` fields, or all of them.
    pub(super) fn enter(
        &mut self,
        editor: &mut Editor,
        offered: Option<&[&str]>,
        sides: RangeInclusive<usize>,
    ) -> Option<Picture> {
        let is_offered =
            |&field: &usize| offered.is_none_or(|own| own.contains(&self.kind.forms[field].0));
        let fields = (0..self.kind.forms.len()).filter(is_offered).collect_vec();
        self.set_up(editor, &fields, sides)?;
        let of_forms = |forms: &[Form]| {
            fields
                .iter()
                .copied()
                .filter(|&own| forms.contains(&self.form(own)))
                .collect_vec()
        };
        let (mut tools, outside) = (
            of_forms(&[Form::Grid, Form::Regions, Form::Groups]),
            of_forms(&[Form::Outside, Form::Runs]),
        );
        // The sides are entered together with a grid, where there is one.
        if of_forms(&[Form::Grid]).is_empty() {
            tools.splice(..0, outside.first().copied());
        }
        let name = |&field: &usize| match self.kind.forms[field] {
            ("grid", _) | (_, Form::Outside | Form::Runs) => "Clues".into(),
            (name, _) => titled(name),
        };
        let names = tools.iter().map(name).collect_vec();
        let field = *tools.get(editor.tool(&names.iter().map(String::as_str).collect_vec()))?;
        let has_cells = !outside.contains(&field);
        let mut slots = self
            .places()
            .filter(|_| has_cells)
            .map(Slot::Cell)
            .collect_vec();
        match self.form(field) {
            Form::Regions => self.enter_regions(editor, field),
            Form::Groups => self.enter_groups(editor, field),
            _ => {
                for side in outside {
                    slots.extend(
                        (0..side_length(self.kind.forms[side].0, self.size))
                            .map(|line| Slot::Outside(side, line)),
                    );
                }
                self.enter_clues(editor, field, &slots);
            }
        }
        *self = Board::new(self.kind.clone(), self.size, self.data.clone())
            .with_faces(self.faces.clone());
        self.edited(&slots)
    }

    fn form(&self, field: usize) -> Form {
        self.kind.forms[field].1
    }

    fn look(&self, field: usize) -> Option<Look> {
        match self.kind.file.fields[field].look {
            Some(Looks::Always(look)) => Some(look),
            _ => (self.form(field) == Form::Groups).then_some(Look::Cage),
        }
    }

    fn place(&self, spot: usize) -> Place {
        [spot / self.size[1], spot % self.size[1]]
    }

    fn get(&self, field: usize, path: &[usize]) -> Option<&Nested> {
        path.iter()
            .try_fold(&self.data[2 + field], |whole, &index| {
                whole.entries().get(index)
            })
    }

    fn put(&mut self, field: usize, path: &[usize], value: impl Into<Nested>) {
        if let Some(entry) = self.data[2 + field].at_mut(path) {
            *entry = value.into();
        }
    }

    fn enter_regions(&mut self, editor: &mut Editor, field: usize) {
        editor.instruct(
            "Drag across the cells of a region. Or tap them, and then press Next region.",
        );
        let touched = editor.touched(self.size[0] * self.size[1]);
        if !touched.is_empty() && self.data[2 + field].entries().is_empty() {
            self.data[2 + field] = filled(self.size, 0);
        }
        let region_at = |place: Place| self.get(field, &place)?.as_number();
        let held = editor
            .selection
            .spots
            .first()
            .filter(|_| touched.len() == 1);
        let unused = self.places().filter_map(region_at).max().unwrap_or(0) + 1;
        let region = held
            .and_then(|&own| region_at(self.place(own)))
            .unwrap_or(unused);
        touched
            .iter()
            .for_each(|&own| self.put(field, &self.place(own), region));
        editor.selection.spots.extend(&touched);
        if editor.key_with("Next region", &[","]) || touched.len() > 1 {
            editor.selection.spots.clear();
        }
        if editor.key("Remove all") {
            self.data[2 + field] = self
                .kind
                .absent(field, self.size)
                .unwrap_or_else(|_| filled(self.size, 0));
            editor.selection.spots.clear();
        }
    }

    fn enter_groups(&mut self, editor: &mut Editor, field: usize) {
        let (size, look) = (self.kind.file.fields[field].size, self.look(field));
        let first = match look {
            Some(Look::Less) => ", the smaller first",
            Some(Look::Thermometer | Look::Arrow) => ", the round end first",
            _ => "",
        };
        let (count, then) = size.map_or((String::new(), ", and then press Done"), |own| {
            (format!("{own} "), "")
        });
        editor.instruct(format_args!("Drag across the {count}cells{first}. Or tap them{then}. To take one away, tap a cell of it and press Erase."));
        let touched = editor.touched(self.size[0] * self.size[1]);
        let mut spots = std::mem::take(&mut editor.selection.spots);
        match touched[..] {
            [] => {}
            [spot] if spots.contains(&spot) => spots.retain(|&own| own != spot),
            [spot] => spots.push(spot),
            _ => spots = touched.iter().copied().unique().collect(),
        }
        let is_done = size.is_none() && editor.key_with("Done", &[","])
            || touched.len() > 1
            || size == Some(spots.len());
        let (cells, mut groups) = (
            spots.iter().map(|&own| cell(self.place(own))).collect_vec(),
            self.data[2 + field].entries().to_vec(),
        );
        let is_apart = |group: &Nested| !group.entries().iter().any(|own| cells.contains(own));
        if editor.eraser() {
            groups.retain(is_apart);
        } else if !is_done {
            editor.selection.spots = spots;
        } else if size.is_some_and(|own| own != cells.len()) {
            editor.refuse(format_args!("each has {count}cells"));
        } else if !cells.is_empty() {
            // A new one takes the place of one on the same cells, and a cage of any that it overlaps.
            groups.retain(|own| {
                if look == Some(Look::Cage) {
                    is_apart(own)
                } else {
                    own.entries().len() != cells.len()
                        || !cells.iter().all(|cell| own.entries().contains(cell))
                }
            });
            groups.push(Nested::List(cells));
        }
        self.data[2 + field] = Nested::List(groups);
        self.drop_stray_sums();
    }

    /// Whether a field holds the small numbers of cages.
    fn is_of_cages(&self, field: usize) -> bool {
        let has_cages = (0..self.kind.forms.len()).any(|own| self.look(own) == Some(Look::Cage));
        has_cages && self.look(field) == Some(Look::Corner) && self.kind.forms[field].0 != "grid"
    }

    /// The first cell of the cage that has this one.
    fn cage_corner(&self, place: Place) -> Option<Place> {
        let fields = (0..self.kind.forms.len()).filter(|&own| self.look(own) == Some(Look::Cage));
        let cage = fields
            .flat_map(|own| self.data[2 + own].entries())
            .find(|own| own.entries().contains(&cell(place)))?;
        cage.entries().iter().filter_map(place_of).min()
    }

    fn drop_stray_sums(&mut self) {
        let fields = (0..self.kind.forms.len())
            .filter(|&own| self.is_of_cages(own))
            .collect_vec();
        for (place, field) in self.places().cartesian_product(fields) {
            if self.cage_corner(place).is_none() {
                self.put(field, &place, super::fields::EMPTY);
            }
        }
    }
}
