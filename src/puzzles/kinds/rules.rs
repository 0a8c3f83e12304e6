//! A kind's rules on one board: its variables, each rule at each place, the encoder and the check.
//!
//! The variables are the cells in reading order, if they have values, and then the pairs of places.

use std::collections::HashMap;

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::fields::{cell, place_of};
use super::{Board, Place};
use crate::control::Control;
use crate::encode::{Encoding, Integers};
use crate::error::{Error, Result};
use crate::puzzles::language::evaluate::{Evaluator, Outcome, described};
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::resolve::Statement;
use crate::puzzles::language::syntax::Expr;
use crate::puzzles::language::unroll::Unroller;
use crate::show::words::listed_in_full;

/// The values of a variable: all from the first to the last, unless they are listed.
#[derive(Clone, Debug)]
pub(super) struct Values {
    pub ends: [i64; 2],
    pub listed: Option<Vec<i64>>,
    pub given: Option<i64>,
}

impl Values {
    pub fn contains(&self, value: i64) -> bool {
        (self.ends[0]..=self.ends[1]).contains(&value)
            && self.listed.as_ref().is_none_or(|own| own.contains(&value))
    }

    /// Its value, if the board leaves it no choice.
    pub fn fixed(&self) -> Option<i64> {
        self.given
            .or((self.ends[0] == self.ends[1]).then_some(self.ends[0]))
    }
}

/// A rule, and what the names of its `for` stand for.
pub(super) type Turn = (usize, Vec<Nested>);

#[derive(Clone, Debug, Default)]
pub(super) struct Unrolled {
    pub values: Vec<Values>,
    /// How many of the variables are cells.
    pub cells: usize,
    /// The upper or left place first.
    pub pairs: IndexSet<[Place; 2]>,
    pub turns: Vec<Turn>,
    pub boxes: Option<Nested>,
}

/// Which rule of the model each part belongs to, where rules get selectors.
#[derive(Clone, Debug, Default)]
pub(super) struct Owners {
    pub of_turns: HashMap<Turn, usize>,
    pub of_givens: HashMap<usize, usize>,
}

/// How the givens enter a model.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Givens {
    Fixed,
    /// They are left to be assumed.
    Open,
}

pub(super) fn name_of([row, col]: Place) -> String {
    format!("r{}c{}", row + 1, col + 1)
}

impl Board {
    /// Places the fault of an expression in the kind's file.
    pub(super) fn worked<T>(&self, field: &str, outcome: Outcome<T>) -> Result<T> {
        outcome.map_err(|fault| {
            self.kind.locate(
                Error::input(described("on this board, the expression", fault)).in_field(field),
            )
        })
    }

    fn refusal(&self, statement: &Statement, cause: &str) -> Error {
        self.kind
            .locate(Error::input(cause).in_field(&statement.field))
    }

    pub(super) fn places(&self) -> impl Iterator<Item = Place> + use<> {
        iproduct!(0..self.size[0], 0..self.size[1]).map(Place::from)
    }

    /// The rows and columns of the places that lines join.
    pub(super) fn lattice(&self) -> [usize; 2] {
        self.size.map(|side| side + usize::from(self.has_corners()))
    }

    pub(super) fn has_corners(&self) -> bool {
        self.kind
            .file
            .lines
            .as_ref()
            .is_some_and(|lines| lines.corners)
    }

    pub(super) fn check_needs(&self) -> Result<()> {
        let mut evaluator = Evaluator::new(&self.data, [], []);
        for (words, need) in self.kind.file.needs.keys().zip(&self.kind.needs) {
            if !self.worked(&need.field, evaluator.holds(&need.expr))? {
                return Err(Error::input(format!("{} needs {words}", self.kind.name)));
            }
        }
        Ok(())
    }

