//! Joins the ways in which people type one name.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::show::words::escaped;

/// What is left of a name without its letter case, its spacing and its Unicode normal form.
pub(crate) fn folded(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return name.to_ascii_lowercase();
    }
    // By way of capitals, `ß` meets `ss` and the two small sigmas meet.
    let capitals = name.nfkd().flat_map(char::to_uppercase);
    let small: String = capitals.flat_map(char::to_lowercase).nfkc().collect();
    small.split_whitespace().join(" ")
}

type Names<'n, 'a> = &'n mut dyn Iterator<Item = &'a str>;

/// The first few pairs of `names` that differ, but have the same `form`.
fn pairs_alike<'a>(names: Names<'_, 'a>, form: fn(&str) -> String) -> Vec<[&'a str; 2]> {
    const MOST: usize = 10;
    // Two names that both have nothing to fold cannot be alike.
    let is_plain = |name: &&str| {
        name.bytes()
            .all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase())
    };
    let names = Vec::from_iter(names);
    if names.iter().all(is_plain) {
        return Vec::new();
    }
    let mut first_of_form = FxHashMap::default();
    let pairs = (names.into_iter().unique())
        .map(|name| [*first_of_form.entry(form(name)).or_insert(name), name]);
    pairs
        .filter(|[first, name]| first != name)
        .take(MOST)
        .collect()
}

/// Refuses two `names` that differ only in stray spaces or Unicode form, which is seldom meant or
/// seen.
pub(crate) fn refuse_lookalikes(names: Names<'_, '_>) -> Result<()> {
    let form = |name: &str| String::from_iter(name.nfc()).split_whitespace().join(" ");
    let Some(pair) = pairs_alike(names, form).pop() else {
        return Ok(());
    };
    let [first, second] = pair.map(escaped);
    let cause = format!("`{first}` and `{second}` differ only in spaces or Unicode form");
    Err(Error::input(cause).with_help("write one name in one way, and two names differently"))
}

/// A warning for each of the first few `names` that differ from another only in case or spacing.
pub(crate) fn differing_in_case(names: Names<'_, '_>) -> Vec<String> {
    let warning = |pair: [&str; 2]| {
        let [first, second] = pair.map(escaped);
        format!("`{first}` and `{second}` differ only in case or spacing, and are two names")
    };
    let pairs = pairs_alike(names, |name| folded(name).replace(' ', ""));
    pairs.into_iter().map(warning).collect()
}

/// The names met so far.
#[derive(Default)]
pub(crate) struct Spellings {
    first_of_spelling: FxHashMap<String, String>,
    first_of_folded: FxHashMap<String, String>,
}

impl Spellings {
    /// The first spelling of `name`. Each further one gets a warning at `place`, a slice of the
    /// source.
    pub fn join(&mut self, name: &str, place: &str, source: &mut Source<'_>) -> String {
        if let Some(first) = self.first_of_spelling.get(name) {
            return first.clone();
        }
        let first = self.first_of_folded.entry(folded(name));
        let first = first.or_insert_with(|| name.into());
        if first != name {
            let (name, first) = (escaped(name), escaped(first));
            source.warn(place, format!("`{name}` is read as `{first}`"));
        }
        self.first_of_spelling.insert(name.into(), first.clone());
        first.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_spaces_or_form_are_refused_and_those_that_differ_in_case_pointed_out() {
        let is_refused = |names: &[&str]| refuse_lookalikes(&mut names.iter().copied()).is_err();
        assert!(is_refused(&["Leeds", "York", "Leeds "]) && is_refused(&["é", "e\u{301}"]));
        let names = ["York", "york", "york", "e", "é", "York"];
        assert!(!is_refused(&names));
        assert_eq!(differing_in_case(&mut names.into_iter()).len(), 1);
    }

    #[test]
    fn case_spacing_and_normal_forms_are_joined_with_one_warning_each() {
        let (mut source, mut spellings) = (Source::new("", 1), Spellings::default());
        for name in [
            "Rosé weiß",
            "ROSE\u{301} WEISS",
            "rosé\u{a0} weiß",
            "Rosé weiß",
        ] {
            assert_eq!(spellings.join(name, "", &mut source), "Rosé weiß");
        }
        assert_eq!(spellings.join("Rose weiß", "", &mut source), "Rose weiß");
        assert_eq!(source.warnings.len(), 2);
    }
}
