//! Errors and warnings, for people and as JSON.

use crossterm::style::Stylize;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::paint::Palette;
use crate::error::{Error, ErrorKind};
use crate::io::messages::{headline, line};

/// Lines that are safe to show.
pub(super) fn harmless(text: &str) -> String {
    text.split('\n').map(line).join("\n")
}

pub(super) fn warning(text: &str) -> String {
    format!("warning: {}\n", line(text))
}

/// An error for standard error, with the line at fault where that is known.
pub(super) fn as_text(error: &Error, is_terminal: bool) -> String {
    let alarming = |text: &str| match is_terminal && Palette::of_terminal().is_some() {
        true => text.red().to_string(),
        false => text.into(),
    };
    let kind = match error.kind() {
        ErrorKind::Stopped(_) => "stopped:",
        ErrorKind::Internal => "internal error:",
        _ => "error:",
    };
    let mut lines = vec![format!("{} {}", alarming(kind), headline(error))];
    let place = error.place();
    if let (Some([before, after]), Some(number)) = (&place.excerpt, place.line) {
        let length = place.column.map_or(after.len(), |_| word_length(after));
        let marks = alarming(&"─".repeat(after[..length].width().max(1)));
        let [margin, indent] = [number.to_string().len(), before.width()].map(|n| " ".repeat(n));
        lines.push(format!(" {margin} ╭────"));
        lines.push(format!(" {number} │ {before}{after}"));
        lines.push(format!(" {margin} · {indent}{marks}"));
        lines.push(format!(" {margin} ╰────"));
    }
    lines.extend(error.help().map(|help| format!("  help: {}", line(help))));
    lines.join("\n") + "\n"
}

/// The bytes of the word, or else the one character, that `text` begins with.
fn word_length(text: &str) -> usize {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || "\"-_".contains(c));
    (text.len() - rest.len()).max(text.chars().next().map_or(0, char::len_utf8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_hostile_name_is_cut_and_escaped() {
        let name = "\x1b]0;é".repeat(100_000);
        let error = Error::input(format!("no item `{name}` here")).in_field(name);
        for text in [
            as_text(&error, false),
            serde_json::to_string(&error).unwrap(),
        ] {
            assert!(text.len() < 5000 && !text.contains('\x1b') && text.contains("` here"));
        }
    }
}
