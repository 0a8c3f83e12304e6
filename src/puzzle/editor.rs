//! Entering a puzzle by touch.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::show::Colour;

/// What the user of an editor does.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Edit {
    /// Taps one spot of the picture, or drags across several.
    Touch(Vec<usize>),
    /// Moves the cursor to a spot, as the arrow keys do.
    Point(usize),
    /// Takes up the tool of this number.
    Tool(usize),
    /// Presses the key in this row that has this label.
    Key(usize, String),
    /// Gives the widget of this name a value. A flag is 0 or 1, and a choice is its place in the list.
    Set(String, usize),
}

/// What an editor keeps from one [`Edit`] to the next, beside the puzzle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Selection {
    /// The tool in hand.
    pub tool: usize,
    /// The cursor, or the spots that the tool has gathered so far.
    pub spots: Vec<usize>,
    /// The number that a further digit would be added to.
    pub typed: Option<i64>,
    /// Anything else that the editor wants to know next time.
    pub memo: serde_json::Value,
}

/// A key under a board.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Key {
    /// What it says. Typing this presses it.
    pub label: String,
    /// The colour that it stands for.
    pub colour: Option<Colour>,
    /// Other keys of a keyboard that press it, by the names that browsers give them.
    pub shortcuts: Vec<String>,
}

impl Key {
    /// One that is painted in a `colour`, if it has one.
    pub fn new(label: impl ToString, colour: Option<Colour>) -> Self {
        Key {
            label: label.to_string(),
            colour,
            shortcuts: Vec::new(),
        }
    }
}

/// A setting of a puzzle, or a command that changes all of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each is what the method of `Editor` with its name declares"
)]
pub enum Widget {
    Number {
        name: String,
        value: usize,
        least: usize,
        most: usize,
    },
    Flag {
        name: String,
        value: bool,
    },
    Choice {
        name: String,
        value: usize,
        options: Vec<String>,
    },
    Command {
        name: String,
    },
}

/// All that stands round the picture of an editor.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Panel {
    /// How to use the tool in hand.
    pub instructions: String,
    /// The names of the tools, if there are several.
    pub tools: Vec<String>,
    /// The rows of keys.
    pub keys: Vec<Vec<Key>>,
    /// The settings and commands.
    pub widgets: Vec<Widget>,
    /// Whether the selection is a cursor, which [`Edit::Point`] moves.
    pub has_cursor: bool,
    /// The spots that look like a slip.
    pub marked: Vec<usize>,
    /// The command that makes the puzzle [easier](crate::Puzzle::eased).
    pub remedy: Option<String>,
}

/// A number that a digit has begun or added to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Typed {
    /// The number as it now stands.
    pub value: i64,
    /// Whether it takes the place of the number that the digit before gave.
    pub is_continued: bool,
    /// Whether no further digit could follow.
    pub is_complete: bool,
}

/// What [`Puzzle::edit`](crate::Puzzle::edit) works with.
///
/// It is an *immediate-mode* interface: one call both declares a tool, a key or a setting, and says
/// what the user has just done with it. The puzzle's method is called afresh for each edit.
pub struct Editor {
    /// The puzzle may change this.
    pub selection: Selection,
    edit: Option<Edit>,
    typed: Option<i64>,
    pub(crate) panel: Panel,
    pub(crate) refusal: Option<String>,
}

impl Editor {
    pub(crate) fn new(mut selection: Selection, edit: Option<Edit>) -> Self {
        if let Some(Edit::Tool(tool)) = edit {
            selection = Selection {
                tool,
                ..Selection::default()
            };
        }
        // Anything but a digit ends a number.
        let typed = selection.typed.take_if(|_| edit.is_some());
        Editor {
            selection,
            edit,
            typed,
            panel: Panel::default(),
            refusal: None,
        }
    }

    /// Says how to use the tool in hand.
    pub fn instruct(&mut self, instructions: impl ToString) {
        self.panel.instructions = instructions.to_string();
    }

    /// Says why the edit changes nothing.
    pub fn refuse(&mut self, reason: impl ToString) {
        self.refusal = Some(reason.to_string());
    }

    /// Marks a spot that looks like a slip.
    pub fn mark(&mut self, spot: usize) {
        self.panel.marked.push(spot);
    }

    /// Offers some tools, and returns the number of the one in hand.
    pub fn tool(&mut self, names: &[&str]) -> usize {
        if names.len() > 1 {
            self.panel.tools = names.iter().map(|&own| own.into()).collect();
        }
        self.selection.tool = self.selection.tool.min(names.len().saturating_sub(1));
        self.selection.tool
    }

