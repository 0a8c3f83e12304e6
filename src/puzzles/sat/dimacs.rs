//! The DIMACS format for clauses, with CryptoMiniSat's `x` lines and the model counters' comments.

use std::num::IntErrorKind;

use super::{MOST_VARIABLES, Sat};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};
use crate::show::words::{counted, escaped, grouped};

pub(super) const FORMAT: Format<Sat> = Format::new("cnf", &["cnf", "dimacs"], fits, read);

fn fits(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !is_comment(line));
    first.is_some_and(|line| line.split_whitespace().take(2).eq(["p", "cnf"]))
}

fn is_comment(text: &str) -> bool {
    text.starts_with('c')
}

struct Header<'a> {
    line: &'a str,
    variables: u32,
    clauses: usize,
    shown: Option<u32>,
}

#[derive(Default)]
struct Reader<'a> {
    sat: Sat,
    header: Option<Header<'a>>,
    /// The first word of the clause that has not ended yet.
    open: Option<&'a str>,
    literals: Vec<i32>,
    /// The lines that end within a clause, unless the next has just its 0.
    unended: Vec<&'a str>,
    /// The 0 of the last clause that is empty.
    empty: Option<&'a str>,
}

fn read(source: &mut Source<'_>) -> Result<Sat> {
    let mut reader = Reader::default();
    let lines = source.lines().take_while(|line| !line.starts_with('%'));
    Error::gather(lines.map(|line| {
        if line.starts_with('p') {
            reader.header(line, source)
        } else if is_comment(line) || line.starts_with("w ") {
            reader.comment(line, source)
        } else {
            if line == "0" && reader.open.is_some() {
                reader.unended.pop();
            }
            let mut words = line.split_whitespace().take_while(|&word| word != "c");
            words.try_for_each(|word| reader.word(word, source))?;
            reader.unended.extend(reader.open.map(|_| line));
            Ok(())
        }
    }))?;
    let mut after = source
        .lines()
        .skip_while(|line| !line.starts_with('%'))
        .skip(1);
    if let Some(line) = after.find(|&line| line != "0" && !is_comment(line)) {
        return Err(source.error(line, "this line comes after `%`, which ends the file"));
    }
    reader.finish(source)
}

impl<'a> Reader<'a> {
    fn has_clauses(&self) -> bool {
        self.open.is_some() || !self.sat.clauses.is_empty() || !self.sat.xors.is_empty()
    }

    fn header(&mut self, line: &'a str, source: &Source<'a>) -> Result<()> {
        if self.header.is_some() || self.has_clauses() {
            return Err(source.error(line, "a file has one `p` line, before its clauses"));
        }
        let words: Vec<&str> = line.split_whitespace().take(6).collect();
        // Model counters add the number of the variables that are shown.
        let (["p", "cnf", variables, clauses] | ["p", "cnf", variables, clauses, _]) = words[..]
        else {
            return Err(source.error(line, "the header must be `p cnf VARIABLES CLAUSES`"));
        };
        let number = |word: &str| {
            let number = word.parse().ok().filter(|&n: &u32| n <= MOST_VARIABLES);
            let (shown, most) = (escaped(word), grouped(MOST_VARIABLES));
            let cause = format!("`{shown:.40}` is no number from 0 to the limit of {most}");
            number.ok_or_else(|| source.error(word, cause))
        };
        self.header = Some(Header {
            line,
            variables: number(variables)?,
            clauses: number(clauses)? as usize,
            shown: words.get(4).map(|word| number(word)).transpose()?,
        });
        Ok(())
    }

