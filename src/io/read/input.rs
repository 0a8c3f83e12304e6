//! What a caller hands over to be read.

use std::path::PathBuf;

use super::{Setting, bytes};

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Bytes(Vec<u8>),
    File(PathBuf),
    Example,
}

/// Something that holds puzzles, in any format that the engine reads.
#[derive(Clone, Debug)]
#[must_use]
pub struct Input {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) format: Option<String>,
    pub(crate) settings: Vec<Setting>,
    pub(crate) is_strict: bool,
}

impl Input {
    fn new(name: String, origin: Origin) -> Self {
        Input {
            name,
            origin,
            format: None,
            settings: Vec::new(),
            is_strict: false,
        }
    }

    /// The content of a file. Errors give its `name`, whose ending helps to tell the format.
    pub fn bytes(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self::new(name.into(), Origin::Bytes(content.into()))
    }

    /// The file at `path`, or standard input for `-`.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::new(bytes::name_of(&path), Origin::File(path))
    }

    /// A built-in model. Every puzzle has one under its own name.
    pub fn example(name: impl Into<String>) -> Self {
        Self::new(name.into(), Origin::Example)
    }

    /// Reads it in this format, whatever its name and content.
    pub fn format(mut self, name: impl Into<String>) -> Self {
        self.format = Some(name.into());
        self
    }

    /// Sets a field of the model, as JSON where that suits the field and else as text.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.push((key.into(), value.into()));
        self
    }
}