    pub(super) fn unroll(&self) -> Result<Unrolled> {
        self.check_needs()?;
        let (kind, cells) = (
            &self.kind,
            Vec::from_iter(self.places().map(|place| [cell(place)])),
        );
        let (mut evaluator, mut values) = (Evaluator::new(&self.data, [], []), Vec::new());
        let mut unfit = Vec::new();
        let givens = self
            .datum("grid")
            .filter(|_| kind.file.cells.as_ref().is_some_and(|own| own.givens));
        for (statement, (place, locals)) in
            iproduct!(&kind.values, self.places().zip(&cells).collect_vec())
        {
            let domain = self.worked(
                &statement.field,
                evaluator.at(locals).domain(&statement.expr),
            )?;
            let (ends, listed) = domain.ok_or_else(|| {
                self.refusal(
                    statement,
                    &format!("{} has no value on this board", name_of(place)),
                )
            })?;
            let given = givens
                .and_then(|grid| grid.entries()[place[0]].entries()[place[1]].as_number())
                .filter(|&own| own >= 0);
            let own = values.push_mut(Values {
                ends,
                listed,
                given,
            });
            if let Some(given) = given.filter(|&given| !own.contains(given)) {
                unfit.push((place, given));
            }
        }
        Error::all(unfit.into_iter().map(|([row, col], given)| {
            Error::input(format!(
                "the cell in column {} cannot hold {given}",
                col + 1
            ))
            .in_field(format!("grid[{row}]"))
        }))?;
        let (cells, mut pairs, mut slots) = (values.len(), IndexSet::new(), IndexSet::new());
        if let Some([listed, most]) = &kind.lines {
            let count = self.worked(&most.field, evaluator.at(&[]).number(&most.expr))?;
            if !(1..=4).contains(&count) {
                return Err(self.refusal(most, "from 1 to 4 lines may join a pair"));
            }
            for pair in self
                .worked(&listed.field, evaluator.value(&listed.expr))?
                .entries()
            {
                let is_pair = |&[a, b]: &[Place; 2]| {
                    a < b
                        && (a[0] == b[0] || a[1] == b[1])
                        && b[0] < self.lattice()[0]
                        && b[1] < self.lattice()[1]
                };
                let pair = pair
                    .entries()
                    .iter()
                    .map(place_of)
                    .collect::<Option<Vec<_>>>()
                    .and_then(|own| own.try_into().ok());
                let cause = "a pair is a place, and then one to its right or below it, and each place begins at most one pair each way";
                pairs.insert(
                    pair.filter(is_pair)
                        .filter(|&pair| slots.insert(self.slot(pair)))
                        .ok_or_else(|| self.refusal(listed, cause))?,
                );
                values.push(Values {
                    ends: [0, count],
                    listed: None,
                    given: None,
                });
            }
        }
        Ok(Unrolled {
            boxes: self.boxes()?,
            values,
            cells,
            pairs,
            turns: self.turns()?,
        })
    }

    pub(super) fn boxes(&self) -> Result<Option<Nested>> {
        let value = |own: &Statement| {
            self.worked(
                &own.field,
                Evaluator::new(&self.data, [], []).value(&own.expr),
            )
        };
        self.kind.boxes.as_ref().map(value).transpose()
    }

    pub(super) fn turns(&self) -> Result<Vec<Turn>> {
        let (mut evaluator, mut turns) = (Evaluator::new(&self.data, [], []), Vec::new());
        for (index, rule) in self.kind.rules.iter().enumerate() {
            let listed =
                evaluator.each_turn(&rule.loops, &mut |locals| turns.push((index, locals)));
            self.worked(&format!("rules.{}.for", rule.name), listed)?;
        }
        Ok(turns)
    }

    /// The place of a pair in the array `lines`, which has two entries for each place.
    fn slot(&self, [a, b]: [Place; 2]) -> usize {
        2 * (a[0] * self.lattice()[1] + a[1]) + usize::from(a[0] != b[0])
    }

    /// The entries of `x` and of `lines`, with the sides of each but the first.
    fn arrays<T: Copy>(
        &self,
        unrolled: &Unrolled,
        values: &[T],
        zero: T,
    ) -> Vec<(Vec<T>, Vec<usize>)> {
        let [rows, cols] = self.lattice();
        let lines = self.kind.lines.as_ref().map(|_| {
            let mut lines = vec![zero; 2 * rows * cols];
            unrolled
                .pairs
                .iter()
                .zip(&values[unrolled.cells..])
                .for_each(|(&pair, &own)| lines[self.slot(pair)] = own);
            (lines, vec![cols, 2])
        });
        self.kind
            .values
            .iter()
            .map(|_| (values[..unrolled.cells].to_vec(), vec![self.size[1]]))
            .chain(lines)
            .collect()
    }

    /// `x` and `lines`, for an evaluator.
    pub(super) fn variables(&self, unrolled: &Unrolled, values: &[i64]) -> Vec<Nested> {
        let shaped = |(entries, sides): (Vec<i64>, Vec<usize>)| {
            let group = |all: Vec<Nested>, &side: &usize| {
                all.chunks(side)
                    .map(|own| Nested::List(own.to_vec()))
                    .collect()
            };
            Nested::List(
                sides
                    .iter()
                    .rev()
                    .fold(entries.into_iter().map(Nested::from).collect(), group),
            )
        };
        self.arrays(unrolled, values, 0)
            .into_iter()
            .map(shaped)
            .collect()
    }