    fn comment(&mut self, line: &'a str, source: &mut Source<'a>) -> Result<()> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let shown = match &words[..] {
            ["c", "p", "show", shown @ ..] => shown,
            ["c", "ind", shown @ ..]
                if shown.first().is_some_and(|first| literal(first).is_ok()) =>
            {
                shown
            }
            ["c", "p", "weight", ..]
            | ["c", "weights", ..]
            | ["w", ..]
            | ["c", "w", _, _]
            | ["c", "t", "wmc" | "pwmc" | "wpmc"] => {
                source.forbid_counting(line, "the weights of literals are not supported");
                return Ok(());
            }
            _ => return Ok(()),
        };
        let show = self.sat.show.get_or_insert_default();
        for word in shown.strip_suffix(&["0"]).unwrap_or(shown) {
            let variable = literal(word).ok().filter(|&variable| variable > 0);
            let refusal = || {
                source.error(
                    word,
                    format!("`{:.40}` is no variable to show", escaped(word)),
                )
            };
            show.push(variable.ok_or_else(refusal)?.unsigned_abs());
        }
        Ok(())
    }

    /// Refuses a file whose clauses would suit the header only if read another way, or that has no
    /// header to settle which way is meant.
    fn refuse_other_reading(&self, source: &Source<'a>) -> Result<()> {
        let plain = self.sat.clauses.len();
        let all = plain + self.sat.xors.len();
        let stated = self.header.as_ref().map(|header| header.clauses);
        if stated == Some(plain) || stated == Some(all) {
            return Ok(());
        }
        if let Some(line) = self
            .unended
            .first()
            .filter(|_| stated.is_none_or(|own| own > all))
        {
            let error = source.error(line, "this line does not end with 0");
            return Err(error.with_help("end each clause with 0, and count them in the header"));
        }
        let empty = self.sat.clauses.iter().filter(|own| own.is_empty()).count();
        let is_uncounted = stated.is_some_and(|stated| stated < all && stated + empty >= all);
        match self.empty.filter(|_| is_uncounted) {
            Some(zero) => Err(source
                .error(
                    zero,
                    "this 0 is an empty clause, which the header does not count",
                )
                .with_help(
                    "delete it, or count it in the header if the formula is meant to be false",
                )),
            None => Ok(()),
        }
    }

    fn word(&mut self, word: &'a str, source: &Source<'a>) -> Result<()> {
        let is_first = self.open.is_none();
        self.open.get_or_insert(word);
        let number = match word.strip_prefix('x') {
            Some("") if is_first => return Ok(()),
            Some(number) if is_first => number,
            _ => word,
        };
        match literal(number).map_err(|why| format!("`{:.40}` {why}", escaped(word))) {
            Ok(0) => self.close(),
            Ok(literal) => self.literals.push(literal),
            Err(cause) => {
                // The next line may still be read, for more errors.
                self.open = None;
                self.literals.clear();
                return Err(source.error(word, cause));
            }
        }
        Ok(())
    }

    fn close(&mut self) {
        self.empty = self.open.filter(|&first| first == "0").or(self.empty);
        let lists = match self.open.take() {
            Some(first) if first.starts_with('x') => &mut self.sat.xors,
            _ => &mut self.sat.clauses,
        };
        lists.push(&self.literals);
        self.literals.clear();
    }

    fn finish(mut self, source: &mut Source<'a>) -> Result<Sat> {
        if let Some(first) = self.open {
            let cause = "this clause does not end with 0, as if the file were cut";
            return Err(source.error(first, cause));
        }
        self.refuse_other_reading(source)?;
        let Some(header) = self.header else {
            return match self.has_clauses() {
                true => Ok(self.sat),
                false => Err(source.error(source.text(), "there is no header and no clause")),
            };
        };
        let highest = self.sat.highest_used();
        if highest > header.variables {
            let stated = counted(header.variables, "variable");
            let cause = format!("the header says {stated}, but variable {highest} is used");
            source.warn(header.line, cause);
        }
        // Programs differ on whether the header counts `x` lines.
        let (plain, xors) = (self.sat.clauses.len(), self.sat.xors.len());
        if header.clauses != plain {
            source.expect(header.line, "clause", header.clauses, plain + xors)?;
        }
        if let Some(stated) = header.shown {
            let shown = self.sat.show.as_ref().map_or(0, Vec::len);
            source.expect(header.line, "shown variable", stated as usize, shown)?;
        }
        self.sat.variables = Some(highest.max(header.variables));
        Ok(self.sat)
    }
}

