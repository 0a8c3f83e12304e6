//! The registered types of puzzle, and which of them reads an entry.

use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use super::kinds::{KindType, is_kind_file};
use super::{Engine, Instance, Wishes};
use crate::control::Control;
use crate::error::{Error, Result, nearest};
use crate::io::read::json::Object;
use crate::io::read::{self, Document, Entry, Input, KnownFormat, Origin, Reading, bytes, guess};
use crate::json::{self, Fault};
use crate::puzzle::erased::AnyPuzzle;
use crate::puzzle::{Format, Generator, Puzzle, Source, deal};
use crate::puzzles::Kind;

/// The fields of a model that are not the puzzle's own.
pub(super) const REMARKS: [&str; 3] = ["puzzle", "$schema", "comment"];

pub(crate) const NO_MODEL: &str = "this is a kind of puzzle, and not a puzzle";

pub(super) type Made = Result<Arc<dyn AnyPuzzle>>;

/// What a [`Puzzle`] type can do before there is a value of it.
pub(crate) trait PuzzleType: Send + Sync {
    fn name(&self) -> &'static str;

    fn aliases(&self) -> &'static [&'static str];

    /// What it and its objective are called, where it says so.
    fn words(&self) -> (Option<&'static str>, &'static str) {
        (None, "an objective")
    }

    /// Each example's name and model.
    fn examples(&self) -> Vec<(&'static str, &'static str)>;

    /// What a deal is to be like, where no other puzzle says.
    fn template(&self) -> Result<Option<Arc<dyn AnyPuzzle>>> {
        Ok(None)
    }

    /// The kind, if it is one from a file.
    fn kind(&self) -> Option<&Kind> {
        None
    }

    fn formats(&self) -> Vec<KnownFormat>;

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema;

    /// The puzzle in the well-formed JSON of a model. It has not been validated.
    fn read_json(&self, model: &str) -> Result<Arc<dyn AnyPuzzle>, Fault>;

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

    fn words(&self) -> (Option<&'static str>, &'static str) {
        (P::TITLE, P::OBJECTIVE)
    }

    fn examples(&self) -> Vec<(&'static str, &'static str)> {
        [&[(P::NAME, P::EXAMPLE)], P::OTHER_EXAMPLES].concat()
    }

    fn formats(&self) -> Vec<KnownFormat> {
        P::FORMATS
            .iter()
            .map(|format| KnownFormat::of(P::NAME, format))
            .collect()
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        P::json_schema(generator)
    }

    fn read_json(&self, model: &str) -> Result<Arc<dyn AnyPuzzle>, Fault> {
        Ok(Arc::new(json::read_file(model, &REMARKS, P::validate)?))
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

    /// Registers a format whose files may hold any puzzle. It reads a model, `puzzle` field and all.
    pub fn model_format(mut self, format: Format<Value>) -> Self {
        self.model_formats.retain(|old| old.name != format.name);
        self.model_formats.push(Arc::new(format));
        self
    }

    pub(super) fn puzzle_type(mut self, puzzle: Arc<dyn PuzzleType>) -> Self {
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
        let of_any = self
            .model_formats
            .iter()
            .map(|format| KnownFormat::of("", format));
        self.puzzles()
            .flat_map(|puzzle| puzzle.formats())
            .chain(of_any)
            .collect()
    }

    fn example(&self, name: &str) -> Result<Document> {
        let named = self.puzzle_named(name).ok();
        let (name, mut known) = (named.map_or(name, |puzzle| puzzle.name()), Vec::new());
        for puzzle in named.into_iter().chain(self.puzzles()) {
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
        let folder = if let Origin::File(path) = &input.origin {
            path.parent().map(Path::to_owned)
        } else {
            None
        };
        let document = match input.origin {
            Origin::Example => Ok(self.example(&name)?),
            Origin::Bytes(content) => bytes::within_limit(content).and_then(decoded),
            Origin::File(path) => bytes::read(&path, control).and_then(decoded),
        };
        let mut document = document.map_err(|error| error.in_file(name))?;
        (document.settings, document.folder) = (input.settings, folder);
        Ok(document)
    }

    /// The one puzzle in `input`. It is an error if there are several.
    pub fn load(&self, input: Input, control: &Control) -> Result<Instance> {
        self.read(&self.open(input, control)?.only()?)
    }

    /// Deals a random puzzle of the kind called `name` that is solvable and not yet solved. The
    /// seed of `control` decides which.
    pub fn generate(&self, name: &str, wishes: &Wishes, control: &Control) -> Result<Instance> {
        let kind = self.puzzle_named(name)?;
        self.deal_as_wished(
            kind.generator(),
            wishes,
            kind.template()?.as_deref(),
            control,
        )
    }

    /// Deals a random puzzle of the size and rules of `like`.
    pub fn deal(&self, like: &Instance, control: &Control) -> Result<Instance> {
        self.deal_with(like, &Wishes::default(), control)
    }

    /// The same with some `wishes`, such as a difficulty.
    pub fn deal_with(
        &self,
        like: &Instance,
        wishes: &Wishes,
        control: &Control,
    ) -> Result<Instance> {
        let like = &*like.puzzle;
        self.deal_as_wished(like.generator(), wishes, Some(like), control)
    }

    /// The valid puzzle in `entry`.
    pub fn read(&self, entry: &Entry<'_>) -> Result<Instance> {
        let mut source = entry.source();
        let puzzle = match entry.reading {
            Reading::Text(format) => self.read_text(format, entry.folder, &mut source),
            Reading::Json(implied) => self.read_json(implied, entry.folder, &mut source),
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

    /// The registered form of a `format` that may hold any puzzle.
    pub(super) fn model_format_of(&self, format: KnownFormat) -> Option<&Format<Value>> {
        let mut all = self.model_formats.iter().map(|own| &**own);
        all.find(|own| format.puzzle.is_empty() && own.name == format.name)
    }

    fn read_text(
        &self,
        format: KnownFormat,
        folder: Option<&Path>,
        source: &mut Source<'_>,
    ) -> Made {
        if let Some(own) = self.model_format_of(format) {
            let model = (own.read)(source)?.to_string();
            let mut written = Source::new(&model, 1);
            written.settings = source.settings;
            return self.read_json(None, folder, &mut written);
        }
        let kind = self.puzzle_named(format.puzzle)?;
        let puzzle = kind.read_text(format.name, source)?;
        read::with_settings(puzzle, &|model| kind.read_json(model), source.settings)
    }

    /// The name of a kind's file is followed only where the model has a `folder`.
    fn read_json(
        &self,
        implied: Option<&str>,
        folder: Option<&Path>,
        source: &mut Source<'_>,
    ) -> Made {
        let object = Object::parse(source)?;
        let (name, field) = match (source.setting("puzzle"), object.get("puzzle"), implied) {
            (Some(name), ..) => (name.into(), "-D puzzle"),
            (None, Some(name), _) => (
                json::read::<String>(name).map_err(|fault| fault.error.in_field("puzzle"))?,
                "puzzle",
            ),
            (None, None, Some(name)) => (name.into(), "puzzle"),
            (None, None, None) => {
                let mut formats = self.formats().into_iter();
                return match formats.find(|f| f.is_json() && (f.fits)(source.text())) {
                    Some(format) => self.read_text(format, folder, source),
                    None => Err(self.unnamed(&object)),
                };
            }
        };
        let in_model = |error: Error| {
            if error.place().file.is_some() {
                error
            } else {
                error.in_field(field)
            }
        };
        let loaded;
        let kind = match self.puzzle_named(&name) {
            Err(_) if is_kind_file(&name) => {
                loaded = KindType::load(&name, folder).map_err(in_model)?;
                &loaded
            }
            named => named.map_err(in_model)?,
        };
        read::from_object(
            &object,
            source,
            &|model| kind.read_json(model),
            source.settings,
        )
    }

    fn unnamed(&self, object: &Object<'_>) -> Error {
        if object.get("solve").and(object.get("output")).is_some() {
            return Error::input("this is FlatZinc as JSON, which is not read")
                .with_help("have MiniZinc write a plain .fzn file");
        }
        if object.get("about").and(object.get("fields")).is_some() {
            return Error::input(NO_MODEL).with_help(
                "a model names it in its field `puzzle`, and `engine generate` deals one",
            );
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
