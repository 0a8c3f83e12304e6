//! What an engine has registered.

use itertools::Itertools;
use serde::Serialize;

use super::Engine;
use super::registry::PuzzleType;
use super::route::Reductions;
use crate::control::Control;
use crate::error::{ErrorKind, Result};
use crate::io::read::Input;
use crate::model::Query;
use crate::puzzles::Kind;
use crate::show::words::titled;

/// The puzzles and backends of an engine. It serialises as `engine list --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Catalogue<'a> {
    /// In the order of registration.
    pub puzzles: Vec<PuzzleEntry<'a>>,
    /// In the order of preference.
    pub backends: Vec<BackendEntry<'a>>,
}

/// One kind of puzzle in a [`Catalogue`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PuzzleEntry<'a> {
    /// The `puzzle` field of its model files.
    pub name: &'a str,
    /// The backends that take one of its examples.
    pub backends: Vec<&'a str>,
    /// The formats that it is read from.
    pub formats: Vec<&'a str>,
    /// The names of its built-in models.
    pub examples: Vec<&'a str>,
}

/// How one kind of puzzle is presented to people, from [`Engine::about`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct About<'a> {
    /// The `puzzle` field of its model files.
    pub name: &'a str,
    /// What it is called.
    pub title: String,
    /// What its objective is called, as in "a side of 4".
    pub objective: &'a str,
    /// The names of its built-in models.
    pub examples: Vec<&'a str>,
}

/// One backend in a [`Catalogue`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BackendEntry<'a> {
    /// What [`Options::backend`](crate::Options::backend) calls it.
    pub name: &'a str,
    /// The kinds of model that it takes without a reduction.
    pub models: Vec<String>,
}

impl Engine {
    /// How the puzzle called `name` is presented. Its rules are the description in its [schema](Self::schema).
    pub fn about(&self, name: &str) -> Result<About<'_>> {
        let kind = self.puzzle_named(name)?;
        let ((title, objective), own) = (kind.words(), kind.kind().map_or(kind.name(), Kind::name));
        Ok(About {
            name: kind.name(),
            title: title.map_or_else(|| titled(own), String::from),
            objective,
            examples: kind.examples().into_iter().map(|own| own.0).collect(),
        })
    }

    /// What is registered. It encodes each example, to see which backends take it.
    pub fn catalogue(&self, control: &Control) -> Result<Catalogue<'_>> {
        let puzzles = self.puzzles().map(|kind| entry(self, kind, control));
        let backends = self.backends().map(|backend| BackendEntry {
            name: backend.name(),
            models: backend.models().iter().map(ToString::to_string).collect(),
        });
        Ok(Catalogue {
            puzzles: puzzles.try_collect()?,
            backends: backends.collect(),
        })
    }
}

/// A backend is listed if it takes one of the puzzle's examples.
fn entry<'a>(
    engine: &'a Engine,
    kind: &dyn PuzzleType,
    control: &Control,
) -> Result<PuzzleEntry<'a>> {
    let examples = kind
        .examples()
        .into_iter()
        .map(|(name, _)| name)
        .collect_vec();
    let mut puzzles = Vec::new();
    for name in &examples {
        puzzles.push(engine.load(Input::example(*name), control)?.puzzle);
    }
    let mut backends = Vec::new();
    for backend in &engine.backends {
        for puzzle in &puzzles {
            let routed = Engine::first_encoding(&**puzzle, control, &mut |_, encoding| {
                let (model, reductions) = (&encoding.model, &Reductions::default());
                let plan = engine.plan(backend, model.kind())?;
                plan.build(model, Query::Best, reductions, control)
                    .map(drop)
            });
            match routed {
                Err(error) if error.kind() == ErrorKind::Unsupported => continue,
                taken => taken?,
            };
            backends.push(backend.name());
            break;
        }
    }
    let own = kind.formats().into_iter().map(|format| format.name);
    Ok(PuzzleEntry {
        name: kind.name(),
        backends,
        formats: ["json"].into_iter().chain(own).unique().collect(),
        examples,
    })
}
