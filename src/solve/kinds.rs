//! Kinds of puzzle that are files, as registered types.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value};

use super::Engine;
use super::registry::{Made, PuzzleType, REMARKS};
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::io::read::{KnownFormat, bytes, text};
use crate::json::{self, Fault};
use crate::puzzle::erased::AnyPuzzle;
use crate::puzzle::{Generator, Puzzle, Source, deal};
use crate::puzzles::{Board, Journey, Kind};

pub(crate) fn is_kind_file(name: &str) -> bool {
    name.ends_with(".toml")
}

pub(super) struct KindType {
    /// What a model calls it.
    name: &'static str,
    /// A built-in kind is read only when it is needed.
    kind: OnceLock<Kind>,
}

impl KindType {
    fn of(kind: Kind) -> Self {
        KindType {
            name: kind.reference(),
            kind: kind.into(),
        }
    }

    pub fn load(name: &str, folder: Option<&Path>) -> Result<Self> {
        let refusal = || {
            Error::input("the file of a kind is read only for a model that is given by its path")
        };
        let path = folder.ok_or_else(refusal)?.join(name);
        let file = path.display().to_string();
        if !path.is_file() {
            return Err(Error::input(format!("there is no file `{file}`"))
                .with_help("the file of a kind is found from the model's folder"));
        }
        let text = bytes::read(&path, &Control::new(&Options::default()))
            .and_then(|content| text::decoded(&content));
        let kind = Kind::read(&file, &text.map_err(|error| error.in_file(&file))?.0)?;
        Ok(Self::of(kind.at_path(name)))
    }

    fn own(&self) -> &Kind {
        self.kind
            .get_or_init(|| Kind::built_in(self.name).expect("only built-in kinds wait to be read"))
    }

    fn erased(&self, board: Board) -> Made {
        Ok(match self.own().has_moves() {
            true => Arc::new(Journey::new(board)),
            false => Arc::new(board),
        })
    }
}

impl PuzzleType for KindType {
    fn name(&self) -> &'static str {
        self.name
    }

    fn aliases(&self) -> &'static [&'static str] {
        &[]
    }

    fn examples(&self) -> Vec<(&'static str, &'static str)> {
        Vec::from_iter(self.own().example().map(|model| (self.name, model)))
    }

    fn template(&self) -> Result<Option<Arc<dyn AnyPuzzle>>> {
        self.erased(self.own().blank()?).map(Some)
    }

    fn kind(&self) -> Option<&Kind> {
        Some(self.own())
    }

    fn formats(&self) -> Vec<KnownFormat> {
        let mut rows = KnownFormat::of(self.name, &Board::FORMATS[0]);
        rows.name = self.name;
        vec![rows]
    }

    fn schema(&self, _: &mut SchemaGenerator) -> Schema {
        self.own().schema()
    }

    fn read_json(&self, model: &str) -> Result<Arc<dyn AnyPuzzle>, Fault> {
        let mut fields: Map<String, Value> = json::read_file(model, &[], |_| Ok(()))?;
        fields.retain(|name, _| !REMARKS.contains(&&name[..]));
        let puzzle = self
            .own()
            .board(&fields.into())
            .and_then(|board| self.erased(board));
        puzzle.map_err(Fault::from)
    }

    fn read_text(&self, _: &str, source: &mut Source<'_>) -> Made {
        self.erased(self.own().read_rows(source)?)
    }

    fn generator(&self) -> Generator {
        if self.own().has_moves() {
            deal::<Journey>
        } else {
            deal::<Board>
        }
    }
}

#[cfg(feature = "cli")]
impl super::Instance {
    /// Writes its model into `folder`, with a copy of its kind's file if it names one.
    pub(crate) fn copy_into(&self, folder: &Path) -> Result<std::path::PathBuf> {
        let (puzzle, mut model): (&dyn std::any::Any, _) = (&*self.puzzle, self.puzzle.to_json()?);
        let board = puzzle
            .downcast_ref()
            .or(puzzle.downcast_ref().map(Journey::board));
        let write = |name: &str, content: &[u8]| {
            let path = folder.join(name);
            crate::io::files::write(&path, |file| file.write_all(content)).map(|()| path)
        };
        if let Some(board) = board.filter(|_| self.puzzle.kind_path().is_some()) {
            write("kind.toml", board.kind().text().as_bytes())?;
            let mut fields = board.fields();
            fields.insert("puzzle".into(), "kind.toml".into());
            model = Value::from(fields).to_string().into();
        }
        write("puzzle.json", &model)
    }
}

impl Engine {
    /// Registers a kind of puzzle, in place of any of the same name.
    pub fn kind(self, kind: Kind) -> Self {
        self.puzzle_type(Arc::new(KindType::of(kind)))
    }

    /// Registers the kind in the file at `path`, under that path.
    pub fn kind_file(self, path: &str) -> Result<Self> {
        Ok(self.puzzle_type(Arc::new(KindType::load(path, Some(Path::new("")))?)))
    }

    /// The text of the file of a registered kind.
    pub fn kind_text(&self, name: &str) -> Result<&str> {
        let in_rust = || Error::input(format!("{name} is written in Rust, and has no kind file"));
        Ok(self.puzzle_named(name)?.kind().ok_or_else(in_rust)?.text())
    }

    pub(super) fn built_in_kinds(self) -> Self {
        Kind::built_in_names().fold(self, |engine, name| {
            engine.puzzle_type(Arc::new(KindType {
                name,
                kind: OnceLock::new(),
            }))
        })
    }
}
