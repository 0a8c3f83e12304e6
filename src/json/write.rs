//! JSON that is safe to show on a terminal.

use std::io;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::error::{Error, Result};
use crate::show::words::is_unsafe;

/// Also escapes the control characters that JSON would let through.
struct Guarded;

impl Formatter for Guarded {
    #[inline]
    fn write_string_fragment<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        text.chars()
            .try_for_each(|character| match is_unsafe(character) {
                true => write!(out, "\\u{:04x}", character as u32),
                false => write!(out, "{character}"),
            })
    }
}

/// Adds `value` to `out`, on one line.
pub(crate) fn write(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) -> Result<()> {
    value
        .serialize(&mut Serializer::with_formatter(out, Guarded))
        .map_err(|cause| Error::internal(format!("a value cannot be written as JSON: {cause}")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_control_character_is_left_as_it_is() {
        let mut out = Vec::new();
        super::write(&mut out, "é\x1b\x7f\u{9b}\u{202e}").unwrap();
        assert_eq!(out, r#""é\u001b\u007f\u009b\u202e""#.as_bytes());
    }
}