    fn kept_turns<'u>(&self, unrolled: &'u Unrolled) -> impl Iterator<Item = (usize, &'u Turn)> {
        let turns = unrolled.turns.iter().enumerate();
        turns
            .filter(|own| {
                self.kept
                    .as_ref()
                    .is_none_or(|kept| kept.binary_search(&own.0).is_ok())
            })
            .map(|own| own.1)
            .enumerate()
    }

    /// `also` is a further condition, with the data that it reads.
    pub(super) fn model<'c, S>(
        &self,
        givens: Givens,
        also: Option<(&Statement, &[Nested])>,
        control: &'c Control,
        decode: impl Fn(Vec<i64>) -> S + Send + Sync + 'c,
    ) -> Result<Encoding<'c, S>> {
        let (unrolled, model, mut variables) =
            (self.unrolled()?, Integers::new(control), Vec::new());
        for (number, own) in unrolled.values.iter().enumerate() {
            let owner = self
                .owners
                .as_ref()
                .and_then(|owners| owners.of_givens.get(&number).copied());
            let variable = *variables.push_mut(match (own.given, &own.listed) {
                (Some(given), _) if givens == Givens::Fixed && owner.is_none() => {
                    model.variable(number, given..=given)?
                }
                (_, Some(listed)) => model.variable_among(number, listed.iter().copied())?,
                _ => model.variable(number, own.ends[0]..=own.ends[1])?,
            });
            model.begin_rule(owner);
            owner
                .and(own.given)
                .map_or(Ok(()), |given| model.require(variable.eq(given)))?;
        }
        model.begin_rule(None);
        for entry in &self.entered {
            model.require(variables[entry.variable as usize].is_within(entry.low..=entry.high))?;
        }
        for (data, statements) in [
            Some((&self.data[..], None)),
            also.map(|own| (own.1, Some(own.0))),
        ]
        .into_iter()
        .flatten()
        {
            let mut unroller = Unroller::new(&model, data, control);
            for (entries, sides) in self.arrays(unrolled, &variables, model.constant(0)) {
                unroller.adopt(entries, &sides);
            }
            let locate = |error| self.kind.locate(error);
            statements
                .map_or(Ok(()), |own| unroller.require(own, &[]))
                .map_err(locate)?;
            for (number, turn) in self.kept_turns(unrolled).filter(|_| statements.is_none()) {
                model.begin_rule(
                    self.owners
                        .as_ref()
                        .map_or(Some(number), |owners| owners.of_turns.get(turn).copied()),
                );
                unroller
                    .require(&self.kind.rules[turn.0].holds, &turn.1)
                    .map_err(locate)?;
            }
            model.begin_rule(None);
            if statements.is_none() && givens == Givens::Fixed {
                let mut likely = self.kind.likely.iter();
                likely
                    .try_for_each(|own| unroller.try_first(own))
                    .map_err(locate)?;
            }
        }
        model.explain("no way to fill the board keeps every rule");
        let labels = Vec::from_iter((0..variables.len()).map(|own| {
            unrolled
                .pairs
                .get_index(own.wrapping_sub(unrolled.cells))
                .map_or([[own / self.size[1], own % self.size[1]]; 2], |pair| *pair)
        }));
        let encoding =
            model.decode(move |values| decode(values.into_iter().map(|own| own.1).collect()))?;
        Ok(encoding.labelled(
            labels
                .into_iter()
                .map(|own| own.into_iter().dedup().map(name_of).join("-")),
        ))
    }

    /// A value as a sentence has it. Two numbers are a cell.
    pub(super) fn in_words<'a>(&self, evaluator: &mut Evaluator<'a>, expr: &Expr) -> String {
        fn words(board: &Board, value: &Nested) -> String {
            match (value, place_of(value)) {
                (Nested::Number(number), _) => board.face(*number),
                (_, Some(place)) => name_of(place),
                _ => listed_in_full(
                    &value
                        .entries()
                        .iter()
                        .map(|own| words(board, own))
                        .collect_vec(),
                    " and ",
                ),
            }
        }
        evaluator
            .value(expr)
            .map_or("?".into(), |value| words(self, &value))
    }

    pub(super) fn sentence<'a>(
        &self,
        evaluator: &mut Evaluator<'a>,
        (rule, locals): &'a Turn,
    ) -> String {
        self.kind.rules[*rule]
            .say
            .filled(|expr| self.in_words(evaluator.at(locals), expr))
    }

    /// Names the first rule that the values of all the variables break, by evaluating it as it is written.
    pub(super) fn judge(&self, values: &[i64]) -> Result<(), String> {
        let unrolled = self.unrolled().map_err(|error| error.to_string())?;
        for (number, (own, &value)) in unrolled.values.iter().zip(values).enumerate() {
            if !own.contains(value) || own.given.is_some_and(|given| given != value) {
                return Err(
                    match unrolled
                        .pairs
                        .get_index(number.wrapping_sub(unrolled.cells))
                    {
                        Some(&[a, b]) => {
                            format!("too many lines join {} and {}", name_of(a), name_of(b))
                        }
                        None => format!(
                            "{} cannot hold {value}",
                            name_of([number / self.size[1], number % self.size[1]])
                        ),
                    },
                );
            }
        }
        let variables = self.variables(unrolled, values);
        let mut evaluator = Evaluator::new(&self.data, &variables, []);
        for (_, turn) in self.kept_turns(unrolled) {
            let rule = &self.kind.rules[turn.0];
            if !evaluator
                .at(&turn.1)
                .holds(&rule.holds.expr)
                .map_err(|fault| described(&rule.holds.field, fault))?
            {
                return Err(format!(
                    "the rule `{}` is broken, which says that {}",
                    rule.name,
                    self.sentence(&mut evaluator, turn)
                ));
            }
        }
        Ok(())
    }
}
