//! Raw exact cover, for problems that need no Rust.

mod dlx;
mod matrix;

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::spelling::{differing_in_case, refuse_lookalikes};
use crate::control::Control;
use crate::encode::{Cover, Encoding};
use crate::error::{Error, Result};
use crate::model::Witness;
use crate::puzzle::{Format, Puzzle, Score};
use crate::puzzles::common::all_ok;
use crate::show::Text;
use crate::show::words::{counted, escaped, grouped, listed};

/// Choose options that cover each item as often as it asks.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExactCover {
    /// The primary items: each is covered once, unless `multiplicity` says otherwise.
    items: Vec<String>,
    /// Items that are covered at most once, or by any number of options that agree on a colour.
    #[serde(default)]
    secondary: Vec<String>,
    /// Each option's items. `x:red` gives the secondary item `x` a colour.
    options: Vec<Vec<String>>,
    /// The least and the most times that a primary item is covered.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    multiplicity: BTreeMap<String, [u32; 2]>,
    /// What each option costs. The cheapest cover is then the best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(inner(range(max = i64::MAX)))]
    costs: Option<Vec<u64>>,
}

/// A solution: the indices of the chosen `options`.
#[derive(Serialize, Deserialize)]
pub struct Chosen {
    options: Vec<usize>,
}

/// The number of each item, with the primary ones first.
#[derive(Default)]
struct Names<'a> {
    numbers: FxHashMap<&'a str, usize>,
    primary: usize,
    /// For each item, the latest option that had it.
    latest: Vec<usize>,
}

impl<'a> Names<'a> {
    fn declare(&mut self, name: &'a str, is_primary: bool) -> Result<()> {
        if !is_primary && name.contains(':') {
            return Err(Error::input(format!(
                "the secondary item `{name}` has a `:`, which marks a colour"
            )));
        }
        if self.numbers.insert(name, self.latest.len()).is_some() {
            return Err(Error::input(format!("the item `{name}` is declared twice")));
        }
        self.latest.push(usize::MAX);
        self.primary += usize::from(is_primary);
        Ok(())
    }

    /// The item and colour that `word` names in option number `option`.
    fn read<'w>(&mut self, word: &'w str, option: usize) -> Result<(usize, Option<&'w str>)> {
        let (name, colour) = match word.split_once(':') {
            Some((name, colour)) if !self.numbers.contains_key(word) => (name, Some(colour)),
            _ => (word, None),
        };
        let Some(&item) = self.numbers.get(name) else {
            let known = itertools::sorted_unstable(self.numbers.keys().copied());
            return Err(Error::input(format!("there is no item `{name}`")).suggesting(name, known));
        };
        if colour.is_some() && item < self.primary {
            return Err(Error::input(format!(
                "`{name}` is a primary item, and cannot have a colour"
            )));
        }
        if colour == Some("") {
            return Err(Error::input(format!("`{word}` lacks its colour")));
        }
        if std::mem::replace(&mut self.latest[item], option) == option {
            return Err(Error::input(format!(
                "the item `{name}` is twice in one option"
            )));
        }
        Ok((item, colour))
    }
}

