//! What the values of a usual card stand for.

use itertools::Itertools;

use super::Value;
use crate::puzzles::common::palette;
use crate::show::Colour;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outline {
    Oval,
    Diamond,
    Squiggle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shading {
    Solid,
    Striped,
    Open,
}

/// What a value means on a usual card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    Colour(Colour),
    Number(usize),
    Outline(Outline),
    Shading(Shading),
}

fn mark(value: &Value) -> Option<Mark> {
    let word = value.to_string().to_lowercase();
    Some(match word.strip_suffix('s').unwrap_or(&word) {
        "1" | "one" => Mark::Number(1),
        "2" | "two" => Mark::Number(2),
        "3" | "three" => Mark::Number(3),
        "oval" | "pill" => Mark::Outline(Outline::Oval),
        "diamond" => Mark::Outline(Outline::Diamond),
        "squiggle" | "wave" => Mark::Outline(Outline::Squiggle),
        "solid" | "filled" | "full" => Mark::Shading(Shading::Solid),
        "striped" | "stripe" | "shaded" | "hatched" => Mark::Shading(Shading::Striped),
        "open" | "empty" | "outline" | "outlined" | "hollow" => Mark::Shading(Shading::Open),
        _ => Mark::Colour(palette::named(&word)?),
    })
}

/// The meaning of each value, if each has one and no two are of a kind.
pub(super) fn marks(card: &[Value]) -> Option<Vec<Mark>> {
    let marks: Vec<Mark> = card.iter().map(mark).collect::<Option<_>>()?;
    let has_outline = marks.iter().any(|mark| matches!(mark, Mark::Outline(_)));
    (has_outline && marks.iter().map(std::mem::discriminant).all_unique()).then_some(marks)
}

/// The symbols of a card, with the usual choice for each feature that it lacks.
pub(super) struct Face {
    pub colour: Option<Colour>,
    pub number: usize,
    pub outline: Outline,
    pub shading: Shading,
}

impl Face {
    pub fn of(marks: &[Mark]) -> Self {
        let mut face = Face {
            colour: None,
            number: 1,
            outline: Outline::Oval,
            shading: Shading::Solid,
        };
        for &mark in marks {
            match mark {
                Mark::Colour(own) => face.colour = Some(own),
                Mark::Number(own) => face.number = own,
                Mark::Outline(own) => face.outline = own,
                Mark::Shading(own) => face.shading = own,
            }
        }
        face
    }

    /// As characters. No font has a striped squiggle, so a slanted bar stands for that shape.
    pub fn text(&self) -> String {
        let glyphs = [["●", "◍", "○"], ["◆", "◈", "◇"], ["▰", "▨", "▱"]];
        vec![glyphs[self.outline as usize][self.shading as usize]; self.number].join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cards_whose_values_all_show_get_symbols() {
        let read =
            |card: &str| marks(&card.split(' ').map(|v| Value::Text(v.into())).collect_vec());
        let usual = read("Two Ovals Red").unwrap();
        assert_eq!(usual[..2], [Mark::Number(2), Mark::Outline(Outline::Oval)]);
        assert_eq!(read("oval red blue"), None);
        assert_eq!(read("oval large"), None);
    }
}
