//! A text format that a puzzle is read from.

use super::Source;
use crate::error::Result;

/// Reads one puzzle from a text.
type Reader<P> = fn(&mut Source<'_>) -> Result<P>;

/// Refuses the bytes of a file that departs from its standard.
pub(crate) type Verifier = fn(&[u8]) -> Result<()>;

/// Writes a puzzle as text, and names the fields that it leaves out.
type Writer<P> = fn(&P, &mut Vec<&'static str>) -> Result<String>;

/// Finds the puzzles in a text.
pub(crate) type Splitter = fn(&str) -> Vec<&str>;

/// A text format of puzzle `P`.
pub struct Format<P> {
    pub(crate) name: &'static str,
    pub(crate) endings: &'static [&'static str],
    pub(crate) fits: fn(&str) -> bool,
    pub(crate) read: Reader<P>,
    pub(crate) parts: Option<Splitter>,
    pub(crate) write: Option<Writer<P>>,
    pub(crate) verify_strictly: Option<Verifier>,
}

impl<P> Format<P> {
    /// The format that `--format NAME` selects, and that files with one of `endings` (without the
    /// dot) have. For other files, `fits` says whether a text shows positive evidence of this
    /// format, which is more than that `read` would take it. It should look at the start only, and
    /// forgive the faults that `read` reports well.
    pub const fn new(
        name: &'static str,
        endings: &'static [&'static str],
        fits: fn(&str) -> bool,
        read: fn(&mut Source<'_>) -> Result<P>,
    ) -> Self {
        Format {
            name,
            endings,
            fits,
            read,
            parts: None,
            write: None,
            verify_strictly: None,
        }
    }

    /// Where `parts` gives several slices of a text, in order, each is read as a puzzle of its own.
    /// The lines between them are [passed over](Source::pass_over).
    #[must_use]
    pub const fn in_parts(mut self, parts: fn(&str) -> Vec<&str>) -> Self {
        self.parts = Some(parts);
        self
    }

    /// Lets `engine export` write the format. `write` gives whole lines, and adds to its list each
    /// field that has no place in them and is not at its default.
    #[must_use]
    pub const fn written_by(
        mut self,
        write: fn(&P, &mut Vec<&'static str>) -> Result<String>,
    ) -> Self {
        self.write = Some(write);
        self
    }

    /// Gives the format a strict form, for `--strict`: `verify` refuses the bytes of a file that
    /// departs from the letter of its standard, before they are unpacked or decoded.
    #[must_use]
    pub const fn strictly(mut self, verify: fn(&[u8]) -> Result<()>) -> Self {
        self.verify_strictly = Some(verify);
        self
    }
}
