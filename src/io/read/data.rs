//! A file that gives one entry of a model's `data`.

use std::path::Path;

use super::json::audit;
use super::{bytes, text};
use crate::control::{Control, Options};
use crate::error::Result;
use crate::puzzle::Source;
use crate::puzzles::read_table;

/// The JSON of a file that is JSON already, or else a table.
pub(crate) fn read(path: &Path) -> Result<String> {
    let json = || {
        let (text, _) = text::decoded(&bytes::read(path, &Control::new(&Options::default()))?)?;
        let source = Source::new(&text, 1);
        match path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
            || text.trim_start().starts_with(['[', '{'])
        {
            true => audit(&source, &text).map(|()| text.clone()),
            false => read_table(&source).map(|table| table.to_string()),
        }
    };
    json().map_err(|error| error.in_file(bytes::name_of(path)))
}