    /// The spot that was tapped, or those that were dragged across, on a picture of so many `spots`.
    pub fn touched(&mut self, spots: usize) -> Vec<usize> {
        self.selection.spots.retain(|&own| own < spots);
        match &self.edit {
            Some(Edit::Touch(touched)) => {
                touched.iter().copied().filter(|&own| own < spots).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Makes the selection a cursor among so many `spots`, which goes where the user touches or points.
    pub fn cursor(&mut self, spots: usize) -> usize {
        let moved = match &self.edit {
            Some(Edit::Touch(touched)) => touched.last(),
            Some(Edit::Point(spot)) => Some(spot),
            _ => None,
        };
        let cursor = moved
            .or(self.selection.spots.first())
            .map_or(0, |&own| own.min(spots.saturating_sub(1)));
        self.move_cursor(cursor);
        cursor
    }

    /// Puts the cursor on a spot.
    pub fn move_cursor(&mut self, spot: usize) {
        (self.selection.spots, self.panel.has_cursor) = (vec![spot], true);
    }

    /// Begins a further row of keys.
    pub fn next_row(&mut self) {
        self.panel.keys.push(Vec::new());
    }

    /// Offers a key, and says whether it was pressed.
    pub fn offer(&mut self, key: Key) -> bool {
        let row = self.panel.keys.len().max(1) - 1;
        let is_pressed =
            matches!(&self.edit, Some(Edit::Key(own, label)) if *own == row && *label == key.label);
        self.panel.keys.resize(row + 1, Vec::new());
        self.panel.keys[row].push(key);
        is_pressed
    }

    /// The same for a plain key.
    pub fn key(&mut self, label: impl ToString) -> bool {
        self.key_with(label, &[])
    }

    /// The same for a key that has [shortcuts](Key::shortcuts).
    pub fn key_with(&mut self, label: impl ToString, shortcuts: &[&str]) -> bool {
        let shortcuts = shortcuts.iter().map(|&own| own.into()).collect();
        self.offer(Key {
            shortcuts,
            ..Key::new(label, None)
        })
    }

    /// The same for the key that erases.
    pub fn eraser(&mut self) -> bool {
        self.key_with("Erase", &["Delete", ".", "0"])
    }

    /// Offers the digits with which a number in `range` is typed.
    pub fn digits(&mut self, range: RangeInclusive<i64>) -> Option<Typed> {
        let (least, most) = range.into_inner();
        let digits = (1..=9)
            .chain([0])
            .filter(|own| most > 9 || (least..=most).contains(own));
        let digit = digits.fold(None, |pressed, own| {
            self.key(own).then_some(own).or(pressed)
        })?;
        let longer = |number: i64, digit| {
            number
                .checked_mul(10)?
                .checked_add(digit)
                .filter(|&own| own <= most)
        };
        let continued = self.typed.and_then(|own| longer(own, digit));
        let value = continued.unwrap_or(digit);
        let is_complete = value == 0 || longer(value, 0).is_none();
        self.selection.typed = (!is_complete).then_some(value);
        let is_continued = continued.is_some() && self.typed >= Some(least);
        (value >= least).then_some(Typed {
            value,
            is_continued,
            is_complete,
        })
    }

    fn widget(&mut self, name: &str, widget: Widget) -> Option<usize> {
        self.panel.widgets.push(widget);
        match &self.edit {
            Some(Edit::Set(own, value)) if own == name => Some(*value),
            _ => None,
        }
    }

    /// Offers a setting that is a number, and returns its value after the edit.
    pub fn number(&mut self, name: &str, value: usize, range: RangeInclusive<usize>) -> usize {
        let (least, most) = range.into_inner();
        let set = self.widget(
            name,
            Widget::Number {
                name: name.into(),
                value,
                least,
                most,
            },
        );
        set.map_or(value, |own| own.min(most).max(least))
    }

    /// The same for a setting that is on or off.
    pub fn flag(&mut self, name: &str, value: bool) -> bool {
        self.widget(
            name,
            Widget::Flag {
                name: name.into(),
                value,
            },
        )
        .map_or(value, |own| own > 0)
    }

    /// The same for one of some `options`, each with its name.
    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        name: &str,
        value: T,
        options: &[(T, &str)],
    ) -> T {
        let widget = Widget::Choice {
            name: name.into(),
            value: options.iter().position(|own| own.0 == value).unwrap_or(0),
            options: options.iter().map(|own| own.1.into()).collect(),
        };
        let chosen = self.widget(name, widget).and_then(|at| options.get(at));
        chosen.map_or(value, |own| own.0.clone())
    }

    /// Offers a command beside the settings, and says whether it was given.
    pub fn command(&mut self, name: &str) -> bool {
        self.widget(name, Widget::Command { name: name.into() })
            .is_some()
    }

    /// The same for the command that does what [`Puzzle::eased`](crate::Puzzle::eased) does. The spots of
    /// the puzzle's game must keep their numbers.
    pub fn remedy(&mut self, name: &str) -> bool {
        self.panel.remedy = Some(name.into());
        self.command(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(keys: &str, range: RangeInclusive<i64>) -> Vec<(i64, bool)> {
        let mut selection = Selection::default();
        let press = |key: char| {
            let mut editor = Editor::new(selection.clone(), Some(Edit::Key(0, key.into())));
            let typed = editor.digits(range.clone());
            selection = editor.selection;
            typed.map(|own| (own.value, own.is_continued))
        };
        keys.chars().filter_map(press).collect()
    }

    #[test]
    fn digits_join_while_the_number_stays_in_its_range() {
        assert_eq!(
            typed("1213", 1..=12),
            [(1, false), (12, true), (1, false), (3, false)]
        );
        assert_eq!(typed("1x2", 1..=12), [(1, false), (2, false)]);
        assert_eq!(typed("015", 10..=20), [(15, false)]);
    }
}
