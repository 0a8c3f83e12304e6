//! The `set` format: a header of features and a card a line, as spreadsheets save them.

use itertools::Itertools;

use super::warnings::misspelling;
use super::{Set, Value, usual_size};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};
use crate::puzzles::common::grid;
use crate::puzzles::common::palette;
use crate::puzzles::common::row_checks::alone_if_most;
use crate::puzzles::common::spelling::{Spellings, folded};
use crate::puzzles::common::table::{Cell, Row, Table, sample};
use crate::show::words::{counted, escaped};

pub(super) const FORMAT: Format<Set> = Format::new("set", &["set"], fits, read).written_by(write);

/// What the features of the usual game are called.
const USUAL_FEATURES: [&str; 12] = [
    "colour", "color", "number", "count", "quantity", "shape", "symbol", "shading", "shade",
    "fill", "filling", "pattern",
];
/// The rows that are not empty, and the comments.
fn rows(text: &str) -> (Vec<Row<'_>>, Vec<Row<'_>>) {
    let filled = Table::new(text).rows().filter(|row| row.width() > 0);
    filled.partition(|row| !row.is_comment)
}

/// The header and what follows, if there are several features. A title has one cell, or a
/// comma of its own.
fn below_titles<'r, 'a>(rows: &'r [Row<'a>]) -> Option<&'r [Row<'a>]> {
    let rows = &rows[rows.iter().position(|row| row.filled().count() > 1)?..];
    let are_wider = |title: &Row<'_>, others: &[Row<'_>]| {
        others
            .iter()
            .map(Row::width)
            .all_equal_value()
            .is_ok_and(|width| width > title.width())
    };
    Some(match rows {
        [title, others @ ..]
            if others.len() > 2
                && title.text.contains(", ")
                && are_wider(title, others)
                && !others[0].text.contains(", ") =>
        {
            others
        }
        _ => rows,
    })
}

/// A header of the usual features, and at most one other name.
fn fits(text: &str) -> bool {
    let (rows, _) = rows(sample(text));
    let Some([header, _, ..]) = below_titles(&rows) else {
        return false;
    };
    let is_usual = |name: &&str| USUAL_FEATURES.contains(&folded(name).trim_end_matches('s'));
    let (usual, all) = (
        header.filled().filter(is_usual).count(),
        header.filled().count(),
    );
    usual >= 2 && all <= usual + usize::from(usual > 2)
}

