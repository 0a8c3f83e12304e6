//! The form of a kind file.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::puzzles::common::by_type::by_type;

pub(super) type Expressions = IndexMap<String, String>;

#[derive(Debug, Deserialize)]
pub(super) struct File {
    pub name: String,
    pub about: String,
    pub example: Option<Value>,
    pub fields: IndexMap<String, Field>,
    /// What a board must be like, in words, with the condition for each.
    #[serde(default)]
    pub needs: Expressions,
    #[serde(default)]
    pub define: Expressions,
    /// For each cell, a number. Borders are drawn between those that differ.
    pub boxes: Option<String>,
    pub cells: Option<Cells>,
    pub lines: Option<Lines>,
    #[serde(default)]
    pub rules: IndexMap<String, Rule>,
    /// What most solutions are like, in words, with the condition for each. The search tries it first.
    #[serde(default)]
    pub likely: Expressions,
    pub deal: Option<Deal>,
    // The rest is for a kind of moves.
    pub variables: Option<Value>,
    #[serde(default)]
    pub start: Expressions,
    pub moves: Option<Value>,
    pub always: Option<String>,
    pub goal: Option<String>,
    /// The cell that each state is drawn at.
    pub trail: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Field {
    #[serde(rename = "type")]
    pub form: Option<Form>,
    /// The least number that it may hold, and the greatest.
    pub numbers: Option<[i64; 2]>,
    /// The other things that a cell may hold, between spaces.
    #[serde(default)]
    pub marks: String,
    /// The characters that may follow a number.
    #[serde(default)]
    pub signs: String,
    /// Other spellings of marks and signs.
    #[serde(default)]
    pub also: IndexMap<String, String>,
    pub look: Option<Looks>,
    pub default: Option<Value>,
    /// How many cells each group has.
    pub size: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Form {
    Grid,
    Regions,
    Outside,
    Runs,
    Groups,
    Colours,
    Number,
    Flag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Look {
    // Of what is in a cell.
    Number,
    Corner,
    Down,
    Across,
    Wall,
    Island,
    White,
    Black,
    Tree,
    Empty,
    Shade,
    Lamp,
    Star,
    Tent,
    Area,
    NumberedArea,
    Paint,
    // Of a group of cells.
    Less,
    WhiteDot,
    BlackDot,
    Thermometer,
    Arrow,
    Cage,
    // Of a flag.
    Diagonals,
}

#[derive(Debug)]
pub(super) enum Looks {
    Always(Look),
    /// For each value from 0.
    ByValue(Vec<Look>),
    /// For each mark, and for `number`.
    ByMark(IndexMap<String, Look>),
    Unknown(String),
}

fn named_look(name: String) -> Looks {
    serde_json::from_value(Value::from(&name[..])).map_or(Looks::Unknown(name), Looks::Always)
}

by_type!(Looks, "a look, a list of looks or a table of them",
    text: named_look, list: Looks::ByValue, object: Looks::ByMark);

#[derive(Debug)]
pub(super) enum Words {
    /// A wording in which `v` is the value.
    Wording(String),
    ByValue(Vec<String>),
}

by_type!(Words, "a text, or a list of texts", text: Words::Wording, list: Words::ByValue);

#[derive(Debug, Deserialize)]
pub(super) struct Cells {
    /// The values that the cell `p` may have.
    pub values: String,
    /// Whether a number in `grid` is its cell's value.
    #[serde(default)]
    pub givens: bool,
    pub look: Option<Looks>,
    pub words: Option<Words>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Lines {
    /// The pairs of places that a line may join. By default, all neighbours.
    pub pairs: Option<String>,
    /// Whether they join the corners of cells, and not their middles.
    #[serde(default)]
    pub corners: bool,
    /// How many may join one pair. By default, 1.
    pub most: Option<String>,
    /// For each number of lines from 0.
    #[serde(default)]
    pub words: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Rule {
    #[serde(rename = "for")]
    pub loops: Option<String>,
    pub holds: String,
    pub say: String,
}

#[derive(Debug, Deserialize)]
pub(super) struct Deal {
    pub size: Option<usize>,
    pub parts: Option<Parts>,
    #[serde(default)]
    pub define: Expressions,
    #[serde(default)]
    pub blank: Expressions,
    pub wish: Option<String>,
    pub holds: Option<String>,
    #[serde(default)]
    pub clues: Expressions,
    #[serde(default)]
    pub spare: Expressions,
    #[serde(default)]
    pub thin: Expressions,
    pub fewest: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Parts {
    pub shape: PartShape,
    /// The most cells of a part, or of all that a loop goes round.
    pub size: Option<String>,
    /// How many blobs there are, whatever their size.
    pub count: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum PartShape {
    Blobs,
    Rectangles,
    Paths,
    Tour,
    Loop,
}
