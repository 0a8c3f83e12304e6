//! Typing the clues in the cells and beside the lines.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::Slot;
use crate::puzzle::{Editor, Key};
use crate::puzzles::kinds::Board;
use crate::puzzles::kinds::draw::{glyph, shade};
use crate::puzzles::kinds::fields::{EMPTY, cell, place_of, side_length};
use crate::puzzles::kinds::file::Form;
use crate::puzzles::language::fields::Nested;

impl Board {
    /// The numbers that a clue of a field may be.
    fn numbers(&self, field: usize) -> Option<RangeInclusive<i64>> {
        let (name, form) = self.kind.forms[field];
        if form == Form::Runs {
            return Some(1..=side_length(name, [self.size[1], self.size[0]]) as i64);
        }
        let [least, most] = self.kind.file.fields[field].numbers?;
        let is_given =
            name == "grid" && self.kind.file.cells.as_ref().is_some_and(|own| own.givens);
        let values = self
            .unrolled()
            .ok()
            .filter(|_| is_given)
            .map(|own| &own.values[..own.cells]);
        let greatest = values.and_then(|all| all.iter().map(|own| own.ends[1]).max());
        Some(least..=most.min(greatest.unwrap_or(most)).max(least))
    }

    fn marks(&self, field: usize) -> Vec<i64> {
        let marks = self.kind.file.fields[field].marks.split_whitespace();
        marks
            .filter_map(|own| self.kind.names.number(own).ok())
            .collect()
    }

    /// `grid` is the field of those `slots` that are cells.
    pub(super) fn enter_clues(&mut self, editor: &mut Editor, grid: usize, slots: &[Slot]) {
        let address = |slot: Slot| match slot {
            Slot::Cell(place) => (grid, place.to_vec()),
            Slot::Outside(field, line) => (field, vec![line]),
        };
        let mut cursor = editor.cursor(slots.len());
        if let (true, Slot::Cell(place)) = (self.is_of_cages(grid), slots[cursor]) {
            cursor = self
                .cage_corner(place)
                .map_or(cursor, |[row, col]| row * self.size[1] + col);
            editor.move_cursor(cursor);
        }
        let ((field, path), next) = (address(slots[cursor]), (cursor + 1) % slots.len());
        if self.form(field) == Form::Runs {
            return self.enter_runs(editor, field, path[0], next);
        }
        let fields = slots
            .iter()
            .map(|&own| address(own).0)
            .dedup()
            .collect_vec();
        let (range, marks) = (self.numbers(field), self.marks(field));
        let has_numbers = fields.iter().find_map(|&own| self.numbers(own));
        editor.instruct(match self.numbers(grid) {
            Some(_) => "Tap where a clue goes, and press its key.",
            None if has_numbers.is_some() => "Tap a cell to mark it. For a clue beside the grid, tap its place and press its key.",
            None => "Tap a cell to mark it. Tap it again for its next mark.",
        });
        let has_long_numbers =
            self.faces.is_empty() && has_numbers.as_ref().is_some_and(|own| *own.end() > 9);
        self.paint(editor, grid, slots);

        // What the pressed key writes, and whether the clue is then whole.
        let mut written = None;
        if self.faces.len() > 1 && self.kind.forms[field].0 == "grid" {
            for (value, face) in (0..).zip(&self.faces).skip(1) {
                written = editor.key(face).then_some((value, true)).or(written);
            }
        } else if let Some(typed) = range
            .clone()
            .or(has_numbers)
            .and_then(|own| editor.digits(own))
        {
            written = Some((typed.value, typed.is_complete));
        }
        for mark in fields.iter().flat_map(|&own| self.marks(own)).unique() {
            written = editor
                .key(self.kind.spelling(mark))
                .then_some((mark, true))
                .or(written);
        }
        let (signs, sign_field) = (
            self.kind.file.fields[grid].signs.clone(),
            self.kind.forms.len(),
        );
        for sign in signs.chars() {
            if editor.key_with(glyph(sign), &[&sign.to_string()]) {
                match self.get(field, &path).and_then(Nested::as_number) {
                    Some(0..) if field == grid => self.put(
                        sign_field,
                        &path,
                        self.kind.names.number(&sign.to_string()).unwrap_or(EMPTY),
                    ),
                    _ => editor.refuse("type the number first"),
                }
            }
        }
        // A number that could go on does not move the cursor by itself.
        if has_long_numbers && editor.key_with("Next", &[" ", ","]) {
            editor.move_cursor(next);
        }
        match editor.eraser().then_some((EMPTY, true)).or(written) {
            Some((value, _))
                if value != EMPTY
                    && !marks.contains(&value)
                    && range.is_none_or(|own| !own.contains(&value)) =>
            {
                editor.refuse("that cannot stand there")
            }
            Some(_)
                if self.is_of_cages(field) && self.cage_corner([path[0], path[1]]).is_none() =>
            {
                editor.refuse("draw a cage there first")
            }
            Some((value, is_whole)) => {
                self.put(field, &path, value);
                if value < 0 && !signs.is_empty() && field == grid {
                    self.put(sign_field, &path, EMPTY);
                }
                if is_whole && (signs.is_empty() || value < 0) && !self.is_of_cages(field) {
                    editor.move_cursor(next);
                }
            }
            None => {}
        }
    }