impl ExactCover {
    fn names(&self) -> Result<Names<'_>> {
        let mut names = Names::default();
        let [items, secondary] =
            [("items", &self.items), ("secondary", &self.secondary)].map(|(field, list)| {
                Error::gather(list.iter().enumerate().map(|(index, name)| {
                    let declared = names.declare(name, field == "items");
                    declared.map_err(|error| error.in_field(format!("{field}[{index}]")))
                }))
            });
        all_ok!(items, secondary).map(|()| names)
    }

    fn times(&self, item: &str) -> [u32; 2] {
        self.multiplicity.get(item).copied().unwrap_or([1, 1])
    }

    fn validate_costs(&self, costs: &[u64]) -> Result<()> {
        if costs.len() != self.options.len() {
            let (given, wanted) = (
                counted(costs.len(), "cost"),
                counted(self.options.len(), "option"),
            );
            return Err(Error::input(format!("this has {given} for {wanted}")).in_field("costs"));
        }
        match costs.iter().position(|&cost| i64::try_from(cost).is_err()) {
            Some(option) => Err(Error::input(format!("the limit is {}", grouped(i64::MAX)))
                .in_field(format!("costs[{option}]"))),
            None => Ok(()),
        }
    }

    fn reason(&self, witness: Witness<usize>) -> Option<String> {
        let name = |item: usize| escaped(&self.items[item]);
        Some(match witness {
            Witness::Uncoverable(item) => match self.times(&self.items[item])[0] {
                1 => format!("no option covers the item {}", name(item)),
                low => format!("fewer than {low} options cover the item {}", name(item)),
            },
            Witness::Weights {
                weights, modulus, ..
            } => format!(
                "with the weights {}, and 0 for any other item, every option weighs a multiple \
                 of {modulus}, but all that must be covered does not",
                listed(
                    weights
                        .iter()
                        .map(|&(item, weight)| format!("{} = {weight}", name(item)))
                )
            ),
            _ => "every choice of options has been ruled out".into(),
        })
    }
}

