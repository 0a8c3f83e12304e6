//! The text of a file that is read as it is needed, and so has no limit on its size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{bytes, unpack};
use crate::control::Control;
use crate::error::Result;

/// `-` is standard input. A packed file is unpacked whole, within the usual limit.
pub(crate) fn text(path: &Path, control: &Control) -> Result<Box<dyn BufRead>> {
    let file: Box<dyn Read> = match bytes::is_standard_input(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(bytes::unreadable)?),
    };
    let mut file = BufReader::new(file);
    let content: Box<dyn Read> =
        match unpack::packer_of(file.fill_buf().map_err(bytes::unreadable)?).is_some() {
            true => Box::new(Cursor::new(unpack::unpacked(
                bytes::all_of(file, 0)?,
                control,
            )?)),
            false => Box::new(file),
        };
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .strip_bom(true)
        .build(content);
    Ok(Box::new(BufReader::with_capacity(1 << 16, decoded)))
}
