//! The bytes of a file, within the stated limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::control::Control;
use crate::error::{Error, Result};

/// The most that a file may hold, after unpacking.
pub(super) const MOST_BYTES: u64 = 256 << 20;

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file at `path`.
pub(crate) fn name_of(path: &Path) -> String {
    if is_standard_input(path) {
        return "standard input".into();
    }
    path.display().to_string()
}

/// The system's words for a failure, without its error number.
pub(crate) fn described(cause: &io::Error) -> String {
    let text = cause.to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}

pub(super) fn too_large(what: &str) -> Error {
    Error::input(format!("the file {what} past the limit of 256 MiB"))
}

pub(super) fn unreadable(cause: io::Error) -> Error {
    Error::input(format!("cannot be read: {}", described(&cause)))
}

/// All of the file at `path`, or of standard input for `-`.
pub(crate) fn read(path: &Path, control: &Control) -> Result<Vec<u8>> {
    let (reader, size): (Box<dyn Read>, u64) = if is_standard_input(path) {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        (Box::new(file), size)
    };
    if size > MOST_BYTES {
        return Err(too_large("is"));
    }
    control.reserve(size as usize)?;
    all_of(reader, size as usize)
}

pub(super) fn all_of(reader: impl Read, expected: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected);
    // A pipe or a device has no size to go by.
    let mut limited = reader.take(MOST_BYTES + 1);
    limited.read_to_end(&mut bytes).map_err(unreadable)?;
    within_limit(bytes)
}

pub(crate) fn within_limit(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if bytes.len() as u64 > MOST_BYTES {
        return Err(too_large("is"));
    }
    Ok(bytes)
}