    /// A drag marks cells, and so does a tap where no number can be typed.
    fn paint(&mut self, editor: &mut Editor, grid: usize, slots: &[Slot]) {
        let cell_at = |spot: usize| {
            if let Slot::Cell(place) = slots[spot] {
                Some(place)
            } else {
                None
            }
        };
        let cells = editor
            .touched(slots.len())
            .into_iter()
            .filter_map(cell_at)
            .collect_vec();
        let (mut marks, has_numbers) = (self.marks(grid), self.numbers(grid).is_some());
        marks.retain(|&own| !has_numbers || self.kind.spelling(own) != "?");
        if cells.len() > usize::from(has_numbers) && !marks.is_empty() {
            let old = self.get(grid, &cells[0]).and_then(Nested::as_number);
            let after = marks
                .iter()
                .position(|&own| Some(own) == old)
                .map_or(0, |at| at + 1);
            cells.iter().for_each(|place| {
                self.put(grid, place, marks.get(after).copied().unwrap_or(EMPTY))
            });
        }
    }

    fn enter_runs(&mut self, editor: &mut Editor, field: usize, line: usize, next: usize) {
        editor.instruct(
            "Tap beside a line, and type its runs. Space parts a 1 from a 2, which would make 12.",
        );
        let runs = self.get(field, &[line]).map_or(&[][..], Nested::entries);
        let mut runs = runs.iter().filter_map(place_of).collect_vec();
        if let Some(typed) = self.numbers(field).and_then(|own| editor.digits(own)) {
            runs.truncate(runs.len().saturating_sub(typed.is_continued.into()));
            runs.push([typed.value as usize, runs.last().map_or(1, |own| own[1])]);
        }
        editor.next_row();
        editor.key_with("Space", &[" ", ","]);
        if editor.key_with("Next line", &["Enter"]) {
            editor.move_cursor(next);
        }
        if editor.eraser() {
            runs.pop();
        }
        let colours = (0..self.kind.forms.len()).filter(|&own| self.form(own) == Form::Colours);
        let colours = colours
            .take(1)
            .flat_map(|own| self.data[2 + own].entries())
            .filter_map(Nested::as_number)
            .collect_vec();
        for (number, &colour) in (1..).zip(&colours).filter(|_| colours.len() > 1) {
            if editor.offer(Key::new(
                format_args!("Colour {number}"),
                Some(shade(colour)),
            )) {
                runs.iter_mut()
                    .rev()
                    .take(1)
                    .for_each(|own| own[1] = number);
            }
        }
        self.put(
            field,
            &[line],
            Nested::from_iter(runs.into_iter().map(cell)),
        );
    }
}
