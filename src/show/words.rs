//! Numbers and names as they appear in sentences.

use std::fmt::Display;

/// A number with its thousands set apart: `1,204`.
pub(crate) fn grouped(number: impl Display) -> String {
    let written = number.to_string();
    let digits = written.trim_start_matches('-');
    let mut text = String::from(&written[..written.len() - digits.len()]);
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Two digits for each byte of a hash.
pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `1 move`, `1,204 moves`, `2 presses`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let ending = match (number.as_str(), noun.ends_with('s')) {
        ("1", _) => "",
        (_, true) => "es",
        (_, false) => "s",
    };
    format!("{number} {noun}{ending}")
}

/// `a`, `a, b and c`, or the first few `and 1,204 more`.
pub(crate) fn listed(things: impl ExactSizeIterator<Item = impl Display>) -> String {
    const MOST: usize = 24;
    let more = things.len().saturating_sub(MOST);
    let mut names: Vec<_> = things.take(MOST).map(|thing| thing.to_string()).collect();
    names.extend((more > 0).then(|| format!("{} more", grouped(more))));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// `White dots` for `white_dots` or `white-dots`.
pub(crate) fn titled(name: &str) -> String {
    let mut letters = name
        .chars()
        .map(|own| if matches!(own, '-' | '_') { ' ' } else { own });
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// A user's text with control characters, line breaks among them, written out as escapes.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// `label` in the middle of at least `width` columns of a terminal.
pub(crate) fn centred(label: &str, width: usize) -> String {
    let spare = width.saturating_sub(unicode_width::UnicodeWidthStr::width(label));
    [
        &" ".repeat(spare / 2),
        label,
        &" ".repeat(spare.div_ceil(2)),
    ]
    .concat()
}

/// Whether a character drives a terminal, reorders the text around it, or is not allowed in XML.
pub(crate) fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// All of `things` between commas, with a `joint` such as " or " before the last.
pub(crate) fn listed_in_full(things: &[String], joint: &str) -> String {
    match things {
        [others @ .., last] if !others.is_empty() => others.join(", ") + joint + last,
        _ => things.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_nouns_agree() {
        assert_eq!(grouped(-123_456), "-123,456");
        assert_eq!(counted(1, "move"), "1 move");
        assert_eq!(counted(1_204_000, "press"), "1,204,000 presses");
    }

    #[test]
    fn control_characters_become_escapes() {
        assert_eq!(escaped("é\x1b[0m\n"), "é\\u{1b}[0m\\n");
    }
}
