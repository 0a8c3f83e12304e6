//! Reads the output of Fast Downward's translator, version 3.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::show::words::{counted, escaped, grouped};

const MOST_COST: usize = 1_000_000_000;

/// A variable, and one of its values.
pub(super) type Fact = (usize, usize);

#[derive(Debug, Default)]
pub(super) struct Task {
    pub sizes: Vec<usize>,
    pub start: Vec<usize>,
    pub goal: Vec<Fact>,
    pub operators: Vec<Operator>,
}

#[derive(Debug)]
pub(super) struct Operator {
    pub name: String,
    pub needs: Vec<Fact>,
    /// Each with the facts under which it happens. Of two on one variable, the later counts.
    pub effects: Vec<(Vec<Fact>, Fact)>,
    pub cost: usize,
}

struct Reader<'a, 's> {
    source: &'s Source<'a>,
    lines: std::str::Lines<'a>,
    /// The one that was read last.
    line: &'a str,
    task: Task,
}

impl<'a> Reader<'a, '_> {
    fn error(&self, cause: impl Into<String>) -> Error {
        self.source.error(self.line, cause)
    }

    /// The next line that is not blank.
    fn next(&mut self, wanted: &str) -> Result<&'a str> {
        let line = self
            .lines
            .by_ref()
            .map(str::trim)
            .find(|own| !own.is_empty());
        self.line = line.ok_or_else(|| {
            self.error(format!("the file ends before {wanted}, as if it were cut"))
        })?;
        Ok(self.line)
    }

    fn unexpected(&self, wanted: &str) -> Error {
        self.error(format!(
            "expected {wanted}, but found `{:.40}`",
            escaped(self.line)
        ))
    }

    fn word(&mut self, word: &str) -> Result<()> {
        let wanted = format!("`{word}`");
        (self.next(&wanted)? == word)
            .then_some(())
            .ok_or_else(|| self.unexpected(&wanted))
    }

    fn numbers(&mut self, wanted: &str) -> Result<Vec<i64>> {
        let numbers = self.next(wanted)?.split_whitespace().map(str::parse);
        numbers
            .collect::<Result<_, _>>()
            .map_err(|_| self.unexpected(wanted))
    }

    fn count(&mut self, wanted: &str) -> Result<usize> {
        match self.numbers(wanted)?[..] {
            [number] => number.try_into().map_err(|_| self.unexpected(wanted)),
            _ => Err(self.unexpected(wanted)),
        }
    }

    fn fact(&self, variable: i64, value: i64) -> Result<Fact> {
        let size = usize::try_from(variable)
            .ok()
            .and_then(|own| self.task.sizes.get(own));
        match size {
            None => Err(self.error(format!("there is no variable {variable}"))),
            Some(&size) if (0..size as i64).contains(&value) => {
                Ok((variable as usize, value as usize))
            }
            Some(size) => Err(self.error(format!(
                "variable {variable} has {}, so none is {value}",
                counted(size, "value")
            ))),
        }
    }

    /// Their number, and then one on each line.
    fn facts(&mut self) -> Result<Vec<Fact>> {
        const FACT: &str = "a variable and a value";
        let count = self.count("a number of facts")?;
        let fact = |_| match self.numbers(FACT)?[..] {
            [variable, value] => self.fact(variable, value),
            _ => Err(self.unexpected(FACT)),
        };
        (0..count).map(fact).collect()
    }

    fn axioms(&self) -> Error {
        self.error("the task has axioms, which are not supported")
            .with_help("they come from derived predicates, and from goals or conditions with `forall` or `or`")
    }

    fn variable(&mut self) -> Result<()> {
        self.word("begin_variable")?;
        self.next("a name")?;
        if self.numbers("an axiom layer")? != [-1] {
            return Err(self.axioms());
        }
        let size = self.count("a number of values")?;
        (0..size).try_for_each(|_| self.next("a value").map(drop))?;
        self.task.sizes.push(size);
        self.word("end_variable")
    }

    fn effect(&mut self, operator: &mut Operator) -> Result<()> {
        const EFFECT: &str =
            "an effect: a number of conditions, those, a variable, and its old and new values";
        let numbers = self.numbers(EFFECT)?;
        let [count, ref conditions @ .., variable, old, new] = numbers[..] else {
            return Err(self.unexpected(EFFECT));
        };
        if count.checked_mul(2) != Some(conditions.len() as i64) {
            return Err(self.unexpected(EFFECT));
        }
        let conditions = conditions
            .chunks_exact(2)
            .map(|own| self.fact(own[0], own[1]))
            .collect::<Result<_>>()?;
        operator
            .needs
            .extend((old != -1).then(|| self.fact(variable, old)).transpose()?);
        operator
            .effects
            .push((conditions, self.fact(variable, new)?));
        Ok(())
    }

    fn operator(&mut self, has_costs: bool) -> Result<Operator> {
        self.word("begin_operator")?;
        let name = self.next("a name")?.into();
        let mut operator = Operator {
            name,
            needs: self.facts()?,
            effects: Vec::new(),
            cost: 1,
        };
        (0..self.count("a number of effects")?).try_for_each(|_| self.effect(&mut operator))?;
        match self.count("a cost")? {
            _ if !has_costs => {}
            cost @ ..=MOST_COST => operator.cost = cost,
            _ => {
                return Err(self.error(format!(
                    "this cost is past the limit of {}",
                    grouped(MOST_COST)
                )));
            }
        }
        self.word("end_operator").map(|()| operator)
    }
}

pub(super) fn parse(source: &Source<'_>) -> Result<Task> {
    let mut reader = Reader {
        source,
        lines: source.text().lines(),
        line: source.text(),
        task: Task::default(),
    };
    reader.word("begin_version")?;
    if reader.count("a version")? != 3 {
        return Err(reader.error("only version 3 of the format is known"));
    }
    reader.word("end_version")?;
    reader.word("begin_metric")?;
    let has_costs = match reader.count("0 or 1")? {
        metric @ (0 | 1) => metric == 1,
        _ => return Err(reader.unexpected("0 or 1")),
    };
    reader.word("end_metric")?;
    (0..reader.count("a number of variables")?).try_for_each(|_| reader.variable())?;
    // The backends find the mutexes for themselves, so a false one can do no harm.
    for _ in 0..reader.count("a number of mutex groups")? {
        reader.word("begin_mutex_group")?;
        reader.facts()?;
        reader.word("end_mutex_group")?;
    }
    reader.word("begin_state")?;
    for variable in 0..reader.task.sizes.len() as i64 {
        let value = reader.count("a value")? as i64;
        reader.task.start.push(reader.fact(variable, value)?.1);
    }
    reader.word("end_state")?;
    reader.word("begin_goal")?;
    reader.task.goal = reader.facts()?;
    reader.word("end_goal")?;
    let mut costs = FxHashMap::default();
    for _ in 0..reader.count("a number of operators")? {
        let operator = reader.operator(has_costs)?;
        if *costs.entry(operator.name.clone()).or_insert(operator.cost) != operator.cost {
            return Err(reader.error("an earlier operator has the same name and another cost, so a plan could not tell them apart"));
        }
        reader.task.operators.push(operator);
    }
    if reader.count("a number of axioms")? > 0 {
        return Err(reader.axioms());
    }
    match reader.next("") {
        Ok(_) => Err(reader.error("this line comes after the end of the task")),
        Err(_) => Ok(reader.task),
    }
}
