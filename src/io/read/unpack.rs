//! The content of a file that is packed by gzip, bzip2 or xz.

use std::io::{self, Read, Write};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use infer::archive::{is_bz2, is_gz, is_xz};
use lzma_rust2::XzReader;

use super::bytes::{MOST_BYTES, too_large};
use crate::control::Control;
use crate::error::{Error, Result};

/// So much is kept before it is made sure that the whole is within the limit.
const TRUSTED_BYTES: u64 = 8 << 20;
/// The limits of the run are checked after so many bytes.
const STEP_BYTES: u64 = 1 << 20;
/// An xz stream says how large a dictionary it needs, and none needs more than its content.
const MOST_XZ_KIB: u32 = (MOST_BYTES >> 9) as u32;

/// Reads one stream off the front of some bytes.
pub(super) type Opener = for<'a, 'b> fn(&'a mut &'b [u8]) -> Box<dyn Read + 'a>;

struct Packed<'a> {
    packer: &'static str,
    open: Opener,
    bytes: &'a [u8],
    control: &'a Control,
}

/// The packer whose signature `bytes` begin with.
pub(super) fn packer_of(bytes: &[u8]) -> Option<(&'static str, Opener)> {
    match bytes {
        _ if is_gz(bytes) => Some(("gzip", |rest| Box::new(GzDecoder::new(rest)))),
        _ if is_bz2(bytes) => Some(("bzip2", |rest| Box::new(BzDecoder::new(rest)))),
        _ if is_xz(bytes) => Some(("xz", |rest| {
            Box::new(XzReader::new_mem_limit(rest, false, MOST_XZ_KIB))
        })),
        _ => None,
    }
}

/// The content of a packed file of any number of streams; other bytes as they are.
pub(super) fn unpacked(bytes: Vec<u8>, control: &Control) -> Result<Vec<u8>> {
    let Some((packer, open)) = packer_of(&bytes) else {
        return Ok(bytes);
    };
    let packed = Packed {
        packer,
        open,
        bytes: &bytes,
        control,
    };
    let mut content = Vec::new();
    if packed.pour(&mut content, TRUSTED_BYTES)? < TRUSTED_BYTES {
        return Ok(content);
    }
    // Measuring before keeping refuses a bomb in small memory.
    let size = packed.pour(&mut io::sink(), MOST_BYTES + 1)?;
    if size > MOST_BYTES {
        return Err(too_large("unpacks to a size"));
    }
    control.reserve(size as usize)?;
    content = Vec::with_capacity(size as usize);
    packed.pour(&mut content, MOST_BYTES)?;
    Ok(content)
}

impl Packed<'_> {
    /// Writes up to `most` bytes of the content, and says how many there were.
    fn pour(&self, to: &mut impl Write, most: u64) -> Result<u64> {
        let damaged = |cause| {
            Error::input(format!(
                "the {} file is cut short or damaged: {cause}",
                self.packer
            ))
        };
        let (mut rest, mut done) = (self.bytes, 0);
        // Archivers pad a file with zeros to a whole block.
        while let Some(start) = rest
            .iter()
            .position(|&byte| byte != 0)
            .filter(|_| done < most)
        {
            rest = &rest[start..];
            let mut stream = (self.open)(&mut rest);
            loop {
                self.control.check()?;
                let mut step = stream.by_ref().take(STEP_BYTES.min(most - done));
                match io::copy(&mut step, to).map_err(damaged)? {
                    0 => break,
                    size => done += size,
                }
            }
        }
        Ok(done)
    }
}

#[cfg(test)]
mod tests {
    use lzma_rust2::{XzOptions, XzWriter};

    use super::*;

    /// `content` by gzip, bzip2 and xz.
    fn packed(content: &[u8]) -> [Vec<u8>; 3] {
        let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
        let mut xz = XzWriter::new(Vec::new(), XzOptions::with_preset(0)).unwrap();
        bzip2.write_all(content).and(xz.write_all(content)).unwrap();
        [gzip(content), bzip2.finish().unwrap(), xz.finish().unwrap()]
    }

    fn gzip(content: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(content).unwrap();
        encoder.finish().unwrap()
    }

    fn read(bytes: impl Into<Vec<u8>>) -> Result<Vec<u8>> {
        unpacked(bytes.into(), &Control::for_tests())
    }

    #[test]
    fn streams_are_joined_and_padding_is_passed_over() {
        for stream in packed(b"1 0\n") {
            let file = [&stream[..], &stream, &[0; 4], &stream, &[0; 509]].concat();
            assert_eq!(read(file).unwrap(), b"1 0\n".repeat(3));
        }
    }

    #[test]
    fn content_past_the_trusted_size_is_whole() {
        let member = b"0123456789".repeat(100_001);
        assert!(read(gzip(&member).repeat(10)).unwrap() == member.repeat(10));
    }

    #[test]
    fn a_stored_name_cannot_pass_for_the_signature_of_another_type() {
        let named = flate2::GzBuilder::new().filename("simdata.cnf");
        let mut encoder = named.write(Vec::new(), flate2::Compression::fast());
        encoder.write_all(b"1 0\n").unwrap();
        assert_eq!(read(encoder.finish().unwrap()).unwrap(), b"1 0\n");
    }

    #[test]
    fn a_bomb_is_refused_by_the_limit() {
        let error = read(gzip(&[b' '; 1 << 20]).repeat(257)).unwrap_err();
        assert!(error.cause().contains("256 MiB"), "{error}");
    }

    #[test]
    fn every_cut_and_any_trailing_garbage_is_refused() {
        for stream in packed(b"p cnf 1 1\n1 0\n") {
            let twice = stream.repeat(2);
            for length in (6..twice.len()).filter(|&length| length != stream.len()) {
                assert!(read(&twice[..length]).is_err(), "{length} of {twice:?}");
            }
            assert!(read([&stream[..], b"-1 0\n"].concat()).is_err());
        }
    }
}
