//! All the faults in the fields of a file.
//!
//! A typed value cannot be read on after a fault. So it is read again, without what was at fault.

use super::Fault;
use crate::error::{Error, Result};

const MOST_READINGS: usize = 2 * Error::MOST;

/// Reads the text without the values at some places, and then validates it if it is told to.
pub(super) type Reading<'a> = &'a dyn Fn(&[usize], bool) -> Result<Result<()>, Fault>;

/// Whether `path` names the field `outer`, or something inside it.
pub(crate) fn is_within(path: &str, outer: &str) -> bool {
    (path.strip_prefix(outer)).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The `first` fault, with the others that further readings find.
#[cold]
pub(super) fn with_others(first: Fault, read: Reading<'_>) -> Fault {
    if !Error::is_gathering() {
        return first;
    }
    let (mut errors, mut passed) = (vec![first.error.clone()], Vec::new());
    // Only a value that lacks nothing but stray fields is all that was meant, and can be validated.
    let (mut place, mut is_whole) = (first.from_end, first.is_stray_field);
    while let Some(at) = place.take().filter(|_| passed.len() < MOST_READINGS) {
        passed.push(at);
        match read(&passed, is_whole) {
            Ok(validity) => errors.extend(validity.err()),
            Err(fault) => {
                // What lacks a part may be at fault for that alone.
                let outer = fault.error.place().field.as_deref();
                let mut paths = errors.iter().filter_map(|own| own.place().field.as_deref());
                if outer.is_some_and(|outer| !paths.any(|path| is_within(path, outer))) {
                    errors.push(fault.error);
                }
                (place, is_whole) = (fault.from_end, is_whole && fault.is_stray_field);
            }
        }
    }
    Fault {
        error: Error::all(errors).err().unwrap_or(first.error),
        ..first
    }
}
