//! Reads Knuth's DLX format: a line of items, then an option a line.

use super::{ExactCover, Names};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};

pub(super) const FORMAT: Format<ExactCover> = Format::new("dlx", &["dlx"], fits, read);

fn is_comment(line: &str) -> bool {
    line.starts_with('|')
}

/// A first line of distinct words that the next few lines keep to.
fn fits(text: &str) -> bool {
    let mut lines = Source::new(text, 1)
        .lines()
        .filter(|line| !is_comment(line));
    let (Some(header), mut names) = (lines.next(), Names::default()) else {
        return false;
    };
    let source = Source::new(header, 1);
    let is_declared = read_items(&source, header, &mut names, &mut ExactCover::default()).is_ok();
    let mut options = lines.take(8).enumerate().peekable();
    // One word that the next lines repeat is likelier a row of some board.
    let has_several = header.contains(|c: char| c.is_whitespace() || c == '|');
    is_declared
        && has_several
        && options.peek().is_some()
        && options.all(|(option, line)| {
            with_cost(line)
                .0
                .split_whitespace()
                .all(|word| names.read(word, option).is_ok())
        })
}

/// The input error `error`, at `word`.
fn at(source: &Source<'_>, word: &str, error: Error) -> Error {
    let placed = source.error(word, error.cause());
    error.help().into_iter().fold(placed, Error::with_help)
}

/// The `u:v` or `v` before a bar.
fn multiplicity(prefix: &str) -> Option<[Option<u32>; 2]> {
    let (low, high) = prefix.split_once(':').unwrap_or((prefix, prefix));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (is_number(low) && is_number(high)).then(|| [low.parse().ok(), high.parse().ok()])
}

fn read_items<'a>(
    source: &Source<'_>,
    header: &'a str,
    names: &mut Names<'a>,
    puzzle: &mut ExactCover,
) -> Result<()> {
    let mut is_primary = true;
    let mut declare = |name: &'a str, is_primary: bool| {
        if name.contains([':', '|']) {
            return Err(source.error(
                name,
                format!("the item `{name}` has a `:` or `|` in its name"),
            ));
        }
        if !name.is_empty() {
            names
                .declare(name, is_primary)
                .map_err(|error| at(source, name, error))?;
            let list = if is_primary {
                &mut puzzle.items
            } else {
                &mut puzzle.secondary
            };
            list.push(name.into());
        }
        Ok(())
    };
    for word in header.split_whitespace() {
        let Some((before, after)) = word.split_once('|') else {
            declare(word, is_primary)?;
            continue;
        };
        match multiplicity(before).filter(|_| !after.is_empty()) {
            _ if !is_primary => return Err(source.error(word, "a `|` among the secondary items")),
            Some([Some(low), Some(high)]) if low <= high => {
                puzzle.multiplicity.insert(after.into(), [low, high]);
            }
            Some([Some(_), Some(_)]) => {
                return Err(
                    source.error(word, format!("in `{before}`, the least is above the most"))
                );
            }
            Some(_) => {
                return Err(source.error(word, format!("`{before}` is no range of 32-bit numbers")));
            }
            None => {
                declare(before, true)?;
                is_primary = false;
            }
        }
        declare(after, is_primary)?;
    }
    Ok(())
}

fn read(source: &mut Source<'_>) -> Result<ExactCover> {
    let mut lines = source.lines().filter(|line| !is_comment(line));
    let header = lines
        .next()
        .ok_or_else(|| Error::input("there is no line of items, only comments"))?;
    let (mut names, mut puzzle) = (Names::default(), ExactCover::default());
    read_items(source, header, &mut names, &mut puzzle)?;
    let mut costs = Vec::new();
    Error::gather(lines.enumerate().map(|(option, line)| {
        let word = |word: &str| match names.read(word, option) {
            Ok(_) => Ok(word.to_string()),
            Err(error) => Err(at(source, word, error)),
        };
        let (items, cost) = with_cost(line);
        let items = items.split_whitespace().map(word);
        puzzle.options.push(Error::gather(items)?);
        let refusal = |cost| source.error(cost, "a cost is one whole number from 0");
        costs.push(
            cost.map(|cost| cost.parse().map_err(|_| refusal(cost)))
                .transpose()?,
        );
        Ok(())
    }))?;
    if costs.iter().any(Option::is_some) {
        puzzle.costs = Some(costs.into_iter().map(Option::unwrap_or_default).collect());
    }
    Ok(puzzle)
}

/// The items of an option, and the cost that follows a bar at its end.
fn with_cost(line: &str) -> (&str, Option<&str>) {
    match line
        .rsplit_once('|')
        .filter(|own| own.0.ends_with([' ', '\t']))
    {
        Some((items, cost)) => (items, Some(cost.trim())),
        None => (line, None),
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::read;

    #[test]
    fn the_bar_may_touch_its_neighbours() {
        let spaced = read("| note\n2|A B | x y\nA B x:1\n").unwrap();
        assert_eq!(spaced.multiplicity["A"], [2, 2]);
        for header in ["2:2|A B|x y", "2|A B |x y", "2|A B| x y"] {
            assert_eq!(read(&format!("{header}\nA B x:1")).unwrap(), spaced);
        }
    }

    #[test]
    fn an_option_may_end_with_its_cost() {
        assert_eq!(
            read("a b\na |2\nb\na b |9").unwrap().costs,
            Some(vec![2, 0, 9])
        );
        assert!(
            read("a\na |-1")
                .unwrap_err()
                .to_string()
                .starts_with("line 2, column 4: a cost")
        );
    }

    #[test]
    fn faults_have_their_place() {
        for (text, message) in [
            (
                "Ant B\n\nB Art",
                "line 3, column 3: there is no item `Art` (did you mean `Ant`?)",
            ),
            ("A A", "line 1, column 3: the item `A` is declared twice"),
            (
                "3:2|A",
                "line 1, column 1: in `3:2`, the least is above the most",
            ),
            (
                "A | x | y",
                "line 1, column 7: a `|` among the secondary items",
            ),
        ] {
            assert_eq!(read(text).unwrap_err().to_string(), message);
        }
    }

    #[test]
    fn other_formats_do_not_look_like_it() {
        assert!(super::fits("A B C\nA B\nC\n"));
        assert!(!super::fits("red blue\nred red\n-\n") && !super::fits("p cnf 1 1\n1 0\n"));
        assert!(!super::fits("#...\n#...\n#...\n#...\n") && !super::fits("111\n111\n"));
    }
}