/// Splits rows at spaces if that gives each the same number of cells: an editor may have
/// replaced the tabs.
fn split_at_spaces(rows: &mut [Row<'_>], source: &mut Source<'_>) {
    let widths = rows.iter().map(|row| row.text.split_whitespace().count());
    if rows.len() > 1 && widths.clone().all_equal() && widths.min() > Some(1) {
        source.assume("with spaces between the features");
        for row in rows {
            row.cells = row.text.split_whitespace().map(Into::into).collect();
        }
    }
}

/// Refuses a single column that is cards written as codes, such as `1ROS`, with no header.
fn refuse_codes(rows: &[Row<'_>], source: &Source<'_>) -> Result<()> {
    let is_code = |row: &Row<'_>| {
        row.filled().all(|code| {
            code.len() > 2 && !code.contains(char::is_lowercase) || code.contains(char::is_numeric)
        })
    };
    let codes = rows.iter().skip(usize::from(rows.len() > 3));
    match rows.len() > 2
        && codes.clone().all(is_code)
        && codes
            .map(|row| row.text.trim().len())
            .all_equal_value()
            .is_ok_and(|length| length > 2)
    {
        true => Err(source
            .error(
                rows[0].text,
                "the cards look like codes, and each would be the value of one feature",
            )
            .with_help("write a header of features, and part a card's values by commas or tabs")),
        false => Ok(()),
    }
}

/// Refuses a header, a title or a comment that may be a card.
fn refuse_cards_left_out<'a>(
    header: &Row<'a>,
    cards: &[Row<'a>],
    comments: &[Row<'a>],
    source: &Source<'a>,
) -> Result<()> {
    let is_header = |row: &&Row<'_>| row.width() > 1 && row.filled().eq(header.filled());
    if let Some(again) = cards.iter().find(is_header) {
        let cause = "this line repeats the first, which must be the header of one deck";
        return Err(source.error(again.text, cause));
    }
    let is_number = |cell: &str| cell.parse::<f64>().is_ok();
    let is_colour = |cell: &str| cell.len() > 1 && palette::named(cell).is_some();
    let is_value = |(column, name): (usize, &Cell<'_>)| {
        let mut values = cards.iter().filter_map(|card| card.cells.get(column));
        let is_alike = |value: &Cell<'_>| {
            folded(name) == folded(value)
                || is_number(name) && is_number(value)
                || is_colour(name) && is_colour(value)
        };
        !name.is_empty() && values.any(is_alike)
    };
    let values = header.cells.iter().enumerate().filter(|&own| is_value(own));
    // No feature is called by the name of a colour.
    let has_colour = values.clone().any(|(_, name)| is_colour(name));
    if (has_colour || 3 * values.count() >= header.filled().count()) && !grid::is_header(header) {
        let cause = "this line looks like a card, so the header of features seems to be missing";
        return Err(source.error(header.text, cause));
    }
    // Below the header, values that no other card has may still be a card's.
    let is_card = |row: &&Row<'_>| {
        row.text.as_ptr() > header.text.as_ptr()
            && row.width() == header.width().max(2)
            && !row.text.trim_start().starts_with("# ")
    };
    let rows = cards.iter().chain(comments.iter().filter(is_card));
    let above =
        source.text()[..header.text.as_ptr().addr() - source.text().as_ptr().addr()].lines();
    let mut others = above.chain(comments.iter().map(|row| row.text));
    source.pass_over(&mut others, &mut rows.map(|row| row.text))
}

