//! The text that the page holds, opened as the engine would open a file.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use engine::edit::Draft;
use engine::puzzles::Kind;
use engine::{Control, Document, Engine, Entry, Error, Input, Instance, Result};
use serde::Deserialize;
use serde_json::{Value, json};

/// What messages call a text that came from no file, and a kind's file.
pub const UNNAMED: &str = "the text";
pub const RULES: &str = "the rules";

pub static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::standard);

/// How the text is read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Source {
    name: Option<String>,
    format: Option<String>,
    index: usize,
    settings: BTreeMap<String, String>,
    /// The kind file, for a model that names one.
    kind: Option<String>,
}

/// An engine that knows the user's own kind, if there is one.
pub struct Equipped {
    pub engine: Engine,
    pub kind: Option<Kind>,
    /// Whether the text is that kind's file, and so stands for its example.
    pub is_kind: bool,
}

/// A text, and one puzzle of it.
pub struct Opened {
    pub own: Equipped,
    pub document: Document,
    pub index: usize,
}

impl Source {
    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(UNNAMED)
    }

    /// Unpacks a file, and finds its encoding.
    pub fn decode(&self, bytes: Vec<u8>, control: &Control) -> Result<Value> {
        // Any text passes for JSON until it is read.
        let document = ENGINE.open(Input::bytes(self.name(), bytes).format("json"), control)?;
        Ok(json!({"text": document.text(), "isKind": Kind::fits(document.text())}))
    }

    pub fn engine(&self, bytes: &[u8]) -> Result<Equipped> {
        let text = String::from_utf8_lossy(bytes);
        let is_kind = self.format.is_none() && Kind::fits(&text);
        let path = text.split('"').find(|own| own.ends_with(".toml"));
        let kind = match self.kind.as_ref().zip(path) {
            _ if is_kind => {
                let kind = Kind::read(self.name(), &text)?;
                let path = format!("{}.toml", kind.name());
                Some(kind.at_path(&path))
            }
            Some((rules, path)) => Some(Kind::read(RULES, rules)?.at_path(path)),
            None => None,
        };
        let engine = kind.iter().cloned().fold(ENGINE.clone(), Engine::kind);
        Ok(Equipped {
            engine,
            kind,
            is_kind,
        })
    }

    pub fn open(&self, bytes: Vec<u8>, control: &Control) -> Result<Opened> {
        let own = self.engine(&bytes)?;
        let input = match own.kind.as_ref().filter(|_| own.is_kind) {
            Some(kind) if kind.example().is_some() => Input::example(kind.reference()),
            Some(kind) => {
                let mut model = kind.blank()?.fields();
                model.insert("puzzle".into(), kind.reference().into());
                Input::bytes("a blank board", Value::from(model).to_string())
            }
            None => self
                .format
                .iter()
                .fold(Input::bytes(self.name(), bytes), Input::format),
        };
        let input = self
            .settings
            .iter()
            .fold(input, |input, (key, value)| input.set(key, value));
        let document = own.engine.open(input, control)?;
        let index = document
            .entries()
            .take(self.index.saturating_add(1))
            .count()
            .saturating_sub(1);
        Ok(Opened {
            own,
            document,
            index,
        })
    }
}

impl Opened {
    pub fn engine(&self) -> &Engine {
        &self.own.engine
    }

    pub fn entry(&self) -> Result<Entry<'_>> {
        self.document
            .entries()
            .nth(self.index)
            .ok_or_else(|| Error::input("there is no puzzle"))
    }

    pub fn instance(&self) -> Result<Instance> {
        self.engine().read(&self.entry()?)
    }

    /// The text as models, with a `draft` in the place of the puzzle, and the kind file if it was one.
    pub fn rewritten(&self, draft: Option<&Draft>) -> Result<Value> {
        let text = self
            .engine()
            .model_file(&self.document, draft.map(|own| (self.index, own)))?;
        let kind = self.own.kind.as_ref().map(Kind::text);
        Ok(json!({"text": text, "kind": kind}))
    }
}
