//! The registered types of puzzle, and which of them reads an entry.

use std::marker::PhantomData;
use std::sync::Arc;

use itertools::Itertools;
use schemars::{Schema, SchemaGenerator};

use super::{Engine, Instance, Wishes};
use crate::control::Control;
use crate::error::{Error, Result, nearest};
use crate::io::read::json::Object;
use crate::io::read::{
    self, Document, Entry, FromJson, Input, KnownFormat, Origin, Reading, bytes, guess,
};
use crate::json;
use crate::puzzle::erased::AnyPuzzle;
use crate::puzzle::{Generator, Puzzle, Source, deal};

type Made = Result<Arc<dyn AnyPuzzle>>;

/// What a [`Puzzle`] type can do before there is a value of it.
pub(crate) trait PuzzleType: Send + Sync {
    fn name(&self) -> &'static str;

    fn aliases(&self) -> &'static [&'static str];

    /// Each example's name and model.
    fn examples(&self) -> Vec<(&'static str, &'static str)>;

    fn formats(&self) -> Vec<KnownFormat>;

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema;

    fn json_reader(&self) -> FromJson;

    /// The puzzle in its text format of this name. It has not been validated.
    fn read_text(&self, format: &str, source: &mut Source<'_>) -> Made;

    fn generator(&self) -> Generator;
}

impl<P: Puzzle> PuzzleType for PhantomData<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn aliases(&self) -> &'static [&'static str] {
        P::ALIASES
    }

    fn examples(&self) -> Vec<(&'static str, &'static str)> {
        [&[(P::NAME, P::EXAMPLE)], P::OTHER_EXAMPLES].concat()
    }

    fn formats(&self) -> Vec<KnownFormat> {
        KnownFormat::all_of::<P>()
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        P::json_schema(generator)
    }

    fn json_reader(&self) -> FromJson {
        read::from_json::<P>
    }

    fn read_text(&self, format: &str, source: &mut Source<'_>) -> Made {
        let format = P::FORMATS.iter().find(|own| own.name == format);
        let format =
            format.ok_or_else(|| Error::internal("a puzzle was given another's format"))?;
        Ok(Arc::new((format.read)(source)?))
    }

    fn generator(&self) -> Generator {
        deal::<P>
    }
}

/// The error for a name that is none of `known`.
fn unknown(what: &str, name: &str, known: &[&str]) -> Error {
    Error::input(format!("there is no {what} `{name}`"))
        .with_help(format!("the {what}s are {}", known.join(", ")))
        .suggesting(name, known.iter().copied())
}

impl Engine {
    /// Registers a puzzle, in place of any of the same name.
    pub fn puzzle<P: Puzzle>(self) -> Self {
        self.puzzle_type(Arc::new(PhantomData::<P>))
    }

    fn puzzle_type(mut self, puzzle: Arc<dyn PuzzleType>) -> Self {
        self.puzzles.retain(|old| old.name() != puzzle.name());
        self.puzzles.push(puzzle);
        self
    }

    pub(crate) fn puzzles(&self) -> impl Iterator<Item = &dyn PuzzleType> {
        self.puzzles.iter().map(|puzzle| &**puzzle)
    }

    pub(crate) fn puzzle_named(&self, name: &str) -> Result<&dyn PuzzleType> {
        let named = self.puzzles().find(|puzzle| puzzle.name() == name);
        named
            .or_else(|| {
                self.puzzles()
                    .find(|puzzle| puzzle.aliases().contains(&name))
            })
            .ok_or_else(|| {
                unknown(
                    "puzzle",
                    name,
                    &self.puzzles().map(|p| p.name()).collect_vec(),
                )
            })
    }

    pub(crate) fn formats(&self) -> Vec<KnownFormat> {
        self.puzzles().flat_map(|puzzle| puzzle.formats()).collect()
    }

    fn example(&self, name: &str) -> Result<Document> {
        let name = self.puzzle_named(name).map_or(name, |puzzle| puzzle.name());
        let mut known = Vec::new();
        for puzzle in self.puzzles() {
            for (example, model) in puzzle.examples() {
                if example == name {
                    return Ok(Document::example(name, puzzle.name(), model));
                }
                known.push(example);
            }
        }
        Err(unknown("example", name, &known))
    }

