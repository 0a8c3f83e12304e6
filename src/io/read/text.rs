//! Bytes as text, with one kind of line ending and one kind of space.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::{Error, Result};

/// The detector leans to the encoding of this country, as a few names are little to go by.
const WESTERN: &[u8] = b"uk";
/// It is slow, so it sees no more than this after the first byte that is not ASCII.
const DETECTED_BYTES: usize = 1 << 18;

/// The text that `bytes` hold, and the encoding, which their byte order mark or the detector names.
pub(crate) fn decoded(bytes: &[u8]) -> Result<(String, &'static Encoding)> {
    let seen = bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + DETECTED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..seen], seen == bytes.len());
    let (text, encoding, is_damaged) = detector
        .guess(Some(WESTERN), Utf8Detection::Allow)
        .decode(bytes);
    // A type is known by a few first bytes, which a row of tubes may have too, as `BM` or `MZ`.
    let is_binary = text.contains('\0');
    let kind = infer::get(bytes).map(|kind| kind.extension());
    if let Some(kind) = kind.filter(|&kind| is_binary || matches!(kind, "pdf" | "rtf")) {
        let error = Error::input(format!("the file is of the type `{kind}`, and not text"));
        return Err(error.with_help("save the puzzle as plain text or CSV"));
    } else if is_binary {
        let error = Error::input("the file is binary, and not text");
        return Err(error.with_help("save it as UTF-8, or as UTF-16 with a byte order mark"));
    } else if is_damaged {
        let cause = format!(
            "the file is {} that is cut short or damaged",
            encoding.name()
        );
        return Err(Error::input(cause));
    }
    let mut text = text.into_owned();
    // DOS ends a text file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    if text.contains('\r') {
        text = with_line_feeds(&text);
    }
    if let Some(inner) = unfenced(&text) {
        text = inner;
    }
    if !text.is_ascii() {
        text = with_plain_spaces(&text);
    }
    if text.trim_start().is_empty() {
        return Err(Error::input("the file is empty"));
    }
    Ok((text, encoding))
}

/// CR CR LF, which converting twice leaves, is one line ending too.
fn with_line_feeds(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find('\r') {
        plain += &rest[..at];
        let after = rest[at..].trim_start_matches('\r');
        if !after.starts_with('\n') {
            plain.extend(std::iter::repeat_n('\n', rest.len() - at - after.len()));
        }
        rest = after;
    }
    plain + rest
}

fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}'
    )
}

/// What is within the Markdown fence that text from a chat or a web page has, on the same lines.
fn unfenced(text: &str) -> Option<String> {
    let opened = text.trim_start_matches(|c: char| c.is_whitespace() || is_invisible(c));
    let (_, inner) = opened.strip_prefix("```")?.split_once('\n')?;
    let skipped = text[..text.len() - inner.len()].matches('\n').count();
    Some("\n".repeat(skipped) + inner.trim_end().strip_suffix("```")?)
}

/// Drops invisible marks and makes every space a plain one, except in JSON's strings, where each
/// character counts.
fn with_plain_spaces(text: &str) -> String {
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || is_invisible(c));
    let is_json = start.starts_with(['{', '[']);
    let (mut is_quoted, mut is_escaped) = (false, false);
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if is_quoted || character.is_ascii() => plain.push(character),
            '\u{85}' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            // Phones and word processors put this in place of three blank cells.
            '…' => plain += "...",
            _ if character.is_whitespace() => plain.push(' '),
            _ if is_invisible(character) => {}
            _ => plain.push(character),
        }
        is_quoted ^= is_json && character == '"' && !is_escaped;
        is_quoted &= character != '\n';
        is_escaped = character == '\\' && !is_escaped;
    }
    plain
}

#[cfg(test)]
mod tests {
    use encoding_rs::WINDOWS_1252;

    use super::*;

    const CLEAN: &str = "Rosé blue\n\nœ 1\n";

    #[test]
    fn every_way_of_saving_gives_the_clean_text() {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        let marked = format!("\u{feff}{CLEAN}");
        let saved = [
            marked.clone().into_bytes(),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            WINDOWS_1252.encode(CLEAN).0.into_owned(),
            format!("{CLEAN}\x1a").into_bytes(),
            CLEAN.replace('\n', "\r\n").into_bytes(),
            CLEAN.replace('\n', "\r\r\n").into_bytes(),
            CLEAN.replace('\n', "\r").into_bytes(),
            CLEAN.replace(' ', "\u{a0}\u{200b}").into_bytes(),
        ];
        for bytes in saved {
            assert_eq!(decoded(&bytes).unwrap().0, CLEAN, "{bytes:?}");
        }
    }

    #[test]
    fn a_few_western_names_are_read_as_windows_1252() {
        let names = [
            "CAFÉ’S",
            "GRÜß",
            "Rosé",
            "grün",
            "weiß",
            "marrón",
            "añil",
            "limão",
            "blå",
            "rød",
            "cœur",
            "crème",
            "þýð",
            "€5",
            "“sky”",
            "–",
            "½",
            "à",
            "ÉTÉ",
            "vihreä",
            "lilà",
            "Žš",
            "ï",
            "×",
        ];
        for (one, other) in itertools::iproduct!(names, names) {
            let text = format!("name,colour\n{one},red\nRosé,{other}");
            assert_eq!(decoded(&WINDOWS_1252.encode(&text).0).unwrap().0, text);
        }
    }

    #[test]
    fn text_that_begins_like_another_type_is_still_text() {
        assert_eq!(decoded(b"BMBM\nMZMZ\n").unwrap().0, "BMBM\nMZMZ\n");
    }

    #[test]
    fn what_a_chat_adds_is_taken_off_and_the_lines_stay() {
        assert_eq!(
            decoded("\n```text\n#…\n```\n".as_bytes()).unwrap().0,
            "\n\n#...\n"
        );
    }

    #[test]
    fn spaces_within_json_strings_are_kept() {
        let text = "\u{feff}{\u{a0}\"a\\\"\u{a0}\\\\\":\u{a0}1}";
        assert_eq!(
            decoded(text.as_bytes()).unwrap().0,
            "{ \"a\\\"\u{a0}\\\\\": 1}"
        );
    }

    #[test]
    fn what_is_no_text_is_refused_as_what_it_is() {
        let refused: [(&[u8], &str); 5] = [
            (b"\xef\xbb\xbf \r\n", "empty"),
            (b"a\0b\0", "binary"),
            (b"PK\x03\x04\0", "`zip`"),
            (b"\x89PNG\r\n\0", "`png`"),
            (b"\xff\xfea\0b", "UTF-16"),
        ];
        for (bytes, word) in refused {
            let error = decoded(bytes).unwrap_err();
            assert!(error.cause().contains(word), "{error}");
        }
    }
}
