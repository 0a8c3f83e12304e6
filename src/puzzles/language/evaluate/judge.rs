//! What the checks of the puzzles ask of an [`Evaluator`].

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evaluator, Fault, Item, Outcome, Source};
use crate::puzzles::language::fields::{Declaration, Nested};
use crate::puzzles::language::names::Turn;
use crate::puzzles::language::syntax::{Expr, Loop};
use crate::puzzles::language::{Declared, Given, Values};
use crate::show::words::escaped;

type Domain = ([i64; 2], Option<Vec<i64>>);

/// The `values` of just these `variables`, in their order.
pub(crate) fn in_order<'a, T>(
    variables: &IndexMap<String, Declaration>,
    values: &'a IndexMap<String, T>,
) -> Result<Vec<&'a T>, String> {
    if let Some(name) = values.keys().find(|&name| !variables.contains_key(name)) {
        return Err(format!("there is no variable `{}`", escaped(name)));
    }
    let value = |name| {
        values
            .get(name)
            .ok_or_else(|| format!("{name} has no value"))
    };
    variables.keys().map(value).collect()
}

pub(crate) fn described(field: &str, fault: Fault) -> String {
    match fault {
        Fault::Undefined => format!("{field} divides by zero, or has an index outside its list"),
        Fault::Malformed(cause) => format!("{field} cannot be worked out, as {cause}"),
    }
}

/// The first fault in `value`, as the indices that lead to it, from the last, and its words.
fn misfit(
    value: &Nested,
    shape: &[i64],
    allows: &impl Fn(i64) -> bool,
) -> Option<(Vec<usize>, String)> {
    let words = match (value, shape) {
        (Nested::Number(number), []) if allows(*number) => return None,
        (Nested::Number(number), []) => format!("is {number}, which is outside its domain"),
        (Nested::List(_), []) => "must be a number".into(),
        (Nested::List(entries), [side, rest @ ..]) if entries.len() as i64 == *side => {
            return entries.iter().enumerate().find_map(|(index, entry)| {
                let (mut path, words) = misfit(entry, rest, allows)?;
                path.push(index);
                Some((path, words))
            });
        }
        (_, [side, ..]) => format!("must be a list of {side}"),
    };
    Some((Vec::new(), words))
}

impl<'a> Evaluator<'a> {
    /// `locals` are what the loops around the expressions have bound.
    pub fn new(
        data: impl IntoIterator<Item = &'a Nested>,
        variables: impl IntoIterator<Item = &'a Nested>,
        locals: impl IntoIterator<Item = &'a Nested>,
    ) -> Self {
        Evaluator {
            data: data.into_iter().collect(),
            variables: variables.into_iter().collect(),
            locals: locals.into_iter().map(Item::stored).collect(),
            known: FxHashMap::default(),
            steps: 0,
            resources: Vec::new(),
        }
    }

    /// From now on, the loops around the expressions have bound these.
    pub fn at(&mut self, locals: &'a [Nested]) -> &mut Self {
        self.locals.clear();
        self.locals.extend(locals.iter().map(Item::stored));
        self
    }

    fn nested(&mut self, item: &Item<'a>) -> Outcome<Nested> {
        if let Item::Number(number) = item {
            return Ok(Nested::Number(*number));
        }
        self.step(item.entries()?.len())?;
        item.entries()?
            .map(|entry| self.nested(&entry))
            .try_collect()
            .map(Nested::List)
    }

    pub fn value(&mut self, expr: &Expr) -> Outcome<Nested> {
        let item = self.item(expr)?;
        self.nested(&item)
    }

    /// The least and the greatest number of a list, with all of them unless it is a range. `None` if it is empty.
    pub fn domain(&mut self, expr: &Expr) -> Outcome<Option<Domain>> {
        let list = self.item(expr)?;
        if let Item::List(Source::Progression(_, 1), _, len @ 1..) = list {
            return Ok(Some((
                [
                    list.entry(0)?.number()?,
                    list.entry(len as i64 - 1)?.number()?,
                ],
                None,
            )));
        }
        let numbers = self.numbers_in(&list)?;
        Ok(numbers
            .iter()
            .copied()
            .minmax()
            .into_option()
            .map(|ends| (ends.into(), Some(numbers.clone()))))
    }

