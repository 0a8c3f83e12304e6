//! The kinds that come with the engine. Each is a file in `models/kinds/`.

use std::sync::OnceLock;

use super::Kind;

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../models/kinds/", $name, ".toml")))),*]
    };
}

const FILES: [(&str, &str); 23] = files!(
    "akari",
    "binairo",
    "fillomino",
    "futoshiki",
    "hashi",
    "heyawake",
    "hidato",
    "hitori",
    "jumping-maze",
    "kenken",
    "kuromasu",
    "lits",
    "masyu",
    "norinori",
    "numberlink",
    "nurikabe",
    "shikaku",
    "skyscrapers",
    "star-battle",
    "suguru",
    "tents",
    "variant-sudoku",
    "yajilin"
);

impl Kind {
    /// The names of the kinds that come with the engine.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|own| own.0)
    }

    /// One of those.
    pub fn built_in(name: &str) -> Option<Kind> {
        static READ: [OnceLock<Kind>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        let index = FILES.iter().position(|own| own.0 == name)?;
        Some(Kind::embedded(&READ[index], name, FILES[index].1))
    }

    /// The kind in a `text` that is part of the program, which is read once and kept in `cell`.
    ///
    /// # Panics
    ///
    /// If the text is no kind file.
    pub fn embedded(cell: &OnceLock<Kind>, name: &str, text: &str) -> Kind {
        let read = || {
            Kind::read(&format!("the kind {name}"), text).unwrap_or_else(|error| panic!("{error}"))
        };
        cell.get_or_init(read).clone()
    }
}