fn read(source: &mut Source<'_>) -> Result<Set> {
    let (mut rows, comments) = rows(source.text());
    rows.iter().try_for_each(|row| row.check_quotes(source))?;
    if below_titles(&rows).is_none() {
        split_at_spaces(&mut rows, source);
    }
    if below_titles(&rows).is_none() {
        refuse_codes(&rows, source)?;
    }
    let [header, rows @ ..] = below_titles(&rows).unwrap_or(&rows) else {
        return Err(Error::input(
            "the file is empty: it has no header of features",
        ));
    };
    refuse_cards_left_out(header, rows, &comments, source)?;
    let is_used =
        |cells: &[Cell<'_>], column: usize| cells.get(column).is_some_and(|c| !c.is_empty());
    let in_use = |&column: &usize| {
        is_used(&header.cells, column) || rows.iter().any(|row| is_used(&row.cells, column))
    };
    // Every row has a cell for each column from here on, which keeps the search for them linear.
    let width = header.width();
    let misfits = rows.iter().filter(|row| row.width() != width);
    Error::all(misfits.clone().map(|row| {
        let (values, features) = (
            row.filled().count(),
            counted(header.filled().count(), "feature"),
        );
        let cause = format!("the card has {} for {features}", counted(values, "value"));
        source.error(row.text, cause)
    }))
    .map_err(|error| alone_if_most(error, misfits.count(), rows.len()))?;
    let columns = Vec::from_iter((0..width).filter(in_use));
    let name = |&column: &usize| match &header.cells[column][..] {
        "" => format!("column {}", column + 1),
        name => name.into(),
    };
    let features = Vec::from_iter(columns.iter().map(name));

    let mut spellings = Vec::from_iter(columns.iter().map(|_| Spellings::default()));
    let cards = Error::gather(rows.iter().map(|row| {
        let mut card = Vec::with_capacity(columns.len());
        for ((&column, spellings), name) in columns.iter().zip(&mut spellings).zip(&features) {
            let cell = &row.cells[column];
            if cell.is_empty() {
                let cause = format!("the card has no value for `{}`", escaped(name));
                return Err(source.error(row.text, cause));
            }
            if cell.contains(" #") && !row.text.contains('"') {
                let help = "give a comment a line of its own, or put the value in quotes";
                return Err(source
                    .error(cell, "this may be a value and a comment")
                    .with_help(help));
            }
            card.push(Value::Text(spellings.join(cell, row.text, source)));
        }
        Ok(card)
    }))?;
    let set = Set {
        features,
        cards,
        size: usual_size(),
    };
    let help = "mend it or, if it is meant, write the deck as a model in JSON";
    match misspelling(&set) {
        Some(cause) => Err(Error::input(cause).with_help(help)),
        None => Ok(set),
    }
}

/// Writes tabs between the values. They come back as text, in which case and spaces do not count.
fn write(puzzle: &Set, left_out: &mut Vec<&'static str>) -> Result<String> {
    left_out.extend((puzzle.size != usual_size()).then_some("size"));
    let cards = puzzle
        .cards
        .iter()
        .map(|card| card.iter().map(Value::to_string).collect_vec());
    let rows = [puzzle.features.clone()]
        .into_iter()
        .chain(cards)
        .collect_vec();
    let needs_quotes = rows
        .iter()
        .flatten()
        .any(|cell| cell.contains(['#', ',', ';']));
    let style = if needs_quotes {
        csv::QuoteStyle::Always
    } else {
        csv::QuoteStyle::Necessary
    };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b'\t')
        .quote_style(style)
        .from_writer(Vec::new());
    let written = rows
        .iter()
        .try_for_each(|row| writer.write_record(row))
        .ok()
        .and_then(|()| writer.into_inner().ok());
    let text = written
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .unwrap_or_default();
    let shape = |set: &Set| {
        let distinct =
            |feature: usize| set.cards.iter().map(|card| &card[feature]).unique().count();
        (
            set.cards.len(),
            (0..set.features.len()).map(distinct).collect_vec(),
        )
    };
    match read(&mut Source::new(&text, 1)).is_ok_and(|again| shape(&again) == shape(puzzle)) && !rows.iter().flatten().any(|cell| escaped(cell) != *cell) {
        true => Ok(text),
        false => Err(Error::unsupported("the format set cannot hold values that are empty, have control characters or differ only in case, spaces or type").in_field("cards")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_markdown_table_reads_like_tabs() {
        let cards = |text: &str| {
            read(&mut Source::new(text, 1))
                .map(|set| (set.features, set.cards))
                .unwrap()
        };
        assert!(
            cards("| A | B |\n|---|:-:|\n| x | y |\n| x | z |\n") == cards("A\tB\nx\ty\nx\tz\n")
        );
    }

    fn table(text: &str) -> (String, String) {
        let mut source = Source::new(text, 1);
        let table = match read(&mut source) {
            Ok(set) => {
                let cards = set.cards.iter().map(|card| card.iter().join("+"));
                format!("{}/{}", set.features.join("+"), cards.format("/"))
            }
            Err(error) => error.to_string(),
        };
        (table, source.warnings.concat())
    }

    #[test]
    fn every_way_of_saving_a_table_reads_the_same() {
        for text in [
            "Hue\tSize\nRed\t1\nRed\t2\n",
            "# say, \"cards\n\nHue,Size  \n Red , 1\n,\n# blue\n\"Red\" ,\"2\"",
            "sep=;\n\"# a; b\";\nMy deck, first;\nHue;Size;;\nRed;1;;\nRed; \"2\"\n",
            "\t\t\n\tMy deck\n\tHue\tSize\n\tRed\t1\n\tRED\t2\n",
        ] {
            assert_eq!(table(text).0, "Hue+Size/Red+1/Red+2", "{text}");
            assert!(
                !fits(text) && fits(&text.replace("Hue", "Colour").replace("Size", "Number")),
                "{text}"
            );
        }
    }

    #[test]
    fn unusual_cells_and_columns_are_kept() {
        for (text, expected) in [
            ("a,b\n\"Red, dark\",1", "a+b/Red, dark+1"),
            ("a;b\n1,5;2,5\n3,5;4,5", "a+b/1,5+2,5/3,5+4,5"),
            ("#,a,b\n1,#ff0000,x", "#+a+b/1+#ff0000+x"),
            ("a,b\n#ff0000,x", "a+b/#ff0000+x"),
            (",a,b\n0,x,y", "column 1+a+b/0+x+y"),
            ("Hue\nRed\nlight blue", "Hue/Red/light blue"),
        ] {
            assert_eq!(table(text), (expected.into(), String::new()));
        }
    }

    #[test]
    fn guesses_come_with_a_warning() {
        assert!(
            table("a,b\nx,1\nX,2")
                .1
                .starts_with("line 3, column 1: `X` is read as `x`")
        );
        assert_eq!(
            table("Set, daily\na,b,c\nx,y,z\nx,x,x").0,
            "a+b+c/x+y+z/x+x+x"
        );
        assert_eq!(table("a   b\nx   1").0, "a+b/x+1");
    }

    #[test]
    fn what_may_be_a_card_is_never_dropped() {
        for (text, said) in [
            (
                "x,1\nx,2\ny,1",
                "line 1, column 1: this line looks like a card",
            ),
            (
                "red,oval,solid,one\ngreen,wave,open,two",
                "header of features seems",
            ),
            (
                "Red,1,Oval\nGreen,2,Wave",
                "header of features seems to be missing",
            ),
            (
                "a,b\n#c,x\nd,y",
                "line 2, column 1: this line nearly has the shape",
            ),
            ("a,b\nx,1 # one", "may be a value and a comment"),
            ("a,b\nx,1\na,b\ny,2", "repeats the first"),
            ("1ROS\n2GOS\n3POS", "header of features"),
            ("a,b\n\"x\", \"red, dark\"", "quote has a space before it"),
            (
                "a\nred\nred\nrde\nblue\ngreen",
                "the nearest other value is `red`",
            ),
        ] {
            assert!(table(text).0.contains(said), "{text}: {}", table(text).0);
        }
        assert_eq!(table("a;b\n\"# of pips\";x").0, "a+b/# of pips+x");
    }

    #[test]
    fn a_faulty_card_is_refused_at_its_line() {
        for (card, cause) in [
            ("x", "1 value for 2 features"),
            ("x,1,2", "3 values for 2 features"),
            (",1", "no value for `a`"),
            ("x,\"1\ny,2", "never closed"),
        ] {
            let said = table(&format!("# é\na,b\n\nz,3\n# note\n{card}\n")).0;
            assert!(
                said.starts_with("line 6,") && said.contains(cause),
                "{said}"
            );
        }
    }

    #[test]
    fn other_formats_do_not_fit() {
        for text in [
            "red, blue\nblue, red\n",
            "0,1\n1,0\n",
            "A\tB\nA\tB\n",
            "Ant Bee\nAnt\n",
            "source,target\na,b\nb,c\nc,a\n",
            "here,there\na,b\nb,c\nc,a\n",
            "from,to,km\na,b,1\na,c,1\nb,c,2\n",
            "Ann,Bob,Cy\n1,0,1\n0,1,0\n",
            "c1,c2,c3,c4\n1,0,0,2\n0,0,0,0\n0,3,0,0\n0,0,0,4\n",
            "first,second,third\nred,blue,red\nblue,red,blue\n",
            "nurse,day,wants,number\nAnn,1,off,1\nBob,1,late,2\nAnn,2,off,2\n",
            "name,town,age\nAnn,York,31\nBob,Hull,45\nCy,Bath,27\nDi,Ely,60\n",
        ] {
            assert!(!fits(text), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(500))]

        #[test]
        fn any_text_is_refused_or_a_valid_puzzle(text in "[aAé#\" ,;\t\n]{0,30}") {
            fits(&text);
            if let Ok(puzzle) = read(&mut Source::new(&text, 1)) {
                prop_assert!(crate::puzzle::Puzzle::validate(&puzzle).is_ok());
            }
        }
    }
}