    /// Unpacks and decodes `input`, and finds its format and the puzzles in it.
    pub fn open(&self, input: Input, control: &Control) -> Result<Document> {
        let (name, formats, format) = (input.name, self.formats(), input.format.as_deref());
        let strict = input.is_strict.then(|| guess::strict(format, &formats));
        let strict = strict.transpose()?;
        let decoded = |content: Vec<u8>| {
            strict.map_or(Ok(()), |(_, verify)| verify(&content))?;
            let format = strict.map(|(name, _)| name).or(format);
            Document::new(&name, content, format, &formats, control)
        };
        let document = match input.origin {
            Origin::Example => Ok(self.example(&name)?),
            Origin::Bytes(content) => bytes::within_limit(content).and_then(decoded),
            Origin::File(path) => bytes::read(&path, control).and_then(decoded),
        };
        let mut document = document.map_err(|error| error.in_file(name))?;
        document.settings = input.settings;
        Ok(document)
    }

    /// The one puzzle in `input`. It is an error if there are several.
    pub fn load(&self, input: Input, control: &Control) -> Result<Instance> {
        self.read(&self.open(input, control)?.only()?)
    }

    /// Deals a random puzzle of the kind called `name` that is solvable and not yet solved. The
    /// seed of `control` decides which.
    pub fn generate(&self, name: &str, wishes: &Wishes, control: &Control) -> Result<Instance> {
        let generator = self.puzzle_named(name)?.generator();
        self.deal_until_good(generator, wishes, None, control)
            .map(Instance::new)
    }

    /// Deals a random puzzle of the size and rules of `like`.
    pub fn deal(&self, like: &Instance, control: &Control) -> Result<Instance> {
        let (like, wishes) = (&*like.puzzle, &Wishes::default());
        self.deal_until_good(like.generator(), wishes, Some(like), control)
            .map(Instance::new)
    }

    /// The valid puzzle in `entry`.
    pub fn read(&self, entry: &Entry<'_>) -> Result<Instance> {
        let mut source = entry.source();
        let puzzle = match entry.reading {
            Reading::Text(format) => self.read_text(format, &mut source),
            Reading::Json(implied) => self.read_json(implied, &mut source),
        };
        let puzzle = puzzle.and_then(|puzzle| puzzle.doubt().map(|()| puzzle));
        let puzzle = puzzle.map_err(|error| {
            let error = entry.locate(error);
            match entry.announcement(&[]) {
                Some(guess) => {
                    let help = error
                        .help()
                        .into_iter()
                        .chain([&*format!("the file was {guess}")])
                        .join("; ");
                    error.with_help(help)
                }
                None => error,
            }
        })?;
        let announcement = entry.announcement(&source.assumptions);
        let placed = (announcement.iter().chain(&source.warnings))
            .map(|text| format!("{}: {text}", entry.file));
        let general = puzzle
            .warnings()
            .into_iter()
            .map(|text| format!("{}: {text}", entry.label()));
        let warnings = placed.chain(general).collect();
        Ok(Instance {
            puzzle,
            warnings,
            no_count: source.no_count.map(|error| entry.locate(error)),
        })
    }

    fn read_text(&self, format: KnownFormat, source: &mut Source<'_>) -> Made {
        let kind = self.puzzle_named(format.puzzle)?;
        let puzzle = kind.read_text(format.name, source)?;
        read::with_settings(puzzle, kind.json_reader(), source.settings)
    }

    fn read_json(&self, implied: Option<&str>, source: &mut Source<'_>) -> Made {
        let object = Object::parse(source)?;
        let puzzle = match (source.setting("puzzle"), object.get("puzzle"), implied) {
            (Some(name), ..) => self.puzzle_named(name).map_err(|e| e.in_field("-D puzzle")),
            (None, Some(name), _) => json::read::<String>(name)
                .map_err(Error::from)
                .and_then(|name| self.puzzle_named(&name))
                .map_err(|error| error.in_field("puzzle")),
            (None, None, Some(name)) => self.puzzle_named(name),
            (None, None, None) => {
                let mut formats = self.formats().into_iter();
                return match formats.find(|f| f.is_json() && (f.fits)(source.text())) {
                    Some(format) => self.read_text(format, source),
                    None => Err(self.unnamed(&object)),
                };
            }
        };
        read::from_object(&object, source, puzzle?.json_reader(), source.settings)
    }

    fn unnamed(&self, object: &Object<'_>) -> Error {
        if object.get("solve").and(object.get("output")).is_some() {
            return Error::input("this is FlatZinc as JSON, which is not read")
                .with_help("have MiniZinc write a plain .fzn file");
        }
        let error = Error::input("missing field `puzzle`");
        match nearest("puzzle", object.0.iter().map(|member| &*member.name)) {
            Some(near) => error
                .in_field(near)
                .with_help(format!("did you mean `puzzle` for `{near}`?")),
            None => error.with_help(format!(
                "the puzzles are {}",
                self.puzzles().map(|p| p.name()).join(", ")
            )),
        }
    }
}
