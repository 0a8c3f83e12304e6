//! What a model declares of its variables.

use indexmap::IndexMap;

use super::fields::{Amount, Amounts, Declaration};
use super::resolve::{Resolver, Role, Statement};
use crate::error::{Error, Result};

/// The most sides of an array, which keeps a result well within the depth that JSON may have.
const MOST_SIDES: usize = 64;

#[derive(Clone, Debug)]
pub(crate) enum Given {
    Number(i64),
    Computed(Box<Statement>),
}

#[derive(Clone, Debug)]
pub(crate) enum Values {
    Range(Given, Given),
    Listed(Vec<Given>),
    Computed(Statement),
}

#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub field: String,
    pub values: Values,
    pub shape: Vec<Given>,
}

impl Resolver<'_> {
    pub fn declarations(
        &mut self,
        variables: &IndexMap<String, Declaration>,
    ) -> Result<Vec<Declared>> {
        Error::gather(
            variables
                .iter()
                .map(|(name, given)| self.declared(name, given)),
        )
    }

    fn amounts(&mut self, field: &str, amounts: &[Amount]) -> Result<Vec<Given>> {
        let given = amounts.iter().enumerate().map(|(at, amount)| match amount {
            Amount::Number(number) => Ok(Given::Number(*number)),
            Amount::Expression(text) => {
                let statement = self.statement(format!("{field}[{at}]"), text, Role::Bound);
                Ok(Given::Computed(statement?.into()))
            }
        });
        Error::gather(given)
    }

    fn range(&mut self, field: &str, ends: &[Amount]) -> Result<Values> {
        match <[Given; 2]>::try_from(self.amounts(field, ends)?) {
            Ok([low, high]) => Ok(Values::Range(low, high)),
            Err(_) => Err(Error::input("a range is [low, high]")
                .with_help(r#"other values are listed as {"values": [2, 3, 5]}"#)
                .in_field(field)),
        }
    }

    fn declared(&mut self, name: &str, declaration: &Declaration) -> Result<Declared> {
        let field = format!("variables.{name}");
        let (inner, refuse) = (
            |part: &str| format!("{field}.{part}"),
            |cause: String| Err(Error::input(cause).in_field(&field)),
        );
        let (values, shape) = match declaration {
            Declaration::Short(ends) => (self.range(&field, ends)?, Vec::new()),
            Declaration::Long(details) => {
                let values = match (&details.range, &details.values, &details.names) {
                    (None, None, Some(names)) => {
                        let numbers = names
                            .iter()
                            .map(|name| self.names.number(name).map(Given::Number));
                        Values::Listed(
                            numbers
                                .collect::<Result<_>>()
                                .map_err(|error| error.in_field(inner("names")))?,
                        )
                    }
                    (Some(ends), None, None) => self.range(&inner("range"), ends)?,
                    (None, Some(Amounts::Listed(values)), None) => {
                        Values::Listed(self.amounts(&inner("values"), values)?)
                    }
                    (None, Some(Amounts::Expression(text)), None) => {
                        Values::Computed(self.statement(inner("values"), text, Role::Bound)?)
                    }
                    _ => {
                        return refuse(
                            "a variable has either `range` or `values`, or else `names`".into(),
                        );
                    }
                };
                (values, self.amounts(&inner("shape"), &details.shape)?)
            }
        };
        if shape.len() > MOST_SIDES {
            return refuse(format!("the shape is past the limit of {MOST_SIDES} sides"));
        }
        Ok(Declared {
            field,
            values,
            shape,
        })
    }
}