fn literal(word: &str) -> Result<i32, &'static str> {
    use IntErrorKind::{NegOverflow, PosOverflow};
    const TOO_HIGH: &str = "is past the limit of 2,147,483,647 variables";
    match word.parse::<i32>() {
        Ok(i32::MIN) => Err(TOO_HIGH),
        // `-0` comes from a program that numbers variables from 0, and ends no clause.
        Ok(0) if word.starts_with('-') => Err("is no literal: variables are numbered from 1"),
        Ok(literal) => Ok(literal),
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => Err(TOO_HIGH),
        Err(_) => Err("is no literal: a clause is whole numbers, ended by 0"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::model::Cnf;
    use crate::puzzle::Puzzle;

    fn parse(text: &str) -> Result<(Sat, Vec<String>)> {
        let mut source = Source::new(text, 1);
        Ok((read(&mut source)?, source.warnings))
    }

    #[test]
    fn clauses_span_and_share_lines_until_a_percent_sign() {
        let text = "c hi\np  cnf 9 5\n1\nc between\n-2 0 3 0 c why\n0\nx1 -2 0\nx 4\n5 0\n%\n0\n";
        assert!(fits(text));
        let (sat, warnings) = parse(text).unwrap();
        assert_eq!(sat.clauses, vec![vec![1, -2], vec![3], vec![]].into());
        assert_eq!(sat.xors, vec![vec![1, -2], vec![4, 5]].into());
        assert_eq!((sat.variables, warnings), (Some(9), Vec::new()));
    }

    #[test]
    fn comments_give_the_shown_variables() {
        let shown = |text| parse(text).unwrap().0.show;
        assert_eq!(
            shown("c ind 3 0\np cnf 3 1\nc p show 1 2 0\n1 0"),
            Some(vec![3, 1, 2])
        );
        assert_eq!(shown("p cnf 3 0\nc p show 0"), Some(vec![]));
        assert_eq!(shown("c ind is short\np cnf 3 0"), None);
    }

    #[test]
    fn a_header_that_counts_too_few_is_a_warning() {
        let (sat, warnings) = parse("p cnf 1 1\n1 0\n2 -1 0").unwrap();
        assert_eq!((sat.variables, sat.clauses.len()), (Some(2), 2));
        let expected = ["variable 2 is used", "the file has 2"];
        assert_eq!(warnings.len(), expected.len());
        assert!(warnings.iter().zip(expected).all(|(w, e)| w.contains(e)));
    }

    #[test]
    fn what_could_be_misread_is_refused_at_its_place() {
        for (text, message) in [
            ("p cnf 2 1\n1 two 0", "line 2, column 3: `two`"),
            ("p cnf 2 1\n1\nx2 0", "line 3, column 1: `x2`"),
            ("p cnf 2 1\n1 -0 0", "numbered from 1"),
            ("p cnf 2 1\n2147483648 0", "limit"),
            ("p cnf 2 1\n-2147483648 0", "limit"),
            ("p cnf 2 1\na 1 0", "`a`"),
            ("p cnf 99999999999 1", "limit"),
            ("p wcnf 2 1 9\n9 1 0", "header"),
            ("p cnf 1 1\n1 0\np cnf 1 1\n-1 0", "line 3"),
            ("c nothing", "no clause"),
            (
                "p cnf 2 2\n1 2\n-1 0",
                "line 2, column 1: this line does not end with 0",
            ),
            (
                "p cnf 2 9\n1 2\n-1",
                "line 2, column 1: this clause does not end with 0",
            ),
            ("p cnf 2 2\n1 0\n-1", "as if the file were cut"),
            ("p cnf 2 4\n1 0\n2 0", "says 4 clauses, but the file has 2"),
            ("p cnf 2 1 2\nc p show 1 0\n1 0", "says 2 shown variables"),
            (
                "1 2\n-1 0",
                "line 1, column 1: this line does not end with 0",
            ),
            (
                "p cnf 1 1\n1 0\n%\n-1 0",
                "line 4, column 1: this line comes after `%`",
            ),
            (
                "p cnf 2 1\n1 2 0\n0",
                "line 3, column 1: this 0 is an empty clause",
            ),
            (
                "p cnf 2 2\n1 2 0 0\n-1 0",
                "line 2, column 7: this 0 is an empty clause",
            ),
            ("c p show 1 -2 0\np cnf 2 0", "`-2` is no variable"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn what_is_written_reads_back(clauses in vec(vec(prop_oneof![-9..0, 1..10], 0..4), 0..6)) {
            let lists = clauses.iter().cloned().collect();
            let mut text = Vec::new();
            Cnf { variables: 9, clauses: lists, ..Cnf::default() }.write_dimacs(&mut text)?;
            let sat = Sat { variables: Some(9), clauses: clauses.into(), ..Sat::default() };
            prop_assert_eq!(parse(str::from_utf8(&text)?)?, (sat, Vec::new()));
        }

        #[test]
        fn what_is_read_is_valid(text in "(p cnf [0-9] 2\n)?[-0-9xc% \né]{0,30}") {
            prop_assert!(parse(&text).ok().is_none_or(|(sat, _)| sat.validate().is_ok()));
        }
    }
}