    /// Gives `visit` what the names of `loops` stand for, at each of their turns.
    pub fn each_turn(&mut self, loops: &[Loop], visit: &mut dyn FnMut(Vec<Nested>)) -> Outcome<()> {
        self.turns(loops, &mut |own| {
            own.locals
                .clone()
                .iter()
                .map(|item| own.nested(item))
                .try_collect()
                .map(&mut *visit)
        })
    }

    /// Names the first of these variables, each with its place, whose value has the wrong shape or is
    /// outside its domain.
    pub fn check_domains<'d>(
        &mut self,
        variables: impl Iterator<Item = (usize, (&'d String, &'d Declared))>,
    ) -> Result<(), String> {
        for (place, (name, declared)) in variables {
            let misfit = self.misfit(declared, self.variables[place]);
            if let Some((path, words)) =
                misfit.map_err(|fault| described(&declared.field, fault))?
            {
                let indices = path.iter().rev().map(|index| format!("[{index}]")).join("");
                return Err(format!("{name}{indices} {words}"));
            }
        }
        Ok(())
    }

    fn given(&mut self, given: &Given) -> Outcome<i64> {
        match given {
            Given::Number(number) => Ok(*number),
            Given::Computed(statement) => self.number(&statement.expr),
        }
    }

    fn all_given(&mut self, all: &[Given]) -> Outcome<Vec<i64>> {
        all.iter().map(|given| self.given(given)).collect()
    }

    fn misfit(
        &mut self,
        declared: &Declared,
        value: &Nested,
    ) -> Outcome<Option<(Vec<usize>, String)>> {
        let shape = self.all_given(&declared.shape)?;
        let listed = match &declared.values {
            Values::Range(low, high) => {
                let range = self.given(low)?..=self.given(high)?;
                return Ok(misfit(value, &shape, &|number| range.contains(&number)));
            }
            Values::Listed(values) => self.all_given(values)?,
            Values::Computed(statement) => self.numbers(&statement.expr)?,
        };
        let listed = FxHashSet::from_iter(listed);
        Ok(misfit(value, &shape, &|number| listed.contains(&number)))
    }

    /// Gives `visit` each turn of an `all` that does not hold, with its entry, or else `expr` as a whole.
    fn each_failure(
        &mut self,
        expr: &Expr,
        visit: &mut dyn FnMut(&mut Self, &Expr, Turn) -> Outcome<()>,
    ) {
        let ((entry, loops), outer) = (expr.by_turns(), self.locals.len());
        let _ = self.turns(loops, &mut |own| {
            if own.holds(entry).unwrap_or(false) {
                return Ok(());
            }
            let bound = loops
                .iter()
                .flat_map(|one| &one.names)
                .zip(&own.locals[outer..]);
            let turn = bound
                .filter_map(|(name, item)| Some((name.to_string(), item.number().ok()?)))
                .collect();
            visit(own, entry, turn)
        });
    }

    pub fn failing_turns(&mut self, expr: &Expr) -> Vec<Turn> {
        let mut turns = Vec::new();
        self.each_failure(expr, &mut |_, _, turn| {
            turns.push(turn);
            Ok(())
        });
        turns
    }

    /// The first of those, together with that of any `all` directly inside it.
    pub fn failing_turn(&mut self, expr: &Expr) -> Turn {
        let mut first = Turn::new();
        self.each_failure(expr, &mut |own, entry, turn| {
            first = turn;
            if !entry.by_turns().1.is_empty() {
                first.extend(own.failing_turn(entry));
            }
            Err(Fault::Undefined)
        });
        first
    }
}
