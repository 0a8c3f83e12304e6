//! The variables.

use itertools::Itertools;

use super::Unroller;
use super::value::{List, Value};
use crate::encode::Int;
use crate::error::{Error, Result};
use crate::model::limit_entries;
use crate::puzzles::language::{Declared, Given, Values};

enum Domain {
    Range(i64, i64),
    Listed(Vec<i64>),
}

impl<'m> Unroller<'m> {
    fn given(&mut self, given: &Given) -> Result<i64> {
        match given {
            Given::Number(number) => Ok(*number),
            Given::Computed(statement) => {
                (self.constant_of(&statement.expr, "a bound")).map_err(|e| statement.blame(e))
            }
        }
    }

    fn domain(&mut self, declared: &Declared) -> Result<Domain> {
        let domain = match &declared.values {
            Values::Range(low, high) => Domain::Range(self.given(low)?, self.given(high)?),
            Values::Listed(values) => {
                let values = values.iter().map(|value| self.given(value));
                Domain::Listed(values.collect::<Result<_>>()?)
            }
            Values::Computed(statement) => {
                let list = self.value(&statement.expr);
                let values = list.and_then(|list| self.constants(list, 0, "a value"));
                Domain::Listed(values.map_err(|error| statement.blame(error))?)
            }
        };
        let cause = match &domain {
            Domain::Range(low, high) if low > high => format!("no value is from {low} to {high}"),
            Domain::Listed(values) if values.is_empty() => "the list of values is empty".into(),
            _ => return Ok(domain),
        };
        Err(Error::input(cause).in_field(&declared.field))
    }

    /// Its sides, once it is known that the model has room for it.
    fn shape(&mut self, declared: &Declared, domain: &Domain) -> Result<Vec<usize>> {
        let (mut shape, mut cells, mut most) = (Vec::new(), 1_u64, 1);
        for (index, side) in declared.shape.iter().enumerate() {
            let side = self.given(side)?;
            let negative = |_| {
                let field = format!("{}.shape[{index}]", declared.field);
                Error::input(format!("a side cannot be {side}")).in_field(field)
            };
            let side = u64::try_from(side).map_err(negative)?;
            shape.push(side.try_into().unwrap_or(usize::MAX));
            // Rows take room even if a later side leaves them empty.
            cells = cells.saturating_mul(side);
            most = most.max(cells);
        }
        if let Domain::Listed(values) = domain {
            most = most.max(cells.saturating_mul(values.len() as u64));
        }
        self.entries = self.entries.saturating_add(most);
        limit_entries(self.entries).map_err(|error| error.in_field(&declared.field))?;
        Ok(shape)
    }

    fn array(
        &mut self,
        shape: &[usize],
        domain: &Domain,
        is_shown: bool,
        next: &mut usize,
    ) -> Result<Value<'m>> {
        self.ticker.tick()?;
        if let [side, rest @ ..] = shape {
            let entries = (0..*side).map(|_| self.array(rest, domain, is_shown, next));
            return Ok(List::made(entries.collect::<Result<_>>()?).into());
        }
        let key = std::mem::replace(next, *next + 1);
        Ok(Value::Variable(match domain {
            Domain::Range(low, high) if !is_shown => self.model.auxiliary(key, *low..=*high)?,
            Domain::Listed(values) if !is_shown => {
                let (low, high) = values
                    .iter()
                    .copied()
                    .minmax()
                    .into_option()
                    .unwrap_or_default();
                let hidden = self.model.auxiliary(key, low..=high)?;
                self.model
                    .require(hidden.is_among(values.iter().copied()))
                    .map(|()| hidden)?
            }
            Domain::Range(low, high) => self.model.variable(key, *low..=*high)?,
            Domain::Listed(values) => self.model.variable_among(key, values.iter().copied())?,
        }))
    }

    /// Takes as the next variable an array whose entries have been declared. `sides` are all but its first.
    pub fn adopt(&mut self, entries: Vec<Int<'m>>, sides: &[usize]) {
        let mut values = Vec::from_iter(entries.into_iter().map(Value::Variable));
        for &side in sides.iter().rev() {
            values = values
                .chunks(side)
                .map(|own| List::made(own.to_vec()).into())
                .collect();
        }
        self.variables.push(List::made(values).into());
    }

    /// Declares them all, and gives the shape of each. Those that are `shown` tell solutions apart.
    pub fn declare(&mut self, variables: &[Declared], shown: &[bool]) -> Result<Vec<Vec<usize>>> {
        let (mut domains, mut shapes) = (Vec::new(), Vec::new());
        for declared in variables {
            let domain = domains.push_mut(self.domain(declared)?);
            shapes.push(self.shape(declared, domain)?);
        }
        let mut next = 0;
        for (shape, domain, &is_shown) in itertools::izip!(&shapes, &domains, shown) {
            let array = self.array(shape, domain, is_shown, &mut next)?;
            self.variables.push(array);
        }
        Ok(shapes)
    }
}