impl Puzzle for ExactCover {
    const NAME: &'static str = "exact-cover";
    const OBJECTIVE: &'static str = "a cost";
    const EXAMPLE: &'static str = include_str!("../../../models/exact-cover.json");
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "plain-cover",
        include_str!("../../../models/plain-cover.json"),
    )];
    const FORMATS: &'static [Format<Self>] = &[dlx::FORMAT, matrix::FORMAT];

    type Solution = Chosen;

    fn validate(&self) -> Result<()> {
        let mut names = self.names()?;
        let multiplicity = Error::gather(self.multiplicity.iter().map(|(name, [low, high])| {
            let refuse =
                |cause: String| Error::input(cause).in_field(format!("multiplicity.{name}"));
            if names
                .numbers
                .get(&name[..])
                .is_none_or(|&item| item >= names.primary)
            {
                let error = refuse(format!("there is no primary item `{name}`"));
                return Err(error.suggesting(name, self.items.iter().map(String::as_str)));
            }
            if low > high {
                return Err(refuse(format!(
                    "the least, {low}, is above the most, {high}"
                )));
            }
            Ok(())
        }));
        let options = Error::gather(self.options.iter().enumerate().map(|(option, words)| {
            Error::all(words.iter().enumerate().filter_map(|(index, word)| {
                let error = names.read(word, option).err()?;
                Some(error.in_field(format!("options[{option}][{index}]")))
            }))
        }));
        let costs = (self.costs.as_ref()).map_or(Ok(()), |costs| self.validate_costs(costs));
        all_ok!(multiplicity, options, costs)
    }

    fn doubt(&self) -> Result<()> {
        let coloured = self.options.iter().flatten();
        let coloured = coloured.filter(|word| !self.secondary.is_empty() && word.contains(':'));
        let names = self.items.iter().chain(&self.secondary).chain(coloured);
        refuse_lookalikes(&mut names.map(String::as_str))
    }

    fn warnings(&self) -> Vec<String> {
        let primary: rustc_hash::FxHashSet<&String> = self.items.iter().collect();
        let is_idle = |&option: &usize| {
            !self.options[option]
                .iter()
                .any(|word| primary.contains(word))
        };
        let idle: Vec<usize> = (0..self.options.len()).filter(is_idle).collect();
        let warning = || {
            let (how_many, numbers) = (counted(idle.len(), "option"), listed(idle.iter()));
            format!("dropped {how_many} with no primary item (counting from 0: {numbers})")
        };
        let names = self.items.iter().chain(&self.secondary);
        let mut warnings = differing_in_case(&mut names.map(String::as_str));
        warnings.extend((!idle.is_empty()).then(warning));
        warnings
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Chosen>> {
        let (mut names, mut cover) = (self.names()?, Cover::new(control));
        for (item, name) in self.items.iter().enumerate() {
            let [low, high] = self.times(name);
            cover.times(item, low..=high)?;
        }
        cover.at_most_once(names.primary..names.latest.len())?;
        let (mut colours, mut uses, mut kept) = (
            IndexSet::<_, FxBuildHasher>::default(),
            Vec::new(),
            Vec::new(),
        );
        for (option, words) in self.options.iter().enumerate() {
            for word in words {
                let (item, colour) = names.read(word, option)?;
                uses.push((
                    item,
                    colour.map(|colour| colours.insert_full(colour).0 as u32),
                ));
            }
            if uses.iter().any(|&(item, _)| item < names.primary) {
                cover.coloured_option(option, uses.iter().copied())?;
                kept.push(option);
            }
            uses.clear();
        }
        if let Some(costs) = &self.costs {
            cover.cheapest(|&option| costs[option] as i64);
        }
        cover.explain(|witness| self.reason(witness));
        let labels = kept.into_iter().map(|option| format!("options[{option}]"));
        let items = self.items.iter().chain(&self.secondary).cloned();
        let encoding = cover.decode(|options| Chosen { options })?.labelled(labels);
        Ok(encoding.with_item_names(items, colours.into_iter().map(Into::into)))
    }

    fn check(&self, chosen: &Chosen) -> Result<(), String> {
        let mut times: FxHashMap<&str, u32> =
            self.items.iter().map(|item| (&item[..], 0)).collect();
        let mut claims: FxHashMap<&str, &str> = FxHashMap::default();
        let mut seen = rustc_hash::FxHashSet::default();
        for &option in &chosen.options {
            let words = self
                .options
                .get(option)
                .ok_or_else(|| format!("there is no option {option}"))?;
            if !seen.insert(option) {
                return Err(format!("option {option} is chosen twice"));
            }
            for word in words {
                let item = word.split(':').next().unwrap_or(word);
                if let Some(times) = times.get_mut(&word[..]) {
                    *times += 1;
                } else if claims
                    .insert(item, word)
                    .is_some_and(|other| other != word || word == item)
                {
                    return Err(format!(
                        "option {option} clashes with another on {}",
                        escaped(item)
                    ));
                }
            }
        }
        for item in &self.items {
            let (covered, [low, high]) = (times[&item[..]], self.times(item));
            if !(low..=high).contains(&covered) {
                return Err(format!(
                    "{} is covered {}",
                    escaped(item),
                    counted(covered, "time")
                ));
            }
        }
        Ok(())
    }

    fn cost(&self, chosen: &Chosen) -> Option<impl Into<Score>> {
        let costs = self.costs.as_ref()?;
        let paid = chosen.options.iter().map(|&option| costs[option]);
        Some(paid.map(i128::from).sum::<i128>())
    }

    fn render(&self, chosen: &Chosen) -> Text {
        let mut text = Text::default();
        for &option in &chosen.options {
            text.push(format_args!(
                "{option}: {}\n",
                escaped(&self.options[option].join(" "))
            ));
        }
        if chosen.options.is_empty() {
            text.push("no option is needed\n");
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Source;

    pub(super) fn read(text: &str) -> Result<ExactCover> {
        (dlx::FORMAT.read)(&mut Source::new(text, 1))
    }

    #[test]
    fn wrong_choices_are_named() {
        let puzzle = read("A 1:2|B | x\nA x:r\nB x:r\nB x:g\nB x\nB\nB\nA x\n").unwrap();
        let check = |options: &[usize]| {
            puzzle.check(&Chosen {
                options: options.to_vec(),
            })
        };
        assert_eq!(check(&[0, 1, 4]), Ok(()));
        for (options, rule) in [
            (&[0][..], "B is covered 0 times"),
            (&[0, 1, 4, 5], "B is covered 3 times"),
            (&[0, 2], "clashes"),
            (&[0, 3], "clashes"),
            (&[6, 3], "clashes"),
            (&[0, 4, 4], "twice"),
            (&[7], "no option 7"),
        ] {
            assert!(check(options).unwrap_err().contains(rule), "{options:?}");
        }
    }

    #[test]
    fn an_option_without_a_primary_item_is_pointed_out() {
        assert!(read("A | x\nA\nx\n").unwrap().warnings()[0].contains("from 0: 1"));
    }
}
