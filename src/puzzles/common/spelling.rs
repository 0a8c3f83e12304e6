//! Joins the ways in which people type one name.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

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

/// A warning for each of the first few `names` that differ from another only in case, spaces or
/// Unicode form.
pub(crate) fn lookalikes<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    const MOST: usize = 10;
    // Two names that both have nothing to fold cannot be alike.
    let is_plain = |name: &str| {
        name.bytes()
            .all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase())
    };
    if names.clone().all(is_plain) {
        return Vec::new();
    }
    let mut first_of_folded = FxHashMap::default();
    let alike = names.unique().filter_map(|name| {
        let first = *first_of_folded.entry(folded(name).replace(' ', "")).or_insert(name);
        (first != name).then(|| {
            let (first, name) = (escaped(first), escaped(name));
            format!("`{first}` and `{name}` differ only in case, spaces or Unicode form, and are two names")
        })
    });
    alike.take(MOST).collect()
}

/// The names met so far.
#[derive(Default)]
pub(crate) struct Spellings {
    first_of_spelling: FxHashMap<String, String>,
    first_of_folded: FxHashMap<String, String>,
}

impl Spellings {
    /// Whether `name` has been met, in any spelling.
    pub fn has(&self, name: &str) -> bool {
        self.first_of_folded.contains_key(&folded(name))
    }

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
    fn names_that_look_alike_are_pointed_out_once() {
        let warned = |names: &[&str]| lookalikes(names.iter().copied()).len();
        assert_eq!(
            warned(&["Leeds", "Leeds ", "Leeds ", "York", "york", "é", "e\u{301}"]),
            3
        );
        assert_eq!(warned(&["Leeds", "Leeds", "e", "é"]), 0);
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
