//! One puzzle of a kind.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value};

use super::file::Form;
use super::rules::{Givens, Owners, Unrolled};
use super::{Answer, Kind, OnGrid, rows};
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Editor, Focus, Format, Game, Logic, Predicate, Puzzle};
use crate::puzzles::language::evaluate::Evaluator;
use crate::puzzles::language::fields::Nested;
use crate::show::{Picture, Text};

/// A puzzle of some [`Kind`]. One of a built-in kind also deserialises from a model, `puzzle` field and all.
#[derive(Clone, Debug)]
pub struct Board {
    pub(super) kind: Kind,
    pub(super) size: [usize; 2],
    /// `rows`, `cols`, the fields in order, and perhaps `sign`.
    pub(super) data: Vec<Nested>,
    unrolled: OnceLock<Result<Arc<Unrolled>>>,
    /// The only turns of its rules that apply, in ascending order.
    pub(super) kept: Option<Vec<usize>>,
    /// What a player has entered.
    pub(super) entered: Vec<Predicate>,
    /// While it is thinned: the clue that each rule belongs to.
    pub(super) owners: Option<Arc<Owners>>,
    /// How the numbers from 0 are written in cells, if not as digits.
    pub(super) faces: Vec<String>,
}

impl Kind {
    /// The board that has these `fields`, which are an object.
    pub fn board(&self, fields: &Value) -> Result<Board> {
        self.data(fields)
            .map(|(size, data)| Board::new(self.clone(), size, data))
    }
}

impl Board {
    /// The kind that it is of.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    pub(super) fn new(kind: Kind, size: [usize; 2], data: Vec<Nested>) -> Self {
        Board {
            kind,
            size,
            data,
            unrolled: OnceLock::new(),
            kept: None,
            entered: Vec::new(),
            owners: None,
            faces: Vec::new(),
        }
    }

    /// The same, with the numbers from 0 written in its cells as these `faces`.
    #[must_use]
    pub fn with_faces(mut self, faces: Vec<String>) -> Self {
        self.faces = faces;
        self
    }

    /// Its fields, as a model file has them. Those that say nothing are left out.
    pub fn fields(&self) -> Map<String, Value> {
        let is_usual = |index: usize| {
            index > 0
                && self.kind.forms[index].0 != "grid"
// Without a grid, the sides tell the size.
&& (self.kind.forms[index].1 != Form::Outside || self.datum("grid").is_some())
                && self
                    .kind
                    .absent(index, self.size)
                    .is_ok_and(|own| own == self.data[2 + index])
        };
        let fields = self
            .kind
            .forms
            .iter()
            .enumerate()
            .filter(|own| !is_usual(own.0));
        fields
            .map(|(index, own)| (own.0.into(), self.kind.written(index, &self.data)))
            .collect()
    }

    /// The cells of a field that is a grid, each as a model file spells it.
    pub fn cells(&self, field: &str) -> Vec<Vec<String>> {
        self.kind
            .file
            .fields
            .get_index_of(field)
            .map(|index| self.kind.spelt(index, &self.data))
            .unwrap_or_default()
    }

    pub(super) fn datum(&self, name: &str) -> Option<&Nested> {
        self.data
            .get(self.kind.file.data_names().position(|own| own == name)?)
    }

    pub(super) fn unrolled(&self) -> Result<&Arc<Unrolled>> {
        self.unrolled
            .get_or_init(|| self.unroll().map(Arc::new))
            .as_ref()
            .map_err(Error::clone)
    }

    pub(super) fn face(&self, value: i64) -> String {
        usize::try_from(value)
            .ok()
            .and_then(|own| self.faces.get(own).cloned())
            .unwrap_or_else(|| self.kind.spelling(value))
    }

    /// What is known of each variable in a whole solution.
    pub(super) fn solved(&self, answer: &Answer) -> Option<Vec<Option<i64>>> {
        Some(
            self.values(self.unrolled().ok()?, answer)
                .ok()?
                .into_iter()
                .map(Some)
                .collect(),
        )
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut fields = Map::deserialize(deserializer)?;
        let kind = fields
            .shift_remove("puzzle")
            .and_then(|name| Kind::built_in(name.as_str()?));
        let kind =
            kind.ok_or_else(|| de::Error::custom("the field `puzzle` names no built-in kind"))?;
        kind.board(&fields.into()).map_err(de::Error::custom)
    }
}

impl JsonSchema for Board {
    fn schema_name() -> Cow<'static, str> {
        "Board".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"type": "object"})
    }
}

impl OnGrid for Board {
    fn to_board(&self) -> Result<Board> {
        Ok(self.clone())
    }

    fn from_board(&self, board: &Board) -> Result<Self> {
        Ok(board.clone())
    }

    fn to_answer(&self, answer: &Answer) -> Answer {
        answer.clone()
    }

    fn from_answer(&self, answer: Answer) -> Answer {
        answer
    }

    fn with_entries(&self, answer: &Answer) -> Self {
        let entered = self
            .unrolled()
            .ok()
            .and_then(|unrolled| Some(unrolled.entries(&self.known(unrolled, answer).ok()?)));
        Board {
            entered: entered.unwrap_or_default(),
            ..self.clone()
        }
    }
}

impl Puzzle for Board {
    const NAME: &'static str = "board";
    const EXAMPLE: &'static str = r#"{"puzzle": "akari", "grid": ["...", ".4.", "..."]}"#;
    const FORMATS: &'static [Format<Self>] = &[rows::FORMAT];

    type Solution = Answer;

    fn kind_name(&self) -> &'static str {
        self.kind.name
    }

    fn kind_path(&self) -> Option<&str> {
        self.kind.path
    }

    fn validate(&self) -> Result<()> {
        self.unrolled().map(drop)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Answer>> {
        let unrolled = self.unrolled()?;
        self.model(Givens::Fixed, None, control, |values| {
            self.answer(unrolled, &Vec::from_iter(values.into_iter().map(Some)))
        })
    }

    fn check(&self, answer: &Answer) -> Result<(), String> {
        self.judge(&self.values(self.unrolled().map_err(|error| error.to_string())?, answer)?)
    }

    fn render(&self, answer: &Answer) -> Text {
        self.solved(answer)
            .and_then(|known| Some(self.view(&known, &Focus::default())?.text(None)))
            .unwrap_or_default()
    }

    fn rules(&self) -> Vec<String> {
        let (turns, mut evaluator) = (
            self.unrolled().map_or(&[][..], |own| &own.turns),
            Evaluator::new(&self.data, [], []),
        );
        turns
            .iter()
            .map(|turn| {
                format!(
                    "{}: {}",
                    self.kind.rules[turn.0].name,
                    self.sentence(&mut evaluator, turn)
                )
            })
            .collect()
    }

    fn with_rules(&self, kept: &[usize]) -> Option<Self> {
        Some(Board {
            kept: Some(kept.into()),
            ..self.clone()
        })
    }

    fn picture(&self, answer: &Answer) -> Option<Picture> {
        self.grid_picture(answer)
    }

    fn unsolved_picture(&self) -> Option<Picture> {
        self.view(&[], &Focus::default())?.picture(None)
    }

    fn logic(&self) -> Option<Result<Box<dyn Logic + '_>>> {
        Some(self.grid_logic())
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        self.grid_edit(editor)
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        self.grid_game()
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        let like = dealer
            .template()
            .ok_or_else(|| Error::unsupported("a board is dealt by the name of its kind"))?;
        like.as_set(dealer)?.dealt(dealer)
    }
}
